//! The outline of a file: its definition, the sections of that, and their fields.

use dramaturg_source::{Diagnostic, did_you_mean};

use super::tree::folded;
use super::{Form, Items, Reader, Tree};

/// `(define (KIND NAME) SECTION…)`.
pub struct Definition<'a> {
    pub name: Form<'a>,
    sections: Vec<(Form<'a>, Items<'a>)>,
}

impl<'a> Definition<'a> {
    /// The sections that start with `keyword`: that word, and the rest.
    pub fn all(&self, keyword: &str) -> impl Iterator<Item = (Form<'a>, Items<'a>)> {
        self.sections.iter().filter(move |(head, _)| head.is(keyword)).cloned()
    }
}

/// The `:keyword value` pairs of a section.
pub struct Fields<'a>(Vec<(Form<'a>, Form<'a>)>);

impl<'a> Fields<'a> {
    pub fn get(&self, keyword: &str) -> Option<Form<'a>> {
        self.any(&[keyword]).next().map(|(_, value)| value)
    }

    pub(super) fn any(&self, keywords: &[&str]) -> impl Iterator<Item = (Form<'a>, Form<'a>)> {
        self.0.iter().filter(|(key, _)| keywords.iter().any(|keyword| key.is(keyword))).copied()
    }
}

impl Reader {
    pub(super) fn domain_definition<'a>(&mut self, tree: &'a Tree) -> Option<Definition<'a>> {
        let known =
            [":requirements", ":types", ":constants", ":predicates", ":task", ":method", ":action"];
        self.definition(tree, "domain", &known)
    }

    pub(super) fn problem_definition<'a>(&mut self, tree: &'a Tree) -> Option<Definition<'a>> {
        let known = [":domain", ":requirements", ":objects", ":htn", ":init", ":goal"];
        self.definition(tree, "problem", &known)
    }

    /// The one definition in a file, with those of its sections that are `known`.
    pub fn definition<'a>(
        &mut self,
        tree: &'a Tree,
        kind: &str,
        known: &[&str],
    ) -> Option<Definition<'a>> {
        let shape = format!("(define ({kind} NAME) …)");
        // Domains that began as Lisp files name a package first.
        let is_package =
            |form: &Form<'_>| form.split().is_some_and(|(head, _)| head.is("in-package"));
        let mut forms = tree.forms().skip_while(is_package);
        let Some(first) = forms.next() else {
            self.diagnostics.error(tree.start(), format!("the file is empty: expected {shape}"));
            return None;
        };
        let Some((_, mut items)) = first.split().filter(|(head, _)| head.is("define")) else {
            return self.expected(&shape, first);
        };
        let Some([word, name]) = items.next().and_then(|title| title.items().exactly()) else {
            return self.expected(&shape, first);
        };
        if !word.is(kind) {
            let message = format!("expected a {kind}, found a {}", word.text());
            let hint = "the domain comes first, and then the problem";
            self.report(Diagnostic::error(word.span(), message).hint(hint));
            return None;
        }
        if let Some(spare) = forms.next() {
            self.expected::<()>("the end of the file", spare);
        }
        let mut sections = Vec::new();
        for item in items {
            match item.split() {
                Some((head, rest)) if self.is_known(head, "section", known) => {
                    sections.push((head, rest));
                }
                Some(_) => {}
                None => _ = self.expected::<()>("a section", item),
            }
        }
        Some(Definition { name, sections })
    }

    pub fn fields<'a>(&mut self, items: Items<'a>, known: &[&str]) -> Fields<'a> {
        let is_keyword = |form: &Form<'_>| form.text().starts_with(':');
        let mut fields = Fields(Vec::new());
        let mut items = items.peekable();
        while let Some(key) = items.next() {
            if !is_keyword(&key) {
                self.expected::<()>(&format!("a field, such as {}", known[0]), key);
                continue;
            }
            let value = items.next_if(|value| !is_keyword(value));
            if !self.is_known(key, "field", known) {
                continue;
            }
            let first = fields.any(&[key.text()]).next();
            match (value, first) {
                (None, _) => {
                    self.diagnostics.error(key.span(), format!("{} has no value", key.text()));
                }
                (Some(_), Some((first, _))) => self.twice(first, key),
                (Some(value), None) => fields.0.push((key, value)),
            }
        }
        fields
    }

    /// The first of some sections or fields, of which there should be no more.
    pub(super) fn single<'a, T>(
        &mut self,
        mut all: impl Iterator<Item = (Form<'a>, T)>,
    ) -> Option<(Form<'a>, T)> {
        let first = all.next()?;
        all.for_each(|(again, _)| self.twice(first.0, again));
        Some(first)
    }

    fn twice(&mut self, first: Form<'_>, again: Form<'_>) {
        let error = Diagnostic::error(again.span(), format!("{} is given twice", again.text()));
        self.report(error.related(first.span(), "first here"));
    }

    fn is_known(&mut self, word: Form<'_>, kind: &str, known: &[&str]) -> bool {
        let is_known = known.contains(&&*folded(word.text()));
        if !is_known && !self.refuses(word) {
            let hint = did_you_mean(word.text(), known.iter().copied())
                .unwrap_or_else(|| format!("here there can be {}", known.join(", ")));
            let error = Diagnostic::error(word.span(), format!("unknown {kind} {}", word.text()));
            // It may have been meant to declare what will now be missing.
            self.diagnostics.unread(error.hint(hint));
        }
        is_known
    }

    /// A section's name, and its fields.
    pub(super) fn named<'a>(
        &mut self,
        (head, mut rest): (Form<'a>, Items<'a>),
        known: &[&str],
    ) -> Option<(Form<'a>, Fields<'a>)> {
        let Some(name) = rest.next() else {
            self.diagnostics.error(head.span(), format!("{} needs a name", head.text()));
            return None;
        };
        Some((self.name(name)?, self.fields(rest, known)))
    }
}
