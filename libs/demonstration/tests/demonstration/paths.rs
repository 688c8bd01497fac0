use dramaturg_demonstration::{Error, Sample, path};

use crate::{engine, signal};

/// A drag as a pointer gives it: 120 samples a second, from a hand that shakes by a few mm.
fn drag(seconds: f64, place: impl Fn(f64) -> [f64; 2]) -> Vec<Sample> {
    let mut random = fastrand::Rng::with_seed(1);
    let sample = |step| {
        let time = f64::from(step) / 120.0;
        let [x, z] = place(time).map(|n| n + 8.0 * (random.f64() - 0.5));
        Sample { seconds: 500.0 + time, location: [x, 1500.0, z] }
    };
    (0..=(seconds * 120.0) as u32).map(sample).collect()
}

/// How far the agent ever is from where the drag was at that time, and how many legs it has.
fn follow(rate: f64, seconds: f64, place: impl Fn(f64) -> [f64; 2]) -> (f64, usize) {
    let xml = path("GO", &drag(seconds, &place), rate).unwrap();
    let (mut engine, mut furthest) = (engine(rate, &xml), 0.0f64);
    for tick in 1..=((seconds + 1.0) * rate) as u32 {
        let inputs = (tick == 1).then(|| signal("A", "GO", &[]));
        assert_eq!(engine.tick(inputs.as_slice()).events, []);
        let view = engine.view();
        let [x, y, z] = view.location(view.find(&"A".into()).unwrap());
        let [wanted_x, wanted_z] = place((f64::from(tick) / rate).min(seconds));
        assert_eq!(y, 1500.0);
        furthest = furthest.max(libm::hypot(x - wanted_x, z - wanted_z));
    }
    (furthest, xml.matches(", 1500, ").count() - 1)
}

#[test]
fn a_corner_a_pause_and_a_change_of_pace_are_kept_and_nothing_else() {
    let place = |time: f64| match time {
        ..2.0 => [1000.0 * time, 0.0],
        ..3.0 => [2000.0, 0.0],
        ..4.0 => [2000.0, 400.0 * (time - 3.0)],
        _ => [2000.0, 400.0 + 1600.0 * (time - 4.0)],
    };
    for rate in [10.0, 25.0, 60.0, 144.0] {
        let (furthest, legs) = follow(rate, 5.0, place);
        assert!(furthest < 40.0 && legs == 4, "at {rate}: {furthest} mm, {legs} legs");
    }
}

#[test]
fn a_circle_is_followed_closely_with_a_few_legs() {
    let (furthest, legs) = follow(60.0, 6.0, |t| [libm::cos(t), libm::sin(t)].map(|n| 3000.0 * n));
    // 3% of its extent, and what it covers in half a tenth of a second.
    assert!(furthest < 255.0 + 150.0 && (6..=16).contains(&legs), "{furthest} mm, {legs} legs");
}

#[test]
fn a_long_scribble_stays_readable() {
    let scribble = drag(500.0, |t| [libm::sin(7.0 * t), libm::sin(5.0 * t)].map(|n| 3000.0 * n));
    let xml = path("GO", &scribble, 60.0).unwrap();
    assert!(xml.lines().count() < 120);
    engine(60.0, &xml);
}

#[test]
fn a_second_signal_starts_the_path_again() {
    let mut engine = engine(10.0, &path("GO", &drag(2.0, |t| [1000.0 * t, 0.0]), 10.0).unwrap());
    for tick in 0..40 {
        engine.tick([0, 10].contains(&tick).then(|| signal("A", "GO", &[])).as_slice());
    }
    let view = engine.view();
    assert!((view.location(view.find(&"A".into()).unwrap())[0] - 2000.0).abs() < 1.0);
}

#[test]
fn what_is_no_path_is_refused() {
    let at = |seconds, x| Sample { seconds, location: [x, 0.0, 0.0] };
    for bad in
        [&[at(0.0, 0.0)][..], &[at(1.0, 0.0), at(0.0, 1.0)], &[at(0.0, 0.0), at(1.0, f64::NAN)]]
    {
        assert_eq!(path("GO", bad, 60.0), Err(Error::Samples));
    }
    assert!(matches!(path("G\"O", &[at(0.0, 0.0), at(1.0, 1.0)], 60.0), Err(Error::Name(_))));
    engine(60.0, &path("GO", &[at(0.0, 0.0), at(0.0, 0.0)], 60.0).unwrap());
}
