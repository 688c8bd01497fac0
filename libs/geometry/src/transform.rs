//! Scaling, turning and moving.

use crate::vector::{Point, Vector};

/// Where the three axes and the origin go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    pub axes: [Vector; 3],
    pub origin: Vector,
}

impl Transform {
    pub const IDENTITY: Self = Self::moving(Vector::ZERO);

    pub const fn moving(origin: Vector) -> Self {
        Self { axes: Vector::AXES, origin }
    }

    /// Yaw turns about Y, then pitch about the turned X, then roll about the turned Z.
    pub fn posed(orientation: [f64; 3], location: Point) -> Self {
        let [(sy, cy), (sp, cp), (sr, cr)] = orientation.map(sine_and_cosine);
        let (side, up) = (Vector([cy, 0.0, -sy]), Vector([sy * sp, cp, cy * sp]));
        let ahead = Vector([sy * cp, -sp, cy * cp]);
        Self { axes: [side * cr + up * sr, up * cr - side * sr, ahead], origin: Vector(location) }
    }

    /// Scales, then turns by a quaternion of any length, then moves.
    pub fn composed(scale: Point, [x, y, z, w]: [f64; 4], translation: Point) -> Self {
        let imaginary = Vector([x, y, z]);
        let norm = imaginary.squared() + w * w;
        let twice = if norm > 0.0 { 2.0 / norm } else { 0.0 };
        let axes = [0, 1, 2].map(|index| {
            let axis = Vector::AXES[index];
            let across = imaginary.cross(axis);
            (axis + (across * w + imaginary.cross(across)) * twice) * scale[index]
        });
        Self { axes, origin: Vector(translation) }
    }

    pub fn direction(&self, Vector([x, y, z]): Vector) -> Vector {
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * z
    }

    pub fn point(&self, point: Vector) -> Vector {
        self.direction(point) + self.origin
    }

    /// Undoes [`Self::direction`], for a transform that does not scale.
    pub fn local(&self, direction: Vector) -> Vector {
        Vector(self.axes.map(|axis| axis.dot(direction)))
    }

    /// `inner`, and then this.
    pub fn after(&self, inner: &Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.direction(axis)), origin: self.point(inner.origin) }
    }

    pub fn mirrors(&self) -> bool {
        self.axes[0].cross(self.axes[1]).dot(self.axes[2]) < 0.0
    }

    /// Whether everything ends up on one line, as under the scale of 0 that hides a node.
    pub fn collapses(&self) -> bool {
        let [x, y, z] = self.axes;
        [x.cross(y), y.cross(z), z.cross(x)] == [Vector::ZERO; 3]
    }
}

/// Exact at right angles, so that a wall which is turned by one stays along an axis.
fn sine_and_cosine(degrees: f64) -> (f64, f64) {
    let (rest, quarters) = libm::remquo(degrees, 90.0);
    let (sine, cosine) = libm::sincos(rest.to_radians());
    match quarters & 3 {
        0 => (sine, cosine),
        1 => (cosine, -sine),
        2 => (-sine, -cosine),
        _ => (-cosine, sine),
    }
}

/// Where a point of a body's own frame is, when the body has this pose.
pub fn carried(point: Point, orientation: [f64; 3], location: Point) -> Point {
    Transform::posed(orientation, location).point(Vector(point)).0
}

/// Where +Z points after a yaw, a pitch and a roll.
pub fn facing(orientation: [f64; 3]) -> Point {
    Transform::posed(orientation, [0.0; 3]).axes[2].0
}
