//! Limit analysis: finding the moment in a step at which a condition first changes.

use super::step::Stages;
use super::{EQUAL, Gap, Island, Scratch};
use crate::model::Rule;

/// A limit point has been found when the gap is this share of its scale.
const FOUND: f64 = 1e-13;

/// Trials to find one. Halving alone exhausts a number's digits in fewer.
const MAX_TRIALS: usize = 80;

/// A condition whose crossing is looked out for.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    member: usize,
    condition: usize,
    /// Its margin at the step's start and end: how far it is from crossing, as a share of its scale.
    start: f64,
    end: f64,
}

impl Island {
    /// Takes the island back from a step's end to the first limit point in it, if there is one, and
    /// gives the share of the step that stands.
    pub(super) fn stop_at_limit(&mut self, rules: &[Rule], scratch: &mut Scratch) -> f64 {
        let Scratch { stages, watched, .. } = scratch;
        watched.clear();
        for (at, member) in self.members.iter().enumerate() {
            let tests = &self.tests[member.tests as usize..];
            for (condition, test) in
                tests[..rules[member.rule as usize].conditions.len()].iter().enumerate()
            {
                if test.is_watched {
                    let start = test.side.sign() * test.gap.by / test.gap.scale;
                    let watch = Watch { member: at, condition, start, end: 0.0 };
                    watched.push(Watch { end: self.margin(&watch, rules), ..watch });
                }
            }
        }
        let mut share = 1.0;
        if !watched.is_empty() {
            share = self.first_turn(watched, stages, rules);
            self.go_to(share, stages, rules);
            let interrupts = |it: &Watch| rules[self.members[it.member].rule as usize].interrupts();
            let has_crossed = |it: &&Watch| {
                interrupts(it)
                    && if share == 1.0 { it.end } else { self.margin(it, rules) } < -EQUAL
            };
            let crossed: Vec<Watch> = watched.iter().filter(has_crossed).copied().collect();
            if !crossed.is_empty() {
                share = self.first_crossing(&crossed, share, stages, rules);
            }
        }
        let arrived = watched.iter().filter(|watch| {
            let margin = if share == 1.0 { watch.end } else { self.margin(watch, rules) };
            margin.abs() <= EQUAL && margin < watch.start
        });
        let arrived: Vec<_> = arrived.map(|it| (it.member, it.condition)).collect();
        self.land(&arrived, &stages.start, rules);
        share
    }

    fn go_to(&mut self, share: f64, stages: &Stages, rules: &[Rule]) {
        stages.at(share, &mut self.values);
        self.derive(rules);
    }

    #[inline]
    fn margin(&self, watch: &Watch, rules: &[Rule]) -> f64 {
        let member = &self.members[watch.member];
        let condition = &rules[member.rule as usize].conditions[watch.condition];
        let test = &self.tests[member.tests as usize + watch.condition];
        test.side.sign() * Gap::of(condition, &self.frame(member)).by / test.gap.scale
    }

    /// A quantity can go over a limit and come back within a step, as a thrown ball does. This is
    /// the first share of the step at which one is at the far point of such a trip, or else 1.
    fn first_turn(&mut self, watched: &[Watch], stages: &Stages, rules: &[Rule]) -> f64 {
        self.go_to(0.5, stages, rules);
        let turn = |watch: &Watch| {
            // The parabola through the step's start, middle and end.
            let bend = 2.0 * (watch.start - 2.0 * self.margin(watch, rules) + watch.end);
            let slope = watch.end - watch.start - bend;
            let share = -slope / (2.0 * bend);
            let furthest = watch.start + slope * share / 2.0;
            let is_suspect = match watch.start > EQUAL {
                true => watch.end >= -EQUAL && furthest < watch.start.min(watch.end) / 2.0,
                false => watch.end <= EQUAL && furthest > EQUAL,
            };
            (is_suspect && 0.0 < share && share < 1.0).then_some((share, *watch))
        };
        let mut turns: Vec<(f64, Watch)> = watched.iter().filter_map(turn).collect();
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        let real = turns.into_iter().find(|(share, watch)| {
            self.go_to(*share, stages, rules);
            let margin = self.margin(watch, rules);
            if watch.start > EQUAL { margin <= EQUAL } else { margin > EQUAL }
        });
        real.map_or(1.0, |(share, _)| share)
    }

    /// The Illinois method, on the least margin of those that have crossed by `end`, where the island is.
    fn first_crossing(
        &mut self,
        crossed: &[Watch],
        end: f64,
        stages: &Stages,
        rules: &[Rule],
    ) -> f64 {
        let least = |island: &Island| {
            crossed.iter().map(|it| island.margin(it, rules)).fold(f64::INFINITY, f64::min)
        };
        let at_start = crossed.iter().map(|watch| watch.start).fold(f64::INFINITY, f64::min);
        let (mut before, mut after, mut was_before) = ((0.0, at_start), (end, least(self)), None);
        for _ in 0..MAX_TRIALS {
            // One that began on the edge has a false root there.
            let is_clear = before.1 > FOUND;
            let part = if is_clear { before.1 / (before.1 - after.1) } else { 0.5 };
            let share = before.0 + part * (after.0 - before.0);
            self.go_to(share, stages, rules);
            let margin = least(self);
            if margin.abs() <= FOUND && is_clear {
                return share;
            }
            let is_before = margin > 0.0;
            let (moved, kept) =
                if is_before { (&mut before, &mut after) } else { (&mut after, &mut before) };
            *moved = (share, margin);
            if was_before.replace(is_before) == Some(is_before) {
                kept.1 /= 2.0;
            }
        }
        self.go_to(after.0, stages, rules);
        after.0
    }
}
