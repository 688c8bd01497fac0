//! A show as it runs live: the engine, its journal and its clients, joined into one state machine
//! with no I/O, clock or threads. Events go in through [`Live`]'s methods, with the time as an
//! argument, and what is to be done comes out as [`Effect`]s.
//!
//! - The tick waits for nothing. What it would let out waits for its record to be committed.
//! - Everything that reaches the engine is in a record, so [`replay`] gives the same bytes.
//! - Whatever a journal holds, [`Live::open`] starts a show, unless a later release wrote it.
//! - A [`Standby`] runs the records of another engine, and becomes a [`Live`] when they cease. The
//!   append is the fence, so a takeover at the wrong moment costs time and nothing else.

mod checkpoint;
mod clock;
mod control;
mod effect;
mod halt;
mod keepsakes;
mod live;
mod open;
mod preset;
mod replay;
mod rerun;
mod rewind;
mod standby;
mod stretch;
mod tick;
mod vigil;

pub use checkpoint::CheckpointJob;
pub use clock::Now;
pub use control::{Action, Status};
pub use effect::{Effect, Notice, Observed, Released};
pub use keepsakes::Keepsakes;
pub use live::{CallError, Ending, Live, Options};
pub use open::{Afresh, Opening, Start};
pub use preset::preset;
pub use replay::{ReplayError, Step, recorded_ticks, replay, replay_with_signals};
pub use rewind::{Growing, Reached, Rewind, SeekError, Watched};
pub use standby::{Followed, Standby, Turn};
pub use stretch::{StretchError, stretch_as_test};
