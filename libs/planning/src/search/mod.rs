//! The searches, and the portfolio in which they take turns.
//!
//! Each search is a future that pauses now and then. Whose turn it is depends only on the work that
//! each has been counted to do, so there are no threads, and no outcome depends on the machine.

mod derivation;
mod exchange;
mod grounded;
mod lifted;
mod meter;
mod program;
mod store;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

pub use self::meter::WORK_PER_POLL;
use self::meter::{Halt, Meter};
use self::program::Program;
use crate::model::Model;
use crate::{Obstacle, Options, Outcome, Solution};

/// The lifted searches start as if they had done this much work. The grounded search's plans are the more direct,
/// and most stories need no more.
const HEAD_START: u64 = 200_000;

/// The work in a turn, which is long enough to be worth warming the caches for.
const TURN: u64 = 200_000;

/// The work that the grounded search may do to find a reason, once another has found that there is
/// no plan.
const EXPLANATION: u64 = 10_000_000;

enum Finding {
    Plan(Solution),
    Blocked(Obstacle),
    /// There is no plan.
    Exhausted,
    /// The search has ended, and proved nothing.
    Nothing,
}

struct Search<'a> {
    future: Pin<Box<dyn Future<Output = Result<Finding, Halt>> + 'a>>,
    is_grounded: bool,
    work: u64,
    bytes: usize,
}

/// Looks for a plan. `stop` is asked about every millisecond, and once it says yes the search ends.
pub fn solve(model: &Model, options: &Options, stop: &mut dyn FnMut() -> bool) -> Outcome {
    let stop = RefCell::new(stop);
    let stop = || stop.borrow_mut()();
    let meter = Meter::new(options, &stop);
    let outcome = Program::compile(model, &meter).and_then(|program| {
        let mut searches =
            vec![Search::new(grounded::search(&program, options.seed, &meter), true)];
        // With no hierarchy to follow, a search with no heuristic would only wander.
        if model.root.is_some() {
            searches.push(Search::new(lifted::in_order(&program, &meter), false));
            searches
                .push(Search::new(lifted::with_restarts(&program, options.seed, &meter), false));
        }
        take_turns(searches, &meter)
    });
    outcome.unwrap_or_else(|halt| match halt {
        Halt::Stopped => Outcome::Stopped,
        Halt::OutOfWork => Outcome::OutOfWork,
        Halt::OutOfMemory => Outcome::OutOfMemory,
    })
}

fn take_turns(mut searches: Vec<Search>, meter: &Meter) -> Result<Outcome, Halt> {
    let shared = meter.swap_held(0);
    while let Some(next) = (0..searches.len()).min_by_key(|&index| searches[index].work) {
        let others = shared + searches.iter().map(|search| search.bytes).sum::<usize>();
        let room = meter.room().saturating_sub(others - searches[next].bytes);
        match searches[next].take_turn(TURN, room, meter) {
            Poll::Pending => {}
            Poll::Ready(Ok(Finding::Plan(solution))) => return Ok(Outcome::Solved(solution)),
            Poll::Ready(Ok(Finding::Blocked(obstacle))) => return Ok(Outcome::NoPlan(obstacle)),
            Poll::Ready(Ok(Finding::Exhausted)) => {
                searches.remove(next);
                searches.retain(|search| search.is_grounded);
                let room = meter.room().saturating_sub(shared);
                let reason =
                    searches.pop().map(|mut last| last.take_turn(EXPLANATION, room, meter));
                return Ok(Outcome::NoPlan(match reason {
                    Some(Poll::Ready(Ok(Finding::Blocked(obstacle)))) => obstacle,
                    _ => Obstacle::Exhausted,
                }));
            }
            Poll::Ready(Ok(Finding::Nothing) | Err(Halt::OutOfMemory)) => {
                searches.remove(next);
            }
            Poll::Ready(Err(halt)) => return Err(halt),
        }
        // The largest makes room for the others.
        while shared + searches.iter().map(|search| search.bytes).sum::<usize>() > meter.room()
            && let Some(largest) = (0..searches.len()).max_by_key(|&index| searches[index].bytes)
        {
            searches.remove(largest);
        }
    }
    Err(Halt::OutOfMemory)
}

impl<'a> Search<'a> {
    fn new(future: impl Future<Output = Result<Finding, Halt>> + 'a, is_grounded: bool) -> Self {
        let work = if is_grounded { 0 } else { HEAD_START };
        Self { future: Box::pin(future), is_grounded, work, bytes: 0 }
    }

    /// Goes on until it ends, has done this much work, or holds more than `room` bytes.
    fn take_turn(&mut self, work: u64, room: usize, meter: &Meter) -> Poll<Result<Finding, Halt>> {
        let began = meter.spent();
        loop {
            meter.swap_held(self.bytes);
            let poll = self.future.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            self.bytes = meter.swap_held(0);
            if poll.is_ready() || meter.spent() - began >= work || self.bytes > room {
                // The grounded search is several in one, and has a double share.
                self.work += (meter.spent() - began) / if self.is_grounded { 2 } else { 1 };
                return poll;
            }
        }
    }
}
