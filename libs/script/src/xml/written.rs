use std::ops::{Deref, Range};

use dramaturg_source::Span;

/// Text with its entities resolved, and the way back from any part of it to the source.
#[derive(Clone, Debug, Default)]
pub struct Written {
    text: String,
    /// Where each stretch starts in `text`, and what it was in the source.
    pieces: Vec<(usize, Span)>,
    /// What to point at if there is no text.
    fallback: Span,
}

impl Written {
    pub(super) fn empty(fallback: Span) -> Self {
        Written { fallback, ..Self::default() }
    }

    /// Text that is in no file, so that nothing said about it can be shown.
    pub(crate) fn loose(text: &str) -> Self {
        Written { text: text.to_owned(), ..Self::default() }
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
        let start = self.source_offset(range.start, false);
        let end = if range.is_empty() { start } else { self.source_offset(range.end, true) };
        Span::new(self.fallback.file, start..end)
    }

    fn source_offset(&self, at: usize, is_end: bool) -> usize {
        let index =
            self.pieces.partition_point(|&(start, _)| start + usize::from(is_end) <= at) - 1;
        let (start, source) = self.pieces[index];
        let end = self.pieces.get(index + 1).map_or(self.text.len(), |next| next.0);
        if at >= end { source.range().end } else { source.range().start + (at - start) }
    }
}

impl Deref for Written {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
