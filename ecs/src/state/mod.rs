//! The simulation as a value: snapshots, checksums, and the checks of determinism.

pub(crate) mod checks;
pub(crate) mod snapshot;
