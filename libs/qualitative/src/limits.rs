//! The limits on processes, each with the reason for its size.

/// Individuals in one process. The textbook's largest has four.
pub const MAX_INDIVIDUALS: usize = 16;

/// Values and operators in one expression, with the relations that it names written out.
pub const MAX_TERM_SIZE: usize = 400;

/// Instances of processes, views and landmarks, active or not: ten times what a tick has time for.
pub const MAX_INSTANCES: usize = 400_000;

/// Agents that are tried for a part in one search for instances.
pub const MAX_TRIALS: usize = 10 * MAX_INSTANCES;

/// Steps that quantities may take in a second of the show. It follows a change that is over in a
/// hundredth of a millisecond.
pub const MAX_STEPS_A_SECOND: f64 = 120_000.0;

/// The same, times the instances in the show, so that a large show cannot take hours over a tick.
pub const MAX_WORK_A_SECOND: f64 = 30e6;

/// Steps that are allowed in any tick, however short it is and however large the show.
pub const LEAST_STEPS: usize = 64;

/// States of one part of a scene that an envisionment lists unless it is told otherwise.
pub const DEFAULT_SITUATIONS: usize = 1_000;

/// The most that it lists, of all parts together.
pub const MAX_SITUATIONS: usize = 100_000;

/// Instances in one part of a scene that is envisioned. Each can multiply the states.
pub const MAX_ENVISIONED: usize = 100;
