//! What the causal engine is asked. `proto/dramaturg/v1/causal.proto` explains each field.

use dramaturg_script::{Text, Value};
use serde::{Deserialize, Serialize};

use crate::{Cue, EventId, Law, TraitId};

/// The context events of one period, and all that is needed to judge them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// From 0, the most plausible outcome, to 1, the most surprising.
    pub surprise: f64,
    pub events: Vec<EventKind>,
    pub laws: Vec<Law>,
    pub objects: Vec<Object>,
    /// In the order in which they happened.
    pub occurrences: Vec<Occurrence>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventKind {
    pub name: Text,
    /// Its precondition.
    pub needs: Option<TraitId>,
    /// Its precondition is taken to be false once it has happened, until its opposite has.
    pub is_once: bool,
    pub opposite: Option<EventId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub name: Text,
    pub location: [f64; 3],
    /// Objects are as alike as the share of these that they have in common.
    pub classes: Vec<u32>,
    pub traits: Vec<TraitId>,
}

/// One context event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Occurrence {
    /// Seconds into the sample.
    pub at: f64,
    pub roles: Vec<Value>,
    /// What ordinarily follows, and the values that it refers to.
    pub effects: Vec<Cue>,
    pub given: Vec<Value>,
    /// The laws whose guards hold, in the order in which they apply.
    pub laws: Vec<Application>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Application {
    /// A place among the sample's laws.
    pub law: u32,
    /// The values that its steps refer to.
    pub given: Vec<Value>,
}
