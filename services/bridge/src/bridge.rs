//! A rack that is a client of a show.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, thread};

use dramaturg_bus::Bus;
use dramaturg_client::{Client, Event};
use dramaturg_devices::{Action, DeviceId, Devices, Health, Phase};
use dramaturg_engine::{CommandId, Input};
use dramaturg_service::metrics::{self, IntCounterVec, IntGaugeVec};
use dramaturg_service::telemetry::{self, Trace};
use dramaturg_service::{Identity, Service, Site};
use dramaturg_wire::v1;
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, interval, sleep};
use tracing::Span;

use crate::{News, Rack};

/// How long a start waits for devices, so that those that are there are online in the first tick.
const SETTLE: Duration = Duration::from_millis(250);

/// Time to take the commands that a show gave as it stopped.
const LAST_WORDS: Duration = Duration::from_millis(100);

const MEASURE_EVERY: Duration = Duration::from_secs(1);

/// A show that refuses an input will refuse the next one from the same fader too.
const WARN_EVERY: Duration = Duration::from_secs(10);

pub enum Report {
    Info(String),
    Warning(String),
}

pub struct Config {
    pub bus: Bus,
    pub show: String,
    /// It serves the devices whose `bridge=` is this, and starts afresh whenever they change.
    pub name: String,
    pub devices: watch::Receiver<Arc<Devices>>,
    pub mocks: BTreeSet<String>,
    /// It is called on the bridge's thread, so it must never wait.
    pub report: Box<dyn Fn(Report) + Send>,
}

/// A running bridge.
pub struct Bridge {
    /// Whether it may join the show. It stops when this is dropped.
    may_join: watch::Sender<bool>,
    /// It closes when the thread ends.
    alive: watch::Receiver<()>,
}

impl Bridge {
    /// Returns once its ports are open. What they hear is kept until it joins.
    pub async fn open(config: Config) -> io::Result<Bridge> {
        let ((may_join, orders), (opened, is_open)) = (watch::channel(false), oneshot::channel());
        let (living, alive) = watch::channel(());
        thread::Builder::new().name("bridge".into()).spawn(move || {
            let _living = living;
            crate::block_on(serve(config, orders, opened))
        })?;
        is_open.await.map_err(|_| io::Error::other("the bridge could not start"))?;
        Ok(Bridge { may_join, alive })
    }

    /// Starts to look for the show.
    pub fn join(&self) {
        self.may_join.send_replace(true);
    }

    /// Waits until it has ended by itself, as it does if the show dismisses it.
    pub async fn ended(&mut self) {
        _ = self.alive.changed().await;
    }

    /// Starts to put each device in its safe state. What this gives waits until that is done.
    pub fn stop(self) -> impl Future<Output = ()> {
        let mut alive = self.alive;
        async move { _ = alive.changed().await }
    }
}

/// What a bridge's listener serves: only health and metrics.
pub fn site() -> Site {
    Site::new(
        tonic::service::Routes::default(),
        "grpc.health.v1.Health",
        dramaturg_wire::DESCRIPTORS,
    )
}

async fn serve(mut config: Config, mut orders: watch::Receiver<bool>, opened: oneshot::Sender<()>) {
    let (mut opened, mut edits) = (Some(opened), config.devices.clone());
    loop {
        let own = |all: &Devices| Arc::new(all.only(|device| device.bridge == config.name));
        let devices = own(&config.devices.borrow_and_update());
        let title = format!("Dramaturg: {}", config.show);
        let mut rack = Rack::open(&devices, &title, |device| config.mocks.contains(&device.name));
        rack.settle(SETTLE).await;
        _ = opened.take().map(|opened| opened.send(()));
        if orders.wait_for(|may_join| *may_join).await.is_err() {
            return rack.close().await;
        }

        let client = Client::join(config.bus.clone(), &config.show, &config.name, &["sfx"]);
        let (known, spans, quiet_until) = (BTreeMap::new(), BTreeMap::new(), Instant::now());
        let mut session =
            Session { config: &config, devices: &devices, rack, client, known, spans, quiet_until };
        let edited = async {
            if edits.wait_for(|all| own(all) != devices).await.is_err() {
                std::future::pending().await
            }
        };
        let stopped = async {
            _ = orders.wait_for(|_| false).await;
            sleep(if devices.is_empty() { Duration::ZERO } else { LAST_WORDS }).await;
        };
        let (is_edited, dismissal) = tokio::select! {
            why = session.run(), if !devices.is_empty() => (false, Some(why)),
            () = edited => (true, None),
            () = stopped => (false, None),
        };
        let Session { mut rack, client, .. } = session;
        // A bridge that has been replaced must not undo what the new one does.
        match dismissal {
            Some(why) => {
                (config.report)(Report::Warning(format!("{} has stopped: {why}", config.name)))
            }
            None if devices.is_empty() => {}
            None => rack.rest().await,
        }
        tokio::join!(rack.close(), client.leave());
        if !is_edited {
            return;
        }
    }
}

struct Session<'a> {
    config: &'a Config,
    devices: &'a Devices,
    rack: Rack,
    client: Client,
    /// Whether each device was online, when that was last known.
    known: BTreeMap<DeviceId, bool>,
    /// The unfinished commands that are part of a trace.
    spans: BTreeMap<CommandId, Span>,
    quiet_until: Instant,
}

impl Session<'_> {
    /// Ends only if the show dismisses it.
    async fn run(&mut self) -> String {
        let Config { bus, show, name, .. } = self.config;
        let identity = Identity::new("bridge", "Drives a show's devices")
            .with("show", show)
            .with("name", name);
        let _service = Service::announce(bus, identity).await;
        let mut measuring = interval(MEASURE_EVERY);
        loop {
            while let Some(news) = self.rack.try_next() {
                self.pass_on(news);
            }
            tokio::select! {
                news = self.rack.next() => self.pass_on(news),
                _ = measuring.tick() => self.measure(),
                first = self.client.next() => {
                    let mut event = Some(first);
                    while let Some(next) = event {
                        if let Event::Dismissed(why) = next {
                            return why;
                        }
                        self.obey(next);
                        event = self.client.try_next();
                    }
                }
            }
        }
    }

    fn obey(&mut self, event: Event) {
        match event {
            Event::Reset => self.rack.reset(),
            Event::Command(command) => {
                let id = command.id.unwrap_or_default().into();
                if let Some(trace) = Trace::from_traceparent(&command.traceparent) {
                    let span = tracing::info_span!("device", name = command.words.first());
                    self.spans.insert(id, Trace::adopt(Some(&trace), span));
                }
                self.rack.command(id, &command.words);
            }
            Event::Phase(v1::Phase::Running) => self.rack.phase(Phase::Running),
            Event::Phase(v1::Phase::Paused) => self.rack.phase(Phase::Paused),
            Event::Phase(_) => self.rack.phase(Phase::Idle),
            Event::Refused(why) => {
                self.warn(format!("the show cannot take a device's input: {why}"))
            }
            Event::Lost | Event::Dismissed(_) => {}
        }
    }

    fn pass_on(&mut self, news: News) {
        let News::Action(action) = news else { return };
        let report = &self.config.report;
        match action {
            Action::Input(device, input) => {
                let name = &self.devices[device].name;
                // Levels and poses come all the time, and begin no trace.
                let span = match input {
                    Input::Signal { .. } => tracing::info_span!("sensor", name = name.as_str()),
                    _ => Span::none(),
                };
                let trace = Trace::of(&span).map(|it| it.traceparent()).unwrap_or_default();
                if sent(input).is_some_and(|input| self.client.send_traced(input, trace).is_err()) {
                    self.warn(format!(
                        "{name}: dropped an input, since too many are waiting for the show"
                    ));
                }
            }
            Action::Finish(id, result) => {
                if let (Some(span), Err(why)) = (self.spans.remove(&id), &result) {
                    telemetry::fail(&span, why);
                }
                self.client.finish(v1::CommandId { tick: id.tick.0, index: id.index }, result);
            }
            Action::Presence(device) => {
                let (name, fault) = (&self.devices[device].name, &self.rack.health(device).fault);
                self.client.set_online(name, fault.is_none());
                if fault.as_deref() == Some(Health::STARTING) {
                    return;
                }
                // A device that is not there at the start is usual, away from the venue.
                report(match (self.known.insert(device, fault.is_none()), fault) {
                    (None, Some(why)) => Report::Info(format!("{name} is offline: {why}")),
                    (Some(true), Some(why)) => {
                        Report::Warning(format!("{name} has gone offline: {why}"))
                    }
                    (Some(false), None) => Report::Info(format!("{name} is online")),
                    _ => return,
                });
            }
            Action::Warning(device, text) => {
                report(Report::Warning(format!("{}: {text}", self.devices[device].name)));
            }
            Action::Abandoned => {
                report(Report::Info(
                    "the show is not there, so devices take their safe states".into(),
                ));
                self.client.catch_up();
            }
            Action::Write(..) | Action::Frame(..) => {}
        }
    }

    fn warn(&mut self, text: String) {
        if self.quiet_until <= Instant::now() {
            self.quiet_until = Instant::now() + WARN_EVERY;
            (self.config.report)(Report::Warning(text));
        }
    }

    fn measure(&self) {
        static DEVICES: LazyLock<IntGaugeVec> = LazyLock::new(|| {
            metrics::gauges("devices", "Devices, online or offline.", &["bridge", "state"])
        });
        static MESSAGES: LazyLock<IntCounterVec> = LazyLock::new(|| {
            let help = "Messages to and from devices: sent, received, or dropped as garbage.";
            metrics::counters("device_messages_total", help, &["bridge", "kind"])
        });
        let name = self.config.name.as_str();
        let all = || self.devices.iter().map(|(id, _)| self.rack.health(id));
        for (state, is_online) in [("online", true), ("offline", false)] {
            let count = all().filter(|health| health.fault.is_none() == is_online).count();
            DEVICES.with_label_values(&[name, state]).set(count as i64);
        }
        let totals =
            all().fold([0; 3], |[a, b, c], it| [a + it.sent, b + it.received, c + it.garbage]);
        for (kind, total) in ["sent", "received", "garbage"].into_iter().zip(totals) {
            metrics::raise_to(&MESSAGES.with_label_values(&[name, kind]), total);
        }
    }
}

/// A board makes no other kinds.
fn sent(input: Input) -> Option<v1::input::Kind> {
    use v1::input::Kind;
    Some(match input {
        Input::Signal { to, signal, args } => {
            let args = args.iter().map(Into::into).collect();
            Kind::Signal(v1::Signal { to: to.unwrap_or_default(), name: signal, args })
        }
        Input::Set { agent, variable, value } => {
            Kind::Set(v1::SetVariable { agent, variable, value: Some((&value).into()) })
        }
        Input::Pose { agent, pose } => Kind::Pose(v1::Pose::partial(agent, &pose)),
        _ => return None,
    })
}
