//! Warnings for a case that reads a variable which one of its results has yet to change.

use dramaturg_source::{Diagnostic, Span};

use super::body::{Body, Operand, Role};
use crate::program::Slot;
use crate::syntax::Expr;

/// The agent's own variables that one case has read and written so far.
#[derive(Default)]
pub(super) struct Accesses {
    pub in_guard: bool,
    pub guarded: Vec<(Slot, Span)>,
    results: Vec<Deferred>,
    /// While a result's right side is compiled: what it is for, and what it has read.
    open: Option<Deferred>,
}

struct Deferred {
    slot: Slot,
    span: Span,
    read: Vec<Slot>,
}

impl Accesses {
    /// At a wait or the end of a case, results are no longer pending.
    pub fn forget(&mut self) {
        self.results.clear();
        self.guarded.clear();
    }
}

fn overlap(a: Slot, b: Slot) -> bool {
    let end = |slot: Slot| slot.column + slot.ty.width().max(1);
    (a.ty.width() == 0) == (b.ty.width() == 0) && a.column < end(b) && b.column < end(a)
}

impl Body<'_, '_> {
    fn slot_name(&self, slot: Slot) -> &str {
        self.own_class()
            .visible()
            .find(|variable| overlap(variable.slot, slot))
            .map_or("", |variable| &variable.name)
    }

    pub fn note_read(&mut self, slot: Slot) {
        let Accesses { in_guard, guarded, results, open } = &mut self.accesses;
        guarded.extend(in_guard.then_some((slot, self.span)));
        open.iter_mut().for_each(|open| open.read.push(slot));
        // Two results that read each other's variables are a swap, and mean to see the old values.
        let swaps = |earlier: &Deferred| {
            let target =
                open.as_ref().map(|open| open.slot).filter(|&target| !overlap(target, slot));
            target.is_some_and(|target| earlier.read.iter().any(|&read| overlap(read, target)))
        };
        let Some(result) =
            results.iter().find(|earlier| overlap(earlier.slot, slot) && !swaps(earlier))
        else {
            return;
        };
        let (result, name) = (result.span, self.slot_name(slot));
        self.report(
            Diagnostic::warning(self.span, format!("this reads the old value of {name}"))
                .related(result, "this result shows only from the next tick")
                .hint("to see the new value at once, assign in <asl>"),
        );
    }

    /// The right side of an assignment to `slot`, if that is one of the agent's own variables.
    pub fn assigned_value(&mut self, value: &Expr, slot: Option<Slot>, deferred: bool) -> Operand {
        let span = self.span;
        self.accesses.open =
            slot.filter(|_| deferred).map(|slot| Deferred { slot, span, read: vec![] });
        let operand = self.expr(value);
        let Some(slot) = slot else { return operand };
        let Accesses { guarded, results, open, .. } = &mut self.accesses;
        results.retain(|earlier| !overlap(earlier.slot, slot));
        results.extend(open.take());
        // Other behaviours run once in a tick at most, so their guards always see the last result.
        let guard = guarded.iter().find(|(read, _)| overlap(*read, slot));
        if let Some(&(_, guard)) = guard.filter(|_| deferred && self.role == Role::Action) {
            let message =
                format!("this guard reads {}, which its own result writes", self.slot_name(slot));
            self.report(
                Diagnostic::warning(guard, message)
                    .related(span, "this shows only from the next tick")
                    .hint("two signals in one tick would both pass the guard; assign in <asl> to stop the second"),
            );
        }
        operand
    }
}
