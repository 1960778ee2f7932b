//! Groups of sixteen.

use std::{
    arch::x86_64::{__m512, __m512i},
    ops::Range,
};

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
        let [a, b, c, d]: [__m512; 4] = cast(columns);
        let low = [avx._mm512_unpacklo_ps(a, b), avx._mm512_unpacklo_ps(c, d)];
        let high = [avx._mm512_unpackhi_ps(a, b), avx._mm512_unpackhi_ps(c, d)];
        // The last step crosses the quarters. One within them the compiler would do after taking them apart, four times.
        let halves: [[i64; 8]; 2] = [[0, 8, 1, 9, 2, 10, 3, 11], [4, 12, 5, 13, 6, 14, 7, 15]];
        for (first, [ab, cd], half) in [(0, low, 0), (2, high, 0), (8, low, 1), (10, high, 1)] {
            let rows: __m512 = cast(avx._mm512_permutex2var_pd(cast(ab), cast(halves[half]), cast(cd)));
            row(first, cast(avx._mm512_castps512_ps128(rows)));
            row(first + 1, cast(avx._mm512_extractf32x4_ps::<1>(rows)));
            row(first + 4, cast(avx._mm512_extractf32x4_ps::<2>(rows)));
            row(first + 5, cast(avx._mm512_extractf32x4_ps::<3>(rows)));
        }
    }

    #[inline(always)]
    fn load_two(self, rows: impl Fn(usize) -> [Row; 2]) -> [[__m512i; 4]; 2] {
        let low = transpose_quarters(
            self,
            [halves(self, &rows, 0), halves(self, &rows, 1), halves(self, &rows, 2), halves(self, &rows, 3)],
        );
        let high = transpose_quarters(
            self,
            [
                halves(self, &rows, 8),
                halves(self, &rows, 9),
                halves(self, &rows, 10),
                halves(self, &rows, 11),
            ],
        );
        // The quarters now belong to the first row and to the second in turn.
        let avx = self.avx512f;
        let mut columns = [low; 2];
        for word in 0..4 {
            columns[0][word] = avx._mm512_shuffle_f32x4::<0x88>(low[word], high[word]);
            columns[1][word] = avx._mm512_shuffle_f32x4::<0xdd>(low[word], high[word]);
        }
        cast(columns)
    }

    #[inline(always)]
    fn store_two(self, [first, second]: [[__m512i; 4]; 2], mut rows: impl FnMut(usize, usize, &[Row])) {
        let avx = self.avx512f;
        let first = transpose_quarters(self, cast(first));
        let second = transpose_quarters(self, cast(second));
        let halves: [[i64; 8]; 2] = [[0, 1, 8, 9, 2, 3, 10, 11], [4, 5, 12, 13, 6, 7, 14, 15]];
        for (half, indices) in halves.into_iter().enumerate() {
            for lane in 0..4 {
                let two = avx._mm512_permutex2var_pd(cast(first[lane]), cast(indices), cast(second[lane]));
                rows(8 * half + lane, 0, &cast::<_, [Row; 2]>(avx._mm512_castpd512_pd256(two)));
                rows(8 * half + lane + 4, 0, &cast::<_, [Row; 2]>(avx._mm512_extractf64x4_pd::<1>(two)));
            }
        }
    }

    #[inline(always)]
    fn running_sums(self, words: __m512i) -> __m512i {
        let avx = self.avx512f;
        let zero = self.splat(0);
        let words = avx._mm512_add_epi32(words, avx._mm512_alignr_epi32::<15>(words, zero));
        let words = avx._mm512_add_epi32(words, avx._mm512_alignr_epi32::<14>(words, zero));
        let words = avx._mm512_add_epi32(words, avx._mm512_alignr_epi32::<12>(words, zero));
        avx._mm512_add_epi32(words, avx._mm512_alignr_epi32::<8>(words, zero))
    }

    #[inline(always)]
    fn greatest(self, words: __m512i) -> i32 {
        self.avx512f._mm512_reduce_max_epi32(words)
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
    fn prefetch<T>(self, group: *const T, sixths: Range<usize>) {
        prefetch_lines(group.cast(), Self::LANES * size_of::<T>(), sixths);
    }
}

#[inline(always)]
fn quarters(V4 { avx512f: avx, .. }: V4, [a, b, c, d]: [Row; 4]) -> __m512 {
    let rows = avx._mm512_castps128_ps512(cast(a));
    let rows = avx._mm512_insertf32x4::<1>(rows, cast(b));
    let rows = avx._mm512_insertf32x4::<2>(rows, cast(c));
    avx._mm512_insertf32x4::<3>(rows, cast(d))
}

/// The rows of a lane and of the one four after it.
#[inline(always)]
fn halves(V4 { avx512f: avx, .. }: V4, rows: &impl Fn(usize) -> [Row; 2], lane: usize) -> __m512 {
    cast(avx._mm512_insertf64x4::<1>(avx._mm512_castpd256_pd512(cast(rows(lane))), cast(rows(lane + 4))))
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
