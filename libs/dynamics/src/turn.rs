//! Between an agent's yaw, pitch and roll and a body's rotation and spin.

use dramaturg_geometry::Point;
use rapier3d::math::{Rotation, Vector};

/// Below this cosine of the pitch, yaw and roll are as good as the same turn.
const LOCKED: f64 = 0.01;

fn sine_and_cosine(degrees: f64) -> (f64, f64) {
    libm::sincos(degrees.to_radians())
}

pub(crate) fn rotation(orientation: Point) -> Rotation {
    let [(sy, cy), (sp, cp), (sr, cr)] = orientation.map(|angle| sine_and_cosine(angle / 2.0));
    let parts = [
        cy * sp * cr + sy * cp * sr,
        sy * cp * cr - cy * sp * sr,
        cy * cp * sr - sy * sp * cr,
        cy * cp * cr + sy * sp * sr,
    ];
    Rotation::from_array(parts.map(|part| part as f32))
}

/// Angles are not wrapped, so of all that give this rotation these are the nearest to `before`.
pub(crate) fn orientation(rotation: Rotation, before: Point) -> Point {
    let [x, y, z] = Vector::AXES.map(|axis| (rotation * axis).to_array().map(f64::from));
    // Pitch and roll follow from whichever yaw is taken, so a locked gimbal costs no accuracy.
    let with_yaw = |yaw: f64| {
        let (sy, cy) = libm::sincos(yaw);
        let pitch = libm::atan2(-z[1], z[0] * sy + z[2] * cy);
        let roll = libm::atan2(y[2] * sy - y[0] * cy, x[0] * cy - x[2] * sy);
        let angles = [yaw, pitch, roll].map(f64::to_degrees);
        std::array::from_fn(|at| libm::remainder(angles[at] - before[at], 360.0))
    };
    let yaw = libm::atan2(z[0], z[2]);
    let [one, other]: [Point; 2] = [yaw, yaw + std::f64::consts::PI].map(with_yaw);
    let size = |change: Point| change.iter().map(|n| n.abs()).sum::<f64>();
    let change = if size(one) <= size(other) { one } else { other };
    std::array::from_fn(|at| before[at] + change[at])
}

/// Degrees a second about the world's axes, from the rates of yaw, pitch and roll.
pub fn spin_of([yaw, pitch, roll]: Point, orientation: Point) -> Point {
    let [(sy, cy), (sp, cp), _] = orientation.map(sine_and_cosine);
    [pitch * cy + roll * sy * cp, yaw - roll * sp, roll * cy * cp - pitch * sy]
}

/// Undoes [`spin_of`], as far as that can be done.
pub fn rates_of([x, y, z]: Point, orientation: Point) -> Point {
    let [(sy, cy), (sp, cp), _] = orientation.map(sine_and_cosine);
    let roll = if cp.abs() < LOCKED { 0.0 } else { (x * sy + z * cy) / cp };
    [y + roll * sp, x * cy - z * sy, roll]
}
