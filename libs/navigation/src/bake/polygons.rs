//! Joins triangles into convex polygons, and finds the heights under each.

use std::cmp::Reverse;

use super::clearance::Room;
use super::field::Field;
use super::triangulation::{self, Triangulation};
use crate::plan::{self, CELL, Xz};
use crate::relief::{Relief, Sample};
use crate::surface::{MAX_SIDES, Surface};
use crate::{NONE, Walker};

pub(super) fn join(
    mesh: &Triangulation,
    field: &Field,
    room: &Room,
    walker: &Walker,
) -> (Surface, Relief) {
    let (mut surface, mut relief) = (Surface::default(), Relief::default());
    let mut onward = merge(mesh);
    let mut renumbered = vec![NONE; onward.len()];
    let mut visitors = vec![NONE; field.places.len()];
    for first in mesh.edges() {
        let (mut outline, mut edge) = (Vec::new(), first);
        while onward[edge as usize] != NONE {
            renumbered[edge as usize] = (surface.edges.len() + outline.len()) as u32;
            outline.push(mesh.at(edge));
            edge = std::mem::replace(&mut onward[edge as usize], NONE);
        }
        if !outline.is_empty() {
            let place = mesh.vertices[mesh.start(first) as usize].place;
            let mut samples = sample(field, room, &outline, place, (first, &mut visitors));
            surface.add(&outline, relief.fit(&mut samples, walker));
        }
    }
    for (&edge, &twin) in renumbered.iter().zip(&mesh.twins) {
        if edge != NONE && twin != NONE {
            surface.edges[edge as usize].twin = renumbered[twin as usize];
        }
    }
    (surface, relief)
}

/// Takes out inner edges, longest first, wherever that leaves a convex polygon. Gives the edge that then
/// follows each, or none for those taken out.
fn merge(mesh: &Triangulation) -> Vec<u32> {
    let (mut onward, mut back) = (vec![NONE; mesh.from.len()], vec![NONE; mesh.from.len()]);
    for edge in mesh.edges() {
        (onward[edge as usize], back[edge as usize]) =
            (triangulation::next(edge), triangulation::previous(edge));
    }
    let mut inner: Vec<u32> = mesh.edges().filter(|&edge| mesh.twin(edge) < edge).collect();
    inner.sort_by_cached_key(|&edge| {
        Reverse((mesh.at(edge) - mesh.at(mesh.twin(edge))).length() as u32)
    });
    for edge in inner {
        let twin = mesh.twin(edge);
        let joints =
            [(edge, twin), (twin, edge)].map(|(a, b)| (back[a as usize], onward[b as usize]));
        let convex = joints.iter().all(|&(into, out)| {
            let [a, b, c] = [into, out, onward[out as usize]].map(|edge| mesh.at(edge));
            (b - a).cross(c - b) > 0.0
        });
        let others = |first: u32| {
            std::iter::successors(Some(onward[first as usize]), |&edge| Some(onward[edge as usize]))
                .take_while(|&edge| edge != first)
                .count()
        };
        if convex && others(edge) + others(twin) <= MAX_SIDES {
            for (into, out) in joints {
                (onward[into as usize], back[out as usize]) = (out, into);
            }
            (onward[edge as usize], onward[twin as usize]) = (NONE, NONE);
        }
    }
    onward
}

/// The open places within a cell of a polygon, on the floor that `first` is on. Each place that is looked
/// at is signed with `visitor`.
fn sample(
    field: &Field,
    room: &Room,
    outline: &[Xz],
    first: u32,
    (visitor, visitors): (u32, &mut [u32]),
) -> Vec<Sample> {
    let sides: Vec<(Xz, Xz)> = plan::sides(outline).map(|[a, b]| (a, (b - a).unit())).collect();
    let [min, max] = plan::bounds(outline.iter().copied());
    let near = |at: Xz| {
        (at.max(min).min(max) - at).size() <= 2.0 * CELL
            && sides.iter().all(|&(a, along)| along.cross(at - a) >= -CELL)
    };
    let (mut samples, mut pending) = (Vec::new(), vec![first]);
    visitors[first as usize] = visitor;
    while let Some(id) = pending.pop() {
        let place = &field.places[id as usize];
        if room.open[id as usize] {
            samples.push(Sample { at: place.centre(), height: place.height });
        }
        for link in place.links.into_iter().filter(|&link| link != NONE) {
            if std::mem::replace(&mut visitors[link as usize], visitor) != visitor
                && near(field.places[link as usize].centre())
            {
                pending.push(link);
            }
        }
    }
    samples
}
