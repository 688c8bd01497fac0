//! A machine with one engine, which stands by, leads, is deposed, freezes and dies.

use std::collections::BTreeSet;
use std::mem;
use std::time::{Duration, Instant};

use dramaturg_delivery::{Farewell, FromClient, LinkId, ToClient};
use dramaturg_engine::Tick;
use dramaturg_journal::{Append, AppendError, Name, UnixMs};
use dramaturg_live::{CheckpointJob, Effect, Ending, Followed, Live, Now, Options, Standby, Turn};

use super::broker::{Broker, Piece};
use super::{Plan, Tally};
use crate::rig::Disk;
use crate::simulator::{Fate, Keeper, Network, Rule, SHOW};

/// How long an append's answer is waited for.
const PATIENCE: Duration = Duration::from_secs(1);

/// All that is outside a machine.
pub struct World<'a> {
    pub plan: &'a Plan,
    pub broker: &'a mut Broker,
    pub network: &'a mut Network,
    pub fate: &'a mut Fate,
    pub tally: &'a mut Tally,
}

/// Until when each fault lasts.
#[derive(Clone, Copy)]
pub struct Troubles {
    pub down: Instant,
    pub frozen: Instant,
    /// From the broker, and from clients too.
    pub cut: Instant,
    pub isolated: Instant,
    /// Its looks at the log miss the newest entries, as they can at a broker that lags.
    pub misled: Instant,
}

impl Troubles {
    pub fn none(now: Instant) -> Self {
        Troubles { down: now, frozen: now, cut: now, isolated: now, misled: now }
    }
}

pub struct Machine {
    pub troubles: Troubles,
    /// What has come from clients. It piles up while the process is frozen.
    pub inbox: Vec<(LinkId, FromClient)>,
    pub table: Vec<u8>,
    /// It has only the persistent variables.
    pub folder: Disk,
    pub diverged: Option<Tick>,
    /// How many milliseconds its wall clock is ahead.
    skew: i64,
    process: Option<Process>,
    has_seen_leader: bool,
    dead_links: BTreeSet<LinkId>,
}

struct Process {
    role: Role,
    keeper: Keeper,
    /// How many entries of the log it has read or written.
    end: usize,
}

enum Role {
    Standing(Box<Standby>),
    Leading(Box<Term>),
}

struct Term {
    live: Live,
    writer: usize,
    links: BTreeSet<LinkId>,
    /// The append in hand, how much of it is stored, and the piece that is on its way.
    append: Option<Append>,
    stored: usize,
    flight: Option<(usize, Instant)>,
    checkpoint: Option<Box<CheckpointJob>>,
}

impl Machine {
    pub fn new(now: Instant, skew: i64) -> Self {
        Machine {
            troubles: Troubles::none(now),
            inbox: Vec::new(),
            table: Vec::new(),
            folder: Disk::new(),
            diverged: None,
            skew,
            process: None,
            has_seen_leader: false,
            dead_links: BTreeSet::new(),
        }
    }

    /// Its show, if it believes that it leads.
    pub fn live(&mut self) -> Option<&mut Live> {
        match &mut self.process.as_mut()?.role {
            Role::Leading(term) => Some(&mut term.live),
            Role::Standing(_) => None,
        }
    }

    pub fn has_read_all(&self, broker: &Broker) -> bool {
        self.process.as_ref().is_some_and(|process| process.end == broker.log.len())
    }

    pub fn crash(&mut self, fate: &mut Fate) {
        if let Some(process) = self.process.take() {
            self.close(process, true, fate);
        }
        self.has_seen_leader = false;
    }

    fn close(&mut self, mut process: Process, dies: bool, fate: &mut Fate) {
        process.keeper.keep(&mut self.table, &mut self.folder, dies, fate);
        if let Role::Leading(term) = &mut process.role {
            self.dead_links.append(&mut term.links);
        }
    }

    pub fn step(&mut self, now: Now, world: &mut World) {
        let now = Now { wall: UnixMs(now.wall.0 + self.skew), ..now };
        if now.instant < self.troubles.down {
            return self.inbox.clear();
        } else if now.instant < self.troubles.frozen {
            return;
        }
        let Some(mut process) = self.process.take().or_else(|| self.open(now, world)) else {
            return self.turn_away(now, world);
        };
        let goes_on = match &mut process.role {
            Role::Standing(standby) => {
                self.look(standby, &mut process.end, &mut process.keeper, now.instant, world);
                self.has_seen_leader = standby.has_seen_leader();
                if !standby.is_about_to_take_over() {
                    self.turn_away(now, world);
                }
                standby.turn() != Turn::Reopen
            }
            Role::Leading(term) => {
                self.lead(term, &mut process.end, &mut process.keeper, now, world);
                let is_deposed = term.live.ending() == Some(Ending::Deposed);
                self.has_seen_leader |= is_deposed;
                world.tally.fenced += u64::from(is_deposed);
                !is_deposed
            }
        };
        if !goes_on {
            return self.close(process, false, world.fate);
        } else if world.fate.rng.u8(..4) == 0 || world.fate.faults.crash == 0.0 {
            process.keeper.keep(&mut self.table, &mut self.folder, false, world.fate);
        }
        process.role = match process.role {
            Role::Standing(standby) if standby.turn() == Turn::TakeOver => {
                Role::Leading(Box::new(Term {
                    live: standby.take_over(now).0,
                    writer: world.broker.new_number(),
                    links: BTreeSet::new(),
                    append: None,
                    stored: 0,
                    flight: None,
                    checkpoint: None,
                }))
            }
            role => role,
        };
        self.process = Some(process);
    }

    fn open(&mut self, now: Now, world: &mut World) -> Option<Process> {
        if now.instant < self.troubles.cut {
            return None;
        }
        let mut files = world.broker.files.clone();
        files.extend(self.folder.clone());
        let options: Options = world.plan.options.clone();
        let (standby, opening) =
            Standby::open(SHOW.clone(), &files, options, self.has_seen_leader).unwrap();
        self.diverged = self.diverged.or(opening.diverged);
        let (role, keeper) = (Role::Standing(Box::new(standby)), Keeper::new(opening.keepsakes));
        Some(Process { role, keeper, end: world.broker.log.len() })
    }

    /// On the bus, an engine that does not lead says nothing.
    fn turn_away(&mut self, now: Now, world: &mut World) {
        for (link, _) in mem::take(&mut self.inbox) {
            if !world.plan.is_on_bus && self.dead_links.insert(link) {
                self.say(now, link, ToClient::Goodbye(Farewell::Retry, String::new()), world);
            }
        }
    }

    fn say(&self, now: Now, link: LinkId, message: ToClient, world: &mut World) {
        if self.troubles.isolated <= now.instant {
            world.network.down.send(now.instant, link, message, world.fate);
        }
    }

    fn look(
        &mut self,
        standby: &mut Standby,
        end: &mut usize,
        keeper: &mut Keeper,
        now: Instant,
        world: &mut World,
    ) {
        let unread = world.broker.log.get(*end..).filter(|_| self.troubles.misled <= now);
        let pieces = unread.unwrap_or_default();
        if now < self.troubles.cut {
            return standby.could_not_look();
        } else if pieces.is_empty() && (*end == 0 || world.fate.keeps(Rule::WatchTheLeader)) {
            return standby.found_nothing(now, now);
        }
        *end += pieces.len();
        for news in pieces.iter().flat_map(|it| standby.follow(now, it.segment, &it.bytes)) {
            match news {
                Followed::Keep { tick, persisted, rows } => {
                    keeper.keepsakes.add(tick, &persisted, &rows);
                }
                Followed::Verified(_) => world.tally.verified += 1,
                Followed::Diverged(tick) => self.diverged = Some(tick),
            }
        }
    }

    fn lead(
        &mut self,
        term: &mut Term,
        end: &mut usize,
        keeper: &mut Keeper,
        now: Now,
        world: &mut World,
    ) {
        for (link, message) in mem::take(&mut self.inbox) {
            if !self.dead_links.contains(&link) {
                term.links.insert(link);
                term.live.receive(now, link, message);
            }
        }
        if let Some(job) = term.checkpoint.take() {
            let (show, checkpoint, hash) = job.encode();
            let is_stored = self.troubles.cut <= now.instant;
            if is_stored {
                world.broker.files.insert(Name::Show(show.hash), show.bytes);
                world.broker.files.insert(checkpoint.name(), checkpoint.to_bytes());
            }
            term.live.checkpointed(now, is_stored.then_some(hash));
        }
        term.live.advance(now);
        loop {
            while self.write(term, end, now, world) {}
            match term.live.poll_effect(now) {
                Some(Effect::Append(append)) => term.append = Some(append),
                Some(Effect::Checkpoint(job)) => term.checkpoint = Some(job),
                Some(Effect::Released(tick)) => {
                    keeper.keepsakes.add(tick.output.tick, &tick.output.persisted, &tick.rows);
                }
                Some(Effect::Notice(_) | Effect::Ask(_) | Effect::Observed(_)) => {}
                None => break,
            }
        }
        for link in term.links.clone() {
            while let Some(message) = term.live.poll_link(now, link) {
                if let ToClient::Goodbye(..) = message {
                    term.live.closed(now, link);
                    term.links.remove(&link);
                    self.dead_links.insert(link);
                }
                self.say(now, link, message, world);
            }
        }
    }

    /// Takes the append in hand a step further, if it can.
    fn write(&mut self, term: &mut Term, end: &mut usize, now: Now, world: &mut World) -> bool {
        let Some(append) = &term.append else { return false };
        let rest = &append.bytes[term.stored..];
        let bytes = &rest[..rest.len().min(world.plan.piece_bytes)];
        let (number, sent) = *term.flight.get_or_insert_with(|| {
            let most = if world.fate.strikes(|faults| faults.slow_disk) { 300 } else { 0 };
            let lands = self.troubles.cut.max(now.instant + world.fate.millis(most));
            let piece = Piece { writer: term.writer, segment: append.segment, bytes: bytes.into() };
            (world.broker.send(lands, *end, piece), now.instant)
        });
        world.broker.land(now.instant, world.fate);
        let is_cut = now.instant < self.troubles.cut;
        let answer = match (!is_cut).then(|| world.broker.answer(number)).flatten() {
            Some(answer) => answer,
            None if !world.fate.keeps(Rule::CommitBeforeSpeaking) => Ok(()),
            None if now.instant - sent >= PATIENCE => Err(AppendError::Failed("no answer".into())),
            None => return false,
        };
        term.flight = None;
        if answer.is_ok() {
            (*end, term.stored) = (*end + 1, term.stored + bytes.len());
            if term.stored < append.bytes.len() {
                return true;
            }
            term.stored = 0;
        }
        term.append = None;
        term.live.appended(now, answer);
        true
    }
}
