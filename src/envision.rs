//! `dramaturg envision`: the qualitative states that a show's scene can reach.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use dramaturg_engine::{Rehearsal, Tick};
use dramaturg_qualitative::Supposition;
use dramaturg_qualitative::limits::{MAX_ENVISIONED, MAX_SITUATIONS};

use crate::failure::Failure;
use crate::load;

#[derive(clap::Args)]
pub struct Args {
    /// A show's file, or a folder with show.xml
    #[arg(env = "DRAMATURG_SHOW")]
    show: PathBuf,
    /// Only the parts of the scene that this agent has a quantity in
    #[arg(long, env = "DRAMATURG_AGENT")]
    agent: Option<String>,
    /// Take these processes and views to be enabled
    #[arg(long, env = "DRAMATURG_ENABLE", value_name = "NAMES", value_delimiter = ',')]
    enable: Vec<String>,
    /// Take these to be disabled
    #[arg(long, env = "DRAMATURG_DISABLE", value_name = "NAMES", value_delimiter = ',')]
    disable: Vec<String>,
    /// Run this many ticks first, for a scene that scripts set up
    #[arg(long, env = "DRAMATURG_TICKS", value_name = "N", default_value_t = 0)]
    ticks: u64,
    /// The most states to list for each part [default: 1000]
    #[arg(long, env = "DRAMATURG_LIMIT", value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Print a graph, in Graphviz's DOT
    #[arg(long, env = "DRAMATURG_DOT", conflicts_with = "json")]
    dot: bool,
    /// Print a JSON line for each part
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let Args { show, agent, enable, disable, ticks, limit, dot, json } = args;
    let show = load::show(&show)?;
    let start = show.calendar().default_start();
    let mut rehearsal = Rehearsal::new(show, 0, start);
    while rehearsal.engine.next_tick() < Tick(ticks) && !rehearsal.engine.is_stopped() {
        rehearsal.tick();
        rehearsal.skip_idle(Tick(ticks));
    }
    let supposition = Supposition { agent, enable, disable, limit: limit.map(NonZeroUsize::get) };
    let envisionment =
        rehearsal.engine.envision(&supposition, &|| false).map_err(Failure::bad_input)?;
    if envisionment.parts.is_empty() {
        return Err(Failure::no(
            "no process has its individuals; if scripts set them up, try --ticks 1",
        ));
    }
    let text = match (dot, json) {
        (true, _) => envisionment.graph(),
        (_, true) => {
            envisionment.parts.iter().map(|it| format!("{}\n", serde_json::json!(it))).collect()
        }
        _ => envisionment.to_string(),
    };
    io::stdout().write_all(text.as_bytes()).map_err(Failure::writing)?;
    match envisionment.parts.iter().find(|part| !part.is_complete) {
        None => Ok(()),
        Some(part) if part.states.is_empty() => Err(Failure::no_answer(format!(
            "a part is over the limit of {MAX_ENVISIONED} instances, or all of {MAX_SITUATIONS} states"
        ))),
        Some(_) => Err(Failure::no_answer(
            "there are more states; raise --limit, or --disable some processes",
        )),
    }
}
