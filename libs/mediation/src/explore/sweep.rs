//! Every run in turn, in order of how many acts and failed steps it has.

use std::collections::{BTreeSet, VecDeque};
use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

use super::position::{Game, Move, Position};
use crate::Truth;

/// Positions that wait for the next round, at a few hundred bytes each.
const MAX_WAITING: usize = 500_000;

/// The last of the moves that lead somewhere.
type Trail = Option<usize>;

#[derive(Default)]
pub(super) struct Sweep {
    /// Every run with up to so many acts and failed steps has been followed.
    pub acts: usize,
    pub positions: usize,
    /// Some positions were left out of the next round, which therefore proves nothing.
    pub is_cut: bool,
    moves: Vec<(Trail, Move)>,
    seen: BTreeSet<u128>,
    /// Those with `acts` acts, and those with one more.
    open: [VecDeque<(Position, Trail)>; 2],
}

impl Sweep {
    pub fn new(start: Position) -> Self {
        Sweep { open: [[(start, None)].into(), VecDeque::new()], ..Sweep::default() }
    }

    /// Makes every move from one more position, and gives the ways to the dead ends among them.
    /// None when it can go no further.
    pub fn advance(&mut self, game: &Game) -> Option<Vec<Vec<Move>>> {
        let (mut at, trail) = self.unseen()?;
        self.positions += 1;
        let mut dead_ends = Vec::new();
        for by in game.moves(&at) {
            for outcome in game.outcomes(&mut at, by) {
                let Some(next) = outcome else {
                    dead_ends.push([self.moves_to(trail), vec![by]].concat());
                    continue;
                };
                let entry = (next, Some(self.moves.len()));
                match by {
                    _ if self.seen.contains(&key(&entry.0)) => continue,
                    // Depth first, so that few positions hold prepared responses at a time.
                    Move::Done(_) => self.open[0].push_front(entry),
                    _ if self.open[1].len() < MAX_WAITING => self.open[1].push_back(entry),
                    _ => {
                        self.is_cut = true;
                        continue;
                    }
                }
                self.moves.push((trail, by));
            }
        }
        Some(dead_ends)
    }

    fn unseen(&mut self) -> Option<(Position, Trail)> {
        loop {
            let entry = self.open[0].pop_front();
            match entry {
                Some(entry) if self.seen.insert(key(&entry.0)) => return Some(entry),
                Some(_) => {}
                None if self.open[1].is_empty() => return None,
                None if self.is_cut => (self.acts, self.open) = (self.acts + 1, Default::default()),
                None => {
                    self.acts += 1;
                    self.open.swap(0, 1);
                }
            }
        }
    }

    fn moves_to(&self, trail: Trail) -> Vec<Move> {
        let back = std::iter::successors(trail, |&at| self.moves[at].0);
        let mut moves: Vec<_> = back.map(|at| self.moves[at].1).collect();
        moves.reverse();
        moves
    }
}

fn key(position: &Position) -> u128 {
    let mut hasher = Xxh3::new();
    let facts: Vec<Truth> = position.facts.differences().collect();
    (facts, position.course.remainder()).hash(&mut hasher);
    hasher.digest128()
}
