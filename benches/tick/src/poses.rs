//! The size of the poses that Sea Creatures sends.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use dramaturg_delivery::{PoseKeys, PoseRotation};
use dramaturg_engine::{Engine, Files, Show};
use dramaturg_wire::{SharedFrame, pose_frames, v1};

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

#[test]
fn a_fish_takes_at_most_24_bytes() {
    assert!(bytes_for_a_fish(40, 300)[0] <= 24.0);
}
