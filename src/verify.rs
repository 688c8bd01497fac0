//! `dramaturg verify`: looks for any behaviour of visitors that strands a story.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use dramaturg_engine::{Move, Show, Verdict, lines, verify};

use crate::failure::Failure;
use crate::progress::Progress;
use crate::values::seconds;
use crate::{load, rehearsal};

/// Each position that has been seen is kept, at about a hundred bytes.
const MAX_POSITIONS: usize = 10_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// A show's file, or a folder with show.xml
    #[arg(env = "DRAMATURG_SHOW")]
    show: PathBuf,
    /// Inputs that begin the story, as for `sim`, if it does not begin by itself
    #[arg(long, value_name = "FILE", env = "DRAMATURG_INPUT")]
    input: Option<PathBuf>,
    /// How long to look, such as 90s or 10m
    #[arg(long, value_name = "TIME", env = "DRAMATURG_TIMEOUT", default_value = "60s", value_parser = seconds)]
    timeout: Duration,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let show = load::show(&args.show)?;
    let opening =
        args.input.as_deref().map(|path| rehearsal::read_inputs(&show, path)).transpose()?;
    let opening = opening.into_iter().flatten().map(|(tick, it)| Some((tick, it.into_input()?)));
    let opening: Vec<_> = (opening.collect::<Option<_>>())
        .ok_or_else(|| Failure::bad_input("verify takes no \"slow\" lines"))?;
    let (began, mut progress) = (Instant::now(), Progress::of_search(Some(args.timeout)));
    let goes_on = move |positions| {
        progress.at(began.elapsed().as_millis() as u64);
        began.elapsed() < args.timeout && positions < MAX_POSITIONS
    };
    let Verdict { exploration, inputs, stranded_in } =
        verify(&show, &opening, goes_on).map_err(Failure::bad_input)?;
    let (positions, mut out) = (exploration.positions, io::stdout().lock());
    if let Some(moves) = &exploration.stranding {
        eprintln!("The story can be stranded:{}", told(&show, moves));
        eprintln!(
            "`sim` confirms it: with these inputs, it is stranded before tick {stranded_in}."
        );
        if !exploration.has_shortest() {
            eprintln!("None of these moves can be left out, but a longer search may find fewer.");
        }
        inputs
            .iter()
            .try_for_each(|(tick, input)| lines::write_input(&mut out, *tick, input))
            .map_err(Failure::writing)?;
        return Err(Failure::NO);
    }
    if let Some(moves) = &exploration.unconfirmed {
        let moves = told(&show, moves);
        let why = "It may take other timing, a late mediator or a failed step. In the model an act can \
                   come before a step starts; in the show, only the step's `while` is watched after that.";
        return Err(Failure::no_answer(format!(
            "the model has a dead end that `sim` did not confirm:{moves}\n{why}"
        )));
    }
    let extent = match (exploration.is_exhaustive, exploration.acts) {
        (true, _) => format!("The search was exhaustive, in {positions} positions"),
        (false, 0) => {
            return Err(Failure::no_answer(
                "the time ran out before each single act had been tried: raise --timeout",
            ));
        }
        (false, acts) => format!(
            "The search was not exhaustive: it covered every run with up to {}, in {positions} \
             positions, and {} long runs at random",
            acts_or_failures(acts),
            exploration.runs,
        ),
    };
    writeln!(out, "An intended ending stays reachable. {extent}.").map_err(Failure::writing)
}

fn acts_or_failures(count: usize) -> String {
    match count {
        1 => "one act or failed step".into(),
        _ => format!("{count} acts or failed steps"),
    }
}

/// The moves, a line each.
fn told(show: &Show, moves: &[Move]) -> String {
    let story = &show.script().expect("it has been verified").story;
    let line = |&made: &Move| match made {
        Move::Done(act) => format!("\n  the story does {}", story.say_act(act)),
        Move::Failed(act) => format!("\n  {} keeps failing", story.say_act(act)),
        Move::Visitor(act) => format!("\n  a visitor does {}", story.say_act(act)),
    };
    if moves.is_empty() {
        "\n  it has no plan to begin with".into()
    } else {
        moves.iter().map(line).collect()
    }
}
