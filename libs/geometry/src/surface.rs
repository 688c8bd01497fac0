//! Triangles, ready to be swept through.

use crate::bounds::Bounds;
use crate::contact::{Contact, Plane, Sweep, Triangle};
use crate::gather::{Gather, Keeps, Owner, Wanted};
use crate::memory;
use crate::tree::{Bits, Corners, Frame, Lanes, Probe, Tree, Visitor, WIDTH};
use crate::vector::{Point, Vector, lesser};

pub(crate) struct Surface {
    tree: Tree,
    leaves: Vec<Leaf>,
    /// The exact triangles of each leaf, in two tables, since few rays need the second.
    facets: Vec<[Facet; WIDTH]>,
    corners: Vec<[[Vector; 3]; WIDTH]>,
    pub bounds: Bounds,
}

#[derive(Clone, Copy)]
struct Facet {
    owner: Owner,
    plane: Plane,
}

/// Rough copies of up to eight facets, which rule most of them out at once.
#[repr(C, align(64))]
struct Leaf {
    corners: Corners,
    /// A bit for each lane that has a facet.
    used: u32,
}

impl Surface {
    /// There is none without a triangle.
    pub fn new(triangles: impl Iterator<Item = (Owner, [Point; 3])>) -> Option<Self> {
        let given = Vec::from_iter(triangles.filter_map(|(owner, corners)| {
            let corners = corners.map(Vector);
            Some((Facet { owner, plane: Plane::through(corners)? }, corners))
        }));
        let boxes = || given.iter().filter_map(|&(_, corners)| Bounds::around(corners));
        let bounds = boxes().reduce(Bounds::join)?;
        let frame = Frame::around(bounds);
        let mut members = Vec::new();
        let tree = Tree::new(frame, boxes(), WIDTH, &mut |indices| {
            let lanes: [_; WIDTH] =
                std::array::from_fn(|lane| indices[lane % indices.len()] as usize);
            members.push((lanes, indices.len()));
            members.len() as u32 - 1
        });
        let facets = memory::table(members.iter().map(|(lanes, _)| lanes.map(|at| given[at].0)));
        let corners = memory::table(members.iter().map(|(lanes, _)| lanes.map(|at| given[at].1)));
        let leaves =
            corners.iter().zip(members).map(|(all, (_, count))| Leaf::new(&frame, &all[..count]));
        let leaves = memory::table(leaves);
        Some(Self { tree, leaves, facets, corners, bounds })
    }

    #[inline(always)]
    pub fn sweep<G: Gather>(&self, sweep: &Sweep, wanted: Wanted, gather: &mut G) {
        let Some(reach) = gather.reach() else { return };
        let search = Search { surface: self, sweep, wanted, gather };
        if sweep.radius > 0.0 {
            return self.tree.walk(sweep, reach, &mut Ball(search));
        }
        let mut ray = Ray { search, pending: None };
        self.tree.walk(sweep, reach, &mut ray);
        ray.settle();
    }
}

impl Leaf {
    fn new(frame: &Frame, facets: &[[Vector; 3]]) -> Self {
        let mut corners = Corners::default();
        for (lane, facet) in facets.iter().enumerate() {
            for (rows, corner) in corners.iter_mut().zip(*facet) {
                for (row, coordinate) in rows.iter_mut().zip(frame.point(corner)) {
                    row[lane] = coordinate;
                }
            }
        }
        Self { corners, used: (1 << facets.len()) - 1 }
    }
}

struct Search<'a, G> {
    surface: &'a Surface,
    sweep: &'a Sweep,
    wanted: Wanted<'a>,
    gather: &'a mut G,
}

impl<'a, G: Gather> Search<'a, G> {
    /// Tests a facet exactly, and returns the fraction that is then within reach.
    #[inline(always)]
    fn test(
        &mut self,
        leaf: usize,
        lane: usize,
        test: impl FnOnce(Triangle<'a>, &Sweep, f64) -> Option<Contact>,
    ) -> Option<f64> {
        let Facet { owner, plane } = &self.surface.facets[leaf][lane];
        let triangle = Triangle { plane, corners: &self.surface.corners[leaf][lane] };
        if self.wanted.has(owner)
            && let Some(contact) = test(triangle, self.sweep, self.gather.reach()?)
        {
            self.gather.take(*owner, contact);
        }
        self.gather.reach()
    }
}

struct Ball<'a, G>(Search<'a, G>);

impl<G: Gather> Visitor for Ball<'_, G> {
    const ORDERED: bool = !matches!(G::KEEPS, Keeps::Any);

    #[inline(always)]
    fn address(&self, leaf: usize) -> *const u8 {
        self.0.surface.leaves.as_ptr().wrapping_add(leaf).cast()
    }

    #[inline(always)]
    fn visit<L: Lanes>(&mut self, leaf: usize, probe: &Probe, mut reach: f32) -> Option<f32> {
        let Leaf { corners, used } = &self.0.surface.leaves[leaf];
        for lane in Bits(probe.nears::<L>(corners, reach) & used) {
            reach = probe.depth(self.0.test(leaf, lane, Triangle::bump)?);
        }
        Some(reach)
    }
}

/// Most hits are sure from the leaf alone. Reading the facet would mean a wait for memory, so that
/// is put off until the walk is over, by when a nearer hit may have made it needless.
struct Ray<'a, G> {
    search: Search<'a, G>,
    /// A facet that is surely hit, and a depth before which it is not.
    pending: Option<(&'a Facet, f32)>,
}

impl<G: Gather> Ray<'_, G> {
    #[inline(always)]
    fn settle(&mut self) {
        let Search { sweep, gather, .. } = &mut self.search;
        if let Some((Facet { owner, plane }, _)) = self.pending.take() {
            gather.take_sure(|reach| Some((*owner, plane.cross(sweep, reach)?)));
        }
    }
}

impl<G: Gather> Visitor for Ray<'_, G> {
    const ORDERED: bool = !matches!(G::KEEPS, Keeps::Any);

    #[inline(always)]
    fn address(&self, leaf: usize) -> *const u8 {
        self.search.surface.leaves.as_ptr().wrapping_add(leaf).cast()
    }

    #[inline(always)]
    fn visit<L: Lanes>(&mut self, leaf: usize, probe: &Probe, mut reach: f32) -> Option<f32> {
        let Search { surface, sweep, wanted, .. } = self.search;
        let Leaf { corners, used } = &surface.leaves[leaf];
        if Self::ORDERED && surface.tree.is_large() {
            memory::prefetch(surface.facets.as_ptr().wrapping_add(leaf).cast());
        }
        let Some(found) = probe.pierces::<L>(corners, *used, reach) else {
            return Some(reach);
        };
        for lane in Bits(found.likely) {
            let facet = &surface.facets[leaf][lane];
            let (earliest, latest) = (found.earliest[lane], found.latest[lane]);
            let inside = found.inside >> lane & 1 == 1;
            let sure = inside & (earliest > probe.depth(sweep.start)) & (latest < reach);
            if matches!(G::KEEPS, Keeps::Each) || !sure {
                let test = if inside { Triangle::cross } else { Triangle::pierce };
                reach = lesser(reach, probe.depth(self.search.test(leaf, lane, test)?));
            } else if wanted.has(&facet.owner) {
                if self.pending.is_some_and(|(_, before)| before <= latest) {
                    self.settle();
                }
                (self.pending, reach) = (Some((facet, earliest)), latest);
                if matches!(G::KEEPS, Keeps::Any) {
                    return None;
                }
            }
        }
        Some(reach)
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
            let results = Vec::from_iter(Simd::available().map(|simd| {
                surface.tree.simd = simd;
                let (tested, mut nearest) = (std::cell::RefCell::new(vec![]), Nearest::within(1.0));
                let wanted = |owner| {
                    tested.borrow_mut().push(owner);
                    true
                };
                surface.sweep(&sweep, Wanted::Those(&wanted), &mut nearest);
                hits += usize::from(nearest.found.is_some());
                format!("{tested:?} {:?}", nearest.found)
            }));
            assert!(results.iter().all(|result| *result == results[0]), "{results:#?}");
        }
        assert!(hits > 1000, "{hits}");
    }
}
