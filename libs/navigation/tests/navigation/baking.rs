//! Where each setting lets a walker go, and scenes that cannot be baked.

use dramaturg_geometry::{Model, Point};
use dramaturg_navigation::{BakeError, NavMesh, Outcome, Pathfinder, Walker};
use fastrand::Rng;

use crate::scenes::{PERSON, bake, boxes, house, quad, slab, two_rooms, walk};

fn crosses(model: &Model, height: f64) -> bool {
    walk(&bake(model), [1.0, 0.0, 1.0], [9.0, height, 1.0]).complete()
}

#[test]
fn a_doorway_must_be_wider_than_the_walker() {
    for (shift, yaw) in
        [(0.0, 0.0), (0.02, 0.0), (0.04, 0.0), (0.06, 0.0), (0.0, 20.0), (0.03, 45.0), (0.05, 70.0)]
    {
        for (width, passes) in [(0.58, false), (0.72, true)] {
            let mut model = two_rooms([5.0 + shift, 5.0 + shift + width]);
            model.place(1.0, [yaw, 0.0, 0.0], [0.0; 3]).unwrap();
            let (sin, cos) = libm::sincos(f64::to_radians(yaw));
            let [from, to] = [1.0, 9.0].map(|x| [x * cos + sin, 0.0, cos - x * sin]);
            assert_eq!(
                walk(&bake(&model), from, to).complete(),
                passes,
                "{width} at {shift}, {yaw}°"
            );
        }
    }
}

#[test]
fn a_step_must_be_within_the_climb() {
    for (step, passes) in [(0.4, true), (0.42, false)] {
        assert_eq!(
            crosses(&boxes(&[slab(10.0, 2.0), [[5.0, 0.0, 0.0], [10.0, step, 2.0]]]), step),
            passes,
            "{step}"
        );
    }
}

#[test]
fn a_beam_must_be_above_the_head() {
    for (under, passes) in [(1.8, true), (1.78, false)] {
        assert_eq!(
            crosses(&boxes(&[slab(10.0, 2.0), [[5.0, under, 0.0], [5.1, 2.5, 2.0]]]), 0.0),
            passes,
            "{under}"
        );
    }
}

/// Two floors with only a ramp between them.
fn ramp(run: f64, rise: f64) -> Model {
    let mut model = Model::default();
    for [[x, y], [far_x, far_y]] in [
        [[0.0, 0.0], [4.0, 0.0]],
        [[4.0, 0.0], [4.0 + run, rise]],
        [[4.0 + run, rise], [10.0, rise]],
    ] {
        quad(&mut model, [[x, y, 0.0], [x, y, 2.0], [far_x, far_y, 2.0], [far_x, far_y, 0.0]]);
    }
    model
}

#[test]
fn a_ramp_must_be_within_the_slope_unless_it_is_only_a_step() {
    assert!(crosses(&ramp(2.0, 2.0), 2.0));
    assert!(!crosses(&ramp(2.0, 2.1), 2.1));
    assert!(crosses(&ramp(0.25, 0.35), 0.35));
    let wheeled =
        NavMesh::bake(ramp(3.0, 1.0).triangles(), &Walker { climb: 0.0, ..PERSON }).unwrap();
    assert!(walk(&wheeled, [1.0, 0.0, 1.0], [9.0, 1.0, 1.0]).complete());
}

#[test]
fn a_wall_of_no_thickness_stops_even_a_walker_with_no_radius() {
    for x in [5.0, 5.01, 4.5, 4.95] {
        let mut model = boxes(&[slab(10.0, 2.0)]);
        quad(&mut model, [[x, 0.0, 0.0], [x, 0.0, 2.0], [x, 2.0, 2.0], [x, 2.0, 0.0]]);
        for radius in [0.0, 0.3] {
            let mesh = NavMesh::bake(model.triangles(), &Walker { radius, ..PERSON }).unwrap();
            assert_eq!(walk(&mesh, [1.0, 0.0, 1.0], [9.0, 0.0, 1.0]).outcome, Outcome::Partial);
        }
    }
}

#[test]
fn a_crack_between_boards_is_walked_over_and_a_gap_is_not() {
    for (gap, passes) in [(0.05, true), (0.3, false)] {
        assert_eq!(
            crosses(&boxes(&[slab(5.0, 2.0), [[5.0 + gap, -0.2, 0.0], [10.0, 0.0, 2.0]]]), 0.0),
            passes,
            "{gap}"
        );
    }
}

#[test]
fn winding_unit_and_place_make_no_difference() {
    let (model, from, to) = (house(2), [5.0, 0.0, 2.0], [3.0, 3.0, 3.0]);
    let expected = walk(&bake(&model), from, to).length;
    for (scale, far) in [(1.0, 0.0), (1000.0, 0.0), (0.001, 0.0), (1.0, 6e6), (1000.0, -4e10)] {
        let place = |point: Point| point.map(|n| n * scale + far);
        let mixed = model
            .triangles()
            .zip(0..)
            .map(|([a, b, c], n)| if n % 3 == 0 { [a, b, c] } else { [a, c, b] }.map(place));
        let walker =
            Walker { radius: 0.3 * scale, height: 1.8 * scale, climb: 0.4 * scale, ..PERSON };
        let path = walk(&NavMesh::bake(mixed, &walker).unwrap(), place(from), place(to));
        assert!(
            path.complete() && (path.length / scale / expected - 1.0).abs() < 0.005,
            "{scale}, {far}: {path:?}"
        );
    }
}

#[test]
fn what_cannot_be_baked_is_refused() {
    let floor = |side: f64| [[[0.0; 3], [side, 0.0, 0.0], [0.0, 0.0, side]]];
    let refusal = |triangles: &[[Point; 3]], walker| {
        NavMesh::bake(triangles.iter().copied(), &walker).unwrap_err()
    };
    assert_eq!(refusal(&[], PERSON), BakeError::NoFloor);
    assert_eq!(refusal(&floor(0.5), PERSON), BakeError::NoFloor);
    assert_eq!(refusal(&floor(f64::NAN), PERSON), BakeError::NotFinite);
    for side in [5e3, 1e5, 1e300] {
        assert!(matches!(refusal(&floor(side), PERSON), BakeError::TooLarge { .. }), "{side}");
    }
    for (walker, setting) in [
        (Walker { radius: -0.1, ..PERSON }, "radius"),
        (Walker { height: f64::NAN, ..PERSON }, "height"),
        (Walker { climb: 1.8, ..PERSON }, "climb"),
        (Walker { slope: 90.0, ..PERSON }, "slope"),
    ] {
        assert!(
            refusal(&floor(9.0), walker)
                .to_string()
                .starts_with(&format!("the walker's {setting} must be"))
        );
    }
}

/// Reading the bytes back checks that every polygon is convex, and meets its neighbours.
#[test]
fn any_heap_of_triangles_bakes_to_a_sound_mesh() {
    for seed in crate::shortest::seeds() {
        let mut random = Rng::with_seed(seed);
        let walker = Walker {
            radius: random.f64() * 0.2,
            height: 1.0 + random.f64(),
            climb: random.f64(),
            slope: 60.0,
        };
        let mut point =
            |spread: Point| spread.map(|size| (random.f64() * size * 20.0).round() / 20.0);
        let heap: Vec<_> = (0..60)
            .map(|_| {
                let base = point([3.0, 8.0, 3.0]);
                [(); 3]
                    .map(|()| point([3.0, 1.5, 3.0]))
                    .map(|corner| [0, 1, 2].map(|i| base[i] + corner[i]))
            })
            .collect();
        let mesh = NavMesh::from_bytes(&NavMesh::bake(heap, &walker).unwrap().to_bytes()).unwrap();
        let mut finder = Pathfinder::default();
        for _ in 0..200 {
            let path = finder.walk(&mesh.floor(), point([6.0, 9.0, 6.0]), point([6.0, 9.0, 6.0]));
            assert!(
                path.iter().all(|path| path.outcome != Outcome::OutOfBudget && path.length < 100.0),
                "seed {seed}: {path:?}"
            );
        }
    }
}
