//! The scene as seen from above.
//!
//! Lengths in the plan are in steps of a lattice. The vertices of a baked mesh lie on it, below 2²⁴, so
//! the products that say which side of a line one is on are exact.

use std::ops::{Add, Mul, Neg, Sub};

use dramaturg_geometry::Point;

/// Steps of the lattice along a cell of the bake.
pub(crate) const CELL: f64 = 256.0;

/// A place or a direction in the plan. Turning from +X to +Z is turning left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Xz {
    pub x: f64,
    pub z: f64,
}

impl Xz {
    pub const fn new(x: f64, z: f64) -> Self {
        Self { x, z }
    }

    /// Positive if `other` points to the left of this.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.z - self.z * other.x
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.z * other.z
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The length to within a factor of √2, for scaling tolerances.
    pub fn size(self) -> f64 {
        self.x.abs() + self.z.abs()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length())
    }

    /// A quarter turn to the left.
    pub fn left(self) -> Self {
        Self::new(-self.z, self.x)
    }

    pub fn min(self, other: Self) -> Self {
        Self::new(lesser(self.x, other.x), lesser(self.z, other.z))
    }

    pub fn max(self, other: Self) -> Self {
        Self::new(greater(self.x, other.x), greater(self.z, other.z))
    }

    pub fn nearest_on(self, [a, b]: [Self; 2]) -> Self {
        let along = b - a;
        let (reached, whole) = ((self - a).dot(along), along.dot(along));
        if reached <= 0.0 {
            a
        } else if reached >= whole {
            b
        } else {
            a + along * (reached / whole)
        }
    }

    pub fn distance_to(self, segment: [Self; 2]) -> f64 {
        (self.nearest_on(segment) - self).length()
    }
}

/// Unlike `f64::min`, which takes care over NaN, this is one instruction.
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// The least and greatest corners of the rectangle round some places.
pub(crate) fn bounds(places: impl IntoIterator<Item = Xz>) -> [Xz; 2] {
    let far = Xz::new(f64::INFINITY, f64::INFINITY);
    places.into_iter().fold([far, -far], |[min, max], at| [min.min(at), max.max(at)])
}

/// Each side of a closed outline.
pub(crate) fn sides<T: Copy>(outline: &[T]) -> impl Iterator<Item = [T; 2]> {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// Where the lattice lies in the scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub origin: Xz,
    /// One step, in the scene's unit.
    pub step: f64,
}

impl Frame {
    pub fn plan(&self, [x, _, z]: Point) -> Xz {
        Xz::new((x - self.origin.x) / self.step, (z - self.origin.z) / self.step)
    }

    pub fn point(&self, at: Xz, height: f64) -> Point {
        let Xz { x, z } = self.origin + at * self.step;
        [x, height, z]
    }
}

impl From<Xz> for [f64; 2] {
    fn from(Xz { x, z }: Xz) -> Self {
        [x, z]
    }
}

impl Add for Xz {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Xz {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl Mul<f64> for Xz {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.z * factor)
    }
}

impl Neg for Xz {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.z)
    }
}
