//! Quadrille's clock, phases, entity lifecycle, input and snapshots.

mod name;

pub use name::Name;
