//! What each name stands for.

use dramaturg_source::{Diagnostic, MAX_DIAGNOSTICS, Span, did_you_mean};
use foldhash::HashMap;

use super::tree::folded;
use super::{Form, Reader};
use crate::model::{Callee, ObjectId, PredicateId, TypeId};

/// The names of one kind.
pub(super) struct Names<T> {
    declared: HashMap<String, (T, Span)>,
    /// Some could not be read, so one that is missing is no news.
    pub is_incomplete: bool,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Names { declared: HashMap::default(), is_incomplete: false }
    }
}

impl<T: Copy> Names<T> {
    pub fn get(&self, name: &str) -> Option<T> {
        self.declared.get(&*folded(name)).map(|&(id, _)| id)
    }

    pub fn insert(&mut self, name: &str, id: T, span: Span) {
        self.declared.insert(folded(name).into_owned(), (id, span));
    }

    pub fn declare(&mut self, name: Form<'_>, id: T) -> Result<(), Box<Diagnostic>> {
        if let Some(&(_, first)) = self.declared.get(&*folded(name.text())) {
            let error =
                Diagnostic::error(name.span(), format!("{} is declared twice", name.text()));
            return Err(Box::new(error.related(first, "first here")));
        }
        self.insert(name.text(), id, name.span());
        Ok(())
    }

    pub fn unknown(&self, kind: &str, name: Form<'_>) -> Diagnostic {
        let near = did_you_mean(name.text(), self.declared.keys().map(String::as_str));
        Diagnostic::error(name.span(), format!("unknown {kind} {}", name.text())).absence(near)
    }
}

impl Reader {
    pub(super) fn type_named(&mut self, name: Form<'_>) -> Option<TypeId> {
        self.find(|reader| &reader.types, "type", name)
    }

    pub fn object(&mut self, name: Form<'_>) -> Option<ObjectId> {
        self.find(|reader| &reader.objects, "object", name)
    }

    pub(super) fn predicate(&mut self, name: Form<'_>) -> Option<PredicateId> {
        self.find(|reader| &reader.predicates, "predicate", name)
    }

    pub fn callee(&mut self, name: Form<'_>) -> Option<Callee> {
        self.find(|reader| &reader.callees, "task or action", name)
    }

    fn find<T: Copy>(
        &mut self,
        names: fn(&Reader) -> &Names<T>,
        kind: &str,
        name: Form<'_>,
    ) -> Option<T> {
        if name.is_list() {
            return self.expected("a name", name);
        }
        let found = names(self).get(name.text());
        if found.is_none() && !names(self).is_incomplete && self.may_suggest() {
            self.report(names(self).unknown(kind, name));
        }
        found
    }

    /// When it is false, enough errors have been reported.
    pub(super) fn may_suggest(&mut self) -> bool {
        self.unknown_names += 1;
        self.unknown_names <= MAX_DIAGNOSTICS
    }

    /// A word that something can be declared as. A plan must be able to quote it.
    pub(super) fn name<'a>(&mut self, form: Form<'a>) -> Option<Form<'a>> {
        let is_name = form.text().starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && !form.text().contains(|c: char| c.is_control() || ",:\"[]{}".contains(c));
        if is_name { Some(form) } else { self.expected("a name", form) }
    }

    pub(super) fn is_new(&mut self, declared: Result<(), Box<Diagnostic>>) -> bool {
        declared.map_err(|error| self.report(*error)).is_ok()
    }
}
