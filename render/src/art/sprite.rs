use glam::Vec2;
use quadrille_ecs::{Cosmetic, Name};

use crate::{Rgba, Smoothing};

/// The cosmetic component that draws an entity at its body's smoothed position, mirrored when it faces left.
///
/// It names its art, so ticks, servers and tests need no handle or texture to spawn one. A name that the
/// [`Atlas`](crate::Atlas) lacks is drawn as a magenta box.
///
/// ```
/// # use quadrille_render::Sprite;
/// let mut sprite = Sprite::new("hero idle").on_layer(2);
/// sprite.set_clip("hero run");
/// sprite.rotation = 0.1;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Sprite {
    pub(crate) clip: Option<Name>,
    /// Which frame of the clip. An [`Animation`](crate::Animation) sets it.
    pub frame: u16,
    /// Higher layers are drawn over lower ones. Within a layer, the order is by entity id or by y.
    pub layer: i16,
    /// Multiplies its colors.
    pub tint: Rgba,
    /// Mirrors it left to right, on top of what facing does.
    pub flip_x: bool,
    /// Mirrors it top to bottom.
    pub flip_y: bool,
    /// Whether it is drawn.
    pub visible: bool,
    /// Overrides the [`Smoother`](crate::Smoother)'s mode for this entity.
    pub smoothing: Option<Smoothing>,
    /// The share of its width and height that lies at the position. Without one, the body's pivot.
    pub pivot: Option<Vec2>,
    /// Cells to shift it by, mirrored with facing.
    pub offset: Vec2,
    /// Stretches it around its pivot.
    pub scale: Vec2,
    /// Radians clockwise around its pivot.
    pub rotation: f32,
}

impl Cosmetic for Sprite {}

impl Sprite {
    /// Shows a clip of the atlas.
    pub fn new(clip: &str) -> Self {
        Self { clip: Some(Name::new(clip)), ..Self::solid(Rgba::WHITE) }
    }

    /// Fills the body's box with a color.
    pub fn solid(color: impl Into<Rgba>) -> Self {
        Self {
            clip: None,
            frame: 0,
            layer: 0,
            tint: color.into(),
            flip_x: false,
            flip_y: false,
            visible: true,
            smoothing: None,
            pivot: None,
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            rotation: 0.0,
        }
    }

    /// On this layer.
    #[must_use]
    pub fn on_layer(self, layer: i16) -> Self {
        Self { layer, ..self }
    }

    /// With this tint.
    #[must_use]
    pub fn tinted(self, tint: impl Into<Rgba>) -> Self {
        Self { tint: tint.into(), ..self }
    }

    /// Shows another clip, from its first frame. The one already showing carries on.
    #[inline(always)]
    pub fn set_clip(&mut self, clip: &str) {
        if !self.clip.is_some_and(|showing| showing.is(clip)) {
            self.clip = Some(Name::new(clip));
            self.frame = 0;
        }
    }

    /// The clip that it shows; `None` if it is solid.
    pub fn clip(&self) -> Option<Name> {
        self.clip
    }
}
