//! Putting a layer's sprites in order, with no allocation once the buffers have grown.

use quadrille_ecs::cache::prefetch;

use super::{Layer, Quad};

/// Fewer than this many are not worth clearing a table of counts for.
const RADIX_FROM: usize = 256;
/// A table of this many bits' counts stays in the nearest cache.
const MAX_DIGIT_BITS: u32 = 11;
/// Sorted quads come from all over memory, so each is asked for this many early.
const FETCHED_AHEAD: usize = 96;

#[derive(Default)]
pub(super) struct Sorter {
    /// A key, and the sprite's index.
    items: Vec<[u32; 2]>,
    spare: Vec<[u32; 2]>,
    sorted: Vec<Quad>,
}

impl Sorter {
    /// By y if the layer has that, and then by entity id, as query order changes when others are destroyed.
    pub(super) fn sort(&mut self, layer: &mut Layer) {
        let by_id_already = layer.ids.is_sorted();
        if by_id_already && layer.ys.is_sorted() {
            return;
        }
        self.items.clear();
        self.items.extend(layer.ids.iter().zip(0..).map(|(id, index)| [*id, index]));
        if self.items.len() < RADIX_FROM {
            self.items.sort_unstable_by_key(|[id, index]| (layer.ys.get(*index as usize), *id));
        } else {
            if !by_id_already {
                self.radix_sort();
            }
            if !layer.ys.is_empty() {
                self.items.iter_mut().for_each(|[key, index]| *key = layer.ys[*index as usize]);
                self.radix_sort();
            }
        }
        self.sorted.clear();
        // The two trade places, so they are kept as large as each other.
        self.sorted.reserve_exact(layer.sprites.capacity());
        self.sorted.extend(self.items.iter().enumerate().map(|(at, [_, index])| {
            if let Some([_, later]) = self.items.get(at + FETCHED_AHEAD) {
                let quad = layer.sprites.as_ptr().wrapping_add(*later as usize);
                prefetch(quad);
                prefetch(quad.wrapping_byte_add(size_of::<Quad>() - 1));
            }
            layer.sprites[*index as usize]
        }));
        std::mem::swap(&mut self.sorted, &mut layer.sprites);
    }

    /// Stable, and in as few passes as the keys' spread needs.
    fn radix_sort(&mut self) {
        let (least, most) = self
            .items
            .iter()
            .fold((u32::MAX, 0), |(least, most), [key, _]| (least.min(*key), most.max(*key)));
        let bits = u32::BITS - (most - least).leading_zeros();
        let passes = bits.div_ceil(MAX_DIGIT_BITS);
        self.spare.resize(self.items.len(), [0; 2]);
        for pass in 0..passes {
            let width = bits.div_ceil(passes);
            let mut places = [0_u32; 1 << MAX_DIGIT_BITS];
            let mask = ((1 << width) - 1) % places.len();
            let digit = |[key, _]: &[u32; 2]| ((key - least) >> (pass * width)) as usize & mask;
            self.items.iter().for_each(|item| places[digit(item)] += 1);
            places[..=mask].iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
            for item in &self.items {
                let place = &mut places[digit(item)];
                self.spare[*place as usize] = *item;
                *place += 1;
            }
            std::mem::swap(&mut self.items, &mut self.spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};
    use quadrille_ecs::Rng;

    use super::*;
    use crate::{Rgba, draw::Art};

    #[test]
    fn any_count_and_spread_of_keys_sorts_as_a_comparison_sort_does() {
        let (mut rng, mut sorter) = (Rng::new(1), Sorter::default());
        for count in [0, 1, 100, RADIX_FROM, 5000] {
            for y_bits in [None, Some(0), Some(3), Some(12), Some(23), Some(32)] {
                let mut layer = Layer::default();
                for index in 0..count {
                    let corner = vec2(index as f32, 0.0);
                    layer.sprites.push(Quad::between(corner, Vec2::ZERO, Art::default(), Rgba::WHITE));
                    layer.ids.push(index as u32 * 7919 % 100_003);
                    layer.ys.extend(y_bits.map(|bits| !((rng.bits() % (1 << bits)) as u32)));
                }
                let mut expected: Vec<_> = (0..count).collect();
                expected.sort_by_key(|index| (layer.ys.get(*index), layer.ids[*index]));
                sorter.sort(&mut layer);
                let order: Vec<_> = layer.sprites.iter().map(|quad| quad.corner().x as usize).collect();
                assert_eq!(order, expected, "{count} sprites with {y_bits:?} bits of y");
            }
        }
    }
}
