//! Scenes in metres, and short ways to ask about them.

use dramaturg_geometry::{Model, Point};
use dramaturg_navigation::{NavMesh, Path, Pathfinder, Walker};

pub const PERSON: Walker = Walker { radius: 0.3, height: 1.8, climb: 0.4, slope: 45.0 };

pub fn boxes(boxes: &[[Point; 2]]) -> Model {
    let mut model = Model::default();
    boxes.iter().for_each(|&[min, max]| model.add_box("box", min, max).unwrap());
    model
}

/// A floor from the origin, with its top at 0.
pub fn slab(x: f64, z: f64) -> [Point; 2] {
    [[0.0, -0.2, 0.0], [x, 0.0, z]]
}

pub fn quad(model: &mut Model, corners: [Point; 4]) {
    model.add("quad", &corners, &[[0, 1, 2], [0, 2, 3]]).unwrap();
}

/// Ten metres square, and parted at x = 5 by a wall with a door in it.
pub fn two_rooms(door: [f64; 2]) -> Model {
    boxes(&[
        slab(10.0, 10.0),
        [[4.9, 0.0, 0.0], [5.1, 3.0, door[0]]],
        [[4.9, 0.0, door[1]], [5.1, 3.0, 10.0]],
    ])
}

/// Storeys ten metres square and three apart. Stairs go up beside each, from x = 2 to 8 and z = 10 to 12.
pub fn house(storeys: u32) -> Model {
    let mut parts = Vec::new();
    for level in (0..storeys).map(|storey| f64::from(storey) * 3.0) {
        for [[x, z], [far_x, far_z]] in
            [[[0.0, 0.0], [10.0, 9.5]], [[0.0, 9.5], [2.0, 12.0]], [[8.0, 9.5], [10.0, 12.0]]]
        {
            parts.push([[x, level - 0.2, z], [far_x, level, far_z]]);
        }
        for step in (0..15).map(f64::from).filter(|_| level < f64::from(storeys - 1) * 3.0) {
            parts.push([
                [2.0 + step * 0.4, level + step * 0.2, 10.0],
                [2.4 + step * 0.4, level + step * 0.2 + 0.2, 12.0],
            ]);
        }
    }
    boxes(&parts)
}

pub fn bake(model: &Model) -> NavMesh {
    NavMesh::bake(model.triangles(), &PERSON).unwrap()
}

pub fn walk(mesh: &NavMesh, from: Point, to: Point) -> Path {
    Pathfinder::default().walk(&mesh.floor(), from, to).unwrap()
}

pub fn end(path: &Path) -> Point {
    *path.points.last().unwrap()
}

pub fn distance(a: Point, b: Point) -> f64 {
    (0..3).map(|i| (a[i] - b[i]) * (a[i] - b[i])).sum::<f64>().sqrt()
}

/// Points along a path, 5 cm apart at most.
pub fn along(path: &Path) -> impl Iterator<Item = Point> {
    path.points.windows(2).flat_map(|leg| {
        let steps = (distance(leg[0], leg[1]) / 0.05) as u32 + 1;
        (0..=steps).map(move |step| {
            [0, 1, 2]
                .map(|i| leg[0][i] + (leg[1][i] - leg[0][i]) * f64::from(step) / f64::from(steps))
        })
    })
}

#[track_caller]
pub fn assert_near(point: Point, expected: Point, within: f64) {
    assert!(
        distance(point, expected) <= within,
        "{point:?} is not within {within} of {expected:?}"
    );
}
