//! Slow and plain geometry that shares nothing with the crate's, and things to try it on.

use dramaturg_geometry::{Hit, Model, Point, Scene, Space, Trajectory};
use fastrand::Rng;

pub fn sub(a: Point, b: Point) -> Point {
    along(a, b, -1.0)
}

pub fn along(from: Point, step: Point, share: f64) -> Point {
    [0, 1, 2].map(|axis| from[axis] + step[axis] * share)
}

pub fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub fn distance(a: Point, b: Point) -> f64 {
    dot(sub(a, b), sub(a, b)).sqrt()
}

/// Twice the area, along the normal.
pub fn area([a, b, c]: [Point; 3]) -> Point {
    cross(sub(b, a), sub(c, a))
}

/// The fraction of a segment at which it crosses a triangle, by Cramer's rule.
pub fn crossing(from: Point, to: Point, triangle @ [a, b, c]: [Point; 3]) -> Option<f64> {
    let (back, offset) = (sub(from, to), sub(from, a));
    let whole = dot(area(triangle), back);
    let u = dot(cross(offset, sub(c, a)), back) / whole;
    let v = dot(cross(sub(b, a), offset), back) / whole;
    let fraction = dot(area(triangle), offset) / whole;
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..=1.0).contains(&fraction)).then_some(fraction)
}

pub fn to_segment(point: Point, a: Point, b: Point) -> f64 {
    let share = dot(sub(point, a), sub(b, a)) / dot(sub(b, a), sub(b, a));
    distance(point, along(a, sub(b, a), share.clamp(0.0, 1.0)))
}

pub fn to_triangle(point: Point, triangle @ [a, b, c]: [Point; 3]) -> f64 {
    let normal = area(triangle);
    let height = dot(sub(point, a), normal) / dot(normal, normal);
    let foot = along(point, normal, -height);
    match crossing(along(foot, normal, 1.0), along(foot, normal, -1.0), triangle) {
        Some(_) => distance(point, foot),
        None => to_segment(point, a, b).min(to_segment(point, b, c)).min(to_segment(point, c, a)),
    }
}

/// How far along a segment a gap first closes, by stepping no further than the gap allows.
pub fn march(from: Point, to: Point, gap: impl Fn(Point) -> f64) -> Option<f64> {
    let (length, mut gone) = (distance(from, to), 0.0);
    while gone <= length {
        match gap(along(from, sub(to, from), gone / length)) {
            ..1e-11 => return Some(gone),
            room => gone += room,
        }
    }
    None
}

/// A point in the cube from `-size` to `size`.
pub fn point(random: &mut Rng, size: f64) -> Point {
    [(); 3].map(|()| (random.f64() * 2.0 - 1.0) * size)
}

/// Objects named by their index, each of scattered triangles of many sizes, within about 10.
pub fn soup(random: &mut Rng, objects: usize, each: usize) -> (Model, Vec<Vec<[Point; 3]>>) {
    let mut triangle = || {
        let (centre, size) = (point(random, 10.0), [0.05, 0.5, 1.0, 4.0][random.usize(..4)]);
        [(); 3].map(|()| along(centre, point(random, size), 1.0))
    };
    let all: Vec<Vec<_>> = (0..objects).map(|_| (0..each).map(|_| triangle()).collect()).collect();
    let mut model = Model::default();
    for (index, triangles) in all.iter().enumerate() {
        let corners: Vec<u32> = (0..3 * each as u32).collect();
        model.add(&index.to_string(), triangles.as_flattened(), corners.as_chunks().0).unwrap();
    }
    (model, all)
}

pub fn boxes(boxes: &[(&str, Point, Point)]) -> Model {
    let mut model = Model::default();
    for &(name, min, max) in boxes {
        model.add_box(name, min, max).unwrap();
    }
    model
}

/// A floor whose top is at y = 0, a wall from x = 4 to 5, and another from 8 to 9.
pub fn yard() -> Scene {
    Scene::new(&boxes(&[
        ("floor", [-100.0, -1.0, -100.0], [100.0, 0.0, 100.0]),
        ("near", [4.0, 0.0, -2.0], [5.0, 3.0, 2.0]),
        ("far", [8.0, 0.0, -2.0], [9.0, 3.0, 2.0]),
    ]))
}

pub fn sweep<'a>(space: &'a Space, from: Point, to: Point, radius: f64) -> Vec<Hit<'a>> {
    space.trace(&Trajectory { radius, ..Trajectory::ray(from, to) }, &[]).unwrap()
}

pub fn names<'a>(hits: &[Hit<'a>]) -> Vec<&'a str> {
    hits.iter().map(|hit| hit.object).collect()
}

/// Checks hits against the distance to each thing, whose name is its index.
#[track_caller]
pub fn assert_hits(hits: &[Hit], expected: impl Iterator<Item = Option<f64>>, tolerance: f64) {
    let mut expected: Vec<_> = expected.enumerate().filter_map(|(n, at)| Some((n, at?))).collect();
    expected.sort_by(|a, b| a.1.total_cmp(&b.1));
    assert_eq!(names(hits), Vec::from_iter(expected.iter().map(|(index, _)| index.to_string())));
    for (hit, (_, distance)) in hits.iter().zip(expected) {
        assert!((hit.distance - distance).abs() <= tolerance, "{hit:?} is not at {distance}");
    }
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N], tolerance: f64) {
    let near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "{found:?} is not {expected:?}");
}
