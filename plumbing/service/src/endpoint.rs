//! One thing that a service can do: the calls for it, and the count that is kept of them.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use dramaturg_bus::{Bus, Bytes, Error, Message, Pattern, Result, Subscription, chunks};
use futures_util::{Stream, StreamExt, stream};
use tonic::Status;

use crate::Refusal;
use crate::protocol::{EndpointInfo, EndpointStats};

/// The queue group that NATS's libraries use for services.
const SHARED: &str = "q";

/// Describes an endpoint.
#[derive(Clone)]
pub struct Offer {
    /// ASCII letters, digits, `-` and `_`.
    pub name: String,
    pub subjects: Pattern,
    /// For callers: its parameters, say.
    pub metadata: BTreeMap<String, String>,
    /// More subjects on which it takes calls, which are not listed.
    pub(crate) alias: Option<Pattern>,
    pub(crate) tally: Tally,
}

impl Offer {
    /// An endpoint whose calls are shared among the replicas that offer it.
    pub fn new(name: &str, subjects: impl Into<Pattern>) -> Self {
        let (metadata, alias, tally) = Default::default();
        Offer { name: name.into(), subjects: subjects.into(), metadata, alias, tally }
    }

    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.metadata.insert(key.into(), value.into());
        self
    }
}

/// A stream of [`Call`]s. Dropping it withdraws the offer.
pub struct Endpoint {
    bus: Bus,
    requests: Subscription,
    ledger: Arc<Ledger>,
}

impl Endpoint {
    pub(crate) async fn open(bus: &Bus, offer: Offer) -> Result<Self> {
        let Offer { name, subjects, metadata, alias, tally } = offer;
        let subject = subjects.to_string();
        let mut requests = bus.subscribe(subjects, Some(SHARED)).await?;
        if let Some(alias) = alias {
            let more = bus.subscribe(alias, Some(SHARED)).await?;
            requests = stream::select(requests, more).boxed();
        }
        let info = EndpointInfo { name, subject, queue_group: SHARED.into(), metadata };
        let ledger = Arc::new(Ledger { info, tally });
        Ok(Endpoint { bus: bus.clone(), requests, ledger })
    }

    pub fn gauges(&self) -> Gauges {
        Gauges(self.ledger())
    }

    pub(crate) fn ledger(&self) -> Weak<Ledger> {
        Arc::downgrade(&self.ledger)
    }
}

impl Stream for Endpoint {
    type Item = Call;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Call>> {
        self.requests.poll_next_unpin(cx).map(|request| {
            Some(Call { request: request?, bus: self.bus.clone(), taken: self.ledger.tally.take() })
        })
    }
}

/// Sets figures that are reported with an endpoint's load, such as how many clients it has.
#[derive(Clone)]
pub struct Gauges(Weak<Ledger>);

impl Gauges {
    pub fn set(&self, name: &'static str, value: f64) {
        if let Some(ledger) = self.0.upgrade() {
            ledger.tally.counts().gauges.insert(name, value);
        }
    }
}

/// A request that is being worked on. It counts as outstanding until it is answered or dropped.
pub struct Call {
    pub request: Message,
    bus: Bus,
    taken: Taken,
}

impl Call {
    /// Replies or refuses. If the bus is down, the caller times out.
    pub async fn answer(self, answer: Result<impl Into<Bytes>, Status>) {
        let _ = match answer {
            Ok(payload) => self.reply(payload).await,
            Err(status) => self.refuse((&status).into()).await,
        };
    }

    /// Answers, in chunks if need be. An answer too large even for that becomes a refusal, so that
    /// the caller is not left waiting.
    pub async fn reply(self, payload: impl Into<Bytes>) -> Result<()> {
        let Some(reply) = self.request.reply(payload) else { return Ok(()) };
        let sent = chunks::reply(&self.bus, reply).await;
        if let Err(error @ Error::TooLarge { .. }) = &sent {
            self.refuse(Refusal { code: 413, reason: error.to_string() }).await?;
        }
        sent
    }

    pub async fn refuse(self, refusal: Refusal) -> Result<()> {
        let refusal = refusal.on_one_line();
        self.taken.failed(&refusal);
        let Some(mut reply) = self.request.reply("") else { return Ok(()) };
        refusal.write(&mut reply.headers)?;
        self.bus.publish(reply).await
    }
}

/// One call's place in a [`Tally`], from when it is taken until this is dropped.
pub(crate) struct Taken(Tally, Instant);

impl Taken {
    pub fn failed(&self, refusal: &Refusal) {
        let mut counts = self.0.counts();
        counts.errors += 1;
        counts.last_error = format!("{}:{}", refusal.code, refusal.reason);
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        let mut counts = self.0.counts();
        counts.finished += 1;
        counts.time += self.1.elapsed();
    }
}

pub(crate) struct Ledger {
    pub info: EndpointInfo,
    tally: Tally,
}

/// The count of an endpoint's calls. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Tally(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    taken: u64,
    finished: u64,
    errors: u64,
    time: Duration,
    last_error: String,
    gauges: BTreeMap<&'static str, f64>,
}

impl Tally {
    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Taken {
        self.counts().taken += 1;
        Taken(self.clone(), Instant::now())
    }

    /// The calls taken, and those outstanding.
    pub fn load(&self) -> (u64, u64) {
        let counts = self.counts();
        (counts.taken, counts.taken - counts.finished)
    }
}

impl Ledger {
    pub fn stats(&self) -> EndpointStats {
        let counts = self.tally.counts();
        let outstanding = ("outstanding", (counts.taken - counts.finished) as f64);
        let processing_time = counts.time.as_nanos().try_into().unwrap_or(u64::MAX);
        EndpointStats {
            name: self.info.name.clone(),
            subject: self.info.subject.clone(),
            queue_group: self.info.queue_group.clone(),
            num_requests: counts.taken,
            num_errors: counts.errors,
            processing_time,
            average_processing_time: processing_time / counts.finished.max(1),
            last_error: counts.last_error.clone(),
            data: counts.gauges.clone().into_iter().chain([outstanding]).collect(),
        }
    }
}
