//! HDDL and PDDL to a [`Model`], with every mistake reported at once.
//!
//! Names are compared in any letter case, and sections may come in any order. A form with a mistake
//! is reported and left out, so a model is only given when there was no error.

mod conditions;
mod declarations;
mod effects;
mod names;
mod networks;
mod problem;
mod sections;
mod tree;
mod unsupported;

use std::collections::BTreeSet;
use std::sync::Arc;

use dramaturg_source::{Diagnostic, Diagnostics, Report, Sources, Span};

pub use self::conditions::{MAX_VARIABLES, Scope};
pub use self::declarations::MAX_TYPES;
pub use self::effects::MAX_EFFECT_FORMS;
use self::names::Names;
pub use self::sections::{Definition, Fields};
pub use self::tree::{Form, Items, MAX_NESTING, Tree};
use crate::Solution;
use crate::model::{Callee, Model, ObjectId, PredicateId, TypeId};
use crate::verify::{Flaw, read_plan};

/// A file as it was saved, and what to call it in diagnostics.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    pub path: &'a str,
    pub bytes: &'a [u8],
}

/// The model, unless the report has an error.
pub fn read(domain: File<'_>, problem: File<'_>) -> (Option<Model>, Report) {
    let mut reader = Reader::default();
    reader.domain_and_problem(domain, problem);
    reader.finish()
}

/// Reads a domain and a problem, and then any other file that uses their names.
#[derive(Default)]
pub struct Reader {
    model: Model,
    sources: Sources,
    diagnostics: Diagnostics,
    types: Names<TypeId>,
    objects: Names<ObjectId>,
    predicates: Names<PredicateId>,
    callees: Names<Callee>,
    /// For each type, itself and all above it.
    ancestors: Vec<BTreeSet<TypeId>>,
    effect_forms: usize,
    /// Looking for a near name costs a pass over all names, so it is done only so many times.
    unknown_names: usize,
}

impl Reader {
    /// False if either is not a definition at all, and so nothing is declared.
    pub fn domain_and_problem(&mut self, domain: File<'_>, problem: File<'_>) -> bool {
        let (domain, problem) = (self.parse(domain), self.parse(problem));
        let domain = domain.as_ref().and_then(|tree| self.domain_definition(tree));
        let problem = problem.as_ref().and_then(|tree| self.problem_definition(tree));
        let Some(domain) = domain else { return false };
        if problem.is_none() {
            // The domain may use objects that the problem declares.
            self.objects.is_incomplete = true;
        }
        self.declarations(&domain, problem.as_ref());
        self.actions_and_methods(&domain);
        problem.map(|problem| self.problem(&problem, &domain)).is_some()
    }

    pub fn parse(&mut self, file: File<'_>) -> Option<Tree> {
        let id = self.sources.add_saved(file.path, file.bytes, &mut self.diagnostics)?;
        Tree::parse(id, self.sources.text(id), &mut self.diagnostics)
    }

    /// A plan in the competition's format, as [`read_plan`] takes it.
    pub fn plan(&mut self, file: File<'_>) -> Option<Solution> {
        let id = self.sources.add_saved(file.path, file.bytes, &mut self.diagnostics)?;
        let text = Some(self.sources.text(id)).filter(|_| !self.diagnostics.has_errors())?;
        let flawed = |Flaw { line, message }| {
            let mut lines = text.split_inclusive('\n').map(str::len);
            let start = lines.by_ref().take(line.map_or(0, |line| line - 1)).sum();
            let length = line.and(lines.next()).map_or(0, |length| length - 1);
            self.diagnostics.error(Span::new(id, start..start + length), message);
        };
        read_plan(&self.model, text).map_err(flawed).ok()
    }

    /// As far as it has been read.
    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports that `form` is not `what`. Gives `None`, for the caller to return.
    pub fn expected<T>(&mut self, what: &str, form: Form<'_>) -> Option<T> {
        let (span, found) = match form.split() {
            Some((head, _)) => (head.span(), format!("({} …)", head.text())),
            None if form.is_list() => (form.span(), "a list".into()),
            None => (form.span(), form.text().chars().take(40).collect()),
        };
        self.diagnostics.error(span, format!("expected {what}, found {found}"));
        None
    }

    pub fn finish(self) -> (Option<Model>, Report) {
        let report = Report::new(Arc::new(self.sources), self.diagnostics);
        ((!report.has_errors()).then_some(self.model), report)
    }
}
