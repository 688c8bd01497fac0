//! The limits of one request, and the ways in which it can end with no plot.

use std::cell::Cell;

use dramaturg_planning::model::Model;
use dramaturg_planning::{Options, Outcome, Solution, WORK_PER_POLL, solve};

use crate::Words;

/// Why there is no plot to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// It is proved that there is none. This holds the reason.
    #[error("there is no plan: {0}")]
    Impossible(String),
    #[error("the search was stopped")]
    Stopped,
    #[error("the work budget ran out")]
    OutOfWork,
    #[error("the memory limit was reached")]
    OutOfMemory,
}

pub(crate) type Result<T> = std::result::Result<T, Halt>;

pub struct Budget<'a> {
    options: Options,
    stop: &'a dyn Fn() -> bool,
    spent: Cell<u64>,
    held: Cell<usize>,
}

impl<'a> Budget<'a> {
    /// `stop` is asked about every millisecond.
    pub fn new(options: Options, stop: &'a dyn Fn() -> bool) -> Self {
        Budget { options, stop, spent: Cell::new(0), held: Cell::new(0) }
    }

    pub(crate) fn seed(&self) -> u64 {
        self.options.seed
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub(crate) fn spend(&self, work: usize) -> Result<()> {
        let before = self.spent.replace(self.spent() + work as u64);
        if self.spent() > self.options.work {
            Err(Halt::OutOfWork)
        } else if before / WORK_PER_POLL != self.spent() / WORK_PER_POLL && (self.stop)() {
            Err(Halt::Stopped)
        } else {
            Ok(())
        }
    }

    /// Counts bytes as in use, until the part that this is in has ended.
    pub(crate) fn hold(&self, bytes: usize) -> Result<()> {
        self.held.set(self.held.get().saturating_add(bytes));
        self.has_room(0)
    }

    /// For bytes that the caller counts for itself.
    pub(crate) fn has_room(&self, bytes: usize) -> Result<()> {
        let total = self.held.get().saturating_add(bytes);
        if total > self.options.memory { Err(Halt::OutOfMemory) } else { Ok(()) }
    }

    fn left(&self) -> Options {
        let work = self.options.work.saturating_sub(self.spent());
        Options {
            work,
            memory: self.options.memory.saturating_sub(self.held.get()),
            ..self.options
        }
    }

    /// Runs a part that may do at most `work`, and whose memory is free again afterwards.
    pub(crate) fn part<T>(
        &self,
        work: u64,
        run: impl FnOnce(&Budget<'_>) -> Result<T>,
    ) -> Result<T> {
        let left = self.left();
        let part = Budget::new(Options { work: work.min(left.work), ..left }, self.stop);
        let outcome = run(&part);
        let counted = self.spend(part.spent() as usize);
        outcome.or_else(|halt| counted.and(Err(halt)))
    }

    /// Whether the whole budget is spent, and not just that of a part.
    pub(crate) fn is_spent(&self) -> bool {
        self.spent() >= self.options.work
    }

    /// A plan from the planner proper.
    pub(crate) fn solve(&self, model: &Model) -> Result<Solution> {
        let left = self.left();
        let mut stop = || {
            self.spent.set(self.spent() + WORK_PER_POLL);
            (self.stop)()
        };
        match solve(model, &left, &mut stop) {
            Outcome::Solved(solution) => Ok(solution),
            Outcome::NoPlan(obstacle) => Err(Halt::Impossible(Words(model).obstacle(&obstacle))),
            Outcome::Stopped => Err(Halt::Stopped),
            Outcome::OutOfMemory => Err(Halt::OutOfMemory),
            Outcome::OutOfWork => {
                self.spent.set(self.options.work);
                Err(Halt::OutOfWork)
            }
        }
    }
}
