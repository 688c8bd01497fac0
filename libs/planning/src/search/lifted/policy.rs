//! The orders in which a lifted search can try things. None leaves anything out.

use fastrand::Rng;

#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Declared,
    /// At random, but the same each time, so that one lucky draw serves for every turn of a loop.
    Drawn,
    Random,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Policy {
    pub seed: u64,
    pub rules: Order,
    pub objects: Order,
    /// Whether to put off recursion that seems to get nowhere.
    pub seeks_novelty: bool,
    /// Whether to put off a rule that undoes what a caller needs, or what the goal does.
    pub keeps_needs: bool,
    pub keeps_goal: bool,
    /// Whether what is put off waits for all else, or only for the rest of the table that it harms.
    pub puts_off_to_the_end: bool,
    /// Calls that are nested deeper than this are put off.
    pub depth: u32,
    /// A table's work is put off once it has given this many answers that differ only in their state.
    /// Whatever went wrong after each of them was probably chosen before the call.
    pub patience: u32,
}

impl Policy {
    /// As the author wrote things, and never far from the last choice.
    pub(super) const STEADY: Self = Self {
        seed: 0,
        rules: Order::Declared,
        objects: Order::Declared,
        seeks_novelty: true,
        keeps_needs: true,
        keeps_goal: false,
        puts_off_to_the_end: false,
        depth: u32::MAX,
        patience: u32::MAX,
    };

    pub(super) fn random(rng: &mut Rng) -> Self {
        let mut order = || [Order::Declared, Order::Drawn, Order::Random][usize::from(rng.u8(..3))];
        Self {
            rules: order(),
            objects: order(),
            seed: rng.u64(..),
            seeks_novelty: rng.u8(..4) > 0,
            keeps_needs: rng.bool(),
            keeps_goal: rng.bool(),
            puts_off_to_the_end: rng.bool(),
            depth: if rng.u8(..3) > 0 { u32::MAX } else { rng.u32(2..12) },
            patience: [1, 1, 2, 8, u32::MAX][usize::from(rng.u8(..5))],
        }
    }
}
