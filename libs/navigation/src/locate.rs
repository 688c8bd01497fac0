//! Puts points on the mesh.

use dramaturg_geometry::Point;

use crate::plan::{CELL, Xz};
use crate::sight::{Eye, Mark};
use crate::surface::Surface;
use crate::{NONE, NavMesh};

/// In steps of the lattice: well above rounding, and far below anything that shows.
const INSIDE: f64 = 1e-5;

/// A point in or on a polygon.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub polygon: u32,
    pub at: Xz,
    pub height: f64,
}

impl Spot {
    /// Moves it just clear of its polygon's sides, from where all of them can be seen.
    pub fn eye(&self, surface: &Surface) -> Eye {
        let sides = || surface.ring(self.polygon).map(|edge| surface.ends(edge));
        let clear = |at: Xz| sides().all(|[a, b]| (b - a).cross(at - a) > INSIDE * (b - a).size());
        let mut at = self.at;
        if !clear(at) {
            let (sum, count) =
                sides().fold((Xz::default(), 0.0), |(sum, count), [a, _]| (sum + a, count + 1.0));
            let inwards = sum * (1.0 / count) - at;
            let mut tries = [1e-7, 1e-5, 1e-3, 1e-1].into_iter().map(|share| at + inwards * share);
            at = tries.find(|&at| clear(at)).unwrap_or(at + inwards);
        }
        Eye { at, on: Mark::Polygon(self.polygon) }
    }
}

impl NavMesh {
    /// Where a walker stands who has `point` somewhere between its feet and its head, or failing that the
    /// nearest such place; and how far amiss that is, in the scene's unit.
    pub(crate) fn locate(&self, point: Point) -> (Spot, f64) {
        let at = self.frame.plan(point);
        let on = |polygon: u32, near: Xz| {
            let spot = Spot { polygon, at: near, height: self.height(polygon, near) };
            (spot, (near - at).length() * self.frame.step + self.amiss(point[1] - spot.height))
        };
        let mut best = (Spot { polygon: NONE, at, height: point[1] }, f64::INFINITY);
        for &polygon in self.index.at(at).iter().filter(|&&polygon| self.surface.holds(polygon, at))
        {
            let found = on(polygon, at);
            if found.1 <= self.walker.sway() {
                return found;
            } else if found.1 < best.1 {
                best = found;
            }
        }
        // In steps of the lattice: all that is this near in the plan has been looked at.
        let mut reach = 0.0;
        while reach < best.1 / self.frame.step {
            reach = (best.1 / self.frame.step).min(self.index.side() + 4.0 * reach);
            for polygon in self.index.near([at - Xz::new(reach, reach), at + Xz::new(reach, reach)])
            {
                let within = reach.min(best.1 / self.frame.step);
                if self.surface.polygon(polygon).squared_gap(at) <= within * within {
                    let found = on(polygon, self.surface.nearest(polygon, at));
                    if found.1 < best.1 {
                        best = found;
                    }
                }
            }
        }
        best
    }

    /// What it counts against a floor that a point is so far above it. Height within the walker counts for
    /// a little, so that of two floors the nearer wins.
    fn amiss(&self, above: f64) -> f64 {
        if above < 0.0 { -above } else { above / 4.0 + (above - self.walker.height).max(0.0) }
    }

    /// Whether a walker on `spot` has come to `point`. It has if the point is on a wall that it is next to.
    pub(crate) fn touches(&self, spot: &Spot, point: Point) -> bool {
        let (height, slack) = (self.walker.height, self.walker.climb.max(self.walker.height / 4.0));
        (self.frame.plan(point) - spot.at).length() <= 2.0 * self.radius().max(CELL)
            && (-slack..=height + slack).contains(&(point[1] - spot.height))
    }

    /// The point of `start`'s island that is nearest to a goal.
    pub(crate) fn approach(&self, surface: &Surface, start: Spot, goal: Xz, height: f64) -> Spot {
        let square = |spot: &Spot| {
            let rise = (spot.height - height) / self.frame.step;
            (spot.at - goal).dot(spot.at - goal) + rise * rise
        };
        let island = surface.polygon(start.polygon).island;
        let (mut best, mut least) = (start, square(&start));
        for (id, polygon) in
            (0..).zip(&surface.polygons).filter(|(_, polygon)| polygon.island == island)
        {
            if polygon.squared_gap(goal) < least {
                let at = surface.nearest(id, goal);
                let spot = Spot { polygon: id, at, height: self.relief.height(polygon.patch, at) };
                if square(&spot) < least {
                    (best, least) = (spot, square(&spot));
                }
            }
        }
        best
    }
}
