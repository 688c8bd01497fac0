//! The search from one qualitative state to all that can follow it.

use indexmap::IndexSet;

use super::part::{Part, State};
use super::range::Range;
use super::reason::Reasoning;
use super::{Situation, Transition};
use crate::island::Side;
use crate::term::Term;

/// Comparisons that are taken to change together with one that cannot change alone.
const MAX_COMPANIONS: usize = 3;

/// Sets of companions of one size that are tried.
const MAX_COMBINATIONS: usize = 500;

/// A comparison, and the side that it goes to.
type Move = (usize, Side);

/// The states that can be reached, and whether they are all of them.
pub(super) fn explore(
    part: &Part,
    limit: usize,
    is_abandoned: &dyn Fn() -> bool,
) -> (Vec<Situation>, bool) {
    let mut states = IndexSet::from([part.start.clone()]);
    let (mut situations, mut is_complete) = (Vec::new(), true);
    while let Some(state) = states.get_index(situations.len()).cloned() {
        let (mut situation, following) = analyse(part, &state);
        for next in following {
            if !states.contains(&next) && (states.len() >= limit || is_abandoned()) {
                is_complete = false;
                continue;
            }
            let when = facts(
                part,
                &next,
                |at| state.sides[at] != next.sides[at],
                |at| state.switches[at] != next.switches[at],
            );
            situation.next.push(Transition { to: states.insert_full(next).0 + 1, when });
        }
        situations.push(situation);
    }
    // What is the same in every state tells none from another.
    let varies = |at: usize| states.iter().any(|it| it.sides[at] != part.start.sides[at]);
    let varies: Vec<bool> = (0..part.comparisons.len()).map(varies).collect();
    for (situation, state) in situations.iter_mut().zip(&states) {
        situation.facts = facts(part, state, |at| varies[at], |_| true);
    }
    (situations, is_complete)
}

fn facts(
    part: &Part,
    state: &State,
    has_comparison: impl Fn(usize) -> bool,
    has_switch: impl Fn(usize) -> bool,
) -> Vec<String> {
    let switches = (0..state.switches.len()).filter(|&at| has_switch(at)).map(|at| {
        format!(
            "{}{}",
            if state.switches[at] { "" } else { "not " },
            part.names[part.switches[at] as usize]
        )
    });
    let comparisons = (0..state.sides.len()).filter(|&at| has_comparison(at)).map(|at| {
        part.comparisons[at].labels.join(match state.sides[at] {
            Side::Below => " < ",
            Side::At => " = ",
            Side::Above => " > ",
        })
    });
    switches.chain(comparisons).collect()
}

/// What goes on in a state, and the states that can come next.
fn analyse(part: &Part, state: &State) -> (Situation, IndexSet<State>) {
    let (reasoning, _) = Reasoning::of(part, state);
    let paces = reasoning.paces(&state.sides);
    let mut rates = reasoning.rates(paces.iter().copied());
    let (mut certain, mut possible) = (Vec::new(), Vec::new());
    for at in (0..state.sides.len()).filter(|&at| state.sides[at] == Side::At) {
        let ways = [Side::Below, Side::Above].map(|side| (side, reasoning.drift_beyond(at, side)));
        let open: Vec<_> =
            ways.into_iter().filter(|(_, drift)| drift.may_be(Side::Above)).collect();
        match (&open[..], &part.comparisons[at].terms) {
            ([], [Term::Slot(cell), Term::Number(_)]) => rates[*cell as usize] = Range::ZERO,
            ([(side, drift)], _) if drift.side() == Some(Side::Above) => certain.push((at, *side)),
            _ => possible.extend(open.iter().map(|&(side, _)| (at, side))),
        }
    }
    let situation = Situation {
        is_momentary: !certain.is_empty(),
        active: active(part, &paces),
        changes: changes(part, &rates),
        ..Situation::default()
    };
    // Leaving an edge takes no time and reaching one does, so the first comes first.
    if situation.is_momentary {
        let next = completions(part, &moved(state, &certain), &possible);
        if !next.is_empty() {
            return (situation, next);
        }
    }
    let rates = reasoning.with_indirect(rates);
    let nears = |&(at, &side): &(usize, &Side)| {
        side != Side::At && reasoning.drift(at, side, &rates).may_be(Side::Below)
    };
    possible.extend(state.sides.iter().enumerate().filter(nears).map(|(at, _)| (at, Side::At)));
    possible.extend(certain);

    let mut next = IndexSet::new();
    for &first in &possible {
        let others: Vec<Move> = possible.iter().copied().filter(|it| it.0 != first.0).collect();
        next.extend(completions(part, &moved(state, &[first]), &others));
    }
    next.extend((0..state.switches.len()).map(|at| {
        let mut next = state.clone();
        next.switches[at] ^= true;
        next
    }));
    (situation, next)
}

fn moved(state: &State, moves: &[Move]) -> State {
    let mut next = state.clone();
    moves.iter().for_each(|&(at, side)| next.sides[at] = side);
    next
}

/// The state if it can be, and else those that can with the fewest of the other moves too.
fn completions(part: &Part, state: &State, others: &[Move]) -> IndexSet<State> {
    // Each is a state, and the first of the other moves that it has not considered.
    let mut level = vec![(state.clone(), 0)];
    for _ in 0..=MAX_COMPANIONS {
        let sound = level.iter().map(|it| &it.0).filter(|it| Reasoning::of(part, it).1);
        let sound: IndexSet<State> = sound.cloned().collect();
        if !sound.is_empty() {
            return sound;
        }
        let longer = level.iter().flat_map(|(state, from)| {
            (*from..others.len()).map(move |at| (moved(state, &others[at..=at]), at + 1))
        });
        level = longer.take(MAX_COMBINATIONS).collect();
    }
    IndexSet::new()
}

fn active(part: &Part, paces: &[Range]) -> Vec<String> {
    let running = part.actors.iter().zip(paces).filter(|(_, pace)| pace.high > 0.0);
    running
        .map(|(it, pace)| format!("{}{}", if pace.low > 0.0 { "" } else { "perhaps " }, it.label))
        .collect()
}

fn changes(part: &Part, rates: &[Range]) -> Vec<String> {
    let direct = part.names.iter().zip(rates).take(part.island.direct);
    let told = direct.filter_map(|(name, rate)| {
        let verb = match (rate.side(), rate.may_be(Side::Below), rate.may_be(Side::Above)) {
            (Some(Side::At), ..) => return None,
            (Some(Side::Above), ..) => "rises",
            (Some(Side::Below), ..) => "falls",
            (None, true, true) => "may rise or fall",
            (None, true, false) => "may fall",
            (None, false, _) => "may rise",
        };
        Some(format!("{name} {verb}"))
    });
    told.collect()
}
