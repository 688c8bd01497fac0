//! One thing that a worker does, by one handler whether the call comes over the bus or gRPC.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use dramaturg_bus::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use prost::Message;
use tokio::sync::Semaphore;
use tonic::{Request, Response, Status};
use tracing::Instrument;

use crate::endpoint::Tally;
use crate::metrics::{self, HistogramVec, IntCounterVec, IntGaugeVec};
use crate::telemetry::{self, Trace};

/// Calls that one job has in hand. More are refused, and so go to another replica.
const MAX_CALLS: usize = 1024;

static CALLS: LazyLock<IntCounterVec> = LazyLock::new(|| {
    metrics::counters("calls_total", "Calls that this replica has had.", &["service", "outcome"])
});
static OUTSTANDING: LazyLock<IntGaugeVec> = LazyLock::new(|| {
    metrics::gauges("calls_outstanding", "Calls that this replica has in hand.", &["service"])
});
static SECONDS: LazyLock<HistogramVec> = LazyLock::new(|| {
    metrics::timers("call_seconds", "From taking a call to answering it.", &["service"])
});

type Handler<Q, A> = dyn Fn(Q) -> BoxFuture<'static, Result<A, Status>> + Send + Sync;

/// A handler from questions `Q` to answers `A`. Its future is dropped when the caller cancels or
/// the deadline passes. Clones share it.
pub struct Job<Q = Bytes, A = Bytes> {
    pub(crate) name: Arc<str>,
    pub(crate) metadata: BTreeMap<String, String>,
    pub(crate) tally: Tally,
    handler: Arc<Handler<Q, A>>,
}

impl<Q, A> Clone for Job<Q, A> {
    fn clone(&self) -> Self {
        self.with_handler(self.handler.clone())
    }
}

impl<Q, A> Job<Q, A> {
    /// Callers ask for it by `name`: ASCII letters, digits, `-` and `_`. The rest is for listings.
    pub fn new<F>(
        name: &str,
        description: &str,
        parameters: &str,
        handler: impl Fn(Q) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<A, Status>> + Send + 'static,
    {
        let metadata = [("description", description), ("parameters", parameters)];
        let metadata = metadata.into_iter().filter(|(_, text)| !text.is_empty());
        Job {
            name: name.into(),
            metadata: metadata.map(|(key, text)| (key.into(), text.into())).collect(),
            tally: Tally::default(),
            handler: Arc::new(move |question| handler(question).boxed()),
        }
    }

    fn with_handler<P, B>(&self, handler: Arc<Handler<P, B>>) -> Job<P, B> {
        let (name, metadata) = (self.name.clone(), self.metadata.clone());
        Job { name, metadata, tally: self.tally.clone(), handler }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn description(&self) -> &str {
        self.metadata.get("description").map_or("", String::as_str)
    }

    pub fn parameters(&self) -> &str {
        self.metadata.get("parameters").map_or("", String::as_str)
    }

    /// How many calls it has had, and how many of them it has in hand.
    pub fn load(&self) -> (u64, u64) {
        self.tally.load()
    }

    /// Answers a call that came over gRPC, whose server keeps the caller's deadline.
    pub async fn grpc(&self, request: Request<Q>) -> Result<Response<A>, Status> {
        let parent = Trace::from_metadata(request.metadata());
        let taken = self.tally.take();
        let answer = self.run(request.into_inner(), parent).await;
        answer.map(Response::new).inspect_err(|status| taken.failed(&status.into()))
    }

    /// Whoever calls this has counted the call in the tally.
    pub(crate) async fn run(&self, question: Q, parent: Option<Trace>) -> Result<A, Status> {
        let mut measured = Measured::start(&self.name);
        if self.load().1 > MAX_CALLS as u64 {
            measured.outcome = "busy";
            return Err(Status::resource_exhausted(format!("it has {MAX_CALLS} calls in hand")));
        }
        let span = tracing::info_span!(
            "serve",
            otel.name = format!("serve {}", self.name),
            otel.kind = "server"
        );
        let span = Trace::adopt(parent.as_ref(), span);
        let answer = (self.handler)(question).instrument(span.clone()).await;
        measured.outcome = if answer.is_ok() { "ok" } else { "refused" };
        answer.inspect_err(|status| telemetry::fail(&span, status.message()))
    }
}

impl<Q: Message + Default + 'static, A: Message + 'static> Job<Q, A> {
    /// The same job, as the bus carries it.
    pub fn encoded(&self) -> Job {
        let handler = self.handler.clone();
        self.with_handler(Arc::new(move |payload: Bytes| {
            let working = Q::decode(payload).map(&*handler);
            Box::pin(async move {
                let working = working.map_err(|it| Status::invalid_argument(it.to_string()))?;
                Ok(Bytes::from(working.await?.encode_to_vec()))
            })
        }))
    }
}

struct Measured<'a> {
    service: &'a str,
    outcome: &'static str,
    _timer: prometheus::HistogramTimer,
}

impl<'a> Measured<'a> {
    fn start(service: &'a str) -> Self {
        OUTSTANDING.with_label_values(&[service]).inc();
        let _timer = SECONDS.with_label_values(&[service]).start_timer();
        Measured { service, outcome: "abandoned", _timer }
    }
}

impl Drop for Measured<'_> {
    fn drop(&mut self) {
        OUTSTANDING.with_label_values(&[self.service]).dec();
        CALLS.with_label_values(&[self.service, self.outcome]).inc();
    }
}

/// The threads on which a worker does its sums, away from those that move messages.
#[derive(Clone)]
pub struct Threads(Arc<Semaphore>);

/// Tells work that nobody waits for it any more.
pub struct Abandoned(Arc<AtomicBool>);

impl Abandoned {
    pub fn is_so(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Drop for Abandoned {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Threads {
    /// As many as the process may use cores, unless `count` says.
    pub fn new(count: Option<std::num::NonZeroUsize>) -> Self {
        let count = count.or_else(|| std::thread::available_parallelism().ok());
        Threads(Arc::new(Semaphore::new(count.map_or(1, Into::into).min(Semaphore::MAX_PERMITS))))
    }

    /// Waits for a free thread, in turn, and runs `work` on it. A panic fails this call alone.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Abandoned) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let turn = self.0.clone().acquire_owned().await;
        let waiting = Abandoned(Arc::default());
        let abandoned = Abandoned(waiting.0.clone());
        let working = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&abandoned)
        });
        working.await.map_err(|error| Status::internal(error.to_string()))
    }
}
