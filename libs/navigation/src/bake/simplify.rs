//! Takes out the inner vertices, and those of the outline that it can do without.

use super::outline::Outline;
use super::triangulation::{Triangulation, next};

/// A vertex that cannot be moved on to any neighbour stays, which costs a polygon and does no harm.
pub(super) fn simplify(mesh: &mut Triangulation, tolerance: f64) {
    let mut outline = Outline::new(mesh, tolerance);
    let needed = outline.needed(mesh);
    let mut spare: Vec<u32> =
        (0..).zip(needed).filter_map(|(vertex, needed)| (!needed).then_some(vertex)).collect();
    loop {
        let before = spare.len();
        while thin(mesh, &mut outline, &mut spare) {}
        mesh.make_delaunay();
        if spare.len() == before {
            return;
        }
    }
}

/// Goes once through the spare vertices, and says if that was worth doing again.
fn thin(mesh: &mut Triangulation, outline: &mut Outline, spare: &mut Vec<u32>) -> bool {
    // A vertex that took another's edges waits a turn, or it would gather those of a whole wall.
    let mut grown = vec![false; mesh.vertices.len()];
    let (mut fan, mut neighbours) = (Vec::new(), Vec::new());
    let before = spare.len();
    spare.retain(|&vertex| {
        if grown[vertex as usize]
            || outline.would_sharpen(mesh, vertex)
            || outline.would_encroach(mesh, vertex)
        {
            return true;
        }
        mesh.fan(vertex, &mut fan);
        neighbours.clear();
        match outline.beside(vertex) {
            Some(beside) => neighbours.extend(beside),
            None => neighbours.extend(fan.iter().map(|&edge| mesh.start(next(edge)))),
        }
        neighbours
            .sort_by_key(|&onto| (mesh.vertices[onto as usize].at - mesh.at(fan[0])).size() as u32);
        for &onto in &neighbours {
            if mesh.collapse(&fan, onto) {
                grown[onto as usize] = true;
                outline.remove(vertex);
                return false;
            }
        }
        true
    });
    (before - spare.len()) * 8 > before
}
