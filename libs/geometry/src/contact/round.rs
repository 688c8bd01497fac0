//! A sphere meets a shape where its centre meets that shape made thicker all round.

use super::{Contact, Sweep};
use crate::vector::Vector;

/// A convex shape that can be made thicker.
pub(super) trait Core {
    fn nearest(&self, point: Vector) -> Vector;

    /// The fraction, however large, at which a sweep that starts further than `radius` from the
    /// shape comes within it.
    fn entry(&self, sweep: &Sweep, radius: f64) -> Option<f64>;

    /// Where a sweep first touches the shape, which is itself `thickness` thicker all round.
    fn touch(&self, thickness: f64, sweep: &Sweep, reach: f64) -> Option<Contact> {
        let radius = thickness + sweep.radius;
        let gap = (sweep.from - self.nearest(sweep.from)).length();
        let within = |radius| if gap <= radius { Some(0.0) } else { self.entry(sweep, radius) };
        let fraction = within(radius).filter(|&fraction| fraction <= reach)?;
        // A ball that rolls along a floor, or leaves it, does not hit it.
        within(radius - sweep.slack.min(radius / 2.0))?;
        let centre = sweep.at(fraction);
        let nearest = self.nearest(centre);
        let normal = (centre - nearest).unit().unwrap_or_else(|| sweep.backwards());
        Some(Contact { fraction, point: nearest + normal * thickness.min(gap), normal })
    }
}

pub(super) fn earliest(fractions: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    fractions.into_iter().flatten().reduce(f64::min)
}

/// When a point that is `offset` from a centre, and closing on it, comes within `radius`.
fn approach(offset: Vector, step: Vector, radius: f64) -> Option<f64> {
    let closest = -offset.dot(step) / step.squared();
    // Measured at the closest point, this keeps its digits when the start is far away.
    let depth = radius * radius - (offset + step * closest).squared();
    (closest > 0.0 && depth >= 0.0).then(|| (closest - (depth / step.squared()).sqrt()).max(0.0))
}

/// The line between two points, which may be the same.
pub(super) struct Segment(pub Vector, pub Vector);

impl Core for Segment {
    fn nearest(&self, point: Vector) -> Vector {
        let along = self.1 - self.0;
        match along.squared() {
            0.0 => self.0,
            squared => self.0 + along * ((point - self.0).dot(along) / squared).clamp(0.0, 1.0),
        }
    }

    fn entry(&self, sweep: &Sweep, radius: f64) -> Option<f64> {
        let ball = |centre| approach(sweep.from - centre, sweep.step, radius);
        let along = self.1 - self.0;
        let Some(axis) = along.unit() else { return ball(self.0) };
        let across = |vector: Vector| vector - axis * vector.dot(axis);
        let side = approach(across(sweep.from - self.0), across(sweep.step), radius);
        let between =
            |&at: &f64| (0.0..=along.squared()).contains(&(sweep.at(at) - self.0).dot(along));
        earliest([side.filter(between), ball(self.0), ball(self.1)])
    }
}
