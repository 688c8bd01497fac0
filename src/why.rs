//! `dramaturg why`: which law, process or signal caused an event.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use dramaturg_engine::{Inquiry, Output, Tick};
use dramaturg_live::{Step, replay_with_signals};

use crate::failure::Failure;
use crate::printer::plain;
use crate::{load, rehearsal, replay};

#[derive(clap::Args)]
pub struct Args {
    /// A journal's folder; or, with --ticks, a show to run as `sim` does
    source: PathBuf,
    /// Whom the signal was for, or * for anyone
    agent: String,
    /// The signal's name
    signal: String,
    /// How many ticks of a show to run
    #[arg(long, value_name = "N", env = "DRAMATURG_TICKS")]
    ticks: Option<u64>,
    #[command(flatten)]
    rehearsal: rehearsal::Flags,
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
            text.lines().try_for_each(|line| writeln!(out, "{}", plain(line)))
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
    inquiry.notes().iter().for_each(|(tick, note)| eprintln!("tick {tick}: {}", plain(note)));
    Err(Failure::no(format!("{} never got {}", args.agent, args.signal)))
}

fn rehearse(args: &Args, end: Tick, see: See) -> Result<(), Failure> {
    let mut rehearsal = args.rehearsal.prepare(load::show(&args.source)?)?;
    rehearsal.engine.observe_signals(true);
    while rehearsal.engine.next_tick() < end
        && !rehearsal.engine.is_stopped()
        && see(&rehearsal.tick()).is_continue()
    {
        rehearsal.skip_idle(end);
    }
    Ok(())
}

fn recall(args: &Args, see: See) -> Result<(), Failure> {
    if args.source.is_file() || args.source.join(load::MAIN_FILE).exists() {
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
