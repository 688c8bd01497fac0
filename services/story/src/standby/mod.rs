//! An engine that is one of several: it stands by until the leader falls silent, leads until it is
//! deposed, and then stands by again. It does all that on the conductor's thread.

mod presence;

use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use dramaturg_bus::{self as bus, Sequence};
use dramaturg_delivery::{Farewell, ToClient};
use dramaturg_engine::Show;
use dramaturg_journal::{Archive, Name};
use dramaturg_live::{Ending, Followed, Standby, Turn};
use presence::Presence;
pub(crate) use presence::{engines, is_there};
use tokio::runtime;
use tokio::time::{sleep, timeout};

use crate::conductor::{self, Conductor, Event};
use crate::metrics::SUCCESSION;
use crate::poses::Sampler;
use crate::storage::{COPYING, DISPLACED, Journal, Replica, ReplicaError, Storage};
use crate::story::{Crew, STORING_SHOW, account_for, announce};
use crate::tracer::Tracer;
use crate::{StartError, transport};

/// How often a standby looks at the journal, and at its own events.
const LOOK_EVERY: Duration = Duration::from_millis(40);

const RETRY: Duration = Duration::from_millis(250);

/// After so long without sight of the journal it is opened anew, in case the broker has lost it.
const BLIND: Duration = Duration::from_secs(30);

/// The journal as this engine has followed it.
struct Following {
    standby: Standby,
    storage: Storage,
    replica: Replica,
    end: Sequence,
}

/// Why it stops standing by, other than to lead.
enum Exit {
    Told,
    Failed(StartError),
}

pub(crate) struct Understudy {
    crew: Crew,
    runtime: runtime::Handle,
    presence: Presence,
    has_seen_leader: bool,
    /// After this a broker with no JetStream is an outage, as on a full disk, and not a mistake.
    has_opened: bool,
    /// Events are left in the queue, for the show that it is about to lead. A client that was turned
    /// away now would go back to the silent leader, and wait there.
    is_holding: bool,
    /// The leader's show and its own, when they were last compared.
    compared: Option<(Arc<Show>, Arc<Show>)>,
}

impl Understudy {
    pub async fn new(crew: Crew) -> Result<Self, StartError> {
        let (bus, name) = (crew.handle.bus(), crew.show.name());
        if transport::bus::is_taken(bus, name).await && presence::has_lone_engine(bus, name).await {
            return Err(StartError::NameTaken(name.into()));
        }
        crew.asker.watch_services().await;
        crew.asker.warm_up(&crew.show);
        let presence = Presence::start(crew.clone());
        let runtime = runtime::Handle::current();
        Ok(Understudy {
            crew,
            runtime,
            presence,
            has_seen_leader: false,
            has_opened: false,
            is_holding: false,
            compared: None,
        })
    }

    pub fn run(
        mut self,
        inbox: &Receiver<Event>,
        sampler: &mut Sampler,
    ) -> Result<Ending, StartError> {
        let runtime = self.runtime.clone();
        let _entered = runtime.enter();
        let ending = loop {
            SUCCESSION.leader.set(0);
            let following = match self.stand_by(inbox) {
                Ok(following) => following,
                Err(Exit::Told) => break Ok(Ending::Left),
                Err(Exit::Failed(error)) => break Err(error),
            };
            match self.lead(following, inbox, sampler) {
                Ending::Deposed => self.crew.reporter.warn("another engine has taken over"),
                ending => break Ok(ending),
            }
        };
        runtime.block_on(self.presence.end());
        ending
    }

    /// Returns when it is time to take over.
    fn stand_by(&mut self, inbox: &Receiver<Event>) -> Result<Following, Exit> {
        loop {
            let mut following = self.open(inbox)?;
            let turn = self.follow(&mut following, inbox);
            self.has_seen_leader = following.standby.has_seen_leader();
            self.is_holding = false;
            self.presence.set_ready(false);
            match turn {
                Ok(Turn::TakeOver) => return Ok(following),
                Ok(_) => {}
                // At once, or a leader that is told to end too would leave the show to it.
                Err(_) => self.presence.withdraw(),
            }
            following.storage.close();
            turn?;
        }
    }

    fn open(&mut self, inbox: &Receiver<Event>) -> Result<Following, Exit> {
        let (folder, reporter) = (self.crew.journal.folder.clone(), self.crew.reporter.clone());
        let mut opening = reporter.watch("open the journal in JetStream");
        let (replica, mut fetched) = loop {
            let crew = self.crew.clone();
            let fetching = async {
                let replica =
                    crew.open_replica().await?.expect("a standby's journal is replicated");
                replica.fetch(Some(&folder)).await.map(|fetched| (replica, fetched))
            };
            match self.attend(inbox, fetching)? {
                Err(error @ ReplicaError::Format(_)) => return Err(Exit::Failed(error.into())),
                Err(error @ ReplicaError::Bus(bus::Error::NoJetStream)) if !self.has_opened => {
                    return Err(Exit::Failed(error.into()));
                }
                result => match opening.check(result) {
                    Some(found) => break found,
                    None => self.attend(inbox, sleep(RETRY))?,
                },
            }
        };
        self.has_opened = true;
        // A disk that is full must not keep an engine from taking over.
        let archive: &dyn Archive = match reporter.watch(COPYING).check(fetched.replace(&folder)) {
            Some(displaced) => {
                if displaced {
                    reporter.warn(DISPLACED);
                }
                &*folder
            }
            None => {
                fetched
                    .files
                    .extend(folder.read(Name::Persistent).map(|it| (Name::Persistent, it)));
                &fetched.files
            }
        };
        let Crew { show, options, journal, place, events, .. } = &self.crew;
        let (standby, found) =
            Standby::open(show.clone(), archive, options.clone(), self.has_seen_leader)
                .map_err(|newer| Exit::Failed(StartError::NewerJournal(place.clone(), newer)))?;
        account_for(&found, &folder, &reporter);
        let journal = Journal { replica: Some(replica.clone()), ..journal.clone() };
        let storage = journal.start(found.keepsakes, events, &reporter);
        let storage = storage.map_err(|error| Exit::Failed(error.into()))?;
        reporter.watch(STORING_SHOW).check(storage.put_show(&found.show, false));
        Ok(Following { standby, storage, replica, end: fetched.end })
    }

    fn follow(&mut self, it: &mut Following, inbox: &Receiver<Event>) -> Result<Turn, Exit> {
        let mut reading = self.crew.reporter.watch("follow the journal");
        let mut last_sight = Instant::now();
        while it.standby.turn() == Turn::Follow {
            let (began, was_empty) = (Instant::now(), it.end == Sequence::NONE);
            let looked = self.attend(inbox, it.replica.read_on(&mut it.end))?;
            it.standby.reload(self.crew.show.clone());
            if matches!(
                &looked,
                Err(ReplicaError::Bus(bus::Error::Trimmed { .. }) | ReplicaError::Format(_))
            ) {
                return Ok(Turn::Reopen);
            }
            let Some(pieces) = reading.check(looked) else {
                it.standby.could_not_look();
                self.is_holding = false;
                self.presence.set_ready(false);
                self.attend(inbox, sleep(RETRY))?;
                match last_sight.elapsed() > BLIND {
                    true => return Ok(Turn::Reopen),
                    false => continue,
                }
            };
            last_sight = Instant::now();
            if pieces.is_empty() {
                it.standby.found_nothing(began, last_sight);
            } else if was_empty {
                // It has started from its own folder, whose history need not be the leader's.
                return Ok(Turn::Reopen);
            }
            for piece in &pieces {
                it.storage.copy(piece);
                for news in it.standby.follow(last_sight, piece.segment, &piece.bytes) {
                    self.take(news, &mut it.storage);
                }
            }
            self.is_holding = it.standby.is_about_to_take_over();
            let has_read_all = pieces.len() < bus::limits::READ_ENTRIES;
            self.take_stock(&it.standby, has_read_all);
            if it.standby.turn() == Turn::Follow && has_read_all {
                self.attend(inbox, sleep(LOOK_EVERY.saturating_sub(began.elapsed())))?;
            }
        }
        Ok(it.standby.turn())
    }

    fn take(&self, news: Followed, storage: &mut Storage) {
        match news {
            Followed::Keep { tick, persisted, rows } => storage.keep(tick, &persisted, &rows),
            Followed::Verified(job) => {
                SUCCESSION.verified.inc();
                storage.copy_checkpoint(*job);
            }
            Followed::Diverged(tick) => {
                SUCCESSION.diverged.inc();
                self.crew.reporter.warn(format!(
                    "by tick {tick} this standby differs from the leader, and will start again \
                     from its next checkpoint: are they the same release?"
                ));
            }
        }
    }

    fn take_stock(&mut self, standby: &Standby, has_read_all: bool) {
        let engine = standby.engine().filter(|_| standby.has_seen_leader() && has_read_all);
        let was_ready = self.presence.set_ready(engine.is_some());
        let Some(engine) = engine else { return };
        if !was_ready {
            self.crew.reporter.info(format!("standing by, at tick {}", engine.next_tick()));
        }
        let shows = (engine.show().clone(), self.crew.show.clone());
        if self.compared.as_ref().is_none_or(|(theirs, ours)| {
            !Arc::ptr_eq(theirs, &shows.0) || !Arc::ptr_eq(ours, &shows.1)
        }) {
            if shows.0.bundle() != shows.1.bundle() {
                let text = "this engine's show is not the leader's: a takeover will act as an edit";
                self.crew.reporter.warn(text);
            }
            self.compared = Some(shows);
        }
    }

    fn lead(&mut self, it: Following, inbox: &Receiver<Event>, sampler: &mut Sampler) -> Ending {
        let (mut live, start) = it.standby.take_over(conductor::now());
        self.crew.equip(&mut live);
        let Crew { handle, reporter, asker, journal, .. } = self.crew.clone();
        match self.has_seen_leader {
            true => reporter.incident("the leader has fallen silent, so this engine takes over"),
            false => reporter.info("no engine leads, so this one does"),
        }
        announce(start, &journal.folder, &reporter);
        let term = self.presence.lead(it.storage.lead(it.end), self.has_seen_leader);
        let tracer = Tracer::new(handle.crossing().clone());
        let ending = Conductor::new(live, it.storage, sampler, reporter, asker, tracer).run(inbox);
        drop(term);
        self.crew.asker.disown();
        self.crew.show = handle.show();
        self.has_seen_leader = true;
        ending
    }

    /// Does `work`, and meanwhile answers for an engine that does not lead.
    fn attend<T>(
        &mut self,
        inbox: &Receiver<Event>,
        work: impl Future<Output = T>,
    ) -> Result<T, Exit> {
        let mut work = pin!(work);
        loop {
            while !self.is_holding
                && let Ok(event) = inbox.try_recv()
            {
                match event {
                    Event::Opened(_, outbox) => {
                        let why = "this engine is a standby".into();
                        let _ = outbox.try_send(ToClient::Goodbye(Farewell::Retry, why));
                    }
                    Event::Ping(answer) => _ = answer.send(false),
                    Event::Reload(show) => self.crew.show = show,
                    Event::ShutDown | Event::Leave => return Err(Exit::Told),
                    // A call that is dropped is told that the show is unavailable here.
                    _ => {}
                }
            }
            if let Ok(done) = self.runtime.block_on(timeout(LOOK_EVERY, &mut work)) {
                return Ok(done);
            }
        }
    }
}
