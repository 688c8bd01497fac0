//! Triangles, which have two sides and no thickness.

use super::round::{Core, Segment, earliest};
use super::{Contact, Sweep};
use crate::vector::{Vector, greater, lesser};

/// The normal comes first, and so shares a cache line with the corner that is read with it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Triangle {
    normal: Vector,
    pub corners: [Vector; 3],
}

impl Triangle {
    /// There is none without an area.
    pub fn new(corners @ [a, b, c]: [Vector; 3]) -> Option<Self> {
        Some(Self { normal: (b - a).cross(c - a).unit()?, corners })
    }

    /// Where a point passes through the triangle's plane, for a ray that is known to be well
    /// inside its edges. Walls in one plane along the axes are at exactly one distance.
    #[inline(always)]
    pub fn cross(&self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        self.contact(sweep, self.fraction(sweep), reach)
    }

    /// Where a point passes through, by the watertight test of Woop, Benthin and Wald.
    ///
    /// A corner is projected along the ray in the same way for each triangle that has it, and an
    /// edge's area is exactly the opposite for the triangle on its other side. So a ray that is
    /// outside one of them is inside the next.
    pub fn pierce(&self, sweep: &Sweep, reach: f64) -> Option<Contact> {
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
        self.contact(sweep, lesser(greater(self.fraction(sweep), first), last), reach)
    }

    /// Where a sphere first touches.
    pub fn bump(&self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        self.touch(0.0, sweep, reach)
    }

    #[inline(always)]
    fn height(&self, point: Vector) -> f64 {
        self.normal.dot(point - self.corners[0])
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
        let (point, closing) = (sweep.at(fraction), self.normal.dot(sweep.step));
        let normal = self.normal * 1_f64.copysign(-closing);
        Some(Contact { fraction, point: point - self.normal * self.height(point), normal })
    }

    fn edges(&self) -> [Segment; 3] {
        let [a, b, c] = self.corners;
        [Segment(a, b), Segment(b, c), Segment(c, a)]
    }

    /// Whether a point is straight in front of the triangle, or behind it.
    fn covers(&self, point: Vector) -> bool {
        self.edges().iter().all(|&Segment(a, b)| (b - a).cross(point - a).dot(self.normal) >= 0.0)
    }
}

#[inline(always)]
fn extremes(a: f64, b: f64, c: f64) -> (f64, f64) {
    (lesser(lesser(a, b), c), greater(greater(a, b), c))
}

impl Core for Triangle {
    fn nearest(&self, point: Vector) -> Vector {
        if self.covers(point) {
            return point - self.normal * self.height(point);
        }
        let [a, b, c] = self.edges().map(|edge| edge.nearest(point));
        let nearer = |a: Vector, b: Vector| {
            if (b - point).squared() < (a - point).squared() { b } else { a }
        };
        nearer(nearer(a, b), c)
    }

    fn entry(&self, sweep: &Sweep, radius: f64) -> Option<f64> {
        let (height, climb) = (self.height(sweep.from), self.normal.dot(sweep.step));
        let fraction = ((height.abs() - radius) / climb.abs()).max(0.0);
        if height * climb < 0.0 && self.covers(sweep.at(fraction)) {
            return Some(fraction);
        }
        earliest(self.edges().map(|edge| edge.entry(sweep, radius)))
    }
}
