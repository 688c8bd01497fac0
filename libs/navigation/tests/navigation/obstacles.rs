//! Bodies that stand on the floor.

use dramaturg_geometry::{Body, Model, Point, Scene, Shape};
use dramaturg_navigation::{MAX_OBSTACLES, Outcome, Path, PathError, Pathfinder};

use crate::scenes::{along, assert_near, bake, boxes, distance, end, house, slab, two_rooms};

fn walk_among(model: &Model, bodies: &[Body], from: Point, to: Point) -> Result<Path, PathError> {
    let (mesh, scene) = (bake(model), Scene::new(model));
    Pathfinder::default().walk(&mesh.around(&scene.with(bodies).unwrap())?, from, to)
}

fn person(location: Point) -> Body {
    Body {
        offset: [0.0, 0.9, 0.0],
        ..Body::new("person", Shape::Capsule { radius: 0.5, height: 1.8 }, location)
    }
}

/// Hinged at one side of the doorway of `two_rooms([4.0, 5.2])`.
fn door(shape: Shape, yaw: f64) -> Body {
    Body {
        offset: [0.0, 1.0, 0.6],
        orientation: [yaw, 0.0, 0.0],
        ..Body::new("door", shape, [5.0, 0.0, 4.0])
    }
}

const LEAF: Shape = Shape::Box { size: [0.04, 2.0, 1.2] };

#[test]
fn a_body_in_the_middle_of_a_room_is_walked_round() {
    let ball = Body::new("ball", Shape::Sphere { radius: 0.5 }, [5.0, 0.5, 5.0]);
    for body in [ball, person([5.0, 0.0, 5.0])] {
        let path =
            walk_among(&boxes(&[slab(10.0, 10.0)]), &[body], [1.0, 0.0, 5.0], [9.0, 0.0, 5.0])
                .unwrap();
        assert!(path.complete() && path.length < 8.2, "{path:?}");
        assert!(along(&path).all(|point| distance(point, [5.0, 0.0, 5.0]) >= 0.8), "{path:?}");
    }
}

#[test]
fn a_shut_door_blocks_its_doorway_and_an_open_one_does_not() {
    let mut model = two_rooms([4.0, 5.2]);
    model.add_spare("leaf", boxes(&[[[-0.02, -1.0, -0.6], [0.02, 1.0, 0.6]]])).unwrap();
    for shape in [LEAF, Shape::Mesh("leaf".into())] {
        let through = |yaw| {
            walk_among(&model, &[door(shape.clone(), yaw)], [1.0, 0.0, 1.0], [9.0, 0.0, 4.6])
                .unwrap()
        };
        assert_eq!(
            [0.0, 15.0, 90.0].map(|yaw| through(yaw).outcome),
            [Outcome::Partial, Outcome::Partial, Outcome::Complete]
        );
        assert_near(end(&through(0.0)), [4.68, 0.0, 4.6], 0.01);
    }
}

#[test]
fn a_body_is_in_the_way_only_at_its_own_height() {
    let model = house(2);
    let detours = |body: Body, level| {
        walk_among(&model, &[body], [1.0, level, 5.0], [9.0, level, 5.0]).unwrap().length > 8.0
    };
    for (stands, walks) in [(0.0, 0.0), (0.0, 3.0), (3.0, 0.0), (3.0, 3.0)] {
        assert_eq!(detours(person([5.0, stands, 5.0]), walks), stands == walks);
    }
    let board =
        |height| Body::new("board", Shape::Box { size: [1.0, 0.1, 1.0] }, [5.0, height, 5.0]);
    assert_eq!([0.1, 1.0, 2.0].map(|height| detours(board(height), 0.0)), [false, true, false]);
    let on_the_stairs = [person([5.0, 1.6, 10.6]), person([5.0, 1.6, 11.4])];
    assert!(
        !walk_among(&model, &on_the_stairs, [1.0, 0.0, 5.0], [1.0, 3.0, 5.0]).unwrap().complete()
    );
}

#[test]
fn a_walker_that_touches_a_body_leaves_on_its_own_side() {
    let model = two_rooms([4.0, 5.2]);
    let from_the_door = |to| walk_among(&model, &[door(LEAF, 0.0)], [4.9, 0.0, 4.6], to).unwrap();
    assert!(from_the_door([1.0, 0.0, 1.0]).complete());
    let through = from_the_door([9.0, 0.0, 4.6]);
    assert!(
        !through.complete() && through.points.iter().all(|point| point[0] <= 4.9),
        "{through:?}"
    );

    // The nearest room to stand is beyond the wall.
    let pinning = Body::new("crate", Shape::Box { size: [3.0, 2.0, 3.0] }, [3.0, 1.0, 7.5]);
    let path = walk_among(&model, &[pinning], [4.55, 0.0, 7.5], [1.0, 0.0, 1.0]).unwrap();
    assert!(path.complete() && path.points.iter().all(|point| point[0] < 4.9), "{path:?}");
}

#[test]
fn a_goal_inside_a_body_is_approached() {
    let path = walk_among(
        &boxes(&[slab(10.0, 10.0)]),
        &[person([5.0, 0.0, 5.0])],
        [1.0, 0.0, 5.0],
        [4.9, 0.0, 5.0],
    )
    .unwrap();
    assert_eq!(path.outcome, Outcome::Partial);
    assert_near(end(&path), [4.2, 0.0, 5.0], 0.01);
}

#[test]
fn no_room_at_all_and_too_many_bodies_are_errors() {
    let among = |bodies: &[Body]| {
        walk_among(&boxes(&[slab(4.0, 4.0)]), bodies, [1.0, 0.0, 1.0], [3.0, 0.0, 3.0])
    };
    assert_eq!(
        among(&[Body::new("moon", Shape::Sphere { radius: 1e9 }, [0.0; 3])]),
        Err(PathError::StartBlocked)
    );
    let crowd = vec![person([3.0, 0.0, 1.0]); MAX_OBSTACLES + 1];
    assert_eq!(among(&crowd), Err(PathError::TooManyObstacles));
    assert!(among(&crowd[1..]).unwrap().complete());
}
