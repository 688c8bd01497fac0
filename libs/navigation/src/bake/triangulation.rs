//! Triangles that know their neighbours, and the two changes that simplify them.
//!
//! Every triangle turns left and has an area, exactly, and a change that would break that is refused. So
//! however the outline is straightened, no floor folds over itself or comes apart.

use foldhash::HashMap;

use crate::NONE;
use crate::plan::Xz;

pub(super) struct Vertex {
    pub at: Xz,
    /// The place of the field that it is at or beside.
    pub place: u32,
    /// How much nearer to its wall it is than the outline should be, for want of room.
    pub squeeze: f64,
    /// Any edge that leaves it.
    edge: u32,
}

/// Edges 3n, 3n + 1 and 3n + 2 go round triangle n.
#[derive(Default)]
pub(super) struct Triangulation {
    pub vertices: Vec<Vertex>,
    /// The vertex that each edge leaves, or none if its triangle is gone.
    pub from: Vec<u32>,
    /// The same edge in the triangle beyond it, or none on the outline.
    pub twins: Vec<u32>,
}

pub(super) fn next(edge: u32) -> u32 {
    edge - edge % 3 + (edge + 1) % 3
}

pub(super) fn previous(edge: u32) -> u32 {
    next(next(edge))
}

impl Triangulation {
    pub fn add_vertex(&mut self, at: Xz, place: u32, squeeze: f64) -> u32 {
        self.vertices.push(Vertex { at, place, squeeze, edge: NONE });
        self.vertices.len() as u32 - 1
    }

    pub fn add_triangle(&mut self, corners: [u32; 3]) {
        for vertex in corners {
            self.vertices[vertex as usize].edge = self.from.len() as u32;
            self.from.push(vertex);
        }
    }

    pub fn pair_edges(&mut self) {
        self.twins = vec![NONE; self.from.len()];
        let mut single = HashMap::default();
        for edge in 0..self.from.len() as u32 {
            let (from, to) = (self.start(edge), self.start(next(edge)));
            match single.remove(&(to, from)) {
                Some(twin) => self.glue(edge, twin),
                None => _ = single.insert((from, to), edge),
            }
        }
    }

    pub fn edges(&self) -> impl Iterator<Item = u32> {
        (0..self.from.len() as u32).filter(|&edge| self.start(edge) != NONE)
    }

    pub fn start(&self, edge: u32) -> u32 {
        self.from[edge as usize]
    }

    pub fn twin(&self, edge: u32) -> u32 {
        self.twins[edge as usize]
    }

    pub fn at(&self, edge: u32) -> Xz {
        self.vertices[self.start(edge) as usize].at
    }

    /// The edges that leave a vertex, leftwards.
    pub fn fan(&self, vertex: u32, fan: &mut Vec<u32>) {
        let any = self.vertices[vertex as usize].edge;
        let mut first = any;
        while self.twin(first) != NONE {
            first = next(self.twin(first));
            if first == any {
                break;
            }
        }
        let leftwards = |&edge: &u32| {
            Some(self.twin(previous(edge))).filter(|&edge| edge != NONE && edge != first)
        };
        fan.clear();
        fan.extend(std::iter::successors(Some(first), leftwards));
    }

    /// Makes two edges twins, either of which may be none, and has their vertices point at them.
    fn glue(&mut self, a: u32, b: u32) {
        for (edge, twin) in [(a, b), (b, a)] {
            if edge != NONE {
                self.twins[edge as usize] = twin;
                for leaving in [edge, next(edge)] {
                    self.vertices[self.from[leaving as usize] as usize].edge = leaving;
                }
            }
        }
    }

    /// Moves the vertex of `fan` on to its neighbour `onto`, if every triangle that is left allows it.
    pub fn collapse(&mut self, fan: &[u32], onto: u32) -> bool {
        let hub = self.vertices[onto as usize].at;
        let (mut before, mut after) = (None, None);
        for &edge in fan {
            let allowed = if self.start(next(edge)) == onto {
                after.replace(edge).is_none()
            } else if self.start(previous(edge)) == onto {
                before.replace(edge).is_none()
            } else {
                (self.at(next(edge)) - hub).cross(self.at(previous(edge)) - hub) > 0.0
            };
            if !allowed {
                return false;
            }
        }
        for &edge in fan {
            self.from[edge as usize] = onto;
        }
        // Each of the two flattens, and the triangles beyond its other sides meet.
        for (edge, side) in
            [after.map(|edge| (edge, previous(edge))), before.map(|edge| (edge, edge))]
                .into_iter()
                .flatten()
        {
            self.glue(self.twin(next(edge)), self.twin(side));
            self.from[(edge - edge % 3) as usize..][..3].fill(NONE);
        }
        true
    }

    /// Flips edges until no triangle has another's corner in its circumcircle, which does away with slivers.
    pub fn make_delaunay(&mut self) {
        let mut doubtful: Vec<u32> = self.edges().filter(|&edge| edge < self.twin(edge)).collect();
        while let Some(edge) = doubtful.pop() {
            let twin = self.twin(edge);
            if twin == NONE
                || !in_circle(
                    [edge, next(edge), previous(edge)].map(|e| self.at(e)),
                    self.at(previous(twin)),
                )
            {
                continue;
            }
            // Both triangles turn a quarter of the way round the four sides that they share.
            let sides = [next(edge), previous(edge), next(twin), previous(twin)];
            let (starts, beyond) =
                (sides.map(|side| self.start(side)), sides.map(|side| self.twin(side)));
            for (i, side) in sides.into_iter().enumerate() {
                self.from[side as usize] = starts[(i + 1) % 4];
            }
            (self.from[edge as usize], self.from[twin as usize]) = (starts[3], starts[1]);
            for (i, side) in sides.into_iter().enumerate() {
                self.glue(side, beyond[(i + 1) % 4]);
            }
            doubtful.extend(sides);
        }
    }
}

/// Exact, for corners on the lattice that turn left.
fn in_circle(corners: [Xz; 3], point: Xz) -> bool {
    let [a, b, c] = corners.map(|corner| corner - point);
    let term = |p: Xz, q: Xz, r: Xz| i128::from(p.dot(p) as i64) * i128::from(q.cross(r) as i64);
    term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
}
