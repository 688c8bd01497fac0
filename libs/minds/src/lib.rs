//! The algorithms that agents can think with, behind one interface.
//!
//! A [`Mind`] is a design, and never changes. All that does is in its two memories, which are plain
//! data. Chance comes only from the [`Dice`] that it is handed, and maths only from `libm`, so the
//! same orders give the same bits on any machine.

pub mod ants;
mod bank;
pub mod categories;
mod dice;
pub mod fuzzy;
pub mod genetic;
pub mod limits;
pub mod network;
mod port;

use dramaturg_script::Value;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::bank::{Memories, Whose, memories};
pub use self::dice::Dice;
pub use self::port::{Kind, Port};

/// What an agent can have a mind do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Work the outputs out from these inputs.
    Think(Vec<Value>),
    /// The last thought should have had these outputs.
    Correct(Vec<Value>),
    /// What it has lately chosen was so good, or so bad.
    Reward(f64),
    /// Forget the latest thoughts, and perhaps all that was learnt too.
    Forget { all: bool },
}

/// Why an order was not carried out.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// What was expected, and what was given in its place.
    Expected(String, Value),
    /// It makes no sense now, or for this kind of mind.
    Senseless(String),
    Limit(String),
}

impl Refusal {
    pub(crate) fn no_thought() -> Self {
        Refusal::Senseless("it has had no thought yet".into())
    }

    fn unable() -> Self {
        Refusal::Senseless("this kind of mind cannot do that".into())
    }
}

/// What a mind is told besides its order.
pub struct Occasion<'a> {
    /// Different at each order.
    pub dice: Dice,
    /// The same at each order, for one memory.
    pub birth: Dice,
    /// Since the show's start.
    pub seconds: f64,
    /// What the outputs' variables hold now.
    pub present: &'a [Value],
    /// The mind adds about one for each multiplication.
    pub work: usize,
}

pub trait Memory: Default + PartialEq + Serialize + DeserializeOwned + Send + Sync {}

impl<T: Default + PartialEq + Serialize + DeserializeOwned + Send + Sync> Memory for T {}

/// What a mind remembers for one agent, while it carries an order out.
pub struct Recall<'a, M: Mind> {
    pub learnt: &'a mut M::Learnt,
    pub recent: &'a mut M::Recent,
}

/// An algorithm with its settings. It is given a value for each input or output that it has.
#[allow(unused_variables)]
pub trait Mind: Sized + Send + Sync + 'static {
    /// What it has learnt, which agents can share.
    type Learnt: Memory;
    /// One agent's latest thoughts.
    type Recent: Memory;

    fn think(
        &self,
        recall: Recall<Self>,
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal>;

    /// What it would think, with no chance in it and no change to it.
    fn ask(
        &self,
        (learnt, recent): (&Self::Learnt, &Self::Recent),
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        Err(Refusal::unable())
    }

    fn correct(
        &self,
        recall: Recall<Self>,
        outputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<(), Refusal> {
        Err(Refusal::unable())
    }

    fn reward(
        &self,
        recall: Recall<Self>,
        amount: f64,
        occasion: &mut Occasion,
    ) -> Result<(), Refusal> {
        Err(Refusal::unable())
    }

    /// Whether stored memories, perhaps from before an edit of the show, are of use to this design.
    fn fits(&self, learnt: &Self::Learnt, recent: &Self::Recent) -> bool {
        true
    }
}
