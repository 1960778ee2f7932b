use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use quadrille_physics::Position;

use super::Pages;
use crate::{GameCamera, Picture, Rgba};

/// One rectangle on screen, as the graphics card gets it. Its coordinates are physical pixels from the view's corner.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    pub(crate) corner: [f32; 2],
    pub(crate) across: [f32; 2],
    pub(crate) down: [f32; 2],
    pub(crate) art: Art,
    pub(crate) tint: Rgba,
    pub(crate) flood: Rgba,
}

impl Quad {
    /// Where the art's top left corner is drawn.
    pub fn corner(&self) -> Vec2 {
        self.corner.into()
    }

    /// Where the art's bottom right corner is drawn.
    pub fn opposite(&self) -> Vec2 {
        self.corner() + Vec2::from(self.across) + Vec2::from(self.down)
    }

    /// Its tint, which is its color if it has no art.
    pub fn tint(&self) -> Rgba {
        self.tint
    }

    /// Upright, with both corners on whole pixels, so that neighbors leave no seam.
    #[inline(always)]
    pub(crate) fn between(corner: Vec2, opposite: Vec2, art: Art, tint: Rgba) -> Self {
        let (corner, opposite) = (snap(corner), snap(opposite));
        let size = opposite - corner;
        Self {
            corner: corner.into(),
            across: [size.x, 0.0],
            down: [0.0, size.y],
            art,
            tint,
            flood: Rgba::CLEAR,
        }
    }

    /// A plain line.
    #[cfg(feature = "macroquad")]
    pub(crate) fn along(from: Vec2, to: Vec2, width: f32, tint: Rgba) -> Self {
        let down = (to - from).normalize_or_zero().perp() * width;
        Self {
            corner: (from - down / 2.0).into(),
            across: (to - from).into(),
            down: down.into(),
            art: Art::default(),
            tint,
            flood: Rgba::CLEAR,
        }
    }

    #[must_use]
    pub(crate) fn rotated(self, around: Vec2, radians: f32) -> Self {
        let turn = quadrille_ecs::math::direction(radians);
        let [corner, across, down] =
            [self.corner() - around, self.across.into(), self.down.into()].map(|v| turn.rotate(v));
        Self { corner: (around + corner).into(), across: across.into(), down: down.into(), ..self }
    }

    /// Whether any of it lies in a view of this size.
    pub(crate) fn is_within(&self, size: Vec2) -> bool {
        let reach = (Vec2::from(self.across).abs() + Vec2::from(self.down).abs() + size) / 2.0;
        ((self.corner() + self.opposite() - size) / 2.0).abs().cmplt(reach).all()
    }
}

/// Rounds to a whole pixel. The turning point is off the half, where round numbers would sit and flicker.
#[inline(always)]
pub(crate) fn snap_length(pixels: f32) -> f32 {
    const ROUNDER: f32 = (3 << 22) as f32;
    pixels + 0.013 + ROUNDER - ROUNDER
}

#[inline(always)]
pub(crate) fn snap(pixels: Vec2) -> Vec2 {
    Vec2::new(snap_length(pixels.x), snap_length(pixels.y))
}

/// A rectangle of a page. With no size it is plain white.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Art {
    pub(crate) corner: [u16; 2],
    pub(crate) size: [u16; 2],
    pub(crate) page: u32,
}

impl Art {
    /// `None` if the rectangle is not all inside the picture, as it would show a neighbor on the page.
    pub(crate) fn of(pages: &mut Pages, picture: &Picture, corner: UVec2, size: UVec2) -> Option<Self> {
        let inside = corner.saturating_add(size).cmple(picture.size()).all() && size.min_element() > 0;
        let place = inside.then(|| pages.place(picture))?;
        Some(Self {
            corner: (place.corner + corner).as_u16vec2().into(),
            size: size.as_u16vec2().into(),
            page: place.page,
        })
    }

    #[inline(always)]
    pub(crate) fn pixels(&self) -> Vec2 {
        Vec2::from(self.size.map(f32::from))
    }
}

/// From the world to physical pixels, for one frame.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    pub(crate) center: Position,
    pub(crate) size: Vec2,
    /// The physical pixels in a cell, and in a pixel of art.
    pub(crate) cell: f32,
    pub(crate) texel: f32,
}

impl Projection {
    pub(crate) fn of(camera: &GameCamera) -> Self {
        let viewport = camera.viewport();
        let cell = camera.cell_size() * viewport.scale();
        Self { center: camera.center(), size: viewport.size, cell, texel: cell / camera.grid }
    }

    /// Subtracts in fixed point first, so it is as exact far from the origin as near it.
    #[inline(always)]
    pub(crate) fn place(&self, position: Position, offset: Vec2) -> Vec2 {
        (position - self.center + offset) * self.cell + self.size * 0.5
    }
}
