//! Arithmetic on the same word of several entities at a time. It is spelled out, as the auto-vectorizer turns selects
//! into masked stores, which are slow.

use std::ops::{Add, BitAnd, BitOr, Mul, Sub};

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};

use super::{
    columns::{Columns, Portable, Row},
    fours,
    simd128::{self, Simd128, floats},
};

#[cfg(target_arch = "x86_64")]
const LESS: i32 = std::arch::x86_64::_CMP_LT_OQ;

/// One word of each entity in a group: an integer that wraps, a mask, or the bits of an `f32`.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd> {
    words: S::Words,
    simd: S,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: impl Operand<S>) -> Self {
        Self { words: value.to_words(simd), simd }
    }

    /// Each lane's number, from 0.
    #[inline(always)]
    pub fn numbered(simd: S) -> Self {
        Self::read(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }

    /// Another value for the same instructions.
    #[inline(always)]
    pub fn with(self, value: impl Operand<S>) -> Self {
        Self::splat(self.simd, value)
    }

    /// Asks for each lane's row of four words, and gives a column for each word.
    #[inline(always)]
    pub fn load(simd: S, row: impl Fn(usize) -> Row) -> [Self; 4] {
        Self::four(simd, simd.load(row))
    }

    /// The same for two rows that lie side by side, which can be quicker.
    #[inline(always)]
    pub fn load_two(simd: S, rows: impl Fn(usize) -> [Row; 2]) -> [[Self; 4]; 2] {
        let [first, second] = simd.load_two(rows);
        [Self::four(simd, first), Self::four(simd, second)]
    }

    #[inline(always)]
    fn four(simd: S, [a, b, c, d]: [S::Words; 4]) -> [Self; 4] {
        [Self { words: a, simd }, Self { words: b, simd }, Self { words: c, simd }, Self { words: d, simd }]
    }

    /// For each word, the row of four that starts at that index of `table`.
    #[inline(always)]
    pub fn load_from<T: Pod>(&self, table: &[T]) -> [Self; 4] {
        let read = fours(table);
        let indices = self.words();
        Self::load(
            self.simd,
            #[inline(always)]
            |lane| cast(read(indices[lane])),
        )
    }

    /// For each word, the one among the first `S::WINDOW` of `window` that its low bits name.
    #[inline(always)]
    pub fn pick(self, window: &[u32]) -> Self {
        Self { words: self.simd.pick(self.words, window), ..self }
    }

    /// Over the first of these words.
    #[inline(always)]
    pub fn write(mut self, words: &mut [u32]) {
        words[..S::LANES].copy_from_slice(self.each());
    }

    /// The first of these words.
    #[inline(always)]
    pub fn read(simd: S, words: &[u32]) -> Self {
        let mut lanes = Self::splat(simd, 0);
        lanes.each().copy_from_slice(&words[..S::LANES]);
        lanes
    }

    /// Hands each lane its row.
    #[inline(always)]
    pub fn store([a, b, c, d]: [Self; 4], row: impl FnMut(usize, Row)) {
        a.simd.store([a.words, b.words, c.words, d.words], row);
    }

    /// Hands each lane two rows: at once, or one at a time. It is told the number of the first that it gets.
    #[inline(always)]
    pub fn store_two([[a, b, c, d], [e, f, g, h]]: [[Self; 4]; 2], rows: impl FnMut(usize, usize, &[Row])) {
        a.simd.store_two([[a.words, b.words, c.words, d.words], [e.words, f.words, g.words, h.words]], rows);
    }

    /// The `old` columns in the lanes where `reason` is not zero, and the `new` elsewhere.
    #[inline(always)]
    pub fn keep_where(reason: Self, old: [Self; 4], new: [Self; 4]) -> [Self; 4] {
        let is_new = reason.equals(0);
        [
            is_new.choose(new[0], old[0]),
            is_new.choose(new[1], old[1]),
            is_new.choose(new[2], old[2]),
            is_new.choose(new[3], old[3]),
        ]
    }

    /// The words, to read one by one.
    #[inline(always)]
    pub fn words(&self) -> &[u32] {
        cast_slice(std::slice::from_ref(&self.words))
    }

    /// The words, to work on one by one.
    #[inline(always)]
    pub fn each(&mut self) -> &mut [u32] {
        cast_slice_mut(std::slice::from_mut(&mut self.words))
    }

    /// For each word, the entry that its low two bits name.
    #[inline(always)]
    pub fn look_up(self, table: [i32; 4]) -> Self {
        Self { words: self.simd.look_up(self.words, table), ..self }
    }

    /// Each word plus all those before it.
    #[inline(always)]
    pub fn running_sums(self) -> Self {
        Self { words: self.simd.running_sums(self.words), ..self }
    }

    /// Of all the words, as signed numbers.
    #[inline(always)]
    pub fn greatest(self) -> i32 {
        self.simd.greatest(self.words)
    }

    /// A bit for each word that is not zero.
    #[inline(always)]
    pub fn nonzero_bits(self) -> u64 {
        self.simd.nonzero(self.words).into()
    }

    /// A mask of the words that are not zero.
    #[inline(always)]
    pub fn is_nonzero(self) -> Self {
        self.equals(0).equals(0)
    }

    /// A mask of the words that have this one bit.
    #[inline(always)]
    pub fn has(self, bit: impl Operand<S>) -> Self {
        (self & bit).equals(bit)
    }

    #[inline(always)]
    pub fn shift_left(self, bits: u32) -> Self {
        self.left_by_constant(bits)
    }

    /// Unsigned.
    #[inline(always)]
    pub fn shift_right(self, bits: u32) -> Self {
        self.right_by_constant(bits)
    }

    #[inline(always)]
    pub fn shift_right_signed(self, bits: u32) -> Self {
        self.signed_right_by_constant(bits)
    }

    /// The upper half of an unsigned product.
    #[inline(always)]
    pub fn times_high(mut self, factor: u32) -> Self {
        self.each().iter_mut().for_each(|word| *word = ((u64::from(*word) * u64::from(factor)) >> 32) as u32);
        self
    }

    /// Of an integer.
    #[inline(always)]
    pub fn absolute(self) -> Self {
        self.max(self.with(0) - self)
    }

    /// Of an `f32`.
    #[inline(always)]
    pub fn magnitude(self) -> Self {
        self & i32::MAX
    }

    /// Of an `f32`.
    #[inline(always)]
    pub fn negated(self) -> Self {
        // Adding the top bit flips it, as the carry is lost.
        self + i32::MIN
    }
}

/// Declares each operation once: its name, what it does to a word, and what does it to 4, 8 and 16.
macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($($word:ident),+) $portable:expr, $simd128:expr, |$simd:ident| $avx2:expr, $avx512:expr;)*) => {
        /// The instructions behind [`Lanes`].
        pub trait Simd: Columns {
            $(fn $name(self, $($word: Self::Words),+) -> Self::Words;)*
        }

        impl Simd for Portable {
            $(#[inline(always)]
            fn $name(self, $($word: i32),+) -> i32 {
                $portable
            })*
        }

        impl Simd for Simd128 {
            $(#[inline(always)]
            fn $name(self, $($word: Self::Words),+) -> Self::Words {
                cast($simd128)
            })*
        }

        #[cfg(target_arch = "x86_64")]
        impl Simd for pulp::x86::V3 {
            $(operations!(@vector $name $($word)+, $simd $avx2);)*
        }

        #[cfg(target_arch = "x86_64")]
        impl Simd for pulp::x86::V4 {
            $(operations!(@vector $name $($word)+, $simd $avx512);)*
        }

        impl<S: Simd> Lanes<S> {
            $(operations!(@method $(#[$doc])* $name $($word)+);)*
        }
    };
    (@vector $name:ident $($word:ident)+, $simd:ident $instructions:expr) => {
        #[inline(always)]
        fn $name(self, $($word: Self::Words),+) -> Self::Words {
            let $simd = self;
            $(let $word = cast($word);)+
            cast($instructions)
        }
    };
    (@method $(#[$doc:meta])* $name:ident $first:ident $($word:ident)*) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, $($word: impl Operand<S>),*) -> Self {
            Self { words: Simd::$name(self.simd, self.words, $($word.to_words(self.simd)),*), ..self }
        }
    };
}

operations! {
    plus(a, b) a.wrapping_add(b), a + b,
        |v| v.avx2._mm256_add_epi32(a, b), v.avx512f._mm512_add_epi32(a, b);
    minus(a, b) a.wrapping_sub(b), a - b,
        |v| v.avx2._mm256_sub_epi32(a, b), v.avx512f._mm512_sub_epi32(a, b);
    times(a, b) a.wrapping_mul(b), a * b,
        |v| v.avx2._mm256_mullo_epi32(a, b), v.avx512f._mm512_mullo_epi32(a, b);
    and(a, b) a & b, a & b,
        |v| v.avx2._mm256_and_si256(a, b), v.avx512f._mm512_and_si512(a, b);
    or(a, b) a | b, a | b,
        |v| v.avx2._mm256_or_si256(a, b), v.avx512f._mm512_or_si512(a, b);
    /// Its bits that `b` lacks.
    without(a, b) a & !b, a & !b,
        |v| v.avx2._mm256_andnot_si256(b, a), v.avx512f._mm512_andnot_si512(b, a);
    min(a, b) a.min(b), a.min(b),
        |v| v.avx2._mm256_min_epi32(a, b), v.avx512f._mm512_min_epi32(a, b);
    max(a, b) a.max(b), a.max(b),
        |v| v.avx2._mm256_max_epi32(a, b), v.avx512f._mm512_max_epi32(a, b);
    /// Every lane of `b` is the same, and under 32, as for the next two.
    left_by_constant(a, b) a.unbounded_shl(b as u32), a << b.to_array()[0],
        |v| v.avx2._mm256_sllv_epi32(a, b), v.avx512f._mm512_sllv_epi32(a, b);
    right_by_constant(a, b) (a as u32).unbounded_shr(b as u32) as i32, cast::<_, wide::u32x4>(a) >> b.to_array()[0],
        |v| v.avx2._mm256_srlv_epi32(a, b), v.avx512f._mm512_srlv_epi32(a, b);
    signed_right_by_constant(a, b) a.unbounded_shr(b as u32), a >> b.to_array()[0],
        |v| v.avx2._mm256_srav_epi32(a, b), v.avx512f._mm512_srav_epi32(a, b);
    /// For an exponent from 0 to 30.
    power_of_two(a) 1_i32.wrapping_shl(a as u32), simd128::power_of_two(a),
        |v| v.avx2._mm256_sllv_epi32(v.splat(1), a), v.avx512f._mm512_sllv_epi32(v.splat(1), a);
    /// All ones where true, as with each comparison.
    equals(a, b) -i32::from(a == b), a.simd_eq(b),
        |v| v.avx2._mm256_cmpeq_epi32(a, b), v.avx512dq._mm512_movm_epi32(v.avx512f._mm512_cmpeq_epi32_mask(a, b));
    exceeds(a, b) -i32::from(a > b), a.simd_gt(b),
        |v| v.avx2._mm256_cmpgt_epi32(a, b), v.avx512dq._mm512_movm_epi32(v.avx512f._mm512_cmpgt_epi32_mask(a, b));
    /// `a` where it is negative, and `b` elsewhere.
    choose(test, a, b) std::hint::select_unpredictable(test < 0, a, b), simd128::choose(test, a, b),
        |v| v.avx._mm256_blendv_ps(b, a, test),
        v.avx512f._mm512_mask_blend_epi32(v.avx512dq._mm512_movepi32_mask(test), b, a);
    float_plus(a, b) (float(a) + float(b)).to_bits() as i32, floats(a) + floats(b),
        |v| v.avx._mm256_add_ps(a, b), v.avx512f._mm512_add_ps(a, b);
    float_minus(a, b) (float(a) - float(b)).to_bits() as i32, floats(a) - floats(b),
        |v| v.avx._mm256_sub_ps(a, b), v.avx512f._mm512_sub_ps(a, b);
    square_root(a) float(a).sqrt().to_bits() as i32, floats(a).sqrt(),
        |v| v.avx._mm256_sqrt_ps(a), v.avx512f._mm512_sqrt_ps(a);
    /// Toward zero, for a number that fits.
    truncate(a) float(a) as i32, floats(a).fast_trunc_int(),
        |v| v.avx._mm256_cvttps_epi32(a), v.avx512f._mm512_cvttps_epi32(a);
    float_times(a, b) (float(a) * float(b)).to_bits() as i32, floats(a) * floats(b),
        |v| v.avx._mm256_mul_ps(a, b), v.avx512f._mm512_mul_ps(a, b);
    float_over(a, b) (float(a) / float(b)).to_bits() as i32, floats(a) / floats(b),
        |v| v.avx._mm256_div_ps(a, b), v.avx512f._mm512_div_ps(a, b);
    as_float(a) (a as f32).to_bits() as i32, a.round_float(),
        |v| v.avx._mm256_cvtepi32_ps(a), v.avx512f._mm512_cvtepi32_ps(a);
    float_is_below(a, b) -i32::from(float(a) < float(b)), floats(a).simd_lt(floats(b)),
        |v| v.avx._mm256_cmp_ps::<LESS>(a, b), v.avx512dq._mm512_movm_epi32(v.avx512f._mm512_cmp_ps_mask::<LESS>(a, b));
    /// It stays as it is if either is NaN, as with the next. x86 then gives its second operand.
    float_at_most(a, b) if float(b) < float(a) { b } else { a }, simd128::choose(cast(floats(b).simd_lt(floats(a))), b, a),
        |v| v.avx._mm256_min_ps(b, a), v.avx512f._mm512_min_ps(b, a);
    float_at_least(a, b) if float(a) < float(b) { b } else { a }, simd128::choose(cast(floats(a).simd_lt(floats(b))), b, a),
        |v| v.avx._mm256_max_ps(b, a), v.avx512f._mm512_max_ps(b, a);
    /// To the nearest, ties to even. NaN and what is out of range give a number far from 0.
    round(a) round_to_word(float(a)), simd128::round(a),
        |v| v.avx._mm256_cvtps_epi32(a), v.avx512f._mm512_cvtps_epi32(a);
}

#[inline(always)]
fn round_to_word(value: f32) -> i32 {
    // Adding 1.5 * 2^52 leaves the rounded value in the low bits, with no call into libm.
    let rounded = (f64::from(value) + (3_u64 << 51) as f64).to_bits() as i32;
    if value.abs() < (1 << 30) as f32 { rounded } else { i32::MIN }
}

#[inline(always)]
fn float(bits: i32) -> f32 {
    f32::from_bits(bits as u32)
}

/// Lanes, or one number for all of them.
pub trait Operand<S: Simd>: Copy {
    fn to_words(self, simd: S) -> S::Words;
}

macro_rules! operands {
    ($($type:ty: |$value:ident, $simd:pat_param| $words:expr;)*) => {$(
        impl<S: Simd> Operand<S> for $type {
            #[inline(always)]
            fn to_words(self, $simd: S) -> S::Words {
                let $value = self;
                $words
            }
        }
    )*};
}

operands! {
    Lanes<S>: |lanes, _| lanes.words;
    i32: |word, simd| simd.splat(word);
    u32: |word, simd| simd.splat(word as i32);
    f32: |value, simd| simd.splat(value.to_bits() as i32);
}

macro_rules! operators {
    ($($operator:ident $method:ident $operation:ident;)*) => {$(
        impl<S: Simd, O: Operand<S>> $operator<O> for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: O) -> Self {
                self.$operation(other)
            }
        }
    )*};
}

operators! { Add add plus; Sub sub minus; Mul mul times; BitAnd bitand and; BitOr bitor or; }
