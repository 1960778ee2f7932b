//! Groups of four: WebAssembly's SIMD, ARM's NEON or x86's SSE2, whichever the `wide` crate finds.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::columns::{Columns, Row};

#[derive(Clone, Copy)]
pub(crate) struct Simd128;

impl Columns for Simd128 {
    const LANES: usize = 4;
    type Words = i32x4;

    #[inline(always)]
    fn splat(self, word: i32) -> i32x4 {
        i32x4::splat(word)
    }

    #[inline(always)]
    fn load(self, row: impl Fn(usize) -> Row) -> [i32x4; 4] {
        cast(f32x4::transpose([cast(row(0)), cast(row(1)), cast(row(2)), cast(row(3))]))
    }

    #[inline(always)]
    fn store(self, columns: [i32x4; 4], mut row: impl FnMut(usize, Row)) {
        let [first, second, third, fourth] = f32x4::transpose(cast(columns));
        row(0, cast(first));
        row(1, cast(second));
        row(2, cast(third));
        row(3, cast(fourth));
    }

    #[inline(always)]
    fn look_up(self, words: i32x4, [a, b, c, d]: [i32; 4]) -> i32x4 {
        let odd = words << 31;
        let low = choose(odd, i32x4::splat(b), i32x4::splat(a));
        let high = choose(odd, i32x4::splat(d), i32x4::splat(c));
        choose(words << 30, high, low)
    }

    #[inline(always)]
    fn nonzero(self, words: i32x4) -> u16 {
        !words.simd_eq(i32x4::ZERO).to_bitmask() as u16 & 0b1111
    }
}

/// `a` where `test` is negative, and `b` elsewhere.
#[inline(always)]
pub(super) fn choose(test: i32x4, a: i32x4, b: i32x4) -> i32x4 {
    let mask: i32x4 = test >> 31;
    mask & a | !mask & b
}

#[inline(always)]
pub(super) fn floats(words: i32x4) -> f32x4 {
    cast(words)
}

/// WebAssembly cannot shift each lane by its own count, so this writes the count into a float's exponent.
#[inline(always)]
pub(super) fn power_of_two(exponent: i32x4) -> i32x4 {
    floats((exponent + i32x4::splat(127)) << 23).fast_trunc_int()
}

/// Processors differ in what they make of NaN and of numbers that do not fit, so those are replaced.
#[inline(always)]
pub(super) fn round(words: i32x4) -> i32x4 {
    let fits = floats(words).abs().simd_lt(f32x4::splat((1 << 30) as f32));
    choose(cast(fits), floats(words).fast_round_int(), i32x4::splat(i32::MIN))
}
