//! A model with no variables, for whoever follows a plot as it is played.

use dramaturg_planning::Step;
use dramaturg_planning::model::{ActionId, Fact, Model, PredicateId};

use crate::budget::Result;
use crate::grounder::{Grounder, Test};
use crate::logic::{Act, Formula, Literal, State};
use crate::{Budget, IndexMap};

/// Every step that could be taken, by number, and every fact that could change.
pub struct Ground {
    /// With whether each holds at first.
    facts: IndexMap<Fact, bool>,
    acts: IndexMap<Step, Act>,
    goal: Formula,
}

impl Ground {
    /// Besides what actions change, any fact of the `sensed` predicates may change by itself.
    pub fn new(model: &Model, sensed: &[PredicateId], budget: &Budget<'_>) -> Result<Self> {
        let mut grounder = Grounder::new(model, budget);
        grounder.fix_all_but(sensed.iter().copied());
        let (acts, goal) = (grounder.acts()?, grounder.formula(&model.goal, &[])?);
        for &predicate in sensed {
            let parameters = &model.predicates[predicate.index()].parameters;
            for arguments in
                grounder.bindings(parameters, &vec![None; parameters.len()], Vec::new())?
            {
                grounder.literal(Fact { predicate, arguments }, true);
            }
        }
        let facts =
            (0..grounder.fact_count()).map(|fact| grounder.meaning(Literal::new(fact, false)));
        Ok(Ground { facts: facts.collect(), acts, goal })
    }

    pub fn facts(&self) -> impl ExactSizeIterator<Item = &Fact> {
        self.facts.keys()
    }

    /// None for a fact that never changes, or that nothing needs.
    pub fn literal(&self, fact: &Fact, holds: bool) -> Option<Literal> {
        self.facts
            .get_full(fact)
            .map(|(number, _, at_first)| Literal::new(number, holds != *at_first))
    }

    pub fn meaning(&self, literal: Literal) -> (&Fact, bool) {
        let (fact, at_first) = self.facts.get_index(literal.fact()).expect("it was given a number");
        (fact, *at_first != literal.differs())
    }

    pub fn steps(&self) -> impl ExactSizeIterator<Item = &Step> {
        self.acts.keys()
    }

    pub fn step(&self, act: usize) -> &Step {
        self.acts.get_index(act).expect("it is an act's number").0
    }

    /// None for a step that could never be taken.
    pub fn number(&self, step: &Step) -> Option<usize> {
        self.acts.get_index_of(step)
    }

    pub fn allows(&self, act: usize, state: &State) -> bool {
        self.acts[act].precondition.holds(state)
    }

    pub fn goal_holds(&self, state: &State) -> bool {
        self.goal.holds(state)
    }

    /// What it makes so, if it is done in `state`.
    pub fn effects(&self, act: usize, state: &State) -> Vec<Literal> {
        self.acts[act].fired(state).map(|change| change.literal).collect()
    }

    /// Whether it could change a fact, in any state.
    pub fn touches(&self, act: usize, literal: Literal) -> bool {
        self.acts[act].changes.iter().any(|change| change.literal.fact() == literal.fact())
    }
}

impl Grounder<'_> {
    /// Takes as constant each predicate that no action changes, but for those that are `changed`.
    pub(crate) fn fix_all_but(&mut self, changed: impl Iterator<Item = PredicateId>) {
        self.is_fixed.fill(true);
        let effects = self.model.actions.iter().flat_map(|action| &action.effects);
        for predicate in effects.map(|effect| effect.atom.predicate).chain(changed) {
            self.is_fixed[predicate.index()] = false;
        }
    }

    /// Every step whose precondition the constants allow.
    pub(crate) fn acts(&mut self) -> Result<IndexMap<Step, Act>> {
        let (model, mut acts) = (self.model, IndexMap::default());
        for (index, action) in model.actions.iter().enumerate() {
            let (free, tests) =
                (vec![None; action.parameters.len()], vec![Test::Condition(&action.precondition)]);
            for arguments in self.bindings(&action.parameters, &free, tests)? {
                let step = Step { action: ActionId::new(index), arguments };
                let act = self.act(&step)?;
                acts.insert(step, act);
            }
        }
        Ok(acts)
    }
}
