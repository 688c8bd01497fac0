//! A state and the tasks that are still open, and the moves from one such position to the next.
//!
//! A move does a task that nothing has to come before: it applies an action, or puts a method's
//! subtasks in the task's place, at a time when the method's precondition holds.

use std::ops::Range;

use super::graph::Graph;
use crate::search::program::{Program, Words};

/// How many levels down it looks to see whether a method could begin.
const FORESIGHT: u32 = 12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Move {
    /// An index into the position's tasks.
    pub slot: u32,
    pub unit: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Position {
    pub state: Vec<u32>,
    /// In an order that is allowed, with the first at the end.
    pub tasks: Vec<u32>,
    /// Slots, with the earlier first. Not kept by a linear search.
    orderings: Vec<[u32; 2]>,
    /// The slots among which the next move must be, if not empty. A method with no precondition can
    /// as well be chosen just before its first action, so nothing is interleaved between the two.
    focus: Range<u32>,
}

impl Position {
    pub(super) fn start(graph: &Graph) -> Self {
        Self { state: graph.init.clone(), tasks: vec![graph.root], ..Self::default() }
    }

    pub(super) fn encode(&mut self, words: &mut Vec<u32>) {
        self.orderings.sort_unstable();
        words.clear();
        words.extend([self.focus.start, self.focus.end, self.tasks.len() as u32]);
        words.extend(self.state.iter().chain(&self.tasks).chain(self.orderings.as_flattened()));
    }

    pub(super) fn decode(&mut self, words: &[u32]) {
        let (state, rest) = words[3..].split_at(self.state.len());
        let (tasks, orderings) = rest.split_at(words[2] as usize);
        self.focus = words[0]..words[1];
        self.state.copy_from_slice(state);
        tasks.clone_into(&mut self.tasks);
        orderings.as_chunks().0.clone_into(&mut self.orderings);
    }

    pub(super) fn size(&self) -> usize {
        self.tasks.len() + self.orderings.len()
    }
}

pub(super) struct Mover<'a> {
    program: &'a Program<'a>,
    graph: &'a Graph,
    /// Whether to do each body in one order, with nothing interleaved.
    pub is_linear: bool,
    /// For each task, when it was last asked whether it could begin, and the answer.
    begins: Vec<(u64, bool)>,
    round: u64,
    pub work: usize,
}

impl<'a> Mover<'a> {
    pub(super) fn new(program: &'a Program, graph: &'a Graph, is_linear: bool) -> Self {
        Self {
            program,
            graph,
            is_linear,
            begins: vec![(0, false); graph.nodes as usize],
            round: 0,
            work: 0,
        }
    }

    pub(super) fn moves(&mut self, position: &Position, moves: &mut Vec<Move>) {
        let graph = self.graph;
        self.round += 1;
        moves.clear();
        for slot in self.ready(position) {
            for unit in graph.ways(position.tasks[slot as usize]) {
                if !self.can_begin(&position.state, unit, FORESIGHT) {
                    continue;
                }
                // An action that changes nothing can only be lost by waiting.
                let is_alone = graph.owned[graph.unit(unit).owner].len() == 1;
                if is_alone && graph.subtasks(unit).is_empty() && graph.gives[unit].is_empty() {
                    moves.clear();
                    return moves.push(Move { slot, unit });
                }
                moves.push(Move { slot, unit });
            }
        }
    }

    fn ready(&mut self, position: &Position) -> Words {
        let count = position.tasks.len() as u32;
        if self.is_linear {
            return count.checked_sub(1).into_iter().collect();
        }
        self.work += position.size() / 2;
        let mut waits = vec![false; count as usize];
        position.orderings.iter().for_each(|&[_, later]| waits[later as usize] = true);
        let slots = if position.focus.is_empty() { 0..count } else { position.focus.clone() };
        slots.rev().filter(|&slot| !waits[slot as usize]).collect()
    }

    /// False only if the unit cannot be applied, or what would have to come straight after it cannot.
    fn can_begin(&mut self, state: &[u32], unit: u32, depth: u32) -> bool {
        let graph = self.graph;
        self.work += 2;
        if !graph.allows(state, unit) {
            return false;
        }
        let is_bound_to_go_on =
            self.is_linear || (graph.unit(unit).conditions == 0 && graph.unit(unit).is_total);
        let first = graph.subtasks(unit).first().filter(|_| is_bound_to_go_on && depth > 0);
        let Some(&first) = first else { return true };
        if self.begins[first as usize].0 != self.round {
            self.begins[first as usize] = (self.round, true);
            let begins = graph.ways(first).any(|way| self.can_begin(state, way, depth - 1));
            self.begins[first as usize].1 = begins;
        }
        self.begins[first as usize].1
    }

    pub(super) fn apply(&mut self, position: &mut Position, Move { slot, unit }: Move) {
        let graph = self.graph;
        if graph.unit(unit).is_primitive {
            graph.apply(&mut position.state, unit);
        }
        let subtasks = graph.subtasks(unit);
        position.tasks.splice(slot as usize..=slot as usize, subtasks.iter().rev().copied());
        self.work += 8;
        if self.is_linear {
            return;
        }
        let end = slot + subtasks.len() as u32;
        let goes_on = graph.unit(unit).conditions == 0 && end > slot;
        position.focus = if goes_on { slot..end } else { 0..0 };
        self.reorder(position, slot..end, &self.program.rule(graph.instance(unit).0).orderings);
    }

    /// The task that was in the first of `slots` has become all of them, with `inner` among them.
    fn reorder(&mut self, position: &mut Position, slots: Range<u32>, inner: &[(usize, usize)]) {
        self.work += position.size();
        let mut followers = Words::new();
        let moved =
            |slot: u32| if slot > slots.start { slot - slots.start + slots.end - 1 } else { slot };
        position.orderings.retain_mut(|pair| {
            let is_own = pair[0] == slots.start;
            *pair = pair.map(moved);
            followers.extend(is_own.then_some(pair[1]));
            !is_own
        });
        let slot_of = |call: usize| slots.end - 1 - call as u32;
        position.orderings.extend(inner.iter().map(|&(a, b)| [slot_of(a), slot_of(b)]));
        for call in 0..slots.len() {
            if inner.binary_search_by_key(&call, |pair| pair.0).is_err() {
                position.orderings.extend(followers.iter().map(|&later| [slot_of(call), later]));
            }
        }
    }
}
