//! The moves that have yet to be tried, in several orders that take turns.
//!
//! No one order is good everywhere, and where one is stuck on a plateau another often is not. Every
//! move is in the first order, so none is lost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::relaxed::Estimate;

#[derive(Clone, Copy)]
enum Order {
    Sum,
    Plan,
    /// The way so far counts too, which keeps a search from going ever deeper for small gains.
    Weighted,
    /// By the relaxed plan, but first the positions with a fact or a task that is new at its size.
    Novel,
    PreferredSum,
    PreferredPlan,
}

/// The extra turns that the preferred moves get whenever an estimate is the best yet.
const BOOST: i64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Temper {
    /// Has every order, favours the preferred moves, and takes the oldest among equals. Its plans are short.
    Trusting,
    /// Goes by the relaxed plan alone, and takes the newest among equals, which crosses plateaus.
    Diving,
}

/// A move is judged by the position that it is made from: it is estimated only if it is taken.
#[derive(Clone, Copy)]
pub(super) struct Merit {
    pub estimate: Estimate,
    pub depth: u32,
    pub is_novel: bool,
    pub is_preferred: bool,
    pub regret: u32,
}

/// A rank, a rank among equals, and the move's id.
type Entry = Reverse<(u32, u32, u32)>;

struct Queue {
    order: Order,
    turns: i64,
    entries: BinaryHeap<Entry>,
}

pub(super) struct Frontier {
    temper: Temper,
    queues: Vec<Queue>,
    best: Estimate,
}

impl Frontier {
    pub(super) fn new(temper: Temper) -> Self {
        let orders = match temper {
            Temper::Trusting => &[
                Order::Sum,
                Order::Plan,
                Order::Weighted,
                Order::Novel,
                Order::PreferredSum,
                Order::PreferredPlan,
            ][..],
            Temper::Diving => &[Order::Plan],
        };
        let queues =
            orders.iter().map(|&order| Queue { order, turns: 0, entries: BinaryHeap::new() });
        Self { temper, queues: queues.collect(), best: Estimate { sum: u32::MAX, plan: u32::MAX } }
    }

    /// Turns an id into its rank by age, and back.
    pub(super) fn age(&self, id: u32) -> u32 {
        if self.temper == Temper::Diving { !id } else { id }
    }

    pub(super) fn push(&mut self, id: u32, merit: Merit) {
        let Merit { estimate: Estimate { sum, plan }, depth, regret, .. } = merit;
        let boosts = sum < self.best.sum || plan < self.best.plan;
        let age = self.age(id);
        self.best = Estimate { sum: sum.min(self.best.sum), plan: plan.min(self.best.plan) };
        for Queue { order, turns, entries } in &mut self.queues {
            if boosts && matches!(order, Order::PreferredSum | Order::PreferredPlan) {
                *turns -= BOOST;
            }
            let rank = match order {
                Order::Sum => Some(sum),
                Order::Plan => Some(plan),
                Order::Weighted => Some(depth.saturating_add(plan.saturating_mul(2))),
                Order::Novel => merit.is_novel.then_some(plan),
                Order::PreferredSum => merit.is_preferred.then_some(sum),
                Order::PreferredPlan => merit.is_preferred.then_some(plan),
            };
            let among_equals = u32::from(!merit.is_preferred) << 31 | regret.min(u32::MAX >> 1);
            entries.extend(rank.map(|rank| Reverse((rank, among_equals, age))));
        }
    }

    /// A move comes once from each order that it is in.
    pub(super) fn pop(&mut self) -> Option<u32> {
        let open = self.queues.iter_mut().filter(|queue| !queue.entries.is_empty());
        let queue = open.min_by_key(|queue| queue.turns)?;
        queue.turns += 1;
        let Reverse((_, _, age)) = queue.entries.pop()?;
        Some(self.age(age))
    }

    pub(super) fn bytes(&self) -> usize {
        self.queues.iter().map(|queue| queue.entries.capacity() * size_of::<Entry>()).sum()
    }
}
