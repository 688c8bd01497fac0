//! `dramaturg serve`: one service of a lab.

use std::path::PathBuf;
use std::time::Duration;

use dramaturg_ape::Scenery;

use crate::failure::Failure;
use crate::values::{memory, seconds};
use crate::{run, scene, worker};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    service: Service,
}

#[derive(clap::Subcommand)]
enum Service {
    /// The story engine. Unlike `run`, it stays up when its show stops, and can start it again
    Story(Box<run::Args>),
    /// The console, the stage and the operator's page, for a show that is on the bus
    Console(crate::console::ServeArgs),
    /// The bridge to a show's devices
    Bridge(crate::devices::ServeArgs),
    /// The audio engine, which plays a show's sound
    Sound(crate::sound::ServeArgs),
    /// An auxiliary physics engine: trajectories, lines of sight and paths. Start as many as you like
    Ape(ApeArgs),
    /// The causal engine, which works out what a show's laws make of its events
    Causal(worker::Args),
    /// The searches that keep stories whole
    Mediator(worker::Args),
    /// Envisions the states that shows' scenes can reach
    Qualitative(worker::Args),
    /// The narrative planner: plots and repairs. Start as many as you like
    Planner(PlannerArgs),
}

#[derive(clap::Args)]
struct PlannerArgs {
    #[command(flatten)]
    worker: worker::Args,

    /// The longest that one call may search
    #[arg(long, env = "DRAMATURG_TIMEOUT", value_name = "TIME")]
    #[arg(default_value = "60s", value_parser = seconds)]
    timeout: Duration,

    /// The most that one call's search may hold
    #[arg(long, env = "DRAMATURG_MEMORY", value_name = "SIZE")]
    #[arg(default_value = "1GiB", value_parser = memory)]
    memory: usize,
}

#[derive(clap::Args)]
struct ApeArgs {
    #[command(flatten)]
    worker: worker::Args,

    /// The services to offer
    #[arg(long, env = "DRAMATURG_PROVIDE", value_name = "SERVICES", value_delimiter = ',')]
    #[arg(default_value = "trajectory,los,path", value_parser = ape_service)]
    provide: Vec<dramaturg_ape::Service>,

    /// A glTF, GLB or OBJ file, in its own units, for calls that name no show's scene
    #[arg(long, env = "DRAMATURG_SCENE", value_name = "FILE")]
    scene: Option<PathBuf>,
}

fn ape_service(name: &str) -> Result<dramaturg_ape::Service, &'static str> {
    dramaturg_ape::Service::named(&name.trim().to_lowercase())
        .ok_or("an APE provides trajectory, los and path")
}

pub fn run(args: &Args) -> Result<(), Failure> {
    match &args.service {
        Service::Bridge(args) => crate::devices::serve(args),
        Service::Console(args) => crate::console::serve(args),
        Service::Sound(args) => crate::sound::serve(args),
        Service::Story(args) => run::perform(args, true),
        Service::Causal(worker) => worker::serve(worker, "causal", async |_, threads| {
            Ok(dramaturg_causal::offering(threads))
        }),
        Service::Planner(PlannerArgs { worker, timeout, memory }) => {
            let limits = dramaturg_planner::Limits { time: *timeout, memory: *memory };
            worker::serve(worker, "planner", async |_, threads| {
                Ok(dramaturg_planner::offering(&threads, limits))
            })
        }
        Service::Qualitative(args) => worker::serve(args, "qualitative", async |_, threads| {
            Ok(dramaturg_qualitative_service::offering(threads))
        }),
        Service::Mediator(args) => worker::serve(args, "mediator", async |_, threads| {
            Ok(dramaturg_mediator::offering(threads))
        }),
        Service::Ape(ApeArgs { worker, provide, scene }) => {
            let model = scene.as_deref().map(scene::read).transpose()?;
            let scenery = Scenery::of(&model.unwrap_or_default());
            worker::serve(worker, "ape", async |bus, threads| {
                Ok(dramaturg_ape_service::offering(bus, threads, provide, scenery))
            })
        }
    }
}
