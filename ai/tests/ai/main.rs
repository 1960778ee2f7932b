//! Finding the way.

mod flow;
mod solver;
