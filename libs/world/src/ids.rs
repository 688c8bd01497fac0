//! The ids that leave the engine.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A tick's number on the wire, in the journal and in `sim`. It never goes back, even at a restart.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u64);

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A command's place in the one log of commands.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct CommandId {
    pub tick: Tick,
    /// Counts the tick's commands, from 0.
    pub index: u32,
}

/// Something that can be a cause: an input, or a signal.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct CauseId {
    /// The tick in which it was acted on.
    pub tick: Tick,
    /// The tick's inputs come first, so an input's index is its position among them.
    pub index: u32,
}

/// Names a row of the request table, and what was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RequestId {
    pub number: u64,
    /// A hash of the question. After a crash a number can be given out again for another question;
    /// a reply to the old one then fails to match, and is dropped as stale.
    pub basis: u64,
}
