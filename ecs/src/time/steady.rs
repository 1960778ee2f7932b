const REFRESH_RATES: [f64; 11] = [30.0, 50.0, 60.0, 72.0, 75.0, 90.0, 100.0, 120.0, 144.0, 165.0, 240.0];
/// Timestamps this close to the prediction are noise: browsers round theirs to whole milliseconds.
const NOISE: f64 = 0.0011;
/// Timestamps this far from the prediction are a real hitch.
const HITCH: f64 = 0.004;

/// Takes the jitter out of frame timestamps, and never strays more than 4 ms from them.
///
/// A display shows frames at an even pace, but the times read for them wobble. Fed to a
/// [`Clock`](crate::Clock) as they are, they give frames of 0 and 2 ticks. The engine's window loop uses this.
///
/// ```
/// # use quadrille_ecs::SteadyTime;
/// let mut steady = SteadyTime::default();
/// let times = [0.0, 0.017, 0.033, 0.050].map(|time| steady.filter(time));
/// assert!((times[2] - times[1] - 1.0 / 60.0).abs() < 1e-9);
/// ```
#[derive(Clone, Debug)]
pub struct SteadyTime {
    /// The last timestamp as read, and as returned.
    last: Option<(f64, f64)>,
    mean_delta: f64,
}

impl Default for SteadyTime {
    fn default() -> Self {
        Self { last: None, mean_delta: 1.0 / 60.0 }
    }
}

impl SteadyTime {
    /// The time to give the clock for a frame read at `timestamp` seconds.
    pub fn filter(&mut self, timestamp: f64) -> f64 {
        if !timestamp.is_finite() {
            return timestamp;
        }
        let mut steady = timestamp;
        if let Some((last_read, last_steady)) = self.last {
            self.mean_delta += 0.05 * ((timestamp - last_read).clamp(0.0, 0.05) - self.mean_delta);
            let refresh = REFRESH_RATES.into_iter().find(|hz| (self.mean_delta * hz - 1.0).abs() < 0.015);
            let predicted = last_steady + refresh.map_or(self.mean_delta, f64::recip);
            let error = timestamp - predicted;
            if error.abs() < HITCH {
                steady = predicted + 0.2 * (error - error.clamp(-NOISE, NOISE));
            }
            if timestamp >= last_read {
                steady = steady.max(last_steady);
            }
        }
        self.last = Some((timestamp, steady));
        steady
    }
}
