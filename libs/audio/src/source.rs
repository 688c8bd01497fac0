//! What sounds come from: an agent's peer in the room, with a place and a level.

use crate::ramp::{Frame, Ramp};
use crate::space::{Vector, plus, scaled};

/// A pose that is older than this has stopped moving, as the protocol asks of every client.
const MAX_EXTRAPOLATION_SECONDS: f64 = 0.5;

/// The part of a pose that can be heard, in mm and seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub location: [f64; 3],
    pub velocity: [f64; 3],
    pub acceleration: [f64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// Its agent has never left the origin, and so is probably not meant to be anywhere.
    Unplaced,
    Agent,
    Hidden,
    Fixed(Vector),
}

pub(crate) struct Source {
    pub place: Place,
    pub level: Ramp,
    /// Its agent's last pose, and when that came.
    motion: Option<(Motion, Frame)>,
    /// When its agent was destroyed.
    pub departed: Option<Frame>,
}

impl Source {
    pub const NEW: Source =
        Source { place: Place::Unplaced, level: Ramp::steady(1.0), motion: None, departed: None };

    pub fn moved(&mut self, motion: Motion, now: Frame) {
        if self.place == Place::Unplaced && motion != Motion::default() {
            self.place = Place::Agent;
        }
        (self.motion, self.departed) = (Some((motion, now)), None);
    }

    /// Forgets what commands have done to it.
    pub fn renew(&mut self) {
        let (motion, departed) = (self.motion, self.departed);
        *self = Source::NEW;
        motion.into_iter().for_each(|(motion, then)| self.moved(motion, then));
        self.departed = departed;
    }

    /// None if it is heard from all round.
    pub fn location(&self, now: Frame, rate: u32) -> Option<Vector> {
        match self.place {
            Place::Unplaced | Place::Hidden => None,
            Place::Fixed(location) => Some(location),
            Place::Agent => self.motion.map(|(motion, then)| {
                let age = (self.departed.unwrap_or(now) - then) as f64 / f64::from(rate);
                let age = age.min(MAX_EXTRAPOLATION_SECONDS);
                let velocity = plus(motion.velocity, scaled(motion.acceleration, age / 2.0));
                plus(motion.location, scaled(velocity, age))
            }),
        }
    }
}
