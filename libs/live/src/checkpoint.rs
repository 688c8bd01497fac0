//! The slow half of a checkpoint, which any thread can do.

use std::sync::Arc;

use dramaturg_engine::{Show, Snapshot};
use dramaturg_journal::{Checkpoint, Checksum, Ledger, Link, StoredShow};

/// A copy of the state just after one record.
pub struct CheckpointJob {
    pub(crate) after: Link,
    pub(crate) ledger: Ledger,
    pub(crate) show: Arc<Show>,
    pub(crate) snapshot: Snapshot,
}

impl CheckpointJob {
    /// The show, which is to be stored first; the checkpoint; and the hash of the engine's state.
    pub fn encode(self) -> (StoredShow, Checkpoint, Checksum) {
        let show = StoredShow::new(self.show.bundle());
        let (after, ledger, snapshot) = (self.after, self.ledger, self.snapshot.to_bytes());
        let checkpoint = Checkpoint { after, show: show.hash, ledger, snapshot };
        (show, checkpoint, Checksum(self.snapshot.hash()))
    }
}
