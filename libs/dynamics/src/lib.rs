//! Bodies that fall, bounce and collide, by way of Rapier.
//!
//! [`step`] is a function of its arguments: it builds Rapier's world afresh, and keeps no contact,
//! impulse or handle. So a snapshot needs only the bodies' motions, by whatever names it likes, and
//! the same motions give the same bits on any machine. Units are mm, degrees, seconds and kg.

mod contact;
mod hull;
mod pile;
mod step;
mod turn;

pub use contact::{Contact, Impact, Party};
pub use hull::{Ground, Hull};
pub use pile::{MAX_OVERLAPS, piled};
pub use step::{Drive, Part, REACH, Stance, Step, step};
pub use turn::{rates_of, spin_of};

use dramaturg_geometry::Point;
use rapier3d::math::Vector;

/// Rapier's tolerances are for metres.
const MM: f64 = 1000.0;

fn metres(point: Point) -> Vector {
    Vector::from_array(point.map(|n| (n / MM) as f32))
}

fn millimetres(vector: Vector) -> Point {
    vector.to_array().map(|n| f64::from(n) * MM)
}
