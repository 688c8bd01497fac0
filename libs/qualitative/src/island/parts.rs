//! Islands cannot affect each other, so when many are moving, several cores take a part of them each.

use dramaturg_world::View;

use super::step::{Advance, Pace};
use super::{Change, Island, Scratch, Trouble};

/// With fewer moving in the last tick, about a fifth of a ms, waking a thread would gain nothing.
const WORTH_SHARING: usize = 100;

/// There are enough to keep a few cores evenly busy.
const PARTS: usize = 8;

/// Working space for some islands, and what has come of their tick.
#[derive(Clone, Default)]
pub(crate) struct Part {
    scratch: Scratch,
    pub changes: Vec<Change>,
    pub troubles: Vec<Trouble>,
    /// The places of those that were not at rest.
    pub moved: Vec<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Parts([Part; PARTS]);

impl Parts {
    /// The parts are in the islands' order, so the outcome is the same however many there are.
    pub fn advance(&mut self, islands: &mut [Island], pace: Pace, view: View) -> &mut [Part] {
        let moved: usize = self.0.iter_mut().map(|part| part.moved.drain(..).count()).sum();
        if moved < WORTH_SHARING || rayon_core::current_num_threads() == 1 {
            self.0[0].advance(0, islands, pace, view);
            return &mut self.0;
        }
        let size = islands.len().div_ceil(PARTS).max(1);
        rayon_core::scope(|scope| {
            for (at, (part, islands)) in self.0.iter_mut().zip(islands.chunks_mut(size)).enumerate()
            {
                scope.spawn(move |_| part.advance(at * size, islands, pace, view));
            }
        });
        &mut self.0
    }
}

impl Part {
    fn advance(&mut self, first: usize, islands: &mut [Island], pace: Pace, view: View) {
        let (scratch, changes) = (&mut self.scratch, &mut self.changes);
        let mut tick = Advance { pace, scratch, changes };
        for (island, at) in islands.iter_mut().zip(first..) {
            island.load(view);
            if !island.is_at_rest() {
                self.troubles.extend(island.advance(&mut tick).err());
                self.moved.push(at);
            }
        }
    }
}
