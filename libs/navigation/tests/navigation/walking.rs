//! Storeys, heights, and ends that are off the mesh or out of reach.

use dramaturg_geometry::{Model, Scene};
use dramaturg_navigation::{NavMesh, Outcome, Path, PathError, Pathfinder};
use fastrand::Rng;

use crate::plans::{self, Crate};
use crate::scenes::{along, assert_near, bake, boxes, end, house, quad, slab, two_rooms, walk};

#[test]
fn an_open_floor_is_crossed_in_one_leg() {
    let mesh = bake(&boxes(&[slab(10.0, 10.0)]));
    let points = vec![[1.0, 0.0, 1.0], [4.0, 0.0, 5.0]];
    assert_eq!(
        walk(&mesh, points[0], points[1]),
        Path { points, length: 5.0, outcome: Outcome::Complete }
    );
    let points = vec![[1.0, 0.0, 1.0]];
    assert_eq!(
        walk(&mesh, points[0], points[0]),
        Path { points, length: 0.0, outcome: Outcome::Complete }
    );
}

/// Every point of a path has the floor within `sway` of it.
#[track_caller]
fn assert_on_floor(scene: &Scene, path: &Path, sway: f64) {
    for [x, y, z] in along(path) {
        assert!(
            scene.alone().occluded([x, y + sway, z], [x, y - sway, z], &[]).unwrap(),
            "{x}, {y}, {z} of {path:?}"
        );
    }
}

#[test]
fn paths_take_the_stairs_between_storeys() {
    let model = house(3);
    let (mesh, scene, mut random) = (bake(&model), Scene::new(&model), Rng::with_seed(1));
    for _ in 0..40 {
        let [from, to] = [(); 2].map(|()| {
            [1.0 + random.f64() * 8.0, f64::from(random.u8(..3)) * 3.0, 1.0 + random.f64() * 8.0]
        });
        let path = walk(&mesh, from, to);
        assert!(path.complete(), "{path:?}");
        assert_near(end(&path), to, 1e-9);
        assert_on_floor(&scene, &path, 0.3);
    }
    let flight = walk(&mesh, [1.0, 0.0, 11.0], [9.0, 3.0, 11.0]);
    assert!(
        flight.points.len() <= 5 && flight.length < 8.8,
        "stairs are taken as a ramp: {flight:?}"
    );
}

#[test]
fn a_ramp_that_winds_over_itself_is_followed_round() {
    let mut model = Model::default();
    let at = |n: u32, radius: f64| {
        let (z, x) = libm::sincos(f64::from(n * 15).to_radians());
        [x * radius, f64::from(n) / 8.0, z * radius]
    };
    (0..72)
        .for_each(|n| quad(&mut model, [at(n, 1.0), at(n, 3.0), at(n + 1, 3.0), at(n + 1, 1.0)]));
    let path = walk(&bake(&model), at(2, 2.0), at(50, 2.0));
    assert!(path.complete() && (17.0..19.0).contains(&path.length), "{path:?}");
    assert_on_floor(&Scene::new(&model), &path, 0.25);
}

#[test]
fn paths_follow_hills() {
    let mut model = Model::default();
    let at = |x: u32, z: u32| {
        [x.into(), libm::sin(f64::from(x) * 0.6) * libm::cos(f64::from(z) * 0.5), z.into()]
    };
    for (x, z) in (0..400).map(|n| (n % 20, n / 20)) {
        quad(&mut model, [at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z)]);
    }
    let (mesh, scene) = (bake(&model), Scene::new(&model));
    for n in 1..20 {
        let path = walk(&mesh, at(1, n), at(19, 20 - n));
        assert!(path.complete());
        assert_on_floor(&scene, &path, 0.25);
    }
}

#[test]
fn a_point_between_feet_and_head_is_on_the_storey_under_it() {
    let mesh = bake(&house(2));
    for (height, storey) in [(-0.1, 0.0), (1.0, 0.0), (1.8, 0.0), (2.9, 3.0), (4.7, 3.0)] {
        // The second is too near to the ledge to stand on.
        for z in [5.0, 0.05] {
            let path = walk(&mesh, [5.0, height, z], [6.0, height, z]);
            assert!(
                path.complete() && path.points.iter().all(|point| point[1] == storey),
                "{height}: {path:?}"
            );
        }
    }
}

#[test]
fn a_goal_out_of_reach_is_approached() {
    let mesh = bake(&two_rooms([5.0, 5.2]));
    for (to, nearest) in [
        ([8.0, 0.0, 2.0], [4.6, 0.0, 2.0]),
        ([2.0, 0.0, 12.0], [2.0, 0.0, 9.7]),
        ([2.0, 50.0, 3.0], [2.0, 0.0, 3.0]),
    ] {
        let path = walk(&mesh, [1.0, 0.0, 8.0], to);
        assert_eq!(path.outcome, Outcome::Partial);
        assert_near(end(&path), nearest, 0.08);
    }
}

#[test]
fn ends_that_make_no_sense_are_errors() {
    let mesh = bake(&boxes(&[slab(10.0, 10.0)]));
    let error = |from, to| Pathfinder::default().walk(&mesh.floor(), from, to).unwrap_err();
    assert_eq!(error([50.0, 0.0, 5.0], [1.0; 3]), PathError::StartOffMesh);
    assert_eq!(error([5.0, 20.0, 5.0], [1.0; 3]), PathError::StartOffMesh);
    assert_eq!(error([f64::NAN, 0.0, 5.0], [1.0; 3]), PathError::NotFinite);
    assert_eq!(error([1.0; 3], [1.0, f64::INFINITY, 1.0]), PathError::NotFinite);
}

#[test]
fn running_out_of_budget_is_not_being_out_of_reach() {
    let mesh = bake(&two_rooms([8.0, 9.0]));
    let path =
        Pathfinder::with_budget(1).walk(&mesh.floor(), [1.0, 0.0, 1.0], [9.0, 0.0, 1.0]).unwrap();
    assert_eq!((path.outcome, path.points[0]), (Outcome::OutOfBudget, [1.0, 0.0, 1.0]));
}

#[test]
fn a_pathfinder_remembers_nothing_and_a_mesh_serves_many_threads() {
    let meshes: Vec<NavMesh> =
        [20, 3, 12].iter().map(|&count| bake(&plans::model(&Crate::scatter(5, count)))).collect();
    std::thread::scope(|scope| {
        for seed in 0..2 {
            let meshes = &meshes;
            scope.spawn(move || {
                let (mut random, mut finder) = (Rng::with_seed(seed), Pathfinder::default());
                for mesh in meshes.iter().cycle().take(90) {
                    let [from, to] = [(); 2].map(|()| plans::free_point(&[], &mut random, 0.5));
                    assert_eq!(finder.walk(&mesh.floor(), from, to).unwrap(), walk(mesh, from, to));
                }
            });
        }
    });
}
