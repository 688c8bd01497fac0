//! Polygons into triangles.

use earcut::Earcut;

use crate::vector::{Point, Vector};

/// Adds triangles that cover a polygon, concave or not, and that face the way it does.
pub(super) fn triangulate(corners: &[u32], vertices: &[Point], triangles: &mut Vec<[u32; 3]>) {
    let fan = corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]);
    let area = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|index| Vector(vertices[index as usize]));
        (b - a).cross(c - a)
    };
    let normal = fan.clone().map(area).fold(Vector::ZERO, |sum, part| sum + part);
    // A polygon with no area is cut as a fan too, so that its triangles are counted as skipped.
    if normal == Vector::ZERO || fan.clone().all(|part| area(part).dot(normal) > 0.0) {
        return triangles.extend(fan);
    }
    let [u, v, _] = normal.axes();
    let flat = corners.iter().map(|&index| vertices[index as usize]).map(|at| [at[u], at[v]]);
    let mut cut = Vec::<u32>::new();
    Earcut::new().earcut(flat, &[], &mut cut);
    triangles.extend(cut.as_chunks::<3>().0.iter().map(|part| {
        let [a, b, c] = part.map(|corner| corners[corner as usize]);
        if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    }));
}
