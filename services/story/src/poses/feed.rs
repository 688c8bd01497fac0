//! The thread that makes frames of samples, and of trackers' poses, which run ahead of them.

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Instant;

use dramaturg_delivery::{PoseChanges, PoseKeys, PoseRotation};
use dramaturg_engine::{PartialPose, Pose, Text};
use dramaturg_wire::{SharedFrame, pose_frames, v1};

use super::{Audience, Sample, Sightings, lock};

/// What one audience has been told.
#[derive(Default)]
struct Feed {
    rotation: PoseRotation,
    /// Each tracked agent, with when it was last passed on, and its pose if it is in the group.
    tracked: HashMap<String, (Instant, Option<Pose>)>,
}

impl Feed {
    /// A sample that was taken before a sighting must not take the agent back.
    fn amend(&mut self, taken: Instant, poses: &mut [(Text, Pose)]) {
        let mut was = std::mem::take(&mut self.tracked);
        for (agent, pose) in if was.is_empty() { &mut [] } else { poses } {
            if let Some((agent, (passed, known))) = was.remove_entry(agent.as_str()) {
                *pose = known.filter(|_| passed > taken).unwrap_or(*pose);
                self.tracked.insert(agent, (passed, Some(*pose)));
            }
        }
    }

    fn news(&mut self, now: Instant, sightings: &Sightings) -> PoseChanges {
        let follow = |(agent, seen): (&String, &PartialPose)| {
            let (passed, pose) = self.tracked.entry(agent.clone()).or_insert((now, None));
            let pose = pose.as_mut()?;
            *passed = now;
            pose.location = seen.location.unwrap_or(pose.location);
            pose.orientation = seen.orientation.unwrap_or(pose.orientation);
            Some((0, agent.as_str().into(), *pose))
        };
        PoseChanges { whole: sightings.iter().filter_map(follow).collect(), ..Default::default() }
    }
}

pub(super) fn run(samples: &mpsc::Receiver<Option<Sample>>, sightings: &Mutex<Sightings>) {
    let (mut feeds, mut keys) = (Vec::<(Arc<Audience>, Feed)>::new(), PoseKeys::default());
    let (mut header, mut number) = (v1::PoseFrame::default(), 0);
    let mut send = |audience: &Audience, header: &v1::PoseFrame, changes: &PoseChanges| {
        for frame in pose_frames(header, changes) {
            number += 1;
            let frame = SharedFrame::new(v1::PoseFrame { number, ..frame });
            // Encoding here keeps it off the threads that carry commands.
            frame.protobuf();
            let _ = audience.frames.send(frame);
        }
    };
    for sample in samples {
        if let Some(sample) = sample {
            header = sample.header;
            let mut old = std::mem::take(&mut feeds);
            for (audience, mut poses) in sample.views {
                let at = old.iter().position(|(other, _)| Arc::ptr_eq(other, &audience));
                let mut feed = at.map(|at| old.swap_remove(at).1).unwrap_or_default();
                feed.amend(sample.taken, &mut poses);
                let all = audience.has_newcomer.swap(false, Ordering::Relaxed);
                let must_be_whole = |agent: &str| all || feed.tracked.contains_key(agent);
                let changes = feed.rotation.changes(sample.taken, poses, &mut keys, must_be_whole);
                send(&audience, &header, &changes);
                feeds.push((audience, feed));
            }
        }
        let (sightings, now) = (std::mem::take(&mut *lock(sightings)), Instant::now());
        for (audience, feed) in &mut feeds {
            let news = feed.news(now, &sightings);
            if !news.whole.is_empty() {
                send(audience, &header, &news);
            }
        }
    }
}
