//! Publish and subscribe, request and reply.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use futures_util::stream::BoxStream;

use crate::{Error, Message, Pattern, Result, limits};

/// The messages that match a pattern. Dropping it unsubscribes.
///
/// It holds [`limits::SUBSCRIPTION_MESSAGES`], and drops those that come while it is full, so that
/// a slow reader holds up nobody else.
pub type Subscription = BoxStream<'static, Message>;

/// All the replies to one request, or [`Error::NoResponders`]. It cannot know which reply is the
/// last, so its reader sets the deadline.
pub type Replies = BoxStream<'static, Result<Message>>;

#[async_trait]
pub trait Messaging: Send + Sync {
    /// Sends a message to whoever subscribes to its subject. It never waits for them.
    async fn publish(&self, message: Message) -> Result<()>;

    /// Takes each matching message that anyone publishes after this returns. A message goes to only
    /// one of the subscriptions that name the same queue group.
    async fn subscribe(&self, pattern: Pattern, queue_group: Option<&str>) -> Result<Subscription>;

    /// Sends a request, and returns the first reply. If nobody subscribes to its subject, it fails
    /// at once with [`Error::NoResponders`].
    async fn request(&self, message: Message, timeout: Duration) -> Result<Message>;

    /// Sends a request that may have many replies.
    async fn request_many(&self, message: Message) -> Result<Replies>;

    /// Waits until what has been published has left this process, as before it exits.
    async fn flush(&self) -> Result<()>;
}

static DROPS: AtomicU64 = AtomicU64::new(0);

/// How many messages the full subscriptions of this process have dropped.
pub fn drops() -> u64 {
    DROPS.load(Ordering::Relaxed)
}

pub(crate) fn count_drop() {
    DROPS.fetch_add(1, Ordering::Relaxed);
}

pub(crate) fn check_subscription(pattern: &Pattern, queue_group: Option<&str>) -> Result<()> {
    Error::check_size("a subject", pattern.as_str().len(), limits::NAME_BYTES)?;
    let Some(group) = queue_group else { return Ok(()) };
    if group.is_empty() || !group.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Error::Invalid { what: "queue group", text: group.into() });
    }
    Error::check_size("a queue group's name", group.len(), limits::NAME_BYTES)
}

/// Gives a call a deadline.
pub(crate) async fn within<T>(
    timeout: Duration,
    call: impl Future<Output = Result<T>>,
) -> Result<T> {
    tokio::time::timeout(timeout, call).await.unwrap_or(Err(Error::Timeout))
}
