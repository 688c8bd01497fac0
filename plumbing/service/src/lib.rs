//! What services share: saying on the bus who they are, what they can do and how busy they are;
//! taking calls; and finding each other.
//!
//! It follows NATS's service API (`$SRV.PING`, `$SRV.INFO`, `$SRV.STATS`, and the
//! `Nats-Service-Error` headers) on both buses. So NATS's own tools see our services, and we see
//! those made with any NATS library. There is no registry to go stale: a service is there for as
//! long as it answers.

mod announce;
mod call;
mod discover;
mod endpoint;
mod protocol;

pub use announce::{Identity, Service};
pub use call::{CallError, Refusal, call};
pub use discover::{Capability, Instance, MAX_INSTANCES, discover};
pub use endpoint::{Call, Endpoint, Gauges, Offer};
