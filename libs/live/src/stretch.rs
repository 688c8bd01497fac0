//! A stretch of a journal, as a test.

use std::ops::ControlFlow;

use dramaturg_engine::testing::Recording;
use dramaturg_engine::{Input, Tick};
use dramaturg_journal::{Archive, Entry};

use crate::{ReplayError, Step, replay};

#[derive(Debug, thiserror::Error)]
pub enum StretchError {
    #[error(transparent)]
    Replay(#[from] ReplayError),
    #[error("a test cannot reach across tick {0}, where {1}")]
    Broken(Tick, &'static str),
}

/// The file of tests for the ticks from `first` up to `end`, and the first and the last that it has.
/// With no `first`, it is for as many as ran with no break before `end`. `each` hears of all that
/// the replay comes across.
pub fn stretch_as_test(
    archive: &dyn Archive,
    (first, end): (Option<Tick>, Tick),
    each: &mut dyn FnMut(&Step),
) -> Result<(String, [Tick; 2]), StretchError> {
    let mut taker = Taker::default();
    let engine = replay(archive, (first.unwrap_or_default(), end), &mut |step| {
        each(&step);
        taker.take(step);
        match first.and(taker.broken) {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        }
    })?;
    match (taker.recording.filter(|it| it.first() < engine.next_tick()), taker.broken) {
        (Some(recording), broken) if first.and(broken).is_none() => {
            let ends = [recording.first(), Tick(engine.next_tick().0 - 1)];
            Ok((recording.finish(&engine), ends))
        }
        (_, Some((tick, why))) => Err(StretchError::Broken(tick, why)),
        _ => Err(ReplayError::Empty.into()),
    }
}

#[derive(Default)]
struct Taker {
    recording: Option<Recording>,
    /// Where a recording was last given up, and why.
    broken: Option<(Tick, &'static str)>,
    /// Of a fresh start that has yet to run a tick.
    seed: Option<u64>,
    /// Those of the record that is being run.
    inputs: Option<(Tick, Vec<Input>)>,
}

impl Taker {
    fn give_up(&mut self, tick: Tick, why: &'static str) {
        if self.recording.take().is_some_and(|recording| recording.first() < tick) {
            self.broken = Some((tick, why));
        }
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Start(seed) => self.seed = Some(seed),
            Step::Jump(tick) => self.give_up(tick, "the journal has a gap"),
            Step::Ahead(engine, entry) => {
                let seed = self.seed.take();
                if seed.is_some() {
                    self.give_up(engine.next_tick(), "the show started afresh");
                }
                self.recording.get_or_insert_with(|| Recording::begin(engine, seed));
                if let Entry::Tick(tick) = entry {
                    self.inputs = Some((tick.number, tick.inputs.clone()));
                }
            }
            Step::Tick(output) => {
                let given = self.inputs.take_if(|(tick, _)| *tick == output.tick);
                let inputs = given.map(|(_, inputs)| inputs).unwrap_or_default();
                if inputs.iter().any(|input| matches!(input, Input::Reload(_))) {
                    self.give_up(output.tick, "the show was edited");
                } else if let Some(recording) = &mut self.recording {
                    recording.add(&inputs, output);
                }
            }
            Step::Damage(_) | Step::Semantics(_) => {}
        }
    }
}
