//! `dramaturg sim`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use dramaturg_engine::{Event, Mishaps, Prompt, Rehearsal, Show, Tick, lines};

use crate::failure::Failure;
use crate::load;
use crate::progress::Progress;
use crate::sound::Recordings;

#[derive(clap::Args)]
pub struct Args {
    /// A show's file, or a folder with show.xml
    show: PathBuf,
    /// How many ticks to run, unless the show stops first
    #[arg(long, value_name = "N", env = "DRAMATURG_TICKS")]
    ticks: u64,
    /// The seed of the show's random numbers
    #[arg(long, value_name = "S", default_value_t = 0, env = "DRAMATURG_SEED")]
    seed: u64,
    /// JSON lines such as {"tick":5,"to":"Rover","signal":"DIVE","args":[3]}; - for standard input
    #[arg(long, value_name = "FILE", env = "DRAMATURG_INPUT")]
    input: Option<PathBuf>,
    /// The local time of tick 0, in the show's zone [default: 2027-01-04T12:00]
    #[arg(long, value_name = "TIME", env = "DRAMATURG_START")]
    start: Option<String>,
    /// End with a line of every agent's variables
    #[arg(long, env = "DRAMATURG_STATE")]
    state: bool,
    /// Make each reply, and each command's done=, late by up to this much
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = up_to::<86_400>, env = "DRAMATURG_DELAY")]
    delay: f64,
    /// Lose this share of them, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = up_to::<1>, env = "DRAMATURG_LOSS")]
    loss: f64,
    /// Mix the show's sound to a WAV file. Its commands then last as long as their sounds
    #[arg(long, value_name = "[NAME=]FILE", env = "DRAMATURG_SOUND_FILE")]
    sound: Vec<String>,
}

pub fn up_to<const MOST: u32>(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|n| (0.0..=MOST.into()).contains(n))
        .ok_or(format!("expected a number from 0 to {MOST}"))
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let show = load::show(&args.show)?;
    let inputs = args.input.as_deref().map(|path| read_inputs(&show, path)).transpose()?;
    let calendar = show.calendar();
    let start =
        args.start.as_deref().map_or(Ok(calendar.default_start()), |start| calendar.instant(start));
    let start = start.map_err(Failure::bad_input)?;
    let recordings = Recordings::create(&show, &args.show, &args.sound)?;
    let mut rehearsal = Rehearsal::new(show, args.seed, start);
    rehearsal.mishaps = Mishaps { delay: args.delay, loss: args.loss };
    inputs.into_iter().flatten().for_each(|(tick, input)| rehearsal.schedule(tick, input));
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

pub fn read_inputs(show: &Show, path: &Path) -> Result<Vec<(Tick, Prompt)>, Failure> {
    let bytes = if path == Path::new("-") {
        load::bytes(io::stdin())
    } else {
        File::open(path).and_then(load::bytes)
    };
    let bytes = bytes.map_err(|error| load::cannot_read(path, &error))?;
    let (inputs, report) = lines::read_inputs(show, &path.to_string_lossy(), &bytes);
    load::reported(&report).map(|()| inputs)
}
