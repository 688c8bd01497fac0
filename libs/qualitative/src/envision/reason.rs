//! What follows from one qualitative state: whether it can be, what is active and what changes.

use super::part::{Actor, Need, Part, State};
use super::range::Range;
use crate::island::{EQUAL, Side};
use crate::term::{Binary, Term};

/// Rounds in which bounds, or paces on the edge, are passed along.
const ROUNDS: usize = 3;

/// A state, with what it says of each cell.
pub(super) struct Reasoning<'a> {
    part: &'a Part<'a>,
    state: &'a State,
    values: Vec<Range>,
}

impl<'a> Reasoning<'a> {
    /// With whether the state is free of contradiction.
    pub fn of(part: &'a Part<'a>, state: &'a State) -> (Self, bool) {
        let mut values = vec![Range::ANY; part.names.len()];
        for (&cell, &is_on) in part.switches.iter().zip(&state.switches) {
            values[cell as usize] = Range::of(f64::from(is_on));
        }
        let mut reasoning = Reasoning { part, state, values };
        let is_sound = reasoning.narrow().is_some() && reasoning.is_ordered();
        (reasoning, is_sound)
    }

    /// Bounds each quantity by those that it is compared with, and by its relations.
    fn narrow(&mut self) -> Option<()> {
        let island = self.part.island;
        for _ in 0..ROUNDS {
            for (comparison, &side) in self.part.comparisons.iter().zip(&self.state.sides) {
                let [a, b] = &comparison.terms;
                for (term, other, side) in [(a, b, side), (b, a, side.opposite())] {
                    let bound = self.value(term).and(self.value(other).beside(side))?;
                    if let Term::Slot(cell) = term {
                        self.values[*cell as usize] = bound;
                    }
                }
            }
            for cell in island.direct..island.changing {
                self.values[cell] = self.values[cell].and(self.derived(cell, &[]).0)?;
            }
        }
        Some(())
    }

    /// Whether no chain of comparisons makes a quantity greater than itself.
    fn is_ordered(&self) -> bool {
        let terms: Vec<&Term> = self.part.comparisons.iter().flat_map(|it| &it.terms).collect();
        let nodes: Vec<usize> =
            terms.iter().map(|term| terms.iter().take_while(|it| *it != term).count()).collect();
        let mut heights = vec![0; terms.len()];
        (0..=terms.len()).any(|_| {
            let before = heights.clone();
            for (pair, &side) in nodes.chunks(2).zip(&self.state.sides) {
                for (upper, lower, side) in
                    [(pair[0], pair[1], side), (pair[1], pair[0], side.opposite())]
                {
                    if side != Side::Below {
                        heights[upper] = heights[upper].max(heights[lower] + side as i32);
                    }
                }
            }
            heights == before
        })
    }

    fn value(&self, term: &Term) -> Range {
        self.trend(term, &[]).0
    }

    /// A term's value, and how fast it changes when the cells change at these rates.
    fn trend(&self, term: &Term, rates: &[Range]) -> (Range, Range) {
        match term {
            Term::Number(n) => (Range::of(*n), Range::ZERO),
            Term::Slot(cell) => {
                (self.values[*cell as usize], *rates.get(*cell as usize).unwrap_or(&Range::ZERO))
            }
            Term::Unary(op, a) => {
                let (a, rate) = self.trend(a, rates);
                let (value, slope) = Range::unary(*op, a);
                (value, slope * rate)
            }
            Term::Binary(op, sides) => {
                let [(a, rate_a), (b, rate_b)] = sides.each_ref().map(|it| self.trend(it, rates));
                let (mut value, [along_a, along_b]) = Range::binary(*op, a, b);
                if *op == Binary::Subtract
                    && let Some((at, way)) = self.part.find(&sides[0], &sides[1])
                {
                    let side = self.state.sides[at];
                    let known =
                        Range::ZERO.beside(if way == Side::Above { side } else { side.opposite() });
                    value = value.and(known).unwrap_or(value);
                }
                (value, along_a * rate_a + along_b * rate_b)
            }
        }
    }

    fn derived(&self, cell: usize, rates: &[Range]) -> (Range, Range) {
        let island = self.part.island;
        let (mut value, mut rate) = (Range::of(island.cells[cell].quantity.first), Range::ZERO);
        let holds = |need: &Need| match self.state.sides[need.comparison] {
            Side::At => need.allows_equal,
            side => side == need.side,
        };
        for derivation in island.derivations_of(cell as u32) {
            let actor = &self.part.actors[derivation.member as usize];
            if let Some(relation) = actor.relations.get(derivation.relation as usize)
                && self.allows(actor)
                && actor.needs.iter().all(holds)
            {
                let own = self.trend(&relation.term, rates);
                (value, rate) = if relation.adds { (value + own.0, rate + own.1) } else { own };
            }
        }
        (value, rate)
    }

    fn allows(&self, actor: &Actor) -> bool {
        actor.preconditions.iter().all(|term| self.value(term) != Range::ZERO)
    }

    /// How fast each changing cell does, when the actors run at these paces.
    pub fn rates(&self, paces: impl IntoIterator<Item = Range>) -> Vec<Range> {
        let mut rates = vec![Range::ZERO; self.part.island.direct];
        for (actor, pace) in self.part.actors.iter().zip(paces).filter(|it| it.1 != Range::ZERO) {
            for influence in &actor.influences {
                if let Some(rate) = rates.get_mut(influence.slot as usize) {
                    *rate = *rate + pace * self.value(&influence.term);
                }
            }
        }
        self.with_indirect(rates)
    }

    /// The direct cells' rates, followed by those that the others then have.
    pub fn with_indirect(&self, mut rates: Vec<Range>) -> Vec<Range> {
        let island = self.part.island;
        rates.truncate(island.direct);
        (island.direct..island.changing).for_each(|cell| rates.push(self.derived(cell, &rates).1));
        rates
    }

    fn own_rates(&self, actor: usize) -> Vec<Range> {
        self.rates((0..=actor).map(|it| Range::of(f64::from(it == actor))))
    }

    /// How fast a comparison goes towards one side.
    pub fn drift(&self, comparison: usize, towards: Side, rates: &[Range]) -> Range {
        let [a, b] =
            self.part.comparisons[comparison].terms.each_ref().map(|it| self.trend(it, rates).1);
        if towards == Side::Above { a - b } else { b - a }
    }

    /// Each actor's pace, were the comparisons on these sides.
    pub fn paces(&self, sides: &[Side]) -> Vec<Range> {
        let (mut paces, mut on_edge) = (vec![Range::ZERO; self.part.actors.len()], Vec::new());
        let is_at = |need: &Need| sides[need.comparison] == Side::At;
        let may_hold =
            |need: &Need| sides[need.comparison] == need.side || is_at(need) && !need.is_gentle;
        for (at, actor) in self.part.actors.iter().enumerate() {
            if actor.is_listed && self.allows(actor) && actor.needs.iter().all(may_hold) {
                if actor.needs.iter().any(is_at) {
                    on_edge.push(at)
                } else {
                    paces[at] = Range::ONE
                }
            }
        }
        for _ in 0..ROUNDS {
            for &at in &on_edge {
                if paces[at] == Range::ZERO {
                    let edges = self.part.actors[at].needs.iter().filter(|need| is_at(need));
                    paces[at] = edges
                        .fold(Range::ONE, |pace, need| pace * self.pace_on_edge(at, need, &paces));
                }
            }
        }
        paces
    }

    fn pace_on_edge(&self, actor: usize, need: &Need, paces: &[Range]) -> Range {
        // Those that share the edge can only take up the drift that there is without them.
        let shares_edge = |it: &Actor| it.needs.iter().any(|it| it.comparison == need.comparison);
        let others = self.part.actors.iter().zip(paces);
        let others =
            self.rates(others.map(|(it, &pace)| if shares_edge(it) { Range::ZERO } else { pace }));
        let [drift, own] =
            [others, self.own_rates(actor)].map(|it| self.drift(need.comparison, need.side, &it));
        let runs = |drift: f64| drift > 0.0 || need.allows_equal && own.low >= 0.0 && drift >= 0.0;
        let least = if own.low < 0.0 { EQUAL } else { 1.0 };
        Range { low: if runs(drift.low) { least } else { 0.0 }, high: f64::from(runs(drift.high)) }
    }

    /// How fast a comparison that is at the edge would go on, once it had left it for a side.
    pub fn drift_beyond(&self, comparison: usize, side: Side) -> Range {
        let mut sides = self.state.sides.clone();
        sides[comparison] = side;
        let paces = self.paces(&sides);
        let is_stopped = self.part.actors.iter().enumerate().any(|(at, actor)| {
            actor.is_instant
                && paces[at].low > 0.0
                && actor.needs.iter().any(|need| need.comparison == comparison)
                && self.drift(comparison, side, &self.own_rates(at)).side() == Some(Side::Below)
        });
        if is_stopped { -Range::ONE } else { self.drift(comparison, side, &self.rates(paces)) }
    }
}
