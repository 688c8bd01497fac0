//! The things that make up a journal, by name.

use std::collections::BTreeMap;
use std::{fmt, io};

use crate::{Checksum, FormatError, Sequence, ShowHash};

/// A stored thing. Its text is the name of its file, and sorts as it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Name {
    /// Taken just after this record, of a show with this hash.
    Checkpoint(Sequence, ShowHash),
    /// Records, a line each, from this one on.
    Segment(Sequence),
    /// The values of persistent variables.
    Persistent,
    Show(ShowHash),
}

impl Name {
    pub fn parse(text: &str) -> Option<Name> {
        let sequence = |digits: &str| digits.parse().ok().map(Sequence);
        let hash = |hex: &str| Checksum::try_from(hex.to_owned()).ok().map(ShowHash);
        let name = match *text.split('-').collect::<Vec<_>>() {
            ["checkpoint", after, show] => Name::Checkpoint(sequence(after)?, hash(show)?),
            ["journal", first] => Name::Segment(sequence(first)?),
            ["persistent"] => Name::Persistent,
            ["show", show] => Name::Show(hash(show)?),
            _ => return None,
        };
        (name.to_string() == text).then_some(name)
    }

    /// The record that it is named after.
    pub fn sequence(self) -> Option<Sequence> {
        match self {
            Name::Checkpoint(sequence, _) | Name::Segment(sequence) => Some(sequence),
            Name::Persistent | Name::Show(_) => None,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Checkpoint(after, show) => write!(f, "checkpoint-{:012}-{}", after.0, show.0),
            Name::Segment(first) => write!(f, "journal-{:012}", first.0),
            Name::Persistent => f.write_str("persistent"),
            Name::Show(show) => write!(f, "show-{}", show.0),
        }
    }
}

/// A journal, to be read.
pub trait Archive {
    /// In order.
    fn names(&self) -> Vec<Name>;

    fn read(&self, name: Name) -> io::Result<Vec<u8>>;
}

impl Archive for BTreeMap<Name, Vec<u8>> {
    fn names(&self) -> Vec<Name> {
        self.keys().copied().collect()
    }

    fn read(&self, name: Name) -> io::Result<Vec<u8>> {
        self.get(&name).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Reads `name` and decodes it, and blames it for whatever goes wrong.
pub(crate) fn load<T>(
    archive: &dyn Archive,
    name: Name,
    decode: impl FnOnce(Vec<u8>) -> Result<T, FormatError>,
) -> Result<T, Damage> {
    let bytes = archive.read(name).map_err(FormatError::unreadable);
    bytes.and_then(decode).map_err(|error| Damage { name, line: None, error })
}

/// A stored thing, or a line of one, that could not be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    pub name: Name,
    /// From 1.
    pub line: Option<usize>,
    pub error: FormatError,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line} of ")).unwrap_or_default();
        write!(f, "{line}{} is damaged: {}", self.name, self.error)
    }
}
