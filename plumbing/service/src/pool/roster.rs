//! Who offers what, how busy each is, and so whom to ask. It has no clock and does no I/O.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use dramaturg_bus::Subject;

use super::Room;
use crate::MAX_INSTANCES;

/// Calls that one provider is given at once. The rest wait here, where any replica can get them.
const WINDOW: usize = 32;

/// A provider that has missed so many roll calls is asked only if there is no other, and after so
/// many more it is struck off.
const SUSPECT_AFTER: u32 = 3;
const GONE_AFTER: u32 = 10;

const MAX_SERVICES: usize = 1024;

/// The wait before a second provider is asked: before any answer has been timed, and at least.
const FIRST_PATIENCE: Duration = Duration::from_millis(250);
const LEAST_PATIENCE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Roster {
    services: BTreeMap<String, Providers>,
    turn: u64,
}

#[derive(Default)]
struct Providers {
    all: Vec<Provider>,
    room: Room,
}

struct Provider {
    subject: Subject,
    outstanding: usize,
    last_turn: u64,
    missed: u32,
    /// The mean time of its answers and their mean deviation, smoothed as TCP's are.
    usual: Option<(Duration, Duration)>,
}

pub(super) enum Choice {
    /// With how long to wait before asking another too.
    Ask {
        subject: Subject,
        patience: Duration,
    },
    /// Those who have not been asked have no room.
    Full(Room),
    Nobody,
}

impl Roster {
    pub fn services(&self) -> BTreeSet<String> {
        let offered = self.services.iter().filter(|(_, providers)| !providers.all.is_empty());
        offered.map(|(name, _)| name.clone()).collect()
    }

    pub fn present(&mut self, service: &str, subject: Subject) {
        if self.services.len() >= MAX_SERVICES && !self.services.contains_key(service) {
            return;
        }
        let Providers { all, room } = self.services.entry(service.into()).or_default();
        match all.iter().position(|provider| provider.subject == subject) {
            Some(known) => all[known].missed = 0,
            None if all.len() < MAX_INSTANCES => {
                all.push(Provider {
                    subject,
                    outstanding: 0,
                    last_turn: 0,
                    missed: 0,
                    usual: None,
                });
                (0..WINDOW).for_each(|_| room.notify_one());
            }
            None => {}
        }
    }

    pub fn end_roll_call(&mut self) {
        self.services.retain(|_, Providers { all, .. }| {
            all.iter_mut().for_each(|provider| provider.missed += 1);
            all.retain(|provider| provider.missed <= GONE_AFTER);
            !all.is_empty()
        });
    }

    pub fn strike_off(&mut self, service: &str, subject: &Subject) {
        if let Some(providers) = self.services.get_mut(service) {
            providers.all.retain(|provider| provider.subject != *subject);
        }
    }

    /// Whoever is chosen has one more call outstanding, until [`Roster::finished`].
    pub fn choose(&mut self, service: &str, asked: &[Subject]) -> Choice {
        let Some(Providers { all, room }) = self.services.get_mut(service) else {
            return Choice::Nobody;
        };
        if all.is_empty() {
            return Choice::Nobody;
        }
        // The quickest provider sets the pace, so a slow one does not make itself look usual.
        let timed = all.iter().filter_map(|provider| provider.usual);
        let patience = timed.map(|(mean, deviation)| 2 * mean + 4 * deviation).min();
        let patience = patience.map_or(FIRST_PATIENCE, |patience| patience.max(LEAST_PATIENCE));
        let free =
            all.iter_mut().filter(|it| it.outstanding < WINDOW && !asked.contains(&it.subject));
        let best = free.min_by_key(|it| (it.missed > SUSPECT_AFTER, it.outstanding, it.last_turn));
        let Some(best) = best else { return Choice::Full(room.clone()) };
        self.turn += 1;
        (best.outstanding, best.last_turn) = (best.outstanding + 1, self.turn);
        Choice::Ask { subject: best.subject.clone(), patience }
    }

    /// `took` is the time of an answer, if one came.
    pub fn finished(&mut self, service: &str, subject: &Subject, took: Option<Duration>) {
        let Some(Providers { all, room }) = self.services.get_mut(service) else { return };
        let Some(provider) = all.iter_mut().find(|it| it.subject == *subject) else { return };
        provider.outstanding = provider.outstanding.saturating_sub(1);
        if let Some(took) = took {
            let (mean, deviation) = provider.usual.unwrap_or((took, took / 2));
            let deviation = (3 * deviation + mean.abs_diff(took)) / 4;
            (provider.usual, provider.missed) = (Some(((7 * mean + took) / 8, deviation)), 0);
        }
        room.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roster(names: &[&str]) -> Roster {
        let mut roster = Roster::default();
        names.iter().for_each(|name| roster.present("los", Subject::ROOT.child(name)));
        roster
    }

    fn choose(roster: &mut Roster) -> Option<String> {
        match roster.choose("los", &[]) {
            Choice::Ask { subject, .. } => subject.names().next_back().map(Into::into),
            _ => None,
        }
    }

    #[test]
    fn the_least_busy_is_asked_and_equals_take_turns() {
        let mut roster = roster(&["a", "b"]);
        let mut order = String::new();
        for finishes in ["a", "b", "", "b", "b", ""] {
            order.extend(choose(&mut roster));
            roster.finished("los", &Subject::ROOT.child(finishes), None);
        }
        assert_eq!(order, "ababbb");
    }

    #[test]
    fn a_provider_is_given_no_more_than_its_window() {
        let mut roster = roster(&["a"]);
        assert_eq!(std::iter::from_fn(|| choose(&mut roster)).count(), WINDOW);
        assert!(matches!(roster.choose("los", &[]), Choice::Full(_)));
        assert!(matches!(roster.choose("path", &[]), Choice::Nobody));
    }

    #[test]
    fn one_that_misses_roll_calls_is_passed_over_and_then_struck_off() {
        let mut roster = roster(&["a", "b"]);
        for _ in 0..=SUSPECT_AFTER {
            roster.end_roll_call();
            roster.present("los", Subject::ROOT.child("b"));
        }
        assert_eq!(
            [choose(&mut roster), choose(&mut roster)],
            [Some("b".into()), Some("b".into())]
        );
        (0..=GONE_AFTER).for_each(|_| roster.end_roll_call());
        assert!(roster.services().is_empty());
    }
}
