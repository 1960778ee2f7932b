//! Asking the processor for memory before it is needed. Only x86-64 is asked; elsewhere these do nothing.

/// Far enough that the line has come when a loop gets there, and near enough that it is still in the nearest cache.
const BYTES_AHEAD: usize = 6144;

/// Starts to bring a line into the cache. The address may be anything.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// For a loop down a column that does little with each item. Left alone, it waits on memory for half its time.
#[inline(always)]
pub fn prefetch_past<T>(item: &T) {
    for line in 0..size_of::<T>().div_ceil(64) {
        prefetch(std::ptr::from_ref(item).wrapping_byte_add(BYTES_AHEAD + 64 * line));
    }
}

/// For a table that is about to be read all over.
#[inline]
pub fn prefetch_all<T>(table: &[T]) {
    (0..size_of_val(table)).step_by(64).for_each(|byte| prefetch(table.as_ptr().wrapping_byte_add(byte)));
}

/// A loop down a column, eight items to a turn: fewer jumps, and one request for each line.
#[inline(always)]
pub(crate) fn for_each_ahead<T>(column: &mut [T], each: impl Fn(&mut T)) {
    let (groups, rest) = column.as_chunks_mut::<8>();
    for group in groups {
        prefetch_past(group);
        group.iter_mut().for_each(&each);
    }
    rest.iter_mut().for_each(each);
}
