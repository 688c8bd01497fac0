//! The thread that writes tables and persistent variables, and syncs the journal.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dramaturg_engine::Tick;
use dramaturg_journal::{Name, PersistentStore};
use dramaturg_live::Keepsakes;

use super::Folder;
use super::segments::Unsynced;
use crate::Reporter;

/// At level `written`, about this much can be lost in a power cut.
const ROUND: Duration = Duration::from_millis(250);

pub(super) struct Keeper {
    pub folder: Arc<Folder>,
    pub unsynced: Arc<Unsynced>,
    pub keepsakes: Arc<Mutex<Keepsakes>>,
}

impl Keeper {
    /// Runs until the other end of `open` is dropped, and then does one more round.
    pub fn run(&self, open: &Receiver<()>, reporter: &Reporter) {
        let mut syncing = reporter.watch("sync the journal");
        let mut tabling = reporter.watch("write a record table");
        let mut storing = reporter.watch("store the persistent variables");
        let mut next_row = self.keepsakes().next_row();
        let mut stored: Option<PersistentStore> = None;
        let mut is_last = false;
        loop {
            syncing.check(self.unsynced.sync(&self.folder));
            // A busy show always has new rows by now, so it is never seen with none waiting.
            next_row = tabling.check(self.write_tables()).unwrap_or(next_row);
            let store = self.keepsakes().store(next_row);
            if stored.as_ref() != Some(&store)
                && storing.check(self.folder.put(Name::Persistent, &store.to_bytes())).is_some()
            {
                (next_row, stored) = (store.next_row, Some(store));
            }
            if is_last {
                return;
            }
            is_last = open.recv_timeout(ROUND) == Err(RecvTimeoutError::Disconnected);
        }
    }

    /// One table that cannot be written does not hold up the others. Returns the tick before which
    /// all rows are now written.
    fn write_tables(&self) -> io::Result<Tick> {
        let (tables, next_row) = {
            let keepsakes = self.keepsakes();
            (keepsakes.tables().clone(), keepsakes.next_tick())
        };
        let write = |(file, rows): (&String, &Vec<u8>)| {
            self.folder.extend_table(file, rows)?;
            self.keepsakes().written(file, rows.len());
            Ok(())
        };
        tables.iter().map(write).fold(Ok(()), io::Result::and).map(|()| next_row)
    }

    fn keepsakes(&self) -> MutexGuard<'_, Keepsakes> {
        self.keepsakes.lock().expect("nothing panics with it")
    }
}
