//! What a show is given in virtual time, by `sim`, `why` and `verify`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use dramaturg_engine::{Mishaps, Prompt, Rehearsal, Show, Tick, lines};

use crate::failure::Failure;
use crate::load;
use crate::values::{seconds, up_to};

#[derive(clap::Args)]
#[group(id = "rehearsal")]
pub struct Flags {
    /// The seed of the show's random numbers
    #[arg(long, env = "DRAMATURG_SEED", default_value_t = 0)]
    seed: u64,
    /// JSON lines such as {"tick":5,"to":"Rover","signal":"DIVE","args":[3]}; - for standard input
    #[arg(long, env = "DRAMATURG_INPUT", value_name = "FILE", requires = "ticks")]
    input: Option<PathBuf>,
    /// The local time of tick 0, in the show's zone [default: 2027-01-04T12:00]
    #[arg(long, env = "DRAMATURG_START", value_name = "DATETIME", requires = "ticks")]
    start: Option<String>,
    /// Make each reply, and each command's done=, late by up to this much
    #[arg(long, env = "DRAMATURG_DELAY", value_name = "TIME")]
    #[arg(default_value = "0s", value_parser = delay)]
    delay: Duration,
    /// Lose this share of them, from 0 to 1
    #[arg(long, env = "DRAMATURG_LOSS", value_name = "SHARE")]
    #[arg(default_value_t = 0.0, value_parser = up_to::<1>)]
    loss: f64,
}

fn delay(text: &str) -> Result<Duration, &'static str> {
    Some(seconds(text)?)
        .filter(|&time| time <= Duration::from_secs(86_400))
        .ok_or("write from 0 to 1d")
}

impl Flags {
    /// The show before its first tick, with its inputs scheduled.
    pub fn prepare(&self, show: Arc<Show>) -> Result<Rehearsal, Failure> {
        let inputs = self.input.as_deref().map(|path| read_inputs(&show, path)).transpose()?;
        let calendar = show.calendar();
        let start =
            self.start.as_deref().map_or(Ok(calendar.default_start()), |it| calendar.instant(it));
        let mut rehearsal = Rehearsal::new(show, self.seed, start.map_err(Failure::bad_input)?);
        rehearsal.mishaps = Mishaps { delay: self.delay.as_secs_f64(), loss: self.loss };
        inputs.into_iter().flatten().for_each(|(tick, input)| rehearsal.schedule(tick, input));
        Ok(rehearsal)
    }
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
