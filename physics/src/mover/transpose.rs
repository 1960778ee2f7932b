//! Turning eight bodies' words into columns and back. Compilers do this one word at a time unless told how.

/// Four words of one body.
pub(super) type Quad = [u32; 4];
/// One word of eight bodies.
pub(super) type Lanes = [u32; 8];

pub(super) trait Transpose: Copy {
    fn to_columns(self, rows: [Quad; 8]) -> [Lanes; 4];
    fn to_rows(self, columns: [Lanes; 4]) -> [Quad; 8];
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Transpose for Portable {
    #[inline(always)]
    fn to_columns(self, rows: [Quad; 8]) -> [Lanes; 4] {
        std::array::from_fn(|word| std::array::from_fn(|lane| rows[lane][word]))
    }

    #[inline(always)]
    fn to_rows(self, columns: [Lanes; 4]) -> [Quad; 8] {
        std::array::from_fn(|lane| std::array::from_fn(|word| columns[word][lane]))
    }
}

#[cfg(target_arch = "x86_64")]
mod avx {
    use std::arch::x86_64::{__m128, __m256};

    use bytemuck::cast;
    use pulp::x86::V3;

    use super::{Lanes, Quad, Transpose};

    /// Transposes the 4 by 4 words in each half.
    #[inline(always)]
    fn transpose_halves(simd: V3, [a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
        let avx = simd.avx;
        let (ab_low, ab_high) = (avx._mm256_unpacklo_ps(a, b), avx._mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (avx._mm256_unpacklo_ps(c, d), avx._mm256_unpackhi_ps(c, d));
        [
            avx._mm256_shuffle_ps::<0x44>(ab_low, cd_low),
            avx._mm256_shuffle_ps::<0xee>(ab_low, cd_low),
            avx._mm256_shuffle_ps::<0x44>(ab_high, cd_high),
            avx._mm256_shuffle_ps::<0xee>(ab_high, cd_high),
        ]
    }

    impl Transpose for V3 {
        #[inline(always)]
        fn to_columns(self, rows: [Quad; 8]) -> [Lanes; 4] {
            let [a, b, c, d, e, f, g, h]: [__m128; 8] = cast(rows);
            let avx = self.avx;
            let pairs = [
                avx._mm256_set_m128(e, a),
                avx._mm256_set_m128(f, b),
                avx._mm256_set_m128(g, c),
                avx._mm256_set_m128(h, d),
            ];
            cast(transpose_halves(self, pairs))
        }

        #[inline(always)]
        fn to_rows(self, columns: [Lanes; 4]) -> [Quad; 8] {
            let [a, e, b, f, c, g, d, h]: [Quad; 8] = cast(transpose_halves(self, cast(columns)));
            [a, b, c, d, e, f, g, h]
        }
    }
}
