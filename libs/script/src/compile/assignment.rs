//! Assignments, in ASL and in results.

use dramaturg_source::Diagnostic;

use super::body::{Body, Operand, Role};
use super::references::is_name;
use crate::names::READ_ONLY;
use crate::program::{Arithmetic, Change, How, Op, Root, Slot, Step, vector_part};
use crate::syntax::{Assign, Expr, ExprKind};
use crate::value::Type;

impl Body<'_, '_> {
    /// `deferred` makes it a result.
    pub fn assign(&mut self, assign: &Assign, deferred: bool) {
        let mark = self.begin(&[&assign.target, &assign.value]);
        self.span = assign.span;
        if let Some(slot) = self.own_slot(&assign.target).filter(|slot| slot.ty.width() > 0) {
            self.assign_columns(slot, assign, deferred);
        } else if let Some((ty, first)) = self.local_numbers(&assign.target).filter(|_| !deferred) {
            let value = self.expr(&assign.value);
            let value = self.combined(assign, Operand::numbers(ty, first), value);
            self.copy(value, ty, first);
        } else {
            self.change(assign, deferred);
        }
        self.release(mark);
    }

    /// A number, bool or vector local, or a part of one.
    fn local_numbers(&self, target: &Expr) -> Option<(Type, u16)> {
        match &target.kind {
            ExprKind::Name(name) => {
                let (local, _) = self.local(name).filter(|(local, _)| local.ty.width() > 0)?;
                Some((local.ty, local.register))
            }
            ExprKind::Field(of, name) => {
                let (_, first) = self.local_numbers(of).filter(|(ty, _)| *ty == Type::Vector)?;
                Some((Type::Number, first + vector_part(&name.text)?))
            }
            _ => None,
        }
    }

    /// The new value of a numeric target whose old value is `old`.
    fn combined(&mut self, assign: &Assign, old: Operand, value: Operand) -> Operand {
        let span = assign.value.span;
        let value = match assign.operator {
            None => value,
            // `+=` on a number adds, and never joins.
            Some(Arithmetic::Add) if old.ty != Type::Bool => {
                let value = self.convert(value, old.ty, span);
                self.arithmetic(Arithmetic::Add, old, value)
            }
            Some(f @ Arithmetic::Multiply) => {
                let value = self.convert(value, Type::Number, span);
                self.arithmetic(f, old, value)
            }
            Some(f) => self.arithmetic(f, old, value),
        };
        self.convert(value, old.ty, span)
    }

    fn assign_columns(&mut self, slot: Slot, assign: &Assign, deferred: bool) {
        let columns = || (0..slot.ty.width()).map(|i| (i, slot.column + i));
        let value = self.assigned_value(&assign.value, Some(slot), deferred);
        let old = self.new_numbers(slot.ty.width());
        for (i, column) in columns().filter(|_| assign.operator.is_some()) {
            let d = old + i;
            self.emit(if deferred { Op::Pending { d, column } } else { Op::Own { d, column } });
        }
        let value = self.combined(assign, Operand::numbers(slot.ty, old), value);
        let first = self.register(value);
        for (i, column) in columns() {
            let a = first + i;
            self.emit(if deferred { Op::Defer { column, a } } else { Op::Store { column, a } });
        }
    }

    fn change(&mut self, assign: &Assign, deferred: bool) {
        let mut path = Vec::new();
        let target = self.target(&assign.target, &mut path, deferred);
        let (mut how, mut value) = (assign.operator.map_or(How::Set, How::Operate), &assign.value);
        // A function cannot change its caller's locals, so those can always grow in place.
        let may_change = self.copies_reads && matches!(target, Some((Root::Own(_), _)));
        if let (How::Set, false, ExprKind::Name(name), ExprKind::System(call, args, options)) =
            (how, deferred || may_change, &assign.target.kind, &value.kind)
            && let ("append", [list, item], []) = (&*call.text, &args[..], &options[..])
            && is_name(list, name)
            && target.is_some_and(|(_, ty)| ty != Type::Text)
        {
            (how, value) = (How::Append, item);
        }
        let slot = if let Some((Root::Own(slot), _)) = target { Some(slot) } else { None };
        let mut operand = self.assigned_value(value, slot, deferred);
        let Some((root, ty)) = target else { return };
        match (how, ty) {
            (How::Set, _) => operand = self.convert(operand, ty, value.span),
            (How::Operate(f), Type::List)
                if f != Arithmetic::Add || !matches!(operand.ty, Type::List | Type::Any) =>
            {
                let error = Diagnostic::error(assign.span, f.refusal(ty, operand.ty));
                self.report(error.hint("list = %append(list, item) adds an item"));
            }
            _ => {}
        }
        let value = self.source(operand);
        let change =
            self.entry(|code| &mut code.changes, Change { root, path, how, value, deferred });
        self.emit(Op::Change { change });
    }

    /// Where an assignment starts, and the type at the end of its path.
    fn target(
        &mut self,
        target: &Expr,
        path: &mut Vec<Step>,
        deferred: bool,
    ) -> Option<(Root, Type)> {
        if let Some(slot) = self.own_slot(target) {
            return Some((Root::Own(slot), slot.ty));
        }
        let (of, step) = match &target.kind {
            ExprKind::Name(name) => return self.named_target(target, name, deferred),
            ExprKind::BuiltName(template) => {
                let name = self.built_name(template);
                return Some((Root::Named(self.source(name)), Type::Any));
            }
            ExprKind::Field(of, _) | ExprKind::BuiltField(of, _) => (of, "parts"),
            ExprKind::Index(of, _) => (of, "items"),
            ExprKind::Error => return None,
            _ => {
                self.error(target.span, "only a variable can be assigned to");
                return None;
            }
        };
        let fixed = self.fixed_agent(of).map(|(_, class)| class);
        let (root, ty) = match fixed.or(is_name(of, "SELF").then_some(self.class)) {
            Some(class) if class != self.class => return self.foreign(target),
            Some(class) => {
                if let ExprKind::Field(_, name) = &target.kind
                    && self.cx.program.variable(class, &name.text).is_none()
                {
                    self.no_such_variable(of, class, name);
                }
                let agent = self.expr(of);
                (Root::Named(self.source(agent)), Type::Any)
            }
            None if is_name(of, "SENDER") => return self.foreign(target),
            None => self.target(of, path, deferred)?,
        };
        let part = match (&target.kind, ty) {
            (ExprKind::Index(_, index), Type::List | Type::Any) => {
                let index = self.typed(index, Type::Number);
                path.push(Step::Index(self.register(index)));
                return Some((root, Type::Any));
            }
            (ExprKind::Field(_, name), Type::Any) => self.constant(&*name.text),
            (ExprKind::BuiltField(_, name), Type::Any | Type::Vector) => self.built_name(name),
            (ExprKind::Field(..) | ExprKind::BuiltField(..), Type::Text) => {
                return self.foreign(target);
            }
            _ => {
                self.error(target.span, format!("{ty} has no such {step} to assign to"));
                return None;
            }
        };
        path.push(Step::Field(self.source(part)));
        Some((root, Type::Any))
    }

    fn foreign(&mut self, target: &Expr) -> Option<(Root, Type)> {
        let error = Diagnostic::error(target.span, "no script can write another agent's variables");
        self.report(error.hint("send that agent a <communique>, and let its action do it"));
        None
    }

    fn named_target(&mut self, target: &Expr, name: &str, deferred: bool) -> Option<(Root, Type)> {
        let error = match self.local(name) {
            Some(_) if deferred => {
                let hint =
                    "change it in <asl>; or, for a variable of the same name, write SELF.name";
                Diagnostic::error(
                    target.span,
                    format!("{name} is a local, so a result cannot change it"),
                )
                .hint(hint)
            }
            Some((local, _)) if local.ty.width() > 0 => Diagnostic::error(
                target.span,
                format!("{name} is {}, and has no such part", local.ty),
            ),
            Some((local, true)) => return Some((Root::Local(local.register), local.ty)),
            Some((local, false)) => return Some((Root::Untyped(local.register), Type::Any)),
            None if READ_ONLY.contains(&name) => {
                let hint =
                    (name == "STATE").then(|| "write <become state=\"…\"/>, or %become(…)".into());
                Diagnostic::error(target.span, format!("{name} is read-only")).maybe_hint(hint)
            }
            None if self.role == Role::Uncalled && self.cx.program.fields.get(name).is_some() => {
                return None;
            }
            None if self.cx.program.agent_names.get(name).is_some() => Diagnostic::error(
                target.span,
                format!("{name} is an agent, so it cannot be assigned to"),
            ),
            None => self.blamed_on(target.span, |body| body.unknown_name(name)),
        };
        self.report(error);
        None
    }
}
