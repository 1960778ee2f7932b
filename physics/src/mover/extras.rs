//! The work on velocities that the box and point movers share.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{
    Body, Velocities,
    body::{position::CELL, velocity::Pace},
    controllers::Corners,
};

/// The component that makes a box [`Body`] spring back from what stops it, along the axis that it hit on.
///
/// ```
/// # use {quadrille_ecs::Game, quadrille_physics::*, glam::vec2};
/// let mut game = Game::new(TileMap::new(4, 4)?);
/// let ball = game.spawn((Body::at(Position::new(3.5, 2.0)).moving(vec2(10.0, 0.0)), Bounce::new(0.5)));
/// game.tick();
/// assert_eq!(game.world().get::<&Body>(ball).unwrap().speed(), vec2(-5.0, 0.0));
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounce(f32);

impl Bounce {
    /// Keeping this share of its speed, from 0 to 1. NaN gives 0.
    pub fn new(share: f32) -> Self {
        Self(if share > 0.0 { share.min(1.0) } else { 0.0 })
    }
}

/// The optional components that change how a body moves.
pub(super) struct Extras<'a> {
    pub(super) velocities: Option<&'a mut Velocities>,
    pub(super) bounce: Option<Bounce>,
    pub(super) corners: Corners,
    pub(super) pace: Pace,
}

impl Extras<'_> {
    #[inline]
    pub(super) fn added_speed(&self) -> Vec2 {
        self.velocities.as_ref().map_or(Vec2::ZERO, |velocities| velocities.sum())
    }

    /// The cells that a tick asks for, with `pull` adding to the speed downward for its length. Half of gravity
    /// gives the exact parabola, so a jump is as high at any tick rate.
    #[inline]
    pub(super) fn displacement(&mut self, body: &mut Body, pull: f32) -> Vec2 {
        let Pace { rate, scale, dt } = self.pace;
        let wanted = |extras: &Self, body: &Body| {
            (body.velocity() + extras.added_speed() + Vec2::new(0.0, pull * dt)) * dt
        };
        let cells = wanted(self, body);
        if cells.abs().cmple(Vec2::splat(Body::MAX_STEP)).all() {
            return cells;
        }
        self.each_speed(body, |speed| {
            let limit = Body::MAX_STEP * rate.hz() as f32 / scale.max(1.0);
            *speed = Vec2::from(
                speed.to_array().map(|axis| if axis.is_nan() { 0.0 } else { axis.clamp(-limit, limit) }),
            );
        });
        wanted(self, body).clamp(Vec2::splat(-Body::MAX_STEP), Vec2::splat(Body::MAX_STEP))
    }

    /// Stops or bounces a body that got only `moved` of the `wanted` units along an axis.
    #[inline]
    pub(super) fn hit(&mut self, body: &mut Body, axis: usize, wanted: i64, moved: i64) {
        let Some(Bounce(share)) = self.bounce else { return self.rebound(body, axis, 0.0) };
        // Gravity worked on it up to the contact. Without that, a perfect ball would bounce lower each time.
        let speed = (body.velocity() + self.added_speed())[axis];
        let gravity = if axis == 1 { body.0.gravity } else { 0.0 };
        let impact = (speed * speed + 2.0 * gravity * (moved as f32 / CELL as f32)).max(0.0).sqrt();
        body.0.speed[axis] += impact * wanted.signum() as f32 - speed;
        // A bounce that gravity would undo within a tick is only jitter.
        self.rebound(body, axis, if impact * share > gravity.abs() * self.pace.dt { share } else { 0.0 });
    }

    /// Turns every velocity back along an axis, keeping this share of it.
    #[inline]
    pub(super) fn rebound(&mut self, body: &mut Body, axis: usize, share: f32) {
        self.each_speed(body, |speed| speed[axis] = if share == 0.0 { 0.0 } else { speed[axis] * -share });
    }

    #[inline]
    pub(super) fn fade(&mut self, body: &mut Body) {
        body.fade(self.pace);
        if let Some(velocities) = &mut self.velocities {
            velocities.fade(self.pace);
        }
    }

    #[inline]
    fn each_speed(&mut self, body: &mut Body, change: impl Fn(&mut Vec2)) {
        let mut own = [body.speed(), body.bump_speed()];
        own.iter_mut().for_each(&change);
        [body.0.speed, body.0.bump] = own.map(Into::into);
        self.velocities.iter_mut().flat_map(|velocities| velocities.speeds()).for_each(change);
    }
}
