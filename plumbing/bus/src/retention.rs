//! How much a log or a blob store keeps.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retention {
    /// JetStream counts its own bookkeeping too, about 200 bytes for each entry, and sets this much
    /// of its disk aside.
    pub max_bytes: u64,
    /// JetStream needs 100 ms at least.
    pub max_age: Option<Duration>,
    /// How many servers of a NATS cluster hold a copy, from 1 to 5.
    pub replicas: usize,
}

impl Retention {
    /// One copy, of any age.
    pub fn bytes(max_bytes: u64) -> Self {
        Retention { max_bytes, max_age: None, replicas: 1 }
    }
}
