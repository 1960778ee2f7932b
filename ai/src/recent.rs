//! A small cache of what was worked out from a map.
//!
//! Each thread has its own, outside every game. What it holds follows from its key and the map alone, and budgets
//! count work whether or not it was cached. So it changes how long a tick takes, and never what the tick decides.

/// So many kinds of body are remembered.
const CAPACITY: usize = 16;

/// The latest used is last.
pub(crate) struct Recent<K, V>(Vec<(K, V)>);

impl<K: PartialEq, V> Recent<K, V> {
    pub(crate) const fn new() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        match self.0.iter().rposition(|(other, _)| *other == key) {
            Some(at) => self.0[at..].rotate_left(1),
            None => {
                if self.0.len() == CAPACITY {
                    self.0.remove(0);
                }
                self.0.push((key, make()));
            }
        }
        let last = self.0.len() - 1;
        &mut self.0[last].1
    }
}
