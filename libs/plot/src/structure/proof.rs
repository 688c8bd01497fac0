//! Causal links that are safe in every order that is allowed.
//!
//! A link is safe if its producer comes first, and each step that could undo it comes before the
//! producer or after the consumer, or has a condition for doing so that is itself kept false by
//! links. Links may rest on each other in a circle: in any one order, the first to fail would need
//! an earlier one to have failed.

use foldhash::HashSet;

use super::order::Order;
use super::timeline::{Setter, Timeline};
use crate::budget::Result;
use crate::logic::{Formula, Literal};
use crate::{Budget, IndexMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Need {
    pub moment: usize,
    pub literal: Literal,
}

pub(super) struct Proof {
    /// `None` if it is so already.
    pub producer: Option<usize>,
    /// The threats whose conditions are kept false, in order.
    disarmed: Vec<usize>,
}

pub(super) type Proofs = IndexMap<Need, Proof>;

impl Timeline<'_> {
    /// The pairs of moments whose order a proof rests on.
    pub(super) fn edges(&self, need: Need, proof: &Proof) -> impl Iterator<Item = (usize, usize)> {
        let threats = self.setters(!need.literal).iter().map(|setter| setter.moment);
        let threats = threats.filter(|threat| proof.disarmed.binary_search(threat).is_err());
        let away = threats.filter_map(move |threat| match proof.producer {
            Some(producer) if threat < producer => Some((threat, producer)),
            _ => (threat > need.moment).then_some((need.moment, threat)),
        });
        proof.producer.map(|producer| (producer, need.moment)).into_iter().chain(away)
    }
}

pub(super) struct Prover<'a> {
    pub timeline: &'a Timeline<'a>,
    pub order: &'a Order,
    /// The part of the order that will stay. A threat that it does not keep away is disarmed if it
    /// can be, which often takes no ordering at all.
    pub settled: &'a Order,
    pub budget: &'a Budget<'a>,
}

/// The needs that have no safe link, and those that are yet to be looked at.
#[derive(Default)]
struct Work {
    failed: HashSet<Need>,
    open: Vec<Need>,
}

impl Prover<'_> {
    /// Links for the formulas at their moments and for all that those links need, sorted by need.
    /// Each need is taken to have a link until it is found not to, and then the others choose again.
    pub fn prove<'f>(
        &self,
        formulas: impl Iterator<Item = (usize, &'f Formula)> + Clone,
    ) -> Result<Option<Proofs>> {
        let mut work = Work::default();
        loop {
            let (mut proofs, failures) = (Proofs::default(), work.failed.len());
            if !formulas
                .clone()
                .all(|(moment, formula)| self.choose(moment, formula, true, &mut work))
            {
                return Ok(None);
            }
            while let Some(need) = work.open.pop() {
                if !proofs.contains_key(&need) && !work.failed.contains(&need) {
                    match self.link(need, &mut work)? {
                        Some(proof) => _ = proofs.insert(need, proof),
                        None => _ = work.failed.insert(need),
                    }
                    self.budget.has_room(256 * proofs.len() + 32 * work.open.len())?;
                }
            }
            if work.failed.len() == failures {
                proofs.sort_unstable_keys();
                return Ok(Some(proofs));
            }
        }
    }

    /// Other links for `needs`, whose own are no longer safe, or for everything if that is the only way.
    pub fn prove_again(&self, needs: &[Need]) -> Result<Option<Proofs>> {
        let prove = |needs: Vec<&Need>| {
            let formulas: Vec<_> =
                needs.iter().map(|need| (need.moment, Formula::Is(need.literal))).collect();
            self.prove(formulas.iter().map(|(moment, formula)| (*moment, formula)))
        };
        let has_no_alternative = |need: &&Need| {
            let own = Formula::Is(need.literal);
            self.timeline.moments[need.moment].needs.iter().any(|(_, formula)| {
                *formula == own || matches!(formula, Formula::All(parts) if parts.contains(&own))
            })
        };
        if prove(needs.iter().filter(has_no_alternative).collect())?.is_none() {
            return Ok(None);
        }
        prove(needs.iter().collect())?
            .map_or_else(|| self.prove(self.timeline.needs()), |proofs| Ok(Some(proofs)))
    }

    /// Opens needs that would give the formula the value `wanted`, if there are any.
    fn choose(&self, moment: usize, formula: &Formula, wanted: bool, work: &mut Work) -> bool {
        let need = |literal| Need { moment, literal };
        let can_use =
            |literal| self.timeline.is_met(need(literal)) && !work.failed.contains(&need(literal));
        let mut literals = Vec::new();
        let is_supported = formula.support(wanted, &can_use, &mut literals);
        work.open.extend(literals.into_iter().map(need));
        is_supported
    }

    /// The earliest producer that is safe, which is the step that made it so if that one is.
    fn link(&self, need: Need, work: &mut Work) -> Result<Option<Proof>> {
        let since = self.timeline.flips(need).last().copied();
        let setters = between(self.timeline.setters(need.literal), since.unwrap_or(0), need.moment);
        for setter in since.is_none().then_some(None).into_iter().chain(setters.iter().map(Some)) {
            self.budget.spend(10)?;
            let mark = work.open.len();
            let gives = |own: &Setter| {
                self.order.has(own.moment, need.moment)
                    && self.choose(own.moment, &own.when, true, work)
            };
            if setter.is_none_or(gives)
                && let Some(proof) = self.protect(need, setter.map(|own| own.moment), work)?
            {
                return Ok(Some(proof));
            }
            work.open.truncate(mark);
        }
        Ok(None)
    }

    fn protect(
        &self,
        need: Need,
        producer: Option<usize>,
        work: &mut Work,
    ) -> Result<Option<Proof>> {
        let mut threats = self.timeline.setters(!need.literal);
        if *self.settled == Order::Total {
            threats = between(threats, producer.unwrap_or(0), need.moment);
        }
        self.budget.spend(threats.len())?;
        let mut disarmed = Vec::new();
        for &Setter { moment, ref when } in threats {
            let is_away = |order: &Order| {
                order.has(need.moment, moment) || producer.is_some_and(|own| order.has(moment, own))
            };
            if moment == need.moment || Some(moment) == producer || is_away(self.settled) {
                continue;
            }
            if *when != Formula::TRUE && self.choose(moment, when, false, work) {
                disarmed.push(moment);
            } else if !is_away(self.order) {
                return Ok(None);
            }
        }
        Ok(Some(Proof { producer, disarmed }))
    }
}

/// From the moment `first`, and before `end`.
fn between(setters: &[Setter], first: usize, end: usize) -> &[Setter] {
    let place = |moment| setters.partition_point(|setter| setter.moment < moment);
    &setters[place(first)..place(end)]
}
