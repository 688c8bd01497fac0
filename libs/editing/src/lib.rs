//! What an editor needs to know of a show: what can be written at a place, what a name there means
//! and where it is declared, and an XML schema. It knows no protocol.
//!
//! All of it comes from the parser's own tables and tree. A question compiles nothing and keeps
//! nothing, so it is answered however broken the show is, and never from stale text.

mod cursor;
mod grammar;
mod names;
mod offers;
mod position;
mod schema;

use std::io;
use std::ops::Range;

use dramaturg_script::{Outline, is_shipped};
use dramaturg_source::{Files, Span};

use crate::cursor::Cursor;
pub use crate::grammar::Grammar;
pub use crate::position::{Place, Position};

/// A file that is being edited, and its show.
pub struct Document<'a> {
    pub files: &'a dyn Files,
    pub main: &'a str,
    pub path: &'a str,
    /// With `\n` line ends.
    pub text: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Element,
    Attribute,
    Agent,
    Signal,
    State,
    Variable,
    Constant,
    Function,
    /// A part, a client, a region or the like.
    Other,
}

/// Something that can be written.
pub struct Symbol {
    pub name: String,
    pub sort: Sort,
    /// How it is declared or written, on one line.
    pub detail: String,
    pub doc: String,
    declared: Vec<Span>,
}

/// What is known of one place in a document.
pub struct Inquiry {
    /// All that could be written there. No two have one name.
    pub symbols: Vec<Symbol>,
    /// The word that is there, which may be empty.
    pub range: [Position; 2],
    word: String,
    outline: Outline,
}

/// A show's files, with one of them changed.
struct Patched<'a>(&'a Document<'a>, String);

impl Files for Patched<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match path.eq_ignore_ascii_case(self.0.path) {
            // The mark overrules an XML declaration, which is true only of the saved file.
            true => Ok(format!("\u{feff}{}", self.1).into()),
            false => self.0.files.read(path),
        }
    }
}

/// With each byte of a range but the line breaks made a space, so that nothing else moves.
fn blanked(text: &str, range: Range<usize>) -> String {
    let spaces = text[range.clone()].bytes().map(|b| if b == b'\n' { '\n' } else { ' ' });
    [&text[..range.start], &spaces.collect::<String>(), &text[range.end..]].concat()
}

impl Document<'_> {
    pub fn inquire(&self, at: Position, grammar: &Grammar) -> Inquiry {
        let cursor = Cursor::at(self.text, at.offset_in(self.text));
        // A tag that is still being typed would hide all that is declared after it.
        let mended = blanked(self.text, cursor.unfinished.clone());
        let mut outline = Outline::read(&Patched(self, mended), self.main, &grammar.vocabulary);
        let file = outline.sources.add(self.path, self.text.into());
        let (word, mut symbols) = offers::at(&cursor, (self, file), &outline, grammar);
        let mut seen = std::collections::HashSet::new();
        symbols.retain(|symbol| seen.insert(symbol.name.clone()));
        let range = [word.start, word.end].map(|offset| Position::of(offset, self.text));
        Inquiry { symbols, range, word: self.text[word].into(), outline }
    }
}

impl Inquiry {
    /// What the word stands for.
    pub fn meaning(&self) -> Option<&Symbol> {
        let word = dramaturg_script::names::normalized(&self.word);
        let is_it = |symbol: &&Symbol| match symbol.sort {
            Sort::Element | Sort::Attribute => symbol.name.eq_ignore_ascii_case(&word),
            _ => symbol.name == word,
        };
        // `Fish3` is one of the agent `Fish`.
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_kind = |symbol: &&Symbol| symbol.sort == Sort::Agent && symbol.name == stem;
        self.symbols.iter().find(is_it).or_else(|| self.symbols.iter().find(is_kind))
    }

    /// Where that is declared. A shipped part is in no file, so its `<use>` stands for it.
    pub fn definitions(&self) -> Vec<Place> {
        let sources = &self.outline.sources;
        let in_a_file = |&span: &Span| match is_shipped(sources.locate(span).path) {
            true => sources.used_at(span),
            false => Some(span),
        };
        let spans = self.meaning().into_iter().flat_map(|symbol| &symbol.declared);
        let mut places: Vec<_> =
            spans.filter_map(in_a_file).map(|it| Place::of(it, sources)).collect();
        places.sort();
        places.dedup();
        places
    }
}
