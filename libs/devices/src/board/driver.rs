//! One outlet: its course, its timers, and what its device was last told.

use std::collections::VecDeque;
use std::time::Duration;

use dramaturg_script::Value;
use dramaturg_world::CommandId;

use super::Action;
use crate::course::Course;
use crate::{Kind, Outlet};

/// Between the messages of a fade. A board on a 9600-baud line can take this.
const STEP: Duration = Duration::from_millis(40);

/// What was cut off stays off until the script has left it alone for this long. Otherwise a reflex
/// that says `fog on` in every tick would get round the limit.
const COOLING: Duration = Duration::from_secs(1);

pub(super) struct Driver {
    outlet: Outlet,
    /// None until the show, or its safe state, has given it a value.
    pub course: Option<Course>,
    /// A command that finishes when its fade or pulse does.
    pub awaited: Option<(Duration, CommandId)>,
    pub in_flight: usize,
    sent: Option<Value>,
    /// When the next step of a fade, or the next heartbeat, is due.
    next: Duration,
    /// When it goes off by itself: as a pulse or a fade says, and at the latest.
    off_at: Option<Duration>,
    cut_at: Option<Duration>,
    cooling_until: Duration,
}

impl Driver {
    pub fn new(outlet: Outlet) -> Self {
        let (course, awaited, in_flight, sent, next, off_at, cut_at, cooling_until) =
            Default::default();
        Driver { outlet, course, awaited, in_flight, sent, next, off_at, cut_at, cooling_until }
    }

    pub fn value(&self, now: Duration) -> Option<Value> {
        Some(self.outlet.kind.stepped(self.course.as_ref()?.at(now.as_secs_f64())))
    }

    /// `length` is that of the pulse, or else of the fade.
    pub fn change(
        &mut self,
        now: Duration,
        to: Value,
        length: Duration,
        is_pulse: bool,
    ) -> Result<(), String> {
        let is_on = Some(&to) != self.outlet.kind.end(false).as_ref();
        if is_on && now < self.cooling_until {
            self.cooling_until = now + COOLING;
            return Err("it has just been on for the longest time allowed".into());
        }
        self.off_at = is_pulse.then_some(now + length);
        match self.outlet.longest {
            Some(longest) if is_on => _ = self.cut_at.get_or_insert(now + longest),
            Some(_) if length.is_zero() => self.cut_at = None,
            Some(_) => self.off_at = Some(now + length),
            None => {}
        }
        let (start, fade) = (now.as_secs_f64(), if is_pulse { 0.0 } else { length.as_secs_f64() });
        let from = self.course.as_ref().map_or(self.outlet.first(), |course| course.at(start));
        self.course = Some(Course::between(&from, to, start, fade));
        Ok(())
    }

    pub fn is_pulsing(&self) -> bool {
        self.off_at.is_some() || self.cut_at.is_some()
    }

    pub fn end_pulse(&mut self) {
        if self.is_pulsing() {
            (self.off_at, self.cut_at) = (None, None);
            self.course = self.outlet.kind.end(false).map(Course::still);
        }
    }

    /// Goes off if it is time to, and then gives whether that was for having been on too long.
    pub fn expire(&mut self, now: Duration) -> Option<bool> {
        let end = self.off_at.into_iter().chain(self.cut_at).min().filter(|&end| end <= now)?;
        let was_cut = self.off_at != Some(end);
        if was_cut {
            self.cooling_until = now + COOLING;
        }
        self.end_pulse();
        Some(was_cut)
    }

    /// Takes its safe state. One that has none stays where it has got to.
    pub fn rest(&mut self, now: Duration) {
        self.end_pulse();
        self.course = self.outlet.safe.clone().or_else(|| self.value(now)).map(Course::still);
    }

    pub fn forget(&mut self) {
        self.end_pulse();
        self.sent = None;
    }

    /// Fails the command that waits for it, if one does.
    pub fn give_up(&mut self, why: &str, actions: &mut VecDeque<Action>) {
        actions.extend(self.awaited.take().map(|(_, id)| Action::Finish(id, Err(why.into()))));
    }

    fn is_fading(&self, now: Duration) -> bool {
        self.course.as_ref().and_then(|course| course.left(now.as_secs_f64())).is_some()
    }

    /// Whether its device should be sent its value. A slow one is spared some steps of a fade.
    pub fn is_owed(&mut self, now: Duration) -> bool {
        if self.is_fading(now) {
            if now < self.next {
                return false;
            }
            self.next = now + STEP;
            if self.in_flight > 0 {
                return false;
            }
        }
        self.value(now) != self.sent
    }

    pub fn sent(&mut self, value: Value) {
        self.sent = Some(value);
    }

    /// Whether a heartbeat is due.
    pub fn beat(&mut self, now: Duration) -> bool {
        let Kind::Event { every: Some(every), .. } = self.outlet.kind else { return false };
        let is_due = self.next <= now;
        if is_due {
            self.next = now + every;
        }
        is_due && self.in_flight == 0
    }

    pub fn deadline(&self, now: Duration, can_write: bool, beats: bool) -> Option<Duration> {
        let has_heartbeat = matches!(self.outlet.kind, Kind::Event { every: Some(_), .. });
        let next =
            (can_write && self.is_fading(now) || beats && has_heartbeat).then_some(self.next);
        [next, self.off_at, self.cut_at, self.awaited.map(|(due, _)| due)]
            .into_iter()
            .flatten()
            .min()
    }
}
