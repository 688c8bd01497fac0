//! Starts the service, and sees it to its end.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::{io, thread};

use dramaturg_bus::{Bus, Sequence};
use dramaturg_engine::Show;
use dramaturg_journal::{NewerFormat, Retention};
use dramaturg_live::{Afresh, Ending, Live, Opening, Options, Start};
use dramaturg_service::telemetry::Telemetry;
use dramaturg_service::{Access, ListenError, Listener};
use tokio::sync::{oneshot, watch};
use tokio::task::{JoinSet, block_in_place};

use crate::asker::Asker;
use crate::conductor::{self, Conductor, Event};
use crate::inspect::Inspector;
use crate::standby::{self, Understudy};
use crate::storage::{DISPLACED, Journal, Replica, ReplicaError, Storage};
use crate::tracer::Tracer;
use crate::transport::{bus, site};
use crate::{Folder, Handle, Level, Reporter, poses};

/// The engine's recursion is bounded by the script's limits, which assume a main thread's stack.
const STACK_BYTES: usize = 16 << 20;

pub(crate) const STORING_SHOW: &str = "store the show in the journal";

pub struct Config {
    pub listen: SocketAddr,
    pub access: Access,
    /// What browsers find at `listen`, besides the protocol.
    pub pages: axum::Router,
    /// The show is offered here as well as at `listen`, and finds its services here.
    pub bus: Bus,
    pub journal: PathBuf,
    pub level: Level,
    pub retention: Retention,
    /// Frames a second.
    pub pose_rate: f64,
    pub live: Options,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error("another run is using the journal {0}; --journal chooses another")]
    JournalInUse(PathBuf),
    #[error("cannot open the journal {0}: {1}")]
    Journal(PathBuf, io::Error),
    #[error("cannot use the journal {0}: {1}")]
    NewerJournal(PathBuf, NewerFormat),
    #[error("cannot open the journal in JetStream: {0}")]
    Replica(#[from] ReplicaError),
    #[error(
        "a show named {0} is already running on this bus; for a standby, start each of its engines \
         with --standby"
    )]
    NameTaken(String),
    #[error("cannot offer the show on the bus: {0}")]
    Bus(#[from] dramaturg_bus::Error),
    #[error("cannot start a thread: {0}")]
    Thread(#[from] io::Error),
}

/// A running service.
pub struct Story {
    handle: Handle,
    ending: oneshot::Receiver<Result<Ending, StartError>>,
    transports: JoinSet<()>,
    /// Dropped when the show has ended.
    running: watch::Sender<()>,
}

impl Story {
    /// Needs a multi-threaded runtime. Once it has reported its address, it answers everywhere.
    pub async fn start(
        show: Arc<Show>,
        config: Config,
        reporter: Reporter,
    ) -> Result<Story, StartError> {
        let folder = Folder::lock(&config.journal).map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock => StartError::JournalInUse(config.journal.clone()),
            _ => StartError::Journal(config.journal.clone(), error),
        })?;
        let listener = Listener::bind(config.listen, config.access.clone()).await?;
        let address = listener.url();
        let (events, inbox) = mpsc::channel();
        let (poses, mut sampler) = poses::start(config.pose_rate)?;
        let handle = Handle::new(&show, events.clone(), poses, config.bus.clone());
        let asker = Asker::new(handle.clone());
        let (folder, level, retention) = (Arc::new(folder), config.level, config.retention);
        let journal = Journal { folder, level, retention, replica: None };
        let place = std::path::absolute(&config.journal).unwrap_or(config.journal);
        let (options, running) = (config.live, watch::Sender::new(()));
        let crew = Crew {
            show,
            options,
            journal,
            place,
            handle: handle.clone(),
            events,
            asker,
            reporter: reporter.clone(),
        };
        let said_place = format!("the journal is {}", crew.place.display());

        let mut transports = JoinSet::new();
        let engine: Engine = if crew.options.takeover_after.is_some() {
            let understudy = Understudy::new(crew).await?;
            reporter.info(said_place);
            Box::new(move |inbox| understudy.run(inbox, &mut sampler))
        } else {
            let (asker, to) = (crew.asker.clone(), reporter.clone());
            let (live, opening, journal, end) = crew.open_alone().await?;
            let identity = (handle.bus().clone(), bus::identity(crew.show.name()));
            transports.spawn(
                bus::offer(
                    identity,
                    handle.clone(),
                    to.clone(),
                    crew.inspector(),
                    dropped(&running),
                )
                .await?,
            );
            reporter.info(said_place);
            let storage = block_in_place(|| crew.store_alone(opening, journal))?;
            storage.lead(end);
            let tracer = Tracer::new(handle.crossing().clone());
            Box::new(move |inbox| {
                Ok(Conductor::new(live, storage, &mut sampler, to, asker, tracer).run(inbox))
            })
        };
        transports.spawn(site::serve(listener, handle.clone(), config.pages, dropped(&running)));
        reporter.info(format!("{} is at {address}", handle.welcome().show));

        let (end, ending) = oneshot::channel();
        let thread = thread::Builder::new().name("conductor".into()).stack_size(STACK_BYTES);
        thread.spawn(move || end.send(engine(&inbox)))?;
        Ok(Story { handle, ending, transports, running })
    }

    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Waits until the show has ended and its clients have been told. None if it panicked outside
    /// a tick. An engine with a standby opens the journal again and again, so it can fail to.
    pub async fn ended(self) -> Option<Result<Ending, StartError>> {
        let ending = self.ending.await.ok();
        drop(self.running);
        self.transports.join_all().await;
        ending
    }
}

fn dropped(sender: &watch::Sender<()>) -> impl Future<Output = ()> + use<> {
    let mut receiver = sender.subscribe();
    async move { _ = receiver.changed().await }
}

/// The work of the conductor's thread.
type Engine = Box<dyn FnOnce(&mpsc::Receiver<Event>) -> Result<Ending, StartError> + Send>;

/// What an engine works with, whether it is alone or one of several.
#[derive(Clone)]
pub(crate) struct Crew {
    pub show: Arc<Show>,
    pub options: Options,
    pub journal: Journal,
    pub place: PathBuf,
    pub handle: Handle,
    pub events: mpsc::Sender<Event>,
    pub asker: Asker,
    pub reporter: Reporter,
}

impl Crew {
    /// The journal on the bus, if it is kept there.
    pub async fn open_replica(&self) -> Result<Option<Replica>, ReplicaError> {
        let Level::Replicated { copies } = self.journal.level else { return Ok(None) };
        let bounds = Some((self.journal.retention, copies));
        Replica::open(self.handle.bus(), self.show.name(), bounds).await.map(Some)
    }

    pub fn inspector(&self) -> Inspector {
        Inspector::new(self.handle.clone(), self.journal.folder.clone(), self.reporter.clone())
    }

    pub fn equip(&self, live: &mut Live) {
        live.set_services(self.asker.services());
        if Telemetry::is_on() {
            live.observe();
        }
    }

    async fn open_alone(&self) -> Result<(Live, Opening, Journal, Sequence), StartError> {
        let (bus, name) = (self.handle.bus(), self.show.name());
        let replica = self.open_replica().await?;
        let has_standby = async { replica.is_some() && standby::is_there(bus, name).await };
        if tokio::join!(bus::is_taken(bus, name), has_standby) != (false, false) {
            return Err(StartError::NameTaken(name.into()));
        }
        let end = match &replica {
            Some(replica) => self.bring_up_to_date(replica).await?,
            None => Sequence::NONE,
        };
        self.asker.watch_services().await;
        self.asker.warm_up(&self.show);
        let (show, folder, options) =
            (self.show.clone(), &*self.journal.folder, self.options.clone());
        let (mut live, opening) =
            block_in_place(|| Live::open(show, folder, options, conductor::now))
                .map_err(|newer| StartError::NewerJournal(self.place.clone(), newer))?;
        self.equip(&mut live);
        Ok((live, opening, Journal { replica, ..self.journal.clone() }, end))
    }

    /// Returns where the journal on the bus ends.
    async fn bring_up_to_date(&self, replica: &Replica) -> Result<Sequence, ReplicaError> {
        let folder = &self.journal.folder;
        if let Some(end) = replica.end_within(folder).await? {
            return Ok(end);
        }
        let fetched = replica.fetch(Some(folder)).await?;
        if block_in_place(|| fetched.replace(folder))? {
            self.reporter.warn(DISPLACED);
        }
        Ok(fetched.end)
    }

    fn store_alone(&self, opening: Opening, journal: Journal) -> io::Result<Storage> {
        account_for(&opening, &journal.folder, &self.reporter);
        announce(opening.start, &journal.folder, &self.reporter);
        let storage = journal.start(opening.keepsakes, &self.events, &self.reporter)?;
        self.reporter.watch(STORING_SHOW).check(storage.put_show(&opening.show, true));
        Ok(storage)
    }
}

/// Says what was found in the journal, and keeps what was damaged.
pub(crate) fn account_for(opening: &Opening, folder: &Folder, reporter: &Reporter) {
    for damage in &opening.damage {
        match folder.keep_copy(damage.name) {
            Ok((copy, true)) => reporter.warn(format!(
                "{damage}; going on without it, and keeping the file as {}",
                copy.display()
            )),
            // An earlier run has said so.
            Ok((_, false)) => {}
            Err(error) => reporter.warn(format!("{damage}; no copy of it can be kept: {error}")),
        }
    }
    if opening.stranded > 0 {
        reporter
            .warn(format!("dropped {} later records, which build on a lost one", opening.stranded));
    }
    if let Some(tick) = opening.diverged {
        reporter.warn(format!("tick {tick} came out otherwise than it was recorded"));
    }
}

/// Says how the show goes on, and keeps a run that it cannot go on from.
pub(crate) fn announce(start: Start, folder: &Folder, reporter: &Reporter) {
    if let Start::Afresh(Afresh::DiedTwice(tick)) = start {
        reporter.warn(match folder.set_aside(&format!("died-in-tick-{tick}")) {
            Ok(aside) => format!("the run that died is set aside as {}", aside.display()),
            Err(error) => format!("the run that died cannot be set aside: {error}"),
        });
    }
    match start {
        Start::Afresh(Afresh::NotRunning) => reporter.info(start),
        _ => reporter.incident(start),
    }
}
