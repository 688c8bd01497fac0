//! Builds a tree from the top down, splitting where the surface area heuristic says to.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::{Frame, LEAF, MAX_DEPTH, Node, Simd, Tree, WIDTH};
use crate::bounds::Bounds;
use crate::memory;
use crate::vector::{Vector, greater, lesser};

/// How many places are tried for a split, on each axis.
const BINS: usize = 32;

/// From this depth on every split is into halves, which ends any branch in time.
const HALVING_DEPTH: usize = MAX_DEPTH / 2;
const _: () = assert!(crate::MAX_TRIANGLES < 1 << (MAX_DEPTH - HALVING_DEPTH));

/// A box in the tree's frame. The fourth lane lets it be joined in two instructions.
#[derive(Clone, Copy)]
struct Extent {
    min: [f32; 4],
    max: [f32; 4],
}

impl Extent {
    const EMPTY: Self = Self { min: [f32::INFINITY; 4], max: [f32::NEG_INFINITY; 4] };

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            min: std::array::from_fn(|axis| lesser(self.min[axis], other.min[axis])),
            max: std::array::from_fn(|axis| greater(self.max[axis], other.max[axis])),
        }
    }

    #[inline(always)]
    fn area(self) -> f32 {
        let side = |axis: usize| self.max[axis] - self.min[axis];
        side(0) * side(1) + side(1) * side(2) + side(2) * side(0)
    }

    /// Twice the centre, which sorts the same.
    #[inline(always)]
    fn centre(self) -> [f32; 4] {
        std::array::from_fn(|axis| self.min[axis] + self.max[axis])
    }
}

#[derive(Clone, Copy)]
struct Item {
    extent: Extent,
    index: u32,
}

/// Items that are next to each other, their box, and that of their centres.
struct Group {
    range: Range<usize>,
    extent: Extent,
    centres: Extent,
}

impl Tree {
    /// A tree over `boxes`, which `frame` is around, with up to `leaf_size` of them in a leaf. It
    /// calls `leaf` with the indices of each leaf's boxes, and a walk visits the number returned.
    pub fn new(
        frame: Frame,
        boxes: impl Iterator<Item = Bounds>,
        leaf_size: usize,
        leaf: &mut dyn FnMut(&[u32]) -> u32,
    ) -> Self {
        let corner = |point| {
            let [x, y, z] = frame.point(Vector(point));
            [x, y, z, 0.0]
        };
        let extents =
            boxes.map(|Bounds { min, max }| Extent { min: corner(min), max: corner(max) });
        let items: Vec<_> =
            extents.zip(0..).map(|(extent, index)| Item { extent, index }).collect();
        let mut builder = Builder { items, nodes: Vec::new(), leaf_size, leaf };
        builder.node(builder.group(0..builder.items.len()), 0);
        Self { nodes: memory::table(builder.nodes.into_iter()), frame, simd: Simd::best() }
    }
}

struct Builder<'a> {
    items: Vec<Item>,
    nodes: Vec<Node>,
    leaf_size: usize,
    leaf: &'a mut dyn FnMut(&[u32]) -> u32,
}

impl Builder<'_> {
    fn node(&mut self, whole: Group, depth: usize) -> u32 {
        let mut groups = ArrayVec::<Group, WIDTH>::from_iter([whole]);
        while !groups.is_full() {
            let large = (0..groups.len()).filter(|&at| groups[at].range.len() > self.leaf_size);
            let area = |&at: &usize| groups[at].extent.area();
            let Some(widest) = large.max_by(|a, b| area(a).total_cmp(&area(b))) else { break };
            let group = groups.swap_remove(widest);
            groups.extend(self.split(&group, depth));
        }
        // A walk in no order takes the first child first, and a large one is the likeliest to block.
        groups.sort_by(|a, b| b.extent.area().total_cmp(&a.extent.area()));
        let index = self.nodes.len();
        let unused = [[f32::INFINITY; WIDTH], [f32::NEG_INFINITY; WIDTH]];
        self.nodes.push(Node { sides: [unused; 3], children: [0; WIDTH] });
        for (lane, group) in groups.into_iter().enumerate() {
            for (axis, [min, max]) in self.nodes[index].sides.iter_mut().enumerate() {
                (min[lane], max[lane]) = (group.extent.min[axis], group.extent.max[axis]);
            }
            self.nodes[index].children[lane] = if group.range.len() > self.leaf_size {
                self.node(group, depth + 1)
            } else {
                let indices = self.items[group.range].iter().map(|item| item.index);
                LEAF | (self.leaf)(&indices.collect::<ArrayVec<_, WIDTH>>())
            };
        }
        index as u32
    }

    fn group(&self, range: Range<usize>) -> Group {
        let (mut extent, mut centres) = (Extent::EMPTY, Extent::EMPTY);
        for item in &self.items[range.clone()] {
            let centre = item.extent.centre();
            extent = extent.join(item.extent);
            centres = centres.join(Extent { min: centre, max: centre });
        }
        Group { range, extent, centres }
    }

    fn split(&mut self, group: &Group, depth: usize) -> [Group; 2] {
        let Range { start, end } = group.range;
        let items = &mut self.items[start..end];
        let bins = Bins::over(group);
        let best = if depth < HALVING_DEPTH { bins.best(items, self.leaf_size) } else { None };
        let middle = match best {
            Some((axis, bin)) => partition(items, |item| bins.of(item)[axis] < bin),
            None => items.len() / 2,
        };
        [self.group(start..start + middle), self.group(start + middle..end)]
    }
}

/// Puts first the items that pass a test, and returns how many do.
fn partition(items: &mut [Item], test: impl Fn(&Item) -> bool) -> usize {
    let mut passed = 0;
    for at in 0..items.len() {
        let passes = test(&items[at]);
        items.swap(passed, at);
        passed += usize::from(passes);
    }
    passed
}

/// Equal slices of a group's centres, on each axis.
struct Bins {
    count: usize,
    start: [f32; 4],
    scale: [f32; 4],
}

impl Bins {
    fn over(Group { range, centres, .. }: &Group) -> Self {
        let count = BINS.min(4 + range.len() / 4);
        let scale = std::array::from_fn(|axis| {
            let span = centres.max[axis] - centres.min[axis];
            if span > 1e-30 { 0.999 * count as f32 / span } else { 0.0 }
        });
        Self { count, start: centres.min, scale }
    }

    #[inline(always)]
    fn of(&self, item: &Item) -> [usize; 3] {
        let centre = item.extent.centre();
        let bin = |axis: usize| ((centre[axis] - self.start[axis]) * self.scale[axis]) as u8;
        std::array::from_fn(|axis| usize::from(bin(axis)) % BINS)
    }

    /// The axis and the first bin of the far side, unless all the centres are at one point.
    fn best(&self, items: &[Item], leaf_size: usize) -> Option<(usize, usize)> {
        let mut extents = [[Extent::EMPTY; BINS]; 3];
        let mut counts = [[0_u32; BINS]; 3];
        for item in items {
            for (axis, bin) in self.of(item).into_iter().enumerate() {
                extents[axis][bin] = extents[axis][bin].join(item.extent);
                counts[axis][bin] += 1;
            }
        }
        // A leaf costs the same however full it is.
        let cost =
            |extent: Extent, count: u32| extent.area() * count.div_ceil(leaf_size as u32) as f32;
        let (mut best, mut least) = (None, f32::INFINITY);
        for axis in (0..3).filter(|&axis| self.scale[axis] > 0.0) {
            let mut far_costs = [0.0; BINS];
            let (mut extent, mut count) = (Extent::EMPTY, 0);
            for bin in (1..self.count).rev() {
                (extent, count) = (extent.join(extents[axis][bin]), count + counts[axis][bin]);
                far_costs[bin] = cost(extent, count);
            }
            (extent, count) = (Extent::EMPTY, 0);
            for bin in 1..self.count {
                (extent, count) =
                    (extent.join(extents[axis][bin - 1]), count + counts[axis][bin - 1]);
                let total = cost(extent, count) + far_costs[bin];
                if total < least {
                    (best, least) = (Some((axis, bin)), total);
                }
            }
        }
        best
    }
}
