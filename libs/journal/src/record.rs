//! One line of the journal.

use std::collections::BTreeMap;
use std::time::Duration;

use dramaturg_engine::{Command, Input, Persisted, Tick};
use serde::{Deserialize, Serialize};

use crate::seal::Format;
use crate::{Checksum, FormatError, ShowHash};

const FORMAT: Format = Format("record", 1);

/// A record's number. None is used twice in a journal, though some are skipped after damage.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Sequence(pub u64);

impl Sequence {
    pub fn next(self) -> Self {
        Sequence(self.0.saturating_add(1))
    }
}

/// Counts the processes that have written the journal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Epoch(pub u64);

/// The wall clock, in milliseconds since 1970. It can step either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UnixMs(pub i64);

impl UnixMs {
    /// Zero if the clock has gone back.
    pub fn since(self, earlier: UnixMs) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }
}

/// Names a record, and through the chain of checksums all that came before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub sequence: Sequence,
    pub checksum: Checksum,
}

/// One sender of numbered inputs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Source(String);

impl Source {
    /// One run of a client. The length keeps any two pairs of names apart.
    pub fn client(name: &str, instance: &str) -> Self {
        Source(format!("{}:{name}:{instance}", name.len()))
    }

    /// The client's name, if it is a client.
    pub fn client_name(&self) -> Option<&str> {
        let (length, rest) = self.0.split_once(':')?;
        rest.get(..length.parse().ok()?)
    }

    /// One call that sends an input without a link.
    pub fn call(key: &str) -> Self {
        Source(format!("call:{key}"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub sequence: Sequence,
    /// The checksum of the record before.
    pub previous: Checksum,
    pub epoch: Epoch,
    pub time: UnixMs,
    /// A snapshot was taken just after it, whose hash a later [`Entry::Hash`] may give.
    #[serde(default, skip_serializing_if = "is_default")]
    pub snapshot: bool,
    #[serde(flatten)]
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// Opens an epoch or a fresh start. Without `fresh`, the show goes on where it was.
    Begin { semantics: u32, fresh: Option<Fresh> },
    /// A tick that had inputs or outputs. Those since the record before had neither.
    Tick(TickEntry),
    /// A heartbeat: the ticks before `next` had nothing to record.
    Idle { next: Tick, paused: bool },
    /// The hash of the snapshot that was taken after the record `of`.
    Hash { of: Sequence, hash: Checksum },
    /// The engine panicked in this tick.
    Death { tick: Tick },
}

/// All that it takes to build the engine of a fresh start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fresh {
    pub show: ShowHash,
    pub seed: u64,
    pub first: Tick,
}

/// A tick's inputs, and enough of its outputs that they can be acted on without running it again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TickEntry {
    pub number: Tick,
    #[serde(skip_serializing_if = "is_default")]
    pub inputs: Vec<Input>,
    /// The highest number that has been taken from each source that this tick heard from.
    #[serde(skip_serializing_if = "is_default")]
    pub receipts: BTreeMap<Source, u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub started: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub stopped: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub commands: Vec<Command>,
    #[serde(skip_serializing_if = "is_default")]
    pub persisted: Vec<Persisted>,
    #[serde(skip_serializing_if = "is_default")]
    pub rows: Vec<Row>,
    /// The checksum of the lines that `sim` prints for it, if there are any.
    #[serde(skip_serializing_if = "is_default")]
    pub lines: Option<Checksum>,
}

/// A row of a `record` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub table: String,
    /// On the venue's clock, as `2027-03-28 14:03:07`.
    pub date: String,
    pub values: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Record {
    pub(crate) fn seal(&self) -> (Link, Vec<u8>) {
        let (checksum, line) = FORMAT.seal(self, b"");
        (Link { sequence: self.sequence, checksum }, line)
    }

    /// Reads one line of a segment.
    pub fn open(line: &[u8]) -> Result<(Link, Record), FormatError> {
        let (checksum, record, _) = FORMAT.open::<Record>(line)?;
        Ok((Link { sequence: record.sequence, checksum }, record))
    }

    /// Whether it can be acted on by a reader that has got as far as `head`. A fresh start can be
    /// wherever the reader is, for it depends on nothing.
    pub fn follows(&self, head: Option<Link>) -> bool {
        matches!(self.entry, Entry::Begin { fresh: Some(_), .. })
            || head.is_some_and(|head| head.checksum == self.previous)
    }
}
