//! One tracked thing: its pose in the show's coordinates, smoothed, and whether it is in sight.

use std::array::from_fn;
use std::time::Duration;

use dramaturg_script::Value;
use dramaturg_world::{Input, PartialPose};

use crate::Tracking;
use crate::space::Matrix;

pub(crate) const TRACKING_LOST: &str = "TRACKING_LOST";
pub(crate) const TRACKING_FOUND: &str = "TRACKING_FOUND";

/// Further off than this, in mm, a position is a tracker's way of saying that it has none.
const FURTHEST: f64 = 1e9;

#[derive(Default)]
pub(super) struct Tracker {
    /// None while it is lost.
    seen: Option<Sighting>,
    /// The show has not been given the last sighting.
    pub has_news: bool,
}

#[derive(Clone, Copy)]
struct Sighting {
    time: Duration,
    location: [f64; 3],
    /// They are not wrapped, so a dancer who turns twice is at 720.
    angles: Option<[f64; 3]>,
}

impl Tracker {
    pub fn take(
        &mut self,
        now: Duration,
        tracking: &Tracking,
        values: &[Value],
        tell: &mut impl FnMut(Input),
    ) -> Result<(), &'static str> {
        const NO_POSE: &str = "a pose is x, y and z, and then yaw, pitch and roll or a quaternion";
        let parts = values.iter().flat_map(|value| match value {
            Value::List(list) => &list[..],
            _ => std::slice::from_ref(value),
        });
        let numbers: Vec<f64> =
            parts.map(Value::to_number).collect::<Option<_>>().ok_or(NO_POSE)?;
        let (place, rotation) = tracking.calibration.place(&numbers).ok_or(NO_POSE)?;
        let offset = rotation.unwrap_or(Matrix::IDENTITY).apply(tracking.offset);
        let location = from_fn(|axis| place[axis] + offset[axis]);
        let mut new = Sighting { time: now, location, angles: rotation.map(Matrix::angles) };
        if !location.iter().chain(new.angles.iter().flatten()).all(|n| n.abs() < FURTHEST) {
            return Err(NO_POSE);
        }
        match self.seen {
            Some(old) => {
                let periods = (now - old.time).as_secs_f64() / tracking.smooth.as_secs_f64();
                let lag = if tracking.smooth.is_zero() { 0.0 } else { libm::exp(-periods) };
                new.location = from_fn(|at| location[at] - lag * (location[at] - old.location[at]));
                if let Some((angles, old)) = new.angles.as_mut().zip(old.angles) {
                    let turn = |at: usize| (angles[at] - old[at] + 180.0).rem_euclid(360.0) - 180.0;
                    *angles = from_fn(|at| old[at] + (1.0 - lag) * turn(at));
                }
            }
            None => tell(signal(tracking, TRACKING_FOUND)),
        }
        (self.seen, self.has_news) = (Some(new), true);
        Ok(())
    }

    /// Its motion is zero, or else physics and clients would carry it on between sightings.
    pub fn pose(&mut self, tracking: &Tracking) -> Option<Input> {
        self.has_news = false;
        let Sighting { location, angles, .. } = self.seen?;
        let (still, unturning) = (Some([0.0; 3]), angles.map(|_| [0.0; 3]));
        let pose = PartialPose {
            location: Some(location),
            linear_velocity: still,
            linear_acceleration: still,
            orientation: angles,
            angular_velocity: unturning,
            angular_acceleration: unturning,
        };
        Some(Input::Pose { agent: tracking.agent.clone(), pose: Box::new(pose) })
    }

    /// Notices if it is lost, and otherwise gives when it would be.
    pub fn watch(
        &mut self,
        now: Duration,
        tracking: &Tracking,
        tell: &mut impl FnMut(Input),
    ) -> Option<Duration> {
        let lost_at = self.seen?.time + tracking.silence;
        if lost_at <= now {
            *self = Tracker::default();
            tell(signal(tracking, TRACKING_LOST));
        }
        Some(lost_at).filter(|&lost_at| lost_at > now)
    }
}

fn signal(tracking: &Tracking, signal: &str) -> Input {
    Input::Signal { to: Some(tracking.agent.clone()), signal: signal.into(), args: Vec::new() }
}
