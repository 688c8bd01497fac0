//! Arithmetic on points.

use std::ops::{Add, Div, Index, Mul, Neg, Sub};

/// A place, or a direction: x, y and z.
pub type Point = [f64; 3];

/// The largest size of any number in a model or a query. In millimetres it is past the Moon, and
/// products of several such numbers are still far from overflowing.
pub const MAX_COORDINATE: f64 = 1e12;

/// Whether a number is one to compute with, which NaN is not.
pub(crate) fn is_usable(number: f64) -> bool {
    number.abs() <= MAX_COORDINATE
}

/// The smaller of two numbers. `f64::min` takes several instructions to treat NaN with care.
#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// A [`Point`] with operators.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vector(pub Point);

impl Vector {
    pub const ZERO: Self = Self([0.0; 3]);
    pub const AXES: [Self; 3] =
        [Self([1.0, 0.0, 0.0]), Self([0.0, 1.0, 0.0]), Self([0.0, 0.0, 1.0])];

    #[inline(always)]
    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        Self([f(self[0]), f(self[1]), f(self[2])])
    }

    #[inline(always)]
    pub fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self([f(self[0], other[0]), f(self[1], other[1]), f(self[2], other[2])])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self[0] * other[0] + self[1] * other[1] + self[2] * other[2]
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (Self([x, y, z]), Self([u, v, w])) = (self, other);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    #[inline(always)]
    pub fn squared(self) -> f64 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.squared().sqrt()
    }

    /// The same direction with a length of 1, if there is a direction.
    #[inline(always)]
    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 0.0).then(|| self / length)
    }

    /// The size of the largest component.
    #[inline(always)]
    pub fn largest(self) -> f64 {
        greater(greater(self[0].abs(), self[1].abs()), self[2].abs())
    }

    /// The three axes, ending with that of the largest component.
    #[inline(always)]
    pub fn axes(self) -> [usize; 3] {
        let Self([x, y, z]) = self.map(f64::abs);
        // A table, because no branch predictor can guess the direction of a ray.
        const ORDERS: [[usize; 3]; 4] = [[1, 2, 0], [2, 0, 1], [0, 1, 2], [0, 1, 2]];
        ORDERS[usize::from(y > x) + 2 * usize::from(z > greater(x, y))]
    }

    #[inline(always)]
    pub fn is_usable(self) -> bool {
        is_usable(self[0]) & is_usable(self[1]) & is_usable(self[2])
    }
}

impl Index<usize> for Vector {
    type Output = f64;

    #[inline(always)]
    fn index(&self, axis: usize) -> &f64 {
        &self.0[axis]
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

impl Neg for Vector {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.map(f64::neg)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self.map(|component| component * factor)
    }
}

impl Div<f64> for Vector {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: f64) -> Self {
        self.map(|component| component / divisor)
    }
}
