//! Turns the causes that the engine records into traces.
//!
//! A trace begins at a signal from outside, or at a request that no traced signal led to. Whatever
//! names a traced cause joins that trace. None of this is story state: it is not journaled or hashed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dramaturg_engine::{CauseId, CommandId, Input, Request, RequestId, Tick};
use dramaturg_live::Observed;
use dramaturg_service::telemetry::{Telemetry, Trace};
use tracing::{Span, info_span};

/// A span costs the tick a few microseconds. What is beyond this in one tick is not traced.
const SPANS_IN_A_TICK: usize = 256;

/// Agents can answer each other for ever. A trace ends this many causes from its root.
const MAX_DEPTH: u8 = 64;

/// How many causes, open requests and commands are remembered; the oldest are forgotten first.
const REMEMBERED: usize = 8192;
const EXPECTED: usize = 256;

#[derive(Clone)]
struct Node {
    trace: Trace,
    depth: u8,
}

fn remember<K: Ord, V>(map: &mut BTreeMap<K, V>, key: K, value: V) {
    map.insert(key, value);
    if map.len() > REMEMBERED {
        map.pop_first();
    }
}

/// The trace context that passes between the links and the conductor, beside their messages.
#[derive(Clone, Default)]
pub(crate) struct Crossing(Arc<Mutex<Crossed>>);

#[derive(Default)]
struct Crossed {
    /// Signals that came with a trace of their sender's, and have not been acted on.
    expected: VecDeque<(Input, Trace)>,
    commands: BTreeMap<CommandId, Trace>,
}

impl Crossing {
    fn lock(&self) -> MutexGuard<'_, Crossed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn expect(&self, input: &Input, parent: Option<Trace>) {
        if let (Some(parent), Input::Signal { .. }, true) = (parent, input, Telemetry::is_on()) {
            let expected = &mut self.lock().expected;
            expected.drain(..expected.len().saturating_sub(EXPECTED));
            expected.push_back((input.clone(), parent));
        }
    }

    fn parent_of(&self, input: &Input) -> Option<Trace> {
        let expected = &mut self.lock().expected;
        let at = expected.iter().position(|(other, _)| other == input)?;
        expected.remove(at).map(|(_, parent)| parent)
    }

    pub fn traceparent(&self, command: CommandId) -> String {
        self.lock().commands.get(&command).map(Trace::traceparent).unwrap_or_default()
    }
}

pub(crate) struct Tracer {
    crossing: Crossing,
    causes: BTreeMap<CauseId, Node>,
    /// Each with the span of its command, if a client is to finish it.
    requests: BTreeMap<RequestId, (Node, Option<Span>)>,
    /// Inputs and commands, whose spans end when their tick is committed.
    uncommitted: BTreeMap<Tick, Vec<Span>>,
    spans_left: usize,
}

impl Tracer {
    pub fn new(crossing: Crossing) -> Self {
        let (causes, requests, uncommitted) = Default::default();
        Tracer { crossing, causes, requests, uncommitted, spans_left: 0 }
    }

    fn open(&mut self, parent: Option<&Node>, span: impl FnOnce() -> Span) -> Option<(Node, Span)> {
        let depth =
            Some(parent.map_or(0, |parent| parent.depth + 1)).filter(|&it| it <= MAX_DEPTH)?;
        self.spans_left = self.spans_left.checked_sub(1)?;
        let span = Trace::adopt(parent.map(|parent| &parent.trace), span());
        Some((Node { trace: Trace::of(&span)?, depth }, span))
    }

    fn cause(&self, cause: Option<CauseId>) -> Option<Node> {
        self.causes.get(&cause?).cloned()
    }

    pub fn observe(&mut self, Observed { tick, inputs, signals, commands }: Observed) {
        self.spans_left = SPANS_IN_A_TICK;
        let mut uncommitted = Vec::new();
        for (input, index) in inputs.iter().zip(0..) {
            let node = self.input(tick, input, &mut uncommitted);
            node.into_iter()
                .for_each(|node| remember(&mut self.causes, CauseId { tick, index }, node));
        }
        for signal in signals {
            let Some(parent) = self.cause(signal.cause) else { continue };
            let (name, from, to) =
                (format!("signal {}", signal.signal), &*signal.sender, &*signal.to);
            let span = || info_span!("signal", otel.name = name, tick = tick.0 as i64, from, to);
            if let Some((node, _)) = self.open(Some(&parent), span) {
                remember(&mut self.causes, signal.id, node);
            }
        }
        for command in commands {
            let Some(parent) = self.cause(command.cause) else { continue };
            let (name, agent, text) =
                (format!("command {}", command.kind), &*command.agent, &command.text);
            let span = || {
                let text = format!("{text:.256}");
                info_span!(
                    "command",
                    otel.name = name,
                    otel.kind = "producer",
                    tick = tick.0 as i64,
                    agent,
                    text
                )
            };
            let Some((node, span)) = self.open(Some(&parent), span) else { continue };
            remember(&mut self.crossing.lock().commands, command.id, node.trace.clone());
            match command.done {
                Some(request) => remember(&mut self.requests, request, (node, Some(span))),
                None => uncommitted.push(span),
            }
        }
        if !uncommitted.is_empty() {
            remember(&mut self.uncommitted, tick, uncommitted);
        }
    }

    fn input(&mut self, tick: Tick, input: &Input, uncommitted: &mut Vec<Span>) -> Option<Node> {
        let tick = tick.0 as i64;
        match input {
            Input::Signal { to, signal, .. } => {
                let parent = self.crossing.parent_of(input).map(|trace| Node { trace, depth: 0 });
                let (name, to) = (format!("input {signal}"), to.as_deref().unwrap_or("SYSTEM"));
                let span = || info_span!("input", otel.name = name, otel.kind = "server", tick, to);
                let (node, span) = self.open(parent.as_ref(), span)?;
                uncommitted.push(span);
                Some(node)
            }
            Input::Reply { request, outcome } => match self.requests.remove(request)? {
                (node, None) => Some(node),
                (node, Some(_command)) => {
                    let span = || info_span!("acknowledgement", tick, outcome = outcome.status());
                    self.open(Some(&node), span).map(|(node, _)| node)
                }
            },
            _ => None,
        }
    }

    /// The span of a request of the tick that was last observed.
    pub fn request(&mut self, request: &Request) -> Span {
        let name = format!("request {}", request.service);
        let span = || info_span!("request", otel.name = name, otel.kind = "client");
        // A chain that has grown too long for its trace begins another.
        let parent = self.cause(request.cause).filter(|parent| parent.depth < MAX_DEPTH);
        let Some((node, span)) = self.open(parent.as_ref(), span) else { return Span::none() };
        remember(&mut self.requests, request.id, (node, None));
        span
    }

    pub fn committed(&mut self, tick: Tick) {
        self.uncommitted.retain(|&other, _| other > tick);
    }
}
