//! Straight rays through the static part.

use dramaturg_geometry::{Model, Point, QueryError, Scene, Trajectory};
use fastrand::Rng;

use crate::reference::*;

/// Scales and places: metres, millimetres, a microscope, and a survey's map coordinates.
const FRAMES: [(f64, Point); 4] =
    [(1.0, [0.0; 3]), (1000.0, [5e3, 0.0, -2e4]), (1e-6, [0.0; 3]), (1.0, [4e5, 120.0, 5.6e6])];

#[test]
fn rays_agree_with_brute_force_in_any_unit_and_place() {
    let mut random = Rng::with_seed(1);
    let mut total = 0;
    for (scale, place) in FRAMES {
        let (mut model, objects) = soup(&mut random, 40, 25);
        model.place(scale, [0.0; 3], place).unwrap();
        let scene = Scene::new(&model);
        let space = scene.alone();
        for round in 0..400 {
            // Some start far outside, and some run along an axis.
            let from = point(&mut random, if round % 5 == 0 { 3000.0 } else { 12.0 });
            let mut to = point(&mut random, 12.0);
            if round % 5 == 1 {
                (to[round % 3], to[(round + 1) % 3]) = (from[round % 3], from[(round + 1) % 3]);
            }
            let expected = objects.iter().map(|triangles| {
                let each = triangles.iter().filter_map(|&triangle| crossing(from, to, triangle));
                each.reduce(f64::min).map(|fraction| fraction * distance(from, to) * scale)
            });
            let [from, to] = [from, to].map(|at| along(place, at, scale));
            let hits = sweep(&space, from, to, 0.0);
            assert_hits(&hits, expected, 1e-5 * scale);
            assert_eq!(space.first_hit(from, to, &[]).unwrap(), hits.first().copied());
            assert_eq!(space.occluded(from, to, &[]).unwrap(), !hits.is_empty());
            for most in 0..4 {
                let shot = Trajectory { max_hits: Some(most), ..Trajectory::ray(from, to) };
                assert_eq!(space.trace(&shot, &[]).unwrap(), hits[..most.min(hits.len())]);
            }
            for hit in &hits {
                assert_near(hit.point, along(from, sub(to, from), hit.time), 1e-6 * scale);
                assert!(dot(hit.normal, sub(to, from)) < 0.0);
                assert_near([dot(hit.normal, hit.normal)], [1.0], 1e-12);
            }
            total += hits.len();
        }
    }
    assert!(total > 1500, "{total}");
}

/// A closed, bumpy ball around the origin, every point of which can be seen from near there.
fn ball(random: &mut Rng, rings: u32, around: u32) -> Model {
    let mut vertices = vec![[0.0, 10.0, 0.0], [0.0, -10.0, 0.0]];
    for (ring, step) in (1..rings).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        let pitch = 180.0 * f64::from(ring) / f64::from(rings) - 90.0;
        let way =
            dramaturg_geometry::facing([360.0 * f64::from(step) / f64::from(around), pitch, 0.0]);
        vertices.push(along([0.0; 3], way, 10.0 + random.f64() * 0.1));
    }
    let at = |ring, step: u32| match ring {
        0 => 0,
        _ if ring == rings => 1,
        _ => 2 + (ring - 1) * around + step % around,
    };
    let cells = (0..rings).flat_map(|ring| (0..around).map(move |step| (ring, step)));
    let triangles = cells.flat_map(|(r, s)| {
        [[at(r, s), at(r + 1, s), at(r + 1, s + 1)], [at(r, s), at(r + 1, s + 1), at(r, s + 1)]]
    });
    let mut model = Model::default();
    model.add("ball", &vertices, &Vec::from_iter(triangles)).unwrap();
    model
}

#[test]
fn no_ray_escapes_a_closed_mesh_through_an_edge_or_a_vertex() {
    let mut random = Rng::with_seed(2);
    for (scale, place) in FRAMES {
        let mut model = ball(&mut random, 30, 40);
        model.place(scale, [17.0, 31.0, 5.0], place).unwrap();
        let scene = Scene::new(&model);
        let space = scene.alone();
        for [a, b, c] in model.triangles() {
            let on_edges = [along(a, sub(b, a), 0.5), along(b, sub(c, b), random.f64())];
            for target in [a, b, c].into_iter().chain(on_edges) {
                let from = along(place, point(&mut random, 1.0), scale);
                let to = along(from, sub(target, from), 2.0);
                let hit = space.first_hit(from, to, &[]).unwrap();
                assert_near([hit.expect("the ray slipped through").time], [0.5], 1e-6);
                assert!(space.occluded(to, from, &[]).unwrap());
            }
        }
    }
}

#[test]
fn rays_along_the_axes_hit_the_seams_of_tiles_that_are_separate_objects() {
    let mut model = Model::default();
    let corner = |x: i32, z: i32| [f64::from(x) * 0.1, 0.3, f64::from(z) * 0.1];
    for (x, z) in (0..400).map(|tile| (tile % 20, tile / 20)) {
        let corners = [corner(x, z), corner(x + 1, z), corner(x + 1, z + 1), corner(x, z + 1)];
        model.add(&format!("{x},{z}"), &corners, &[[0, 1, 2], [0, 2, 3]]).unwrap();
    }
    let scene = Scene::new(&model);
    let space = scene.alone();
    for (x, z) in (0..361).map(|at| (1 + at % 19, 1 + at / 19)) {
        let [from, to] = [1.0, -1.0].map(|up| along(corner(x, z), [0.0, up, 0.0], 1.0));
        // Four tiles meet here, at one distance, and come in the model's order.
        let tiles =
            [(x - 1, z - 1), (x, z - 1), (x - 1, z), (x, z)].map(|(x, z)| format!("{x},{z}"));
        assert_eq!(names(&sweep(&space, from, to, 0.0)), tiles);
        assert_eq!(space.first_hit(from, to, &[]).unwrap().unwrap().object, tiles[0]);
    }
}

#[test]
fn layers_too_close_for_single_precision_are_told_apart_beside_a_vast_floor() {
    let mut random = Rng::with_seed(8);
    for vast in [10.0, 1e4, 1e9] {
        let mut model = boxes(&[("floor", [-vast, -21.0, -vast], [vast, -20.0, vast])]);
        let mut layers = Vec::from_iter(0..40);
        random.shuffle(&mut layers);
        for layer in layers {
            let z = f64::from(layer) * 1e-9;
            let corners = [[-9.0, -9.0, z], [9.0, -9.0, z], [0.0, 9.0, z]];
            model.add(&layer.to_string(), &corners, &[[0, 1, 2]]).unwrap();
        }
        model.place(1.0, [20.0, 10.0, 5.0], [0.0; 3]).unwrap();
        let scene = Scene::new(&model);
        let space = scene.alone();
        for _ in 0..500 {
            let [from, to] =
                [-9.0, 9.0].map(|z| along([0.0, 0.0, z], point(&mut random, 1.0), 1.0));
            let first = |from, to| space.first_hit(from, to, &[]).unwrap().unwrap();
            assert_eq!([first(from, to).object, first(to, from).object], ["0", "39"]);
            let ends =
                [-1e-5, 1e-5].map(|past| along(from, sub(to, from), first(from, to).time + past));
            assert_eq!(ends.map(|end| space.occluded(from, end, &[]).unwrap()), [false, true]);
        }
    }
}

#[test]
fn a_hit_is_exact_on_a_wall_along_the_axes() {
    let scene = yard();
    let space = scene.alone();
    let hit = space.first_hit([1.5, 1.0, 0.0], [11.5, 1.0, 0.0], &[]).unwrap().unwrap();
    assert_eq!((hit.object, hit.body, hit.distance, hit.time), ("near", None, 2.5, 0.25));
    assert_eq!(format!("{:?}", (hit.point, hit.normal)), "([4.0, 1.0, 0.0], [-1.0, 0.0, 0.0])");
}

#[test]
fn a_ray_hits_what_it_ends_on_but_not_what_it_leaves_or_runs_along() {
    let scene = yard();
    let space = scene.alone();
    assert_eq!(names(&sweep(&space, [0.0, 1.0, 0.0], [4.0, 1.0, 0.0], 0.0)), ["near"]);
    assert_eq!(sweep(&space, [0.0, 1.0, 0.0], [3.999, 1.0, 0.0], 0.0), []);
    assert_eq!(sweep(&space, [4.0, 1.0, 0.0], [0.0, 1.0, 0.0], 0.0), []);
    assert_eq!(names(&sweep(&space, [0.0; 3], [6.0, 0.0, 1.0], 0.0)), ["near"]);
    assert!(!space.occluded([5.0, 1.0, 0.0], [8.0, 2.0, 1.0], &[]).unwrap());
}

#[test]
fn a_very_long_ray_still_hits_what_is_near() {
    let scene = yard();
    let space = scene.alone();
    let hits = sweep(&space, [3.999, 1.0, 0.0], [1e12, 1.0, 0.0], 0.0);
    assert_eq!(names(&hits), ["near", "far"]);
    assert_eq!(names(&sweep(&space, [1e12, 1.0, 0.0], [0.0, 1.0, 0.0], 0.0)), ["far", "near"]);
}

#[test]
fn what_is_ignored_is_not_hit() {
    let scene = yard();
    let space = scene.alone();
    let (from, to) = ([0.0, 1.0, 0.0], [20.0, 1.0, 0.0]);
    assert_eq!(space.first_hit(from, to, &["near", "nobody"]).unwrap().unwrap().object, "far");
    assert_eq!(names(&space.trace(&Trajectory::ray(from, to), &["far"]).unwrap()), ["near"]);
    assert!(!space.occluded(from, to, &["near", "far"]).unwrap());
}

#[test]
fn many_triangles_in_one_place_or_ever_smaller_make_a_tree_too() {
    let mut model = Model::default();
    for index in 0..5000 {
        for size in [1.0, libm::pow(0.99, index.into())] {
            let corners = [[0.0, 0.0, size], [size, 0.0, size], [0.0, size, size]];
            model.add(&index.to_string(), &corners, &[[0, 1, 2]]).unwrap();
        }
    }
    let scene = Scene::new(&model);
    assert_eq!(sweep(&scene.alone(), [0.0, 0.0, -1.0], [0.0, 0.0, 2.0], 0.0).len(), 5000);
}

#[test]
fn an_empty_scene_has_nothing_to_hit() {
    let scene = Scene::new(&Model::default());
    assert_eq!(scene.bounds(), None);
    assert_eq!(sweep(&scene.alone(), [0.0; 3], [1.0; 3], 1.0), []);
}

#[test]
fn bad_numbers_are_refused_by_name() {
    let scene = yard();
    let space = scene.alone();
    let refusal = |from, to, radius| {
        space.trace(&Trajectory { radius, ..Trajectory::ray(from, to) }, &[]).unwrap_err()
    };
    assert_eq!(refusal([1.0; 3], [1.0; 3], 0.0), QueryError::ZeroLength);
    for (error, message) in [
        (refusal([f64::NAN; 3], [1.0; 3], 0.0), "a coordinate of the start is not a finite number"),
        (
            refusal([0.0; 3], [f64::INFINITY; 3], 0.0),
            "a coordinate of the end is not a finite number",
        ),
        (refusal([0.0; 3], [2e12; 3], 0.0), "a coordinate of the end is over the limit of 1e12"),
        (refusal([0.0; 3], [1.0; 3], -1.0), "the radius must be 0 or more"),
    ] {
        assert_eq!(error.to_string(), message);
    }
}
