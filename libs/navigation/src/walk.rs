//! A walker's path, from the points that were asked for to the points that it goes through.

use dramaturg_geometry::Point;

use crate::locate::Spot;
use crate::path;
use crate::search::Trip;
use crate::{Floor, Outcome, Path, PathError, Pathfinder};

impl Pathfinder {
    /// The shortest way across a floor. Either end may be anywhere from a walker's feet to its head.
    pub fn walk(&mut self, floor: &Floor<'_>, from: Point, to: Point) -> Result<Path, PathError> {
        if !path::in_range(&[from, to]) {
            return Err(PathError::NotFinite);
        }
        let (mesh, surface) = (floor.mesh, floor.surface());
        // What was not moved comes back as it was given, to the last bit.
        let point = |spot: &Spot, asked: Point| {
            if spot.at == mesh.frame.plan(asked) {
                [asked[0], spot.height, asked[2]]
            } else {
                mesh.frame.point(spot.at, spot.height)
            }
        };

        let (standing, amiss) = mesh.locate(from);
        if amiss > mesh.walker.height + 2.0 * mesh.walker.radius {
            return Err(PathError::StartOffMesh);
        }
        let mut points = Vec::with_capacity(16);
        points.push(point(&standing, from));
        let start = match floor.uncovered(standing) {
            Some(start) => start,
            None => {
                let clear = floor
                    .escape(standing, &mut self.search.sight)
                    .ok_or(PathError::StartBlocked)?;
                points.push(point(&clear, from));
                clear
            }
        };

        let (goal, mut outcome) = floor.destination(start, to);
        let trip = Trip { floor, start: start.eye(surface), goal: goal.eye(surface) };
        let arrived = self.search.run(trip, self.budget);
        if !arrived {
            outcome = Outcome::OutOfBudget;
        }
        let end = arrived.then(|| point(&goal, to));
        self.profile.lay(floor, &mut self.search, start, end, &mut points);
        Ok(Path::new(points, outcome))
    }
}

impl Floor<'_> {
    /// Where a walker from `start` will end up.
    fn destination(&self, start: Spot, to: Point) -> (Spot, Outcome) {
        let (mesh, surface) = (self.mesh, self.surface());
        let island = |spot: &Spot| surface.polygon(spot.polygon).island;
        let (under, _) = mesh.locate(to);
        if !mesh.touches(&under, to) {
            return (mesh.approach(surface, start, mesh.frame.plan(to), to[1]), Outcome::Partial);
        }
        match self.uncovered(under) {
            Some(goal) if island(&goal) == island(&start) => (goal, Outcome::Complete),
            _ => {
                (mesh.approach(surface, start, mesh.frame.plan(to), under.height), Outcome::Partial)
            }
        }
    }
}
