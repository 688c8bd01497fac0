//! All of a story's state, keyed by names and never by slots, so that it survives an edit of the
//! show. The same state gives the same bytes, however its agents happen to be laid out.

mod restore;
mod take;

use std::collections::{BTreeMap, BTreeSet};

use dramaturg_script::{Text, Value};
use serde::{Deserialize, Serialize};

use crate::agenda::TriggerState;
use crate::clock::Clock;
use crate::fault::Folds;
use crate::mail::{Message, Post};
use crate::requests::Requests;
use crate::world::{Kept, Phase};
use crate::{CauseId, Tick};

/// The version of the format that is written, and the oldest that is still read.
const VERSION: u32 = 1;
const OLDEST: u32 = 1;

/// The state between two ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    clock: Clock,
    phase: Phase,
    debug: bool,
    online: BTreeSet<String>,
    /// The living agents, by their templates.
    troupes: BTreeMap<Text, Troupe>,
    /// The declared agents that have been destroyed.
    destroyed: BTreeSet<Text>,
    /// The living agents that were spawned, in agent order.
    spawned: Vec<Text>,
    spawn_counts: BTreeMap<Text, u64>,
    /// For those agents that have anything on theirs.
    agendas: BTreeMap<Text, Agenda>,
    post: Post,
    requests: Requests,
    kept: BTreeMap<Text, Kept>,
    shelf: BTreeMap<Text, BTreeMap<Text, Value>>,
    folds: Folds,
    extensions: BTreeMap<String, ExtensionState>,
}

/// Each column has a row for each name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Troupe {
    names: Vec<Text>,
    indexes: Column<f64>,
    states: Column<Option<Text>>,
    variables: BTreeMap<Text, Column<Value>>,
    triggers: BTreeMap<String, Column<TriggerState>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Column<T> {
    All(T),
    Each(Vec<T>),
}

/// Most columns are the same all the way down, and those take no memory: this runs on the tick.
impl<T: Clone + PartialEq> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let mut rows = rows.into_iter();
        let Some(first) = rows.next() else { return Column::Each(Vec::new()) };
        match rows.by_ref().enumerate().find(|(_, row)| *row != first) {
            Some((same, other)) => Column::Each(
                std::iter::repeat_n(first, same + 1).chain([other]).chain(rows).collect(),
            ),
            None => Column::All(first),
        }
    }
}

impl<T> Column<T> {
    fn row(&self, row: usize) -> Option<&T> {
        match self {
            Column::All(all) => Some(all),
            Column::Each(rows) => rows.get(row),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Agenda {
    arrival: Option<Arrival>,
    timers: Vec<Timer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Arrival {
    init: bool,
    left: Option<Text>,
    start: bool,
    cause: Option<CauseId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Timer {
    due: u64,
    key: Option<Text>,
    state: Option<Text>,
    what: Deferred,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Deferred {
    Wait {
        behaviour: String,
        point: String,
        locals: BTreeMap<String, Value>,
        sender: Option<Text>,
        cause: Option<CauseId>,
    },
    Communique(Message),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ExtensionState {
    version: u32,
    state: serde_json::Value,
}

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error("the snapshot is damaged: {0}")]
    Damaged(String),
    #[error("the snapshot's format is version {0}, and this release reads {OLDEST} to {VERSION}")]
    Version(u32),
    #[error("the snapshot's state for {name} cannot be used: {reason}")]
    Extension { name: String, reason: String },
}

impl Snapshot {
    pub fn next_tick(&self) -> Tick {
        Tick(self.clock.tick)
    }

    /// JSON, with its format's version.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a snapshot's maps all have text or numbers for keys")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let damaged = |error: serde_json::Error| SnapshotError::Damaged(error.to_string());
        check_version(serde_json::from_slice::<Header>(bytes).map_err(damaged)?.version)?;
        serde_json::from_slice(bytes).map_err(damaged)
    }

    /// Equal for equal states, on any machine.
    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.to_bytes())
    }
}

fn check_version(version: u32) -> Result<(), SnapshotError> {
    if (OLDEST..=VERSION).contains(&version) {
        Ok(())
    } else {
        Err(SnapshotError::Version(version))
    }
}
