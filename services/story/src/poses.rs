//! The control stream. The conductor only copies the poses; a thread of their own does the rest.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use dramaturg_delivery::{PoseChanges, PoseRotation};
use dramaturg_engine::{Input, PartialPose, Pose, Text};
use dramaturg_live::Live;
use dramaturg_wire::{SharedFrame, v1};
use futures_util::{Stream, stream};
use tokio::sync::broadcast::{self, error::RecvError};

/// With the longest names, this many poses or departures still fit in a message on the bus.
const FRAME_POSES: usize = 2048;

/// A watcher that is so many frames behind skips to the newest.
const QUEUED_FRAMES: usize = 64;

/// A tick that comes this much before a sample is due is sampled, and not the one after it.
const EARLY: Duration = Duration::from_millis(2);

/// A show whose ticks are rare is sampled between them too.
const OVERDUE: Duration = Duration::from_millis(250);

struct Sample {
    taken: Instant,
    header: v1::PoseFrame,
    poses: Vec<(Text, Pose)>,
}

/// Trackers' poses that have not been passed on. Each agent's latest wins.
type Sightings = Arc<Mutex<BTreeMap<String, PartialPose>>>;

/// The watchers' end.
pub(crate) struct Poses {
    frames: broadcast::WeakSender<SharedFrame>,
    newcomer: Arc<AtomicBool>,
}

/// The conductor's end. Watchers' streams end when it is dropped.
pub(crate) struct Sampler {
    /// With no sample, it is a call to look at the sightings.
    samples: mpsc::SyncSender<Option<Sample>>,
    sightings: Sightings,
    frames: broadcast::Sender<SharedFrame>,
    period: Duration,
    due: Instant,
    last_tick: Option<u64>,
}

pub(crate) fn start(rate: f64) -> io::Result<(Poses, Sampler)> {
    let (frames, newcomer) = (broadcast::Sender::new(QUEUED_FRAMES), Arc::<AtomicBool>::default());
    let (samples, sampled) = mpsc::sync_channel(2);
    let poses = Poses { frames: frames.downgrade(), newcomer: newcomer.clone() };
    let (out, sightings) = (frames.clone(), Sightings::default());
    let follower = Follower { sightings: sightings.clone(), known: HashMap::new() };
    thread::Builder::new()
        .name("poses".into())
        .spawn(move || frame(&sampled, follower, &out, &newcomer))?;
    let period = Duration::from_secs_f64(1.0 / rate);
    Ok((
        poses,
        Sampler { samples, sightings, frames, period, due: Instant::now(), last_tick: None },
    ))
}

impl Sampler {
    pub fn sample(&mut self, now: Instant, live: &Live) {
        let Some((epoch, tick, paused)) = live.poses_shown() else { return };
        let has_ticked = self.last_tick.replace(tick.0) != Some(tick.0);
        let due = if has_ticked || paused { self.due } else { self.due + OVERDUE };
        if now + EARLY < due || self.frames.receiver_count() == 0 {
            return;
        }
        self.due = (self.due + self.period).max(now);
        let mut poses = Vec::new();
        live.engine().for_each_pose(|agent, pose| poses.push((agent.clone(), *pose)));
        let header = v1::PoseFrame { epoch: epoch.0, tick: tick.0, paused, ..Default::default() };
        // If the last sample is still being worked on, the next one will do as well as this.
        let _ = self.samples.try_send(Some(Sample { taken: now, header, poses }));
    }

    /// Passes a pose on without waiting for a tick, if it is a tracker's.
    pub fn follow(&self, live: &Live, input: &Input) {
        if let Input::Pose { agent, pose } = input
            && self.frames.receiver_count() > 0
            && live.engine().show().devices().tracker(agent).is_some()
        {
            let mut sightings = self.sightings.lock().unwrap_or_else(PoisonError::into_inner);
            if sightings.is_empty() {
                let _ = self.samples.try_send(None);
            }
            sightings.insert(agent.clone(), (**pose).clone());
        }
    }
}

/// Keeps the tracked agents' poses, which run ahead of the samples.
struct Follower {
    sightings: Sightings,
    /// Each with when it was last passed on, and its pose if it is alive.
    known: HashMap<String, (Instant, Option<Pose>)>,
}

impl Follower {
    /// A sample that was taken before a sighting must not take the agent back.
    fn amend(&mut self, sample: &mut Sample) {
        if self.known.is_empty() {
            return;
        }
        let mut was = std::mem::take(&mut self.known);
        for (agent, pose) in &mut sample.poses {
            if let Some((agent, (passed, known))) = was.remove_entry(agent.as_str()) {
                *pose = known.filter(|_| passed > sample.taken).unwrap_or(*pose);
                self.known.insert(agent, (passed, Some(*pose)));
            }
        }
    }

    fn news(&mut self) -> Vec<(Text, Pose)> {
        let sightings =
            std::mem::take(&mut *self.sightings.lock().unwrap_or_else(PoisonError::into_inner));
        let now = Instant::now();
        let follow = |(agent, seen): (String, PartialPose)| {
            let (passed, pose) = self.known.entry(agent.clone()).or_insert((now, None));
            let pose = pose.as_mut()?;
            *passed = now;
            pose.location = seen.location.unwrap_or(pose.location);
            pose.orientation = seen.orientation.unwrap_or(pose.orientation);
            Some((agent.into(), *pose))
        };
        sightings.into_iter().filter_map(follow).collect()
    }
}

fn frame(
    samples: &mpsc::Receiver<Option<Sample>>,
    mut follower: Follower,
    frames: &broadcast::Sender<SharedFrame>,
    newcomer: &AtomicBool,
) {
    let (mut rotation, mut number) = (PoseRotation::default(), 0);
    let mut send = |header: &v1::PoseFrame, PoseChanges { poses, departed }| {
        let mut poses = poses.iter().map(|(agent, pose)| v1::Pose::of(agent, pose));
        let mut departed = departed.iter().map(Text::to_string);
        for _ in 0..(poses.len() + departed.len()).div_ceil(FRAME_POSES).max(1) {
            number += 1;
            let poses: Vec<_> = poses.by_ref().take(FRAME_POSES).collect();
            let departed = departed.by_ref().take(FRAME_POSES - poses.len()).collect();
            let frame = v1::PoseFrame { number, poses, departed, ..header.clone() };
            let frame = SharedFrame::new(frame);
            // Encoding here keeps it off the threads that carry commands.
            frame.protobuf();
            let _ = frames.send(frame);
        }
    };
    let mut header = v1::PoseFrame::default();
    for sample in samples {
        if let Some(mut sample) = sample {
            follower.amend(&mut sample);
            header = sample.header;
            let all = newcomer.swap(false, Ordering::Relaxed);
            send(&header, rotation.changes(sample.taken, sample.poses, all));
        }
        let poses = follower.news();
        if !poses.is_empty() {
            send(&header, PoseChanges { poses, departed: Vec::new() });
        }
    }
}

impl Poses {
    /// Frames from now on, starting with every agent.
    pub fn watch(&self) -> impl Stream<Item = SharedFrame> + Send + use<> {
        let frames = self.frames.upgrade().map(|frames| frames.subscribe());
        self.newcomer.store(true, Ordering::Relaxed);
        stream::unfold(frames, |frames| async {
            let mut frames = frames?;
            loop {
                match frames.recv().await {
                    Ok(frame) => return Some((frame, Some(frames))),
                    Err(RecvError::Lagged(_)) => frames = frames.resubscribe(),
                    Err(RecvError::Closed) => return None,
                }
            }
        })
    }
}
