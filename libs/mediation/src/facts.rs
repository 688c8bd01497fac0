//! Facts and acts by their numbers in a story, in the forms that are stored and sent.

use dramaturg_plot::{Literal, State};
use serde::{Deserialize, Serialize};

use crate::story::MAX_FACTS;

/// An action with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Act(pub(crate) usize);

/// That one fact holds, or that it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "usize", into = "usize")]
pub struct Truth(pub(crate) Literal);

/// A number that is too large for any story stays so, and does not make a state of its size.
impl From<usize> for Truth {
    fn from(number: usize) -> Self {
        Truth(Literal::new((number / 2).min(MAX_FACTS), number % 2 == 1))
    }
}

impl From<Truth> for usize {
    fn from(truth: Truth) -> Self {
        truth.0.index()
    }
}

impl std::ops::Not for Truth {
    type Output = Truth;

    fn not(self) -> Truth {
        Truth(!self.0)
    }
}

/// What is so. The default is the problem's first state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Truth>", into = "Vec<Truth>")]
pub struct Facts(pub(crate) State);

impl Facts {
    pub fn has(&self, truth: Truth) -> bool {
        self.0.has(truth.0)
    }

    pub fn set(&mut self, truth: Truth) {
        self.0.set(truth.0);
    }

    /// How it differs from the problem's first state.
    pub fn differences(&self) -> impl Iterator<Item = Truth> {
        self.0.differences().map(Truth)
    }
}

impl From<Vec<Truth>> for Facts {
    fn from(truths: Vec<Truth>) -> Self {
        let mut facts = Facts::default();
        truths.into_iter().for_each(|truth| facts.set(truth));
        facts
    }
}

impl From<Facts> for Vec<Truth> {
    fn from(facts: Facts) -> Self {
        facts.differences().collect()
    }
}
