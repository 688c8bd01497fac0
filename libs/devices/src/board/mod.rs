//! A bridge's logic: what each device should be doing, and what the show should hear of it.
//!
//! Events go in through the methods of [`Board`]. After each, drain [`Board::poll`]; with no event,
//! do so at [`Board::deadline`]. Times are counted from the bridge's start.

mod driver;
mod sensor;
mod tracker;
mod unit;
mod universe;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use dramaturg_script::Value;
use dramaturg_world::{CommandId, Input};

pub(crate) use self::tracker::{TRACKING_FOUND, TRACKING_LOST};
use self::unit::Unit;
use self::universe::Stream;
use crate::protocol::dmx::{Dmx, Levels, Universe};
use crate::protocol::{Heard, Protocol};
use crate::{Device, DeviceId, Devices};

/// A universe's place among [`Board::universes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UniverseId(pub usize);

/// Names a write, for [`Board::written`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(u64);

/// Values for one outlet: a state's one value, or an event's words.
#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub ticket: Ticket,
    pub outlet: usize,
    pub values: Vec<Value>,
    /// It is an event or a pulse, and is better dropped than sent late.
    pub is_perishable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Write(DeviceId, Write),
    Frame(UniverseId, Box<Levels>),
    Input(DeviceId, Input),
    Finish(CommandId, Result<(), String>),
    /// A device's [`Health::fault`] has changed.
    Presence(DeviceId),
    Warning(DeviceId, String),
    /// Outlets have gone to their safe states, so the show must say afresh what it wants.
    Abandoned,
}

/// What the show is doing, as far as devices care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Running,
    Paused,
    /// It has not started, or has stopped.
    Idle,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Health {
    /// Why it is offline, if it is.
    pub fault: Option<String>,
    pub received: u64,
    pub sent: u64,
    pub garbage: u64,
}

impl Health {
    /// The fault of a device of which it is too soon to say.
    pub const STARTING: &str = "it has not been reached yet";
}

pub struct Board {
    devices: Arc<Devices>,
    units: Vec<Unit>,
    streams: Vec<Stream>,
    /// When each unit that has something to do must do it.
    agenda: BTreeSet<(Duration, DeviceId)>,
    actions: VecDeque<Action>,
    phase: Option<Phase>,
    /// When the show last spoke.
    heard: Duration,
    /// The devices, most impatient first, and how many of them have given the show up.
    by_grace: Vec<DeviceId>,
    given_up: usize,
}

impl Board {
    /// Until the show speaks or is given up, nothing is sent: a bridge that restarts must not put
    /// the room in its safe state on the way to the wanted one.
    ///
    /// A mock is always online, and is in no universe. Its writes are to be taken and dropped.
    pub fn new(devices: Arc<Devices>, is_mock: impl Fn(&Device) -> bool) -> Self {
        let (mut units, mut streams) = (Vec::new(), Vec::<Stream>::new());
        for (id, device) in devices.iter() {
            let mut unit =
                Unit::new(id, device.clone(), device.silence.filter(|_| !is_mock(device)));
            if let Protocol::Dmx(Dmx::Fixture(fixture)) = &device.protocol
                && !is_mock(device)
            {
                let known = streams.iter().position(|it| it.universe.is_same(&fixture.universe));
                let at = known.unwrap_or_else(|| {
                    streams.push(Stream::new(fixture.universe.clone()));
                    streams.len() - 1
                });
                streams[at].add(id, fixture);
                unit.universe = Some(UniverseId(at));
            }
            units.push(unit);
        }
        let mut by_grace: Vec<_> = devices.iter().map(|(id, _)| id).collect();
        by_grace.sort_by_key(|&id| devices[id].grace);
        let (agenda, actions, phase, heard, given_up) = Default::default();
        let mocks: Vec<_> =
            devices.iter().filter(|(_, it)| is_mock(it)).map(|(id, _)| id).collect();
        let mut board =
            Board { devices, units, streams, agenda, actions, phase, heard, by_grace, given_up };
        mocks.into_iter().for_each(|id| board.port(Duration::ZERO, id, Ok(())));
        board
    }

    /// Each stream of DMX frames, with its fixtures.
    pub fn universes(&self) -> impl Iterator<Item = (&Universe, Vec<DeviceId>)> {
        self.streams.iter().map(|stream| (&stream.universe, stream.fixtures().collect()))
    }

    pub fn health(&self, device: DeviceId) -> &Health {
        &self.units[device.0].health
    }

    /// Whether it is too soon to say of some device if it is there.
    pub fn is_starting(&self) -> bool {
        self.units.iter().any(|unit| unit.health.fault.as_deref() == Some(Health::STARTING))
    }

    /// Whether every write has been taken or has failed.
    pub fn is_settled(&self) -> bool {
        self.units.iter().all(Unit::is_settled)
    }
}

/// What comes from the show.
impl Board {
    /// The show starts afresh, or is about to say all that it wants.
    pub fn reset(&mut self, now: Duration) {
        self.each(now, |unit, actions| unit.reset(now, actions));
    }

    /// The show is there, and is in this phase.
    pub fn phase(&mut self, now: Duration, phase: Phase) {
        (self.heard, self.given_up) = (now, 0);
        if self.phase.replace(phase) != Some(phase) {
            self.each(now, |unit, actions| unit.enter(now, phase, actions));
        }
    }

    /// It ends with exactly one [`Action::Finish`].
    pub fn command(&mut self, now: Duration, id: CommandId, words: &[String]) {
        match words.first().and_then(|name| self.devices.find(name)) {
            Some(device) => {
                self.with(now, device, |unit, out| unit.command(now, id, &words[1..], out))
            }
            None => {
                let why = "this bridge has no such device; has it the same show?".to_owned();
                self.actions.push_back(Action::Finish(id, Err(why)));
            }
        }
    }
}

/// What comes from devices.
impl Board {
    /// A device's port has opened, or has closed or failed to open for a reason.
    pub fn port(&mut self, now: Duration, device: DeviceId, state: Result<(), String>) {
        self.with(now, device, |unit, actions| unit.port(now, state, actions));
    }

    pub fn heard(&mut self, now: Duration, device: DeviceId, heard: Heard) {
        self.with(now, device, |unit, actions| unit.heard(now, heard, actions));
    }

    /// A device has taken a write, or cannot. There is no need to say so if its port has closed.
    pub fn written(
        &mut self,
        now: Duration,
        device: DeviceId,
        ticket: Ticket,
        result: Result<(), String>,
    ) {
        self.with(now, device, |unit, actions| unit.written(now, ticket, result, actions));
    }
}

impl Board {
    pub fn poll(&mut self, now: Duration) -> Option<Action> {
        if self.actions.is_empty() {
            self.advance(now);
        }
        self.actions.pop_front()
    }

    pub fn deadline(&self) -> Option<Duration> {
        let frames = self.streams.iter().filter_map(|stream| stream.due);
        frames.chain(self.agenda.first().map(|&(due, _)| due)).chain(self.giving_up()).min()
    }

    fn giving_up(&self) -> Option<Duration> {
        Some(self.heard + self.devices[*self.by_grace.get(self.given_up)?].grace)
    }

    fn advance(&mut self, now: Duration) {
        while self.giving_up().is_some_and(|due| due <= now) {
            self.with(now, self.by_grace[self.given_up], |unit, out| {
                unit.enter(now, Phase::Idle, out)
            });
            self.actions.extend(self.phase.take().map(|_| Action::Abandoned));
            self.given_up += 1;
        }
        while let Some((_, id)) = self.agenda.first().copied().filter(|&(due, _)| due <= now) {
            let due = self.units[id.0].advance(now, &mut self.actions);
            self.schedule(now, id, due);
        }
        for (at, stream) in self.streams.iter_mut().enumerate() {
            let frame = stream.frame(now, &self.units);
            self.actions.extend(frame.map(|levels| Action::Frame(UniverseId(at), levels)));
        }
    }

    /// What follows from a change waits for the next poll, so that one batch makes one frame.
    fn with(
        &mut self,
        now: Duration,
        id: DeviceId,
        change: impl FnOnce(&mut Unit, &mut VecDeque<Action>),
    ) {
        change(&mut self.units[id.0], &mut self.actions);
        self.schedule(now, id, Some(now));
    }

    fn each(&mut self, now: Duration, change: impl Fn(&mut Unit, &mut VecDeque<Action>)) {
        (0..self.units.len()).for_each(|at| self.with(now, DeviceId(at), &change));
    }

    fn schedule(&mut self, now: Duration, id: DeviceId, due: Option<Duration>) {
        let unit = &mut self.units[id.0];
        if let Some(old) = std::mem::replace(&mut unit.due, due) {
            self.agenda.remove(&(old, id));
        }
        self.agenda.extend(due.map(|due| (due, id)));
        if let Some(UniverseId(at)) =
            unit.universe.filter(|_| std::mem::take(&mut unit.has_changed))
        {
            self.streams[at].changed(now);
        }
    }
}
