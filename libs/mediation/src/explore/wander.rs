//! Long runs at random, which reach dead ends that are too deep for the sweep.

use fastrand::Rng;

use super::position::{Game, Move, Position};

/// The most moves of a run, beyond which its visitors only undo what is done again.
const LONGEST: usize = 400;

/// A move, and which of its outcomes it has, counted from the last.
type Choice = (Move, usize);

/// If the run of this seed comes to a dead end: the moves, of which none can be left out.
pub(super) fn wander(game: &Game, start: &Position, seed: u64) -> Option<Vec<Move>> {
    let (mut random, mut at, mut run) = (Rng::with_seed(seed), start.clone(), Vec::new());
    let zeal = random.f64() * 0.8 + 0.1;
    for _ in 0..LONGEST {
        let (steps, acts): (Vec<_>, Vec<_>) =
            game.moves(&at).into_iter().partition(|by| matches!(by, Move::Done(_)));
        let is_disturbed = random.f64() < zeal && !acts.is_empty();
        let by = random.choice(if is_disturbed { acts } else { steps })?;
        let choice = (by, if random.bool() { 0 } else { random.usize(..8) });
        run.push(choice);
        match make(game, &mut at, choice) {
            Some(next) => at = next,
            None => return Some(shrink(game, start, run).into_iter().map(|it| it.0).collect()),
        }
    }
    None
}

fn make(game: &Game, at: &mut Position, (by, which): Choice) -> Option<Position> {
    let mut outcomes = game.outcomes(at, by);
    outcomes.swap_remove(outcomes.len() - 1 - which % outcomes.len())
}

/// Leaves out ever shorter stretches, for as long as what remains comes to a dead end.
fn shrink(game: &Game, start: &Position, mut run: Vec<Choice>) -> Vec<Choice> {
    let acts = run.iter().copied().filter(|(by, _)| !matches!(by, Move::Done(_)));
    run = follow(game, start, acts).unwrap_or(run);
    let mut stretch = run.len().div_ceil(2);
    loop {
        let (before, mut from) = (run.len(), 0);
        while from < run.len() {
            let rest = run[..from].iter().chain(run.iter().skip(from + stretch));
            match follow(game, start, rest.copied()) {
                Some(shorter) => run = shorter,
                None => from += stretch,
            }
        }
        if stretch == 1 && run.len() == before {
            return run;
        }
        stretch = stretch.div_ceil(2);
    }
}

/// Makes those of the choices that can be made, and gives them if they come to a dead end.
fn follow(game: &Game, start: &Position, run: impl Iterator<Item = Choice>) -> Option<Vec<Choice>> {
    let (mut at, mut made) = (start.clone(), Vec::new());
    for choice in run {
        if game.moves(&at).contains(&choice.0) {
            made.push(choice);
            match make(game, &mut at, choice) {
                Some(next) => at = next,
                None => return Some(made),
            }
        }
    }
    None
}
