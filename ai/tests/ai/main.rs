//! Finding the way.

mod flow;
