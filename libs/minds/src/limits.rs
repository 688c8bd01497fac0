//! The limits on a mind, each with the reason for its size.

/// Inputs, or outputs, of one mind; and the values that a text can be one of.
pub const MAX_PORTS: usize = 256;

/// Hidden units. With feedback, one thought is then about 70,000 multiplications.
pub const MAX_HIDDEN: usize = 256;

/// Weights in a network, all of which are in each snapshot once it has learnt anything.
pub const MAX_WEIGHTS: usize = 250_000;

/// Thoughts that a correction reaches back through. A plain recurrent net learns little from more.
pub const MAX_DEPTH: usize = 64;

/// Trails of one colony: all the ways between 300 places.
pub const MAX_TRAILS: usize = 100_000;

/// Steps that an ant remembers. Earlier ones get no trail.
pub const MAX_WALK: usize = 10_000;

/// Categories of one memory, each of which is looked at in each thought.
pub const MAX_CATEGORIES: usize = 10_000;

/// The size of a reward, so that sums of them stay finite.
pub const MAX_REWARD: f64 = 1e12;

/// The ends of a range, so that what is worked out from them stays finite.
pub const MAX_RANGE: f64 = 1e100;
