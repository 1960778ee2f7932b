//! Turning entities' rows of words into columns and back. Compilers do this one word at a time unless told how.

use std::ops::Range;

/// Four words of one entity.
pub type Row = [i32; 4];

/// The operations that move words between lanes, which each instruction set does its own way.
pub trait Columns: Copy {
    /// The entities in a group.
    const LANES: usize;
    /// The words that [`pick`](Self::pick) chooses among: a power of two, up to [`MAX_WINDOW`](super::MAX_WINDOW).
    const WINDOW: usize = super::MAX_WINDOW;
    /// A word for each of them.
    type Words: bytemuck::Pod;

    fn splat(self, word: i32) -> Self::Words;
    /// Asks for each lane's row, and gives a column for each of its words.
    fn load(self, row: impl Fn(usize) -> Row) -> [Self::Words; 4];
    /// Hands each lane its row.
    fn store(self, columns: [Self::Words; 4], row: impl FnMut(usize, Row));
    /// As [`load`](Self::load), for two rows that lie side by side.
    #[inline(always)]
    fn load_two(self, rows: impl Fn(usize) -> [Row; 2]) -> [[Self::Words; 4]; 2] {
        [
            self.load(
                #[inline(always)]
                |lane| rows(lane)[0],
            ),
            self.load(
                #[inline(always)]
                |lane| rows(lane)[1],
            ),
        ]
    }
    /// As [`store`](Self::store), for two rows that lie side by side. A lane gets them at once, or one at a time with its number.
    #[inline(always)]
    fn store_two(self, [first, second]: [[Self::Words; 4]; 2], mut rows: impl FnMut(usize, usize, &[Row])) {
        self.store(
            first,
            #[inline(always)]
            |lane, row| rows(lane, 0, &[row]),
        );
        self.store(
            second,
            #[inline(always)]
            |lane, row| rows(lane, 1, &[row]),
        );
    }
    /// For each word, the entry that its low two bits name.
    fn look_up(self, words: Self::Words, table: [i32; 4]) -> Self::Words;
    /// For each word, the one among the first of `window` that its low bits name.
    #[inline(always)]
    fn pick(self, mut words: Self::Words, window: &[u32]) -> Self::Words {
        let window = &window[..Self::WINDOW];
        let each = bytemuck::cast_slice_mut::<_, u32>(std::slice::from_mut(&mut words));
        each.iter_mut().for_each(|word| *word = window[*word as usize % Self::WINDOW]);
        words
    }
    /// Each word plus all those before it.
    #[inline(always)]
    fn running_sums(self, mut words: Self::Words) -> Self::Words {
        let each = bytemuck::cast_slice_mut::<_, u32>(std::slice::from_mut(&mut words));
        (1..Self::LANES).for_each(|lane| each[lane] = each[lane].wrapping_add(each[lane - 1]));
        words
    }
    /// Of the words, as signed numbers.
    #[inline(always)]
    fn greatest(self, words: Self::Words) -> i32 {
        bytemuck::cast_slice(std::slice::from_ref(&words)).iter().copied().fold(i32::MIN, i32::max)
    }
    /// A bit for each word that is not zero.
    fn nonzero(self, words: Self::Words) -> u16;
    /// Starts to bring some sixths of a group into the cache. The address may be anything.
    fn prefetch<T>(self, _group: *const T, _sixths: Range<usize>) {}

    /// The same for all of the group that comes a few after this one.
    #[inline(always)]
    fn prefetch_after<T>(self, group: &[T]) {
        self.prefetch(group.as_ptr().wrapping_add(32), 0..6);
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn prefetch_lines(start: *const u8, bytes: usize, sixths: Range<usize>) {
    let lines = bytes / 64;
    for line in sixths.start * lines / 6..sixths.end * lines / 6 {
        quadrille_ecs::cache::prefetch(start.wrapping_add(64 * line));
    }
}

/// One entity at a time, which still spares every branch.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Columns for Portable {
    const LANES: usize = 1;
    type Words = i32;

    #[inline(always)]
    fn splat(self, word: i32) -> i32 {
        word
    }

    #[inline(always)]
    fn load(self, row: impl Fn(usize) -> Row) -> Row {
        row(0)
    }

    #[inline(always)]
    fn store(self, words: Row, mut row: impl FnMut(usize, Row)) {
        row(0, words);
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
