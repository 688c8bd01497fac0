use std::ops::{Deref, Range};
use std::sync::Arc;

use dramaturg_source::{Diagnostics, Span};

use crate::names::continues_word;
use crate::syntax::{Constant, Meaning, Scope};

/// Text with its entities resolved, and the way back from any part of it to the source.
#[derive(Clone, Debug, Default)]
pub struct Written {
    text: String,
    /// Where each stretch starts in `text`, and what it was in the source.
    pieces: Vec<(usize, Span)>,
    /// What to point at if there is no text.
    fallback: Span,
    /// The constants that it can name.
    scope: Option<Arc<Scope>>,
}

impl Written {
    pub(super) fn empty(fallback: Span) -> Self {
        Written { fallback, ..Self::default() }
    }

    /// Text that is in no file, so that nothing said about it can be shown.
    pub(crate) fn loose(text: &str) -> Self {
        Written { text: text.to_owned(), ..Self::default() }
    }

    /// Text that is not what the source has, but is to be blamed on it.
    pub(crate) fn standing_for(text: &str, source: Span) -> Self {
        let mut written = Written::empty(source);
        written.push(text, source);
        written
    }

    pub(crate) fn scope(&self) -> Option<&Scope> {
        self.scope.as_deref()
    }

    pub(crate) fn set_scope(&mut self, scope: &Arc<Scope>) {
        self.scope = Some(scope.clone());
    }

    /// Whether it is `{@name}` and no more, for a constant's name.
    pub(crate) fn is_one_constant(&self) -> bool {
        let name = self.trim().strip_prefix("{@").and_then(|rest| rest.strip_suffix('}'));
        name.zip(self.scope()).is_some_and(|(name, scope)| scope.get(name).is_some())
    }

    /// With each `{@name}` of a constant written out.
    pub(crate) fn filled(&self, scope: &Scope, diagnostics: &mut Diagnostics) -> Written {
        let (mut filled, mut copied, mut at) = (Written::empty(self.fallback), 0, 0);
        while let Some(start) = self[at..].find('{').map(|found| at + found) {
            at = start + if self[start..].starts_with("{{") { 2 } else { 1 };
            let Some(rest) = self[start..].strip_prefix("{@") else { continue };
            let name = &rest[..rest.find(|c| !continues_word(c)).unwrap_or(rest.len())];
            let Some(constant) = scope.get(name).filter(|_| rest[name.len()..].starts_with('}'))
            else {
                continue;
            };
            at = start + name.len() + "{@}".len();
            if !scope.spend(1 + constant.written.len() / 16) {
                diagnostics.push(Scope::overspent(self.span()));
                break;
            }
            filled.append(self, copied..start);
            filled.fill(constant, self.span_of(start..at));
            copied = at;
        }
        filled.append(self, copied..self.len());
        filled
    }

    /// With its own scope's constants written out. An expression can name one with no braces.
    pub(crate) fn resolved(&self, is_expression: bool, diagnostics: &mut Diagnostics) -> Written {
        let Some(scope) = self.scope() else { return self.clone() };
        let Some(constant) = scope.get(self.trim()).filter(|_| is_expression) else {
            return self.filled(scope, diagnostics);
        };
        let mut resolved = Written::empty(self.fallback);
        resolved.fill(constant, self.span());
        resolved
    }

    fn fill(&mut self, Constant { meaning, written, .. }: &Constant, reference: Span) {
        match meaning {
            Meaning::Value(_) => self.push(written, reference),
            Meaning::Argument(..) => self.append(written, 0..written.len()),
        }
    }

    fn append(&mut self, other: &Written, range: Range<usize>) {
        let (mut start, mut piece) = (range.start, other.piece_at(range.start, false));
        while start < range.end {
            piece += 1;
            let end = other.pieces.get(piece).map_or(range.end, |next| next.0.min(range.end));
            self.push(&other[start..end], other.span_of(start..end));
            start = end;
        }
    }

    pub(super) fn push(&mut self, text: &str, source: Span) {
        if !text.is_empty() {
            self.pieces.push((self.text.len(), source));
            self.text.push_str(text);
        }
    }

    /// The source of the text, less the white space around it.
    pub fn span(&self) -> Span {
        let start = self.text.len() - self.text.trim_start().len();
        match self.text.trim().len() {
            0 => self.fallback,
            length => self.span_of(start..start + length),
        }
    }

    /// The source of a range of the text. It covers the whole of any entity that it touches.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        if self.pieces.is_empty() {
            return self.fallback;
        }
        let first = self.piece_at(range.start, false);
        let pieces = &self.pieces[first..=self.piece_at(range.end, true).max(first)];
        let file = pieces[0].1.file;
        // Where a part's text is mixed with what it was given, the latter is the one to look at.
        if pieces.iter().any(|(_, span)| span.file != file) {
            let given = pieces.iter().find(|(_, span)| span.file != self.fallback.file);
            return given.map_or(self.fallback, |(_, span)| *span);
        }
        let start = self.source_offset(range.start, false);
        let end = if range.is_empty() { start } else { self.source_offset(range.end, true) };
        Span::new(file, start..end)
    }

    fn piece_at(&self, at: usize, is_end: bool) -> usize {
        let after = self.pieces.partition_point(|&(start, _)| start + usize::from(is_end) <= at);
        after.saturating_sub(1)
    }

    fn source_offset(&self, at: usize, is_end: bool) -> usize {
        let index = self.piece_at(at, is_end);
        let (start, source) = (self.pieces[index].0, self.pieces[index].1.range());
        let end = self.pieces.get(index + 1).map_or(self.text.len(), |next| next.0);
        if at >= end { source.end } else { source.end.min(source.start + (at - start)) }
    }
}

impl Deref for Written {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
