//! From moments and proofs to steps, links, and the reason for each ordering.

use std::collections::BTreeMap;

use super::order::Order;
use super::proof::Proofs;
use super::timeline::Timeline;
use super::{Link, Ordering, Reason, Structure};
use crate::Budget;
use crate::budget::Result;

/// Two moments, the earlier first.
type Pair = (usize, usize);

/// `methods` is the part of `order` that the methods ask for. The links are in the proofs' order.
pub(super) fn assemble(
    timeline: &Timeline<'_>,
    proofs: &Proofs,
    order: &Order,
    methods: &Order,
    budget: &Budget<'_>,
) -> Result<Structure> {
    let step = |moment: usize| timeline.moments[moment].step;
    let (mut pairs, mut moments) = (Vec::new(), BTreeMap::new());
    for (later, moment) in timeline.moments.iter().enumerate() {
        let latest = order.latest(later, &timeline.steps, budget)?;
        budget.hold(latest.len() * 8 * size_of::<Ordering>())?;
        if moment.step.is_some() {
            pairs.extend(latest.into_iter().map(|earlier| (earlier, later)));
        } else {
            moments.insert(moment.needs[0].0, latest.into_iter().filter_map(step).collect());
        }
    }
    let added = pairs.iter().copied().filter(|&(a, b)| !methods.has(a, b));
    let reasons = reasons(timeline, proofs, [order, methods], added, budget)?;
    let orderings = pairs.into_iter().filter_map(|pair| {
        let reason = reasons.get(&pair).copied().unwrap_or(Reason::Method);
        Some(Ordering { before: step(pair.0)?, after: step(pair.1)?, reason })
    });
    budget.hold(proofs.len() * 4 * size_of::<Link>())?;
    let links = proofs.iter().map(|(&need, proof)| {
        let (fact, holds) = timeline.grounder.meaning(need.literal);
        Link {
            producer: proof.producer.and_then(step),
            consumer: timeline.consumer(need),
            fact,
            holds,
        }
    });
    Ok(Structure { orderings: orderings.collect(), links: links.collect(), moments })
}

/// Why each of the `added` pairs of steps is ordered. What no proof asks for, the narrative does.
fn reasons(
    timeline: &Timeline<'_>,
    proofs: &Proofs,
    [order, methods]: [&Order; 2],
    added: impl Iterator<Item = Pair>,
    budget: &Budget<'_>,
) -> Result<BTreeMap<Pair, Reason>> {
    let mut reasons: BTreeMap<_, _> = added.map(|pair| (pair, Reason::Narrative)).collect();
    if reasons.is_empty() {
        return Ok(reasons);
    }
    // Two steps may also be ordered by way of a moment between them that is no step.
    let mut indirect = Vec::new();
    for (index, (&need, proof)) in proofs.iter().enumerate() {
        for (a, b) in timeline.edges(need, proof) {
            let reason = if b == need.moment { Reason::Link(index) } else { Reason::Threat(index) };
            match reasons.get_mut(&(a, b)) {
                Some(Reason::Link(_)) => {}
                Some(known) => *known = reason,
                None if timeline.steps.contains(a) && timeline.steps.contains(b) => {}
                None if methods.has(a, b) => {}
                None => indirect.push((a, b, reason)),
            }
        }
        budget.has_room(2 * size_of_val(&indirect[..]))?;
    }
    let within = |from, to| from == to || order.has(from, to);
    for (&(a, b), reason) in reasons.iter_mut().filter(|(_, own)| **own == Reason::Narrative) {
        budget.spend(indirect.len())?;
        let is_between =
            |&&(from, to, _): &&(usize, usize, Reason)| within(a, from) && within(to, b);
        *reason = indirect.iter().find(is_between).map_or(*reason, |found| found.2);
    }
    Ok(reasons)
}
