//! What the lifted search has yet to try, and in what order. The order never loses a job.

use fastrand::Rng;

use super::state::StateId;
use crate::search::meter::bytes_of;
use crate::search::program::{FREE, RuleId, Words};
use crate::search::store::{Chain, Chains};

#[derive(Clone, Copy, Debug)]
pub(super) struct Policy {
    pub shuffles_rules: bool,
    pub shuffles_objects: bool,
    /// Whether to put off recursion that seems to get nowhere.
    pub seeks_novelty: bool,
    /// Whether what is put off waits for all else, or only for the rest of its own table.
    pub puts_off_to_the_end: bool,
    /// Calls nested deeper than this are put off.
    pub depth: u32,
}

/// A rule, part done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    pub rule: RuleId,
    /// How many of its calls are done.
    pub position: u32,
    pub binding: u32,
    pub start: StateId,
    pub state: StateId,
    /// The table that it works for.
    pub table: u32,
    /// The answer that it will give, if that was settled by a rule whose last call led here.
    pub result: Option<u32>,
    pub history: Chain,
}

impl Frame {
    /// The start of a key of some kind, for things that are alike only in one table and state.
    pub(super) fn key(&self, kind: u32) -> Words {
        Words::from_slice(&[kind, self.table, self.result.unwrap_or(FREE), self.state.0])
    }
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
    /// Take the newest of these answers to the frame's call.
    Resume(Chain),
}

impl Then {
    pub(super) fn at(self, frame: Frame) -> Job {
        Job { frame, then: self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub frame: Frame,
    pub then: Then,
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
    to_the_end: bool,
    rng: Rng,
}

impl Agenda {
    pub(super) fn new(policy: Policy, rng: Rng) -> Self {
        let to_the_end = policy.puts_off_to_the_end;
        Self { stack: Vec::new(), waiting: Vec::new(), jobs: Chains::default(), to_the_end, rng }
    }

    pub(super) fn open(&mut self, table: u32) {
        self.waiting.push(Some(Chain::default()));
        self.stack.push(Entry::Floor(table));
    }

    pub(super) fn push(&mut self, job: Job) {
        self.stack.push(Entry::Job(job));
    }

    /// Alternatives, to be tried in order or at random.
    pub(super) fn push_choices(
        &mut self,
        jobs: impl DoubleEndedIterator<Item = Job>,
        shuffle: bool,
    ) {
        let from = self.stack.len();
        self.stack.extend(jobs.rev().map(Entry::Job));
        if shuffle {
            self.rng.shuffle(&mut self.stack[from..]);
        }
    }

    pub(super) fn put_off(&mut self, job: Job, table: u32) {
        match &mut self.waiting[if self.to_the_end { 0 } else { table as usize }] {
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
