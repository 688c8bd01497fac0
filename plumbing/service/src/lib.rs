//! What services share: saying on the bus who they are, what they can do and how busy they are;
//! taking calls there and over gRPC; finding and calling each other; traces and metrics.
//!
//! It follows NATS's service API (`$SRV.PING`, `$SRV.INFO`, `$SRV.STATS`, and the
//! `Nats-Service-Error` headers) on both buses. So NATS's own tools see our services, and we see
//! those made with any NATS library. There is no registry to go stale: a service is there for as
//! long as it answers.

mod access;
mod announce;
mod call;
mod certificate;
pub mod dial;
mod discover;
mod endpoint;
mod job;
mod listener;
pub mod metrics;
mod pool;
mod protocol;
mod shelf;
pub mod shutdown;
pub mod telemetry;
mod worker;

pub use access::{Access, Encrypted, Role};
pub use announce::{Identity, Service};
pub use call::{CallError, Refusal, call};
pub use certificate::{Certificate, CertificateError};
pub use discover::{Capability, Instance, MAX_INSTANCES, discover};
pub use endpoint::{Call, Endpoint, Gauges, Offer};
pub use job::{Abandoned, Job, Threads};
pub use listener::{ListenError, Listener, Site};
pub use pool::{Pool, PoolError};
pub use shelf::Shelf;
pub use worker::{CALL_HEADER, Offering, TIMEOUT_HEADER, Worker, call_subject, cancel_subject};
