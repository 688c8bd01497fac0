//! Lines of sight.

use dramaturg_geometry::{Body, Look, Shape, Sight, View};

use crate::reference::yard;

#[test]
fn the_nearest_blocker_is_named_and_the_two_ends_can_be_ignored() {
    let scene = yard();
    let person = |name, at| Body::new(name, Shape::Capsule { radius: 0.3, height: 1.8 }, at);
    let (guard, thief) = ([0.0, 1.0, 0.0], [12.0, 1.0, 0.0]);
    let space = scene.with(&[person("guard", guard), person("thief", thief)]).unwrap();
    let blocker = |from, to, ignore| match space.sight(&Look::between(from, to), ignore).unwrap() {
        Sight::Blocked(hit) => Some(hit.object),
        other => {
            assert_eq!(other, Sight::Visible);
            None
        }
    };
    assert_eq!(blocker(guard, thief, &["guard", "thief"]), Some("near"));
    assert_eq!(blocker(thief, guard, &["guard", "thief"]), Some("far"));
    assert_eq!(blocker(guard, thief, &["guard", "near", "far"]), Some("thief"));
    assert_eq!(blocker(guard, [4.0, 2.0, 1.0], &["guard"]), None);
    assert_eq!(blocker(guard, guard, &[]), None);
}

#[test]
fn the_view_and_the_range_include_their_edges() {
    let scene = yard();
    let space = scene.alone();
    let sight = |to, angle, range| {
        let view = Some(View { facing: [0.0, 0.0, -7.0], angle });
        space.sight(&Look { view, range, ..Look::between([0.0, 1.0, 0.0], to) }, &[])
    };
    assert_eq!(sight([2.0, 1.0, -2.0], 90.0, None), Ok(Sight::Visible));
    assert_eq!(sight([2.0, 1.1, -2.0], 90.0, None), Ok(Sight::OutOfView));
    assert_eq!(sight([0.0, 1.0, 5.0], 360.0, Some(5.0)), Ok(Sight::Visible));
    assert_eq!(sight([0.0, 1.0, 5.0], 359.0, Some(5.0)), Ok(Sight::OutOfView));
    assert_eq!(sight([0.0, 1.0, 5.0], 10.0, Some(4.9)), Ok(Sight::OutOfRange));
    assert_eq!(sight([0.0, 1.0, 0.0], 0.0, Some(0.0)), Ok(Sight::Visible));
    assert!(sight([1.0; 3], 361.0, None).is_err() && sight([1.0; 3], f64::NAN, None).is_err());
    assert!(sight([1.0; 3], 90.0, Some(-1.0)).is_err());
}
