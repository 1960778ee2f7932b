//! Groups of sixteen bodies.

use std::arch::x86_64::{__m512, __m512i};

use bytemuck::cast;
use pulp::x86::V4;

use super::columns::{Columns, prefetch_lines, read, write};
use crate::Body;

impl Columns for V4 {
    type Words = __m512i;
    type Group = [Body; 16];

    #[inline(always)]
    fn splat(self, word: i32) -> __m512i {
        self.avx512f._mm512_set1_epi32(word)
    }

    #[inline(always)]
    fn load<const AT: usize>(self, group: &[Body; 16]) -> [__m512i; 4] {
        let rows = [
            every_fourth::<AT>(self, group, 0),
            every_fourth::<AT>(self, group, 1),
            every_fourth::<AT>(self, group, 2),
            every_fourth::<AT>(self, group, 3),
        ];
        cast(transpose_quarters(self, rows))
    }

    #[inline(always)]
    fn store<const AT: usize>(self, columns: [__m512i; 4], group: &mut [Body; 16]) {
        let avx = self.avx512f;
        for (lane, row) in transpose_quarters(self, cast(columns)).into_iter().enumerate() {
            write::<AT>(cast(avx._mm512_castps512_ps128(row)), &mut group[lane]);
            write::<AT>(cast(avx._mm512_extractf32x4_ps::<1>(row)), &mut group[lane + 4]);
            write::<AT>(cast(avx._mm512_extractf32x4_ps::<2>(row)), &mut group[lane + 8]);
            write::<AT>(cast(avx._mm512_extractf32x4_ps::<3>(row)), &mut group[lane + 12]);
        }
    }

    #[inline(always)]
    fn look_up(self, words: __m512i, table: [i32; 4]) -> __m512i {
        cast(self.avx512f._mm512_permutevar_ps(cast([table; 4]), words))
    }

    #[inline(always)]
    fn nonzero(self, words: __m512i) -> u16 {
        self.avx512f._mm512_test_epi32_mask(words, words)
    }

    #[inline(always)]
    fn prefetch(self, group: *const [Body; 16]) {
        prefetch_lines(self.sse, group);
    }
}

#[inline(always)]
fn every_fourth<const AT: usize>(V4 { avx512f: avx, .. }: V4, group: &[Body; 16], first: usize) -> __m512 {
    let row = avx._mm512_castps128_ps512(cast(read::<AT>(&group[first])));
    let row = avx._mm512_insertf32x4::<1>(row, cast(read::<AT>(&group[first + 4])));
    let row = avx._mm512_insertf32x4::<2>(row, cast(read::<AT>(&group[first + 8])));
    avx._mm512_insertf32x4::<3>(row, cast(read::<AT>(&group[first + 12])))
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
