//! The show's side of the client protocol, with no socket or clock. Messages go in through
//! [`Delivery::receive`], and each link's are drawn out by [`Delivery::poll`] as it has room.
//!
//! - There is one log of commands, and a client is only a cursor into it. A slow client holds
//!   nothing up: the log is trimmed without it, and it joins afresh.
//! - Neither a command nor an acknowledgement goes out before its record has been released.
//! - A source's inputs are taken in the order of their numbers, each once.
//! - A command with `done=` gets exactly one reply.

mod delivery;
mod feed;
mod finishes;
mod intake;
mod log;
mod message;
mod poses;
mod profile;

pub use delivery::{ClientStatus, Delivery, MAX_LINKS};
pub use intake::QueueFull;
pub use message::{Batch, Farewell, FromClient, Hello, Item, LinkId, Phase, ToClient};
pub use poses::{MOVE_SCALES, Move, PoseChanges, PoseKeys, PoseRotation};
