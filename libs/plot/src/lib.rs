//! Plots: plans with their causal links, whose characters act for reasons, and that can be repaired
//! in the middle. There is no I/O, clock or thread here.
//!
//! A [`Premise`] gives [`Plot`]s, and a plot gives its [`Structure`]. With nothing but a domain and
//! a problem, the plan is `dramaturg_planning`'s. A narrative and a repair have a search of their
//! own, which grounds the whole problem and is meant for those of a story's size. All work is
//! counted against a [`Budget`], so one premise, seed and budget give one outcome.

mod budget;
mod ground;
mod grounder;
mod logic;
mod narrative;
mod plot;
mod premise;
mod repair;
mod search;
mod show;
mod structure;
mod variants;

pub use budget::{Budget, Halt};
pub use ground::Ground;
pub use logic::{Literal, State};
pub use narrative::{Event, Goal, Happening, Narrative};
pub use plot::{Intention, Plot, Repair};
pub use premise::{Course, Premise, Texts};
pub use show::Words;
pub use structure::{Consumer, Link, Ordering, Reason, Structure};
pub use variants::MAX_VARIANTS;

type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
