//! Ant colony choice: Dorigo's Ant System, with a floor under the trails so that it can adapt.
//!
//! A choice depends only on how trails compare. So they are never made to fade: each new one is laid
//! stronger in their place, and all are scaled down together now and then.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use dramaturg_script::{Text, Value};
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_TRAILS, MAX_WALK};
use crate::{Mind, Occasion, Recall, Refusal, port};

/// Half-lives after which the trails are scaled down.
const RESCALE_AFTER: f64 = 16.0;

/// A trail this much weaker than the strongest is gone.
const FAINTEST: f64 = 1e-9;

pub struct Ants {
    /// The places of its inputs: where the ant is, where it can go, and what each way costs.
    pub at: usize,
    pub options: usize,
    pub costs: Option<usize>,
    /// The power of a trail in a choice, and of cheapness.
    pub alpha: f64,
    pub beta: f64,
    /// Seconds in which a trail fades to half.
    pub half_life: f64,
    /// The share of the strongest trail that every way has.
    pub floor: f64,
    /// A trail leads back too.
    pub is_two_way: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Trails {
    /// By where from, and then where to.
    levels: BTreeMap<Text, BTreeMap<Text, f64>>,
    count: usize,
    strongest: f64,
    /// The time at which the levels were true.
    as_of: f64,
}

/// The steps that an ant has taken since its last reward.
pub type Walk = VecDeque<(Text, Text)>;

fn place(value: &Value) -> Text {
    if let Value::Text(text) = value { text.clone() } else { value.to_string().into() }
}

impl Trails {
    /// What a trail that is laid now is multiplied by.
    fn boost(&mut self, seconds: f64, half_life: f64, work: &mut usize) -> f64 {
        let halvings = (seconds - self.as_of) / half_life;
        if halvings <= RESCALE_AFTER {
            return libm::exp2(halvings);
        }
        *work += self.count;
        let (fade, faintest) = (libm::exp2(-halvings), self.strongest * FAINTEST);
        for ways in self.levels.values_mut() {
            ways.retain(|_, level| *level > faintest && *level * fade > 0.0);
            ways.values_mut().for_each(|level| *level *= fade);
        }
        self.levels.retain(|_, ways| !ways.is_empty());
        self.count = self.levels.values().map(BTreeMap::len).sum();
        (self.strongest, self.as_of) = (self.strongest * fade, seconds);
        1.0
    }

    fn lay(&mut self, from: &Text, to: &Text, amount: f64) -> Result<(), Refusal> {
        let is_new = !self.levels.get(from).is_some_and(|ways| ways.contains_key(to));
        if is_new && self.count >= MAX_TRAILS {
            return Err(Refusal::Limit(format!("it is at the limit of {MAX_TRAILS} trails")));
        }
        self.count += usize::from(is_new);
        let level = self.levels.entry(from.clone()).or_default().entry(to.clone()).or_default();
        *level += amount;
        self.strongest = self.strongest.max(*level);
        Ok(())
    }
}

impl Ants {
    /// The options, and how likely each is, up to 1.
    fn odds<'v>(
        &self,
        trails: &Trails,
        inputs: &'v [Value],
        work: &mut usize,
    ) -> Result<(&'v [Value], Vec<f64>), Refusal> {
        let options = match &inputs[self.options] {
            Value::List(options) if !options.is_empty() => &**options,
            other => return Err(Refusal::Expected("a list of options".into(), other.clone())),
        };
        *work += 40 * options.len();
        let mut odds = vec![1.0; options.len()];
        if let Some(given) = self.costs.map(|at| &inputs[at]) {
            let cost = |value: &Value| value.to_number().filter(|cost| *cost >= 0.0);
            let costs: Option<Vec<f64>> = match given {
                Value::List(costs) if costs.len() == odds.len() => costs.iter().map(cost).collect(),
                _ => None,
            };
            let expected = || format!("a list of {} costs, none below 0", options.len());
            let costs = costs.ok_or_else(|| Refusal::Expected(expected(), given.clone()))?;
            let least = costs.iter().copied().fold(f64::MAX, f64::min);
            for (odds, cost) in odds.iter_mut().zip(costs).filter(|(_, cost)| *cost > least) {
                *odds = libm::pow(least / cost, self.beta);
            }
        }
        if let Some(ways) = trails.levels.get(&place(&inputs[self.at])) {
            let scented = options.iter().zip(&odds).map(|(option, odds)| {
                let level = ways.get(&place(option)).map_or(0.0, |level| level / trails.strongest);
                odds * libm::pow((level + self.floor) / (1.0 + self.floor), self.alpha)
            });
            let scented: Vec<f64> = scented.collect();
            if scented.iter().any(|odds| *odds > 0.0) {
                odds = scented;
            }
        }
        Ok((options, odds))
    }
}

impl Mind for Ants {
    type Learnt = Trails;
    type Recent = Walk;

    fn think(
        &self,
        Recall { learnt: trails, recent: walk }: Recall<Self>,
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        let (options, odds) = self.odds(trails, inputs, &mut occasion.work)?;
        let mut left = occasion.dice.unit() * odds.iter().sum::<f64>();
        let drawn = odds.iter().position(|odds| {
            left -= odds;
            left < 0.0
        });
        let chosen = &options[drawn.unwrap_or_else(|| port::best(&odds))];
        if walk.len() >= MAX_WALK {
            walk.pop_front();
        }
        walk.push_back((place(&inputs[self.at]), place(chosen)));
        Ok(vec![chosen.clone()])
    }

    fn ask(
        &self,
        (trails, _): (&Trails, &Walk),
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        let (options, odds) = self.odds(trails, inputs, &mut occasion.work)?;
        Ok(vec![options[port::best(&odds)].clone()])
    }

    fn reward(
        &self,
        Recall { learnt: trails, recent: walk }: Recall<Self>,
        amount: f64,
        occasion: &mut Occasion,
    ) -> Result<(), Refusal> {
        if amount < 0.0 {
            return Err(Refusal::Expected("a reward that is not below 0".into(), amount.into()));
        }
        // An ant that went round in circles lays each way once.
        let mut ways: BTreeSet<(Text, Text)> = std::mem::take(walk).into_iter().collect();
        if self.is_two_way {
            ways.extend(ways.clone().into_iter().map(|(from, to)| (to, from)));
        }
        occasion.work += 40 * ways.len();
        let amount = amount * trails.boost(occasion.seconds, self.half_life, &mut occasion.work);
        ways.iter().filter(|_| amount > 0.0).try_for_each(|(from, to)| trails.lay(from, to, amount))
    }
}
