//! Reads records in the order stored, a segment at a time.

use std::collections::VecDeque;

use crate::archive::load;
use crate::{Archive, Damage, FormatError, Link, Name, Record, Sequence};

/// Every line of a journal, as a record or as damage. Whether they link is the caller's to judge.
pub struct Records<'a> {
    archive: &'a dyn Archive,
    segments: VecDeque<Name>,
    open: Option<Segment>,
}

struct Segment {
    name: Name,
    bytes: Vec<u8>,
    offset: usize,
    line: usize,
}

impl<'a> Records<'a> {
    /// Starts with the segment that holds `sequence`.
    pub fn around(archive: &'a dyn Archive, sequence: Sequence) -> Self {
        Self::reaching_back(archive, sequence, |_| false)
    }

    /// Starts earlier than that, by a segment for as long as `wants_more` says so of the first.
    pub(crate) fn reaching_back(
        archive: &'a dyn Archive,
        sequence: Sequence,
        mut wants_more: impl FnMut(Name) -> bool,
    ) -> Self {
        let mut segments = VecDeque::from(archive.names());
        segments.retain(|name| matches!(name, Name::Segment(_)));
        let reached = segments.partition_point(|&name| name <= Name::Segment(sequence));
        let first = (1..reached).rev().find(|&i| !wants_more(segments[i]));
        segments.drain(..first.unwrap_or(0));
        Records { archive, segments, open: None }
    }
}

impl Iterator for Records<'_> {
    type Item = Result<(Link, Record), Damage>;

    fn next(&mut self) -> Option<Self::Item> {
        let segment = match &mut self.open {
            Some(segment) if segment.offset < segment.bytes.len() => segment,
            _ => {
                let name = self.segments.pop_front()?;
                let some = |bytes: Vec<u8>| Some(bytes).filter(|bytes| !bytes.is_empty());
                match load(self.archive, name, |bytes| some(bytes).ok_or(FormatError::Empty)) {
                    Ok(bytes) => self.open.insert(Segment { name, bytes, offset: 0, line: 0 }),
                    Err(damage) => return Some(Err(damage)),
                }
            }
        };
        let line = segment.bytes[segment.offset..].split_inclusive(|&byte| byte == b'\n').next()?;
        segment.offset += line.len();
        segment.line += 1;
        let (name, number) = (segment.name, Some(segment.line));
        Some(Record::open(line).map_err(|error| Damage { name, line: number, error }))
    }
}
