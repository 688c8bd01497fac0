//! Plays a journal again, and checks it against what was recorded.

use std::ops::ControlFlow;

use dramaturg_engine::{Engine, Output, SEMANTICS_VERSION, Tick};
use dramaturg_journal::{
    Archive, Checkpoint, Checksum, Damage, Entry, Fresh, Link, Name, Record, Records, Sequence,
};

use crate::preset::PRESET;
use crate::rerun::{compile, next_tick, restore};

/// Something that a replay comes across.
pub enum Step<'a> {
    Tick(&'a Output),
    /// Passed over.
    Damage(&'a Damage),
    /// The ticks before this one are not in the journal, so it goes on from a checkpoint.
    Jump(Tick),
    /// What follows was recorded under another version of the engine's semantics, and may differ.
    Semantics(u32),
    /// A fresh start, with this seed.
    Start(u64),
    /// A record that is about to be run, from where the engine is.
    Ahead(&'a Engine, &'a Entry),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    #[error("tick {0} differs from the recorded run")]
    Output(Tick),
    #[error("the state before tick {0} differs from the recorded run")]
    State(Tick),
    #[error("the journal has no tick to replay")]
    Empty,
}

/// Runs the ticks before `end`, from the last checkpoint that is not after `start` or else from
/// the beginning, until `each` breaks off. Returns the engine as that leaves it.
pub fn replay(
    archive: &dyn Archive,
    ticks: (Tick, Tick),
    each: &mut dyn FnMut(Step<'_>) -> ControlFlow<()>,
) -> Result<Engine, ReplayError> {
    play(archive, ticks, false, each)
}

/// The same for a whole journal, with each tick's signals and their causes.
pub fn replay_with_signals(
    archive: &dyn Archive,
    each: &mut dyn FnMut(Step<'_>) -> ControlFlow<()>,
) -> Result<Engine, ReplayError> {
    play(archive, (Tick(0), Tick(u64::MAX)), true, each)
}

fn play(
    archive: &dyn Archive,
    (start, end): (Tick, Tick),
    observes: bool,
    each: &mut dyn FnMut(Step<'_>) -> ControlFlow<()>,
) -> Result<Engine, ReplayError> {
    let mut checkpoints = archive.names();
    checkpoints.retain(|name| matches!(name, Name::Checkpoint(..)));
    let is_early = |&name: &Name| {
        Checkpoint::load(archive, name).is_ok_and(|loaded| loaded.ledger.next_tick <= start)
    };
    let early = if start == Tick(0) { 0 } else { checkpoints.partition_point(is_early) };
    let skipped = checkpoints[..early].last().and_then(|name| name.sequence()).unwrap_or_default();

    let mut player = Player {
        archive,
        each,
        checkpoints,
        start,
        end,
        observes,
        head: None,
        engine: None,
        taken: None,
        fresh: None,
    };
    for item in Records::around(archive, skipped) {
        let flow = match item {
            Ok((link, _)) if link.sequence <= skipped => ControlFlow::Continue(()),
            Ok((link, record)) => player.play(link, &record),
            Err(damage) => player.tell(Step::Damage(&damage)),
        };
        if let ControlFlow::Break(result) = flow {
            result?;
            break;
        }
    }
    player.engine.ok_or(ReplayError::Empty)
}

/// About how many ticks a replay has to go through, from the journal's last segment alone.
pub fn recorded_ticks(archive: &dyn Archive) -> u64 {
    let reached = |(_, record): (Link, Record)| match record.entry {
        Entry::Tick(tick) => Some(tick.number.0.saturating_add(1)),
        Entry::Idle { next, .. } => Some(next.0),
        Entry::Begin { fresh, .. } => fresh.map(|fresh| fresh.first.0),
        Entry::Hash { .. } | Entry::Death { .. } => None,
    };
    Records::around(archive, Sequence(u64::MAX)).flatten().filter_map(reached).max().unwrap_or(0)
}

struct Player<'a> {
    archive: &'a dyn Archive,
    each: &'a mut dyn FnMut(Step<'_>) -> ControlFlow<()>,
    /// Those that have not been passed.
    checkpoints: Vec<Name>,
    start: Tick,
    end: Tick,
    observes: bool,
    head: Option<Link>,
    engine: Option<Engine>,
    /// After which record the live run last took a snapshot, and the tick and the hash here.
    taken: Option<(Sequence, Tick, Checksum)>,
    /// A fresh start that has yet to run a tick. One that only waited leaves no state to show, and
    /// its show is not kept.
    fresh: Option<Fresh>,
}

type Flow = ControlFlow<Result<(), ReplayError>>;

impl Player<'_> {
    fn tell(&mut self, step: Step<'_>) -> Flow {
        (self.each)(step).map_break(Ok)
    }

    fn play(&mut self, link: Link, record: &Record) -> Flow {
        if let Some(Fresh { show, seed, first }) = self.fresh.take()
            && !matches!(record.entry, Entry::Begin { fresh: Some(_), .. })
        {
            match compile(self.archive, show) {
                Ok(show) => {
                    self.engine = Some(Engine::starting_at(show, seed, first));
                    if first >= self.start {
                        self.tell(Step::Start(seed))?;
                    }
                }
                Err(damage) => {
                    self.head = None;
                    self.tell(Step::Damage(&damage))?;
                }
            }
        }
        let passed = self.checkpoints.partition_point(|name| name.sequence() < Some(link.sequence));
        let nearest = self.checkpoints.drain(..passed).next_back();
        if let Some(name) = nearest.filter(|_| !record.follows(self.head)) {
            self.jump(name, record)?;
        }
        if !record.follows(self.head) {
            return ControlFlow::Continue(());
        }
        self.head = Some(link);
        match record.entry {
            Entry::Begin { semantics, fresh } => self.begin(semantics, fresh),
            Entry::Hash { of, hash } => match self.taken {
                Some((after, tick, ours)) if after == of && ours != hash => {
                    ControlFlow::Break(Err(ReplayError::State(tick)))
                }
                _ => ControlFlow::Continue(()),
            },
            _ => self.run(link, record),
        }
    }

    fn jump(&mut self, name: Name, to: &Record) -> Flow {
        let restored = Checkpoint::load(self.archive, name).and_then(|checkpoint| {
            Ok((restore(&checkpoint, compile(self.archive, checkpoint.show)?)?, checkpoint))
        });
        match restored {
            Ok((_, checkpoint)) if !to.follows(Some(checkpoint.after)) => ControlFlow::Continue(()),
            Ok((engine, _)) if engine.next_tick() > self.end => ControlFlow::Break(Ok(())),
            Ok((engine, checkpoint)) => {
                let tick = engine.next_tick();
                (self.head, self.engine) = (Some(checkpoint.after), Some(engine));
                if tick > self.start && checkpoint.ledger.epoch != PRESET {
                    self.tell(Step::Jump(tick))?;
                }
                self.begin(checkpoint.ledger.semantics, None)
            }
            Err(damage) => self.tell(Step::Damage(&damage)),
        }
    }

    fn begin(&mut self, semantics: u32, fresh: Option<Fresh>) -> Flow {
        if fresh.is_some_and(|fresh| fresh.first >= self.end) {
            return ControlFlow::Break(Ok(()));
        }
        self.fresh = fresh;
        match semantics {
            SEMANTICS_VERSION => ControlFlow::Continue(()),
            other => self.tell(Step::Semantics(other)),
        }
    }

    fn run(&mut self, link: Link, record: &Record) -> Flow {
        let Some(engine) = &mut self.engine else { return ControlFlow::Continue(()) };
        engine.observe_signals(self.observes);
        while let Some((output, agrees)) =
            next_tick(engine, &record.entry, self.start.min(self.end))
        {
            if !agrees {
                return ControlFlow::Break(Err(ReplayError::Output(output.tick)));
            }
        }
        if (self.start..self.end).contains(&engine.next_tick()) {
            (self.each)(Step::Ahead(engine, &record.entry)).map_break(Ok)?;
        }
        while let Some((output, agrees)) = next_tick(engine, &record.entry, self.end) {
            if !agrees {
                return ControlFlow::Break(Err(ReplayError::Output(output.tick)));
            }
            (self.each)(Step::Tick(&output)).map_break(Ok)?;
        }
        if engine.next_tick() >= self.end {
            return ControlFlow::Break(Ok(()));
        }
        if record.snapshot {
            let hash = Checksum(engine.snapshot().hash());
            self.taken = Some((link.sequence, engine.next_tick(), hash));
        }
        ControlFlow::Continue(())
    }
}
