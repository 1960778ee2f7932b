//! Groups of eight bodies.

use std::arch::x86_64::{__m256, __m256i};

use bytemuck::cast;
use pulp::x86::V3;

use super::columns::{Columns, prefetch_lines, read, write};
use crate::Body;

impl Columns for V3 {
    type Words = __m256i;
    type Group = [Body; 8];

    #[inline(always)]
    fn splat(self, word: i32) -> __m256i {
        self.avx._mm256_set1_epi32(word)
    }

    #[inline(always)]
    fn load<const AT: usize>(self, [a, b, c, d, e, f, g, h]: &[Body; 8]) -> [__m256i; 4] {
        let pairs =
            [pair::<AT>(self, a, e), pair::<AT>(self, b, f), pair::<AT>(self, c, g), pair::<AT>(self, d, h)];
        cast(transpose_halves(self, pairs))
    }

    #[inline(always)]
    fn store<const AT: usize>(self, columns: [__m256i; 4], group: &mut [Body; 8]) {
        for (lane, pair) in transpose_halves(self, cast(columns)).into_iter().enumerate() {
            write::<AT>(cast(self.avx._mm256_castps256_ps128(pair)), &mut group[lane]);
            write::<AT>(cast(self.avx._mm256_extractf128_ps::<1>(pair)), &mut group[lane + 4]);
        }
    }

    #[inline(always)]
    fn look_up(self, words: __m256i, table: [i32; 4]) -> __m256i {
        cast(self.avx._mm256_permutevar_ps(cast([table; 2]), words))
    }

    #[inline(always)]
    fn nonzero(self, words: __m256i) -> u16 {
        !self.avx._mm256_movemask_ps(cast(self.avx2._mm256_cmpeq_epi32(words, self.splat(0)))) as u16 & 0xff
    }

    #[inline(always)]
    fn prefetch(self, group: *const [Body; 8]) {
        prefetch_lines(self.sse, group);
    }
}

#[inline(always)]
fn pair<const AT: usize>(simd: V3, low: &Body, high: &Body) -> __m256 {
    simd.avx._mm256_set_m128(cast(read::<AT>(high)), cast(read::<AT>(low)))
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
