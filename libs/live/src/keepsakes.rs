//! What outlives the journal's records: persistent variables, and the rows of `record` tables.

use std::collections::BTreeMap;

use dramaturg_engine::{Persisted, Tick};
use dramaturg_journal::{PersistentStore, Row, table};

/// Rows wait in memory while their table cannot be written, up to this.
const MAX_UNWRITTEN_BYTES: usize = 16 << 20;

/// Write the tables first and the store last: after a crash, the rows that the store does not
/// vouch for are taken from the journal, and [`table::unwritten`] sees that none goes in twice.
#[derive(Clone, Debug, Default)]
pub struct Keepsakes {
    store: PersistentStore,
    /// CSV that is not yet known to be in its file, by the file's name.
    tables: BTreeMap<String, Vec<u8>>,
}

impl Keepsakes {
    pub(crate) fn new(store: PersistentStore) -> Self {
        Keepsakes { store, tables: BTreeMap::new() }
    }

    /// Takes a released tick's part. False if there was no room for its rows.
    pub fn add(&mut self, tick: Tick, persisted: &[Persisted], rows: &[Row]) -> bool {
        for Persisted { agent, variable, value } in persisted {
            let variables = self.store.values.entry(agent.clone()).or_default();
            variables.insert(variable.clone(), value.clone());
        }
        self.store.next_tick = self.store.next_tick.max(Tick(tick.0 + 1));
        if self.tables.values().map(Vec::len).sum::<usize>() > MAX_UNWRITTEN_BYTES {
            return false;
        }
        for row in rows {
            let csv = self.tables.entry(table::file_name(&row.table)).or_default();
            table::write_row(csv, tick, row);
        }
        true
    }

    pub fn tables(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.tables
    }

    /// The first `bytes` that [`Self::tables`] gave for `file` are in it.
    pub fn written(&mut self, file: &str, bytes: usize) {
        if let Some(csv) = self.tables.get_mut(file) {
            csv.drain(..bytes);
        }
        self.tables.retain(|_, csv| !csv.is_empty());
    }

    /// The store as it should now be. `before` is how far the last one vouched for the tables.
    pub fn store(&self, before: Tick) -> PersistentStore {
        let next_row = if self.tables.is_empty() { self.store.next_tick } else { before };
        PersistentStore { next_row, ..self.store.clone() }
    }

    /// How far the store that was found vouched for the tables.
    pub fn next_row(&self) -> Tick {
        self.store.next_row
    }
}
