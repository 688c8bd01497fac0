//! The control stream. The conductor only copies the poses; a thread of their own does the rest.

mod feed;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use dramaturg_engine::{Input, PartialPose, Pose, Text};
use dramaturg_live::Live;
use dramaturg_wire::{SharedFrame, v1};
use futures_util::{Stream, stream};
use tokio::sync::broadcast::{self, error::RecvError};
use tonic::Status;

/// Each is sampled and encoded by itself, once for all its watchers.
const MAX_GROUPS: usize = 64;
const MAX_GROUP_BYTES: usize = 256;

/// A watcher that is so many frames behind skips to the newest.
const QUEUED_FRAMES: usize = 64;

/// A tick that comes this much before a sample is due is sampled, and not the one after it.
const EARLY: Duration = Duration::from_millis(2);

/// A show whose ticks are rare is sampled between them too.
const OVERDUE: Duration = Duration::from_millis(250);

/// The watchers of one group, or of all the agents if it has no name.
struct Audience {
    group: Text,
    frames: broadcast::Sender<SharedFrame>,
    has_newcomer: AtomicBool,
}

struct Sample {
    taken: Instant,
    header: v1::PoseFrame,
    views: Vec<(Arc<Audience>, View)>,
}

type View = Vec<(Text, Pose)>;

/// Trackers' poses that have not been passed on. Each agent's latest wins.
type Sightings = BTreeMap<String, PartialPose>;

/// The watchers' end.
pub(crate) struct Poses(Weak<Mutex<Vec<Arc<Audience>>>>);

/// The conductor's end. Watchers' streams end when it is dropped.
pub(crate) struct Sampler {
    /// With no sample, it is a call to look at the sightings.
    samples: mpsc::SyncSender<Option<Sample>>,
    sightings: Arc<Mutex<Sightings>>,
    audiences: Arc<Mutex<Vec<Arc<Audience>>>>,
    period: Duration,
    due: Instant,
    last_tick: Option<u64>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn start(rate: f64) -> io::Result<(Poses, Sampler)> {
    let (samples, sampled) = mpsc::sync_channel(2);
    let sampler = Sampler {
        samples,
        sightings: Arc::default(),
        audiences: Arc::default(),
        period: Duration::from_secs_f64(1.0 / rate),
        due: Instant::now(),
        last_tick: None,
    };
    let sightings = sampler.sightings.clone();
    thread::Builder::new().name("poses".into()).spawn(move || feed::run(&sampled, &sightings))?;
    Ok((Poses(Arc::downgrade(&sampler.audiences)), sampler))
}

impl Sampler {
    pub fn sample(&mut self, now: Instant, live: &Live) {
        let Some((epoch, tick, paused)) = live.poses_shown() else { return };
        let has_ticked = self.last_tick.replace(tick.0) != Some(tick.0);
        let due = if has_ticked || paused { self.due } else { self.due + OVERDUE };
        if now + EARLY < due {
            return;
        }
        let mut audiences = lock(&self.audiences);
        audiences.retain(|audience| audience.frames.receiver_count() > 0);
        if audiences.is_empty() {
            return;
        }
        self.due = (self.due + self.period).max(now);
        let view = |audience: &Arc<Audience>| {
            let mut poses = Vec::new();
            let copy = |agent: &Text, pose: &Pose| poses.push((agent.clone(), *pose));
            match audience.group.is_empty() {
                true => live.engine().for_each_pose(copy),
                false => live.engine().for_each_pose_of(&audience.group, copy),
            }
            (audience.clone(), poses)
        };
        let views = audiences.iter().map(view).collect();
        let header = v1::PoseFrame { epoch: epoch.0, tick: tick.0, paused, ..Default::default() };
        // If the last sample is still being worked on, the next one will do as well as this.
        let _ = self.samples.try_send(Some(Sample { taken: now, header, views }));
    }

    /// Passes a pose on without waiting for a tick, if it is a tracker's.
    pub fn follow(&self, live: &Live, input: &Input) {
        if let Input::Pose { agent, pose } = input
            && live.engine().show().devices().tracker(agent).is_some()
            && !lock(&self.audiences).is_empty()
        {
            let mut sightings = lock(&self.sightings);
            if sightings.is_empty() {
                let _ = self.samples.try_send(None);
            }
            sightings.insert(agent.clone(), (**pose).clone());
        }
    }
}

impl Poses {
    /// Frames from now on, starting with every agent of the group.
    pub fn watch(
        &self,
        group: &str,
    ) -> Result<impl Stream<Item = SharedFrame> + Send + use<>, Status> {
        let frames = self.0.upgrade().map(|audiences| join(&mut lock(&audiences), group));
        Ok(stream::unfold(frames.transpose()?, |frames| async {
            let mut frames = frames?;
            loop {
                match frames.recv().await {
                    Ok(frame) => return Some((frame, Some(frames))),
                    Err(RecvError::Lagged(_)) => frames = frames.resubscribe(),
                    Err(RecvError::Closed) => return None,
                }
            }
        }))
    }
}

fn join(
    audiences: &mut Vec<Arc<Audience>>,
    group: &str,
) -> Result<broadcast::Receiver<SharedFrame>, Status> {
    if let Some(audience) = audiences.iter().find(|audience| *audience.group == *group) {
        let frames = audience.frames.subscribe();
        audience.has_newcomer.store(true, Ordering::Relaxed);
        return Ok(frames);
    }
    if group.len() > MAX_GROUP_BYTES {
        let why = format!("a group's name has at most {MAX_GROUP_BYTES} bytes");
        return Err(Status::invalid_argument(why));
    }
    let groups = audiences.iter().filter(|audience| !audience.group.is_empty());
    if !group.is_empty() && groups.count() >= MAX_GROUPS {
        return Err(Status::resource_exhausted(format!("{MAX_GROUPS} groups are being watched")));
    }
    let (frames, watcher) = broadcast::channel(QUEUED_FRAMES);
    audiences.push(Arc::new(Audience { group: group.into(), frames, has_newcomer: true.into() }));
    Ok(watcher)
}
