//! Paths through open space, for a sphere that swims or flies.
//!
//! Nothing is baked. An octree is opened where a search reaches, coarsely at first and more finely while
//! no way is found, and then the way is pulled tight. Every leg has been swept.

mod air;
mod octree;
mod tighten;

use dramaturg_geometry::{Bounds, Point, Space};

use self::air::Air;
use self::octree::Ending;
use crate::path::{self, distance};
use crate::{Outcome, Path, PathError, Pathfinder};

/// Steps of the budget for one sweep, which takes about that much longer than one step of a walk.
const SWEEP: u64 = 20;
/// Of the first octree.
const COARSEST: u32 = 4;
/// Of the last, whose cells are otherwise no larger than the radius.
const FINEST: u32 = 12;
/// Of the last, for a flier with no radius, which no size of cell would be sure to serve.
const FINEST_FOR_A_POINT: u32 = 7;

/// A sphere that goes anywhere that it fits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flier {
    /// 0 or more, in the scene's unit.
    pub radius: f64,
    /// What its centre stays within. If not given, that is the least box round the scene and both ends.
    pub bounds: Option<Bounds>,
}

impl Pathfinder {
    /// A short way through a scene and round its bodies, though not always the shortest.
    pub fn fly(
        &mut self,
        space: &Space<'_>,
        flier: &Flier,
        from: Point,
        to: Point,
    ) -> Result<Path, PathError> {
        if !path::in_range(&[from, to]) {
            return Err(PathError::NotFinite);
        }
        let bounds = flier.bounds.unwrap_or_else(|| {
            let scene = space.bounds().unwrap_or(Bounds { min: from, max: from });
            Bounds {
                min: [0, 1, 2].map(|i| scene.min[i].min(from[i]).min(to[i])),
                max: [0, 1, 2].map(|i| scene.max[i].max(from[i]).max(to[i])),
            }
        });
        let ordered = (0..3).all(|i| bounds.min[i] <= bounds.max[i]);
        if !(ordered
            && flier.radius >= 0.0
            && path::in_range(&[bounds.min, bounds.max, [flier.radius; 3]]))
        {
            return Err(PathError::BadFlier);
        }
        let mut air = Air { space, radius: flier.radius, bounds, sweeps: 0 };
        if air.confine(from) != from {
            return Err(PathError::StartBlocked);
        }
        let start = air.free_near(from, to).ok_or(PathError::StartBlocked)?;
        let goal = air.confine(to);
        let goal = air.free_near(goal, start).unwrap_or(goal);

        let (mut points, mut outcome) = route(&mut air, start, goal, self.budget / SWEEP);
        if points.last() != Some(&to) {
            points.push(air.creep(points[points.len() - 1], to));
            if outcome == Outcome::Complete {
                outcome = Outcome::Partial;
            }
        }
        tighten::tighten(&mut air, &mut points);
        points.insert(0, from);
        points.dedup();
        Ok(Path::new(points, outcome))
    }
}

fn route(air: &mut Air, start: Point, goal: Point, budget: u64) -> (Vec<Point>, Outcome) {
    if air.clear(start, goal) {
        return (vec![start, goal], Outcome::Complete);
    }
    let fine_enough = |&depth: &u32| air.side() / f64::from(1 << depth) <= air.radius;
    let finest = if air.radius > 0.0 {
        (COARSEST..FINEST).find(fine_enough).unwrap_or(FINEST)
    } else {
        FINEST_FOR_A_POINT
    };
    let short_by = |points: &[Point]| distance(points[points.len() - 1], goal);
    let mut best = vec![start];
    for depth in COARSEST..=finest {
        // A goal that is shut in a small room is soon found to be, from within. From outside, it takes a
        // search of all the rest.
        let share = air.sweeps + budget.saturating_sub(air.sweeps) / 8;
        match octree::search(air, depth, [goal, start], share) {
            (back, Ending::Arrived) => {
                return (back.into_iter().rev().collect(), Outcome::Complete);
            }
            (_, Ending::Exhausted) => {
                // All that is left is to come nearer than the last depth did.
                let from = air.creep(best[best.len() - 1], goal);
                let limit = budget.min(air.sweeps + budget / 64);
                best.extend(octree::search(air, depth, [from, goal], limit).0);
                if best.last() == Some(&goal) {
                    return (best, Outcome::Complete);
                }
            }
            (_, Ending::GaveUp) => {
                let (points, ending) = octree::search(air, depth, [start, goal], budget);
                if short_by(&points) < short_by(&best) {
                    best = points;
                }
                match ending {
                    Ending::Arrived => return (best, Outcome::Complete),
                    Ending::GaveUp => return (best, Outcome::OutOfBudget),
                    Ending::Exhausted => {}
                }
            }
        }
    }
    (best, Outcome::Partial)
}
