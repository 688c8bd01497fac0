//! What a query gives, and the memory that it works in.

use dramaturg_geometry::{MAX_COORDINATE, Point};

use crate::MAX_OBSTACLES;
use crate::profile::Profile;
use crate::search::Search;

/// About a second's work.
const BUDGET: u64 = 20_000_000;

/// A way to go, in straight legs.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// The start comes first, and for a walker is on the floor. It is alone if there is nowhere to go.
    pub points: Vec<Point>,
    /// Along the points, heights and all.
    pub length: f64,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Complete,
    /// The goal cannot be reached, and the path ends as near to it as can be.
    Partial,
    /// The search gave up, and the path ends as near as it had come. There may yet be a way.
    OutOfBudget,
}

/// Why there is no path at all, not even a partial one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    #[error("the start and the goal must be finite numbers, of at most {MAX_COORDINATE:e}")]
    NotFinite,
    #[error("the start is nowhere near a floor that the walker can stand on")]
    StartOffMesh,
    #[error("the start is wedged in an obstacle, or outside the bounds")]
    StartBlocked,
    #[error("there are more than {MAX_OBSTACLES} obstacles")]
    TooManyObstacles,
    #[error(
        "a flier's radius must be 0 or more, and its bounds finite, with the least corner first"
    )]
    BadFlier,
}

impl Path {
    pub(crate) fn new(points: Vec<Point>, outcome: Outcome) -> Self {
        let length = points.windows(2).fold(0.0, |sum, leg| sum + distance(leg[0], leg[1]));
        Self { points, length, outcome }
    }

    pub fn complete(&self) -> bool {
        self.outcome == Outcome::Complete
    }
}

pub(crate) fn distance(a: Point, b: Point) -> f64 {
    let (x, y, z) = (b[0] - a[0], b[1] - a[1], b[2] - a[2]);
    (x * x + y * y + z * z).sqrt()
}

pub(crate) fn in_range(points: &[Point]) -> bool {
    points.as_flattened().iter().all(|n| n.abs() <= MAX_COORDINATE)
}

/// Finds paths, on any mesh or in any scene. It keeps its memory from one to the next, so have one for
/// each thread.
pub struct Pathfinder {
    pub(crate) budget: u64,
    pub(crate) search: Search,
    pub(crate) profile: Profile,
}

impl Pathfinder {
    /// One that gives a path up after so many steps. A step is to look into a polygon or turn at a corner,
    /// and to sweep a flier through the scene takes 20.
    pub fn with_budget(steps: u64) -> Self {
        Self { budget: steps, search: Search::default(), profile: Profile::default() }
    }
}

impl Default for Pathfinder {
    fn default() -> Self {
        Self::with_budget(BUDGET)
    }
}
