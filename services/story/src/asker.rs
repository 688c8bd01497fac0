//! Takes the show's requests to the services, off the tick, and brings back their replies.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dramaturg_ape::{Query, Question, Scenery};
use dramaturg_bus::Bytes;
use dramaturg_causality::Verdict;
use dramaturg_engine::{Asking, Engine, Outcome, Request, Show, Value};
use dramaturg_service::{Pool, PoolError, telemetry};
use dramaturg_wire::{decode_answer, encode_question, scene_store, v1};
use prost::Message;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};
use tonic::Code;
use tracing::{Instrument, Span};

use crate::conductor::Event;
use crate::{Handle, metrics};

/// How long a show that is starting waits to hear of any service.
const FIRST_LOOK: Duration = Duration::from_millis(100);

const LONGEST_CALL: Duration = Duration::from_secs(3600);

/// For baking a large scene's mesh.
const WARM_UP: Duration = Duration::from_secs(120);

const MAX_REASON_CHARS: usize = 2048;

/// What is sent for a request.
enum Errand {
    /// A question with its bodies, or why there is none.
    Ape(Result<Asking, String>),
    Causal(v1::JudgeRequest),
    /// Its arguments, as they are.
    Call,
}

/// Clones share it.
#[derive(Clone)]
pub(crate) struct Asker {
    pool: Pool,
    handle: Handle,
    runtime: tokio::runtime::Handle,
    /// When a scene was last put on the bus. It is held while that is done.
    published: Arc<Mutex<Instant>>,
    is_heeded: Arc<AtomicBool>,
}

impl Asker {
    pub fn new(handle: Handle) -> Self {
        let (pool, published) = (Pool::new(handle.bus()), Arc::new(Mutex::new(Instant::now())));
        let (runtime, is_heeded) = (tokio::runtime::Handle::current(), Arc::new(true.into()));
        Asker { pool, handle, runtime, published, is_heeded }
    }

    /// Drops the replies to all that has been asked so far. A deposed engine may have asked in a
    /// tick that was never committed, and another request will have that id.
    pub fn disown(&mut self) {
        self.is_heeded.store(false, Ordering::Relaxed);
        self.is_heeded = Arc::new(true.into());
    }

    pub fn services(&self) -> Vec<String> {
        self.pool.services().borrow().iter().cloned().collect()
    }

    /// Tells the show which services are there, for as long as it runs. It waits a moment for the
    /// first list, so that a show's first tick knows of those that are there.
    pub async fn watch_services(&self) {
        let (mut services, handle) = (self.pool.services(), self.handle.clone());
        let _ = timeout(FIRST_LOOK, services.changed()).await;
        tokio::spawn(async move {
            while services.changed().await.is_ok() {
                handle
                    .tell(Event::Services(services.borrow_and_update().iter().cloned().collect()));
            }
        });
    }

    /// Has an APE load a show's scene and bake its meshes, before a script waits for that.
    pub fn warm_up(&self, show: &Show) {
        for &mover in show.movers() {
            let (asker, scenery) = (self.clone(), show.scenery().clone());
            let query = Query::Path { trips: Vec::new(), mover };
            let question = Question { scene: scenery.hash().into(), bodies: Arc::default(), query };
            self.runtime.spawn(async move {
                // If this fails, so will the first request, and its script is told why.
                let _ = asker.ask_ape(&question, &scenery, Instant::now() + WARM_UP).await;
            });
        }
    }

    /// Sends what the last tick has asked. `span_of` gives each request its place in a trace.
    pub fn ask(
        &self,
        engine: &Engine,
        requests: Vec<Request>,
        mut span_of: impl FnMut(&Request) -> Span,
    ) {
        let (now, show) = (Instant::now(), engine.show());
        for (asking, request) in engine.askings(&requests).into_iter().zip(requests) {
            let ticks = request.deadline.0.saturating_sub(engine.next_tick().0) + 1;
            let patience = Duration::try_from_secs_f64(ticks as f64 / show.rate());
            let deadline = now + patience.unwrap_or(LONGEST_CALL).min(LONGEST_CALL);
            let (asker, scenery, span) = (self.clone(), show.scenery().clone(), span_of(&request));
            let errand = match (engine.sample(request.id), asking) {
                (Some(sample), _) => Errand::Causal(sample.into()),
                (None, Some(asking)) => Errand::Ape(asking),
                (None, None) => Errand::Call,
            };
            self.runtime.spawn(asker.carry(request, errand, scenery, deadline).instrument(span));
        }
    }

    async fn carry(self, request: Request, errand: Errand, scenery: Scenery, deadline: Instant) {
        let measure = metrics::Asked::begin(&request.service);
        let outcome = match errand {
            Errand::Causal(sample) => {
                let reply =
                    self.pool.call(&request.service, sample.encode_to_vec().into(), deadline).await;
                reply.map(read_verdict)
            }
            Errand::Ape(Err(why)) => Ok(Outcome::Failed(why)),
            Errand::Ape(Ok(asking)) => {
                let reply = self.ask_ape(&asking.question, &scenery, deadline).await;
                let answer =
                    reply.map(|bytes| decode_answer(asking.question.query.service(), &bytes));
                answer.map(|answer| answer.map_or_else(unreadable, |answer| asking.outcome(answer)))
            }
            Errand::Call => {
                let call = v1::CallRequest { args: request.args.iter().map(Into::into).collect() };
                let reply =
                    self.pool.call(&request.service, call.encode_to_vec().into(), deadline).await;
                reply.map(read_value)
            }
        };
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(PoolError::Timeout) => Outcome::Timeout,
            Err(error) => Outcome::Failed(error.to_string()),
        };
        measure.end(&outcome);
        match outcome {
            _ if !self.is_heeded.load(Ordering::Relaxed) => {}
            Outcome::Ok(_) => self.handle.tell(Event::Reply(request.id, outcome)),
            // The tick decides that for itself.
            Outcome::Timeout => telemetry::fail(&Span::current(), "no answer came in time"),
            Outcome::Failed(why) => {
                let why: String = why.chars().take(MAX_REASON_CHARS).collect();
                telemetry::fail(&Span::current(), &why);
                self.handle.tell(Event::Reply(request.id, Outcome::Failed(why)));
            }
        }
    }

    /// A scene goes on the bus when an APE first misses it, so also after the broker has lost it.
    async fn ask_ape(
        &self,
        question: &Question,
        scenery: &Scenery,
        deadline: Instant,
    ) -> Result<Bytes, PoolError> {
        let (service, payload) = (question.query.service(), Bytes::from(encode_question(question)));
        let asked = Instant::now();
        match self.pool.call(service.name(), payload.clone(), deadline).await {
            Err(PoolError::Refused(refusal)) if refusal.status().code() == Code::NotFound => {
                self.publish(scenery, asked).await.map_err(PoolError::Bus)?;
                self.pool.call(service.name(), payload, deadline).await
            }
            reply => reply,
        }
    }

    async fn publish(&self, scenery: &Scenery, missed: Instant) -> dramaturg_bus::Result<()> {
        let mut published = self.published.lock().await;
        if *published <= missed {
            let bytes = Bytes::from_owner(scenery.bytes().clone());
            scene_store(self.handle.bus()).await?.put(scenery.hash(), bytes).await?;
            *published = Instant::now();
        }
        Ok(())
    }
}

fn unreadable(why: impl std::fmt::Display) -> Outcome {
    Outcome::Failed(format!("the answer cannot be read: {why}"))
}

fn read_value(reply: Bytes) -> Outcome {
    match v1::CallResponse::decode(reply).map(|it| it.value.map(Value::try_from).transpose()) {
        Ok(Ok(value)) => Outcome::Ok(value),
        Ok(Err(malformed)) => unreadable(malformed),
        Err(undecodable) => unreadable(undecodable),
    }
}

fn read_verdict(reply: Bytes) -> Outcome {
    match v1::JudgeResponse::decode(reply).map(Verdict::try_from) {
        Ok(Ok(verdict)) => Some(verdict.into_value()).filter(Value::is_within_limits).map_or_else(
            || unreadable("it is more than a value can hold"),
            |it| Outcome::Ok(Some(it)),
        ),
        Ok(Err(malformed)) => unreadable(malformed),
        Err(undecodable) => unreadable(undecodable),
    }
}
