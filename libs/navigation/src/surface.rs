//! Convex polygons that know their neighbours, and the corners that shortest paths turn at.

use std::iter::successors;

use crate::NONE;
use crate::plan::{self, Xz};
use crate::relief::{Patch, Relief};
use crate::sight::Cone;

/// Of a baked polygon. More would save few polygons, and a search reads every side of those it enters.
pub(crate) const MAX_SIDES: usize = 12;

/// A side of a polygon, which lies to its left.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// Where it begins.
    pub at: Xz,
    pub next: u32,
    /// The same side of the polygon beyond, or none at a wall.
    pub twin: u32,
    pub polygon: u32,
    /// The corner that it begins at, if that is one.
    pub corner: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Polygon {
    pub edge: u32,
    /// The root of its heights in the relief.
    pub patch: u32,
    /// A walker can go between any two polygons of an island. One under an obstacle has none.
    pub island: u32,
    /// The baked polygon that it is a piece of, and the next piece of that.
    pub whole: u32,
    pub sibling: u32,
    /// A rectangle that holds it.
    pub bounds: [Xz; 2],
}

impl Polygon {
    /// No more than the square of the distance to a point.
    pub fn squared_gap(&self, at: Xz) -> f64 {
        let gap = at.max(self.bounds[0]).min(self.bounds[1]) - at;
        gap.dot(gap)
    }
}

/// Where a wall turns away from the floor.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub at: Xz,
    /// The headings in which a path touches it with the wall on its right. Their reverses have it on the left.
    pub tangents: Cone,
    /// The first edge that leaves it, beside the wall that arrives.
    pub edge: u32,
}

/// Which hand a path has the wall on, as it goes round a corner.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Hand {
    #[default]
    Right,
    Left,
}

impl Corner {
    /// Only a path that touches a corner can be pulled tight round it.
    pub fn hand(&self, heading: Xz) -> Option<Hand> {
        let (right, left) = (self.tangents.right.cross(heading), heading.cross(self.tangents.left));
        (right * left >= 0.0).then_some(if right + left > 0.0 { Hand::Right } else { Hand::Left })
    }

    /// A measure of the angle from a heading of length 1 to the wall that a path would go on along.
    pub fn yet_to_turn(&self, hand: Hand, heading: Xz) -> u16 {
        let wall = if hand == Hand::Right { self.tangents.right } else { -self.tangents.left };
        ((1.0 - wall.dot(heading)) * f64::from(i16::MAX)) as u16
    }

    pub fn headings(&self, hand: Hand) -> Cone {
        let Cone { right, left } = self.tangents;
        if hand == Hand::Right { self.tangents } else { Cone { right: -right, left: -left } }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Surface {
    pub edges: Vec<Edge>,
    pub polygons: Vec<Polygon>,
    pub corners: Vec<Corner>,
    /// For each island, whether it is all at one height.
    pub level: Vec<bool>,
}

impl Surface {
    /// Adds a polygon with walls all round.
    pub fn add(&mut self, outline: &[Xz], patch: u32) {
        let (first, sides, polygon) =
            (self.edges.len() as u32, outline.len() as u32, self.polygons.len() as u32);
        let edge =
            |(i, &at)| Edge { at, next: first + i % sides, twin: NONE, polygon, corner: NONE };
        self.edges.extend((1..).zip(outline).map(edge));
        let bounds = plan::bounds(outline.iter().copied());
        self.polygons.push(Polygon {
            edge: first,
            patch,
            island: 0,
            whole: polygon,
            sibling: NONE,
            bounds,
        });
    }

    pub fn edge(&self, id: u32) -> &Edge {
        &self.edges[id as usize]
    }

    pub fn polygon(&self, id: u32) -> &Polygon {
        &self.polygons[id as usize]
    }

    pub fn corner(&self, id: u32) -> &Corner {
        &self.corners[id as usize]
    }

    pub fn ends(&self, edge: u32) -> [Xz; 2] {
        let edge = self.edge(edge);
        [edge.at, self.edge(edge.next).at]
    }

    pub fn covered(&self, polygon: u32) -> bool {
        self.polygon(polygon).island == NONE
    }

    /// The edges round a polygon.
    pub fn ring(&self, polygon: u32) -> impl Iterator<Item = u32> {
        let first = self.polygon(polygon).edge;
        successors(Some(first), move |&edge| {
            Some(self.edge(edge).next).filter(|&next| next != first)
        })
    }

    pub fn neighbours(&self, polygon: u32) -> impl Iterator<Item = u32> {
        self.ring(polygon)
            .filter_map(|edge| Some(self.edges.get(self.edge(edge).twin as usize)?.polygon))
    }

    /// The edges that leave a vertex, rightwards from `first` as far as the wall.
    pub fn fan(&self, first: u32) -> impl Iterator<Item = u32> {
        successors(Some(first), |&edge| Some(self.edges.get(self.edge(edge).twin as usize)?.next))
    }

    /// What a baked polygon has been cut into, beginning with what is left of itself.
    pub fn pieces(&self, polygon: u32) -> impl Iterator<Item = u32> {
        successors(Some(polygon), |&piece| {
            Some(self.polygon(piece).sibling).filter(|&next| next != NONE)
        })
    }

    pub fn holds(&self, polygon: u32, at: Xz) -> bool {
        self.polygon(polygon).squared_gap(at) == 0.0
            && self
                .ring(polygon)
                .map(|edge| self.ends(edge))
                .all(|[a, b]| (b - a).cross(at - a) >= 0.0)
    }

    /// The point of a polygon that is nearest to `at`.
    pub fn nearest(&self, polygon: u32, at: Xz) -> Xz {
        let facing = self
            .ring(polygon)
            .map(|edge| self.ends(edge))
            .filter(|&[a, b]| (b - a).cross(at - a) < 0.0);
        let candidates =
            facing.map(|side| at.nearest_on(side)).map(|near| ((near - at).dot(near - at), near));
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(at, |(_, near)| near)
    }

    /// Finds the islands and corners of the polygons that are not covered.
    pub fn survey(&mut self, relief: &Relief) {
        self.find_islands(relief);
        self.find_corners();
    }

    fn find_islands(&mut self, relief: &Relief) {
        self.level.clear();
        let mut found: Vec<bool> =
            self.polygons.iter().map(|polygon| polygon.island == NONE).collect();
        let mut pending = Vec::new();
        for first in 0..self.polygons.len() {
            if std::mem::replace(&mut found[first], true) {
                continue;
            }
            let patch = relief.patches[self.polygons[first].patch as usize];
            let mut level = matches!(patch, Patch::Level(_));
            pending.push(first as u32);
            while let Some(id) = pending.pop() {
                self.polygons[id as usize].island = self.level.len() as u32;
                level &= relief.patches[self.polygon(id).patch as usize] == patch;
                pending.extend(
                    self.neighbours(id)
                        .filter(|&next| !std::mem::replace(&mut found[next as usize], true)),
                );
            }
            self.level.push(level);
        }
    }

    fn find_corners(&mut self) {
        self.corners.clear();
        self.edges.iter_mut().for_each(|edge| edge.corner = NONE);
        let mut fan = Vec::new();
        for id in 0..self.edges.len() as u32 {
            let wall = *self.edge(id);
            if wall.twin != NONE || self.covered(wall.polygon) {
                continue;
            }
            fan.clear();
            fan.extend(self.fan(wall.next));
            let [at, onward] = self.ends(fan[fan.len() - 1]);
            let tangents =
                Cone { right: (onward - at).unit(), left: (at - wall.at).unit() }.widened();
            // A vertex along a straight wall counts too: it hides the next one from the one before.
            if tangents.right.cross(tangents.left) > 0.0 {
                for &edge in &fan {
                    self.edges[edge as usize].corner = self.corners.len() as u32;
                }
                self.corners.push(Corner { at, tangents, edge: wall.next });
            }
        }
    }
}
