//! The state of a live show, and what passes in and out of it between ticks.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use dramaturg_delivery::{Delivery, FromClient, Item, LinkId, Phase, QueueFull, ToClient};
use dramaturg_engine::{Engine, Input, Outcome, RequestId, Show, Tick};
use dramaturg_journal::{
    AppendError, Checksum, Committer, Entry, Epoch, Ledger, Link, Sequence, Source, UnixMs,
};
use jiff::tz::TimeZone;

use crate::clock::Clock;
use crate::{CheckpointJob, Effect, Notice, Now, Released};

/// The longest that [`Live::deadline`] is away, which is soon enough for clients' heartbeats.
const NAP: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub struct Options {
    /// For a fresh start.
    pub seed: u64,
    /// Clients to wait for before a fresh start, besides those that the show requires.
    pub wait_for: Vec<String>,
    /// After so long down, a show starts afresh.
    pub resume_within: Duration,
    pub checkpoint_every: Duration,
    /// The venue's, for a show that names none.
    pub zone: TimeZone,
    /// A show that has stopped waits to be started again, and does not end.
    pub stays_after_stop: bool,
    /// With a standby: the silence in the journal after which that takes over.
    pub takeover_after: Option<Duration>,
}

/// Why there is nothing more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Stopped,
    /// Another engine has appended to the journal.
    Deposed,
    /// It has left the show, as it was, to another engine.
    Left,
    /// The engine panicked in this tick.
    Died(Tick),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    #[error("{0}")]
    Invalid(String),
    #[error("the show has stopped")]
    Stopped,
    #[error("{}", crate::halt::HALTED)]
    Halted,
    #[error(transparent)]
    Full(#[from] QueueFull),
}

pub(crate) enum Checkpointing {
    /// With the first record after this.
    Due(Instant),
    /// Held until its record is committed.
    Taken(Box<CheckpointJob>),
    Storing(Sequence),
}

/// After each event, call [`Live::advance`], then drain [`Live::poll_effect`] and, as far as it has
/// room, each link's [`Live::poll_link`]. With no event, do so at [`Live::deadline`].
pub struct Live {
    pub(crate) options: Options,
    /// The show as it was last edited. The engine takes it up at its next tick.
    pub(crate) show: Arc<Show>,
    pub(crate) engine: Engine,
    pub(crate) ledger: Ledger,
    pub(crate) committer: Committer<Option<Box<Released>>>,
    pub(crate) delivery: Delivery,
    pub(crate) effects: VecDeque<Effect>,

    pub(crate) phase: Phase,
    pub(crate) clock: Clock,
    /// Ticks to run although the show is paused.
    pub(crate) steps: u32,
    pub(crate) slipped: u64,
    /// It has been told to stop.
    pub(crate) stopping: bool,
    /// How it will end, once it has stopped.
    pub(crate) ending: Option<Ending>,
    /// A resumed show gives the clients that it had until then to come back.
    pub(crate) regrouping: Option<Instant>,
    /// Since when the clock has stood still for the journal.
    pub(crate) halted: Option<Now>,
    /// New links, each with the record whose commit will show that this engine still leads.
    pub(crate) unvouched: BTreeMap<LinkId, Sequence>,

    /// Inputs of the show's own for the next tick.
    pub(crate) inputs: Vec<Input>,
    /// The services that are there, once that is known.
    pub(crate) services: Option<Vec<String>>,
    pub(crate) observes: bool,
    /// The next tick brings in the persistent variables, and is followed by a checkpoint.
    pub(crate) opens: bool,
    /// Since when it was down, until the engine has been told.
    pub(crate) down_since: Option<UnixMs>,
    /// The minute that the engine was last told, counted from 1970.
    pub(crate) minute: Option<i64>,
    pub(crate) last_record: Instant,
    pub(crate) checkpointing: Checkpointing,
    /// What the ticks since the last checkpoint have taken.
    pub(crate) work: Duration,
    /// The poses of earlier ticks may have been seen already, before a crash.
    pub(crate) first_new_tick: Tick,

    /// What the notices so far add up to.
    pub(crate) told_missing: Vec<String>,
    told_present: BTreeSet<String>,
    told_alarm: bool,
    pub(crate) clients_changed: bool,
}

impl Live {
    pub(crate) fn new(
        show: Arc<Show>,
        engine: Engine,
        (epoch, head, ledger): (Epoch, Link, Ledger),
        options: Options,
        now: Now,
    ) -> Live {
        let mut delivery = Delivery::default();
        delivery.declare(&show);
        let mut committer = Committer::new(epoch, head);
        if options.takeover_after.is_some() {
            committer.never_play_on();
        }
        Live {
            clock: Clock::starting(now.instant, show.rate()),
            ending: (!options.stays_after_stop).then_some(Ending::Stopped),
            options,
            show,
            engine,
            ledger,
            committer,
            delivery,
            effects: VecDeque::new(),
            phase: Phase::Waiting,
            steps: 0,
            slipped: 0,
            stopping: false,
            regrouping: None,
            halted: None,
            unvouched: BTreeMap::new(),
            inputs: Vec::new(),
            services: None,
            observes: false,
            opens: true,
            down_since: None,
            minute: None,
            last_record: now.instant,
            checkpointing: Checkpointing::Due(now.instant),
            work: Duration::ZERO,
            first_new_tick: Tick(0),
            told_missing: Vec::new(),
            told_present: BTreeSet::new(),
            told_alarm: false,
            clients_changed: false,
        }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    pub fn receive(&mut self, now: Now, link: LinkId, mut message: FromClient) {
        if !self.admits(now, link, &message) {
            return;
        }
        match &mut message {
            FromClient::Input { item, .. } => {
                if let Ok(Item::Input(input)) = item
                    && let Err(why) = self.show.check_input(input)
                {
                    *item = Err(why);
                }
            }
            _ => self.clients_changed = true,
        }
        self.delivery.receive(now.instant, &self.ledger, link, message);
    }

    /// The link has broken, or has been sent its goodbye.
    pub fn closed(&mut self, now: Now, link: LinkId) {
        self.clients_changed = true;
        self.unvouched.remove(&link);
        self.delivery.closed(now.instant, link);
    }

    /// Takes an input that came without a link. It has been acted on when a [`Released`] has
    /// `source` among its receipts.
    pub fn call(&mut self, source: &Source, input: Input, bytes: usize) -> Result<(), CallError> {
        if self.phase == Phase::Stopped {
            return Err(CallError::Stopped);
        } else if self.is_halted() {
            return Err(CallError::Halted);
        }
        self.show.check_input(&input).map_err(CallError::Invalid)?;
        Ok(self.delivery.call(&self.ledger, source, input, bytes)?)
    }

    pub fn reply(&mut self, request: RequestId, outcome: Outcome) {
        self.inputs.push(Input::Reply { request, outcome });
    }

    /// Says which services are there from now on.
    pub fn set_services(&mut self, names: Vec<String>) {
        self.inputs.retain(|input| !matches!(input, Input::Services(_)));
        self.inputs.push(Input::Services(names.clone()));
        self.services = Some(names);
    }

    /// Has each tick that does something give an [`Effect::Observed`].
    pub fn observe(&mut self) {
        self.observes = true;
    }

    /// When the next tick is due, if the clock is running.
    pub fn tick_due(&self) -> Option<Instant> {
        let is_held = self.regrouping.is_some() || self.is_halted();
        (self.phase == Phase::Running && !is_held).then(|| self.clock.due())
    }

    pub fn appended(&mut self, now: Now, result: Result<(), AppendError>) {
        self.committer.appended(now.instant, result);
    }

    /// The checkpoint has been stored, and the engine's state had this hash; or it has failed.
    pub fn checkpointed(&mut self, now: Now, hash: Option<Checksum>) {
        let Checkpointing::Storing(of) = self.checkpointing else {
            unreachable!("an answer to no checkpoint");
        };
        self.checkpointing = Checkpointing::Due(now.instant + self.options.checkpoint_every);
        if let Some(hash) = hash {
            self.committer.checkpointed(now.instant, of);
            self.record(now, Entry::Hash { of, hash }, None);
        }
    }

    pub fn poll_effect(&mut self, now: Now) -> Option<Effect> {
        if let Some(append) = self.committer.poll_append(now.instant) {
            return Some(Effect::Append(append));
        }
        while let Some((sequence, tick, durability)) = self.committer.poll_release(now.instant) {
            let receipts = tick.as_ref().map(|tick| &tick.receipts);
            self.delivery.release(sequence, receipts.unwrap_or(&Default::default()), durability);
            if let Some(mut tick) = tick {
                tick.durability = durability;
                return Some(Effect::Released(tick));
            }
        }
        if let Checkpointing::Taken(job) = &self.checkpointing
            && job.after.sequence <= self.committer.committed()
            && let storing = Checkpointing::Storing(job.after.sequence)
            && let Checkpointing::Taken(job) = std::mem::replace(&mut self.checkpointing, storing)
        {
            return Some(Effect::Checkpoint(job));
        }
        self.take_stock();
        self.effects.pop_front()
    }

    /// Tells people and clients what has changed.
    fn take_stock(&mut self) {
        let alarm = self.committer.alarm();
        if std::mem::replace(&mut self.told_alarm, alarm.is_some()) != self.told_alarm {
            self.notify(match alarm.map(String::from) {
                None => Notice::JournalWell,
                Some(why) if self.options.takeover_after.is_some() => Notice::JournalAwaited(why),
                Some(why) => Notice::JournalFailing(why),
            });
        }
        if std::mem::take(&mut self.clients_changed) && self.ending().is_none() {
            let present = self.delivery.present().into_iter().map(String::from).collect();
            for name in self.told_present.symmetric_difference(&present) {
                let (name, online) = (name.clone(), present.contains(name));
                self.effects.push_back(Effect::Notice(Notice::Client { name, online }));
            }
            self.told_present = present;
        }
        // Clients hear of a stop only after the last commands.
        if self.phase != Phase::Stopped || self.committer.is_settled() {
            self.delivery.set_phase(self.phase);
        }
        if self.ending() == Some(Ending::Stopped) {
            self.delivery.end();
        }
    }

    pub(crate) fn notify(&mut self, notice: Notice) {
        self.effects.push_back(Effect::Notice(notice));
    }

    pub fn poll_link(&mut self, now: Now, link: LinkId) -> Option<ToClient> {
        self.is_vouched_for(link).then(|| self.delivery.poll(now.instant, link))?
    }

    pub fn deadline(&self, now: Now) -> Instant {
        let steps = self.phase == Phase::Paused && self.steps > 0 && !self.is_halted();
        let tick = self.tick_due().or(steps.then_some(now.instant));
        tick.into_iter().chain(self.committer.deadline()).fold(now.instant + NAP, Instant::min)
    }

    /// Some once the show is over and its journal has all that it will get. After a stop, the links
    /// still have their last messages to be drawn.
    pub fn ending(&self) -> Option<Ending> {
        // It cannot run the last ticks, or store them.
        let cut_short = self.ending.map(|how| if self.has_died() { how } else { Ending::Left });
        if self.committer.is_fenced() {
            // One that was ending anyway must not go back to standing by.
            let has_standby = self.options.takeover_after.is_some();
            return cut_short.filter(|_| has_standby).or(Some(Ending::Deposed));
        } else if self.is_halted() {
            return cut_short;
        }
        self.ending.filter(|_| self.phase == Phase::Stopped && self.committer.is_settled())
    }
}
