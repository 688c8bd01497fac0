//! One machine's table and persistent variables, as its process writes them.

use dramaturg_engine::Tick;
use dramaturg_journal::{Name, table};
use dramaturg_live::Keepsakes;

use super::{Fate, Rule};
use crate::rig::Disk;

pub struct Keeper {
    pub keepsakes: Keepsakes,
    next_row: Tick,
}

impl Keeper {
    pub fn new(keepsakes: Keepsakes) -> Self {
        Keeper { next_row: keepsakes.next_row(), keepsakes }
    }

    /// Writes the table and then the store, or gets only part of the way if the process is dying.
    pub fn keep(&mut self, table: &mut Vec<u8>, disk: &mut Disk, dies: bool, fate: &mut Fate) {
        for (file, rows) in self.keepsakes.tables().clone() {
            let compares = fate.keeps(Rule::CompareTableTails) || table.is_empty();
            let mut new = if compares { table::unwritten(table, &rows) } else { rows.clone() };
            if dies && fate.rng.bool() {
                new.truncate(fate.rng.usize(..=new.len()));
            }
            table.extend(new);
            self.keepsakes.written(&file, rows.len());
        }
        let store = self.keepsakes.store(self.next_row);
        if !dies && (store.next_row != self.next_row || !disk.contains_key(&Name::Persistent)) {
            self.next_row = store.next_row;
            disk.insert(Name::Persistent, store.to_bytes());
        }
    }
}
