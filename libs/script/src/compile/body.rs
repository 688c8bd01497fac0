//! The code that is being written: its registers, labels and tables, and moves between types.

use dramaturg_source::{Diagnostic, Severity, Span};

use super::Compiler;
use super::accesses::Accesses;
use super::functions::Returns;
use super::statement::Flow;
use crate::limits::MAX_SLOTS;
use crate::program::{Class, ClassId, Code, Local, N, Op, Source, V};
use crate::syntax::Expr;
use crate::value::{Text, Type, Value};

/// A value that has been worked out, and where it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    pub ty: Type,
    pub at: At,
}

/// Types with a width are in the first two, and the others in the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum At {
    Constant(f64),
    Numbers(N),
    Value(Source),
}

impl Operand {
    /// Stands in after an error. It fits anywhere, so that one mistake makes one message.
    pub const BROKEN: Operand = Operand::value(Type::Any, Source::Constant(u16::MAX));

    pub const fn numbers(ty: Type, first: N) -> Self {
        Operand { ty, at: At::Numbers(first) }
    }

    pub const fn value(ty: Type, source: Source) -> Self {
        Operand { ty, at: At::Value(source) }
    }

    pub const fn number(n: f64) -> Self {
        Operand { ty: Type::Number, at: At::Constant(n) }
    }

    pub fn bool(b: bool) -> Self {
        Operand { ty: Type::Bool, at: At::Constant(b.into()) }
    }

    pub fn of_local(local: &Local) -> Self {
        match local.ty.width() {
            0 => Operand::value(local.ty, Source::Register(local.register)),
            _ => Operand::numbers(local.ty, local.register),
        }
    }

    pub fn is_broken(self) -> bool {
        self.at == Self::BROKEN.at
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Action,
    Init,
    /// A trigger, a reflex, an `<enter>` or an `<exit>`.
    Other,
    Function,
    /// A function of the show's that nothing calls, checked without knowing whose it would be.
    Uncalled,
    Expression,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Label(u32);

/// The registers and locals in use, to go back to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    pub numbers: N,
    pub values: V,
    locals: usize,
}

pub(super) struct Body<'c, 'a> {
    pub cx: &'c mut Compiler<'a>,
    pub class: ClassId,
    pub role: Role,
    /// It is an action for a signal that only the engine sends, so its `SENDER` is `SYSTEM`.
    pub from_engine: bool,
    /// The kind of declared name that an action's first parameter is given, as `ENTER`'s is a region.
    pub first_param_names: Option<&'static str>,
    pub code: Code,
    /// What the next instructions are blamed on.
    pub span: Span,
    /// With whether each keeps its type.
    pub locals: Vec<(Local, bool)>,
    pub flow: Flow,
    pub accesses: Accesses,
    pub returns: Returns,
    /// Set while a function is tried with particular types: errors then only fail the trial.
    pub trial: Option<bool>,
    /// How deep in expressions the compiler is, through the functions that they call too.
    pub depth: usize,
    /// The statement calls a function, which may change a variable after it was read.
    pub copies_reads: bool,
    /// The registers from here up hold no local.
    pub scratch: Mark,
    numbers: N,
    values: V,
    labels: Vec<u32>,
    last_label: Option<usize>,
}

impl<'c, 'a> Body<'c, 'a> {
    pub fn new(cx: &'c mut Compiler<'a>, class: ClassId, role: Role, span: Span) -> Self {
        Body {
            cx,
            class,
            role,
            from_engine: false,
            first_param_names: None,
            // There is always room for a result.
            code: Code { span, numbers: 3, values: 1, ..Code::default() },
            span,
            locals: Vec::new(),
            flow: Flow::default(),
            accesses: Accesses::default(),
            returns: Returns::default(),
            trial: None,
            depth: 0,
            copies_reads: false,
            scratch: Mark::default(),
            numbers: 0,
            values: 0,
            labels: Vec::new(),
            last_label: None,
        }
    }

    pub fn finish(mut self) -> Code {
        let is_behaviour = matches!(self.role, Role::Action | Role::Init | Role::Other);
        self.emit(if is_behaviour { Op::End } else { Op::Return { has_value: false } });
        for op in &mut self.code.ops {
            if let Op::Jump { to } | Op::Branch { to, .. } | Op::BranchK { to, .. } = op {
                *to = self.labels[*to as usize];
            }
        }
        self.code
    }

    pub fn own_class(&self) -> &Class {
        self.cx.program.class(self.class)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) -> Operand {
        match &mut self.trial {
            Some(passed) => *passed &= diagnostic.severity == Severity::Warning,
            None if diagnostic.is_absence && self.cx.sheets[self.class.index()].is_partial => {}
            None => self.cx.diagnostics.push(diagnostic),
        }
        Operand::BROKEN
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Operand {
        self.report(Diagnostic::error(span, message))
    }

    pub fn emit(&mut self, op: Op) {
        self.code.ops.push(op);
        self.code.spans.push(self.span);
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.code.ops.len() as u32;
        self.last_label = Some(self.code.ops.len());
    }

    /// Emits a jump or a branch, which `op` makes from its target.
    pub fn jump(&mut self, label: Label, op: impl FnOnce(u32) -> Op) {
        self.emit(op(label.0));
    }

    pub fn goto(&mut self, label: Label) {
        self.jump(label, |to| Op::Jump { to });
    }

    pub fn mark(&self) -> Mark {
        Mark { numbers: self.numbers, values: self.values, locals: self.locals.len() }
    }

    pub fn release(&mut self, mark: Mark) {
        (self.numbers, self.values) = (mark.numbers, mark.values);
        self.locals.truncate(mark.locals);
    }

    /// Starts a statement that is made of these expressions. Its registers are given back by
    /// releasing the mark.
    pub fn begin(&mut self, exprs: &[&Expr]) -> Mark {
        self.copies_reads = exprs.iter().any(|expr| expr.has_call());
        self.scratch = self.mark();
        self.scratch
    }

    /// The number of a new register or table entry, if there is one left.
    fn slot(&mut self, wanted: usize) -> u16 {
        if wanted < MAX_SLOTS {
            return wanted as u16;
        }
        let span = self.code.span;
        let message = format!("this is over the limit of {MAX_SLOTS} values in one behaviour");
        self.report(Diagnostic::error(span, message).hint("split it up"));
        MAX_SLOTS as u16
    }

    pub fn new_numbers(&mut self, width: u16) -> N {
        let first = self.slot(self.numbers.into());
        self.numbers = first + width;
        self.code.numbers = self.code.numbers.max(self.numbers);
        first
    }

    pub fn new_value(&mut self) -> V {
        let register = self.slot(self.values.into());
        self.values = register + 1;
        self.code.values = self.code.values.max(self.values);
        register
    }

    pub fn new_register(&mut self, ty: Type) -> u16 {
        if ty.width() == 0 { self.new_value() } else { self.new_numbers(ty.width()) }
    }

    /// Adds an entry to one of the code's tables.
    pub fn entry<T>(&mut self, table: fn(&mut Code) -> &mut Vec<T>, entry: T) -> u16 {
        let table = table(&mut self.code);
        table.push(entry);
        let at = table.len() - 1;
        self.slot(at)
    }

    /// Emits an instruction whose result, of type `ty`, goes to a new register.
    pub fn result(&mut self, ty: Type, op: impl FnOnce(u16) -> Op) -> Operand {
        let register = self.new_register(ty);
        self.emit(op(register));
        Operand::of_local(&Local { name: String::new(), ty, register })
    }

    /// The same, for an instruction that always boxes its result.
    pub fn boxed_result(&mut self, ty: Type, op: impl FnOnce(V) -> Op) -> Operand {
        let register = self.new_value();
        self.emit(op(register));
        match ty.width() {
            0 => Operand::value(ty, Source::Register(register)),
            _ => self.result(ty, |d| Op::Unbox { d, a: Source::Register(register), ty }),
        }
    }

    pub fn constant(&mut self, value: impl Into<Value>) -> Operand {
        let value = value.into();
        if !value.is_within_limits() {
            return self.error(self.span, crate::limits::value_refusal());
        }
        let ty = value.ty();
        Operand::value(ty, Source::Constant(self.entry(|code| &mut code.constants, value)))
    }

    pub fn constant_value(&self, operand: Operand) -> Option<Value> {
        match operand.at {
            At::Constant(n) if operand.ty == Type::Bool => Some(Value::Bool(n != 0.0)),
            At::Constant(n) => Some(Value::Number(n)),
            At::Value(Source::Constant(at)) => self.code.constants.get(usize::from(at)).cloned(),
            _ => None,
        }
    }

    pub fn constant_text(&self, operand: Operand) -> Option<Text> {
        match self.constant_value(operand)? {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The first numeric register of a number, bool or vector.
    pub fn register(&mut self, operand: Operand) -> N {
        match operand.at {
            At::Numbers(first) => first,
            At::Constant(k) => {
                let d = self.new_numbers(1);
                self.emit(Op::Constant { d, k });
                d
            }
            At::Value(_) => 0,
        }
    }

    pub fn source(&mut self, operand: Operand) -> Source {
        match (operand.at, self.constant_value(operand)) {
            (At::Value(source), _) => source,
            (_, Some(value)) => Source::Constant(self.entry(|code| &mut code.constants, value)),
            _ => {
                let (a, d) = (self.register(operand), self.new_value());
                self.emit(Op::Box { d, a, ty: operand.ty });
                Source::Register(d)
            }
        }
    }

    pub fn boxed(&mut self, operand: Operand) -> Operand {
        Operand::value(Type::Any, self.source(operand))
    }

    /// Converts as an assignment does. What can never convert is an error now, and what may not is
    /// left for the show to find.
    pub fn convert(&mut self, operand: Operand, ty: Type, span: Span) -> Operand {
        match (operand.ty, ty) {
            (from, to) if from == to || to == Type::Any || operand.is_broken() => operand,
            (Type::Text | Type::Any, Type::Number)
            | (Type::List | Type::Any, Type::Vector)
            | (Type::Any, Type::Bool) => {
                let constant = self.constant_value(operand);
                if let Some(value) = constant.filter(|value| value.converted(ty).is_none()) {
                    let message = format!(
                        "{} is not {ty}, so this will raise an exception",
                        value.described()
                    );
                    self.report(Diagnostic::warning(span, message));
                }
                let a = self.source(operand);
                self.blamed_on(span, |body| body.result(ty, |d| Op::Unbox { d, a, ty }))
            }
            (Type::Number | Type::Any, Type::Text) | (Type::Any, Type::List) => {
                let a = self.source(operand);
                self.blamed_on(span, |body| body.result(ty, |d| Op::Move { d, a, ty }))
            }
            (from, _) => {
                let hint = match (from, ty) {
                    (Type::Number, Type::Bool) => Some("compare it, as in n ne 0"),
                    (Type::Text, Type::Bool) => Some("compare it, as in name ne ''"),
                    (Type::Bool, Type::Number) => Some("%number(…) makes 1 or 0 of a bool"),
                    (_, Type::Text) => Some("%text(…) makes text of anything"),
                    (Type::Number, Type::Vector) => Some("a vector is written %vec(x, y, z)"),
                    _ => None,
                };
                let error = Diagnostic::error(span, format!("expected {ty}, found {from}"));
                self.report(error.maybe_hint(hint.map(String::from)))
            }
        }
    }

    pub fn blamed_on<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        // What an author gives a part must not see the part's locals.
        let hidden = (span.file != self.code.span.file).then(|| std::mem::take(&mut self.locals));
        let result = work(self);
        hidden.into_iter().for_each(|locals| self.locals = locals);
        self.span = outer;
        result
    }

    /// Copies an operand to registers of its type, or to a value register if `ty` has no width.
    pub fn copy(&mut self, operand: Operand, ty: Type, d: u16) {
        match operand.at {
            At::Numbers(a) if ty.width() == 0 => self.emit(Op::Box { d, a, ty: operand.ty }),
            At::Numbers(a) if a == d || ty.width() == 1 && self.redirect(a, d) => {}
            At::Numbers(a) => {
                (0..ty.width()).for_each(|i| self.emit(Op::Copy { d: d + i, a: a + i }))
            }
            At::Constant(k) if ty.width() > 0 => self.emit(Op::Constant { d, k }),
            _ => {
                let a = self.source(operand);
                self.emit(Op::Move { d, a, ty: Type::Any });
            }
        }
    }

    /// Has the last instruction write to `to` instead of the scratch register `from`.
    fn redirect(&mut self, from: N, to: N) -> bool {
        if from < self.scratch.numbers || self.last_label == Some(self.code.ops.len()) {
            return false;
        }
        match self.code.ops.last_mut() {
            Some(
                Op::Own { d, .. }
                | Op::Add { d, .. }
                | Op::Subtract { d, .. }
                | Op::Multiply { d, .. }
                | Op::Divide { d, .. }
                | Op::AddK { d, .. }
                | Op::MultiplyK { d, .. }
                | Op::DivideK { d, .. }
                | Op::Unary { d, .. }
                | Op::Binary { d, .. }
                | Op::Compare { d, .. },
            ) if *d == from => {
                *d = to;
                true
            }
            _ => false,
        }
    }

    /// Returns an operand to the caller.
    pub fn give(&mut self, operand: Operand) {
        self.copy(operand, operand.ty, 0);
        self.emit(Op::Return { has_value: true });
    }
}
