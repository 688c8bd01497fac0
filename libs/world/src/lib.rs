//! The tick and the virtual machine.

mod ids;
mod input;
mod output;

pub use ids::{CauseId, CommandId, RequestId, Tick};
pub use input::{Control, Input, LocalTime, Outcome, PartialPose, Persisted};
pub use output::{AgentState, Command, Event, Output, Pose, Request, Signal};
