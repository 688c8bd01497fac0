//! The grounder's questions and their answers.
//!
//! A question is a call or a literal with some arguments free, and an answer is a ground atom that fits
//! it. A literal's first word stands for its predicate and its sign, and comes after all the symbols.

use crate::search::exchange::Exchange;
use crate::search::meter::{Halt, Meter, bytes_of};
use crate::search::program::{FREE, Program, RuleId, Words, literal};
use crate::search::store::Tuples;

/// A rule, some way along its route, in search of an answer to a question.
#[derive(Clone, Copy)]
pub(super) struct Traveller {
    pub rule: RuleId,
    pub route: u32,
    pub leg: u32,
    pub binding: u32,
    pub question: u32,
}

/// The atoms of one predicate that can be true, or that can be made false.
#[derive(Clone, Default)]
struct Relation {
    atoms: Vec<u32>,
    /// The ways in which it has been asked about: for each, which words were free.
    shapes: Vec<Vec<bool>>,
}

pub(super) struct Questions<'a> {
    meter: &'a Meter<'a>,
    symbols: u32,
    pub exchange: Exchange<Traveller, u32>,
    pub atoms: Tuples,
    relations: Vec<Relation>,
    /// Each question for a call, with each of its answers.
    answered: Tuples,
    /// Each traveller is to go on from where it is, or to take an answer there.
    pub agenda: Vec<(Traveller, Option<u32>)>,
}

impl<'a> Questions<'a> {
    pub(super) fn new(program: &Program, meter: &'a Meter) -> Self {
        Self {
            meter,
            symbols: program.symbols.len() as u32,
            exchange: Exchange::new(),
            atoms: Tuples::default(),
            relations: vec![Relation::default(); 2 * program.fluent.len()],
            answered: Tuples::default(),
            agenda: Vec::new(),
        }
    }

    /// Puts a literal's first word in place of its predicate, and returns its relation.
    fn sign(&self, atom: &mut Words, value: bool) -> usize {
        let relation = literal(atom[0], value);
        atom[0] = self.symbols + relation;
        relation as usize
    }

    /// From the first question of its shape on, each atom of a relation answers the one that it fits.
    pub(super) fn ask_literal(&mut self, mut pattern: Words, value: bool) -> Result<u32, Halt> {
        let relation = self.sign(&mut pattern, value);
        let (question, is_new) = self.exchange.open(&pattern);
        let shape = pattern.iter().map(|&word| word == FREE);
        let is_same = |known: &Vec<bool>| shape.clone().eq(known.iter().copied());
        if is_new && !self.relations[relation].shapes.iter().any(is_same) {
            let shape: Vec<_> = shape.collect();
            for index in 0..self.relations[relation].atoms.len() {
                self.file(self.relations[relation].atoms[index], &shape)?;
            }
            self.relations[relation].shapes.push(shape);
        }
        Ok(question)
    }

    pub(super) fn is_derived(&self, mut atom: Words, value: bool) -> bool {
        self.sign(&mut atom, value);
        self.atoms.find(&atom).is_some()
    }

    /// Records that an atom can have a value.
    pub(super) fn derive(&mut self, mut atom: Words, value: bool) -> Result<(), Halt> {
        self.meter.spend(6)?;
        let relation = self.sign(&mut atom, value);
        if let (atom, true) = self.atoms.insert(&atom) {
            self.relations[relation].atoms.push(atom);
            for shape in self.relations[relation].shapes.clone() {
                self.file(atom, &shape)?;
            }
        }
        Ok(())
    }

    fn file(&mut self, atom: u32, shape: &[bool]) -> Result<(), Halt> {
        self.meter.spend(8)?;
        let words = self.atoms[atom].iter().zip(shape);
        let pattern: Words = words.map(|(&word, &free)| if free { FREE } else { word }).collect();
        let question = self.exchange.open(&pattern).0;
        self.answer(question, atom)
    }

    /// Returns the call's atom.
    pub(super) fn answer_call(&mut self, question: u32, call: &[u32]) -> Result<u32, Halt> {
        let atom = self.atoms.insert(call).0;
        if self.answered.insert(&[question, atom]).1 {
            self.answer(question, atom)?;
        }
        Ok(atom)
    }

    fn answer(&mut self, question: u32, atom: u32) -> Result<(), Halt> {
        let before = self.agenda.len();
        self.agenda.extend(self.exchange.answer(question, atom).map(|asker| (asker, Some(atom))));
        self.pay_since(before)
    }

    pub(super) fn wait(&mut self, question: u32, asker: Traveller) -> Result<(), Halt> {
        let before = self.agenda.len();
        self.agenda.extend(self.exchange.wait(question, asker).map(|atom| (asker, Some(atom))));
        self.pay_since(before)
    }

    fn pay_since(&self, length: usize) -> Result<(), Halt> {
        let added = &self.agenda[length..];
        self.meter.hold(size_of_val(added))?;
        self.meter.spend(8 + added.len())
    }

    pub(super) fn bytes(&self) -> usize {
        self.exchange.bytes() + self.atoms.bytes() + self.answered.bytes() + bytes_of(&self.agenda)
    }
}
