//! An engine that runs another's records as they are committed, so that it can go on at once.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use dramaturg_engine::{Engine, Persisted, Show, Tick};
use dramaturg_journal::{
    Archive, Checksum, Entry, Fresh, HISTORY_AGE, HISTORY_BYTES, History, Link, Name, NewerFormat,
    Record, Row, Sequence, StoredShow,
};

use crate::control::REGROUP;
use crate::open::{survey, why_not_resume};
use crate::rerun::next_tick;
use crate::vigil::Vigil;
use crate::{Afresh, CheckpointJob, Live, Now, Opening, Options, Start};

/// Clients have been looking for a leader for a second already, and one that died with the last
/// must not hold up the show.
const QUICK_REGROUP: Duration = Duration::from_millis(800);

/// So long before a takeover, it is better for a client to wait than to go looking elsewhere.
const IMMINENT: Duration = Duration::from_millis(500);

/// Old records are let go so many at a time.
const TRIM_EVERY: usize = 256;

/// What came of some records.
pub enum Followed {
    /// For the standby's own tables and persistent variables.
    Keep { tick: Tick, persisted: Vec<Persisted>, rows: Vec<Row> },
    /// Its state had the hash that the leader's had.
    Verified(Box<CheckpointJob>),
    /// This tick, or the state before it, came out otherwise here.
    Diverged(Tick),
}

/// What a standby is to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Follow,
    /// Its state is not to be trusted: open the journal anew, for the leader's last checkpoint.
    Reopen,
    TakeOver,
}

/// Give it each new part of the journal with [`Standby::follow`], and tell it of each look that
/// found none or failed.
pub struct Standby {
    show: Arc<Show>,
    options: Options,
    /// Its base is the engine, as the last record left it.
    history: History<Engine>,
    /// Of those of the history's records that came since it was opened.
    sizes: VecDeque<usize>,
    /// The last segment, and the part of a record that it ends with.
    tail: (Sequence, Vec<u8>),
    /// The last snapshot, until the leader gives its hash.
    taken: Option<Box<CheckpointJob>>,
    is_in_step: bool,
    turn: Turn,
    vigil: Vigil,
    /// As of the last look.
    silence: Duration,
    has_seen_leader: bool,
}

impl Standby {
    /// `has_seen_leader` says that this process knows the show to have been going since it began.
    pub fn open(
        show: Arc<Show>,
        archive: &dyn Archive,
        options: Options,
        has_seen_leader: bool,
    ) -> Result<(Standby, Opening), NewerFormat> {
        let (history, mut opening) = survey(&show, archive, |_| Ok(Duration::ZERO))?;
        let mut tail = (Sequence(0), Vec::new());
        if let Some(name @ Name::Segment(first)) =
            archive.names().into_iter().rfind(|name| matches!(name, Name::Segment(_)))
        {
            let bytes = archive.read(name).unwrap_or_default();
            tail = (first, bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or(&[]).to_vec());
            if Record::open(&tail.1).is_ok() {
                tail.1.clear();
            }
            // The rest of that record may be on its way.
            opening.damage.retain(|damage| damage.name != name || tail.1.is_empty());
        }
        let standby = Standby {
            show,
            options,
            history,
            sizes: VecDeque::new(),
            tail,
            taken: None,
            is_in_step: true,
            turn: Turn::Follow,
            vigil: Vigil::default(),
            silence: Duration::ZERO,
            has_seen_leader,
        };
        Ok((standby, opening))
    }

    /// These bytes have been added to that segment.
    pub fn follow(&mut self, now: Instant, segment: Sequence, bytes: &[u8]) -> Vec<Followed> {
        self.vigil.heard(now);
        (self.has_seen_leader, self.silence) = (true, Duration::ZERO);
        if self.turn == Turn::TakeOver {
            self.turn = Turn::Follow;
        }
        self.history.last_sequence = self.history.last_sequence.max(segment);
        if self.tail.0 != segment {
            self.tail = (segment, Vec::new());
        }
        let mut news = Vec::new();
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.tail.1.extend_from_slice(part);
            // As for any reader, a record is whole without its line's end, which may never come.
            match Record::open(&self.tail.1) {
                Ok((link, record)) => {
                    self.vigil.dated(now, record.time);
                    self.take(link, record, self.tail.1.len(), &mut news);
                }
                Err(_) if !part.ends_with(b"\n") => continue,
                Err(_) if self.tail.1 == b"\n" => {}
                Err(_) => self.turn = Turn::Reopen,
            }
            self.tail.1.clear();
        }
        news
    }

    /// A look at the journal, from `began` until `now`, has found nothing new.
    pub fn found_nothing(&mut self, began: Instant, now: Instant) {
        self.silence = self.vigil.silence(began, now);
        let is_due = self.options.takeover_after.is_some_and(|after| self.silence >= after);
        if self.turn == Turn::Follow && is_due {
            self.turn = if self.is_in_step { Turn::TakeOver } else { Turn::Reopen };
        }
    }

    /// The journal could not be read, so the leader may not be able to write it either.
    pub fn could_not_look(&mut self) {
        self.vigil.blind();
        self.silence = Duration::ZERO;
    }

    /// The leader has missed its signs of life, and has only a moment left.
    pub fn is_about_to_take_over(&self) -> bool {
        let from = |after: Duration| after.saturating_sub(IMMINENT).max(after / 2);
        self.options.takeover_after.is_some_and(|after| self.silence >= from(after))
    }

    pub fn turn(&self) -> Turn {
        self.turn
    }

    pub fn has_seen_leader(&self) -> bool {
        self.has_seen_leader
    }

    /// The leader's engine, as far as it is committed, unless this one has fallen out of step.
    pub fn engine(&self) -> Option<&Engine> {
        self.history.base.as_ref().filter(|_| self.is_in_step)
    }

    /// The show that it will run if it takes over.
    pub fn reload(&mut self, show: Arc<Show>) {
        self.show = show;
    }

    /// Opens a new epoch. Its first append must be made on condition that the journal still ends
    /// where this has followed it to.
    pub fn take_over(self, now: Now) -> (Live, Start) {
        let Standby { show, options, mut history, vigil, has_seen_leader, .. } = self;
        let down = vigil.since(now, history.ledger.time);
        // A show that was told to stop is not started again because a machine has died.
        let has_begun = |engine: &Engine| history.ledger.running || engine.is_stopped();
        let why_not = why_not_resume(&history.ledger, down, &options).filter(|&why| {
            let goes_on = has_seen_leader && history.base.as_ref().is_some_and(has_begun);
            !(why == Afresh::NotRunning && goes_on)
        });
        history.base.take_if(|_| why_not.is_some());
        let start = match &history.base {
            Some(engine) => Start::Resumed { tick: engine.next_tick(), down },
            None => Start::Afresh(why_not.unwrap_or(Afresh::Unusable)),
        };
        let regroup = if has_seen_leader { QUICK_REGROUP } else { REGROUP };
        (Live::succeed(show, history, options, now, (down, regroup)), start)
    }

    fn take(&mut self, link: Link, mut record: Record, size: usize, news: &mut Vec<Followed>) {
        let history = &mut self.history;
        history.last_sequence = history.last_sequence.max(link.sequence);
        history.last_epoch = history.last_epoch.max(record.epoch);
        if !record.follows(history.head) {
            self.is_in_step = false;
        }
        history.head = Some(link);
        history.ledger.apply(&record);
        match record.entry {
            Entry::Begin { fresh: Some(fresh), .. } => self.begin(fresh),
            Entry::Hash { of, hash } => self.compare(of, hash, news),
            _ if self.is_in_step => self.run(link, &record, news),
            _ => {}
        }
        if let Entry::Tick(tick) = &mut record.entry {
            // Only the commands are of use from here on, for clients that have missed them.
            (tick.inputs, tick.receipts) = Default::default();
            let (persisted, rows) = (std::mem::take(&mut tick.persisted), tick.rows.split_off(0));
            if !persisted.is_empty() || !rows.is_empty() {
                news.push(Followed::Keep { tick: tick.number, persisted, rows });
            }
        }
        self.remember(link, record, size);
    }

    fn begin(&mut self, Fresh { show, seed, first }: Fresh) {
        let last = self.history.base.take().map(|engine| engine.show().clone());
        let mut known = [self.show.clone()].into_iter().chain(last);
        let show = known.find(|known| StoredShow::new(known.bundle()).hash == show);
        self.history.base = show.map(|show| Engine::starting_at(show, seed, first));
        self.is_in_step = self.history.base.is_some();
    }

    fn run(&mut self, link: Link, record: &Record, news: &mut Vec<Followed>) {
        let Some(engine) = &mut self.history.base else { return };
        let first = engine.next_tick();
        let differing = || {
            std::iter::from_fn(|| next_tick(engine, &record.entry, Tick(u64::MAX)))
                .find_map(|(output, agrees)| (!agrees).then_some(output.tick))
        };
        if let Some(tick) = catch_unwind(AssertUnwindSafe(differing)).unwrap_or(Some(first)) {
            self.is_in_step = false;
            news.push(Followed::Diverged(tick));
        } else if record.snapshot {
            let (ledger, show) = (self.history.ledger.clone(), engine.show().clone());
            let job = CheckpointJob { after: link, ledger, show, snapshot: engine.snapshot() };
            self.taken = Some(Box::new(job));
        }
    }

    /// A hash is recorded once its checkpoint is stored, so this is also the moment to fetch one.
    fn compare(&mut self, of: Sequence, hash: Checksum, news: &mut Vec<Followed>) {
        match self.taken.take_if(|job| job.after.sequence == of) {
            Some(job) if Checksum(job.snapshot.hash()) == hash => {
                news.push(Followed::Verified(job));
            }
            Some(job) => {
                self.is_in_step = false;
                news.push(Followed::Diverged(job.ledger.next_tick));
            }
            None => {}
        }
        if self.engine().is_none() {
            (self.is_in_step, self.turn) = (false, Turn::Reopen);
        }
    }

    fn remember(&mut self, link: Link, record: Record, size: usize) {
        let (records, newest) = (&mut self.history.records, record.time);
        records.push((link, record));
        self.sizes.push_back(size);
        if records.len().is_multiple_of(TRIM_EVERY) {
            let sizes = self.sizes.iter().rev().chain(std::iter::repeat(&0));
            let mut bytes = 0;
            let recent = records.iter().rev().zip(sizes).take_while(|&((_, record), size)| {
                let has_room = bytes <= HISTORY_BYTES;
                bytes += size;
                has_room && newest.since(record.time) <= HISTORY_AGE
            });
            let kept = recent.count();
            records.drain(..records.len() - kept);
            self.sizes.drain(..self.sizes.len().saturating_sub(kept));
        }
    }
}
