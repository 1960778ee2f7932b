//! A counting sort that keeps its memory from tick to tick.

/// Copies `items` into `sorted` in the order of their `keys`, each under `buckets`. Afterward bucket `b` is
/// `sorted[starts[b]..starts[b + 1]]`, and `keys` has been used as working memory.
pub(crate) fn sort_into<T: Copy>(
    items: &[T],
    keys: &mut Vec<u32>,
    buckets: usize,
    starts: &mut Vec<u32>,
    sorted: &mut Vec<T>,
) {
    count_into_starts(keys.iter().copied(), buckets, starts);
    // Fetching items from all over memory is quicker than storing them there, so only their numbers are dealt out.
    let len = keys.len();
    keys.resize(2 * len, 0);
    let (keys, order) = keys.split_at_mut(len);
    for (item, key) in (0..).zip(keys) {
        let next = &mut starts[*key as usize + 1];
        order[*next as usize] = item;
        *next += 1;
    }
    sorted.clear();
    sorted.extend(order.iter().map(|item| items[*item as usize]));
}

/// Leaves the start of bucket `b` at `starts[b + 1]`. Dealing the items out counts each of those up to its bucket's
/// end, which is the start of the next.
#[inline]
pub(crate) fn count_into_starts(keys: impl Iterator<Item = u32>, buckets: usize, starts: &mut Vec<u32>) {
    starts.clear();
    starts.resize(buckets + 2, 0);
    keys.for_each(|key| starts[key as usize + 2] += 1);
    let mut sum = 0;
    for start in starts {
        sum += *start;
        *start = sum;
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
