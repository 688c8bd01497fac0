//! `verify`: exploring a story's model, and trying each dead end on the show itself.

use std::sync::Arc;

use dramaturg_mediation::{Director, Exploration, Move, Phase, explore};
use dramaturg_world::{Input, Tick, ticks_in};

use super::Script;
use crate::{Rehearsal, Show};

/// In seconds of the show's time: for the story to begin, and for one trial of a dead end.
const TO_BEGIN: f64 = 60.0;
const TRIAL: f64 = 3600.0;

/// Dead ends that are tried. A story that has so many has a cause that a visitor cannot bring about.
const TRIALS: usize = 200;

pub struct Verdict {
    pub exploration: Exploration,
    /// For a dead end that was confirmed: the inputs that lead there, and the tick in which they do.
    pub inputs: Vec<(Tick, Input)>,
    pub stranded_in: Tick,
}

fn rehearsal(show: &Arc<Show>) -> Rehearsal {
    Rehearsal::new(show.clone(), 0, show.calendar().default_start())
}

/// `goes_on` is told how many positions have been seen. Fails if the story does not begin by itself,
/// after the inputs of the `opening`.
pub fn verify(
    show: &Arc<Show>,
    opening: &[(Tick, Input)],
    goes_on: impl FnMut(usize) -> bool,
) -> Result<Verdict, &'static str> {
    let script = show.script().ok_or("the show has no <story>")?;
    let begun = || {
        let mut rehearsal = rehearsal(show);
        opening.iter().cloned().for_each(|(tick, input)| rehearsal.schedule(tick, input));
        let last = opening.iter().map(|(tick, _)| tick.0).max().unwrap_or(0)
            + ticks_in(TO_BEGIN, show.rate());
        while rehearsal.engine.director().is_none()
            && rehearsal.engine.next_tick().0 <= last
            && !rehearsal.engine.is_stopped()
        {
            rehearsal.tick();
        }
        rehearsal
    };
    let first = begun().engine.director().map(|director| director.first_facts().clone());
    let first = first
        .ok_or("the story does not begin by itself: give the inputs that begin it with --input")?;
    let (mut trials, mut confirmed) = (0, None);
    let confirm = |moves: &[Move]| {
        trials += 1;
        let stranded = (trials <= TRIALS).then(|| trial(begun(), script, moves)).flatten();
        stranded.map(|it| confirmed = Some(it)).is_some()
    };
    let exploration = explore((&script.story, &script.rules), first, confirm, goes_on);
    let (acts, stranded_in) = confirmed.unwrap_or_default();
    Ok(Verdict { exploration, inputs: opening.iter().cloned().chain(acts).collect(), stranded_in })
}

/// Takes each of the visitor's acts as soon as the show has done the steps that come before it.
fn trial(
    mut rehearsal: Rehearsal,
    script: &Script,
    moves: &[Move],
) -> Option<(Vec<(Tick, Input)>, Tick)> {
    let end = rehearsal.engine.next_tick().0 + ticks_in(TRIAL, rehearsal.engine.show().rate());
    let (mut inputs, mut next, mut done) = (Vec::new(), 0, Vec::new());
    let left = |director: &Director| {
        director.course().map(|course| course.left().map(|(_, act)| act).collect::<Vec<_>>())
    };
    while rehearsal.engine.next_tick().0 < end && !rehearsal.engine.is_stopped() {
        let director = rehearsal.engine.director()?;
        let before = left(director);
        match (director.phase(), moves.get(next)) {
            (Phase::Stranded, _) => return Some((inputs, rehearsal.engine.next_tick())),
            (Phase::Ended, _) => return None,
            (_, Some(Move::Done(act))) if let Some(at) = done.iter().position(|own| own == act) => {
                done.swap_remove(at);
                next += 1;
                continue;
            }
            // No input makes a step fail, but the show may be stranded all the same.
            (_, Some(Move::Failed(_))) => next += 1,
            (Phase::Playing, Some(&Move::Visitor(act))) => {
                let (tick, input) = (rehearsal.engine.next_tick(), script.input(act)?);
                rehearsal.schedule(tick, input.clone());
                inputs.push((tick, input));
                next += 1;
            }
            _ => {}
        }
        rehearsal.tick();
        if let Some((mut before, after)) = before.zip(left(rehearsal.engine.director()?)) {
            for act in after {
                before.iter().position(|own| *own == act).map(|at| before.remove(at));
            }
            done.extend(before);
        }
    }
    None
}
