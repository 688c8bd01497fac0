//! Calling whichever replica is best placed to answer.
//!
//! A call goes to the provider of its service that has the fewest calls outstanding. If no answer
//! comes in about the usual time, it goes to another as well, and the first answer wins. So a call
//! may be worked on twice, and a service must be one for which that is harmless.

mod roster;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use dramaturg_bus::{Bus, Bytes, Error, Message, Subject};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use self::roster::{Choice, Roster};
use crate::metrics::{self, IntCounterVec};
use crate::protocol::{Body, Verb};
use crate::telemetry::Trace;
use crate::worker::TIMEOUT_HEADER;
use crate::{CallError, Refusal, call, call_subject, discover};

/// How often the bus is asked who is there, which is the longest that a new replica goes unused.
const ROLL_CALL: Duration = Duration::from_millis(400);

/// How long a call waits for anybody to offer its service, as when the only replica is restarting.
const VACANCY: Duration = Duration::from_secs(1);

/// Between a provider's "not now" and asking it again.
const BACK_OFF: Duration = Duration::from_millis(50);

static RETRIES: LazyLock<IntCounterVec> = LazyLock::new(|| {
    metrics::counters("retries_total", "Calls sent again, to another replica.", &["service"])
});

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PoolError {
    #[error("no service offers {0}")]
    Nobody(String),
    #[error("no answer came in time")]
    Timeout,
    #[error(transparent)]
    Refused(Refusal),
    #[error(transparent)]
    Bus(Error),
}

/// All the providers on a bus: the endpoints on a [`call_subject`], or below one. Clones share it.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

struct Shared {
    bus: Bus,
    roster: Mutex<Roster>,
    services: watch::Sender<BTreeSet<String>>,
}

impl Pool {
    /// It keeps up with who comes and goes for as long as it lives.
    pub fn new(bus: &Bus) -> Self {
        let services = watch::Sender::default();
        let shared = Arc::new(Shared { bus: bus.clone(), roster: Mutex::default(), services });
        tokio::spawn(call_rolls(bus.clone(), Arc::downgrade(&shared)));
        Pool(shared)
    }

    /// The names of the services that somebody offers.
    pub fn services(&self) -> watch::Receiver<BTreeSet<String>> {
        self.0.services.subscribe()
    }

    /// The call is traced as part of the current span.
    pub async fn call(
        &self,
        service: &str,
        payload: Bytes,
        deadline: Instant,
    ) -> Result<Bytes, PoolError> {
        let calling = self.race(service, payload, deadline);
        timeout_at(deadline, calling).await.unwrap_or(Err(PoolError::Timeout))
    }

    async fn race(
        &self,
        service: &str,
        payload: Bytes,
        deadline: Instant,
    ) -> Result<Bytes, PoolError> {
        let (mut racing, mut asked) = (FuturesUnordered::new(), Vec::new());
        let mut last_offered = Instant::now();
        let vacancy = VACANCY.min((deadline - last_offered) / 2);
        let (mut next_try, mut is_first) = (last_offered, true);
        loop {
            let now = Instant::now();
            let mut room = None;
            if next_try <= now {
                let choice = self.0.roster().choose(service, &asked);
                if !matches!(choice, Choice::Nobody) {
                    last_offered = now;
                }
                next_try = match choice {
                    Choice::Ask { subject, patience } => {
                        if !std::mem::take(&mut is_first) {
                            RETRIES.with_label_values(&[service]).inc();
                        }
                        asked.push(subject.clone());
                        racing.push(self.ask(service, subject, payload.clone(), deadline));
                        now + (patience * asked.len() as u32).min((deadline - now) / 3)
                    }
                    Choice::Full(freed) if racing.is_empty() => {
                        room = Some(freed);
                        now + ROLL_CALL
                    }
                    Choice::Nobody if racing.is_empty() && now >= last_offered + vacancy => {
                        return Err(PoolError::Nobody(service.into()));
                    }
                    _ => now + BACK_OFF,
                };
            }
            tokio::select! {
                () = sleep_until(next_try) => {}
                () = or_never(room.map(Notify::notified_owned)) => next_try = now,
                Some(Ok((subject, outcome))) = racing.next() => {
                    asked.retain(|other| *other != subject);
                    next_try = match outcome {
                        Ok(answer) => return Ok(answer),
                        Err(error) if is_gone(&error) => now,
                        Err(CallError::Refused(refusal)) if !refusal.is_transient() => {
                            return Err(PoolError::Refused(refusal));
                        }
                        Err(CallError::Bus(error)) if !error.is_transient() => {
                            return Err(PoolError::Bus(error));
                        }
                        Err(_) => Instant::now() + BACK_OFF,
                    };
                }
            }
        }
    }

    /// A task of its own, so that a provider that loses the race is still known to be busy.
    fn ask(
        &self,
        service: &str,
        subject: Subject,
        payload: Bytes,
        deadline: Instant,
    ) -> tokio::task::JoinHandle<(Subject, Result<Bytes, CallError>)> {
        let (shared, service, began) = (self.0.clone(), service.to_owned(), Instant::now());
        let mut request = Message::new(subject.clone(), payload);
        let patience = deadline - began;
        let _ = request.headers.insert(TIMEOUT_HEADER, &patience.as_millis().to_string());
        Trace::of(&tracing::Span::current()).inspect(|trace| trace.write(&mut request.headers));
        tokio::spawn(async move {
            let outcome = call(&shared.bus, request, patience).await.map(|reply| reply.payload);
            let took = outcome.is_ok().then(|| began.elapsed());
            shared.roster().finished(&service, &subject, took);
            if outcome.as_ref().is_err_and(is_gone) {
                shared.roster().strike_off(&service, &subject);
            }
            (subject, outcome)
        })
    }
}

async fn or_never(waiting: Option<impl Future<Output = ()>>) {
    match waiting {
        Some(waiting) => waiting.await,
        None => std::future::pending().await,
    }
}

fn is_gone(error: &CallError) -> bool {
    match error {
        CallError::Bus(error) => *error == Error::NoResponders,
        CallError::Refused(refusal) => refusal.status().code() == tonic::Code::Unavailable,
    }
}

impl Shared {
    fn roster(&self) -> MutexGuard<'_, Roster> {
        self.roster.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell_of_services(&self) {
        let now = self.roster().services();
        self.services.send_if_modified(|before| std::mem::replace(before, now) != *before);
    }
}

async fn call_rolls(bus: Bus, pool: Weak<Shared>) {
    loop {
        let period = sleep(ROLL_CALL);
        // While the broker is away nobody answers, and all are struck off in time.
        if let Ok(answers) = discover::answers(&bus, Verb::Info, None, ROLL_CALL).await {
            let mut answers = std::pin::pin!(answers);
            while let (Some(answer), Some(pool)) = (answers.next().await, pool.upgrade()) {
                let Body::Info { endpoints, .. } = answer.body else { continue };
                for (service, subject) in endpoints.iter().filter_map(|it| offered(&it.subject)) {
                    pool.roster().present(&service, subject);
                }
                pool.tell_of_services();
            }
        }
        period.await;
        let Some(pool) = pool.upgrade() else { return };
        pool.roster().end_roll_call();
        pool.tell_of_services();
    }
}

/// The service that an endpoint on this subject offers, if it is one of those that can be called.
fn offered(subject: &str) -> Option<(String, Subject)> {
    let subject = Subject::parse(subject).ok()?;
    let service = subject.names().nth(3)?.into_owned();
    let rest = subject.as_str().strip_prefix(call_subject(&service).as_str())?;
    (rest.is_empty() || rest.starts_with('.')).then_some((service, subject))
}

/// Woken when a provider has room again.
type Room = Arc<Notify>;
