//! Turning bodies into columns of words and back. Compilers do this one word at a time unless told how.

use bytemuck::{Pod, cast_mut, cast_ref};

use crate::Body;

const BODY_WORDS: usize = size_of::<Body>() / 4;

/// Takes a group of bodies apart into columns, and puts it together again.
pub(crate) trait Columns: Copy {
    /// A word for each body of a group.
    type Words: Pod;
    type Group: Copy + AsRef<[Body]> + AsMut<[Body]>;

    fn splat(self, word: i32) -> Self::Words;
    /// Four words of each body, from its word `AT` on.
    fn load<const AT: usize>(self, group: &Self::Group) -> [Self::Words; 4];
    fn store<const AT: usize>(self, columns: [Self::Words; 4], group: &mut Self::Group);
    /// For each word, the entry that its low two bits name.
    fn look_up(self, words: Self::Words, table: [i32; 4]) -> Self::Words;
    /// A bit for each word that is not zero.
    fn nonzero(self, words: Self::Words) -> u8;
    /// Starts to bring a group into the cache. The address may be anything.
    fn prefetch(self, _group: *const Self::Group) {}
}

#[inline(always)]
fn read<const AT: usize>(body: &Body) -> [i32; 4] {
    let words: &[i32; BODY_WORDS] = cast_ref(&body.0);
    [words[AT], words[AT + 1], words[AT + 2], words[AT + 3]]
}

#[inline(always)]
fn write<const AT: usize>(words: [i32; 4], body: &mut Body) {
    cast_mut::<_, [i32; BODY_WORDS]>(&mut body.0)[AT..AT + 4].copy_from_slice(&words);
}

/// One body at a time, which still spares every branch.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Columns for Portable {
    type Words = i32;
    type Group = [Body; 1];

    #[inline(always)]
    fn splat(self, word: i32) -> i32 {
        word
    }

    #[inline(always)]
    fn load<const AT: usize>(self, [body]: &[Body; 1]) -> [i32; 4] {
        read::<AT>(body)
    }

    #[inline(always)]
    fn store<const AT: usize>(self, words: [i32; 4], [body]: &mut [Body; 1]) {
        write::<AT>(words, body);
    }

    #[inline(always)]
    fn look_up(self, word: i32, table: [i32; 4]) -> i32 {
        table[word as usize % 4]
    }

    #[inline(always)]
    fn nonzero(self, word: i32) -> u8 {
        (word != 0).into()
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{__m256, __m256i, _MM_HINT_T0};

    use bytemuck::cast;
    use pulp::x86::V3;

    use super::{Body, Columns, read, write};

    impl Columns for V3 {
        type Words = __m256i;
        type Group = [Body; 8];

        #[inline(always)]
        fn splat(self, word: i32) -> __m256i {
            self.avx._mm256_set1_epi32(word)
        }

        #[inline(always)]
        fn load<const AT: usize>(self, [a, b, c, d, e, f, g, h]: &[Body; 8]) -> [__m256i; 4] {
            let pairs = [
                pair::<AT>(self, a, e),
                pair::<AT>(self, b, f),
                pair::<AT>(self, c, g),
                pair::<AT>(self, d, h),
            ];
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
        fn nonzero(self, words: __m256i) -> u8 {
            !self.avx._mm256_movemask_ps(cast(self.avx2._mm256_cmpeq_epi32(words, self.splat(0)))) as u8
        }

        #[inline(always)]
        fn prefetch(self, group: *const [Body; 8]) {
            for line in 0..size_of::<[Body; 8]>() / 64 {
                self.sse._mm_prefetch::<_MM_HINT_T0>(group.cast::<i8>().wrapping_add(64 * line));
            }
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
}
