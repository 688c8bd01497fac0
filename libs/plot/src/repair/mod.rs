//! Repair from the middle: the plot that departs least from an old one, after what has happened.
//!
//! What is left of the old tree becomes a set of tasks, each of which can be kept for nothing or
//! done in another way at a price. Steps can also be inserted, at a price. One search then looks for
//! the cheapest plot, so it reopens the smallest tasks that help, and several if need be.

mod remains;

use dramaturg_planning::{Solution, Step};

use self::remains::Past;
use crate::budget::Result;
use crate::search::{Penalties, Position, Search, Strategy, World};
use crate::{Budget, Course, Halt, Happening, Plot, Premise, Repair};

/// The prices. To insert a step is dearer than to drop one, or nobody would ever take a short cut.
/// It is cheaper than to reopen a task and swap one step for another.
const REOPENED_TASK: u32 = 1;
const DROPPED_STEP: u32 = 2;
const NEW_STEP: u32 = 2;
const INSERTED_STEP: u32 = 4;

/// How much work each search for the cheapest repair gets, about 0.1 s, before any will do.
const WORK_ON_THE_CHEAPEST: u64 = 10_000_000;

impl Premise {
    pub fn repair(&self, course: &Course, budget: &Budget<'_>) -> Result<Plot> {
        let Course { plan: old, history } = course;
        budget.part(u64::MAX, |budget| {
            let mut world = World::new(self, history, budget)?;
            let (mut start, mut past) = replay(&mut world, old, history)?;
            let overtaken = rehearse(&world, old, &start, &mut past);
            start.agenda = remains::agenda(&mut world, old, &past)?;
            start.state.make_room(world.grounder.fact_count());
            let left: Vec<_> = past.left(old).map(|(_, step)| step.clone()).collect();
            let free = left.iter().filter_map(|step| world.acts.get_index_of(step)).collect();
            let penalties = Penalties { insertion: Some(INSERTED_STEP), novelty: NEW_STEP, free };
            let mut search = Search::new(&world, &penalties, &start)?;
            let strategies =
                [Strategy::Local, Strategy::InOrder, Strategy::Cheapest, Strategy::Nearest];
            // With no step that fails, there is no place to keep to.
            for &strategy in &strategies[usize::from(past.failing.is_empty())..] {
                let work =
                    if strategy == Strategy::Nearest { u64::MAX } else { WORK_ON_THE_CHEAPEST };
                match search.run(strategy, work) {
                    Ok(Some(mut path)) => {
                        if self.model.root.is_none() && !self.narrative.consents.is_empty() {
                            world.tidy(&start, &mut path)?;
                        }
                        let mut plot = world.tell(&start, past.steps, &path)?;
                        let repair = Repair { overtaken, ..plot.repair.take().unwrap_or_default() };
                        return Ok(compared(plot, repair, left));
                    }
                    Ok(None) if !strategy.is_in_order() => break,
                    Err(halt) if halt == Halt::Stopped || work == u64::MAX => return Err(halt),
                    Ok(None) | Err(_) => {}
                }
            }
            Err(Halt::Impossible("after what has happened, no steps lead to the end".into()))
        })
    }
}

/// The present, and the past that led to it. A step that is done is the old plan's first like it.
fn replay(
    world: &mut World<'_>,
    old: &Solution,
    history: &[Happening],
) -> Result<(Position, Past)> {
    let mut position = world.first_position();
    let mut past = Past { numbers: vec![None; old.steps.len()], ..Past::default() };
    for happening in history {
        match happening {
            Happening::Change(facts) => {
                for (fact, holds) in facts {
                    position.state.set(world.grounder.literal(fact.clone(), *holds));
                }
                world.meet(&mut position, None);
            }
            Happening::Step(step) => {
                world.budget.spend(old.steps.len())?;
                world.budget.hold(world.grounder.fact_count() / 8)?;
                let planned = past.left(old).find(|(_, own)| *own == step).map(|(index, _)| index);
                past.add(step, planned, &position.state);
                position.state = world.grounder.act(step)?.after(&position.state);
                world.meet(&mut position, Some(step));
            }
        }
    }
    Ok((position, past))
}

/// Plays what is left of the old plan, to see which steps fail. One that fails with its work already
/// done counts as done, or a door that a visitor has opened would be shut, so as to be opened. Gives
/// the numbers of those.
fn rehearse(world: &World<'_>, old: &Solution, now: &Position, past: &mut Past) -> Vec<usize> {
    let (mut state, first) = (now.state.clone(), past.steps.len());
    for (index, step) in past.left(old).collect::<Vec<_>>() {
        let Some(act) = world.acts.get(step) else { continue };
        let changes: Vec<_> = act.fired(&state).map(|change| change.literal).collect();
        let is_so = changes.iter().all(|&literal| state.has(literal) && now.state.has(literal));
        match (act.precondition.holds(&state), is_so && !changes.is_empty()) {
            (true, _) => {}
            (false, true) => past.add(step, Some(index), &now.state),
            (false, false) => past.failing.push(index),
        }
        state = act.after(&state);
    }
    (first..past.steps.len()).collect()
}

/// Fills in which of the steps that were `left` the plot still has.
fn compared(plot: Plot, mut repair: Repair, mut left: Vec<Step>) -> Plot {
    for (index, step) in plot.solution.steps.iter().enumerate().skip(plot.done) {
        match left.iter().position(|old| old == step) {
            Some(place) => {
                left.remove(place);
                repair.kept.push(index);
            }
            None => repair.added.push(index),
        }
    }
    Plot { repair: Some(Repair { dropped: left, ..repair }), ..plot }
}
