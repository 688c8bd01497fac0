//! `dramaturg check`.

use std::io::{self, Write};
use std::path::PathBuf;

use dramaturg_engine::testing::Suite;
use dramaturg_engine::{Files, Report, Severity};

use crate::failure::Failure;
use crate::load::{self, Folder};
use crate::sound;

#[derive(clap::Args)]
pub struct Args {
    /// A show's file, or a folder with show.xml. Its tests are checked too
    #[arg(env = "DRAMATURG_SHOW")]
    show: PathBuf,
    /// Print a JSON line for each error and warning
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,
}

/// All that is wrong with a show and its tests. `files` has their text, and `folder` the media.
pub fn report(files: &dyn Files, folder: &Folder) -> Report {
    let (suite, mut report) = Suite::compile(files, &folder.main, &folder.tests());
    if let Some(show) = suite.as_ref().map(Suite::show) {
        let exists = |path: &str| folder.find(path).is_some_and(|found| found.is_file());
        report.diagnostics.extend(show.missing_media(files, &exists));
        sound::check_files(show, folder, &mut report);
    }
    report
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let folder = Folder::of(&args.show)?;
    let report = report(&folder, &folder);
    if args.json {
        print_json(&report).map_err(Failure::writing)?;
        return if report.has_errors() { Err(Failure::NOT_LOADED) } else { Ok(()) };
    }
    let loaded = load::reported(&report);
    let counts =
        [Severity::Error, Severity::Warning].into_iter().filter_map(|severity| {
            match report.count(severity) {
                0 => None,
                1 => Some(format!("1 {}", severity.name())),
                count => Some(format!("{count} {}s", severity.name())),
            }
        });
    let counts = counts.reduce(|errors, warnings| format!("{errors}, {warnings}"));
    eprintln!("{}: {}", args.show.display(), counts.unwrap_or("ok".into()));
    loaded
}

fn print_json(report: &Report) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for diagnostic in &report.diagnostics {
        let at = report.sources.locate(diagnostic.span);
        let line = serde_json::json!({
            "severity": diagnostic.severity.name(),
            "file": at.path,
            "line": at.line,
            "column": at.column,
            "message": diagnostic.message,
            "hints": diagnostic.hints,
        });
        writeln!(out, "{line}")?;
    }
    Ok(())
}
