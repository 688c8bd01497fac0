//! `--monkey`.

use std::fs;
use std::path::PathBuf;

use dramaturg_engine::Report;
use dramaturg_engine::testing::{Finding, Monkey, Suite};
use dramaturg_journal::Checksum;

use crate::load::Folder;
use crate::progress::Progress;

/// Of a failure's inputs. Its file has them all.
const MOST_SHOWN: usize = 30;

#[derive(clap::Args)]
#[command(next_help_heading = "Monkeys")]
pub struct Flags {
    /// After the tests, try random visitors, slow devices and late replies
    #[arg(long, env = "DRAMATURG_MONKEY")]
    pub monkey: bool,
    /// How many runs each monkey makes [default: as it says, or 20]
    #[arg(long, value_name = "N", env = "DRAMATURG_RUNS", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// The seed of the first run; each later one has the next
    #[arg(long, default_value_t = 0, env = "DRAMATURG_SEED")]
    seed: u64,
    /// Where to save the inputs of a failure [default: the show's folder]
    #[arg(long, value_name = "DIR", env = "DRAMATURG_FAILURES")]
    failures: Option<PathBuf>,
}

pub fn title(monkey: &Monkey) -> String {
    format!("monkey: {}", monkey.name)
}

impl Flags {
    /// Gives the failure, if there is one, and how to see it again.
    pub fn run(&self, suite: &Suite, monkey: &Monkey, folder: &Folder) -> Option<(Report, String)> {
        let runs = self.runs.map_or(monkey.runs, u64::from);
        let (mut progress, mut done) = (Progress::of_runs(runs), 0);
        let seeds = (0..runs).map(|run| self.seed.wrapping_add(run));
        let found = suite.unleash(monkey, seeds, &mut || {
            done += 1;
            progress.at(done);
        })?;
        let advice = self.advice(&found, monkey, folder);
        Some((found.report, advice))
    }

    fn advice(&self, found: &Finding, monkey: &Monkey, folder: &Folder) -> String {
        let Finding { seed, drawn, lines, tick, seconds_after, .. } = found;
        // It is named for what it holds, so it overwrites nothing but itself.
        let name = format!("monkey-{:.8}.jsonl", Checksum::of(lines.as_bytes()).to_string());
        let place = self.failures.as_ref().unwrap_or(&folder.path);
        let (path, count) = (place.join(&name), lines.lines().count());
        let mut advice = format!("With seed {seed}, it takes {count} of {drawn} inputs:\n\n");
        lines.lines().take(MOST_SHOWN).for_each(|line| advice += &format!("  {line}\n"));
        if let Err(error) = fs::create_dir_all(place).and_then(|()| fs::write(&path, lines)) {
            return format!("{advice}\nThey cannot be saved as {}: {error}\n\n", path.display());
        }
        let (flag, attribute) = match &monkey.start {
            Some(start) => (format!(" --start {start}"), format!(" start=\"{start}\"")),
            None => Default::default(),
        };
        let show = folder.path.join(&folder.main);
        let (show, path, ticks) = (show.display(), path.display(), tick.0 + 1);
        format!(
            "{advice}\nThey are saved as {path}. To see it happen, or to keep it as a test:\n\n  \
             dramaturg sim {show} --input {path} --seed {seed}{flag} --ticks {ticks}\n  \
             <test name=\"…\" seed=\"{seed}\"{attribute}><play file=\"{name}\"/>\
             <wait time=\"{seconds_after}\"/></test>\n\n"
        )
    }
}
