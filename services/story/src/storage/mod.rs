//! Where the journal is kept. Three threads write it, so that no slow chore holds up a commit: one
//! appends, one stores checkpoints, and one keeps tables and persistent variables.

mod folder;
mod keeper;
mod replica;
mod segments;

use std::error::Error;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, thread};

use dramaturg_bus::Bus;
use dramaturg_engine::{Persisted, Tick};
use dramaturg_journal::{Append, AppendError, Checksum, Name, Retention, Row, StoredShow};
use dramaturg_live::{CheckpointJob, Keepsakes};
pub use folder::Folder;
use keeper::Keeper;
pub use replica::ReplicaError;
use replica::{ReplicaBlobs, ReplicaLog};
use segments::{Segments, Unsynced};
use tokio::runtime;

use crate::Reporter;
use crate::conductor::Event;
use crate::report::Watch;

/// How long a show that has ended waits for its last writes.
const CLOSING: Duration = Duration::from_secs(5);

/// When a record counts as committed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The operating system has it, so it survives `kill -9`.
    Written,
    /// The disk has it, so it survives a power cut.
    Synced,
    /// So many JetStream servers have it, so it survives the machine.
    Replicated { copies: usize },
}

/// A journal that is ready to be read, and has no writers yet.
pub(crate) struct Journal {
    pub folder: Arc<Folder>,
    level: Level,
    retention: Retention,
    replica: Option<(ReplicaLog, ReplicaBlobs)>,
}

impl Journal {
    pub fn new(folder: Folder, level: Level, retention: Retention) -> Self {
        Journal { folder: Arc::new(folder), level, retention, replica: None }
    }

    /// Returns how many of the folder's files had to make way for those on the bus.
    pub async fn replicate(
        &mut self,
        bus: &Bus,
        show: &str,
        copies: usize,
    ) -> Result<usize, ReplicaError> {
        let bounds = (self.retention, copies);
        let (log, blobs, displaced) = replica::open(bus, show, bounds, &self.folder).await?;
        self.replica = Some((log, blobs));
        Ok(displaced)
    }

    /// Stores the show and starts the writers. It blocks, and needs a runtime at hand.
    pub fn start(
        self,
        (show, keepsakes): (&StoredShow, Keepsakes),
        events: &Sender<Event>,
        reporter: &Reporter,
    ) -> io::Result<Storage> {
        let Journal { folder, level, retention, replica } = self;
        let ((log, blobs), runtime) = (replica.unzip(), runtime::Handle::current());
        let (working, all_done) = mpsc::channel();
        let spawn = |name: &str, work: Box<dyn FnOnce() + Send>| {
            let working: Sender<()> = working.clone();
            thread::Builder::new().name(name.into()).spawn(move || (work(), drop(working)))
        };

        let shelver =
            Shelver { folder: folder.clone(), retention, blobs, runtime: runtime.clone() };
        reporter.watch("store the show in the journal").check(shelver.put_show(show));
        let (checkpoints, jobs) = mpsc::channel();
        let (answers, watch) = (events.clone(), reporter.watch("store a checkpoint"));
        spawn("checkpoints", Box::new(move || shelver.run(&jobs, &answers, watch)))?;

        let unsynced = Arc::<Unsynced>::default();
        let later = (level != Level::Synced).then(|| unsynced.clone());
        let appender = Appender { segments: Segments::new(folder.clone(), later), log, runtime };
        let (appends, jobs) = mpsc::channel();
        let (answers, watch) = (events.clone(), reporter.watch("write the journal's local copy"));
        spawn("journal", Box::new(move || appender.run(&jobs, &answers, watch)))?;

        let keepsakes = Arc::new(Mutex::new(keepsakes));
        let keeper = Keeper { folder, unsynced, keepsakes: keepsakes.clone() };
        let ((keeping, open), to) = (mpsc::channel(), reporter.clone());
        spawn("keeper", Box::new(move || keeper.run(&open, &to)))?;

        let room = reporter.watch("keep new rows of record tables");
        Ok(Storage { appends, checkpoints, keeping, keepsakes, room, all_done })
    }
}

/// The conductor's end of the writers. The live show has one append and one checkpoint out at
/// most, which bounds their queues.
pub(crate) struct Storage {
    appends: Sender<Append>,
    checkpoints: Sender<CheckpointJob>,
    keeping: Sender<()>,
    keepsakes: Arc<Mutex<Keepsakes>>,
    room: Watch,
    all_done: Receiver<()>,
}

impl Storage {
    // If a writer has died, no answer comes, and the show plays on as it does in any stall.

    pub fn append(&self, append: Append) {
        let _ = self.appends.send(append);
    }

    pub fn checkpoint(&self, job: CheckpointJob) {
        let _ = self.checkpoints.send(job);
    }

    pub fn keep(&mut self, tick: Tick, persisted: &[Persisted], rows: &[Row]) {
        if !persisted.is_empty() || !rows.is_empty() {
            let mut keepsakes = self.keepsakes.lock().expect("nothing panics with it");
            let kept = keepsakes.add(tick, persisted, rows);
            self.room.check(if kept { Ok(()) } else { Err("too many are unwritten") });
        }
    }

    pub fn close(self) {
        drop((self.appends, self.checkpoints, self.keeping));
        let _ = self.all_done.recv_timeout(CLOSING);
    }
}

struct Appender {
    segments: Segments,
    log: Option<ReplicaLog>,
    runtime: runtime::Handle,
}

impl Appender {
    fn run(mut self, appends: &Receiver<Append>, answers: &Sender<Event>, mut copying: Watch) {
        let failed = |error: &dyn Error| AppendError::Failed(error.to_string());
        for append in appends {
            let result = match &mut self.log {
                None => self.segments.append(&append).map_err(|error| failed(&error)),
                Some(log) => match self.runtime.block_on(log.append(&append)) {
                    Ok(()) => {
                        copying.check(self.segments.append(&append));
                        Ok(())
                    }
                    Err(dramaturg_bus::Error::Fenced) => Err(AppendError::Fenced),
                    Err(error) => Err(failed(&error)),
                },
            };
            let _ = answers.send(Event::Appended(result));
        }
    }
}

struct Shelver {
    folder: Arc<Folder>,
    retention: Retention,
    blobs: Option<ReplicaBlobs>,
    runtime: runtime::Handle,
}

impl Shelver {
    fn run(&self, jobs: &Receiver<CheckpointJob>, answers: &Sender<Event>, mut watch: Watch) {
        for job in jobs {
            let _ = answers.send(Event::Checkpointed(watch.check(self.checkpoint(job))));
        }
    }

    fn checkpoint(&self, job: CheckpointJob) -> Result<Checksum, Box<dyn Error>> {
        let (show, checkpoint, hash) = job.encode();
        self.put_show(&show)?;
        self.put(checkpoint.name(), &checkpoint.to_bytes())?;
        for name in self.retention.surplus(self.folder.list()) {
            self.folder.remove(name)?;
        }
        if let Some(blobs) = &self.blobs {
            self.runtime.block_on(blobs.prune())?;
        }
        Ok(hash)
    }

    fn put_show(&self, show: &StoredShow) -> Result<(), Box<dyn Error>> {
        self.put(Name::Show(show.hash), &show.bytes)
    }

    fn put(&self, name: Name, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
        if let Some(blobs) = &self.blobs {
            self.runtime.block_on(blobs.ensure(name, bytes))?;
        }
        Ok(self.folder.ensure(name, bytes)?)
    }
}
