//! Groups of sixteen.

use std::arch::x86_64::{__m512, __m512i};

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use pulp::x86::V4;

use super::columns::{Columns, Row, prefetch_lines};

impl Columns for V4 {
    const LANES: usize = 16;
    type Words = __m512i;

    #[inline(always)]
    fn splat(self, word: i32) -> __m512i {
        self.avx512f._mm512_set1_epi32(word)
    }

    #[inline(always)]
    fn load(self, row: impl Fn(usize) -> Row) -> [__m512i; 4] {
        let rows = [
            quarters(self, [row(0), row(4), row(8), row(12)]),
            quarters(self, [row(1), row(5), row(9), row(13)]),
            quarters(self, [row(2), row(6), row(10), row(14)]),
            quarters(self, [row(3), row(7), row(11), row(15)]),
        ];
        cast(transpose_quarters(self, rows))
    }

    #[inline(always)]
    fn store(self, columns: [__m512i; 4], mut row: impl FnMut(usize, Row)) {
        let avx = self.avx512f;
        for (lane, rows) in transpose_quarters(self, cast(columns)).into_iter().enumerate() {
            row(lane, cast(avx._mm512_castps512_ps128(rows)));
            row(lane + 4, cast(avx._mm512_extractf32x4_ps::<1>(rows)));
            row(lane + 8, cast(avx._mm512_extractf32x4_ps::<2>(rows)));
            row(lane + 12, cast(avx._mm512_extractf32x4_ps::<3>(rows)));
        }
    }

    #[inline(always)]
    fn look_up(self, words: __m512i, table: [i32; 4]) -> __m512i {
        cast(self.avx512f._mm512_permutevar_ps(cast([table; 4]), words))
    }

    #[inline(always)]
    fn pick(self, words: __m512i, window: &[u32]) -> __m512i {
        let [low, high] = pod_read_unaligned(cast_slice(&window[..Self::WINDOW]));
        self.avx512f._mm512_permutex2var_epi32(low, words, high)
    }

    #[inline(always)]
    fn nonzero(self, words: __m512i) -> u16 {
        self.avx512f._mm512_test_epi32_mask(words, words)
    }

    #[inline(always)]
    fn prefetch<T>(self, group: *const T) {
        prefetch_lines(self.sse, group.cast(), Self::LANES * size_of::<T>());
    }
}

#[inline(always)]
fn quarters(V4 { avx512f: avx, .. }: V4, [a, b, c, d]: [Row; 4]) -> __m512 {
    let rows = avx._mm512_castps128_ps512(cast(a));
    let rows = avx._mm512_insertf32x4::<1>(rows, cast(b));
    let rows = avx._mm512_insertf32x4::<2>(rows, cast(c));
    avx._mm512_insertf32x4::<3>(rows, cast(d))
}

/// Transposes the 4 by 4 words in each quarter.
#[inline(always)]
fn transpose_quarters(V4 { avx512f: avx, .. }: V4, [a, b, c, d]: [__m512; 4]) -> [__m512; 4] {
    let (ab_low, ab_high) = (avx._mm512_unpacklo_ps(a, b), avx._mm512_unpackhi_ps(a, b));
    let (cd_low, cd_high) = (avx._mm512_unpacklo_ps(c, d), avx._mm512_unpackhi_ps(c, d));
    [
        avx._mm512_shuffle_ps::<0x44>(ab_low, cd_low),
        avx._mm512_shuffle_ps::<0xee>(ab_low, cd_low),
        avx._mm512_shuffle_ps::<0x44>(ab_high, cd_high),
        avx._mm512_shuffle_ps::<0xee>(ab_high, cd_high),
    ]
}
