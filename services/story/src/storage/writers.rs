//! The threads that append records and store checkpoints.

use std::error::Error;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use dramaturg_journal::{Append, AppendError, Checksum, Name, Retention, StoredShow};
use dramaturg_live::CheckpointJob;
use tokio::runtime;
use tokio::sync::{OwnedSemaphorePermit, oneshot};

use super::Folder;
use super::replica::{ReplicaBlobs, ReplicaLog};
use super::segments::Segments;
use crate::conductor::Event;
use crate::metrics;
use crate::report::Watch;

/// The way back to the conductor. It is closed when the engine stops leading, so that a late
/// answer is not taken for one of its next epoch.
#[derive(Clone)]
pub(super) struct Answers(Arc<Mutex<Option<Sender<Event>>>>);

impl Answers {
    pub fn to(events: &Sender<Event>) -> Self {
        Answers(Arc::new(Some(events.clone()).into()))
    }

    fn send(&self, event: Event) {
        if let Some(events) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            let _ = events.send(event);
        }
    }

    pub fn close(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

pub(super) struct Lead {
    pub log: Option<ReplicaLog>,
    pub claimed: oneshot::Sender<()>,
}

pub(super) struct Appender {
    pub segments: Segments,
    pub runtime: runtime::Handle,
}

impl Appender {
    pub fn run(
        mut self,
        lead: &Receiver<Lead>,
        appends: &Receiver<Append>,
        answers: &Answers,
        mut copying: Watch,
    ) {
        let Ok(Lead { mut log, claimed }) = lead.recv() else { return };
        let mut claimed = Some(claimed);
        let failed = |error: &dyn Error| AppendError::Failed(error.to_string());
        for append in appends {
            let began = Instant::now();
            let result = match &mut log {
                None => self.segments.append(&append).map_err(|error| failed(&error)),
                Some(log) => self.runtime.block_on(log.append(&append)).map_err(|it| match it {
                    dramaturg_bus::Error::Fenced => AppendError::Fenced,
                    error => failed(&error),
                }),
            };
            let is_stored = result.is_ok();
            answers.send(Event::Appended(result));
            if is_stored {
                metrics::committed(began.elapsed());
                claimed.take().map(|claimed| claimed.send(()));
                if log.is_some() {
                    copying.check(self.segments.append(&append));
                }
            }
        }
    }
}

pub(super) enum Shelving {
    /// The leader's, which goes on the bus too, and is answered.
    Own(CheckpointJob),
    Copy(CheckpointJob, OwnedSemaphorePermit),
}

#[derive(Clone)]
pub(super) struct Shelver {
    pub folder: Arc<Folder>,
    pub retention: Retention,
    pub blobs: Option<ReplicaBlobs>,
    pub runtime: runtime::Handle,
}

impl Shelver {
    pub fn run(&self, jobs: &Receiver<Shelving>, answers: &Answers, mut watch: Watch) {
        for job in jobs {
            match job {
                Shelving::Own(job) => {
                    answers.send(Event::Checkpointed(watch.check(self.checkpoint(job, true))));
                }
                Shelving::Copy(job, _turn) => _ = watch.check(self.checkpoint(job, false)),
            }
        }
    }

    fn checkpoint(&self, job: CheckpointJob, leads: bool) -> Result<Checksum, Box<dyn Error>> {
        let (show, checkpoint, hash) = job.encode();
        let (name, bytes) = (checkpoint.name(), checkpoint.to_bytes());
        // The bus comes first, so that a full disk here does not fill the broker's too.
        if let Some(blobs) = self.blobs.as_ref().filter(|_| leads) {
            let files = [(Name::Show(show.hash), &show.bytes[..]), (name, &bytes[..])];
            self.runtime.block_on(blobs.shelve(files))?;
        }
        self.put_show(&show, false)?;
        self.folder.ensure(name, &bytes)?;
        for name in self.retention.surplus(self.folder.list()) {
            self.folder.remove(name)?;
        }
        Ok(hash)
    }

    pub fn put_show(&self, show: &StoredShow, leads: bool) -> Result<(), Box<dyn Error>> {
        if let Some(blobs) = self.blobs.as_ref().filter(|_| leads) {
            self.runtime.block_on(blobs.ensure(Name::Show(show.hash), &show.bytes))?;
        }
        Ok(self.folder.ensure(Name::Show(show.hash), &show.bytes)?)
    }
}
