//! Where something is written.

use std::char::REPLACEMENT_CHARACTER;
use std::fmt;
use std::ops::Range;

use crate::decode::{DecodeError, decode};
use crate::{Diagnostic, Diagnostics};

/// A file in [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// A range of bytes in a source's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Span { file, start: range.start as u32, end: range.end.max(range.start) as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this to the end of `other`, if that is in the same file.
    pub fn to(self, other: Span) -> Span {
        if other.file == self.file { Span { end: other.end.max(self.end), ..self } } else { self }
    }
}

/// A place as an editor counts it: from 1, and in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub path: &'a str,
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

/// The text of every file that was read.
#[derive(Debug, Default)]
pub struct Sources(Vec<Source>);

#[derive(Debug)]
struct Source {
    path: String,
    text: String,
    line_starts: Vec<u32>,
    used_at: Option<Span>,
}

impl Sources {
    pub fn add(&mut self, path: &str, text: String) -> FileId {
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        self.0.push(Source { path: path.to_owned(), text, line_starts, used_at: None });
        FileId(self.0.len() as u32 - 1)
    }

    /// Adds a file as it was saved. If it is not text, that is reported at the place where it stops
    /// being so.
    pub fn add_saved(
        &mut self,
        path: &str,
        bytes: &[u8],
        diagnostics: &mut Diagnostics,
    ) -> Option<FileId> {
        let DecodeError { before, message, hint } = match decode(bytes) {
            Ok(text) => return Some(self.add(path, text)),
            Err(error) => error,
        };
        let unreadable = before.len()..before.len() + REPLACEMENT_CHARACTER.len_utf8();
        let span =
            Span::new(self.add(path, format!("{before}{REPLACEMENT_CHARACTER}")), unreadable);
        diagnostics.unread(Diagnostic::error(span, message).hint(hint));
        None
    }

    /// Says that a source is one use of a part, which is asked for in an earlier source.
    pub fn set_used_at(&mut self, file: FileId, span: Span) {
        self.0[file.0 as usize].used_at = Some(span);
    }

    /// For a span in a part: where the show's own text uses that part, or one that uses it.
    pub fn used_at(&self, span: Span) -> Option<Span> {
        let used = self.0.get(span.file.0 as usize)?.used_at?;
        self.used_at(used).or(Some(used))
    }

    /// Where a span is, for a message of one line.
    pub fn place(&self, span: Span) -> String {
        match self.used_at(span) {
            Some(used) => format!("{} (in {})", self.locate(used), self.locate(span)),
            None => self.locate(span).to_string(),
        }
    }

    /// Each source, with its path. A part has a source for each use.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &str)> {
        self.0.iter().zip(0..).map(|(source, id)| (FileId(id), &*source.path))
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.0[file.0 as usize].text
    }

    pub fn locate(&self, span: Span) -> Location<'_> {
        let source = &self.0[span.file.0 as usize];
        let at = source.text.floor_char_boundary(span.start as usize);
        let line = source.line_starts.partition_point(|&start| start as usize <= at);
        let column = source.text[source.line_starts[line - 1] as usize..at].chars().count() + 1;
        Location { path: &source.path, line, column }
    }
}
