//! Finding the way.

mod brains;
mod flow;
mod no_way;
mod paths;
mod routes;
mod solver;
mod support;
