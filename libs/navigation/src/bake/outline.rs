//! The loops that bound the triangles, and which of their vertices are needed.

use super::triangulation::{Triangulation, Vertex, next};
use crate::NONE;
use crate::plan::Xz;

pub(super) struct Outline {
    /// For each vertex that is on a loop, the one before it and the one after. The floor is on the left.
    links: Vec<[u32; 2]>,
    /// The one that came after it before any was taken out.
    drawn: Vec<u32>,
    /// How far the loops may stray from where they should be.
    tolerance: f64,
}

impl Outline {
    pub fn new(mesh: &Triangulation, tolerance: f64) -> Self {
        let mut links = vec![[NONE; 2]; mesh.vertices.len()];
        for edge in mesh.edges().filter(|&edge| mesh.twin(edge) == NONE) {
            let (from, to) = (mesh.start(edge), mesh.start(next(edge)));
            links[from as usize][1] = to;
            links[to as usize][0] = from;
        }
        Self { drawn: links.iter().map(|&[_, after]| after).collect(), links, tolerance }
    }

    /// The vertices on either side of one, if it is on a loop.
    pub fn beside(&self, vertex: u32) -> Option<[u32; 2]> {
        Some(self.links[vertex as usize]).filter(|&[before, _]| before != NONE)
    }

    pub fn remove(&mut self, vertex: u32) {
        if let Some([before, after]) = self.beside(vertex) {
            self.links[before as usize][1] = after;
            self.links[after as usize][0] = before;
        }
    }

    /// Whether taking a vertex out would bring its loop too near to a wall. That cannot be between two that
    /// are needed, but others may have to stay.
    pub fn would_encroach(&self, mesh: &Triangulation, vertex: u32) -> bool {
        let Some([before, after]) = self.beside(vertex) else { return false };
        let [a, b] = [before, after].map(|end| mesh.vertices[end as usize].at);
        let passed = std::iter::successors(Some(before), |&id| Some(self.drawn[id as usize]))
            .skip(1)
            .take_while(|&id| id != after);
        passed.map(|id| &mesh.vertices[id as usize]).any(|vertex| {
            (b - a).cross(vertex.at - a) > 0.0
                && vertex.at.distance_to([a, b]) + vertex.squeeze > self.tolerance
        })
    }

    /// Whether taking a vertex out would leave a wall with a tip so sharp that its sides might cross.
    /// No path could be told to go round that.
    pub fn would_sharpen(&self, mesh: &Triangulation, vertex: u32) -> bool {
        let Some([before, after]) = self.beside(vertex) else { return false };
        let run =
            [self.links[before as usize][0], before, vertex, after, self.links[after as usize][1]];
        let [a, b, c, d, e] = run.map(|vertex| mesh.vertices[vertex as usize].at);
        let juts = |[a, b, c]: [Xz; 3]| (b - a).cross(c - b) < 0.0;
        let doubles_back =
            |[a, b, c]: [Xz; 3]| (b - a).dot(c - b) < -16.0 * (b - a).cross(c - b).min(0.0).abs();
        let at_risk =
            |old: [Xz; 3], new: [Xz; 3]| (juts(old) || juts([b, c, d])) && doubles_back(new);
        at_risk([a, b, c], [a, b, d]) || at_risk([c, d, e], [b, d, e])
    }

    /// Marks the vertices that keep each loop near enough to where it should be.
    pub fn needed(&self, mesh: &Triangulation) -> Vec<bool> {
        let mut needed = vec![false; self.links.len()];
        let mut done: Vec<bool> = self.links.iter().map(|&[before, _]| before == NONE).collect();
        for first in 0..self.links.len() {
            let onward = std::iter::successors(Some(first), |&vertex| {
                Some(self.links.get(vertex)?[1] as usize)
            });
            let ring: Vec<usize> =
                onward.take_while(|&vertex| !std::mem::replace(&mut done[vertex], true)).collect();
            if !ring.is_empty() {
                let vertices: Vec<&Vertex> =
                    ring.iter().map(|&vertex| &mesh.vertices[vertex]).collect();
                straighten(&vertices, self.tolerance)
                    .into_iter()
                    .for_each(|i| needed[ring[i]] = true);
            }
        }
        needed
    }
}

/// Which vertices of a loop to keep: three at least.
fn straighten(ring: &[&Vertex], tolerance: f64) -> Vec<usize> {
    let count = ring.len();
    let at = |i: usize| ring[i % count].at;
    let stray = |i: usize, ends: [usize; 2]| at(i).distance_to(ends.map(at));
    let furthest = |ends: [usize; 2]| {
        let others = (0..count).filter(|i| !ends.contains(i));
        others
            .max_by(|&i, &j| stray(i, ends).total_cmp(&stray(j, ends)))
            .expect("a loop has three vertices")
    };
    // A vertex that is squeezed towards its wall allows that much less on that side, and more on the other.
    let fits = |from: usize, to: usize| {
        (from + 1..to).all(|i| {
            let side = (at(to) - at(from)).cross(at(i) - at(from));
            stray(i, [from, to]) + ring[i % count].squeeze.copysign(side) <= tolerance
        })
    };
    // The furthest from any place is a corner, and so a good one to begin at.
    let first = furthest([0, 0]);
    let (mut kept, mut from, end) = (Vec::new(), first, first + count);
    while from < end {
        kept.push(from % count);
        // Each side is as long as will fit, which rounds a square corner with two vertices.
        let (mut to, mut stride, mut growing) = (from + 1, 1, true);
        while stride > 0 {
            let longer = to + stride <= end && fits(from, to + stride);
            to += if longer { stride } else { 0 };
            growing &= longer;
            stride = if growing { stride * 2 } else { stride / 2 };
        }
        from = to;
    }
    if kept.len() < 3 {
        let second = furthest([first, first]);
        kept = vec![first, second, furthest([first, second])];
    }
    kept
}
