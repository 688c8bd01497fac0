//! What keeps the lifted search from doing any task twice from the same state.
//!
//! A call, with some arguments perhaps free, and the state in which it is made have a table. Its
//! answers are the arguments and the state with which the call can end, and each caller gets each
//! answer, whenever it is found. So recursion of any kind comes to an end. A rule's last call needs no
//! table, and answers for its caller.

use super::agenda::{Agenda, Answer, Frame, Then};
use super::policy::Policy;
use super::state::States;
use super::threats::Threats;
use crate::search::exchange::Exchange;
use crate::search::meter::{Halt, Meter, bytes_of};
use crate::search::program::{FREE, Words};
use crate::search::store::{Chain, Tuples};

/// The table of the first call, which is the root's.
pub(super) const ROOT: u32 = 0;

/// How far up a call looks for itself among its callers.
const ANCESTORS: usize = 16;

/// What a key of `Tables::seen` records.
#[derive(Clone, Copy)]
enum Seen {
    Frame,
    LastCall,
    Answer,
    Arguments,
    CallInLoop,
    FactInLoop,
}

struct Table {
    /// The table of its first caller.
    parent: u32,
    depth: u32,
    /// How many of its answers brought no new arguments.
    alike: u32,
}

pub(super) struct Tables<'a> {
    meter: &'a Meter<'a>,
    policy: Policy,
    exchange: Exchange<Frame, Answer>,
    tables: Vec<Table>,
    seen: Tuples,
    pub agenda: Agenda,
    pub threats: Threats,
    /// The history of the root's answer.
    pub solved: Option<Chain>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(policy: Policy, meter: &'a Meter) -> Self {
        Self {
            meter,
            policy,
            exchange: Exchange::new(),
            tables: Vec::new(),
            seen: Tuples::default(),
            agenda: Agenda::new(policy),
            threats: Threats::default(),
            solved: None,
        }
    }

    /// Finds or starts the table for a call. A new one is put off if it is deep, or within itself.
    pub(super) fn open(&mut self, call: u32, caller: &Frame, kept: &[u32]) -> u32 {
        let (table, is_new) = self.exchange.open(&[call, caller.state.0]);
        if !is_new {
            return table;
        }
        let depth = self.tables.get(caller.table as usize).map_or(0, |parent| parent.depth + 1);
        self.tables.push(Table { parent: caller.table, depth, alike: 0 });
        self.agenda.open(table);
        self.threats.open(caller.table, kept);
        let frame = Frame { table, state: caller.state, start: caller.state, ..Frame::default() };
        let job = Then::Call(call).at(frame);
        let up = |&table: &u32| (table != ROOT).then(|| self.tables[table as usize].parent);
        let mut ancestors = std::iter::successors(up(&table), up).take(ANCESTORS);
        match ancestors.find(|&ancestor| self.call_of(ancestor) == call) {
            _ if depth > self.policy.depth => self.agenda.put_off(job, ROOT),
            Some(outer) if self.policy.seeks_novelty => self.agenda.put_off(job, outer),
            _ => self.agenda.push(job),
        }
        table
    }

    fn call_of(&self, table: u32) -> u32 {
        self.exchange.questions[table][0]
    }

    pub(super) fn wait(&mut self, table: u32, caller: Frame) -> Result<(), Halt> {
        self.exchange.wait(table, caller).try_for_each(|answer| {
            self.agenda.push(Then::Resume(answer).at(caller));
            self.meter.spend(2)
        })
    }

    /// Answers for a frame whose rule has ended, with `call` as its result.
    pub(super) fn answer(&mut self, frame: Frame, call: u32) -> Result<(), Halt> {
        let Frame { table, state, history, .. } = frame;
        if !self.is_new(Seen::Answer, &[table, call, state.0]) {
            return Ok(());
        }
        if table == ROOT {
            self.solved = Some(history);
        }
        let is_alike = self.call_of(table) == call || !self.is_new(Seen::Arguments, &[table, call]);
        self.tables[table as usize].alike += u32::from(is_alike);
        let answer = Answer { call, state, history };
        self.exchange.answer(table, answer).try_for_each(|caller| {
            self.agenda.push(Then::Resume(answer).at(caller));
            self.meter.spend(2)
        })
    }

    pub(super) fn is_spent(&self, table: u32) -> bool {
        self.tables[table as usize].alike >= self.policy.patience
    }

    /// Goes on in the same table. A turn of a loop that brings nothing new to it is put off.
    pub(super) fn call_last(
        &mut self,
        frame: Frame,
        call: u32,
        states: &States,
    ) -> Result<(), Halt> {
        let Frame { table, state, result, .. } = frame;
        if !self.is_new(Seen::LastCall, &[table, result.unwrap_or(FREE), state.0, call]) {
            return Ok(());
        }
        let mut is_novel = true;
        if self.policy.seeks_novelty {
            is_novel = self.is_new(Seen::CallInLoop, &[table, call]);
            for fact in states.between(frame.start, state) {
                self.meter.spend(4)?;
                is_novel |=
                    self.is_new(Seen::FactInLoop, &[table, fact, states.is_true(fact).into()]);
            }
        }
        let job =
            Then::Call(call).at(Frame { position: 0, start: state, is_forgiven: false, ..frame });
        if is_novel {
            self.agenda.push(job);
        } else {
            self.agenda.put_off(job, table);
        }
        Ok(())
    }

    /// Whether no frame has been here before, in this state and with these values still to be read.
    pub(super) fn is_first(&mut self, frame: &Frame, live: impl Iterator<Item = u32>) -> bool {
        let Frame { table, result, state, rule, position, .. } = *frame;
        let place = [table, result.unwrap_or(FREE), state.0, rule.0, position];
        self.is_new(Seen::Frame, &place.into_iter().chain(live).collect::<Words>())
    }

    fn is_new(&mut self, kind: Seen, key: &[u32]) -> bool {
        let mut key = Words::from_slice(key);
        key.push(kind as u32);
        self.seen.insert(&key).1
    }

    pub(super) fn bytes(&self) -> usize {
        let own = self.exchange.bytes() + bytes_of(&self.tables) + self.seen.bytes();
        own + self.agenda.bytes() + self.threats.bytes()
    }
}
