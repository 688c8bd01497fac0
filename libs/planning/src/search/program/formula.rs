//! Conditions and effects under a binding, with their quantifiers spelled out.

use std::ops::ControlFlow;

use super::{Clause, FREE, Program, Words, tuple, value};
use crate::model::{ActionId, Condition, Quantified};
use crate::search::meter::{Halt, Meter};

/// What is left of a condition once all that is known has been put in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::search) enum Formula {
    Known(bool),
    /// A fact, by the asker's own number for it, and the value wanted.
    Fact(u32, bool),
    /// All of the parts, or any. None of them is known.
    Join {
        all: bool,
        parts: Vec<Formula>,
    },
}

pub(in crate::search) struct Evaluator<'a, F> {
    pub program: &'a Program<'a>,
    pub meter: &'a Meter<'a>,
    /// Says whether an atom has the value wanted.
    pub ask: F,
}

impl<F: Fn(&[u32], bool) -> Formula> Evaluator<'_, F> {
    pub(in crate::search) fn clause(
        &self,
        clause: &Clause,
        binding: &[u32],
    ) -> Result<Formula, Halt> {
        self.condition(clause.condition, clause.wanted, &mut Words::from_slice(binding))
    }

    /// Gives each atom that an action may change, whether it adds it, and under what condition.
    pub(in crate::search) fn effects(
        &self,
        action: ActionId,
        arguments: &[u32],
        mut change: impl FnMut(Words, bool, Formula),
    ) -> Result<(), Halt> {
        let mut binding = Words::from_slice(arguments);
        for effect in &self.program.model.actions[action.index()].effects {
            self.for_each(&effect.variables, &mut binding, |binding| {
                let condition = self.condition(&effect.condition, true, binding)?;
                if condition != Formula::Known(false) {
                    self.meter.hold(effect.variables.len() * size_of::<Words>())?;
                    let atom = tuple(effect.atom.predicate.0, &effect.atom.arguments, binding);
                    change(atom, effect.adds, condition);
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(())
    }

    fn condition(
        &self,
        condition: &Condition,
        wanted: bool,
        binding: &mut Words,
    ) -> Result<Formula, Halt> {
        self.meter.spend(3)?;
        Ok(match condition {
            Condition::Atom(atom) => {
                (self.ask)(&tuple(atom.predicate.0, &atom.arguments, binding), wanted)
            }
            &Condition::Equal(a, b) => {
                Formula::Known((value(a, binding) == value(b, binding)) == wanted)
            }
            &Condition::OfType(term, ty) => Formula::Known(
                self.program.sorts.contains(ty.into(), value(term, binding)) == wanted,
            ),
            Condition::Not(inner) => self.condition(inner, !wanted, binding)?,
            Condition::And(parts) | Condition::Or(parts) => {
                let all = matches!(condition, Condition::And(_)) == wanted;
                self.join(all, parts.iter().map(|part| (part, wanted)), binding)?
            }
            Condition::Imply(premise, conclusion) => {
                self.join(!wanted, [(&**premise, !wanted), (&**conclusion, wanted)], binding)?
            }
            Condition::Forall(variables, inner) | Condition::Exists(variables, inner) => {
                let mut join = Join::new(matches!(condition, Condition::Forall(..)) == wanted);
                self.for_each(variables, binding, |binding| {
                    join.add(self.condition(inner, wanted, binding)?, self.meter)
                })?;
                join.finish()
            }
        })
    }

    fn join<'c>(
        &self,
        all: bool,
        parts: impl IntoIterator<Item = (&'c Condition, bool)>,
        binding: &mut Words,
    ) -> Result<Formula, Halt> {
        let mut join = Join::new(all);
        for (part, wanted) in parts {
            if join.add(self.condition(part, wanted, binding)?, self.meter)?.is_break() {
                break;
            }
        }
        Ok(join.finish())
    }

    /// Visits each combination of values, counting through them as an odometer does.
    fn for_each(
        &self,
        variables: &[Quantified],
        binding: &mut Words,
        mut visit: impl FnMut(&mut Words) -> Result<ControlFlow<()>, Halt>,
    ) -> Result<(), Halt> {
        let members =
            |variable: &Quantified| self.program.sorts.members(variable.parameter.ty.into());
        let mut digits = Words::from_elem(0, variables.len());
        loop {
            for (variable, &digit) in variables.iter().zip(&digits) {
                let Some(&object) = members(variable).get(digit as usize) else { return Ok(()) };
                let index = variable.variable.index();
                binding.resize(binding.len().max(index + 1), FREE);
                binding[index] = object;
            }
            let turns = |(variable, digit): (&Quantified, &mut u32)| {
                *digit = (*digit + 1) % members(variable).len() as u32;
                *digit != 0
            };
            if visit(binding)?.is_break() || !variables.iter().zip(&mut digits).any(turns) {
                return Ok(());
            }
        }
    }
}

struct Join {
    all: bool,
    parts: Vec<Formula>,
    decided: bool,
}

impl Join {
    fn new(all: bool) -> Self {
        Self { all, parts: Vec::new(), decided: false }
    }

    fn add(&mut self, part: Formula, meter: &Meter) -> Result<ControlFlow<()>, Halt> {
        if let Formula::Known(value) = part {
            self.decided = value != self.all;
        } else {
            meter.hold(size_of::<Formula>())?;
            self.parts.push(part);
        }
        Ok(if self.decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn finish(mut self) -> Formula {
        match self.parts.len() {
            _ if self.decided => Formula::Known(!self.all),
            0 => Formula::Known(self.all),
            1 => self.parts.remove(0),
            _ => Formula::Join { all: self.all, parts: self.parts },
        }
    }
}
