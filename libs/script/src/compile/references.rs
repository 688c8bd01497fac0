//! Names and references. A fixed one becomes a register or a column; only the rest are looked up.

use dramaturg_source::{Diagnostic, Span, did_you_mean};

use super::body::{Body, Operand, Role};
use super::operators::part;
use crate::names::READ_ONLY;
use crate::program::{
    AgentId, ClassId, ClockPart, ContextWord, FieldId, INDEX_COLUMN, Local, Op, Piece, Slot,
    Source, StateId, vector_part,
};
use crate::syntax::{Expr, ExprKind, Template, Word};
use crate::value::Type;

const NOW_NUMBERS: [(&str, ClockPart); 6] = [
    ("year", ClockPart::Year),
    ("month", ClockPart::Month),
    ("day", ClockPart::Day),
    ("weekday", ClockPart::Weekday),
    ("hour", ClockPart::Hour),
    ("minute", ClockPart::Minute),
];

impl Body<'_, '_> {
    /// A local or parameter, and whether it keeps its type.
    pub fn local(&self, name: &str) -> Option<&(Local, bool)> {
        self.locals.iter().rev().find(|(local, _)| local.name == name)
    }

    fn variable(&self, name: &str) -> Option<Slot> {
        self.cx.program.variable(self.class, name).map(|variable| variable.slot)
    }

    /// The slot of one of the agent's own variables, or of a part of one, if `expr` is that.
    pub fn own_slot(&self, expr: &Expr) -> Option<Slot> {
        match &expr.kind {
            ExprKind::Name(name) if self.local(name).is_none() => self.variable(name),
            ExprKind::Field(of, name) if is_name(of, "SELF") => self.variable(&name.text),
            ExprKind::Field(of, name) => {
                let part = vector_part(&name.text)?;
                let vector = self.own_slot(of).filter(|slot| slot.ty == Type::Vector)?;
                Some(Slot { ty: Type::Number, column: vector.column + part })
            }
            _ => None,
        }
    }

    pub fn read(&mut self, slot: Slot) -> Operand {
        self.note_read(slot);
        let Slot { ty, column } = slot;
        if ty.width() > 0 {
            let d = self.new_numbers(ty.width());
            (0..ty.width()).for_each(|i| self.emit(Op::Own { d: d + i, column: column + i }));
            Operand::numbers(ty, d)
        } else if self.copies_reads {
            self.result(ty, |d| Op::Move { d, a: Source::Own(column), ty: Type::Any })
        } else {
            Operand::value(ty, Source::Own(column))
        }
    }

    /// The declared agent that `expr` names, unless a local or a variable hides it.
    pub fn fixed_agent(&self, expr: &Expr) -> Option<(AgentId, ClassId)> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        let program = &self.cx.program;
        let hidden = self.local(name).is_some() || self.variable(name).is_some();
        Some((AgentId(program.agent_names.get(name).filter(|_| !hidden)?), program.class_of(name)?))
    }

    pub fn word(&mut self, word: ContextWord) -> Operand {
        self.result(Type::Text, |d| Op::Word { d, word })
    }

    fn clock(&mut self, part: ClockPart) -> Operand {
        self.result(Type::Number, |d| Op::Clock { d, part })
    }

    /// A bare name that is not one of the agent's own variables.
    pub fn name(&mut self, name: &str) -> Operand {
        if let Some((local, _)) = self.local(name) {
            return Operand::of_local(local);
        }
        let program = &self.cx.program;
        let is_label = program.labels.values().any(|names| names.get(name).is_some());
        match name {
            "SELF" => self.word(ContextWord::Me),
            "SENDER" => self.word(ContextWord::Sender),
            "STATE" => self.word(ContextWord::State),
            "INDEX" => self.read(Slot { ty: Type::Number, column: INDEX_COLUMN }),
            "TICK" => self.clock(ClockPart::Tick),
            "CLOCK" => self.clock(ClockPart::Seconds),
            "DT" => Operand::number(1.0 / program.rate),
            "NOW" => self.report(
                Diagnostic::error(self.span, "NOW needs one of its parts")
                    .hint("write NOW.date, NOW.time, NOW.weekday, NOW.hour or NOW.minute"),
            ),
            _ if self.role == Role::Uncalled && program.fields.get(name).is_some() => {
                Operand::BROKEN
            }
            _ if program.agent_names.get(name).is_some()
                || program.groups.get(name).is_some()
                || is_label =>
            {
                self.text_constant(name)
            }
            _ => {
                if !self.is_spawned(name) {
                    let error = self.unknown_name(name);
                    self.unless_spawned(name, error);
                }
                // It is not a constant, or more would be said of a text that nobody meant.
                let name = self.constant(name);
                let a = self.source(name);
                self.result(Type::Any, |d| Op::Move { d, a, ty: Type::Any })
            }
        }
    }

    pub fn unknown_name(&self, name: &str) -> Diagnostic {
        let program = &self.cx.program;
        let locals = self.locals.iter().map(|(local, _)| &*local.name);
        let own = self.own_class().visible().map(|variable| &*variable.name);
        let near = locals
            .chain(own)
            .chain(READ_ONLY.iter().copied())
            .chain(["true", "false"])
            .chain(program.addresses());
        let owner = || {
            let owns = |template: &&crate::program::Template| {
                template.count.is_none() && program.variable(template.class, name).is_some()
            };
            program
                .templates
                .iter()
                .find(owns)
                .map(|owner| format!("did you mean {}.{name}?", owner.name))
        };
        let hint = match self.cx.diagnostics.is_full() {
            true => None,
            false => owner().or_else(|| did_you_mean(name, near)),
        };
        let error = Diagnostic::error(self.span, format!("no variable named {name}")).absence(hint);
        let advice = format!("declare it with <var>, or write '{name}' for the text");
        if error.is_absence { error.hint(advice) } else { error }
    }

    pub fn field(&mut self, of: &Expr, name: &Word) -> Operand {
        if is_name(of, "NOW") {
            return self.now(name);
        }
        let fixed = self.fixed_agent(of);
        let class = fixed.map(|(_, class)| class).or(is_name(of, "SELF").then_some(self.class));
        if let Some(class) = class.filter(|_| name.text != "INDEX" && name.text != "STATE") {
            let Some(&crate::program::Variable { slot, .. }) =
                self.cx.program.variable(class, &name.text)
            else {
                return self.no_such_variable(of, class, name);
            };
            let field = self.field_id(&name.text).unwrap_or_default();
            if let Some((agent, _)) = fixed.filter(|_| slot.ty.width() > 0) {
                return self.result(slot.ty, |d| Op::Other { d, agent, slot, field });
            }
            let of = self.expr(of);
            return self.agent_field(of, field, slot.ty);
        }
        if let ExprKind::Name(group) = &of.kind
            && self.own_slot(of).is_none()
            && self.local(group).is_none()
            && self.cx.program.groups.get(group).is_some()
        {
            let error = Diagnostic::error(of.span, format!("{group} is a group, not one agent"));
            return self.report(error.hint("name one of its agents, as in Fish1 or {@Fish{@i}}"));
        }
        let value = self.expr(of);
        self.field_of_value(value, name)
    }

    fn field_of_value(&mut self, of: Operand, name: &Word) -> Operand {
        let field = self.field_id(&name.text);
        match (of.ty, vector_part(&name.text), field) {
            _ if of.is_broken() => of,
            (Type::Vector | Type::List, Some(i), _) => {
                part(self.convert(of, Type::Vector, self.span), i)
            }
            (Type::Text, _, Some(field)) | (Type::Any, None, Some(field)) => {
                let ty = match field {
                    FieldId::INDEX => Type::Number,
                    FieldId::STATE => Type::Text,
                    _ => self.cx.field_types[field.index()].unwrap_or(Type::Any),
                };
                self.agent_field(of, field, ty)
            }
            (Type::Any, Some(_), Some(field)) => self.agent_field(of, field, Type::Any),
            (Type::Text | Type::Any, part, None) => {
                if part.is_none() || of.ty == Type::Text {
                    let message = format!("no agent has a variable named {}", name.text);
                    let hint = match &*name.text {
                        "length" => Some("write %length(…)".into()),
                        _ => did_you_mean(&name.text, self.cx.program.fields.iter()),
                    };
                    self.report(Diagnostic::warning(name.span, message).absence(hint));
                }
                let name = self.constant(&*name.text);
                self.named_field(of, name, Type::Any)
            }
            (ty, ..) => {
                let hint = match (ty, &*name.text) {
                    (Type::Vector | Type::List, "length") => Some("write %length(…)"),
                    (Type::Vector, _) => Some("a vector has x, y and z, or yaw, pitch and roll"),
                    _ => None,
                };
                let error =
                    Diagnostic::error(name.span, format!("{ty} has no part named {}", name.text));
                self.report(error.maybe_hint(hint.map(String::from)))
            }
        }
    }

    fn field_id(&self, name: &str) -> Option<FieldId> {
        self.cx.program.fields.get(name).map(FieldId)
    }

    fn agent_field(&mut self, of: Operand, field: FieldId, ty: Type) -> Operand {
        if ty.width() > 0 {
            let of = self.source(of);
            return self.result(ty, |d| Op::FieldNumbers { d, of, field, ty });
        }
        let name = self.constant(self.cx.program.fields.name(field.0).clone());
        self.named_field(of, name, ty)
    }

    fn named_field(&mut self, of: Operand, name: Operand, ty: Type) -> Operand {
        let (of, name) = (self.source(of), self.source(name));
        self.result(ty, |d| Op::Field { d, of, name })
    }

    pub fn no_such_variable(&mut self, of: &Expr, class: ClassId, name: &Word) -> Operand {
        if self.role == Role::Uncalled && is_name(of, "SELF") {
            return Operand::BROKEN;
        }
        let agent = match &of.kind {
            ExprKind::Name(agent) if agent != "SELF" => agent,
            _ => &self.cx.sheets[class.index()].name,
        };
        let names = self.cx.program.class(class).visible().map(|variable| &*variable.name);
        let error =
            Diagnostic::error(name.span, format!("{agent} has no variable named {}", name.text));
        self.report_once(error.absence(did_you_mean(&name.text, names)))
    }

    fn now(&mut self, name: &Word) -> Operand {
        match (&*name.text, NOW_NUMBERS.iter().find(|(part, _)| *part == name.text)) {
            (_, Some(&(_, part))) => self.clock(part),
            ("date", _) => self.word(ContextWord::Date),
            ("time", _) => self.word(ContextWord::Time),
            _ => self.report(
                Diagnostic::error(name.span, format!("NOW has no part named {}", name.text))
                    .hint("it has date, time, year, month, day, weekday, hour and minute"),
            ),
        }
    }

    /// A name with values filled in, as a text that knows the way to what it names.
    pub fn built_name(&mut self, template: &Template) -> Operand {
        let pieces = self.pieces(template);
        self.name_of(pieces)
    }

    pub fn name_of(&mut self, pieces: Vec<Piece>) -> Operand {
        if !pieces.iter().any(|piece| matches!(piece, Piece::Value(_))) {
            return self.text_of(pieces);
        }
        let text = self.entry(|code| &mut code.texts, pieces);
        let cache = self.cx.program.name_caches;
        self.cx.program.name_caches += 1;
        self.result(Type::Text, |d| Op::Name { d, text, cache })
    }

    pub fn lookup(&mut self, template: &Template) -> Operand {
        let name = self.built_name(template);
        let name = self.source(name);
        self.result(Type::Any, |d| Op::Lookup { d, name })
    }

    pub fn built_field(&mut self, of: &Expr, template: &Template) -> Operand {
        let (of, name) = (self.expr(of), self.built_name(template));
        self.named_field(of, name, Type::Any)
    }

    pub fn state_named(&mut self, class: ClassId, name: &str, span: Span) -> Option<StateId> {
        let states = self.cx.program.class(class);
        let found = states.state_named(&crate::names::normalized(name));
        if found.is_none() && !(self.role == Role::Uncalled && class == self.class) {
            let agent = &self.cx.sheets[class.index()].name;
            let hint = did_you_mean(name, states.states.iter().map(|state| &*state.name));
            let error = Diagnostic::error(span, format!("{agent} has no state named {name}"));
            self.report_once(error.absence(hint));
        }
        found
    }
}

pub(super) fn is_name(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, ExprKind::Name(word) if word == name)
}
