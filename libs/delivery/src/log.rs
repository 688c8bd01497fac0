//! The recent commands, with an entry for each record of the journal.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dramaturg_engine::Command;
use dramaturg_journal::{HISTORY_AGE, HISTORY_BYTES, Link, Sequence};

/// A client has this long to take a burst, however large, before it is trimmed away.
const GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Entry {
    pub link: Link,
    /// Clients are reset before its commands.
    pub started: bool,
    pub commands: Vec<Arc<Command>>,
    /// When it entered the log, and how old it was then: it may be from before a crash.
    pub entered: (Instant, Duration),
}

impl Entry {
    pub fn age(&self, now: Instant) -> Duration {
        self.entered.1.saturating_add(now - self.entered.0)
    }

    fn bytes(&self) -> usize {
        size_of::<Entry>() + self.commands.iter().map(|command| weight(command)).sum::<usize>()
    }
}

/// No less than a command's size on the wire, and about its size in memory.
pub(crate) fn weight(command: &Command) -> usize {
    let names = command.agent.len() + command.to.as_ref().map_or(0, |to| to.len());
    let words: usize = command.words.iter().map(|word| size_of::<String>() + word.len()).sum();
    size_of::<Command>() + names + command.kind.len() + command.text.len() + words
}

/// A place in the log: in this record, after so many of its commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cursor {
    pub link: Link,
    pub passed: usize,
}

impl Cursor {
    /// The checksum ties a position to one history: it means nothing in a journal that has lost
    /// that record, or in another show's.
    pub fn position(self) -> String {
        format!("{}.{}.{}", self.link.sequence.0, self.passed, self.link.checksum)
    }

    fn parse(position: &str) -> Option<Cursor> {
        let mut parts = position.splitn(3, '.');
        let sequence = Sequence(parts.next()?.parse().ok()?);
        let passed = parts.next()?.parse().ok()?;
        let checksum = parts.next()?.to_owned().try_into().ok()?;
        Some(Cursor { link: Link { sequence, checksum }, passed })
    }
}

#[derive(Default)]
pub(crate) struct Log {
    entries: VecDeque<Entry>,
    bytes: usize,
    /// Entries up to this one may go out.
    pub released: Sequence,
}

impl Log {
    pub fn push(&mut self, now: Instant, entry: Entry) {
        while let Some(oldest) = self.entries.front()
            && oldest.link.sequence < self.released
            && oldest.age(now) > if self.bytes > HISTORY_BYTES { GRACE } else { HISTORY_AGE }
        {
            self.bytes -= oldest.bytes();
            self.entries.pop_front();
        }
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
    }

    /// After all that has been logged, released or not.
    pub fn end(&self) -> Option<Cursor> {
        self.entries.back().map(|entry| Cursor { link: entry.link, passed: entry.commands.len() })
    }

    pub fn find(&self, position: &str) -> Option<Cursor> {
        Cursor::parse(position).filter(|&cursor| self.from(cursor).is_some())
    }

    /// The released entries from the cursor's own on, unless it points to nothing in the log.
    pub fn from(&self, cursor: Cursor) -> Option<impl Iterator<Item = &Entry>> {
        let i = self.entries.partition_point(|entry| entry.link.sequence < cursor.link.sequence);
        let entry = self.entries.get(i)?;
        (entry.link == cursor.link && cursor.passed <= entry.commands.len()).then(|| {
            self.entries.range(i..).take_while(|entry| entry.link.sequence <= self.released)
        })
    }
}
