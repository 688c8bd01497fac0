//! Laws, as the steps that they take. `proto/dramaturg/v1/causal.proto` explains each field.

use dramaturg_script::Text;
use serde::{Deserialize, Serialize};

/// A place among a sample's kinds of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EventId(pub u32);

/// Something that is true of some objects, such as being a glass that is not broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TraitId(pub u32);

/// A place among the parameters of a context event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Role(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    /// Whatever plays it, after any swap.
    Role(Role),
    /// A place among the values that the tick has worked out.
    Given(u32),
}

/// An effect whose terms are still to be filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub event: EventId,
    pub to: Term,
    pub args: Vec<Term>,
    /// Seconds.
    pub after: Option<Term>,
}

/// A role that is to be played by something else.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recast {
    pub role: Role,
    /// What is asked of whatever plays it. With none, any value can.
    pub needs: Option<TraitId>,
    /// The one kind of effect in which it changes.
    pub only: Option<EventId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Searches for a stand-in.
    Swap {
        recast: Recast,
        among: TraitId,
        within: f64,
    },
    /// Two roles of one context event change places.
    Trade([Recast; 2]),
    /// Two context events of the sample give each other a role.
    Exchange(Recast),
    Move {
        recast: Recast,
        to: Term,
    },
    /// These effects take each other's turns, in this order. With none, the context events do.
    Reorder(Vec<EventId>),
    Delay {
        seconds: Term,
        only: Option<EventId>,
    },
    Reverse,
    /// The effects' opposites follow them, last first.
    Undo {
        after: Term,
    },
    Add(Cue),
    Delete {
        only: Option<EventId>,
    },
    /// `otherwise` is for when no option can be taken.
    Choice {
        options: Vec<Vec<Step>>,
        otherwise: Option<Vec<Step>>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Law {
    pub name: Text,
    pub steps: Vec<Step>,
}

impl Law {
    /// Its steps, with those of its choices, in the order written.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        let mut todo: Vec<&Step> = self.steps.iter().rev().collect();
        std::iter::from_fn(move || {
            let step = todo.pop()?;
            if let Step::Choice { options, otherwise } = step {
                todo.extend(options.iter().chain(otherwise).flatten().rev());
            }
            Some(step)
        })
    }
}

impl Step {
    pub fn recasts(&self) -> &[Recast] {
        match self {
            Step::Swap { recast, .. } | Step::Exchange(recast) | Step::Move { recast, .. } => {
                std::slice::from_ref(recast)
            }
            Step::Trade(recasts) => recasts,
            _ => &[],
        }
    }
}

impl Cue {
    pub(crate) fn terms(&self) -> impl Iterator<Item = Term> {
        self.args.iter().copied().chain([self.to]).chain(self.after)
    }
}
