//! Mediation, after Mimesis: a plan is played out, and survives what visitors do.
//!
//! The [`Director`] is the part that lives in the tick. It holds the state of the story, starts
//! steps, and judges a visitor's act against the plan's open causal links. It never searches: it
//! hands out a [`Case`] for each plan that it needs or may soon need, and [`Story::replan`], which is
//! a function of the case alone, gives the plan.
//!
//! One invariant does the work. While every open link of a plan holds, the rest of that plan can be
//! done in any order that it allows. So a threat is a link that would not hold, and a plan that was
//! prepared a while ago is still good if its links do.

mod course;
mod director;
mod explore;
mod facts;
mod replan;
mod rules;
mod story;

pub use course::{Course, Link};
pub use director::{Counts, Cue, Director, Outline, Phase, Ruling, Ticket};
pub use explore::{Exploration, Move, explore};
pub use facts::{Act, Facts, Truth};
pub use replan::{Case, Plan};
pub use rules::{Failure, Fallback, Performance, Policy, Role, Rules, Visit};
pub use story::{Brief, Story, StoryError};
