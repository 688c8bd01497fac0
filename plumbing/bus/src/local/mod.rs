//! The bus within one process.

mod blobs;
mod log;
mod router;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::Retention;

#[derive(Default)]
pub struct Local {
    pub router: router::Router,
    logs: Mutex<HashMap<String, Arc<log::Shared>>>,
    stores: Mutex<HashMap<String, Arc<blobs::Store>>>,
}

impl Local {
    pub fn log(&self, name: &str, retention: Retention) -> log::Writer {
        let mut logs = lock(&self.logs);
        let log = logs.entry(name.into()).or_insert_with(|| Arc::new(log::Shared::new(retention)));
        log::Writer::new(log.clone(), retention)
    }

    pub fn find_log(&self, name: &str) -> Option<log::Writer> {
        let log = lock(&self.logs).get(name)?.clone();
        let retention = log.retention();
        Some(log::Writer::new(log, retention))
    }

    pub fn find_blobs(&self, name: &str) -> Option<Arc<blobs::Store>> {
        lock(&self.stores).get(name).cloned()
    }

    pub fn blobs(&self, name: &str, retention: Retention) -> Arc<blobs::Store> {
        let mut stores = lock(&self.stores);
        let store =
            stores.entry(name.into()).or_insert_with(|| blobs::Store::new(retention).into());
        store.set_retention(retention);
        store.clone()
    }
}

/// No caller's code runs under these locks, so a panic elsewhere cannot leave their data torn.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn has_expired(stored: Instant, retention: Retention) -> bool {
    retention.max_age.is_some_and(|age| stored.elapsed() > age)
}
