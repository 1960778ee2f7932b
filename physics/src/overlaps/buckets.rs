//! A counting sort that keeps its memory from tick to tick.

/// Copies `items` into `sorted` in the order of their `keys`, each under `buckets`. Afterward bucket `b` is
/// `sorted[starts[b]..starts[b + 1]]`.
pub(super) fn sort_into<T: Copy>(
    items: &[T],
    keys: &[u32],
    buckets: usize,
    starts: &mut Vec<u32>,
    sorted: &mut Vec<T>,
) {
    starts.clear();
    starts.resize(buckets + 2, 0);
    keys.iter().for_each(|key| starts[*key as usize + 2] += 1);
    let mut sum = 0;
    for start in starts.iter_mut() {
        sum += *start;
        *start = sum;
    }
    // Every place is overwritten below, so what the last tick left need not be cleared.
    sorted.truncate(items.len());
    sorted.extend_from_slice(&items[sorted.len()..]);
    for (item, key) in items.iter().zip(keys) {
        let next = &mut starts[*key as usize + 1];
        sorted[*next as usize] = *item;
        *next += 1;
    }
}

/// Working memory, which is no part of the simulation: a clone starts without it.
#[derive(Default)]
pub(super) struct Scratch<T>(pub(super) T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
