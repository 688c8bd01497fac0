//! All that is not deterministic, as one type.

use dramaturg_script::Value;
use dramaturg_source::Bundle;
use serde::{Deserialize, Serialize};

use crate::RequestId;

/// Something from outside, for one tick to act on. Its serialized form is stored in journals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// A signal for an agent, a group or `*`; for `SYSTEM` if it names nobody.
    Signal {
        to: Option<String>,
        signal: String,
        args: Vec<Value>,
    },
    /// Sets a variable before any agent operates.
    Set {
        agent: String,
        variable: String,
        value: Value,
    },
    /// Sets the parts of an agent's pose that it gives.
    Pose {
        agent: String,
        pose: Box<PartialPose>,
    },
    /// A command for clients, given by hand. It is `SYSTEM`'s, and holds nothing up.
    Command {
        kind: String,
        to: Option<String>,
        text: String,
    },
    /// A value from the store of persistent variables. One that no longer fits the show is ignored.
    Persisted(Persisted),
    /// The answer to a request, or the end of a command that has `done=`.
    Reply {
        request: RequestId,
        outcome: Outcome,
    },
    /// A client or a device has come or gone.
    Presence {
        name: String,
        online: bool,
    },
    /// The names of the services that are there from now on.
    Services(Vec<String>),
    /// The time of day, given in the first tick and whenever its minute changes.
    Time(LocalTime),
    Control(Control),
    /// The show has come back from a crash.
    Resumed {
        seconds_down: f64,
    },
    /// The show was edited: from this tick on it is this one, with the state that still fits it.
    Reload(Bundle),
}

/// The value of one `persist="y"` variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Persisted {
    pub agent: String,
    pub variable: String,
    pub value: Value,
}

/// The six vectors of a pose, each of which may be left as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PartialPose {
    pub location: Option<[f64; 3]>,
    pub linear_velocity: Option<[f64; 3]>,
    pub linear_acceleration: Option<[f64; 3]>,
    pub orientation: Option<[f64; 3]>,
    pub angular_velocity: Option<[f64; 3]>,
    pub angular_acceleration: Option<[f64; 3]>,
}

/// How a request ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// With the service's answer; a finished command has none.
    Ok(Option<Value>),
    /// With the reason.
    Failed(String),
    Timeout,
}

impl Outcome {
    /// As a script is told it.
    pub fn status(&self) -> &'static str {
        match self {
            Outcome::Ok(_) => "ok",
            Outcome::Failed(_) => "failed",
            Outcome::Timeout => "timeout",
        }
    }
}

/// Pausing is not here: a paused engine is simply not ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    Stop,
    Restart,
}

/// The time on the venue's wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LocalTime {
    pub year: i16,
    pub month: u8,
    pub day: u8,
    /// From Monday = 1.
    pub weekday: u8,
    pub hour: u8,
    pub minute: u8,
}

/// What `NOW` is until an input says otherwise, and when `sim` starts unless it is told.
impl Default for LocalTime {
    fn default() -> Self {
        LocalTime { year: 2027, month: 1, day: 4, weekday: 1, hour: 12, minute: 0 }
    }
}

impl PartialPose {
    /// In the order of an agent's first variables.
    pub(crate) fn vectors(&self) -> [Option<[f64; 3]>; 6] {
        [
            self.location,
            self.linear_velocity,
            self.linear_acceleration,
            self.orientation,
            self.angular_velocity,
            self.angular_acceleration,
        ]
    }
}

impl Input {
    /// Whether a script could have made each of its values.
    pub fn is_within_limits(&self) -> bool {
        match self {
            Input::Signal { args, .. } => args.iter().all(Value::is_within_limits),
            Input::Set { value, .. }
            | Input::Persisted(Persisted { value, .. })
            | Input::Reply { outcome: Outcome::Ok(Some(value)), .. } => value.is_within_limits(),
            Input::Reply { outcome: Outcome::Failed(reason), .. } => {
                Value::from(reason.as_str()).is_within_limits()
            }
            Input::Command { text, .. } => Value::from(text.as_str()).is_within_limits(),
            Input::Pose { pose, .. } => {
                pose.vectors().iter().flatten().flatten().all(|n| n.is_finite())
            }
            Input::Resumed { seconds_down } => seconds_down.is_finite(),
            _ => true,
        }
    }
}
