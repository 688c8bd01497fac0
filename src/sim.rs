//! `dramaturg sim`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use dramaturg_engine::{Event, Rehearsal, Tick, lines};

use crate::failure::Failure;
use crate::progress::Progress;
use crate::sound::Recordings;
use crate::{load, rehearsal};

#[derive(clap::Args)]
pub struct Args {
    /// A show's file, or a folder with show.xml
    #[arg(env = "DRAMATURG_SHOW")]
    show: PathBuf,
    /// How many ticks to run, unless the show stops first
    #[arg(long, value_name = "N", env = "DRAMATURG_TICKS")]
    ticks: u64,
    #[command(flatten)]
    rehearsal: rehearsal::Flags,
    /// End with a line of every agent's variables
    #[arg(long, env = "DRAMATURG_STATE")]
    state: bool,
    /// Mix the show's sound to a WAV file. Its commands then last as long as their sounds
    #[arg(long, value_name = "[NAME=]FILE", env = "DRAMATURG_SOUND_FILE")]
    sound: Vec<String>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let show = load::show(&args.show)?;
    let mut rehearsal = args.rehearsal.prepare(show.clone())?;
    let recordings = Recordings::create(&show, &args.show, &args.sound)?;
    match play(&mut rehearsal, recordings, args).map_err(Failure::writing)? {
        true => Err(Failure::NO),
        false => Ok(()),
    }
}

/// Says whether there was an exception, or a sound that failed.
fn play(rehearsal: &mut Rehearsal, mut recordings: Recordings, args: &Args) -> io::Result<bool> {
    let (mut out, mut progress) =
        (BufWriter::new(io::stdout().lock()), Progress::of_ticks(args.ticks));
    let (end, mut raised) = (Tick(args.ticks), false);
    while rehearsal.engine.next_tick() < end && !rehearsal.engine.is_stopped() {
        let output = rehearsal.tick_leaving(|command| recordings.take(command));
        raised |= output.events.iter().any(|event| matches!(event, Event::Error { .. }));
        lines::write_output(&mut out, &output)?;
        progress.at(output.tick.0);
        match recordings.is_empty() {
            true => rehearsal.skip_idle(end),
            false => recordings.play(&output, rehearsal)?,
        }
    }
    raised |= recordings.finish()?;
    if args.state {
        lines::write_state(&mut out, &rehearsal.engine)?;
    }
    out.flush().map(|()| raised)
}
