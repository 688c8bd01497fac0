//! Spheres in open space.

use dramaturg_geometry::{Body, Bounds, Model, Point, Scene, Shape, Space};
use dramaturg_navigation::{Flier, Outcome, Path, PathError, Pathfinder};
use fastrand::Rng;

use crate::plans::{self, Crate, Oracle, SIDE};
use crate::scenes::{along, assert_near, boxes, distance, end, quad, slab};

const BIRD: Flier = Flier { radius: 0.25, bounds: None };

/// A wall across six metres of air at x = 3, with a square window whose middle is at 4.5 on Y and Z.
fn window(width: f64) -> Model {
    let [low, high] = [4.5 - width / 2.0, 4.5 + width / 2.0];
    let mut model = Model::default();
    for [y, z, far_y, far_z] in
        [[0.0, 0.0, low, 6.0], [high, 0.0, 6.0, 6.0], [low, 0.0, high, low], [low, high, high, 6.0]]
    {
        quad(&mut model, [[3.0, y, z], [3.0, far_y, z], [3.0, far_y, far_z], [3.0, y, far_z]]);
    }
    model
}

#[track_caller]
fn fly(space: &Space, flier: &Flier, from: Point, to: Point) -> Path {
    let path = Pathfinder::default().fly(space, flier, from, to).unwrap();
    assert_eq!(path.points[0], from);
    assert!(
        path.points
            .windows(2)
            .all(|leg| space.passable(leg[0], leg[1], flier.radius, &[]).unwrap()),
        "{path:?}"
    );
    path
}

#[test]
fn free_air_is_crossed_in_one_leg() {
    let path = fly(&Scene::new(&Model::default()).alone(), &BIRD, [0.0; 3], [2.0, 3.0, 6.0]);
    assert_eq!(
        path,
        Path { points: vec![[0.0; 3], [2.0, 3.0, 6.0]], length: 7.0, outcome: Outcome::Complete }
    );
}

#[test]
fn a_window_must_be_wider_than_the_flier() {
    let through = |width, flier| {
        fly(&Scene::new(&window(width)).alone(), &flier, [0.0, 1.0, 1.0], [6.0, 1.0, 1.0])
    };
    let path = through(0.8, BIRD);
    assert!(path.complete() && path.length < 11.6, "{path:?}");
    let path = through(0.45, BIRD);
    assert_eq!(path.outcome, Outcome::Partial);
    assert_near(end(&path), [2.75, 1.0, 1.0], 0.01);
    assert!(through(0.2, Flier { radius: 0.0, ..BIRD }).complete());
    assert_eq!(through(0.0, Flier { radius: 0.0, ..BIRD }).outcome, Outcome::Partial);
}

#[test]
fn a_body_is_flown_round_within_the_bounds() {
    let scene = Scene::new(&Model::default());
    let space =
        scene.with(&[Body::new("whale", Shape::Sphere { radius: 1.75 }, [0.0; 3])]).unwrap();
    let bounds = Bounds { min: [-5.0, -1.0, -1.0], max: [5.0, 3.0, 1.0] };
    let path =
        fly(&space, &Flier { bounds: Some(bounds), ..BIRD }, [-4.0, 0.0, 0.0], [4.0, 0.0, 0.0]);
    // Two tangents and a sixth of a circle.
    let shortest = 2.0 * 12.0_f64.sqrt() + 2.0 * std::f64::consts::FRAC_PI_3;
    assert!(path.complete() && path.length < shortest * 1.01, "{path:?}");
    assert!(
        along(&path)
            .all(|point| (0..3).all(|i| (bounds.min[i]..=bounds.max[i]).contains(&point[i]))),
        "{path:?}"
    );
}

#[test]
fn flights_among_walls_are_nearly_the_shortest() {
    let level = Flier {
        bounds: Some(Bounds { min: [0.25, 1.0, 0.25], max: [SIDE - 0.25, 2.0, SIDE - 0.25] }),
        ..BIRD
    };
    let mut ratios = Vec::new();
    for seed in 0..4 {
        let crates = Crate::scatter(seed, 10);
        let (scene, oracle, mut random) =
            (Scene::new(&plans::model(&crates)), Oracle::new(&crates, 0.4), Rng::with_seed(seed));
        for _ in 0..15 {
            let [from, to] = [(); 2]
                .map(|()| plans::free_point(&crates, &mut random, 0.4))
                .map(|[x, _, z]| [x, 1.5, z]);
            let (path, shortest) =
                (fly(&scene.alone(), &level, from, to), oracle.shortest(from, to));
            if shortest.is_finite() {
                assert!(path.complete() && end(&path) == to, "seed {seed}: {path:?}");
                ratios.push(path.length / shortest);
            }
        }
    }
    assert!(
        ratios.iter().sum::<f64>() < ratios.len() as f64
            && ratios.iter().all(|&ratio| ratio < 1.15),
        "{ratios:?}"
    );
}

#[test]
fn a_goal_shut_in_a_box_is_out_of_reach_even_in_a_large_scene() {
    let scene = Scene::new(&boxes(&[slab(200.0, 200.0), [[99.0, 0.0, 99.0], [101.0, 2.0, 101.0]]]));
    let path = Pathfinder::with_budget(1_000_000)
        .fly(&scene.alone(), &BIRD, [5.0, 1.0, 5.0], [100.0, 1.0, 100.0])
        .unwrap();
    assert!(
        path.outcome == Outcome::Partial && distance(end(&path), [100.0, 1.0, 100.0]) < 1.6,
        "{path:?}"
    );
}

#[test]
fn a_flier_takes_off_from_a_floor_and_comes_down_to_one() {
    let scene = Scene::new(&boxes(&[slab(10.0, 10.0), [[4.0, 0.0, 0.0], [5.0, 3.0, 6.0]]]));
    let path =
        Pathfinder::default().fly(&scene.alone(), &BIRD, [1.0, 0.0, 1.0], [9.0, 0.0, 1.0]).unwrap();
    assert_eq!((path.outcome, path.points[0]), (Outcome::Partial, [1.0, 0.0, 1.0]));
    assert_near(end(&path), [9.0, 0.25, 1.0], 0.01);
}

#[test]
fn each_way_to_fail_has_its_own_answer() {
    let scene = Scene::new(&window(0.8));
    let space =
        scene.with(&[Body::new("rock", Shape::Sphere { radius: 1.0 }, [1.0, 5.0, 1.0])]).unwrap();
    let try_from = |from, flier| {
        Pathfinder::with_budget(2000)
            .fly(&space, &flier, from, [6.0, 1.0, 1.0])
            .map(|path| path.outcome)
    };
    let within = |min, max| Flier { bounds: Some(Bounds { min: [min; 3], max: [max; 3] }), ..BIRD };
    assert_eq!(try_from([1.0; 3], BIRD), Ok(Outcome::OutOfBudget));
    assert_eq!(try_from([f64::NAN; 3], BIRD), Err(PathError::NotFinite));
    assert_eq!(try_from([1.0, 5.0, 1.0], BIRD), Err(PathError::StartBlocked));
    assert_eq!(try_from([1.0; 3], within(2.0, 6.0)), Err(PathError::StartBlocked));
    assert_eq!(try_from([1.0; 3], within(6.0, 0.0)), Err(PathError::BadFlier));
    assert_eq!(try_from([1.0; 3], Flier { radius: -1.0, ..BIRD }), Err(PathError::BadFlier));
}
