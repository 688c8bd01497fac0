//! A blob store in memory.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use async_trait::async_trait;
use bytes::Bytes;

use super::{has_expired, lock};
use crate::blob::{check_blob, check_key};
use crate::{BlobStore, Error, Result, Retention};

pub struct Store(Mutex<State>);

struct State {
    retention: Retention,
    blobs: BTreeMap<String, (Bytes, Instant)>,
}

impl Store {
    pub fn new(retention: Retention) -> Self {
        Store(Mutex::new(State { retention, blobs: BTreeMap::new() }))
    }

    pub fn set_retention(&self, retention: Retention) {
        lock(&self.0).retention = retention;
    }

    /// The state, less what has expired.
    fn current(&self) -> MutexGuard<'_, State> {
        let mut state = lock(&self.0);
        let retention = state.retention;
        state.blobs.retain(|_, (_, stored)| !has_expired(*stored, retention));
        state
    }
}

#[async_trait]
impl BlobStore for Store {
    async fn put(&self, key: &str, value: Bytes) -> Result<()> {
        check_blob(key, &value)?;
        let mut state = self.current();
        let used: u64 = state.blobs.values().map(|(value, _)| value.len() as u64).sum();
        if used + value.len() as u64 > state.retention.max_bytes {
            return Err(Error::Full);
        }
        state.blobs.insert(key.into(), (value, Instant::now()));
        Ok(())
    }

    async fn get(&self, key: &str) -> Result<Option<Bytes>> {
        check_key(key)?;
        Ok(self.current().blobs.get(key).map(|(value, _)| value.clone()))
    }

    async fn delete(&self, key: &str) -> Result<()> {
        check_key(key)?;
        self.current().blobs.remove(key);
        Ok(())
    }

    async fn keys(&self) -> Result<Vec<String>> {
        Ok(self.current().blobs.keys().cloned().collect())
    }
}
