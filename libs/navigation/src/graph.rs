//! Which corners a tight path can go straight between, worked out once for a baked mesh; and distances
//! from landmarks, which tell a search far better than a straight line how much is left.

use crate::NONE;
use crate::queue::Queue;
use crate::sight::{Cone, Eye, Mark, Sight};
use crate::surface::{Hand, Surface};

const LANDMARKS: usize = 8;
/// Past either of these there is no graph, and each search looks about it as it goes. They hold the time
/// to load a mesh to a few seconds, and the graph to 100 MB.
const MAX_STEPS: u64 = 100_000_000;
const MAX_LINKS: usize = 8_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub to: u32,
    pub length: f32,
    /// On arrival.
    pub hand: Hand,
}

/// Adds the links that leave a corner within a cone.
pub(crate) fn find_links(
    surface: &Surface,
    sight: &mut Sight,
    eye: Eye,
    cone: Option<Cone>,
    links: &mut Vec<Link>,
) {
    sight.look(surface, eye, cone, |mark| {
        if let Mark::Corner(to) = mark {
            let corner = surface.corner(to);
            let heading = corner.at - eye.at;
            if let Some(hand) = corner.hand(heading) {
                links.push(Link { to, length: heading.length() as f32, hand });
            }
        }
        false
    });
}

pub(crate) struct Graph {
    /// Where the links of each corner begin: those that leave with the wall on the right, and then the rest.
    starts: Vec<u32>,
    links: Vec<Link>,
    /// For each corner, from the landmarks of its own island.
    distances: Vec<[f32; LANDMARKS]>,
}

/// For each landmark, the least and greatest distance at which a corner might be no way from a goal.
pub(crate) struct Bearings {
    least: [f32; LANDMARKS],
    most: [f32; LANDMARKS],
}

impl Graph {
    pub fn new(surface: &Surface) -> Option<Self> {
        let mut graph = Self { starts: vec![0], links: Vec::new(), distances: Vec::new() };
        let (mut sight, mut links) = (Sight::default(), Vec::new());
        for (id, corner) in (0..).zip(&surface.corners) {
            for hand in [Hand::Right, Hand::Left] {
                find_links(
                    surface,
                    &mut sight,
                    Eye::corner(surface, id),
                    Some(corner.headings(hand)),
                    &mut links,
                );
                links.sort_by_key(|link| link.to);
                links.dedup_by_key(|link| link.to);
                graph.links.append(&mut links);
                graph.starts.push(graph.links.len() as u32);
            }
            if sight.steps > MAX_STEPS || graph.links.len() > MAX_LINKS {
                return None;
            }
        }
        graph.place_landmarks(surface);
        Some(graph)
    }

    pub fn links(&self, corner: u32, hand: Hand) -> &[Link] {
        let list = 2 * corner as usize + hand as usize;
        &self.links[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// `last` has the links from the goal.
    pub fn bearings(&self, last: &[Link]) -> Bearings {
        let mut bearings =
            Bearings { least: [f32::INFINITY; LANDMARKS], most: [f32::NEG_INFINITY; LANDMARKS] };
        for link in last {
            for (i, distance) in self.distances[link.to as usize].into_iter().enumerate() {
                bearings.least[i] = bearings.least[i].min(distance + link.length);
                bearings.most[i] = bearings.most[i].max(distance - link.length);
            }
        }
        bearings
    }

    /// No way from a corner to the goal is shorter, by the triangle inequality.
    pub fn at_least(&self, corner: u32, goal: &Bearings) -> f32 {
        let distances = &self.distances[corner as usize];
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        let bounds: [f32; LANDMARKS] = std::array::from_fn(|i| {
            greater(goal.least[i] - distances[i], distances[i] - goal.most[i])
        });
        bounds.into_iter().fold(0.0, greater)
    }

    /// Puts each landmark of an island as far as it can be from those before.
    fn place_landmarks(&mut self, surface: &Surface) {
        let count = surface.corners.len();
        let furthest = |distances: &[f32]| {
            let mut chosen = vec![NONE; surface.level.len()];
            for (id, corner) in surface.corners.iter().enumerate() {
                let best =
                    &mut chosen[surface.polygon(surface.edge(corner.edge).polygon).island as usize];
                if distances.get(*best as usize).is_none_or(|&most| distances[id] > most) {
                    *best = id as u32;
                }
            }
            chosen
        };
        self.distances = vec![[0.0; LANDMARKS]; count];
        let mut nearest = self.spread(&furthest(&vec![0.0; count]));
        for landmark in 0..LANDMARKS {
            for (id, distance) in self.spread(&furthest(&nearest)).into_iter().enumerate() {
                self.distances[id][landmark] = distance;
                nearest[id] = if landmark == 0 { distance } else { nearest[id].min(distance) };
            }
        }
    }

    /// Dijkstra's distances. Corners that no source reaches get 0, which bounds nothing wrongly.
    fn spread(&self, sources: &[u32]) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; self.distances.len()];
        let mut queue = Queue::default();
        for &source in sources.iter().filter(|&&source| source != NONE) {
            distances[source as usize] = 0.0;
            queue.push(0.0, source);
        }
        while let Some((distance, corner)) = queue.pop() {
            if distance > distances[corner as usize] {
                continue;
            }
            for link in
                [Hand::Right, Hand::Left].into_iter().flat_map(|hand| self.links(corner, hand))
            {
                if distance + link.length < distances[link.to as usize] {
                    distances[link.to as usize] = distance + link.length;
                    queue.push(distance + link.length, link.to);
                }
            }
        }
        distances
            .into_iter()
            .map(|distance| if distance.is_finite() { distance } else { 0.0 })
            .collect()
    }
}
