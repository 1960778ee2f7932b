//! Covering a change of level: the old one goes out of sight, and then the new one comes into it.

use glam::Vec2;
use quadrille_ecs::{Tick, TickRate};
use quadrille_physics::Body;
use quadrille_render::Rgba;

use super::{Arrival, CurrentLevel, carried::travelers};

/// How a change of level is covered. See [`Levels::transition`](crate::Levels::transition).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct LevelTransition {
    seconds: f32,
    slides: bool,
    color: Rgba,
}

impl LevelTransition {
    /// Fades to black and back, in this many seconds in all.
    pub fn fade(seconds: f32) -> Self {
        Self { seconds, slides: false, color: 0x000000.into() }
    }

    /// Slides a black curtain over the view and off its other side, against the way that the player went.
    pub fn slide(seconds: f32) -> Self {
        Self { slides: true, ..Self::fade(seconds) }
    }

    /// In another color.
    pub fn color(self, color: impl Into<Rgba>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// How long each of its halves is.
    pub(super) fn ticks(self, rate: TickRate) -> u32 {
        if self.seconds > 0.0 { rate.ticks(self.seconds / 2.0) } else { 0 }
    }

    /// The corner and size of what to fill, as shares of the view, and its color. `alpha` is the frame's.
    #[cfg_attr(not(feature = "macroquad"), expect(dead_code, reason = "only a window draws"))]
    pub(super) fn cover(self, current: &CurrentLevel, alpha: f32) -> (Vec2, Vec2, Rgba) {
        let is_closing = current.next.is_some();
        let ticks = current.visit.cover as f32 + if is_closing { alpha } else { -alpha };
        let share = (ticks / current.designs.cover_ticks as f32).clamp(0.0, 1.0);
        if !self.slides {
            return (Vec2::ZERO, Vec2::ONE, self.color.with_alpha(share));
        }
        let edge = match current.next {
            Some((_, Arrival::Walked(crossing))) => Some(crossing.edge),
            Some(_) => None,
            None => current.visit.came_by,
        };
        let ahead = edge.map_or(Vec2::X, |edge| edge.outward().as_vec2());
        let corner = if is_closing { ahead } else { -ahead } * (1.0 - share);
        (corner.max(Vec2::ZERO), Vec2::ONE - corner.abs(), self.color)
    }
}

/// Whether a change has been asked for that the transition has yet to cover.
pub(super) fn is_closing(current: &CurrentLevel) -> bool {
    let is_covered = current.visit.cover >= current.designs.cover_ticks;
    current.next.is_some_and(|(_, arrival)| arrival != Arrival::Reloaded) && !is_covered
}

/// Moves the transition on by a tick.
pub(super) fn advance(current: &mut CurrentLevel) {
    if is_closing(current) {
        current.visit.cover += 1;
    } else if current.next.is_none() {
        current.visit.cover = current.visit.cover.saturating_sub(1);
    }
}

/// Keeps the carried bodies where they were when the change was asked for.
pub(super) fn hold(tick: &mut Tick) {
    let mut current = tick.resources.get_mut::<CurrentLevel>();
    if !is_closing(&current) {
        return;
    }
    if current.visit.held.is_empty() {
        current.visit.held = travelers(&tick.world);
    }
    let is_pushed =
        matches!(current.next, Some((_, Arrival::Walked(crossing))) if crossing.lift_speed.is_some());
    for (entity, held) in &current.visit.held {
        if let Ok(body) = tick.world.query_one_mut::<&mut Body>(*entity) {
            body.set_position(held.position());
            body.stop();
            // Or the lift would crush it against the edge.
            if is_pushed {
                body.set_ghost(true);
            }
        }
    }
}

/// Lets them go on as they were going.
pub(super) fn release(tick: &mut Tick) {
    for (entity, held) in std::mem::take(&mut tick.resources.get_mut::<CurrentLevel>().visit.held) {
        if let Ok(body) = tick.world.query_one_mut::<&mut Body>(entity) {
            *body = held;
        }
    }
}
