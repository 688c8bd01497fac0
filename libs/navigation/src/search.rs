//! The shortest way between two points of an island, by A* over the corners that it may turn at.

use crate::graph::Link;
use crate::landmarks::Bearings;
use crate::plan::Xz;
use crate::queue::Queue;
use crate::sight::{Cone, Eye, Mark, Sight};
use crate::surface::{Hand, Surface};
use crate::{Floor, NONE};

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The search that the rest is about, so that nothing needs clearing between two.
    search: u32,
    /// The best way so far: the corner before, the link from there, and its length from the start.
    before: u32,
    link: Link,
    length: f64,
    sees_goal: bool,
    queued: bool,
}

/// What stays the same through one search.
#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub floor: &'a Floor<'a>,
    pub start: Eye,
    pub goal: Eye,
}

impl Trip<'_> {
    fn to_goal(self, corner: u32) -> f64 {
        (self.floor.surface().corner(corner).at - self.goal.at).length()
    }
}

#[derive(Default)]
struct Frontier {
    number: u32,
    visits: Vec<Visit>,
    queue: Queue,
}

#[derive(Default)]
pub(crate) struct Search {
    pub sight: Sight,
    /// The points that the path turns at, with both its ends.
    pub turns: Vec<Eye>,
    frontier: Frontier,
    seen: Vec<u32>,
}

impl Search {
    /// Finds the turns, and says if it did so within the budget. If not, they end at the corner that came
    /// nearest to the goal.
    pub fn run(&mut self, trip: Trip, budget: u64) -> bool {
        self.sight.steps = 0;
        let (mut last, arrived) = match self.sight.aim(trip.floor.surface(), trip.start, trip.goal)
        {
            Some(_) => (NONE, true),
            None => self.explore(trip, budget),
        };
        self.turns.clear();
        self.turns.extend(arrived.then_some(trip.goal));
        while last != NONE {
            self.turns.push(Eye::corner(trip.floor.surface(), last));
            last = self.frontier.visits[last as usize].before;
        }
        self.turns.push(trip.start);
        self.turns.reverse();
        arrived
    }

    /// Gives the last corner, and whether the goal is in view of it.
    fn explore(&mut self, trip: Trip, budget: u64) -> (u32, bool) {
        let (surface, Trip { start, goal, .. }) = (trip.floor.surface(), trip);
        self.frontier.begin(surface);
        self.look_round(trip, goal);
        for &corner in &self.seen {
            self.frontier.visit(corner).sees_goal = true;
        }
        let bearings = self.bearings(trip);
        self.look_round(trip, start);
        let links = self.seen.iter().filter_map(|&to| Link::new(surface, start, to));
        self.frontier.follow(trip, &bearings, (NONE, 0.0), links);

        let mut nearest = ((goal.at - start.at).length(), NONE);
        while let Some((_, corner)) = self.frontier.queue.pop()
            && self.sight.steps < budget
        {
            let visit = self.frontier.visits[corner as usize];
            if !std::mem::take(&mut self.frontier.visits[corner as usize].queued) {
                continue;
            }
            // Nothing else promises less, and from here the promise is the straight line itself.
            if visit.sees_goal {
                return (corner, true);
            }
            if trip.to_goal(corner) < nearest.0 {
                nearest = (trip.to_goal(corner), corner);
            }
            if let Some(graph) = trip.floor.graph() {
                self.sight.steps += 1;
                self.frontier.follow(
                    trip,
                    &bearings,
                    (corner, visit.length),
                    graph.onward(&visit.link),
                );
            } else {
                let came_from =
                    surface.corners.get(visit.before as usize).map_or(start.at, |before| before.at);
                let eye = Eye::corner(surface, corner);
                self.sight.corners(
                    surface,
                    eye,
                    Some(tight(surface, &visit.link, came_from)),
                    &mut self.seen,
                );
                let links = self.seen.iter().filter_map(|&to| Link::new(surface, eye, to));
                self.frontier.follow(trip, &bearings, (corner, visit.length), links);
            }
        }
        (nearest.1, false)
    }

    /// Obstacles make no way shorter, so the baked mesh's landmarks serve with them too. With none, it takes
    /// the corners that were last seen, which must be the goal's.
    fn bearings<'a>(&mut self, Trip { floor, goal, .. }: Trip<'a>) -> Option<Bearings<'a>> {
        let (baked, landmarks) = (&floor.mesh.surface, &floor.mesh.graph.as_ref()?.landmarks);
        if floor.graph().is_none() {
            self.sight.corners(baked, goal.uncut(floor.surface()), None, &mut self.seen);
        }
        let last_leg =
            |&corner: &u32| (corner, (baked.corner(corner).at - goal.at).length() as f32);
        Some(landmarks.bearings(self.seen.iter().map(last_leg)))
    }

    /// Finds the corners in view of one end: at least, those that a path from it could turn at.
    fn look_round(&mut self, trip: Trip, end: Eye) {
        match (trip.floor.graph(), end.on) {
            (Some(graph), Mark::Polygon(polygon)) => {
                graph.first_turns(polygon, end.at, &mut self.seen)
            }
            _ => self.sight.corners(trip.floor.surface(), end, None, &mut self.seen),
        }
    }
}

impl Frontier {
    fn begin(&mut self, surface: &Surface) {
        if self.number == u32::MAX {
            self.number = 0;
            self.visits.clear();
        }
        self.number += 1;
        self.visits.resize(self.visits.len().max(surface.corners.len()), Visit::default());
        self.queue.clear();
    }

    fn visit(&mut self, corner: u32) -> &mut Visit {
        let visit = &mut self.visits[corner as usize];
        if visit.search != self.number {
            *visit = Visit { search: self.number, length: f64::INFINITY, ..Visit::default() };
        }
        visit
    }

    fn follow(
        &mut self,
        trip: Trip,
        bearings: &Option<Bearings>,
        (from, so_far): (u32, f64),
        links: impl Iterator<Item = Link>,
    ) {
        for link in links {
            let length = so_far + f64::from(link.length);
            let visit = self.visit(link.to);
            if length < visit.length {
                (visit.before, visit.link, visit.length, visit.queued) = (from, link, length, true);
                let by_landmarks = bearings
                    .as_ref()
                    .zip(trip.floor.baked_corner(link.to))
                    .map_or(0.0, |(bearings, corner)| bearings.at_least(corner));
                self.queue
                    .push(length as f32 + by_landmarks.max(trip.to_goal(link.to) as f32), link.to);
            }
        }
    }
}

/// The headings in which a path stays tight round a corner: from straight on, round to the wall.
fn tight(surface: &Surface, arrival: &Link, came_from: Xz) -> Cone {
    let corner = surface.corner(arrival.to);
    let (any, straight_on) = (corner.headings(arrival.hand), Cone::along(corner.at - came_from));
    match arrival.hand {
        Hand::Right => Cone { left: straight_on.left, ..any },
        Hand::Left => Cone { right: straight_on.right, ..any },
    }
}
