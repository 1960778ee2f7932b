//! Turning the whole mix down just before a peak that would clip.

use kira::{Frame, effect::Effect, info::Info};

use crate::Mix;

const CEILING: f32 = 0.98;
/// The sound is delayed by this many frames, 1.3 ms, in which the gain comes down smoothly.
const LOOK_AHEAD: usize = 64;
/// Frames before the gain recovers: longer than a bass note's wave, which would otherwise be bent.
const HOLD: u32 = Mix::SAMPLE_RATE / 40;
/// The gain that it recovers in a frame: all of it in a quarter of a second.
const RECOVERY: f32 = 4.0 / Mix::SAMPLE_RATE as f32;

pub(super) struct Limiter {
    delayed: [Frame; LOOK_AHEAD],
    oldest: usize,
    gain: f32,
    /// The gain that suits every frame in the delay.
    target: f32,
    /// How much the gain falls in a frame, so as to be low enough for each peak when it comes out.
    descent: f32,
    hold: u32,
}

impl Default for Limiter {
    fn default() -> Self {
        Self { delayed: [Frame::ZERO; LOOK_AHEAD], oldest: 0, gain: 1.0, target: 1.0, descent: 0.0, hold: 0 }
    }
}

impl Limiter {
    fn prepare_for(&mut self, peak: f32) {
        if peak * self.target > CEILING {
            self.target = CEILING / peak;
            self.descent = self.descent.max((self.gain - self.target) / LOOK_AHEAD as f32);
        }
        // A peak holds the gain if the recovery that could come while it is in the delay would take it too high.
        if peak * (self.target + RECOVERY * (LOOK_AHEAD + 1) as f32) > CEILING {
            self.hold = HOLD;
        }
    }

    fn move_gain(&mut self) {
        if self.gain > self.target {
            self.gain = (self.gain - self.descent).max(self.target);
        } else if self.hold > 0 {
            self.descent = 0.0;
            self.hold -= 1;
        } else {
            self.target = (self.target + RECOVERY).min(1.0);
            self.gain = self.target;
        }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], _dt: f64, _info: &Info) {
        for frame in frames {
            let is_finite = frame.left.is_finite() && frame.right.is_finite();
            let newest = if is_finite { *frame } else { Frame::ZERO };
            self.prepare_for(newest.left.abs().max(newest.right.abs()));
            self.move_gain();
            *frame = std::mem::replace(&mut self.delayed[self.oldest], newest) * self.gain;
            self.oldest = (self.oldest + 1) % LOOK_AHEAD;
        }
    }
}
