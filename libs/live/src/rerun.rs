//! Runs recorded ticks again, for a recovery or a replay.

use std::sync::Arc;

use dramaturg_engine::{Engine, Output, Show, Snapshot, Tick, lines};
use dramaturg_journal::{
    Archive, Checkpoint, Checksum, Damage, Entry, FormatError, Name, ShowHash, StoredShow,
};

/// The checksum of what `sim` prints for a tick, if it prints anything.
pub(crate) fn checksum_of_lines(output: &Output) -> Option<Checksum> {
    let mut bytes = Vec::new();
    lines::write_output(&mut bytes, output).expect("memory takes any write");
    (!bytes.is_empty()).then(|| Checksum::of(&bytes))
}

/// Runs the next of the ticks that `entry` accounts for, if one is left before `end`. Gives its
/// output, and whether that is the one that was recorded.
pub(crate) fn next_tick(engine: &mut Engine, entry: &Entry, end: Tick) -> Option<(Output, bool)> {
    let (idle_until, recorded) = match entry {
        Entry::Tick(tick) => (tick.number, Some(tick)),
        Entry::Idle { next, .. } => (*next, None),
        _ => return None,
    };
    if engine.is_stopped() {
        return None;
    }
    if engine.next_tick() < idle_until.min(end) {
        engine.skip_idle(idle_until.min(end));
    }
    let tick = engine.next_tick();
    let recorded = recorded.filter(|recorded| recorded.number == tick);
    if tick >= end || (tick >= idle_until && recorded.is_none()) {
        return None;
    }
    let output = engine.tick(recorded.map_or(&[], |recorded| &recorded.inputs));
    let expected = recorded.map_or((None, false), |recorded| (recorded.lines, recorded.stopped));
    let agrees = (checksum_of_lines(&output), output.stopped) == expected;
    Some((output, agrees))
}

pub(crate) fn compile(archive: &dyn Archive, hash: ShowHash) -> Result<Arc<Show>, Damage> {
    let bundle = StoredShow::load(archive, hash)?;
    let error = FormatError::unreadable("this release does not compile it");
    let damage = Damage { name: Name::Show(hash), line: None, error };
    Show::compile(&bundle, &bundle.main).show.ok_or(damage)
}

pub(crate) fn restore(checkpoint: &Checkpoint, show: Arc<Show>) -> Result<Engine, Damage> {
    Snapshot::from_bytes(&checkpoint.snapshot)
        .and_then(|snapshot| Engine::restore(show, &snapshot))
        .map_err(FormatError::unreadable)
        .map_err(|error| Damage { name: checkpoint.name(), line: None, error })
}
