use super::{Simd, columns::Portable, simd128::Simd128};

/// A way to run the movers, the controllers and crowds. They all give the same bits; choose one only to compare them.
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
    /// Four at a time, with WebAssembly's SIMD, ARM's NEON or x86's SSE2.
    Simd128,
}

/// Work that is written over [`Lanes`](super::Lanes). A closure would do, but cannot be generic.
pub trait Kernel {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

impl InstructionSet {
    /// Those that this processor can run, slowest first. A build with `opt-level = 0` has only the first two, and uses the
    /// first: there the vector code is slower, and takes more stack than a thread has.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [Self::Scalar, Self::Portable, Self::Simd128, Self::Avx2, Self::Avx512];
        all.into_iter().filter(|set| set.is_available())
    }

    #[doc(hidden)]
    #[inline]
    pub fn fastest() -> Self {
        if cfg!(unoptimized) { Self::Scalar } else { Self::available().last().unwrap_or(Self::Portable) }
    }

    #[inline]
    fn is_available(self) -> bool {
        match self {
            Self::Scalar | Self::Portable => true,
            _ if cfg!(unoptimized) => false,
            Self::Simd128 => {
                cfg!(any(target_feature = "simd128", target_feature = "neon", target_feature = "sse2"))
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => pulp::x86::V3::is_available(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => pulp::x86::V4::is_available(),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx2 | Self::Avx512 => false,
        }
    }

    /// Runs a kernel with these instructions, or with portable ones if the processor lacks them.
    #[doc(hidden)]
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        if cfg!(unoptimized) {
            return run_apart(kernel, Portable);
        }
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if let Some(simd) = pulp::x86::V4::try_new() => simd.vectorize(Call(kernel, simd)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if let Some(simd) = pulp::x86::V3::try_new() => simd.vectorize(Call(kernel, simd)),
            Self::Simd128 if Self::Simd128.is_available() => run_apart(kernel, Simd128),
            _ => run_apart(kernel, Portable),
        }
    }
}

#[inline(never)]
fn run_apart<K: Kernel, S: Simd>(kernel: K, simd: S) -> K::Output {
    kernel.run(simd)
}

/// A closure in all but name: a real one is not sure to be inlined into the code that enables the instructions.
#[cfg(target_arch = "x86_64")]
struct Call<K, S>(K, S);

#[cfg(target_arch = "x86_64")]
impl<K: Kernel, S: Simd> pulp::NullaryFnOnce for Call<K, S> {
    type Output = K::Output;

    #[inline(always)]
    fn call(self) -> K::Output {
        self.0.run(self.1)
    }
}
