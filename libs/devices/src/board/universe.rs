//! When a universe's frames are sent, and what is in them.

use std::time::Duration;

use super::unit::Unit;
use crate::DeviceId;
use crate::course::Course;
use crate::protocol::dmx::{Channel, Fixture, Levels, SLOTS, Universe};

/// DMX512 itself carries no more than 44 full frames a second.
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 44);

/// Receivers give a silent sender up, so a still look is sent again this often.
const KEEP_ALIVE: Duration = Duration::from_millis(800);

/// A look is sent so many times at the frame rate before it counts as still, in case one is lost.
const REPEATS: u8 = 3;

pub(super) struct Stream {
    pub universe: Universe,
    fixtures: Vec<(DeviceId, Vec<Channel>)>,
    /// A copy of the fixtures' courses, side by side, since reaching each through its unit takes most
    /// of a frame's time. It is empty after a change.
    look: Vec<(Channel, Course)>,
    /// None until it has been given a look.
    pub due: Option<Duration>,
    repeats: u8,
}

impl Stream {
    pub fn new(universe: Universe) -> Self {
        Stream { universe, fixtures: Vec::new(), look: Vec::new(), due: None, repeats: 0 }
    }

    pub fn add(&mut self, id: DeviceId, fixture: &Fixture) {
        self.fixtures.push((id, fixture.channels.clone()));
    }

    pub fn fixtures(&self) -> impl Iterator<Item = DeviceId> {
        self.fixtures.iter().map(|&(id, _)| id)
    }

    pub fn changed(&mut self, now: Duration) {
        (self.due, self.repeats) = (Some(now), REPEATS);
        self.look.clear();
    }

    /// The next frame, if it is due.
    pub fn frame(&mut self, now: Duration, units: &[Unit]) -> Option<Box<Levels>> {
        let due = self.due.filter(|&due| due <= now)?;
        let (mut levels, mut is_fading, seconds) = (Box::new([0; SLOTS]), false, now.as_secs_f64());
        if self.look.is_empty() {
            let courses = self
                .fixtures
                .iter()
                .flat_map(|(id, channels)| channels.iter().zip(units[id.0].courses()));
            self.look
                .extend(courses.filter_map(|(&channel, course)| Some((channel, course?.clone()))));
        }
        for (channel, course) in &self.look {
            is_fading |= course.left(seconds).is_some();
            channel.put(course.level(seconds).unwrap_or(0.0), &mut levels);
        }
        self.repeats = if is_fading { REPEATS } else { self.repeats.saturating_sub(1) };
        // Counting from when it was due keeps the rate steady, unless a frame has been missed.
        let next = due + if self.repeats > 0 { FRAME } else { KEEP_ALIVE };
        self.due = Some(if next > now { next } else { now + FRAME });
        Some(levels)
    }
}
