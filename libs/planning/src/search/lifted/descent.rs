//! One depth-first search over the rules. With every body in one order, it is complete.

use super::agenda::{Answer, Frame, Job, Then};
use super::history::{Event, History};
use super::join::Join;
use super::policy::Policy;
use super::script::{Script, Stage};
use super::state::States;
use super::tables::{ROOT, Tables};
use crate::Solution;
use crate::search::meter::{Halt, Meter};
use crate::search::program::{
    Clause, Evaluator, FREE, Formula, Literal, Origin, Program, Rule, RuleId, SymbolId, Words,
    is_bound, literal, tuple,
};
use crate::search::store::{Lists, Tuples};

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
    tables: Tables<'a>,
    calls: Tuples,
    bindings: Lists,
    history: History,
}

impl<'a> Descent<'a> {
    pub(super) fn new(
        program: &'a Program,
        script: &'a Script,
        states: &'a mut States,
        policy: Policy,
        meter: &'a Meter,
    ) -> Self {
        let tables = Tables::new(policy, meter);
        let (calls, bindings, history) = Default::default();
        Self { program, script, meter, states, policy, tables, calls, bindings, history }
    }

    pub(super) async fn run(mut self, jobs: u64) -> Result<End, Halt> {
        self.states.reset(self.meter)?;
        let root = self.calls.insert(&[self.program.root.0]).0;
        let goal = if self.policy.keeps_goal { &self.program.goal().literals[..] } else { &[] };
        let kept: Words = goal.iter().map(|each| self.number(each, &[])).collect();
        self.tables.open(root, &Frame::default(), &kept);
        for _ in 0..jobs {
            let Some(job) = self.tables.agenda.pop() else { return Ok(End::Exhausted) };
            self.meter.spend(12)?;
            self.work(job)?;
            if let Some(last) = self.tables.solved {
                let Self { history, program, script, bindings, meter, .. } = self;
                return history
                    .plan(last, program, &script.rules, &bindings, meter)
                    .map(End::Solved);
            }
            self.meter.pause(|| self.bytes()).await;
        }
        Ok(End::Cut)
    }

    fn work(&mut self, job @ Job { frame, then, was_put_off }: Job) -> Result<(), Halt> {
        if !was_put_off && self.tables.is_spent(frame.table) {
            self.tables.agenda.put_off(job, ROOT);
            return Ok(());
        }
        match then {
            Then::Call(call) => self.offer_rules(frame, call),
            Then::Enter(call) => self.enter(frame, call),
            Then::Check => self.check(frame),
            Then::Choose => self.choose(frame),
            Then::Resume(answer) => self.resume(frame, answer),
        }
    }

    fn rule(&self, frame: &Frame) -> &'a Rule<'a> {
        &self.script.rules[frame.rule.index()]
    }

    fn stage(&self, frame: &Frame) -> &'a Stage {
        &self.script.stages[frame.rule.index()][frame.position as usize]
    }

    fn join(&self, frame: &Frame) -> Join<'_> {
        let Self { program, meter, .. } = self;
        Join {
            program,
            meter,
            states: self.states,
            rule: self.rule(frame),
            stage: self.stage(frame),
        }
    }

    fn offer_rules(&mut self, frame: Frame, call: u32) -> Result<(), Halt> {
        let rules = self.program.rules_of(SymbolId(self.calls[call][0]));
        let jobs =
            rules.iter().map(|&rule| (rule.0, Then::Enter(call).at(Frame { rule, ..frame })));
        self.tables.agenda.push_choices(jobs.collect(), self.policy.rules);
        self.meter.spend(rules.len())
    }

    fn enter(&mut self, frame: Frame, call: u32) -> Result<(), Halt> {
        let binding = self.program.enter(self.rule(&frame), &self.calls[call][1..]);
        let Some(binding) = binding else { return Ok(()) };
        self.states.go_to(frame.state, self.meter)?;
        if !self.join(&frame).admits(&binding)? {
            return Ok(());
        }
        let binding = self.bindings.push(&binding);
        self.choose(Frame { binding, ..frame })
    }

    fn check(&mut self, frame: Frame) -> Result<(), Halt> {
        self.states.go_to(frame.state, self.meter)?;
        if self.join(&frame).admits(&self.bindings[frame.binding])? {
            self.choose(frame)
        } else {
            Ok(())
        }
    }

    fn choose(&mut self, frame: Frame) -> Result<(), Halt> {
        self.states.go_to(frame.state, self.meter)?;
        let binding = Words::from_slice(&self.bindings[frame.binding]);
        let Self { program, meter, .. } = *self;
        let (rule, stage) = (self.rule(&frame), self.stage(&frame));
        let mut found = Vec::new();
        let join = Join { program, meter, states: self.states, rule, stage };
        let is_open = join.extend(&binding, |rank, extended| {
            let binding = self.bindings.push(extended);
            found.push((rank, Then::Choose.at(Frame { binding, ..frame })));
        })?;
        if is_open {
            self.meter.spend(4 * found.len())?;
            self.tables.agenda.push_choices(found, self.policy.objects);
        } else if let Some(table) = self.threatened(&frame, &binding)? {
            self.tables
                .agenda
                .put_off(Then::Choose.at(Frame { is_forgiven: true, ..frame }), table);
        } else {
            self.go_on(frame, &binding)?;
        }
        Ok(())
    }

    /// The outermost table that is to keep a literal which holds, and which the frame will undo.
    fn threatened(&mut self, frame: &Frame, binding: &[u32]) -> Result<Option<u32>, Halt> {
        let undone = &self.stage(frame).undone;
        if frame.is_forgiven || !(self.policy.keeps_needs || self.policy.keeps_goal) {
            return Ok(None);
        }
        self.meter.spend(self.tables.threats.go_to(frame.table) + 3 * undone.len())?;
        let keepers = undone.iter().filter_map(|each| {
            let fact = self.states.find(&tuple(each.predicate, &each.arguments, binding))?;
            let keeper = self.tables.threats.keeper(literal(fact, each.wanted));
            keeper.filter(|_| self.states.is_true(fact) == each.wanted)
        });
        Ok(keepers.min())
    }

    /// Makes the frame's next call, or ends its rule.
    fn go_on(&mut self, mut frame: Frame, binding: &[u32]) -> Result<(), Halt> {
        let rule = self.rule(&frame);
        if frame.position == 0 {
            if !self.all_hold(&rule.clauses, binding)? {
                return Ok(());
            }
            frame.history = self.history.add(frame.history, Event::Begin);
        }
        let Some(next) = rule.body.get(frame.position as usize) else {
            let result = self.end_rule(&mut frame, binding);
            return self.tables.answer(frame, result);
        };
        let words = tuple(next.symbol.0, &next.arguments, binding);
        if let Some(primitive) = self.program.primitive(next.symbol) {
            return self.act(frame, primitive, &words[1..]);
        }
        self.meter.spend(30)?;
        let call = self.calls.insert(&words).0;
        let is_last = frame.position as usize + 1 == rule.body.len();
        if is_last && !words.contains(&FREE) && is_bound(&rule.head, binding) {
            self.end_rule(&mut frame, binding);
            return self.tables.call_last(frame, call, self.states);
        }
        let needs = if self.policy.keeps_needs { &self.stage(&frame).kept[..] } else { &[] };
        let ground = needs.iter().filter(|each| is_bound(&each.arguments, binding));
        let mut kept: Words = ground.map(|each| self.number(each, binding)).collect();
        kept.retain(|&mut each| each == literal(each / 2, self.states.is_true(each / 2)));
        let table = self.tables.open(call, &frame, &kept);
        self.tables.wait(table, frame)
    }

    fn number(&mut self, of: &Literal, binding: &[u32]) -> u32 {
        literal(self.states.add(&tuple(of.predicate, &of.arguments, binding)), of.wanted)
    }

    /// Settles the frame's result, and returns it.
    fn end_rule(&mut self, frame: &mut Frame, binding: &[u32]) -> u32 {
        let rule = self.rule(frame);
        frame.history = self.history.add(frame.history, Event::End(frame.rule, frame.binding));
        let head = || self.calls.insert(&tuple(rule.symbol.0, &rule.head, binding)).0;
        *frame.result.get_or_insert_with(head)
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
            self.meter.spend(6 * changes.len())?;
            frame.state = self.states.apply(&changes);
        }
        let step = Event::Step(id, self.bindings.push(arguments));
        frame.history = self.history.add(frame.history, step);
        self.advance(frame)
    }

    fn resume(&mut self, mut frame: Frame, answer: Answer) -> Result<(), Halt> {
        let rule = self.rule(&frame);
        let arguments = &rule.body[frame.position as usize].arguments;
        if !is_bound(arguments, &self.bindings[frame.binding]) {
            let mut binding = Words::from_slice(&self.bindings[frame.binding]);
            if !self.program.unify(rule, arguments, &self.calls[answer.call][1..], &mut binding) {
                return Ok(());
            }
            frame.binding = self.bindings.push(&binding);
        }
        frame.history = self.history.add(frame.history, Event::Called(answer.history));
        self.advance(Frame { state: answer.state, ..frame })
    }

    /// Moves past a call, unless the search has been there in all that still matters.
    fn advance(&mut self, mut frame: Frame) -> Result<(), Halt> {
        frame.position += 1;
        let live = self.stage(&frame).live.iter().map(|&live| self.bindings[frame.binding][live]);
        let is_at_end = frame.position as usize == self.rule(&frame).body.len();
        if is_at_end || self.tables.is_first(&frame, live) {
            self.tables.agenda.push(Then::Check.at(frame));
        }
        self.meter.spend(15)
    }

    fn bytes(&self) -> usize {
        let own = self.calls.bytes() + self.bindings.bytes() + self.history.bytes();
        own + self.tables.bytes() + self.states.bytes() + self.script.bytes
    }
}
