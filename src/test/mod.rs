//! `dramaturg test`.

mod junit;
mod monkey;

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use dramaturg_engine::Report;
use dramaturg_engine::testing::{Coverage, Suite};
use serde_json::json;

use crate::failure::Failure;
use crate::load::{self, Folder};

/// Of the cases that no test reached. `--json` has them all.
const MOST_LISTED: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A show's file, or a folder with show.xml
    #[arg(env = "DRAMATURG_SHOW")]
    show: PathBuf,
    /// Run only the tests with this in their name
    #[arg(long, value_name = "TEXT", env = "DRAMATURG_FILTER")]
    filter: Option<String>,
    /// Print a JSON line for each test, and for each case that none reached
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,
    /// Write the results to a file as JUnit XML too
    #[arg(long, value_name = "FILE", env = "DRAMATURG_JUNIT")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    monkeys: monkey::Flags,
}

/// How a test, or a monkey's runs, went.
struct Outcome {
    name: String,
    file: String,
    time: Duration,
    /// With what to do about it.
    failure: Option<(Report, String)>,
}

/// The results so far, each of which is printed as it comes.
struct Tally {
    outcomes: Vec<Outcome>,
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let folder = Folder::of(&args.show)?;
    let (suite, report) = Suite::compile(&folder, &folder.main, &folder.tests());
    load::reported(&report)?;
    let suite = suite.ok_or(Failure::NOT_LOADED)?;
    let filter = args.filter.as_deref().unwrap_or("");
    let monkeys = suite.monkeys.iter().filter(|_| args.monkeys.monkey).map(monkey::title);
    let names: Vec<_> = suite.tests.iter().map(|test| test.name.clone()).chain(monkeys).collect();
    if names.is_empty() {
        let stem = folder.main.rsplit_once('.').map_or(&*folder.main, |(stem, _)| stem);
        return Err(Failure::bad_input(format!(
            "there are no tests; write them in {stem}.test.xml, beside the show"
        )));
    }
    if !names.iter().any(|name| name.contains(filter)) {
        return Err(Failure::bad_input(format!("no test has {filter:?} in its name")));
    }
    let cannot_write = |error: io::Error| {
        let path = args.junit.clone().unwrap_or_default();
        Failure::bad_input(format!("cannot write {}: {error}", path.display()))
    };
    // It is made first, so that a wrong path does not cost a long run.
    let results = args.junit.as_ref().map(File::create).transpose().map_err(cannot_write)?;
    let mut tally = Tally { outcomes: Vec::new(), json: args.json };
    run_each(&suite, (args, &folder), &mut tally).map_err(Failure::writing)?;
    if let Some(file) = results {
        junit::write(file, suite.show().name(), &tally.outcomes).map_err(cannot_write)?;
    }
    if tally.failed() == 0 { Ok(()) } else { Err(Failure::NO) }
}

fn run_each(suite: &Suite, (args, folder): (&Args, &Folder), tally: &mut Tally) -> io::Result<()> {
    let is_chosen = |name: &str| name.contains(args.filter.as_deref().unwrap_or(""));
    for test in suite.tests.iter().filter(|test| is_chosen(&test.name)) {
        tally.add((&test.name, &test.file), || Some((suite.run(test).err()?, String::new())))?;
    }
    let by_tests = suite.take_coverage();
    for monkey in
        suite.monkeys.iter().filter(|it| args.monkeys.monkey && is_chosen(&monkey::title(it)))
    {
        tally.add((&monkey::title(monkey), &monkey.file), || {
            args.monkeys.run(suite, monkey, folder)
        })?;
    }
    let mut out = io::stdout().lock();
    // Some of the tests say nothing of what all would reach.
    if args.filter.is_none() {
        print_coverage(&by_tests, args.json, &mut out)?;
    }
    if args.json {
        return Ok(());
    } else if args.monkeys.monkey {
        let Coverage { cases, unreached } = suite.take_coverage();
        writeln!(out, "\nmonkeys reached {} of {cases} cases", cases - unreached.len())?;
    }
    writeln!(out, "\n{} passed, {} failed", tally.outcomes.len() - tally.failed(), tally.failed())
}

fn print_coverage(coverage: &Coverage, json: bool, out: &mut impl Write) -> io::Result<()> {
    let Coverage { cases, unreached } = coverage;
    if json {
        return unreached.iter().try_for_each(|(at, name)| {
            let line =
                json!({"unreached": name, "file": at.path, "line": at.line, "column": at.column});
            writeln!(out, "{line}")
        });
    }
    let more = if unreached.is_empty() { "" } else { ", but not:" };
    writeln!(out, "\ntests reached {} of {cases} cases{more}", cases - unreached.len())?;
    unreached
        .iter()
        .take(MOST_LISTED)
        .try_for_each(|(at, name)| writeln!(out, "  {at}  {name}"))?;
    match unreached.len().saturating_sub(MOST_LISTED) {
        0 => Ok(()),
        others => writeln!(out, "  and {others} more, which --json lists"),
    }
}

impl Tally {
    fn failed(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.failure.is_some()).count()
    }

    fn add(
        &mut self,
        (name, file): (&str, &str),
        run: impl FnOnce() -> Option<(Report, String)>,
    ) -> io::Result<()> {
        let (mut out, began) = (io::stdout(), Instant::now());
        // The name comes first, so that a long test shows which it is.
        if !self.json {
            write!(out, "{name} ... ")?;
            out.flush()?;
        }
        let failure = run();
        match &failure {
            _ if self.json => {
                let failure = failure.as_ref().map(|(report, advice)| format!("{report}{advice}"));
                let line = json!({"test": name, "file": file, "passed": failure.is_none(), "failure": failure});
                writeln!(out, "{line}")?;
            }
            None => writeln!(out, "ok")?,
            Some((report, advice)) => {
                let report = report.render(load::wants_colour(&out));
                write!(out, "FAILED\n\n{report}{advice}")?
            }
        }
        self.outcomes.push(Outcome {
            name: name.into(),
            file: file.into(),
            time: began.elapsed(),
            failure,
        });
        Ok(())
    }
}
