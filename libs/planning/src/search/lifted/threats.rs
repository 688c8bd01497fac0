//! The literals that callers will need when their calls return, and that held when the calls were made.
//!
//! An action that undoes one is a threat, as to a causal link. It may be no mistake, since the literal
//! may be brought back, so the search only puts it off.

use super::tables::ROOT;
use crate::search::meter::bytes_of;
use crate::search::store::Lists;

/// Like the states, the tables are a tree, and only one path in it is spelled out at a time.
#[derive(Default)]
pub(super) struct Threats {
    /// For each table, its parent and then the literals that it is to keep.
    tables: Lists,
    /// For each literal, the outermost table on the path that is to keep it.
    keepers: Vec<Option<u32>>,
    current: u32,
}

impl Threats {
    /// Adds the next table.
    pub(super) fn open(&mut self, parent: u32, literals: &[u32]) {
        let table = self.tables.push(&[&[parent], literals].concat());
        let needed = literals.iter().max().map_or(0, |&literal| literal as usize + 1);
        self.keepers.resize(self.keepers.len().max(needed), None);
        if table == ROOT {
            self.enter(ROOT);
        }
    }

    /// Returns how many tables it passed on the way.
    pub(super) fn go_to(&mut self, table: u32) -> usize {
        let (mut from, mut to, mut down) = (self.current, table, Vec::new());
        let mut passed = 0;
        while from != to {
            passed += 1;
            if from > to {
                for &literal in &self.tables[from][1..] {
                    self.keepers[literal as usize].take_if(|keeper| *keeper == from);
                }
                from = self.tables[from][0];
            } else {
                down.push(to);
                to = self.tables[to][0];
            }
        }
        down.into_iter().rev().for_each(|table| self.enter(table));
        self.current = table;
        passed
    }

    fn enter(&mut self, table: u32) {
        for &literal in &self.tables[table][1..] {
            self.keepers[literal as usize].get_or_insert(table);
        }
    }

    pub(super) fn keeper(&self, literal: u32) -> Option<u32> {
        self.keepers.get(literal as usize).copied().flatten()
    }

    pub(super) fn bytes(&self) -> usize {
        self.tables.bytes() + bytes_of(&self.keepers)
    }
}
