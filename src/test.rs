//! `dramaturg test`.

use std::io::{self, Write};
use std::path::PathBuf;

use dramaturg_engine::testing::{Suite, Test};

use crate::failure::Failure;
use crate::load::{self, Folder};

#[derive(clap::Args)]
pub struct Args {
    /// A show's file, or a folder with show.xml
    show: PathBuf,
    /// Run only the tests with this in their name
    #[arg(long, value_name = "TEXT", env = "DRAMATURG_FILTER")]
    filter: Option<String>,
    /// Print a JSON line for each test
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let folder = Folder::of(&args.show)?;
    let (suite, report) = Suite::compile(&folder, &folder.main, &folder.tests());
    load::reported(&report)?;
    let suite = suite.ok_or(Failure::NOT_LOADED)?;
    let filter = args.filter.as_deref().unwrap_or("");
    let chosen: Vec<&Test> = suite.tests.iter().filter(|test| test.name.contains(filter)).collect();
    if suite.tests.is_empty() {
        let stem = folder.main.rsplit_once('.').map_or(&*folder.main, |(stem, _)| stem);
        return Err(Failure::bad_input(format!(
            "there are no tests; write them in {stem}.test.xml, beside the show"
        )));
    }
    if chosen.is_empty() {
        return Err(Failure::bad_input(format!("no test has {filter:?} in its name")));
    }
    match run_each(&suite, &chosen, args.json).map_err(Failure::writing)? {
        0 => Ok(()),
        _ => Err(Failure::NO),
    }
}

/// Says how many failed.
fn run_each(suite: &Suite, tests: &[&Test], json: bool) -> io::Result<usize> {
    let (mut out, mut failed) = (io::stdout().lock(), 0);
    for test in tests {
        // The name comes first, so that a long test shows which it is.
        if !json {
            write!(out, "{} ... ", test.name)?;
            out.flush()?;
        }
        let result = suite.run(test);
        failed += usize::from(result.is_err());
        match result {
            _ if json => {
                let failure = result.err().map(|report| report.to_string());
                let line = serde_json::json!({"test": test.name, "file": test.file, "passed": failure.is_none(), "failure": failure});
                writeln!(out, "{line}")?;
            }
            Ok(()) => writeln!(out, "ok")?,
            Err(report) => {
                write!(out, "FAILED\n\n{}", report.render(load::wants_colour(&io::stdout())))?
            }
        }
    }
    if !json {
        writeln!(out, "\n{} passed, {failed} failed", tests.len() - failed)?;
    }
    Ok(failed)
}
