//! A show in virtual time, with stand-ins for the wall clock, the clients and the services.

use std::collections::BTreeMap;
use std::sync::Arc;

use dramaturg_ape::Service;
use dramaturg_world::{Command, Input, Outcome, Output, Request, RequestId, Tick, ticks_in};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::story::MEDIATOR;
use crate::{Asking, Calendar, Engine, Show};

const MINUTE_MS: i64 = 60_000;

/// What may go wrong with replies. Each is drawn from the seed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mishaps {
    /// The most seconds by which one is late.
    pub delay: f64,
    /// The share of them that never come.
    pub loss: f64,
}

/// What a show waits to hear of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awaited {
    /// The ends of those with `done=`.
    Commands,
    /// The replies to requests.
    Services,
}

/// Something that is done to a rehearsal in one tick.
#[derive(Clone, Debug, PartialEq)]
pub enum Prompt {
    Input(Input),
    /// What is asked from this tick on is answered so many seconds late.
    Slow(Awaited, f64),
}

impl From<Input> for Prompt {
    fn from(input: Input) -> Self {
        Prompt::Input(input)
    }
}

impl Prompt {
    pub fn into_input(self) -> Option<Input> {
        if let Prompt::Input(input) = self { Some(input) } else { None }
    }
}

pub struct Rehearsal {
    pub engine: Engine,
    pub mishaps: Mishaps,
    seed: u64,
    calendar: Calendar,
    start_ms: i64,
    /// The next minute of the wall clock to be announced, counted from 1970.
    minute: i64,
    /// What the coming ticks will be given.
    inputs: BTreeMap<Tick, Vec<Input>>,
    slowness: BTreeMap<(Awaited, Tick), f64>,
    /// Without them, it is given only what is scheduled.
    pub(crate) has_stand_ins: bool,
}

impl Rehearsal {
    /// `start_ms` is the instant of tick 0. Its clients and devices are there from the start.
    pub fn new(show: Arc<Show>, seed: u64, start_ms: i64) -> Self {
        let names = show.clients().iter().map(|client| &*client.name).chain(show.devices().names());
        let clients = names.map(|name| Input::Presence { name: name.into(), online: true });
        let services = Service::ALL
            .map(Service::name)
            .into_iter()
            .chain([dramaturg_causality::SERVICE, MEDIATOR]);
        let services = Input::Services(services.map(String::from).collect());
        let inputs = BTreeMap::from([(Tick(0), clients.chain([services]).collect())]);
        let bare = Self::bare(Engine::new(show, seed));
        let minute = start_ms.div_euclid(MINUTE_MS);
        Rehearsal { seed, start_ms, minute, inputs, has_stand_ins: true, ..bare }
    }

    /// With no wall clock, clients or services.
    pub(crate) fn bare(engine: Engine) -> Self {
        Rehearsal {
            calendar: engine.show().calendar(),
            engine,
            mishaps: Mishaps::default(),
            seed: 0,
            start_ms: 0,
            minute: 0,
            inputs: BTreeMap::new(),
            slowness: BTreeMap::new(),
            has_stand_ins: false,
        }
    }

    /// Has a tick that has not yet run act on an input.
    pub fn schedule(&mut self, tick: Tick, prompt: impl Into<Prompt>) {
        let tick = tick.max(self.engine.next_tick());
        match prompt.into() {
            Prompt::Input(input) => self.inputs.entry(tick).or_default().push(input),
            Prompt::Slow(awaited, seconds) => _ = self.slowness.insert((awaited, tick), seconds),
        }
    }

    /// The first tick that is at or after an instant.
    pub(crate) fn tick_at(&self, unix_ms: i64) -> Tick {
        Tick(ticks_in((unix_ms - self.start_ms) as f64 / 1000.0, self.engine.show().rate()))
    }

    /// The instant of a tick.
    pub(crate) fn instant_of(&self, tick: Tick) -> i64 {
        self.start_ms + (tick.0 as f64 * 1000.0 / self.engine.show().rate()).round() as i64
    }

    pub(crate) fn calendar(&self) -> &Calendar {
        &self.calendar
    }

    /// Jumps over the ticks in which nothing would happen, but not past `until`.
    pub fn skip_idle(&mut self, until: Tick) {
        let next_input = self.inputs.keys().next().copied().unwrap_or(until);
        let next_minute =
            if self.has_stand_ins { self.tick_at(self.minute * MINUTE_MS) } else { until };
        self.engine.skip_idle(until.min(next_input).min(next_minute));
    }

    /// Runs a tick. Commands finish, and an APE, the causal engine and the mediator answer, at once,
    /// as the next tick will hear. No other service is there.
    pub fn tick(&mut self) -> Output {
        self.tick_leaving(|_| false)
    }

    /// The same, but for the commands that the caller will `schedule` the replies to.
    pub fn tick_leaving(&mut self, is_left: impl Fn(&Command) -> bool) -> Output {
        let output = self.tick_unanswered();
        let left: Vec<_> = output.commands().filter(|it| is_left(it)).map(|it| it.done).collect();
        self.answer(&output, |request| left.contains(&Some(request)));
        output
    }

    pub(crate) fn tick_unanswered(&mut self) -> Output {
        let tick = self.engine.next_tick();
        let mut inputs = self.inputs.remove(&tick).unwrap_or_default();
        let first = self.minute;
        while self.has_stand_ins && self.tick_at(self.minute * MINUTE_MS) <= tick {
            self.minute += 1;
        }
        if self.minute != first {
            inputs.insert(0, Input::Time(self.calendar.local((self.minute - 1) * MINUTE_MS)));
        }
        self.engine.tick(&inputs)
    }

    /// Schedules the usual reply to each of a tick's questions that is not `answered` already.
    pub(crate) fn answer(&mut self, output: &Output, answered: impl Fn(RequestId) -> bool) {
        for command in output.commands() {
            let Some(request) = command.done.filter(|&request| !answered(request)) else {
                continue;
            };
            let seconds =
                self.lateness(request, (Awaited::Commands, output.tick)).unwrap_or(f64::INFINITY);
            let outcome =
                if seconds > command.timeout { Outcome::Timeout } else { Outcome::Ok(None) };
            self.reply(output.tick, seconds.min(command.timeout), request, outcome);
        }
        for (request, asking) in output.requests.iter().zip(self.engine.askings(&output.requests)) {
            let lateness = self.lateness(request.id, (Awaited::Services, output.tick));
            if let Some(seconds) = lateness.filter(|_| !answered(request.id)) {
                let outcome = self.stand_in(request, asking).unwrap_or_else(Outcome::Failed);
                self.reply(output.tick, seconds, request.id, outcome);
            }
        }
    }

    /// What the service that a request is for would answer.
    fn stand_in(
        &self,
        request: &Request,
        asking: Option<Result<Asking, String>>,
    ) -> Result<Outcome, String> {
        let show = self.engine.show();
        if let Some(sample) = self.engine.sample(request.id) {
            let verdict = sample.judge().map_err(|why| why.to_string())?;
            Ok(Outcome::Ok(Some(verdict.into_value())))
        } else if let Some(script) = show.script().filter(|_| &*request.service == MEDIATOR) {
            Ok(script.rehearse(&request.args))
        } else {
            let asking =
                asking.ok_or_else(|| format!("no service offers {}", request.service))??;
            Ok(asking.outcome(show.set.rehearse(&asking.question)?))
        }
    }

    pub(crate) fn reply(
        &mut self,
        asked: Tick,
        seconds: f64,
        request: RequestId,
        outcome: Outcome,
    ) {
        let tick = Tick(asked.0 + ticks_in(seconds, self.engine.show().rate()).max(1));
        self.schedule(tick, Input::Reply { request, outcome });
    }

    /// By how many seconds a reply is late, unless it is lost.
    fn lateness(&self, request: RequestId, asked: (Awaited, Tick)) -> Option<f64> {
        let slowness = self.slowness.range((asked.0, Tick(0))..=asked).next_back();
        let hash = xxh3_64_with_seed(&request.number.to_le_bytes(), self.seed);
        let [lost, late] =
            [hash >> 32, hash & 0xFFFF_FFFF].map(|half| half as f64 / (1u64 << 32) as f64);
        (lost >= self.mishaps.loss)
            .then_some(late * self.mishaps.delay + slowness.map_or(0.0, |(_, seconds)| *seconds))
    }
}
