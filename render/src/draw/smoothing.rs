use std::cell::RefCell;

use glam::Vec2;
use hecs::Entity;
use quadrille_ecs::{Cosmetic, Frame, FrameTime, WorldView};
use quadrille_physics::{Body, Position, Velocities};

use crate::{Sprite, art::effects::decay};

/// Exponential smoothing eases through at most this many ticks of a frame.
const MAX_EASED_TICKS: u64 = 128;

/// Where a body is drawn between two ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Smoothing {
    /// Where the last tick left it. It stutters unless frames and ticks line up.
    None,
    /// On the line from its previous position. It lags by one tick and never overshoots.
    #[default]
    Linear,
    /// The same, eased at both ends. Right for steps on a grid; steady motion pulses.
    Smoothstep,
    /// On a curve that keeps its velocity at both ends. It rounds corners, and can overshoot.
    Hermite,
    /// Ahead, by its velocity. It has no lag, and can enter walls.
    Extrapolate,
    /// Trailing softly behind. It hides corrections after a rollback, and lags the most.
    Exponential,
}

/// Works out drawn positions. It is one of a game's cosmetics, and never writes to the simulation.
///
/// Nothing needs resetting by hand after a spawn, a teleport, a change of parent or a pause.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, quadrille_render::*};
/// let mut game = Game::new((TileMap::default(), Visuals));
/// let ball = game.spawn((Body::at(Position::new(100.0, 0.0)).moving(glam::vec2(600.0, 0.0)),));
/// let mut runner = Runner::new(game);
/// runner.run_for(1.25 / 60.0);
/// let game = runner.game();
/// let drawn = game.cosmetics().get::<Smoother>().position(game.world(), ball, game.time()).unwrap();
/// assert!((drawn.to_vec2().x - 102.5).abs() < 1e-4);
/// ```
#[derive(Debug)]
pub struct Smoother {
    /// The mode for every entity whose sprite names none.
    pub mode: Smoothing,
    /// The seconds in which [`Smoothing::Exponential`] closes half the gap.
    pub half_life: f32,
    /// By entity id, and filled only for the two modes that have a memory.
    trails: RefCell<Vec<Option<Trail>>>,
}

#[derive(Clone, Copy, Debug)]
struct Trail {
    entity: Entity,
    mode: Smoothing,
    teleports: u16,
    frame: u64,
    tick: u64,
    alpha: f32,
    /// Whether a tick has tried the body's velocity since it was placed.
    tried: bool,
    eased: Position,
    /// In cells a tick, at the previous position and at the current one.
    velocities: [Vec2; 2],
}

impl Default for Smoother {
    fn default() -> Self {
        Self { mode: Smoothing::default(), half_life: 0.03, trails: RefCell::default() }
    }
}

impl Smoother {
    /// Where an entity is drawn in this frame; `None` if it is gone or has no body.
    pub fn position(&self, world: WorldView<'_>, entity: Entity, time: FrameTime) -> Option<Position> {
        let mut query = world.query_one::<(&Body, Option<&Sprite>)>(entity);
        let (body, sprite) = query.get().ok()?;
        Some(
            body.position()
                + self.offset(world, entity, body, sprite.and_then(|sprite| sprite.smoothing), &time),
        )
    }

    /// The cells from a body's position to where it is drawn.
    #[inline]
    pub(crate) fn offset(
        &self,
        world: WorldView<'_>,
        entity: Entity,
        body: &Body,
        mode: Option<Smoothing>,
        time: &FrameTime,
    ) -> Vec2 {
        match mode.unwrap_or(self.mode) {
            Smoothing::Linear => body.moved() * (time.alpha - 1.0),
            mode => self.other_offset(world, entity, body, mode, time),
        }
    }

    #[cold]
    fn other_offset(
        &self,
        world: WorldView<'_>,
        entity: Entity,
        body: &Body,
        mode: Smoothing,
        time: &FrameTime,
    ) -> Vec2 {
        let (a, moved) = (time.alpha, body.moved());
        let velocity = || velocity(world, entity, body, time);
        match mode {
            Smoothing::Smoothstep => moved * (a * a * (3.0 - 2.0 * a) - 1.0),
            Smoothing::Extrapolate => velocity() * a,
            Smoothing::Hermite => {
                let [from, to] = self.trail(entity, body, velocity(), mode, time).velocities;
                moved * (a * a * (3.0 - 2.0 * a) - 1.0) + (from * (a - 1.0) + to * a) * a * (a - 1.0)
            }
            Smoothing::Exponential => {
                self.trail(entity, body, Vec2::ZERO, mode, time).eased - body.position()
            }
            Smoothing::None | Smoothing::Linear => Vec2::ZERO,
        }
    }

    /// Brings an entity's trail up to this frame. One that missed a frame, or a teleport, starts afresh.
    fn trail(&self, entity: Entity, body: &Body, velocity: Vec2, mode: Smoothing, time: &FrameTime) -> Trail {
        let mut trails = self.trails.borrow_mut();
        let id = entity.id() as usize;
        if trails.len() <= id {
            trails.resize(id + 1, None);
        }
        let (teleports, frame, tick) = (body.teleport_count(), time.frame_count, time.tick_count);
        let (alpha, eased, moved) = (time.alpha, body.position(), body.moved());
        let (velocities, tried) = ([moved, velocity], moved != Vec2::ZERO);
        let mut trail = Trail { entity, mode, teleports, frame, tick, alpha, tried, eased, velocities };
        let unbroken = |old: &Trail| {
            (old.entity, old.mode, old.teleports) == (entity, mode, teleports)
                && old.frame + 1 >= frame
                && old.tick <= tick
        };
        if let Some(old) = trails[id].filter(unbroken) {
            let ticks = (tick - old.tick).min(MAX_EASED_TICKS) as u32;
            trail.tried = old.tried || ticks > 0;
            match ticks {
                0 => trail.velocities = old.velocities,
                1 if old.tried => trail.velocities[0] = old.velocities[1],
                _ => {}
            }
            if mode == Smoothing::Exponential {
                trail.eased = eased + self.ease(old.eased - eased, moved, ticks, old.alpha, time);
            }
        }
        *trails[id].insert(trail)
    }

    /// Eases toward each tick's position for just the time that it was current, which is what makes the result
    /// the same at any frame rate, and however often it is asked for.
    fn ease(&self, mut gap: Vec2, moved: Vec2, ticks: u32, mut from_alpha: f32, time: &FrameTime) -> Vec2 {
        for ticks_ago in (0..=ticks).rev() {
            let to_alpha = if ticks_ago == 0 { time.alpha } else { 1.0 };
            let seconds = (to_alpha - std::mem::take(&mut from_alpha)).max(0.0) * time.rate.dt();
            let target = -moved * ticks_ago as f32;
            gap = target + (gap - target) * decay(seconds, self.half_life);
        }
        gap
    }
}

/// In cells a tick. None for a body that has not moved since it was placed, and none that a tick has not checked.
fn velocity(world: WorldView<'_>, entity: Entity, body: &Body, time: &FrameTime) -> Vec2 {
    let added = world.get::<&Velocities>(entity).map_or(Vec2::ZERO, |added| added.sum());
    let velocity = (body.velocity() + added) * time.rate.dt();
    let sane = velocity.abs().cmple(Vec2::splat(Body::MAX_STEP)).all();
    if sane && body.moved() != Vec2::ZERO { velocity } else { Vec2::ZERO }
}

/// The cosmetic component that remembers where a body was when the previous frame ended.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct LastFrame(Option<Position>);

impl Cosmetic for LastFrame {}

impl LastFrame {
    /// `None` until a frame has ended.
    pub fn position(&self) -> Option<Position> {
        self.0
    }
}

pub(crate) fn remember_positions(frame: &mut Frame<'_>) {
    for (body, last) in frame.world.query_mut::<(&Body, &mut LastFrame)>() {
        last.0 = Some(body.position());
    }
}
