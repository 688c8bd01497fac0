//! Things that move.

use dramaturg_geometry::{Body, BodyError, MAX_BODIES, Model, Point, Scene, Shape, facing};
use fastrand::Rng;

use crate::reference::*;

/// Undoes a yaw about Y, then a pitch about X, then a roll about Z.
fn into_frame(body: &Body, point: Point) -> Point {
    let mut point = sub(point, body.location);
    for (angle, (a, b)) in body.orientation.into_iter().zip([(2, 0), (1, 2), (0, 1)]) {
        let (sine, cosine) = libm::sincos(-angle.to_radians());
        (point[a], point[b]) =
            (point[a] * cosine - point[b] * sine, point[a] * sine + point[b] * cosine);
    }
    sub(point, body.offset)
}

#[test]
fn bodies_of_every_shape_agree_with_marching() {
    let mut random = Rng::with_seed(4);
    let sail = [[0.0, 0.0, 0.0], [3.0, 0.0, 1.0], [0.0, 4.0, 0.0]];
    let mut model = Model::default();
    model.add("sail", &sail, &[[0, 1, 2]]).unwrap();
    model.detach("sail", [0.0; 3]).unwrap();
    let scene = Scene::new(&model);
    let shapes = [
        Shape::Sphere { radius: 0.8 },
        Shape::Box { size: [1.0, 2.0, 3.0] },
        Shape::Capsule { radius: 0.5, height: 3.0 },
        Shape::Mesh("sail".into()),
    ];
    let gap = |body: &Body, at| {
        let at = into_frame(body, at);
        match body.shape {
            Shape::Sphere { radius } => distance(at, [0.0; 3]) - radius,
            Shape::Box { size } => {
                distance(at, [0, 1, 2].map(|n| at[n].clamp(-size[n] / 2.0, size[n] / 2.0)))
            }
            Shape::Capsule { radius, .. } => {
                to_segment(at, [0.0, -1.0, 0.0], [0.0, 1.0, 0.0]) - radius
            }
            Shape::Mesh(_) => to_triangle(at, sail),
        }
    };
    let body = |(index, shape): (usize, &Shape)| Body {
        offset: point(&mut random, 1.0),
        orientation: point(&mut random, 400.0),
        ..Body::new(index.to_string(), shape.clone(), point(&mut random, 10.0))
    };
    let bodies: Vec<_> = shapes.iter().cycle().take(120).enumerate().map(body).collect();
    let space = scene.with(&bodies).unwrap();
    let mut total = 0;
    for radius in [0.0, 0.4].repeat(150) {
        let (from, to) = (point(&mut random, 12.0), point(&mut random, 12.0));
        let hits = sweep(&space, from, to, radius);
        let expected = bodies.iter().map(|body| march(from, to, |at| gap(body, at) - radius));
        assert_hits(&hits, expected, 1e-7);
        assert_eq!(space.passable(from, to, radius, &[]).unwrap(), hits.is_empty());
        for hit in hits.iter().filter(|hit| hit.distance > 0.0) {
            let body = &bodies[hit.body.unwrap()];
            assert_near([gap(body, hit.point)], [0.0], 1e-9);
            assert_near([gap(body, along(hit.point, hit.normal, 0.01))], [0.01], 1e-9);
        }
        total += hits.len();
    }
    assert!(total > 200, "{total}");
}

#[test]
fn a_door_stands_where_it_stood_and_swings_on_its_hinge() {
    let mut model = boxes(&[
        ("door", [2.0, 0.0, 5.0], [3.0, 2.0, 5.1]),
        ("wall", [-9.0, 0.0, 8.0], [9.0, 3.0, 9.0]),
    ]);
    let hinge = [2.0, 0.0, 5.0];
    model.detach("door", hinge).unwrap();
    let scene = Scene::new(&model);
    let (from, to) = ([2.5, 1.0, 0.0], [2.5, 1.0, 10.0]);
    assert_eq!(names(&sweep(&scene.alone(), from, to, 0.0)), ["wall"]);
    let shut = Body::new("front door", Shape::Mesh("door".into()), hinge);
    let open = Body { orientation: [90.0, 0.0, 0.0], ..shut.clone() };
    let [shut, open] = [shut, open].map(|door| scene.with(&[door]).unwrap());
    let hit = sweep(&shut, from, to, 0.0)[0];
    assert_eq!((hit.object, hit.body, hit.distance), ("front door", Some(0), 5.0));
    assert_eq!(names(&sweep(&open, from, to, 0.0)), ["wall"]);
    assert!(open.outlines().next().unwrap().points.contains(&[2.0, 0.0, 4.0]));
}

#[test]
fn a_shot_from_inside_a_body_hits_it_at_once_unless_it_is_ignored() {
    let scene = yard();
    for shape in [Shape::Sphere { radius: 0.5 }, Shape::Box { size: [1.0; 3] }] {
        let (from, to) = ([0.0, 1.0, 0.0], [6.0, 1.0, 0.0]);
        let space = scene.with(&[Body::new("shooter", shape, from)]).unwrap();
        let hit = space.first_hit(from, to, &[]).unwrap().unwrap();
        assert_eq!((hit.object, hit.distance, hit.normal), ("shooter", 0.0, [-1.0, 0.0, 0.0]));
        assert_eq!(space.first_hit(from, to, &["shooter"]).unwrap().unwrap().object, "near");
        assert_eq!(names(&sweep(&space, [0.5, 1.0, 0.0], to, 0.0)), ["near"]);
    }
}

#[test]
fn at_one_distance_objects_come_before_bodies_and_bodies_in_order() {
    let scene = yard();
    let poster = |name| Body::new(name, Shape::Box { size: [1.0; 3] }, [4.5, 1.0, 0.0]);
    let space = scene.with(&[poster("b"), poster("a")]).unwrap();
    let (from, to) = ([0.0, 1.0, 0.0], [8.0, 1.0, 0.0]);
    assert_eq!(names(&sweep(&space, from, to, 0.0)), ["near", "b", "a", "far"]);
    assert_eq!(space.first_hit(from, to, &["near"]).unwrap().unwrap().object, "b");
}

#[test]
fn an_outline_is_no_wider_than_its_body() {
    let scene = yard();
    let shapes = [Shape::Sphere { radius: 1.0 }, Shape::Capsule { radius: 0.5, height: 3.0 }];
    let space = scene.with(&shapes.map(|shape| Body::new("fish", shape, [7.0; 3]))).unwrap();
    let outlines = Vec::from_iter(space.outlines().map(|outline| (outline.points, outline.radius)));
    assert_eq!(outlines, [(vec![[7.0; 3]], 1.0), (vec![[7.0, 6.0, 7.0], [7.0, 8.0, 7.0]], 0.5)]);
}

#[test]
fn an_agent_faces_along_z_and_a_pitch_dips_it() {
    assert_eq!(facing([0.0; 3]), [0.0, 0.0, 1.0]);
    assert_eq!(facing([-270.0, 0.0, 33.0]), [1.0, 0.0, 0.0]);
    assert_near(facing([180.0, 30.0, 0.0]), [0.0, -0.5, -0.75_f64.sqrt()], 1e-15);
}

#[test]
fn bad_bodies_are_refused_by_name() {
    let scene = yard();
    let refusal = |shape, at| scene.with(&[Body::new("fish", shape, at)]).err().unwrap();
    let ball = |radius| Shape::Sphere { radius };
    assert_eq!(refusal(ball(1.0), [f64::NAN; 3]), BodyError::BadPose("fish".into()));
    assert_eq!(refusal(ball(-1.0), [0.0; 3]), BodyError::BadSize("fish".into()));
    assert_eq!(
        refusal(Shape::Mesh("near".into()), [0.0; 3]).to_string(),
        "fish has the shape near, and the scene has no such mesh to spare"
    );
    let crowd = vec![Body::new("fish", ball(1.0), [0.0; 3]); MAX_BODIES + 1];
    assert_eq!(scene.with(&crowd).err(), Some(BodyError::TooMany(MAX_BODIES + 1)));
    assert!(scene.with(&crowd[1..]).is_ok());
}
