//! One inlet: from a device's readings to the show's inputs.

use std::time::Duration;

use dramaturg_script::Value;
use dramaturg_world::Input;

use super::tracker::Tracker;
use crate::protocol::Reading;
use crate::{Inlet, Target};

pub(super) struct Sensor {
    inlet: Inlet,
    /// A level's last reading, or the last event that counted, and when that came.
    latest: Option<(Vec<Value>, Duration)>,
    /// What the show knows of a level.
    told: Option<Vec<Value>>,
    /// No input goes before this.
    next: Duration,
    tracker: Tracker,
}

impl Sensor {
    pub fn new(inlet: Inlet) -> Self {
        Sensor {
            inlet,
            latest: None,
            told: None,
            next: Duration::ZERO,
            tracker: Tracker::default(),
        }
    }

    /// Fails if the reading is garbage.
    pub fn take(
        &mut self,
        now: Duration,
        Reading { mut values, is_stored, .. }: Reading,
        is_running: bool,
        tell: &mut impl FnMut(Input),
    ) -> Result<(), &'static str> {
        if is_stored && !self.inlet.is_level {
            return Ok(());
        }
        if let Some([low, high, to_low, to_high]) = self.inlet.scale {
            for value in &mut values {
                let share =
                    (value.to_number().ok_or("it is not a number, so it cannot be scaled")? - low)
                        / (high - low);
                *value = Value::Number(to_low + (to_high - to_low) * share.clamp(0.0, 1.0));
            }
        }
        if !values.iter().all(Value::is_within_limits) {
            return Err("a value is too large, or is nested too deep");
        }
        let is_repeat = |within: Duration| {
            self.latest
                .as_ref()
                .is_some_and(|(latest, since)| *latest == values && now - *since < within)
        };
        match &self.inlet.target {
            Target::Pose(tracking) => self.tracker.take(now, tracking, &values, tell)?,
            Target::Variable { .. } if values.is_empty() => {
                return Err("it has no value for a variable");
            }
            _ if self.inlet.is_level => {
                if !is_repeat(Duration::MAX) {
                    self.latest = Some((values, now));
                }
            }
            _ if is_repeat(self.inlet.debounce) || now < self.next => {}
            _ => {
                if let Some(input) = self.input(&values) {
                    (self.latest, self.next) = (Some((values, now)), now + self.inlet.spacing);
                    tell(input);
                }
            }
        }
        self.advance(now, is_running, tell);
        Ok(())
    }

    /// Gives when there will next be something to do.
    pub fn advance(
        &mut self,
        now: Duration,
        is_running: bool,
        tell: &mut impl FnMut(Input),
    ) -> Option<Duration> {
        if let Target::Pose(tracking) = &self.inlet.target {
            // A show that is not ticking would only queue poses that are stale when it goes on.
            let is_waiting = is_running && self.tracker.has_news;
            if is_waiting && self.next <= now {
                self.next = now + self.inlet.spacing;
                self.tracker.pose(tracking).into_iter().for_each(&mut *tell);
            }
            let next = (is_running && self.tracker.has_news).then_some(self.next);
            return next.into_iter().chain(self.tracker.watch(now, tracking, tell)).min();
        }
        let (values, since) = self.latest.as_ref().filter(|_| self.inlet.is_level)?;
        let due = (*since + self.inlet.debounce).max(self.next);
        if self.told.as_ref() == Some(values) {
            return None;
        } else if now < due {
            return Some(due);
        }
        self.told = Some(values.clone());
        if let Some(input) = self.input(values) {
            self.next = now + self.inlet.spacing;
            tell(input);
        }
        None
    }

    /// A variable's value, for a show that has started afresh.
    pub fn retell(&self) -> Option<Input> {
        let is_variable = matches!(self.inlet.target, Target::Variable { .. });
        self.input(self.told.as_ref().filter(|_| is_variable)?)
    }

    fn input(&self, values: &[Value]) -> Option<Input> {
        match (&self.inlet.target, &self.inlet.when) {
            (Target::Variable { agent, variable }, _) => {
                let value =
                    if let [one] = values { one.clone() } else { values.iter().cloned().collect() };
                Some(Input::Set { agent: agent.clone(), variable: variable.clone(), value })
            }
            (_, Some(when)) if !values.first().is_some_and(|value| is_same(value, when)) => None,
            (Target::Signal { to, signal }, when) => {
                let args = values[usize::from(when.is_some())..].to_vec();
                Some(Input::Signal { to: to.clone(), signal: signal.clone(), args })
            }
            (Target::Pose(_), _) => None,
        }
    }
}

/// Devices differ on whether a press is 1, "1" or true.
fn is_same(a: &Value, b: &Value) -> bool {
    let number = |value: &Value| {
        if let Value::Bool(b) = value { Some(f64::from(*b)) } else { value.to_number() }
    };
    a.to_string() == b.to_string() || number(a).is_some() && number(a) == number(b)
}
