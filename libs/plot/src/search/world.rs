//! A premise with no variables: every step that could be taken, and every reason for taking it.

use std::ops::Range;

use dramaturg_planning::Step;
use dramaturg_planning::model::ObjectId;

use super::intent::Aim;
use super::tasks::Tasks;
use crate::budget::Result;
use crate::grounder::{Grounder, values};
use crate::logic::{Act, Formula};
use crate::{Budget, Event, Happening, IndexMap, Premise};

pub(crate) struct World<'a> {
    pub premise: &'a Premise,
    pub budget: &'a Budget<'a>,
    pub grounder: Grounder<'a>,
    pub acts: IndexMap<Step, Act>,
    pub(super) aims: Vec<Aim>,
    pub(super) deeds: Vec<Deed>,
    /// For each act, its deeds.
    pub(super) deeds_of: Vec<Range<usize>>,
    pub tasks: Tasks,
    pub(super) goal: Formula,
    /// For each event of each demand, its condition, unless it is a step.
    pub(super) demands: Vec<Vec<Option<Formula>>>,
}

/// An act, and for each character who must want it, the aim that it is to serve.
pub(super) struct Deed {
    pub act: usize,
    pub serves: Vec<usize>,
}

impl<'a> World<'a> {
    /// It has no tasks yet. What neither an action nor `history` changes is taken as constant.
    pub fn new(
        premise: &'a Premise,
        history: &[Happening],
        budget: &'a Budget<'a>,
    ) -> Result<Self> {
        let model = &premise.model;
        let mut grounder = Grounder::new(model, budget);
        let changes = history.iter().flat_map(|happening| match happening {
            Happening::Change(facts) => &facts[..],
            Happening::Step(_) => &[],
        });
        grounder.fix_all_but(changes.map(|(fact, _)| fact.predicate));
        let acts = grounder.acts()?;
        let goal = grounder.formula(&model.goal, &[])?;
        let mut condition = |event: &Event| match event {
            Event::Do { .. } => Ok(None),
            Event::Holds(condition) => grounder.formula(condition, &[]).map(Some),
        };
        let demands = premise.narrative.demands.iter();
        let demands = demands.map(|events| events.iter().map(&mut condition).collect());
        let demands = demands.collect::<Result<_>>()?;
        let (aims, deeds, deeds_of, tasks) = Default::default();
        let mut world =
            World { premise, budget, grounder, acts, aims, deeds, deeds_of, tasks, goal, demands };
        world.find_aims()?;
        world.find_deeds()?;
        Ok(world)
    }

    pub(super) fn step(&self, act: usize) -> &Step {
        self.acts.get_index(act).expect("it is an act's index").0
    }

    /// Each once.
    pub(super) fn consenting(&self, step: &Step) -> Vec<ObjectId> {
        let terms = self.premise.narrative.consents.get(&step.action);
        let mut characters = terms.map_or(Vec::new(), |terms| values(terms, &step.arguments));
        characters.sort();
        characters.dedup();
        characters
    }

    /// The aims of `character` that an act could serve.
    pub(super) fn aims_served(
        &self,
        character: ObjectId,
        act: usize,
    ) -> impl Iterator<Item = usize> {
        (0..self.aims.len()).filter(move |&index| {
            let aim = &self.aims[index];
            aim.character == character && aim.distance(&self.acts[act]).is_some()
        })
    }

    /// A character who must want the step, and has no goal that it could ever serve.
    pub fn unwilling(&self, step: &Step) -> Option<ObjectId> {
        let act = self.acts.get_index_of(step)?;
        self.consenting(step).into_iter().find(|&who| self.aims_served(who, act).next().is_none())
    }

    fn find_deeds(&mut self) -> Result<()> {
        for act in 0..self.acts.len() {
            let mut choices = vec![Vec::new()];
            for character in self.consenting(self.step(act)) {
                let aims: Vec<_> = self.aims_served(character, act).collect();
                self.budget.spend(self.aims.len())?;
                self.budget.hold(choices.len() * aims.len() * 256)?;
                let wider = |serves| aims.iter().map(move |&aim| [serves, &[aim][..]].concat());
                choices = choices.iter().map(Vec::as_slice).flat_map(wider).collect();
            }
            let first = self.deeds.len();
            self.deeds.extend(choices.into_iter().map(|serves| Deed { act, serves }));
            self.deeds_of.push(first..self.deeds.len());
        }
        Ok(())
    }
}
