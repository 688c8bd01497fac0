//! What Sea Creatures sends and stores, with a visitor who rolls the trackball every five seconds.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use dramaturg_delivery::{PoseKeys, PoseRotation};
use dramaturg_engine::{Engine, Files, Input, Show, Tick, Value};
use dramaturg_journal::{Name, Source, UnixMs};
use dramaturg_live::{Effect, Live, Now, Options, Rewind};
use dramaturg_wire::{SharedFrame, pose_frames, v1};
use jiff::tz::TimeZone;

use crate::spread;
use crate::work::seconds;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/sea-creatures");

/// The example, with so many fish.
struct Sea(u32);

impl Files for Sea {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(match String::from_utf8(fs::read(format!("{FOLDER}/{path}"))?) {
            Ok(text) => text.replace(r#"count="200""#, &format!(r#"count="{}""#, self.0)).into(),
            Err(binary) => binary.into_bytes(),
        })
    }
}

fn sea(fish: u32) -> Arc<Show> {
    let compiled = Show::compile(&Sea(fish), "show.xml");
    compiled.show.unwrap_or_else(|| panic!("{}", compiled.report))
}

fn order(tick: u32) -> Option<Input> {
    let mut random = fastrand::Rng::with_seed(tick.into());
    let args = [0, 1].map(|_| Value::Number(random.i8(-100..=100).into())).into();
    let (to, signal) = (Some("Rover".into()), "TRACKBALL".into());
    (tick % 300 == 299).then_some(Input::Signal { to, signal, args })
}

/// All the bytes of the frames of the shoal, for each fish in each, as protobuf and as JSON.
fn bytes_for_a_fish(fish: u32, frames: u32) -> [f64; 2] {
    let (mut engine, began, mut sizes) = (Engine::new(sea(fish), 0), Instant::now(), [0; 2]);
    let (mut rotation, mut keys) = (PoseRotation::default(), PoseKeys::default());
    for number in 0..frames {
        let tick = [0, 1].map(|_| engine.tick(&[]).tick.0)[1];
        let mut sample = Vec::new();
        engine.for_each_pose_of(&"Fish".into(), |agent, pose| sample.push((agent.clone(), *pose)));
        let now = began + Duration::from_secs(number.into()) / 30;
        let changes = rotation.changes(now, sample, &mut keys, |_| false);
        assert_eq!(changes.whole.len() + changes.moved.len(), fish as usize, "all of them move");
        let header = v1::PoseFrame { epoch: 1, number: number.into(), tick, ..Default::default() };
        for frame in pose_frames(&header, &changes).into_iter().map(SharedFrame::new) {
            sizes = [sizes[0] + frame.protobuf().len(), sizes[1] + frame.json().len()];
        }
    }
    sizes.map(|size| size as f64 / f64::from(fish * frames))
}

pub fn poses(_: usize) {
    println!(
        "\nBytes for a fish in a frame, over 30 s, with its name and whole pose once a second"
    );
    for fish in [200, 2000] {
        let [protobuf, json] = bytes_for_a_fish(fish, 900);
        println!("{fish} fish: {protobuf:.1} as protobuf, and {json:.1} as JSON");
    }
}

/// The journal of a run in virtual time, and the hash of the state before each of these ticks.
fn record(fish: u32, ticks: u32, goals: &[u32]) -> (BTreeMap<Name, Vec<u8>>, BTreeMap<Tick, u64>) {
    let options = Options {
        seed: 0,
        wait_for: Vec::new(),
        resume_within: Duration::ZERO,
        checkpoint_every: Duration::from_secs(30),
        zone: TimeZone::UTC,
        stays_after_stop: false,
        takeover_after: None,
    };
    let (mut disk, mut hashes, began) = (BTreeMap::new(), BTreeMap::new(), Instant::now());
    let at = |tick: u32| {
        let since =
            Duration::from_secs(tick.into()) / 60 + Duration::from_millis(tick.min(1).into());
        Now { instant: began + since, wall: UnixMs(1_800_000_000_000 + since.as_millis() as i64) }
    };
    let (mut live, _) = Live::open(sea(fish), &disk, options, || at(0)).expect("it is empty");
    for (tick, now) in (0..ticks).map(|tick| (tick, at(tick))) {
        if let Some(input) = order(tick) {
            live.call(&Source::call(&tick.to_string()), input, 1).expect("the show is running");
        }
        let work = seconds(|| live.advance(now));
        live.worked(now, Duration::from_secs_f64(work));
        while let Some(effect) = live.poll_effect(now) {
            match effect {
                Effect::Append(append) => {
                    disk.entry(Name::Segment(append.segment)).or_default().extend(append.bytes);
                    live.appended(now, Ok(()));
                }
                Effect::Checkpoint(job) => {
                    let (show, checkpoint, hash) = job.encode();
                    disk.insert(Name::Show(show.hash), show.bytes);
                    disk.insert(checkpoint.name(), checkpoint.to_bytes());
                    live.checkpointed(now, Some(hash));
                }
                _ => {}
            }
        }
        if goals.contains(&tick) {
            hashes.insert(live.engine().next_tick(), live.engine().snapshot().hash());
        }
    }
    (disk, hashes)
}

pub fn seeking(rounds: usize) {
    let hours: f64 = env::var("HOURS").map_or(10.0, |it| it.parse().expect("HOURS is a number"));
    println!("\nA journal in memory, and a first seek in it, which must reach the state that was");
    for (fish, hours) in [(200, hours), (2000, hours / 200.0)] {
        let (ticks, mut random) = ((hours * 216_000.0) as u32, fastrand::Rng::with_seed(1));
        let goals: Vec<_> = (0..5 * rounds).map(|_| random.u32(1..ticks - 60)).collect();
        let (disk, hashes) = record(fish, ticks, &goals);
        let megabytes = |is_checkpoint| {
            let files =
                disk.iter().filter(|it| matches!(it.0, Name::Checkpoint(..)) == is_checkpoint);
            files.map(|(_, bytes)| bytes.len()).sum::<usize>() as f64 / 1e6 / hours
        };
        let seek = |(&tick, &hash): (&Tick, &u64)| {
            let mut rewind = Rewind::default();
            let time = seconds(|| rewind.seek(&disk, tick, &|| false).is_ok());
            let reached = rewind.seek(&disk, tick, &|| false).expect("it is in the journal");
            assert_eq!(reached.engine.snapshot().hash(), hash);
            time
        };
        println!(
            "{fish} fish for {hours} h: {:.1} MB of records an hour, and {:.1} of checkpoints; {} s",
            megabytes(false),
            megabytes(true),
            spread(hashes.iter().map(seek)),
        );
    }
}

#[test]
fn a_fish_takes_at_most_24_bytes() {
    assert!(bytes_for_a_fish(40, 300)[0] <= 24.0);
}
