//! `dramaturg run`: a show in real time.

mod flags;
mod from;
mod watch;

use std::time::{Duration, Instant};

use dramaturg_ape::{Model, Scenery, Service};
use dramaturg_bus::Bus;
use dramaturg_live::Ending;
use dramaturg_service::telemetry::Telemetry;
use dramaturg_service::{Offering, Threads, Worker};
use dramaturg_story::{Alerts, Handle, Reporter, StartError, Story};
pub use flags::Args;

use crate::bus;
use crate::devices::{Bridges, Share};
use crate::failure::Failure;
use crate::load;
use crate::printer::Printer;
use crate::runtime::runtime;
use crate::signals::Signals;
use crate::sound::{Playing, Rooms};

pub fn run(args: &Args) -> Result<(), Failure> {
    perform(args, false)
}

/// With `as_service`, a show that has stopped stays up, to be started again.
pub fn perform(args: &Args, as_service: bool) -> Result<(), Failure> {
    let show = load::show(&args.show);
    let runtime = runtime()?;
    let printer = Printer::start(args.json).map_err(Failure::no)?;
    let (mut reporter, mut alerts) = (printer.reporter(), None);
    if let Some(webhook) = args.alert.clone() {
        let path = args.show.to_string_lossy();
        let name = show.as_ref().map_or(&*path, |show| show.name());
        let started = runtime.block_on(async { Alerts::start(webhook, name, &reporter) });
        (alerts, reporter) = (Some(started.0), started.1);
    }
    let ending = runtime.block_on(async {
        let show = show?;
        // Before the address is printed, so that a signal sent on seeing it is not fatal.
        let mut signals = Signals::listen().map_err(Failure::no)?;
        let _telemetry = Telemetry::start("story").map_err(Failure::bad_input)?;
        let bus = match &args.bus {
            Some(url) if as_service => bus::wait_for(url, &mut signals).await?,
            Some(url) => bus::connect(url).await?,
            None => own_bus().await?,
        };
        signals.heed(&bus, "story", Some(show.name())).await?;
        let mut config = args.config(&show, bus.clone(), as_service)?;
        if let Some(place) = &args.from {
            from::prepare(place, (&show, &args.show), &mut config)?;
        }
        let share = match args.bus {
            _ if as_service => Share::None,
            Some(_) => Share::Unserved,
            None => Share::All,
        };
        let bridges =
            Bridges::open(&bus, &show, (&args.room, &args.mocks), share, &reporter).await?;
        // A bridge comes whether or not its devices do, and must not miss the first commands.
        config.live.wait_for.extend_from_slice(&bridges.names);
        let mut rooms = Rooms::default();
        let performance = async {
            let playing = Playing { show: &show, path: &args.show, flags: &args.sound, bus: &bus };
            // In a lab, the story engine has only the rooms that it is told to have.
            rooms = playing.start(!as_service, |room| args.mocks.has(room), &reporter).await?;
            config.live.wait_for.extend(rooms.joining());
            let story =
                Story::start(show.clone(), config, reporter.clone()).await.map_err(failure)?;
            bridges.join();
            if args.watch {
                let (devices, sound) = (bridges.editor(&args.room), rooms.editor());
                let edit = move |show: &_| {
                    devices(show);
                    sound(show);
                };
                watch::start(load::Folder::of(&args.show)?, show, story.handle(), edit)
                    .map_err(Failure::no)?;
            }
            let handle = story.handle();
            crate::systemd::ready(move || {
                let handle = handle.clone();
                async move { handle.leads().await.is_some() }
            });
            let stopped = stop(&mut signals, story.handle(), args.standby, &reporter);
            tokio::select! {
                () = stopped => Err(Failure::no("told again to stop")),
                ending = story.ended() => ending.transpose().map_err(failure),
            }
        };
        let ending = performance.await;
        tokio::join!(bridges.stop(), rooms.stop());
        ending
    });
    let ending = ending.and_then(verdict);
    if let Some(alerts) = alerts {
        runtime.block_on(alerts.finish(ending.as_ref().err().and_then(Failure::reason)));
    }
    runtime.shutdown_background();
    printer.finish();
    ending
}

fn verdict(ending: Option<Ending>) -> Result<(), Failure> {
    match ending {
        Some(Ending::Stopped | Ending::Left) => Ok(()),
        Some(Ending::Deposed) => Err(Failure::no("another engine has taken over the journal")),
        Some(Ending::Died(tick)) => Err(Failure::no(format!("the engine died in tick {tick}"))),
        None => Err(Failure::no("the engine died")),
    }
}

/// A bus within this process, with the services that a lab would have.
async fn own_bus() -> Result<Bus, Failure> {
    let (bus, empty) = (Bus::in_process(), Scenery::of(&Model::default()));
    let offerings = [
        dramaturg_ape_service::offering(&bus, Threads::new(None), &Service::ALL, empty),
        dramaturg_causal::offering(Threads::new(None)),
        dramaturg_mediator::offering(Threads::new(None)),
    ];
    for Offering { identity, jobs, .. } in offerings {
        let worker = Worker::announce(&bus, identity, jobs).await.map_err(Failure::no)?;
        tokio::spawn(worker.work(std::future::pending()));
    }
    Ok(bus)
}

fn failure(error: StartError) -> Failure {
    match error {
        StartError::Bus(_) | StartError::Replica(_) => Failure::no_answer(error),
        _ => Failure::bad_input(error),
    }
}

/// Stops the show in order at the first signal, and returns at a second.
async fn stop(signals: &mut Signals, show: Handle, may_leave: bool, reporter: &Reporter) {
    signals.next().await;
    reporter.info("stopping");
    if may_leave && !signals.is_ordered {
        tokio::spawn(async move { show.retire().await });
    } else {
        show.shut_down();
    }
    // One Ctrl-C can arrive twice, from the terminal and from a wrapper that passes it on.
    let first = Instant::now();
    while first.elapsed() < Duration::from_secs(1) {
        signals.next().await;
    }
}
