//! Groups of eight.

use std::{
    arch::x86_64::{__m256, __m256i},
    ops::Range,
};

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use pulp::x86::V3;

use super::columns::{Columns, Row, prefetch_lines};

impl Columns for V3 {
    const LANES: usize = 8;
    const WINDOW: usize = 16;
    type Words = __m256i;

    #[inline(always)]
    fn splat(self, word: i32) -> __m256i {
        self.avx._mm256_set1_epi32(word)
    }

    #[inline(always)]
    fn load(self, row: impl Fn(usize) -> Row) -> [__m256i; 4] {
        let pairs = [
            pair(self, row(0), row(4)),
            pair(self, row(1), row(5)),
            pair(self, row(2), row(6)),
            pair(self, row(3), row(7)),
        ];
        cast(transpose_halves(self, pairs))
    }

    #[inline(always)]
    fn store(self, columns: [__m256i; 4], mut row: impl FnMut(usize, Row)) {
        for (lane, pair) in transpose_halves(self, cast(columns)).into_iter().enumerate() {
            row(lane, cast(self.avx._mm256_castps256_ps128(pair)));
            row(lane + 4, cast(self.avx._mm256_extractf128_ps::<1>(pair)));
        }
    }

    #[inline(always)]
    fn running_sums(self, words: __m256i) -> __m256i {
        let avx = self.avx2;
        let words = avx._mm256_add_epi32(words, avx._mm256_slli_si256::<4>(words));
        let in_halves = avx._mm256_add_epi32(words, avx._mm256_slli_si256::<8>(words));
        let totals = avx._mm256_shuffle_epi32::<0xff>(in_halves);
        avx._mm256_add_epi32(in_halves, avx._mm256_permute2x128_si256::<0x08>(totals, totals))
    }

    #[inline(always)]
    fn greatest(self, words: __m256i) -> i32 {
        let [low, high] = cast(words);
        let four = self.sse4_1._mm_max_epi32(low, high);
        let two = self.sse4_1._mm_max_epi32(four, self.sse2._mm_shuffle_epi32::<0b1110>(four));
        self.sse2._mm_cvtsi128_si32(self.sse4_1._mm_max_epi32(two, self.sse2._mm_shuffle_epi32::<0b01>(two)))
    }

    #[inline(always)]
    fn look_up(self, words: __m256i, table: [i32; 4]) -> __m256i {
        cast(self.avx._mm256_permutevar_ps(cast([table; 2]), words))
    }

    #[inline(always)]
    fn pick(self, words: __m256i, window: &[u32]) -> __m256i {
        let [low, high] = pod_read_unaligned(cast_slice(&window[..Self::WINDOW]));
        let low = self.avx2._mm256_permutevar8x32_ps(low, words);
        let high = self.avx2._mm256_permutevar8x32_ps(high, words);
        cast(self.avx._mm256_blendv_ps(low, high, cast(self.avx2._mm256_slli_epi32::<28>(words))))
    }

    #[inline(always)]
    fn nonzero(self, words: __m256i) -> u16 {
        !self.avx._mm256_movemask_ps(cast(self.avx2._mm256_cmpeq_epi32(words, self.splat(0)))) as u16 & 0xff
    }

    #[inline(always)]
    fn prefetch<T>(self, group: *const T, sixths: Range<usize>) {
        prefetch_lines(group.cast(), Self::LANES * size_of::<T>(), sixths);
    }
}

#[inline(always)]
fn pair(simd: V3, low: Row, high: Row) -> __m256 {
    simd.avx._mm256_set_m128(cast(high), cast(low))
}

/// Transposes the 4 by 4 words in each half.
#[inline(always)]
fn transpose_halves(V3 { avx, .. }: V3, [a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    let (ab_low, ab_high) = (avx._mm256_unpacklo_ps(a, b), avx._mm256_unpackhi_ps(a, b));
    let (cd_low, cd_high) = (avx._mm256_unpacklo_ps(c, d), avx._mm256_unpackhi_ps(c, d));
    [
        avx._mm256_shuffle_ps::<0x44>(ab_low, cd_low),
        avx._mm256_shuffle_ps::<0xee>(ab_low, cd_low),
        avx._mm256_shuffle_ps::<0x44>(ab_high, cd_high),
        avx._mm256_shuffle_ps::<0xee>(ab_high, cd_high),
    ]
}
