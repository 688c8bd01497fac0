//! A service that a client offers over gRPC, put on the bus in its name.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use dramaturg_bus::{Bus, Bytes};
use dramaturg_service::telemetry::Trace;
use dramaturg_service::{Identity, Job, Worker};
use dramaturg_wire::v1;
use dramaturg_wire::v1::provide_request::Message;
use futures_util::{Stream, StreamExt, stream};
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio::time::timeout;
use tonic::{Status, Streaming};

const OFFER_WITHIN: Duration = Duration::from_secs(5);
const MAX_NAME_BYTES: usize = 64;
const MAX_ABOUT_BYTES: usize = 1024;
const OUTBOX: usize = 64;

static OFFERS: Semaphore = Semaphore::const_new(1024);

type Answered = oneshot::Sender<Result<Bytes, Status>>;

/// The calls that the client has been sent, and has not answered.
#[derive(Default)]
struct Unanswered {
    calls: Mutex<HashMap<u64, Answered>>,
    last: AtomicU64,
}

impl Unanswered {
    fn calls(&self) -> MutexGuard<'_, HashMap<u64, Answered>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gives the calls for the client, for as long as it keeps its stream open.
pub(crate) async fn provide(
    bus: &Bus,
    mut heard: Streaming<v1::ProvideRequest>,
) -> Result<impl Stream<Item = v1::ProvideResponse> + use<>, Status> {
    let permit = OFFERS.try_acquire().map_err(|_| Status::resource_exhausted("too many offers"))?;
    let offer = match timeout(OFFER_WITHIN, heard.next()).await {
        Ok(Some(Ok(v1::ProvideRequest { message: Some(Message::Offer(offer)) }))) => offer,
        _ => return Err(Status::invalid_argument("the first message is an offer")),
    };
    if offer.name.len() > MAX_NAME_BYTES
        || offer.description.len().max(offer.parameters.len()) > MAX_ABOUT_BYTES
    {
        let why =
            format!("a name has at most {MAX_NAME_BYTES} bytes, and a text {MAX_ABOUT_BYTES}");
        return Err(Status::invalid_argument(why));
    }
    let (outbox, mut calls) = mpsc::channel(OUTBOX);
    let unanswered = Arc::new(Unanswered::default());
    let asking = unanswered.clone();
    let job = Job::new(&offer.name, &offer.description, &offer.parameters, move |payload| {
        ask(outbox.clone(), asking.clone(), payload)
    });
    let identity = Identity::new("client", "Offered by a client of a show");
    let worker = Worker::announce(bus, identity, vec![job]).await;
    let worker = worker.map_err(|error| match error.is_transient() {
        true => Status::unavailable(error.to_string()),
        false => Status::invalid_argument(error.to_string()),
    })?;
    tokio::spawn(worker.work(async move {
        while let Some(Ok(v1::ProvideRequest { message: Some(Message::Answer(answer)) })) =
            heard.next().await
        {
            let outcome = match answer.outcome {
                Some(v1::answer::Outcome::Failure(why)) => Err(Status::invalid_argument(why)),
                Some(v1::answer::Outcome::Payload(payload)) => Ok(payload.into()),
                None => Ok(Bytes::new()),
            };
            unanswered.calls().remove(&answer.number).map(|caller| caller.send(outcome));
        }
        unanswered.calls().clear();
        drop(permit);
    }));
    let stands = stream::iter([v1::ProvideResponse::default()]);
    Ok(stands.chain(stream::poll_fn(move |context| calls.poll_recv(context))))
}

async fn ask(
    outbox: mpsc::Sender<v1::ProvideResponse>,
    unanswered: Arc<Unanswered>,
    payload: Bytes,
) -> Result<Bytes, Status> {
    let number = unanswered.last.fetch_add(1, Ordering::Relaxed) + 1;
    let (caller, answer) = oneshot::channel();
    unanswered.calls().retain(|_, caller| !caller.is_closed());
    unanswered.calls().insert(number, caller);
    let trace = Trace::of(&tracing::Span::current());
    let traceparent = trace.as_ref().map(Trace::traceparent).unwrap_or_default();
    let gone = || Status::unavailable("the client has gone");
    let call = v1::ProvideResponse { number, payload: payload.into(), traceparent };
    outbox.send(call).await.map_err(|_| gone())?;
    answer.await.map_err(|_| gone())?
}
