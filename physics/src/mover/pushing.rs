//! Setting crates' speeds: by those who lean on them, and by the floor's grip.

use glam::{I64Vec2, Vec2};
use hecs::{Or, World};
use quadrille_ecs::{Controller, TickRate, TimeScale};

use super::{Crate, lineup::Lineup};
use crate::{
    Body, Bounds, Parent, Platformer, Surfaces, Suspended, TileMap, TopDown,
    body::position::{CELL, to_cells},
};

/// How fast the floor slows a crate that nobody pushes, in cells a second squared.
const BRAKING: f32 = 120.0;
/// A pusher goes this much faster than its crate, and so stays right against it.
const EAGERNESS: f32 = 1.05;

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub(super) struct Pushing {
    /// Each crate's row in the query, and how it is pushed.
    crates: Lineup<(u32, Crate)>,
    /// By row, the sum of the pushes on it.
    pushes: Vec<Vec2>,
}

impl Pushing {
    /// Runs after the controllers, whose speed it limits.
    pub(super) fn push_crates(
        &mut self,
        world: &mut World,
        map: &TileMap,
        surfaces: &Surfaces,
        rate: TickRate,
    ) {
        let crates = world.query_mut::<(&Body, &Crate)>().without::<&Parent>().into_iter().zip(0..);
        self.crates.fill(crates.map(|((body, kind), row)| (body.bounds(), (row, *kind))), |(row, _)| *row);
        if self.crates.entries.is_empty() {
            return;
        }
        self.pushes.clear();
        self.pushes.resize(self.crates.entries.len(), Vec2::ZERO);
        type Pusher<'a> =
            (&'a mut Body, &'a Controller, Or<&'a Platformer, &'a TopDown>, Option<&'a TimeScale>);
        for (body, pad, legs, scale) in
            world.query_mut::<Pusher<'_>>().without::<Or<&Suspended, Or<&Parent, &Crate>>>()
        {
            let wish = match legs {
                Or::Right(legs) => pad.stick().clamp_length_max(1.0) * legs.run_speed(),
                Or::Left(legs) | Or::Both(legs, _) if body.on_ground() => {
                    Vec2::X * pad.stick().x * legs.run_speed()
                }
                _ => continue,
            };
            self.lean(body, wish, scale.map_or(1.0, TimeScale::get));
        }
        let crates = world.query_mut::<(&mut Body, &Crate, Option<&TimeScale>)>().without::<&Parent>();
        for ((body, kind, scale), push) in crates.into_iter().zip(&self.pushes) {
            let dt = rate.dt() * scale.map_or(1.0, TimeScale::get);
            if dt > 0.0 {
                brake(body, BRAKING * surfaces.grip(body, map) * dt);
                for axis in [0, 1].into_iter().filter(|axis| push[*axis] != 0.0) {
                    body.0.speed[axis] = push[axis].clamp(-kind.push_speed, kind.push_speed);
                }
                stop_over_hole(body, map, dt);
            }
        }
    }

    /// Pushes the crates that a body touches and wants to move into.
    fn lean(&mut self, body: &mut Body, wish: Vec2, scale: f32) {
        if wish * scale == Vec2::ZERO {
            return;
        }
        let bounds = body.bounds();
        for (other, (row, kind)) in self.crates.touching(bounds) {
            for axis in [0, 1].into_iter().filter(|axis| is_against(bounds, *other, *axis, wish[*axis])) {
                let speed = wish[axis].clamp(-kind.push_speed, kind.push_speed);
                self.pushes[*row as usize][axis] += speed * scale;
                body.0.speed[axis] = speed * EAGERNESS;
            }
        }
    }
}

fn is_against(pusher: Bounds, other: Bounds, axis: usize, wish: f32) -> bool {
    let ahead = wish > 0.0 && pusher.max[axis] == other.min[axis];
    let behind = wish < 0.0 && pusher.min[axis] == other.max[axis];
    (ahead || behind) && pusher.overlaps_on(1 - axis, other)
}

/// Takes `change` off its speed along the floor, if it is on one.
fn brake(body: &mut Body, change: f32) {
    let along_floor = match body.speed() {
        speed if body.0.gravity == 0.0 => speed,
        speed if body.on_ground() => Vec2::new(speed.x, 0.0),
        _ => return,
    };
    body.0.speed = (body.speed() - along_floor.clamp_length_max(change)).into();
}

/// Ends a step where the crate leaves its tile floor, or it would skim over a hole that is just its size.
fn stop_over_hole(body: &mut Body, map: &TileMap, dt: f32) {
    let bounds = body.bounds();
    let speed = body.speed().x;
    let to_edge = if speed > 0.0 { -bounds.min.x & (CELL - 1) } else { -(bounds.max.x & (CELL - 1)) };
    let to_edge = I64Vec2::new(to_edge, 0);
    let stopping_speed = to_cells(to_edge).x / dt;
    let is_held_up = |bounds: Bounds| !map.fits(bounds.offset(I64Vec2::Y));
    let passes_edge = body.on_ground() && stopping_speed.abs() < speed.abs();
    if passes_edge && is_held_up(bounds) && !is_held_up(bounds.offset(to_edge)) {
        body.0.speed[0] = stopping_speed;
    }
}
