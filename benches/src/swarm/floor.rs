//! The least that a tick could cost: reading and writing each of a body's bytes once.

use std::hint::black_box;

use quadrille::{Body, Cooldowns};

use crate::Workload;

pub(super) struct Floor(Vec<u32>);

impl Floor {
    pub(super) fn new(count: usize) -> Self {
        Self(vec![1; count * (size_of::<Body>() + size_of::<Cooldowns>()) / size_of::<u32>()])
    }
}

impl Workload for Floor {
    fn step(&mut self) {
        black_box(&mut self.0).iter_mut().for_each(|word| *word = word.wrapping_add(1));
    }

    fn check(&mut self) -> Result<(), String> {
        let expected = self.0[0].wrapping_add(1);
        self.step();
        self.0.iter().all(|word| *word == expected).then_some(()).ok_or("a word was skipped".into())
    }
}
