//! The part of the plan that a body keeps a walker's centre out of.

use dramaturg_geometry::Outline;

use crate::NavMesh;
use crate::plan::{self, Xz};

/// Twelve sides are at most 3.5% wider than a circle, and four of them lie along a box's own.
const SIDES: usize = 12;
const COS_30: f64 = 0.866_025_403_784_438_6;

/// The half of the plan in which `at.dot(normal)` is at most `offset`.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    normal: Xz,
    offset: f64,
}

impl Side {
    pub fn beyond(&self, at: Xz) -> f64 {
        at.dot(self.normal) - self.offset
    }
}

/// A convex polygon round a body as seen from above, grown by the walker's radius.
pub(crate) struct Footprint {
    pub sides: [Side; SIDES],
    pub bounds: [Xz; 2],
    bottom: f64,
    top: f64,
}

impl Footprint {
    pub fn new(mesh: &NavMesh, outline: &Outline) -> Self {
        let hull = hull(outline.points.iter().map(|&point| mesh.frame.plan(point)).collect());
        // The step to spare gives a flat door some thickness, even for a walker with no radius.
        let margin = outline.radius / mesh.frame.step + mesh.radius() + 1.0;
        let longest =
            plan::sides(&hull).map(|[a, b]| b - a).max_by(|a, b| a.dot(*a).total_cmp(&b.dot(*b)));
        let mut normal =
            longest.filter(|along| along.size() > 1.0).map_or(Xz::new(1.0, 0.0), Xz::unit);
        let sides = [(); SIDES].map(|()| {
            normal = normal * COS_30 + normal.left() * 0.5;
            let reach = hull.iter().map(|at| at.dot(normal)).fold(f64::NEG_INFINITY, f64::max);
            Side { normal, offset: reach + margin }
        });
        // Sides that are 30° apart meet here.
        let corners = plan::sides(&sides)
            .map(|[a, b]| (a.normal * b.offset - b.normal * a.offset).left() * 2.0);
        let heights = || outline.points.iter().map(|point| point[1]);
        Self {
            bounds: plan::bounds(corners),
            sides,
            bottom: heights().fold(f64::INFINITY, f64::min) - outline.radius,
            top: heights().fold(f64::NEG_INFINITY, f64::max) + outline.radius,
        }
    }

    /// Whether the body is too high to step over, and too low to pass under, from a floor at `height`.
    pub fn obstructs(&self, mesh: &NavMesh, height: f64) -> bool {
        self.top > height + mesh.walker.climb && self.bottom < height + mesh.walker.height
    }

    /// Whether a centre that goes from outside the body itself to `to` would enter it.
    pub fn is_entered(&self, mesh: &NavMesh, from: Xz, to: Xz) -> bool {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for side in &self.sides {
            let [first, last] = [from, to].map(|at| side.beyond(at) + mesh.radius());
            match (first > 0.0, last > 0.0) {
                (true, true) => return false,
                (true, false) => enters = enters.max(first / (first - last)),
                (false, true) => leaves = leaves.min(first / (first - last)),
                (false, false) => {}
            }
        }
        enters > 0.0 && enters <= leaves
    }
}

/// The convex hull, by Andrew's monotone chain.
fn hull(mut places: Vec<Xz>) -> Vec<Xz> {
    places.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.z.total_cmp(&b.z)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let begin = hull.len();
        for &at in &places {
            while let [.., a, b] = hull[begin..]
                && Xz::cross(b - a, at - b) <= 0.0
            {
                hull.pop();
            }
            hull.push(at);
        }
        places.reverse();
    }
    hull
}
