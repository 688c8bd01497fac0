//! Places as editors count them.

use dramaturg_source::{Sources, Span};

/// Both count from 0, and a column is a unit of UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// From the show's folder.
    pub path: String,
    pub range: [Position; 2],
}

impl Position {
    pub(crate) fn of(offset: usize, text: &str) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        Position { line: before.matches('\n').count(), column: line.encode_utf16().count() }
    }

    /// One that is past the end of its line, or of the text, is at that end.
    pub(crate) fn offset_in(self, text: &str) -> usize {
        let start: usize = text.split_inclusive('\n').take(self.line).map(str::len).sum();
        let (line, mut column) = (text[start..].split('\n').next().unwrap_or_default(), 0);
        let reached = line.char_indices().find(|(_, c)| {
            column += c.len_utf16();
            column > self.column
        });
        start + reached.map_or(line.len(), |(at, _)| at)
    }
}

impl Place {
    pub fn of(span: Span, sources: &Sources) -> Self {
        let (text, range) = (sources.text(span.file), span.range());
        let range = [range.start, range.end].map(|offset| Position::of(offset, text));
        Place { path: sources.locate(span).path.into(), range }
    }
}
