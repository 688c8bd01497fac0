//! Poses into frames, and out again, as `pose.proto` has it.

use std::collections::HashMap;

use dramaturg_delivery::{MOVE_SCALES, Move, PoseChanges};
use dramaturg_engine::{Pose, Text};

use crate::v1;

/// With the longest names, this many agents still fit in a message on the bus.
const FRAME_AGENTS: usize = 2048;

/// A reader with more keys than this has lost track of departures, and learns them all anew.
const MAX_KEYS: usize = 2_000_000;

fn whole((key, agent, pose): &(u32, Text, Pose)) -> v1::Pose {
    let unless_zero = |v: [f64; 3]| if v == [0.0; 3] { Vec::new() } else { v.to_vec() };
    v1::Pose {
        agent: agent.to_string(),
        location: pose.location.to_vec(),
        linear_velocity: unless_zero(pose.linear_velocity),
        linear_acceleration: unless_zero(pose.linear_acceleration),
        orientation: pose.orientation.to_vec(),
        angular_velocity: unless_zero(pose.angular_velocity),
        angular_acceleration: unless_zero(pose.angular_acceleration),
        key: *key,
    }
}

/// As many frames as it takes, and at least one. They have no number yet.
pub fn pose_frames(header: &v1::PoseFrame, changes: &PoseChanges) -> Vec<v1::PoseFrame> {
    let (mut poses, mut moves) = (changes.whole.iter().map(whole), changes.moved.iter());
    let mut departures = changes.departed.iter().map(Text::to_string);
    let count = (poses.len() + moves.len() + departures.len()).div_ceil(FRAME_AGENTS).max(1);
    let frame = |_| {
        let poses: Vec<_> = poses.by_ref().take(FRAME_AGENTS).collect();
        let departed: Vec<_> = departures.by_ref().take(FRAME_AGENTS - poses.len()).collect();
        let (mut moved, mut last) = (Vec::new(), 0);
        let room = FRAME_AGENTS - poses.len() - departed.len();
        for &Move { key, is_unsteady, parts } in moves.by_ref().take(room) {
            moved.push(2 * (key as i32 - last) + i32::from(is_unsteady));
            moved.extend(parts);
            last = key as i32;
        }
        v1::PoseFrame { poses, moved, departed, ..header.clone() }
    };
    (0..count).map(frame).collect()
}

/// Follows one stream of frames, and turns their moves back into poses.
#[derive(Default)]
pub struct PoseReader {
    epoch: u64,
    known: HashMap<u32, v1::Pose>,
}

impl PoseReader {
    pub fn expand(&mut self, mut frame: v1::PoseFrame) -> v1::PoseFrame {
        if std::mem::replace(&mut self.epoch, frame.epoch) != frame.epoch
            || self.known.len() > MAX_KEYS
        {
            self.known.clear();
        }
        if !frame.departed.is_empty() {
            frame.departed.sort();
            self.known.retain(|_, pose| frame.departed.binary_search(&pose.agent).is_err());
        }
        let keyed = frame.poses.iter().filter(|pose| pose.key != 0);
        self.known.extend(keyed.map(|pose| (pose.key, pose.clone())));
        let mut key = 0u32;
        for numbers in std::mem::take(&mut frame.moved).as_chunks::<10>().0 {
            key = key.wrapping_add_signed(numbers[0] >> 1);
            let Some(pose) = self.known.get_mut(&key) else { continue };
            [pose.location, pose.linear_velocity, pose.orientation] = [0, 1, 2].map(|part| {
                let numbers = numbers[1 + 3 * part..][..3].iter();
                numbers.map(|&number| f64::from(number) / MOVE_SCALES[part]).collect()
            });
            if numbers[0] & 1 == 1 {
                (pose.linear_acceleration, pose.angular_velocity, pose.angular_acceleration) =
                    Default::default();
            }
            frame.poses.push(pose.clone());
        }
        frame
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_come_out_as_poses_in_any_order_of_keys_and_across_frames() {
        let spinning = Pose { angular_velocity: [9.0; 3], ..Pose::default() };
        let whole = (1..=3000).map(|key| (key, key.to_string().into(), spinning)).collect();
        let step = |key| {
            let parts = [key as i32, -2, 3, 4, 5, 6, 40, -3600, 1];
            Move { key, is_unsteady: key % 2 == 0, parts }
        };
        let moved = (1..=3001).rev().map(step).collect();
        let changes = PoseChanges { whole, moved, departed: vec!["7".into()] };
        let (frames, mut reader) =
            (pose_frames(&v1::PoseFrame::default(), &changes), PoseReader::default());
        assert_eq!(frames.len(), 3);
        let poses: Vec<_> = frames.into_iter().flat_map(|it| reader.expand(it).poses).collect();
        // One has departed, and one was never heard of.
        assert_eq!(poses.len(), 3000 + 2999);
        for pose in &poses[3000..] {
            assert_eq!(pose.location, [pose.agent.parse().unwrap(), -2.0, 3.0]);
            assert_eq!(pose.linear_velocity, [4.0, 5.0, 6.0]);
            assert_eq!(pose.orientation, [1.0, -90.0, 0.025]);
            assert_eq!(pose.angular_velocity.is_empty(), pose.key % 2 == 0);
        }
    }
}
