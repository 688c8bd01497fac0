//! Diagnostics with their source lines, for people.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::{Diagnostic, Diagnostics, MAX_DIAGNOSTICS, Severity, Sources, Span};

/// A line longer than this was written by a program, and is pointed at but not quoted.
const LONGEST_QUOTED_LINE: usize = 4000;

/// All that a compiler had to say, in the order of the files and their lines.
#[derive(Debug)]
pub struct Report {
    pub sources: Arc<Sources>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub fn new(sources: Arc<Sources>, diagnostics: Diagnostics) -> Self {
        Report { diagnostics: diagnostics.into_sorted(&sources), sources }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// The first error, on one line.
    pub fn first_error(&self) -> Option<String> {
        let error =
            self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)?;
        Some(format!("{}: {}", self.sources.locate(error.span), error.message))
    }

    /// Each diagnostic with its lines quoted and its span underlined.
    pub fn render(&self, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let mut out = String::new();
        for diagnostic in &self.diagnostics {
            let level = match diagnostic.severity {
                Severity::Error => Level::ERROR,
                Severity::Warning => Level::WARNING,
            };
            let mut group = Group::with_title(level.primary_title(&*diagnostic.message));
            group = self.quote(group, diagnostic.span, AnnotationKind::Primary, None);
            for (span, label) in &diagnostic.related {
                group = self.quote(group, *span, AnnotationKind::Context, Some(label));
            }
            group =
                group.elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(&**note)));
            group =
                group.elements(diagnostic.hints.iter().map(|hint| Level::HELP.message(&**hint)));
            out += &renderer.render(&[group]);
            out += "\n\n";
        }
        if self.count(Severity::Error) == MAX_DIAGNOSTICS {
            out += &format!("stopped looking after {MAX_DIAGNOSTICS} errors\n");
        }
        out
    }

    fn quote<'a>(
        &'a self,
        group: Group<'a>,
        span: Span,
        kind: AnnotationKind,
        label: Option<&'a str>,
    ) -> Group<'a> {
        let (text, at) = (self.sources.text(span.file), self.sources.locate(span));
        let start = text.floor_char_boundary(span.range().start);
        let end = text.ceil_char_boundary(span.range().end);
        let from = text[..start].rfind('\n').map_or(0, |found| found + 1);
        let to = text[end..].find('\n').map_or(text.len(), |found| end + found);
        if to == from || to - from > LONGEST_QUOTED_LINE {
            return group.element(Origin::path(at.path).line(at.line).char_column(at.column));
        }
        let snippet = Snippet::source(&text[from..to]).path(at.path).line_start(at.line);
        group.element(snippet.annotation(kind.span(start - from..end - from).label(label)))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}
