//! What has been read of a journal, kept for the next seek.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::Arc;

use dramaturg_engine::{Show, Tick};
use dramaturg_journal::{
    Archive, Checkpoint, Damage, Link, Name, Record, Records, Sequence, ShowHash,
};

use crate::rerun::compile;

/// A segment's records take about 40 MB at most.
const SEGMENTS: usize = 3;
const SHOWS: usize = 4;

/// A journal that is still being written.
pub trait Growing: Archive {
    /// What a file has from `offset` on.
    fn read_from(&self, name: Name, offset: usize) -> io::Result<Vec<u8>> {
        Ok(self.read(name)?.get(offset..).unwrap_or_default().to_vec())
    }
}

impl Growing for BTreeMap<Name, Vec<u8>> {}

pub(super) struct Segment {
    pub name: Name,
    /// How many of its bytes the records are from.
    length: usize,
    pub records: Vec<(Link, Record)>,
}

impl Segment {
    /// Reads the whole lines that have been added to it, and says whether there were any.
    pub fn read_on(&mut self, journal: &dyn Growing) -> io::Result<bool> {
        let mut bytes = journal.read_from(self.name, self.length)?;
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        bytes.truncate(whole);
        let added = BTreeMap::from([(self.name, bytes)]);
        self.records.extend(Records::around(&added, Sequence(0)).flatten());
        self.length += whole;
        Ok(whole > 0)
    }
}

#[derive(Default)]
pub(super) struct Shelf {
    /// The last to be used is last.
    pub segments: VecDeque<Segment>,
    /// The tick that each checkpoint is before.
    dates: BTreeMap<Name, Tick>,
    shows: VecDeque<(ShowHash, Arc<Show>)>,
}

impl Shelf {
    pub fn take(&mut self, name: Name) -> Segment {
        let at = self.segments.iter().position(|segment| segment.name == name);
        let kept = at.and_then(|at| self.segments.remove(at));
        kept.unwrap_or(Segment { name, length: 0, records: Vec::new() })
    }

    pub fn put_back(&mut self, segment: Segment) {
        self.segments.push_back(segment);
        self.segments.drain(..self.segments.len().saturating_sub(SEGMENTS));
    }

    /// None if it cannot be read.
    pub fn date(&mut self, journal: &dyn Growing, checkpoint: Name) -> Option<Tick> {
        if let Some(&tick) = self.dates.get(&checkpoint) {
            return Some(tick);
        }
        let tick = Checkpoint::load(journal, checkpoint).ok()?.ledger.next_tick;
        self.dates.insert(checkpoint, tick);
        Some(tick)
    }

    /// The last of these checkpoints that can be read and is not after `end`.
    pub fn nearest(
        &mut self,
        journal: &dyn Growing,
        mut checkpoints: Vec<Name>,
        end: Tick,
    ) -> Option<(Tick, Name)> {
        self.dates.retain(|name, _| checkpoints.binary_search(name).is_ok());
        let (mut low, mut high, mut found) = (0, checkpoints.len(), None);
        while low < high {
            let middle = low.midpoint(high);
            match self.date(journal, checkpoints[middle]) {
                Some(tick) if tick <= end => {
                    (low, found) = (middle + 1, Some((tick, checkpoints[middle])))
                }
                Some(_) => high = middle,
                None => {
                    checkpoints.remove(middle);
                    high -= 1;
                }
            }
        }
        found
    }

    pub fn show(&mut self, journal: &dyn Growing, hash: ShowHash) -> Result<Arc<Show>, Damage> {
        if let Some((_, show)) = self.shows.iter().find(|(it, _)| *it == hash) {
            return Ok(show.clone());
        }
        let show = compile(journal, hash)?;
        self.shows.push_back((hash, show.clone()));
        self.shows.drain(..self.shows.len().saturating_sub(SHOWS));
        Ok(show)
    }
}
