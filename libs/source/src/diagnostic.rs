//! Errors and warnings, as data.

use std::collections::BTreeSet;

use crate::{Sources, Span};

/// How many errors, and how many warnings, are kept. Past this nobody reads them.
pub const MAX_DIAGNOSTICS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// Legal, but probably wrong.
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// More about what is wrong.
    pub notes: Vec<String>,
    /// What to write instead.
    pub hints: Vec<String>,
    /// Other places that have a part in it.
    pub related: Vec<(Span, String)>,
    /// It says that something is not declared, and nothing like it is either.
    pub is_absence: bool,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        let (notes, hints, related) = Default::default();
        Diagnostic {
            severity: Severity::Error,
            span,
            message,
            notes,
            hints,
            related,
            is_absence: false,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.maybe_hint(Some(hint.into()))
    }

    pub fn maybe_hint(mut self, hint: Option<String>) -> Self {
        self.hints.extend(hint);
        self
    }

    /// Says that this is about something undeclared, with a hint if something like it is declared.
    /// With none, it may well be in text that could not be read.
    pub fn absence(self, suggestion: Option<String>) -> Self {
        Diagnostic { is_absence: suggestion.is_none(), ..self }.maybe_hint(suggestion)
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }
}

/// Collects diagnostics. Text that is compiled many times, for each agent that copies it, is
/// reported once.
#[derive(Debug, Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    seen: BTreeSet<(Span, String)>,
    errors: usize,
    warnings: usize,
    has_unread: bool,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is_absence && self.has_unread {
            return;
        }
        let count = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        if *count < MAX_DIAGNOSTICS
            && self.seen.insert((diagnostic.span, diagnostic.message.clone()))
        {
            *count += 1;
            self.kept.push(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::error(span, message));
    }

    /// An error that leaves a file, or the rest of one, unread. What seems to be undeclared from
    /// now on is not reported, since it may be declared there.
    pub fn unread(&mut self, error: Diagnostic) {
        self.push(error);
        self.mark_unread();
    }

    /// The same, for errors that have been reported.
    pub fn mark_unread(&mut self) {
        self.has_unread = true;
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors are being dropped, so that there is no point in looking for them.
    pub fn is_full(&self) -> bool {
        self.errors >= MAX_DIAGNOSTICS
    }

    /// In the order of the files and their lines. One that is in a part is moved to the line that
    /// uses the part, which is the one that the author can change.
    pub(crate) fn into_sorted(mut self, sources: &Sources) -> Vec<Diagnostic> {
        self.kept.retain_mut(|diagnostic| {
            let Some(used) = sources.used_at(diagnostic.span) else { return true };
            let inner = std::mem::replace(&mut diagnostic.span, used);
            diagnostic.related.insert(0, (inner, "in the part, here".into()));
            self.seen.insert((used, diagnostic.message.clone()))
        });
        self.kept.sort_by_key(|diagnostic| diagnostic.span);
        self.kept
    }
}
