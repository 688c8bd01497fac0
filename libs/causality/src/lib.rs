//! The causal engine: a sample of context events and some laws in, ordered effects out.
//!
//! [`Sample::judge`] is a function of the sample and of nothing else, and stops on a budget of work.
//! So the service's replicas and `sim` give the same answer. It runs no script: the tick has worked
//! out each expression, and says of each object which preconditions it meets.

mod check;
mod draft;
mod law;
mod objects;
mod sample;
mod search;
mod verdict;

pub use check::{MAX_EFFECTS, MAX_OBJECTS, MAX_OCCURRENCES, MAX_STEPS, Unsound};
pub use law::{Cue, EventId, Law, Recast, Role, Step, Term, TraitId};
pub use sample::{Application, EventKind, Object, Occurrence, Sample};
pub use verdict::{Effect, Ruling, Verdict};

/// On the bus, and for `%hasService`.
pub const SERVICE: &str = "causal";
