//! The world and its extensions, assembled; and the ways to run it in virtual time.
//!
//! An [`Engine`] is a deterministic function: the same show, seed and inputs give the same outputs.
//! It has no I/O, clock or threads, so tests, replay and recovery are all just ways to call `tick`.

mod backlot;
mod calendar;
mod crew;
mod engine;
mod furnishings;
mod inside;
mod laws;
pub mod lines;
mod minds;
pub mod operator;
mod regions;
mod rehearsal;
mod scene;
mod services;
mod show;
mod story;
pub mod testing;
mod why;

pub use backlot::BACKLOT;
pub use calendar::{Calendar, CalendarError};
pub use dramaturg_devices::{BadCommand, Devices};
pub use dramaturg_mediation::{Counts, Director, Move, Phase};
pub use dramaturg_script::value::{List, PlainJson};
pub use dramaturg_script::{Client, Text, Value, is_shipped, part};
pub use dramaturg_source::{
    Bundle, Diagnostic, Files, MAX_FILE_BYTES, Report, Severity, did_you_mean,
};
pub use dramaturg_world::{
    AgentState, CacheCounts, CauseId, Command, CommandId, Control, Event, Input, LocalTime,
    Outcome, Output, PartialPose, Persisted, Pose, Request, RequestId, Schedule, Signal, Snapshot,
    SnapshotError, Tick,
};
pub use engine::{Engine, SEMANTICS_VERSION};
pub use regions::Shape as RegionShape;
pub use rehearsal::{Awaited, Mishaps, Prompt, Rehearsal};
pub use scene::Asking;
pub use show::{Compiled, Show};
pub use story::{Script, Verdict, stubs, verify};
pub use why::{Chain, Inquiry};
