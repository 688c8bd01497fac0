//! How a run begins: where the last one left off, or afresh.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use dramaturg_engine::{Engine, Show, Tick};
use dramaturg_journal::{
    Archive, Damage, Entry, Epoch, History, Ledger, Link, NewerFormat, ShowHash, StoredShow,
    recover,
};

use crate::control::REGROUP;
use crate::rerun::{compile, next_tick, restore};
use crate::{Keepsakes, Live, Now, Options};

/// What was found in the journal, and what was made of it.
pub struct Opening {
    pub start: Start,
    /// To be stored before the first append.
    pub show: StoredShow,
    pub keepsakes: Keepsakes,
    pub damage: Vec<Damage>,
    /// Sound records that had to be dropped, because they come after damage.
    pub stranded: usize,
    /// The first tick that came out otherwise than it was recorded, as it may after an upgrade.
    pub diverged: Option<Tick>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Resumed {
        tick: Tick,
        down: Duration,
    },
    /// From a state that was made for it, and not one that it left.
    Preset(Tick),
    Afresh(Afresh),
}

/// Why a run does not go on from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Afresh {
    NotRunning,
    DownTooLong(Duration),
    DiedTwice(Tick),
    Unusable,
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Start::Resumed { tick, down } => {
                write!(f, "resuming at tick {tick}, after {:.1} s down", down.as_secs_f64())
            }
            Start::Preset(tick) => write!(f, "rehearsing from tick {tick}"),
            Start::Afresh(Afresh::NotRunning) => write!(f, "starting afresh"),
            Start::Afresh(Afresh::DownTooLong(down)) => {
                write!(f, "starting afresh: {} s down is too long to resume", down.as_secs())
            }
            Start::Afresh(Afresh::DiedTwice(tick)) => {
                write!(f, "starting afresh: the engine has died twice in tick {tick}")
            }
            Start::Afresh(Afresh::Unusable) => {
                write!(f, "starting afresh: the journal has no state that can be resumed")
            }
        }
    }
}

impl Live {
    /// Opens a new epoch after whatever `archive` holds.
    pub fn open(
        show: Arc<Show>,
        archive: &dyn Archive,
        options: Options,
        clock: impl Fn() -> Now,
    ) -> Result<(Live, Opening), NewerFormat> {
        let start_of = |history: &History<Engine>| {
            let down = clock().wall.since(history.ledger.time);
            why_not_resume(&history.ledger, down, &options).map_or(Ok(down), Err)
        };
        let (history, opening) = survey(&show, archive, start_of)?;
        // Recovery can take seconds, which must not count against the first write or the clients.
        let now = clock();
        let down = now.wall.since(history.ledger.time);
        Ok((Live::succeed(show, history, options, now, (down, REGROUP)), opening))
    }

    /// Goes on from the end of `history` if that has an engine, and otherwise starts afresh.
    pub(crate) fn succeed(
        show: Arc<Show>,
        history: History<Engine>,
        options: Options,
        now: Now,
        waits: (Duration, Duration),
    ) -> Live {
        let epoch = Epoch(history.last_epoch.0 + 1);
        let head = Link { sequence: history.last_sequence, ..history.head.unwrap_or_default() };
        let first = first_fresh_tick(&history, &show);
        let History { base, ledger, records, .. } = history;
        let resumes = base.is_some();
        let engine = base.unwrap_or_else(|| Engine::starting_at(show.clone(), options.seed, first));
        let mut live = Live::new(show, engine, (epoch, head, ledger), options, now);
        match resumes {
            true => live.begin_resumed(now, records, waits),
            false => live.begin_afresh(now),
        }
        live
    }
}

/// Reads a journal. If `start_of` gives the time that it has been down, and no reason to start
/// afresh, the history's base is the engine as the last record left it; otherwise there is none.
pub(crate) fn survey(
    show: &Arc<Show>,
    archive: &dyn Archive,
    start_of: impl FnOnce(&History<Engine>) -> Result<Duration, Afresh>,
) -> Result<(History<Engine>, Opening), NewerFormat> {
    let stored = StoredShow::new(show.bundle());
    let mut lost_shows = Vec::new();
    // Snapshots are keyed by names, so the show at hand can stand in for one that is lost.
    let mut show_of = |hash: ShowHash| match hash == stored.hash {
        true => show.clone(),
        false => compile(archive, hash).unwrap_or_else(|damage| {
            lost_shows.push(damage);
            show.clone()
        }),
    };
    let mut history = recover(archive, |found| restore(found, show_of(found.show)))?;
    let caught_up = start_of(&history).and_then(|down| {
        let caught = catch_unwind(AssertUnwindSafe(|| catch_up(&mut history, &mut show_of)));
        Ok((down, caught.unwrap_or_default().ok_or(Afresh::Unusable)?))
    });
    let (start, next_tick, engine, diverged) = match caught_up {
        Ok((down, (engine, diverged))) => {
            let tick = engine.next_tick();
            let is_preset = history.ledger.epoch == crate::preset::PRESET;
            let start = if is_preset { Start::Preset(tick) } else { Start::Resumed { tick, down } };
            (start, tick, Some(engine), diverged)
        }
        Err(why) => (Start::Afresh(why), first_fresh_tick(&history, show), None, None),
    };
    history.base = engine;
    let mut damage = history.damage.clone();
    damage.extend(lost_shows.pop());
    let keepsakes = Keepsakes::recover(archive, &history, next_tick);
    let stranded = history.stranded;
    Ok((history, Opening { start, show: stored, keepsakes, damage, stranded, diverged }))
}

pub(crate) fn why_not_resume(ledger: &Ledger, down: Duration, options: &Options) -> Option<Afresh> {
    match ledger.deaths {
        _ if !ledger.running || ledger.stopping => Some(Afresh::NotRunning),
        Some((tick, 2..)) if tick >= ledger.next_tick => Some(Afresh::DiedTwice(tick)),
        _ if down >= options.resume_within => Some(Afresh::DownTooLong(down)),
        _ => None,
    }
}

/// Runs what came after the checkpoint. Gives the engine, and the first tick that differed.
fn catch_up(
    history: &mut History<Engine>,
    show_of: &mut dyn FnMut(ShowHash) -> Arc<Show>,
) -> Option<(Engine, Option<Tick>)> {
    let (mut engine, mut diverged) = (history.base.take(), None);
    let entries = || history.records[history.included..].iter().map(|(_, record)| &record.entry);
    let last_start = entries().rposition(|it| matches!(it, Entry::Begin { fresh: Some(_), .. }));
    for entry in entries().skip(last_start.unwrap_or(0)) {
        if let Entry::Begin { fresh: Some(fresh), .. } = entry {
            engine = Some(Engine::starting_at(show_of(fresh.show), fresh.seed, fresh.first));
        }
        while let Some((output, agrees)) = next_tick(engine.as_mut()?, entry, Tick(u64::MAX)) {
            diverged = diverged.or((!agrees).then_some(output.tick));
        }
    }
    let is_usable = |engine: &Engine| !(engine.is_stopped() && history.ledger.running);
    Some((engine.filter(is_usable)?, diverged))
}

/// After a crash, poses may have named ticks that the journal had not reached.
fn first_fresh_tick(history: &History<Engine>, show: &Show) -> Tick {
    let unrecorded = if history.ledger.running { crate::tick::unrecorded_ticks(show) } else { 0 };
    Tick(history.ledger.next_tick.0 + unrecorded).max(history.store.next_tick)
}
