//! The narrative planner: from a hierarchical or a plain problem to a plan, with no I/O, clock or
//! threads.
//!
//! Effort is counted, never timed, so one model, seed and work budget give one outcome on any machine.

mod format;
pub mod model;
pub mod read;
mod search;
mod solution;
pub mod verify;

pub use search::{WORK_PER_POLL, solve};
pub use solution::{Child, Decomposition, Lack, Obstacle, Options, Outcome, Solution, Step};
