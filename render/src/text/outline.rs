//! A letter's curves, and filling them.

use ab_glyph_rasterizer::{Rasterizer, point};
use glam::{Vec2, vec2};
use ttf_parser::{GlyphId, OutlineBuilder};

use super::face::Bitmap;

/// From the pen on the baseline, with y down.
pub(super) struct Outline {
    scale: f32,
    curves: Vec<Curve>,
    start: Vec2,
    pen: Vec2,
}

enum Curve {
    Line([Vec2; 2]),
    Quadratic([Vec2; 3]),
    Cubic([Vec2; 4]),
}

impl Outline {
    /// `scale` multiplies the font's units.
    pub(super) fn of(font: &ttf_parser::Face<'_>, glyph: GlyphId, scale: f32) -> Self {
        let mut outline = Self { scale, curves: Vec::new(), start: Vec2::ZERO, pen: Vec2::ZERO };
        if font.outline_glyph(glyph, &mut outline).is_none() {
            outline.curves.clear();
        }
        outline
    }

    /// The corners of a box round every point, and so round the curves.
    pub(super) fn bounds(&self) -> [Vec2; 2] {
        let points = self.curves.iter().flat_map(|curve| match curve {
            Curve::Line(points) => points.as_slice(),
            Curve::Quadratic(points) => points,
            Curve::Cubic(points) => points,
        });
        [Vec2::min, Vec2::max].map(|pick| points.clone().copied().reduce(pick).unwrap_or_default())
    }

    pub(super) fn fill(&self) -> Bitmap {
        let [min, max] = self.bounds();
        let corner = min.floor();
        let size = (max.ceil() - corner).as_uvec2();
        let mut rasterizer = Rasterizer::new(size.x as usize, size.y as usize);
        let at = |place: Vec2| point(place.x - corner.x, place.y - corner.y);
        for curve in &self.curves {
            match *curve {
                Curve::Line([a, b]) => rasterizer.draw_line(at(a), at(b)),
                Curve::Quadratic([a, b, c]) => rasterizer.draw_quad(at(a), at(b), at(c)),
                Curve::Cubic([a, b, c, d]) => rasterizer.draw_cubic(at(a), at(b), at(c), at(d)),
            }
        }
        let mut coverage = Vec::new();
        rasterizer.for_each_pixel(|_, share| coverage.push((share * 255.0 + 0.5) as u8));
        Bitmap { offset: corner.as_ivec2(), size, coverage }
    }

    fn point(&self, x: f32, y: f32) -> Vec2 {
        vec2(x, -y) * self.scale
    }

    /// Moves the pen, and returns where it was.
    fn go_to(&mut self, x: f32, y: f32) -> Vec2 {
        let to = self.point(x, y);
        std::mem::replace(&mut self.pen, to)
    }
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.go_to(x, y);
        self.start = self.pen;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let from = self.go_to(x, y);
        self.curves.push(Curve::Line([from, self.pen]));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let from = self.go_to(x, y);
        self.curves.push(Curve::Quadratic([from, self.point(x1, y1), self.pen]));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let from = self.go_to(x, y);
        self.curves.push(Curve::Cubic([from, self.point(x1, y1), self.point(x2, y2), self.pen]));
    }

    fn close(&mut self) {
        self.curves.push(Curve::Line([self.pen, self.start]));
    }
}
