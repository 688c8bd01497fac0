//! Every state that the lifted search has been in, as a tree of changes.
//!
//! Only one is spelled out at a time, with indexes for joins. A depth-first search mostly goes on to
//! a state near the last, so a state costs what changed in it, however large the world is.

use xxhash_rust::xxh3::xxh3_128;

use crate::search::meter::{Halt, Meter, bytes_of};
use crate::search::program::{FREE, Words};
use crate::search::store::{Lists, Tuples};

/// The default is the initial state. A parent has a smaller id than its children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StateId(pub u32);

#[derive(Default)]
pub(super) struct States {
    /// Every fact that has ever held.
    facts: Tuples,
    holds: Vec<bool>,
    /// For each key, the facts that hold now. A key is a predicate, alone or with one argument.
    indexes: Vec<Vec<u32>>,
    keys: Tuples,
    /// For each fact, the indexes that it belongs to, and its place in each.
    memberships: Lists,
    places: Lists,
    /// States are told apart by 128 bits: the exclusive or of a hash of each fact that differs from
    /// the initial state. The chance of a clash among a billion states is under one in 10²⁰.
    fingerprints: Tuples,
    /// For each state, its parent and then the facts in which it differs from it.
    changes: Lists,
    current: StateId,
}

impl States {
    pub(super) async fn new(init: &Tuples, meter: &Meter<'_>) -> Result<Self, Halt> {
        let mut states = Self::default();
        for fact in 0..init.len() as u32 {
            states.add(&init[fact]);
            states.toggle(fact);
            meter.spend(4 * init[fact].len())?;
            meter.pause(|| states.bytes()).await;
        }
        states.fingerprints.insert(&[0; 4]);
        states.changes.push(&[0]);
        Ok(states)
    }

    /// Goes back to the initial state, and forgets the others.
    pub(super) fn reset(&mut self, meter: &Meter) -> Result<(), Halt> {
        self.go_to(StateId::default(), meter)?;
        (self.fingerprints, self.changes) = Default::default();
        self.fingerprints.insert(&[0; 4]);
        self.changes.push(&[0]);
        Ok(())
    }

    pub(super) fn fact(&self, fact: u32) -> &[u32] {
        &self.facts[fact]
    }

    pub(super) fn is_true(&self, fact: u32) -> bool {
        self.holds[fact as usize]
    }

    pub(super) fn find(&self, atom: &[u32]) -> Option<u32> {
        self.facts.find(atom)
    }

    pub(super) fn holds(&self, atom: &[u32]) -> bool {
        self.facts.find(atom).is_some_and(|fact| self.is_true(fact))
    }

    /// Facts that hold, among which are all that fit `pattern`.
    pub(super) fn candidates(&self, pattern: &[u32]) -> &[u32] {
        let known = (0..pattern.len()).filter(|&place| pattern[place] != FREE);
        let lists = known.map(|place| match self.keys.find(&key(pattern, place)) {
            Some(index) => &self.indexes[index as usize][..],
            None => &[],
        });
        lists.min_by_key(|list| list.len()).unwrap_or_default()
    }

    /// Deletes and then adds atoms, and names the state that results.
    pub(super) fn apply(&mut self, changes: &[(Words, bool)]) -> StateId {
        let mut record = Words::from_elem(self.current.0, 1);
        for adding in [false, true] {
            for (atom, _) in changes.iter().filter(|change| change.1 == adding) {
                let fact = if adding { Some(self.add(atom)) } else { self.facts.find(atom) };
                if let Some(fact) = fact.filter(|&fact| self.is_true(fact) != adding) {
                    self.toggle(fact);
                    record.push(fact);
                }
            }
        }
        let mut fingerprint = Words::from_slice(&self.fingerprints[self.current.0]);
        for fact in &record[1..] {
            let hash = xxh3_128(&fact.to_le_bytes());
            (0..4).for_each(|word| fingerprint[word] ^= (hash >> (32 * word)) as u32);
        }
        let (state, new) = self.fingerprints.insert(&fingerprint);
        if new {
            self.changes.push(&record);
        }
        self.current = StateId(state);
        self.current
    }

    pub(super) fn go_to(&mut self, state: StateId, meter: &Meter) -> Result<(), Halt> {
        if state == self.current {
            return Ok(());
        }
        let path = self.between(self.current, state);
        path.iter().for_each(|&fact| self.toggle(fact));
        self.current = state;
        meter.spend(3 * path.len())
    }

    /// The facts that change on the way from one state to another, each as often as it does.
    pub(super) fn between(&self, mut a: StateId, mut b: StateId) -> Words {
        let mut path = Words::new();
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            let record = &self.changes[later.0];
            path.extend_from_slice(&record[1..]);
            *later = StateId(record[0]);
        }
        path
    }

    /// The number of a fact, whether or not it holds.
    pub(super) fn add(&mut self, atom: &[u32]) -> u32 {
        let (fact, new) = self.facts.insert(atom);
        if new {
            let indexes: Words =
                (0..atom.len()).map(|place| self.keys.insert(&key(atom, place)).0).collect();
            self.indexes.resize_with(self.keys.len(), Vec::new);
            self.memberships.push(&indexes);
            self.places.push(&indexes);
            self.holds.push(false);
        }
        fact
    }

    fn toggle(&mut self, fact: u32) {
        self.holds[fact as usize] ^= true;
        for (at, &index) in self.memberships[fact].iter().enumerate() {
            let list = &mut self.indexes[index as usize];
            if self.holds[fact as usize] {
                self.places.get_mut(fact)[at] = list.len() as u32;
                list.push(fact);
            } else {
                let place = self.places[fact][at];
                list.swap_remove(place as usize);
                if let Some(&moved) = list.get(place as usize) {
                    self.places.get_mut(moved)[at] = place;
                }
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        // The indexes together hold no more words than the places do.
        let indexes = 2 * bytes_of(&self.indexes) + self.keys.bytes() + 3 * self.places.bytes();
        self.facts.bytes() + indexes + self.fingerprints.bytes() + self.changes.bytes()
    }
}

fn key(atom: &[u32], place: usize) -> [u32; 3] {
    [atom[0], place as u32, atom[place]]
}
