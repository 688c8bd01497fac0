//! Commit, then speak: holds what each record would let out until the record is stored.

use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

use crate::{Entry, Epoch, Link, Record, Sequence, UnixMs};

/// How long a record may wait to be stored before the show plays on without it. A sync on a
/// memory card can take half of this.
pub const STALL: Duration = Duration::from_secs(1);

const RETRY: Duration = Duration::from_millis(250);

/// How much is kept for a failing journal to take later. Beyond it, records are dropped.
const MAX_BACKLOG_BYTES: usize = 32 << 20;

/// Records that are grouped into one append stop growing at this, which fits a message on the bus.
const GROUP_BYTES: usize = 512 << 10;

/// A segment ends at the first snapshot after it is so large or so old.
const SEGMENT_BYTES: usize = 8 << 20;
const SEGMENT_AGE: Duration = Duration::from_secs(600);

/// Whole records, to be added to the end of the journal. One that fails is given again unchanged,
/// and must end up there once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Append {
    /// The first record of the segment that they belong in.
    pub segment: Sequence,
    pub last: Sequence,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AppendError {
    #[error("{0}")]
    Failed(String),
    #[error("another engine has taken over the journal")]
    Fenced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    Journaled,
    /// The journal is failing, and the show is playing on.
    Unjournaled,
}

/// Chains records, groups them into appends, and releases each one's `T` in order.
pub struct Committer<T> {
    epoch: Epoch,
    head: Link,
    /// The first record of the open segment, when it was made, and the segment's size.
    segment: Option<(Sequence, Instant, usize)>,
    /// Not yet stored, each with when its wait began. The first may be in flight.
    backlog: VecDeque<(Append, Instant)>,
    flight: Flight,
    /// When a release was last asked for.
    polled: Option<Instant>,
    committed: Sequence,
    held: VecDeque<(Sequence, T)>,
    alarm: Option<String>,
    /// Records up to this one were dropped, so later ones are of no use without a later checkpoint.
    hole: Option<Sequence>,
    may_play_on: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Flight {
    Idle,
    Sent,
    RetryAt(Instant),
    Fenced,
}

impl<T> Committer<T> {
    /// The first record will name the checksum in `head`, and be numbered after its sequence.
    pub fn new(epoch: Epoch, head: Link) -> Self {
        Committer {
            epoch,
            head,
            segment: None,
            backlog: VecDeque::new(),
            flight: Flight::Idle,
            polled: None,
            committed: head.sequence,
            held: VecDeque::new(),
            alarm: None,
            hole: None,
            may_play_on: true,
        }
    }

    /// For a journal that another engine may take over at any moment: nothing is released that has
    /// not been stored, and nothing is dropped. The caller stops pushing while [`Self::is_stalled`].
    pub fn never_play_on(&mut self) {
        self.may_play_on = false;
    }

    /// Adds a record to the chain, and holds `then` until it is stored.
    pub fn push(
        &mut self,
        (now, time): (Instant, UnixMs),
        entry: Entry,
        snapshot: bool,
        then: T,
    ) -> (Link, Record) {
        self.bound_backlog();
        if let Entry::Begin { .. } = entry {
            self.segment = None;
        }
        let (sequence, previous) = (self.head.sequence.next(), self.head.checksum);
        let record = Record { sequence, previous, epoch: self.epoch, time, snapshot, entry };
        let (link, line) = record.seal();
        self.head = link;
        self.held.push_back((sequence, then));

        let (segment, opened, size) = *self.segment.get_or_insert((sequence, now, 0));
        let size = size + line.len();
        let ends = snapshot && (size >= SEGMENT_BYTES || now - opened >= SEGMENT_AGE);
        self.segment = (!ends).then_some((segment, opened, size));

        let last_is_sent = self.backlog.len() == 1 && self.flight != Flight::Idle;
        match self.backlog.back_mut() {
            Some((group, _))
                if !last_is_sent
                    && group.segment == segment
                    && group.bytes.len() + line.len() <= GROUP_BYTES =>
            {
                group.bytes.extend(line);
                group.last = sequence;
            }
            _ => self.backlog.push_back((Append { segment, last: sequence, bytes: line }, now)),
        }
        (link, record)
    }

    fn bound_backlog(&mut self) {
        let waiting = self.backlog.iter().skip(1).map(|(group, _)| group.bytes.len());
        if self.may_play_on && waiting.sum::<usize>() > MAX_BACKLOG_BYTES {
            self.backlog.truncate(1);
            self.segment = None;
            self.hole = Some(self.head.sequence);
            self.alarm.get_or_insert_with(|| "it cannot keep up with the show".into());
        }
    }

    /// What to store next. Nothing more is given until [`Self::appended`] is called.
    pub fn poll_append(&mut self, now: Instant) -> Option<Append> {
        match self.flight {
            Flight::Idle => {}
            Flight::RetryAt(at) if at <= now => {}
            _ => return None,
        }
        let (append, _) = self.backlog.front()?;
        self.flight = Flight::Sent;
        Some(append.clone())
    }

    pub fn appended(&mut self, now: Instant, result: Result<(), AppendError>) {
        if mem::replace(&mut self.flight, Flight::Idle) != Flight::Sent {
            unreachable!("an answer to no append");
        }
        match result {
            Ok(()) => {
                self.committed = self.backlog.pop_front().map_or(self.committed, |(a, _)| a.last);
                self.clear_alarm(now);
            }
            Err(AppendError::Failed(why)) => {
                self.flight = Flight::RetryAt(now + RETRY);
                self.alarm = Some(why);
            }
            Err(AppendError::Fenced) => self.flight = Flight::Fenced,
        }
    }

    /// A checkpoint has been stored, which bridges any hole before it.
    pub fn checkpointed(&mut self, now: Instant, after: Sequence) {
        if self.hole.take_if(|hole| *hole <= after).is_some() {
            self.clear_alarm(now);
        }
    }

    fn clear_alarm(&mut self, now: Instant) {
        if self.hole.is_none() && self.stalls_at().is_none_or(|at| now < at) {
            self.alarm = None;
        }
    }

    fn stalls_at(&self) -> Option<Instant> {
        self.backlog.front().map(|&(_, made)| made + STALL)
    }

    /// A record has waited [`STALL`] to be stored.
    pub fn is_stalled(&self, now: Instant) -> bool {
        self.stalls_at().is_some_and(|at| at <= now)
    }

    /// The next thing that may be let out. Once fenced, that is only what was committed.
    pub fn poll_release(&mut self, now: Instant) -> Option<(Sequence, T, Durability)> {
        // Time in which this process was itself starting up or frozen is not held against the
        // journal, whose answer may be waiting, and may be that another engine has taken over.
        if self.polled.replace(now).is_none_or(|then| now - then > STALL) {
            self.backlog.iter_mut().for_each(|(_, made)| *made = now);
        }
        if self.alarm.is_none() && self.is_stalled(now) {
            self.alarm = Some(format!("a write has taken over {} s", STALL.as_secs()));
        }
        let &(sequence, _) = self.held.front()?;
        let durability = if sequence <= self.committed && self.hole.is_none() {
            Durability::Journaled
        } else if self.may_play_on && self.alarm.is_some() && !self.is_fenced() {
            Durability::Unjournaled
        } else {
            return None;
        };
        self.held.pop_front().map(|(sequence, then)| (sequence, then, durability))
    }

    /// When to poll again, if nothing else happens.
    pub fn deadline(&self) -> Option<Instant> {
        match self.flight {
            Flight::RetryAt(at) => Some(at),
            Flight::Sent if self.alarm.is_none() => self.stalls_at(),
            _ => None,
        }
    }

    pub fn committed(&self) -> Sequence {
        self.committed
    }

    /// The number that the next record will have.
    pub fn next_sequence(&self) -> Sequence {
        self.head.sequence.next()
    }

    /// Why the journal is failing, while it is.
    pub fn alarm(&self) -> Option<&str> {
        self.alarm.as_deref()
    }

    /// The journal takes records again after some were dropped.
    pub fn needs_checkpoint(&self) -> bool {
        self.hole.is_some_and(|hole| hole < self.committed)
    }

    /// How many appends have yet to be stored.
    pub fn backlog(&self) -> usize {
        self.backlog.len()
    }

    pub fn is_fenced(&self) -> bool {
        self.flight == Flight::Fenced
    }

    /// Everything has been released, and stored too unless the journal is failing.
    pub fn is_settled(&self) -> bool {
        self.held.is_empty() && (self.backlog.is_empty() || self.alarm.is_some())
    }
}

#[cfg(test)]
mod tests {
    use dramaturg_engine::{Input, Tick};

    use super::*;
    use crate::TickEntry;

    fn start() -> (Committer<u32>, Instant) {
        (Committer::new(Epoch(1), Link::default()), Instant::now())
    }

    fn push(committer: &mut Committer<u32>, now: Instant, then: u32) {
        committer.push((now, UnixMs(0)), Entry::Idle { next: Tick(0), paused: false }, false, then);
    }

    fn released(committer: &mut Committer<u32>, now: Instant) -> Vec<(u32, bool)> {
        std::iter::from_fn(|| committer.poll_release(now))
            .map(|(_, then, durability)| (then, durability == Durability::Journaled))
            .collect()
    }

    #[test]
    fn later_records_are_grouped_behind_the_one_in_flight() {
        let (mut committer, now) = start();
        push(&mut committer, now, 1);
        assert_eq!(committer.poll_append(now).unwrap().last, Sequence(1));
        push(&mut committer, now, 2);
        push(&mut committer, now, 3);
        assert_eq!(committer.poll_append(now), None);
        assert_eq!(released(&mut committer, now), []);
        committer.appended(now, Ok(()));
        assert_eq!(released(&mut committer, now), [(1, true)]);
        assert_eq!(committer.poll_append(now).unwrap().last, Sequence(3));
    }

    #[test]
    fn a_stall_raises_the_alarm_and_the_show_plays_on() {
        let (mut committer, now) = start();
        push(&mut committer, now, 1);
        committer.poll_append(now);
        assert_eq!(released(&mut committer, now), []);
        assert_eq!(committer.deadline(), Some(now + STALL));
        assert_eq!(released(&mut committer, now + STALL), [(1, false)]);
        assert!(committer.alarm().is_some());
        committer.appended(now + STALL, Ok(()));
        assert_eq!(committer.alarm(), None);
    }

    #[test]
    fn neither_a_slow_start_nor_a_freeze_is_taken_for_a_stall() {
        let (mut committer, now) = start();
        push(&mut committer, now, 1);
        committer.poll_append(now + 9 * STALL);
        assert_eq!(released(&mut committer, now + 9 * STALL), []);
        assert_eq!(released(&mut committer, now + 99 * STALL), []);
    }

    #[test]
    fn a_failed_append_is_given_again_unchanged() {
        let (mut committer, now) = start();
        push(&mut committer, now, 1);
        let first = committer.poll_append(now);
        committer.appended(now, Err(AppendError::Failed("full".into())));
        push(&mut committer, now, 2);
        assert_eq!(committer.poll_append(now), None);
        assert_eq!(committer.poll_append(now + RETRY), first);
    }

    #[test]
    fn a_deposed_engine_releases_only_what_was_committed() {
        let (mut committer, now) = start();
        for (then, result) in [(1, Ok(())), (2, Err(AppendError::Fenced))] {
            push(&mut committer, now, then);
            committer.poll_append(now);
            committer.appended(now, result);
        }
        assert_eq!(released(&mut committer, now + 9 * STALL), [(1, true)]);
        assert_eq!(committer.poll_append(now + 9 * STALL), None);
    }

    #[test]
    fn after_records_are_dropped_nothing_counts_as_journaled_until_a_checkpoint() {
        let (mut committer, now) = start();
        push(&mut committer, now, 0);
        committer.poll_append(now);
        let inputs = vec![Input::Presence { name: "x".repeat(MAX_BACKLOG_BYTES), online: true }];
        let huge = Entry::Tick(TickEntry { inputs, ..TickEntry::default() });
        committer.push((now, UnixMs(0)), huge, false, 1);
        push(&mut committer, now, 2);
        committer.appended(now, Ok(()));
        assert_eq!(committer.poll_append(now).unwrap().segment, Sequence(3));
        committer.appended(now, Ok(()));
        assert!(committer.needs_checkpoint());
        assert_eq!(released(&mut committer, now).last(), Some(&(2, false)));
        committer.checkpointed(now, Sequence(3));
        assert_eq!(committer.alarm(), None);
    }
}
