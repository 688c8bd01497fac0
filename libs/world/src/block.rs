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

#[inline]
pub(crate) fn blend(into: &mut Lanes, from: &Lanes, mask: u64) {
    if mask == u64::MAX {
        *into = *from;
    } else {
        bits(mask).for_each(|lane| into[lane] = from[lane]);
    }
}

/// Their variables as they were when the tick began are the cast's, and anyone may read those.
///
/// The fields stay in this order, so that what every tick reads is in one line of the cache.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Block {
    pub class: ClassId,
    /// It is on the world's list of blocks that need physics or a commit.
    pub awake: bool,
    /// Its agents' rows in their class's columns.
    pub rows: Range<usize>,
    pub alive: u64,
    /// Which of the columns of velocity and acceleration may have anything but zeros.
    pub motion: u64,
    pub agents: Vec<AgentId>,
    /// What each agent's ASL has written, which it sees at once.
    pub own: Overlay,
    /// The pending values. All that is in `own` is here too, unless a result has overwritten it.
    pub next: Overlay,
    pub agendas: Vec<Agenda>,
}

impl Block {
    pub fn new(id: ClassId, class: &Class, rows: Range<usize>) -> Self {
        Block {
            class: id,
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

    pub fn is_written(&self) -> bool {
        !(self.next.is_empty() && self.own.is_empty())
    }

    /// Makes the pending values current, and says whether any was different.
    pub fn commit(&mut self, patches: &Patches, seen: &mut Columns) -> bool {
        self.own.discard();
        self.next.apply(patches, seen)
    }
}
