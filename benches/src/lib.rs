//! Quadrille measured beside its peers.
