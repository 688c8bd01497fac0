//! Stimulus and response. Stimuli that are alike fall into a category, whose centre is their running
//! mean, and each category learns what each response is worth. One that has learnt nothing yet goes
//! by the nearest that has.

use dramaturg_script::Value;
use serde::{Deserialize, Serialize};

use crate::{Mind, Occasion, Port, Recall, Refusal, port};

/// A centre is the mean of about this many of its latest stimuli, so that it can follow a drift.
const REMEMBERED: f64 = 32.0;

/// A correction splits no category for a stimulus that is within this share of `reach` of its centre.
const CORE: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Response,
    /// Its number, from 1.
    Category,
    /// Whether the stimulus was like none before it.
    Novel,
}

pub struct Categories {
    pub stimuli: Vec<Port>,
    pub response: Port,
    pub outputs: Vec<Output>,
    /// How far from a centre a stimulus still belongs, where each input's range is 1.
    pub reach: f64,
    pub most: usize,
    /// How far one reward moves a response's worth towards itself.
    pub rate: f64,
    /// The chance of a response at random.
    pub explore: f64,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Category {
    center: Vec<f64>,
    count: f64,
    /// Of each response; empty until it has learnt anything.
    worth: Vec<f64>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Episode {
    stimulus: Vec<f64>,
    category: usize,
    response: usize,
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt() / 2.0
}

fn nearest<'k>(
    among: impl Iterator<Item = (usize, &'k Category)>,
    stimulus: &[f64],
) -> Option<(usize, f64)> {
    let distances = among.map(|(at, category)| (at, distance(&category.center, stimulus)));
    distances.min_by(|a, b| a.1.total_cmp(&b.1))
}

impl Categories {
    /// The nearest category, and whether the stimulus is out of its reach.
    fn sort(
        &self,
        known: &[Category],
        stimulus: &[f64],
        work: &mut usize,
    ) -> (Option<usize>, bool) {
        *work += 2 * known.len() * stimulus.len() + self.response.choices();
        let found = nearest(known.iter().enumerate(), stimulus);
        (found.map(|found| found.0), found.is_none_or(|(_, distance)| distance > self.reach))
    }

    /// What each response is worth, by the nearest category that knows.
    fn worth(&self, known: &[Category], stimulus: &[f64], own: Option<usize>) -> Vec<f64> {
        let informed = known.iter().enumerate().filter(|(_, it)| !it.worth.is_empty());
        let own = own.filter(|&at| !known[at].worth.is_empty());
        let source = own.or_else(|| Some(nearest(informed, stimulus)?.0));
        source.map_or_else(|| vec![0.0; self.response.choices()], |at| known[at].worth.clone())
    }

    fn answer(&self, response: usize, category: Option<usize>, is_novel: bool) -> Vec<Value> {
        let value = |output: &Output| match output {
            Output::Response => self.response.choice(response),
            Output::Category => Value::Number(category.map_or(0.0, |at| at as f64 + 1.0)),
            Output::Novel => Value::Bool(is_novel),
        };
        self.outputs.iter().map(value).collect()
    }
}

impl Mind for Categories {
    type Learnt = Vec<Category>;
    type Recent = Option<Episode>;

    fn think(
        &self,
        Recall { learnt: known, recent: last }: Recall<Self>,
        inputs: &[Value],
        Occasion { dice, work, .. }: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        let stimulus = port::encoded(&self.stimuli, inputs)?;
        let (found, is_novel) = self.sort(known, &stimulus, work);
        let category =
            found.filter(|_| !is_novel || known.len() >= self.most).unwrap_or_else(|| {
                known.push(Category { center: stimulus.clone(), count: 0.0, worth: Vec::new() });
                known.len() - 1
            });
        let Category { center, count, .. } = &mut known[category];
        *count = REMEMBERED.min(*count + 1.0);
        center.iter_mut().zip(&stimulus).for_each(|(c, x)| *c += (x - *c) / *count);
        let response = match dice.unit() < self.explore {
            true => dice.below(self.response.choices()),
            false => port::best(&self.worth(known, &stimulus, Some(category))),
        };
        *last = Some(Episode { stimulus, category, response });
        Ok(self.answer(response, Some(category), is_novel))
    }

    fn ask(
        &self,
        (known, _): (&Vec<Category>, &Option<Episode>),
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        let stimulus = port::encoded(&self.stimuli, inputs)?;
        let (found, is_novel) = self.sort(known, &stimulus, &mut occasion.work);
        let response = port::best(&self.worth(known, &stimulus, found));
        Ok(self.answer(response, found.filter(|_| !is_novel), is_novel))
    }

    fn correct(
        &self,
        Recall { learnt: known, recent: last }: Recall<Self>,
        outputs: &[Value],
        _: &mut Occasion,
    ) -> Result<(), Refusal> {
        let last = last.as_mut().filter(|last| last.category < known.len());
        let (last, has_room) = (last.ok_or_else(Refusal::no_thought)?, known.len() < self.most);
        let right = self.response.index(&outputs[0])?;
        let Category { center, count, worth } = &mut known[last.category];
        // A category that knows better was too wide: the stimulus leaves it, to begin its own.
        let disagrees = !worth.is_empty() && port::best(worth) != right && *count > 1.0;
        if disagrees && has_room && distance(center, &last.stimulus) > self.reach * CORE {
            *count -= 1.0;
            center.iter_mut().zip(&last.stimulus).for_each(|(c, x)| *c -= (x - *c) / *count);
            known.push(Category { center: last.stimulus.clone(), count: 1.0, worth: Vec::new() });
            last.category = known.len() - 1;
        }
        known[last.category].worth =
            (0..self.response.choices()).map(|at| f64::from(at == right)).collect();
        Ok(())
    }

    fn reward(
        &self,
        Recall { learnt: known, recent: last }: Recall<Self>,
        amount: f64,
        occasion: &mut Occasion,
    ) -> Result<(), Refusal> {
        let last = last.as_ref().filter(|last| last.category < known.len());
        let last = last.ok_or_else(Refusal::no_thought)?;
        occasion.work += known.len() * last.stimulus.len();
        let mut worth = self.worth(known, &last.stimulus, Some(last.category));
        worth[last.response] += self.rate * (amount - worth[last.response]);
        known[last.category].worth = worth;
        Ok(())
    }

    fn fits(&self, known: &Vec<Category>, last: &Option<Episode>) -> bool {
        let (width, choices) = (port::width(&self.stimuli), self.response.choices());
        known.iter().all(|it| it.center.len() == width && [0, choices].contains(&it.worth.len()))
            && last.iter().all(|last| last.stimulus.len() == width && last.response < choices)
    }
}
