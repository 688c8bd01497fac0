//! `dramaturg serve`: one service of a lab.

use crate::failure::Failure;
use crate::run;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    service: Service,
}

#[derive(clap::Subcommand)]
enum Service {
    /// The story engine. Unlike `run`, it stays up when its show stops, and can start it again
    Story(run::Args),
}

pub fn run(args: &Args) -> Result<(), Failure> {
    match &args.service {
        Service::Story(args) => run::perform(args, true),
    }
}
