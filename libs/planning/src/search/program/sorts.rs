//! Sets of objects: the model's types, and where they meet.

use std::collections::BTreeMap;

use crate::model::{Model, TypeId, ids};
use crate::search::meter::{Halt, Meter};
use crate::search::store::{bit, set_bit};

ids! {
    /// The types come first.
    SortId;
}

impl From<TypeId> for SortId {
    fn from(ty: TypeId) -> Self {
        Self(ty.0)
    }
}

pub(in crate::search) struct Sorts {
    objects: usize,
    members: Vec<Vec<u32>>,
    bits: Vec<Vec<u32>>,
    meetings: BTreeMap<(SortId, SortId), SortId>,
}

impl Sorts {
    pub(super) fn new(model: &Model, meter: &Meter) -> Result<Self, Halt> {
        let objects = model.objects.len();
        let mut sorts =
            Self { objects, members: Vec::new(), bits: Vec::new(), meetings: BTreeMap::new() };
        for members in model.members() {
            sorts.add(members.iter().map(|object| object.0).collect(), meter)?;
        }
        Ok(sorts)
    }

    fn add(&mut self, members: Vec<u32>, meter: &Meter) -> Result<SortId, Halt> {
        let mut bits = vec![0; self.objects.div_ceil(32)];
        meter.hold(4 * (bits.len() + members.len()))?;
        members.iter().for_each(|&object| set_bit(&mut bits, object, true));
        self.bits.push(bits);
        self.members.push(members);
        Ok(SortId::new(self.members.len() - 1))
    }

    pub(super) fn meet(&mut self, a: SortId, b: SortId, meter: &Meter) -> Result<SortId, Halt> {
        if let Some(&known) = self.meetings.get(&(a, b)) {
            return Ok(known);
        }
        let both: Vec<_> =
            self.members(a).iter().copied().filter(|&object| self.contains(b, object)).collect();
        let met = match [a, b].into_iter().find(|&sort| self.members(sort).len() == both.len()) {
            Some(narrower) => narrower,
            None => self.add(both, meter)?,
        };
        self.meetings.insert((a, b), met);
        Ok(met)
    }

    pub(in crate::search) fn members(&self, sort: SortId) -> &[u32] {
        &self.members[sort.index()]
    }

    pub(in crate::search) fn contains(&self, sort: SortId, object: u32) -> bool {
        bit(&self.bits[sort.index()], object)
    }

    pub(in crate::search) fn overlap(&self, a: SortId, b: SortId) -> bool {
        a == b || self.bits[a.index()].iter().zip(&self.bits[b.index()]).any(|(a, b)| a & b != 0)
    }
}
