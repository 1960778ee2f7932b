use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A seeded random number generator (SplitMix64). Its sequence never changes between releases.
///
/// ```
/// # use quadrille_ecs::Rng;
/// let (mut a, mut b) = (Rng::new(7), Rng::new(7));
/// assert_eq!(a.int(1..7), b.int(1..7));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng(u64);

impl Rng {
    /// The generator for a seed.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A whole number in the range, whose end is left out. An empty range gives its start.
    #[inline]
    pub fn int(&mut self, range: Range<i32>) -> i32 {
        let count = (i64::from(range.end) - i64::from(range.start)).max(0) as u64;
        range.start.wrapping_add(self.below(count) as i32)
    }

    /// A number in the range, whose end is left out.
    #[inline]
    pub fn float(&mut self, range: Range<f32>) -> f32 {
        let unit = (self.bits() >> 40) as f32 / (1 << 24) as f32;
        let drawn = range.start + (range.end - range.start) * unit;
        // The sum can round up to the end.
        if drawn >= range.end && range.start < range.end { range.end.next_down() } else { drawn }
    }

    /// True with this probability, from 0 to 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.float(0.0..1.0) < probability
    }

    /// One of the items; `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u64) as usize)
    }

    #[inline]
    fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(count)) >> 64) as u64
    }
}
