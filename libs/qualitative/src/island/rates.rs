//! Influence resolution: how fast each direct quantity changes.
//!
//! A process whose condition is on the edge, and which works against that condition, would start
//! and stop without end. It runs instead at the share of its pace that keeps the condition there
//! (Filippov's sliding motion): an empty basin drains as fast as the tap drips.

use std::ops::Range;

use super::{Gap, Island, Member, Mode, Side};
use crate::model::{Condition, Rule};

/// Influences that cancel to within this share of their sizes cancel exactly.
pub(super) const CANCELLED: f64 = 1e-11;

/// Within a step, a condition has left the edge when its sides differ by this share.
pub(super) const OFF_THE_EDGE: f64 = 1e-5;

/// Rounds in which processes on the edge adjust to each other. Each settles one more link of a
/// cascade of them, at the least.
const MAX_ROUNDS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heed {
    All,
    /// Only the flows that are strong enough to be announced.
    Announced,
    /// Only the instances that were running when the island was settled.
    Running,
}

/// A number for each of some cells.
pub(super) type Sparse = Vec<(u32, f64)>;

#[derive(Clone, Default)]
pub(super) struct Flows {
    pub rates: Vec<f64>,
    /// The sum of the sizes of the influences on each cell.
    pub gross: Vec<f64>,
    contenders: Vec<Contender>,
    edges: Vec<Edge>,
    /// The contenders' influences at full pace.
    pushes: Sparse,
    /// The edges' gradients.
    slopes: Sparse,
}

/// An instance with conditions on the edge.
#[derive(Clone)]
struct Contender {
    member: usize,
    pushes: Range<usize>,
    edges: Range<usize>,
}

#[derive(Clone)]
struct Edge {
    test: usize,
    allows_equal: bool,
    slopes: Range<usize>,
    /// How fast the instance itself, at full pace, makes the gap grow.
    own: f64,
}

fn unless_cancelled(sum: f64, gross: f64) -> f64 {
    if sum.abs() <= CANCELLED * gross && gross.is_finite() { 0.0 } else { sum }
}

impl Edge {
    /// How fast the gap grows, less `pace` of what the instance does to it.
    fn drift(&self, pace: f64, flows: &Flows) -> f64 {
        let (mut sum, mut gross) = (-pace * self.own, 0.0);
        for &(cell, slope) in &flows.slopes[self.slopes.clone()] {
            sum += slope * flows.rates[cell as usize];
            gross += slope.abs() * flows.gross[cell as usize];
        }
        unless_cancelled(sum, gross)
    }

    /// The pace that it allows, given how fast the gap grows without the instance.
    fn allows(&self, drift: f64) -> f64 {
        match self.own {
            own if own < 0.0 => (drift / -own).clamp(0.0, 1.0),
            own => f64::from(drift > 0.0 || self.allows_equal && drift + own >= 0.0),
        }
    }
}

impl Island {
    /// Sets each instance's pace, and the rates in `flows`.
    pub(super) fn resolve(&mut self, rules: &[Rule], heed: Heed, flows: &mut Flows) {
        for sums in [&mut flows.rates, &mut flows.gross] {
            sums.clear();
            sums.resize(self.direct, 0.0);
        }
        flows.contenders.clear();
        flows.edges.clear();
        flows.pushes.clear();
        flows.slopes.clear();
        let count = if heed == Heed::Running { self.running.len() } else { self.members.len() };
        for at in 0..count {
            let at = if heed == Heed::Running { self.running[at] as usize } else { at };
            let member = &self.members[at];
            let is_left_out =
                member.mode == Mode::Off || heed == Heed::Announced && self.is_faint(member, rules);
            let rule = &rules[member.rule as usize];
            self.members[at].pace =
                if is_left_out { 0.0 } else { self.contribute(at, rule, rules, flows) };
        }
        if !flows.contenders.is_empty() {
            self.share_out(flows);
        }
        for (rate, gross) in flows.rates.iter_mut().zip(&flows.gross) {
            *rate = unless_cancelled(*rate, *gross);
        }
    }

    /// Adds an instance's influences and gives its pace, unless that has to be shared out.
    #[inline]
    fn contribute(&self, at: usize, rule: &Rule, rules: &[Rule], flows: &mut Flows) -> f64 {
        let member = &self.members[at];
        let frame = self.frame(member);
        let has_faded = |it: &Condition| it.greater.value(&frame) <= it.lesser.value(&frame);
        if rule.conditions.iter().any(|it| it.is_gentle && has_faded(it)) {
            return 0.0;
        }
        if member.mode == Mode::Edge && !member.is_balanced {
            self.contend(at, rules, flows);
            return 0.0;
        }
        let pace = if member.is_balanced { member.hold } else { 1.0 };
        for (cell, push) in self.pushes(member, rule) {
            flows.rates[cell as usize] += pace * push;
            flows.gross[cell as usize] += pace * push.abs();
        }
        pace
    }

    /// An instance's influences at full pace, but for those on defaults.
    #[inline]
    pub(super) fn pushes(&self, member: &Member, rule: &Rule) -> impl Iterator<Item = (u32, f64)> {
        let frame = self.frame(member);
        rule.influences.iter().filter_map(move |influence| {
            let cell = frame.cells[influence.slot as usize];
            ((cell as usize) < self.direct).then(|| (cell, influence.term.value(&frame)))
        })
    }

    fn contend(&self, at: usize, rules: &[Rule], flows: &mut Flows) {
        let member = &self.members[at];
        let (frame, rule) = (self.frame(member), &rules[member.rule as usize]);
        let (first_push, first_edge) = (flows.pushes.len(), flows.edges.len());
        flows.pushes.extend(self.pushes(member, rule));
        for (condition, test) in rule.conditions.iter().zip(member.tests as usize..) {
            if condition.is_gentle || self.tests[test].side != Side::At {
                continue;
            }
            match Gap::of(condition, &frame).side(OFF_THE_EDGE) {
                Side::Below => return,
                Side::Above => continue,
                Side::At => {}
            }
            let first = flows.slopes.len();
            self.gradient(member, condition, rules, &mut flows.slopes);
            let (mut own, mut gross) = (0.0, 0.0);
            for &(cell, slope) in &flows.slopes[first..] {
                for (_, push) in flows.pushes[first_push..].iter().filter(|it| it.0 == cell) {
                    (own, gross) = (own + slope * push, gross + (slope * push).abs());
                }
            }
            let (slopes, own) = (first..flows.slopes.len(), unless_cancelled(own, gross));
            flows.edges.push(Edge { test, allows_equal: condition.allows_equal, slopes, own });
        }
        let (pushes, edges) = (first_push..flows.pushes.len(), first_edge..flows.edges.len());
        flows.contenders.push(Contender { member: at, pushes, edges });
    }

    /// Gives each contender in turn the pace that its edges allow, until none changes.
    fn share_out(&mut self, flows: &mut Flows) {
        for _ in 0..MAX_ROUNDS {
            let mut has_changed = false;
            for contender in &flows.contenders {
                let pace = &mut self.members[contender.member].pace;
                let edges = flows.edges[contender.edges.clone()].iter();
                let allowed = edges.map(|it| it.allows(it.drift(*pace, flows))).fold(1.0, f64::min);
                let more = allowed - *pace;
                if more.abs() > allowed * CANCELLED / 10.0 {
                    for &(cell, push) in &flows.pushes[contender.pushes.clone()] {
                        flows.rates[cell as usize] += more * push;
                        flows.gross[cell as usize] += (more * push).abs();
                        has_changed = true;
                    }
                    *pace = allowed;
                }
            }
            if !has_changed {
                break;
            }
        }
        flows.edges.iter().for_each(|edge| self.tests[edge.test].drift = edge.drift(0.0, flows));
    }

    /// Appends how fast a condition's gap grows with each direct quantity.
    pub(super) fn gradient(
        &self,
        member: &Member,
        condition: &Condition,
        rules: &[Rule],
        slopes: &mut Sparse,
    ) {
        let first = slopes.len();
        let add = |slopes: &mut Sparse, cell: u32, slope: f64| {
            if (cell as usize) < self.changing {
                match slopes[first..].binary_search_by_key(&cell, |it| it.0) {
                    Ok(at) => slopes[first + at].1 += slope,
                    Err(at) => slopes.insert(first + at, (cell, slope)),
                }
            }
        };
        for (term, sign) in [(&condition.greater, 1.0), (&condition.lesser, -1.0)] {
            term.slopes(&self.frame(member), sign, &mut |cell, slope| add(slopes, cell, slope));
        }
        // An indirect quantity depends only on cells before it, so the last is always complete.
        while let Some(&(cell, mut scale)) =
            slopes[first..].last().filter(|it| it.0 as usize >= self.direct)
        {
            slopes.pop();
            for derivation in self.derivations_of(cell).rev() {
                let member = &self.members[derivation.member as usize];
                let relation = &rules[member.rule as usize].relations[derivation.relation as usize];
                let (frame, share) = (self.frame(member), scale * member.hold);
                relation.term.slopes(&frame, share, &mut |cell, slope| add(slopes, cell, slope));
                scale -= if relation.adds { 0.0 } else { share };
            }
        }
    }
}
