//! The small store beside the journal, which outlives any of its records.

use std::collections::BTreeMap;

use dramaturg_engine::{Tick, Value};
use serde::{Deserialize, Serialize};

use crate::archive::load;
use crate::seal::Format;
use crate::{Archive, Damage, Name};

const FORMAT: Format = Format("persistent", 1);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PersistentStore {
    /// The persistent variables, by agent and then by name, as the ticks before `next_tick` left
    /// them.
    pub values: BTreeMap<String, BTreeMap<String, Value>>,
    pub next_tick: Tick,
    /// The rows of all earlier ticks are in their tables.
    pub next_row: Tick,
}

impl PersistentStore {
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(self, b"").1
    }

    pub(crate) fn load(archive: &dyn Archive) -> Result<Self, Damage> {
        load(archive, Name::Persistent, |bytes| Ok(FORMAT.open(&bytes)?.1))
    }
}
