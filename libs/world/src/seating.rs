//! The way from a name to an agent's variables, in tables that are small enough to stay in the
//! processor's cache while thousands of agents read each other and write to each other.

use std::ops::Range;

use dramaturg_script::Text;
use dramaturg_script::program::{AgentId, ClassId};
use dramaturg_script::value::TEXT_UNIT;

use crate::block::LANES;
use crate::cast::Agent;

/// A block and one of its lanes. It stands for an agent only until that agent is destroyed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Seat(u32);

impl Seat {
    pub const NONE: Seat = Seat(u32::MAX);

    #[inline]
    pub fn new(block: u32, lane: usize) -> Self {
        Seat(block * LANES as u32 + lane as u32)
    }

    #[inline]
    pub fn block(self) -> u32 {
        self.0 / LANES as u32
    }

    #[inline]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// What others need to know of a block.
#[derive(Clone, Copy, Debug)]
struct Bench {
    class: ClassId,
    first_row: u32,
    first_place: u32,
    /// The lanes whose agents' names cost nothing to fill in, and are no variable's.
    plain: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Seating {
    benches: Vec<Bench>,
    /// For each place, who is or was last there, and that agent's place in agent order.
    seated: Vec<(AgentId, u64)>,
    /// For each id, the address of its name while it lives.
    listings: Vec<(usize, Seat)>,
    /// A seat that was found is right for as long as this stays the same.
    pub departures: u64,
}

impl Seating {
    pub fn add_block(&mut self, class: ClassId, rows: &Range<usize>) {
        let (first_row, first_place) = (rows.start as u32, self.seated.len() as u32);
        self.benches.push(Bench { class, first_row, first_place, plain: 0 });
        self.seated.resize(self.seated.len() + rows.len(), Default::default());
    }

    pub fn seat(&mut self, id: AgentId, agent: &Agent) {
        let (seat, place) = (agent.seat, self.place(agent.seat));
        let is_plain = agent.name.len() < TEXT_UNIT && agent.namesake.is_none();
        let plain = &mut self.benches[seat.block() as usize].plain;
        *plain = *plain & !(1 << seat.lane()) | u64::from(is_plain) << seat.lane();
        self.seated[place] = (id, agent.order);
        self.listings.resize(self.listings.len().max(id.index() + 1), (0, Seat::NONE));
        self.listings[id.index()] = (agent.name.mark().map_or(0, |(_, address)| address), seat);
    }

    pub fn unseat(&mut self, id: AgentId) {
        self.listings[id.index()].0 = 0;
        self.departures += 1;
    }

    /// The living agent whose own name this is a copy of.
    #[inline(always)]
    pub fn by_hint(&self, name: &Text) -> Option<(AgentId, Seat)> {
        let (hint, address) = name.mark()?;
        let &(listed, seat) = self.listings.get(hint as usize)?;
        (listed == address).then_some((AgentId(hint), seat))
    }

    /// The seats' numbers with no gaps, which are below [`Seating::places`].
    #[inline]
    pub fn place(&self, seat: Seat) -> usize {
        self.benches[seat.block() as usize].first_place as usize + seat.lane()
    }

    /// Who is in each lane of a full block, with that agent's place in agent order.
    #[inline]
    pub fn block(&self, block: u32) -> &[(AgentId, u64); LANES] {
        self.seated[self.place(Seat::new(block, 0))..].first_chunk().expect("it is a full one")
    }

    pub fn places(&self) -> usize {
        self.seated.len()
    }

    #[inline]
    pub fn agent(&self, seat: Seat) -> AgentId {
        self.seated[self.place(seat)].0
    }

    #[inline]
    pub fn order(&self, seat: Seat) -> u64 {
        self.seated[self.place(seat)].1
    }

    /// Its class, and its row in that class's columns.
    #[inline]
    pub fn row(&self, seat: Seat) -> (ClassId, usize) {
        self.rows()(seat)
    }

    /// The same, for a loop.
    #[inline(always)]
    pub fn rows(&self) -> impl Fn(Seat) -> (ClassId, usize) {
        let benches = &self.benches[..];
        move |seat| {
            let bench = &benches[seat.block() as usize];
            (bench.class, bench.first_row as usize + seat.lane())
        }
    }

    #[inline]
    pub fn is_plain(&self, seat: Seat) -> bool {
        self.benches[seat.block() as usize].plain >> seat.lane() & 1 != 0
    }
}
