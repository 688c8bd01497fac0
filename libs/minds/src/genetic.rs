//! Genetic algorithms. The one input is fitness, and the outputs are the genes.
//!
//! A thought mutates an agent in place, as a (1+1) evolution strategy does. A generation breeds a
//! population, by truncation, tournaments and uniform crossover.

use dramaturg_script::Value;

use crate::{Dice, Kind, Mind, Occasion, Port, Recall, Refusal};

/// How often the best genes are tried again as they are, since what is fit can change.
const RETRIALS: f64 = 0.1;

#[derive(Clone)]
pub struct Genetic {
    pub genes: Vec<Port>,
    /// The chance that a gene mutates.
    pub mutation: f64,
    /// The usual size of a mutation, as a share of the gene's range.
    pub spread: f64,
}

/// An agent's genes, and how well they did.
pub type Trial = (f64, Vec<Value>);

/// Who makes way, and who is born, as places among those that were judged.
#[derive(Default)]
pub struct Generation {
    pub dead: Vec<usize>,
    /// Each with its first parent.
    pub born: Vec<(usize, Vec<Value>)>,
}

pub fn fitness(value: &Value) -> Result<f64, Refusal> {
    value.to_number().ok_or_else(|| Refusal::Expected("a number for fitness".into(), value.clone()))
}

impl Genetic {
    /// Genes from anywhere in their ranges.
    pub fn random(&self, dice: &mut Dice) -> Vec<Value> {
        let gene = |gene: &Port| match gene.kind {
            Kind::Number { min, max, whole: true } => {
                gene.nearest(min + (dice.unit() * (max - min + 1.0)).floor())
            }
            Kind::Number { min, max, .. } => gene.nearest(min + dice.unit() * (max - min)),
            _ => gene.choice(dice.below(gene.choices())),
        };
        self.genes.iter().map(gene).collect()
    }

    /// `certain` is the place of a gene that mutates whatever the chance.
    fn mutate(&self, genes: &mut [Value], certain: Option<usize>, dice: &mut Dice) {
        for (at, (gene, value)) in self.genes.iter().zip(genes).enumerate() {
            if dice.unit() >= self.mutation && certain != Some(at) {
                continue;
            }
            *value = if let Kind::Number { min, max, whole } = gene.kind {
                let step = dice.normal() * self.spread * (max - min);
                let step = if whole { step.abs().max(1.0).copysign(step) } else { step };
                gene.nearest(value.to_number().unwrap_or(min) + step)
            } else {
                let other = gene.index(value).unwrap_or(0) + 1 + dice.below(gene.choices() - 1);
                gene.choice(other % gene.choices())
            };
        }
    }

    /// The least fit `share` of a population makes way, and the rest breed until there are `size`.
    pub fn breed(&self, judged: &[Trial], share: f64, size: usize, dice: &mut Dice) -> Generation {
        if judged.is_empty() {
            return Generation::default();
        }
        // Of equals, the younger lives, so that genes can drift across a plateau.
        let mut ranked: Vec<usize> = (0..judged.len()).rev().collect();
        ranked.sort_by(|&a, &b| judged[b].0.total_cmp(&judged[a].0));
        let replaced = ((size as f64 * share).round() as usize).max(usize::from(share > 0.0));
        let dead = ranked.split_off(size.saturating_sub(replaced).clamp(1, judged.len()));
        let child = |_| {
            let mut parent = || ranked[dice.below(ranked.len()).min(dice.below(ranked.len()))];
            let (first, second) = (parent(), parent());
            let pairs = judged[first].1.iter().zip(&judged[second].1);
            let mut genes: Vec<Value> =
                pairs.map(|(a, b)| if dice.unit() < 0.5 { a } else { b }.clone()).collect();
            self.mutate(&mut genes, None, dice);
            (first, genes)
        };
        Generation { born: (ranked.len()..size).map(child).collect(), dead }
    }
}

impl Mind for Genetic {
    /// The best so far.
    type Learnt = Option<Trial>;
    type Recent = ();

    fn think(
        &self,
        Recall { learnt: best, .. }: Recall<Self>,
        inputs: &[Value],
        Occasion { present, dice, work, .. }: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        let fitness = fitness(&inputs[0])?;
        *work += 40 * self.genes.len();
        best.take_if(|(record, genes)| fitness >= *record || genes[..] == present[..]);
        let mut genes = best.get_or_insert_with(|| (fitness, present.to_vec())).1.clone();
        if dice.unit() >= RETRIALS {
            self.mutate(&mut genes, Some(dice.below(self.genes.len())), dice);
        }
        Ok(genes)
    }

    fn fits(&self, best: &Option<Trial>, (): &()) -> bool {
        let fits = |(gene, value): (&Port, &Value)| match gene.kind {
            Kind::Number { .. } => matches!(value, Value::Number(_)),
            Kind::Bool => matches!(value, Value::Bool(_)),
            _ => matches!(value, Value::Text(_)),
        };
        best.as_ref().is_none_or(|(_, genes)| {
            genes.len() == self.genes.len() && self.genes.iter().zip(genes).all(fits)
        })
    }
}
