//! Turns the rules that a search applied into steps and a tree.

use super::meter::{Halt, Meter};
use super::program::{FREE, Origin, Program, Rule};
use crate::model::ObjectId;
use crate::{Child, Decomposition, Solution, Step};

/// Where an open call's result belongs: under a decomposition or the root, as one of its subtasks.
#[derive(Clone, Copy)]
struct Hole {
    parent: Option<usize>,
    place: Option<usize>,
}

pub(super) struct Derivation<'a> {
    program: &'a Program<'a>,
    meter: &'a Meter<'a>,
    solution: Solution,
    /// The open calls, with the first at the end.
    holes: Vec<Hole>,
}

impl<'a> Derivation<'a> {
    pub(super) fn new(program: &'a Program, meter: &'a Meter) -> Self {
        let holes = vec![Hole { parent: None, place: None }];
        Self { program, meter, solution: Solution::default(), holes }
    }

    /// Replaces the open call that has `skip` others in front of it by `rule`'s body.
    pub(super) fn apply(&mut self, skip: usize, rule: &Rule, binding: &[u32]) -> Result<(), Halt> {
        self.meter.spend(10)?;
        self.meter.hold(2 * size_of::<Decomposition>() + 4 * binding.len())?;
        let (model, solution) = (self.program.model, &mut self.solution);
        let slot = self.holes.len() - 1 - skip;
        let Hole { mut parent, place } = self.holes[slot];
        // A variable that is free is either chosen later by a part, or read by nothing.
        let arguments = binding.iter().zip(&rule.sorts).map(|(&object, &sort)| {
            ObjectId(if object == FREE { self.program.sorts.members(sort)[0] } else { object })
        });
        let unfilled = |count| vec![Child::Step(usize::MAX); count];
        let child = match rule.origin {
            Origin::Action(action) => {
                solution.steps.push(Step { action, arguments: arguments.collect() });
                Some(Child::Step(solution.steps.len() - 1))
            }
            Origin::Method(method) => {
                solution.decompositions.push(Decomposition {
                    method,
                    arguments: arguments.collect(),
                    children: unfilled(model.methods[method.index()].network.subtasks.len()),
                    at: solution.steps.len(),
                });
                Some(Child::Decomposition(solution.decompositions.len() - 1))
            }
            Origin::Root => {
                solution.root_arguments = arguments.collect();
                solution.roots =
                    unfilled(model.root.as_ref().map_or(0, |root| root.network.subtasks.len()));
                None
            }
            Origin::Part => {
                for (argument, &object) in family(solution, parent).0.iter_mut().zip(binding) {
                    if object != FREE {
                        *argument = ObjectId(object);
                    }
                }
                None
            }
            Origin::Goal => None,
        };
        if let (Some(child), Some(place)) = (child, place) {
            family(solution, parent).1[place] = child;
        }
        if let Some(Child::Decomposition(index)) = child {
            parent = Some(index);
        }
        let body = rule.body.iter().rev().map(|call| Hole { parent, place: call.place });
        self.holes.splice(slot..=slot, body);
        Ok(())
    }

    pub(super) fn finish(self) -> Solution {
        self.solution
    }
}

/// The arguments and children of a decomposition, or of the root.
fn family(solution: &mut Solution, parent: Option<usize>) -> (&mut [ObjectId], &mut [Child]) {
    match parent {
        Some(index) => {
            let parent = &mut solution.decompositions[index];
            (&mut parent.arguments, &mut parent.children)
        }
        None => (&mut solution.root_arguments, &mut solution.roots),
    }
}
