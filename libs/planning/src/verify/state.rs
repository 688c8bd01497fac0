//! What conditions and effects mean, written for plainness and not for speed.

use std::collections::BTreeSet;

use super::listing::{Binding, unify};
use crate::Step;
use crate::model::{Atom, Condition, Fact, Model, ObjectId, Parameter, Quantified, Term, TypeId};

pub(super) struct State<'a> {
    model: &'a Model,
    members: Vec<Vec<ObjectId>>,
    facts: BTreeSet<Fact>,
}

impl<'a> State<'a> {
    pub fn first(model: &'a Model) -> Self {
        State { model, members: model.members(), facts: model.init.iter().cloned().collect() }
    }

    /// Whether each value that is known is of its parameter's type.
    pub fn fits(&self, parameters: &[Parameter], binding: &Binding) -> bool {
        let mut pairs = parameters.iter().zip(binding);
        pairs.all(|(parameter, value)| value.is_none_or(|object| self.is_of(object, parameter.ty)))
    }

    fn is_of(&self, object: ObjectId, ty: TypeId) -> bool {
        self.members[ty.index()].binary_search(&object).is_ok()
    }

    pub fn apply(&mut self, step: &Step) {
        let binding: Binding = step.arguments.iter().copied().map(Some).collect();
        let mut changes = Vec::new();
        for effect in &self.model.actions[step.action.index()].effects {
            for inner in self.each(&effect.variables, &binding) {
                if self.holds(&effect.condition, &inner) == Some(true) {
                    changes.extend(fact(&effect.atom, &inner).map(|fact| (effect.adds, fact)));
                }
            }
        }
        changes.sort();
        for (adds, fact) in changes {
            _ = if adds { self.facts.insert(fact) } else { self.facts.remove(&fact) };
        }
    }

    /// `binding`, with each choice of values for `variables`.
    fn each(&self, variables: &[Quantified], binding: &Binding) -> Vec<Binding> {
        variables.iter().fold(vec![binding.clone()], |outers, quantified| {
            let objects = &self.members[quantified.parameter.ty.index()];
            let index = quantified.variable.index();
            let inners = |outer| objects.iter().map(move |&object| with(outer, index, object));
            outers.iter().flat_map(inners).collect()
        })
    }

    /// `None` if it depends on a variable that has no value.
    pub fn holds(&self, condition: &Condition, binding: &Binding) -> Option<bool> {
        match condition {
            Condition::Atom(atom) => Some(self.facts.contains(&fact(atom, binding)?)),
            Condition::Equal(a, b) => Some(value(*a, binding)? == value(*b, binding)?),
            Condition::OfType(term, ty) => Some(self.is_of(value(*term, binding)?, *ty)),
            Condition::Not(inner) => self.holds(inner, binding).map(|holds| !holds),
            Condition::And(parts) => {
                decide(false, parts.iter().map(|part| self.holds(part, binding)))
            }
            Condition::Or(parts) => {
                decide(true, parts.iter().map(|part| self.holds(part, binding)))
            }
            Condition::Imply(given, then) => {
                let unless = self.holds(given, binding).map(|holds| !holds);
                decide(true, [unless, self.holds(then, binding)].into_iter())
            }
            Condition::Forall(variables, body) | Condition::Exists(variables, body) => {
                let inners = self.each(variables, binding);
                let cases = inners.iter().map(|inner| self.holds(body, inner));
                decide(matches!(condition, Condition::Exists(..)), cases)
            }
        }
    }

    /// Whether the parameters that have no value can be given ones under which both conditions hold.
    pub fn can_hold(
        &self,
        both: [&Condition; 2],
        parameters: &[Parameter],
        binding: &Binding,
    ) -> bool {
        let mut atoms = Vec::new();
        both.iter().for_each(|condition| needed_atoms(condition, &mut atoms));
        let mut open = vec![binding.clone()];
        while let Some(binding) = open.pop() {
            let is_false = |condition| self.holds(condition, &binding) == Some(false);
            if !self.fits(parameters, &binding) || both.into_iter().any(is_false) {
                continue;
            }
            let Some(free) = binding.iter().position(Option::is_none) else { return true };
            let known = |atom: &Atom| {
                atom.arguments.iter().filter(|&&term| value(term, &binding).is_some()).count()
            };
            let unknown = atoms.iter().filter(|atom| known(atom) < atom.arguments.len());
            if let Some(atom) = unknown.max_by_key(|atom| known(atom)) {
                let arguments = atom.arguments.iter().map_while(|&term| value(term, &binding));
                let first = Fact { predicate: atom.predicate, arguments: arguments.collect() };
                let facts = self.facts.range(&first..).take_while(|fact| {
                    fact.predicate == first.predicate
                        && fact.arguments.starts_with(&first.arguments)
                });
                open.extend(facts.filter_map(|fact| {
                    let mut wider = binding.clone();
                    unify(&atom.arguments, &fact.arguments, &mut wider).then_some(wider)
                }));
            } else {
                let objects = &self.members[parameters[free].ty.index()];
                open.extend(objects.iter().map(|&object| with(&binding, free, object)));
            }
        }
        false
    }
}

fn needed_atoms<'a>(condition: &'a Condition, atoms: &mut Vec<&'a Atom>) {
    match condition {
        Condition::Atom(atom) => atoms.push(atom),
        Condition::And(parts) => parts.iter().for_each(|part| needed_atoms(part, atoms)),
        _ => {}
    }
}

/// A disjunction if `decisive` is true, and a conjunction if it is false.
fn decide(decisive: bool, parts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut so_far = Some(!decisive);
    for part in parts {
        if part == Some(decisive) {
            return part;
        }
        so_far = so_far.and(part);
    }
    so_far
}

fn with(binding: &Binding, index: usize, object: ObjectId) -> Binding {
    let mut wider = binding.clone();
    wider.resize(wider.len().max(index + 1), None);
    wider[index] = Some(object);
    wider
}

fn value(term: Term, binding: &Binding) -> Option<ObjectId> {
    match term {
        Term::Variable(variable) => binding[variable.index()],
        Term::Object(object) => Some(object),
    }
}

fn fact(atom: &Atom, binding: &Binding) -> Option<Fact> {
    let arguments = atom.arguments.iter().map(|&term| value(term, binding));
    Some(Fact { predicate: atom.predicate, arguments: arguments.collect::<Option<_>>()? })
}
