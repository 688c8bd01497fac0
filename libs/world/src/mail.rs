//! Signals on their way, as snapshots and extensions see them.

use dramaturg_script::{Text, Value};
use serde::{Deserialize, Serialize};

use crate::CauseId;

/// A signal on its way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub(crate) origin: Origin,
    /// An agent, a group or `*`. It is looked up when the message is delivered.
    pub to: Text,
    pub signal: Text,
    pub args: Vec<Value>,
    pub cause: Option<CauseId>,
    /// Why an extension sent it, in plain words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    Agent(Text),
    /// An input, whose id it has.
    Outside(CauseId),
    /// An action may take fewer of its arguments than there are.
    Engine,
}

impl Message {
    pub fn from_engine(
        to: Text,
        signal: impl Into<Text>,
        args: Vec<Value>,
        cause: Option<CauseId>,
    ) -> Self {
        Message { origin: Origin::Engine, to, signal: signal.into(), args, cause, reason: None }
    }

    /// Its id if it is an input, and else its cause: what can be known before it is delivered.
    pub fn source(&self) -> Option<CauseId> {
        match self.origin {
            Origin::Outside(id) => Some(id),
            _ => self.cause,
        }
    }

    pub fn sender(&self) -> Option<&Text> {
        match &self.origin {
            Origin::Agent(name) => Some(name),
            _ => None,
        }
    }
}

/// What the next tick will deliver, in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Post {
    /// From extensions.
    pub notices: Vec<Message>,
    pub errors: Vec<Message>,
    /// In their senders' order.
    pub communiques: Vec<Message>,
}

impl Post {
    pub fn is_empty(&self) -> bool {
        self.notices.is_empty() && self.errors.is_empty() && self.communiques.is_empty()
    }
}
