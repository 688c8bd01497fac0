//! Starts the service, and sees it to its end.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::{io, thread};

use dramaturg_bus::Bus;
use dramaturg_engine::Show;
use dramaturg_journal::{NewerFormat, Retention};
use dramaturg_live::{Afresh, Ending, Live, Opening, Options, Start};
use dramaturg_service::telemetry::Telemetry;
use dramaturg_service::{Access, ListenError, Listener};
use tokio::sync::{oneshot, watch};
use tokio::task::{JoinSet, block_in_place};

use crate::asker::Asker;
use crate::conductor::{self, Conductor};
use crate::inspect::Inspector;
use crate::storage::{Journal, ReplicaError};
use crate::tracer::Tracer;
use crate::transport::{bus, site};
use crate::{Folder, Handle, Level, Reporter, poses};

/// The engine's recursion is bounded by the script's limits, which assume a main thread's stack.
const STACK_BYTES: usize = 16 << 20;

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
    #[error("a show named {0} is already running on this bus")]
    NameTaken(String),
    #[error("cannot offer the show on the bus: {0}")]
    Bus(#[from] dramaturg_bus::Error),
    #[error("cannot start a thread: {0}")]
    Thread(#[from] io::Error),
}

/// A running service.
pub struct Story {
    handle: Handle,
    ending: oneshot::Receiver<Ending>,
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
        let address = listener.address();
        let journal = open_journal(folder, &show, &config, &reporter).await?;

        let Config { bus, pages, live: options, .. } = config;
        let (events, inbox) = mpsc::channel();
        let (poses, sampler) = poses::start(config.pose_rate)?;
        let handle = Handle::new(&show, events.clone(), poses, bus.clone());
        let asker = Asker::new(handle.clone());
        let services = asker.watch_services().await;
        asker.warm_up(&show);
        let (mut live, opening) =
            block_in_place(|| Live::open(show, &*journal.folder, options, conductor::now))
                .map_err(|newer| StartError::NewerJournal(config.journal.clone(), newer))?;

        live.set_services(services);
        if Telemetry::is_on() {
            live.observe();
        }

        let running = watch::Sender::new(());
        let ended = || {
            let mut running = running.subscribe();
            async move { _ = running.changed().await }
        };
        let mut transports = JoinSet::new();
        let inspector = Inspector::new(handle.clone(), journal.folder.clone(), reporter.clone());
        transports
            .spawn(bus::offer(bus, handle.clone(), reporter.clone(), inspector, ended()).await?);
        transports.spawn(site::serve(listener, handle.clone(), pages, ended()));

        let place = std::path::absolute(&config.journal).unwrap_or(config.journal);
        reporter.info(format!("the journal is {}", place.display()));
        let storage = block_in_place(|| {
            account_for(&opening, &journal.folder, &reporter);
            journal.start((&opening.show, opening.keepsakes), &events, &reporter)
        })?;
        reporter.info(format!("{} is at http://{address}", handle.welcome().show));

        let tracer = Tracer::new(handle.crossing().clone());
        let conductor = Conductor::new(live, storage, sampler, reporter, asker, tracer);
        let (end, ending) = oneshot::channel();
        let thread = thread::Builder::new().name("conductor".into()).stack_size(STACK_BYTES);
        thread.spawn(move || end.send(conductor.run(&inbox)))?;
        Ok(Story { handle, ending, transports, running })
    }

    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Waits until the show has ended and its clients have been told. None if it panicked outside
    /// a tick.
    pub async fn ended(self) -> Option<Ending> {
        let ending = self.ending.await.ok();
        drop(self.running);
        self.transports.join_all().await;
        ending
    }
}

async fn open_journal(
    folder: Folder,
    show: &Show,
    config: &Config,
    reporter: &Reporter,
) -> Result<Journal, StartError> {
    if bus::is_taken(&config.bus, show.name()).await {
        return Err(StartError::NameTaken(show.name().into()));
    }
    let mut journal = Journal::new(folder, config.level, config.retention);
    if let Level::Replicated { copies } = config.level
        && journal.replicate(&config.bus, show.name(), copies).await? > 0
    {
        reporter.warn("the local journal differed from JetStream's: its part is in damaged/");
    }
    Ok(journal)
}

/// Says what was found in the journal, and keeps what was damaged.
fn account_for(opening: &Opening, folder: &Folder, reporter: &Reporter) {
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
    if let Start::Afresh(Afresh::DiedTwice(tick)) = opening.start {
        reporter.warn(match folder.set_aside(&format!("died-in-tick-{tick}")) {
            Ok(aside) => format!("the run that died is set aside as {}", aside.display()),
            Err(error) => format!("the run that died cannot be set aside: {error}"),
        });
    }
    reporter.info(opening.start);
}
