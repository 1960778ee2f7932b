//! Drifting boxes, spread so that each overlaps one other on average.

use quadrille::{Rng, prelude::*};

use crate::SEED;

/// Lengths are whole numbers of these to a cell, so that they are exact in every implementation.
pub(super) const STEPS: f32 = 64.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// Boxes of 1 by 1.
    Even,
    /// Sides of 0.25 to 16 cells, most of them small.
    MixedSizes,
    /// Even, but that one is as large as a body can be.
    HugeTrigger,
    /// Even, in 16 crowds that lie up to 100,000 cells apart.
    FarFlung,
}

pub(super) struct Scene {
    boxes: Vec<Drifter>,
    /// The width and height of a crowd's field.
    side: i32,
}

struct Drifter {
    field: IVec2,
    at: IVec2,
    speed: IVec2,
    size: IVec2,
}

impl Scene {
    pub(super) fn new(count: usize, layout: Layout) -> Self {
        let (rng, cells) = (&mut Rng::new(SEED), |cells: f32| (cells * STEPS) as i32);
        let point = |rng: &mut Rng, from, to| ivec2(rng.int(from..to), rng.int(from..to));
        let size = |_| match (layout, rng.int(0..100)) {
            (Layout::MixedSizes, 0) => point(rng, cells(4.0), cells(16.0)),
            (Layout::MixedSizes, 1..10) => point(rng, cells(1.5), cells(4.0)),
            (Layout::MixedSizes, _) => point(rng, cells(0.25), cells(1.5)),
            _ => IVec2::splat(cells(1.0)),
        };
        let sizes: Vec<_> = (0..count).map(size).collect();
        let crowds = if layout == Layout::FarFlung { 16 } else { 1 };
        let fields: Vec<_> =
            (0..crowds).map(|crowd| point(rng, 0, cells(100_000.0)) * crowd.min(1)).collect();
        // Two boxes overlap when one's corner lies in an area that is the product of their summed sides.
        let meeting_area = sizes.windows(2).map(|two| f64::from((two[0] + two[1]).element_product()));
        let side = (meeting_area.sum::<f64>() / fields.len() as f64).sqrt() as i32;
        let mut boxes: Vec<_> = (sizes.into_iter().zip(fields.into_iter().cycle()))
            .map(|(size, field)| Drifter {
                field,
                at: point(rng, 0, side),
                speed: point(rng, -cells(0.25), cells(0.25) + 1),
                size,
            })
            .collect();
        if layout == Layout::HugeTrigger {
            let size = IVec2::splat(cells(Body::MAX_SIZE));
            boxes[0] = Drifter { field: IVec2::ZERO, at: IVec2::ZERO, speed: IVec2::ZERO, size };
        }
        Self { boxes, side }
    }

    /// Moves each by up to a quarter of a cell, turning it at the edge of its field.
    pub(super) fn drift(&mut self) {
        for Drifter { at, speed, .. } in &mut self.boxes {
            *at += *speed;
            *speed =
                IVec2::select(at.cmplt(IVec2::ZERO) | at.cmpge(IVec2::splat(self.side)), -*speed, *speed);
        }
    }

    /// Each one's corner and size, in cells.
    pub(super) fn boxes(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.boxes.iter().map(|it| [it.field + it.at, it.size].map(|steps| steps.as_vec2() / STEPS))
    }

    /// The right answer, by sorting along x.
    pub(super) fn count_pairs(&self) -> usize {
        let mut boxes: Vec<_> = self.boxes().map(|[corner, size]| [corner, corner + size]).collect();
        boxes.sort_unstable_by(|a, b| a[0].x.total_cmp(&b[0].x));
        let later = |(index, [min, max]): (usize, &[Vec2; 2])| {
            let beside = boxes[index + 1..].iter().take_while(|other| other[0].x < max.x);
            beside.filter(|other| other[0].y < max.y && min.y < other[1].y).count()
        };
        boxes.iter().enumerate().map(later).sum()
    }
}
