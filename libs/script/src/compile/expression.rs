//! Expressions, as values and as conditions.

use dramaturg_source::Diagnostic;

use super::body::{At, Body, Label, Operand};
use crate::program::{Arithmetic, Comparison, Op, Piece, Source};
use crate::syntax::{Expr, ExprKind, Operator, Part, Template};
use crate::value::{Type, Value};

impl Body<'_, '_> {
    pub fn expr(&mut self, expr: &Expr) -> Operand {
        self.depth += 1;
        let operand = self.blamed_on(expr.span, |body| body.by_kind(expr));
        self.depth -= 1;
        operand
    }

    pub fn typed(&mut self, expr: &Expr, ty: Type) -> Operand {
        let operand = self.expr(expr);
        self.convert(operand, ty, expr.span)
    }

    fn by_kind(&mut self, expr: &Expr) -> Operand {
        if let Some(slot) = self.own_slot(expr) {
            return self.read(slot);
        }
        match &expr.kind {
            ExprKind::Number(n) => Operand::number(*n),
            ExprKind::Bool(b) => Operand::bool(*b),
            ExprKind::Text(template) => self.text(template),
            ExprKind::List(items) => self.list(items),
            ExprKind::Name(name) => self.name(name),
            ExprKind::BuiltName(template) => self.lookup(template),
            ExprKind::Field(of, name) => self.field(of, name),
            ExprKind::BuiltField(of, template) => self.built_field(of, template),
            ExprKind::Index(list, index) => self.index(list, index),
            ExprKind::Negate(operand) => {
                let operand = self.expr(operand);
                if operand.ty == Type::Bool {
                    return self.error(expr.span, "a bool cannot be negative");
                }
                self.arithmetic(Arithmetic::Multiply, operand, Operand::number(-1.0))
            }
            ExprKind::Binary(Operator::Arithmetic(f), a, b) => {
                let (a, b) = (self.expr(a), self.expr(b));
                self.arithmetic(*f, a, b)
            }
            ExprKind::Binary(Operator::Bits(f), a, b) => {
                let (x, y) = (self.expr(a), self.expr(b));
                if x.ty == Type::Bool && y.ty == Type::Bool {
                    let error = Diagnostic::error(expr.span, "this works on the bits of numbers");
                    return self.report(error.hint("bools are joined with and, or, and ne"));
                }
                let x = self.convert(x, Type::Number, a.span);
                let y = self.convert(y, Type::Number, b.span);
                self.binary(*f, x, y)
            }
            ExprKind::Binary(Operator::Compare(test), a, b) => {
                let (a, b) = self.sides(*test, a, b);
                self.compare(*test, a, b)
            }
            ExprKind::Not(_) | ExprKind::Binary(Operator::And | Operator::Or, ..) => {
                self.truth(expr)
            }
            ExprKind::Choice(parts) => self.choice(parts),
            ExprKind::Call(name, args) => self.call(name, args, true),
            ExprKind::System(name, args, options) => self.system_call(name, args, options, true),
            ExprKind::Error => Operand::BROKEN,
        }
    }

    /// Jumps to `target` if the condition is `when`.
    pub fn branch(&mut self, condition: &Expr, when: bool, target: Label) {
        self.blamed_on(condition.span, |body| match &condition.kind {
            ExprKind::Not(inner) => body.branch(inner, !when, target),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), a, b) => {
                let decides = *operator == Operator::Or;
                let past = body.label();
                body.branch(a, decides, if decides == when { target } else { past });
                body.branch(b, when, target);
                body.place(past);
            }
            ExprKind::Binary(Operator::Compare(test), a, b) => {
                let (a, b) = body.sides(*test, a, b);
                body.branch_on(if when { *test } else { test.negated() }, a, b, target);
            }
            _ => {
                let value = body.typed(condition, Type::Bool);
                let test = if when { Comparison::NE } else { Comparison::EQ };
                body.branch_on(test, value, Operand::bool(false), target);
            }
        });
    }

    fn truth(&mut self, condition: &Expr) -> Operand {
        let (d, end) = (self.new_numbers(1), self.label());
        self.emit(Op::Constant { d, k: 0.0 });
        self.branch(condition, false, end);
        self.emit(Op::Constant { d, k: 1.0 });
        self.place(end);
        Operand::numbers(Type::Bool, d)
    }

    /// The first arm's value is moved last, because its type is not settled until both are known.
    fn choice(&mut self, [condition, yes, no]: &[Expr; 3]) -> Operand {
        let (otherwise, take_yes, end) = (self.label(), self.label(), self.label());
        self.branch(condition, false, otherwise);
        let yes = self.expr(yes);
        self.goto(take_yes);
        self.place(otherwise);
        let no = self.expr(no);
        let ty = if yes.ty == no.ty { yes.ty } else { Type::Any };
        let d = self.new_register(ty);
        self.copy(no, ty, d);
        self.goto(end);
        self.place(take_yes);
        self.copy(yes, ty, d);
        self.place(end);
        if ty.width() == 0 {
            Operand::value(ty, Source::Register(d))
        } else {
            Operand::numbers(ty, d)
        }
    }

    pub fn pieces(&mut self, template: &Template) -> Vec<Piece> {
        let piece = |part: &Part| match part {
            Part::Literal(text) => Piece::Literal(text.clone()),
            Part::Fill(expr) => {
                let value = self.expr(expr);
                Piece::Value(self.source(value))
            }
        };
        template.parts.iter().map(piece).collect()
    }

    fn text(&mut self, template: &Template) -> Operand {
        let pieces = self.pieces(template);
        self.text_of(pieces)
    }

    pub fn text_of(&mut self, pieces: Vec<Piece>) -> Operand {
        match &pieces[..] {
            [] => self.constant(""),
            [Piece::Literal(text)] => self.text_constant(text),
            _ => {
                let text = self.entry(|code| &mut code.texts, pieces);
                self.result(Type::Text, |d| Op::Format { d, text })
            }
        }
    }

    /// A text that carries the way to the agent or group that it names, if it names one.
    pub fn text_constant(&mut self, text: &str) -> Operand {
        let program = &self.cx.program;
        let named = program.agent_names.hinted(text).or_else(|| program.groups.hinted(text));
        let named = named.filter(|name| name.as_str() == text);
        self.constant(named.cloned().unwrap_or_else(|| text.into()))
    }

    fn list(&mut self, items: &[Expr]) -> Operand {
        let pooled = self.code.constants.len();
        let items: Vec<Operand> = items.iter().map(|item| self.expr(item)).collect();
        if let Some(list) =
            items.iter().map(|&item| self.constant_value(item)).collect::<Option<Value>>()
        {
            self.code.constants.truncate(pooled);
            return self.constant(list);
        }
        let items = self.arguments(&items);
        self.result(Type::List, |d| Op::List { d, items })
    }

    pub fn sources(&mut self, operands: &[Operand]) -> Vec<Source> {
        operands.iter().map(|&operand| self.source(operand)).collect()
    }

    pub fn arguments(&mut self, operands: &[Operand]) -> u16 {
        let sources = self.sources(operands);
        self.entry(|code| &mut code.arguments, sources)
    }

    fn index(&mut self, list: &Expr, index: &Expr) -> Operand {
        // The list needs no copy against calls that come after its item is taken.
        let copies_reads = list.has_call() || index.has_call();
        let outer = std::mem::replace(&mut self.copies_reads, copies_reads);
        let of = self.expr(list);
        self.copies_reads = outer;
        if matches!(of.ty, Type::Number | Type::Bool | Type::Vector) {
            return self.error(
                list.span,
                format!("only a list or a text has items, and this is {}", of.ty),
            );
        }
        let index = self.typed(index, Type::Number);
        let (list, index) = (self.source(of), self.register(index));
        // A scratch copy of a row must not outlive its use, or the row could not be changed in place.
        let d = match of.at {
            At::Value(Source::Register(d)) if d >= self.scratch.values => d,
            _ => self.new_value(),
        };
        self.emit(Op::Index { d, list, index });
        Operand::value(
            if of.ty == Type::Text { Type::Text } else { Type::Any },
            Source::Register(d),
        )
    }
}
