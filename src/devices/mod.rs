//! `dramaturg devices`: the patch and what is online, what devices say, and a test of one output.

mod bridges;
mod listing;
mod traffic;
mod venue;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use bridges::{Bridges, ServeArgs, Share, serve};
use dramaturg_bridge::{News, Rack};
use dramaturg_devices::{Action, Devices, Phase};
use dramaturg_engine::{CommandId, Show};
use tokio::time::{interval, sleep};
use traffic::Traffic;
pub use venue::{Mocks, Room};

use crate::failure::Failure;
use crate::signals::Signals;
use crate::values::seconds;
use crate::{load, remote};

/// What devices are told is at the other end.
const TITLE: &str = "Dramaturg: a test";

/// Time for a connection on a local network, and for a device that speaks once a second.
const LOOK_FOR: Duration = Duration::from_millis(1500);

#[derive(clap::Args)]
pub struct Args {
    /// A show's file, or a folder with show.xml
    #[arg(env = "DRAMATURG_SHOW")]
    show: PathBuf,

    /// Print what devices say, and what the show would hear of it, until Ctrl-C. It sends nothing
    #[arg(long)]
    watch: bool,

    /// Give one command, such as "lamp set 50%". The device then goes to its safe state
    #[arg(long, value_name = "COMMAND", conflicts_with = "watch")]
    fire: Option<String>,

    /// How long to watch [default: until Ctrl-C], or to keep what was fired [default: 2s]
    #[arg(long = "for", value_name = "TIME", value_parser = seconds)]
    length: Option<Duration>,

    /// Print JSON lines
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,

    #[command(flatten)]
    room: Room,

    #[command(flatten, next_help_heading = "A running show, to ask what is online")]
    remote: remote::Flags,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let show = load::show(&args.show)?;
    let devices = args.room.devices(&show)?;
    let work = async {
        match &args.fire {
            Some(command) => fire(args, &devices, command).await,
            None if devices.is_empty() => {
                eprintln!("{} has no devices", show.name());
                Ok(())
            }
            None if args.watch => watch(args, &devices).await,
            None => list(args, &show, &devices).await,
        }
    };
    dramaturg_bridge::block_on(work).map_err(Failure::no)?
}

async fn list(args: &Args, show: &Show, devices: &Arc<Devices>) -> Result<(), Failure> {
    let remote = args.remote.reach(Some(show.name().into())).await?;
    // A running show has the ports, so they cannot be tried from here.
    let faults: Vec<_> = match remote.status(LOOK_FOR).await.filter(|it| it.show == show.name()) {
        Some(status) => {
            let is_offline = |name: &str| !status.devices.iter().any(|online| online == name);
            devices
                .names()
                .map(|name| is_offline(name).then(|| "the running show says so".into()))
                .collect()
        }
        None => {
            let mut rack = Rack::open(devices, TITLE, |_| false);
            rack.settle(LOOK_FOR).await;
            let faults = devices.iter().map(|(id, _)| rack.health(id).fault.clone()).collect();
            rack.close().await;
            faults
        }
    };
    listing::print(devices, &faults, args.json).map_err(Failure::writing)
}

async fn watch(args: &Args, devices: &Arc<Devices>) -> Result<(), Failure> {
    let mut signals = Signals::listen().map_err(Failure::no)?;
    let mut rack = Rack::open(devices, TITLE, |_| false);
    let traffic = Traffic::new(devices, args.json);
    let watched = tokio::select! {
        failed = attend(&mut rack, &traffic, |_| None) => failed,
        () = sleep(args.length.unwrap_or(Duration::MAX)) => Ok(()),
        () = signals.next() => Ok(()),
    };
    for (id, device) in devices.iter() {
        let health = rack.health(id);
        eprintln!(
            "{}: {} received, {} dropped as garbage",
            device.name, health.received, health.garbage
        );
    }
    rack.close().await;
    watched
}

async fn fire(args: &Args, all: &Devices, command: &str) -> Result<(), Failure> {
    let words = all.command(command).map_err(Failure::bad_input)?;
    let devices = Arc::new(all.only(|device| device.name == words[0]));
    let mut signals = Signals::listen().map_err(Failure::no)?;
    let mut rack = Rack::open(&devices, TITLE, |_| false);
    rack.settle(LOOK_FOR).await;
    rack.command(CommandId::default(), &words);
    let traffic = Traffic::new(&devices, args.json);
    let firing = async {
        let finished = |news: &News| match news {
            News::Action(Action::Finish(_, result)) => Some(result.clone().map_err(Failure::no)),
            _ => None,
        };
        attend(&mut rack, &traffic, finished).await?;
        tokio::select! {
            failed = attend(&mut rack, &traffic, |_| None) => failed,
            () = sleep(args.length.unwrap_or(Duration::from_secs(2))) => Ok(()),
        }
    };
    let fired = tokio::select! { fired = firing => fired, () = signals.next() => Ok(()) };
    rack.rest().await;
    rack.close().await;
    fired
}

/// Stands in for a show, and prints what happens until `ends` gives something.
async fn attend(
    rack: &mut Rack,
    traffic: &Traffic<'_>,
    ends: impl Fn(&News) -> Option<Result<(), Failure>>,
) -> Result<(), Failure> {
    rack.is_watched = true;
    let mut heartbeat = interval(Duration::from_millis(100));
    loop {
        rack.phase(Phase::Running);
        tokio::select! {
            _ = heartbeat.tick() => {}
            news = rack.next() => {
                traffic.print(rack, &news).map_err(Failure::writing)?;
                if let Some(end) = ends(&news) {
                    return end;
                }
            }
        }
    }
}
