//! A log in memory.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use async_trait::async_trait;
use bytes::Bytes;

use super::{has_expired, lock};
use crate::log::check_entry;
use crate::{Entry, Error, Log, Result, Retention, Sequence, Span};

/// The log that all its writers share.
pub struct Shared {
    state: Mutex<State>,
}

struct State {
    retention: Retention,
    first: Sequence,
    entries: VecDeque<Stored>,
    bytes: u64,
    writers: u64,
}

struct Stored {
    payload: Bytes,
    writer: u64,
    time: Instant,
}

impl Shared {
    pub fn new(retention: Retention) -> Self {
        let entries = VecDeque::new();
        let state = State { retention, first: Sequence::FIRST, entries, bytes: 0, writers: 0 };
        Shared { state: Mutex::new(state) }
    }

    pub fn retention(&self) -> Retention {
        lock(&self.state).retention
    }

    /// The state, less what has outlived its retention.
    fn current(&self) -> MutexGuard<'_, State> {
        let mut state = lock(&self.state);
        state.drop_surplus();
        state
    }
}

impl State {
    fn span(&self) -> Span {
        Span { first: self.first, last: Sequence(self.first.0 + self.entries.len() as u64 - 1) }
    }

    fn get(&self, sequence: Sequence) -> Option<&Stored> {
        self.entries.get(sequence.0.checked_sub(self.first.0)?.try_into().ok()?)
    }

    fn drop_surplus(&mut self) {
        while let Some(oldest) = self.entries.front()
            && (self.bytes > self.retention.max_bytes || has_expired(oldest.time, self.retention))
        {
            self.bytes -= oldest.payload.len() as u64;
            self.entries.pop_front();
            self.first = self.first.next();
        }
    }
}

pub struct Writer {
    log: Arc<Shared>,
    id: u64,
}

impl Writer {
    pub fn new(log: Arc<Shared>, retention: Retention) -> Self {
        let mut state = lock(&log.state);
        state.retention = retention;
        state.writers += 1;
        let id = state.writers;
        drop(state);
        Writer { log, id }
    }
}

#[async_trait]
impl Log for Writer {
    async fn append(&self, after: Sequence, payload: Bytes) -> Result<Sequence> {
        let mut state = self.log.current();
        check_entry(&payload, state.retention.max_bytes)?;
        if state.span().last != after {
            let ours = |found: &&Stored| found.writer == self.id && found.payload == payload;
            return state.get(after.next()).filter(ours).map(|_| after.next()).ok_or(Error::Fenced);
        }
        state.bytes += payload.len() as u64;
        state.entries.push_back(Stored { payload, writer: self.id, time: Instant::now() });
        Ok(after.next())
    }

    async fn span(&self) -> Result<Span> {
        Ok(self.log.current().span())
    }

    async fn read(&self, from: Sequence) -> Result<Vec<Entry>> {
        let state = self.log.current();
        let entry =
            |sequence| Some(Entry { sequence, payload: state.get(sequence)?.payload.clone() });
        Ok(state.span().to_read(from)?.map_while(entry).collect())
    }
}
