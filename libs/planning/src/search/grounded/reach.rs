//! Finds the instances of rules that could be in a plan if no fact, once it had a value, ever lost it.
//!
//! This is Datalog, run on demand. A question is a call or a literal with some arguments free. A rule
//! is tried only for a question that was asked, and waits at each of its own questions for answers.
//! So an instance is both wanted from the root and possible from the initial state.

use super::route::{Leg, route};
use crate::search::meter::{Halt, Meter, bytes_of};
use crate::search::program::{
    Evaluator, FREE, Formula, Literal, Origin, Program, RuleId, SymbolId, Words, tuple,
};
use crate::search::store::{Chain, Chains, Lists, Tuples};

/// A rule, some way along its route.
#[derive(Clone, Copy)]
pub(super) struct Traveller {
    pub rule: RuleId,
    pub route: u32,
    pub leg: u32,
    pub binding: u32,
    pub question: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Question {
    waiting: Chain,
    pub answers: Chain,
    /// Of those that tried to answer it, the one that got nearest.
    pub furthest: Option<Traveller>,
}

/// The atoms of one predicate that can be true, or that can be made false.
#[derive(Clone, Default)]
struct Relation {
    atoms: Vec<u32>,
    /// The ways in which it has been asked about: for each, which arguments were free.
    shapes: Vec<Vec<bool>>,
}

pub(super) struct Reach<'a> {
    pub program: &'a Program<'a>,
    meter: &'a Meter<'a>,
    /// Ground calls and literals. A literal's first word is its relation's, which follow the symbols.
    pub atoms: Tuples,
    relations: Vec<Relation>,
    counts: Vec<u32>,
    pub patterns: Tuples,
    pub questions: Vec<Question>,
    waiting: Chains<Traveller>,
    answers: Chains<u32>,
    answered: Tuples,
    route_keys: Tuples,
    pub routes: Vec<Vec<Leg>>,
    pub bindings: Lists,
    /// Each goes on from where it is, or takes the newest of some answers there.
    agenda: Vec<(Traveller, Chain)>,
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
            atoms: Tuples::default(),
            relations: vec![Relation::default(); 2 * program.fluent.len()],
            counts: vec![0; program.fluent.len()],
            patterns: Tuples::default(),
            questions: Vec::new(),
            waiting: Chains::default(),
            answers: Chains::default(),
            answered: Tuples::default(),
            route_keys: Tuples::default(),
            routes: Vec::new(),
            bindings: Lists::default(),
            agenda: Vec::new(),
            instances: Tuples::default(),
            heads: Vec::new(),
        };
        for fact in 0..program.init.len() as u32 {
            reach.counts[program.init[fact][0] as usize] += 1;
            reach.derive(Words::from_slice(&program.init[fact]), true)?;
            meter.pause(|| reach.bytes()).await;
        }
        reach.ask(&[program.root.0])?;
        // Where tasks interleave, one may need an action from another that is waiting for it.
        let actions = if program.total { &[][..] } else { &program.model.actions };
        for (symbol, action) in (0..).zip(actions) {
            let mut pattern = Words::from_elem(FREE, 1 + action.parameters.len());
            pattern[0] = symbol;
            reach.ask(&pattern)?;
        }
        while let Some((traveller, answers)) = reach.agenda.pop() {
            meter.spend(10)?;
            match reach.answers.split(answers) {
                Some((atom, _)) => reach.take(traveller, atom)?,
                None => reach.travel(traveller)?,
            }
            meter.pause(|| reach.bytes()).await;
        }
        Ok(reach)
    }

    /// What a literal is asked as.
    fn relation(&self, predicate: u32, wanted: bool) -> u32 {
        self.program.symbols.len() as u32 + 2 * predicate + u32::from(wanted)
    }

    fn ask(&mut self, pattern: &[u32]) -> Result<u32, Halt> {
        let (question, new) = self.question(pattern);
        match (pattern[0] as usize).checked_sub(self.program.symbols.len()) {
            Some(relation) if new => self.index(relation, pattern)?,
            None if new => self.start_rules(question, pattern)?,
            _ => {}
        }
        Ok(question)
    }

    fn question(&mut self, pattern: &[u32]) -> (u32, bool) {
        let found = self.patterns.insert(pattern);
        self.questions.resize(self.patterns.len(), Question::default());
        found
    }

    /// From the first question of its shape on, each atom of a relation answers the one that it fits.
    fn index(&mut self, relation: usize, pattern: &[u32]) -> Result<(), Halt> {
        let shape: Vec<_> = pattern.iter().map(|&word| word == FREE).collect();
        if !self.relations[relation].shapes.contains(&shape) {
            for index in 0..self.relations[relation].atoms.len() {
                self.file(self.relations[relation].atoms[index], &shape)?;
            }
            self.relations[relation].shapes.push(shape);
        }
        Ok(())
    }

    fn file(&mut self, atom: u32, shape: &[bool]) -> Result<(), Halt> {
        let words = self.atoms[atom].iter().zip(shape);
        let pattern: Words = words.map(|(&word, &free)| if free { FREE } else { word }).collect();
        let question = self.question(&pattern).0;
        self.answer(question, atom)
    }

    fn derive(&mut self, mut atom: Words, value: bool) -> Result<(), Halt> {
        self.meter.spend(6)?;
        atom[0] = self.relation(atom[0], value);
        let relation = atom[0] as usize - self.program.symbols.len();
        if let (atom, true) = self.atoms.insert(&atom) {
            self.relations[relation].atoms.push(atom);
            for shape in self.relations[relation].shapes.clone() {
                self.file(atom, &shape)?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, question: u32, atom: u32) -> Result<(), Halt> {
        let Question { waiting, answers, .. } = &mut self.questions[question as usize];
        *answers = self.answers.push(*answers, atom);
        self.agenda.extend(self.waiting.iter(*waiting).map(|traveller| (traveller, *answers)));
        self.meter.spend(8)
    }

    fn start_rules(&mut self, question: u32, pattern: &[u32]) -> Result<(), Halt> {
        for &id in self.program.rules_of(SymbolId(pattern[0])).iter().rev() {
            self.meter.spend(8)?;
            let rule = self.program.rule(id);
            let Some(binding) = self.program.enter(rule, &pattern[1..]) else { continue };
            let shape = binding.iter().map(|&object| u32::from(object == FREE));
            let (key, new) = self.route_keys.insert(&shape.chain([id.0]).collect::<Words>());
            if new {
                self.routes.push(route(self.program, rule, &binding, &self.counts));
            }
            let binding = self.bindings.push(&binding);
            let traveller = Traveller { rule: id, route: key, leg: 0, binding, question };
            self.agenda.push((traveller, Chain::default()));
        }
        Ok(())
    }

    fn take(&mut self, traveller: Traveller, atom: u32) -> Result<(), Halt> {
        let rule = self.program.rule(traveller.rule);
        let terms = match self.routes[traveller.route as usize][traveller.leg as usize] {
            Leg::Literal(index) => &rule.literals[index].arguments,
            Leg::Call(index) => &rule.body[index].arguments,
            Leg::Clause(_) | Leg::Choose(_) => unreachable!("these wait for nothing"),
        };
        let mut binding = Words::from_slice(&self.bindings[traveller.binding]);
        if !self.program.unify(rule, terms, &self.atoms[atom][1..], &mut binding) {
            return Ok(());
        }
        let binding = self.bindings.push(&binding);
        self.travel(Traveller { leg: traveller.leg + 1, binding, ..traveller })
    }

    /// Goes through tests until the rule ends, fails, or has to wait or to branch.
    fn travel(&mut self, mut traveller: Traveller) -> Result<(), Halt> {
        let rule = self.program.rule(traveller.rule);
        let mut binding = Words::from_slice(&self.bindings[traveller.binding]);
        while let Some(&leg) = self.routes[traveller.route as usize].get(traveller.leg as usize) {
            self.meter.spend(5)?;
            self.note(traveller);
            match leg {
                Leg::Literal(index) => {
                    let literal = &rule.literals[index];
                    let mut atom = tuple(literal.predicate, &literal.arguments, &binding);
                    let is_ground = !atom.contains(&FREE);
                    if !is_ground || self.program.init.find(&atom).is_some() != literal.wanted {
                        atom[0] = self.relation(literal.predicate, literal.wanted);
                        if is_ground && !self.is_fluent(literal) {
                            return Ok(());
                        } else if !is_ground || self.atoms.find(&atom).is_none() {
                            return self.wait(traveller, &atom);
                        }
                    }
                }
                Leg::Clause(index) => {
                    if self.evaluator().clause(&rule.clauses[index], &binding)?
                        == Formula::Known(false)
                    {
                        return Ok(());
                    }
                }
                Leg::Call(index) => {
                    let call = &rule.body[index];
                    return self.wait(traveller, &tuple(call.symbol.0, &call.arguments, &binding));
                }
                Leg::Choose(variable) => {
                    for &object in self.program.sorts.members(rule.sorts[variable]) {
                        binding[variable] = object;
                        let (leg, binding) = (traveller.leg + 1, self.bindings.push(&binding));
                        self.agenda
                            .push((Traveller { leg, binding, ..traveller }, Chain::default()));
                    }
                    return Ok(());
                }
            }
            traveller.leg += 1;
        }
        self.arrive(traveller, binding)
    }

    fn is_fluent(&self, literal: &Literal) -> bool {
        self.program.fluent[literal.predicate as usize]
    }

    fn note(&mut self, traveller: Traveller) {
        let length = |of: &Traveller| self.routes[of.route as usize].len() as u64;
        let furthest = &mut self.questions[traveller.question as usize].furthest;
        // By the part of its route that each has gone.
        if furthest.is_none_or(|best| {
            u64::from(traveller.leg + 1) * length(&best)
                > u64::from(best.leg + 1) * length(&traveller)
        }) {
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

    fn wait(&mut self, traveller: Traveller, pattern: &[u32]) -> Result<(), Halt> {
        let question = self.ask(pattern)?;
        let Question { waiting, answers, .. } = &mut self.questions[question as usize];
        *waiting = self.waiting.push(*waiting, traveller);
        let mut answers = *answers;
        while let Some((_, older)) = self.answers.split(answers) {
            self.agenda.push((traveller, answers));
            answers = older;
        }
        self.meter.spend(8)
    }

    fn arrive(&mut self, traveller: Traveller, mut binding: Words) -> Result<(), Halt> {
        self.meter.spend(25)?;
        let rule = self.program.rule(traveller.rule);
        let head = self.atoms.insert(&tuple(rule.symbol.0, &rule.head, &binding)).0;
        if self.answered.insert(&[traveller.question, head]).1 {
            self.answer(traveller.question, head)?;
        }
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
        changes.into_iter().try_for_each(|(atom, adds)| self.derive(atom, adds))
    }

    pub(super) fn bytes(&self) -> usize {
        let sets = [&self.atoms, &self.patterns, &self.answered, &self.instances];
        let lists = bytes_of(&self.questions) + bytes_of(&self.agenda) + bytes_of(&self.heads);
        let chains = self.waiting.bytes() + self.answers.bytes();
        sets.map(Tuples::bytes).iter().sum::<usize>() + lists + chains + self.bindings.bytes()
    }
}
