//! Spheres that move through the static part.

use dramaturg_geometry::Scene;
use fastrand::Rng;

use crate::reference::*;

#[test]
fn swept_spheres_agree_with_marching() {
    let mut random = Rng::with_seed(3);
    let (model, objects) = soup(&mut random, 30, 6);
    let scene = Scene::new(&model);
    let space = scene.alone();
    let mut total = 0;
    for _ in 0..200 {
        let (from, to, radius) = (point(&mut random, 12.0), point(&mut random, 12.0), random.f64());
        let gap = |object: usize, at| {
            objects[object]
                .iter()
                .map(|&triangle| to_triangle(at, triangle))
                .fold(f64::MAX, f64::min)
        };
        let hits = sweep(&space, from, to, radius);
        let expected = (0..objects.len()).map(|n| march(from, to, |at| gap(n, at) - radius));
        assert_hits(&hits, expected, 1e-7);
        assert_eq!(space.passable(from, to, radius, &[]).unwrap(), hits.is_empty());
        for hit in hits.iter().filter(|hit| hit.distance > 0.0) {
            assert_near([gap(hit.object.parse().unwrap(), hit.point)], [0.0], 1e-9);
            let centre = along(from, sub(to, from), hit.time);
            assert_near(along(hit.point, hit.normal, radius), centre, 1e-9);
        }
        total += hits.len();
    }
    assert!(total > 150, "{total}");
}

#[test]
fn a_ball_rolls_along_a_floor_and_leaves_it_without_hitting_it() {
    let scene = yard();
    let space = scene.alone();
    let resting = [0.0, 0.1, 0.0];
    let hits = sweep(&space, resting, [6.0, 0.1, 0.0], 0.1);
    assert_eq!(names(&hits), ["near"]);
    assert_near([hits[0].distance], [3.9], 1e-12);
    assert_eq!(sweep(&space, resting, [1.0, 1.0, 0.0], 0.1), []);
    assert_eq!(sweep(&space, resting, [1.0, 0.0, 0.0], 0.1)[0].distance, 0.0);
}

#[test]
fn a_sphere_passes_a_gap_as_wide_as_itself_and_no_narrower() {
    let scene = yard();
    let space = scene.alone();
    let passable = |from, to, radius| space.passable(from, to, radius, &[]).unwrap();
    assert!(passable([6.5, 2.0, -9.0], [6.5, 2.0, 9.0], 1.5));
    assert!(!passable([6.5, 2.0, -9.0], [6.5, 2.0, 9.0], 1.501));
    assert!(passable([6.5, 2.0, 0.0], [6.5, 2.0, 0.0], 1.5));
    assert!(!passable([6.5, 2.0, 0.0], [6.5, 2.0, 0.0], 1.501));
    assert!(passable([9e3; 3], [9e3; 3], 1.0));
    assert!(!passable([9e3; 3], [9e3; 3], 2e4));
}
