//! Bodies that are all in one place, whose contacts would grow as the square of their number.

use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};

use crate::step::pose;
use crate::{Hull, Part};

/// Pairs of parts whose boxes overlap. A pit of 4,096 balls, packed tight, has about half as many.
pub const MAX_OVERLAPS: usize = 100_000;

/// Beyond that limit, a part may overlap only so many, so that what is left of a pile is quick.
const FEW: usize = 24;

/// The parts to leave out of a step, in order, for it to be within [`MAX_OVERLAPS`]. They are those
/// that overlap many larger or earlier ones, so a floor is not among them.
pub fn piled(hulls: &[Hull], parts: &[Part]) -> Vec<usize> {
    if parts.len() * parts.len().saturating_sub(1) / 2 <= MAX_OVERLAPS {
        return Vec::new();
    }
    let bounded = |(at, part): (usize, &Part)| {
        let (hull, pose) = (&hulls[part.hull], pose(part.from));
        let bounds = hull.convex.compute_aabb(&Pose::from_parts(pose * hull.offset, pose.rotation));
        (bounds, (bounds.maxs - bounds.mins).length_squared(), at)
    };
    let mut boxes: Vec<(Aabb, f32, usize)> = parts.iter().enumerate().map(bounded).collect();
    boxes.sort_by(|a, b| a.0.mins.x.total_cmp(&b.0.mins.x));
    let mut overlaps = vec![0; parts.len()];
    for (place, &(bounds, size, at)) in boxes.iter().enumerate() {
        let beside = boxes[place + 1..].iter().take_while(|other| other.0.mins.x <= bounds.maxs.x);
        for &(_, other_size, other) in beside.filter(|other| other.0.intersects(&bounds)) {
            overlaps[if (size, other) < (other_size, at) { at } else { other }] += 1;
        }
    }
    if overlaps.iter().sum::<usize>() <= MAX_OVERLAPS {
        return Vec::new();
    }
    let share = FEW.min(MAX_OVERLAPS / parts.len());
    (0..parts.len()).filter(|&at| overlaps[at] > share).collect()
}
