//! What outlives the journal's records: persistent variables, and the rows of `record` tables.

use std::collections::BTreeMap;

use dramaturg_engine::{Persisted, Tick};
use dramaturg_journal::{
    Archive, Entry, History, Name, PersistentStore, Records, Row, Sequence, table,
};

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
    /// What the last run left, with the rows that its store does not vouch for.
    pub(crate) fn recover<Base>(
        archive: &dyn Archive,
        history: &History<Base>,
        next_tick: Tick,
    ) -> Self {
        let (values, next_row) = (history.ledger.persistent.clone(), history.store.next_row);
        let store = PersistentStore { values, next_tick, next_row: next_row.min(next_tick) };
        let mut keepsakes = Keepsakes { store, tables: BTreeMap::new() };
        for (tick, rows) in owed_before(archive, history) {
            keepsakes.queue(tick, &rows);
        }
        for (_, record) in &history.records {
            if let Entry::Tick(tick) = &record.entry
                && tick.number >= next_row
            {
                keepsakes.store.next_tick = keepsakes.next_tick().max(Tick(tick.number.0 + 1));
                keepsakes.queue(tick.number, &tick.rows);
            }
        }
        keepsakes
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
        self.queue(tick, rows);
        true
    }

    fn queue(&mut self, tick: Tick, rows: &[Row]) {
        for row in rows {
            let csv = self.tables.entry(table::file_name(&row.table)).or_default();
            table::write_row(csv, tick, row);
        }
    }

    /// Once all that [`Self::tables`] now gives is written, so are the rows before this tick.
    pub fn next_tick(&self) -> Tick {
        self.store.next_tick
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

    /// The store as it should now be. `before` is how far the tables are known to be written.
    pub fn store(&self, before: Tick) -> PersistentStore {
        let next_row = if self.tables.is_empty() { self.store.next_tick } else { before };
        PersistentStore { next_row, ..self.store.clone() }
    }

    /// How far the store that was found vouched for the tables.
    pub fn next_row(&self) -> Tick {
        self.store.next_row
    }
}

/// A table can be out of reach for hours, as when a spreadsheet has it open, and `history` goes
/// back only minutes. These are the earlier ticks that may have rows still to be written.
fn owed_before<Base>(archive: &dyn Archive, history: &History<Base>) -> Vec<(Tick, Vec<Row>)> {
    let PersistentStore { next_row, next_tick, .. } = history.store;
    let is_written = |entry: &Entry| matches!(entry, Entry::Tick(tick) if tick.number < next_row);
    let mut reached = next_row >= next_tick
        || history.records.iter().any(|(_, record)| is_written(&record.entry));
    let mut end = history.records.first().map_or(Sequence(u64::MAX), |(link, _)| link.sequence);
    let (mut segments, mut bytes) = (Vec::new(), 0);
    for name in archive.names().into_iter().rev() {
        let Name::Segment(first) = name else { continue };
        if reached || bytes > MAX_UNWRITTEN_BYTES {
            break;
        } else if first >= end {
            continue;
        }
        let mut owed = Vec::new();
        let records = Records::around(archive, first).flatten();
        for (_, record) in records.take_while(|(link, _)| link.sequence < end) {
            match &record.entry {
                entry if is_written(entry) => reached = true,
                Entry::Tick(tick) if !tick.rows.is_empty() => {
                    let values =
                        tick.rows.iter().flat_map(|row| row.values.iter().chain([&row.date]));
                    bytes += values.map(String::len).sum::<usize>();
                    owed.push((tick.number, tick.rows.clone()));
                }
                _ => {}
            }
        }
        segments.push(owed);
        end = first;
    }
    segments.into_iter().rev().flatten().collect()
}
