//! A show's own tests: what an author writes beside the show, run in virtual time.

mod coverage;
mod happening;
mod invariant;
mod monkey;
mod read;
mod recording;
mod run;
mod shrink;

use std::sync::Arc;

use dramaturg_script::program::CodeId;
use dramaturg_source::{Diagnostic, Diagnostics, Files, Report, Span};
use dramaturg_world::{Input, Outcome, Snapshot, Tick};

pub use self::coverage::Coverage;
use self::happening::Pattern;
use self::invariant::Invariant;
pub use self::monkey::{Finding, Monkey};
pub use self::read::ELEMENTS;
pub use self::recording::Recording;
use crate::{Compiled, Prompt, Show};

/// The most virtual time that one test may take: ten years.
const LONGEST_TEST: f64 = 3.2e8;

/// The most steps that one test may take, with its repeats.
const MOST_STEPS: usize = 10_000_000;

/// A show, compiled together with its tests.
pub struct Suite {
    show: Arc<Show>,
    pub tests: Vec<Test>,
    /// Those that the author wrote; or else one that does what the tests do.
    pub monkeys: Vec<Monkey>,
    invariants: Vec<Invariant>,
}

pub struct Test {
    pub name: String,
    /// The path of its file.
    pub file: String,
    span: Span,
    start: Start,
    steps: Vec<Step>,
    /// The exceptions that it expects. Any other fails it.
    errors: Vec<Pattern>,
}

enum Start {
    /// With stand-ins for the clock, the clients and the services. Tick 0 runs before the first step.
    Rehearsed {
        seed: u64,
        start_ms: i64,
    },
    /// A recording's, which has only the inputs that it lists, and must have only those outputs.
    Fresh {
        seed: u64,
        first: Tick,
    },
    Restored(Box<Snapshot>),
}

struct Step {
    span: Span,
    action: Action,
}

enum Action {
    /// Runs one tick with these inputs.
    Give(Vec<Input>),
    /// Runs to the last of these, whose ticks count from now.
    Play(Vec<(Tick, Prompt)>),
    Wait(f64),
    /// Runs the ticks before this one.
    Approach(Tick),
    Checkpoint(String),
    /// Until the wall clock next shows this.
    WaitUntil(String),
    Expect {
        check: Check,
        after: f64,
        within: f64,
    },
    /// During some steps, or if there are none, for the rest of the block.
    Never {
        check: Check,
        during: Vec<Step>,
    },
    Repeat(u64, Vec<Step>),
    Answer(Answer),
}

enum Check {
    Happens(Pattern),
    /// A condition, and the values in it, each with its text.
    Holds {
        text: String,
        code: CodeId,
        readings: Vec<(String, CodeId)>,
    },
}

/// How some commands end, or some requests are answered.
struct Answer {
    to: Pattern,
    seconds: f64,
    outcome: Outcome,
}

impl Suite {
    /// Compiles a show, and the files of tests at `paths`. There is a suite unless the report has errors.
    pub fn compile(files: &dyn Files, main: &str, paths: &[String]) -> (Option<Suite>, Report) {
        let mut reader = read::Reader::new(paths);
        let Compiled { show, report } = Show::compile_with(files, main, &mut [&mut reader]);
        let read::Reader { tests, mut monkeys, invariants, .. } = reader;
        let suite = show.map(|show| {
            if monkeys.is_empty() {
                monkeys.push(Monkey::aping(&show, &tests));
            }
            Suite { show, tests, monkeys, invariants }
        });
        (suite, report)
    }

    pub fn show(&self) -> &Arc<Show> {
        &self.show
    }

    /// Runs a test. If it fails, the report has the step, and what happened instead.
    pub fn run(&self, test: &Test) -> Result<(), Report> {
        run::run(self, test, &test.steps).map(drop).map_err(|failed| self.report(failed.diagnostic))
    }

    /// The names of the tests' `<checkpoint>`s.
    pub fn checkpoints(&self) -> impl Iterator<Item = &str> + Clone {
        self.tests.iter().flat_map(|test| &test.steps).filter_map(Step::checkpoint)
    }

    /// Runs a test as far as a checkpoint, if there is one of that name, and gives the state there.
    pub fn reach(&self, checkpoint: &str) -> Option<Result<Snapshot, Report>> {
        self.tests.iter().find_map(|test| {
            let at = test.steps.iter().position(|step| step.checkpoint() == Some(checkpoint))?;
            let reached = run::run(self, test, &test.steps[..at]);
            Some(reached.map(|it| it.snapshot()).map_err(|failed| self.report(failed.diagnostic)))
        })
    }

    fn report(&self, failure: Diagnostic) -> Report {
        let mut diagnostics = Diagnostics::default();
        diagnostics.push(failure);
        Report::new(self.show.program.sources.clone(), diagnostics)
    }
}

impl Step {
    fn checkpoint(&self) -> Option<&str> {
        if let Action::Checkpoint(name) = &self.action { Some(name) } else { None }
    }
}
