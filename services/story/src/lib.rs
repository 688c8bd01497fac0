//! The story engine as a service: the threads, files and sockets around a live show.
//!
//! One thread, the conductor, owns the show and waits on nothing but its own queue of events.
//! Whoever puts an event there holds a permit for it, so the queue is bounded; and whatever the
//! conductor hands out goes into a bounded queue, or waits in the show until there is room.

mod alert;
mod asker;
mod conductor;
mod handle;
mod inspect;
mod link;
mod messages;
mod metrics;
mod poses;
mod provider;
mod recent;
pub mod remote;
mod report;
mod roles;
mod standby;
mod storage;
mod story;
mod tracer;
mod transport;

pub use alert::{Alerts, Webhook};
pub use handle::Handle;
pub use report::{Report, Reporter};
pub use storage::{Folder, Level, ReplicaError, fetch_journal};
pub use story::{Config, StartError, Story};
