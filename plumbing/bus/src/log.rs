//! An ordered log with a fence, for the journal.

use std::fmt;

use async_trait::async_trait;
use bytes::Bytes;

use crate::{Error, Result, limits};

/// An entry's place in its log, from 1. Numbers have no gaps, and are never used twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sequence(pub u64);

impl Sequence {
    /// Where a new log ends.
    pub const NONE: Sequence = Sequence(0);
    pub const FIRST: Sequence = Sequence(1);

    pub fn next(self) -> Self {
        Sequence(self.0.saturating_add(1))
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub sequence: Sequence,
    pub payload: Bytes,
}

/// What a log holds. If it is empty, `first` is the one after `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: Sequence,
    /// The last that was ever appended, even if it has been dropped since.
    pub last: Sequence,
}

/// One writer's handle on a log. Each call of [`Bus::log`](crate::Bus::log) makes a new writer.
#[async_trait]
pub trait Log: Send + Sync {
    /// Appends an entry of up to [`limits::ENTRY_BYTES`] if the log ends at `after`, and fails with
    /// [`Error::Fenced`] if it does not. Of two writers that race, exactly one succeeds, even if
    /// their entries are the same.
    ///
    /// After an [error that is transient](Error::is_transient), the entry may or may not be in the
    /// log. Make the same call again until it is settled: that reads the log back, and succeeds if
    /// this writer has already put these bytes in that place.
    async fn append(&self, after: Sequence, payload: Bytes) -> Result<Sequence>;

    async fn span(&self) -> Result<Span>;

    /// Up to [`limits::READ_ENTRIES`] entries, from that one on; none if the log ends before it.
    /// If that one has been dropped, it fails with [`Error::Trimmed`].
    async fn read(&self, from: Sequence) -> Result<Vec<Entry>>;

    /// One entry that has been appended. If it has been dropped, this fails with [`Error::Trimmed`].
    async fn entry(&self, at: Sequence) -> Result<Entry> {
        self.read(at).await?.into_iter().next().ok_or(Error::Trimmed { first: at.next() })
    }
}

impl Span {
    /// The sequences that a read from that one covers.
    pub(crate) fn to_read(self, from: Sequence) -> Result<impl Iterator<Item = Sequence>> {
        let from = from.max(Sequence::FIRST);
        if from < self.first {
            return Err(Error::Trimmed { first: self.first });
        }
        Ok((from.0..=self.last.0).take(limits::READ_ENTRIES).map(Sequence))
    }
}

pub(crate) fn check_entry(payload: &Bytes, log_bytes: u64) -> Result<()> {
    Error::check_size("a log entry", payload.len(), limits::ENTRY_BYTES)?;
    if payload.len() as u64 > log_bytes { Err(Error::Full) } else { Ok(()) }
}
