//! Putting quantities exactly on the limit points that they have come to, or are kept at, so that a
//! script finds a glass at its capacity and not a hair over it.

use super::rates::{OFF_THE_EDGE, Sparse};
use super::{EQUAL, Gap, Island, Member, Mode, Side, Test};
use crate::model::{Role, Rule};

/// What one landing passes on can need another, and so on down a cascade.
const MAX_ROUNDS: usize = 8;

/// An indirect quantity is no nearer than this share of itself to where it is put.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

impl Island {
    /// `arrived` has the members and conditions that have just come to the edge, and `start` the
    /// direct quantities as the step began.
    pub(super) fn land(&mut self, arrived: &[(usize, usize)], start: &[f64], rules: &[Rule]) {
        let mut is_stale = false;
        for &place in arrived {
            self.put_on_edge(place, start, &mut is_stale, rules);
        }
        for _ in 0..MAX_ROUNDS {
            let mut has_moved = false;
            for at in 0..self.members.len() {
                let Member { rule, tests, mode: Mode::Edge, .. } = self.members[at] else {
                    continue;
                };
                for (number, condition) in rules[rule as usize].conditions.iter().enumerate() {
                    let (member, test) = (&self.members[at], &self.tests[tests as usize + number]);
                    if !condition.is_gentle
                        && test.side == Side::At
                        && has_strayed(member, test, Gap::of(condition, &self.frame(member)))
                    {
                        has_moved |= self.put_on_edge((at, number), start, &mut is_stale, rules);
                    }
                }
            }
            if !has_moved {
                break;
            }
        }
    }

    /// Says whether anything moved. `is_stale` is whether something has since the indirect
    /// quantities were worked out.
    fn put_on_edge(
        &mut self,
        (at, number): (usize, usize),
        start: &[f64],
        is_stale: &mut bool,
        rules: &[Rule],
    ) -> bool {
        let rule = &rules[self.members[at].rule as usize];
        let (condition, mut is_indirect) = (&rule.conditions[number], false);
        for term in [&condition.greater, &condition.lesser] {
            term.for_each_slot(&mut |slot| {
                let cell = self.frame(&self.members[at]).cells[slot as usize] as usize;
                is_indirect |= matches!(self.cells[cell].quantity.role, Role::Indirect { .. });
            });
        }
        if is_indirect && std::mem::take(is_stale) {
            self.derive(rules);
        }
        let (member, mut slopes) = (&self.members[at], Sparse::new());
        let gap = Gap::of(condition, &self.frame(member));
        if gap.side(if is_indirect { ROUNDING } else { 0.0 }) == Side::At {
            return false;
        }
        self.gradient(member, condition, rules, &mut slopes);
        // Running the process a little more or less keeps whatever it conserves.
        let mut way: Sparse = self.pushes(member, rule).collect();
        if effect_of(&way, &slopes) >= 0.0 {
            way.clone_from(&slopes);
            way.retain(|&(cell, _)| self.values[cell as usize] != start[cell as usize]);
        }
        let effect = effect_of(&way, &slopes);
        if effect.is_normal() {
            way.iter()
                .for_each(|&(cell, push)| self.values[cell as usize] -= gap.by * (push / effect));
            *is_stale = true;
        }
        effect.is_normal()
    }
}

/// How much a gap with these slopes grows when cells move this way.
fn effect_of(way: &Sparse, slopes: &Sparse) -> f64 {
    let slope = |cell| slopes.iter().find(|it| it.0 == cell).map_or(0.0, |it| it.1);
    way.iter().map(|&(cell, push)| push * slope(cell)).sum()
}

/// Whether a condition that began a step on the edge is off it only through the step's error.
fn has_strayed(member: &Member, test: &Test, gap: Gap) -> bool {
    let is_near = |tolerance| gap.side(tolerance) == Side::At;
    match test.drift {
        _ if gap.by == 0.0 => false,
        _ if member.is_balanced => true,
        0.0 => is_near(if 0.0 < member.pace && member.pace < 1.0 { OFF_THE_EDGE } else { EQUAL }),
        // It is leaving, but has been put on the other side.
        drift => drift * gap.by < 0.0 && is_near(OFF_THE_EDGE),
    }
}
