//! Boxes along the axes.

use crate::vector::{Point, Vector, greater, lesser};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The smallest box that holds some points, if there are any.
    pub(crate) fn around(points: impl IntoIterator<Item = Vector>) -> Option<Self> {
        points.into_iter().map(|Vector(point)| Self { min: point, max: point }).reduce(Self::join)
    }

    pub(crate) fn centred(half: Vector) -> Self {
        Self { min: (-half).0, max: half.0 }
    }

    pub(crate) fn join(self, other: Self) -> Self {
        Self {
            min: Vector(self.min).zip(Vector(other.min), lesser).0,
            max: Vector(self.max).zip(Vector(other.max), greater).0,
        }
    }

    pub(crate) fn size(self) -> Vector {
        Vector(self.max) - Vector(self.min)
    }

    /// Bits 0, 1 and 2 of a corner's index say whether it has the greater x, y and z.
    pub(crate) fn corners(self) -> [Vector; 8] {
        let sides = [self.min, self.max];
        std::array::from_fn(|corner| Vector([0, 1, 2].map(|axis| sides[corner >> axis & 1][axis])))
    }

    /// The fractions of `step` at which a line enters and leaves the box, if it does.
    pub(crate) fn crossing(self, from: Vector, step: Vector) -> Option<(f64, f64)> {
        let (mut enters, mut leaves) = (f64::NEG_INFINITY, f64::INFINITY);
        for axis in 0..3 {
            let [low, high] = [self.min, self.max].map(|side| side[axis] - from[axis]);
            if step[axis] != 0.0 {
                let (low, high) = (low / step[axis], high / step[axis]);
                enters = greater(enters, lesser(low, high));
                leaves = lesser(leaves, greater(low, high));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enters <= leaves).then_some((enters, leaves))
    }
}
