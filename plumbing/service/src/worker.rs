//! A replica of a stateless service: its jobs on the bus, their deadlines, and leaving in order.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use dramaturg_bus::{Bus, Result, Subject, Subscription};
use futures_util::stream::SelectAll;
use futures_util::{Stream, StreamExt, stream};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{sleep, timeout};
use tonic::Status;

use crate::telemetry::Trace;
use crate::{Call, Identity, Job, Offer, Service, Site};

/// The header in which a caller says for how many milliseconds it will wait.
pub const TIMEOUT_HEADER: &str = "Dramaturg-Timeout";

/// The header in which a caller names its call, to publish that name on [`cancel_subject`] later.
pub const CALL_HEADER: &str = "Dramaturg-Call";

/// For a caller that states no deadline: the bus cannot say that it has gone.
const LONGEST_CALL: Duration = Duration::from_secs(3600);

/// A worker that is leaving finishes what it has in hand, within the ten seconds that Docker gives.
const DRAIN: Duration = Duration::from_secs(8);

/// It also turns away, for this long at least, the calls that were already on their way.
const STRAGGLERS: Duration = Duration::from_millis(100);

/// Any one replica that offers a service answers here. Each also has a child of this to itself.
pub fn call_subject(service: &str) -> Subject {
    Subject::ROOT.child("call").child(service)
}

pub fn cancel_subject() -> Subject {
    Subject::ROOT.child("cancel")
}

/// All that a stateless service is.
pub struct Offering {
    pub identity: Identity,
    pub jobs: Vec<Job>,
    /// The same jobs, over gRPC.
    pub site: Site,
}

type Calls = stream::BoxStream<'static, (Job, Call)>;

pub struct Worker {
    bus: Bus,
    service: Service,
    calls: SelectAll<Calls>,
    cancels: Subscription,
}

impl Worker {
    /// From when this returns, calls for the jobs wait for [`Worker::work`].
    pub async fn announce(bus: &Bus, identity: Identity, jobs: Vec<Job>) -> Result<Self> {
        let cancels = bus.subscribe(cancel_subject().into(), None).await?;
        let service = Service::announce(bus, identity).await?;
        let mut calls = SelectAll::new();
        for job in jobs {
            let shared = call_subject(&job.name);
            let mut offer = Offer::new(&job.name, shared.child(service.id()));
            (offer.metadata, offer.tally) = (job.metadata.clone(), job.tally.clone());
            offer.alias = Some(shared.into());
            calls.push(service.offer(offer).await?.map(move |call| (job.clone(), call)).boxed());
        }
        Ok(Worker { bus: bus.clone(), service, calls, cancels })
    }

    pub fn id(&self) -> &str {
        self.service.id()
    }

    /// Answers calls until `stop`, and then finishes those that it has taken.
    pub async fn work(self, stop: impl Future<Output = ()>) {
        let Worker { bus, service, mut calls, mut cancels } = self;
        let (mut stop, mut working) = (pin!(stop), JoinSet::new());
        let mut named: HashMap<Vec<u8>, AbortHandle> = HashMap::new();
        loop {
            tokio::select! {
                () = &mut stop => break,
                Some((job, call)) = calls.next() => {
                    let name = call.request.headers.get(CALL_HEADER).map(Vec::from);
                    let task = working.spawn(answer(job, call));
                    named.extend(name.map(|name| (name, task)));
                }
                Some(cancel) = cancels.next() => {
                    named.remove(&*cancel.payload).inspect(|task| task.abort());
                }
                Some(_) = working.join_next() => named.retain(|_, task| !task.is_finished()),
            }
        }
        drop(service);
        let finished = async {
            sleep(STRAGGLERS).await;
            while working.join_next().await.is_some() {}
        };
        tokio::select! { _ = timeout(DRAIN, finished) => {}, () = turn_away(calls) => {} }
        // If the bus is down, callers ask elsewhere.
        let _ = timeout(STRAGGLERS * 10, bus.flush()).await;
    }
}

async fn answer(job: Job, call: Call) {
    let headers = &call.request.headers;
    let asked = headers.get(TIMEOUT_HEADER).and_then(|text| text.parse().ok());
    let patience = asked.map_or(LONGEST_CALL, Duration::from_millis).min(LONGEST_CALL);
    let working = job.run(call.request.payload.clone(), Trace::from_headers(headers));
    let late = |_| Err(Status::deadline_exceeded("the call's deadline passed"));
    let answer = timeout(patience, working).await.unwrap_or_else(late);
    call.answer(answer).await;
}

async fn turn_away(calls: impl Stream<Item = (Job, Call)>) {
    let leaving = || Err::<Vec<u8>, _>(Status::unavailable("this replica is leaving"));
    calls.for_each(|(_, call)| call.answer(leaving())).await;
    std::future::pending().await
}
