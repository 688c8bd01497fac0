//! ASL's statements, and the flow between them.

use dramaturg_source::{Diagnostic, Span, did_you_mean};

use super::body::{Body, Label, Operand};
use crate::program::{Builtin, Comparison, Local, Op};
use crate::syntax::{Expr, ExprKind, Loop, Statement, Word};
use crate::value::{Type, Value};

/// Where `break`, `continue` and `goto` can go from here.
#[derive(Default)]
pub(super) struct Flow {
    loops: Vec<Exits>,
    blocks: Vec<Block>,
    /// The case that is being compiled, and how many waits it has had.
    pub case: (usize, usize),
}

#[derive(Clone, Copy)]
struct Exits {
    again: Label,
    out: Label,
}

struct Target {
    name: String,
    label: Label,
    /// Where the jumps from above land, and how many locals were in scope at each one's statement.
    landings: Vec<(Label, usize)>,
    placed: bool,
}

struct Block {
    targets: Vec<Target>,
    /// How many locals were in scope before the block's present statement.
    locals: usize,
}

impl Body<'_, '_> {
    /// Statements whose locals stay in scope after them.
    pub fn statements(&mut self, statements: &[Statement]) {
        let mut targets: Vec<Target> = Vec::new();
        for statement in statements {
            let Statement::Label(name) = statement else { continue };
            if targets.iter().any(|target| target.name == name.text) {
                self.error(name.span, format!("there is already a label named {}", name.text));
            }
            targets.push(Target {
                name: name.text.clone(),
                label: self.label(),
                landings: vec![],
                placed: false,
            });
        }
        let at = self.flow.blocks.len();
        self.flow.blocks.push(Block { targets, locals: self.locals.len() });
        self.depth += 1;
        for statement in statements {
            self.flow.blocks[at].locals = self.locals.len();
            self.statement(statement);
        }
        self.depth -= 1;
        self.flow.blocks.pop();
    }

    fn block(&mut self, statements: &[Statement]) {
        let mark = self.mark();
        self.statements(statements);
        self.release(mark);
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Var(name, value) => self.declare(name, value.as_ref()),
            Statement::Assign(assign) => self.assign(assign, false),
            Statement::Call(call) => self.call_for_effect(call),
            Statement::If(arms, otherwise) => self.conditional(arms, otherwise),
            Statement::Loop(repeat) => self.repeat(repeat),
            Statement::Each(item, list, body) => self.each(item, list, body),
            Statement::Block(statements) => self.block(statements),
            Statement::Break(span) => self.leave(*span, "break", |exits| exits.out),
            Statement::Continue(span) => self.leave(*span, "continue", |exits| exits.again),
            Statement::Goto(name) => self.go(name),
            Statement::Label(name) => self.arrive(name),
            Statement::Return(value, span) => self.return_statement(value.as_ref(), *span),
        }
    }

    /// Makes a local in the next free registers.
    pub fn new_local(&mut self, name: &str, ty: Type, keeps_type: bool) -> Local {
        let local = Local { name: name.to_owned(), ty, register: self.new_register(ty) };
        self.locals.push((local.clone(), keeps_type));
        local
    }

    fn declare(&mut self, name: &Word, value: Option<&Expr>) {
        let mark = self.begin(value.as_slice());
        self.span = name.span;
        let first = value.map_or(Operand::number(0.0), |value| self.expr(value));
        self.release(mark);
        let ty = if value.is_some() { first.ty } else { Type::Any };
        let local = self.new_local(&name.text, ty, value.is_some());
        let declared = self.mark();
        self.copy(first, ty, local.register);
        self.release(declared);
    }

    fn call_for_effect(&mut self, call: &Expr) {
        let mark = self.begin(&[call]);
        self.span = call.span;
        match &call.kind {
            ExprKind::Call(name, args) => self.call(name, args, false),
            ExprKind::System(name, args, options) => self.system_call(name, args, options, false),
            _ => Operand::BROKEN,
        };
        self.release(mark);
    }

    pub fn condition(&mut self, condition: &Expr, when: bool, target: Label) {
        let mark = self.begin(&[condition]);
        self.branch(condition, when, target);
        self.release(mark);
    }

    fn conditional(&mut self, arms: &[(Expr, Vec<Statement>)], otherwise: &[Statement]) {
        let end = self.label();
        for (i, (condition, body)) in arms.iter().enumerate() {
            let next = self.label();
            self.condition(condition, false, next);
            self.block(body);
            if i + 1 < arms.len() || !otherwise.is_empty() {
                self.goto(end);
            }
            self.place(next);
        }
        self.block(otherwise);
        self.place(end);
    }

    /// The body of a loop, up to where `continue` goes. Gives the label of its top.
    fn turn(&mut self, out: Label, first: impl FnOnce(&mut Self), body: &[Statement]) -> Label {
        let (top, again, mark) = (self.label(), self.label(), self.mark());
        self.place(top);
        first(self);
        self.flow.loops.push(Exits { again, out });
        self.statements(body);
        self.flow.loops.pop();
        self.release(mark);
        self.place(again);
        top
    }

    /// The condition is tested before the loop and at its foot, so a turn takes one jump.
    fn repeat(&mut self, repeat: &Loop) {
        let (mark, out) = (self.mark(), self.label());
        self.statements(&repeat.start);
        let always = Expr { kind: ExprKind::Bool(true), span: repeat.span };
        let condition = repeat.condition.as_ref().unwrap_or(&always);
        self.condition(condition, false, out);
        let top = self.turn(out, |_| {}, &repeat.body);
        self.block(&repeat.step);
        self.condition(condition, true, top);
        self.place(out);
        self.release(mark);
    }

    fn each(&mut self, item: &Word, list: &Expr, body: &[Statement]) {
        let (mark, out) = (self.mark(), self.label());
        // These are locals, under names that no script can write, so that a wait keeps them.
        let [items, count, index] =
            [("items", Type::List), ("count", Type::Number), ("index", Type::Number)]
                .map(|(part, ty)| self.new_local(&format!("{} {part}", item.text), ty, true));
        let declared = self.begin(&[list]);
        self.span = list.span;
        let value = self.typed(list, Type::List);
        self.copy(value, Type::List, items.register);
        let arguments = self.arguments(&[Operand::of_local(&items)]);
        let length =
            self.boxed_result(Type::Number, |d| Op::Builtin { f: Builtin::Length, d, arguments });
        self.copy(length, Type::Number, count.register);
        self.release(declared);
        let (i, n) = (index.register, count.register);
        self.emit(Op::Constant { d: i, k: 0.0 });
        self.jump(out, |to| Op::Branch { test: Comparison::GE, a: i, b: n, to });

        let gives_texts = matches!(&list.kind, ExprKind::System(name, ..) if ["near", "members", "split"].contains(&&*name.text));
        let take_item = |body: &mut Self| {
            let d = body
                .new_local(&item.text, if gives_texts { Type::Text } else { Type::Any }, true)
                .register;
            let list = body.source(Operand::of_local(&items));
            body.emit(Op::Index { d, list, index: i });
        };
        let top = self.turn(out, take_item, body);
        self.span = list.span;
        self.emit(Op::AddK { d: i, a: i, k: 1.0 });
        self.jump(top, |to| Op::Branch { test: Comparison::LT, a: i, b: n, to });
        self.place(out);
        self.release(mark);
    }

    fn leave(&mut self, span: Span, word: &str, exit: fn(Exits) -> Label) {
        match self.flow.loops.last() {
            Some(&exits) => self.goto(exit(exits)),
            None => _ = self.error(span, format!("{word} is outside any loop")),
        }
    }

    fn go(&mut self, name: &Word) {
        self.span = name.span;
        let landing = self.label();
        let found = self.flow.blocks.iter_mut().rev().find_map(|block| {
            let target = block.targets.iter_mut().find(|target| target.name == name.text)?;
            if target.placed {
                return Some(target.label);
            }
            target.landings.push((landing, block.locals));
            Some(landing)
        });
        let Some(label) = found else {
            let names = self
                .flow
                .blocks
                .iter()
                .flat_map(|block| &block.targets)
                .map(|target| &*target.name);
            let hint = did_you_mean(&name.text, names).unwrap_or(
                "goto can reach the labels of its own block, and of the blocks round it".into(),
            );
            self.report(
                Diagnostic::error(name.span, format!("no label named {}", name.text)).hint(hint),
            );
            return;
        };
        self.goto(label);
    }

    /// A label. Jumps from above come by way of code that gives the locals they pass blank values.
    fn arrive(&mut self, name: &Word) {
        let targets = self.flow.blocks.last_mut().into_iter().flat_map(|block| &mut block.targets);
        let Some(target) = targets.into_iter().find(|target| target.name == name.text) else {
            return;
        };
        target.placed = true;
        let (label, landings) = (target.label, std::mem::take(&mut target.landings));
        let (passing, landings): (Vec<_>, Vec<_>) =
            landings.into_iter().partition(|&(_, locals)| locals < self.locals.len());
        // Each landing falls into the next, which is from further down and so passes fewer.
        let mut passing = passing.into_iter().peekable();
        if let Some(&(_, first)) = passing.peek() {
            self.goto(label);
            for at in first..self.locals.len() {
                while let Some((landing, _)) = passing.next_if(|&(_, locals)| locals == at) {
                    self.place(landing);
                }
                self.blank(self.locals[at].0.clone());
            }
        }
        landings.into_iter().for_each(|(landing, _)| self.place(landing));
        self.place(label);
    }

    fn blank(&mut self, Local { ty, register, .. }: Local) {
        (register..register + ty.width()).for_each(|d| self.emit(Op::Constant { d, k: 0.0 }));
        if ty.width() == 0 {
            let value = self.constant(Value::blank(ty));
            self.copy(value, ty, register);
        }
    }
}
