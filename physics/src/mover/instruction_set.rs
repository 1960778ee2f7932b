use super::{
    Step,
    transpose::{Portable, Transpose},
    vector::{BLOCK, Block},
};
use crate::Body;

/// A way to run the box mover. They all give the same bits; choose one only to compare them.
///
/// A game uses the fastest that the processor has, unless one is set with [`Mover::using`](crate::Mover::using).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionSet {
    /// One body at a time.
    Scalar,
    /// Blocks, with whatever vectors the build's target has.
    Portable,
    /// Blocks, with AVX2.
    Avx2,
    /// Blocks, with AVX-512.
    Avx512,
}

impl InstructionSet {
    /// Those that this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let x86 = [pulp::x86::V3::is_available(), pulp::x86::V4::is_available()];
        #[cfg(not(target_arch = "x86_64"))]
        let x86 = [false; 2];
        let extended =
            [Self::Avx2, Self::Avx512].into_iter().zip(x86).filter_map(|(set, has)| has.then_some(set));
        [Self::Scalar, Self::Portable].into_iter().chain(extended)
    }

    /// Moves plain bodies, and hands those that the vector mover declines to `plain`.
    pub(super) fn run(self, bodies: &mut [Body], step: &Step<'_>, mut plain: impl FnMut(&mut Body)) {
        let (blocks, rest) = bodies.as_chunks_mut::<BLOCK>();
        match self {
            _ if blocks.is_empty() => {}
            Self::Scalar => blocks.as_flattened_mut().iter_mut().for_each(&mut plain),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if let Some(simd) = pulp::x86::V4::try_new() => {
                simd.vectorize(Blocks { simd: *simd, blocks, step, plain: &mut plain });
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if let Some(simd) = pulp::x86::V3::try_new() => {
                simd.vectorize(Blocks { simd, blocks, step, plain: &mut plain });
            }
            _ => pulp::NullaryFnOnce::call(Blocks { simd: Portable, blocks, step, plain: &mut plain }),
        }
        rest.iter_mut().for_each(plain);
    }
}

/// A closure in all but name: a real one is not sure to be inlined into the code that enables the instructions.
struct Blocks<'a, S, F> {
    simd: S,
    blocks: &'a mut [[Body; BLOCK]],
    step: &'a Step<'a>,
    plain: &'a mut F,
}

impl<S: Transpose, F: FnMut(&mut Body)> pulp::NullaryFnOnce for Blocks<'_, S, F> {
    type Output = ();

    #[inline(always)]
    fn call(self) {
        let mut block = Block::default();
        for bodies in self.blocks {
            // Points have their own mover, and usually come together.
            if bodies[0].has(crate::body::flag::POINT) {
                bodies.iter_mut().for_each(&mut *self.plain);
            } else {
                block.run(self.simd, bodies, self.step, self.plain);
            }
        }
    }
}
