//! The client's side of the protocol, across links.

use std::collections::{BTreeSet, VecDeque};
use std::mem::{replace, take};
use std::time::{Duration, Instant};

use dramaturg_bus::Bus;
use dramaturg_wire::v1::connect_request::Message as Up;
use dramaturg_wire::v1::connect_response::Message as Down;
use dramaturg_wire::{subject, v1};
use tokio::time::{sleep_until, timeout};

use crate::link::Link;
use crate::outbox::{Backlog, Outbox};
use crate::schedule::Schedule;

/// How long a hello has to be answered in. A show that resumes waits two seconds for its clients.
const HELLO_WITHIN: Duration = Duration::from_secs(1);

/// A show speaks twice a second. This is also when an `sfx` command goes stale, so a client that
/// was itself held up for longer does not act on what piled up meanwhile: it asks again.
const SILENCE: Duration = Duration::from_secs(2);

const ALIVE_EVERY: Duration = Duration::from_secs(1);
const FAREWELL: Duration = Duration::from_secs(1);

/// Commands that wait behind holds. Past this they are dropped, and the client catches up.
const MAX_QUEUED: usize = 100_000;

/// All that the show reads of an `Alive`'s list.
const MAX_WAITING: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Undo what earlier commands set up, and finish none of them.
    Reset,
    /// It is to be ended with [`Client::finish`].
    Command(v1::Command),
    /// The show is there. It comes after each batch's commands, and at least once a second.
    Phase(v1::Phase),
    /// The show has fallen silent or ended. The client goes on looking for it.
    Lost,
    /// Why the show could not take an input.
    Refused(String),
    /// Why the show will not have this client. Nothing follows.
    Dismissed(String),
}

pub struct Client {
    bus: Bus,
    subjects: subject::Story,
    /// Its position is kept up to date.
    hello: v1::Hello,
    devices: BTreeSet<String>,
    link: Option<Link>,
    is_welcome: bool,
    is_dismissed: bool,
    /// When the link is given up, or if there is none, when the next is opened.
    relink_at: Instant,
    alive_at: Instant,
    schedule: Schedule,
    outbox: Outbox,
    is_reset: bool,
    events: VecDeque<Event>,
}

impl Client {
    /// It says hello at the first call of [`Self::next`].
    pub fn join(bus: Bus, show: &str, name: &str, kinds: &[&str]) -> Client {
        let (now, kinds) = (Instant::now(), kinds.iter().map(|&kind| kind.into()).collect());
        let instance = dramaturg_bus::unique_id();
        Client {
            bus,
            subjects: subject::Story::new(show),
            hello: v1::Hello { name: name.into(), kinds, instance, ..Default::default() },
            devices: BTreeSet::new(),
            link: None,
            is_welcome: false,
            is_dismissed: false,
            relink_at: now,
            alive_at: now,
            schedule: Schedule::default(),
            outbox: Outbox::default(),
            is_reset: false,
            events: VecDeque::new(),
        }
    }

    /// It is safe to cancel.
    pub async fn next(&mut self) -> Event {
        loop {
            self.tend(Instant::now());
            if let Some(event) = self.try_next() {
                return event;
            } else if self.is_dismissed {
                return std::future::pending().await;
            }
            let linked = [Some(self.alive_at), self.outbox.deadline()]
                .map(|it| it.filter(|_| self.is_welcome));
            let deadline = linked.into_iter().flatten().chain(self.schedule.deadline());
            let due = sleep_until(deadline.fold(self.relink_at, Instant::min).into());
            let Some(link) = &mut self.link else {
                due.await;
                continue;
            };
            tokio::select! {
                message = link.next() => self.take(Instant::now(), message),
                () = due => {}
            }
        }
    }

    /// What is left of the last batch, so that a caller can act on all of it at once.
    pub fn try_next(&mut self) -> Option<Event> {
        let reset = take(&mut self.is_reset).then_some(Event::Reset);
        reset
            .or_else(|| self.schedule.start(Instant::now()).map(Event::Command))
            .or_else(|| self.events.pop_front())
    }

    /// Only the first of this and the command's timeout counts.
    pub fn finish(&mut self, id: v1::CommandId, result: Result<(), String>) {
        match result {
            Ok(()) => self.end(id, v1::Outcome::Ok, String::new()),
            Err(reason) => self.end(id, v1::Outcome::Failed, reason),
        }
    }

    fn end(&mut self, id: v1::CommandId, outcome: v1::Outcome, reason: String) {
        if self.schedule.end(id) {
            // If there is no room, the show times the command out.
            let finish = v1::Finish { command: Some(id), outcome: outcome.into(), reason };
            _ = self.send(v1::input::Kind::Finish(finish));
        }
    }

    /// A pose is sent once if there is a link. All else is kept until the show has it.
    pub fn send(&mut self, input: v1::input::Kind) -> Result<(), Backlog> {
        self.send_traced(input, String::new())
    }

    /// The same, as part of the trace that a W3C `traceparent` names.
    pub fn send_traced(
        &mut self,
        input: v1::input::Kind,
        traceparent: String,
    ) -> Result<(), Backlog> {
        self.speak(Instant::now());
        match (input, &self.link) {
            (pose @ v1::input::Kind::Pose(_), Some(link)) => {
                link.send(Up::Input(v1::Input { kind: Some(pose), ..Default::default() }));
            }
            (v1::input::Kind::Pose(_), None) => {}
            (input, _) => self.outbox.push(input, traceparent)?,
        }
        self.speak(Instant::now());
        Ok(())
    }

    /// For a bridge: one of its devices has come or gone.
    pub fn set_online(&mut self, device: &str, is_online: bool) {
        if if is_online { self.devices.insert(device.into()) } else { self.devices.remove(device) }
        {
            self.alive_at = Instant::now();
        }
    }

    /// Has the show reset it and say afresh all that it wants, rather than go on from here.
    pub fn catch_up(&mut self) {
        self.hello.position.clear();
        self.drop_link(Instant::now());
    }

    /// Tells the show that it will not be back.
    pub async fn leave(mut self) {
        self.speak(Instant::now());
        if let Some(link) = self.link {
            link.send(Up::Leave(v1::Leave {}));
            _ = timeout(FAREWELL, link.close()).await;
        }
    }

    fn drop_link(&mut self, next: Instant) {
        (self.link, self.relink_at) = (None, next);
        self.events.extend(take(&mut self.is_welcome).then_some(Event::Lost));
    }

    /// Does what is due.
    fn tend(&mut self, now: Instant) {
        while let Some(id) = self.schedule.overdue(now) {
            self.end(id, v1::Outcome::Timeout, String::new());
        }
        if self.relink_at <= now && !self.is_dismissed {
            self.drop_link(now + HELLO_WITHIN);
            let link = self.link.insert(Link::open(self.bus.clone(), &self.subjects));
            let devices = self.devices.iter().cloned().collect();
            link.send(Up::Hello(v1::Hello {
                next_input: self.outbox.first(),
                devices,
                ..self.hello.clone()
            }));
            self.outbox.rewind();
        }
        self.speak(now);
    }

    fn speak(&mut self, now: Instant) {
        let Some(link) = self.link.as_ref().filter(|_| self.is_welcome) else { return };
        if self.alive_at <= now {
            self.alive_at = now + ALIVE_EVERY;
            let waiting = self.schedule.waiting().take(MAX_WAITING).collect();
            link.send(Up::Alive(v1::Alive {
                waiting,
                devices: self.devices.iter().cloned().collect(),
            }));
        }
        while let Some(input) = self.outbox.poll(now) {
            link.send(Up::Input(input));
        }
    }

    fn take(&mut self, now: Instant, message: Down) {
        if replace(&mut self.relink_at, now + SILENCE) <= now {
            return self.drop_link(now);
        }
        match message {
            Down::Welcome(_) => self.is_welcome = true,
            Down::Batch(batch) if !self.is_welcome || batch.previous != self.hello.position => {
                self.drop_link(now);
            }
            Down::Batch(batch) => self.take_batch(now, batch),
            Down::Ack(ack) => self.outbox.acknowledge(now, ack.number),
            Down::Refusal(refusal) => self.events.push_back(Event::Refused(refusal.reason)),
            Down::Goodbye(goodbye) => {
                use v1::GoodbyeReason::{Refused, Replaced};
                self.is_dismissed = matches!(goodbye.reason(), Refused | Replaced);
                self.is_welcome &= !self.is_dismissed;
                self.drop_link(now + HELLO_WITHIN / 4);
                self.events.extend(self.is_dismissed.then_some(Event::Dismissed(goodbye.text)));
            }
        }
    }

    fn take_batch(&mut self, now: Instant, batch: v1::Batch) {
        if batch.reset {
            (self.schedule, self.is_reset) = (Schedule::default(), true);
        }
        self.events.push_back(Event::Phase(batch.phase()));
        self.hello.position = batch.position;
        if batch.commands.iter().any(|command| command.report) {
            self.alive_at = self.alive_at.min(now + ALIVE_EVERY / 10);
        }
        batch.commands.into_iter().for_each(|command| self.schedule.add(command));
        if self.schedule.queued() > MAX_QUEUED {
            self.schedule = Schedule::default();
            self.catch_up();
        }
    }
}
