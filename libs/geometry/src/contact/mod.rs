//! Where a moving point or sphere first touches one shape, in double precision.

mod round;
mod solid;
mod triangle;

pub(crate) use self::solid::Solid;
pub(crate) use self::triangle::{Plane, Triangle};
use crate::transform::Transform;
use crate::vector::Vector;

/// A point or a sphere that moves in a straight line. Progress is a fraction of its step.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    pub from: Vector,
    pub step: Vector,
    pub radius: f64,
    /// How near counts as only touching.
    pub slack: f64,
    /// The fraction at or before which a point passes through a triangle unnoticed.
    pub start: f64,
}

impl Sweep {
    #[inline(always)]
    pub fn at(&self, fraction: f64) -> Vector {
        self.from + self.step * fraction
    }

    /// The same sweep in the frame of a body.
    pub fn within(&self, pose: &Transform) -> Self {
        Self { from: pose.local(self.from - pose.origin), step: pose.local(self.step), ..*self }
    }

    /// The normal to give where there is no surface to take it from, as deep inside a solid.
    fn backwards(&self) -> Vector {
        (-self.step).unit().unwrap_or(Vector::AXES[1])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    pub fraction: f64,
    pub point: Vector,
    pub normal: Vector,
}
