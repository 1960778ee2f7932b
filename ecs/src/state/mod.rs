//! The simulation as a value: snapshots, checksums, saved games, and the checks of determinism.

pub(crate) mod checks;
pub(crate) mod checksum;
pub(crate) mod error;
pub(crate) mod lineage;
pub(crate) mod origins;
pub(crate) mod registry;
pub(crate) mod save;
pub(crate) mod snapshot;
