//! From a tracker's coordinates to the show's.

use std::array::from_fn;
use std::ops::Mul;

/// A rotation, perhaps with a mirror, by rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Matrix(pub [[f64; 3]; 3]);

impl Matrix {
    pub const IDENTITY: Matrix = Matrix([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);

    /// Yaw about Y, then pitch about X, then roll about Z, in degrees.
    pub fn of_angles(angles: [f64; 3]) -> Self {
        let [(sy, cy), (sp, cp), (sr, cr)] = angles.map(|angle| libm::sincos(angle.to_radians()));
        Matrix([[cy, 0.0, sy], [0.0, 1.0, 0.0], [-sy, 0.0, cy]])
            * Matrix([[1.0, 0.0, 0.0], [0.0, cp, -sp], [0.0, sp, cp]])
            * Matrix([[cr, -sr, 0.0], [sr, cr, 0.0], [0.0, 0.0, 1.0]])
    }

    fn of_quaternion([x, y, z, w]: [f64; 4]) -> Self {
        let s = 2.0 / (x * x + y * y + z * z + w * w);
        Matrix([
            [1.0 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)],
            [s * (x * y + z * w), 1.0 - s * (x * x + z * z), s * (y * z - x * w)],
            [s * (x * z - y * w), s * (y * z + x * w), 1.0 - s * (x * x + y * y)],
        ])
    }

    pub fn angles(self) -> [f64; 3] {
        let Matrix([x, y, z]) = self;
        let level = libm::hypot(y[0], y[1]);
        // Straight up or down, yaw and roll are one turn, which is all given to yaw.
        let (yaw, roll) = match level > 1e-6 {
            true => (libm::atan2(x[2], z[2]), libm::atan2(y[0], y[1])),
            false => (libm::atan2(-z[0], x[0]), 0.0),
        };
        [yaw, libm::atan2(-y[2], level), roll].map(f64::to_degrees)
    }

    fn transposed(self) -> Self {
        Matrix(from_fn(|row| from_fn(|column| self.0[column][row])))
    }

    pub fn apply(self, v: [f64; 3]) -> [f64; 3] {
        self.0.map(|row| row[0] * v[0] + row[1] * v[1] + row[2] * v[2])
    }
}

impl Mul for Matrix {
    type Output = Matrix;

    fn mul(self, other: Matrix) -> Matrix {
        Matrix(self.0.map(|row| other.transposed().apply(row)))
    }
}

/// Its parts are applied in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Calibration {
    pub axes: Matrix,
    /// Millimetres in the tracker's unit.
    pub unit: f64,
    pub turn: Matrix,
    pub origin: [f64; 3],
}

impl Calibration {
    /// Reads a position, which yaw, pitch and roll or a quaternion (x, y, z, w) may follow.
    pub fn place(&self, numbers: &[f64]) -> Option<([f64; 3], Option<Matrix>)> {
        let (&position, rest) = numbers.split_first_chunk::<3>()?;
        let rotation = match *rest {
            [] => None,
            [yaw, pitch, roll] => Some(Matrix::of_angles([yaw, pitch, roll])),
            [x, y, z, w] => {
                Some(self.axes * Matrix::of_quaternion([x, y, z, w]) * self.axes.transposed())
            }
            _ => return None,
        };
        let turned = (self.turn * self.axes).apply(position);
        let location = from_fn(|axis| self.origin[axis] + turned[axis] * self.unit);
        Some((location, rotation.map(|rotation| self.turn * rotation)))
    }
}
