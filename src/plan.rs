//! `dramaturg plan`.

use std::cell::RefCell;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use dramaturg_planner::{GRACE, message};
use dramaturg_planning::Options;
use dramaturg_planning::read::File;
use dramaturg_plot::{Budget, Course, Halt, MAX_VARIANTS, Plot, Premise, Structure, Texts};

use crate::failure::Failure;
use crate::load;
use crate::progress::Progress;
use crate::values::{memory, seconds};

#[derive(clap::Args)]
pub struct Args {
    /// An HDDL or PDDL domain
    domain: PathBuf,
    /// A problem in that domain
    problem: PathBuf,

    /// Characters' goals, who must want each action, and demanded events
    #[arg(long, env = "DRAMATURG_NARRATIVE", value_name = "FILE")]
    narrative: Option<PathBuf>,
    /// Look for up to this many plots that are really different
    #[arg(long, env = "DRAMATURG_VARIANTS", value_name = "N", default_value = "1")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_VARIANTS as i64))]
    variants: u8,
    /// Keep as much as can be kept of this plan, after what --history says has happened
    #[arg(long, env = "DRAMATURG_REPAIR", value_name = "PLAN")]
    #[arg(requires = "history", conflicts_with = "variants")]
    repair: Option<PathBuf>,
    /// The steps that were done and the facts that changed, for --repair
    #[arg(long, env = "DRAMATURG_HISTORY", value_name = "FILE", requires = "repair")]
    history: Option<PathBuf>,

    /// Print a JSON line for each plot: steps, tasks, orderings, causal links and intentions
    #[arg(long, env = "DRAMATURG_JSON", help_heading = "Output")]
    json: bool,
    /// Print a graph for Graphviz
    #[arg(long, env = "DRAMATURG_DOT", help_heading = "Output", conflicts_with = "explain")]
    dot: bool,
    /// Print an outline to read: what each step waits for, needs and is for
    #[arg(long, env = "DRAMATURG_EXPLAIN", help_heading = "Output")]
    explain: bool,

    /// Give up after this long [default: never]
    #[arg(long, env = "DRAMATURG_TIMEOUT", help_heading = "Limits", value_name = "TIME")]
    #[arg(value_parser = seconds)]
    timeout: Option<Duration>,
    /// Give up rather than have the search hold more than this
    #[arg(long, env = "DRAMATURG_MEMORY", help_heading = "Limits", value_name = "SIZE")]
    #[arg(default_value = "2GiB", value_parser = memory)]
    memory: usize,
    /// Give up after this much work, which is the same on any machine. A second is 50 to 100 million
    #[arg(long, env = "DRAMATURG_WORK", help_heading = "Limits", value_name = "UNITS")]
    work: Option<u64>,
    /// Breaks ties, so another may give another plan
    #[arg(long, env = "DRAMATURG_SEED", help_heading = "Limits", default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let started = Instant::now();
    let (premise, course) = args.premise()?;
    let progress = RefCell::new(Progress::of_search(args.timeout));
    let is_late = |grace| {
        progress.borrow_mut().at(started.elapsed().as_millis() as u64);
        args.timeout.is_some_and(|timeout| started.elapsed() >= timeout + grace)
    };
    let options = Options { seed: args.seed, work: u64::MAX, memory: args.memory };
    let stop = || is_late(Duration::ZERO);
    let budget = Budget::new(Options { work: args.work.unwrap_or(u64::MAX), ..options }, &stop);
    let plots = match &course {
        Some(course) => premise.repair(course, &budget).map(|plot| vec![plot]),
        None => premise.plots(args.variants.into(), &budget),
    };
    let plots = plots.map_err(|halt| args.failure(halt, "no plan was found"))?;
    let mut structures = Vec::new();
    for plot in plots.iter().filter(|_| args.json || args.dot || args.explain) {
        let structure = premise.structure(plot, &Budget::new(options, &|| is_late(GRACE)));
        let failed = |halt| args.failure(halt, "a plan was found, but not its causal links");
        structures.push(structure.map_err(failed)?);
    }
    drop(progress);
    args.print(&premise, &plots, &structures).map_err(Failure::writing)?;
    if plots.len() < args.variants.into() {
        eprintln!("found {} of the {} variants that were asked for", plots.len(), args.variants);
    }
    if let Some(repair) = plots.iter().find_map(|plot| plot.repair.as_ref()) {
        let [kept, added, reopened] = [&repair.kept, &repair.added, &repair.reopened].map(Vec::len);
        let dropped = repair.dropped.len();
        eprintln!(
            "steps kept: {kept}, dropped: {dropped}, added: {added}; tasks reopened: {reopened}"
        );
    }
    Ok(())
}

/// A file's bytes, and what to call it.
fn load(path: &Path) -> Result<(String, Vec<u8>), Failure> {
    let bytes = fs::File::open(path).and_then(load::bytes);
    Ok((path.display().to_string(), bytes.map_err(|error| load::cannot_read(path, &error))?))
}

fn file((path, bytes): &(String, Vec<u8>)) -> File<'_> {
    File { path, bytes }
}

impl Args {
    fn premise(&self) -> Result<(Premise, Option<Course>), Failure> {
        let (domain, problem) = (load(&self.domain)?, load(&self.problem)?);
        let narrative = self.narrative.as_deref().map(load).transpose()?;
        let plan = self.repair.as_deref().map(load).transpose()?;
        let history = self.history.as_deref().map(load).transpose()?;
        let (read, report) = Premise::read(Texts {
            domain: file(&domain),
            problem: file(&problem),
            narrative: narrative.as_ref().map(file),
            repair: plan.as_ref().zip(history.as_ref()).map(|both| <[_; 2]>::from(both).map(file)),
        });
        load::reported(&report)?;
        read.ok_or(Failure::NOT_LOADED)
    }

    fn failure(&self, halt: Halt, what: &str) -> Failure {
        let (lack, limit) = match halt {
            Halt::Impossible(_) => return Failure::no(halt),
            Halt::Stopped => {
                ("time", format!("{:?} (--timeout)", self.timeout.unwrap_or_default()))
            }
            Halt::OutOfWork => {
                ("work", format!("{} units (--work)", self.work.unwrap_or(u64::MAX)))
            }
            Halt::OutOfMemory => ("memory", format!("{} (--memory)", ByteSize(self.memory as u64))),
        };
        Failure::no_answer(format!("out of {lack}: {what} within {limit}"))
    }

    fn print(&self, premise: &Premise, plots: &[Plot], structures: &[Structure]) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        for (index, plot) in plots.iter().enumerate() {
            match structures.get(index) {
                None => write!(out, "{}", plot.solution.display(&premise.model))?,
                Some(structure) if self.dot => write!(out, "{}", premise.dot(plot, structure))?,
                Some(structure) if self.explain => {
                    if plots.len() > 1 {
                        writeln!(
                            out,
                            "{}variant {}",
                            if index > 0 { "\n" } else { "" },
                            index + 1
                        )?;
                    }
                    write!(out, "{}", premise.outline(plot, structure))?;
                }
                Some(structure) => {
                    serde_json::to_writer(&mut out, &message(premise, plot, structure))?;
                    writeln!(out)?;
                }
            }
        }
        out.flush()
    }
}
