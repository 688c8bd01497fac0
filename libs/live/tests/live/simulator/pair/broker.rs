//! The log that both engines share, with a reader of its own that knows what is committed.

use std::collections::BTreeMap;
use std::time::Instant;

use dramaturg_engine::Command;
use dramaturg_journal::{AppendError, Entry, Ledger, Link, Name, Record, Sequence, TickEntry};

use crate::rig::Disk;
use crate::simulator::{Fate, Rule};

#[derive(Clone, PartialEq)]
pub struct Piece {
    /// Each of an engine's terms has a number of its own.
    pub writer: usize,
    pub segment: Sequence,
    pub bytes: Vec<u8>,
}

/// An append on its way, which lands whatever becomes of its sender.
struct Flight {
    number: usize,
    lands: Instant,
    after: usize,
    piece: Piece,
}

#[derive(Default)]
pub struct Broker {
    pub log: Vec<Piece>,
    /// The log as segments, with the checkpoints and the show.
    pub files: Disk,
    flights: Vec<Flight>,
    answers: BTreeMap<usize, Result<(), AppendError>>,
    numbered: usize,

    pub ledger: Ledger,
    pub ticks: Vec<TickEntry>,
    /// By kind.
    commands: BTreeMap<String, Vec<Command>>,
    /// The first record that did not follow the one before, or was of an earlier epoch.
    pub stray: Option<Record>,
    head: Option<Link>,
    tail: (Sequence, Vec<u8>),
}

impl Broker {
    pub fn new_number(&mut self) -> usize {
        self.numbered += 1;
        self.numbered
    }

    /// The piece is to be stored if the log then has `after` entries. Gives a number for the answer.
    pub fn send(&mut self, lands: Instant, after: usize, piece: Piece) -> usize {
        let number = self.new_number();
        self.flights.push(Flight { number, lands, after, piece });
        number
    }

    pub fn answer(&mut self, number: usize) -> Option<Result<(), AppendError>> {
        self.answers.remove(&number)
    }

    pub fn commands(&self, kind: &str) -> &[Command] {
        self.commands.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn land(&mut self, now: Instant, fate: &mut Fate) {
        let landed: Vec<_> = self.flights.extract_if(.., |it| it.lands <= now).collect();
        for Flight { number, after, piece, .. } in landed {
            let answer = match self.log.get(after) {
                // A writer reads back what an earlier attempt has stored.
                Some(there) if *there == piece => Ok(()),
                Some(_) if fate.keeps(Rule::FenceAppends) => Err(AppendError::Fenced),
                _ => {
                    self.store(piece);
                    Ok(())
                }
            };
            if !fate.strikes(|faults| faults.failing_disk) {
                self.answers.insert(number, answer);
            }
        }
    }

    fn store(&mut self, piece: Piece) {
        self.files.entry(Name::Segment(piece.segment)).or_default().extend(&piece.bytes);
        if self.tail.0 != piece.segment {
            self.tail = (piece.segment, Vec::new());
        }
        for part in piece.bytes.split_inclusive(|&byte| byte == b'\n') {
            self.tail.1.extend(part);
            if let Ok((link, record)) = Record::open(&self.tail.1) {
                self.read(link, record);
            } else if !part.ends_with(b"\n") {
                continue;
            }
            self.tail.1.clear();
        }
        self.log.push(piece);
    }

    fn read(&mut self, link: Link, record: Record) {
        let follows = self.head.replace(link).is_none_or(|head| head.checksum == record.previous);
        if !follows || record.epoch < self.ledger.epoch {
            self.stray.get_or_insert(record.clone());
        }
        self.ledger.apply(&record);
        if let Entry::Tick(tick) = record.entry {
            for command in &tick.commands {
                self.commands.entry(command.kind.to_string()).or_default().push(command.clone());
            }
            self.ticks.push(tick);
        }
    }
}
