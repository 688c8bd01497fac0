//! The world and its extensions, assembled.

pub use dramaturg_script::value::{List, PlainJson};
pub use dramaturg_script::{Client, Text, Value};
pub use dramaturg_source::{Bundle, Files};
pub use dramaturg_world::{
    AgentState, CauseId, Command, CommandId, Control, Event, Input, LocalTime, Outcome, Output,
    PartialPose, Persisted, Pose, Request, RequestId, Signal, Tick,
};
