//! `dramaturg replay`: a recorded run again, as `sim` would print it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use dramaturg_engine::{MAX_FILE_BYTES, SEMANTICS_VERSION, Tick, lines};
use dramaturg_journal::Archive;
use dramaturg_live::{ReplayError, Step, StretchError, recorded_ticks, replay, stretch_as_test};
use dramaturg_story::{Folder, ReplicaError, fetch_journal};

use crate::failure::Failure;
use crate::progress::Progress;
use crate::runtime::runtime;
use crate::{bus, remote};

#[derive(clap::Args)]
pub struct Args {
    /// The journal's folder, which `run` prints as it starts
    #[arg(env = "DRAMATURG_JOURNAL", required_unless_present = "bus")]
    journal: Option<PathBuf>,

    /// With no folder, read the replicated journal on this NATS server
    #[arg(long, env = "DRAMATURG_BUS", value_name = "URL", hide_env_values = true)]
    bus: Option<String>,

    /// The name of the show on the bus, unless it is the only one that is running
    #[arg(long, env = "DRAMATURG_SHOW_NAME", value_name = "NAME")]
    show: Option<String>,

    /// The first tick to print; the replay starts at the checkpoint before it
    #[arg(long, env = "DRAMATURG_FROM_TICK", value_name = "N")]
    from_tick: Option<u64>,

    /// The last tick to run
    #[arg(long, env = "DRAMATURG_TO_TICK", value_name = "N")]
    to_tick: Option<u64>,

    /// End with a line that has every agent's variables
    #[arg(long, env = "DRAMATURG_STATE")]
    state: bool,

    /// Print nothing, and write these ticks as a test, to a new file such as tests/jam.test.xml
    #[arg(long, env = "DRAMATURG_SAVE_TEST", value_name = "FILE", conflicts_with = "state")]
    save_test: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (folder, place): (Box<dyn Archive>, _) = match (&args.journal, &args.bus) {
        (Some(journal), _) => (Box::new(open(journal)?), journal.as_path()),
        (None, url) => {
            (fetch(url.as_deref().unwrap_or_default(), &args.show)?, "JetStream".as_ref())
        }
    };
    let end = Tick(args.to_tick.map_or(u64::MAX, |last| last.saturating_add(1)));
    let first = args.from_tick.unwrap_or(0);
    if first >= end.0 {
        return Err(Failure::bad_input("--from-tick comes after --to-tick"));
    }
    let mut progress = Progress::of_ticks(recorded_ticks(&*folder).min(end.0));
    if let Some(path) = &args.save_test {
        return save_test((&*folder, place), (args.from_tick.map(Tick), end), path, progress);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let mut written = Ok(());
    let replayed = replay(&*folder, (Tick(first), end), &mut |step| {
        match step {
            Step::Tick(output) => {
                progress.at(output.tick.0);
                written = lines::write_output(&mut out, output);
            }
            other => warn(&other),
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    drop(progress);
    written.and_then(|()| out.flush()).map_err(Failure::writing)?;
    let engine = replayed.map_err(|error| failure(place, error))?;
    let reached = engine.next_tick();
    if reached.0 <= first {
        return Err(failure(place, ReplayError::Empty));
    } else if let Some(asked) = args.to_tick.filter(|&asked| reached.0 <= asked) {
        eprintln!(
            "warning: the journal has no tick {asked}; the replay ends before tick {reached}"
        );
    }
    if args.state {
        lines::write_state(&mut out, &engine)
            .and_then(|()| out.flush())
            .map_err(Failure::writing)?;
    }
    Ok(())
}

fn save_test(
    (journal, place): (&dyn Archive, &Path),
    ticks: (Option<Tick>, Tick),
    path: &Path,
    mut progress: Progress,
) -> Result<(), Failure> {
    if !path.to_string_lossy().to_lowercase().ends_with(".test.xml") {
        return Err(Failure::bad_input("the name of a file of tests ends with .test.xml"));
    }
    let taken = stretch_as_test(journal, ticks, &mut |step| match step {
        Step::Tick(output) => progress.at(output.tick.0),
        other => warn(other),
    });
    drop(progress);
    let (xml, [first, last]) = taken.map_err(|error| match error {
        StretchError::Replay(error) => failure(place, error),
        broken => Failure::bad_input(format!("{broken}; choose with --from-tick and --to-tick")),
    })?;
    if xml.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Failure::bad_input(format!(
            "the test is over the limit of {limit} MiB; choose fewer ticks"
        )));
    }
    let made =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(path));
    made.and_then(|mut file| file.write_all(xml.as_bytes()))
        .map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", path.display())))?;
    eprintln!("ticks {first} to {last} are saved as {}", path.display());
    Ok(())
}

fn fetch(url: &str, show: &Option<String>) -> Result<Box<dyn Archive>, Failure> {
    runtime()?.block_on(async {
        let bus = bus::connect(url).await?;
        let show = remote::show_on(&bus, show.clone()).await?;
        match fetch_journal(&bus, &show).await {
            Ok(files) => Ok(Box::new(files) as _),
            Err(ReplicaError::Bus(why)) if why.is_transient() => Err(Failure::no_answer(why)),
            Err(why) => Err(Failure::bad_input(format!("cannot read from JetStream: {why}"))),
        }
    })
}

pub fn open(journal: &Path) -> Result<Folder, Failure> {
    let path = journal.display();
    Folder::open(journal)
        .map_err(|error| Failure::bad_input(format!("cannot read the journal {path}: {error}")))
}

pub fn warn(step: &Step) {
    match step {
        Step::Tick(_) | Step::Start(_) | Step::Ahead(..) => {}
        Step::Damage(damage) => eprintln!("warning: {damage}"),
        Step::Jump(tick) => eprintln!("warning: the journal lacks the ticks just before {tick}"),
        Step::Semantics(version) => eprintln!(
            "warning: this was recorded under version {version} of the engine's semantics, and may \
             differ under {SEMANTICS_VERSION}"
        ),
    }
}

pub fn failure(journal: &Path, error: ReplayError) -> Failure {
    match error {
        ReplayError::Empty => Failure::bad_input(format!("{}: {error}", journal.display())),
        ReplayError::Output(_) | ReplayError::State(_) => Failure::no(error),
    }
}
