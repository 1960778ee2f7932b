//! SIMD: the same arithmetic on a group of entities at a time, written once for every instruction set.
//!
//! Only inlined code gets the instructions that a [`Kernel`] is run with. So everything here and in a kernel is
//! `#[inline(always)]`, and closures hold no vector work.

#![allow(missing_docs, reason = "public only to the engine's other crates")]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod columns;
mod instruction_set;
mod operations;
mod simd128;

pub use columns::Row;
pub use instruction_set::{InstructionSet, Kernel};
pub use operations::{Lanes, Simd};

/// The lanes of the widest instruction set.
pub(crate) const MAX_LANES: usize = 16;
/// The most words that a lane can pick among.
pub(crate) const MAX_WINDOW: usize = 32;

/// Reads the four items from an index on, with one comparison where slicing alone would make two.
#[inline(always)]
pub(crate) fn fours<T: Copy>(table: &[T]) -> impl Fn(u32) -> [T; 4] + Copy {
    let last = table.len().checked_sub(4).expect("the table has four items");
    #[inline(always)]
    move |index| {
        let index = index as usize;
        assert!(index <= last);
        *table[index..].first_chunk().expect("four are left")
    }
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The same for a row of words, whose bits are counted on from one to the next.
#[inline(always)]
pub(crate) fn set_bits_in(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(word, bits)| set_bits(*bits).map(move |bit| 64 * word + bit))
}
