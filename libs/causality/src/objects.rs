//! A sample's objects, by name and by place, and how surprising one is in another's stead.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use dramaturg_script::Value;
use foldhash::HashMap;
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};

use crate::{Object, TraitId};

/// The millimetres and the seconds at which an effect is half as surprising as it can be.
const FAR: f64 = 2_000.0;
const LATE: f64 = 1.0;

/// Locations are kept within this, so that the squares of distances are finite.
const EDGE: f64 = 1e100;

/// A box round a sphere is so much larger, so that rounding leaves nothing out.
const SLACK: f64 = 1.001;

/// A place among the sample's objects.
pub(crate) type ObjectId = usize;

pub(crate) struct Objects<'a> {
    pub all: &'a [Object],
    by_name: HashMap<&'a str, ObjectId>,
    /// Those with a trait. Each is built when it is first needed.
    trees: BTreeMap<TraitId, RTree<GeomWithData<[f64; 3], ObjectId>>>,
}

fn place(object: &Object) -> [f64; 3] {
    object.location.map(|n| n.clamp(-EDGE, EDGE))
}

fn square_between(one: [f64; 3], other: [f64; 3]) -> f64 {
    (0..3).map(|axis| (one[axis] - other[axis]) * (one[axis] - other[axis])).sum()
}

/// From 0 for none towards 1.
pub(crate) fn surprise_of_delay(seconds: f64) -> f64 {
    seconds / (seconds + LATE)
}

impl<'a> Objects<'a> {
    pub fn new(all: &'a [Object]) -> Self {
        let by_name = all.iter().map(|object| object.name.as_str()).zip(0..).collect();
        Objects { all, by_name, trees: BTreeMap::new() }
    }

    pub fn named(&self, value: &Value) -> Option<ObjectId> {
        let Value::Text(name) = value else { return None };
        self.by_name.get(name.as_str()).copied()
    }

    pub fn has(&self, object: ObjectId, needs: Option<TraitId>) -> bool {
        needs.is_none_or(|needs| self.all[object].traits.contains(&needs))
    }

    /// In no order.
    pub fn around(&mut self, middle: ObjectId, among: TraitId, within: f64) -> Vec<ObjectId> {
        let all = self.all;
        let tree = self.trees.entry(among).or_insert_with(|| {
            let having = all.iter().zip(0..).filter(|(object, _)| object.traits.contains(&among));
            RTree::bulk_load(having.map(|(it, id)| GeomWithData::new(place(it), id)).collect())
        });
        let (middle, mut found) = (place(&all[middle]), Vec::new());
        let [low, high] = [-within, within].map(|by| middle.map(|n| n + by * SLACK));
        let _ = tree.locate_in_envelope_int(AABB::from_corners(low, high), |it| {
            found
                .extend((square_between(middle, *it.geom()) <= within * within).then_some(it.data));
            ControlFlow::<()>::Continue(())
        });
        found
    }

    /// From 0 for the same thing in the same place, towards 1 for something unlike it and far off.
    pub fn surprise(&self, one: ObjectId, other: ObjectId) -> f64 {
        let (one, other) = (&self.all[one], &self.all[other]);
        let distance = square_between(place(one), place(other)).sqrt();
        let shared = one.classes.iter().filter(|class| other.classes.contains(class)).count();
        let either = (one.classes.len() + other.classes.len()).saturating_sub(shared);
        let unlikeness = 1.0 - (shared as f64 / either.max(1) as f64).min(1.0);
        (distance / (distance + FAR) + unlikeness) / 2.0
    }

    /// The same for any two values. Those that are not objects are as unlike as can be.
    pub fn surprise_of(&self, one: &Value, other: &Value) -> f64 {
        self.named(one).zip(self.named(other)).map_or(1.0, |(a, b)| self.surprise(a, b))
    }
}
