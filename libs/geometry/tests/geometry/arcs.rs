//! Ballistic arcs.

use dramaturg_geometry::{Body, Flight, Hit, Point, QueryError, Scene, Shape, Space, Trajectory};
use fastrand::Rng;

use crate::reference::*;

const G: f64 = 9.81;

fn throw(from: Point, velocity: Point, drag: f64, duration: f64) -> Trajectory {
    let flight = Flight::Arc { from, velocity, gravity: [0.0, -G, 0.0], drag, duration };
    Trajectory { flight, radius: 0.0, max_hits: None }
}

fn only<'a>(space: &'a Space, shot: Trajectory) -> Hit<'a> {
    let hits = space.trace(&shot, &[]).unwrap();
    assert_eq!(hits.len(), 1, "{hits:?}");
    hits[0]
}

#[test]
fn a_throw_from_the_ground_lands_where_the_parabola_does() {
    let scene = yard();
    let space = scene.alone();
    for (ahead, up) in [(10.0, 10.0), (30.0, 0.5), (0.01, 20.0), (0.0, 5.0)] {
        let hit = only(&space, throw([0.0; 3], [0.0, up, ahead], 0.0, 60.0));
        let time = 2.0 * up / G;
        let sideways = if ahead > 0.0 { ahead * ahead * libm::asinh(up / ahead) } else { 0.0 };
        let length = (up * libm::hypot(ahead, up) + sideways) / G;
        assert_near([hit.time, hit.distance], [time, length], 1e-7);
        assert_near(hit.point, [0.0, 0.0, ahead * time], 1e-7);
        assert_eq!(hit.normal, [0.0, 1.0, 0.0]);
    }
}

#[test]
fn drag_follows_its_closed_form_from_none_to_treacle() {
    let scene = Scene::new(&boxes(&[("wall", [2.0, -1e4, -9.0], [3.0, 1e4, 9.0])]));
    let space = scene.alone();
    for drag in [1e-4, 0.02, 0.5, 5.0, 9.99] {
        let hit = only(&space, throw([0.0; 3], [20.0, 3.0, 0.0], drag, 10.0));
        // x = 20 (1 - exp(-drag t)) / drag reaches 2 when that fraction of 20 is 0.1.
        let time = -libm::log1p(-0.1 * drag) / drag;
        let height = (3.0 + G / drag) * 0.1 - G / drag * time;
        assert_near([hit.time, hit.point[1]], [time, height], 1e-8);
    }
    assert_eq!(space.trace(&throw([0.0; 3], [20.0, 3.0, 0.0], 10.01, 100.0), &[]).unwrap(), []);
}

#[test]
fn a_ball_lands_a_radius_early_and_on_bodies_too() {
    let scene = yard();
    let space = scene.with(&[Body::new("head", Shape::Sphere { radius: 0.5 }, [0.0, 4.0, 0.0])]);
    let space = space.unwrap();
    let drop = Trajectory { radius: 0.25, ..throw([0.0, 10.0, 0.0], [0.0; 3], 0.0, 5.0) };
    let hits = space.trace(&drop, &[]).unwrap();
    assert_eq!(names(&hits), ["head", "floor"]);
    for (hit, height) in hits.iter().zip([4.5, 0.0]) {
        let fall = 9.75 - height;
        assert_near([hit.distance, hit.time], [fall, (2.0 * fall / G).sqrt()], 1e-9);
        assert_near(hit.point, [0.0, height, 0.0], 1e-9);
    }
    let resting = Trajectory { radius: 0.25, ..throw([0.0, 0.25, 9.0], [1.0, G, 0.0], 0.0, 5.0) };
    assert_near(only(&space, resting).point, [2.0, 0.0, 9.0], 1e-9);
}

#[test]
fn a_lob_clears_one_wall_and_hits_the_next() {
    let scene = yard();
    let space = scene.alone();
    let lob = throw([0.0, 1.0, 0.0], [5.0, 8.5, 0.0], 0.0, 10.0);
    assert_eq!(names(&space.trace(&lob, &[]).unwrap()), ["far", "floor"]);
    assert_eq!(only(&space, Trajectory { max_hits: Some(1), ..lob }).object, "far");
    assert_eq!(names(&space.trace(&lob, &["far"]).unwrap()), ["floor"]);
    assert_eq!(space.trace(&throw([0.0, 1.0, 0.0], [5.0, 8.5, 0.0], 0.0, 1.5), &[]).unwrap(), []);
}

#[test]
fn a_sheet_is_hit_even_where_two_chords_meet() {
    for step in 1..64 {
        let x = f64::from(step) / 8.0;
        let scene = Scene::new(&boxes(&[("sheet", [x, -999.0, -1.0], [x, 9.0, 1.0])]));
        let time = only(&scene.alone(), throw([0.0; 3], [1.0, 0.0, 0.0], 0.0, 8.0)).time;
        assert_near([time], [x], 1e-9);
    }
}

#[test]
fn arcs_agree_with_many_small_steps() {
    let mut random = Rng::with_seed(5);
    let scene = Scene::new(&soup(&mut random, 40, 25).0);
    let space = scene.alone();
    let mut total = 0;
    for radius in [0.0, 0.2].repeat(20) {
        let (mut at, mut velocity) = (point(&mut random, 8.0), point(&mut random, 12.0));
        let drag = random.f64();
        let hits =
            space.trace(&Trajectory { radius, ..throw(at, velocity, drag, 2.0) }, &[]).unwrap();
        let (mut flown, mut expected, dt) = (0.0, [None; 40], 2.0 / 4000.0);
        for _ in 0..4000 {
            let pull = |velocity| along([0.0, -G, 0.0], velocity, -drag);
            let midway = along(velocity, pull(velocity), dt / 2.0);
            let next = along(at, midway, dt);
            for hit in sweep(&space, at, next, radius) {
                expected[hit.object.parse::<usize>().unwrap()].get_or_insert(flown + hit.distance);
            }
            (flown, at, velocity) =
                (flown + distance(at, next), next, along(velocity, pull(midway), dt));
        }
        assert_hits(&hits, expected.into_iter(), 1e-3);
        total += hits.len();
    }
    assert!(total > 60, "{total}");
}

#[test]
fn bad_arcs_are_refused() {
    let scene = yard();
    let refusal = |shot| scene.alone().trace(&shot, &[]).unwrap_err();
    assert_eq!(refusal(throw([0.0; 3], [1.0; 3], 0.0, 0.0)), QueryError::ZeroLength);
    assert_eq!(
        refusal(throw([0.0; 3], [f64::NAN; 3], 0.0, 1.0)),
        QueryError::NotFinite("the velocity")
    );
    assert_eq!(
        refusal(throw([0.0; 3], [1.0; 3], -1.0, 1.0)).to_string(),
        "the drag must be 0 or more"
    );
    assert!(matches!(refusal(throw([0.0; 3], [1.0; 3], 0.0, 1e9)), QueryError::TooLarge(_)));
}
