//! Lays a path that was found in the plan on to the floor, with a point wherever the slope changes.

use dramaturg_geometry::Point;

use crate::Floor;
use crate::locate::Spot;
use crate::plan::CELL;
use crate::relief::ABREAST;
use crate::search::Search;
use crate::sight::{Eye, Mark, Sight};

/// In steps of the lattice. A leg shorter than this is only rounding.
const SHORTEST: f64 = 0.05;

/// A height, some share of the way along a leg.
#[derive(Clone, Copy)]
struct Station {
    share: f64,
    height: f64,
}

#[derive(Default)]
pub(crate) struct Profile {
    trail: Vec<u32>,
    stations: Vec<Station>,
    /// The patch of each station but the first and the last.
    patches: Vec<u32>,
    /// The stations that are to be kept, nearest last, while those before them are settled.
    ahead: Vec<usize>,
    kept: Vec<Station>,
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
            // Heights are taken a walker's width apart, so a step becomes a ramp of that length.
            let stride = 2.0 * mesh.radius().max(CELL) / along.length();
            if !level && stride < 1.0 {
                self.survey(floor, &mut search.sight, [from, to], heights, stride);
                points.extend(self.kept.iter().map(|station| {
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
        [from, to]: [Eye; 2],
        heights: [f64; 2],
        stride: f64,
    ) {
        let (mesh, surface) = (floor.mesh, floor.surface());
        self.kept.clear();
        let sighting = sight.aim(surface, from, to);
        debug_assert!(sighting.is_some(), "the search saw along this leg");
        let Some(sighting) = sighting else { return };
        self.trail.clear();
        self.trail.extend(sight.trail(sighting));

        self.stations.clear();
        self.patches.clear();
        self.stations.push(Station { share: 0.0, height: heights[0] });
        let along = to.at - from.at;
        let crossings = self.trail.iter().rev().map(|&entry| {
            let [a, b] = surface.ends(entry);
            (
                surface.edge(surface.edge(entry).twin).polygon,
                (a - from.at).cross(b - a) / along.cross(b - a),
            )
        });
        let mut share = stride / 2.0;
        for (polygon, leaves) in crossings.chain([(sighting.polygon, 1.0)]) {
            let (patch, leaves) = (surface.polygon(polygon).patch, leaves.min(1.0));
            while share < leaves {
                self.stations.push(Station { share, height: 0.0 });
                self.patches.push(patch);
                // A plane needs only a height near each end.
                share = if mesh.relief.is_plane(patch) {
                    (share + stride).max(leaves - stride / 2.0)
                } else {
                    share + stride
                };
            }
        }
        self.patches.resize(self.patches.len().next_multiple_of(ABREAST), 0);
        let batches = self.stations[1..].chunks_mut(ABREAST).zip(self.patches.as_chunks_mut().0);
        for (stations, patches) in batches {
            let place = |station: &Station| from.at + along * station.share;
            let places =
                std::array::from_fn(|at| place(&stations[at.min(stations.len() - 1)]).into());
            let first = patches[0];
            patches[stations.len()..].fill(first);
            mesh.relief.descend(patches, &places);
            for (station, &patch) in stations.iter_mut().zip(&*patches) {
                station.height = mesh.relief.height(patch, place(station));
            }
        }
        self.stations.push(Station { share: 1.0, height: heights[1] });
        self.thin_out(mesh.walker.sway());
    }

    /// Douglas and Peucker's simplification: keeps stations until none is further than `sway` from the path.
    fn thin_out(&mut self, sway: f64) {
        let mut from = 0;
        self.ahead.push(self.stations.len() - 1);
        while let Some(&to) = self.ahead.last() {
            let [a, b] = [self.stations[from], self.stations[to]];
            let slope = (b.height - a.height) / (b.share - a.share);
            let mut furthest = (sway, None);
            for (i, station) in self.stations[..to].iter().enumerate().skip(from + 1) {
                let stray = (a.height + slope * (station.share - a.share) - station.height).abs();
                if stray > furthest.0 {
                    furthest = (stray, Some(i));
                }
            }
            if let (_, Some(i)) = furthest {
                self.ahead.push(i);
            } else {
                self.ahead.pop();
                self.kept.push(b);
                from = to;
            }
        }
        // The leg's own end.
        self.kept.pop();
    }
}
