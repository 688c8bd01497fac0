//! What one agent has ahead of it: a start or a change of state, waits, communiques and triggers.

use std::collections::VecDeque;

use dramaturg_script::program::{CodeId, StateId};
use dramaturg_script::{Text, Value};
use serde::{Deserialize, Serialize};

use crate::CauseId;
use crate::clock::Ticks;
use crate::mail::Message;

#[derive(Debug, Default)]
pub(crate) struct Agenda {
    pub arrival: Option<Arrival>,
    /// In the order in which they need attention, and then in which they began.
    pub timers: VecDeque<Timer>,
    /// One for each trigger of its class.
    pub triggers: Box<[TriggerState]>,

    // The rest is worked out again after a restore, or lasts only for a tick.
    pub next_trigger: Option<u64>,
    /// Its entry in the world's alarms.
    pub alarm: Option<u64>,
    pub becoming: Option<(StateId, Option<CauseId>)>,
}

/// What an agent does before anything else in its next tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Arrival {
    pub init: bool,
    /// The state whose `<exit>` is still to run. The present one's `<enter>` always is.
    pub left: Option<StateId>,
    pub start: bool,
    pub cause: Option<CauseId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Timer {
    /// The tick in which it is acted on.
    pub due: u64,
    pub key: Option<Text>,
    /// The state whose leaving cancels it.
    pub owner: Option<StateId>,
    pub what: Deferred,
}

#[derive(Clone, Debug)]
pub(crate) enum Deferred {
    Wait(Wait),
    Communique(Message),
}

/// The rest of a case.
#[derive(Clone, Debug)]
pub(crate) struct Wait {
    pub code: CodeId,
    pub point: u16,
    pub locals: Vec<Value>,
    pub sender: Option<Text>,
    pub cause: Option<CauseId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TriggerState {
    /// When it was started, or last due.
    pub since: Ticks,
    /// This period's seconds, if they were worked out once for all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawn: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spent: bool,
    /// It has a `first`, and that is over.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub past_first: bool,
}

impl TriggerState {
    pub fn starting(tick: u64) -> Self {
        TriggerState { since: Ticks::whole(tick), ..Self::default() }
    }
}

impl Timer {
    /// A communique is posted at the end of the tick before the one that acts on it.
    pub fn attention(&self) -> u64 {
        self.due.saturating_sub(matches!(self.what, Deferred::Communique(_)).into())
    }
}

impl Agenda {
    pub fn add(&mut self, timer: Timer) {
        let at = self.timers.partition_point(|earlier| earlier.attention() <= timer.attention());
        self.timers.insert(at, timer);
    }

    pub fn take_due_wait(&mut self, tick: u64) -> Option<Wait> {
        let mut due = self.timers.iter().take_while(|timer| timer.attention() <= tick);
        let at = due.position(|timer| matches!(timer.what, Deferred::Wait(_)))?;
        match self.timers.remove(at)?.what {
            Deferred::Wait(wait) => Some(wait),
            Deferred::Communique(_) => None,
        }
    }

    /// The next tick in which it needs a visit.
    pub fn next_alarm(&self) -> Option<u64> {
        self.timers.front().map(Timer::attention).into_iter().chain(self.next_trigger).min()
    }
}
