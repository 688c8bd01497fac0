//! Motion, against what mechanics predicts.

use dramaturg_dynamics::{
    Contact, Drive, Ground, Hull, Part, Stance, piled, rates_of, spin_of, step,
};
use dramaturg_geometry::{Model, Point, Shape, carried};

const G: f64 = 9810.0;
const BALL: usize = 0;
const CRATE: usize = 1;
const PANE: usize = 2;

struct Room {
    ground: Ground,
    hulls: Vec<Hull>,
    parts: Vec<Part>,
}

fn thrown(hull: usize, location: Point, velocity: Point, mass: f64, gravity: f64) -> Part {
    let drive = Drive::Free { mass, gravity, velocity, spin: [0.0; 3], is_rolling: false };
    let from = Stance { location, orientation: [0.0; 3] };
    Part { hull, from, drive, bounce: 0.0, friction: 0.5 }
}

impl Room {
    fn with(parts: Vec<Part>) -> Self {
        let mut model = Model::default();
        model.add_box("floor", [-9000.0, -100.0, -9000.0], [9000.0, 0.0, 9000.0]).unwrap();
        let shapes = [
            Shape::Sphere { radius: 50.0 },
            Shape::Box { size: [200.0; 3] },
            Shape::Box { size: [4.0, 2000.0, 2000.0] },
        ];
        let hulls = shapes.iter().map(|shape| Hull::new(shape, [0.0; 3], &model)).collect();
        Room { ground: Ground::new(&model), hulls, parts }
    }

    fn run(&mut self, seconds: f64, rate: f64) -> Vec<Contact> {
        let mut contacts = Vec::new();
        for _ in 0..(seconds * rate).round() as usize {
            let step = step(&self.ground, &self.hulls, &self.parts, 1.0 / rate);
            for (part, end) in self.parts.iter_mut().zip(step.ends) {
                if let (Drive::Free { velocity, spin, .. }, Some(end)) = (&mut part.drive, end) {
                    (part.from, *velocity, *spin) = end;
                }
            }
            contacts.extend(step.contacts);
        }
        contacts
    }

    fn velocity(&self, part: usize) -> Point {
        let Drive::Free { velocity, .. } = self.parts[part].drive else { panic!("it is led") };
        velocity
    }
}

#[track_caller]
fn close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[test]
fn a_fall_is_a_parabola_at_any_rate() {
    for rate in [2.0, 10.0, 60.0, 240.0] {
        let mut room =
            Room::with(vec![thrown(BALL, [0.0, 3000.0, 0.0], [800.0, 0.0, 0.0], 1.0, G)]);
        assert_eq!(room.run(0.5, rate), []);
        close(room.parts[0].from.location[0], 400.0, 0.1);
        close(room.parts[0].from.location[1], 3000.0 - G / 8.0, 3.0);
    }
}

#[test]
fn a_ball_comes_back_with_its_share_of_the_speed() {
    let ball = thrown(BALL, [0.0, 500.0, 0.0], [0.0, -3000.0, 0.0], 1.0, 0.0);
    let mut room = Room::with(vec![Part { bounce: 0.6, ..ball }]);
    let impacts: Vec<_> = room.run(0.4, 60.0).into_iter().filter_map(|it| it.impact).collect();
    close(room.velocity(0)[1], 1800.0, 20.0);
    let [impact] = impacts[..] else { panic!("{impacts:?}") };
    close(impact.point[1], 0.0, 0.1);
    close(impact.normal[1], -1.0, 1e-3);
    close(impact.velocity[1], 3000.0, 1.0);
}

#[test]
fn an_elastic_collision_keeps_momentum_and_energy() {
    let ball = |x, speed, mass| Part {
        bounce: 1.0,
        ..thrown(BALL, [x, 900.0, 0.0], [speed, 0.0, 0.0], mass, 0.0)
    };
    let mut room = Room::with(vec![ball(0.0, 2000.0, 1.0), ball(500.0, 0.0, 3.0)]);
    room.run(0.5, 60.0);
    close(room.velocity(0)[0], -1000.0, 10.0);
    close(room.velocity(1)[0], 1000.0, 10.0);
}

#[test]
fn a_crate_slides_as_far_as_friction_allows() {
    let mut room =
        Room::with(vec![thrown(CRATE, [-400.0, 100.0, 0.0], [3000.0, 0.0, 0.0], 5.0, G)]);
    room.run(1.0, 60.0);
    close(room.parts[0].from.location[0] + 400.0, 3000.0 * 3000.0 / (2.0 * 0.5 * G), 30.0);
}

#[test]
fn a_stack_stands() {
    let level =
        |nth: u8| thrown(CRATE, [0.0, 100.0 + 200.0 * f64::from(nth), 0.0], [0.0; 3], 2.0, G);
    let mut room = Room::with((0..4).map(level).collect());
    assert!(room.run(2.0, 60.0).iter().all(|contact| contact.impact.is_none()));
    let [x, y, z] = room.parts[3].from.location;
    close(y, 700.0, 5.0);
    close(x.abs() + z.abs(), 0.0, 5.0);
}

#[test]
fn a_fast_ball_does_not_pass_through_a_pane() {
    for speed in [5_000.0, 40_000.0, 300_000.0] {
        let to = Stance { location: [3000.0, 1000.0, 0.0], orientation: [0.0; 3] };
        let ball = thrown(BALL, [0.0, 1000.0, 0.0], [speed, 0.0, 0.0], 0.1, 0.0);
        let pane =
            Part { hull: PANE, from: to, drive: Drive::Led { to, is_sensor: false }, ..ball };
        let mut room = Room::with(vec![ball, pane]);
        assert!(room.run(0.7, 60.0).iter().any(|contact| contact.impact.is_some()), "{speed}");
        assert!(room.parts[0].from.location[0] < 3000.0, "{speed}");
    }
}

#[test]
fn a_spin_carries_the_angles_on_through_a_locked_gimbal() {
    let mut ball = thrown(BALL, [0.0, 900.0, 0.0], [0.0; 3], 1.0, 0.0);
    ball.from.orientation = [30.0, 0.0, 20.0];
    let Drive::Free { spin, .. } = &mut ball.drive else { unreachable!() };
    *spin = spin_of([0.0, 180.0, 0.0], ball.from.orientation);
    close(rates_of(*spin, ball.from.orientation)[1], 180.0, 1e-9);
    let mut room = Room::with(vec![ball]);
    room.run(1.25, 60.0);
    let [found, expected] = [room.parts[0].from.orientation, [30.0, 225.0, 20.0]]
        .map(|orientation| carried([1.0, 2.0, 3.0], orientation, [0.0; 3]));
    (0..3).for_each(|axis| close(found[axis], expected[axis], 0.01));
}

#[test]
fn only_a_pile_that_is_over_the_limit_loses_bodies() {
    let ball = |location| thrown(BALL, location, [0.0; 3], 1.0, G);
    let left_out = |parts: Vec<Part>| piled(&Room::with(Vec::new()).hulls, &parts);
    let pit =
        (0..4096).map(|at| ball([at % 16, at / 16 % 16, at / 256].map(|n| 99.0 * f64::from(n))));
    assert!(left_out(pit.collect()).is_empty());

    // 447 make 99,681 pairs, and 448 make 100,128.
    let heap = |count, last| [vec![ball([0.0; 3]); count], vec![last]].concat();
    assert!(left_out(heap(447, ball([5000.0; 3]))).is_empty());
    assert_eq!(left_out(heap(448, ball([5000.0; 3]))), Vec::from_iter(25..448));
    let pane = thrown(PANE, [0.0; 3], [0.0; 3], 1.0, G);
    assert_eq!(left_out(heap(448, pane)), Vec::from_iter(24..448));
}
