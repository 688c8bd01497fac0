//! The positions of a search, and the moves between them.

use dramaturg_planning::Step;

use super::intent::{Debt, Used};
use super::tasks::{Agenda, Task};
use super::{Penalties, Strategy, World};
use crate::budget::Result;
use crate::logic::State;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub state: State,
    pub agenda: Agenda,
    pub(super) debts: Vec<Debt>,
    /// For each demand, how many of its events have been met.
    pub(super) met: Vec<usize>,
}

/// A place is that of a task in the agenda.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Move {
    /// With no place, the step is part of no task.
    Do {
        deed: usize,
        place: Option<usize>,
    },
    Open {
        place: usize,
        task: usize,
        way: usize,
    },
    /// Goes past a step that is done.
    Pass {
        place: usize,
        step: usize,
    },
}

impl World<'_> {
    /// The problem's first state, with nothing on the agenda.
    pub fn first_position(&self) -> Position {
        let (state, agenda, debts) = Default::default();
        let mut position = Position { state, agenda, debts, met: vec![0; self.demands.len()] };
        self.meet(&mut position, None);
        position
    }

    /// Takes in the events that `step` and the position's new state meet. Sooner is never worse.
    pub fn meet(&self, position: &mut Position, step: Option<&Step>) {
        let demands = self.premise.narrative.demands.iter().zip(&self.demands);
        for ((events, conditions), met) in demands.zip(&mut position.met) {
            *met += usize::from(
                events.get(*met).zip(step).is_some_and(|(event, step)| event.is_step(step)),
            );
            while let Some(Some(condition)) = conditions.get(*met)
                && condition.holds(&position.state)
            {
                *met += 1;
            }
        }
    }

    pub(super) fn is_end(&self, position: &Position) -> bool {
        position.agenda.items.is_empty()
            && position.debts.is_empty()
            && self.goal.holds(&position.state)
            && self.demands.iter().zip(&position.met).all(|(events, &met)| met == events.len())
    }

    /// `insertable` are the deeds that may be done outside any task.
    pub(super) fn moves(
        &self,
        position: &Position,
        insertable: &[usize],
        strategy: Strategy,
    ) -> Vec<Move> {
        let can_do = |&deed: &usize| self.can_do(&self.deeds[deed], &position.state);
        let is_in_order = strategy.is_in_order();
        let mut moves = Vec::new();
        for place in position.agenda.front() {
            let own: Vec<_> = match position.agenda.items[place].task {
                Task::Done(step) => return vec![Move::Pass { place, step }],
                Task::Act(act) => {
                    let deeds = self.deeds_of[act].clone().filter(can_do);
                    let own: Vec<_> =
                        deeds.map(|deed| Move::Do { deed, place: Some(place) }).collect();
                    if is_in_order && !own.is_empty() {
                        return own;
                    }
                    own
                }
                Task::Compound(task) => {
                    let ways = &self.tasks.ways[task];
                    let is_open = |&way: &usize| {
                        ways[way].precondition.as_ref().is_none_or(|own| own.holds(&position.state))
                    };
                    let mut open: Vec<_> = (0..ways.len()).filter(is_open).collect();
                    let is_free = open.iter().any(|&way| ways[way].penalty == 0);
                    // If all ways are open, to wait would bring no other choice.
                    let goes_first = is_in_order && is_free || open.len() == ways.len();
                    open.retain(|&way| {
                        !(strategy == Strategy::Local && is_free && ways[way].is_remote)
                    });
                    let own = open.into_iter().map(|way| Move::Open { place, task, way }).collect();
                    if goes_first {
                        return own;
                    }
                    own
                }
            };
            moves.extend(own);
        }
        let inserted = insertable.iter().copied().filter(can_do);
        moves.extend(inserted.map(|deed| Move::Do { deed, place: None }));
        moves
    }

    pub(super) fn penalty(&self, next: Move, penalties: &Penalties) -> u32 {
        match next {
            Move::Do { deed, place: Some(_) } => penalties.in_task(self.deeds[deed].act),
            Move::Do { place: None, .. } => penalties.insertion.unwrap_or(0),
            Move::Open { task, way, .. } => self.tasks.ways[task][way].penalty,
            Move::Pass { .. } => 0,
        }
    }

    /// `None` if a character would have acted in vain.
    pub(super) fn after(
        &self,
        position: &Position,
        next: Move,
        step: usize,
    ) -> Result<Option<(Position, Used)>> {
        let Position { state, agenda, debts, met } = position;
        let agenda = match next {
            Move::Do { place: None, .. } => agenda.clone(),
            Move::Do { place: Some(place), .. } | Move::Pass { place, .. } => {
                agenda.replace(place, &[], &[])
            }
            Move::Open { place, task, way } => {
                let way = &self.tasks.ways[task][way];
                agenda.replace(place, &way.subtasks, way.source.orderings(&self.premise.model))
            }
        };
        let Move::Do { deed, .. } = next else {
            let (state, debts, met) = (state.clone(), debts.clone(), met.clone());
            return Ok(Some((Position { state, agenda, debts, met }, Vec::new())));
        };
        let deed = &self.deeds[deed];
        Ok(self.sequel(deed, state, debts, step)?.map(|sequel| {
            let mut after =
                Position { state: sequel.state, agenda, debts: sequel.debts, met: met.clone() };
            self.meet(&mut after, Some(self.step(deed.act)));
            (after, sequel.used)
        }))
    }
}
