//! The shortest way between two points of an island, by A* over the corners that it may turn at.

use crate::NONE;
use crate::graph::{self, Graph, Link};
use crate::plan::Xz;
use crate::queue::Queue;
use crate::sight::{Cone, Eye, Sight};
use crate::surface::{Hand, Surface};

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The search that the rest is about, so that nothing needs clearing between two.
    search: u32,
    before: u32,
    /// From the start, by the best way so far.
    length: f64,
    /// What is left at the least, or less than 0 if that has not been worked out.
    left: f32,
    hand: Hand,
    sees_goal: bool,
    queued: bool,
}

#[derive(Default)]
pub(crate) struct Search {
    pub sight: Sight,
    /// The points that the path turns at, with both its ends.
    pub turns: Vec<Eye>,
    number: u32,
    visits: Vec<Visit>,
    queue: Queue,
    links: Vec<Link>,
}

impl Search {
    /// Finds the turns, and says if it did so within the budget. If not, they end at the corner that came
    /// nearest to the goal.
    pub fn run(
        &mut self,
        surface: &Surface,
        graph: Option<&Graph>,
        [start, goal]: [Eye; 2],
        budget: u64,
    ) -> bool {
        self.sight.steps = 0;
        self.turns.clear();
        if self.sight.aim(surface, start, goal).is_some() {
            self.turns.extend([start, goal]);
            return true;
        }
        self.begin(surface);
        let mut links = std::mem::take(&mut self.links);
        self.links_from(surface, goal, None, &mut links);
        for link in &links {
            self.visit(link.to).sees_goal = true;
        }
        let landmarks = graph.map(|graph| (graph, graph.bearings(&links)));
        let straight = |corner: u32| (surface.corner(corner).at - goal.at).length();
        let at_least = |corner: u32| {
            let by_landmarks = landmarks
                .as_ref()
                .map_or(0.0, |(graph, bearings)| graph.at_least(corner, bearings));
            by_landmarks.max(straight(corner) as f32)
        };
        self.links_from(surface, start, None, &mut links);
        self.follow(NONE, 0.0, &links, at_least);

        let (mut last, mut nearest, mut arrived) = (NONE, (start.at - goal.at).length(), false);
        while let Some((_, corner)) = self.queue.pop()
            && self.sight.steps < budget
        {
            let visit = self.visits[corner as usize];
            if !std::mem::take(&mut self.visits[corner as usize].queued) {
                continue;
            }
            // Nothing in the queue promises less, and from here the promise is the straight line itself.
            if visit.sees_goal {
                (last, arrived) = (corner, true);
                break;
            }
            if straight(corner) < nearest {
                (last, nearest) = (corner, straight(corner));
            }
            if let Some(graph) = graph {
                self.sight.steps += 1;
                self.follow(corner, visit.length, graph.links(corner, visit.hand), at_least);
            } else {
                let came_from =
                    surface.corners.get(visit.before as usize).map_or(start.at, |before| before.at);
                let cone = tight(surface, corner, visit.hand, came_from);
                self.links_from(surface, Eye::corner(surface, corner), Some(cone), &mut links);
                self.follow(corner, visit.length, &links, at_least);
            }
        }
        self.links = links;

        self.turns.extend(arrived.then_some(goal));
        while last != NONE {
            self.turns.push(Eye::corner(surface, last));
            last = self.visits[last as usize].before;
        }
        self.turns.push(start);
        self.turns.reverse();
        arrived
    }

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
            *visit = Visit {
                search: self.number,
                length: f64::INFINITY,
                left: -1.0,
                ..Visit::default()
            };
        }
        visit
    }

    fn links_from(
        &mut self,
        surface: &Surface,
        eye: Eye,
        cone: Option<Cone>,
        links: &mut Vec<Link>,
    ) {
        links.clear();
        graph::find_links(surface, &mut self.sight, eye, cone, links);
    }

    fn follow(&mut self, from: u32, so_far: f64, links: &[Link], at_least: impl Fn(u32) -> f32) {
        for link in links {
            let length = so_far + f64::from(link.length);
            let visit = self.visit(link.to);
            if length < visit.length {
                if visit.left < 0.0 {
                    visit.left = at_least(link.to);
                }
                (visit.length, visit.before, visit.hand, visit.queued) =
                    (length, from, link.hand, true);
                let promise = length as f32 + visit.left;
                self.queue.push(promise, link.to);
            }
        }
    }
}

/// The headings in which a path stays tight round a corner: from straight on, round to the wall.
fn tight(surface: &Surface, corner: u32, hand: Hand, came_from: Xz) -> Cone {
    let corner = surface.corner(corner);
    let (any, straight_on) = (corner.headings(hand), Cone::along(corner.at - came_from));
    match hand {
        Hand::Right => Cone { left: straight_on.left, ..any },
        Hand::Left => Cone { right: straight_on.right, ..any },
    }
}
