//! Puts points on the mesh.

use std::ops::ControlFlow;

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
        let mut best = (Spot { polygon: NONE, at, height: point[1] }, f64::INFINITY);
        let consider = |polygon: u32, best: &mut (Spot, f64)| {
            let near = self.surface.nearest(polygon, at);
            let height = self.height(polygon, near);
            // Height within the walker counts for a little, so that of two floors the nearer wins.
            let above = point[1] - height;
            let vertical = if above < 0.0 {
                -above
            } else {
                above / 4.0 + (above - self.walker.height).max(0.0)
            };
            let amiss = (near - at).length() * self.frame.step + vertical;
            if (amiss, polygon) < (best.1, best.0.polygon) {
                *best = (Spot { polygon, at: near, height }, amiss);
            }
        };
        _ = self.index.locate_all_at_point_int(at.into(), |entry| {
            consider(entry.data, &mut best);
            ControlFlow::<()>::Continue(())
        });
        if best.0.at != at || best.1 > self.walker.sway() {
            for (entry, square) in self.index.nearest_neighbor_iter_with_distance_2(at.into()) {
                // The step to spare keeps rounding, and so the tree's shape, from settling a tie.
                if (square.sqrt() - 1.0) * self.frame.step > best.1 {
                    break;
                }
                consider(entry.data, &mut best);
            }
        }
        best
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
            let gap = goal.max(polygon.bounds[0]).min(polygon.bounds[1]) - goal;
            if gap.dot(gap) < least {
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
