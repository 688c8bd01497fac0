//! The tick and the virtual machine: `(state, inputs) → (state, outputs)`, with no I/O or clock.
//! A heavy tick borrows the program's pool of threads.
//!
//! While agents operate, all that they share is read-only, and each writes only its own lane of its
//! own block. What they emit is put in agent order at Merge. So the order in which they run, how
//! they are laid out in blocks and what the caches hold can change no byte of the output, and a
//! snapshot needs to hold none of it.

mod agenda;
mod block;
mod cast;
mod casting;
mod clock;
mod columns;
mod extension;
mod fault;
mod ids;
mod inboxes;
mod input;
mod letter;
pub mod limits;
mod mail;
mod output;
mod overlay;
mod physics;
mod requests;
mod seating;
mod snapshot;
mod spatial;
mod tick;
mod vm;
mod world;

pub use clock::ticks_in;
pub use extension::{Caller, Extension, Stage, View};
pub use fault::{Fault, FaultCode};
pub use ids::{CauseId, CommandId, RequestId, Tick};
pub use input::{Control, Input, LocalTime, Outcome, PartialPose, Persisted};
pub use mail::Message;
pub use output::{AgentState, Command, Deed, Event, Output, Pose, Request, Signal, Site};
pub use snapshot::{Snapshot, SnapshotError};
pub use vm::CacheCounts;
pub use world::{Schedule, World};
