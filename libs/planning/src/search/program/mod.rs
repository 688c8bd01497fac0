//! The model as rules, which is the one form that every search reads.
//!
//! A rule says one way to do a symbol: under a guard, by a body of calls. A method is a rule; so is
//! an action, with no body; so is the root, whose last call is a rule with the goal as its guard.
//! Plain PDDL gets a task that is any action and then itself, or else nothing.
//!
//! An atom or a call is a tuple of words: its predicate or symbol, and then its objects.

mod compile;
mod formula;
mod sorts;
mod split;

use smallvec::SmallVec;

pub(super) use self::formula::{Evaluator, Formula};
pub(super) use self::sorts::{SortId, Sorts};
use super::store::Tuples;
use crate::model::{ActionId, Condition, MethodId, Model, Term, ids};

ids! {
    /// The actions, then the tasks, then those that are made here.
    SymbolId;
    RuleId;
}

/// In place of an object, where none has been chosen.
pub(super) const FREE: u32 = u32::MAX;

/// A tuple, or a binding of a rule's variables.
pub(super) type Words = SmallVec<[u32; 16]>;
pub(super) type Terms = SmallVec<[Term; 4]>;

pub(super) struct Program<'m> {
    pub model: &'m Model,
    pub sorts: Sorts,
    /// Each symbol's rules.
    pub symbols: Vec<Vec<RuleId>>,
    pub rules: Vec<Rule<'m>>,
    pub root: SymbolId,
    /// Whether any action changes each predicate. Equality is one more predicate, after the model's.
    pub fluent: Vec<bool>,
    pub init: Tuples,
    /// Whether every body is totally ordered.
    pub total: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Action(ActionId),
    Method(MethodId),
    Root,
    Goal,
    /// A piece of the rule that calls it, with the same variables.
    Part,
}

#[derive(Clone, Debug)]
pub(super) struct Rule<'m> {
    pub origin: Origin,
    pub symbol: SymbolId,
    pub head: Terms,
    /// What each variable may be.
    pub sorts: Vec<SortId>,
    /// The guard is these two together.
    pub literals: Vec<Literal>,
    pub clauses: Vec<Clause<'m>>,
    /// In an order that `orderings` allows.
    pub body: Vec<Call>,
    /// Indexes into `body`, sorted.
    pub orderings: Vec<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal {
    pub predicate: u32,
    pub wanted: bool,
    pub arguments: Terms,
}

/// A part of a guard that is more than a literal.
#[derive(Clone, Debug)]
pub(super) struct Clause<'m> {
    pub condition: &'m Condition,
    pub wanted: bool,
    /// The rule's variables that it reads.
    pub variables: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub symbol: SymbolId,
    pub arguments: Terms,
    /// Which of the network's subtasks it is, if it is one.
    pub place: Option<usize>,
}

impl<'m> Program<'m> {
    pub(super) fn rule(&self, id: RuleId) -> &Rule<'m> {
        &self.rules[id.index()]
    }

    pub(super) fn rules_of(&self, symbol: SymbolId) -> &[RuleId] {
        &self.symbols[symbol.index()]
    }

    pub(super) fn goal(&self) -> &Rule<'m> {
        self.rules.iter().rfind(|rule| rule.origin == Origin::Goal).expect("there is always a goal")
    }

    /// The one rule of an action, or of the goal.
    pub(super) fn primitive(&self, symbol: SymbolId) -> Option<RuleId> {
        let first = self.rules_of(symbol).first().copied();
        first.filter(|&id| matches!(self.rule(id).origin, Origin::Action(_) | Origin::Goal))
    }

    /// Binds `rule`'s variables so that `terms` come to `values`, of which some may be free.
    pub(super) fn unify(
        &self,
        rule: &Rule,
        terms: &[Term],
        values: &[u32],
        binding: &mut [u32],
    ) -> bool {
        terms.iter().zip(values).all(|(&term, &object)| match term {
            _ if object == FREE => true,
            Term::Variable(variable) if binding[variable.index()] == FREE => {
                binding[variable.index()] = object;
                self.sorts.contains(rule.sorts[variable.index()], object)
            }
            _ => value(term, binding) == object,
        })
    }

    /// The binding with which `rule` starts, if it can answer a call with these arguments.
    pub(super) fn enter(&self, rule: &Rule, arguments: &[u32]) -> Option<Words> {
        let mut binding = Words::from_elem(FREE, rule.sorts.len());
        self.unify(rule, &rule.head, arguments, &mut binding).then_some(binding)
    }
}

impl Rule<'_> {
    pub(super) fn is_total(&self) -> bool {
        (1..self.body.len()).all(|next| self.orderings.binary_search(&(next - 1, next)).is_ok())
    }

    pub(super) fn guard_variables(&self) -> impl Iterator<Item = usize> {
        let literals = self.literals.iter().flat_map(|literal| variables(&literal.arguments));
        literals.chain(self.clauses.iter().flat_map(|clause| clause.variables.iter().copied()))
    }
}

pub(super) fn variables(terms: &[Term]) -> impl Iterator<Item = usize> {
    terms.iter().filter_map(|term| match term {
        Term::Variable(variable) => Some(variable.index()),
        Term::Object(_) => None,
    })
}

#[inline]
pub(super) fn value(term: Term, binding: &[u32]) -> u32 {
    match term {
        Term::Variable(variable) => binding[variable.index()],
        Term::Object(object) => object.0,
    }
}

#[inline]
pub(super) fn tuple(first: u32, terms: &[Term], binding: &[u32]) -> Words {
    let mut words = Words::new();
    words.push(first);
    words.extend(terms.iter().map(|&term| value(term, binding)));
    words
}

/// A fact's number and a value, in one word.
pub(super) fn literal(fact: u32, value: bool) -> u32 {
    2 * fact + u32::from(value)
}

pub(super) fn is_bound(terms: &[Term], binding: &[u32]) -> bool {
    variables(terms).all(|variable| binding[variable] != FREE)
}
