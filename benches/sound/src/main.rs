//! 64 moving voices on 16 speakers: the processor time that a second of sound takes.

#![allow(clippy::print_stdout)]

use std::f64::consts::TAU;
use std::sync::Arc;

use cpu_time::ThreadTime;
use dramaturg_audio::{Feed, Format, Library, Motion, Next, Piece, Player, Room, SoundDialect};
use dramaturg_source::Bundle;

const VOICES: u32 = 64;
const RATE: usize = 48_000;
const POSES_A_SECOND: u32 = 30;
const ROUNDS: usize = 11;

/// Each voice has two seconds of noise of its own, so they do not all fit in a cache.
struct Noise(Format, fastrand::Rng);

struct Looped(Arc<Piece>, bool);

impl Library for Noise {
    fn open(&mut self, _: &str, _: bool) -> Box<dyn Feed> {
        let Noise(format, random) = self;
        let samples =
            (0..2 * format.rate as usize * format.channels).map(|_| random.f32() / 10.0 - 0.05);
        Box::new(Looped(Piece { format: *format, samples: samples.collect() }.into(), false))
    }
}

impl Feed for Looped {
    fn next(&mut self) -> Next {
        self.1 = !self.1;
        if self.1 { Next::Piece(self.0.clone()) } else { Next::Again }
    }
}

fn orbit(turns: f64, height: f64) -> [f64; 3] {
    let (sin, cos) = libm::sincos(turns * TAU);
    [3000.0 * sin, height, 3000.0 * cos]
}

/// Two tiers of eight.
fn room() -> Arc<Room> {
    let speaker = |at: u32| {
        let [x, y, z] = orbit(f64::from(at) / 8.0, f64::from(at / 8) * 3000.0);
        format!(r#"<speaker location="{x:.0} {y:.0} {z:.0}"/>"#)
    };
    let xml = format!(r#"<sound name="s">{}</sound>"#, (0..16).map(speaker).collect::<String>());
    let mut dialect = SoundDialect::default();
    dramaturg_script::compile(&Bundle::single(xml), "show.xml", &mut [&mut dialect]);
    dialect.into_rooms().remove(0)
}

/// The share of a core in each of some seconds, least first.
fn measure(format: Format) -> Vec<f64> {
    let mut player = Player::new(room(), Box::new(Noise(format, fastrand::Rng::with_seed(0))));
    let agents: Vec<String> = (0..VOICES).map(|voice| format!("Bee{voice}")).collect();
    for agent in &agents {
        player.command(&[agent.clone(), "loop".into(), "noise".into()], ());
    }
    let mut out = vec![0.0; 16 * RATE / POSES_A_SECOND as usize];
    let mut time = 0.0;
    let mut second = || {
        let began = ThreadTime::now();
        for _ in 0..POSES_A_SECOND {
            time += 1.0 / f64::from(POSES_A_SECOND);
            for (agent, voice) in agents.iter().zip((0..VOICES).map(f64::from)) {
                let location =
                    orbit(time * (0.1 + voice / 100.0), 1500.0 + 3000.0 * libm::sin(time + voice));
                player.pose(agent, Motion { location, ..Motion::default() });
            }
            player.render(&mut out);
        }
        let share = began.elapsed().as_secs_f64();
        let is_heard = |channel| out.iter().skip(channel).step_by(16).any(|s| s.abs() > 0.01);
        assert!((0..16).all(is_heard), "a speaker is silent");
        share
    };
    let mut shares: Vec<f64> = (0..ROUNDS).map(|_| second()).collect();
    shares.sort_by(f64::total_cmp);
    shares
}

fn main() {
    for (rate, channels) in [(48_000, 1), (48_000, 2), (44_100, 1), (44_100, 2)] {
        let shares = measure(Format { rate, channels });
        let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|at| shares[at] * 100.0);
        println!(
            "files of {channels} at {rate} Hz: {median:.1}% of a core ({least:.1} to {most:.1})"
        );
    }
}
