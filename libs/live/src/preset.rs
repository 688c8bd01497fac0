//! A run that starts in the middle of a show, from a journal that holds just one checkpoint.
//!
//! To go on from there is to resume, so clients and devices catch up as they do after a crash, and a
//! replay needs nothing new.

use dramaturg_engine::{Engine, Input, Outcome, SEMANTICS_VERSION};
use dramaturg_journal::{Checkpoint, Entry, Epoch, Ledger, Link, Name, StoredShow, UnixMs};

use crate::{Live, Now};

/// No process writes in this epoch.
pub(crate) const PRESET: Epoch = Epoch(0);

/// The files of a journal that goes on from where an engine is.
pub fn preset(engine: &Engine, now: UnixMs) -> [(Name, Vec<u8>); 2] {
    let show = StoredShow::new(engine.show().bundle());
    let mut ledger = Ledger::default();
    (ledger.epoch, ledger.semantics, ledger.time) = (PRESET, SEMANTICS_VERSION, now);
    (ledger.next_tick, ledger.running) = (engine.next_tick(), true);
    ledger.present = engine.online().cloned().collect();
    let snapshot = engine.snapshot().to_bytes();
    let checkpoint = Checkpoint { after: Link::default(), show: show.hash, ledger, snapshot };
    [(Name::Show(show.hash), show.bytes), (checkpoint.name(), checkpoint.to_bytes())]
}

impl Live {
    /// It waits for its clients as a fresh start does, and has not been down.
    pub(crate) fn begin_preset(&mut self, now: Now) {
        // No client has been given these, so none would ever say that they have ended.
        let ended = |request| Input::Reply { request, outcome: Outcome::Ok(None) };
        self.inputs.extend(self.engine.open_commands().map(ended));
        self.record(now, Entry::Begin { semantics: SEMANTICS_VERSION, fresh: None }, None);
    }
}
