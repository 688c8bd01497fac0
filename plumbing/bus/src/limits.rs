//! The bus's limits, which are the same in one process and on NATS.

use std::time::Duration;

/// The bytes in one message, headers included. It is NATS's default.
pub const MESSAGE_BYTES: usize = 1 << 20;

/// The bytes in one entry of a log, or one chunk: a message, less room for the bus's own headers.
pub const ENTRY_BYTES: usize = MESSAGE_BYTES - 1024;

/// The bytes in a reply that travels in chunks: half of what NATS buffers for one client before it
/// hangs up. Anything larger belongs in a blob store.
pub const CHUNKED_REPLY_BYTES: usize = 32 << 20;

/// The bytes in one blob, which is held in memory whole.
pub const BLOB_BYTES: usize = 1 << 30;

/// The bytes in a subject, a queue group's name or a blob's key. NATS hangs up on a client whose
/// subject and reply subject together come to 4 KiB.
pub const NAME_BYTES: usize = 1536;

/// The messages that wait in one subscription. While it is full, new ones are dropped.
pub const SUBSCRIPTION_MESSAGES: usize = 4096;

/// The entries that one [`Log::read`](crate::Log::read) returns, which bounds its memory.
pub const READ_ENTRIES: usize = 128;

/// How long the broker has to answer one call.
pub const BROKER_TIMEOUT: Duration = Duration::from_secs(5);

/// How long a whole blob has to travel: the largest, at 100 Mbit/s, with some to spare.
pub const BLOB_TIMEOUT: Duration = Duration::from_secs(120);
