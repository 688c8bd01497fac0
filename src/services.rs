//! `dramaturg services`: who is on the bus, what each can do, and its load.

use std::io::{self, Write};
use std::time::Duration;

use dramaturg_service::{Capability, Instance, discover};

use crate::bus;
use crate::failure::Failure;
use crate::printer::plain;
use crate::runtime::runtime;
use crate::values::seconds;

#[derive(clap::Args)]
pub struct Args {
    /// List only the services of this name, such as story
    name: Option<String>,

    /// The NATS server
    #[arg(long, env = "DRAMATURG_BUS", value_name = "URL", hide_env_values = true)]
    #[arg(default_value = "nats://127.0.0.1:4222")]
    bus: String,

    /// Print a JSON line for each replica
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,

    /// How long to listen for answers
    #[arg(long, env = "DRAMATURG_WAIT", value_name = "TIME")]
    #[arg(default_value = "0.5s", value_parser = seconds)]
    wait: Duration,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let instances = runtime()?.block_on(async {
        let bus = bus::connect(&args.bus).await?;
        discover(&bus, args.name.as_deref(), args.wait).await.map_err(Failure::no_answer)
    })?;
    if instances.is_empty() {
        eprintln!("no service answers on the bus");
    }
    let write = if args.json { write_json } else { write_readably };
    let mut out = io::stdout().lock();
    instances.iter().try_for_each(|instance| write(&mut out, instance)).map_err(Failure::writing)
}

fn write_json(out: &mut dyn Write, instance: &Instance) -> io::Result<()> {
    serde_json::to_writer(&mut *out, instance)?;
    writeln!(out)
}

fn write_readably(out: &mut dyn Write, instance: &Instance) -> io::Result<()> {
    let Instance { name, id, version, description, metadata, endpoints, .. } = instance;
    let mut lines = vec![format!("{name} {version}  {id}  {description}")];
    lines.extend(metadata.iter().map(|(key, value)| format!("  {key}: {value}")));
    let width = endpoints.iter().map(|endpoint| endpoint.name.len()).max().unwrap_or(0).min(40);
    for endpoint in endpoints {
        lines.push(format!("  {:width$}  {}", endpoint.name, endpoint.subject));
        let details = endpoint.metadata.iter().map(|(key, value)| format!("{key}: {value}"));
        let error = endpoint.last_error.iter().map(|error| format!("last error: {error}"));
        let details = details.chain([load(endpoint)]).chain(error);
        lines.extend(details.map(|detail| format!("  {:width$}    {detail}", "")));
    }
    // Anyone on the bus can say anything.
    lines.iter().try_for_each(|line| writeln!(out, "{}", plain(line).trim_end()))
}

fn load(endpoint: &Capability) -> String {
    let Capability { requests, errors, mean_seconds, gauges, .. } = endpoint;
    let gauges = gauges.iter().map(|(name, value)| format!(", {name} {value}"));
    let mean = mean_seconds * 1000.0;
    format!("requests {requests}, errors {errors}, mean {mean:.2} ms{}", String::from_iter(gauges))
}
