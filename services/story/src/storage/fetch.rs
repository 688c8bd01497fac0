//! Reads a journal out of JetStream, and makes a folder agree with it.

use std::collections::BTreeMap;
use std::io;

use dramaturg_bus::{self as bus, Bus};
use dramaturg_journal::{Archive, Name, Record, Sequence};

use super::{Folder, Piece, Replica, ReplicaError};

type Files = BTreeMap<Name, Vec<u8>>;

/// All that JetStream holds of a show's journal. It can be read while it is being written.
pub async fn fetch_journal(bus: &Bus, show: &str) -> Result<Files, ReplicaError> {
    Ok(Replica::open(bus, show, None).await?.fetch(None).await?.files)
}

pub(crate) struct Fetched {
    pub files: Files,
    /// Where the log ended.
    pub end: bus::Sequence,
}

impl Replica {
    /// The blobs and the segments. For a folder, it starts with the segment that holds the oldest
    /// checkpoint, and takes from the folder whatever sound part of a segment that has.
    pub async fn fetch(&self, folder: Option<&Folder>) -> Result<Fetched, ReplicaError> {
        let mut files = Files::new();
        // These come first, so that no checkpoint is newer than the last record.
        for name in self.blobs.names().await?.into_iter().rev() {
            let blob = self.blobs.0.get(&name.to_string()).await?;
            files.extend(blob.map(|bytes| (name, bytes.into())));
        }
        let span = self.log.span().await?;
        let mut next = span.first;
        if folder.is_some() {
            let oldest = files.keys().find_map(|name| name.sequence()).unwrap_or_default();
            let after = self.search(span, |piece| piece.segment <= oldest).await?;
            if after > span.first {
                let segment = self.piece(bus::Sequence(after.0 - 1)).await?.segment;
                next = self.search(span, |piece| piece.segment < segment).await?;
            }
        }
        while next <= span.last {
            let entries = self.log.read(next).await?;
            entries.first().ok_or(bus::Error::Timeout)?;
            for entry in entries.iter().take_while(|entry| entry.sequence <= span.last) {
                let piece = Piece::parse(entry)?;
                let name = Name::Segment(piece.segment);
                let rest = bus::Span { first: entry.sequence, ..span };
                let copy = folder.filter(|_| !files.contains_key(&name)).map(|it| it.read(name));
                if let Some(Ok(copy)) = copy
                    && let Some((known, after)) = self.known_part(rest, piece.segment, copy).await?
                {
                    files.insert(name, known);
                    next = after;
                    break;
                }
                files.entry(name).or_default().extend_from_slice(&piece.bytes);
                next = entry.sequence.next();
            }
        }
        Ok(Fetched { files, end: span.last })
    }

    /// Where the log ends, if the folder has come as far, or has gone on so long without it that
    /// the log's last segment is retired.
    pub async fn end_within(&self, folder: &Folder) -> Result<Option<bus::Sequence>, ReplicaError> {
        let span = self.log.span().await?;
        if span.first > span.last {
            return Ok(Some(span.last));
        }
        let last = self.piece(span.last).await?;
        let name = Name::Segment(last.segment);
        let is_within = match folder.read(name) {
            Ok(copy) => last.is_in(&copy),
            Err(_) => folder.names().iter().find(|it| matches!(it, Name::Segment(_))) > Some(&name),
        };
        Ok(is_within.then_some(span.last))
    }

    /// As much of a segment's `copy` as is known to be what the log has, and the entry after that.
    /// Records are chained, so it is enough that the last piece is the same.
    async fn known_part(
        &self,
        span: bus::Span,
        segment: Sequence,
        mut copy: Vec<u8>,
    ) -> Result<Option<(Vec<u8>, bus::Sequence)>, ReplicaError> {
        let mut head = None;
        let lines = copy.split_inclusive(|&byte| byte == b'\n').take_while(|line| {
            Record::open(line).is_ok_and(|(link, record)| {
                head.replace(link.checksum).is_none_or(|head| head == record.previous)
            })
        });
        let sound: usize = lines.map(<[u8]>::len).sum();
        let is_held = |it: &Piece| it.segment == segment && it.offset + it.bytes.len() <= sound;
        let after = self.search(span, is_held).await?;
        if after == span.first {
            return Ok(None);
        }
        let last = self.piece(bus::Sequence(after.0 - 1)).await?;
        copy.truncate(last.offset + last.bytes.len());
        Ok(last.is_in(&copy).then_some((copy, after)))
    }

    async fn piece(&self, at: bus::Sequence) -> Result<Piece, ReplicaError> {
        Piece::parse(&self.log.entry(at).await?)
    }

    /// The first entry that is not `early`. All that are come first.
    async fn search(
        &self,
        span: bus::Span,
        is_early: impl Fn(&Piece) -> bool,
    ) -> Result<bus::Sequence, ReplicaError> {
        let (mut low, mut high) = (span.first.0, span.last.0 + 1);
        while low < high {
            let middle = low.midpoint(high);
            match is_early(&self.piece(bus::Sequence(middle)).await?) {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        Ok(bus::Sequence(low))
    }
}

impl Fetched {
    /// From the first of its segments on, the folder is to have these files and nothing else. Says
    /// whether any of the folder's segments had to make way.
    pub fn replace(&self, folder: &Folder) -> io::Result<bool> {
        let first = self.files.keys().find(|name| matches!(name, Name::Segment(_)));
        let Some(first) = first.map(|name| name.sequence()) else { return Ok(false) };
        let oldest = self.files.keys().find_map(|name| name.sequence());
        let mut displaced = false;
        let mut names = folder.names();
        names.retain(|name| name.sequence() >= first);
        // Segments first: whether a checkpoint can stay depends on them.
        for name in names.into_iter().rev() {
            let agrees = |ours: &Vec<u8>| folder.read(name).is_ok_and(|it| ours.starts_with(&it));
            match name {
                _ if self.files.get(&name).is_some_and(agrees) => {}
                // A replay of its segment starts from it.
                Name::Checkpoint(..) if !displaced && name.sequence() < oldest => {}
                // It may have what nobody else has.
                Name::Segment(_) => {
                    folder.keep_copy(name)?;
                    folder.remove(name)?;
                    displaced = true;
                }
                _ => folder.remove(name)?,
            }
        }
        self.files.iter().try_for_each(|(&name, bytes)| folder.ensure(name, bytes))?;
        Ok(displaced)
    }
}
