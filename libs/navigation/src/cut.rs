//! Cuts footprints out of a surface. Polygons stay convex, and neighbours keep their edges in common.

use crate::NONE;
use crate::footprint::{Footprint, Side};
use crate::plan::{self, Xz};
use crate::surface::{Edge, Polygon, Surface};

/// In steps of the lattice. A vertex this near to a line is on it, so that no cut leaves a mere sliver.
pub(crate) const ON_LINE: f64 = 0.01;

impl Surface {
    /// The outline of what a footprint covers of a polygon, if it covers any.
    pub fn overlap(&self, polygon: u32, footprint: &Footprint) -> Option<Vec<Xz>> {
        let ([min, max], [low, high]) = (self.polygon(polygon).bounds, footprint.bounds);
        if self.covered(polygon)
            || min.x > high.x
            || min.z > high.z
            || max.x < low.x
            || max.z < low.z
        {
            return None;
        }
        let outline: Vec<Xz> = self.ring(polygon).map(|edge| self.edge(edge).at).collect();
        footprint.sides.iter().try_fold(outline, |outline, side| {
            outline.iter().any(|&at| side.beyond(at) < -ON_LINE).then(|| {
                let within = |[a, b]: [Xz; 2]| {
                    [(side.beyond(a) <= ON_LINE).then_some(a), crossing(side, [a, b])]
                };
                plan::sides(&outline).flat_map(within).flatten().collect()
            })
        })
    }

    /// Splits off what a footprint does not cover of a polygon that it overlaps, and covers the rest.
    pub fn cover(&mut self, polygon: u32, footprint: &Footprint) {
        for side in &footprint.sides {
            self.split(polygon, side);
        }
        self.polygons[polygon as usize].island = NONE;
    }

    /// Makes walls of the edges that lead under obstacles. Those that lead out stay, for walkers to leave by.
    pub fn wall_off(&mut self) {
        for id in 0..self.edges.len() {
            let Edge { polygon, twin, .. } = self.edges[id];
            if twin != NONE && !self.covered(polygon) && self.covered(self.edge(twin).polygon) {
                self.edges[id].twin = NONE;
            }
        }
    }

    /// Makes a new polygon of whatever is beyond a side.
    fn split(&mut self, polygon: u32, side: &Side) {
        for edge in self.ring(polygon).collect::<Vec<_>>() {
            if let Some(at) = crossing(side, self.ends(edge)) {
                self.divide(edge, at);
            }
        }
        let ring: Vec<u32> = self.ring(polygon).collect();
        let beyond = |edge: u32| side.beyond(self.edge(edge).at) > ON_LINE;
        let leaving =
            plan::sides(&ring).find(|&[_, edge]| !beyond(edge) && beyond(self.edge(edge).next));
        let returning = plan::sides(&ring).find(|&[last, edge]| beyond(last) && !beyond(edge));
        let (Some([before, leaves]), Some([last, returns])) = (leaving, returning) else { return };

        let (inner, piece) = (self.edges.len() as u32, self.polygons.len() as u32);
        self.edges.push(Edge { next: returns, twin: inner + 1, ..*self.edge(leaves) });
        self.edges.push(Edge { next: leaves, twin: inner, ..*self.edge(returns) });
        self.edges[before as usize].next = inner;
        self.edges[last as usize].next = inner + 1;
        let whole = *self.polygon(polygon);
        self.polygons[polygon as usize] = Polygon { edge: inner, sibling: piece, ..whole };
        self.polygons.push(Polygon { edge: inner + 1, ..whole });
        let ring: Vec<u32> = self.ring(piece).collect();
        self.polygons[piece as usize].bounds =
            plan::bounds(ring.iter().map(|&edge| self.edge(edge).at));
        for edge in ring {
            self.edges[edge as usize].polygon = piece;
        }
    }

    /// Puts a vertex in an edge, and in its twin.
    fn divide(&mut self, edge: u32, at: Xz) {
        let twin = self.edge(edge).twin;
        for (own, other) in [(edge, twin), (twin, edge)].into_iter().filter(|&(own, _)| own != NONE)
        {
            let rest = self.edges.len() as u32;
            self.edges.push(Edge { at, twin: other, ..*self.edge(own) });
            self.edges[own as usize].next = rest;
            if other != NONE {
                self.edges[other as usize].twin = rest;
            }
        }
    }
}

/// Where a segment goes from well within a side to well beyond it, or back.
fn crossing(side: &Side, [a, b]: [Xz; 2]) -> Option<Xz> {
    let (first, last) = (side.beyond(a), side.beyond(b));
    (first.min(last) < -ON_LINE && first.max(last) > ON_LINE)
        .then(|| a + (b - a) * (first / (first - last)))
}
