//! Math that gives the same bits on every machine.
//!
//! `+ - * /` and `sqrt` already do. std's `sin`, `powf` and the like call the platform's library and do
//! not, so a simulation uses these instead. Angles are in radians.
//!
//! ```
//! # use quadrille_ecs::math;
//! let aim = math::direction(math::atan2(3.0, 4.0));
//! assert!((aim.x - 0.8).abs() < 1e-6 && (aim.y - 0.6).abs() < 1e-6);
//! ```

use glam::Vec2;

/// The sine of an angle.
pub fn sin(angle: f32) -> f32 {
    libm::sinf(angle)
}

/// The cosine of an angle.
pub fn cos(angle: f32) -> f32 {
    libm::cosf(angle)
}

/// The angle of the vector `(x, y)`, from -π to π.
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x)
}

/// The unit vector at an angle: 0 is right, and π/2 is down.
pub fn direction(angle: f32) -> Vec2 {
    Vec2::new(cos(angle), sin(angle))
}

/// `base` to the power of `exponent`.
pub fn pow(base: f32, exponent: f32) -> f32 {
    libm::powf(base, exponent)
}

/// e to the power of `exponent`.
pub fn exp(exponent: f32) -> f32 {
    libm::expf(exponent)
}

/// The natural logarithm.
pub fn ln(value: f32) -> f32 {
    libm::logf(value)
}
