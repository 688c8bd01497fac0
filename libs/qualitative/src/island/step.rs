//! Moving quantities on through a tick, in steps as short as accuracy needs.
//!
//! A step is Kutta's 3/8 rule, with the estimate of its error that Hairer, Nørsett and Wanner give.
//! It keeps any sum that the influences keep, so what flows out of one place arrives in another.

use dramaturg_source::Span;

use super::rates::{CANCELLED, Heed};
use super::{Change, Island, Laws, Scratch};
use crate::model::Rule;

/// The error that one step may make in a quantity, as a share of it or of `SMALL`.
const ACCURACY: f64 = 1e-6;
const SMALL: f64 = 1e-3;

/// Each stage's weights for the rates before it. The last stage is the step's end.
const TABLEAU: [&[f64]; 4] =
    [&[1.0 / 3.0], &[-1.0 / 3.0, 1.0], &[1.0, -1.0, 1.0], &[0.125, 0.375, 0.375, 0.125]];
const ERROR_WEIGHTS: [f64; 5] = [-1.0 / 24.0, 3.0 / 24.0, -3.0 / 24.0, -3.0 / 24.0, 4.0 / 24.0];

/// How often one step is shortened for being longer than a quantity takes to settle. A rate that
/// jumps looks like that however short the step is.
const MAX_STIFF_RETRIES: u32 = 2;

#[derive(Clone, Default)]
pub(super) struct Stages {
    /// The direct quantities at the step's start, at its last stage but one, and at its end.
    pub start: Vec<f64>,
    nearly: Vec<f64>,
    end: Vec<f64>,
    rates: [Vec<f64>; 5],
    seconds: f64,
}

impl Stages {
    /// The direct quantities at a share of the step, on the cubic through its ends.
    pub fn at(&self, share: f64, values: &mut [f64]) {
        if share == 1.0 {
            return values[..self.end.len()].copy_from_slice(&self.end);
        }
        let (rest, [first, .., last]) = (1.0 - share, &self.rates);
        let (rise, bow) = (share * share * (3.0 - 2.0 * share), self.seconds * share * rest);
        for (cell, (start, end)) in self.start.iter().zip(&self.end).enumerate() {
            values[cell] =
                start + rise * (end - start) + bow * (rest * first[cell] - share * last[cell]);
        }
    }

    /// As a multiple of what is allowed.
    fn error(&self) -> f64 {
        let errors = self.start.iter().zip(&self.end).enumerate().map(|(cell, (start, end))| {
            let error: f64 = ERROR_WEIGHTS.iter().zip(&self.rates).map(|(w, k)| w * k[cell]).sum();
            (self.seconds * error).abs() / (ACCURACY * start.abs().max(end.abs()).max(SMALL))
        });
        errors
            .fold(0.0, |worst, error| if error.is_nan() { f64::INFINITY } else { error.max(worst) })
    }

    /// How many times longer the step is than the quickest quantity takes to settle. Past 1, that
    /// quantity could overshoot by too little for the error to show.
    fn stiffness(&self, noise: f64) -> f64 {
        let apart = |a: &[f64], b: &[f64]| largest(a.iter().zip(b).map(|(a, b)| a - b));
        let [first, second, _, fourth, last] = &self.rates;
        let ratio = |change: f64, cause: f64| {
            if change > noise && cause > 0.0 { change / cause } else { 0.0 }
        };
        let at_start = ratio(apart(first, second), largest(first.iter().copied()) / 3.0);
        at_start.max(ratio(apart(fourth, last), apart(&self.nearly, &self.end) / self.seconds))
    }
}

fn largest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.map(f64::abs).fold(0.0, f64::max)
}

/// Why an island did not get to the end of a tick. Each names an instance by its id.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Trouble {
    /// This part of it gives what is not a finite number.
    NotFinite(u32, Span),
    /// It took all the steps that it may.
    TooFast(u32),
}

/// What every island is given in one tick.
#[derive(Clone, Copy)]
pub(crate) struct Pace<'a> {
    pub laws: Laws<'a>,
    pub seconds: f64,
    pub max_steps: usize,
}

/// An island's tick, and where its work goes.
pub(crate) struct Advance<'a> {
    pub pace: Pace<'a>,
    pub scratch: &'a mut Scratch,
    pub changes: &'a mut Vec<Change>,
}

impl Island {
    pub fn advance(&mut self, tick: &mut Advance) -> Result<(), Trouble> {
        let Pace { laws: Laws { rules, .. }, seconds, max_steps } = tick.pace;
        if !self.is_settled {
            self.settle_at((0.0, 0.0), tick)?;
        }
        let (mut now, mut length, mut steps, mut retries) = (0.0, seconds, 0, 0);
        while now < seconds && !self.is_at_rest {
            if steps == max_steps {
                self.settle_at((now, now), tick)?;
                return Err(Trouble::TooFast(self.fastest(rules)));
            }
            steps += 1;
            let left = seconds - now;
            length = length.min(left);
            self.try_step(length, rules, tick.scratch);

            let Scratch { stages, flows, .. } = &*tick.scratch;
            let noise = 10.0 * CANCELLED * largest(flows.gross.iter().copied());
            let (error, stiffness) = (stages.error(), stages.stiffness(noise));
            let factor = (0.9 / error.sqrt().sqrt()).clamp(0.1, 5.0);
            let is_stiff = stiffness > 1.0 && retries < MAX_STIFF_RETRIES;
            if error > 1.0 || is_stiff {
                self.values[..self.direct].copy_from_slice(&stages.start);
                length *= if error > 1.0 { factor } else { (0.9 / stiffness).max(0.01) };
                retries += u32::from(error <= 1.0);
                continue;
            }

            let taken = length * self.stop_at_limit(rules, tick.scratch);
            let end = if taken == left { seconds } else { now + taken };
            if self.settle_at((now, end), tick)? {
                break;
            }
            (now, length, retries) = (end, length * factor.min((0.9 / stiffness).max(1.0)), 0);
        }
        Ok(())
    }

    /// Says whether a landmark asks for a pause.
    fn settle_at(&mut self, step: (f64, f64), tick: &mut Advance) -> Result<bool, Trouble> {
        let laws = tick.pace.laws;
        self.settle(laws, &mut tick.scratch.flows);
        if !self.rates.iter().chain(&self.values[..self.changing]).all(|n| n.is_finite()) {
            self.is_settled = false;
            return Err(self.not_finite(laws.rules));
        }
        Ok(self.announce(laws.rules, step, tick.changes))
    }

    /// Leaves the island at the step's end.
    fn try_step(&mut self, seconds: f64, rules: &[Rule], scratch: &mut Scratch) {
        let Scratch { stages, flows, .. } = scratch;
        let keep = |copy: &mut Vec<f64>, values: &[f64]| values.clone_into(copy);
        stages.seconds = seconds;
        keep(&mut stages.start, &self.values[..self.direct]);
        keep(&mut stages.rates[0], &self.rates);
        for (weights, stage) in TABLEAU.into_iter().zip(1..) {
            if stage == TABLEAU.len() {
                keep(&mut stages.nearly, &self.values[..self.direct]);
            }
            for (cell, start) in stages.start.iter().enumerate() {
                let rate: f64 = weights.iter().zip(&stages.rates).map(|(w, k)| w * k[cell]).sum();
                self.values[cell] = start + seconds * rate;
            }
            self.derive(rules);
            self.resolve(rules, Heed::Running, flows);
            std::mem::swap(&mut stages.rates[stage], &mut flows.rates);
        }
        keep(&mut stages.end, &self.values[..self.direct]);
    }

    /// The size of each influence and relation that is at work, with its instance and place.
    fn effects<'a>(&'a self, rules: &'a [Rule]) -> impl Iterator<Item = (f64, u32, Span)> {
        let relations = self.derivations.iter().filter_map(move |it| {
            let member = &self.members[it.member as usize];
            let relation = &rules[member.rule as usize].relations[it.relation as usize];
            (member.hold > 0.0).then_some((member, relation))
        });
        let running = self.members.iter().filter(|member| member.pace != 0.0);
        let influences = running.flat_map(move |member| {
            rules[member.rule as usize].influences.iter().map(move |it| (member, it))
        });
        let effects = relations.chain(influences);
        effects.map(|(member, it)| (it.term.value(&self.frame(member)).abs(), member.id, it.span))
    }

    fn not_finite(&self, rules: &[Rule]) -> Trouble {
        let first = self.effects(rules).find(|(size, ..)| !size.is_finite());
        // Finite influences can still add up to more than a number holds.
        let culprit = first.or_else(|| self.effects(rules).max_by(|a, b| a.0.total_cmp(&b.0)));
        let any = (self.members[0].id, rules[self.members[0].rule as usize].span);
        let (id, span) = culprit.map_or(any, |(_, id, span)| (id, span));
        Trouble::NotFinite(id, span)
    }

    fn fastest(&self, rules: &[Rule]) -> u32 {
        let speed = |member: &super::Member| {
            let influences = rules[member.rule as usize].influences.iter();
            member.pace * largest(influences.map(|it| it.term.value(&self.frame(member))))
        };
        let fastest = self.members.iter().max_by(|a, b| speed(a).total_cmp(&speed(b)));
        fastest.map_or(0, |member| member.id)
    }
}
