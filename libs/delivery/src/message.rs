//! The messages of a link, whatever carries them. `proto/dramaturg/v1/client.proto` explains each.

use std::sync::Arc;

use dramaturg_engine::{Command, CommandId, Input, Outcome};
use dramaturg_journal::Durability;

/// One connection of one client. Whoever carries the messages numbers the links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub enum FromClient {
    Hello(Hello),
    /// With the reason, if it cannot be taken, and the size that it had on the wire.
    Input {
        number: u64,
        item: Result<Item, String>,
        bytes: usize,
    },
    Alive {
        waiting: Vec<CommandId>,
        devices: Vec<String>,
    },
    Leave,
    /// Something that was not a message, and why.
    Malformed(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hello {
    pub name: String,
    pub kinds: Vec<String>,
    pub groups: Vec<String>,
    pub observer: bool,
    pub position: String,
    pub instance: String,
    pub next_input: u64,
    pub devices: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Input(Input),
    Finish(CommandId, Outcome),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ToClient {
    Welcome { resumed: bool },
    Batch(Batch),
    Ack { number: u64, durability: Durability },
    Refusal { number: u64, reason: String },
    Goodbye(Farewell, String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    pub previous: String,
    pub position: String,
    pub reset: bool,
    pub commands: Vec<Arc<Command>>,
    pub phase: Phase,
    pub held: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// For clients to connect.
    #[default]
    Waiting,
    Running,
    Paused,
    Stopped,
}

/// Why the show ends a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Farewell {
    Refused,
    Replaced,
    Ended,
    Retry,
}
