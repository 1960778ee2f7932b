use serde::{Deserialize, Serialize};

use crate::{Name, math};

/// How fast the speed closes on its target, per real second.
const EASING: f32 = 15.0;
const HIT_STOP_SPEED: f32 = 0.02;
/// An effect with fewer seconds left than this has only rounding errors to go.
const SPENT: f32 = 1e-6;

/// An event that slows the game for a while. Several with different names multiply.
///
/// It changes when ticks run, never what they do. Send it from a tick or a frame.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// game.on_fixed(|tick| tick.events.send(SlowMotion::new("focus", 0.5, 1.0)));
/// let mut runner = Runner::new(game);
/// (0..60).for_each(|_| runner.run_for(1.0 / 60.0));
/// assert!((30..36).contains(&runner.game().tick_count()));
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SlowMotion {
    name: Name,
    speed: f32,
    seconds: f32,
}

impl SlowMotion {
    /// Runs the game at `speed`, from 0 to 1, for `seconds` of real time. It replaces one of the same name.
    pub fn new(name: &str, speed: f32, seconds: f32) -> Self {
        let speed = if speed.is_nan() { 1.0 } else { speed.clamp(0.0, 1.0) };
        Self { name: Name::new(name), speed, seconds }
    }
}

/// An event that all but freezes the game at once, to give a blow weight.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// game.on_fixed(|tick| if tick.number() == 0 { tick.events.send(HitStop::new(0.1)) });
/// let mut runner = Runner::new(game);
/// (0..7).for_each(|_| runner.run_for(1.0 / 60.0));
/// assert_eq!(runner.game().tick_count(), 1);
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HitStop(f32);

impl HitStop {
    /// Lasts `seconds` of real time, at most one. A few hundredths is usual.
    pub fn new(seconds: f32) -> Self {
        Self(seconds.clamp(0.0, 1.0))
    }
}

/// The speed that slow motion and hit-stop leave a scene.
pub(crate) struct Pace {
    slowdowns: Vec<SlowMotion>,
    eased: f32,
    stopped_for: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { slowdowns: Vec::new(), eased: 1.0, stopped_for: 0.0 }
    }
}

impl Pace {
    pub(crate) fn slow(&mut self, new: SlowMotion) {
        self.slowdowns.retain(|old| old.name != new.name);
        self.slowdowns.push(new);
    }

    pub(crate) fn stop(&mut self, HitStop(seconds): HitStop) {
        self.stopped_for = self.stopped_for.max(seconds);
    }

    /// Lets real time pass, and returns the mean speed over it. Each effect counts for just its part of the frame,
    /// so it takes as much game time at any frame rate.
    pub(crate) fn advance(&mut self, real_dt: f32) -> f32 {
        let (mut left, mut game_time) = (real_dt, 0.0);
        while left > 0.0 {
            self.slowdowns.retain(|slow| slow.seconds > SPENT);
            let stopped = self.stopped_for > SPENT;
            let ends = self.slowdowns.iter().map(|slow| slow.seconds);
            let span = ends.chain(stopped.then_some(self.stopped_for)).fold(left, f32::min);
            game_time += self.ease(span) * if stopped { HIT_STOP_SPEED } else { 1.0 };
            self.slowdowns.iter_mut().for_each(|slow| slow.seconds -= span);
            self.stopped_for = (self.stopped_for - span).max(0.0);
            left -= span;
        }
        if real_dt > 0.0 { (game_time / real_dt).clamp(0.0, 1.0) } else { self.eased }
    }

    /// Eases toward the product of the slowdowns, and returns the game time that passes meanwhile.
    fn ease(&mut self, seconds: f32) -> f32 {
        let target: f32 = self.slowdowns.iter().map(|slow| slow.speed).product();
        let (gap, kept) = (self.eased - target, math::exp(-EASING * seconds));
        self.eased = if (gap * kept).abs() < 1e-3 { target } else { target + gap * kept };
        target * seconds + gap * (1.0 - kept) / EASING
    }
}
