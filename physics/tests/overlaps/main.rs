//! Entity against entity, rays and projectiles.

mod brute_force;
mod focus;
mod in_a_game;
mod memory;
mod piercing;
mod projectiles;
mod rays;
mod rays_brute_force;
mod round;
mod scenes;
