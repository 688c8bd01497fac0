//! The thread that owns the live show, and keeps its time.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use dramaturg_delivery::{FromClient, Item, LinkId, ToClient};
use dramaturg_engine::{Input, Outcome, Request, RequestId, Show};
use dramaturg_journal::{AppendError, Checksum, Durability, Source, UnixMs};
use dramaturg_live::{CallError, Effect, Ending, Live, Now, Released};
use dramaturg_wire::v1;
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{OwnedSemaphorePermit, mpsc, oneshot};

use crate::Reporter;
use crate::asker::Asker;
use crate::metrics::Meter;
use crate::poses::Sampler;
use crate::storage::Storage;
use crate::tracer::Tracer;

/// Events taken in a row before the clock is looked at again.
const EVENTS_IN_A_ROW: usize = 64;

/// Links are served at once when there is news, and otherwise this often.
const SERVE_EVERY: Duration = Duration::from_millis(20);

/// How soon a link that had no room is tried again, if no tick comes first.
const FULL_LINK_RETRY: Duration = Duration::from_millis(5);

/// How long clients have to take their last messages.
const FAREWELL: Duration = Duration::from_secs(1);

pub(crate) type Answer = oneshot::Sender<Result<v1::SendResponse, CallError>>;

/// Something quick to do with the show between two ticks.
type Visit = Box<dyn FnOnce(&mut Live, Now) + Send>;

pub(crate) enum Event {
    Opened(LinkId, mpsc::Sender<ToClient>),
    Message(LinkId, FromClient, OwnedSemaphorePermit),
    Closed(LinkId),
    Send {
        source: Source,
        input: Input,
        bytes: usize,
        answer: Answer,
        permit: OwnedSemaphorePermit,
    },
    Visit(Visit, OwnedSemaphorePermit),
    Reply(RequestId, Outcome),
    Services(Vec<String>),
    Reload(Arc<Show>),
    ShutDown,
    /// Ends at once, and leaves the show to a standby.
    Leave,
    /// Asks whether it leads. Any answer is a sign of health.
    Ping(oneshot::Sender<bool>),
    Appended(Result<(), AppendError>),
    Checkpointed(Option<Checksum>),
}

pub(crate) fn now() -> Now {
    Now { instant: Instant::now(), wall: UnixMs(jiff::Timestamp::now().as_millisecond()) }
}

pub(crate) struct Conductor<'a> {
    live: Live,
    storage: Storage,
    sampler: &'a mut Sampler,
    reporter: Reporter,
    asker: Asker,
    tracer: Tracer,
    meter: Meter,
    /// Those of the last tick, which are sent together.
    requests: Vec<Request>,
    links: HashMap<LinkId, mpsc::Sender<ToClient>>,
    /// Those who wait to hear that their input has been committed.
    senders: HashMap<Source, Vec<Answer>>,
    /// When the links are next to be served, and whether one of them is waiting for room.
    serve_at: Instant,
    backed_up: bool,
    is_leaving: bool,
}

impl<'a> Conductor<'a> {
    pub fn new(
        live: Live,
        storage: Storage,
        sampler: &'a mut Sampler,
        reporter: Reporter,
        asker: Asker,
        tracer: Tracer,
    ) -> Self {
        let (links, senders, serve_at) = (HashMap::new(), HashMap::new(), Instant::now());
        Conductor {
            live,
            storage,
            sampler,
            reporter,
            asker,
            tracer,
            meter: Meter::new(),
            requests: Vec::new(),
            links,
            senders,
            serve_at,
            backed_up: false,
            is_leaving: false,
        }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> Ending {
        let mut ended = None;
        loop {
            self.advance();
            let now = now();
            self.meter.take_stock(now.instant, &self.live);
            if self.serve_at <= now.instant {
                self.serve_links(now);
            }
            self.sampler.sample(now.instant, &self.live);

            if let Some(ending) = self.is_leaving.then_some(Ending::Left).or(self.live.ending()) {
                let ended = *ended.get_or_insert(now.instant);
                if ending != Ending::Stopped || self.links.is_empty() || ended.elapsed() > FAREWELL
                {
                    self.storage.close();
                    return ending;
                }
            }
            let mut deadline = self.live.deadline(now);
            if self.backed_up || ended.is_some() {
                deadline = deadline.min(self.serve_at);
            }
            let first = events.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            for event in first.into_iter().chain(events.try_iter()).take(EVENTS_IN_A_ROW) {
                self.take(event);
            }
        }
    }

    /// Runs a tick if one is due, and does all that is waiting to be done.
    fn advance(&mut self) {
        let (began, due, tick) = (now(), self.live.tick_due(), self.live.engine().next_tick());
        self.live.advance(began);
        self.live.worked(began, began.instant.elapsed());
        while let Some(effect) = self.live.poll_effect(now()) {
            self.perform(effect);
        }
        if self.live.is_halted() {
            // They try again, and may find another engine.
            self.senders.clear();
        }
        let engine = self.live.engine();
        self.asker.ask(engine, std::mem::take(&mut self.requests), |it| self.tracer.request(it));
        if engine.next_tick() != tick {
            let lateness =
                due.map_or(Duration::ZERO, |due| began.instant.saturating_duration_since(due));
            self.meter.ticked(began.instant.elapsed(), lateness, engine.show().rate());
        }
    }

    fn take(&mut self, event: Event) {
        let now = now();
        if !matches!(
            event,
            Event::Message(_, FromClient::Input { .. }, _) | Event::Send { .. } | Event::Reply(..)
        ) {
            self.serve_at = now.instant;
        }
        match event {
            Event::Opened(link, outbox) => _ = self.links.insert(link, outbox),
            Event::Message(link, message, _permit) => {
                if self.links.contains_key(&link) {
                    if let FromClient::Input { item: Ok(Item::Input(input)), .. } = &message {
                        self.sampler.follow(&self.live, input);
                    }
                    self.live.receive(now, link, message);
                }
            }
            Event::Closed(link) => {
                self.links.remove(&link);
                self.live.closed(now, link);
            }
            Event::Send { source, input, bytes, answer, permit: _permit } => {
                match self.live.call(&source, input, bytes) {
                    Ok(()) => {
                        let waiting = self.senders.entry(source).or_default();
                        waiting.retain(|earlier| !earlier.is_closed());
                        waiting.push(answer);
                    }
                    Err(error) => _ = answer.send(Err(error)),
                }
            }
            Event::Visit(visit, _permit) => visit(&mut self.live, now),
            Event::Reply(request, outcome) => self.live.reply(request, outcome),
            Event::Services(names) => self.live.set_services(names),
            Event::Reload(show) => {
                self.asker.warm_up(&show);
                self.live.reload(now, show);
            }
            Event::ShutDown => self.live.shut_down(now),
            Event::Leave => self.is_leaving = true,
            Event::Ping(answer) => _ = answer.send(true),
            Event::Appended(result) => self.live.appended(now, result),
            Event::Checkpointed(hash) => self.live.checkpointed(now, hash),
        }
    }

    fn perform(&mut self, effect: Effect) {
        match effect {
            Effect::Append(append) => self.storage.append(append),
            Effect::Checkpoint(job) => self.storage.checkpoint(*job),
            Effect::Observed(observed) => self.tracer.observe(*observed),
            Effect::Ask(request) => self.requests.push(request),
            Effect::Released(tick) => self.release(*tick),
            Effect::Notice(notice) if notice.is_warning() => self.reporter.warn(notice),
            Effect::Notice(notice) => self.reporter.info(notice),
        }
    }

    fn release(&mut self, Released { output, rows, receipts, durability }: Released) {
        self.serve_at = Instant::now();
        self.tracer.committed(output.tick);
        let unjournaled = durability == Durability::Unjournaled;
        for answer in receipts.keys().filter_map(|source| self.senders.remove(source)).flatten() {
            // The sender may have given up.
            let _ = answer.send(Ok(v1::SendResponse { tick: output.tick.0, unjournaled }));
        }
        self.storage.keep(output.tick, &output.persisted, &rows);
        if !output.events.is_empty() {
            self.reporter.output(output);
        }
    }

    fn serve_links(&mut self, now: Now) {
        self.backed_up = false;
        self.links.retain(|&link, outbox| {
            loop {
                let room = match outbox.try_reserve() {
                    Ok(room) => room,
                    Err(TrySendError::Full(())) => {
                        self.backed_up = true;
                        return true;
                    }
                    // Its reader may have inputs still to hand in, and will then close it.
                    Err(TrySendError::Closed(())) => return true,
                };
                let Some(message) = self.live.poll_link(now, link) else { return true };
                let is_last = matches!(message, ToClient::Goodbye(..));
                room.send(message);
                if is_last {
                    self.live.closed(now, link);
                    return false;
                }
            }
        });
        self.serve_at = now.instant + if self.backed_up { FULL_LINK_RETRY } else { SERVE_EVERY };
    }
}
