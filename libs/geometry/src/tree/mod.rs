//! A tree of boxes with eight children to a node, which finds what a sweep may touch.
//!
//! It works in single precision, in a frame where everything lies between -1 and 1, and errs only
//! by offering too much.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod build;
mod lanes;
mod probe;

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use self::lanes::Kernel;
pub(crate) use self::lanes::{Bits, Lanes, Row, Simd, WIDTH};
pub(crate) use self::probe::{Corners, Probe};
use crate::bounds::Bounds;
use crate::contact::Sweep;
use crate::memory;
use crate::vector::Vector;

/// No leaf is deeper than this, so a walk needs no more room than its own stack frame.
const MAX_DEPTH: usize = 48;

/// Set in a child that is the number of a leaf, and not of a node.
const LEAF: u32 = 1 << 31;

#[repr(C, align(64))]
struct Node {
    /// The least and the greatest of each axis. An unused child has them the wrong way round.
    sides: [[Row; 2]; 3],
    children: [u32; WIDTH],
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
    frame: Frame,
    pub simd: Simd,
}

/// How the world's coordinates become the tree's.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    centre: Vector,
    scale: f64,
}

impl Frame {
    pub fn around(bounds: Bounds) -> Self {
        // A floor under the size keeps the furthest query within single precision's range.
        let half = (bounds.size().largest() / 2.0).max(1e-9);
        Self { centre: Vector(bounds.min) + bounds.size() / 2.0, scale: 1.0 / half }
    }

    pub fn point(&self, point: Vector) -> [f32; 3] {
        ((point - self.centre) * self.scale).0.map(|coordinate| coordinate as f32)
    }
}

/// What looks into the leaves that a sweep passes.
pub(crate) trait Visitor {
    /// Whether nearer leaves should come first, which is wasted where any contact ends the walk.
    const ORDERED: bool;

    /// Where a visit to a leaf will read, so that it can be fetched early.
    fn address(&self, leaf: usize) -> *const u8;

    /// Takes the depth beyond which nothing matters, and returns what it is after the visit, or
    /// `None` if nothing matters any more.
    fn visit<L: Lanes>(&mut self, leaf: usize, probe: &Probe, reach: f32) -> Option<f32>;
}

impl Tree {
    /// Whether it overflows a core's own cache, so that fetching early saves more than it costs.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.nodes.len() > 1024
    }

    /// Visits the leaves that a sweep may touch by the fraction `reach` of its way.
    #[inline(always)]
    pub fn walk(&self, sweep: &Sweep, reach: f64, visitor: &mut impl Visitor) {
        self.simd.run(Walk { tree: self, sweep, reach, visitor });
    }
}

/// A child that waits, with the bits of its depth above it, so that entries sort as integers.
type Entry = u64;

struct Walk<'a, V> {
    tree: &'a Tree,
    sweep: &'a Sweep,
    reach: f64,
    visitor: &'a mut V,
}

impl<V: Visitor> Kernel for Walk<'_, V> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { tree, sweep, reach, visitor } = self;
        let Some(probe) = Probe::new(&tree.frame, sweep) else { return };
        let mut reach = probe.depth(reach);
        let boxes = probe.boxes::<L>();
        let nodes = &tree.nodes[..];
        let mut waiting = ArrayVec::<Entry, { MAX_DEPTH * WIDTH }>::new();
        let mut child = 0;
        loop {
            // The number of a leaf is past the end of any nodes.
            if let Some(node) = nodes.get(child as usize) {
                let (mut met, depths) = boxes.meet(node, reach);
                let entry = |lane: usize| {
                    let child = node.children[lane];
                    if tree.is_large() {
                        memory::prefetch(select_unpredictable(
                            child & LEAF == 0,
                            nodes.as_ptr().wrapping_add(child as usize).cast(),
                            visitor.address((child & !LEAF) as usize),
                        ));
                    }
                    let depth = if V::ORDERED { depths[lane].to_bits() } else { 0 };
                    u64::from(depth) << 32 | u64::from(child)
                };
                if let Some(first) = met.next() {
                    child = node.children[first];
                    let Some(second) = met.next() else { continue };
                    let (mut nearest, mut next) = (entry(first), entry(second));
                    if V::ORDERED {
                        (nearest, next) = (nearest.min(next), nearest.max(next));
                    }
                    let siblings = waiting.len();
                    for lane in met {
                        let mut new = entry(lane);
                        if V::ORDERED {
                            (nearest, new) = (nearest.min(new), nearest.max(new));
                            (next, new) = (next.min(new), next.max(new));
                            for old in waiting[siblings..].iter_mut() {
                                (new, *old) = (new.min(*old), new.max(*old));
                            }
                        }
                        waiting.push(new);
                    }
                    waiting.push(next);
                    child = nearest as u32;
                    continue;
                }
            } else {
                match visitor.visit::<L>((child & !LEAF) as usize, &probe, reach) {
                    Some(nearer) => reach = nearer,
                    None => return,
                }
            }
            child = loop {
                let Some(entry) = waiting.pop() else { return };
                if !V::ORDERED || f32::from_bits((entry >> 32) as u32) <= reach {
                    break entry as u32;
                }
            };
        }
    }
}
