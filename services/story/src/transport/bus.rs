//! The show on the bus: its links, its poses and its calls.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use dramaturg_bus::{Bus, Error, Message, Result, Subject, Subscription};
use dramaturg_delivery::{Farewell, MAX_LINKS, ToClient};
use dramaturg_service::telemetry::Trace;
use dramaturg_service::{Call, Endpoint, Gauges, Identity, Offer, Role, Service};
use dramaturg_wire::v1::{connect_request, connect_response};
use dramaturg_wire::{subject, v1};
use futures_util::{StreamExt, stream};
use prost::Message as _;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tonic::Status;

use super::broadcast;
use crate::inspect::Inspector;
use crate::link::{self, Pacer};
use crate::{Handle, Reporter, messages};

const SILENCE: Duration = Duration::from_secs(5);
pub(crate) const MAX_LINK_BYTES: usize = 64;

/// Messages that wait for one link's reader. More are dropped, and the client sends them again.
const INBOX: usize = 1024;

/// Calls that one endpoint works on at once, and for how long: the bus cannot say that a caller
/// has given up.
const CALLS: usize = 1024;
const CALL_DEADLINE: Duration = Duration::from_secs(60);

const GAUGE_EVERY: Duration = Duration::from_secs(1);
const DRAIN: Duration = Duration::from_secs(1);

/// Whether some engine answers for a show of this name.
pub(crate) async fn is_taken(bus: &Bus, show: &str) -> bool {
    let question = Message::new(subject::Story::new(show).control(), "");
    bus.request(question, Duration::from_secs(1)).await.is_ok()
}

/// Has the client of a link that this engine does not have open another.
pub(crate) async fn turn_away(handle: &Handle, down: Subject, farewell: Farewell, why: &str) {
    let goodbye = ToClient::Goodbye(farewell, why.into());
    let goodbye = messages::to_client(goodbye, &v1::Welcome::default(), handle.crossing());
    let _ = handle.bus().publish(Message::new(down, goodbye.encode_to_vec())).await;
}

pub(crate) fn identity(show: &str) -> Identity {
    Identity::new("story", "Runs a show").with("show", show)
}

/// Subscribes, and returns the work of serving until `ended`.
pub(crate) async fn offer(
    (bus, identity): (Bus, Identity),
    handle: Handle,
    reporter: Reporter,
    inspector: Inspector,
    ended: impl Future<Output = ()>,
) -> Result<impl Future<Output = ()>> {
    let show = handle.welcome().show;
    let subjects = subject::Story::new(&show);
    let service = Service::announce(&bus, identity).await?;
    let sends = service.offer(Offer::new("send", subjects.send())).await?;
    let controls = service.offer(Offer::new("control", subjects.control())).await?;
    let reads = service.offer(Offer::new("read_state", subjects.read_state())).await?;
    let looks = service.offer(Offer::new("look", subjects.look())).await?;
    let files = service.offer(Offer::new("journal", subjects.journal())).await?;
    let watches = bus.subscribe(subjects.watch().into(), None).await?;
    let up = bus.subscribe(subjects.up().any(), None).await?;

    Ok(async move {
        let gauges = controls.gauges();
        let mut links = Links { bus: &bus, handle: &handle, reporter, tasks: JoinSet::new() };
        tokio::select! {
            () = answer(sends, |request, parent| handle.send(request, parent, Role::Author)) => {}
            () = answer(controls, |request, _| handle.control(request)) => {}
            () = answer(reads, |request, _| handle.read_state(request)) => {}
            () = answer(looks, |request, _| inspector.look(request)) => {}
            () = answer(files, |request, _| inspector.journal(request)) => {}
            () = links.serve(up, subjects.down()) => {}
            () = broadcast::publish(&bus, &handle, &subjects, watches) => {}
            () = measure(&handle, gauges) => {}
            () = ended => {}
        }
        drop(service);
        let _ = timeout(DRAIN, links.tasks.join_all()).await;
        let _ = timeout(DRAIN, bus.flush()).await;
    })
}

async fn answer<Q, A, F>(endpoint: Endpoint, work: impl Fn(Q, Option<Trace>) -> F)
where
    Q: prost::Message + Default,
    A: prost::Message,
    F: Future<Output = Result<A, Status>>,
{
    let work = &work;
    let one = move |call: Call| async move {
        let parent = Trace::from_headers(&call.request.headers);
        let answered = match Q::decode(call.request.payload.clone()) {
            Ok(request) => timeout(CALL_DEADLINE, work(request, parent))
                .await
                .unwrap_or_else(|_| Err(Status::unavailable("the show is not ticking"))),
            Err(error) => Err(Status::invalid_argument(error.to_string())),
        };
        call.answer(answered.map(|answer| answer.encode_to_vec())).await;
    };
    endpoint.for_each_concurrent(CALLS, one).await;
}

async fn measure(handle: &Handle, gauges: Gauges) {
    loop {
        if let Ok(status) = handle.status().await {
            gauges.set("clients", status.clients.len() as f64);
            gauges.set("tick", status.next_tick as f64);
            gauges.set("slipped_ticks", status.slipped_ticks as f64);
            gauges.set("journal_alarm", f64::from(!status.journal_alarm.is_empty()));
        }
        sleep(GAUGE_EVERY).await;
    }
}

type Request = Result<v1::ConnectRequest, String>;

struct Links<'a> {
    bus: &'a Bus,
    handle: &'a Handle,
    reporter: Reporter,
    tasks: JoinSet<()>,
}

impl Links<'_> {
    async fn serve(&mut self, mut up: Subscription, down: Subject) {
        let mut inboxes: HashMap<String, mpsc::Sender<Request>> = HashMap::new();
        while let Some(message) = up.next().await {
            let name = message.subject.names().next_back();
            let Some(name) = name.filter(|name| name.len() <= MAX_LINK_BYTES) else { continue };
            let request = v1::ConnectRequest::decode(message.payload).map_err(|it| it.to_string());
            if let Some(inbox) = inboxes.get(&*name).filter(|inbox| !inbox.is_closed()) {
                let _ = inbox.try_send(request);
                continue;
            }
            inboxes.retain(|_, inbox| !inbox.is_closed());
            while self.tasks.try_join_next().is_some() {}
            let (farewell, why) = match request.as_ref().map(|request| &request.message) {
                Err(why) => (Farewell::Refused, why.as_str()),
                Ok(Some(connect_request::Message::Hello(_))) if inboxes.len() <= MAX_LINKS => {
                    let (inbox, requests) = mpsc::channel(INBOX);
                    let _ = inbox.try_send(request);
                    let (bus, handle) = (self.bus.clone(), self.handle.clone());
                    let down = down.child(&name);
                    let (reporter, asked) =
                        (self.reporter.clone(), message.headers.get(Role::HEADER));
                    let role = Role::asked_for(asked);
                    self.tasks.spawn(carry(bus, handle, reporter, requests, down, role));
                    inboxes.insert(name.into(), inbox);
                    continue;
                }
                Ok(_) => (Farewell::Retry, "the show has no such link"),
            };
            turn_away(self.handle, down.child(&name), farewell, why).await;
        }
    }
}

/// Carries one link, until its goodbye or until the client falls silent.
async fn carry(
    bus: Bus,
    handle: Handle,
    reporter: Reporter,
    mut requests: mpsc::Receiver<Request>,
    down: Subject,
    role: Role,
) {
    let heard = stream::poll_fn(move |context| requests.poll_recv(context));
    let mut responses = pin!(link::open(&handle, heard.map(Into::into), SILENCE, role));
    // The bus does not push back, and drops what a subscriber has no room for.
    let mut pacer = Pacer::new();
    while let Some(mut response) = responses.next().await {
        let publish =
            |it: &v1::ConnectResponse| bus.publish(Message::new(down.clone(), it.encode_to_vec()));
        if let Err(error @ Error::TooLarge { .. }) = publish(&response).await
            && let Some(connect_response::Message::Batch(batch)) = &mut response.message
        {
            reporter.warn(format!("a command is too large for a client on the bus: {error}"));
            batch.commands.clear();
            let _ = publish(&response).await;
        }
        pacer.passed(response.encoded_len()).await;
    }
}
