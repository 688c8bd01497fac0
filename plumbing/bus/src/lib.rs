//! The bus that services meet on: [`Messaging`], [`Log`]s and [`BlobStore`]s, in one process or
//! on NATS.
//!
//! Code that works on one bus works on the other: they have the same limits and give the same
//! errors, and one suite of contract tests runs on both.
//!
//! - Messages arrive at most once, and in the order that one sender sent them. They are lost when
//!   a subscriber falls too far behind or the broker is away: number and retry what matters.
//! - No call waits without a deadline, and no queue grows without a bound.
//! - Subscriptions, logs and stores work again by themselves once a restarted broker is back.

mod blob;
pub mod chunks;
mod error;
pub mod limits;
mod local;
mod log;
mod message;
mod messaging;
mod nats;
mod retention;
mod subject;

use std::ops::Deref;
use std::sync::Arc;

pub use blob::BlobStore;
pub use bytes::Bytes;
pub use error::{ConnectError, Error, Result};
pub use log::{Entry, Log, Sequence, Span};
pub use message::{Headers, Message};
pub use messaging::{Messaging, Replies, Subscription, drops};
pub use retention::Retention;
pub use subject::{Pattern, Subject};

/// A handle on a bus. Clones share it. It dereferences to its [`Messaging`].
#[derive(Clone)]
pub struct Bus(Backend);

#[derive(Clone)]
enum Backend {
    Local(Arc<local::Local>),
    Nats(Arc<nats::Nats>),
}

impl Bus {
    /// A new bus within this process. Its logs and blobs last as long as it does.
    pub fn in_process() -> Self {
        Bus(Backend::Local(Arc::default()))
    }

    /// Connects to a NATS server, or to one of a cluster's, whose URLs have commas between them.
    /// A URL may carry `user:password@` or `token@`.
    pub async fn connect(urls: &str) -> Result<Self, ConnectError> {
        Ok(Bus(Backend::Nats(Arc::new(nats::Nats::connect(urls).await?))))
    }

    /// Whether a message on a subject could reach anyone. On NATS there is no telling, so it could.
    pub fn may_be_heard(&self, subject: &Subject) -> bool {
        match &self.0 {
            Backend::Local(bus) => bus.router.has_route(subject),
            Backend::Nats(_) => true,
        }
    }

    /// Opens the log of that name, which may be any text. It is made if it is new, and takes on
    /// this retention if it is not. Beyond its size or age, its oldest entries are dropped.
    pub async fn log(&self, name: &str, retention: Retention) -> Result<Arc<dyn Log>> {
        Ok(match &self.0 {
            Backend::Local(bus) => Arc::new(bus.log(name, retention)),
            Backend::Nats(bus) => Arc::new(bus.log(name, retention).await?),
        })
    }

    /// Opens a blob store, as [`Bus::log`] does a log. Blobs beyond its age are dropped, and one
    /// that would take it beyond its size is refused.
    pub async fn blobs(&self, name: &str, retention: Retention) -> Result<Arc<dyn BlobStore>> {
        Ok(match &self.0 {
            Backend::Local(bus) => bus.blobs(name, retention),
            Backend::Nats(bus) => Arc::new(bus.blobs(name, retention).await?),
        })
    }
}

/// For a reader, which must neither make what is not there nor change what is.
impl Bus {
    pub async fn find_log(&self, name: &str) -> Result<Option<Arc<dyn Log>>> {
        Ok(match &self.0 {
            Backend::Local(bus) => bus.find_log(name).map(|log| Arc::new(log) as _),
            Backend::Nats(bus) => bus.find_log(name).await?.map(|log| Arc::new(log) as _),
        })
    }

    pub async fn find_blobs(&self, name: &str) -> Result<Option<Arc<dyn BlobStore>>> {
        Ok(match &self.0 {
            Backend::Local(bus) => bus.find_blobs(name).map(|blobs| blobs as _),
            Backend::Nats(bus) => bus.find_blobs(name).await?.map(|blobs| Arc::new(blobs) as _),
        })
    }
}

impl Deref for Bus {
    type Target = dyn Messaging;

    fn deref(&self) -> &Self::Target {
        match &self.0 {
            Backend::Local(bus) => &bus.router,
            Backend::Nats(bus) => &bus.connection,
        }
    }
}

/// A name that nobody else has: 24 hexadecimal digits. It is not a secret.
pub fn unique_id() -> String {
    use std::hash::{BuildHasher, RandomState};
    // Each `RandomState` has keys of its own, which come from the operating system's randomness.
    let state = RandomState::new();
    format!("{:016x}{:08x}", state.hash_one(0), state.hash_one(1) as u32)
}
