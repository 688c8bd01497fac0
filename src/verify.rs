//! `dramaturg verify`: looks for any behaviour of visitors that strands a story.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use dramaturg_engine::{Move, Show, Verdict, lines, verify};
use serde_json::{Value, json};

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
    /// Print the verdict as a JSON line, with the moves and the inputs of a dead end
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,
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
    let verdict = verify(&show, &opening, goes_on).map_err(Failure::bad_input)?;
    let mut out: Box<dyn Write> = Box::new(io::stdout().lock());
    if args.json {
        let line = as_json(&show, &verdict).map_err(Failure::writing)?;
        writeln!(out, "{line}").map_err(Failure::writing)?;
        // The line takes the place of all else on stdout. The news and the status are the same.
        out = Box::new(io::sink());
    }
    let Verdict { exploration, inputs, stranded_in } = verdict;
    let positions = exploration.positions;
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

fn as_json(
    show: &Show,
    Verdict { exploration, inputs, stranded_in }: &Verdict,
) -> io::Result<Value> {
    let mut line = json!({
        "verdict": match (&exploration.stranding, &exploration.unconfirmed) {
            (Some(_), _) => "stranded",
            (None, Some(_)) => "unconfirmed",
            _ if exploration.is_exhaustive || exploration.acts > 0 => "reachable",
            _ => "unknown",
        },
        "exhaustive": exploration.is_exhaustive,
        "positions": exploration.positions,
        "acts": exploration.acts,
        "runs": exploration.runs,
    });
    if let Some(moves) = exploration.stranding.as_ref().or(exploration.unconfirmed.as_ref()) {
        let story = &show.script().expect("it has been verified").story;
        let one = |&made: &Move| match made {
            Move::Done(act) => json!({ "done": story.say_act(act) }),
            Move::Failed(act) => json!({ "failed": story.say_act(act) }),
            Move::Visitor(act) => json!({ "visitor": story.say_act(act) }),
        };
        line["moves"] = moves.iter().map(one).collect();
    }
    if exploration.stranding.is_some() {
        let mut written = Vec::new();
        inputs
            .iter()
            .try_for_each(|(tick, input)| lines::write_input(&mut written, *tick, input))?;
        let inputs = serde_json::Deserializer::from_slice(&written).into_iter::<Value>();
        line["inputs"] = inputs.collect::<Result<_, _>>()?;
        line["before"] = json!(stranded_in);
        line["shortest"] = exploration.has_shortest().into();
    }
    Ok(line)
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
