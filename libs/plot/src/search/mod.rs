//! A search forwards through states, tasks, characters' debts and demanded events together.
//!
//! It is best-first, and estimates a position only when it takes it from the queue.

mod intent;
mod levels;
mod moves;
mod relaxed;
mod tasks;
mod tell;
mod world;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use self::moves::Move;
pub(crate) use self::moves::Position;
use self::relaxed::{Cost, Relaxed};
pub(crate) use self::tasks::{Agenda, Item, Source, Task, Way};
pub(crate) use self::world::World;
use crate::budget::Result;
use crate::{Budget, Halt, IndexSet, Plot, Premise};

/// How many turns the preferred moves get ahead each time that the search comes nearer to an end.
const BOOST: i64 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// As [`Strategy::InOrder`], and a remote way is taken only by a task that has no free one.
    Local,
    /// The least penalty first. Tasks go in the order of their ranks, and those that cannot go on
    /// wait. Only when none can are steps inserted. It may miss a plot.
    InOrder,
    /// The least penalty first.
    Cheapest,
    /// What seems nearest to an end first.
    Nearest,
}

impl Strategy {
    pub fn is_in_order(self) -> bool {
        matches!(self, Strategy::Local | Strategy::InOrder)
    }
}

/// What steps cost.
#[derive(Default)]
pub(crate) struct Penalties {
    /// Of a step that is part of no task, if there can be one.
    pub insertion: Option<u32>,
    /// Of a step in a task, unless its act is one of the `free`.
    pub novelty: u32,
    pub free: FixedBitSet,
}

impl Penalties {
    fn in_task(&self, act: usize) -> u32 {
        if self.free.contains(act) { 0 } else { self.novelty }
    }
}

/// A plot from the first state, or `None` if there is none.
pub(crate) fn afresh(premise: &Premise, budget: &Budget<'_>) -> Result<Option<Plot>> {
    let mut world = World::new(premise, &[], budget)?;
    let root = world.root()?;
    world.explore()?;
    let mut start = world.first_position();
    start.state.make_room(world.grounder.fact_count());
    start.agenda = Agenda::unordered(Vec::from_iter(
        root.map(|root| Item { task: Task::Compound(root), rank: 0 }),
    ));
    let penalties = Penalties { insertion: root.is_none().then_some(0), ..Penalties::default() };
    let Some(mut path) =
        Search::new(&world, &penalties, &start)?.run(Strategy::Nearest, u64::MAX)?
    else {
        return Ok(None);
    };
    if root.is_none() {
        world.tidy(&start, &mut path)?;
    }
    world.tell(&start, Vec::new(), &path).map(Some)
}

pub(crate) struct Search<'a> {
    world: &'a World<'a>,
    penalties: &'a Penalties,
    start: &'a Position,
    relaxed: Relaxed,
    insertable: Vec<usize>,
}

/// A move that is yet to be made. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    cost: Cost,
    is_aside: bool,
    /// Of equals, those of the earlier position go first, and of those the seed's choice.
    from: usize,
    lot: u32,
    next: Move,
}

/// How a position was first reached.
#[derive(Clone, Copy, Default)]
struct Arrival {
    by: Option<(usize, Move)>,
    penalty: u32,
    /// What it was queued with.
    expected: Cost,
}

impl<'a> Search<'a> {
    /// The start's state has room for all of the world's facts.
    pub fn new(
        world: &'a World<'a>,
        penalties: &'a Penalties,
        start: &'a Position,
    ) -> Result<Self> {
        let relaxed = Relaxed::new(world, penalties, start)?;
        let is_insertable =
            |&deed: &usize| penalties.insertion.is_some() && relaxed.can_reach(deed);
        let insertable = (0..world.deeds.len()).filter(is_insertable).collect();
        Ok(Search { world, penalties, start, relaxed, insertable })
    }

    /// The moves to an end, or `None` once all that the strategy allows have been tried.
    pub fn run(&mut self, strategy: Strategy, work: u64) -> Result<Option<Vec<Move>>> {
        let (world, last) = (self.world, self.world.budget.spent().saturating_add(work));
        let mut random = fastrand::Rng::with_seed(world.budget.seed());
        let (mut seen, mut arrivals) = (IndexSet::default(), Vec::new());
        let (mut queues, mut nearest, mut held) = (Queues::default(), u32::MAX, 0);
        let mut next = Some((self.start.clone(), Arrival::default()));
        while let Some((position, arrival)) = next {
            let from = arrivals.len();
            arrivals.push(arrival);
            if world.is_end(&position) {
                return Ok(Some(path(&arrivals)));
            }
            for (next, cost, is_aside) in self.options(&position, arrival, strategy)? {
                queues.lead += if cost.length < nearest { BOOST } else { 0 };
                nearest = nearest.min(cost.length);
                let candidate = Candidate { cost, is_aside, from, lot: random.u32(..), next };
                queues.push(candidate, strategy == Strategy::Nearest && !is_aside);
            }
            held += 512
                + world.grounder.fact_count() / 8
                + 32 * position.agenda.size()
                + 96 * position.debts.len();
            world.budget.has_room(held + queues.bytes())?;
            world.budget.spend(self.insertable.len() + position.agenda.size())?;
            if world.budget.spent() > last {
                return Err(Halt::OutOfWork);
            }
            seen.insert(position);
            next = self.unseen(&mut queues, &seen, &arrivals)?;
        }
        Ok(None)
    }

    /// Each move from a position, what it seems to come to, and whether the estimate did without it.
    fn options(
        &mut self,
        position: &Position,
        arrival: Arrival,
        strategy: Strategy,
    ) -> Result<Vec<(Move, Cost, bool)>> {
        let moves = self.world.moves(position, &self.insertable, strategy);
        let priced = |penalty| if strategy == Strategy::Nearest { 0 } else { penalty };
        match moves[..] {
            [] => return Ok(Vec::new()),
            // There is nothing to choose, and the agenda only gets shorter.
            [next @ (Move::Do { place: Some(_), .. } | Move::Pass { .. })]
                if arrival.by.is_some() =>
            {
                let least = priced(arrival.penalty + self.world.penalty(next, self.penalties));
                let penalty = arrival.expected.penalty.max(least);
                return Ok(vec![(next, Cost { penalty, ..arrival.expected }, false)]);
            }
            _ => {}
        }
        let Some(left) = self.relaxed.estimate(self.world, position)? else {
            return Ok(Vec::new());
        };
        let option = |next| {
            let is_aside = !self.relaxed.prefers(self.world, next);
            let extra = if is_aside { self.world.penalty(next, self.penalties) } else { 0 };
            let penalty = priced(arrival.penalty + left.penalty + extra);
            (next, Cost { penalty, ..left }, is_aside)
        };
        Ok(moves.into_iter().map(option).collect())
    }

    /// Makes moves from the queues until one comes to a new position.
    fn unseen(
        &self,
        queues: &mut Queues,
        seen: &IndexSet<Position>,
        arrivals: &[Arrival],
    ) -> Result<Option<(Position, Arrival)>> {
        while let Some(Candidate { cost: expected, from, next, .. }) = queues.pop() {
            self.world.budget.spend(100 + 2 * seen[from].agenda.size())?;
            if let Some((position, _)) = self.world.after(&seen[from], next, 0)?
                && !seen.contains(&position)
            {
                let penalty = arrivals[from].penalty + self.world.penalty(next, self.penalties);
                return Ok(Some((position, Arrival { by: Some((from, next)), penalty, expected })));
            }
        }
        Ok(None)
    }
}

/// The moves to the last arrival.
fn path(arrivals: &[Arrival]) -> Vec<Move> {
    let last = arrivals.last().and_then(|arrival| arrival.by);
    let back = std::iter::successors(last, |&(from, _)| arrivals[from].by);
    let mut path: Vec<_> = back.map(|(_, next)| next).collect();
    path.reverse();
    path
}

/// All candidates, and the preferred ones again, which take turns.
#[derive(Default)]
struct Queues {
    all: BinaryHeap<Reverse<Candidate>>,
    preferred: BinaryHeap<Reverse<Candidate>>,
    /// How many turns the preferred are owed.
    lead: i64,
}

impl Queues {
    fn push(&mut self, candidate: Candidate, is_preferred: bool) {
        self.all.push(Reverse(candidate));
        self.preferred.extend(is_preferred.then_some(Reverse(candidate)));
    }

    fn pop(&mut self) -> Option<Candidate> {
        let is_preferred = self.lead > 0 && !self.preferred.is_empty();
        self.lead = if is_preferred { self.lead - 1 } else { self.lead.max(1) };
        let queue = if is_preferred { &mut self.preferred } else { &mut self.all };
        queue.pop().map(|Reverse(candidate)| candidate)
    }

    /// With the room that they take when they next grow.
    fn bytes(&self) -> usize {
        2 * (self.all.capacity() + self.preferred.capacity()) * size_of::<Candidate>()
    }
}
