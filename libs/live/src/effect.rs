//! What a live show asks of whoever runs it.

use std::collections::BTreeMap;
use std::fmt;

use dramaturg_delivery::Phase;
use dramaturg_engine::{Command, Input, Output, Request, Signal, Tick};
use dramaturg_journal::{Append, Durability, Row, Source};

use crate::CheckpointJob;

pub enum Effect {
    /// Store this, and answer with [`crate::Live::appended`].
    Append(Append),
    /// Store this, off the tick, and answer with [`crate::Live::checkpointed`].
    Checkpoint(Box<CheckpointJob>),
    /// It comes before its tick's requests, and only after [`crate::Live::observe`].
    Observed(Box<Observed>),
    /// Ask a service, and answer with [`crate::Live::reply`].
    Ask(Request),
    Released(Box<Released>),
    Notice(Notice),
}

/// What a tick has just done, and why, for a trace.
pub struct Observed {
    pub tick: Tick,
    pub inputs: Vec<Input>,
    pub signals: Vec<Signal>,
    pub commands: Vec<Command>,
}

/// A tick that may now be seen outside.
pub struct Released {
    pub output: Output,
    pub rows: Vec<Row>,
    /// The sources whose inputs it has acted on.
    pub receipts: BTreeMap<Source, u64>,
    pub durability: Durability,
}

/// News for the people who run the show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    WaitingFor(Vec<String>),
    Phase(Phase, Tick),
    Client {
        name: String,
        online: bool,
    },
    Reloaded(Tick),
    JournalFailing(String),
    /// It is failing, and there is a standby, so the show cannot play on without it.
    JournalAwaited(String),
    JournalWell,
    Slipped {
        ticks: u64,
    },
}

impl Notice {
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Notice::JournalFailing(_) | Notice::JournalAwaited(_) | Notice::Slipped { .. }
        )
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::WaitingFor(clients) => write!(f, "waiting for {}", clients.join(", ")),
            Notice::Phase(Phase::Waiting, _) => write!(f, "waiting"),
            Notice::Phase(Phase::Running, tick) => write!(f, "running from tick {tick}"),
            Notice::Phase(Phase::Paused, tick) => write!(f, "paused before tick {tick}"),
            Notice::Phase(Phase::Stopped, tick) => write!(f, "stopped before tick {tick}"),
            Notice::Client { name, online: true } => write!(f, "{name} has connected"),
            Notice::Client { name, online: false } => write!(f, "{name} has gone"),
            Notice::Reloaded(tick) => write!(f, "the edited show runs from tick {tick}"),
            Notice::JournalFailing(why) => write!(
                f,
                "the journal is failing ({why}); the show plays on, but a crash would lose what \
                 happens now"
            ),
            Notice::JournalAwaited(why) => write!(
                f,
                "the journal is failing ({why}); the show waits for it, since a standby may take over"
            ),
            Notice::JournalWell => write!(f, "the journal is being written again"),
            Notice::Slipped { ticks } => {
                write!(f, "the show ran late, and its clock has slipped by {ticks} ticks")
            }
        }
    }
}
