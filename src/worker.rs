//! What the stateless services of `serve` share: their flags, and a life from start to drain.

use std::num::NonZeroUsize;

use dramaturg_bus::Bus;
use dramaturg_service::telemetry::Telemetry;
use dramaturg_service::{Offering, Threads, Worker};

use crate::bus;
use crate::failure::Failure;
use crate::lab::Listening;
use crate::runtime::runtime;
use crate::signals::Signals;

#[derive(clap::Args)]
#[group(id = "worker")]
pub struct Args {
    /// Take calls on a NATS server too, such as nats://127.0.0.1:4222
    #[arg(long, env = "DRAMATURG_BUS", value_name = "URL", hide_env_values = true)]
    bus: Option<String>,

    #[command(flatten)]
    listening: Listening,

    /// How many calls to work on at once [default: one for each core]
    #[arg(long, env = "DRAMATURG_THREADS", value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// Serves what `offering` makes until Ctrl-C or SIGTERM, and then finishes the calls in hand.
pub fn serve(
    args: &Args,
    name: &str,
    offering: impl AsyncFnOnce(&Bus, Threads) -> Result<Offering, Failure>,
) -> Result<(), Failure> {
    let runtime = runtime()?;
    let served = runtime.block_on(async {
        let mut signals = Signals::listen().map_err(Failure::no)?;
        let _telemetry = Telemetry::start(name).map_err(Failure::bad_input)?;
        let listener = args.listening.bind().await?;
        let bus = match &args.bus {
            Some(url) => bus::wait_for(url, &mut signals).await?,
            None => Bus::in_process(),
        };
        signals.heed(&bus, name, None).await?;
        let Offering { identity, jobs, site } = offering(&bus, Threads::new(args.threads)).await?;
        let identity = identity.with("grpc", &listener.address().to_string());
        let worker = Worker::announce(&bus, identity, jobs).await.map_err(Failure::no_answer)?;
        eprintln!("{name} {} is at {}", worker.id(), listener.url());
        crate::systemd::serving();
        listener.serve(site, worker.work(signals.next())).await;
        Ok(())
    });
    runtime.shutdown_background();
    served
}
