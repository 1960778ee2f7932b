//! Quadrille's path finding.
//!
//! Most games use it through the `quadrille` crate. Start at [`FlowField`].

mod flow;

pub use flow::FlowField;
