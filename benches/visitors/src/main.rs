//! Seeded visitors play a story in virtual time, each acting once a second: even seeds at random,
//! and odd ones against the plan's causal links.
//!
//!     cargo run --release -p dramaturg-bench-visitors -- SHOW_FOLDER VISITORS

#![allow(clippy::print_stdout, reason = "a benchmark's job is to print its figures")]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use dramaturg_engine::{Counts, Files, Mishaps, Phase, Rehearsal, Show, lines};

/// In seconds. A run that is still going by then has not ended.
const LONGEST: f64 = 600.0;

const UNRELIABLE: Mishaps = Mishaps { delay: 0.5, loss: 0.1 };

/// A show's folder, with its story's policy set.
struct Folder(PathBuf, &'static str);

impl Files for Folder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let bytes = fs::read(self.0.join(path))?;
        Ok(match String::from_utf8(bytes) {
            Ok(text) => text.replace("<story ", &format!("<story policy=\"{}\" ", self.1)).into(),
            Err(binary) => binary.into_bytes(),
        })
    }
}

fn show(folder: &Path, policy: &'static str) -> Arc<Show> {
    let compiled = Show::compile(&Folder(folder.into(), policy), "show.xml");
    compiled.show.unwrap_or_else(|| panic!("{}", compiled.report))
}

/// Gives the last command if the story came to an intended ending, and what was decided on the way.
fn visit(
    show: &Arc<Show>,
    seed: u64,
    mishaps: Mishaps,
    log: &mut Vec<u8>,
) -> (Option<String>, Counts) {
    let script = show.script().expect("the show has a story");
    let (story, rules) = (&script.story, &script.rules);
    let mut rehearsal = Rehearsal::new(show.clone(), seed, show.calendar().default_start());
    rehearsal.mishaps = mishaps;
    let (mut random, second) = (fastrand::Rng::with_seed(seed), show.rate() as u64);
    let (phase, mut counts) = (random.u64(..second), Counts::default());
    for tick in 0..(LONGEST * show.rate()) as u64 {
        let output = rehearsal.tick();
        lines::write_output(log, &output).expect("a vector takes any bytes");
        let Some(director) = rehearsal.engine.director() else { continue };
        counts = director.counts();
        match director.phase() {
            Phase::Ended => {
                // The model's own word for it, and not only the director's.
                let is_intended = story.goal_holds(director.facts());
                let last = output
                    .commands()
                    .last()
                    .cloned()
                    .or_else(|| rehearsal.tick().commands().last().cloned());
                return (last.filter(|_| is_intended).map(|command| command.text), counts);
            }
            Phase::Stranded => break,
            _ if tick % second != phase => continue,
            _ => {}
        }
        let mut acts: Vec<_> =
            director.exceptions(story, rules).filter(|_| seed % 2 == 1).collect();
        if acts.is_empty() {
            acts.extend(rules.visits(story).filter(|&act| story.allows(act, director.facts())));
        }
        if let Some(input) = random.choice(acts).and_then(|act| script.input(act)) {
            rehearsal.schedule(rehearsal.engine.next_tick(), input);
        }
    }
    (None, counts)
}

#[derive(Default)]
struct Tally {
    endings: BTreeMap<Option<String>, u64>,
    runs: Vec<Counts>,
    /// What the first run that did not end printed.
    unended: Option<String>,
}

impl Tally {
    fn of(show: &Arc<Show>, visitors: u64, mishaps: Mishaps) -> Self {
        let mut tally = Tally::default();
        for seed in 0..visitors {
            let mut log = Vec::new();
            let (ending, counts) = visit(show, seed, mishaps, &mut log);
            if ending.is_none() {
                tally.unended.get_or_insert_with(|| {
                    format!("seed {seed}:\n{}", String::from_utf8_lossy(&log))
                });
            }
            *tally.endings.entry(ending).or_default() += 1;
            tally.runs.push(counts);
            if (seed + 1) % 1000 == 0 && seed + 1 < visitors {
                tally.print(&format!("So far, of {}:", seed + 1));
            }
        }
        tally
    }

    fn sum(&self, count: fn(&Counts) -> u32) -> f64 {
        self.runs.iter().map(|counts| f64::from(count(counts))).sum()
    }

    fn print(&self, title: &str) {
        println!("{title}");
        for (ending, runs) in &self.endings {
            println!("  {runs:6}  {}", ending.as_deref().unwrap_or("no intended ending"));
        }
        let acts = self.sum(|it| it.passed + it.intervened + it.accommodated);
        let share = |count| 100.0 * self.sum(count) / acts;
        let (passed, intervened, accommodated) =
            (share(|it| it.passed), share(|it| it.intervened), share(|it| it.accommodated));
        println!(
            "  {acts} acts: {passed:.1}% passed, {intervened:.1}% intervened in, {accommodated:.1}% accommodated"
        );
        let exceptions = self.sum(|it| it.intervened + it.accommodated);
        let (at_once, defaulted) = (100.0 - share(|it| it.waited), share(|it| it.defaulted));
        let prepared = 100.0 - 100.0 * self.sum(|it| it.waited) / exceptions;
        println!(
            "  {at_once:.1}% decided in their own tick ({prepared:.1}% of exceptions), {defaulted:.1}% by the safe default"
        );
        println!(
            "  {:.1}% of runs had a step done by its fallback",
            100.0 * self.sum(|it| it.fallbacks.min(1)) / self.runs.len() as f64
        );
    }
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [folder, visitors] = &args[..] else {
        panic!("give a show's folder and a number of visitors")
    };
    let (folder, visitors) = (Path::new(folder), visitors.parse().expect("a number of visitors"));
    let mediated = show(folder, "balanced");
    let tally = Tally::of(&mediated, visitors, UNRELIABLE);
    tally.print("Replies up to 0.5 s late, and a tenth lost:");
    tally.unended.inspect(|log| println!("The first run that did not end, {log}"));
    Tally::of(&show(folder, "off"), visitors, UNRELIABLE).print("The same, with mediation off:");
    Tally::of(&mediated, visitors.div_ceil(50), Mishaps::default())
        .print("A fiftieth as many, with replies in the next tick:");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_visitor_sees_the_heist_end_but_not_without_mediation() {
        let heist = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/heist");
        let tally = Tally::of(&show(&heist, "balanced"), 4, UNRELIABLE);
        assert!(tally.unended.is_none(), "{}", tally.unended.as_deref().unwrap_or_default());
        assert!(
            tally
                .endings
                .keys()
                .all(|ending| ending.as_ref().is_some_and(|it| it.contains("got away")))
        );
        assert!(tally.sum(|it| it.intervened) > 0.0 && tally.sum(|it| it.accommodated) > 0.0);
        assert_eq!(Tally::of(&show(&heist, "off"), 4, UNRELIABLE).endings, [(None, 4)].into());
    }
}
