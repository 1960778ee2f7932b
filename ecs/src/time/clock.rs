use super::TickRate;

const NANOS: f64 = 1e9;
/// The accumulator counts nanoseconds times the tick rate, so one tick is the same at every rate.
const PERIOD: i64 = 1_000_000_000;
/// Timestamps are rounded, so a tick this many nanoseconds early still runs.
const TOLERANCE: i64 = 1_000;
const STEPPED_FRAME_HZ: i64 = 60;

/// A setting that is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{setting} is {value}, but must be from {min} to {max}")]
pub struct SettingError {
    setting: &'static str,
    value: f64,
    min: f64,
    max: f64,
}

impl SettingError {
    pub(crate) fn check(setting: &'static str, value: f64, min: f64, max: f64) -> Result<(), Self> {
        if (min..=max).contains(&value) { Ok(()) } else { Err(Self { setting, value, min, max }) }
    }
}

/// How a [`Clock`] turns timestamps into ticks. Start from the default and change fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClockSettings {
    /// A longer frame counts as this many seconds, so a hitch does not jump the game. 0.05.
    pub max_delta: f64,
    /// The time scale at the start and after a reset. 1.
    pub scale: f64,
    /// The lowest time scale. 0.
    pub min_scale: f64,
    /// The highest time scale. 16.
    pub max_scale: f64,
    /// Ticks a second. A [`Runner`](crate::Runner) sets it to its game's. 60.
    pub rate: TickRate,
    /// Time for more ticks than this in one frame is dropped, so a slow machine catches up. 5.
    pub max_ticks_per_frame: u32,
    /// Multiplies that cap by the time scale, so that 16x is really 16x. Off.
    pub scale_tick_cap: bool,
    /// The seconds over which [`Clock::fps`] is measured. 0.5.
    pub fps_window: f64,
}

impl Default for ClockSettings {
    fn default() -> Self {
        Self {
            max_delta: 0.05,
            scale: 1.0,
            min_scale: 0.0,
            max_scale: 16.0,
            rate: TickRate::HZ_60,
            max_ticks_per_frame: 5,
            scale_tick_cap: false,
            fps_window: 0.5,
        }
    }
}

impl ClockSettings {
    fn check(&self) -> Result<(), SettingError> {
        SettingError::check("max_delta", self.max_delta, 1e-6, 60.0)?;
        SettingError::check("max_scale", self.max_scale, 0.0, 1000.0)?;
        SettingError::check("min_scale", self.min_scale, 0.0, self.max_scale)?;
        SettingError::check("scale", self.scale, self.min_scale, self.max_scale)?;
        SettingError::check("max_ticks_per_frame", self.max_ticks_per_frame.into(), 1.0, 10_000.0)?;
        SettingError::check("fps_window", self.fps_window, 1e-3, 3600.0)
    }
}

/// Turns frame timestamps, in seconds, into deltas and a number of fixed ticks.
///
/// It never reads the system's time and counts in integers, so it is as exact after days as at the
/// start. It knows nothing of entities and works alone in any loop:
///
/// ```
/// # use quadrille_ecs::Clock;
/// let mut clock = Clock::default();
/// clock.advance(10.0); // the first timestamp only aligns
/// clock.advance(10.025);
/// assert_eq!(clock.take_ticks(), 1);
/// assert_eq!(clock.alpha(), 0.5);
/// ```
///
/// | `ClockSettings` field | Default | Range |
/// |---|---|---|
/// | `max_delta` | 0.05 s | 1 µs to 60 s |
/// | `scale`, within `min_scale` and `max_scale` | 1, within 0 and 16 | 0 to 1,000 |
/// | `rate` | 60 Hz | 1 to 1,000; a game's is fixed when it is built |
/// | `max_ticks_per_frame` | 5 | 1 to 10,000 |
/// | `scale_tick_cap` | off | multiplies that cap by the scale, so that 16x is 16x |
/// | `fps_window` | 0.5 s | 1 ms to an hour |
///
/// `Clock::configure` changes them while running; a value out of range is an error that names the setting. Above 100 ticks
/// a second, raise `max_ticks_per_frame` too, or a slow frame drops time.
///
/// | Reading | Meaning |
/// |---|---|
/// | `raw_delta` | Time between the last two timestamps; 0 if one went back or was not finite |
/// | `real_dt`, `real_elapsed` | That, clamped to `max_delta`, and its sum. They run on in pause |
/// | `dt`, `elapsed` | `real_dt` times the scale, 0 in pause, and its sum |
/// | `dropped` | Game time that the tick cap threw away |
/// | `alpha` | How far time has gone toward the next tick, in `0.0..1.0` |
/// | `fps`, `frame_count` | Frames over raw time in the last full window; frames since the reset |
///
/// The clock counts in integers and runs a tick that is up to 1 µs early, so a display at the tick rate gets exactly one tick
/// a frame, after days too. `App` also passes timestamps through `SteadyTime`, which removes jitter of about a millisecond and
/// never strays more than 4 ms from them.
#[derive(Clone, Debug)]
pub struct Clock {
    settings: ClockSettings,
    scale: f64,
    pace: f64,
    paused: bool,
    /// Accumulator units that the next paused frame is to run.
    queued_step: Option<i64>,
    advancing: bool,
    last_timestamp: Option<i64>,
    raw_delta: i64,
    real_dt: i64,
    dt: i64,
    real_elapsed: i64,
    elapsed: i64,
    dropped: i64,
    accumulator: i64,
    frame_count: u64,
    fps: f64,
    window_frames: u32,
    window_nanos: i64,
}

impl Default for Clock {
    fn default() -> Self {
        Self::fresh(ClockSettings::default())
    }
}

fn nanos(seconds: f64) -> Option<i64> {
    seconds.is_finite().then(|| (seconds * NANOS).round() as i64)
}

fn seconds(nanos: i64) -> f64 {
    nanos as f64 / NANOS
}

impl Clock {
    /// # Errors
    /// If a setting is out of range; the error names it.
    pub fn new(settings: ClockSettings) -> Result<Self, SettingError> {
        settings.check().map(|()| Self::fresh(settings))
    }

    fn fresh(settings: ClockSettings) -> Self {
        Self {
            settings,
            scale: settings.scale,
            pace: 1.0,
            paused: false,
            queued_step: None,
            advancing: true,
            last_timestamp: None,
            raw_delta: 0,
            real_dt: 0,
            dt: 0,
            real_elapsed: 0,
            elapsed: 0,
            dropped: 0,
            accumulator: 0,
            frame_count: 0,
            fps: 0.0,
            window_frames: 0,
            window_nanos: 0,
        }
    }

    /// The current settings.
    pub fn settings(&self) -> ClockSettings {
        self.settings
    }

    /// Changes the settings while running. The current scale is clamped to the new range.
    ///
    /// # Errors
    /// If a setting is out of range; nothing changes then.
    pub fn configure(&mut self, settings: ClockSettings) -> Result<(), SettingError> {
        settings.check()?;
        self.settings = settings;
        self.set_scale(self.scale);
        Ok(())
    }

    /// Starts a frame. Call it once a frame, paused or not.
    ///
    /// A timestamp that went back, or is not finite, gives a frame of no length.
    pub fn advance(&mut self, timestamp: f64) {
        self.advance_at_pace(timestamp, |_| 1.0);
    }

    /// Unless paused, `pace` gets the frame's real seconds and gives a further factor on the scale.
    pub(crate) fn advance_at_pace(&mut self, timestamp: f64, pace: impl FnOnce(f32) -> f32) {
        let step = self.queued_step.take().filter(|_| self.paused);
        self.advancing = !self.paused || step.is_some();
        let now = nanos(timestamp);
        let Some(last) = self.last_timestamp else {
            self.last_timestamp = now;
            return self.accumulate(step.unwrap_or(0));
        };
        let now = now.unwrap_or(last);
        self.last_timestamp = Some(now);
        self.raw_delta = now.saturating_sub(last).max(0);
        self.real_dt = self.raw_delta.min((self.settings.max_delta * NANOS).round() as i64);
        self.real_elapsed += self.real_dt;
        self.frame_count += 1;
        self.sample_fps();
        if !self.paused {
            self.pace = pace(self.real_dt() as f32).into();
        }
        let scaled = ((self.real_dt * self.hz()) as f64 * self.scale * self.pace).round() as i64;
        self.accumulate(if self.paused { step.unwrap_or(0) } else { scaled });
    }

    fn accumulate(&mut self, units: i64) {
        let hz = self.hz();
        self.dt = (units + hz / 2) / hz;
        self.elapsed = self.elapsed.saturating_add(self.dt);
        let speed = if self.settings.scale_tick_cap { (self.scale * self.pace).ceil().max(1.0) } else { 1.0 };
        let cap = i64::from(self.settings.max_ticks_per_frame) * speed as i64 * PERIOD;
        let excess = (self.accumulator + units - cap).max(0);
        self.dropped = self.dropped.saturating_add(excess / hz);
        self.accumulator += units - excess;
    }

    fn sample_fps(&mut self) {
        self.window_frames = self.window_frames.saturating_add(1);
        self.window_nanos = self.window_nanos.saturating_add(self.raw_delta);
        if seconds(self.window_nanos) >= self.settings.fps_window {
            self.fps = f64::from(self.window_frames) / seconds(self.window_nanos);
            (self.window_frames, self.window_nanos) = (0, 0);
        }
    }

    fn hz(&self) -> i64 {
        self.settings.rate.hz().into()
    }

    /// Takes every whole tick out of the accumulator and returns how many to run.
    pub fn take_ticks(&mut self) -> u32 {
        let ticks = (self.accumulator + TOLERANCE * self.hz()) / PERIOD;
        self.accumulator -= ticks * PERIOD;
        ticks as u32
    }

    /// Aligns on `timestamp` after a gap, such as loading. Counters, scale and pause stay.
    pub fn begin(&mut self, timestamp: f64) {
        self.last_timestamp = nanos(timestamp);
        (self.raw_delta, self.real_dt, self.dt, self.accumulator) = (0, 0, 0, 0);
    }

    /// Starts afresh with the same settings; already aligned, if given a timestamp.
    pub fn reset(&mut self, timestamp: Option<f64>) {
        *self = Self { last_timestamp: timestamp.and_then(nanos), ..Self::fresh(self.settings) };
    }

    /// Sets the timestamp that the next delta is measured from, and nothing else.
    pub fn set_last_timestamp(&mut self, timestamp: f64) {
        self.last_timestamp = nanos(timestamp).or(self.last_timestamp);
    }

    /// Sets the time scale, clamped to its range. A value that is not finite gives the configured one.
    pub fn set_scale(&mut self, scale: f64) {
        let ClockSettings { scale: configured, min_scale, max_scale, .. } = self.settings;
        self.scale = if scale.is_finite() { scale.clamp(min_scale, max_scale) } else { configured };
    }

    /// Freezes game time. The accumulator keeps its remainder.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Lets game time run again.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Pauses or resumes.
    pub fn toggle_pause(&mut self) {
        self.paused = !self.paused;
    }

    /// Pauses, and lets the next frame run 1/60 s of game time.
    pub fn step_frame(&mut self) {
        self.pause();
        self.queued_step = Some((PERIOD * self.hz() + STEPPED_FRAME_HZ / 2) / STEPPED_FRAME_HZ);
    }

    /// Pauses, and lets the next frame run exactly one tick.
    pub fn step_tick(&mut self) {
        self.pause();
        self.queued_step = Some(PERIOD);
    }

    /// Whether game time is frozen.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether the game runs in this frame: it began unpaused, or is a single step.
    pub fn is_advancing(&self) -> bool {
        self.advancing
    }

    /// The time scale. Slow motion and hit-stop multiply it further.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Seconds between the last two timestamps, unclamped.
    pub fn raw_delta(&self) -> f64 {
        seconds(self.raw_delta)
    }

    /// This frame's seconds of real time: clamped, unscaled, and running on in pause.
    pub fn real_dt(&self) -> f64 {
        seconds(self.real_dt)
    }

    /// The sum of [`real_dt`](Self::real_dt).
    pub fn real_elapsed(&self) -> f64 {
        seconds(self.real_elapsed)
    }

    /// This frame's seconds of game time: clamped, then scaled; 0 in pause.
    pub fn dt(&self) -> f64 {
        seconds(self.dt)
    }

    /// The sum of [`dt`](Self::dt).
    pub fn elapsed(&self) -> f64 {
        seconds(self.elapsed)
    }

    /// The seconds of game time that the tick cap has dropped: elapsed, but never simulated.
    pub fn dropped(&self) -> f64 {
        seconds(self.dropped)
    }

    /// Frames since the reset, paused ones included and the aligning one not.
    pub fn frame_count(&self) -> u64 {
        self.frame_count
    }

    /// Frames a second over the last full window; 0 until there is one.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// How far time has gone from the last tick toward the next, in `0.0..1.0`.
    pub fn alpha(&self) -> f32 {
        ((self.accumulator as f64 / PERIOD as f64) as f32).clamp(0.0, 1.0_f32.next_down())
    }

    /// Hands the clock to a scene, which resumes at the alpha that it was last drawn with.
    pub(crate) fn adopt(&mut self, rate: TickRate, alpha: f32) {
        self.settings.rate = rate;
        self.accumulator = (f64::from(alpha) * PERIOD as f64).round() as i64;
    }

    pub(crate) fn hold_rate(&mut self, rate: TickRate) {
        self.settings.rate = rate;
    }
}
