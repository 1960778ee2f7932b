//! Pairs from a plain uniform grid, as a game would write its own.

use quadrille::glam::{IVec2, Vec2};

use super::Finder;

/// Its squares are as large as the largest box, and it spans them all, so it suits boxes that are alike and close.
#[derive(Default)]
pub(super) struct OnGrid {
    boxes: Vec<[Vec2; 2]>,
    starts: Vec<u32>,
    sorted: Vec<([Vec2; 2], u32)>,
    pairs: Vec<[u32; 2]>,
}

impl Finder for OnGrid {
    fn place(&mut self, boxes: impl Iterator<Item = [Vec2; 2]>) {
        self.boxes = boxes.map(|[corner, size]| [corner, corner + size]).collect();
    }

    fn find(&mut self) -> usize {
        let Self { boxes, starts, sorted, pairs } = self;
        let spans = boxes.iter().map(|[min, max]| [*min, *min, *max - *min]);
        let Some([low, high, side]) = spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1]), a[2].max(b[2])])
        else {
            return 0;
        };
        let scale = side.recip();
        let square = |corner: Vec2| ((corner - low) * scale).as_ivec2() + IVec2::X;
        let size = square(high) + 2;
        let index = |corner: Vec2| (square(corner).y * size.x + square(corner).x) as usize;

        starts.clear();
        starts.resize((size.x * size.y) as usize + 2, 0);
        boxes.iter().for_each(|[corner, _]| starts[index(*corner) + 2] += 1);
        let mut sum = 0;
        for start in starts.iter_mut() {
            sum += *start;
            *start = sum;
        }
        sorted.resize(boxes.len(), Default::default());
        for (corners, id) in boxes.iter().zip(0..) {
            let next = &mut starts[index(corners[0]) + 1];
            sorted[*next as usize] = (*corners, id);
            *next += 1;
        }

        // Each looks ahead along its own row, and at the row below.
        pairs.clear();
        for (at, ([min, max], id)) in sorted.iter().enumerate() {
            let own = index(*min);
            let below = own + size.x as usize;
            for run in
                [at + 1..starts[own + 2] as usize, starts[below - 1] as usize..starts[below + 2] as usize]
            {
                for ([other_min, other_max], other) in &sorted[run] {
                    if (min.cmplt(*other_max) & other_min.cmplt(*max)).all() {
                        pairs.push([*id, *other]);
                    }
                }
            }
        }
        pairs.len()
    }
}
