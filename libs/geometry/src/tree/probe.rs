//! A sweep in a tree's frame, widened by more than single precision can be wrong.

use super::{Bits, Frame, Lanes, Node, Row};
use crate::bounds::Bounds;
use crate::contact::Sweep;
use crate::vector::{Vector, greater};

/// Bounds the error of a position, as a share of the largest coordinate that went into it: no
/// chain of operations below rounds as many as sixteen times.
const SINGLE_ERROR: f64 = 8.0 * f32::EPSILON as f64;
const DOUBLE_ERROR: f64 = 8.0 * f64::EPSILON;

/// A sweep that starts further than this from the centre is first moved up to the tree.
const FAR: f64 = 4.0;

/// The x, y and z of each corner of eight triangles.
pub(crate) type Corners = [[Row; 3]; 3];

/// A bit or a number for each of eight triangles.
pub(crate) struct Piercings {
    pub likely: u32,
    /// The ray's line is surely inside the edges of these, and then between these depths.
    pub inside: u32,
    pub earliest: Row,
    pub latest: Row,
}

/// Its measure of progress is depth: the distance along the axis on which it moves fastest.
pub(crate) struct Probe {
    origin: [f32; 3],
    direction: [f32; 3],
    /// The fastest axis is the last.
    axes: [usize; 3],
    /// The radius, with the error.
    margin: f32,
    /// The fraction of the sweep at depth 0, and the depth of a whole sweep.
    start: f64,
    rate: f64,
}

impl Probe {
    /// There is none for a sweep that stays far from the tree.
    #[inline(always)]
    pub(super) fn new(frame: &Frame, sweep: &Sweep) -> Option<Self> {
        let (from, step) = ((sweep.from - frame.centre) * frame.scale, sweep.step * frame.scale);
        let mut margin = sweep.radius * frame.scale + DOUBLE_ERROR * from.largest();
        let mut start = sweep.start.min(0.0);
        if from.largest() > FAR {
            let around = Bounds::centred(Vector([2.0 + margin; 3]));
            start = greater(start, around.crossing(from, step).filter(|&(_, out)| out >= start)?.0);
        }
        let origin = from + step * start;
        margin += SINGLE_ERROR * (1.0 + origin.largest() + margin);
        let (axes, rate) = (step.axes(), step.largest());
        let direction = if rate > 0.0 { step / rate } else { Vector::AXES[axes[2]] };
        let single = |Vector([x, y, z])| [x as f32, y as f32, z as f32];
        let (origin, direction) = (single(origin), single(direction));
        Some(Self { origin, direction, axes, margin: margin as f32, start, rate })
    }

    #[inline(always)]
    pub fn depth(&self, fraction: f64) -> f32 {
        ((fraction - self.start) * self.rate) as f32
    }

    #[inline(always)]
    pub(super) fn boxes<L: Lanes>(&self) -> Boxes<L> {
        Boxes([self.slab(0), self.slab(1), self.slab(2)])
    }

    #[inline(always)]
    fn slab<L: Lanes>(&self, axis: usize) -> Slab<L> {
        let direction = self.direction[axis];
        let margin = self.margin.copysign(direction);
        Slab {
            backwards: direction.is_sign_negative(),
            front: L::splat(self.origin[axis] + margin),
            back: L::splat(self.origin[axis] - margin),
            // A finite inverse keeps NaN out of every product.
            inverse: L::splat(1.0 / greater(direction.abs(), 1e-18).copysign(direction)),
        }
    }

    /// What a ray may do, before `reach`, to the triangles in the lanes that are `used`.
    #[inline(always)]
    pub fn pierces<L: Lanes>(&self, corners: &Corners, used: u32, reach: f32) -> Option<Piercings> {
        let [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = self.project::<L>(corners);
        let u = cx.mul(by).sub(cy.mul(bx));
        let v = ax.mul(cy).sub(ay.mul(cx));
        let w = bx.mul(ay).sub(by.mul(ax));
        // Each of an area's four factors is wrong by less than the margin.
        let (zero, margin) = (L::splat(0.0), L::splat(self.margin));
        let (low, high) =
            extremes([ax.min(ay), bx.min(by), cx.min(cy)], [ax.max(ay), bx.max(by), cx.max(cy)]);
        let doubt = high.max(zero.sub(low)).add(margin).mul(L::splat(4.0 * self.margin));
        let (least, most) = extremes([u, v, w], [u, v, w]);
        let outside = most.min(zero.sub(least));
        let likely = used & outside.at_most(doubt);
        if likely == 0 {
            return None;
        }
        // The depth is a mean of the corners', weighted by the areas, each of which is in doubt.
        let (whole, (first, last)) = (u.add(v).add(w), extremes([az, bz, cz], [az, bz, cz]));
        let share = L::splat(1.0).div(whole);
        let depth = u.mul(az).add(v.mul(bz)).add(w.mul(cz)).mul(share);
        let error = doubt.mul(last.sub(first)).mul(share.max(zero.sub(share))).add(margin);
        let error = error.mul(L::splat(3.0));
        let (earliest, latest) = (depth.sub(error), depth.add(error));
        let inside = outside.at_most(zero.sub(doubt));
        let missed = inside & (latest.at_most(zero) | L::splat(reach).at_most(earliest));
        let likely = likely & !missed & overlaps([az, bz, cz], self.margin, reach + self.margin);
        Some(Piercings { likely, inside, earliest: earliest.row(), latest: latest.row() })
    }

    /// The triangles that a sphere may touch before `reach`.
    #[inline(always)]
    pub fn nears<L: Lanes>(&self, corners: &Corners, reach: f32) -> u32 {
        let [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = self.project::<L>(corners);
        // The shear stretches a sphere, by the root of two at most.
        let wide = 1.5 * self.margin;
        let beside = overlaps([ax, bx, cx], wide, wide) & overlaps([ay, by, cy], wide, wide);
        beside & overlaps([az, bz, cz], self.margin, reach + self.margin)
    }

    #[inline(always)]
    fn project<L: Lanes>(&self, [a, b, c]: &Corners) -> [[L; 3]; 3] {
        [self.shear(a), self.shear(b), self.shear(c)]
    }

    /// A corner as seen along the sweep, which then starts at 0 and runs up the third axis.
    #[inline(always)]
    fn shear<L: Lanes>(&self, corner: &[Row; 3]) -> [L; 3] {
        let [x, y, z] = self.axes;
        let (along, sign) = (self.offset::<L>(corner, z), self.direction[z]);
        [
            self.offset::<L>(corner, x).sub(along.mul(L::splat(sign * self.direction[x]))),
            self.offset::<L>(corner, y).sub(along.mul(L::splat(sign * self.direction[y]))),
            along.mul(L::splat(sign)),
        ]
    }

    #[inline(always)]
    fn offset<L: Lanes>(&self, corner: &[Row; 3], axis: usize) -> L {
        L::load(&corner[axis]).sub(L::splat(self.origin[axis]))
    }
}

/// The least of `lows` and the greatest of `highs`.
#[inline(always)]
fn extremes<L: Lanes>(lows: [L; 3], highs: [L; 3]) -> (L, L) {
    (lows[0].min(lows[1]).min(lows[2]), highs[0].max(highs[1]).max(highs[2]))
}

/// The lanes in which the range of three numbers meets that from `-below` to `above`.
#[inline(always)]
fn overlaps<L: Lanes>(numbers: [L; 3], below: f32, above: f32) -> u32 {
    let (low, high) = extremes(numbers, numbers);
    low.at_most(L::splat(above)) & L::splat(-below).at_most(high)
}

/// A probe on one axis.
struct Slab<L> {
    backwards: bool,
    front: L,
    back: L,
    inverse: L,
}

impl<L: Lanes> Slab<L> {
    /// The depths at which the probe's front enters each box, and its back leaves.
    #[inline(always)]
    fn cross(&self, sides: &[Row; 2]) -> (L, L) {
        let near = L::load(&sides[usize::from(self.backwards)]);
        let far = L::load(&sides[usize::from(!self.backwards)]);
        (near.sub(self.front).mul(self.inverse), far.sub(self.back).mul(self.inverse))
    }
}

/// A probe, made ready for nodes.
pub(super) struct Boxes<L>([Slab<L>; 3]);

impl<L: Lanes> Boxes<L> {
    /// The children that are met before `reach`, and the depth at which each is.
    #[inline(always)]
    pub fn meet(&self, node: &Node, reach: f32) -> (Bits, Row) {
        let (x_in, x_out) = self.0[0].cross(&node.sides[0]);
        let (y_in, y_out) = self.0[1].cross(&node.sides[1]);
        let (z_in, z_out) = self.0[2].cross(&node.sides[2]);
        let enters = x_in.max(y_in).max(z_in.max(L::splat(0.0)));
        let leaves = x_out.min(y_out).min(z_out.min(L::splat(reach)));
        (Bits(enters.at_most(leaves)), enters.row())
    }
}
