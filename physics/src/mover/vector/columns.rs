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
    fn nonzero(self, words: Self::Words) -> u16;
    /// Starts to bring a group into the cache. The address may be anything.
    fn prefetch(self, _group: *const Self::Group) {}
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn prefetch_lines<Group>(sse: pulp::core_arch::x86::Sse, group: *const Group) {
    for line in 0..size_of::<Group>() / 64 {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(group.cast::<i8>().wrapping_add(64 * line));
    }
}

#[inline(always)]
pub(super) fn read<const AT: usize>(body: &Body) -> [i32; 4] {
    let words: &[i32; BODY_WORDS] = cast_ref(&body.0);
    [words[AT], words[AT + 1], words[AT + 2], words[AT + 3]]
}

#[inline(always)]
pub(super) fn write<const AT: usize>(words: [i32; 4], body: &mut Body) {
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
    fn nonzero(self, word: i32) -> u16 {
        (word != 0).into()
    }
}
