//! Lays a path that was found in the plan on to the floor, with a point wherever the slope changes.

use dramaturg_geometry::Point;

use crate::Floor;
use crate::locate::Spot;
use crate::plan::{self, CELL};
use crate::relief::{Leg, Station};
use crate::search::Search;
use crate::sight::{Eye, Mark, Sight};

/// In steps of the lattice. A leg shorter than this is only rounding.
const SHORTEST: f64 = 0.05;

#[derive(Default)]
pub(crate) struct Profile {
    trail: Vec<u32>,
    stations: Vec<Station>,
    kept: Vec<usize>,
}

impl Profile {
    /// Adds the points that follow `start`. `end` stands for the last turn, unless that is a corner.
    pub fn lay(
        &mut self,
        floor: &Floor,
        search: &mut Search,
        start: Spot,
        end: Option<Point>,
        points: &mut Vec<Point>,
    ) {
        let (mesh, surface) = (floor.mesh, floor.surface());
        let level = surface.level[surface.polygon(start.polygon).island as usize];
        let mut height = start.height;
        for pair in search.turns.windows(2) {
            let [from, to] = [pair[0], pair[1]];
            let next = match (to.on, end) {
                (Mark::Corner(corner), _) => {
                    let polygon =
                        surface.polygon(surface.edge(surface.corner(corner).edge).polygon);
                    mesh.frame.point(to.at, mesh.relief.height(polygon.patch, to.at))
                }
                (Mark::Polygon(_), end) => {
                    end.expect("only a search that arrived ends off a corner")
                }
            };
            let (along, heights) = (to.at - from.at, [height, next[1]]);
            height = next[1];
            if along.size() < SHORTEST {
                continue;
            }
            // A leg no longer than the ramp that is made of a step has no room for another point.
            let inset = mesh.radius().max(CELL) / along.length();
            if !level && inset < 0.5 {
                let leg = Leg { from: from.at, along, inset };
                self.survey(floor, &mut search.sight, &leg, [from, to], heights);
                let stations = self.kept.iter().map(|&i| self.stations[i]);
                points.extend(stations.map(|station| {
                    mesh.frame.point(from.at + along * station.share, station.height)
                }));
            }
            points.push(next);
        }
    }

    /// Takes the heights along a leg, and keeps those that it must pass through.
    fn survey(
        &mut self,
        floor: &Floor,
        sight: &mut Sight,
        leg: &Leg,
        [from, to]: [Eye; 2],
        heights: [f64; 2],
    ) {
        let (mesh, surface) = (floor.mesh, floor.surface());
        self.kept.clear();
        let sighting = sight.aim(surface, from, to);
        debug_assert!(sighting.is_some(), "the search saw along this leg");
        let Some(sighting) = sighting else { return };
        self.trail.clear();
        self.trail.extend(sight.trail(sighting));

        self.stations.clear();
        self.stations.push(Station { share: 0.0, height: heights[0] });
        let crossings = self.trail.iter().rev().map(|&entry| {
            let [a, b] = surface.ends(entry);
            (
                surface.edge(surface.edge(entry).twin).polygon,
                (a - leg.from).cross(b - a) / leg.along.cross(b - a),
            )
        });
        let mut begin = 0.0;
        for (polygon, share) in crossings.chain([(sighting.polygon, 1.0)]) {
            let end = share.max(begin).min(1.0);
            mesh.relief.follow(
                surface.polygon(polygon).patch,
                leg,
                [begin, end],
                &mut self.stations,
            );
            begin = end;
        }
        self.stations.push(Station { share: 1.0, height: heights[1] });

        let stray = |i: usize, ends: [usize; 2]| {
            let (station, [a, b]) = (self.stations[i], ends.map(|end| self.stations[end]));
            (a.height + (b.height - a.height) * (station.share - a.share) / (b.share - a.share)
                - station.height)
                .abs()
        };
        plan::thin_out([0, self.stations.len() - 1], mesh.walker.sway(), stray, |i| {
            self.kept.push(i)
        });
        self.kept.sort_unstable();
    }
}
