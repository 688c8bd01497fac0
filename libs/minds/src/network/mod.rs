//! An input-hidden-output neural net, with feedback or without. It starts from a [`Model`] that was
//! trained on a table, or from chance, and learns from each correction.

mod csv;
mod layers;
mod model;
mod table;
mod train;

use std::borrow::Cow;

use dramaturg_script::Value;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use self::layers::Shape;
use self::layers::Steps;
pub use self::model::Model;
pub use self::table::{Columns, Examples, Table};
pub use self::train::{Regimen, Score, Trained, train};
use crate::{Mind, Occasion, Recall, Refusal, port};

pub const DEFAULT_HIDDEN: usize = 8;
pub const DEFAULT_DEPTH: usize = 8;
pub const DEFAULT_RATE: f64 = 0.1;

pub struct Network {
    shape: Shape,
    /// A model's weights.
    first: Option<Vec<f64>>,
    rate: f64,
    /// A hash of the shape and the model. What was learnt on another is of no use.
    basis: u64,
}

/// Empty until it has learnt anything.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Learnt {
    basis: u64,
    weights: Vec<f64>,
}

impl Network {
    /// The shape has no refusal.
    pub fn untrained(shape: Shape, rate: f64) -> Self {
        Self::new(shape, None, rate)
    }

    pub fn trained(Model { shape, weights }: Model, rate: f64) -> Self {
        Self::new(shape, Some(weights), rate)
    }

    fn new(shape: Shape, first: Option<Vec<f64>>, rate: f64) -> Self {
        let basis = xxh3_64(&serde_json::to_vec(&(&shape, &first)).unwrap_or_default());
        Network { shape, first, rate, basis }
    }

    fn weights<'a>(&'a self, learnt: &'a Learnt, occasion: &mut Occasion) -> Cow<'a, [f64]> {
        occasion.work += self.shape.size() + 20 * self.shape.hidden;
        match &self.first {
            _ if !learnt.weights.is_empty() => learnt.weights[..].into(),
            Some(first) => first[..].into(),
            None => {
                occasion.work += 10 * self.shape.size();
                self.shape.random(&mut occasion.birth.clone()).into()
            }
        }
    }

    fn step(
        &self,
        (learnt, steps): (&Learnt, &mut Steps),
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        let inputs = port::encoded(&self.shape.inputs, inputs)?;
        let weights = self.weights(learnt, occasion);
        Ok(self.shape.decide(&weights, &self.shape.step(&weights, steps, &inputs)))
    }
}

impl Mind for Network {
    type Learnt = Learnt;
    type Recent = Steps;

    fn think(
        &self,
        Recall { learnt, recent }: Recall<Self>,
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        self.step((learnt, recent), inputs, occasion)
    }

    fn ask(
        &self,
        (learnt, steps): (&Learnt, &Steps),
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        let mut scratch = Steps { context: steps.context.clone(), ..Steps::default() };
        self.step((learnt, &mut scratch), inputs, occasion)
    }

    fn correct(
        &self,
        Recall { learnt, recent: steps }: Recall<Self>,
        outputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<(), Refusal> {
        if steps.given.is_empty() {
            return Err(Refusal::no_thought());
        }
        let targets = self.shape.targets(outputs)?;
        if learnt.weights.is_empty() {
            *learnt = Learnt { basis: self.basis, weights: self.weights(learnt, occasion).into() };
        }
        occasion.work += (2 + 3 * steps.given.len()) * self.shape.size();
        self.shape.learn(&mut learnt.weights, steps, &targets, self.rate);
        Ok(())
    }

    fn fits(&self, learnt: &Learnt, steps: &Steps) -> bool {
        let shape = &self.shape;
        let is_ours = learnt.basis == self.basis && learnt.weights.len() == shape.size();
        (is_ours || learnt.weights.is_empty())
            && steps.given.len() <= shape.depth.max(1)
            && steps.given.iter().all(|given| given.len() == shape.fan_in())
            && (steps.given.is_empty() || steps.context.len() == shape.fed_back())
    }
}
