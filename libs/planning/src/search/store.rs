//! Flat containers. The searches hold millions of small things, and these keep them in a few large
//! blocks, which are easy to count and quick to free.

use std::hash::BuildHasher;
use std::ops::Index;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::meter::bytes_of;

/// Lists that are written once, and numbered from 0.
#[derive(Clone, Debug)]
pub(super) struct Lists {
    starts: Vec<u32>,
    words: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { starts: vec![0], words: Vec::new() }
    }
}

impl Lists {
    /// For each of `count` keys, the values paired with it, in order.
    pub(super) fn grouped(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        pairs.clone().for_each(|(key, _)| starts[key as usize + 1] += 1);
        for key in 0..count {
            starts[key + 1] += starts[key];
        }
        let mut words = vec![0; starts[count] as usize];
        let mut next = starts.clone();
        pairs.for_each(|(key, value)| {
            words[next[key as usize] as usize] = value;
            next[key as usize] += 1;
        });
        Self { starts, words }
    }

    pub(super) fn push(&mut self, list: &[u32]) -> u32 {
        self.words.extend_from_slice(list);
        self.starts.push(self.words.len() as u32);
        self.len() as u32 - 1
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn get_mut(&mut self, id: u32) -> &mut [u32] {
        &mut self.words[self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.starts) + bytes_of(&self.words)
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, id: u32) -> &[u32] {
        &self.words[self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize]
    }
}

/// A set of tuples, numbered in the order in which they came.
#[derive(Clone, Debug, Default)]
pub(super) struct Tuples {
    lists: Lists,
    /// Ids with their hashes, so that growing does not have to read the tuples.
    table: HashTable<(u32, u32)>,
}

impl Tuples {
    /// The tuple's id, and whether it is new.
    pub(super) fn insert(&mut self, tuple: &[u32]) -> (u32, bool) {
        let hash = hash(tuple);
        let same = |&(id, other): &(u32, u32)| other == hash && self.lists[id] == *tuple;
        match self.table.entry(widen(hash), same, |&(_, hash)| widen(hash)) {
            Entry::Occupied(entry) => (entry.get().0, false),
            Entry::Vacant(entry) => {
                let id = self.lists.push(tuple);
                entry.insert((id, hash));
                (id, true)
            }
        }
    }

    pub(super) fn find(&self, tuple: &[u32]) -> Option<u32> {
        let hash = hash(tuple);
        let same = |&(id, other): &(u32, u32)| other == hash && self.lists[id] == *tuple;
        self.table.find(widen(hash), same).map(|&(id, _)| id)
    }

    pub(super) fn len(&self) -> usize {
        self.lists.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.lists.bytes() + self.table.allocation_size()
    }
}

impl Index<u32> for Tuples {
    type Output = [u32];

    #[inline]
    fn index(&self, id: u32) -> &[u32] {
        &self.lists[id]
    }
}

fn hash(tuple: &[u32]) -> u32 {
    let hash = FixedState::default().hash_one(tuple);
    (hash ^ (hash >> 32)) as u32
}

/// The table reads both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The newest link of a list in some [`Chains`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Chain(u32);

/// Lists that grow at the front, and can share their tails.
#[derive(Debug)]
pub(super) struct Chains<T>(Vec<(T, Chain)>);

impl<T> Default for Chains<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Chains<T> {
    #[must_use]
    pub(super) fn push(&mut self, chain: Chain, value: T) -> Chain {
        self.0.push((value, chain));
        Chain(self.0.len() as u32)
    }

    /// The newest value, and the rest.
    pub(super) fn split(&self, chain: Chain) -> Option<(T, Chain)> {
        chain.0.checked_sub(1).map(|index| self.0[index as usize])
    }

    /// From the newest to the oldest.
    pub(super) fn iter(&self, chain: Chain) -> impl Iterator<Item = T> {
        std::iter::successors(self.split(chain), |&(_, rest)| self.split(rest)).map(|link| link.0)
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.0)
    }
}

pub(super) fn bit(words: &[u32], index: u32) -> bool {
    words[index as usize / 32] >> (index % 32) & 1 == 1
}

pub(super) fn set_bit(words: &mut [u32], index: u32, value: bool) {
    let word = &mut words[index as usize / 32];
    *word = *word & !(1 << (index % 32)) | u32::from(value) << (index % 32);
}
