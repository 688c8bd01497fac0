//! Which poses go in the next frame, and which of them can go briefly.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use dramaturg_engine::{Pose, Text};

/// Every agent is sent whole this often even at rest, and a departure is repeated for this long, so
/// a lost frame is soon made good.
const ROTATION: Duration = Duration::from_secs(1);

/// Twice the difference of two keys fits in 32 bits.
const KEYS: u32 = 1 << 29;

/// What a location, a velocity and an orientation are multiplied by before they are rounded.
pub const MOVE_SCALES: [f64; 3] = [1.0, 1.0, 40.0];

#[derive(Debug, Default, PartialEq)]
pub struct PoseChanges {
    /// Each with its key.
    pub whole: Vec<(u32, Text, Pose)>,
    pub moved: Vec<Move>,
    pub departed: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub key: u32,
    /// The parts that it leaves out keep changing, so what a reader has of them is out of date.
    pub is_unsteady: bool,
    pub parts: [i32; 9],
}

/// Gives out keys, which must differ among all the rotations of one process.
#[derive(Default)]
pub struct PoseKeys(u32);

#[derive(Default)]
pub struct PoseRotation {
    /// Each agent as of the last sample.
    living: HashMap<Text, Living>,
    /// When each was found to be gone.
    departed: HashMap<Text, Instant>,
    sampled: Option<Instant>,
    /// How far round the agents the rotation has come, from 0 to 1.
    turn: f64,
}

struct Living {
    key: u32,
    pose: Pose,
    seen: Instant,
    is_moving: bool,
    /// What readers have of the parts that a move leaves out.
    told: Rest,
}

type Rest = [[f64; 3]; 3];

fn rest(pose: &Pose) -> Rest {
    [pose.linear_acceleration, pose.angular_velocity, pose.angular_acceleration]
}

fn rounded(pose: &Pose) -> Option<[i32; 9]> {
    let vectors = [pose.location, pose.linear_velocity, pose.orientation];
    let parts: [f64; 9] = std::array::from_fn(|i| vectors[i / 3][i % 3] * MOVE_SCALES[i / 3]);
    let fits = parts.iter().all(|part| part.abs() < f64::from(i32::MAX));
    fits.then(|| parts.map(|part| (part + 0.5f64.copysign(part)) as i32))
}

impl PoseRotation {
    /// Takes the poses of all the living agents. Those that `must_be_whole` are sent so, whether or
    /// not they have changed.
    pub fn changes(
        &mut self,
        now: Instant,
        sample: Vec<(Text, Pose)>,
        keys: &mut PoseKeys,
        must_be_whole: impl Fn(&str) -> bool,
    ) -> PoseChanges {
        let elapsed = self.sampled.replace(now).map_or(ROTATION, |then| now - then);
        let (from, share) = (self.turn, elapsed.div_duration_f64(ROTATION));
        self.turn = (from + share).fract();

        let (mut changes, count) = (PoseChanges::default(), sample.len());
        for (i, (agent, pose)) in sample.into_iter().enumerate() {
            let Some(known) = self.living.get_mut(&agent) else {
                keys.0 = keys.0 % KEYS + 1;
                let (key, told) = (keys.0, rest(&pose));
                self.departed.remove(&agent);
                changes.whole.push((key, agent.clone(), pose));
                self.living.insert(agent, Living { key, pose, seen: now, is_moving: false, told });
                continue;
            };
            let (before, was_moving) = (std::mem::replace(&mut known.pose, pose), known.is_moving);
            (known.seen, known.is_moving) = (now, before != pose);
            let is_unsteady = known.told != rest(&pose);
            let is_whole = (i as f64 / count as f64 - from).rem_euclid(1.0) <= share
                || known.is_moving != was_moving
                || is_unsteady && rest(&before) == rest(&pose)
                || must_be_whole(&agent);
            if !is_whole && !known.is_moving {
                continue;
            }
            if let Some(parts) = rounded(&pose).filter(|_| !is_whole) {
                known.told = if is_unsteady { Rest::default() } else { known.told };
                changes.moved.push(Move { key: known.key, is_unsteady, parts });
            } else {
                known.told = rest(&pose);
                changes.whole.push((known.key, agent, pose));
            }
        }
        if self.living.len() > count {
            let gone = self.living.extract_if(|_, known| known.seen != now);
            self.departed.extend(gone.map(|(agent, _)| (agent, now)));
        }
        self.departed.retain(|_, since| now - *since <= ROTATION);
        changes.departed = self.departed.keys().cloned().collect();
        changes.departed.sort();
        changes
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const FRAME: Duration = Duration::from_millis(100);

    struct Watch(PoseRotation, PoseKeys, Instant);

    impl Watch {
        fn new() -> Self {
            Watch(PoseRotation::default(), PoseKeys::default(), Instant::now())
        }

        /// The last agent has this pose, and the others rest.
        fn next(&mut self, count: usize, last: Pose) -> PoseChanges {
            let pose = |i| if i == count { last } else { Pose::default() };
            let sample = (1..=count).map(|i| (i.to_string().into(), pose(i))).collect();
            self.2 += FRAME;
            self.0.changes(self.2, sample, &mut self.1, |_| false)
        }

        /// How the hundredth agent is sent: whole, as a move that is steady or not, or not at all.
        fn how(&mut self, x: f64, spin: f64) -> &'static str {
            let pose = Pose { angular_velocity: [spin; 3], ..at(x) };
            let changes = self.next(100, pose);
            match (changes.whole.contains(&(100, "100".into(), pose)), &changes.moved[..]) {
                (true, []) => "whole",
                (false, [Move { is_unsteady: true, .. }]) => "unsteady",
                (false, [_]) => "steady",
                _ => "not",
            }
        }
    }

    fn at(x: f64) -> Pose {
        Pose { location: [x; 3], ..Pose::default() }
    }

    #[test]
    fn all_take_turns_to_be_whole_and_a_mover_is_rounded_in_between() {
        let mut watch = Watch::new();
        assert_eq!(watch.next(100, at(0.0)).whole.len(), 100);
        let mut heard = BTreeSet::new();
        for frame in 1..=10 {
            let pose = Pose { orientation: [-90.01; 3], ..at(f64::from(frame) + 0.6) };
            let changes = watch.next(100, pose);
            let parts = [[frame + 1; 3], [0; 3], [-3600; 3]].concat().try_into().unwrap();
            let moved = [Move { key: 100, is_unsteady: false, parts }];
            assert_eq!(changes.moved == moved, (2..10).contains(&frame), "{frame}");
            assert!(changes.whole.len() <= 12);
            heard.extend(changes.whole.into_iter().map(|(key, ..)| key));
        }
        assert_eq!(heard.len(), 100);
    }

    #[test]
    fn a_mover_is_whole_when_it_sets_off_settles_or_stops() {
        let mut watch = Watch::new();
        let poses = [(0, 0), (1, 5), (2, 5), (3, 6), (4, 7), (5, 7), (6, 7), (6, 7), (6, 7)];
        assert_eq!(
            poses.map(|(x, spin)| watch.how(x.into(), spin.into())),
            ["whole", "whole", "steady", "unsteady", "unsteady", "whole", "steady", "whole", "not"]
        );
    }

    #[test]
    fn what_cannot_be_rounded_is_whole() {
        let mut watch = Watch::new();
        assert_eq!([0.0, 1.0, 3e9, 2.0].map(|x| watch.how(x, 0.0))[2..], ["whole", "steady"]);
    }

    #[test]
    fn a_departure_is_repeated_for_a_second_and_a_return_has_a_new_key() {
        let mut watch = Watch::new();
        watch.next(2, at(0.0));
        let told: Vec<_> = (0..12).map(|_| watch.next(1, at(0.0)).departed).collect();
        assert!(told[..11].iter().all(|departed| *departed == ["2".into()]) && told[11].is_empty());
        assert!(watch.next(2, at(0.0)).whole.contains(&(3, "2".into(), at(0.0))));
    }
}
