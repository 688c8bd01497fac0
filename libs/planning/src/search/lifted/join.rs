//! Chooses values for a rule's variables, by one literal or one variable at a time.

use smallvec::SmallVec;

use super::script::Stage;
use super::state::States;
use crate::search::meter::{Halt, Meter};
use crate::search::program::{FREE, Literal, Program, Rule, Words, is_bound, tuple, variables};

pub(super) struct Join<'a> {
    pub program: &'a Program<'a>,
    pub meter: &'a Meter<'a>,
    pub states: &'a States,
    pub rule: &'a Rule<'a>,
    pub stage: &'a Stage,
}

impl Join<'_> {
    /// Whether each of the stage's literals that has no free variable holds.
    pub(super) fn admits(&self, binding: &[u32]) -> Result<bool, Halt> {
        self.all_hold(self.literals().filter(|each| is_bound(&each.arguments, binding)), binding)
    }

    /// Gives each way to bind some more variables that the stage admits, with a rank that follows
    /// the order of declaration. Returns false if there is nothing left to choose.
    pub(super) fn extend(
        &self,
        binding: &[u32],
        mut found: impl FnMut(u32, &[u32]),
    ) -> Result<bool, Halt> {
        let open = self.stage.checks.iter();
        let open = open.filter(|check| check.binds && !is_bound(&check.literal.arguments, binding));
        let narrowest = open
            .map(|check| {
                let pattern = tuple(check.literal.predicate, &check.literal.arguments, binding);
                (&check.literal, self.states.candidates(&pattern))
            })
            .min_by_key(|(_, facts)| facts.len());
        self.meter.spend(2 * self.stage.checks.len())?;
        let mut extended = Words::from_slice(binding);
        if let Some((literal, facts)) = narrowest {
            let decided = self.decided(binding, |v| variables(&literal.arguments).any(|w| v == w));
            let others = || decided.iter().copied().filter(|&other| !std::ptr::eq(other, literal));
            self.meter.spend(2 * facts.len())?;
            for &fact in facts {
                extended.copy_from_slice(binding);
                let objects = &self.states.fact(fact)[1..];
                if self.program.unify(self.rule, &literal.arguments, objects, &mut extended)
                    && self.all_hold(others(), &extended)?
                {
                    found(fact, &extended);
                }
            }
        } else if let Some(&free) = self.stage.chosen.iter().find(|&&v| binding[v] == FREE) {
            let decided = self.decided(binding, |variable| variable == free);
            for &object in self.program.sorts.members(self.rule.sorts[free]) {
                extended[free] = object;
                if self.all_hold(decided.iter().copied(), &extended)? {
                    found(object, &extended);
                }
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.stage.checks.iter().map(|check| &check.literal)
    }

    /// The literals whose last free variables are among those about to be bound.
    fn decided(&self, binding: &[u32], next: impl Fn(usize) -> bool) -> SmallVec<[&Literal; 8]> {
        let is_decided = |literal: &&Literal| {
            !is_bound(&literal.arguments, binding)
                && variables(&literal.arguments).all(|v| binding[v] != FREE || next(v))
        };
        self.literals().filter(is_decided).collect()
    }

    fn all_hold<'l>(
        &self,
        literals: impl Iterator<Item = &'l Literal>,
        binding: &[u32],
    ) -> Result<bool, Halt> {
        for literal in literals {
            self.meter.spend(3)?;
            let atom = tuple(literal.predicate, &literal.arguments, binding);
            if self.states.holds(&atom) != literal.wanted {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
