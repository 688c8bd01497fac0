//! The running show's state: one copy, which all pages share.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dramaturg_engine::{Engine, Show, Snapshot};
use dramaturg_inspection::Readings;
use dramaturg_journal::{Name, StoredShow};
use dramaturg_wire::v1;
use tokio::sync::Mutex;
use tonic::Status;

use crate::Bench;
use crate::story::Story;

/// A copy of a running show serves for this long, or for so many times as long as it took to make.
const FRESH: Duration = Duration::from_millis(80);
const REST: u32 = 2;

pub(crate) struct Moment {
    pub engine: Engine,
    pub readings: Readings,
}

struct Kept {
    moment: Arc<Moment>,
    version: String,
    process: String,
    until: Instant,
}

pub(crate) struct Present {
    story: Story,
    pub bench: Bench,
    /// With its name in the journal, once that is known.
    show: Mutex<(Option<String>, Arc<Show>)>,
    kept: Mutex<Option<Kept>>,
}

pub(crate) fn phase(look: &v1::LookResponse) -> v1::Phase {
    look.status.as_ref().map_or(v1::Phase::Unspecified, v1::Status::phase)
}

impl Present {
    pub fn new(story: Story, show: Arc<Show>) -> Self {
        let show = Mutex::new((None, show));
        Present { story, bench: Bench::new(), show, kept: Mutex::default() }
    }

    pub async fn latest_show(&self) -> Result<Arc<Show>, Status> {
        match self.story.glance().await {
            Ok(look) => self.show(&look).await,
            Err(_) => Ok(self.show.lock().await.1.clone()),
        }
    }

    /// The show that was running at a look.
    pub async fn show(&self, look: &v1::LookResponse) -> Result<Arc<Show>, Status> {
        let mut known = self.show.lock().await;
        if known.0.as_ref() != Some(&look.show) {
            let (name, own, journal) =
                (Name::parse(&look.show), known.1.clone(), self.story.journal());
            let fetch = move |_: &_| match name {
                Some(Name::Show(hash)) if StoredShow::new(own.bundle()).hash == hash => Ok(own),
                Some(Name::Show(hash)) => {
                    let bundle = StoredShow::load(&journal, hash);
                    let bundle = bundle.map_err(|it| Status::unavailable(it.to_string()))?;
                    Show::compile(&bundle, &bundle.main).show.ok_or_else(other_release)
                }
                _ => Err(other_release()),
            };
            *known = (Some(look.show.clone()), self.bench.run(fetch).await?);
        }
        Ok(known.1.clone())
    }

    /// The state as it was at a look or, while the show runs, a moment before or after.
    pub async fn moment(&self, look: &v1::LookResponse) -> Result<Arc<Moment>, Status> {
        let mut kept = self.kept.lock().await;
        if let Some(Kept { moment, version, process, until }) = &*kept {
            let is_moving = phase(look) == v1::Phase::Running && *process == look.process;
            if *version == look.version || (is_moving && Instant::now() < *until) {
                return Ok(moment.clone());
            }
        }
        let began = Instant::now();
        let (moment, v1::LookResponse { version, process, .. }) = self.copy().await?;
        let until = Instant::now() + FRESH.max(began.elapsed() * REST);
        Ok(kept.insert(Kept { moment, version, process, until }).moment.clone())
    }

    /// The state as it is now, and the look that it came with.
    pub async fn copy(&self) -> Result<(Arc<Moment>, v1::LookResponse), Status> {
        let request = v1::LookRequest { snapshot: true, ..Default::default() };
        let mut look = self.story.look(request).await?;
        let (show, bytes) = (self.show(&look).await?, std::mem::take(&mut look.snapshot));
        let restore = move |_: &_| {
            let engine = Snapshot::from_bytes(&bytes).and_then(|it| Engine::restore(show, &it));
            let mut engine = engine.map_err(|_| other_release())?;
            Ok(Arc::new(Moment { readings: Readings::take(&mut engine), engine }))
        };
        Ok((self.bench.run(restore).await?, look))
    }
}

fn other_release() -> Status {
    Status::failed_precondition("the show is run by another release than this console is of")
}
