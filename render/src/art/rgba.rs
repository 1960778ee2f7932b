use bytemuck::{Pod, Zeroable};

/// A color with opacity. Methods take `impl Into<Rgba>`: write `0x4ade80`, or any macroquad color.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable, serde::Serialize, serde::Deserialize)]
#[repr(transparent)]
pub struct Rgba(pub [u8; 4]);

impl Rgba {
    /// As a tint, it changes nothing.
    pub const WHITE: Self = Self([255; 4]);
    /// Nothing at all.
    pub const CLEAR: Self = Self([0; 4]);

    /// The same color at an opacity from 0 to 1.
    #[must_use]
    pub fn with_alpha(self, alpha: f32) -> Self {
        let [r, g, b, _] = self.0;
        Self([r, g, b, (alpha * 255.0 + 0.5) as u8])
    }

    pub(crate) fn lerp(self, to: Self, share: f32) -> Self {
        Self(std::array::from_fn(|at| {
            (f32::from(self.0[at]) * (1.0 - share) + f32::from(to.0[at]) * share + 0.5) as u8
        }))
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| ((u16::from(self.0[at]) * u16::from(other.0[at]) + 127) / 255) as u8))
    }
}

/// From `0xRRGGBB`, opaque.
impl From<u32> for Rgba {
    fn from(hex: u32) -> Self {
        let [_, r, g, b] = hex.to_be_bytes();
        Self([r, g, b, 255])
    }
}
