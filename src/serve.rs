//! `dramaturg serve`: one service of a lab.

use std::path::PathBuf;

use dramaturg_ape::Scenery;

use crate::failure::Failure;
use crate::{run, scene, worker};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    service: Service,
}

#[derive(clap::Subcommand)]
enum Service {
    /// The story engine. Unlike `run`, it stays up when its show stops, and can start it again
    Story(run::Args),
    /// The bridge to a show's devices
    Bridge(crate::devices::ServeArgs),
    /// An auxiliary physics engine: trajectories, lines of sight and paths. Start as many as you like
    Ape(ApeArgs),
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
        Service::Story(args) => run::perform(args, true),
        Service::Ape(ApeArgs { worker, provide, scene }) => {
            let model = scene.as_deref().map(scene::read).transpose()?;
            let scenery = Scenery::of(&model.unwrap_or_default());
            worker::serve(worker, "ape", async |bus, threads| {
                Ok(dramaturg_ape_service::offering(bus, threads, provide, scenery))
            })
        }
    }
}
