//! The gains of the speakers, on the usual layouts and on random ones.

use dramaturg_audio::Panner;

type Place = [f64; 3];

fn toward(azimuth: f64, elevation: f64, mm: f64) -> Place {
    let ((sin, cos), (up, level)) =
        (libm::sincos(azimuth.to_radians()), libm::sincos(elevation.to_radians()));
    [sin * level * mm, up * mm, cos * level * mm]
}

fn ring(count: u32, elevation: f64) -> Vec<Place> {
    let azimuth = |at| 360.0 * f64::from(at) / f64::from(count);
    (0..count).map(|at| toward(azimuth(at), elevation, 2000.0)).collect()
}

fn level(azimuths: &[f64]) -> Vec<Place> {
    azimuths.iter().map(|&azimuth| toward(azimuth, 0.0, 2000.0)).collect()
}

fn cube() -> Vec<Place> {
    (0..8).map(|at| [1, 2, 4].map(|bit| if at & bit == 0 { -2000.0 } else { 2000.0 })).collect()
}

fn dome() -> Vec<Place> {
    [ring(8, 0.0), ring(7, 40.0), ring(1, 90.0)].concat()
}

fn usual() -> Vec<Vec<Place>> {
    let surround = level(&[30.0, -30.0, 0.0, 110.0, -110.0]);
    let tiers = [ring(24, -20.0), ring(24, 10.0), ring(16, 50.0)].concat();
    let flat = [&[0.0][..], &[30.0, -30.0], &[90.0, -90.0], &[30.0, 0.0, -30.0]].map(level);
    [vec![surround, ring(3, 0.0), ring(8, 0.0), ring(6, 30.0), cube(), dome(), tiers], flat.into()]
        .concat()
}

fn anywhere(random: &mut fastrand::Rng, mm: f64) -> Place {
    toward(random.f64() * 360.0, libm::asin(random.f64() * 2.0 - 1.0).to_degrees(), mm)
}

fn gains(panner: &Panner, place: Place) -> Vec<f64> {
    let mut gains = vec![f64::NAN; panner.speakers()];
    panner.pan(place, &mut gains);
    gains
}

/// The usual layouts, then random ones, rounded to the millimetre. Half of those are nearly flat.
fn layouts() -> impl Iterator<Item = (Vec<Place>, Panner)> {
    let mut random = fastrand::Rng::with_seed(5);
    let scattered = (0..200).map(move |turn| {
        let squash = if turn % 2 == 0 { 1.0 } else { 0.001 };
        let count = random.usize(2..20);
        let place = |[x, y, z]: Place| [x, y * squash, z].map(f64::round);
        (0..count).map(|_| place(anywhere(&mut random, 3000.0))).collect::<Vec<_>>()
    });
    let usual = usual().into_iter().map(|places| (Panner::new([0.0; 3], &places).unwrap(), places));
    let scattered =
        scattered.filter_map(|places| Some((Panner::new([0.0; 3], &places).ok()?, places)));
    usual.chain(scattered).map(|(panner, places)| (places, panner))
}

#[test]
fn the_power_is_the_same_wherever_a_sound_is() {
    let mut random = fastrand::Rng::with_seed(1);
    assert!(layouts().count() > 100);
    for (places, panner) in layouts() {
        for mm in [0.0, 1e-12, 300.0, 5000.0, 1e300].repeat(40) {
            let gains = gains(&panner, anywhere(&mut random, mm));
            let power: f64 = gains.iter().map(|gain| gain * gain).sum();
            assert!((power - 1.0).abs() < 1e-9 && gains.iter().all(|&g| g >= 0.0), "{places:?}");
        }
    }
}

#[test]
fn a_sound_at_a_speaker_comes_from_that_one_alone() {
    for (places, panner) in layouts() {
        for (speaker, &place) in places.iter().enumerate() {
            assert!(gains(&panner, place)[speaker] > 0.999, "{speaker} of {places:?}");
        }
    }
}

/// This is the definition of VBAP.
#[test]
fn the_speakers_directions_by_their_gains_add_up_to_the_sounds() {
    let mut random = fastrand::Rng::with_seed(2);
    for (places, lowest, highest, widest) in [
        (cube(), -90.0, 90.0, 180.0),
        (dome(), 0.0, 90.0, 180.0),
        (ring(8, 0.0), 0.0, 0.0, 180.0),
        (level(&[30.0, -30.0]), 0.0, 0.0, 30.0),
    ] {
        let panner = Panner::new([0.0; 3], &places).unwrap();
        for _ in 0..500 {
            let azimuth = (random.f64() * 2.0 - 1.0) * widest;
            let aim = toward(azimuth, lowest + (highest - lowest) * random.f64(), 1.0);
            let gains = gains(&panner, aim.map(|part| part * 5000.0));
            let sum = [0, 1, 2]
                .map(|axis| places.iter().zip(&gains).map(|(p, g)| p[axis] * g).sum::<f64>());
            let length = sum.iter().map(|part| part * part).sum::<f64>().sqrt();
            assert!((0..3).all(|axis| (sum[axis] / length - aim[axis]).abs() < 1e-6), "{aim:?}");
        }
    }
}

#[test]
fn no_gain_jumps_as_a_sound_spirals_up_or_flies_through_the_listener() {
    let spiral = |step: f64| toward(step * 0.1, step / 100.0 - 90.0, 5000.0);
    let through = |step: f64| [step - 9000.0, 0.0, (step - 9000.0) / 2.0];
    for places in usual() {
        let panner = Panner::new([0.0; 3], &places).unwrap();
        for path in [&spiral as &dyn Fn(f64) -> Place, &through] {
            let all: Vec<_> = (0..18_000).map(|step| gains(&panner, path(step.into()))).collect();
            let steps = all.windows(2).flat_map(|two| two[0].iter().zip(&two[1]));
            let worst = steps.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
            assert!(worst < 0.02, "{worst} on {places:?}");
        }
    }
}

#[test]
fn a_symmetric_layout_sounds_symmetric() {
    let overhead = |places: Vec<Place>| -> Vec<i32> {
        let gains = gains(&Panner::new([0.0; 3], &places).unwrap(), [0.0, 9000.0, 0.0]);
        gains.iter().map(|gain| (gain * 100.0).round() as i32).collect()
    };
    assert_eq!(overhead(cube()), [0, 0, 50, 50, 0, 0, 50, 50]);
    assert_eq!(overhead(ring(4, 0.0)), [50; 4]);
    assert_eq!(overhead([ring(4, 0.0), ring(4, 45.0)].concat()), [0, 0, 0, 0, 50, 50, 50, 50]);
}
