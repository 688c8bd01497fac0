//! Takes out the inner vertices, and those of the outline that it can do without.

use super::triangulation::{Triangulation, next, previous};
use crate::NONE;
use crate::plan::{self, Xz};

/// A vertex that cannot be moved on to any neighbour stays, which costs a polygon and does no harm.
pub(super) fn simplify(mesh: &mut Triangulation, tolerance: f64) {
    let needed = needed_vertices(mesh, tolerance);
    let mut spare: Vec<u32> =
        (0..).zip(needed).filter_map(|(vertex, needed)| (!needed).then_some(vertex)).collect();
    loop {
        let before = spare.len();
        while thin(mesh, &mut spare) {}
        mesh.make_delaunay();
        if spare.len() == before {
            return;
        }
    }
}

/// Goes once through the spare vertices, and says if that was worth doing again.
fn thin(mesh: &mut Triangulation, spare: &mut Vec<u32>) -> bool {
    // A vertex that took another's edges waits a turn, or it would gather those of a whole wall.
    let mut grown = vec![false; mesh.vertices.len()];
    let (mut fan, mut neighbours) = (Vec::new(), Vec::new());
    let before = spare.len();
    spare.retain(|&vertex| {
        if grown[vertex as usize] {
            return true;
        }
        mesh.fan(vertex, &mut fan);
        neighbours.clear();
        if mesh.twin(fan[0]) == NONE {
            neighbours.extend([next(fan[0]), previous(fan[fan.len() - 1])]);
        } else {
            neighbours.extend(fan.iter().map(|&edge| next(edge)));
        }
        neighbours.sort_by_key(|&edge| (mesh.at(edge) - mesh.at(fan[0])).size() as u32);
        for &edge in &neighbours {
            let onto = mesh.start(edge);
            if mesh.collapse(&fan, onto) {
                grown[onto as usize] = true;
                return false;
            }
        }
        true
    });
    (before - spare.len()) * 8 > before
}

/// Marks the vertices that keep each loop of the outline within `tolerance` of where it is.
fn needed_vertices(mesh: &Triangulation, tolerance: f64) -> Vec<bool> {
    let mut needed = vec![false; mesh.vertices.len()];
    let mut onward = vec![NONE; mesh.vertices.len()];
    for edge in mesh.edges().filter(|&edge| mesh.twin(edge) == NONE) {
        onward[mesh.start(edge) as usize] = mesh.start(next(edge));
    }
    for first in 0..onward.len() {
        let (mut ring, mut vertex) = (Vec::new(), first);
        while onward[vertex] != NONE {
            ring.push(vertex);
            vertex = std::mem::replace(&mut onward[vertex], NONE) as usize;
        }
        if !ring.is_empty() {
            let places: Vec<Xz> = ring.iter().map(|&vertex| mesh.vertices[vertex].at).collect();
            for i in straighten(&places, tolerance) {
                needed[ring[i]] = true;
            }
        }
    }
    needed
}

/// Which places of a loop to keep: three at least.
fn straighten(ring: &[Xz], tolerance: f64) -> Vec<usize> {
    let count = ring.len();
    let stray =
        |i: usize, ends: [usize; 2]| ring[i % count].distance_to(ends.map(|end| ring[end % count]));
    let furthest = |ends: [usize; 2]| {
        let others = (0..count).filter(|i| !ends.contains(i));
        others
            .max_by(|&i, &j| stray(i, ends).total_cmp(&stray(j, ends)))
            .expect("a loop has three vertices")
    };
    let first = furthest([0, 0]);
    let second = furthest([first, first]);
    let mut anchors = [first, second, furthest([first, second])];
    anchors.sort_unstable();
    let mut kept = anchors.to_vec();
    for [from, to] in plan::sides(&anchors) {
        let to = if to < from { to + count } else { to };
        plan::thin_out([from, to], tolerance, stray, |i| kept.push(i % count));
    }
    kept
}
