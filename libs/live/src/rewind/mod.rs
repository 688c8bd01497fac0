//! The state at any tick of a journal, again and again, as for someone who drags a timeline.
//!
//! A seek runs the recorded ticks from the nearest state that is not after its goal: a checkpoint,
//! where the last seek ended, or a bookmark that an earlier one left on its way.

mod shelf;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use dramaturg_engine::{Command, Engine, Event, Output, Show, Snapshot, Tick};
use dramaturg_journal::{Checkpoint, Damage, Entry, Link, Name, Record, TickEntry, UnixMs};

pub use self::shelf::Growing;
use self::shelf::{Segment, Shelf};
use crate::rerun::{next_tick, restore};

/// A snapshot costs about as much as ten or twenty ticks.
const BOOKMARK_EVERY: u32 = 120;

/// How many bookmarks are kept, and how many agents in all of them, at about 200 bytes each.
const MAX_BOOKMARKS: usize = 512;
const MAX_BOOKMARKED_AGENTS: usize = 400_000;

/// Of the lines that are not commands, which the journal does not have: how many ticks' are
/// remembered, and how many of one tick's.
const MAX_NOTED_TICKS: usize = 2000;
const MAX_NOTES_EACH: usize = 100;

#[derive(Debug, thiserror::Error)]
pub enum SeekError {
    #[error("the journal does not have that tick")]
    NotKept,
    #[error("{0}")]
    Damaged(Damage),
    #[error("cannot read the journal: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("nobody is waiting for it")]
    Abandoned,
}

/// Where a seek has ended.
pub struct Reached<'a> {
    /// It is short of the goal if the journal is.
    pub engine: &'a Engine,
    pub time: UnixMs,
    /// The first tick on the way that came out otherwise than it was recorded.
    pub diverged: Option<Tick>,
}

/// A tick that is being run again with its signals observed.
pub struct Watched<'a> {
    pub show: &'a Arc<Show>,
    pub output: &'a Output,
    /// It has none if it had no inputs and no lines.
    pub entry: Option<&'a TickEntry>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// The last record that has been run to its end.
    head: Option<Link>,
    time: UnixMs,
    diverged: Option<Tick>,
}

struct Bookmark {
    place: Place,
    show: Arc<Show>,
    snapshot: Snapshot,
    agents: usize,
}

type Watcher<'a> = Option<&'a mut dyn FnMut(Watched<'_>)>;

/// It serves one journal, for as long as one process writes that.
#[derive(Default)]
pub struct Rewind {
    shelf: Shelf,
    engine: Option<Engine>,
    place: Place,
    bookmarks: BTreeMap<Tick, Bookmark>,
    since_bookmark: u32,
    notes: BTreeMap<Tick, Vec<Event>>,
}

fn of_kind(names: &[Name], is_it: fn(&Name) -> bool) -> Vec<Name> {
    names.iter().copied().filter(is_it).collect()
}

fn checkpoints(names: &[Name]) -> Vec<Name> {
    of_kind(names, |name| matches!(name, Name::Checkpoint(..)))
}

impl Rewind {
    /// The earliest goal that a seek can reach.
    pub fn earliest(&mut self, journal: &dyn Growing) -> Option<Tick> {
        checkpoints(&journal.names()).into_iter().find_map(|name| self.shelf.date(journal, name))
    }

    /// Goes to the state just before `end`. If `stop` says so it gives up, and the work that it has
    /// done is not lost.
    pub fn seek(
        &mut self,
        journal: &dyn Growing,
        end: Tick,
        stop: &dyn Fn() -> bool,
    ) -> Result<Reached<'_>, SeekError> {
        let names = journal.names();
        self.start_near(journal, &names, end)?;
        self.run(journal, &names, end, stop, None)?;
        let Place { time, diverged, .. } = self.place;
        Ok(Reached { engine: self.engine.as_ref().ok_or(SeekError::NotKept)?, time, diverged })
    }

    /// Shows `each` those of these ticks that did anything, or may have.
    pub fn watch(
        &mut self,
        journal: &dyn Growing,
        ticks: Range<Tick>,
        stop: &dyn Fn() -> bool,
        each: &mut dyn FnMut(Watched<'_>),
    ) -> Result<(), SeekError> {
        let names = journal.names();
        self.start_near(journal, &names, ticks.start)?;
        self.run(journal, &names, ticks.start, stop, None)?;
        self.run(journal, &names, ticks.end, stop, Some(each))
    }

    /// The commands that led up to where the last seek ended, the latest first, as far back as they
    /// are at hand.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        let end = self.engine.as_ref().map_or(Tick(0), Engine::next_tick);
        let records = self.shelf.segments.back().into_iter().flat_map(|it| it.records.iter().rev());
        let ticks = records.filter_map(move |(_, record)| match &record.entry {
            Entry::Tick(tick) if tick.number < end => Some(tick),
            _ => None,
        });
        ticks.flat_map(|tick| tick.commands.iter().rev())
    }

    /// The same for all other lines, of the ticks that seeks have passed through.
    pub fn notes(&self) -> impl Iterator<Item = (Tick, &Event)> {
        let end = self.engine.as_ref().map_or(Tick(0), Engine::next_tick);
        let ticks = self.notes.range(..end).rev();
        ticks.flat_map(|(&tick, events)| events.iter().rev().map(move |event| (tick, event)))
    }

    fn start_near(
        &mut self,
        journal: &dyn Growing,
        names: &[Name],
        end: Tick,
    ) -> Result<(), SeekError> {
        let here = self.engine.as_ref().map(Engine::next_tick).filter(|&tick| tick <= end);
        let bookmark = self.bookmarks.range(..=end).next_back();
        let marked = bookmark.map(|(&tick, _)| tick);
        match (self.shelf.nearest(journal, checkpoints(names), end), bookmark) {
            (Some((tick, name)), _) if Some(tick) > here.max(marked) => {
                let checkpoint = Checkpoint::load(journal, name).map_err(SeekError::Damaged)?;
                let show = self.shelf.show(journal, checkpoint.show);
                let engine = show.and_then(|show| restore(&checkpoint, show));
                self.engine = Some(engine.map_err(SeekError::Damaged)?);
                let (head, time) = (Some(checkpoint.after), checkpoint.ledger.time);
                self.place = Place { head, time, diverged: None };
                self.bookmark();
            }
            (_, Some((_, Bookmark { place, show, snapshot, .. }))) if marked > here => {
                self.engine = Engine::restore(show.clone(), snapshot).ok();
                (self.place, self.since_bookmark) = (*place, 0);
            }
            _ if here.is_some() => {}
            // The first tick of all is before the first checkpoint.
            _ => (self.engine, self.place) = (None, Place::default()),
        }
        Ok(())
    }

    fn run(
        &mut self,
        journal: &dyn Growing,
        names: &[Name],
        end: Tick,
        stop: &dyn Fn() -> bool,
        mut watcher: Watcher,
    ) -> Result<(), SeekError> {
        let segments = of_kind(names, |name| matches!(name, Name::Segment(_)));
        let after = self.place.head.map(|head| head.sequence);
        let first = segments.partition_point(|name| name.sequence() <= after).saturating_sub(1);
        for &name in &segments[first..] {
            let mut segment = self.shelf.take(name);
            let flow = self.run_segment(journal, &mut segment, end, stop, &mut watcher);
            self.shelf.put_back(segment);
            if flow?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn run_segment(
        &mut self,
        journal: &dyn Growing,
        segment: &mut Segment,
        end: Tick,
        stop: &dyn Fn() -> bool,
        watcher: &mut Watcher,
    ) -> Result<ControlFlow<()>, SeekError> {
        let mut next = 0;
        loop {
            let after = self.place.head.map(|head| head.sequence);
            let passed = segment.records.partition_point(|(link, _)| Some(link.sequence) <= after);
            for (link, record) in &segment.records[next.max(passed)..] {
                if self.play(journal, (*link, record), end, stop, watcher)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            next = segment.records.len();
            if next > 0 && self.has_reached(end) {
                return Ok(ControlFlow::Break(()));
            } else if !segment.read_on(journal)? {
                return Ok(ControlFlow::Continue(()));
            }
        }
    }

    fn has_reached(&self, end: Tick) -> bool {
        self.engine.as_ref().is_some_and(|engine| engine.next_tick() >= end)
    }

    fn play(
        &mut self,
        journal: &dyn Growing,
        (link, record): (Link, &Record),
        end: Tick,
        stop: &dyn Fn() -> bool,
        watcher: &mut Watcher,
    ) -> Result<ControlFlow<()>, SeekError> {
        let (reached, entry) = match &record.entry {
            Entry::Tick(tick) => (tick.number, Some(tick)),
            Entry::Idle { next, .. } => (*next, None),
            Entry::Begin { fresh: Some(fresh), .. } => (fresh.first, None),
            _ => (Tick(0), None),
        };
        let is_linked = record.follows(self.place.head);
        let goes_on = is_linked && self.engine.is_some();
        if self.has_reached(end) || (reached > end && !goes_on) {
            return Ok(ControlFlow::Break(()));
        } else if !is_linked {
            return Ok(ControlFlow::Continue(()));
        }
        self.place.time = record.time;
        if let Entry::Begin { fresh: Some(fresh), .. } = record.entry {
            if fresh.first > end {
                return Ok(ControlFlow::Break(()));
            }
            // A start that only waited has left no show behind.
            let show = self.shelf.show(journal, fresh.show).ok();
            self.engine = show.map(|show| Engine::starting_at(show, fresh.seed, fresh.first));
        }
        while let Some(engine) = &mut self.engine {
            if stop() {
                return Err(SeekError::Abandoned);
            }
            engine.observe_signals(watcher.is_some());
            let Some((output, agrees)) = next_tick(engine, &record.entry, end) else { break };
            if let Some(watcher) = watcher {
                let entry = entry.filter(|entry| entry.number == output.tick);
                watcher(Watched { show: engine.show(), output: &output, entry });
            }
            self.place.diverged = self.place.diverged.or((!agrees).then_some(output.tick));
            self.passed(output, end);
        }
        if self.has_reached(end) {
            return Ok(ControlFlow::Break(()));
        }
        self.place.head = Some(link);
        Ok(ControlFlow::Continue(()))
    }

    fn passed(&mut self, Output { tick, mut events, .. }: Output, end: Tick) {
        events.retain(|event| !matches!(event, Event::Command(_)));
        if !events.is_empty() {
            events.truncate(MAX_NOTES_EACH);
            events.shrink_to_fit();
            self.notes.insert(tick, events);
        }
        if self.notes.len() > MAX_NOTED_TICKS {
            drop_furthest(&mut self.notes, end);
        }
        self.since_bookmark += 1;
        if self.since_bookmark >= BOOKMARK_EVERY {
            self.bookmark();
        }
    }

    fn bookmark(&mut self) {
        let Some(engine) = &self.engine else { return };
        let (tick, agents) = (engine.next_tick(), engine.view().living().len());
        let (show, snapshot) = (engine.show().clone(), engine.snapshot());
        self.bookmarks.insert(tick, Bookmark { place: self.place, show, snapshot, agents });
        self.since_bookmark = 0;
        while self.bookmarks.len() > MAX_BOOKMARKS
            || self.bookmarks.values().map(|it| it.agents).sum::<usize>() > MAX_BOOKMARKED_AGENTS
        {
            drop_furthest(&mut self.bookmarks, tick);
        }
    }
}

fn drop_furthest<T>(map: &mut BTreeMap<Tick, T>, from: Tick) {
    let ends = [map.first_key_value(), map.last_key_value()].into_iter().flatten();
    if let Some(tick) = ends.map(|(&tick, _)| tick).max_by_key(|tick| tick.0.abs_diff(from.0)) {
        map.remove(&tick);
    }
}
