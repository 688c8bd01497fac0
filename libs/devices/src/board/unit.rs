//! One device on the board: whether it is there, and what it has been told and is owed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use dramaturg_script::Value;
use dramaturg_world::CommandId;

use super::driver::Driver;
use super::sensor::Sensor;
use super::{Action, Health, Phase, Ticket, UniverseId, Write};
use crate::course::Course;
use crate::limits::{MAX_DELAYED, MAX_WRITES};
use crate::order::Order;
use crate::protocol::{Heard, Reading};
use crate::{Device, DeviceId, Kind};

/// A device that goes on misbehaving is warned of this often.
const WARN_EVERY: Duration = Duration::from_secs(10);

type Actions = VecDeque<Action>;

pub(super) struct Unit {
    id: DeviceId,
    device: Arc<Device>,
    pub health: Health,
    /// Its place in the board's agenda.
    pub due: Option<Duration>,
    /// A fixture is not written to. Its universe reads its courses, when it is told of a change.
    pub universe: Option<UniverseId>,
    pub has_changed: bool,
    phase: Phase,
    /// A show has taken charge of it. Until then it gets no heartbeat.
    has_show: bool,
    silence: Option<Duration>,
    port: Result<(), String>,
    /// When it last spoke, or else when its port opened; and whether it has spoken since then.
    heard: (Duration, bool),
    drivers: Vec<Driver>,
    sensors: Vec<Sensor>,
    delayed: BTreeMap<(Duration, u64), Reading>,
    /// The writes that it has not yet taken: each one's outlet, and the command that waits for it.
    writes: BTreeMap<Ticket, (usize, Option<CommandId>)>,
    quiet_until: Duration,
}

impl Unit {
    pub fn new(id: DeviceId, device: Arc<Device>, silence: Option<Duration>) -> Self {
        let port = Err(String::from(Health::STARTING));
        Unit {
            id,
            health: Health { fault: port.clone().err(), ..Health::default() },
            due: None,
            universe: None,
            has_changed: false,
            phase: Phase::Idle,
            has_show: false,
            silence,
            port,
            heard: Default::default(),
            drivers: device.outlets.iter().cloned().map(Driver::new).collect(),
            sensors: device.inlets.iter().cloned().map(Sensor::new).collect(),
            delayed: BTreeMap::new(),
            writes: BTreeMap::new(),
            quiet_until: Duration::ZERO,
            device,
        }
    }

    pub fn courses(&self) -> impl Iterator<Item = Option<&Course>> {
        self.drivers.iter().map(|driver| driver.course.as_ref())
    }

    pub fn is_settled(&self) -> bool {
        self.writes.is_empty()
    }

    fn rest(&mut self, now: Duration, actions: &mut Actions) {
        for driver in &mut self.drivers {
            driver.give_up("the show has stopped or been lost", actions);
            driver.rest(now);
        }
        self.has_changed = true;
    }

    /// The show is also given the variables that it may have forgotten.
    pub fn reset(&mut self, now: Duration, actions: &mut Actions) {
        self.has_show = true;
        self.rest(now, actions);
        let inputs = self.sensors.iter().filter_map(Sensor::retell);
        actions.extend(inputs.map(|input| Action::Input(self.id, input)));
    }

    pub fn enter(&mut self, now: Duration, phase: Phase, actions: &mut Actions) {
        self.phase = phase;
        if phase == Phase::Idle {
            self.rest(now, actions);
        }
    }

    pub fn command(
        &mut self,
        now: Duration,
        id: CommandId,
        words: &[String],
        actions: &mut Actions,
    ) {
        let started = self.device.order(words).map_err(|why| why.to_string());
        let is_news = started.is_err() || self.port.is_ok();
        if let Err(why) = started.and_then(|order| self.obey(now, id, order, actions)) {
            if is_news {
                self.warn(now, why.clone(), actions);
            }
            actions.push_back(Action::Finish(id, Err(why)));
        }
    }

    /// If it fails, the command is still to be finished.
    fn obey(
        &mut self,
        now: Duration,
        id: CommandId,
        order: Order,
        actions: &mut Actions,
    ) -> Result<(), String> {
        let (values, length, is_pulse) = match order {
            Order::Event(outlet, words) => return self.write(outlet, words, Some(id), actions),
            Order::Change(values, fade) => (values, fade, false),
            Order::Pulse(outlets, length) => {
                let on = |at: usize| Some((at, self.device.outlets[at].kind.end(true)?));
                (outlets.into_iter().filter_map(on).collect(), length, true)
            }
        };
        let mut result = self.reachable();
        for (at, value) in &values {
            let driver = &mut self.drivers[*at];
            driver.give_up("another command took over", actions);
            result = driver.change(now, value.clone(), length, is_pulse).and(result);
            if self.port.is_err() {
                driver.end_pulse();
            }
        }
        self.has_changed = true;
        result?;
        let Some((&(last, _), others)) = values.split_last() else { return Ok(()) };
        let is_at_once = length.is_zero() && !is_pulse;
        if self.universe.is_some() && is_at_once {
            actions.push_back(Action::Finish(id, Ok(())));
        } else if !is_at_once {
            self.drivers[last].awaited = Some((now + length, id));
        }
        // A state that is asked for is sent even if it is no change: a hand may have moved it.
        if self.universe.is_none() && (is_at_once || is_pulse) {
            let ends = others.iter().map(|&(at, _)| (at, None));
            for (at, command) in ends.chain([(last, is_at_once.then_some(id))]) {
                let written = self.send_state(now, at, command, actions);
                command.map_or(Ok(()), |_| written)?;
            }
        }
        Ok(())
    }

    fn reachable(&self) -> Result<(), String> {
        self.port.clone().map_err(|why| format!("{} is offline: {why}", self.device.name))
    }

    fn send_state(
        &mut self,
        now: Duration,
        at: usize,
        command: Option<CommandId>,
        actions: &mut Actions,
    ) -> Result<(), String> {
        let Some(value) = self.drivers[at].value(now) else { return Ok(()) };
        self.write(at, vec![value.clone()], command, actions)?;
        self.drivers[at].sent(value);
        Ok(())
    }

    fn write(
        &mut self,
        outlet: usize,
        values: Vec<Value>,
        command: Option<CommandId>,
        actions: &mut Actions,
    ) -> Result<(), String> {
        self.reachable()?;
        if self.writes.len() == MAX_WRITES {
            return Err(format!("{} is not keeping up with its commands", self.device.name));
        }
        self.health.sent += 1;
        let (ticket, driver) = (Ticket(self.health.sent), &mut self.drivers[outlet]);
        driver.in_flight += 1;
        self.writes.insert(ticket, (outlet, command));
        let is_perishable =
            driver.is_pulsing() || matches!(self.device.outlets[outlet].kind, Kind::Event { .. });
        actions.push_back(Action::Write(self.id, Write { ticket, outlet, values, is_perishable }));
        Ok(())
    }

    pub fn written(
        &mut self,
        now: Duration,
        ticket: Ticket,
        result: Result<(), String>,
        actions: &mut Actions,
    ) {
        let Some((outlet, command)) = self.writes.remove(&ticket) else { return };
        self.drivers[outlet].in_flight -= 1;
        if let Err(why) = &result {
            self.drivers[outlet].give_up(why, actions);
            self.warn(now, why.clone(), actions);
        }
        actions.extend(command.map(|id| Action::Finish(id, result)));
    }

    pub fn port(&mut self, now: Duration, state: Result<(), String>, actions: &mut Actions) {
        // A device that greets us again has broken nothing off, but may have restarted.
        if state.is_ok() && self.port.is_ok() {
            return self.drivers.iter_mut().filter(|it| !it.is_pulsing()).for_each(Driver::forget);
        }
        self.port = state;
        self.heard = (now, false);
        let why = self.reachable().err().unwrap_or_default();
        let commands = std::mem::take(&mut self.writes).into_values().filter_map(|(_, id)| id);
        actions.extend(commands.map(|id| Action::Finish(id, Err(why.clone()))));
        for driver in &mut self.drivers {
            driver.in_flight = 0;
            driver.give_up(&why, actions);
        }
        self.forget();
        self.review(now, actions);
    }

    /// The device may have lost all that it was told.
    fn forget(&mut self) {
        self.drivers.iter_mut().for_each(Driver::forget);
        self.has_changed |= self.drivers.iter().any(|driver| driver.course.is_some());
    }

    pub fn heard(&mut self, now: Duration, heard: Heard, actions: &mut Actions) {
        let reading = match heard {
            Heard::Garbage(why) => return self.garbage(now, why, actions),
            Heard::Reading(reading) => Some(reading),
            Heard::Other(_) => None,
        };
        self.health.received += 1;
        if reading.as_ref().is_none_or(|reading| !reading.is_stored) {
            self.heard = (now, true);
            if self.health.fault.is_some() && self.port.is_ok() {
                self.forget();
                self.review(now, actions);
            }
        }
        match reading {
            Some(reading) if reading.delay.is_zero() => self.sense(now, reading, actions),
            Some(_) if self.delayed.len() == MAX_DELAYED => {
                self.garbage(now, "too many messages are waiting for their time tags", actions);
            }
            Some(reading) => {
                _ = self.delayed.insert((now + reading.delay, self.health.received), reading)
            }
            None => {}
        }
    }

    fn sense(&mut self, now: Duration, reading: Reading, actions: &mut Actions) {
        let (id, is_running) = (self.id, self.phase == Phase::Running);
        let mut tell = |input| actions.push_back(Action::Input(id, input));
        if let Err(why) = self.sensors[reading.inlet].take(now, reading, is_running, &mut tell) {
            self.garbage(now, why, actions);
        }
    }

    fn garbage(&mut self, now: Duration, why: &str, actions: &mut Actions) {
        self.health.garbage += 1;
        if self.quiet_until <= now {
            self.warn(
                now,
                format!("dropped a message ({} so far): {why}", self.health.garbage),
                actions,
            );
        }
    }

    fn warn(&mut self, now: Duration, text: String, actions: &mut Actions) {
        if self.quiet_until <= now {
            self.quiet_until = now + WARN_EVERY;
            actions.push_back(Action::Warning(self.id, text));
        }
    }

    /// Settles whether it is online, and gives when its silence would change that.
    fn review(&mut self, now: Duration, actions: &mut Actions) -> Option<Duration> {
        let (since, has_spoken) = self.heard;
        let until = self.silence.map(|silence| since + silence);
        let fault = match (&self.port, until) {
            (Err(why), _) => Some(why.as_str()),
            (_, Some(until)) if until <= now => Some("nothing is coming from it"),
            (_, Some(_)) if !has_spoken => Some(Health::STARTING),
            _ => None,
        };
        if self.health.fault.as_deref() != fault {
            self.health.fault = fault.map(String::from);
            actions.push_back(Action::Presence(self.id));
        }
        until.filter(|&until| until > now)
    }

    /// Does what is due, and gives when there will next be something, which is after `now`.
    pub fn advance(&mut self, now: Duration, actions: &mut Actions) -> Option<Duration> {
        let mut deadlines = vec![self.review(now, actions)];
        while let Some(due) = self.delayed.first_entry().filter(|first| first.key().0 <= now) {
            let reading = due.remove();
            self.sense(now, reading, actions);
        }
        deadlines.push(self.delayed.keys().next().map(|&(due, _)| due));
        let (id, is_running) = (self.id, self.phase == Phase::Running);
        for sensor in &mut self.sensors {
            let mut tell = |input| actions.push_back(Action::Input(id, input));
            deadlines.push(sensor.advance(now, is_running, &mut tell));
        }
        deadlines.extend((0..self.drivers.len()).map(|at| self.drive(now, at, actions)));
        deadlines.into_iter().flatten().min()
    }

    fn drive(&mut self, now: Duration, at: usize, actions: &mut Actions) -> Option<Duration> {
        if let Some(was_cut) = self.drivers[at].expire(now) {
            self.has_changed = true;
            if was_cut {
                let outlet = &self.device.outlets[at];
                let name = if outlet.name.is_empty() { "it" } else { &outlet.name };
                let text =
                    format!("{name} has been on for the longest time allowed, and is now off");
                self.drivers[at].give_up(&text, actions);
                self.warn(now, text, actions);
            }
        }
        let can_write =
            self.port.is_ok() && self.universe.is_none() && self.writes.len() < MAX_WRITES;
        if can_write && self.drivers[at].is_owed(now) {
            _ = self.send_state(now, at, None, actions);
        }
        let beats = can_write && self.has_show && self.phase != Phase::Idle;
        if beats && self.drivers[at].beat(now) {
            _ = self.write(at, Vec::new(), None, actions);
        }
        let driver = &mut self.drivers[at];
        // A fade or a pulse is finished when the device has taken its end.
        if let Some((_, id)) = driver.awaited.take_if(|(due, _)| *due <= now) {
            match self
                .writes
                .values_mut()
                .rfind(|(outlet, command)| *outlet == at && command.is_none())
            {
                Some((_, command)) => *command = Some(id),
                None => actions.push_back(Action::Finish(id, Ok(()))),
            }
        }
        driver.deadline(now, can_write, beats)
    }
}
