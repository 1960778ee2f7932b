//! A deterministic 2D entity engine for macroquad games.
