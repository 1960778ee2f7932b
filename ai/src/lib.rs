//! Quadrille's path finding.
//!
//! Most games use it through the `quadrille` crate. Start at [`FlowField`].

mod flow;
mod solver;

pub use flow::FlowField;
pub use solver::{Answer, Budget, Solution, Solver, SolverError, SolverReport};
