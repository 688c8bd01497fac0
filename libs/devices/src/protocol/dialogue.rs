//! Protocols in which the bridge asks over TCP, and the device answers.

use std::time::Duration;

use super::Heard;
use crate::{Ticket, Write};

/// It lasts from a first connection until the device is offline. Times are counted from its start.
pub trait Dialogue: Send {
    /// Whether it can be given a write. Those that wait outside are dropped when they go stale.
    fn has_room(&self) -> bool {
        true
    }

    fn write(&mut self, now: Duration, write: Write, steps: &mut Vec<Step>);

    /// Fails if the device is of no more use, with the reason.
    fn receive(&mut self, now: Duration, bytes: &[u8], steps: &mut Vec<Step>)
    -> Result<(), String>;

    /// Does what is due, and gives when there will next be something. Call it after anything else.
    fn advance(&mut self, now: Duration, steps: &mut Vec<Step>) -> Result<Duration, String>;

    /// The device has closed the connection. Says whether that is only its way, and the dialogue
    /// goes on over a new one.
    fn survives_close(&mut self, _now: Duration) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Send(Vec<u8>),
    /// The device has answered for the first time, and so is online.
    Ready,
    Heard(Heard),
    Written(Ticket, Result<(), String>),
}

pub(super) const NO_ANSWER: &str = "it does not answer";
