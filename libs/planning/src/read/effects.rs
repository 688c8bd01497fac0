//! An action's effect, as a flat list of changes.

use super::{Form, Reader, Scope};
use crate::model::{Condition, Effect, Quantified};

/// Each change of an action has its own copy of the `when`s and `forall`s around it. This bounds
/// the words and lists of all those copies in a domain.
pub const MAX_EFFECT_FORMS: usize = 1 << 22;

/// The `forall`s and `when`s around an effect.
#[derive(Clone, Default)]
struct Around {
    variables: Vec<Quantified>,
    conditions: Vec<Condition>,
    forms: usize,
}

impl Reader {
    pub(super) fn effects(&mut self, form: Form<'_>, scope: &Scope) -> Vec<Effect> {
        let mut effects = Vec::new();
        self.effect(form, scope, &Around::default(), &mut effects);
        effects
    }

    fn effect(
        &mut self,
        form: Form<'_>,
        scope: &Scope,
        around: &Around,
        effects: &mut Vec<Effect>,
    ) -> Option<()> {
        if self.effect_forms > MAX_EFFECT_FORMS {
            return None;
        }
        self.effect_forms += around.forms;
        if self.effect_forms > MAX_EFFECT_FORMS {
            let message = format!("conditional effects come to over {MAX_EFFECT_FORMS} words");
            self.diagnostics.error(form.span(), message);
        }
        match form.split() {
            None if form.conjuncts().next().is_none() => {}
            Some((head, rest)) if head.is("and") => {
                rest.for_each(|part| _ = self.effect(part, scope, around, effects));
            }
            Some((head, rest)) if head.is("forall") => {
                let [list, body] = self.operands(head, rest, "(forall (?x - TYPE) EFFECT)")?;
                let (variables, inner) = self.quantified(list, scope);
                let mut around = Around { forms: around.forms + list.size(), ..around.clone() };
                around.variables.extend(variables);
                self.effect(body, &inner, &around, effects);
            }
            Some((head, rest)) if head.is("when") => {
                let [condition, body] = self.operands(head, rest, "(when CONDITION EFFECT)")?;
                let mut around =
                    Around { forms: around.forms + condition.size(), ..around.clone() };
                let condition = self.condition(condition, scope);
                // Once flat, a `forall` inside is around the condition, and must not share its ids.
                let inner = scope.skipping(quantifier_depth(&condition));
                around.conditions.push(condition);
                self.effect(body, &inner, &around, effects);
            }
            _ => {
                let (atom, adds) = self.literal(form, scope)?;
                let Around { variables, conditions, .. } = around.clone();
                effects.push(Effect {
                    variables,
                    condition: Condition::And(conditions),
                    atom,
                    adds,
                });
            }
        }
        Some(())
    }
}

/// The most quantified variables that are in scope at any place in it.
fn quantifier_depth(condition: &Condition) -> usize {
    match condition {
        Condition::Atom(_) | Condition::Equal(..) | Condition::OfType(..) => 0,
        Condition::Not(inner) => quantifier_depth(inner),
        Condition::And(parts) | Condition::Or(parts) => {
            parts.iter().map(quantifier_depth).max().unwrap_or(0)
        }
        Condition::Imply(given, then) => quantifier_depth(given).max(quantifier_depth(then)),
        Condition::Forall(variables, body) | Condition::Exists(variables, body) => {
            variables.len() + quantifier_depth(body)
        }
    }
}
