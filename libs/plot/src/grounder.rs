//! From the model's conditions and effects to ones with no variables.

use std::collections::BTreeMap;

use dramaturg_planning::Step;
use dramaturg_planning::model::{
    Atom, Condition, Fact, Model, ObjectId, Parameter, Quantified, Subtask, Term, TypeId,
};
use foldhash::HashSet;

use crate::budget::Result;
use crate::logic::{Act, Change, Formula, Literal};
use crate::{Budget, IndexMap};

/// What a fact, a part of a formula or a binding is counted as, with the slack of what holds it.
const PIECE_BYTES: usize = 96;

/// What it costs to look one fact up.
const PIECE_WORK: usize = 8;

pub(crate) struct Grounder<'a> {
    pub model: &'a Model,
    budget: &'a Budget<'a>,
    members: Vec<Vec<ObjectId>>,
    init: HashSet<&'a Fact>,
    /// Each fact that has a number, and whether it holds at first.
    facts: IndexMap<Fact, bool>,
    /// For each predicate, whether its facts are taken as constants.
    pub is_fixed: Vec<bool>,
}

/// What a binding must pass, as soon as it has enough values.
pub(crate) enum Test<'a> {
    Condition(&'a Condition),
    /// Its arguments must be ones for which this gives true.
    Call(&'a Subtask, &'a dyn Fn(&Subtask, Vec<ObjectId>) -> bool),
}

pub(crate) fn value(term: Term, binding: &[ObjectId]) -> ObjectId {
    match term {
        Term::Variable(variable) => binding[variable.index()],
        Term::Object(object) => object,
    }
}

pub(crate) fn values(terms: &[Term], binding: &[ObjectId]) -> Vec<ObjectId> {
    terms.iter().map(|&term| value(term, binding)).collect()
}

/// The values that `count` variables need for `terms` to be `objects`.
pub(crate) fn matched(
    terms: &[Term],
    objects: &[ObjectId],
    count: usize,
) -> Option<Vec<Option<ObjectId>>> {
    let mut binding = vec![None; count];
    let fits = terms.iter().zip(objects).all(|(&term, &object)| match term {
        Term::Variable(variable) => *binding[variable.index()].get_or_insert(object) == object,
        Term::Object(own) => own == object,
    });
    fits.then_some(binding)
}

impl<'a> Grounder<'a> {
    pub fn new(model: &'a Model, budget: &'a Budget<'a>) -> Self {
        let (members, init) = (model.members(), model.init.iter().collect());
        let is_fixed = vec![false; model.predicates.len()];
        Grounder { model, budget, members, init, facts: IndexMap::default(), is_fixed }
    }

    pub fn fact_count(&self) -> usize {
        self.facts.len()
    }

    pub fn literal(&mut self, fact: Fact, holds: bool) -> Literal {
        let entry = self.facts.entry(fact);
        let index = entry.index();
        Literal::new(index, holds != *entry.or_insert_with_key(|fact| self.init.contains(fact)))
    }

    /// The fact, and whether the literal says that it holds.
    pub fn meaning(&self, literal: Literal) -> (Fact, bool) {
        let (fact, at_first) = self.facts.get_index(literal.fact()).expect("it was given a number");
        (fact.clone(), *at_first != literal.differs())
    }

    pub fn is_of(&self, object: ObjectId, ty: TypeId) -> bool {
        self.members[ty.index()].binary_search(&object).is_ok()
    }

    pub fn formula(&mut self, condition: &Condition, arguments: &[ObjectId]) -> Result<Formula> {
        self.signed(condition, true, &mut arguments.to_vec())
    }

    /// The formula for `condition` having the value `wanted`.
    fn signed(
        &mut self,
        condition: &Condition,
        wanted: bool,
        binding: &mut Vec<ObjectId>,
    ) -> Result<Formula> {
        self.budget.spend(PIECE_WORK)?;
        let known = |value: bool| Formula::constant(value == wanted);
        Ok(match condition {
            Condition::Atom(atom) if self.is_fixed[atom.predicate.index()] => {
                known(self.init.contains(&fact(atom, binding)))
            }
            Condition::Atom(atom) => {
                self.budget.hold(PIECE_BYTES)?;
                Formula::Is(self.literal(fact(atom, binding), wanted))
            }
            Condition::Equal(a, b) => known(value(*a, binding) == value(*b, binding)),
            Condition::OfType(term, ty) => known(self.is_of(value(*term, binding), *ty)),
            Condition::Not(inner) => self.signed(inner, !wanted, binding)?,
            Condition::And(parts) | Condition::Or(parts) => {
                let parts = parts.iter().map(|part| self.signed(part, wanted, binding));
                let needs_all = matches!(condition, Condition::And(_)) == wanted;
                Formula::join(needs_all, parts.collect::<Result<Vec<_>>>()?)
            }
            Condition::Imply(given, then) => {
                let parts =
                    [self.signed(given, !wanted, binding)?, self.signed(then, wanted, binding)?];
                Formula::join(!wanted, parts)
            }
            Condition::Forall(variables, body) | Condition::Exists(variables, body) => {
                let mut cases = Vec::new();
                self.each(variables, binding, &mut |grounder, binding| {
                    let case = grounder.signed(body, wanted, binding)?;
                    if cases.last() != Some(&case) {
                        grounder.budget.hold(PIECE_BYTES)?;
                        cases.push(case);
                    }
                    Ok(())
                })?;
                Formula::join(matches!(condition, Condition::Forall(..)) == wanted, cases)
            }
        })
    }

    /// Visits `binding` with each choice of values for `variables`.
    fn each(
        &mut self,
        variables: &[Quantified],
        binding: &mut Vec<ObjectId>,
        visit: &mut dyn FnMut(&mut Self, &mut Vec<ObjectId>) -> Result<()>,
    ) -> Result<()> {
        let Some((first, rest)) = variables.split_first() else { return visit(self, binding) };
        let (index, ty) = (first.variable.index(), first.parameter.ty.index());
        binding.resize(binding.len().max(index + 1), ObjectId::default());
        (0..self.members[ty].len()).try_for_each(|member| {
            self.budget.spend(1)?;
            binding[index] = self.members[ty][member];
            self.each(rest, binding, visit)
        })
    }

    pub fn act(&mut self, step: &Step) -> Result<Act> {
        let action = &self.model.actions[step.action.index()];
        let precondition = self.formula(&action.precondition, &step.arguments)?;
        // By the literal that says that the fact holds: when it is deleted, and when added.
        let mut cases: BTreeMap<Literal, [Vec<Formula>; 2]> = BTreeMap::new();
        for effect in &action.effects {
            self.each(&effect.variables, &mut step.arguments.clone(), &mut |grounder, binding| {
                let when = grounder.signed(&effect.condition, true, binding)?;
                if when != Formula::FALSE {
                    grounder.budget.hold(2 * PIECE_BYTES)?;
                    let literal = grounder.literal(fact(&effect.atom, binding), true);
                    cases.entry(literal).or_default()[usize::from(effect.adds)].push(when);
                }
                Ok(())
            })?;
        }
        let mut changes = Vec::new();
        for (literal, cases) in cases {
            let [deleted, added] = cases.map(|cases| Formula::join(false, cases));
            let when = Formula::join(true, [deleted, added.negated()]);
            changes.extend([Change { literal: !literal, when }, Change { literal, when: added }]);
        }
        changes.retain(|change| change.when != Formula::FALSE);
        Ok(Act { precondition, changes })
    }

    /// Every way to give the parameters values that agree with those `given`, but for ways that
    /// fail a test whatever the state.
    pub fn bindings(
        &mut self,
        parameters: &[Parameter],
        given: &[Option<ObjectId>],
        tests: Vec<Test<'_>>,
    ) -> Result<Vec<Vec<ObjectId>>> {
        // A test is due once so many parameters have values.
        let mut due: Vec<Vec<Test<'_>>> = (0..=parameters.len()).map(|_| Vec::new()).collect();
        let turn = |term: &Term| match term {
            Term::Variable(variable) if given.get(variable.index()) == Some(&None) => {
                variable.index() + 1
            }
            _ => 0,
        };
        let mut tests = tests;
        while let Some(test) = tests.pop() {
            let turn = match test {
                Test::Call(call, _) => Some(call.arguments.iter().map(turn).max().unwrap_or(0)),
                Test::Condition(Condition::And(parts)) => {
                    tests.extend(parts.iter().map(Test::Condition));
                    None
                }
                Test::Condition(condition) => self.fixed_after(condition, &turn),
            };
            if let Some(turn) = turn {
                due[turn].push(test);
            }
        }
        let mut binding = given.iter().map(|value| value.unwrap_or_default()).collect();
        let mut found = Vec::new();
        self.extend(0, (parameters, given, &due), &mut binding, &mut found)?;
        Ok(found)
    }

    /// The last turn of any of its terms, unless it depends on the state.
    fn fixed_after(&self, condition: &Condition, turn: &impl Fn(&Term) -> usize) -> Option<usize> {
        let both = |a, b| Some(self.fixed_after(b, turn)?.max(a));
        match condition {
            Condition::Atom(atom) => self.is_fixed[atom.predicate.index()]
                .then(|| atom.arguments.iter().map(turn).max().unwrap_or(0)),
            Condition::Equal(a, b) => Some(turn(a).max(turn(b))),
            Condition::OfType(term, _) => Some(turn(term)),
            Condition::And(parts) | Condition::Or(parts) => parts.iter().try_fold(0, both),
            Condition::Imply(given, then) => [&**given, then].into_iter().try_fold(0, both),
            Condition::Not(inner) | Condition::Forall(_, inner) | Condition::Exists(_, inner) => {
                both(0, inner)
            }
        }
    }

    fn extend(
        &mut self,
        bound: usize,
        task @ (parameters, given, due): (&[Parameter], &[Option<ObjectId>], &[Vec<Test<'_>>]),
        binding: &mut Vec<ObjectId>,
        found: &mut Vec<Vec<ObjectId>>,
    ) -> Result<()> {
        for test in &due[bound] {
            let passes = match test {
                Test::Condition(condition) => {
                    self.signed(condition, true, binding)? != Formula::FALSE
                }
                Test::Call(call, exists) => exists(call, values(&call.arguments, binding)),
            };
            if !passes {
                return Ok(());
            }
        }
        let Some(parameter) = parameters.get(bound) else {
            found.push(binding[..bound].to_vec());
            return self.budget.hold(4 * PIECE_BYTES + 8 * bound);
        };
        match given[bound] {
            Some(object) if !self.is_of(object, parameter.ty) => Ok(()),
            Some(_) => self.extend(bound + 1, task, binding, found),
            None => (0..self.members[parameter.ty.index()].len()).try_for_each(|member| {
                self.budget.spend(PIECE_WORK)?;
                binding[bound] = self.members[parameter.ty.index()][member];
                self.extend(bound + 1, task, binding, found)
            }),
        }
    }
}

fn fact(atom: &Atom, binding: &[ObjectId]) -> Fact {
    Fact { predicate: atom.predicate, arguments: values(&atom.arguments, binding) }
}
