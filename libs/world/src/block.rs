//! Up to 64 agents of one class, and all that they alone may touch while they operate.

use std::ops::Range;

use dramaturg_script::program::{AgentId, Class, ClassId};

use crate::agenda::Agenda;
use crate::columns::Columns;
use crate::overlay::{Overlay, Patches};

/// Agents in a full block: one bit of a `u64` for each.
pub(crate) const LANES: usize = 64;

/// A full block's part of a column.
pub(crate) type Lanes = [f64; LANES];

/// The positions of a mask's set bits.
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The same, in a plain loop if all of them are set.
#[inline(always)]
pub(crate) fn each_lane(mask: u64, mut visit: impl FnMut(usize)) {
    if mask == u64::MAX {
        for lane in 0..LANES {
            visit(lane);
        }
    } else {
        for lane in bits(mask) {
            visit(lane % LANES);
        }
    }
}

/// The lanes of which `test` holds.
#[inline(always)]
pub(crate) fn lanes_where(test: impl Fn(usize) -> bool) -> u64 {
    let mut mask = 0;
    for lane in 0..LANES {
        mask |= u64::from(test(lane)) << lane;
    }
    mask
}

#[inline(always)]
pub(crate) fn blend<T: Copy>(into: &mut [T; LANES], from: &[T; LANES], mask: u64) {
    if mask == u64::MAX {
        *into = *from;
    } else {
        bits(mask).for_each(|lane| into[lane] = from[lane]);
    }
}

/// What one agent has used in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub draws: u64,
    /// By the cases that have ended.
    pub spent: u64,
    /// By a case that is running on columns.
    pub owed: u32,
    pub effects: u32,
}

/// Their variables as they were when the tick began are the cast's, and anyone may read those.
///
/// The fields stay in this order, so that what every tick reads is in one line of the cache.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Block {
    pub number: u32,
    pub class: ClassId,
    /// It is on the world's list of blocks that need physics or a commit.
    pub awake: bool,
    /// Its agents' rows in their class's columns.
    pub rows: Range<usize>,
    pub alive: u64,
    /// Which of the columns of velocity and acceleration may have anything but zeros.
    pub motion: u64,
    /// The agents to visit in this tick, whether or not they have mail, and to settle at its end.
    pub listed: u64,
    pub agents: Vec<AgentId>,
    /// What each agent's ASL has written, which it sees at once.
    pub own: Overlay,
    /// The pending values. All that is in `own` is here too, unless a result has overwritten it.
    pub next: Overlay,
    pub agendas: Vec<Agenda>,
    pub tallies: Vec<Tally>,
    /// The tick that they are for.
    pub tallied: u64,
}

impl Block {
    pub fn new(number: u32, id: ClassId, class: &Class, rows: Range<usize>) -> Self {
        Block {
            number,
            class: id,
            listed: 0,
            tallies: vec![Tally::default(); rows.len()],
            tallied: 0,
            alive: 0,
            agents: vec![AgentId::default(); rows.len()],
            agendas: std::iter::repeat_with(Agenda::default).take(rows.len()).collect(),
            own: Overlay::new(class, rows.clone()),
            next: Overlay::new(class, rows.clone()),
            motion: 0,
            awake: false,
            rows,
        }
    }

    /// Lists some of its agents, and itself in `blocks` with the first of them.
    #[inline]
    pub fn list(&mut self, lanes: u64, blocks: &mut Vec<u32>) {
        if self.listed == 0 && lanes != 0 {
            blocks.push(self.number);
        }
        self.listed |= lanes;
    }

    #[inline]
    pub fn tallies(&mut self, tick: u64) -> &mut [Tally] {
        if std::mem::replace(&mut self.tallied, tick) != tick {
            self.tallies.fill(Tally::default());
        }
        &mut self.tallies
    }

    pub fn is_written(&self) -> bool {
        !(self.next.is_empty() && self.own.is_empty())
    }

    /// Makes the pending values current, and says whether any was different.
    pub fn commit(&mut self, patches: &Patches, seen: &mut Columns) -> bool {
        self.own.discard();
        self.next.apply(patches, seen)
    }
}
