//! `dramaturg why`: which law, process or signal caused an event.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use dramaturg_engine::{Inquiry, Output, Rehearsal, Tick};
use dramaturg_live::{Step, replay_with_signals};

use crate::failure::Failure;
use crate::{load, replay, sim};

#[derive(clap::Args)]
pub struct Args {
    /// A journal's folder; or, with --ticks, a show to run as `sim` does
    source: PathBuf,
    /// Whom the signal was for, or * for anyone
    agent: String,
    signal: String,
    /// How many ticks of a show to run
    #[arg(long, value_name = "N", env = "DRAMATURG_TICKS")]
    ticks: Option<u64>,
    /// The show's inputs, as for `sim`
    #[arg(long, value_name = "FILE", env = "DRAMATURG_INPUT", requires = "ticks")]
    input: Option<PathBuf>,
    /// The seed of the show's random numbers
    #[arg(long, value_name = "S", default_value_t = 0, env = "DRAMATURG_SEED")]
    seed: u64,
    /// Print a JSON line for each chain
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,
}

type See<'a> = &'a mut dyn FnMut(&Output) -> ControlFlow<()>;

pub fn run(args: &Args) -> Result<(), Failure> {
    let (mut inquiry, mut out) = (Inquiry::new(&args.agent, &args.signal), io::stdout().lock());
    let (mut found, mut written) = (false, Ok(()));
    let mut see = |output: &Output| {
        written = inquiry.see(output).into_iter().try_for_each(|chain| {
            found = true;
            let text = if args.json { chain.to_json().to_string() } else { chain.to_string() };
            text.lines().try_for_each(|line| writeln!(out, "{}", crate::run::plain(line)))
        });
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    match args.ticks {
        Some(ticks) => rehearse(args, Tick(ticks), &mut see),
        None => recall(args, &mut see),
    }?;
    written.map_err(Failure::writing)?;
    if found {
        return Ok(());
    }
    inquiry
        .notes()
        .iter()
        .for_each(|(tick, note)| eprintln!("tick {tick}: {}", crate::run::plain(note)));
    Err(Failure::no(format!("{} never got {}", args.agent, args.signal)))
}

fn rehearse(args: &Args, end: Tick, see: See) -> Result<(), Failure> {
    let show = load::show(&args.source)?;
    let inputs = args.input.as_deref().map(|path| sim::read_inputs(&show, path)).transpose()?;
    let start = show.calendar().default_start();
    let mut rehearsal = Rehearsal::new(show, args.seed, start);
    rehearsal.engine.observe_signals(true);
    inputs.into_iter().flatten().for_each(|(tick, input)| rehearsal.schedule(tick, input));
    while rehearsal.engine.next_tick() < end
        && !rehearsal.engine.is_stopped()
        && see(&rehearsal.tick()).is_continue()
    {
        rehearsal.skip_idle(end);
    }
    Ok(())
}

fn recall(args: &Args, see: See) -> Result<(), Failure> {
    if args.source.is_file() || args.source.join("show.xml").exists() {
        return Err(Failure::bad_input("this is a show: say how many --ticks of it to run"));
    }
    let folder = replay::open(&args.source)?;
    let replayed = replay_with_signals(&folder, &mut |step| match step {
        Step::Tick(output) => see(output),
        other => {
            replay::warn(&other);
            ControlFlow::Continue(())
        }
    });
    replayed.map(drop).map_err(|error| replay::failure(&args.source, error))
}
