//! Stopping on a spot.

/// Less than all of the braking is counted on, which leaves some for corrections.
const BRAKING_SHARE: f32 = 0.7;

/// The highest speed from which a body can stop within `cells`, if a tick of `dt` seconds changes its speed by
/// `change`. It covers at most half of the rest in a tick, and so never overshoots.
pub(crate) fn approach_speed(cells: f32, change: f32, dt: f32) -> f32 {
    let braking = (change / dt).min(f32::MAX / 4.0) * BRAKING_SHARE;
    (2.0 * braking * cells).sqrt().min(0.5 * cells / dt)
}
