//! What the lifted search has yet to try, and in what order. The order never loses a job.

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::policy::{Order, Policy};
use super::state::StateId;
use super::tables::ROOT;
use crate::search::meter::bytes_of;
use crate::search::program::RuleId;
use crate::search::store::{Chain, Chains};

/// A rule, part done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    pub rule: RuleId,
    /// How many of its calls are done.
    pub position: u32,
    pub binding: u32,
    /// The state in which the rule began.
    pub start: StateId,
    pub state: StateId,
    /// The table that it works for.
    pub table: u32,
    /// The answer that it will give, if that was settled by a rule whose last call led here.
    pub result: Option<u32>,
    pub history: Chain,
    /// Whether it has been put off for a threat already.
    pub is_forgiven: bool,
}

/// One way in which a call can end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    /// With every argument bound.
    pub call: u32,
    pub state: StateId,
    pub history: Chain,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Then {
    /// Offer each rule for a call.
    Call(u32),
    /// Try the frame's rule for a call.
    Enter(u32),
    /// Test the literals of the frame's stage, and then choose.
    Check,
    /// Bind more of the stage's variables, or go on.
    Choose,
    /// Take an answer to the frame's call.
    Resume(Answer),
}

impl Then {
    pub(super) fn at(self, frame: Frame) -> Job {
        Job { frame, then: self, was_put_off: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub frame: Frame,
    pub then: Then,
    pub was_put_off: bool,
}

enum Entry {
    Job(Job),
    /// Lies under all of a table's own work, and brings back what was put off in it.
    Floor(u32),
}

pub(super) struct Agenda {
    stack: Vec<Entry>,
    /// For each table whose floor is still on the stack, what was put off.
    waiting: Vec<Option<Chain>>,
    jobs: Chains<Job>,
    policy: Policy,
    rng: Rng,
}

impl Agenda {
    pub(super) fn new(policy: Policy) -> Self {
        let rng = Rng::with_seed(policy.seed);
        Self { stack: Vec::new(), waiting: Vec::new(), jobs: Chains::default(), policy, rng }
    }

    pub(super) fn open(&mut self, table: u32) {
        self.waiting.push(Some(Chain::default()));
        self.stack.push(Entry::Floor(table));
    }

    pub(super) fn push(&mut self, job: Job) {
        self.stack.push(Entry::Job(job));
    }

    /// Alternatives, each with its rank as declared.
    pub(super) fn push_choices(&mut self, mut jobs: Vec<(u32, Job)>, order: Order) {
        match order {
            Order::Declared => jobs.sort_unstable_by_key(|&(rank, _)| rank),
            Order::Drawn => jobs
                .sort_by_key(|(rank, _)| xxh3_64_with_seed(&rank.to_le_bytes(), self.policy.seed)),
            Order::Random => self.rng.shuffle(&mut jobs),
        }
        self.stack.extend(jobs.into_iter().rev().map(|(_, job)| Entry::Job(job)));
    }

    pub(super) fn put_off(&mut self, job: Job, table: u32) {
        let job = Job { was_put_off: true, ..job };
        let table = if self.policy.puts_off_to_the_end { ROOT } else { table };
        match &mut self.waiting[table as usize] {
            Some(waiting) => *waiting = self.jobs.push(*waiting, job),
            None => self.push(job),
        }
    }

    pub(super) fn pop(&mut self) -> Option<Job> {
        loop {
            let table = match self.stack.pop()? {
                Entry::Job(job) => return Some(job),
                Entry::Floor(table) => table,
            };
            let waiting = &mut self.waiting[table as usize];
            if let Some((job, rest)) = waiting.take().and_then(|chain| self.jobs.split(chain)) {
                *waiting = Some(rest);
                self.stack.push(Entry::Floor(table));
                return Some(job);
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.stack) + bytes_of(&self.waiting) + self.jobs.bytes()
    }
}
