//! The room that one flier has.

use dramaturg_geometry::{Bounds, Point, Space};

use crate::path::distance;

/// Halvings that bring a flier up to a surface: to a millionth of the way.
const HALVINGS: usize = 20;

pub(super) struct Air<'a> {
    pub space: &'a Space<'a>,
    pub radius: f64,
    pub bounds: Bounds,
    /// So far.
    pub sweeps: u64,
}

pub(super) fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1, 2].map(|i| a[i] + (b[i] - a[i]) * share)
}

impl Air<'_> {
    /// The longest of the bounds.
    pub fn side(&self) -> f64 {
        (0..3).map(|i| self.bounds.max[i] - self.bounds.min[i]).fold(0.0, f64::max)
    }

    pub fn confine(&self, point: Point) -> Point {
        [0, 1, 2].map(|i| point[i].clamp(self.bounds.min[i], self.bounds.max[i]))
    }

    /// Whether a sphere can rest at a point.
    pub fn holds(&mut self, point: Point, radius: f64) -> bool {
        self.sweep(point, point, radius)
    }

    pub fn clear(&mut self, from: Point, to: Point) -> bool {
        self.sweep(from, to, self.girth())
    }

    /// Two legs of no width that met on a wall would each be clear, and go through it.
    pub fn girth(&self) -> f64 {
        self.radius.max(self.side() * 1e-5)
    }

    fn sweep(&mut self, from: Point, to: Point, radius: f64) -> bool {
        self.sweeps += 1;
        self.space.passable(from, to, radius, &[]) == Ok(true)
    }

    /// The point itself if the flier fits there, or else the nearest in plain sight of it that is within
    /// twice the radius. Of two sides of a surface, it takes that of `toward`.
    pub fn free_near(&mut self, point: Point, toward: Point) -> Option<Point> {
        if self.clear(point, point) {
            return Some(point);
        }
        (1..=16).find_map(|eighths| {
            let reach = self.girth() * (f64::from(eighths) + 0.01) / 8.0;
            let ways = (0..27)
                .map(|n| [n % 3, n / 3 % 3, n / 9].map(|step| f64::from(step - 1)))
                .filter(|&way| way != [0.0; 3]);
            let moved =
                |way: Point| [0, 1, 2].map(|i| point[i] + way[i] * reach / distance(way, [0.0; 3]));
            let mut tries: Vec<Point> = ways.map(|way| self.confine(moved(way))).collect();
            tries.sort_by(|&a, &b| distance(a, toward).total_cmp(&distance(b, toward)));
            tries.into_iter().find(|&near| {
                self.clear(near, near) && self.space.occluded(point, near, &[]) == Ok(false)
            })
        })
    }

    /// Comes as near to a goal as one leg can: straight at it, and then sliding along each axis.
    pub fn creep(&mut self, from: Point, goal: Point) -> Point {
        let goal = self.confine(goal);
        let mut reached = self.advance(from, from, goal);
        for axis in 0..3 {
            let mut aim = reached;
            aim[axis] = goal[axis];
            reached = self.advance(from, reached, aim);
        }
        reached
    }

    /// How far the end of a leg from `from` can be moved towards `aim`.
    fn advance(&mut self, from: Point, mut end: Point, mut aim: Point) -> Point {
        if self.clear(from, aim) {
            return aim;
        }
        for _ in 0..HALVINGS {
            let middle = between(end, aim, 0.5);
            // Stopping just short leaves room to start from there again.
            if self.sweep(from, middle, self.girth() * 1.001) {
                end = middle;
            } else {
                aim = middle;
            }
        }
        end
    }
}
