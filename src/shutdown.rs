//! `dramaturg shutdown`: ends a venue's shows and services, in order.

use std::time::Duration;

use dramaturg_service::Instance;
use dramaturg_service::shutdown::{self, Outcome, STAGES};

use crate::bus;
use crate::failure::Failure;
use crate::printer::plain;
use crate::runtime::runtime;
use crate::values::seconds;

#[derive(clap::Args)]
pub struct Args {
    /// The venue's NATS server
    #[arg(long, env = "DRAMATURG_BUS", value_name = "URL", hide_env_values = true)]
    #[arg(default_value = "nats://127.0.0.1:4222")]
    bus: String,

    /// End only this show's engines, bridges, sound and consoles, and leave what shows share
    #[arg(long, env = "DRAMATURG_SHOW_NAME", value_name = "NAME")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    show: Option<String>,

    /// How long to wait for each stage, before going on to the next
    #[arg(long, env = "DRAMATURG_TIMEOUT", value_name = "TIME")]
    #[arg(default_value = "20s", value_parser = seconds)]
    timeout: Duration,
}

fn title(instance: &Instance) -> String {
    let show = instance.metadata.get("show").map(|show| format!(" of {show}")).unwrap_or_default();
    plain(&format!("{} {}{show}", instance.name, instance.id))
}

pub fn run(args: &Args) -> Result<(), Failure> {
    runtime()?.block_on(async {
        let bus = bus::connect(&args.bus).await?;
        let (mut has_ended_any, mut stubborn) = (false, Vec::new());
        for services in STAGES {
            let stage = shutdown::end(&bus, services, args.show.as_deref(), args.timeout);
            let Outcome { ended, left } = stage.await.map_err(Failure::no_answer)?;
            ended.iter().for_each(|instance| eprintln!("{} has ended", title(instance)));
            has_ended_any |= !ended.is_empty();
            stubborn.extend(left.iter().map(title));
        }
        match &args.show {
            _ if !stubborn.is_empty() => {
                Err(Failure::no_answer(format!("still running: {}", stubborn.join(", "))))
            }
            _ if has_ended_any => Ok(()),
            Some(show) => Err(Failure::no_answer(format!("the bus has no show named {show}"))),
            None => Err(Failure::no_answer("no service answers on the bus")),
        }
    })
}
