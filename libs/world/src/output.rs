//! What a tick gives back.

use dramaturg_script::program::CodeId;
use dramaturg_script::{Text, Value};
use dramaturg_source::Span;
use serde::{Deserialize, Serialize};

use crate::{CauseId, CommandId, Persisted, RequestId, Tick};

/// All that one tick did that shows outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub tick: Tick,
    /// This was the first tick of a start or a restart: clients are reset before its commands.
    pub started: bool,
    /// This was the show's last tick.
    pub stopped: bool,
    /// In the order emitted.
    pub events: Vec<Event>,
    /// New questions for services.
    pub requests: Vec<Request>,
    /// The persistent variables that changed.
    pub persisted: Vec<Persisted>,
    /// The agents that were destroyed.
    pub departed: Vec<Text>,
    /// The signals that were acted on, if they are being observed.
    pub signals: Vec<Signal>,
    /// Where its commands and communiques were written, if signals are being observed.
    pub sites: Vec<Site>,
}

impl Output {
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.events.iter().filter_map(|event| match event {
            Event::Command(command) => Some(&**command),
            _ => None,
        })
    }
}

/// One line of `sim`.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Command(Box<Command>),
    /// A line for the people who run the show. Its kind is `log`, `debug` or an extension's own.
    Note {
        agent: Text,
        kind: &'static str,
        text: String,
    },
    /// A machine exception, or an input that could not be applied.
    Error {
        agent: Text,
        text: String,
    },
    /// A row for a table; whoever stores it adds the date.
    Record {
        agent: Text,
        table: String,
        values: Vec<String>,
    },
}

/// Text for clients.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub id: CommandId,
    pub agent: Text,
    /// `gfx`, `aud`, `sfx` or another.
    pub kind: Text,
    /// A client or a group of clients; all the clients of its kind if there is none.
    pub to: Option<Text>,
    pub text: String,
    pub words: Vec<String>,
    /// A client finishes it, or times out, before it starts this agent's next.
    pub hold: bool,
    /// It is from an `<init>`, so its hold is on every agent's next command.
    pub init: bool,
    /// Seconds that a client has to finish it, from when it starts it.
    pub timeout: f64,
    /// Seconds after which a client that has not had it is no longer sent it.
    pub expires: Option<f64>,
    /// With `done=`: the request to reply to when it has finished.
    pub done: Option<RequestId>,
    /// The signal whose action emitted it; none for a trigger or a reflex.
    pub cause: Option<CauseId>,
}

/// A question for a service, to be answered with [`crate::Input::Reply`].
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub id: RequestId,
    pub service: Text,
    pub args: Vec<Value>,
    /// The tick in which it times out, unless that tick brings its reply.
    pub deadline: Tick,
    pub cause: Option<CauseId>,
}

/// A signal as it was delivered.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub id: CauseId,
    pub cause: Option<CauseId>,
    pub sender: Text,
    /// An agent, a group or `*`.
    pub to: Text,
    pub signal: Text,
    pub args: Vec<Value>,
    /// Why a law, a process or another part of the engine sent it.
    pub reason: Option<Text>,
}

/// The step of a script that did something.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub agent: Text,
    pub deed: Deed,
    pub span: Span,
    /// The behaviour that was running. With none, no script did it, and the span means nothing.
    pub behaviour: Option<CodeId>,
    pub cause: Option<CauseId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    /// Its place among the tick's commands.
    Command {
        index: u32,
    },
    Communique {
        to: Text,
        signal: Text,
    },
}

/// An agent's place and motion, in mm, degrees and seconds. Angles are yaw, pitch and roll.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub location: [f64; 3],
    pub linear_velocity: [f64; 3],
    pub linear_acceleration: [f64; 3],
    pub orientation: [f64; 3],
    pub angular_velocity: [f64; 3],
    pub angular_acceleration: [f64; 3],
}

/// A living agent, with the values that the next tick would read.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentState {
    pub name: Text,
    /// Its `type=`, a label for clients.
    pub label: Text,
    pub state: Option<Text>,
    pub variables: Vec<(Text, Value)>,
}
