//! The limits on what a running show may do, each with the reason for its size.

/// Calls inside calls. Real recursion, over a maze or a tree of choices, stays in the hundreds.
pub const MAX_CALL_DEPTH: usize = 1_000;

/// Spawned agents alive at once. A runaway spawner that sits at this limit can still be stopped.
pub const MAX_SPAWNED: usize = 50_000;

/// Waits and delayed communiques of one agent: a reflex that waits for two minutes at 60 Hz.
pub const MAX_TIMERS: usize = 10_000;

/// Communiques, commands and other effects of one agent in one tick: all that its budgets can buy.
pub const MAX_EFFECTS: usize = 500_000;

/// Kept commands of one agent. Each is sent to every client that joins.
pub const MAX_KEEPS: usize = 1_000;

/// Requests, and commands with `done=`, that have had no answer yet.
pub const MAX_OPEN_REQUESTS: usize = 100_000;

/// Persistent values that are remembered for agents that are not alive.
pub const MAX_SHELVED: usize = 100_000;

/// Communiques sent in one tick, to which each living agent adds ten. More is a storm.
pub const MAX_COMMUNIQUES: usize = 100_000;

/// Communiques received in one tick: a thousand agents that each tell all the others, twice.
pub const MAX_DELIVERIES: usize = 2_000_000;

/// Exceptions of one tick that reach `SYSTEM` as `ERROR`.
pub const MAX_ERROR_SIGNALS: usize = 100;

/// Seconds for which repeats of a reported exception are counted instead of reported.
pub const FOLD_SECONDS: f64 = 60.0;

/// What a communique, a command or another effect costs, in loop turns.
pub const EFFECT_COST: usize = 20;

/// The cases that one agent runs in one tick may together spend this many budgets.
pub const BUDGETS_IN_A_TICK: u64 = 5;

/// Seconds that a client has to finish a command, unless it has a `timeout`.
pub const COMMAND_TIMEOUT: f64 = 10.0;

/// The same for one with `done=`, which may be a long narration.
pub const DONE_TIMEOUT: f64 = 600.0;

/// How much longer than its timeout the engine waits to hear of a command with `done=`, which may
/// have stood in a queue behind others.
pub const DONE_GRACE: f64 = 3600.0;

/// Seconds after which an `sfx` command is stale, unless it has an `expires`.
pub const SFX_EXPIRY: f64 = 2.0;

/// Seconds that a service has to answer, unless the request has a `timeout`.
pub const REQUEST_TIMEOUT: f64 = 5.0;

/// A limit that the agents of one class divide between them once they are many: one mistake in ten
/// thousand copies must not take ten thousand times as long, or as much memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shared {
    /// How many agents can each have all of it.
    whole_for: u64,
    /// The greatest number that it is ever divided by.
    most_parts: u64,
}

pub(crate) const SHARED_BUDGET: Shared = Shared { whole_for: 25, most_parts: 400 };
pub(crate) const SHARED_TIMERS: Shared = Shared { whole_for: 100, most_parts: 80 };
pub(crate) const SHARED_EFFECTS: Shared = Shared { whole_for: 2, most_parts: 20_000 };
pub(crate) const SHARED_WEIGHT: Shared = Shared { whole_for: 16, most_parts: 4_000 };

impl Shared {
    /// One agent's part.
    #[inline]
    pub fn of(self, limit: u64, population: u32) -> u64 {
        match u64::from(population) {
            few if few <= self.whole_for => limit,
            many => (limit * self.whole_for / many).max(limit / self.most_parts),
        }
    }
}
