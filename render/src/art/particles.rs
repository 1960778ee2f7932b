use std::{f32::consts::TAU, ops::Range};

use glam::Vec2;
use quadrille_ecs::{Cosmetic, Frame, Name, Rng, TimeJumped, math};
use quadrille_physics::Position;

use crate::{Rgba, art::effects::MAX_SECONDS};

/// An event that throws out [`Particles`]. Send it from a tick or a frame.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, quadrille_render::*};
/// let mut game = Game::new(Visuals);
/// game.on_fixed(|tick| tick.events.send(Burst::new(Position::default(), 12).color(0xfde68a).gravity(20.0)));
/// let mut runner = Runner::new(game);
/// runner.run_for(1.0 / 60.0);
/// assert_eq!(runner.game().cosmetics().get::<Particles>().len(), 12);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Burst {
    at: Position,
    count: u32,
    speed: Range<f32>,
    angle: Range<f32>,
    seconds: Range<f32>,
    look: Look,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    pub(crate) clip: Option<Name>,
    pub(crate) layer: i16,
    size: f32,
    colors: [Rgba; 2],
    gravity: f32,
}

impl Cosmetic for Burst {}

impl Burst {
    /// White specks an eighth of a cell wide, in all directions, that slow down and fade in about half a second.
    pub fn new(at: impl Into<Position>, count: u32) -> Self {
        let look = Look { clip: None, layer: 1, size: 0.125, colors: [Rgba::WHITE; 2], gravity: 0.0 };
        Self { at: at.into(), count, speed: 2.0..6.0, angle: 0.0..TAU, seconds: 0.3..0.6, look }
            .color(Rgba::WHITE)
    }

    /// Leaving at these speeds, in cells a second.
    pub fn speed(self, speed: Range<f32>) -> Self {
        Self { speed, ..self }
    }

    /// In a cone that is `spread` radians wide.
    pub fn toward(self, direction: Vec2, spread: f32) -> Self {
        let angle = math::atan2(direction.y, direction.x);
        Self { angle: angle - spread / 2.0..angle + spread / 2.0, ..self }
    }

    /// Living this long: at most a minute.
    pub fn seconds(self, seconds: Range<f32>) -> Self {
        Self { seconds, ..self }
    }

    /// In this color, fading to nothing.
    pub fn color(mut self, color: impl Into<Rgba>) -> Self {
        let color = color.into();
        self.look.colors = [color, color.with_alpha(0.0)];
        self
    }

    /// Ending in this color instead.
    pub fn fade_to(mut self, color: impl Into<Rgba>) -> Self {
        self.look.colors[1] = color.into();
        self
    }

    /// This many cells wide.
    pub fn size(mut self, cells: f32) -> Self {
        self.look.size = cells;
        self
    }

    /// Falling, in cells a second squared.
    pub fn gravity(mut self, gravity: f32) -> Self {
        self.look.gravity = gravity;
        self
    }

    /// Playing a clip of the atlas, tinted, instead of being squares.
    pub fn clip(mut self, clip: &str) -> Self {
        self.look.clip = Some(Name::new(clip));
        self
    }

    /// On this layer, over its sprites. The default is 1.
    pub fn on_layer(mut self, layer: i16) -> Self {
        self.look.layer = layer;
        self
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Particle {
    pub(crate) origin: Position,
    velocity: Vec2,
    pub(crate) age: f32,
    seconds: f32,
    pub(crate) look: Look,
}

impl Particle {
    /// Its offset, size and color. They are functions of its age, and so the same at any frame rate.
    pub(crate) fn now(&self) -> (Vec2, f32, Rgba) {
        let (age, share, Look { size, colors: [from, to], gravity, .. }) =
            (self.age, self.age / self.seconds, self.look);
        let offset = self.velocity * age * (1.0 - share / 2.0) + Vec2::new(0.0, gravity * age * age / 2.0);
        (offset, size, from.lerp(to, share * share))
    }
}

/// The pool of particles: one of a game's cosmetics. They are not entities, and never touch the simulation.
#[derive(Debug)]
pub struct Particles {
    /// The most that live at once; more are not made. 20,000.
    pub capacity: usize,
    pub(crate) live: Vec<Particle>,
    rng: Rng,
}

impl Default for Particles {
    fn default() -> Self {
        Self { capacity: 20_000, live: Vec::new(), rng: Rng::new(0) }
    }
}

impl Particles {
    /// How many are alive.
    pub fn len(&self) -> usize {
        self.live.len()
    }

    /// Whether none are.
    pub fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.live.clear();
    }

    fn emit(&mut self, Burst { at, count, speed, angle, seconds, look }: Burst) {
        for _ in 0..(count as usize).min(self.capacity.saturating_sub(self.live.len())) {
            let velocity = math::direction(self.rng.float(angle.clone())) * self.rng.float(speed.clone());
            self.live.push(Particle {
                origin: at,
                velocity,
                age: 0.0,
                seconds: self.rng.float(seconds.clone()).clamp(0.0, MAX_SECONDS),
                look,
            });
        }
    }
}

/// Those in the air belong to the moment that was left.
pub(crate) fn clear_after_jump(frame: &mut Frame<'_>) {
    if frame.events.read::<TimeJumped>().next().is_some() {
        frame.cosmetics.get_mut::<Particles>().clear();
    }
}

pub(crate) fn run_particles(frame: &mut Frame<'_>) {
    let (mut particles, dt) = (frame.cosmetics.get_mut::<Particles>(), frame.time().dt);
    particles.live.retain_mut(|particle| {
        particle.age += dt;
        particle.age < particle.seconds
    });
    frame.events.read().for_each(|burst| particles.emit(burst));
}
