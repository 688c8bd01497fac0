//! Triangles, which have two sides and no thickness.

use super::round::{Core, Segment, earliest};
use super::{Contact, Sweep};
use crate::vector::{Vector, greater, lesser};

/// The points whose product with `normal` is `offset`. Walls in one plane along the axes have
/// exactly the same, and so are at exactly one distance.
#[derive(Clone, Copy)]
pub(crate) struct Plane {
    normal: Vector,
    offset: f64,
}

impl Plane {
    /// There is none unless the corners enclose an area.
    pub fn through([a, b, c]: [Vector; 3]) -> Option<Self> {
        (b - a).cross(c - a).unit().map(|normal| Self { normal, offset: normal.dot(a) })
    }

    /// Where a point passes through.
    #[inline(always)]
    pub fn cross(&self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        self.contact(sweep, self.fraction(sweep), reach)
    }

    #[inline(always)]
    fn height(&self, point: Vector) -> f64 {
        self.normal.dot(point) - self.offset
    }

    #[inline(always)]
    fn foot(&self, point: Vector) -> Vector {
        point - self.normal * self.height(point)
    }

    #[inline(always)]
    fn fraction(&self, sweep: &Sweep) -> f64 {
        -self.height(sweep.from) / self.normal.dot(sweep.step)
    }

    #[inline(always)]
    fn contact(&self, sweep: &Sweep, fraction: f64, reach: f64) -> Option<Contact> {
        if !((fraction > sweep.start) & (fraction <= reach)) {
            return None;
        }
        let normal = self.normal * 1_f64.copysign(-self.normal.dot(sweep.step));
        Some(Contact { fraction, point: self.foot(sweep.at(fraction)), normal })
    }
}

pub(crate) struct Triangle<'a> {
    pub plane: &'a Plane,
    pub corners: &'a [Vector; 3],
}

impl Triangle<'_> {
    /// Where a point passes through, for a ray that is known to be well inside the edges.
    #[inline(always)]
    pub fn cross(self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        self.plane.cross(sweep, reach)
    }

    /// Where a point passes through, by the watertight test of Woop, Benthin and Wald.
    ///
    /// A corner is projected along the ray in the same way for each triangle that has it, and an
    /// edge's area is exactly the opposite for the triangle on its other side. So a ray that is
    /// outside one of them is inside the next.
    pub fn pierce(self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        let Sweep { from, step, .. } = *sweep;
        let [x, y, z] = step.axes();
        let [(ax, ay, az), (bx, by, bz), (cx, cy, cz)] = self.corners.map(|corner| {
            let depth = corner[z] - from[z];
            let flat = |axis: usize| (corner[axis] - from[axis]) * step[z] - depth * step[axis];
            (flat(x), flat(y), depth / step[z])
        });
        let (least, most) = extremes(cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        // Seen edge on, the areas are rounding errors wherever on its line the triangle is, and
        // the distance to its plane is one too.
        let spans = |(low, high): (f64, f64)| low <= 0.0 && high >= 0.0;
        let around = spans(extremes(ax, bx, cx)) && spans(extremes(ay, by, cy));
        if !around || (least < 0.0) == (most > 0.0) {
            return None;
        }
        let (first, last) = extremes(az, bz, cz);
        self.plane.contact(sweep, lesser(greater(self.plane.fraction(sweep), first), last), reach)
    }

    /// Where a sphere first touches.
    pub fn bump(self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        self.touch(0.0, sweep, reach)
    }

    fn edges(&self) -> [Segment; 3] {
        let [a, b, c] = *self.corners;
        [Segment(a, b), Segment(b, c), Segment(c, a)]
    }

    /// Whether a point is straight in front of the triangle, or behind it.
    fn covers(&self, point: Vector) -> bool {
        self.edges()
            .iter()
            .all(|&Segment(a, b)| (b - a).cross(point - a).dot(self.plane.normal) >= 0.0)
    }
}

#[inline(always)]
fn extremes(a: f64, b: f64, c: f64) -> (f64, f64) {
    (lesser(lesser(a, b), c), greater(greater(a, b), c))
}

impl Core for Triangle<'_> {
    fn nearest(&self, point: Vector) -> Vector {
        if self.covers(point) {
            return self.plane.foot(point);
        }
        let [a, b, c] = self.edges().map(|edge| edge.nearest(point));
        let nearer = |a: Vector, b: Vector| {
            if (b - point).squared() < (a - point).squared() { b } else { a }
        };
        nearer(nearer(a, b), c)
    }

    fn entry(&self, sweep: &Sweep, radius: f64) -> Option<f64> {
        let (height, climb) = (self.plane.height(sweep.from), self.plane.normal.dot(sweep.step));
        let fraction = ((height.abs() - radius) / climb.abs()).max(0.0);
        if height * climb < 0.0 && self.covers(sweep.at(fraction)) {
            return Some(fraction);
        }
        earliest(self.edges().map(|edge| edge.entry(sweep, radius)))
    }
}
