//! Bridges within `run`, and `serve bridge`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use dramaturg_bridge::{Bridge, Config, Report};
use dramaturg_bus::Bus;
use dramaturg_devices::{DEFAULT_BRIDGE, Devices};
use dramaturg_engine::Show;
use dramaturg_service::discover;
use dramaturg_service::telemetry::Telemetry;
use dramaturg_story::Reporter;
use tokio::sync::watch;

use super::{Mocks, Room};
use crate::failure::Failure;
use crate::lab::{Listening, Member};
use crate::printer::Printer;
use crate::runtime::runtime;
use crate::signals::Signals;
use crate::{bus, load};

const DISCOVERY: Duration = Duration::from_millis(200);

/// Some of a show's bridges, in this process.
pub struct Bridges {
    running: Vec<Bridge>,
    /// Those that have devices.
    pub names: Vec<String>,
    edits: watch::Sender<Arc<Devices>>,
}

/// Which of a show's bridges a process has.
pub enum Share<'a> {
    All,
    /// The default one, unless the bus has that already.
    Unserved,
    Only(&'a str),
    None,
}

impl Bridges {
    pub async fn open(
        bus: &Bus,
        show: &Show,
        (room, mocks): (&Room, &Mocks),
        share: Share<'_>,
        reporter: &Reporter,
    ) -> Result<Bridges, Failure> {
        let devices = room.devices(show)?;
        let mocks = mocks.among(show)?;
        let needed: BTreeSet<&str> = devices.iter().map(|(_, device)| &*device.bridge).collect();
        // The default one is there for an edit that adds the first device.
        let names = match share {
            Share::All => needed.iter().copied().chain([DEFAULT_BRIDGE]).collect(),
            Share::None => BTreeSet::new(),
            Share::Unserved if !devices.is_empty() && is_served(bus, show).await => BTreeSet::new(),
            Share::Unserved => [DEFAULT_BRIDGE].into(),
            Share::Only(name) if needed.contains(name) => [name].into(),
            // A lab has one whatever its show.
            Share::Only(DEFAULT_BRIDGE) if devices.is_empty() => {
                reporter.info("this show has no devices");
                [DEFAULT_BRIDGE].into()
            }
            Share::Only(name) => {
                return Err(Failure::bad_input(format!(
                    "no device of this show has the bridge {name:?}"
                )));
            }
        };
        if let Some((_, device)) =
            devices.iter().find(|(_, it)| mocks.contains(&it.name) && !names.contains(&*it.bridge))
        {
            reporter.warn(format!(
                "{} has its bridge elsewhere, and can be mocked only there",
                device.name
            ));
        }
        let (edits, mut running) = (watch::Sender::new(devices.clone()), Vec::new());
        for &name in &names {
            let reporter = reporter.clone();
            let config = Config {
                bus: bus.clone(),
                show: show.name().into(),
                name: name.into(),
                devices: edits.subscribe(),
                mocks: mocks.clone(),
                report: Box::new(move |report| match report {
                    Report::Info(text) => reporter.info(text),
                    Report::Warning(text) => reporter.warn(text),
                }),
            };
            running.push(Bridge::open(config).await.map_err(Failure::no)?);
        }
        let names = names.intersection(&needed).map(|&name| name.into()).collect();
        Ok(Bridges { running, names, edits })
    }

    pub fn join(&self) {
        self.running.iter().for_each(Bridge::join);
    }

    /// What to call with the show after each edit of it.
    pub fn editor(&self, room: &Room) -> impl Fn(&Show) + Send + use<> {
        let (edits, room) = (self.edits.clone(), room.clone());
        move |show| match room.devices(show) {
            Ok(devices) => _ = edits.send_replace(devices),
            Err(failure) => _ = failure.report(),
        }
    }

    pub async fn stop(self) {
        let stopping: Vec<_> = self.running.into_iter().map(Bridge::stop).collect();
        for stopped in stopping {
            stopped.await;
        }
    }
}

async fn is_served(bus: &Bus, show: &Show) -> bool {
    let bridges = discover(bus, Some("bridge"), DISCOVERY).await.unwrap_or_default();
    bridges.iter().any(|bridge| {
        let says = |key: &str, value: &str| bridge.metadata.get(key).is_some_and(|it| it == value);
        says("show", show.name()) && says("name", DEFAULT_BRIDGE)
    })
}

#[derive(clap::Args)]
pub struct ServeArgs {
    #[command(flatten)]
    member: Member,

    /// Serve the devices whose bridge= is this
    #[arg(long, env = "DRAMATURG_BRIDGE", value_name = "NAME", default_value = DEFAULT_BRIDGE)]
    bridge: String,

    #[command(flatten)]
    listening: Listening,

    #[command(flatten)]
    room: Room,

    #[command(flatten)]
    mocks: Mocks,
}

pub fn serve(args: &ServeArgs) -> Result<(), Failure> {
    let show = load::show(&args.member.show)?;
    let (runtime, printer) = (runtime()?, Printer::start(false).map_err(Failure::no)?);
    let served = runtime.block_on(async {
        let mut signals = Signals::listen().map_err(Failure::no)?;
        let _telemetry = Telemetry::start("bridge").map_err(Failure::bad_input)?;
        let listener = args.listening.bind().await?;
        let (bus, reporter) =
            (bus::wait_for(&args.member.bus, &mut signals).await?, printer.reporter());
        signals.heed(&bus, "bridge", Some(show.name())).await?;
        let (devices, share) = ((&args.room, &args.mocks), Share::Only(&args.bridge));
        let mut bridges = Bridges::open(&bus, &show, devices, share, &reporter).await?;
        bridges.join();
        reporter.info(format!("{} is at {}", args.bridge, listener.url()));
        crate::systemd::serving();
        let served = tokio::select! {
            () = listener.serve(dramaturg_bridge::site(), signals.next()) => Ok(()),
            () = bridges.running[0].ended() => Err(Failure::NO),
        };
        bridges.stop().await;
        served
    });
    runtime.shutdown_background();
    printer.finish();
    served
}
