//! A plot as Mimesis has it: a causal link for every precondition, and no ordering but the methods'
//! and those that the links need.
//!
//! A method's precondition, a demanded state and an achieved goal each count as a step that changes
//! nothing, placed where the planner found that it held. Every order that is allowed is valid. No
//! ordering that was added can be taken out without leaving a condition with no link that is safe
//! from threats.

mod assemble;
mod order;
mod proof;
mod timeline;

use std::collections::BTreeMap;

use dramaturg_planning::model::Fact;

use self::assemble::assemble;
use self::order::Order;
use self::proof::{Need, Proofs, Prover};
use self::timeline::Timeline;
use crate::budget::Result;
use crate::{Budget, Halt, Plot, Premise};

/// It covers the steps that are still to come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Structure {
    /// Sorted by the later step. None follows from the others.
    pub orderings: Vec<Ordering>,
    pub links: Vec<Link>,
    /// For each consumer that is no step: it is met as soon as these steps are done.
    pub moments: BTreeMap<Consumer, Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ordering {
    pub before: usize,
    pub after: usize,
    pub reason: Reason,
}

/// A link is named by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Method,
    /// The earlier step gives what the link carries.
    Link(usize),
    /// One of the steps would undo what the link carries.
    Threat(usize),
    /// A demand's events, or the steps of an intention, come in this order.
    Narrative,
}

/// A fact must keep a value from its producer to its consumer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// A step, or `None` if it is so already.
    pub producer: Option<usize>,
    pub consumer: Consumer,
    pub fact: Fact,
    pub holds: bool,
}

/// What needs a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Consumer {
    /// A step's precondition.
    Step(usize),
    /// A character's reason to take a step: the motive holds, and what it wants does not yet.
    Motive(usize),
    /// The condition of a step's effect that must happen, or must not.
    Effect(usize),
    /// The precondition of a decomposition's method.
    Method(usize),
    /// What an intention achieves.
    Intention(usize),
    /// An event of a demand.
    Demand(usize, usize),
    Goal,
}

impl Premise {
    /// Unless the methods order all steps, it takes memory and time in the square of their number.
    pub fn structure(&self, plot: &Plot, budget: &Budget<'_>) -> Result<Structure> {
        budget.part(u64::MAX, |budget| {
            let timeline = Timeline::new(self, plot, budget)?;
            let prove = |order: &Order, settled: &Order| {
                let proofs = Prover { timeline: &timeline, order, settled, budget }
                    .prove(timeline.needs())?;
                proofs.ok_or_else(|| Halt::Impossible("the plot's steps cannot all be done".into()))
            };
            let methods = Order::of_methods(&self.model, plot, &timeline, budget)?;
            if methods == Order::Total {
                return assemble(
                    &timeline,
                    &prove(&methods, &methods)?,
                    &methods,
                    &methods,
                    budget,
                );
            }
            let given = methods.with(timeline.narrative_orderings.iter().copied(), budget)?.0;
            let mut order = Order::Total;
            loop {
                let proofs = prove(&order, &given)?;
                let edges = proofs.iter().flat_map(|(&need, proof)| timeline.edges(need, proof));
                let added;
                (order, added) = given.with(edges, budget)?;
                if !loosen(&timeline, &proofs, &mut order, &given, &added, budget)? {
                    return assemble(&timeline, &prove(&order, &order)?, &order, &methods, budget);
                }
            }
        })
    }
}

/// For some pairs of moments, the needs whose proofs rest on their order.
type Users = BTreeMap<(usize, usize), Vec<Need>>;

fn enter(users: &mut Users, timeline: &Timeline<'_>, proofs: &Proofs) {
    for (&need, proof) in proofs {
        for edge in timeline.edges(need, proof) {
            users.entry(edge).and_modify(|needs| needs.push(need));
        }
    }
}

/// Takes out each of the `added` orderings that other links can do without, and says if any went.
fn loosen(
    timeline: &Timeline<'_>,
    proofs: &Proofs,
    order: &mut Order,
    given: &Order,
    added: &[(usize, usize)],
    budget: &Budget<'_>,
) -> Result<bool> {
    let mut users: Users = added.iter().map(|&edge| (edge, Vec::new())).collect();
    enter(&mut users, timeline, proofs);
    let mut has_loosened = false;
    for &edge in added {
        order.set(edge, false);
        let prover = Prover { timeline, order, settled: given, budget };
        match prover.prove_again(&users[&edge])? {
            Some(proofs) => {
                enter(&mut users, timeline, &proofs);
                has_loosened = true;
            }
            None => order.set(edge, true),
        }
    }
    Ok(has_loosened)
}
