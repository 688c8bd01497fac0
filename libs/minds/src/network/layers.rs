//! The net's arithmetic: one hidden layer of `tanh` units, which can be fed back as Elman's is, and
//! back-propagation through the latest steps.

use std::collections::VecDeque;

use dramaturg_script::Value;
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_DEPTH, MAX_HIDDEN, MAX_PORTS, MAX_RANGE, MAX_WEIGHTS};
use crate::{Dice, Kind, Port, Refusal, port};

/// A gradient that is longer is cut to this, or one surprise could undo all that was learnt.
const LONGEST_GRADIENT: f64 = 3.0;

/// A row of weights for each hidden unit: from the inputs, the fed-back units, and a bias. Then a
/// row for each output's number: from the hidden units, and a bias.
pub(super) type Weights = [f64];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub inputs: Vec<Port>,
    pub hidden: usize,
    pub outputs: Vec<Port>,
    /// How many steps a correction reaches back through; 0 if there is no feedback.
    pub depth: usize,
}

/// The latest steps, oldest first, each as what its hidden units were given; and what is fed back.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    pub(super) given: VecDeque<Vec<f64>>,
    pub(super) context: Vec<f64>,
}

fn sums(rows: &Weights, from: &[f64]) -> impl Iterator<Item = f64> {
    let sum =
        move |row: &[f64]| row.iter().zip(from).fold(row[from.len()], |sum, (w, x)| sum + w * x);
    rows.chunks_exact(from.len() + 1).map(sum)
}

/// Adds the gradient of some rows, and gives the errors of what they were fed.
fn pass_back(rows: &Weights, gradient: &mut Weights, from: &[f64], errors: &[f64]) -> Vec<f64> {
    let (mut earlier, width) = (vec![0.0; from.len()], from.len() + 1);
    for ((row, slopes), error) in rows.chunks(width).zip(gradient.chunks_mut(width)).zip(errors) {
        slopes.iter_mut().zip(from).for_each(|(slope, x)| *slope += error * x);
        slopes[from.len()] += error;
        earlier.iter_mut().zip(row).for_each(|(earlier, w)| *earlier += error * w);
    }
    earlier
}

impl Shape {
    /// Why no net can have it, if none can.
    pub fn refusal(&self) -> Option<String> {
        let is_sound = |port: &&Port| match &port.kind {
            Kind::Number { min, max, .. } => -MAX_RANGE <= *min && min < max && *max <= MAX_RANGE,
            Kind::Bool => true,
            Kind::Text { values } => (1..=MAX_PORTS).contains(&values.len()),
            Kind::Any => false,
        };
        Some(if let Some(Port { name, .. }) = self.ports().find(|port| !is_sound(port)) {
            format!("{name} must be a number in a range, a bool, or one of 1 to {MAX_PORTS} texts")
        } else if ![&self.inputs, &self.outputs]
            .iter()
            .all(|it| (1..=MAX_PORTS).contains(&it.len()))
        {
            format!("a network has from 1 to {MAX_PORTS} inputs, and as many outputs")
        } else if !(1..=MAX_HIDDEN).contains(&self.hidden) {
            format!("a network has from 1 to {MAX_HIDDEN} hidden units")
        } else if self.depth > MAX_DEPTH {
            format!("depth is over the limit of {MAX_DEPTH}")
        } else if self.size() > MAX_WEIGHTS {
            format!("the network is over the limit of {MAX_WEIGHTS} weights")
        } else {
            return None;
        })
    }

    fn ports(&self) -> impl Iterator<Item = &Port> {
        self.inputs.iter().chain(&self.outputs)
    }

    pub(super) fn fed_back(&self) -> usize {
        if self.depth > 0 { self.hidden } else { 0 }
    }

    /// How many numbers a hidden unit is given.
    pub(super) fn fan_in(&self) -> usize {
        port::width(&self.inputs) + self.fed_back()
    }

    fn hidden_size(&self) -> usize {
        self.hidden * (self.fan_in() + 1)
    }

    pub(super) fn size(&self) -> usize {
        self.hidden_size() + port::width(&self.outputs) * (self.hidden + 1)
    }

    pub(super) fn random(&self, dice: &mut Dice) -> Vec<f64> {
        let (split, fan_in) = (self.hidden_size(), self.fan_in());
        let reach = |at| (3.0 / (1 + if at < split { fan_in } else { self.hidden }) as f64).sqrt();
        (0..self.size()).map(|at| (dice.unit() * 2.0 - 1.0) * reach(at)).collect()
    }

    fn units(&self, weights: &Weights, given: &[f64]) -> Vec<f64> {
        sums(&weights[..self.hidden_size()], given).map(libm::tanh).collect()
    }

    /// A number as it is, a bool's chance, and the chance of each of a text's values.
    fn beliefs(&self, weights: &Weights, units: &[f64]) -> Vec<f64> {
        let mut beliefs: Vec<f64> = sums(&weights[self.hidden_size()..], units).collect();
        let mut rest = &mut beliefs[..];
        for port in &self.outputs {
            let own;
            (own, rest) = rest.split_at_mut(port.width());
            match port.kind {
                Kind::Bool => own[0] = 1.0 / (1.0 + libm::exp(-own[0])),
                Kind::Text { .. } => {
                    let top = own[port::best(own)];
                    own.iter_mut().for_each(|n| *n = libm::exp(*n - top));
                    let total: f64 = own.iter().sum();
                    own.iter_mut().for_each(|n| *n /= total);
                }
                _ => {}
            }
        }
        beliefs
    }

    /// What `beliefs` would be if it were sure of these outputs.
    pub(super) fn targets(&self, outputs: &[Value]) -> Result<Vec<f64>, Refusal> {
        let mut targets = Vec::new();
        for (port, value) in self.outputs.iter().zip(outputs) {
            match port.kind {
                Kind::Bool => targets.push(port.index(value)? as f64),
                _ => port.encode(value, &mut targets)?,
            }
        }
        Ok(targets)
    }

    /// Takes a step on encoded inputs, and gives the hidden units.
    pub(super) fn step(&self, weights: &Weights, steps: &mut Steps, inputs: &[f64]) -> Vec<f64> {
        steps.context.resize(self.fed_back(), 0.0);
        let given = [inputs, &steps.context].concat();
        let units = self.units(weights, &given);
        steps.context = units[..self.fed_back()].to_vec();
        steps.given.push_back(given);
        steps.given.drain(..steps.given.len().saturating_sub(self.depth.max(1)));
        units
    }

    pub(super) fn decide(&self, weights: &Weights, units: &[f64]) -> Vec<Value> {
        let beliefs = self.beliefs(weights, units);
        let mut rest = &beliefs[..];
        let value = |port: &Port| {
            let own;
            (own, rest) = rest.split_at(port.width());
            match port.kind {
                Kind::Number { min, max, .. } => {
                    port.nearest(min + (own[0] + 1.0) / 2.0 * (max - min))
                }
                Kind::Bool => Value::Bool(own[0] > 0.5),
                _ => port.choice(port::best(own)),
            }
        };
        self.outputs.iter().map(value).collect()
    }

    /// One step down the gradient of the last step's error.
    pub(super) fn learn(&self, weights: &mut Weights, steps: &Steps, targets: &[f64], rate: f64) {
        // The steps are taken again, since the weights have changed.
        let (mut taken, width) = (Vec::<(Vec<f64>, Vec<f64>)>::new(), port::width(&self.inputs));
        for given in &steps.given {
            let context = taken.last().map_or(&given[width..], |(_, units)| units);
            let given = [&given[..width], context].concat();
            let units = self.units(weights, &given);
            taken.push((given, units));
        }
        let Some((_, last)) = taken.last() else { return };
        let misses = self.beliefs(weights, last).into_iter().zip(targets);
        let misses: Vec<f64> = misses.map(|(belief, target)| belief - target).collect();

        let mut gradient = vec![0.0; weights.len()];
        let (hidden_slopes, output_slopes) = gradient.split_at_mut(self.hidden_size());
        let (hidden_rows, output_rows) = weights.split_at(self.hidden_size());
        let mut errors = pass_back(output_rows, output_slopes, last, &misses);
        for (given, units) in taken.iter().rev() {
            errors.iter_mut().zip(units).for_each(|(error, unit)| *error *= 1.0 - unit * unit);
            errors = pass_back(hidden_rows, hidden_slopes, given, &errors).split_off(width);
        }

        let square = |numbers: &[f64]| numbers.iter().map(|n| n * n).sum::<f64>();
        // A greater rate would overshoot a number, and further each time.
        let rate = rate.min(1.0 / (1.0 + square(last)));
        let rate = rate / (square(&gradient).sqrt() / LONGEST_GRADIENT).max(1.0);
        if rate > 0.0 {
            weights.iter_mut().zip(gradient).for_each(|(weight, slope)| *weight -= rate * slope);
        }
    }
}
