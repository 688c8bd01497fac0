//! Several plots that are really different.
//!
//! Another seed mostly gives the same steps in another order. So each further search has something
//! of an earlier plot banned: a method, an action, or at least one step. Of the plots that this
//! finds, those that have least in common are given.

use std::collections::BTreeSet;

use dramaturg_planning::model::{ActionId, Condition, MethodId, ObjectId, Term, VariableId};

use crate::budget::Result;
use crate::{Budget, Halt, Plot, Premise};

/// More plots than anyone reads.
pub const MAX_VARIANTS: usize = 100;

/// For each plot that is asked for: how many are found to choose from, and in how many searches.
const CHOICE: usize = 3;
const SEARCHES: usize = 60;

/// A ban may leave an endless search, so each gets a multiple of the first plot's work, or about 10 ms.
const PATIENCE: u64 = 5;
const LEAST_WORK: u64 = 1_000_000;

/// What a plot is made of, the largest kinds first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Method(MethodId),
    Action(ActionId),
    Step(ActionId, Vec<ObjectId>),
}

/// The least are tried first. To ban one step gives a plot that differs little, if it gives any, so
/// it is done only to make up the number.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Bans {
    steps: usize,
    count: usize,
    parts: BTreeSet<Part>,
}

impl Bans {
    /// These and one more, for each part of a variant.
    fn wider(&self, variant: &Variant) -> impl Iterator<Item = Bans> {
        variant.parts.iter().map(|part| Bans {
            steps: self.steps + usize::from(matches!(part, Part::Step(..))),
            count: self.count + 1,
            parts: self.parts.iter().chain([part]).cloned().collect(),
        })
    }
}

struct Variant {
    plot: Plot,
    parts: BTreeSet<Part>,
}

impl Variant {
    fn new(plot: Plot) -> Self {
        let methods = plot.solution.decompositions.iter().map(|own| Part::Method(own.method));
        let steps = plot.solution.steps.iter().flat_map(|step| {
            [Part::Action(step.action), Part::Step(step.action, step.arguments.clone())]
        });
        Variant { parts: methods.chain(steps).collect(), plot }
    }

    fn has_steps_of(&self, other: &Variant) -> bool {
        other.parts.iter().all(|part| matches!(part, Part::Method(_)) || self.parts.contains(part))
    }

    /// How many thousandths of their parts only one of them has.
    fn distance(&self, other: &Variant) -> usize {
        let either = self.parts.union(&other.parts).count();
        1000 * self.parts.symmetric_difference(&other.parts).count() / either.max(1)
    }
}

impl Premise {
    /// Up to `count` plots, of which no two have the same steps. The first is [`Premise::plot`]'s,
    /// and once it is found, a limit only makes them fewer.
    pub fn plots(&self, count: usize, budget: &Budget<'_>) -> Result<Vec<Plot>> {
        let (count, start) = (count.min(MAX_VARIANTS), budget.spent());
        let first = self.plot(budget)?;
        if count <= 1 {
            return Ok(vec![first]);
        }
        let work = (PATIENCE * (budget.spent() - start)).max(LEAST_WORK);
        let mut others = self.others(Variant::new(first), count, work, budget);
        let mut chosen = vec![others.remove(0)];
        while chosen.len() < count {
            let nearest =
                |&index: &usize| chosen.iter().map(|own| own.distance(&others[index])).min();
            let Some(farthest) = (0..others.len()).rev().max_by_key(nearest) else { break };
            chosen.push(others.remove(farthest));
        }
        Ok(chosen.into_iter().map(|variant| variant.plot).collect())
    }

    /// `first`, and then the others that were found.
    fn others(&self, first: Variant, count: usize, work: u64, budget: &Budget<'_>) -> Vec<Variant> {
        let most = count * SEARCHES;
        let mut queue: BTreeSet<_> = Bans::default().wider(&first).take(most).collect();
        let (mut found, mut barren, mut tried) = (vec![first], Vec::new(), BTreeSet::new());
        while let Some(bans) = queue.pop_first()
            && found.len() < if bans.steps == 0 { count * CHOICE } else { count }
            && tried.len() < most
        {
            let is_hopeless = barren.iter().any(|fewer| bans.parts.is_superset(fewer));
            if is_hopeless || !tried.insert(bans.clone()) {
                continue;
            }
            let variant =
                match budget.part(work, |budget| self.without(&bans.parts).any_plot(budget)) {
                    Ok(Some(plot)) => Variant::new(plot),
                    Err(halt) if halt == Halt::Stopped || budget.is_spent() => break,
                    Ok(None) | Err(_) => {
                        barren.push(bans.parts);
                        continue;
                    }
                };
            queue.extend(bans.wider(&variant).take(most));
            // Where no method calls for a step, one plot with more steps is only another padded out.
            let is_repeat = |old: &Variant| match self.model.root {
                Some(_) => old.has_steps_of(&variant) && variant.has_steps_of(old),
                None => old.has_steps_of(&variant) || variant.has_steps_of(old),
            };
            if !found.iter().any(is_repeat) {
                found.push(variant);
            }
        }
        found
    }

    /// It has the same ids, so its plots are plots of this.
    fn without(&self, bans: &BTreeSet<Part>) -> Premise {
        let mut premise = self.clone();
        for ban in bans {
            let (precondition, arguments) = match ban {
                Part::Method(id) => (&mut premise.model.methods[id.index()].precondition, &[][..]),
                Part::Action(id) => (&mut premise.model.actions[id.index()].precondition, &[][..]),
                Part::Step(id, own) => {
                    (&mut premise.model.actions[id.index()].precondition, &own[..])
                }
            };
            let differs = arguments.iter().enumerate().map(|(index, &object)| {
                let same =
                    Condition::Equal(Term::Variable(VariableId::new(index)), Term::Object(object));
                Condition::Not(Box::new(same))
            });
            let allowed = Condition::Or(differs.collect());
            *precondition = Condition::And(vec![std::mem::take(precondition), allowed]);
        }
        premise
    }
}
