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
    Resumed { tick: Tick, down: Duration },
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
        let down = clock().wall.since(history.ledger.time);
        let engine = match why_not_resume(&history.ledger, down, &options) {
            Some(why) => Err(why),
            None => catch_unwind(AssertUnwindSafe(|| catch_up(&mut history, &mut show_of)))
                .unwrap_or_default()
                .ok_or(Afresh::Unusable),
        };

        let next_tick = match &engine {
            Ok((engine, _)) => engine.next_tick(),
            Err(_) => first_fresh_tick(&history, &show),
        };
        let mut damage = history.damage.clone();
        damage.extend(lost_shows.pop());
        let opening = Opening {
            start: match engine {
                Ok(_) => Start::Resumed { tick: next_tick, down },
                Err(why) => Start::Afresh(why),
            },
            show: stored,
            keepsakes: Keepsakes::recover(archive, &history, next_tick),
            damage,
            stranded: history.stranded,
            diverged: engine.as_ref().ok().and_then(|&(_, diverged)| diverged),
        };

        let epoch = Epoch(history.last_epoch.0 + 1);
        let head = Link { sequence: history.last_sequence, ..history.head.unwrap_or_default() };
        let History { ledger, records, .. } = history;
        // Recovery can take seconds, which must not count against the first write or the clients.
        let now = clock();
        let live = match engine {
            Ok((engine, _)) => {
                let mut live = Live::new(show, engine, (epoch, head, ledger), options, now);
                live.begin_resumed(now, records);
                live
            }
            Err(_) => {
                let engine = Engine::starting_at(show.clone(), options.seed, next_tick);
                let mut live = Live::new(show, engine, (epoch, head, ledger), options, now);
                live.begin_afresh(now);
                live
            }
        };
        Ok((live, opening))
    }
}

fn why_not_resume(ledger: &Ledger, down: Duration, options: &Options) -> Option<Afresh> {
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
    Some((engine.filter(|engine| !engine.is_stopped())?, diverged))
}

/// After a crash, poses may have named ticks that the journal had not reached.
fn first_fresh_tick(history: &History<Engine>, show: &Show) -> Tick {
    let unrecorded = if history.ledger.running { crate::tick::unrecorded_ticks(show) } else { 0 };
    Tick(history.ledger.next_tick.0 + unrecorded).max(history.store.next_tick)
}
