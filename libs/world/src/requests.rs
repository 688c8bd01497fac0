//! The request table. A row has an id, a deadline in ticks, and exactly one outcome.

use std::collections::{BTreeMap, BTreeSet};

use dramaturg_script::{Text, Value};
use serde::{Deserialize, Serialize};

use crate::limits::MAX_OPEN_REQUESTS;
use crate::{CauseId, Fault, FaultCode, Request, RequestId, Tick};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub asker: Asker,
    /// None for a command with `done=`, which its client answers.
    pub service: Option<Text>,
    pub args: Vec<Value>,
    pub deadline: u64,
    pub cause: Option<CauseId>,
}

/// Who hears of the outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Asker {
    Agent {
        name: Text,
        reply: Text,
        /// A later one of this agent's with the same key replaces it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        key: Option<Text>,
    },
    Extension(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Requests {
    /// Numbers are never used twice, even after a restart.
    next: u64,
    rows: BTreeMap<u64, (u64, Row)>,
    #[serde(skip)]
    deadlines: BTreeSet<(u64, u64)>,
    #[serde(skip)]
    by_key: BTreeMap<(Text, Text), RequestId>,
}

impl Row {
    fn key(&self) -> Option<(Text, Text)> {
        match &self.asker {
            Asker::Agent { name, key: Some(key), .. } => Some((name.clone(), key.clone())),
            _ => None,
        }
    }

    pub fn request(&self, id: RequestId) -> Option<Request> {
        let (service, args) = (self.service.clone()?, self.args.clone());
        Some(Request { id, service, args, deadline: Tick(self.deadline), cause: self.cause })
    }
}

impl Requests {
    pub fn open(&mut self, row: Row) -> Result<RequestId, Fault> {
        if self.rows.len() >= MAX_OPEN_REQUESTS {
            let message =
                format!("the show is at the limit of {MAX_OPEN_REQUESTS} unanswered requests");
            return Err(Fault::new(FaultCode::Limit, message));
        }
        let question = serde_json::to_vec(&row).unwrap_or_default();
        let id = RequestId { number: self.next, basis: xxhash_rust::xxh3::xxh3_64(&question) };
        self.next += 1;
        if let Some(key) = row.key() {
            self.cancel(&key);
            self.by_key.insert(key, id);
        }
        self.deadlines.insert((row.deadline, id.number));
        self.rows.insert(id.number, (id.basis, row));
        Ok(id)
    }

    /// The row that a reply is for, unless the reply is late, doubled or stale.
    pub fn close(&mut self, id: RequestId) -> Option<Row> {
        self.rows.get(&id.number).filter(|(basis, _)| *basis == id.basis)?;
        let (_, row) = self.rows.remove(&id.number)?;
        self.deadlines.remove(&(row.deadline, id.number));
        row.key().map(|key| self.by_key.remove(&key));
        Some(row)
    }

    /// Drops an agent's row with a key, if it has one. Its reply will then be late.
    pub fn cancel(&mut self, agent_and_key: &(Text, Text)) -> bool {
        self.by_key.get(agent_and_key).copied().and_then(|id| self.close(id)).is_some()
    }

    pub fn close_overdue(&mut self, tick: u64) -> Option<(RequestId, Row)> {
        let &(_, number) = self.deadlines.first().filter(|(deadline, _)| *deadline <= tick)?;
        let id = RequestId { number, basis: self.rows.get(&number)?.0 };
        Some((id, self.close(id)?))
    }

    pub fn next_deadline(&self) -> Option<u64> {
        self.deadlines.first().map(|(deadline, _)| *deadline)
    }

    /// Keeps the rows for which `keep` says so, and which it may change.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Row) -> bool) {
        self.rows.retain(|_, (_, row)| keep(row));
        self.deadlines =
            self.rows.iter().map(|(number, (_, row))| (row.deadline, *number)).collect();
        let keyed = self.rows.iter().filter_map(|(&number, &(basis, ref row))| {
            Some((row.key()?, RequestId { number, basis }))
        });
        self.by_key = keyed.collect();
    }

    pub fn for_clients(&self) -> impl Iterator<Item = RequestId> {
        let rows = self.rows.iter().filter(|(_, (_, row))| row.service.is_none());
        rows.map(|(&number, &(basis, _))| RequestId { number, basis })
    }

    pub fn for_services(&self) -> impl Iterator<Item = Request> {
        self.rows
            .iter()
            .filter_map(|(&number, &(basis, ref row))| row.request(RequestId { number, basis }))
    }
}
