//! Which moments come before which. The order that was found is always one that is allowed.

use std::collections::BTreeSet;

use dramaturg_planning::Child;
use dramaturg_planning::model::{Model, Network};
use fixedbitset::FixedBitSet;

use super::timeline::Timeline;
use crate::budget::Result;
use crate::{Budget, Plot};

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Order {
    /// The order that was found, and no other.
    Total,
    /// For each moment, all those before it.
    Partial(Vec<FixedBitSet>),
}

impl Order {
    /// What the methods ask for, with the goal after all else.
    pub fn of_methods(
        model: &Model,
        plot: &Plot,
        timeline: &Timeline<'_>,
        budget: &Budget<'_>,
    ) -> Result<Order> {
        let (solution, count) = (&plot.solution, timeline.moments.len());
        let root = timeline.of_number.len();
        let mut parents: Vec<(usize, &Network, &[Child])> = Vec::new();
        parents.extend(model.root.iter().map(|own| (root, &own.network, &solution.roots[..])));
        for (number, own) in (solution.steps.len()..).zip(&solution.decompositions) {
            parents.push((number, &model.methods[own.method.index()].network, &own.children));
        }
        let in_tree: usize = parents.iter().map(|(.., children)| children.len()).sum();
        let chains: Vec<_> = model.methods.iter().map(|method| is_chain(&method.network)).collect();
        if in_tree == root
            && model.root.as_ref().is_some_and(|root| is_chain(&root.network))
            && solution.decompositions.iter().all(|own| chains[own.method.index()])
        {
            return Ok(Order::Total);
        }

        // Two rows for each node here, and later four orders at a time.
        budget.hold((2 * root + 4 * count).saturating_mul(count / 8 + 64))?;
        let mut within = vec![FixedBitSet::with_capacity(count); root + 1];
        let mut before = within.clone();
        for (row, &moment) in within.iter_mut().zip(&timeline.of_number) {
            row.extend(moment);
        }
        for &(number, _, children) in parents.iter().rev() {
            budget.spend(children.len() * (count / 256 + 1))?;
            children.iter().for_each(|&child| union(&mut within, number, solution.number(child)));
        }
        for &(number, network, children) in &parents {
            budget.spend((children.len() + network.orderings.len()) * (count / 256 + 1))?;
            let number_of = |index: usize| solution.number(children[index]);
            for index in 0..children.len() {
                union(&mut before, number_of(index), number);
                before[number_of(index)].extend(timeline.of_number.get(number).copied().flatten());
            }
            let mut place = vec![0; children.len()];
            network.sorted().into_iter().enumerate().for_each(|(at, index)| place[index] = at);
            let mut orderings = network.orderings.clone();
            orderings.sort_by_key(|&(earlier, _)| place[earlier]);
            for (earlier, later) in orderings {
                union(&mut before, number_of(later), number_of(earlier));
                before[number_of(later)].union_with(&within[number_of(earlier)]);
            }
        }
        let mut rows = vec![FixedBitSet::with_capacity(count); count];
        rows[count - 1].insert_range(..count - 1);
        for (row, moment) in before.into_iter().zip(&timeline.of_number) {
            if let Some(moment) = *moment {
                rows[moment] = row;
            }
        }
        Ok(Order::Partial(rows))
    }

    pub fn has(&self, earlier: usize, later: usize) -> bool {
        match self {
            Order::Total => earlier < later,
            Order::Partial(rows) => rows[later].contains(earlier),
        }
    }

    /// It stays an order if nothing lies between the two.
    pub fn set(&mut self, (earlier, later): (usize, usize), is_ordered: bool) {
        if let Order::Partial(rows) = self {
            rows[later].set(earlier, is_ordered);
        }
    }

    /// With `edges` and all that follows from them; and the new pairs that have nothing between them.
    pub fn with(
        &self,
        edges: impl Iterator<Item = (usize, usize)>,
        budget: &Budget<'_>,
    ) -> Result<(Order, Vec<(usize, usize)>)> {
        let Order::Partial(rows) = self else { return Ok((Order::Total, Vec::new())) };
        let (mut rows, mut added) = (rows.clone(), Vec::new());
        edges.for_each(|(earlier, later)| rows[later].insert(earlier));
        for later in 0..rows.len() {
            let (latest, all) = reduce(&rows, &rows[later], budget)?;
            added.extend(
                latest.into_iter().filter(|&own| !self.has(own, later)).map(|own| (own, later)),
            );
            budget.has_room(added.len() * 256)?;
            rows[later] = all;
        }
        Ok((Order::Partial(rows), added))
    }

    /// Those of `among` that come before `later`, with none of `among` between.
    pub fn latest(
        &self,
        later: usize,
        among: &FixedBitSet,
        budget: &Budget<'_>,
    ) -> Result<Vec<usize>> {
        match self {
            Order::Total => {
                Ok(Vec::from_iter((0..later).rev().find(|&moment| among.contains(moment))))
            }
            Order::Partial(rows) => Ok(reduce(rows, &(&rows[later] & among), budget)?.0),
        }
    }
}

/// Those of `moments` that come before no other of them; and all of them, with all before them.
fn reduce(
    rows: &[FixedBitSet],
    moments: &FixedBitSet,
    budget: &Budget<'_>,
) -> Result<(Vec<usize>, FixedBitSet)> {
    let (mut latest, mut all) = (Vec::new(), FixedBitSet::with_capacity(rows.len()));
    for moment in moments.ones().rev() {
        if !all.put(moment) {
            all.union_with(&rows[moment]);
            latest.push(moment);
        }
    }
    budget.spend((latest.len() + 16) * (rows.len() / 256 + 1))?;
    latest.reverse();
    Ok((latest, all))
}

fn union(rows: &mut [FixedBitSet], into: usize, from: usize) {
    let [into, from] = rows.get_disjoint_mut([into, from]).expect("a node is not its own relative");
    into.union_with(from);
}

/// Whether it allows its subtasks only one order.
fn is_chain(network: &Network) -> bool {
    let orderings: BTreeSet<_> = network.orderings.iter().collect();
    network.sorted().windows(2).all(|pair| orderings.contains(&(pair[0], pair[1])))
}
