//! `--from`: a rehearsal that starts in the middle of the show.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use dramaturg_engine::testing::Suite;
use dramaturg_engine::{Engine, Show, Snapshot, Tick, did_you_mean};
use dramaturg_journal::UnixMs;
use dramaturg_live::{ReplayError, preset, replay};
use dramaturg_story::{Config, Folder, Level, StartError};

use crate::failure::Failure;
use crate::load;

/// Within the show's journal, whose records, persistent variables and tables it must not touch.
const OWN_JOURNAL: &str = "rehearsal";

/// Gives the run a journal of its own, which has it go on from `place`.
pub fn prepare(
    place: &str,
    (show, path): (&Arc<Show>, &Path),
    config: &mut Config,
) -> Result<(), Failure> {
    if let Level::Replicated { .. } = config.level {
        return Err(Failure::bad_input(
            "--from is for rehearsal, so its journal is not replicated",
        ));
    }
    let snapshot = match place.trim().parse() {
        Ok(tick) => after_tick(Tick(tick), &config.journal)?,
        Err(_) => at_checkpoint(place.trim(), path)?,
    };
    let engine = Engine::restore(show.clone(), &snapshot).map_err(Failure::bad_input)?;
    if engine.is_stopped() {
        return Err(Failure::bad_input(format!("the show has stopped by {place}")));
    }
    let journal = config.journal.join(OWN_JOURNAL);
    let files = preset(&engine, UnixMs(jiff::Timestamp::now().as_millisecond()));
    Folder::replace(&journal, &files).map_err(|error| match error.kind() {
        io::ErrorKind::WouldBlock => Failure::bad_input(StartError::JournalInUse(journal.clone())),
        _ => Failure::bad_input(StartError::Journal(journal.clone(), error)),
    })?;
    (config.journal, config.live.resume_within) = (journal, Duration::MAX);
    Ok(())
}

fn after_tick(tick: Tick, journal: &Path) -> Result<Snapshot, Failure> {
    let end = Tick(tick.0.saturating_add(1));
    let replayed = replay(&crate::replay::open(journal)?, (tick, end), &mut |step| {
        crate::replay::warn(&step);
        ControlFlow::Continue(())
    });
    match replayed {
        Ok(engine) if engine.next_tick() == end => Ok(engine.snapshot()),
        Ok(_) | Err(ReplayError::Empty) => {
            Err(Failure::bad_input(format!("the journal {} has no tick {tick}", journal.display())))
        }
        Err(error) => Err(crate::replay::failure(journal, error)),
    }
}

fn at_checkpoint(name: &str, show: &Path) -> Result<Snapshot, Failure> {
    let folder = load::Folder::of(show)?;
    let (suite, report) = Suite::compile(&folder, &folder.main, &folder.tests());
    let Some(suite) = suite else { return load::reported(&report).and(Err(Failure::NOT_LOADED)) };
    match suite.reach(name) {
        Some(Ok(snapshot)) => Ok(snapshot),
        Some(Err(report)) => {
            let _ = load::reported(&report);
            Err(Failure::bad_input(format!("the test fails before its checkpoint {name}")))
        }
        None => {
            let known = suite.checkpoints().collect::<Vec<_>>().join(", ");
            let hint = did_you_mean(name, suite.checkpoints()).unwrap_or_else(|| match &*known {
                "" => format!("put <checkpoint name=\"{name}\"/> in a test that gets there"),
                _ => format!("the tests have {known}"),
            });
            Err(Failure::bad_input(format!("no checkpoint named {name}; {hint}")))
        }
    }
}
