//! The journal: what is stored, when it counts as stored, and what is made of it after a crash.
//! There is no I/O here; bytes come in through [`Archive`] and leave as [`Append`]s.
//!
//! - Records form a chain, each naming the checksum of the one before. Sequence numbers only rise.
//! - Stored bytes are never changed. After damage, a new epoch links to the last good record, and
//!   readers pass over what does not link.
//! - A checkpoint is the engine's snapshot and the [`Ledger`] as they were just after one record.
//! - One append is in flight at a time, and nothing is released as journaled until it has landed.

mod archive;
mod checkpoint;
mod commit;
mod ledger;
mod persistent;
mod read;
mod record;
mod recover;
mod retention;
mod seal;
pub mod table;

pub use archive::{Archive, Damage, Name};
pub use checkpoint::{Checkpoint, ShowHash, StoredShow};
pub use commit::{Append, AppendError, Committer, Durability, STALL};
pub use ledger::{Awaited, Ledger, MAX_SOURCES};
pub use persistent::PersistentStore;
pub use read::Records;
pub use record::{Entry, Epoch, Fresh, Link, Record, Row, Sequence, Source, TickEntry, UnixMs};
pub use recover::{HISTORY_AGE, HISTORY_BYTES, History, NewerFormat, recover};
pub use retention::{Listed, Retention};
pub use seal::{Checksum, FormatError};
