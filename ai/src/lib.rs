//! Quadrille's path finding, and brains that use it.
//!
//! Most games use it through the `quadrille` crate. Start at [`ReadyBrains`] and [`Navigator`].

mod brains;
mod costs;
mod enclosure;
mod flow;
mod navigator;
mod paths;
mod recent;
mod routes;
mod solver;
mod steering;

pub use brains::{Chase, Flee, Patrol, ReadyBrains, Wander};
pub use flow::FlowField;
pub use navigator::Navigator;
pub use paths::{GridPath, PathFinder};
pub use routes::{Route, RouteFinder};
pub use solver::{Answer, Budget, Solution, Solver, SolverError, SolverReport};
