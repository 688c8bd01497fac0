//! Authoring by example: from what an author did in the console to an `<action>` that does the same.
//!
//! What is written replays every take that it was made from, within the stated roundings. Where the
//! takes leave a choice, the simplest guard is written and the others are named.

mod action;
mod facts;
mod guard;
mod path;
mod xml;

pub use action::{Cue, Take, Written, action};
pub use facts::{Facts, facts};
pub use path::{Sample, path};

/// More takes or cues than anyone would perform, and twenty minutes of a pointer's samples.
pub const MAX_TAKES: usize = 32;
const MAX_CUES: usize = 200;
const MAX_SAMPLES: usize = 72_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Name(String),
    #[error("a path needs from 2 to {MAX_SAMPLES} points, in the order of their times")]
    Samples,
    #[error("an action needs from 1 to {MAX_TAKES} takes, with {MAX_CUES} cues at most in each")]
    Takes,
    #[error("no take has a cue yet")]
    NoCues,
    #[error("the takes give the signal different numbers of arguments")]
    Arguments,
    #[error("a cue has a control character in it")]
    Control,
    /// They are numbered from 1.
    #[error("takes {0} and {1} have different cues, but nothing in the show tells them apart")]
    Alike(usize, usize),
}

/// Nobody means a time more finely than to a tenth of a second, and no show keeps one more finely
/// than to a tick.
fn in_ticks(seconds: f64, rate: f64) -> u64 {
    ((seconds * 10.0).round() / 10.0 * rate).round() as u64
}

/// As few digits as give that many ticks. A wait ends at the first tick that is not early.
fn in_seconds(ticks: u64, rate: f64) -> f64 {
    let exact = ticks as f64 / rate;
    let cut = |scale: f64| (exact * scale + 1e-6).floor() / scale;
    let mut shorter = [10.0, 100.0, 1000.0, 10_000.0].map(cut).into_iter();
    shorter.find(|seconds| (exact - seconds) * rate < 0.1).unwrap_or(exact)
}
