//! Which instances are active, and what the relations give.

use super::rates::{Flows, Heed};
use super::{APART, Change, EQUAL, Gap, Island, Member, Mode, Side};
use crate::model::{Kind, Rule};
use crate::term::Frame;

/// A quantity that would take longer than the inverse of this, in seconds, to change by its own
/// size is at rest.
const SLOWEST: f64 = 1e-12;

/// The rules, and which of them are enabled.
#[derive(Clone, Copy)]
pub(crate) struct Laws<'a> {
    pub rules: &'a [Rule],
    pub enabled: &'a [bool],
}

impl Laws<'_> {
    #[inline]
    fn allow(self, member: &Member, frame: &Frame) -> bool {
        let preconditions = &self.rules[member.rule as usize].preconditions;
        self.enabled[member.rule as usize] && preconditions.iter().all(|it| it.value(frame) != 0.0)
    }
}

impl Island {
    /// Works out the indirect quantities. `hold` gives each instance's, from those before them.
    #[inline]
    fn derive_by(&mut self, rules: &[Rule], hold: impl Fn(&Island, usize) -> f64) {
        self.values[self.direct..self.changing].copy_from_slice(&self.firsts);
        for at in 0..self.derivations.len() {
            let derivation = self.derivations[at];
            let (cell, member) = (derivation.cell as usize, derivation.member as usize);
            let hold = hold(self, member);
            self.members[member].hold = hold;
            if hold > 0.0 {
                let member = &self.members[member];
                let relation = &rules[member.rule as usize].relations[derivation.relation as usize];
                let value = hold * relation.term.value(&self.frame(member));
                let kept = if relation.adds { 1.0 } else { 1.0 - hold };
                self.values[cell] = kept * self.values[cell] + value;
            }
        }
    }

    /// With the same instances active as when it was settled.
    pub(super) fn derive(&mut self, rules: &[Rule]) {
        self.derive_by(rules, |island, member| island.members[member].hold);
    }

    pub(crate) fn derive_afresh(&mut self, laws: Laws) {
        self.derive_but_for(laws, &[]);
    }

    /// The instances in `forced`, which is sorted, have those holds whatever their conditions say.
    fn derive_but_for(&mut self, laws: Laws, forced: &[(usize, f64)]) {
        self.derive_by(laws.rules, |island, at| {
            if let Ok(found) = forced.binary_search_by_key(&at, |it| it.0) {
                return forced[found].1;
            }
            let member = &island.members[at];
            let (frame, rule) = (island.frame(member), &laws.rules[member.rule as usize]);
            let holds = rule.conditions.iter().all(|it| match Gap::of(it, &frame).side(EQUAL) {
                Side::At => it.allows_equal,
                side => side == Side::Above,
            });
            f64::from(holds && laws.allow(member, &frame))
        });
    }

    pub(super) fn settle(&mut self, laws: Laws, flows: &mut Flows) {
        self.members.iter_mut().for_each(|member| member.is_balanced = false);
        self.classify(laws, &[], flows);
        self.settle_holds(laws, flows);
        self.leave_edges(laws.rules);
        self.rates.clone_from(&flows.rates);
        let can_act = |member: &Member| match member.mode {
            Mode::Off => false,
            Mode::On => !laws.rules[member.rule as usize].influences.is_empty(),
            Mode::Edge => true,
        };
        self.running.clear();
        self.running.extend((0..).zip(&self.members).filter(|it| can_act(it.1)).map(|it| it.0));
        // Flows that are too faint to be announced keep nothing else going.
        if self.members.iter().any(|it| it.pace > 0.0 && self.is_faint(it, laws.rules)) {
            self.resolve(laws.rules, Heed::Announced, flows);
        }
        let is_still = |(rate, value): (&f64, &f64)| rate.abs() <= SLOWEST * value.abs().max(EQUAL);
        self.is_at_rest = flows.rates.iter().zip(&self.values).all(is_still);
        self.is_settled = true;
    }

    /// Whether it has all but faded out, or has not yet clearly begun.
    pub(super) fn is_faint(&self, member: &Member, rules: &[Rule]) -> bool {
        let tolerance = if member.announced == Some(Side::Above) { EQUAL } else { APART };
        let conditions = rules[member.rule as usize].conditions.iter();
        let mut tests = conditions.zip(&self.tests[member.tests as usize..]);
        tests.any(|(it, test)| it.is_gentle && test.gap.side(tolerance) != Side::Above)
    }

    fn classify(&mut self, laws: Laws, forced: &[(usize, f64)], flows: &mut Flows) {
        self.derive_but_for(laws, forced);
        for member in &mut self.members {
            let rule = &laws.rules[member.rule as usize];
            let frame = Frame { values: &self.values, cells: &self.slots[member.slots as usize..] };
            member.mode = if laws.allow(member, &frame) { Mode::On } else { Mode::Off };
            for (condition, test) in
                rule.conditions.iter().zip(&mut self.tests[member.tests as usize..])
            {
                // While one condition fails, the others need no watching.
                test.is_watched = false;
                if member.mode == Mode::Off {
                    continue;
                }
                test.gap = Gap::of(condition, &frame);
                (test.side, test.drift) = (test.gap.side(EQUAL), 0.0);
                if !condition.is_gentle {
                    test.is_watched = test.side != Side::At;
                    match test.side {
                        Side::Below => member.mode = Mode::Off,
                        Side::At => member.mode = Mode::Edge,
                        Side::Above => {}
                    }
                }
            }
        }
        self.resolve(laws.rules, Heed::All, flows);
    }

    /// On the edge, relations hold if the condition is about to. If they would then undo it, as a
    /// thermostat's do, they hold by just as much as keeps it there.
    fn settle_holds(&mut self, laws: Laws, flows: &mut Flows) {
        let is_at_odds = |member: &Member| {
            member.mode == Mode::Edge
                && (member.pace > 0.0) != (member.hold > 0.0)
                && !laws.rules[member.rule as usize].relations.is_empty()
        };
        let at_odds = self.members.iter().enumerate().filter(|(_, member)| is_at_odds(member));
        let mut forced: Vec<_> = at_odds.map(|(at, member)| (at, 1.0 - member.hold)).collect();
        if forced.is_empty() {
            return;
        }
        let before = self.tests.clone();
        self.classify(laws, &forced, flows);
        for (at, hold) in &mut forced {
            let member = &mut self.members[*at];
            let tests = laws.rules[member.rule as usize].conditions.len();
            let drifts = (member.tests as usize..).take(tests);
            let mut drifts = drifts.map(|test| (before[test].drift, self.tests[test].drift));
            if let Some((old, new)) = drifts.find(|(old, new)| old * new < 0.0) {
                let share = old / (old - new);
                (*hold, member.is_balanced) = (if *hold > 0.0 { share } else { 1.0 - share }, true);
            }
        }
        self.classify(laws, &forced, flows);
    }

    /// A condition whose sides are parting is taken to be on the side that it is going to.
    fn leave_edges(&mut self, rules: &[Rule]) {
        for member in self.members.iter_mut().filter(|it| it.mode == Mode::Edge && !it.is_balanced)
        {
            member.mode = Mode::On;
            let conditions = rules[member.rule as usize].conditions.iter();
            for (condition, test) in conditions.zip(&mut self.tests[member.tests as usize..]) {
                if condition.is_gentle || test.side != Side::At {
                    continue;
                }
                test.side = Side::of(test.drift, 0.0);
                test.is_watched = test.side != Side::At;
                match (test.side, member.mode) {
                    (Side::Below, _) => member.mode = Mode::Off,
                    (Side::At, Mode::On) => member.mode = Mode::Edge,
                    _ => {}
                }
            }
        }
    }

    /// Notes what has changed in a step from `start` to `end`, now that it is settled again, and
    /// says whether a landmark asks for a pause.
    pub(super) fn announce(
        &mut self,
        rules: &[Rule],
        (start, end): (f64, f64),
        changes: &mut Vec<Change>,
    ) -> bool {
        let mut pauses = false;
        for member in &mut self.members {
            let (kind, from, mut time) = (&rules[member.rule as usize].kind, member.announced, end);
            let to = if let Kind::Landmark { pauses: asks, .. } = kind {
                let gap = self.tests[member.tests as usize].gap;
                let to = gap.side(if from == Some(Side::At) { APART } else { EQUAL });
                let last = std::mem::replace(&mut member.last_gap, gap.by);
                if last * gap.by < 0.0 {
                    time = start + (end - start) * last / (last - gap.by);
                }
                pauses |= *asks && from.is_some_and(|from| from != to && from != Side::At);
                Some(to)
            } else {
                (member.pace > 0.0).then_some(Side::Above)
            };
            if to != from {
                member.announced = to;
                changes.push(Change { time, id: member.id, from, to: to.unwrap_or(Side::Below) });
            }
        }
        pauses
    }
}
