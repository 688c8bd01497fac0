//! The queue of a best-first search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Gives out ids by least cost, and then by least id, so no two orders of equals are possible.
#[derive(Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    /// `cost` is never negative, so its bits are in the order of its value.
    pub fn push(&mut self, cost: f32, id: u32) {
        self.0.push(Reverse(u64::from(cost.to_bits()) << 32 | u64::from(id)));
    }

    pub fn pop(&mut self) -> Option<(f32, u32)> {
        self.0.pop().map(|Reverse(key)| (f32::from_bits((key >> 32) as u32), key as u32))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
