//! The journal in JetStream: its segments as entries of a log, and the rest as blobs.
//!
//! An entry is the line `piece/1 SEGMENT OFFSET`, then those bytes of that segment. A record is
//! committed when it is here, and the folder is a copy.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use dramaturg_bus::limits::ENTRY_BYTES;
use dramaturg_bus::{self as bus, BlobStore, Bus, Bytes, Log};
use dramaturg_journal::{Append, Archive, Name, Retention, Sequence};

use super::Folder;

const FORMAT: &str = "piece/1";
const PIECE_BYTES: usize = ENTRY_BYTES - 64;

/// The newest, and two in case it is damaged. The folder keeps older ones.
const CHECKPOINTS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum ReplicaError {
    #[error(transparent)]
    Bus(#[from] bus::Error),
    #[error("its local copy cannot be written: {0}")]
    Copy(#[from] io::Error),
    #[error("its entry {0} is not in the format {FORMAT}: did a later release write it?")]
    Format(bus::Sequence),
}

struct Piece {
    segment: Sequence,
    offset: usize,
    bytes: Bytes,
}

impl Piece {
    fn parse(entry: &bus::Entry) -> Result<Piece, ReplicaError> {
        let parsed = entry.payload.iter().position(|&byte| byte == b'\n').and_then(|end| {
            let line = str::from_utf8(&entry.payload[..end]).ok()?;
            let (segment, offset) =
                line.strip_prefix(FORMAT)?.strip_prefix(' ')?.split_once(' ')?;
            let (segment, offset) = (Sequence(segment.parse().ok()?), offset.parse().ok()?);
            Some(Piece { segment, offset, bytes: entry.payload.slice(end + 1..) })
        });
        parsed.ok_or(ReplicaError::Format(entry.sequence))
    }

    /// Whether the folder has come as far as this piece, or has gone on so long that it is retired.
    fn is_behind(&self, folder: &Folder) -> bool {
        let name = Name::Segment(self.segment);
        match folder.read(name) {
            Ok(copy) => copy.get(self.offset..).is_some_and(|rest| rest.starts_with(&self.bytes)),
            Err(_) => folder.names().iter().find(|it| matches!(it, Name::Segment(_))) > Some(&name),
        }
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

pub(super) struct ReplicaBlobs(Arc<dyn BlobStore>);

/// Opens a show's journal on the bus, and brings the folder up to date with it. Returns how many
/// of the folder's files had to make way.
pub(super) async fn open(
    bus: &Bus,
    show: &str,
    (retention, replicas): (Retention, usize),
    folder: &Folder,
) -> Result<(ReplicaLog, ReplicaBlobs, usize), ReplicaError> {
    // JetStream sets the whole size aside, and needs only what a recovery reads.
    let (max_bytes, max_age) = (retention.bytes / 4, Some(retention.age));
    let retention = bus::Retention { max_bytes, max_age, replicas };
    let log = bus.log(&format!("journal {show}"), retention).await?;
    let blobs = ReplicaBlobs(bus.blobs(&format!("checkpoints {show}"), retention).await?);
    let span = log.span().await?;
    let mut displaced = 0;
    if span.first <= span.last && !piece(&*log, span.last).await?.is_behind(folder) {
        displaced = replace(folder, &fetch(&*log, span, &blobs).await?)?;
    }
    Ok((ReplicaLog { log, end: span.last, segment: (Sequence(0), 0), stored: 0 }, blobs, displaced))
}

async fn piece(log: &dyn Log, at: bus::Sequence) -> Result<Piece, ReplicaError> {
    Piece::parse(log.read(at).await?.first().ok_or(bus::Error::Trimmed { first: at.next() })?)
}

/// The first entry of the first segment that starts after `sequence`.
async fn first_after(
    log: &dyn Log,
    span: bus::Span,
    sequence: Sequence,
) -> Result<bus::Sequence, ReplicaError> {
    let (mut low, mut high) = (span.first.0, span.last.0 + 1);
    while low < high {
        let middle = low.midpoint(high);
        match piece(log, bus::Sequence(middle)).await?.segment <= sequence {
            true => low = middle + 1,
            false => high = middle,
        }
    }
    Ok(bus::Sequence(low))
}

/// The blobs, and the segments from the one that holds the oldest checkpoint.
async fn fetch(
    log: &dyn Log,
    span: bus::Span,
    blobs: &ReplicaBlobs,
) -> Result<BTreeMap<Name, Vec<u8>>, ReplicaError> {
    let mut files = BTreeMap::<Name, Vec<u8>>::new();
    for name in blobs.names().await? {
        files.extend(blobs.0.get(&name.to_string()).await?.map(|bytes| (name, bytes.into())));
    }
    let oldest = files.keys().find_map(|name| name.sequence()).unwrap_or_default();
    let mut next = first_after(log, span, oldest).await?;
    if next > span.first {
        let segment = piece(log, bus::Sequence(next.0 - 1)).await?.segment;
        next = first_after(log, span, Sequence(segment.0.saturating_sub(1))).await?;
    }
    while next <= span.last {
        let entries = log.read(next).await?;
        next = entries.last().ok_or(bus::Error::Trimmed { first: next })?.sequence.next();
        for entry in entries.iter().take_while(|entry| entry.sequence <= span.last) {
            let Piece { segment, bytes, .. } = Piece::parse(entry)?;
            files.entry(Name::Segment(segment)).or_default().extend_from_slice(&bytes);
        }
    }
    Ok(files)
}

/// From the first of `files`' segments on, the folder is to have them and nothing else.
fn replace(folder: &Folder, files: &BTreeMap<Name, Vec<u8>>) -> io::Result<usize> {
    let first = files.keys().find(|name| matches!(name, Name::Segment(_)));
    let first = first.and_then(|name| name.sequence());
    let mut displaced = 0;
    for name in folder.names().into_iter().filter(|name| name.sequence() >= first) {
        if !files
            .get(&name)
            .is_some_and(|ours| folder.read(name).is_ok_and(|it| ours.starts_with(&it)))
        {
            // A checkpoint is only a short cut; a segment may have what nobody else has.
            if let Name::Segment(_) = name {
                folder.keep_copy(name)?;
                displaced += 1;
            }
            folder.remove(name)?;
        }
    }
    // The last segment goes last, so that a copy cut short is not taken to be up to date.
    let (segments, blobs): (Vec<_>, Vec<_>) =
        files.iter().partition(|(name, _)| matches!(name, Name::Segment(_)));
    blobs.into_iter().chain(segments).try_for_each(|(&name, bytes)| folder.ensure(name, bytes))?;
    Ok(displaced)
}

impl ReplicaLog {
    /// After a failure, call it again with the same append.
    pub async fn append(&mut self, append: &Append) -> bus::Result<()> {
        if self.segment.0 != append.segment {
            self.segment = (append.segment, 0);
        }
        for bytes in append.bytes[self.stored..].chunks(PIECE_BYTES) {
            let line = format!("{FORMAT} {} {}\n", append.segment.0, self.segment.1 + self.stored);
            self.end = self.log.append(self.end, [line.as_bytes(), bytes].concat().into()).await?;
            self.stored += bytes.len();
        }
        self.segment.1 += std::mem::take(&mut self.stored);
        Ok(())
    }
}

impl ReplicaBlobs {
    async fn names(&self) -> bus::Result<Vec<Name>> {
        Ok(self.0.keys().await?.iter().filter_map(|key| Name::parse(key)).collect())
    }

    /// Stores `bytes`, unless there is something of that name.
    pub async fn ensure(&self, name: Name, bytes: &[u8]) -> bus::Result<()> {
        if self.names().await?.contains(&name) {
            return Ok(());
        }
        self.0.put(&name.to_string(), Bytes::copy_from_slice(bytes)).await
    }

    pub async fn prune(&self) -> bus::Result<()> {
        let mut names = self.names().await?;
        names.sort();
        let checkpoints = names.iter().filter_map(|&name| match name {
            Name::Checkpoint(_, show) => Some([name, Name::Show(show)]),
            _ => None,
        });
        let kept: Vec<Name> = checkpoints.rev().take(CHECKPOINTS).flatten().collect();
        for name in names.iter().filter(|name| !kept.contains(name)) {
            self.0.delete(&name.to_string()).await?;
        }
        Ok(())
    }
}
