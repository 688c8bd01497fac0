//! Starting steps, ending them, and the sentinels that watch them.

use super::{Cue, Director, Phase, Running};
use crate::{Act, Course, Facts, Link, Policy, Rules, Story, Truth};

/// A step that has failed this often is planned round.
pub(super) const TRIES: u32 = 2;

impl Director {
    /// The first open link of a course that would not hold. Once a step has started, only its
    /// persistent preconditions matter, and those that it is using up.
    pub(super) fn threat<'a>(
        &self,
        course: &'a Course,
        facts: &'a Facts,
        story: &Story,
        rules: &Rules,
    ) -> Option<&'a Link> {
        course.broken(facts).find(|link| match course.consumer(link) {
            Some((act, true)) if self.is_running(act) => matters(act, link, story, rules),
            _ => true,
        })
    }

    pub fn is_running(&self, act: Act) -> bool {
        self.running.iter().any(|running| running.act == act)
    }

    /// The sentinels: stops each step whose link is broken, and gives the plan up if any is.
    pub(super) fn watch(&mut self, story: &Story, rules: &Rules) {
        let Some(course) = self.course.clone() else { return };
        for link in course.broken(&self.facts.clone()) {
            if let Some((act, true)) = course.consumer(link)
                && matters(act, link, story, rules)
            {
                self.interrupt(act, "a precondition has ceased to hold", story, rules);
            }
        }
        if self.phase != Phase::Playing {
            return;
        }
        if let Some(link) = self.threat(&course, &self.facts, story, rules) {
            let words = format!("the link {} is broken", course.say(link, story));
            self.say(words);
            self.give_up(story, rules);
        } else if course.left().next().is_none() {
            self.phase = Phase::Ended;
            (self.prepared, self.foreseen, self.asked) = Default::default();
            self.say("the story has ended".into());
            self.cues.push(Cue::Ended);
        }
    }

    /// Goes over to a prepared plan that holds, or else waits for a new one.
    fn give_up(&mut self, story: &Story, rules: &Rules) {
        self.phase = Phase::Planning;
        self.revision += 1;
        let mut ready = self.prepared.values().flatten();
        let ready = ready.find(|course| {
            self.holds(course, &self.facts, story, rules) && self.avoids_failures(course)
        });
        match (rules.policy, ready.cloned()) {
            (Policy::Off, _) => self.strand(story, rules),
            (_, Some(course)) => self.adopt(course, story, rules),
            (_, None) => {}
        }
    }

    pub(super) fn holds(
        &self,
        course: &Course,
        facts: &Facts,
        story: &Story,
        rules: &Rules,
    ) -> bool {
        self.threat(course, facts, story, rules).is_none()
    }

    fn avoids_failures(&self, course: &Course) -> bool {
        course.left().all(|(_, act)| self.failures.get(&act).is_none_or(|&count| count < TRIES))
    }

    pub(super) fn adopt(&mut self, course: Course, story: &Story, rules: &Rules) {
        let dropped: Vec<_> =
            self.running.iter().map(|it| it.act).filter(|&act| !course.is_due(act)).collect();
        dropped
            .into_iter()
            .for_each(|act| self.interrupt(act, "the plan has changed", story, rules));
        let is_new = |act: &Act| {
            self.course.as_ref().is_none_or(|old| old.left().all(|(_, own)| own != *act))
        };
        let new: Vec<_> =
            course.remainder().into_iter().filter(is_new).map(|act| story.say_act(act)).collect();
        let steps = course.left().count();
        self.say(match (&self.course, new.is_empty()) {
            (None, _) => format!("the plan has {steps} steps: {}", new.join(" ")),
            (_, true) => format!("the new plan has {steps} steps to go, none of them new"),
            (_, false) => format!(
                "the new plan has {steps} steps to go, of which these are new: {}",
                new.join(" ")
            ),
        });
        // If it has a step that kept failing, there is no other way, and that is tried afresh.
        self.failures
            .retain(|act, count| *count < TRIES || course.left().all(|(_, own)| own != *act));
        self.prepared.retain(|_, response| response.is_some());
        self.foreseen.retain(|it| it.response.is_some());
        (self.course, self.inherited, self.phase) = (Some(course), None, Phase::Playing);
        self.revision += 1;
    }

    pub(super) fn strand(&mut self, story: &Story, rules: &Rules) {
        if std::mem::replace(&mut self.phase, Phase::Stranded) != Phase::Stranded {
            while let Some(running) = self.running.first() {
                self.interrupt(running.act, "the story is stranded", story, rules);
            }
            self.say("no plan is left, so the story is stranded".into());
            self.cues.push(Cue::Stranded);
        }
    }

    fn interrupt(&mut self, act: Act, why: &'static str, story: &Story, rules: &Rules) {
        if self.is_running(act) {
            self.running.retain(|running| running.act != act);
            self.revision += 1;
            if rules.role(story, act).step.is_some() {
                self.say(format!("{} is interrupted: {why}", story.say_act(act)));
                self.cues.push(Cue::Interrupt(act, why));
            }
        }
    }

    /// An agent says that its step is done, or has failed. False if it has none.
    pub fn finish(&mut self, agent: &str, is_done: bool, story: &Story, rules: &Rules) -> bool {
        let is_its =
            |act: Act| rules.agent(act) == Some(agent) && rules.role(story, act).step.is_some();
        let Some(act) = self.running.iter().map(|running| running.act).find(|&act| is_its(act))
        else {
            return false;
        };
        if is_done {
            self.complete(act, story);
        } else {
            self.running.retain(|running| running.act != act);
            self.fail(act, story, rules);
        }
        true
    }

    /// An agent has forgotten the step that it was to say the end of, which is no failure.
    pub fn start_again(&mut self, agent: &str, story: &Story, rules: &Rules) {
        let is_its = |running: &mut Running| {
            let step = rules.role(story, running.act).step.as_ref();
            rules.agent(running.act) == Some(agent) && step.is_some_and(|step| !step.is_timed)
        };
        let forgotten = self.running.extract_if(.., is_its).next();
        if let Some(Running { act, .. }) = forgotten {
            self.revision += 1;
            self.say(format!(
                "{} starts again, since {agent} has forgotten it",
                story.say_act(act)
            ));
        }
    }

    fn fail(&mut self, act: Act, story: &Story, rules: &Rules) {
        let count = self.failures.entry(act).or_default();
        *count += 1;
        let is_last = *count >= TRIES;
        let next = if is_last { "another way is looked for" } else { "it is tried again" };
        self.say(format!("{} has failed, and {next}", story.say_act(act)));
        if is_last && self.phase == Phase::Playing {
            self.give_up(story, rules);
        }
    }

    pub(super) fn keep_time(&mut self, tick: u64, story: &Story, rules: &Rules) {
        for Running { act, since } in self.running.clone() {
            let (role, elapsed) = (rules.role(story, act), tick.saturating_sub(since));
            match (&role.step, role.visit.as_ref().and_then(|visit| visit.fallback)) {
                _ if !self.is_running(act) => {}
                (Some(step), _) if elapsed < step.time => {}
                (Some(step), _) if step.is_timed => self.complete(act, story),
                (Some(_), _) => {
                    self.interrupt(act, "its time is up", story, rules);
                    self.fail(act, story, rules);
                }
                (None, Some(fallback)) if elapsed >= fallback.after => {
                    self.counts.fallbacks += 1;
                    self.say(format!(
                        "no visitor has done {}, so its fallback does",
                        story.say_act(act)
                    ));
                    self.cues.push(Cue::Fallback(act));
                    self.complete(act, story);
                }
                (None, Some(fallback)) => {
                    let due =
                        fallback.hint_every.filter(|every| elapsed > 0 && elapsed % every == 0);
                    self.cues.extend(due.map(|every| Cue::Hint(act, elapsed / every)));
                }
                // An edit has taken its role away.
                (None, None) => self.running.retain(|running| running.act != act),
            }
        }
    }

    /// Starts each step that is due, and whose agent is free.
    pub(super) fn start_steps(
        &mut self,
        tick: u64,
        unseen: &[Truth],
        story: &Story,
        rules: &Rules,
    ) {
        let performer = |act| rules.agent(act).filter(|_| rules.role(story, act).step.is_some());
        let Some(course) = self.course() else { return };
        let waits = |act: Act| {
            let mut links = course.open_links().filter(|link| unseen.contains(&link.truth));
            !unseen.is_empty() && links.any(|link| course.consumer(link) == Some((act, true)))
        };
        let due: Vec<_> = course.due().filter(|&act| !waits(act)).collect();
        for act in due {
            let is_busy = self.running.iter().any(|running| {
                running.act == act
                    || performer(act).is_some() && performer(running.act) == performer(act)
            });
            if !is_busy && story.allows(act, &self.facts) {
                self.running.push(Running { act, since: tick });
                self.revision += 1;
                self.cues.extend(performer(act).map(|_| Cue::Start(act)));
            }
        }
    }
}

fn matters(act: Act, link: &Link, story: &Story, rules: &Rules) -> bool {
    let predicate = story.meaning(link.truth).0.predicate;
    let step = rules.role(story, act).step.as_ref();
    story.touches(act, link.truth) || step.is_none_or(|step| step.persistent.contains(&predicate))
}
