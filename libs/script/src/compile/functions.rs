//! `<function>`s.
//!
//! Parameters have no declared types. Each function is compiled for each class that calls it, with
//! parameters of any type, and that version gives the errors. Where the arguments' types are known,
//! a version for those types is tried too, so that numbers stay unboxed.

use std::rc::Rc;

use dramaturg_source::{Diagnostic, Diagnostics, Span, did_you_mean};
use foldhash::{HashMap, HashSet};

use super::Compiler;
use super::body::{Body, Operand, Role};
use crate::declare::{Sheet, clash};
use crate::names::{Form, SYSTEM};
use crate::program::{ClassId, Code, CodeId, Op, Source};
use crate::syntax::{self, Expr, Statement, Word};
use crate::value::Type;
use crate::xml::Element;

/// Typed versions of one function for one class. More than this would cost more than they save.
const MAX_VERSIONS: usize = 16;

/// A typed version is compiled in the middle of its caller, but not from deeper than this.
const MAX_TRIAL_DEPTH: usize = 24;

struct Function {
    span: Span,
    params: Vec<String>,
    body: Vec<Statement>,
}

#[derive(Default)]
pub(super) struct Functions {
    all: Vec<Rc<Function>>,
    /// Agents that are `like` one another have the same elements.
    by_element: HashMap<Span, usize>,
    of_show: HashMap<String, usize>,
    of_class: Vec<HashMap<String, usize>>,
    untyped: HashMap<(ClassId, usize), CodeId>,
    /// The untyped versions that are still to be compiled.
    queue: Vec<(ClassId, usize)>,
    typed: HashMap<(ClassId, usize), Vec<Trial>>,
}

/// A set of types that was tried, and its version once that is whole.
type Trial = (Vec<Type>, Option<Version>);

#[derive(Clone, Copy)]
struct Version {
    code: CodeId,
    gives: Type,
}

/// What a typed version has learnt of its result.
#[derive(Default)]
pub(super) struct Returns {
    ty: Option<Type>,
    /// Two `return`s differ, so it has to be compiled again with a result of any type.
    mixed: bool,
    /// The version that is being compiled, which may call itself.
    version: Option<(usize, Vec<Type>, CodeId)>,
}

/// The names in `params="a, b"`.
pub(super) fn params(element: &Element, diagnostics: &mut Diagnostics) -> Vec<String> {
    let names =
        element.get("params").map_or_else(Vec::new, |list| list.names(Form::Word, diagnostics));
    let mut seen = HashMap::default();
    for (name, span) in &names {
        if let Some(earlier) = seen.insert(name, *span) {
            diagnostics.push(clash("a parameter", name, *span, earlier));
        }
    }
    names.iter().map(|(name, _)| name.clone()).collect()
}

impl Functions {
    pub fn new(show: &Element, sheets: &[Sheet], diagnostics: &mut Diagnostics) -> Self {
        let mut functions = Functions::default();
        show.children_named("function")
            .for_each(|element| functions.add_to_show(element, diagnostics));
        for sheet in sheets {
            let own = sheet
                .functions
                .iter()
                .filter_map(|element| functions.read(element, diagnostics))
                .collect();
            functions.of_class.push(own);
        }
        functions
    }

    fn read(
        &mut self,
        element: &Element,
        diagnostics: &mut Diagnostics,
    ) -> Option<(String, usize)> {
        let written = element.get("name")?;
        let name = written.name(Form::Word, diagnostics)?;
        let at = *self.by_element.entry(element.span).or_insert_with(|| {
            let (params, body) =
                (params(element, diagnostics), syntax::statements(&element.text, diagnostics));
            // A part can be given its function's name, and the span must be in the part.
            let span = Some(written.span()).filter(|name| name.file == element.span.file);
            self.all.push(Rc::new(Function { span: span.unwrap_or(element.span), params, body }));
            self.all.len() - 1
        });
        Some((name, at))
    }

    fn add_to_show(&mut self, element: &Element, diagnostics: &mut Diagnostics) {
        let Some((name, at)) = self.read(element, diagnostics) else { return };
        if let Some(earlier) = self.of_show.insert(name.clone(), at) {
            diagnostics.push(clash("a function", &name, self.all[at].span, self.all[earlier].span));
        }
    }
}

impl Compiler<'_> {
    /// Adds a function to the show's.
    pub fn add_function(&mut self, element: &Element) {
        self.functions.add_to_show(element, &mut self.diagnostics);
    }

    fn untyped_version(&mut self, class: ClassId, function: usize) -> CodeId {
        if let Some(&code) = self.functions.untyped.get(&(class, function)) {
            return code;
        }
        let code = self.reserve_code();
        self.functions.untyped.insert((class, function), code);
        self.functions.queue.push((class, function));
        code
    }

    fn typed_version(
        &mut self,
        class: ClassId,
        function: usize,
        types: &[Type],
        depth: usize,
    ) -> Option<Version> {
        let tried = self.functions.typed.entry((class, function)).or_default();
        if let Some((_, version)) = tried.iter().find(|(tried, _)| tried == types) {
            return *version;
        }
        if tried.len() >= MAX_VERSIONS || depth > MAX_TRIAL_DEPTH {
            return None;
        }
        let at = tried.len();
        tried.push((types.to_vec(), None));
        let code = self.reserve_code();
        let version = [None, Some(Type::Any)].into_iter().find_map(|ty| {
            let mut body = self.function_body(class, function, types, Role::Function);
            (body.trial, body.depth) = (Some(true), depth + 1);
            body.returns =
                Returns { ty, mixed: false, version: Some((function, types.to_vec(), code)) };
            body.function(function);
            let (sound, gives) = (body.trial == Some(true) && !body.returns.mixed, body.returns.ty);
            let compiled = body.finish();
            sound.then(|| {
                self.set_code(code, compiled);
                Version { code, gives: gives.unwrap_or(Type::Any) }
            })
        });
        self.functions.typed.entry((class, function)).or_default()[at].1 = version;
        version
    }
}

impl<'a> Compiler<'a> {
    fn function_body(
        &mut self,
        class: ClassId,
        function: usize,
        types: &[Type],
        role: Role,
    ) -> Body<'_, 'a> {
        let function = self.functions.all[function].clone();
        let mut body = Body::new(self, class, role, function.span);
        body.returns.ty = Some(Type::Any);
        for (i, param) in function.params.iter().enumerate() {
            body.new_local(param, types.get(i).copied().unwrap_or(Type::Any), true);
        }
        body
    }

    fn compile_untyped(&mut self, class: ClassId, function: usize, role: Role) -> Code {
        let mut body = self.function_body(class, function, &[], role);
        body.function(function);
        body.finish()
    }

    /// Compiles the untyped versions that are wanted so far, and those of agents' own functions.
    pub(super) fn compile_functions(&mut self) {
        for class in self.classes() {
            let mut own: Vec<usize> =
                self.functions.of_class[class.index()].values().copied().collect();
            own.sort_unstable();
            own.into_iter().for_each(|function| _ = self.untyped_version(class, function));
        }
        while let Some((class, function)) = self.functions.queue.pop() {
            let code = self.compile_untyped(class, function, Role::Function);
            self.set_code(self.functions.untyped[&(class, function)], code);
        }
    }

    pub(super) fn check_uncalled_functions(&mut self) {
        let called: HashSet<usize> = self.functions.untyped.keys().map(|key| key.1).collect();
        let mut uncalled: Vec<usize> =
            self.functions.of_show.values().copied().filter(|f| !called.contains(f)).collect();
        uncalled.sort_unstable();
        let system = self.program.class_of(SYSTEM).unwrap_or_default();
        for function in uncalled {
            self.compile_untyped(system, function, Role::Uncalled);
        }
    }
}

impl Body<'_, '_> {
    fn function(&mut self, function: usize) {
        let function = self.cx.functions.all[function].clone();
        self.statements(&function.body);
    }

    pub fn return_statement(&mut self, value: Option<&Expr>, span: Span) {
        if !matches!(self.role, Role::Function | Role::Uncalled) {
            let error = Diagnostic::error(span, "return is outside any function");
            self.report(error.hint("to skip the rest, use if, or goto a label at the end"));
            return;
        }
        self.span = span;
        let Some(value) = value else { return self.emit(Op::Return { has_value: false }) };
        let mark = self.begin(&[value]);
        let mut value = self.expr(value);
        match *self.returns.ty.get_or_insert(value.ty) {
            Type::Any => value = self.boxed(value),
            ty => self.returns.mixed |= ty != value.ty,
        }
        self.give(value);
        self.release(mark);
    }

    pub fn call(&mut self, name: &Word, args: &[Expr], wants_value: bool) -> Operand {
        let args: Vec<Operand> = args.iter().map(|arg| self.expr(arg)).collect();
        let Some(function) = self.find_function(name, args.len()) else { return Operand::BROKEN };
        if self.role == Role::Uncalled {
            return Operand::BROKEN;
        }
        let mut types: Vec<Type> = args.iter().map(|arg| arg.ty).collect();
        let untyped =
            Version { code: self.cx.untyped_version(self.class, function), gives: Type::Any };
        let typed = match &self.returns.version {
            // Nothing is known yet of a result that comes from recursion: it is most often a number.
            Some((own, own_types, code)) if *own == function && *own_types == types => {
                Some(Version { code: *code, gives: *self.returns.ty.get_or_insert(Type::Number) })
            }
            _ => self.cx.typed_version(self.class, function, &types, self.depth),
        };
        if typed.is_none() {
            types.fill(Type::Any);
        }
        let Version { code, gives } = typed.unwrap_or(untyped);

        let base = self.mark();
        let registers: Vec<u16> = types.iter().map(|&ty| self.new_register(ty)).collect();
        for ((arg, ty), register) in args.into_iter().zip(types).zip(registers) {
            self.copy(arg, ty, register);
        }
        self.emit(Op::Call { code, numbers: base.numbers, values: base.values, wants_value });
        self.release(base);
        match (self.new_register(gives), gives.width()) {
            (register, 0) => Operand::value(gives, Source::Register(register)),
            (register, _) => Operand::numbers(gives, register),
        }
    }

    pub fn has_function(&self, name: &str) -> bool {
        let Functions { of_show, of_class, .. } = &self.cx.functions;
        of_show.contains_key(name) || of_class[self.class.index()].contains_key(name)
    }

    fn find_function(&mut self, name: &Word, args: usize) -> Option<usize> {
        let Functions { all, of_show, of_class, .. } = &self.cx.functions;
        let own = &of_class[self.class.index()];
        let error = match own.get(&name.text).or(of_show.get(&name.text)) {
            Some(&found) if all[found].params.len() == args => return Some(found),
            Some(&found) => {
                let takes = super::lints::counted(all[found].params.len(), "argument");
                Diagnostic::error(name.span, format!("{} takes {takes}, not {args}", name.text))
                    .related(all[found].span, "declared here")
            }
            None if self.role == Role::Uncalled
                && of_class.iter().any(|own| own.contains_key(&name.text)) =>
            {
                return None;
            }
            None => {
                let is_system =
                    self.cx.vocabulary.calls.iter().any(|(_, spec)| spec.name == name.text);
                let hint = match is_system {
                    true => Some(format!("did you mean %{}?", name.text)),
                    false => did_you_mean(
                        &name.text,
                        own.keys().chain(of_show.keys()).map(String::as_str),
                    ),
                };
                Diagnostic::error(name.span, format!("no function named {}", name.text))
                    .absence(hint)
            }
        };
        self.report(error);
        None
    }
}
