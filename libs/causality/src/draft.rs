//! The effects of one context event, part of the way through a law, and the edits that laws make.
//! An edit gives none if it cannot be made.

use dramaturg_script::Value;
use dramaturg_script::limits::MAX_SECONDS;

use crate::objects::surprise_of_delay;
use crate::{Cue, Effect, EventId, EventKind, MAX_EFFECTS, Occurrence, Recast, Role, Term};

/// How surprising it is that an effect is there or missing, or out of its turn.
const OF_A_CHANGE: f64 = 0.5;

/// A value, and the role that it is there for.
#[derive(Clone, Copy)]
pub(crate) struct Filled<'a> {
    pub value: &'a Value,
    role: Option<Role>,
}

#[derive(Clone)]
pub(crate) struct Planned<'a> {
    pub event: EventId,
    pub to: Filled<'a>,
    args: Vec<Filled<'a>>,
    after: f64,
    was: Option<u32>,
    /// A law has had a hand in it, and so answers for its precondition.
    pub is_changed: bool,
}

#[derive(Clone)]
pub(crate) struct Draft<'a> {
    pub roles: Vec<&'a Value>,
    /// In the order of their times.
    pub effects: Vec<Planned<'a>>,
    /// The sum for all its edits.
    pub surprise: f64,
    /// It changes turns with the others of which this is so.
    pub is_reordered: bool,
}

impl Occurrence {
    /// What follows from it if no law changes that.
    pub fn ordinary_effects(&self) -> Vec<Effect> {
        Draft::ordinary(self).into_effects(0.0)
    }
}

fn is_meant(only: Option<EventId>, effect: &Planned) -> bool {
    only.is_none_or(|event| event == effect.event)
}

impl<'a> Draft<'a> {
    pub fn ordinary(occurrence: &'a Occurrence) -> Self {
        let roles = occurrence.roles.iter().collect();
        let mut draft = Draft { roles, effects: Vec::new(), surprise: 0.0, is_reordered: false };
        let effects = occurrence.effects.iter().zip(0..);
        let planned = |(cue, at)| draft.planned(cue, &occurrence.given, Some(at));
        draft.effects = effects.filter_map(planned).collect();
        draft.sort();
        draft
    }

    pub fn value(&self, term: Term, given: &'a [Value]) -> &'a Value {
        match term {
            Term::Role(role) => self.roles[role.0 as usize],
            Term::Given(at) => &given[at as usize],
        }
    }

    pub fn seconds(&self, term: Term, given: &'a [Value]) -> Option<f64> {
        self.value(term, given).to_number().filter(|n| (0.0..=MAX_SECONDS).contains(n))
    }

    fn planned(&self, cue: &Cue, given: &'a [Value], was: Option<u32>) -> Option<Planned<'a>> {
        let filled = |&term: &Term| {
            let role = if let Term::Role(role) = term { Some(role) } else { None };
            Filled { value: self.value(term, given), role }
        };
        let after = cue.after.map_or(Some(0.0), |after| self.seconds(after, given))?;
        let (to, args) = (filled(&cue.to), cue.args.iter().map(filled).collect());
        Some(Planned { event: cue.event, to, args, after, was, is_changed: was.is_none() })
    }

    fn sort(&mut self) {
        self.effects.sort_by(|a, b| a.after.total_cmp(&b.after));
    }

    fn edited(mut self, surprise: f64) -> Option<Self> {
        self.surprise += surprise;
        self.sort();
        (self.effects.len() <= MAX_EFFECTS && self.last() <= MAX_SECONDS).then_some(self)
    }

    fn last(&self) -> f64 {
        self.effects.last().map_or(0.0, |effect| effect.after)
    }

    pub fn recast(&mut self, Recast { role, only, .. }: Recast, value: &'a Value, surprise: f64) {
        for effect in self.effects.iter_mut().filter(|effect| is_meant(only, effect)) {
            for filled in effect.args.iter_mut().chain([&mut effect.to]) {
                if filled.role == Some(role) {
                    (filled.value, effect.is_changed) = (value, true);
                }
            }
        }
        self.roles[role.0 as usize] = value;
        self.surprise += surprise;
    }

    pub fn add(mut self, cue: &Cue, given: &'a [Value]) -> Option<Self> {
        let effect = self.planned(cue, given, None)?;
        let surprise = (OF_A_CHANGE + surprise_of_delay(effect.after)) / 2.0;
        self.effects.push(effect);
        self.edited(surprise)
    }

    pub fn delete(mut self, only: Option<EventId>) -> Option<Self> {
        self.effects.retain(|effect| !is_meant(only, effect));
        self.edited(OF_A_CHANGE)
    }

    pub fn delay(mut self, seconds: f64, only: Option<EventId>) -> Option<Self> {
        for effect in self.effects.iter_mut().filter(|effect| is_meant(only, effect)) {
            effect.after += seconds;
        }
        self.edited(surprise_of_delay(seconds))
    }

    pub fn reorder(mut self, events: &[EventId]) -> Option<Self> {
        let rank = |effect: &Planned| events.iter().position(|&event| event == effect.event);
        let mut named: Vec<_> =
            self.effects.iter().filter(|it| rank(it).is_some()).cloned().collect();
        named.sort_by_key(rank);
        for (turn, effect) in self.effects.iter_mut().filter(|it| rank(it).is_some()).zip(named) {
            *turn = Planned { after: turn.after, is_changed: true, ..effect };
        }
        self.is_reordered |= events.is_empty();
        self.edited(OF_A_CHANGE)
    }

    pub fn reverse(mut self) -> Option<Self> {
        let span = self.last() + self.effects.first().map_or(0.0, |effect| effect.after);
        self.effects.reverse();
        for effect in &mut self.effects {
            (effect.after, effect.is_changed) = (span - effect.after, true);
        }
        self.edited(OF_A_CHANGE)
    }

    pub fn undo(mut self, pause: f64, kinds: &[EventKind]) -> Option<Self> {
        let opposite = |effect: &Planned| kinds[effect.event.0 as usize].opposite;
        let turn = self.effects.iter().rfind(|effect| opposite(effect).is_some())?.after;
        let undone = self.effects.iter().rev().filter_map(|effect| {
            let (event, after) = (opposite(effect)?, turn + pause + (turn - effect.after));
            Some(Planned { event, after, was: None, is_changed: true, ..effect.clone() })
        });
        self.effects.extend(undone.collect::<Vec<_>>());
        self.edited(OF_A_CHANGE)
    }

    /// Those that are for nothing with a name are left out.
    pub fn into_effects(self, delay: f64) -> Vec<Effect> {
        let effect = |Planned { event, to, args, after, was, .. }: Planned| {
            let Value::Text(to) = to.value.clone() else { return None };
            let args = args.iter().map(|arg| arg.value.clone()).collect();
            Some(Effect { event, to, args, after: (after + delay).min(MAX_SECONDS), was })
        };
        self.effects.into_iter().filter_map(effect).collect()
    }
}
