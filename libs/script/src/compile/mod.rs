//! From behaviours to typed bytecode. Names are resolved and types are checked on the way.

mod accesses;
mod assignment;
mod behaviour;
mod body;
mod calls;
mod effects;
mod expression;
mod functions;
mod lints;
mod maths;
mod operators;
mod references;
mod statement;
mod syscommand;

use std::collections::BTreeSet;

use dramaturg_source::{Diagnostic, Diagnostics, FileId, Span};
use foldhash::HashMap;

use self::body::{At, Body, Role};
use self::functions::Functions;
use self::lints::Facts;
use crate::declare::Sheet;
use crate::limits::MAX_PROGRAM_SIZE;
use crate::names::{Form, SYSTEM};
use crate::program::{ClassId, Code, CodeId, Op, Program};
use crate::syntax::{self, Expr, ExprKind, Operator};
use crate::value::Type;
use crate::vocabulary::Vocabulary;
use crate::xml::{Element, Written};
use crate::{Formula, Mention};

pub(crate) struct Compiler<'a> {
    pub program: Program,
    pub diagnostics: Diagnostics,
    pub show: &'a Element,
    pub sheets: Vec<Sheet<'a>>,
    pub label_spans: HashMap<(&'static str, String), Span>,
    /// The parameters that some call of an extension's has been given.
    pub given: BTreeSet<&'static str>,
    pub mentions: Vec<Mention>,
    /// The sources whose cases note that they are reached.
    pub marked: BTreeSet<FileId>,
    pub vocabulary: &'a Vocabulary,
    functions: Functions,
    facts: Facts,
    /// Each field's type, or `Any` if agents differ.
    field_types: Vec<Option<Type>>,
    /// Instructions so far.
    size: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(
        mut program: Program,
        show: &'a Element,
        sheets: Vec<Sheet<'a>>,
        vocabulary: &'a Vocabulary,
        mut diagnostics: Diagnostics,
    ) -> Self {
        let mut field_types = vec![None; program.fields.count()];
        for class in &program.classes {
            for &(field, at) in &class.by_field {
                let (known, ty) =
                    (&mut field_types[field.index()], class.variables[usize::from(at)].slot.ty);
                *known = Some(if known.is_none_or(|known| known == ty) { ty } else { Type::Any });
            }
        }
        let behaviours = sheets.iter().flat_map(|sheet| &sheet.behaviours);
        for signal in behaviours.filter_map(|(_, element)| element.get("signal")) {
            if let Some(name) = signal.name(Form::Label, &mut diagnostics) {
                program.signals.intern(&name);
            }
        }
        let functions = Functions::new(show, &sheets, &mut diagnostics);
        let (label_spans, facts, size) = Default::default();
        let mut compiler = Compiler {
            given: BTreeSet::new(),
            mentions: Vec::new(),
            marked: BTreeSet::new(),
            program,
            diagnostics,
            show,
            sheets,
            label_spans,
            vocabulary,
            functions,
            facts,
            field_types,
            size,
        };
        compiler.classes().for_each(|class| compiler.declare_states(class));
        compiler
    }

    fn classes(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.sheets.len() as u32).map(ClassId)
    }

    pub fn compile_behaviours(&mut self) {
        for class in self.classes() {
            if self.size <= MAX_PROGRAM_SIZE && !self.diagnostics.is_full() {
                self.compile_class(class);
            }
        }
        self.compile_functions();
    }

    pub fn finish(mut self) -> (Program, Diagnostics) {
        self.compile_functions();
        self.check_uncalled_functions();
        self.settle_timings();
        self.lint();
        (self.program, self.diagnostics)
    }

    /// Code that gives an expression's value, and that value if it is a constant number.
    pub fn lone_expression(
        &mut self,
        class: ClassId,
        source: &Written,
        ty: Type,
    ) -> (CodeId, Option<f64>) {
        let expr = syntax::expression(source, &mut self.diagnostics);
        self.expression_code(class, &[], &expr, ty)
    }

    /// Code for each value that an expression's operators work on, but for the constants.
    pub fn readings(&mut self, class: ClassId, source: &Written) -> Vec<(Span, CodeId)> {
        let (mut todo, mut readings) =
            (vec![syntax::expression(source, &mut self.diagnostics)], Vec::new());
        while let Some(expr) = todo.pop() {
            match expr.kind {
                ExprKind::Binary(_, a, b) => todo.extend([*b, *a]),
                ExprKind::Not(a) | ExprKind::Negate(a) => todo.push(*a),
                ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Text(_) | ExprKind::List(_) => {
                }
                _ => {
                    readings.push((expr.span, self.expression_code(class, &[], &expr, Type::Any).0))
                }
            }
        }
        readings
    }

    pub fn formula(&mut self, names: &[String], expr: &Expr, ty: Type) -> Formula {
        let reads: Vec<usize> = (0..names.len()).filter(|&at| expr.mentions(&names[at])).collect();
        let params: Vec<&str> = reads.iter().map(|&at| names[at].as_str()).collect();
        let class = self.program.class_of(SYSTEM).unwrap_or_default();
        let (code, _) = self.expression_code(class, &params, expr, ty);
        let is_bare = |expr: &Expr| matches!(expr.kind, ExprKind::Name(_)) && !reads.is_empty();
        let threshold = match &expr.kind {
            ExprKind::Binary(Operator::Compare(test), name, number)
                if let ExprKind::Number(number) = number.kind
                    && is_bare(name)
                    && matches!(ty, Type::Bool | Type::Any) =>
            {
                Some((*test, number))
            }
            _ => None,
        };
        Formula { code, is_bare: is_bare(expr), threshold, reads }
    }

    pub fn expression_code(
        &mut self,
        class: ClassId,
        params: &[&str],
        expr: &Expr,
        ty: Type,
    ) -> (CodeId, Option<f64>) {
        let mut body = Body::new(self, class, Role::Expression, expr.span);
        params.iter().for_each(|param| _ = body.new_local(param, Type::Any, true));
        body.begin(&[expr]);
        let value = body.typed(expr, ty);
        let boxed = body.boxed(value);
        body.give(boxed);
        let code = body.finish();
        let constant = if let At::Constant(n) = value.at { Some(n) } else { None };
        (self.add_code(code), constant)
    }

    fn reserve_code(&mut self) -> CodeId {
        self.program.codes.push(Code { ops: vec![Op::End], ..Code::default() });
        CodeId(self.program.codes.len() as u32 - 1)
    }

    fn set_code(&mut self, id: CodeId, code: Code) {
        if self.size <= MAX_PROGRAM_SIZE && self.size + code.ops.len() > MAX_PROGRAM_SIZE {
            let message = format!("the show is over the limit of {MAX_PROGRAM_SIZE} instructions");
            let hint = "agents that differ only in their <var>s share their instructions";
            self.diagnostics.push(Diagnostic::error(code.span, message).hint(hint));
        }
        self.size += code.ops.len();
        self.program.codes[id.index()] = code;
    }

    fn add_code(&mut self, code: Code) -> CodeId {
        let id = self.reserve_code();
        self.set_code(id, code);
        id
    }
}
