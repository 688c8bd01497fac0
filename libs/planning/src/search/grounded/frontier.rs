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

const ORDERS: [Order; 6] = [
    Order::Sum,
    Order::Plan,
    Order::Weighted,
    Order::Novel,
    Order::PreferredSum,
    Order::PreferredPlan,
];

/// The extra turns that the preferred moves get whenever an estimate is the best yet.
const BOOST: i64 = 100;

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

pub(super) struct Frontier {
    queues: [(i64, BinaryHeap<Entry>); ORDERS.len()],
    best: Estimate,
}

impl Frontier {
    pub(super) fn new() -> Self {
        Self { queues: Default::default(), best: Estimate { sum: u32::MAX, plan: u32::MAX } }
    }

    pub(super) fn push(&mut self, id: u32, merit: Merit) {
        let Merit { estimate: Estimate { sum, plan }, depth, regret, .. } = merit;
        let progress = sum < self.best.sum || plan < self.best.plan;
        self.best = Estimate { sum: sum.min(self.best.sum), plan: plan.min(self.best.plan) };
        for (order, (turns, queue)) in ORDERS.iter().zip(&mut self.queues) {
            if progress && matches!(order, Order::PreferredSum | Order::PreferredPlan) {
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
            queue.extend(rank.map(|rank| Reverse((rank, among_equals, id))));
        }
    }

    /// A move comes once from each order that it is in.
    pub(super) fn pop(&mut self) -> Option<u32> {
        let open = self.queues.iter_mut().filter(|(_, queue)| !queue.is_empty());
        let (turns, queue) = open.min_by_key(|(turns, _)| *turns)?;
        *turns += 1;
        queue.pop().map(|Reverse((_, _, id))| id)
    }

    pub(super) fn bytes(&self) -> usize {
        self.queues.iter().map(|(_, queue)| queue.capacity() * size_of::<Entry>()).sum()
    }
}
