//! Eight numbers at a time.
//!
//! Each operation is one that IEEE 754 defines to the bit, so every implementation visits the same
//! nodes in the same order.

use crate::vector::{greater, lesser};

pub(crate) const WIDTH: usize = 8;

/// One number for each child of a node, or for each triangle of a leaf.
pub(crate) type Row = [f32; WIDTH];

pub(crate) trait Lanes: Copy {
    fn splat(number: f32) -> Self;
    fn load(row: &Row) -> Self;
    fn row(self) -> Row;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// A bit for each lane that is at most the other's.
    fn at_most(self, other: Self) -> u32;
}

/// Work that is compiled once for each kind of [`Lanes`].
pub(crate) trait Kernel {
    /// Must be `#[inline(always)]`, with all that it calls on lanes, to get their instructions.
    fn run<L: Lanes>(self);
}

/// The instructions to use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Simd {
    /// Whatever the compiler makes of arrays: SSE2, or NEON.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::avx2::Avx2),
}

impl Simd {
    /// Those that this processor has, with the best last.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = std::iter::once(Self::Portable);
        #[cfg(target_arch = "x86_64")]
        let all = all.chain(super::avx2::Avx2::detect().map(Self::Avx2));
        all
    }

    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    #[inline(always)]
    pub fn run(self, kernel: impl Kernel) {
        match self {
            Self::Portable => run_portable(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.run(kernel),
        }
    }
}

#[inline(never)]
fn run_portable(kernel: impl Kernel) {
    kernel.run::<Portable>();
}

/// The indices of the bits that are set, from the lowest.
pub(crate) struct Bits(pub u32);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| {
            let lane = self.0.trailing_zeros() as usize % WIDTH;
            self.0 &= self.0 - 1;
            lane
        })
    }
}

#[derive(Clone, Copy)]
struct Portable(Row);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(f32, f32) -> f32) -> Self {
        Self(std::array::from_fn(|lane| f(self.0[lane], other.0[lane])))
    }
}

impl Lanes for Portable {
    #[inline(always)]
    fn splat(number: f32) -> Self {
        Self([number; WIDTH])
    }

    #[inline(always)]
    fn load(row: &Row) -> Self {
        Self(*row)
    }

    #[inline(always)]
    fn row(self) -> Row {
        self.0
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, |a, b| a * b)
    }

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        self.zip(other, |a, b| a / b)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, lesser)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, greater)
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> u32 {
        (0..WIDTH).fold(0, |bits, lane| bits | u32::from(self.0[lane] <= other.0[lane]) << lane)
    }
}
