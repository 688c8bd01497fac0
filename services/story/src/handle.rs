//! The service's calls, whichever way they arrive.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use dramaturg_bus::Bus;
use dramaturg_delivery::LinkId;
use dramaturg_engine::{Engine, Show};
use dramaturg_journal::Source;
use dramaturg_live::{CallError, Live, Now};
use dramaturg_service::Role;
use dramaturg_service::telemetry::Trace;
use dramaturg_wire::v1;
use prost::Message;
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{Instant, sleep, sleep_until};
use tonic::Status;

use crate::conductor::Event;
use crate::poses::Poses;
use crate::tracer::Crossing;
use crate::{messages, roles};

/// Calls that may be in the conductor's queue at once. Others wait their turn.
const QUEUED_CALLS: usize = 64;

const MAX_KEY_BYTES: usize = 256;

/// Reading the state costs the tick a snapshot, so it is done no more often than this.
const READ_EVERY: Duration = Duration::from_millis(100);

const STANDBYS_LEAVE: Duration = Duration::from_millis(200);

/// A way in to a running show. Clones share it.
#[derive(Clone)]
pub struct Handle(Arc<Shared>);

struct Shared {
    events: mpsc::Sender<Event>,
    calls: Arc<Semaphore>,
    links: AtomicU64,
    next_read: Mutex<Instant>,
    show: std::sync::Mutex<Arc<Show>>,
    poses: Poses,
    bus: Bus,
    crossing: Crossing,
}

fn ended<E>(_: E) -> Status {
    Status::unavailable("the show has ended, or this engine does not lead it")
}

impl Handle {
    pub(crate) fn new(
        show: &Arc<Show>,
        events: mpsc::Sender<Event>,
        poses: Poses,
        bus: Bus,
    ) -> Self {
        Handle(Arc::new(Shared {
            events,
            calls: Arc::new(Semaphore::new(QUEUED_CALLS)),
            links: AtomicU64::new(0),
            next_read: Mutex::new(Instant::now()),
            show: show.clone().into(),
            poses,
            bus,
            crossing: Crossing::default(),
        }))
    }

    /// Stops the show in order, after which the service ends.
    pub fn shut_down(&self) {
        self.tell(Event::ShutDown);
    }

    /// Has this engine end. If a standby is there to go on with the show, that is not stopped.
    pub async fn retire(&self) {
        if self.leads().await != Some(true) {
            return self.tell(Event::Leave);
        }
        // A standby that was told to end at the same moment is gone by then.
        sleep(STANDBYS_LEAVE).await;
        let has_heir = crate::standby::is_there(self.bus(), &self.welcome().show).await;
        self.tell(if has_heir { Event::Leave } else { Event::ShutDown });
    }

    /// Whether this engine leads; none if it has ended.
    pub async fn leads(&self) -> Option<bool> {
        let (answer, answered) = oneshot::channel();
        self.tell(Event::Ping(answer));
        answered.await.ok()
    }

    /// From the next tick the show is this one, with the state that still fits it.
    pub fn reload(&self, show: Arc<Show>) {
        *self.0.show.lock().expect("nothing panics with it") = show.clone();
        self.tell(Event::Reload(show));
    }

    /// If the show has ended, the event is dropped, and with it any channel for an answer.
    pub(crate) fn tell(&self, event: Event) {
        let _ = self.0.events.send(event);
    }

    pub(crate) fn show(&self) -> Arc<Show> {
        self.0.show.lock().expect("nothing panics with it").clone()
    }

    pub(crate) fn welcome(&self) -> v1::Welcome {
        let show = self.show();
        v1::Welcome { show: show.name().into(), rate: show.rate(), resumed: false }
    }

    pub(crate) fn new_link(&self) -> LinkId {
        LinkId(self.0.links.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn poses(&self) -> &Poses {
        &self.0.poses
    }

    pub(crate) fn bus(&self) -> &Bus {
        &self.0.bus
    }

    pub(crate) fn crossing(&self) -> &Crossing {
        &self.0.crossing
    }

    async fn permit(&self) -> Result<OwnedSemaphorePermit, Status> {
        self.0.calls.clone().acquire_owned().await.map_err(ended)
    }

    pub(crate) async fn visit<T: Send + 'static>(
        &self,
        visit: impl FnOnce(&mut Live, Now) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let (answer, answered) = oneshot::channel();
        let visit = Box::new(move |live: &mut Live, now| _ = answer.send(visit(live, now)));
        self.tell(Event::Visit(visit, self.permit().await?));
        answered.await.map_err(ended)
    }

    pub(crate) async fn send(
        &self,
        request: v1::SendRequest,
        parent: Option<Trace>,
        role: Role,
    ) -> Result<v1::SendResponse, Status> {
        let bytes = request.encoded_len();
        let source = match request.key.len() {
            0 => Source::call(&dramaturg_bus::unique_id()),
            1..=MAX_KEY_BYTES => Source::call(&request.key),
            _ => Err(Status::invalid_argument(format!("a key has at most {MAX_KEY_BYTES} bytes")))?,
        };
        let input = messages::sent(request.kind)
            .map_err(|malformed| Status::invalid_argument(malformed.to_string()))?;
        roles::permit(role, &input, &self.show())?;
        self.crossing().expect(&input, parent);
        let (answer, answered) = oneshot::channel();
        self.tell(Event::Send { source, input, bytes, answer, permit: self.permit().await? });
        answered.await.map_err(ended)?.map_err(|error| match error {
            CallError::Invalid(why) => Status::invalid_argument(why),
            CallError::Stopped => Status::failed_precondition(error.to_string()),
            CallError::Halted => Status::unavailable(error.to_string()),
            CallError::Full(_) => Status::resource_exhausted(error.to_string()),
        })
    }

    pub(crate) async fn status(&self) -> Result<v1::Status, Status> {
        self.visit(|live, _| messages::status(live.status())).await
    }

    pub(crate) async fn control(
        &self,
        request: v1::ControlRequest,
    ) -> Result<v1::ControlResponse, Status> {
        let action = v1::Action::try_from(request.action).map(messages::action);
        let action = action.map_err(|unknown| Status::invalid_argument(unknown.to_string()))?;
        let done = self.visit(move |live, now| {
            action.map_or(Ok(()), |action| live.control(now, action))?;
            // A step's caller reads the state next, and expects the step to be in it.
            live.advance(now);
            Ok::<_, &str>(messages::status(live.status()))
        });
        Ok(v1::ControlResponse { status: Some(done.await?.map_err(Status::failed_precondition)?) })
    }

    pub(crate) async fn read_state(
        &self,
        request: v1::ReadStateRequest,
    ) -> Result<v1::ReadStateResponse, Status> {
        let mut next_read = self.0.next_read.lock().await;
        sleep_until(*next_read).await;
        *next_read = Instant::now() + READ_EVERY;
        let copy = |live: &mut Live, _| {
            let engine = live.engine();
            (messages::status(live.status()), engine.show().clone(), engine.snapshot())
        };
        let (status, show, snapshot) = self.visit(copy).await?;
        let read = tokio::task::spawn_blocking(move || {
            let engine = Engine::restore(show, &snapshot);
            agents(&engine.map_err(|error| Status::internal(error.to_string()))?, &request.agents)
        });
        Ok(v1::ReadStateResponse { status: Some(status), agents: read.await.map_err(ended)?? })
    }
}

fn agents(engine: &Engine, names: &[String]) -> Result<Vec<v1::Agent>, Status> {
    let mut unfound: HashSet<&str> = names.iter().map(String::as_str).collect();
    let wanted = engine.agents().filter(|agent| names.is_empty() || unfound.remove(&*agent.name));
    let agents = wanted.map(Into::into).collect();
    match unfound.iter().min() {
        Some(name) => Err(Status::not_found(format!("no living agent is named {name:.256}"))),
        None => Ok(agents),
    }
}
