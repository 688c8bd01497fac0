//! A show's devices, as they were declared.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use dramaturg_script::Value;
use dramaturg_script::names::normalized;
use dramaturg_script::program::{Splitter, Words};
use dramaturg_source::did_you_mean;
use dramaturg_world::Command;

use crate::BadCommand;
use crate::protocol::Protocol;
use crate::space::Calibration;

/// The client that serves each device whose `bridge=` names no other.
pub const DEFAULT_BRIDGE: &str = "bridge";

/// A device's place among [`Devices`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeviceId(pub(crate) usize);

#[derive(Debug, Default, PartialEq)]
pub struct Devices {
    all: Vec<Arc<Device>>,
    by_name: BTreeMap<String, DeviceId>,
    /// By the agents that they track.
    trackers: BTreeMap<String, DeviceId>,
}

#[derive(Debug, PartialEq)]
pub struct Device {
    pub name: String,
    pub bridge: String,
    /// Its `protocol=`.
    pub protocol_name: &'static str,
    /// What is particular to that protocol, with an entry for each inlet and outlet, in order.
    pub protocol: Protocol,
    pub inlets: Vec<Inlet>,
    pub outlets: Vec<Outlet>,
    /// The outlets that a command means if it names none.
    pub main: Vec<usize>,
    /// How long the engine may be lost before the outlets take their safe states.
    pub(crate) grace: Duration,
    /// It is offline once nothing has come from it for this long.
    pub silence: Option<Duration>,
}

/// An `<output>`, or a fixture's channel.
#[derive(Clone, Debug, PartialEq)]
pub struct Outlet {
    /// Empty if the device's own name stands for it.
    pub name: String,
    pub kind: Kind,
    /// With none, it is left as it is.
    pub safe: Option<Value>,
    pub longest: Option<Duration>,
}

/// All but an event are states, which a device that comes back is given again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Its value is a bool.
    Switch,
    /// Its value is a number, and a whole number of steps above `low` if there is a `step`.
    Level {
        low: f64,
        high: f64,
        step: Option<f64>,
    },
    Text,
    /// Its values are the command's words: so many of them, or any number.
    Event {
        words: Option<usize>,
        every: Option<Duration>,
    },
}

/// An `<input>`.
#[derive(Clone, Debug, PartialEq)]
pub struct Inlet {
    pub target: Target,
    /// Only its changes count, and a stored value is as good as a new one.
    pub is_level: bool,
    pub(crate) when: Option<Value>,
    /// The two ends of the device's range, then those of the script's.
    pub(crate) scale: Option<[f64; 4]>,
    pub(crate) debounce: Duration,
    /// The least time between two inputs to the show.
    pub(crate) spacing: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Signal { to: Option<String>, signal: String },
    Variable { agent: String, variable: String },
    Pose(Box<Tracking>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tracking {
    pub agent: String,
    pub(crate) calibration: Calibration,
    /// From the tracker to the agent, in mm, turning with the tracker.
    pub(crate) offset: [f64; 3],
    /// The time in which it covers 63% of a jump.
    pub(crate) smooth: Duration,
    /// It is lost after so long with no pose.
    pub(crate) silence: Duration,
}

impl Devices {
    pub(crate) fn push(&mut self, device: Arc<Device>) {
        let id = DeviceId(self.all.len());
        self.by_name.insert(device.name.clone(), id);
        for inlet in &device.inlets {
            if let Target::Pose(tracking) = &inlet.target {
                self.trackers.insert(tracking.agent.clone(), id);
            }
        }
        self.all.push(device);
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// In the order declared.
    pub fn iter(&self) -> impl Iterator<Item = (DeviceId, &Arc<Device>)> {
        self.all.iter().enumerate().map(|(at, device)| (DeviceId(at), device))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|device| device.name.as_str())
    }

    pub fn find(&self, name: &str) -> Option<DeviceId> {
        self.by_name.get(&*normalized(name)).copied()
    }

    /// As [`Self::find`], with an error for people.
    pub fn named(&self, name: &str) -> Result<DeviceId, BadCommand> {
        let unknown = || BadCommand {
            message: format!("the show has no device named {name}"),
            hint: did_you_mean(name, self.names()),
        };
        self.find(name).ok_or_else(unknown)
    }

    /// The words of a command that is typed as a script would have it, if its device can take it.
    pub fn command(&self, text: &str) -> Result<Vec<String>, BadCommand> {
        let mut splitter = Splitter::default();
        splitter.literal(text);
        let words = splitter.finish().and_then(|pieces| Words::Written(pieces).written());
        let mut words: Vec<String> = words.into_iter().flatten().flatten().collect();
        let Some((name, rest)) = words.split_first_mut() else {
            return Err(BadCommand {
                message: "the command is empty, or has an open quote".into(),
                hint: None,
            });
        };
        let device = &self[self.named(name)?];
        device.order(rest)?;
        name.clone_from(&device.name);
        Ok(words)
    }

    /// The device whose name a command starts with, if it is `sfx` and has no `to=`.
    pub fn taker(&self, command: &Command) -> Option<&Device> {
        let name =
            command.words.first().filter(|_| *command.kind == *"sfx" && command.to.is_none());
        Some(&self[self.find(name?)?])
    }

    /// Those that pass a test, numbered afresh.
    pub fn only(&self, keep: impl Fn(&Device) -> bool) -> Devices {
        let mut some = Devices::default();
        self.all.iter().filter(|device| keep(device)).for_each(|device| some.push(device.clone()));
        some
    }

    /// The device that owns an agent's pose, if one does.
    pub fn tracker(&self, agent: &str) -> Option<&Device> {
        Some(&self[*self.trackers.get(agent)?])
    }
}

impl std::ops::Index<DeviceId> for Devices {
    type Output = Arc<Device>;

    fn index(&self, id: DeviceId) -> &Arc<Device> {
        &self.all[id.0]
    }
}

impl Device {
    pub(crate) fn outlet(&self, name: &str) -> Option<usize> {
        let name = normalized(name);
        self.outlets.iter().position(|outlet| outlet.name == name)
    }
}

impl Outlet {
    /// What it is taken to be before any command.
    pub fn first(&self) -> Value {
        self.safe.clone().or(self.kind.end(false)).unwrap_or_default()
    }
}

impl Kind {
    /// What `on` or `off` means for it, if anything.
    pub(crate) fn end(self, on: bool) -> Option<Value> {
        match self {
            Kind::Switch => Some(Value::Bool(on)),
            Kind::Level { low, high, .. } => Some(Value::Number(if on { high } else { low })),
            Kind::Text | Kind::Event { .. } => None,
        }
    }

    /// The nearest value that can be sent.
    pub(crate) fn stepped(self, value: Value) -> Value {
        match (self, &value) {
            (Kind::Level { low, high, step: Some(step) }, Value::Number(n)) => {
                Value::Number((low + ((n - low) / step).round() * step).min(high))
            }
            _ => value,
        }
    }

    /// Its `type=`.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Switch => "switch",
            Kind::Level { .. } => "level",
            Kind::Text => "text",
            Kind::Event { .. } => "event",
        }
    }
}
