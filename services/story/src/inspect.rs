//! What consoles ask: for a copy of the state, and for the journal's files.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::time::Duration;

use dramaturg_engine::Show;
use dramaturg_journal::{Archive, Name, StoredShow};
use dramaturg_live::Live;
use dramaturg_wire::v1;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep_until};
use tonic::Status;

use crate::{Folder, Handle, Reporter, messages, metrics};

/// However many consoles there are, a snapshot is taken no more often than this.
const LOOK_EVERY: Duration = Duration::from_millis(50);

const PIECE_BYTES: u64 = 4 << 20;

pub(crate) struct Inspector {
    handle: Handle,
    folder: Arc<Folder>,
    reporter: Reporter,
    process: String,
    next_look: Mutex<Instant>,
    /// The last show that was seen running, and the form in which a journal has it.
    stored: Mutex<Option<(Arc<Show>, Arc<StoredShow>)>>,
}

fn failed(error: impl ToString) -> Status {
    Status::internal(error.to_string())
}

impl Inspector {
    pub fn new(handle: Handle, folder: Arc<Folder>, reporter: Reporter) -> Self {
        let (process, next_look) = (dramaturg_bus::unique_id(), Mutex::new(Instant::now()));
        Inspector { handle, folder, reporter, process, next_look, stored: Mutex::default() }
    }

    pub async fn look(&self, request: v1::LookRequest) -> Result<v1::LookResponse, Status> {
        let v1::LookRequest { snapshot, after, process } = request;
        if snapshot {
            let mut next_look = self.next_look.lock().await;
            sleep_until(*next_look).await;
            *next_look = Instant::now() + LOOK_EVERY;
        }
        let own = self.process.clone();
        let copy = move |live: &mut Live, _| {
            let (engine, status) = (live.engine(), messages::status(live.status()));
            // Between two ticks the state changes only by a fresh start, perhaps of an edited show.
            let (tick, elapsed) = (engine.next_tick(), engine.elapsed());
            let version = format!("{own} {tick} {elapsed} {:p}", Arc::as_ptr(engine.show()));
            let snapshot = snapshot.then(|| engine.snapshot());
            (status, engine.show().clone(), version, snapshot)
        };
        let (status, show, version, snapshot) = self.handle.visit(copy).await?;
        let snapshot = spawn_blocking(move || snapshot.map(|it| it.to_bytes()).unwrap_or_default());
        let after = after.map(|after| if process == self.process { after } else { 0 });
        let (ticks, tick_seconds) = metrics::time_in_ticks();
        Ok(v1::LookResponse {
            status: Some(status),
            process: self.process.clone(),
            show: Name::Show(self.stored(show).await?.hash).to_string(),
            version,
            snapshot: snapshot.await.map_err(failed)?,
            lines: after.map(|after| self.reporter.recent().after(after)).unwrap_or_default(),
            ticks,
            tick_seconds,
        })
    }

    async fn stored(&self, show: Arc<Show>) -> Result<Arc<StoredShow>, Status> {
        let mut last = self.stored.lock().await;
        if let Some((_, stored)) = last.as_ref().filter(|(it, _)| Arc::ptr_eq(it, &show)) {
            return Ok(stored.clone());
        }
        let store = move || (show.clone(), Arc::new(StoredShow::new(show.bundle())));
        Ok(last.insert(spawn_blocking(store).await.map_err(failed)?).1.clone())
    }

    pub async fn journal(
        &self,
        v1::JournalRequest { name, offset }: v1::JournalRequest,
    ) -> Result<v1::JournalResponse, Status> {
        let folder = self.folder.clone();
        if name.is_empty() {
            let names = move || folder.names().iter().map(Name::to_string).collect();
            let names = spawn_blocking(names).await.map_err(failed)?;
            return Ok(v1::JournalResponse { names, ..Default::default() });
        }
        let name = Name::parse(&name)
            .ok_or_else(|| Status::invalid_argument("that is no name of a journal's file"))?;
        // An edited show runs before the journal has it, and even if the journal is failing.
        let running = self.stored.lock().await.as_ref().map(|(_, stored)| stored.clone());
        let read = move || match running.filter(|it| Name::Show(it.hash) == name) {
            Some(stored) => piece(io::Cursor::new(&stored.bytes), offset),
            None => piece(File::open(folder.path(name))?, offset),
        };
        let piece = spawn_blocking(read).await.map_err(failed)?;
        piece.map_err(|error| Status::not_found(format!("cannot read {name}: {error}")))
    }
}

fn piece(mut file: impl Read + Seek, offset: u64) -> io::Result<v1::JournalResponse> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    let more = file.take(PIECE_BYTES).read_to_end(&mut bytes)? as u64 == PIECE_BYTES;
    Ok(v1::JournalResponse { names: Vec::new(), bytes, more })
}
