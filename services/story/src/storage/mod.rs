//! Where the journal is kept. Three threads write it, so that no slow chore holds up a commit: one
//! appends, one stores checkpoints, and one keeps tables and persistent variables.

mod fetch;
mod folder;
mod keeper;
mod replica;
mod segments;
mod writers;

use std::error::Error;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, thread};

use dramaturg_engine::{Persisted, Tick};
use dramaturg_journal::{Append, Retention, Row, StoredShow};
use dramaturg_live::{CheckpointJob, Keepsakes};
pub use fetch::fetch_journal;
pub use folder::Folder;
use keeper::Keeper;
pub use replica::ReplicaError;
pub(crate) use replica::{Piece, Replica};
use segments::{Segments, Unsynced};
use tokio::runtime;
use tokio::sync::{Semaphore, oneshot};
use writers::{Answers, Appender, Lead, Shelver, Shelving};

use crate::Reporter;
use crate::conductor::Event;
use crate::report::Watch;

pub(crate) const COPYING: &str = "write the journal's local copy";
pub(crate) const DISPLACED: &str =
    "the local journal differed from JetStream's: its part is in damaged/";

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
#[derive(Clone)]
pub(crate) struct Journal {
    pub folder: Arc<Folder>,
    pub level: Level,
    pub retention: Retention,
    pub replica: Option<Replica>,
}

impl Journal {
    /// Starts the writers, which take no appends until [`Storage::lead`]. It needs a runtime at hand.
    pub fn start(
        self,
        keepsakes: Keepsakes,
        events: &Sender<Event>,
        reporter: &Reporter,
    ) -> io::Result<Storage> {
        let Journal { folder, level, retention, replica } = self;
        let (runtime, answers) = (runtime::Handle::current(), Answers::to(events));
        let (working, all_done) = mpsc::channel();
        let spawn = |name: &str, work: Box<dyn FnOnce() + Send>| {
            let working: Sender<()> = working.clone();
            thread::Builder::new().name(name.into()).spawn(move || (work(), drop(working)))
        };

        let blobs = replica.as_ref().map(|replica| replica.blobs.clone());
        let shelver =
            Shelver { folder: folder.clone(), retention, blobs, runtime: runtime.clone() };
        let (checkpoints, jobs) = mpsc::channel();
        let (own, to, watch) =
            (shelver.clone(), answers.clone(), reporter.watch("store a checkpoint"));
        spawn("checkpoints", Box::new(move || own.run(&jobs, &to, watch)))?;

        let unsynced = Arc::<Unsynced>::default();
        let later = (level != Level::Synced).then(|| unsynced.clone());
        let copy = Segments::new(folder.clone(), later.clone());
        let appender = Appender { segments: Segments::new(folder.clone(), later), runtime };
        let ((appends, jobs), (lead, leading)) = (mpsc::channel(), mpsc::channel());
        let (to, watch) = (answers.clone(), reporter.watch(COPYING));
        spawn("journal", Box::new(move || appender.run(&leading, &jobs, &to, watch)))?;

        let keepsakes = Arc::new(Mutex::new(keepsakes));
        let keeper = Keeper { folder, unsynced, keepsakes: keepsakes.clone() };
        let ((keeping, open), to) = (mpsc::channel(), reporter.clone());
        spawn("keeper", Box::new(move || keeper.run(&open, &to)))?;

        Ok(Storage {
            replica,
            shelver,
            copy: (copy, reporter.watch(COPYING)),
            lead,
            appends,
            checkpoints,
            keeping,
            keepsakes,
            room: reporter.watch("keep new rows of record tables"),
            copying: Arc::new(Semaphore::new(1)),
            answers,
            all_done,
        })
    }
}

/// The engine's end of the writers. The live show has one append and one checkpoint out at most,
/// and a standby one checkpoint, which bounds their queues.
pub(crate) struct Storage {
    replica: Option<Replica>,
    shelver: Shelver,
    copy: (Segments, Watch),
    lead: Sender<Lead>,
    appends: Sender<Append>,
    checkpoints: Sender<Shelving>,
    keeping: Sender<()>,
    keepsakes: Arc<Mutex<Keepsakes>>,
    room: Watch,
    copying: Arc<Semaphore>,
    answers: Answers,
    all_done: Receiver<()>,
}

impl Storage {
    // If a writer has died, no answer comes, and the show does what it does in any stall.

    /// From now on it takes appends, provided that the journal on the bus ends at `end`. What it
    /// returns is told when the first has been committed.
    pub fn lead(&self, end: dramaturg_bus::Sequence) -> oneshot::Receiver<()> {
        let (claimed, is_claimed) = oneshot::channel();
        let log = self.replica.as_ref().map(|replica| replica.writer(end));
        let _ = self.lead.send(Lead { log, claimed });
        is_claimed
    }

    /// It blocks. A standby's show is stored in its own folder alone.
    pub fn put_show(&self, show: &StoredShow, leads: bool) -> Result<(), Box<dyn Error>> {
        self.shelver.put_show(show, leads)
    }

    pub fn append(&self, append: Append) {
        let _ = self.appends.send(append);
    }

    pub fn checkpoint(&self, job: CheckpointJob) {
        let _ = self.checkpoints.send(Shelving::Own(job));
    }

    /// Adds a piece that the leader has appended to the folder.
    pub fn copy(&mut self, piece: &Piece) {
        self.copy.1.check(self.copy.0.copy(piece));
    }

    /// Stores a standby's checkpoint in the folder, unless the last is still being stored.
    pub fn copy_checkpoint(&self, job: CheckpointJob) {
        if let Ok(turn) = self.copying.clone().try_acquire_owned() {
            let _ = self.checkpoints.send(Shelving::Copy(job, turn));
        }
    }

    pub fn keep(&mut self, tick: Tick, persisted: &[Persisted], rows: &[Row]) {
        if !persisted.is_empty() || !rows.is_empty() {
            let mut keepsakes = self.keepsakes.lock().expect("nothing panics with it");
            let kept = keepsakes.add(tick, persisted, rows);
            self.room.check(if kept { Ok(()) } else { Err("too many are unwritten") });
        }
    }

    pub fn close(self) {
        self.answers.close();
        drop((self.lead, self.appends, self.checkpoints, self.keeping));
        let _ = self.all_done.recv_timeout(CLOSING);
    }
}
