//! Asking for the plans that are needed, or that the next exception would need.

use super::foresee::Foreseen;
use super::perform::TRIES;
use super::{Asked, Cue, Director, Phase, Ticket};
use crate::replan::Past;
use crate::{Act, Case, Course, Facts, Plan, Policy, Rules, Story};

/// Searches that may be under way at once, and responses that are kept ready.
const MAX_ASKED: usize = 32;
pub(super) const MAX_PREPARED: usize = 64;

/// Each loss in a row gives the next search as long again, up to so many times.
const MOST_PATIENCE: u32 = 8;

impl Director {
    pub(super) fn survey(&mut self, tick: u64, story: &Story, rules: &Rules) {
        if self.surveyed == Some(self.revision) || tick < self.ask_from {
            return;
        }
        self.surveyed = Some(self.revision);
        match self.phase {
            Phase::Ended => {}
            _ if rules.policy == Policy::Off && self.course.is_some() => {}
            Phase::Planning | Phase::Stranded => self.ask(None, story, rules),
            Phase::Playing => {
                let exceptions: Vec<_> = self.exceptions(story, rules).take(MAX_PREPARED).collect();
                if self.prepared.len() >= MAX_PREPARED {
                    self.prepared.retain(|act, _| exceptions.contains(act));
                }
                for act in exceptions {
                    if self.response(act, story, rules).is_none() && self.can_ask() {
                        self.ask(Some(act), story, rules);
                    }
                }
                self.foresee(story, rules);
            }
        }
    }

    /// The acts that a visitor could take now, and that would threaten a link.
    pub fn exceptions<'a>(
        &'a self,
        story: &'a Story,
        rules: &'a Rules,
    ) -> impl Iterator<Item = Act> + 'a {
        rules.visits(story).filter(move |&act| {
            self.course().is_some_and(|course| {
                story.allows(act, &self.facts)
                    && !course.is_due(act)
                    && !self.holds(course, &story.after(act, &self.facts), story, rules)
            })
        })
    }

    /// If one is ready: a plan that would hold after the act, or that there is none.
    pub(super) fn response(
        &self,
        act: Act,
        story: &Story,
        rules: &Rules,
    ) -> Option<Option<&Course>> {
        let after = story.after(act, &self.facts);
        match self.prepared.get(&act)? {
            Some(course) => self.holds(course, &after, story, rules).then_some(Some(course)),
            None => Some(None),
        }
    }

    pub(super) fn can_ask(&self) -> bool {
        self.asked.len() < MAX_ASKED
    }

    pub(super) fn ask(&mut self, about: Option<Act>, story: &Story, rules: &Rules) {
        let now = about.map_or_else(|| self.facts.clone(), |act| story.after(act, &self.facts));
        let past = self.course.as_ref().map(Course::past).or_else(|| self.inherited.clone());
        self.ask_with((about, None), now, past, story, rules);
    }

    pub(super) fn ask_with(
        &mut self,
        (about, ahead): (Option<Act>, Option<Act>),
        now: Facts,
        past: Option<Past>,
        story: &Story,
        rules: &Rules,
    ) {
        if self.asked.iter().any(|asked| (asked.about, asked.ahead) == (about, ahead)) {
            return;
        }
        self.last_ticket.0 += 1;
        let (ticket, revision) = (self.last_ticket, self.revision);
        self.asked.push(Asked { ticket, about, ahead, revision, since: Vec::new() });
        let failed = self.failures.iter().filter(|(_, count)| **count >= TRIES);
        let (first, avoided) = (self.first.clone(), failed.map(|(act, _)| *act).collect());
        let case = Case { numbering: story.numbering(), first, now, past, avoided };
        let patience = rules.patience * u64::from(MOST_PATIENCE.min(self.losses + 1));
        self.cues.push(Cue::Ask(ticket, case, patience));
    }

    fn take_asked(&mut self, ticket: Ticket) -> Option<Asked> {
        let at = self.asked.iter().position(|asked| asked.ticket == ticket)?;
        self.surveyed = None;
        Some(self.asked.remove(at))
    }

    /// No answer has come. It is asked for again, but not before `tick`.
    pub fn lost(&mut self, ticket: Ticket, tick: u64) {
        if self.take_asked(ticket).is_some() {
            (self.losses, self.ask_from) = (self.losses + 1, tick);
        }
    }

    pub fn answered(&mut self, ticket: Ticket, plan: Option<Plan>, story: &Story, rules: &Rules) {
        let Some(Asked { about, ahead, revision, since, .. }) = self.take_asked(ticket) else {
            return;
        };
        self.losses = 0;
        let mut course = plan.filter(|plan| plan.fits(story)).map(Course::new);
        course.iter_mut().for_each(|course| since.iter().for_each(|&act| course.note(act)));
        let is_wanted = matches!(self.phase, Phase::Planning | Phase::Stranded);
        match (about, course) {
            (Some(act), response) if let Some(step) = ahead => {
                self.keep_foreseen(Foreseen { step, act, response });
            }
            (_, Some(course)) if is_wanted && self.holds(&course, &self.facts, story, rules) => {
                self.adopt(course, story, rules);
            }
            (Some(act), course) => _ = self.prepared.insert(act, course),
            (None, None) if is_wanted && revision == self.revision => {
                self.strand(story, rules);
                self.surveyed = Some(self.revision);
            }
            // It is of a moment that has passed.
            (None, _) => {}
        }
    }
}
