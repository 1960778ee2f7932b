//! A counting sort that keeps its memory from tick to tick.

use crate::lanes::{InstructionSet, Kernel, Lanes, Simd};

/// Lists the numbers of some items in the order of their `keys`, each under `buckets`. Afterward bucket `b` is
/// `order[starts[b]..starts[b + 1]]`.
pub(crate) fn sort_by_keys(keys: &[u32], buckets: usize, starts: &mut Vec<u32>, order: &mut Vec<u32>) {
    count_into_starts(keys.iter().copied(), buckets, starts, |_, _| ());
    // Wiping it brings it into the cache much sooner than the scattered writes would.
    order.clear();
    order.resize(keys.len(), 0);
    let next_places = &mut starts[1..];
    let order = &mut order[..];
    for (item, key) in (0..).zip(keys) {
        let next = &mut next_places[*key as usize];
        order[std::mem::replace(next, *next + 1) as usize] = item;
    }
}

/// Leaves the start of bucket `b` at `starts[b + 1]`. Dealing the items out counts each of those up to its bucket's
/// end, which is the start of the next. `counted` is told of each item's bucket, and of how many that holds so far.
#[inline]
pub(crate) fn count_into_starts(
    keys: impl Iterator<Item = u32>,
    buckets: usize,
    starts: &mut Vec<u32>,
    mut counted: impl FnMut(u32, u32),
) {
    starts.clear();
    starts.resize(buckets + 2, 0);
    let counts = &mut starts[2..];
    for key in keys {
        counts[key as usize] += 1;
        counted(key, counts[key as usize]);
    }
    add_up(counts);
}

/// Adds to each number all those before it.
pub(crate) fn add_up(numbers: &mut [u32]) {
    InstructionSet::fastest().run(RunningSums(numbers));
}

struct RunningSums<'a>(&'a mut [u32]);

impl Kernel for RunningSums<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let mut before = Lanes::splat(simd, 0);
        let mut groups = self.0.chunks_exact_mut(S::LANES);
        for group in &mut groups {
            let sums = Lanes::read(simd, group).running_sums();
            (sums + before).write(group);
            before = before + sums.words()[S::LANES - 1];
        }
        let mut sum = before.words()[0];
        for number in groups.into_remainder() {
            sum += *number;
            *number = sum;
        }
    }
}

/// Working memory, which is no part of the simulation: a clone starts without it.
#[derive(Default)]
pub(crate) struct Scratch<T>(pub(crate) T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

/// A `Clone` whose `clone_from` reuses each field's memory, as a derived one does not. A restore calls it.
macro_rules! clone_by_field {
    ($type:ident { $($field:ident),* }) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use clone_by_field;
