use super::{
    Step, move_plain,
    vector::{self, Portable},
};
use crate::Body;

/// The bodies that a thread takes at a time: about as long as waking it takes.
#[cfg(feature = "parallel")]
const BATCH: usize = 8192;

/// A way to run the movers. They all give the same bits; choose one only to compare them.
///
/// A game uses the fastest that the processor has, unless one is set with [`Mover::using`](crate::Mover::using).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionSet {
    /// The plain mover, for every body.
    Scalar,
    /// One body at a time with no branches, on any processor.
    Portable,
    /// Eight at a time, with AVX2.
    Avx2,
    /// Sixteen at a time, with AVX-512.
    Avx512,
}

impl InstructionSet {
    /// Those that this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let (has_avx2, has_avx512) = (pulp::x86::V3::is_available(), pulp::x86::V4::is_available());
        #[cfg(not(target_arch = "x86_64"))]
        let (has_avx2, has_avx512) = (false, false);
        let vectors = has_avx2.then_some(Self::Avx2).into_iter().chain(has_avx512.then_some(Self::Avx512));
        [Self::Scalar, Self::Portable].into_iter().chain(vectors)
    }

    /// As [`run`](Self::run), on every thread if there are enough bodies.
    pub(super) fn run_all(self, bodies: &mut [Body], step: &Step<'_>) -> bool {
        #[cfg(feature = "parallel")]
        if bodies.len() >= 4 * BATCH && rayon::current_num_threads() > 1 {
            use rayon::prelude::*;
            let batches = bodies.par_chunks_mut(BATCH);
            return batches.map(|batch| self.run(batch, step)).reduce(|| false, |a, b| a | b);
        }
        self.run(bodies, step)
    }

    /// Moves bodies that have no other component of the physics. Returns whether any was newly crushed.
    fn run(self, bodies: &mut [Body], step: &Step<'_>) -> bool {
        let mut any_crushed = false;
        let mut plain = |body: &mut Body| any_crushed |= move_plain(body, step);
        match self {
            Self::Scalar => bodies.iter_mut().for_each(plain),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if let Some(simd) = pulp::x86::V3::try_new() => {
                let (groups, rest) = bodies.as_chunks_mut();
                simd.vectorize(Groups { simd, groups, step, plain: &mut plain });
                any_crushed |= Self::Portable.run(rest, step);
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if let Some(simd) = pulp::x86::V4::try_new() => {
                let (groups, rest) = bodies.as_chunks_mut();
                simd.vectorize(Groups { simd, groups, step, plain: &mut plain });
                any_crushed |= Self::Avx2.run(rest, step);
            }
            _ => vector::run(Portable, bodies.as_chunks_mut().0, step, &mut plain),
        }
        any_crushed
    }
}

/// A closure in all but name: a real one is not sure to be inlined into the code that enables the instructions.
#[cfg(target_arch = "x86_64")]
struct Groups<'a, S: vector::Simd, F> {
    simd: S,
    groups: &'a mut [S::Group],
    step: &'a Step<'a>,
    plain: &'a mut F,
}

#[cfg(target_arch = "x86_64")]
impl<S: vector::Simd, F: FnMut(&mut Body)> pulp::NullaryFnOnce for Groups<'_, S, F> {
    type Output = ();

    #[inline(always)]
    fn call(self) {
        vector::run(self.simd, self.groups, self.step, self.plain);
    }
}
