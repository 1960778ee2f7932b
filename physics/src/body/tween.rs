use std::ops::{Deref, DerefMut};

use glam::{I64Vec2, Vec2};
use hecs::Entity;
use quadrille_ecs::{Tick, TimeScale, Tween, TweenEnded};
use serde::{Deserialize, Serialize};

use crate::{
    Body, Parent,
    body::position::{to_cells, vector_to_units},
};

/// The component that moves a [`Body`] as a [`Tween`]'s value changes, in cells, from wherever the body is.
///
/// It sets the body's speed, so walls still stop it and a [`Solid`](crate::Solid) carries and pushes. On a child it
/// moves the offset. It sends [`TweenEnded`], and then leaves the body at rest. It derefs to its tween.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, glam::*};
/// let mut game = Game::new(TileMap::default());
/// let rise = Tween::new(Vec2::ZERO).to(vec2(0.0, -3.0), 0.5, Ease::InOut(Curve::Sine));
/// let gate = game.spawn((Body::at(Position::new(4.0, 8.0)), Solid::default(), BodyTween::new(rise)));
/// (0..40).for_each(|_| game.tick());
/// assert_eq!(game.world().get::<&Body>(gate).unwrap().position(), Position::new(4.0, 5.0));
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BodyTween {
    tween: Tween<Vec2>,
    /// The value that the body was last sent to, in units.
    reached: I64Vec2,
    /// Where the body should be by now, in units, and its teleport count; `None` while it is left alone.
    goal: Option<(I64Vec2, u16)>,
    /// Whether the tween stood at its end in the last tick.
    was_done: bool,
}

impl BodyTween {
    /// The tween's value now stands for where the body is now.
    pub fn new(tween: Tween<Vec2>) -> Self {
        Self { reached: vector_to_units(tween.value()), tween, goal: None, was_done: false }
    }

    /// Lets time pass. Returns the units that the value has moved by, and whether the tween ended.
    fn step(&mut self, dt: f32) -> (I64Vec2, bool) {
        let ended = self.tween.advance(dt);
        let before = std::mem::replace(&mut self.reached, vector_to_units(self.tween.value()));
        (self.reached - before, ended)
    }

    fn steer(&mut self, body: &mut Body, change: I64Vec2, dt: f32) {
        let at = body.position().units();
        let is_still = self.tween.is_done() && change == I64Vec2::ZERO;
        // One still tick takes up what rounding left, so that a door ends flush with its frame.
        if std::mem::replace(&mut self.was_done, is_still) && is_still {
            if self.goal.take().is_some() {
                body.0.speed = [0.0; 2];
            }
            return;
        }
        let goal = match self.goal {
            Some((goal, teleports)) if teleports == body.teleport_count() => goal + change,
            _ => at + change,
        };
        self.goal = Some((goal, body.teleport_count()));
        // The mover adds half a tick of gravity.
        body.0.speed = (to_cells(goal - at) / dt - Vec2::new(0.0, 0.5 * body.0.gravity * dt)).into();
    }
}

impl Deref for BodyTween {
    type Target = Tween<Vec2>;

    fn deref(&self) -> &Self::Target {
        &self.tween
    }
}

impl DerefMut for BodyTween {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.tween
    }
}

pub(crate) fn tween_bodies(tick: &mut Tick) {
    type Parts<'a> = (Entity, &'a mut BodyTween, Option<&'a TimeScale>);
    let advance = |(entity, tween, scale): (Entity, &mut BodyTween, Option<&TimeScale>)| {
        let dt = tick.dt() * scale.map_or(1.0, TimeScale::get);
        let (change, ended) = tween.step(dt);
        if ended {
            tick.events.send(TweenEnded::new(entity));
        }
        (change, dt)
    };
    for ((entity, tween, scale), body) in
        &mut tick.world.query::<(Parts<'_>, &mut Body)>().without::<&Parent>()
    {
        let (change, dt) = advance((entity, tween, scale));
        if dt > 0.0 {
            tween.steer(body, change, dt);
        }
    }
    for (parts, body, link) in &mut tick.world.query::<(Parts<'_>, &Body, &mut Parent)>() {
        if let Ok(parent) = tick.world.get::<&Body>(link.entity()) {
            link.shift(advance(parts).0, body.position(), parent.position());
        }
    }
}
