//! Triangles, ready to be swept through.

use crate::bounds::Bounds;
use crate::contact::{Sweep, Triangle};
use crate::gather::{Gather, Owner, Wanted};
use crate::memory;
use crate::tree::{Bits, Corners, Frame, Lanes, Probe, Tree, Visitor, WIDTH};
use crate::vector::{Point, Vector};

pub(crate) struct Surface {
    tree: Tree,
    leaves: Vec<Leaf>,
    /// In the order of the leaves.
    facets: Vec<Facet>,
    pub bounds: Bounds,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Facet {
    owner: Owner,
    triangle: Triangle,
}

/// Rough copies of up to eight facets, which rule most of them out at once.
#[repr(C, align(64))]
struct Leaf {
    corners: Corners,
    first: u32,
    /// A bit for each lane that has a facet.
    used: u32,
}

impl Surface {
    /// There is none without a triangle.
    pub fn new(triangles: impl Iterator<Item = (Owner, [Point; 3])>) -> Option<Self> {
        let given = Vec::from_iter(triangles.filter_map(|(owner, corners)| {
            Some(Facet { owner, triangle: Triangle::new(corners.map(Vector))? })
        }));
        let boxes = || given.iter().filter_map(|facet| Bounds::around(facet.triangle.corners));
        let bounds = boxes().reduce(Bounds::join)?;
        let frame = Frame::around(bounds);
        let (mut order, mut ranges) = (Vec::with_capacity(given.len()), Vec::new());
        let tree = Tree::new(frame, boxes(), WIDTH, &mut |indices| {
            ranges.push(order.len()..order.len() + indices.len());
            order.extend_from_slice(indices);
            ranges.len() as u32 - 1
        });
        let facets = memory::table(order.into_iter().map(|index| given[index as usize]));
        let leaves = ranges.into_iter().map(|range| Leaf::new(&frame, range.start, &facets[range]));
        let leaves = memory::table(leaves);
        Some(Self { tree, leaves, facets, bounds })
    }

    #[inline(always)]
    pub fn sweep<G: Gather>(&self, sweep: &Sweep, wanted: Wanted, gather: &mut G) {
        if sweep.radius > 0.0 {
            self.tree.walk(sweep, Search::<G, true> { surface: self, sweep, wanted, gather });
        } else {
            self.tree.walk(sweep, Search::<G, false> { surface: self, sweep, wanted, gather });
        }
    }
}

impl Leaf {
    fn new(frame: &Frame, first: usize, facets: &[Facet]) -> Self {
        let mut corners = Corners::default();
        for (lane, facet) in facets.iter().enumerate() {
            for (rows, corner) in corners.iter_mut().zip(facet.triangle.corners) {
                for (row, coordinate) in rows.iter_mut().zip(frame.point(corner)) {
                    row[lane] = coordinate;
                }
            }
        }
        Self { corners, first: first as u32, used: (1 << facets.len()) - 1 }
    }
}

struct Search<'a, G, const SPHERE: bool> {
    surface: &'a Surface,
    sweep: &'a Sweep,
    wanted: Wanted<'a>,
    gather: &'a mut G,
}

impl<G: Gather, const SPHERE: bool> Visitor for Search<'_, G, SPHERE> {
    const ORDERED: bool = G::ORDERED;

    #[inline(always)]
    fn reach(&self) -> Option<f64> {
        self.gather.reach()
    }

    #[inline(always)]
    fn address(&self, leaf: usize) -> *const u8 {
        self.surface.leaves.as_ptr().wrapping_add(leaf).cast()
    }

    #[inline(always)]
    fn visit<L: Lanes>(&mut self, leaf: usize, probe: &Probe, reach: f32) -> bool {
        let leaf = &self.surface.leaves[leaf];
        let (likely, sure) = match SPHERE {
            true => (probe.nears::<L>(&leaf.corners, reach), 0),
            false => probe.pierces::<L>(&leaf.corners, reach),
        };
        let mut found = false;
        for lane in Bits(likely & leaf.used) {
            let Facet { owner, triangle } = &self.surface.facets[leaf.first as usize + lane];
            let Some(reach) = self.gather.reach() else { break };
            let contact = match (SPHERE, sure >> lane & 1) {
                _ if !self.wanted.has(*owner) => None,
                (true, _) => triangle.bump(self.sweep, reach),
                (false, 0) => triangle.pierce(self.sweep, reach),
                (false, _) => triangle.cross(self.sweep, reach),
            };
            if let Some(contact) = contact {
                self.gather.take(*owner, contact);
                found = true;
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gather::Nearest;
    use crate::tree::Simd;

    #[test]
    fn every_instruction_set_tests_the_same_triangles_and_finds_the_same_bits() {
        let mut random = fastrand::Rng::with_seed(1);
        // On a coarse grid, rays often run along edges and in the planes of triangles.
        let mut point = |size: i32| Vector([(); 3].map(|()| random.i32(-size..=size).into())) / 3.0;
        let triangles = (0..3000).map(|index| {
            let centre = point(20);
            (Owner(index), [(); 3].map(|()| (centre + point(2)).0))
        });
        let mut surface = Surface::new(triangles).unwrap();
        let mut hits = 0;
        for radius in [0.0, 0.0, 0.0, 0.25].repeat(1000) {
            let (from, step) = (point(20), point(20));
            let sweep = Sweep { from, step, radius, slack: 0.0, start: 0.0 };
            let [best, portable] = [Simd::best(), Simd::Portable].map(|simd| {
                surface.tree.simd = simd;
                let (tested, mut nearest) = (std::cell::RefCell::new(vec![]), Nearest::within(1.0));
                let wanted = |owner| {
                    tested.borrow_mut().push(owner);
                    true
                };
                surface.sweep(&sweep, Wanted::Those(&wanted), &mut nearest);
                hits += usize::from(nearest.found.is_some());
                format!("{tested:?} {:?}", nearest.found)
            });
            assert_eq!(best, portable);
        }
        assert!(hits > 2000, "{hits}");
    }
}
