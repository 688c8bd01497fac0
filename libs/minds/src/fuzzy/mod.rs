//! Mamdani's fuzzy inference. Each rule cuts an output's curve off at the rule's truth, the cut
//! curves are laid over each other, and the output is the middle of that shape.

mod curve;

use dramaturg_script::Value;

pub use self::curve::Curve;
use crate::{Mind, Occasion, Port, Recall, Refusal};

/// Even steps across an output's range, besides its curves' corners.
const STEPS: u32 = 400;

/// An input or an output, with the words that can be said of it.
pub struct Variable {
    pub port: Port,
    pub curves: Vec<Curve>,
}

/// A variable's place, and that of one of its curves.
pub type Term = (usize, usize);

pub enum Condition {
    Is(Term),
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
    Very(Box<Condition>),
    Somewhat(Box<Condition>),
}

pub struct Rule {
    pub condition: Condition,
    pub conclusions: Vec<Term>,
    pub weight: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Middle {
    /// Of the shape's area.
    Centroid,
    /// Of where it is highest.
    Peak,
}

/// An output's curves, worked out once.
struct Sampled {
    port: Port,
    xs: Vec<f64>,
    heights: Vec<Vec<f64>>,
}

pub struct Fuzzy {
    inputs: Vec<Variable>,
    outputs: Vec<Sampled>,
    rules: Vec<Rule>,
    middle: Middle,
    /// `and` multiplies, and `or` is its dual. Otherwise they take the least and the greatest.
    multiplies: bool,
}

impl Sampled {
    fn new(Variable { port, curves }: Variable) -> Self {
        let (min, max) = port.range();
        let even = (0..=STEPS).map(|step| min + (max - min) * f64::from(step) / f64::from(STEPS));
        let corners = curves.iter().flat_map(Curve::corners);
        let mut xs: Vec<f64> = even.chain(corners).map(|x| x.clamp(min, max)).collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        let heights =
            curves.iter().map(|curve| xs.iter().map(|&x| curve.at(x)).collect()).collect();
        Sampled { port, xs, heights }
    }

    /// None if no rule says anything of it.
    fn middle(&self, cuts: &[f64], middle: Middle, work: &mut usize) -> Option<f64> {
        let mut shape = vec![0.0; self.xs.len()];
        for (heights, &cut) in self.heights.iter().zip(cuts).filter(|(_, cut)| **cut > 0.0) {
            shape.iter_mut().zip(heights).for_each(|(y, height)| *y = height.min(cut).max(*y));
            *work += shape.len();
        }
        *work += 4 * shape.len();
        let top = shape.iter().copied().fold(0.0, f64::max);
        if middle == Middle::Peak && top > 0.0 {
            shape.iter_mut().for_each(|y| *y = f64::from(*y == top));
        }
        let (mut area, mut moment) = (0.0, 0.0);
        for (x, y) in self.xs.windows(2).zip(shape.windows(2)) {
            if middle == Middle::Centroid || y[0] == y[1] {
                let width = x[1] - x[0];
                area += width * (y[0] + y[1]) / 2.0;
                moment += width * (y[0] * (2.0 * x[0] + x[1]) + y[1] * (x[0] + 2.0 * x[1])) / 6.0;
            }
        }
        if area > 0.0 {
            return Some(moment / area);
        }
        // Peaks that are points have no area.
        let peaks = self.xs.iter().zip(&shape).filter(|(_, y)| **y > 0.0).map(|(x, _)| x);
        (top > 0.0).then(|| peaks.clone().sum::<f64>() / peaks.count() as f64)
    }
}

impl Fuzzy {
    pub fn new(
        inputs: Vec<Variable>,
        outputs: Vec<Variable>,
        rules: Vec<Rule>,
        (middle, multiplies): (Middle, bool),
    ) -> Self {
        let outputs = outputs.into_iter().map(Sampled::new).collect();
        Fuzzy { inputs, outputs, rules, middle, multiplies }
    }

    fn truth(&self, condition: &Condition, inputs: &[f64], work: &mut usize) -> f64 {
        *work += 8;
        let mut of = |inner| self.truth(inner, inputs, work);
        match condition {
            &Condition::Is((input, curve)) => self.inputs[input].curves[curve].at(inputs[input]),
            Condition::Not(inner) => 1.0 - of(inner),
            Condition::Very(inner) => libm::pow(of(inner), 2.0),
            Condition::Somewhat(inner) => of(inner).max(0.0).sqrt(),
            Condition::And(both) => {
                let (a, b) = (of(&both[0]), of(&both[1]));
                if self.multiplies { a * b } else { a.min(b) }
            }
            Condition::Or(both) => {
                let (a, b) = (of(&both[0]), of(&both[1]));
                if self.multiplies { a + b - a * b } else { a.max(b) }
            }
        }
    }
}

impl Mind for Fuzzy {
    type Learnt = ();
    type Recent = ();

    fn think(
        &self,
        _: Recall<Self>,
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        self.ask((&(), &()), inputs, occasion)
    }

    fn ask(
        &self,
        _: (&(), &()),
        inputs: &[Value],
        Occasion { present, work, .. }: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        let inputs = self.inputs.iter().zip(inputs).map(|(Variable { port, .. }, value)| {
            let (min, max) = port.range();
            Ok(port.number(value)?.clamp(min, max))
        });
        let inputs = inputs.collect::<Result<Vec<f64>, Refusal>>()?;
        let mut cuts: Vec<_> = self.outputs.iter().map(|it| vec![0.0; it.heights.len()]).collect();
        for rule in &self.rules {
            let truth = self.truth(&rule.condition, &inputs, work) * rule.weight;
            for &(output, curve) in &rule.conclusions {
                cuts[output][curve] = truth.max(cuts[output][curve]);
            }
        }
        let outputs = self.outputs.iter().zip(&cuts).zip(*present).map(|((output, cuts), old)| {
            let middle = output.middle(cuts, self.middle, work);
            middle.map_or_else(|| old.clone(), |middle| output.port.nearest(middle))
        });
        Ok(outputs.collect())
    }
}
