//! Finds the instances of rules that could be in a plan if no fact, once it had a value, ever lost it.
//!
//! This is Datalog, run on demand. A rule is tried only for a question that was asked, and waits at
//! each of its own questions for answers. So an instance is both wanted from the root and possible from
//! the initial state.

use super::questions::{Questions, Traveller};
use super::route::{Leg, route};
use crate::search::meter::{Halt, Meter, bytes_of};
use crate::search::program::{
    Evaluator, FREE, Formula, Literal, Origin, Program, SymbolId, Words, tuple,
};
use crate::search::store::{Lists, Tuples};

pub(super) struct Reach<'a> {
    pub program: &'a Program<'a>,
    meter: &'a Meter<'a>,
    pub questions: Questions<'a>,
    /// For each question, the traveller that got nearest to answering it.
    pub furthest: Vec<Option<Traveller>>,
    /// The initial facts of each predicate.
    counts: Vec<u32>,
    /// A route is for a rule, and for which of its variables are free at the start.
    route_keys: Tuples,
    routes: Vec<Vec<Leg>>,
    pub bindings: Lists,
    /// Each is a rule and then its binding.
    pub instances: Tuples,
    /// The atom that each instance is a way to do.
    pub heads: Vec<u32>,
}

impl<'a> Reach<'a> {
    pub(super) async fn new(program: &'a Program<'a>, meter: &'a Meter<'a>) -> Result<Self, Halt> {
        let mut reach = Self {
            program,
            meter,
            questions: Questions::new(program, meter),
            furthest: Vec::new(),
            counts: vec![0; program.fluent.len()],
            route_keys: Tuples::default(),
            routes: Vec::new(),
            bindings: Lists::default(),
            instances: Tuples::default(),
            heads: Vec::new(),
        };
        for fact in 0..program.init.len() as u32 {
            reach.counts[program.init[fact][0] as usize] += 1;
            reach.questions.derive(Words::from_slice(&program.init[fact]), true)?;
            meter.pause(|| reach.bytes()).await;
        }
        reach.ask(&[program.root.0])?;
        if !program.total {
            reach.ask_for_every_action().await?;
        }
        while let Some((traveller, answer)) = reach.questions.agenda.pop() {
            meter.spend(10)?;
            match answer {
                Some(atom) => reach.take(traveller, atom)?,
                None => reach.travel(traveller)?,
            }
            meter.pause(|| reach.bytes()).await;
        }
        Ok(reach)
    }

    /// Where tasks interleave, one may need an action from another that is waiting for it. So each
    /// action under the root is asked for, whatever stands before it.
    async fn ask_for_every_action(&mut self) -> Result<(), Halt> {
        let (program, mut calls) = (self.program, Tuples::default());
        calls.insert(&[program.root.0]);
        let mut next = 0;
        while next < calls.len() as u32 {
            let pattern = Words::from_slice(&calls[next]);
            next += 1;
            if program.primitive(SymbolId(pattern[0])).is_some() {
                self.ask(&pattern)?;
            }
            for &rule in program.rules_of(SymbolId(pattern[0])) {
                let rule = program.rule(rule);
                self.meter.spend(5 + 5 * rule.body.len())?;
                let Some(binding) = program.enter(rule, &pattern[1..]) else { continue };
                for call in &rule.body {
                    calls.insert(&tuple(call.symbol.0, &call.arguments, &binding));
                }
            }
            self.meter.pause(|| self.bytes() + calls.bytes()).await;
        }
        Ok(())
    }

    /// Opens the question for a call, and starts its rules if it is new.
    fn ask(&mut self, pattern: &[u32]) -> Result<u32, Halt> {
        let (question, is_new) = self.questions.exchange.open(pattern);
        let rules = if is_new { self.program.rules_of(SymbolId(pattern[0])) } else { &[] };
        self.furthest.resize(self.questions.exchange.questions.len(), None);
        for &id in rules.iter().rev() {
            self.meter.spend(8)?;
            let rule = self.program.rule(id);
            let Some(binding) = self.program.enter(rule, &pattern[1..]) else { continue };
            let shape = binding.iter().map(|&object| u32::from(object == FREE));
            let (key, is_new) = self.route_keys.insert(&shape.chain([id.0]).collect::<Words>());
            if is_new {
                self.routes.push(route(self.program, rule, &binding, &self.counts));
            }
            let binding = self.bindings.push(&binding);
            let traveller = Traveller { rule: id, route: key, leg: 0, binding, question };
            self.questions.agenda.push((traveller, None));
        }
        Ok(question)
    }

    pub(super) fn leg(&self, traveller: Traveller) -> Option<Leg> {
        self.routes[traveller.route as usize].get(traveller.leg as usize).copied()
    }

    /// Goes on with an answer to the question at which it waited.
    fn take(&mut self, traveller: Traveller, atom: u32) -> Result<(), Halt> {
        let rule = self.program.rule(traveller.rule);
        let terms = match self.leg(traveller) {
            Some(Leg::Literal(index)) => &rule.literals[index].arguments,
            Some(Leg::Call(index)) => &rule.body[index].arguments,
            _ => unreachable!("only a literal or a call is a question"),
        };
        let mut binding = Words::from_slice(&self.bindings[traveller.binding]);
        if !self.program.unify(rule, terms, &self.questions.atoms[atom][1..], &mut binding) {
            return Ok(());
        }
        let binding = self.bindings.push(&binding);
        self.travel(Traveller { leg: traveller.leg + 1, binding, ..traveller })
    }

    /// Goes through tests until the rule ends, fails, or has to wait or to branch.
    fn travel(&mut self, mut traveller: Traveller) -> Result<(), Halt> {
        let rule = self.program.rule(traveller.rule);
        let mut binding = Words::from_slice(&self.bindings[traveller.binding]);
        while let Some(leg) = self.leg(traveller) {
            self.meter.spend(5)?;
            self.note(traveller);
            let passes = match leg {
                Leg::Literal(index) => self.test(traveller, &rule.literals[index], &binding)?,
                Leg::Clause(index) => {
                    self.evaluator().clause(&rule.clauses[index], &binding)?
                        != Formula::Known(false)
                }
                Leg::Call(index) => {
                    let call = &rule.body[index];
                    let question = self.ask(&tuple(call.symbol.0, &call.arguments, &binding))?;
                    return self.questions.wait(question, traveller);
                }
                Leg::Choose(variable) => {
                    let objects = self.program.sorts.members(rule.sorts[variable]);
                    for &object in objects {
                        binding[variable] = object;
                        let (leg, binding) = (traveller.leg + 1, self.bindings.push(&binding));
                        self.questions.agenda.push((Traveller { leg, binding, ..traveller }, None));
                    }
                    return self.meter.spend(2 * objects.len());
                }
            };
            if !passes {
                return Ok(());
            }
            traveller.leg += 1;
        }
        self.arrive(traveller, binding)
    }

    /// Whether a literal is known to hold. If it is not but may yet be, the traveller waits for it.
    fn test(
        &mut self,
        traveller: Traveller,
        literal: &Literal,
        binding: &[u32],
    ) -> Result<bool, Halt> {
        let atom = tuple(literal.predicate, &literal.arguments, binding);
        if !atom.contains(&FREE) {
            let at_first = self.program.init.find(&atom).is_some() == literal.wanted;
            if at_first || !self.program.fluent[literal.predicate as usize] {
                return Ok(at_first);
            } else if self.questions.is_derived(atom.clone(), literal.wanted) {
                return Ok(true);
            }
        }
        let question = self.questions.ask_literal(atom, literal.wanted)?;
        self.questions.wait(question, traveller).map(|()| false)
    }

    /// Travellers are compared by the part of its route that each has gone.
    fn note(&mut self, traveller: Traveller) {
        let scaled = |one: Traveller, other: Traveller| {
            (one.leg as usize + 1) * self.routes[other.route as usize].len()
        };
        let furthest = &mut self.furthest[traveller.question as usize];
        if furthest.is_none_or(|best| scaled(traveller, best) > scaled(best, traveller)) {
            *furthest = Some(traveller);
        }
    }

    /// Knows what never changes, and hopes for the best of all else.
    pub(super) fn evaluator(&self) -> Evaluator<'a, impl Fn(&[u32], bool) -> Formula + use<'a>> {
        let program = self.program;
        let ask = move |atom: &[u32], wanted| {
            let is_fluent = program.fluent[atom[0] as usize];
            Formula::Known(is_fluent || program.init.find(atom).is_some() == wanted)
        };
        Evaluator { program, meter: self.meter, ask }
    }

    fn arrive(&mut self, traveller: Traveller, mut binding: Words) -> Result<(), Halt> {
        self.meter.spend(25)?;
        let rule = self.program.rule(traveller.rule);
        let head = tuple(rule.symbol.0, &rule.head, &binding);
        let head = self.questions.answer_call(traveller.question, &head)?;
        binding.insert(0, traveller.rule.0);
        if !self.instances.insert(&binding).1 {
            return Ok(());
        }
        self.heads.push(head);
        let mut changes = Vec::new();
        if let Origin::Action(action) = rule.origin {
            let change = |atom, adds, _| changes.push((atom, adds));
            self.evaluator().effects(action, &binding[1..], change)?;
        }
        changes.into_iter().try_for_each(|(atom, adds)| self.questions.derive(atom, adds))
    }

    pub(super) fn bytes(&self) -> usize {
        let found = self.instances.bytes() + bytes_of(&self.heads) + bytes_of(&self.furthest);
        found + self.questions.bytes() + self.bindings.bytes()
    }
}
