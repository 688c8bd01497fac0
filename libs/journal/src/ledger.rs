//! What the records add up to, apart from the engine's own state.

use std::collections::{BTreeMap, BTreeSet};

use dramaturg_engine::{
    Command, CommandId, Control, Input, Persisted, RequestId, Text, Tick, Value,
};
use serde::{Deserialize, Serialize};

use crate::{Entry, Epoch, Record, Source, TickEntry, UnixMs};

/// How many of the latest senders are remembered. One is forgotten only after so many others have
/// been heard, and that matters only if it has still not had its acknowledgement.
pub const MAX_SOURCES: usize = 4096;

/// A live run and a recovery both get it from [`Ledger::apply`], so they cannot differ.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub epoch: Epoch,
    /// The version of the engine's semantics that the epoch ran on.
    pub semantics: u32,
    /// Of the last record.
    pub time: UnixMs,
    pub next_tick: Tick,
    /// The show has had its first tick, and not its last.
    pub running: bool,
    pub paused: bool,
    /// It has been told to stop, and is in its last ticks or past them.
    pub stopping: bool,
    /// The tick in which the engine last died, and how many times running it has died there.
    pub deaths: Option<(Tick, u32)>,
    /// The clients that the show believes to be there.
    pub present: BTreeSet<String>,
    /// The commands with `done=` that have had no answer, by the number of their request.
    pub awaited: BTreeMap<u64, Awaited>,
    /// By agent, then variable.
    pub persistent: BTreeMap<String, BTreeMap<String, Value>>,
    /// The highest number taken from each source, and when.
    taken: BTreeMap<Source, (u64, Tick)>,
}

/// A command whose end the script waits to hear of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Awaited {
    pub command: CommandId,
    pub request: RequestId,
    pub agent: Text,
    pub hold: bool,
    /// In seconds.
    pub timeout: f64,
}

impl Awaited {
    pub fn of(command: &Command) -> Option<Awaited> {
        command.done.map(|request| Awaited {
            command: command.id,
            request,
            agent: command.agent.clone(),
            hold: command.hold,
            timeout: command.timeout,
        })
    }
}

impl Ledger {
    /// The highest number that has been taken from `source`; 0 if none is remembered.
    pub fn taken(&self, source: &Source) -> u64 {
        self.taken.get(source).map_or(0, |&(number, _)| number)
    }

    /// The persistent variables, as the inputs that give them to an engine.
    pub fn persisted(&self) -> impl Iterator<Item = Input> {
        self.persistent.iter().flat_map(|(agent, variables)| {
            variables.iter().map(|(variable, value)| {
                let (agent, variable, value) = (agent.clone(), variable.clone(), value.clone());
                Input::Persisted(Persisted { agent, variable, value })
            })
        })
    }

    pub fn apply(&mut self, record: &Record) {
        (self.epoch, self.time) = (record.epoch, record.time);
        match &record.entry {
            Entry::Begin { semantics, fresh } => {
                self.semantics = *semantics;
                if let Some(fresh) = fresh {
                    (self.next_tick, self.running, self.paused) = (fresh.first, false, false);
                    (self.stopping, self.deaths) = (false, None);
                    self.present.clear();
                    self.awaited.clear();
                }
            }
            Entry::Tick(tick) => self.apply_tick(tick),
            Entry::Idle { next, paused } => (self.next_tick, self.paused) = (*next, *paused),
            Entry::Hash { .. } => {}
            Entry::Death { tick } => {
                let before = self.deaths.filter(|(at, _)| at == tick).map_or(0, |(_, n)| n);
                self.deaths = Some((*tick, before + 1));
            }
        }
    }

    fn apply_tick(&mut self, tick: &TickEntry) {
        self.next_tick = Tick(tick.number.0.saturating_add(1));
        self.running = !tick.stopped;
        for input in &tick.inputs {
            match input {
                Input::Persisted(persisted) => self.persist(persisted),
                Input::Reply { request, .. } => _ = self.awaited.remove(&request.number),
                Input::Presence { name, online: true } => _ = self.present.insert(name.clone()),
                Input::Presence { name, online: false } => _ = self.present.remove(name),
                Input::Control(Control::Stop) => self.stopping = true,
                _ => {}
            }
        }
        if tick.started {
            self.awaited.clear();
        }
        let awaited = tick.commands.iter().filter_map(Awaited::of);
        self.awaited.extend(awaited.map(|awaited| (awaited.request.number, awaited)));
        tick.persisted.iter().for_each(|persisted| self.persist(persisted));

        for (source, &number) in &tick.receipts {
            self.taken.insert(source.clone(), (number.max(self.taken(source)), tick.number));
        }
        // Letting the table overgrow makes the sort rare.
        if self.taken.len() > MAX_SOURCES + MAX_SOURCES / 4 {
            let mut heard: Vec<Tick> = self.taken.values().map(|&(_, tick)| tick).collect();
            let (_, &mut oldest, _) = heard.select_nth_unstable(self.taken.len() - MAX_SOURCES);
            self.taken.retain(|_, &mut (_, tick)| tick >= oldest);
        }
    }

    fn persist(&mut self, Persisted { agent, variable, value }: &Persisted) {
        self.persistent.entry(agent.clone()).or_default().insert(variable.clone(), value.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_senders_are_remembered_and_the_rest_forgotten() {
        let mut ledger = Ledger::default();
        let source = |n: u64| Source::call(&n.to_string());
        let total = 3 * MAX_SOURCES as u64;
        for n in 0..total {
            let receipts = BTreeMap::from([(source(n), 1)]);
            ledger.apply_tick(&TickEntry { number: Tick(n), receipts, ..TickEntry::default() });
        }
        assert_eq!(ledger.taken(&source(total - MAX_SOURCES as u64)), 1);
        assert_eq!(ledger.taken(&source(MAX_SOURCES as u64)), 0);
    }
}
