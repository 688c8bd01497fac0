//! A depth-first search that does no task twice from the same state.
//!
//! A call, with some arguments perhaps free, and the state in which it is made have a table. Its
//! answers are the arguments and the state with which the call can end, and each caller gets each
//! answer, whenever it is found. So recursion of any kind comes to an end, and with every body in one
//! order the search is complete. A rule's last call needs no table, and answers for its caller.

use fastrand::Rng;

use super::agenda::{Agenda, Frame, Job, Policy, Then};
use super::history::{Event, History};
use super::join::Join;
use super::script::Script;
use super::state::{StateId, States};
use crate::Solution;
use crate::search::meter::{Halt, Meter, bytes_of};
use crate::search::program::{
    Clause, Evaluator, FREE, Formula, Origin, Program, RuleId, SymbolId, Words, is_bound, tuple,
};
use crate::search::store::{Chain, Chains, Lists, Tuples};

/// How far up a call looks for itself among its callers.
const ANCESTORS: usize = 16;

/// What a key of `Descent::seen` records.
#[derive(Clone, Copy)]
enum Seen {
    Frame,
    LastCall,
    Answer,
    CallInTable,
    FactInTable,
}

#[derive(Clone, Copy)]
struct Answer {
    call: u32,
    state: StateId,
    history: Chain,
}

#[derive(Default)]
struct Table {
    callers: Chain,
    answers: Chain,
    /// The table of its first caller.
    parent: u32,
    depth: u32,
}

pub(super) enum End {
    Solved(Solution),
    Exhausted,
    /// It used up the jobs that it was allowed.
    Cut,
}

pub(super) struct Descent<'a> {
    program: &'a Program<'a>,
    script: &'a Script<'a>,
    meter: &'a Meter<'a>,
    states: &'a mut States,
    policy: Policy,
    agenda: Agenda,
    calls: Tuples,
    bindings: Lists,
    /// A call and a state for each table. The first is the root's.
    keys: Tuples,
    tables: Vec<Table>,
    callers: Chains<Frame>,
    answers: Chains<Answer>,
    seen: Tuples,
    history: History,
    solved: Option<Chain>,
}

impl<'a> Descent<'a> {
    pub(super) fn new(
        program: &'a Program,
        script: &'a Script,
        states: &'a mut States,
        policy: Policy,
        rng: Rng,
        meter: &'a Meter,
    ) -> Self {
        Self {
            program,
            script,
            meter,
            states,
            policy,
            agenda: Agenda::new(policy, rng),
            calls: Tuples::default(),
            bindings: Lists::default(),
            keys: Tuples::default(),
            tables: Vec::new(),
            callers: Chains::default(),
            answers: Chains::default(),
            seen: Tuples::default(),
            history: History::default(),
            solved: None,
        }
    }

    pub(super) async fn run(mut self, jobs: u64) -> Result<End, Halt> {
        self.states.reset(self.meter)?;
        let root = self.calls.insert(&[self.program.root.0]).0;
        self.table(root, &Frame::default());
        for _ in 0..jobs {
            let Some(Job { frame, then }) = self.agenda.pop() else { return Ok(End::Exhausted) };
            self.meter.spend(8)?;
            match then {
                Then::Call(call) => self.offer_rules(frame, call),
                Then::Enter(call) => self.enter(frame, call)?,
                Then::Choose => self.choose(frame)?,
                Then::Check => self.check(frame)?,
                Then::Resume(answer) => self.resume(frame, answer),
            }
            if let Some(history) = self.solved {
                let rules = &self.script.rules;
                let plan =
                    self.history.plan(history, self.program, rules, &self.bindings, self.meter);
                return plan.map(End::Solved);
            }
            self.meter.pause(|| self.bytes()).await;
        }
        Ok(End::Cut)
    }

    fn offer_rules(&mut self, frame: Frame, call: u32) {
        let rules = self.program.rules_of(SymbolId(self.calls[call][0]));
        let jobs = rules.iter().map(|&rule| Then::Enter(call).at(Frame { rule, ..frame }));
        self.agenda.push_choices(jobs, self.policy.shuffles_rules);
    }

    fn enter(&mut self, frame: Frame, call: u32) -> Result<(), Halt> {
        let rule = &self.script.rules[frame.rule.index()];
        let Some(binding) = self.program.enter(rule, &self.calls[call][1..]) else { return Ok(()) };
        self.states.go_to(frame.state, self.meter)?;
        if self.join(&frame).admits(&binding)? {
            let binding = self.bindings.push(&binding);
            self.choose(Frame { binding, ..frame })?;
        }
        Ok(())
    }

    fn check(&mut self, frame: Frame) -> Result<(), Halt> {
        self.states.go_to(frame.state, self.meter)?;
        if self.join(&frame).admits(&self.bindings[frame.binding])? {
            self.choose(frame)?;
        }
        Ok(())
    }

    fn join(&self, frame: &Frame) -> Join<'_> {
        Join {
            program: self.program,
            meter: self.meter,
            states: self.states,
            rule: &self.script.rules[frame.rule.index()],
            stage: &self.script.stages[frame.rule.index()][frame.position as usize],
        }
    }

    fn choose(&mut self, frame: Frame) -> Result<(), Halt> {
        self.states.go_to(frame.state, self.meter)?;
        let binding = Words::from_slice(&self.bindings[frame.binding]);
        let (mut bindings, mut found) = (std::mem::take(&mut self.bindings), Vec::new());
        let open = self.join(&frame).extend(&binding, |rank, extended| {
            found.push((rank, bindings.push(extended)));
        });
        self.bindings = bindings;
        if !open? {
            return self.go_on(frame, &binding);
        }
        self.meter.spend(4 * found.len())?;
        found.sort_unstable();
        let jobs = found.iter().map(|&(_, binding)| Then::Choose.at(Frame { binding, ..frame }));
        self.agenda.push_choices(jobs, self.policy.shuffles_objects);
        Ok(())
    }

    /// Makes the frame's next call, or ends its rule.
    fn go_on(&mut self, mut frame: Frame, binding: &[u32]) -> Result<(), Halt> {
        let rule = &self.script.rules[frame.rule.index()];
        if frame.position == 0 {
            if !self.all_hold(&rule.clauses, binding)? {
                return Ok(());
            }
            frame.history = self.history.add(frame.history, Event::Begin);
        }
        let Some(next) = rule.body.get(frame.position as usize) else {
            let frame = self.end_rule(frame, binding);
            self.answer(frame);
            return Ok(());
        };
        let call = tuple(next.symbol.0, &next.arguments, binding);
        if let Some(primitive) = self.program.primitive(next.symbol) {
            return self.act(frame, primitive, &call[1..]);
        }
        self.meter.spend(30)?;
        let is_last = frame.position as usize + 1 == rule.body.len()
            && !call.contains(&FREE)
            && is_bound(&rule.head, binding);
        let call = self.calls.insert(&call).0;
        if is_last {
            let frame = self.end_rule(frame, binding);
            return self.call_last(frame, call);
        }
        let table = self.table(call, &frame);
        self.wait(table, frame);
        Ok(())
    }

    fn end_rule(&mut self, frame: Frame, binding: &[u32]) -> Frame {
        let rule = &self.script.rules[frame.rule.index()];
        let head = || self.calls.insert(&tuple(rule.symbol.0, &rule.head, binding)).0;
        let result = Some(frame.result.unwrap_or_else(head));
        let history = self.history.add(frame.history, Event::End(frame.rule, frame.binding));
        Frame { result, history, ..frame }
    }

    fn all_hold(&self, clauses: &[Clause], binding: &[u32]) -> Result<bool, Halt> {
        for clause in clauses {
            if self.evaluator().clause(clause, binding)? == Formula::Known(false) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn evaluator(&self) -> Evaluator<'_, impl Fn(&[u32], bool) -> Formula> {
        let ask = |atom: &[u32], wanted| Formula::Known(self.states.holds(atom) == wanted);
        Evaluator { program: self.program, meter: self.meter, ask }
    }

    /// Does an action, whose literals the stage has checked.
    fn act(&mut self, mut frame: Frame, id: RuleId, arguments: &[u32]) -> Result<(), Halt> {
        let rule = self.program.rule(id);
        if self.program.enter(rule, arguments).is_none()
            || !self.all_hold(&rule.clauses, arguments)?
        {
            return Ok(());
        }
        if let Origin::Action(action) = rule.origin {
            let mut changes = Vec::new();
            self.evaluator()
                .effects(action, arguments, |atom, adds, _| changes.push((atom, adds)))?;
            self.meter.spend(20 + 6 * changes.len())?;
            frame.state = self.states.apply(&changes);
        }
        let step = Event::Step(id, self.bindings.push(arguments));
        frame.history = self.history.add(frame.history, step);
        self.advance(frame);
        Ok(())
    }

    fn resume(&mut self, mut frame: Frame, answers: Chain) {
        let Some((answer, _)) = self.answers.split(answers) else { return };
        let rule = &self.script.rules[frame.rule.index()];
        let arguments = &rule.body[frame.position as usize].arguments;
        if !is_bound(arguments, &self.bindings[frame.binding]) {
            let mut binding = Words::from_slice(&self.bindings[frame.binding]);
            if !self.program.unify(rule, arguments, &self.calls[answer.call][1..], &mut binding) {
                return;
            }
            frame.binding = self.bindings.push(&binding);
        }
        frame.history = self.history.add(frame.history, Event::Called(answer.history));
        self.advance(Frame { state: answer.state, ..frame });
    }

    /// Moves past a call, unless the search has been there in all that still matters.
    fn advance(&mut self, mut frame: Frame) {
        frame.position += 1;
        let stages = &self.script.stages[frame.rule.index()];
        if frame.position as usize + 1 < stages.len() {
            let binding = &self.bindings[frame.binding];
            let mut key = frame.key(Seen::Frame as u32);
            key.extend([frame.rule.0, frame.position]);
            key.extend(stages[frame.position as usize].live.iter().map(|&live| binding[live]));
            if !self.seen.insert(&key).1 {
                return;
            }
        }
        self.agenda.push(Then::Check.at(frame));
    }

    fn answer(&mut self, frame: Frame) {
        let Frame { result: Some(call), state, history, .. } = frame else { return };
        if !self.seen.insert(&frame.key(Seen::Answer as u32)).1 {
            return;
        }
        if frame.table == 0 {
            self.solved = Some(history);
        }
        let table = &mut self.tables[frame.table as usize];
        table.answers = self.answers.push(table.answers, Answer { call, state, history });
        for caller in self.callers.iter(table.callers) {
            self.agenda.push(Then::Resume(table.answers).at(caller));
        }
    }

    /// Goes on in the same table. A turn of a loop that brings nothing new to it is put off.
    fn call_last(&mut self, frame: Frame, call: u32) -> Result<(), Halt> {
        let mut key = frame.key(Seen::LastCall as u32);
        key.push(call);
        if !self.seen.insert(&key).1 {
            return Ok(());
        }
        let job = Then::Call(call).at(Frame { position: 0, start: frame.state, ..frame });
        let mut novel = true;
        if self.policy.seeks_novelty {
            novel = self.seen.insert(&[Seen::CallInTable as u32, frame.table, call]).1;
            let changed = self.states.between(frame.start, frame.state);
            self.meter.spend(4 * changed.len())?;
            for fact in changed {
                let value = u32::from(self.states.is_true(fact));
                novel |= self.seen.insert(&[Seen::FactInTable as u32, frame.table, fact, value]).1;
            }
        }
        if novel {
            self.agenda.push(job);
        } else {
            self.agenda.put_off(job, frame.table);
        }
        Ok(())
    }

    /// The table for a call by `caller`. A new one is put off if it is deep, or within itself.
    fn table(&mut self, call: u32, caller: &Frame) -> u32 {
        let (table, new) = self.keys.insert(&[call, caller.state.0]);
        if new {
            let depth = self.tables.get(caller.table as usize).map_or(0, |parent| parent.depth + 1);
            self.tables.push(Table { parent: caller.table, depth, ..Table::default() });
            let frame =
                Frame { table, state: caller.state, start: caller.state, ..Frame::default() };
            let job = Then::Call(call).at(frame);
            let up = |&table: &u32| (table > 0).then(|| self.tables[table as usize].parent);
            let mut ancestors = std::iter::successors(up(&table), up).take(ANCESTORS);
            let outer = ancestors.find(|&ancestor| self.keys[ancestor][0] == call);
            self.agenda.open(table);
            match outer {
                _ if depth > self.policy.depth => self.agenda.put_off(job, 0),
                Some(outer) if self.policy.seeks_novelty => self.agenda.put_off(job, outer),
                _ => self.agenda.push(job),
            }
        }
        table
    }

    fn wait(&mut self, table: u32, frame: Frame) {
        let table = &mut self.tables[table as usize];
        table.callers = self.callers.push(table.callers, frame);
        let mut answers = table.answers;
        while let Some((_, older)) = self.answers.split(answers) {
            self.agenda.push(Then::Resume(answers).at(frame));
            answers = older;
        }
    }

    fn bytes(&self) -> usize {
        let sets = self.calls.bytes() + self.keys.bytes() + self.seen.bytes();
        let tables = bytes_of(&self.tables) + self.callers.bytes() + self.answers.bytes();
        let rest = self.bindings.bytes() + self.history.bytes() + self.agenda.bytes();
        sets + tables + rest + self.states.bytes() + self.script.bytes
    }
}
