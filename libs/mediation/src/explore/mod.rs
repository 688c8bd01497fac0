//! Looking for a way to strand a story, in its model.
//!
//! From each position, any step that is due may end or keep failing, and a visitor may take any act.
//! A sweep tries all runs, those with the fewest acts first. A quarter of the work goes to long runs
//! at random, since a large story's sweep does not get deep.

mod position;
mod sweep;
mod wander;

use self::position::Game;
pub use self::position::Move;
use self::sweep::Sweep;
use self::wander::wander;
use crate::{Facts, Rules, Story};

/// A story whose sweep takes fewer searches than this has no need of runs at random.
const HEAD_START: usize = 500;

#[derive(Debug, Default)]
pub struct Exploration {
    pub positions: usize,
    /// Every run with up to so many acts and failed steps has been followed.
    pub acts: usize,
    pub is_exhaustive: bool,
    /// Runs at random.
    pub runs: u64,
    /// The shortest dead end that was confirmed.
    pub stranding: Option<Vec<Move>>,
    /// The first of those that were not.
    pub unconfirmed: Option<Vec<Move>>,
}

impl Exploration {
    /// Whether it has a dead end, and none has fewer acts.
    pub fn has_shortest(&self) -> bool {
        self.stranding.as_deref().is_some_and(|moves| Move::acts(moves) <= self.acts + 1)
    }

    fn try_out(&mut self, moves: Vec<Move>, confirm: &mut impl FnMut(&[Move]) -> bool) {
        if self.stranding.as_deref().is_some_and(|best| Move::acts(best) <= Move::acts(&moves)) {
            return;
        }
        if confirm(&moves) {
            self.stranding = Some(moves);
        } else {
            self.unconfirmed.get_or_insert(moves);
        }
    }
}

/// `confirm` says whether the show itself is stranded by some moves, and `goes_on` is told how many
/// positions have been seen.
pub fn explore(
    (story, rules): (&Story, &Rules),
    first: Facts,
    mut confirm: impl FnMut(&[Move]) -> bool,
    mut goes_on: impl FnMut(usize) -> bool,
) -> Exploration {
    let (game, mut found) = (Game::new(story, rules, first), Exploration::default());
    let Some(start) = game.start() else {
        found.try_out(Vec::new(), &mut confirm);
        return Exploration { is_exhaustive: true, ..found };
    };
    let (mut sweep, mut is_swept, mut wandered) = (Sweep::new(start.clone()), false, 0);
    while !found.has_shortest() && goes_on(sweep.positions) {
        let searches = game.searches.get();
        if found.stranding.is_none() && (is_swept || 4 * wandered + HEAD_START < searches) {
            found.runs += 1;
            let dead_end = wander(&game, &start, found.runs);
            dead_end.into_iter().for_each(|moves| found.try_out(moves, &mut confirm));
            wandered += (game.searches.get() - searches).max(1);
            continue;
        }
        let dead_ends = sweep.advance(&game);
        (found.positions, found.acts, is_swept) =
            (sweep.positions, sweep.acts, dead_ends.is_none());
        dead_ends.into_iter().flatten().for_each(|moves| found.try_out(moves, &mut confirm));
        found.is_exhaustive = is_swept && !sweep.is_cut;
        if found.is_exhaustive || is_swept && found.stranding.is_some() {
            break;
        }
    }
    found
}
