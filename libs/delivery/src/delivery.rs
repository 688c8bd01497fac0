//! The clients of one show: who is there, what each is owed, and what they have sent.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dramaturg_engine::{Command, Input, Show};
use dramaturg_journal::{Awaited, Durability, Entry, Ledger, Link, Sequence, Source, TickEntry};

use crate::feed::Feed;
use crate::finishes::Finishes;
use crate::intake::{Intake, QueueFull};
use crate::log::{self, Log};
use crate::profile::{Declared, Profile};
use crate::{Batch, Farewell, FromClient, Hello, Item, LinkId, Phase, ToClient};

/// A venue's largest installations have a few hundred devices.
pub const MAX_LINKS: usize = 1024;

/// Half of the second that the protocol promises, so that a late poll still keeps the promise.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// How long a client whose link broke is still counted on to finish its commands.
const AWAY: Duration = Duration::from_secs(5);

/// Refusals beyond this are dropped while a client is not reading them.
const MAX_NOTICES: usize = 256;

/// Catching up takes the engine time, so it is asked again only after this long for each command.
const CATCH_UP_REST: Duration = Duration::from_micros(10);

pub struct ClientStatus<'a> {
    pub name: &'a str,
    pub observer: bool,
    pub held: bool,
}

struct Session {
    profile: Profile,
    feed: Feed,
    source: Source,
    next_input: u64,
    notices: VecDeque<ToClient>,
    ack: Option<ToClient>,
    /// Of the last batch: where it left the client, what it said, and when the next is due.
    position: String,
    told: (Phase, bool),
    heartbeat: Instant,
}

#[derive(Default)]
pub struct Delivery {
    declared: Declared,
    phase: Phase,
    /// As of the end of the log, the show has started and not stopped.
    running: bool,
    ending: bool,
    log: Log,
    sessions: BTreeMap<LinkId, Session>,
    /// The clients whose links broke, by name, and when each is given up.
    away: BTreeMap<String, (Profile, Instant)>,
    goodbyes: BTreeMap<LinkId, ToClient>,
    /// Whether the show has been told of every coming and going.
    presence_told: bool,
    catch_up_rests: Option<Instant>,
    intake: Intake,
    finishes: Finishes,
}

/// What comes from clients.
impl Delivery {
    pub fn receive(&mut self, now: Instant, ledger: &Ledger, link: LinkId, message: FromClient) {
        if self.goodbyes.contains_key(&link) {
            return;
        }
        match (message, self.sessions.get_mut(&link)) {
            (FromClient::Malformed(why), _) => self.dismiss(now, link, Farewell::Refused, why),
            (FromClient::Hello(hello), None) => self.greet(now, ledger, link, hello),
            (FromClient::Hello(_), Some(_)) | (_, None) => {
                let why = "a link starts with a hello, and has only one";
                self.dismiss(now, link, Farewell::Refused, why);
            }
            (FromClient::Input { number, item, bytes }, Some(_)) => {
                if let Err(full) = self.take_input(ledger, link, number, item, bytes) {
                    self.dismiss(now, link, Farewell::Retry, full);
                }
            }
            (FromClient::Alive { waiting, devices }, Some(session)) => {
                self.presence_told &= session.profile.hello.devices == devices;
                session.profile.hello.devices = devices;
                for command in waiting {
                    self.finishes.still_waiting(now, &session.profile.hello.name, command);
                }
            }
            (FromClient::Leave, Some(session)) => {
                let name = session.profile.hello.name.clone();
                self.dismiss(now, link, Farewell::Retry, "the client has left");
                self.give_up(&name);
            }
        }
    }

    fn greet(&mut self, now: Instant, ledger: &Ledger, link: LinkId, hello: Hello) {
        let profile = match Profile::new(hello, &self.declared) {
            Ok(profile) => profile,
            Err(why) => return self.dismiss(now, link, Farewell::Refused, why),
        };
        let Hello { name, instance, position, next_input, .. } = &profile.hello;
        if let Some((&old, was)) = self.sessions.iter().find(|(_, s)| s.profile.hello.name == *name)
        {
            // A client's hellos can overtake each other, and it must not give way to itself.
            let is_same = !instance.is_empty() && was.profile.hello.instance == *instance;
            let farewell = if is_same { Farewell::Retry } else { Farewell::Replaced };
            self.dismiss(now, old, farewell, format!("another {name} has connected"));
        } else if self.sessions.len() >= MAX_LINKS {
            let why = format!("a show takes at most {MAX_LINKS} links");
            return self.dismiss(now, link, Farewell::Retry, why);
        }
        let cursor = self.log.find(position);
        match cursor {
            Some(_) => _ = self.away.remove(name),
            None => self.give_up(name),
        }
        let session = Session {
            feed: cursor.map_or_else(|| fresh_feed(&self.log, self.running, &profile), Feed::Live),
            source: match instance.as_str() {
                "" => Source::client(name, &format!("link {}.{}", ledger.epoch.0, link.0)),
                _ => Source::client(name, instance),
            },
            next_input: (*next_input).max(1),
            notices: [ToClient::Welcome { resumed: cursor.is_some() }].into(),
            ack: None,
            position: position.clone(),
            told: (self.phase, false),
            heartbeat: now,
            profile,
        };
        self.sessions.insert(link, session);
        self.presence_told = false;
    }

    fn take_input(
        &mut self,
        ledger: &Ledger,
        link: LinkId,
        number: u64,
        item: Result<Item, String>,
        bytes: usize,
    ) -> Result<(), QueueFull> {
        // One that comes out of turn follows one that was lost, and both will be sent again.
        let Some(session) = self.sessions.get_mut(&link).filter(|s| number <= s.next_input) else {
            return Ok(());
        };
        let name = &session.profile.hello.name;
        let (is_new, item) = match self.intake.admit(ledger, (name, &session.source), number, bytes)
        {
            Err(full) if number == 0 => (false, Err(full.to_string())),
            admitted => (admitted?, item),
        };
        session.next_input = session.next_input.max(number.saturating_add(1));
        match item {
            Ok(Item::Input(input)) if is_new => self.intake.queue.push(input),
            Ok(Item::Finish(command, outcome)) if !session.profile.hello.observer => {
                self.intake.queue.extend(self.finishes.report(name, command, outcome));
            }
            Err(reason) if session.notices.len() < MAX_NOTICES => {
                session.notices.push_back(ToClient::Refusal { number, reason });
            }
            _ => {}
        }
        Ok(())
    }

    pub fn waiting_inputs(&self) -> usize {
        self.intake.queue.len()
    }

    /// Takes an input that came without a link, unless `source` has sent it before.
    pub fn call(
        &mut self,
        ledger: &Ledger,
        source: &Source,
        input: Input,
        bytes: usize,
    ) -> Result<(), QueueFull> {
        // No client has the empty name, so calls have an allowance of their own.
        if self.intake.admit(ledger, ("", source), 1, bytes)? {
            self.intake.queue.push(input);
        }
        Ok(())
    }

    /// The link is no more, whether it broke or had its goodbye.
    pub fn closed(&mut self, now: Instant, link: LinkId) {
        self.goodbyes.remove(&link);
        if let Some(Session { profile, feed, .. }) = self.sessions.remove(&link) {
            self.presence_told = false;
            if matches!(feed, Feed::Live(_) | Feed::CatchingUp { .. }) && !profile.hello.observer {
                self.away.insert(profile.hello.name.clone(), (profile, now + AWAY));
            }
        }
        self.give_up_overdue(now);
    }

    fn dismiss(&mut self, now: Instant, link: LinkId, farewell: Farewell, why: impl ToString) {
        self.closed(now, link);
        self.goodbyes.insert(link, ToClient::Goodbye(farewell, why.to_string()));
    }

    /// Ends a link, and has its client try again.
    pub fn turn_away(&mut self, now: Instant, link: LinkId, why: &str) {
        self.dismiss(now, link, Farewell::Retry, why);
    }

    pub fn turn_all_away(&mut self, now: Instant, why: &str) {
        while let Some(&link) = self.sessions.keys().next() {
            self.turn_away(now, link, why);
        }
    }

    fn give_up(&mut self, name: &str) {
        self.away.remove(name);
        self.finishes.abandon(name, &mut self.intake.queue);
    }

    fn give_up_overdue(&mut self, now: Instant) {
        for (name, _) in self.away.extract_if(.., |_, &mut (_, until)| until <= now) {
            self.finishes.abandon(&name, &mut self.intake.queue);
        }
    }

    pub fn clients(&self) -> impl Iterator<Item = ClientStatus<'_>> {
        self.sessions.values().map(|session| ClientStatus {
            name: &session.profile.hello.name,
            observer: session.profile.hello.observer,
            held: matches!(session.feed, Feed::Held),
        })
    }

    /// The names of the clients that are connected, less the observers.
    pub fn present(&self) -> BTreeSet<&str> {
        self.clients().filter(|client| !client.observer).map(|client| client.name).collect()
    }

    /// The names of the devices that are online.
    pub fn devices(&self) -> impl Iterator<Item = &str> {
        self.sessions.values().flat_map(|session| session.profile.online_devices())
    }
}

/// What passes between here and the show.
impl Delivery {
    pub fn declare(&mut self, show: &Show) {
        (self.declared, self.presence_told) = (show.into(), false);
        self.sessions.values_mut().for_each(|session| session.profile.declare(&self.declared));
    }

    pub fn set_phase(&mut self, phase: Phase) {
        self.phase = phase;
    }

    /// Takes up a show after a crash. `history` is its latest records, each with its age.
    pub fn resume(
        &mut self,
        now: Instant,
        ledger: &Ledger,
        history: impl IntoIterator<Item = (Link, Duration, Entry)>,
    ) {
        for (link, age, entry) in history {
            self.log.released = link.sequence;
            self.log.push(now, log_entry(link, entry, (now, age)));
        }
        for awaited in ledger.awaited.values() {
            self.finishes.open(awaited.clone(), None);
        }
        self.running = ledger.running;
    }

    /// The next tick's inputs, and the receipts that belong in its record.
    pub fn take_inputs(
        &mut self,
        now: Instant,
        ledger: &Ledger,
    ) -> (Vec<Input>, BTreeMap<Source, u64>) {
        self.give_up_overdue(now);
        self.finishes.review(now, &mut self.intake.queue);
        let (mut inputs, receipts) = self.intake.take();
        if !mem::replace(&mut self.presence_told, true) {
            let is: BTreeSet<&str> = self.present().into_iter().chain(self.devices()).collect();
            let was = ledger.present.iter().map(String::as_str).collect();
            let presence =
                |&name: &&str| Input::Presence { name: name.into(), online: is.contains(name) };
            inputs.splice(..0, is.symmetric_difference(&was).map(presence));
        }
        (inputs, receipts)
    }

    /// Logs a record as soon as it is made. Nothing of it goes out until [`Self::release`].
    pub fn append(&mut self, now: Instant, link: Link, entry: Entry) {
        match &entry {
            Entry::Tick(tick) => self.hand_out(tick),
            Entry::Begin { fresh: Some(_), .. } => self.presence_told = false,
            _ => {}
        }
        self.log.push(now, log_entry(link, entry, (now, Duration::ZERO)));
    }

    fn hand_out(&mut self, tick: &TickEntry) {
        self.running = !tick.stopped;
        if let Some(end) = self.log.end().filter(|_| tick.started) {
            self.finishes = Finishes::default();
            for session in self.sessions.values_mut() {
                if let Feed::Held | Feed::Joining = session.feed {
                    session.feed = Feed::Live(end);
                }
            }
        }
        for command in &tick.commands {
            let Some(awaited) = Awaited::of(command) else { continue };
            let fed =
                self.sessions.values().filter(|s| !matches!(s.feed, Feed::Held | Feed::Joining));
            let takers = (fed.map(|session| &session.profile))
                .chain(self.away.values().map(|(profile, _)| profile))
                .filter(|profile| !profile.hello.observer && profile.takes(command))
                .map(|profile| profile.hello.name.clone());
            self.intake.queue.extend(self.finishes.open(awaited, Some(takers.collect())));
        }
    }

    /// Lets a record's commands out, and acknowledges its inputs.
    pub fn release(
        &mut self,
        sequence: Sequence,
        receipts: &BTreeMap<Source, u64>,
        durability: Durability,
    ) {
        self.log.released = sequence;
        for session in self.sessions.values_mut() {
            if let Some(&number) = receipts.get(&session.source) {
                // It may have come on an earlier link, and once acknowledged will not come again.
                session.next_input = session.next_input.max(number.saturating_add(1));
                session.ack = Some(ToClient::Ack { number, durability });
            }
        }
    }

    /// Starts any late joiners on what `commands` gives, which must be as of the end of the log.
    pub fn catch_up(&mut self, now: Instant, commands: impl FnOnce() -> Vec<Command>) {
        let feeds = self.sessions.values_mut().map(|session| &mut session.feed);
        let mut joining = feeds.filter(|feed| matches!(feed, Feed::Joining)).peekable();
        if self.catch_up_rests.is_none_or(|until| until <= now)
            && joining.peek().is_some()
            && let Some(then) = self.log.end()
        {
            let commands: Arc<[_]> = commands().into_iter().map(Arc::new).collect();
            self.catch_up_rests = Some(now + CATCH_UP_REST.mul_f64(commands.len() as f64));
            for feed in joining {
                *feed = Feed::CatchingUp { commands: commands.clone(), passed: 0, then };
            }
        }
    }

    /// From now on, a link is closed as soon as it has had all that it is owed.
    pub fn end(&mut self) {
        self.ending = true;
    }
}

/// What goes to clients.
impl Delivery {
    /// The next message for `link`. Call it only when the link has room, and at least every half
    /// second. After a goodbye, call [`Self::closed`].
    pub fn poll(&mut self, now: Instant, link: LinkId) -> Option<ToClient> {
        let Some(session) = self.sessions.get_mut(&link) else {
            return self.goodbyes.remove(&link);
        };
        if let Some(notice) = session.notices.pop_front().or_else(|| session.ack.take()) {
            return Some(notice);
        }
        let position = session.position.clone();
        let mut batch = Batch { position, phase: self.phase, ..Batch::default() };
        if session.feed.fill(&mut batch, &self.log, &session.profile, now).is_err() {
            (batch.reset, batch.commands) = Default::default();
            session.feed = fresh_feed(&self.log, self.running, &session.profile);
            self.finishes.abandon(&session.profile.hello.name, &mut self.intake.queue);
        }
        batch.held = matches!(session.feed, Feed::Held);
        let told = mem::replace(&mut session.told, (batch.phase, batch.held));
        let is_news = batch.reset || !batch.commands.is_empty() || told != session.told;
        if is_news || session.heartbeat <= now {
            session.heartbeat = now + HEARTBEAT;
            batch.previous = mem::replace(&mut session.position, batch.position.clone());
            return Some(ToClient::Batch(batch));
        }
        self.ending.then(|| ToClient::Goodbye(Farewell::Ended, "the show has ended".into()))
    }
}

/// For a client that has no place in the log.
fn fresh_feed(log: &Log, running: bool, profile: &Profile) -> Feed {
    match log.end() {
        Some(end) if !running => Feed::Live(end),
        _ if profile.joins_at_restart() => Feed::Held,
        _ => Feed::Joining,
    }
}

fn log_entry(link: Link, entry: Entry, entered: (Instant, Duration)) -> log::Entry {
    let (started, commands) = match entry {
        Entry::Tick(tick) => (tick.started, tick.commands.into_iter().map(Arc::new).collect()),
        _ => (false, Vec::new()),
    };
    log::Entry { link, started, commands, entered }
}
