//! A show's own tests: what an author writes beside the show, run in virtual time.

mod happening;
mod read;
mod run;

use std::sync::Arc;

use dramaturg_script::program::CodeId;
use dramaturg_source::{Diagnostic, Diagnostics, Files, Report, Span};
use dramaturg_world::{Input, Outcome};

use self::happening::Pattern;
use crate::{Compiled, Show};

/// The most virtual time that one test may take: ten years.
const LONGEST_TEST: f64 = 3.2e8;

/// The most steps that one test may take, with its repeats.
const MOST_STEPS: usize = 10_000_000;

/// A show, compiled together with its tests.
pub struct Suite {
    show: Arc<Show>,
    pub tests: Vec<Test>,
}

pub struct Test {
    pub name: String,
    /// The path of its file.
    pub file: String,
    span: Span,
    seed: u64,
    start_ms: i64,
    steps: Vec<Step>,
    /// The exceptions that it expects. Any other fails it.
    errors: Vec<Pattern>,
}

struct Step {
    span: Span,
    action: Action,
}

enum Action {
    /// Runs one tick with these inputs.
    Give(Vec<Input>),
    Wait(f64),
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
        let mut reader = read::Reader { paths, tests: Vec::new() };
        let Compiled { show, report } = Show::compile_with(files, main, &mut [&mut reader]);
        (show.map(|show| Suite { show, tests: reader.tests }), report)
    }

    pub fn show(&self) -> &Arc<Show> {
        &self.show
    }

    /// Runs a test. If it fails, the report has the step, and what happened instead.
    pub fn run(&self, test: &Test) -> Result<(), Report> {
        run::run(&self.show, test).map_err(|failure: Diagnostic| {
            let mut diagnostics = Diagnostics::default();
            diagnostics.push(failure);
            Report::new(self.show.program.sources.clone(), diagnostics)
        })
    }
}
