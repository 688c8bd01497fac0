//! What can go wrong on the bus.

use crate::Sequence;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call on the bus failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("nobody on the bus answers that request")]
    NoResponders,
    /// What was asked may or may not have been done.
    #[error("no answer came in time")]
    Timeout,
    #[error("the connection to the NATS server is down")]
    Disconnected,
    #[error("{what} of {size} bytes is over the limit of {limit}")]
    TooLarge { what: &'static str, size: usize, limit: usize },
    #[error("{text:?} is not a valid {what}")]
    Invalid { what: &'static str, text: String },
    #[error("a chunk of a large reply was lost")]
    ChunkLost,
    #[error("the log does not end where this writer expects: another has appended to it")]
    Fenced,
    #[error("that part of the log has been dropped: it now starts at {first}")]
    Trimmed { first: Sequence },
    #[error("the store is full")]
    Full,
    #[error("the NATS server has no JetStream: start it with --jetstream")]
    NoJetStream,
    /// Any other failure of the broker, in its own words.
    #[error("the NATS server failed: {0}")]
    Broker(String),
}

impl Error {
    /// Whether the same call may succeed later, as when the broker is restarting.
    pub fn is_transient(&self) -> bool {
        use Error::*;
        matches!(self, NoResponders | Timeout | Disconnected | ChunkLost | Broker(_))
    }

    pub(crate) fn check_size(what: &'static str, size: usize, limit: usize) -> Result<()> {
        if size > limit { Err(Error::TooLarge { what, size, limit }) } else { Ok(()) }
    }
}

/// Why a NATS server cannot be the bus. No message repeats a URL's credentials.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConnectError {
    #[error("the bus's address should look like nats://127.0.0.1:4222 ({reason})")]
    BadUrl { reason: String },
    #[error("no NATS server answers at {server} ({reason}): is `nats-server --jetstream` running?")]
    NotThere { server: String, reason: String },
    #[error(
        "the NATS server at {server} refused us: \
         give its credentials as nats://USER:PASSWORD@HOST or nats://TOKEN@HOST"
    )]
    Unauthorized { server: String },
    #[error(
        "no secure link to the NATS server at {server} ({reason}): \
         SSL_CERT_FILE names the certificates to trust"
    )]
    Insecure { server: String, reason: String },
    #[error(
        "the NATS server at {server} is too old: it is {version}, \
         and before 2.10.23 a crash could lose a whole journal"
    )]
    TooOld { server: String, version: String },
    #[error(
        "the NATS server at {server} takes messages of only {limit} bytes: \
         set its max_payload to 1MB or more"
    )]
    SmallPayloads { server: String, limit: usize },
}
