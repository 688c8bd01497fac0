//! The events that a context has seen so far, until its last one comes or its time is up.

use std::collections::{BTreeMap, BTreeSet};

use dramaturg_script::{Text, Value};
use dramaturg_world::Tick;
use serde::{Deserialize, Serialize};

use super::book::{Book, Listener};

/// Events that are remembered at once. Beyond it, those that are nearest to their end are dropped.
const MAX_REMEMBERED: usize = 100_000;

/// Counts the events that some context has taken notice of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Serial(pub u64);

/// The `<when>`, the value of its key, and the event.
pub(super) type Key = (Listener, Option<Text>, Serial);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Seen {
    pub serial: Serial,
    /// The last tick in which it counts.
    pub until: Tick,
    /// The agent, and then the arguments.
    pub values: Vec<Value>,
}

/// With the names of the context and of the event, and which `<when>` it met.
pub(super) type Stored = Vec<(Text, Text, usize, Seen)>;

#[derive(Default)]
pub(super) struct Memory {
    seen: BTreeMap<Key, Seen>,
    ends: BTreeSet<(Tick, Key)>,
}

/// Only names are worth an index.
pub(super) fn key_of(value: Option<&Value>) -> Option<Text> {
    if let Some(Value::Text(name)) = value { Some(name.clone()) } else { None }
}

impl Memory {
    pub fn remember(&mut self, listener: Listener, seen: Seen, book: &Book) {
        let when = &book.contexts[listener.context].whens[listener.when];
        let place = when.key.and_then(|key| when.binds.iter().position(|&it| it == Some(key)));
        let key = (listener, key_of(place.and_then(|at| seen.values.get(at))), seen.serial);
        self.ends.insert((seen.until, key.clone()));
        self.seen.insert(key, seen);
        if self.seen.len() > MAX_REMEMBERED {
            self.drop_first();
        }
    }

    /// Those with the same `<when>` and key that came before, the latest first.
    pub fn before(&self, key: Key) -> impl Iterator<Item = (&Key, &Seen)> {
        self.seen.range((key.0, key.1.clone(), Serial(0))..key).rev()
    }

    pub fn take(&mut self, key: Key) {
        self.seen.remove(&key).map(|seen| self.ends.remove(&(seen.until, key)));
    }

    fn drop_first(&mut self) {
        self.ends.pop_first().map(|(_, key)| self.seen.remove(&key));
    }

    pub fn expire(&mut self, now: Tick) {
        while self.ends.first().is_some_and(|(until, _)| *until < now) {
            self.drop_first();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    pub fn store(&self, book: &Book) -> Stored {
        let named = self.seen.iter().map(|((Listener { context, when }, ..), seen)| {
            let kind = &book.contexts[*context];
            let event = &book.events[kind.whens[*when].event.0 as usize];
            (kind.name.clone(), event.name.clone(), *when, seen.clone())
        });
        named.collect()
    }

    pub fn restore(stored: Stored, book: &Book) -> Self {
        let mut memory = Memory::default();
        for (name, event, when, seen) in stored {
            let Some(context) = book.contexts.iter().position(|kind| kind.name == name) else {
                continue;
            };
            let written = book.contexts[context].whens.get(when);
            if written.is_some_and(|it| book.events[it.event.0 as usize].name == event) {
                memory.remember(Listener { context, when }, seen, book);
            }
        }
        memory
    }
}
