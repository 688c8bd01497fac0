//! Ruling on a visitor's act, before it has any effect.

use super::{Director, Phase};
use crate::{Act, Course, Policy, Rules, Story};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// It happens.
    Allow,
    /// This failure mode happens in its place.
    Substitute(Act),
    /// Its preconditions do not hold, so nothing happens.
    Ignore,
}

enum Response {
    Accommodate(Course),
    Intervene(Act),
    /// It happens, and a plan is looked for afterwards.
    Endure,
}

impl Director {
    /// None if no response is ready; then ask again in later ticks, with `has_waited`, and at the
    /// deadline with `is_late`.
    pub fn judge(
        &mut self,
        act: Act,
        (has_waited, is_late): (bool, bool),
        story: &Story,
        rules: &Rules,
    ) -> Option<Ruling> {
        let is_real = rules.role(story, act).visit.as_ref().is_some_and(|visit| visit.is_real);
        let name = story.say_act(act);
        if !story.allows(act, &self.facts) && !is_real {
            self.say(format!("{name} cannot be done now, so nothing happens"));
            return Some(Ruling::Ignore);
        }
        self.watch(story, rules);
        let after = story.after(act, &self.facts);
        let danger = match (self.phase, self.course()) {
            (_, Some(course)) if course.is_due(act) && story.allows(act, &self.facts) => {
                self.say(format!("{name} is part of the plan"));
                self.take_over(act, story, rules);
                return Some(self.passed(has_waited));
            }
            (_, Some(course)) => {
                let link = self.threat(course, &after, story, rules);
                link.map(|link| format!("threatens the link {}", course.say(link, story)))
            }
            (Phase::Planning, None) => Some("comes while there is no plan".into()),
            _ => None,
        };
        let Some(danger) = danger else {
            self.say(format!("{name} is harmless"));
            self.apply(act, story);
            return Some(self.passed(has_waited));
        };
        let ready = self.response(act, story, rules).map(Option::<&Course>::cloned);
        let (response, why) = match ready {
            _ if rules.policy == Policy::Off => (Response::Endure, "mediation is off"),
            plan if is_real => (
                plan.flatten().map_or(Response::Endure, Response::Accommodate),
                "it cannot be stopped",
            ),
            Some(plan) if self.phase == Phase::Playing => self.choose(act, plan, story, rules),
            _ if is_late => {
                self.counts.defaulted += 1;
                let failure = self.failure(act, story, rules).map(Response::Intervene);
                (failure.unwrap_or(Response::Endure), "no response was ready in time")
            }
            _ => {
                if self.phase == Phase::Playing {
                    self.ask(Some(act), story, rules);
                }
                return None;
            }
        };
        self.counts.waited += u32::from(has_waited);
        Some(self.respond(act, response, format!("{name} {danger}; {why}, so"), story, rules))
    }

    fn passed(&mut self, has_waited: bool) -> Ruling {
        self.counts.passed += 1;
        self.counts.waited += u32::from(has_waited);
        Ruling::Allow
    }

    /// A visitor has done a step, perhaps the very one that a character was at.
    fn take_over(&mut self, act: Act, story: &Story, rules: &Rules) {
        if self.is_running(act) && rules.role(story, act).step.is_some() {
            self.cues.push(super::Cue::Interrupt(act, "a visitor has done it"));
        }
        self.complete(act, story);
    }

    /// The failure mode that has been used least, of those that threaten nothing.
    fn failure(&self, act: Act, story: &Story, rules: &Rules) -> Option<Act> {
        let is_safe = |&failure: &Act| {
            let is_harmless = match self.course() {
                Some(course) => {
                    self.holds(course, &story.after(failure, &self.facts), story, rules)
                }
                None => story.changes_nothing(failure, &self.facts),
            };
            is_harmless && story.allows(failure, &self.facts)
        };
        rules.failures(story, act).filter(is_safe).min_by_key(|&failure| self.used(failure))
    }

    fn used(&self, act: Act) -> u32 {
        self.uses.get(&act).copied().unwrap_or(0)
    }

    fn choose(
        &self,
        act: Act,
        plan: Option<Course>,
        story: &Story,
        rules: &Rules,
    ) -> (Response, &'static str) {
        use Response::*;
        let (plan, failure) = match (plan, self.failure(act, story, rules)) {
            (None, None) => return (Endure, "no plan allows for it and no failure mode is safe"),
            (None, Some(failure)) => return (Intervene(failure), "no plan allows for it"),
            (Some(plan), None) => return (Accommodate(plan), "no failure mode is safe"),
            (Some(plan), Some(failure)) => (plan, failure),
        };
        let is_good = self.course().is_some_and(|course| plan.novelty(course) <= rules.detour);
        match rules.policy {
            _ if self.used(act) >= rules.repeats => {
                (Intervene(failure), "it has been accommodated often enough")
            }
            Policy::Accommodate => (Accommodate(plan), "there is a plan"),
            Policy::Balanced if is_good => (Accommodate(plan), "there is a good plan"),
            _ if self.used(failure) >= rules.repeats => {
                (Accommodate(plan), "its failure modes are worn out")
            }
            Policy::Balanced => {
                (Intervene(failure), "the plan that allows for it is a long way round")
            }
            _ => (Intervene(failure), "the policy is to intervene"),
        }
    }

    fn respond(
        &mut self,
        act: Act,
        response: Response,
        words: String,
        story: &Story,
        rules: &Rules,
    ) -> Ruling {
        let done = if let Response::Intervene(failure) = response { failure } else { act };
        *self.uses.entry(done).or_default() += 1;
        self.apply(done, story);
        if done != act {
            self.counts.intervened += 1;
            self.say(format!("{words} it fails as {}", story.say_act(done)));
            return Ruling::Substitute(done);
        }
        self.counts.accommodated += 1;
        self.say(format!("{words} it is let happen"));
        if let Response::Accommodate(course) = response {
            self.adopt(course, story, rules);
        }
        self.watch(story, rules);
        Ruling::Allow
    }
}
