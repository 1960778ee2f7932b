//! Sharing work among threads, with the `parallel` feature. The result never depends on how many there are.

/// Rows of work that do not depend on each other.
pub(crate) trait Divisible: Sized + Send {
    fn len(&self) -> usize;
    /// The rows before `at`, and the rest.
    fn divide(self, at: usize) -> [Self; 2];
}

/// The rows that a thread takes at a time.
#[cfg(feature = "parallel")]
const BATCH: usize = 4096;

/// Whether threads would beat one over this many entities. Waking them costs tens of microseconds.
#[cfg(feature = "parallel")]
pub(crate) fn pay_for(entities: usize) -> bool {
    entities >= 8 * BATCH && rayon::current_num_threads() > 1
}

/// Does the work whole or in parts, and returns whether any part gave true.
#[inline]
pub(crate) fn share<Work: Divisible>(work: Work, run: &(impl Fn(Work) -> bool + Sync)) -> bool {
    #[cfg(feature = "parallel")]
    if pay_for(work.len()) {
        return halve(work, run);
    }
    run(work)
}

#[cfg(feature = "parallel")]
fn halve<Work: Divisible>(work: Work, run: &(impl Fn(Work) -> bool + Sync)) -> bool {
    if work.len() <= BATCH {
        return run(work);
    }
    let middle = (work.len() / 2).next_multiple_of(BATCH);
    let [first, second] = work.divide(middle);
    let (first, second) = rayon::join(|| halve(first, run), || halve(second, run));
    first | second
}
