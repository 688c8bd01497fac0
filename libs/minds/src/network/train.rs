//! Training on a table, by the same corrections as a live net gets.

use dramaturg_script::Value;

use super::layers::Steps;
use super::table::{Example, Examples};
use super::{Model, Shape};
use crate::{Dice, Kind, port};

/// Corrections that a small table gets, unless it is given a number of epochs.
const USUAL_CORRECTIONS: usize = 50_000;

pub struct Regimen {
    pub hidden: usize,
    /// As [`Shape::depth`].
    pub depth: usize,
    /// Passes through the table.
    pub epochs: Option<usize>,
    /// At the start. It falls evenly to nothing.
    pub rate: f64,
    /// The share of the examples that it is not trained on.
    pub held_out: f64,
    pub seed: u64,
}

pub struct Trained {
    pub model: Model,
    pub on_training: Score,
    pub on_held_out: Option<Score>,
}

pub struct Score {
    pub rows: usize,
    /// For each output: a number's root-mean-square error, or else the share that it gets right.
    pub outputs: Vec<f64>,
}

/// `progress` is told each epoch that is done, and how many there are.
pub fn train(
    Examples { inputs, outputs, mut runs }: Examples,
    regimen: &Regimen,
    mut progress: impl FnMut(usize, usize),
) -> Result<Trained, String> {
    let shape = Shape { inputs, hidden: regimen.hidden, outputs, depth: regimen.depth };
    shape.refusal().map_or(Ok(()), Err)?;
    let mut dice = Dice::new(regimen.seed);
    // A run that stands alone is cut in two, and its end is held out.
    let held_out = if let [run] = &mut runs[..] {
        vec![run.split_off(run.len() - share(run.len(), regimen.held_out)?)]
    } else {
        dice.shuffle(&mut runs);
        runs.split_off(runs.len() - share(runs.len(), regimen.held_out)?)
    };
    let encode = |(inputs, outputs): &Example| {
        Ok((port::encoded(&shape.inputs, inputs)?, shape.targets(outputs)?))
    };
    let lessons: Result<Vec<Vec<_>>, crate::Refusal> =
        runs.iter().map(|run| run.iter().map(encode).collect()).collect();
    let mut lessons = lessons.expect("the ports were made from these values");

    let rows: usize = runs.iter().map(Vec::len).sum();
    let epochs = regimen.epochs.unwrap_or((USUAL_CORRECTIONS / rows).max(20));
    let mut weights = shape.random(&mut dice);
    for epoch in 0..epochs {
        let rate = regimen.rate * (1.0 - epoch as f64 / epochs as f64);
        dice.shuffle(&mut lessons);
        for run in &lessons {
            let mut steps = Steps::default();
            for (inputs, targets) in run {
                shape.step(&weights, &mut steps, inputs);
                shape.learn(&mut weights, &steps, targets, rate);
            }
        }
        progress(epoch + 1, epochs);
    }
    let model = Model { shape, weights };
    let on_held_out = Some(score(&model, &held_out)).filter(|score| score.rows > 0);
    Ok(Trained { on_training: score(&model, &runs), on_held_out, model })
}

fn share(count: usize, share: f64) -> Result<usize, String> {
    let held = (count as f64 * share).ceil() as usize;
    if held < count {
        Ok(held)
    } else {
        Err("holding so much out leaves nothing to train on".into())
    }
}

fn score(Model { shape, weights }: &Model, runs: &[Vec<Example>]) -> Score {
    let (mut rows, mut sums) = (0, vec![0.0; shape.outputs.len()]);
    for run in runs {
        let mut steps = Steps::default();
        for (inputs, outputs) in run {
            let inputs = port::encoded(&shape.inputs, inputs).unwrap_or_default();
            let given = shape.decide(weights, &shape.step(weights, &mut steps, &inputs));
            for ((sum, given), wanted) in sums.iter_mut().zip(&given).zip(outputs) {
                *sum += match (given, wanted) {
                    (Value::Number(a), Value::Number(b)) => (a - b) * (a - b),
                    _ => f64::from(given == wanted),
                };
            }
            rows += 1;
        }
    }
    let outputs = shape.outputs.iter().zip(sums).map(|(port, sum)| match port.kind {
        Kind::Number { .. } => (sum / rows as f64).sqrt(),
        _ => sum / rows as f64,
    });
    Score { rows, outputs: outputs.collect() }
}
