//! Runs a script in each of the ways that must give the same bytes.

use std::sync::Arc;

use dramaturg_engine::{
    Bundle, Engine, Input, Output, Rehearsal, Schedule, Show, Snapshot, Tick, Value, lines,
};

/// How to run a show.
#[derive(Clone, Default)]
pub struct Run {
    pub ticks: u64,
    pub seed: u64,
    pub start: Option<String>,
    pub inputs: Vec<(Tick, Input)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    EveryTick,
    SkippingIdleTicks,
    ThroughSnapshots,
    Scheduled(Schedule),
}

pub fn compiled(xml: &str) -> Arc<Show> {
    let compiled = Show::compile(&Bundle::single(xml), "show.xml");
    compiled.show.unwrap_or_else(|| panic!("{}", compiled.report))
}

/// What `sim` would print, and then the last snapshot.
fn play(show: &Arc<Show>, run: &Run, way: Way) -> (String, String) {
    let calendar = show.calendar();
    let start =
        run.start.as_ref().map_or(calendar.default_start(), |at| calendar.instant(at).unwrap());
    let mut rehearsal = Rehearsal::new(show.clone(), run.seed, start);
    run.inputs.iter().for_each(|(tick, input)| rehearsal.schedule(*tick, input.clone()));
    if let Way::Scheduled(schedule) = way {
        rehearsal.engine.set_schedule(schedule);
    }
    let mut out = Vec::new();
    while rehearsal.engine.next_tick().0 < run.ticks && !rehearsal.engine.is_stopped() {
        if way == Way::ThroughSnapshots {
            let snapshot = Snapshot::from_bytes(&rehearsal.engine.snapshot().to_bytes()).unwrap();
            rehearsal.engine = Engine::restore(rehearsal.engine.show().clone(), &snapshot).unwrap();
        }
        lines::write_output(&mut out, &rehearsal.tick()).unwrap();
        if way == Way::SkippingIdleTicks {
            rehearsal.skip_idle(Tick(run.ticks));
        }
    }
    (
        String::from_utf8(out).unwrap(),
        String::from_utf8(rehearsal.engine.snapshot().to_bytes()).unwrap(),
    )
}

/// What `sim` would print, if every way of running agrees on that and on the state at the end.
pub fn play_every_way(show: &Arc<Show>, run: &Run) -> Result<String, String> {
    let (printed, state) = play(show, run, Way::EveryTick);
    let schedules =
        [Schedule::Shuffled(1), Schedule::Shuffled(2), Schedule::Eager].map(Way::Scheduled);
    for way in [Way::SkippingIdleTicks, Way::ThroughSnapshots].into_iter().chain(schedules) {
        let (other, other_state) = play(show, run, way);
        if other != printed {
            return Err(format!("{way:?} printed\n{other}instead of\n{printed}"));
        }
        if other_state != state {
            let at = state.bytes().zip(other_state.bytes()).take_while(|(a, b)| a == b).count();
            let around = |text: &str| {
                text[text.floor_char_boundary(at.saturating_sub(150))..]
                    .chars()
                    .take(300)
                    .collect::<String>()
            };
            return Err(format!(
                "{way:?} ended in the state\n…{}\ninstead of\n…{}",
                around(&other_state),
                around(&state)
            ));
        }
    }
    Ok(printed)
}

/// A JSON line as `tick agent kind text`.
pub fn brief(line: &str) -> String {
    let line: serde_json::Value = serde_json::from_str(line).unwrap();
    let [agent, kind, text] = ["agent", "kind", "text"].map(|key| line[key].as_str().unwrap());
    format!("{} {agent} {kind} {}", line["tick"], text.replace('\n', "\\n")).trim_end().to_owned()
}

/// A tick's lines, each as `tick agent kind text`.
pub fn briefly(output: &Output) -> Vec<String> {
    let mut printed = Vec::new();
    lines::write_output(&mut printed, output).unwrap();
    str::from_utf8(&printed).unwrap().lines().map(brief).collect()
}

pub fn signal(to: &str, signal: &str, args: &[Value]) -> Input {
    Input::Signal { to: Some(to.into()), signal: signal.into(), args: args.to_vec() }
}

pub fn variable(engine: &Engine, agent: &str, name: &str) -> Value {
    let agent = engine.agents().find(|found| *found.name == *agent).unwrap();
    agent.variables.into_iter().find(|(found, _)| **found == *name).unwrap().1
}

/// Compares what was printed with lines that are each brief, or whole JSON.
pub fn compare(printed: &str, expected: &str) -> Result<(), String> {
    let expected: Vec<&str> =
        expected.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let shown = |(at, line): (usize, &str)| match expected.get(at) {
        Some(wanted) if wanted.starts_with('{') => line.to_owned(),
        _ => brief(line),
    };
    let printed: Vec<String> = printed.lines().enumerate().map(shown).collect();
    if printed == expected {
        return Ok(());
    }
    let at = printed.iter().zip(&expected).take_while(|(a, b)| a == b).count();
    Err(format!(
        "line {} should be {:?}, but it printed\n{}",
        at + 1,
        expected.get(at),
        printed.join("\n")
    ))
}

/// What `sim` would print.
pub fn play_once(show: &Arc<Show>, run: &Run) -> String {
    play(show, run, Way::SkippingIdleTicks).0
}

/// Makes each whole number in an extension's stored state too large, and each list too short, one
/// at a time, and runs on from there. Gives how many of those snapshots were refused, and how many ran.
pub fn forge(show: &Arc<Show>, engine: &Engine, extension: &str) -> (usize, usize) {
    let whole: serde_json::Value = serde_json::from_slice(&engine.snapshot().to_bytes()).unwrap();
    let (mut open, mut refused, mut ran) = (vec![format!("/extensions/{extension}/state")], 0, 0);
    while let Some(place) = open.pop() {
        let mut forged = whole.clone();
        match forged.pointer_mut(&place).unwrap() {
            serde_json::Value::Object(parts) => {
                open.extend(parts.keys().map(|key| format!("{place}/{key}")));
                continue;
            }
            serde_json::Value::Array(items) => {
                open.extend((0..items.len()).map(|at| format!("{place}/{at}")));
                items.pop();
            }
            number if number.is_u64() => *number = 70_000.into(),
            _ => continue,
        }
        let snapshot = Snapshot::from_bytes(forged.to_string().as_bytes()).unwrap();
        match Engine::restore(show.clone(), &snapshot) {
            Ok(mut engine) => {
                (0..20).for_each(|_| _ = engine.tick(&[]));
                ran += 1;
                engine.snapshot();
            }
            Err(_) => refused += 1,
        }
    }
    (refused, ran)
}

/// The seeds of a random test, unless the environment has others, as in `SEEDS=0..100000`.
pub fn seeds(usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return usual };
    let (first, end) = range.split_once("..").expect("SEEDS is written as in 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}

pub fn inputs_among(prompts: Vec<(Tick, dramaturg_engine::Prompt)>) -> Vec<(Tick, Input)> {
    prompts.into_iter().filter_map(|(tick, prompt)| Some((tick, prompt.into_input()?))).collect()
}
