//! Inputs and outputs, and their values as numbers.

use dramaturg_script::Value;
use serde::{Deserialize, Serialize};

use crate::Refusal;

/// How many half-ranges from the middle a number counts for at most, however wild its sensor is.
const FURTHEST: f64 = 100.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Port {
    pub name: String,
    #[serde(flatten)]
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Kind {
    /// `min` is less than `max`.
    Number {
        min: f64,
        max: f64,
        whole: bool,
    },
    Bool,
    /// One of some values.
    Text {
        values: Vec<String>,
    },
    /// Anything, which only some minds can use.
    Any,
}

impl Port {
    /// How many numbers stand for one of its values.
    pub(crate) fn width(&self) -> usize {
        if let Kind::Text { values } = &self.kind { values.len() } else { 1 }
    }

    /// A bool counts as 0 or 1.
    pub(crate) fn number(&self, value: &Value) -> Result<f64, Refusal> {
        let number =
            if let Value::Bool(b) = value { Some(f64::from(*b)) } else { value.to_number() };
        number.ok_or_else(|| self.refusal("a number or a bool", value))
    }

    /// What a bool or a text can be.
    pub(crate) fn choices(&self) -> usize {
        if let Kind::Text { values } = &self.kind { values.len() } else { 2 }
    }

    /// Which of its choices a value is.
    pub(crate) fn index(&self, value: &Value) -> Result<usize, Refusal> {
        let Kind::Text { values } = &self.kind else {
            return Ok(usize::from(self.number(value)? >= 0.5));
        };
        let text = value.to_string();
        let found = values.iter().position(|known| *known == text);
        found.ok_or_else(|| self.refusal(&values.join(" or "), value))
    }

    pub(crate) fn choice(&self, index: usize) -> Value {
        match &self.kind {
            Kind::Text { values } => values[index].as_str().into(),
            _ => Value::Bool(index != 0),
        }
    }

    pub(crate) fn range(&self) -> (f64, f64) {
        if let Kind::Number { min, max, .. } = self.kind { (min, max) } else { (0.0, 1.0) }
    }

    /// The nearest that it can be to a number.
    pub(crate) fn nearest(&self, n: f64) -> Value {
        Value::Number(match self.kind {
            Kind::Number { min, max, whole: true } => n.clamp(min, max).round(),
            Kind::Number { min, max, .. } => n.clamp(min, max),
            _ => n,
        })
    }

    /// Adds a value's numbers: a range is from -1 to 1, and a text is a 1 among 0s.
    pub(crate) fn encode(&self, value: &Value, out: &mut Vec<f64>) -> Result<(), Refusal> {
        if let Kind::Text { values } = &self.kind {
            let index = self.index(value)?;
            out.extend((0..values.len()).map(|at| f64::from(at == index)));
        } else {
            let (min, max) = self.range();
            let scaled = (self.number(value)? - min) / (max - min) * 2.0 - 1.0;
            out.push(scaled.clamp(-FURTHEST, FURTHEST));
        }
        Ok(())
    }

    fn refusal(&self, expected: &str, found: &Value) -> Refusal {
        Refusal::Expected(format!("{expected} for {}", self.name), found.clone())
    }
}

pub(crate) fn width(ports: &[Port]) -> usize {
    ports.iter().map(Port::width).sum()
}

pub(crate) fn encoded(ports: &[Port], values: &[Value]) -> Result<Vec<f64>, Refusal> {
    let mut numbers = Vec::with_capacity(ports.len());
    ports.iter().zip(values).try_for_each(|(port, value)| port.encode(value, &mut numbers))?;
    Ok(numbers)
}

/// The place of the greatest; of equals, the first.
pub(crate) fn best(numbers: &[f64]) -> usize {
    (0..numbers.len()).fold(0, |best, at| if numbers[at] > numbers[best] { at } else { best })
}
