//! Finds the last good state in a journal that may be torn or damaged.

use std::time::Duration;

use crate::{
    Archive, Checkpoint, Damage, Epoch, FormatError, Ledger, Link, Name, PersistentStore, Record,
    Records, Sequence,
};

/// How far back a client can come for what it missed: time enough to reboot a switch.
pub const HISTORY_AGE: Duration = Duration::from_secs(300);
pub const HISTORY_BYTES: usize = 32 << 20;

/// What a journal says of the run before this one.
pub struct History<Base> {
    /// The newest checkpoint that could be used.
    pub base: Option<Base>,
    /// The unbroken chain that ends in the last good record. It reaches back past the checkpoint,
    /// for the sake of clients that have missed commands.
    pub records: Vec<(Link, Record)>,
    /// How many of `records` the checkpoint already includes.
    pub included: usize,
    /// As of the last good record, with the newest value of each persistent variable.
    pub ledger: Ledger,
    pub store: PersistentStore,
    /// The last good record, for the next epoch to link to.
    pub head: Option<Link>,
    /// The highest numbers in use, whether by good records or not.
    pub last_sequence: Sequence,
    pub last_epoch: Epoch,
    pub damage: Vec<Damage>,
    /// How many sound records come after a break in the chain, and so are of no use.
    pub stranded: usize,
}

/// Going on would throw away what a later release wrote.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", .0.name, .0.error)]
pub struct NewerFormat(pub Damage);

/// `open` makes what the caller needs of a checkpoint. If it fails, an older one is tried, and
/// with none at all the journal is read from its oldest fresh start.
pub fn recover<Base>(
    archive: &dyn Archive,
    mut open: impl FnMut(&Checkpoint) -> Result<Base, Damage>,
) -> Result<History<Base>, NewerFormat> {
    let names = archive.names();
    let mut history = History {
        base: None,
        records: Vec::new(),
        included: 0,
        ledger: Ledger::default(),
        store: PersistentStore::default(),
        head: None,
        last_sequence: names.iter().filter_map(|name| name.sequence()).max().unwrap_or_default(),
        last_epoch: Epoch::default(),
        damage: Vec::new(),
        stranded: 0,
    };
    for &name in names.iter().rev().filter(|name| matches!(name, Name::Checkpoint(..))) {
        let loaded = Checkpoint::load(archive, name);
        match loaded.and_then(|checkpoint| Ok((open(&checkpoint)?, checkpoint))) {
            Ok((base, Checkpoint { after, ledger, .. })) => {
                history.last_epoch = ledger.epoch;
                (history.base, history.head, history.ledger) = (Some(base), Some(after), ledger);
                break;
            }
            Err(damage) => history.note(damage)?,
        }
    }
    history.follow(archive)?;
    if names.contains(&Name::Persistent) {
        match PersistentStore::load(archive) {
            Ok(store) => history.merge(store),
            Err(damage) => history.note(damage)?,
        }
    }
    Ok(history)
}

impl<Base> History<Base> {
    fn note(&mut self, damage: Damage) -> Result<(), NewerFormat> {
        if let FormatError::Newer(_) = damage.error {
            return Err(NewerFormat(damage));
        }
        if self.damage.iter().all(|known| known.name != damage.name) {
            self.damage.push(damage);
        }
        Ok(())
    }

    fn follow(&mut self, archive: &dyn Archive) -> Result<(), NewerFormat> {
        let checkpointed = self.head.unwrap_or_default().sequence;
        let (until, mut bytes) = (self.ledger.time, 0);
        let is_recent = |name| {
            let segment = archive.read(name).unwrap_or_default();
            bytes += segment.len();
            let first = segment.split(|&byte| byte == b'\n').next().map(Record::open);
            let age = first.and_then(Result::ok).map(|(_, first)| until.since(first.time));
            bytes < HISTORY_BYTES && age.is_none_or(|age| age < HISTORY_AGE)
        };
        for item in Records::reaching_back(archive, checkpointed, is_recent) {
            let (link, record) = match item {
                Ok(sound) => sound,
                Err(damage) => {
                    self.note(damage)?;
                    continue;
                }
            };
            self.last_sequence = self.last_sequence.max(link.sequence);
            self.last_epoch = self.last_epoch.max(record.epoch);
            if link.sequence > checkpointed {
                if !record.follows(self.head) {
                    self.stranded += 1;
                    continue;
                }
                // Those stranded before a record that links were given up by an earlier recovery.
                (self.head, self.stranded) = (Some(link), 0);
                self.ledger.apply(&record);
            }
            if self.records.last().is_some_and(|(last, _)| last.checksum != record.previous) {
                self.records.clear();
            }
            self.records.push((link, record));
        }
        if self.records.last().map(|&(link, _)| link) != self.head {
            self.records.clear();
        }
        self.included = self.records.partition_point(|(link, _)| link.sequence <= checkpointed);
        Ok(())
    }

    /// The store is written after the journal, so it is the newer only if records have been lost.
    fn merge(&mut self, store: PersistentStore) {
        let newer = store.next_tick > self.ledger.next_tick;
        for (agent, values) in &store.values {
            let known = self.ledger.persistent.entry(agent.clone()).or_default();
            for (variable, value) in values {
                if newer || !known.contains_key(variable) {
                    known.insert(variable.clone(), value.clone());
                }
            }
        }
        self.store = store;
    }
}
