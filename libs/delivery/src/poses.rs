//! Which poses go in the next frame.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use dramaturg_engine::{Pose, Text};

/// Every agent is sent this often even at rest, and a departure is repeated for this long, so a
/// lost frame is soon made good.
const ROTATION: Duration = Duration::from_secs(1);

#[derive(Debug, Default, PartialEq)]
pub struct PoseChanges {
    pub poses: Vec<(Text, Pose)>,
    pub departed: Vec<Text>,
}

#[derive(Default)]
pub struct PoseRotation {
    /// Each agent's pose in the last sample, or when it was found to be gone.
    known: HashMap<Text, Known>,
    sampled: Option<Instant>,
    /// How far round the agents the rotation has come, from 0 to 1.
    turn: f64,
}

enum Known {
    Living(Pose, Instant),
    Departed(Instant),
}

impl PoseRotation {
    /// Takes the poses of all the living agents. With `all`, leaves none of them out.
    pub fn changes(&mut self, now: Instant, sample: Vec<(Text, Pose)>, all: bool) -> PoseChanges {
        let elapsed = self.sampled.replace(now).map_or(ROTATION, |then| now - then);
        let (from, share) = (self.turn, elapsed.div_duration_f64(ROTATION));
        self.turn = (from + share).fract();

        let mut changes = PoseChanges::default();
        let count = sample.len() as f64;
        for (i, (agent, pose)) in sample.into_iter().enumerate() {
            let was = self.known.insert(agent.clone(), Known::Living(pose, now));
            let is_its_turn = (i as f64 / count - from).rem_euclid(1.0) <= share;
            if all || is_its_turn || !matches!(was, Some(Known::Living(was, _)) if was == pose) {
                changes.poses.push((agent, pose));
            }
        }
        self.known.retain(|agent, known| {
            match *known {
                Known::Living(_, seen) if seen == now => return true,
                Known::Living(..) => *known = Known::Departed(now),
                Known::Departed(since) if now - since > ROTATION => return false,
                Known::Departed(_) => {}
            }
            changes.departed.push(agent.clone());
            true
        });
        changes.departed.sort();
        changes
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const FRAME: Duration = Duration::from_millis(100);

    /// Agent 0 is at `x`, and the others rest.
    fn sample(count: usize, x: f64) -> Vec<(Text, Pose)> {
        let pose = |i| Pose { location: [if i == 0 { x } else { 0.0 }; 3], ..Pose::default() };
        (0..count).map(|i| (i.to_string().into(), pose(i))).collect()
    }

    #[test]
    fn a_mover_is_in_every_frame_and_the_rest_take_turns() {
        let (mut rotation, start) = (PoseRotation::default(), Instant::now());
        assert_eq!(rotation.changes(start, sample(100, 0.0), false).poses.len(), 100);
        let mut heard = BTreeSet::new();
        for frame in 1..=10 {
            let changes = rotation.changes(start + frame * FRAME, sample(100, frame.into()), false);
            assert_eq!(changes.poses[0].0.as_str(), "0");
            assert!(changes.poses.len() <= 12);
            heard.extend(changes.poses.into_iter().map(|(agent, _)| agent));
        }
        assert_eq!(heard.len(), 100);
        assert_eq!(rotation.changes(start + 11 * FRAME, sample(100, 0.0), true).poses.len(), 100);
    }

    #[test]
    fn a_departure_is_repeated_for_a_second() {
        let (mut rotation, start) = (PoseRotation::default(), Instant::now());
        rotation.changes(start, sample(2, 0.0), false);
        let mut departed = |n| rotation.changes(start + n * FRAME, sample(1, 0.0), false).departed;
        assert_eq!(
            [departed(1), departed(11), departed(12)],
            [&["1".into()][..], &["1".into()], &[]]
        );
    }
}
