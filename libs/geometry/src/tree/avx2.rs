//! [`Lanes`] in one AVX register.
//!
//! The intrinsics are sound wherever the processor has them. `Register` is private, so code that
//! uses it is reached only through [`Avx2::run`], and only [`Avx2::detect`] makes an `Avx2`.

#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256, _CMP_LE_OQ, _mm256_add_ps, _mm256_cmp_ps, _mm256_div_ps, _mm256_max_ps, _mm256_min_ps,
    _mm256_movemask_ps, _mm256_mul_ps, _mm256_sub_ps,
};
use std::mem::transmute;

use super::lanes::{Kernel, Lanes, Row, WIDTH};

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2 {
    /// AVX-512 has twice as many registers, which hold a whole probe.
    roomy: bool,
}

impl Avx2 {
    /// Each kind that the processor has, with the best last.
    pub fn detect() -> impl Iterator<Item = Self> {
        let avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1");
        let avx512 = is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512dq");
        [avx2.then_some(Self { roomy: false }), (avx2 && avx512).then_some(Self { roomy: true })]
            .into_iter()
            .flatten()
    }

    #[inline(always)]
    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx2,bmi1")]
        fn run_avx2(kernel: impl Kernel) {
            kernel.run::<Register>();
        }
        #[target_feature(enable = "avx2,bmi1,avx512vl,avx512dq")]
        fn run_avx512(kernel: impl Kernel) {
            kernel.run::<Register>();
        }
        unsafe { if self.roomy { run_avx512(kernel) } else { run_avx2(kernel) } }
    }
}

#[derive(Clone, Copy)]
struct Register(__m256);

impl Lanes for Register {
    #[inline(always)]
    fn splat(number: f32) -> Self {
        Self::load(&[number; WIDTH])
    }

    #[inline(always)]
    fn load(row: &Row) -> Self {
        // Both types are eight `f32`s.
        Self(unsafe { transmute::<Row, __m256>(*row) })
    }

    #[inline(always)]
    fn row(self) -> Row {
        unsafe { transmute::<__m256, Row>(self.0) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(unsafe { _mm256_sub_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(unsafe { _mm256_mul_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Self(unsafe { _mm256_div_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(unsafe { _mm256_min_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(unsafe { _mm256_max_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> u32 {
        unsafe { _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)) }.cast_unsigned()
    }
}
