//! Triangles, which have two sides and no thickness.

use super::round::{Core, Segment, earliest};
use super::{Contact, Sweep};
use crate::vector::{Vector, greater, lesser};

#[derive(Clone, Copy)]
pub(crate) struct Triangle(pub [Vector; 3]);

impl Triangle {
    /// Where a point passes through, by the watertight test of Woop, Benthin and Wald.
    ///
    /// A corner is projected along the ray in the same way for each triangle that has it, and an
    /// edge's area is exactly the opposite for the triangle on its other side. So a ray that is
    /// outside one of them is inside the next.
    #[inline(always)]
    pub fn pierce(&self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        let (Sweep { from, step, axes: [x, y, z], .. }, [a, b, c]) = (*sweep, &self.0);
        let project = |corner: &Vector| {
            let depth = corner[z] - from[z];
            let flat = |axis: usize| (corner[axis] - from[axis]) * step[z] - depth * step[axis];
            (flat(x), flat(y), depth)
        };
        let ((ax, ay, az), (bx, by, bz), (cx, cy, cz)) = (project(a), project(b), project(c));
        let (least, most) = extremes(cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        // Seen edge on, the areas are rounding errors wherever on its line the triangle is.
        let spans = |(low, high): (f64, f64)| (low <= 0.0) & (high >= 0.0);
        let around = spans(extremes(ax, bx, cx)) & spans(extremes(ay, by, cy));
        if !around | ((least < 0.0) == (most > 0.0)) {
            return None;
        }
        // From the plane, and not the areas, so that walls in one plane are at one distance.
        let normal = self.normal()?;
        let closing = normal.dot(step);
        let (first, last) = extremes(az / step[z], bz / step[z], cz / step[z]);
        let fraction = lesser(greater(normal.dot(*a - from) / closing, first), last);
        (fraction > sweep.start && fraction <= reach).then(|| {
            let point = sweep.at(fraction);
            let point = point - normal * normal.dot(point - *a);
            Contact { fraction, point, normal: normal * -closing.signum() }
        })
    }

    /// Where a sphere first touches.
    pub fn bump(&self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        self.touch(0.0, sweep, reach)
    }

    #[inline(always)]
    fn normal(&self) -> Option<Vector> {
        let [a, b, c] = self.0;
        (b - a).cross(c - a).unit()
    }

    fn edges(&self) -> [Segment; 3] {
        let [a, b, c] = self.0;
        [Segment(a, b), Segment(b, c), Segment(c, a)]
    }

    /// Whether a point is straight in front of the triangle, or behind it.
    fn covers(&self, point: Vector, normal: Vector) -> bool {
        self.edges().iter().all(|&Segment(a, b)| (b - a).cross(point - a).dot(normal) >= 0.0)
    }
}

#[inline(always)]
fn extremes(a: f64, b: f64, c: f64) -> (f64, f64) {
    (lesser(lesser(a, b), c), greater(greater(a, b), c))
}

impl Core for Triangle {
    fn nearest(&self, point: Vector) -> Vector {
        if let Some(normal) = self.normal().filter(|&normal| self.covers(point, normal)) {
            return point - normal * normal.dot(point - self.0[0]);
        }
        let [a, b, c] = self.edges().map(|edge| edge.nearest(point));
        let nearer = |a: Vector, b: Vector| {
            if (b - point).squared() < (a - point).squared() { b } else { a }
        };
        nearer(nearer(a, b), c)
    }

    fn entry(&self, sweep: &Sweep, radius: f64) -> Option<f64> {
        let face = self.normal().and_then(|normal| {
            let (height, climb) = (normal.dot(sweep.from - self.0[0]), normal.dot(sweep.step));
            let fraction = ((height.abs() - radius) / climb.abs()).max(0.0);
            (height * climb < 0.0 && self.covers(sweep.at(fraction), normal)).then_some(fraction)
        });
        face.or_else(|| earliest(self.edges().map(|edge| edge.entry(sweep, radius))))
    }
}
