//! The compiler's half of the extension point.

use dramaturg_source::{Diagnostic, Diagnostics, FileId, Files, Span};

use crate::compile::Compiler;
use crate::declare::{Loader, clash};
use crate::program::{ClassId, Client, CodeId, Comparison, NamePattern, Program, TemplateId};
use crate::syntax::{self, ExprKind};
use crate::value::{Text, Type, Value};
use crate::vocabulary::{ElementSpec, SignalSpec, Table, Vocabulary};
use crate::xml::{Element, Written};

/// What an extension adds to the language.
pub trait Dialect {
    /// Its elements and calls. The tree is checked against this before `compile` sees it.
    fn table(&self) -> &'static Table;

    /// The signals that it sends by names of its own.
    fn signals(&self) -> &'static [SignalSpec] {
        &[]
    }

    /// The name and text of each file that it offers to `<include library="…"/>`.
    fn library(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The name and text of each part that it offers to `<use part="…"/>`.
    fn parts(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Reads its elements. The show's agents are declared by now, and no behaviour is compiled yet.
    fn compile(&mut self, context: &mut Context);

    /// A last look, when the behaviours have been compiled.
    fn finish(&mut self, _context: &mut Context) {}
}

/// An expression with parameters, which `SYSTEM` works out.
#[derive(Clone, Debug)]
pub struct Formula {
    pub code: CodeId,
    /// The places, among the names that it was compiled with, of those that it reads.
    pub reads: Vec<usize>,
    /// It is just one of those names.
    pub is_bare: bool,
    /// It just compares one of them with this number, as most guards do.
    pub threshold: Option<(Comparison, f64)>,
}

/// A call of an extension's that is given a declared name, written out.
#[derive(Clone, Debug)]
pub struct Mention {
    pub call: &'static str,
    pub kind: &'static str,
    pub name: Text,
    /// Whose script it is in.
    pub class: ClassId,
    /// How many arguments it gives the parameter that takes the rest.
    pub rest: usize,
    pub span: Span,
}

/// What a [`Dialect`] can ask of the compiler.
pub struct Context<'c, 'a, 'f> {
    pub(crate) compiler: &'c mut Compiler<'a>,
    pub(crate) loader: &'c mut Loader<'f>,
}

impl<'a> Context<'_, 'a, '_> {
    pub fn program(&self) -> &Program {
        &self.compiler.program
    }

    pub fn diagnostics(&mut self) -> &mut Diagnostics {
        &mut self.compiler.diagnostics
    }

    /// All that the show is being compiled with.
    pub fn vocabulary(&self) -> &Vocabulary {
        self.compiler.vocabulary
    }

    /// In `compile`: lists the author's own cases in the program, each of which then notes that it
    /// has been reached. That costs no budget, so the show does what it would have done.
    pub fn mark_cases(&mut self) {
        let own = self.loader.sources.files().filter(|(_, path)| !crate::is_shipped(path));
        self.compiler.marked = own.map(|(file, _)| file).collect();
    }

    /// Whether something was written in the library, and not by the show's author.
    pub fn is_from_library(&self, span: Span) -> bool {
        self.loader.is_from_library(span)
    }

    /// The show's elements of this name, with those of its includes, in order.
    pub fn in_show(&self, name: &str) -> Vec<&'a Element> {
        self.compiler.show.children_named(name).collect()
    }

    /// The elements of this name in each agent, with those that it has by `like`.
    pub fn in_agents(&self, name: &str) -> Vec<(TemplateId, &'a Element)> {
        let templates = self.program().templates.iter().zip(0..);
        let parts = templates.flat_map(|(template, id)| {
            let sheet = &self.compiler.sheets[template.class.index()];
            sheet.others.iter().map(move |&element| (TemplateId(id), element))
        });
        parts.filter(|(_, element)| element.name == name).collect()
    }

    /// Declares a name that calls can take as `Takes::Named(kind)`. Those of one kind are numbered
    /// from 0, in the order declared.
    pub fn declare(&mut self, kind: &'static str, name: &str, span: Span) {
        let earlier = self.compiler.label_spans.insert((kind, name.to_owned()), span);
        if let Some(earlier) = earlier {
            self.diagnostics().push(clash(&format!("a {kind}"), name, span, earlier));
        }
        self.compiler.program.labels.entry(kind).or_default().intern(name);
    }

    /// Declares a client, as `<client>` does.
    pub fn add_client(&mut self, client: Client) {
        self.compiler.program.clients.push(client);
    }

    /// Compiles an expression, for an agent of `template` to evaluate when the show runs.
    pub fn expression(&mut self, template: TemplateId, source: &Written, ty: Type) -> CodeId {
        let class = self.program().template(template).class;
        self.compiler.lone_expression(class, source, ty).0
    }

    /// The same for a text with references in it, such as `tablet{@INDEX}`.
    pub fn template(&mut self, template: TemplateId, source: &Written) -> CodeId {
        let class = self.program().template(template).class;
        let text = syntax::template(source, self.diagnostics());
        self.compiler.expression_code(class, &[], &text, Type::Text).0
    }

    /// Compiles an expression in which `names` stand for values that are given when it runs.
    pub fn formula(&mut self, names: &[String], source: &Written, ty: Type) -> Formula {
        let expr = syntax::expression(source, self.diagnostics());
        self.compiler.formula(names, &expr, ty)
    }

    /// The same for expressions with commas between them.
    pub fn formulas(&mut self, names: &[String], source: &Written) -> Vec<Formula> {
        let exprs = syntax::arguments(source, self.diagnostics());
        exprs.iter().map(|expr| self.compiler.formula(names, expr, Type::Any)).collect()
    }

    /// Says that the extension takes notice of a signal, so that it needs no action. It is
    /// then among the program's signals.
    pub fn hears(&mut self, signal: &str) {
        self.compiler.note_heard(signal);
    }

    /// Says that the extension sends a signal, so that it is checked as a script's would be.
    pub fn sends(&mut self, to: &str, signal: &Written, args: Option<usize>) {
        self.compiler.note_sent(to, signal.trim(), signal.span(), args);
    }

    /// In `finish`: whether a script or the engine may send a signal of this name.
    pub fn is_ever_sent(&self, signal: &str) -> bool {
        self.compiler.is_sent(signal) || self.vocabulary().signal(signal).is_some()
    }

    /// In `finish`: whether any script gives an extension's call a parameter of this name.
    pub fn is_ever_given(&self, param: &str) -> bool {
        self.compiler.given.contains(param)
    }

    /// In `finish`: the calls that name something of a kind.
    pub fn mentions(&self, kind: &str) -> Vec<Mention> {
        self.compiler.mentions.iter().filter(|it| it.kind == kind).cloned().collect()
    }

    /// Says that the extension spawns agents from a template, with numbers for names.
    pub fn spawns(&mut self, template: TemplateId) {
        let pattern = NamePattern::Numbered(self.program().template(template).name.to_string());
        self.compiler.program.spawn_names.push(pattern);
    }

    /// Adds a `<function>` for later expressions to call.
    pub fn function(&mut self, element: &Element) {
        self.compiler.add_function(element);
    }

    /// The values that an expression's operators work on, each with its text: what to show when a
    /// condition is not as expected.
    pub fn readings(&mut self, template: TemplateId, source: &Written) -> Vec<(String, CodeId)> {
        let class = self.program().template(template).class;
        let readings = self.compiler.readings(class, source).into_iter();
        readings
            .map(|(span, code)| {
                (self.loader.sources.text(span.file)[span.range()].to_owned(), code)
            })
            .collect()
    }

    /// Values with commas between them, as in `args="1, 'a'"`, none of which reads anything.
    pub fn constants(&mut self, source: &Written) -> Vec<Value> {
        if let Value::List(values) = Value::from_attribute(&format!("[{}]", &**source)) {
            return values.to_vec();
        }
        let exprs = syntax::arguments(source, self.diagnostics());
        if !exprs.iter().any(|expr| matches!(expr.kind, ExprKind::Error)) {
            let error = Diagnostic::error(source.span(), "expected values that are written out");
            self.diagnostics().push(error.hint("put text in quotes, as in args=\"3, 'left'\""));
        }
        Vec::new()
    }

    /// Has `read` read the file that an attribute names, and any others that it needs. They all go
    /// into the show's bundle.
    pub fn files<T>(&mut self, file: &Written, read: impl FnOnce(&dyn Files, &str) -> T) -> T {
        self.loader.lend(file, read)
    }

    /// Adds the text of a file that is not XML, so that diagnostics can point into it.
    pub fn source(&mut self, path: &str, text: String) -> FileId {
        self.loader.sources.add(path, text)
    }

    /// Reads another XML file, whose path is relative to the show's folder, and checks it against
    /// `elements`, whose outermost are `within` the name `""`.
    pub fn xml(&mut self, path: &str, elements: &[ElementSpec]) -> Element {
        self.loader.other(path, elements, &mut self.compiler.diagnostics)
    }
}
