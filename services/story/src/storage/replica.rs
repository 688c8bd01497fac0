//! The journal in JetStream: its segments as entries of a log, and the rest as blobs.
//!
//! An entry is the line `piece/1 SEGMENT OFFSET`, then those bytes of that segment. A record is
//! committed when it is here, and the folder is a copy.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use dramaturg_bus::limits::ENTRY_BYTES;
use dramaturg_bus::{self as bus, BlobStore, Bus, Bytes, Log};
use dramaturg_journal::{Append, Name, Retention, Sequence};
use tokio::time::timeout;

const FORMAT: &str = "piece/1";
const PIECE_BYTES: usize = ENTRY_BYTES - 64;

/// The newest, and two in case it is damaged. The folder keeps older ones.
const CHECKPOINTS: usize = 3;

/// What is sent to a server that then dies gets no answer, and another may be ready long before the
/// bus would give up. The bytes of a large piece are allowed for at 2 Mbit/s.
const PATIENCE: Duration = Duration::from_secs(1);
const PER_BYTE: Duration = Duration::from_micros(4);

#[derive(Debug, thiserror::Error)]
pub enum ReplicaError {
    #[error(transparent)]
    Bus(#[from] bus::Error),
    #[error("its local copy cannot be written: {0}")]
    Copy(#[from] io::Error),
    #[error("its entry {0} is not in the format {FORMAT}: did a later release write it?")]
    Format(bus::Sequence),
    #[error("it has no journal of a show named {0}")]
    Missing(String),
}

/// An entry of the log.
pub(crate) struct Piece {
    pub segment: Sequence,
    pub offset: usize,
    pub bytes: Bytes,
}

impl Piece {
    pub(super) fn parse(entry: &bus::Entry) -> Result<Piece, ReplicaError> {
        let parsed = entry.payload.iter().position(|&byte| byte == b'\n').and_then(|end| {
            let line = str::from_utf8(&entry.payload[..end]).ok()?;
            let (segment, offset) =
                line.strip_prefix(FORMAT)?.strip_prefix(' ')?.split_once(' ')?;
            let (segment, offset) = (Sequence(segment.parse().ok()?), offset.parse().ok()?);
            Some(Piece { segment, offset, bytes: entry.payload.slice(end + 1..) })
        });
        parsed.ok_or(ReplicaError::Format(entry.sequence))
    }

    pub(super) fn is_in(&self, segment: &[u8]) -> bool {
        segment.get(self.offset..).is_some_and(|rest| rest.starts_with(&self.bytes))
    }
}

/// A show's journal on the bus.
#[derive(Clone)]
pub(crate) struct Replica {
    pub(super) log: Arc<dyn Log>,
    pub(super) blobs: ReplicaBlobs,
}

#[derive(Clone)]
pub(super) struct ReplicaBlobs(pub Arc<dyn BlobStore>);

impl Replica {
    /// Makes it if it is new. With no bounds, it is only found, and left as it is.
    pub async fn open(
        bus: &Bus,
        show: &str,
        bounds: Option<(Retention, usize)>,
    ) -> Result<Replica, ReplicaError> {
        let (log, blobs) = (format!("journal {show}"), format!("checkpoints {show}"));
        let (log, blobs) = match bounds {
            Some((Retention { bytes, age }, replicas)) => {
                // JetStream sets the whole size aside, and needs only what a recovery reads.
                let kept = bus::Retention { max_bytes: bytes / 4, max_age: Some(age), replicas };
                (bus.log(&log, kept).await?, bus.blobs(&blobs, kept).await?)
            }
            None => (bus.find_log(&log).await?.zip(bus.find_blobs(&blobs).await?))
                .ok_or_else(|| ReplicaError::Missing(show.into()))?,
        };
        Ok(Replica { log, blobs: ReplicaBlobs(blobs) })
    }

    /// Some of the pieces after `end`, which is moved on past them.
    pub async fn read_on(&self, end: &mut bus::Sequence) -> Result<Vec<Piece>, ReplicaError> {
        if timeout(PATIENCE, self.log.span()).await.unwrap_or(Err(bus::Error::Timeout))?.last
            <= *end
        {
            return Ok(Vec::new());
        }
        let entries = self.log.read(end.next()).await?;
        let pieces = entries.iter().map(Piece::parse).collect::<Result<_, _>>()?;
        // A server that lags may not have what another has just told of.
        *end = entries.last().ok_or(bus::Error::Timeout)?.sequence;
        Ok(pieces)
    }

    /// A writer that is fenced out unless the log ends at `end`.
    pub(super) fn writer(&self, end: bus::Sequence) -> ReplicaLog {
        ReplicaLog { log: self.log.clone(), end, segment: (Sequence(0), 0), stored: 0 }
    }
}

/// The log's one writer.
pub(super) struct ReplicaLog {
    log: Arc<dyn Log>,
    /// Where the log ends, unless another engine has appended to it.
    end: bus::Sequence,
    /// The open segment, and how long it was before the append in hand.
    segment: (Sequence, usize),
    /// How much of the append in hand is stored.
    stored: usize,
}

impl ReplicaLog {
    /// After a failure, call it again with the same append.
    pub async fn append(&mut self, append: &Append) -> bus::Result<()> {
        if self.segment.0 != append.segment {
            self.segment = (append.segment, 0);
        }
        for bytes in append.bytes[self.stored..].chunks(PIECE_BYTES) {
            let line = format!("{FORMAT} {} {}\n", append.segment.0, self.segment.1 + self.stored);
            let sent = self.log.append(self.end, [line.as_bytes(), bytes].concat().into());
            let patience = PATIENCE + PER_BYTE * bytes.len() as u32;
            self.end = timeout(patience, sent).await.unwrap_or(Err(bus::Error::Timeout))?;
            self.stored += bytes.len();
        }
        self.segment.1 += std::mem::take(&mut self.stored);
        Ok(())
    }
}

impl ReplicaBlobs {
    pub async fn names(&self) -> bus::Result<Vec<Name>> {
        Ok(self.0.keys().await?.iter().filter_map(|key| Name::parse(key)).collect())
    }

    /// Stores `bytes`, unless there is something of that name.
    pub async fn ensure(&self, name: Name, bytes: &[u8]) -> bus::Result<()> {
        if self.names().await?.contains(&name) {
            return Ok(());
        }
        self.0.put(&name.to_string(), Bytes::copy_from_slice(bytes)).await
    }

    /// Stores a checkpoint and its show. If they do not fit, all but the newest make way.
    pub async fn shelve(&self, files: [(Name, &[u8]); 2]) -> bus::Result<()> {
        let store = async || {
            for (name, bytes) in files {
                self.ensure(name, bytes).await?;
            }
            bus::Result::Ok(())
        };
        match store().await {
            Err(bus::Error::Full) => {
                self.prune(1).await?;
                store().await?;
            }
            stored => stored?,
        }
        self.prune(CHECKPOINTS).await
    }

    async fn prune(&self, keep: usize) -> bus::Result<()> {
        let mut names = self.names().await?;
        names.sort();
        let checkpoints = names.iter().filter_map(|&name| match name {
            Name::Checkpoint(_, show) => Some([name, Name::Show(show)]),
            _ => None,
        });
        let kept: Vec<Name> = checkpoints.rev().take(keep).flatten().collect();
        for name in names.iter().filter(|name| !kept.contains(name)) {
            self.0.delete(&name.to_string()).await?;
        }
        Ok(())
    }
}
