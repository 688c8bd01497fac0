//! The part of mediation that lives in the tick: all of a story's state, and no search.

mod foresee;
mod judge;
mod outline;
mod perform;
mod prepare;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::foresee::Foreseen;
pub use self::judge::Ruling;
pub use self::outline::Outline;
use crate::replan::Past;
use crate::{Act, Case, Course, Facts, Rules, Story, Truth};

/// Names a search that has been asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticket(u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// It has no plan that holds, and is waiting for one.
    #[default]
    Planning,
    Playing,
    /// No plan is left. If the facts change, it looks again.
    Stranded,
    Ended,
}

/// What the director wants done.
#[derive(Clone, Debug)]
pub enum Cue {
    /// The step's agent is to perform it.
    Start(Act),
    /// It is to leave off, for this reason.
    Interrupt(Act, &'static str),
    /// A visitor is being waited for; with how many hints there have been.
    Hint(Act, u64),
    /// The visitor has been waited for long enough, and the step counts as done.
    Fallback(Act),
    /// A step or an act has made this so.
    Change(Truth),
    /// Have the case answered within so many ticks, by [`Director::answered`] or [`Director::lost`].
    Ask(Ticket, Case, u64),
    Stranded,
    Ended,
    /// A decision, in plain words.
    Say(String),
}

/// What has been decided since the story began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Visitors' acts that were part of the plan, or harmless to it.
    pub passed: u32,
    pub intervened: u32,
    pub accommodated: u32,
    /// Acts for which no response was ready by the deadline.
    pub defaulted: u32,
    /// Of all those, the ones that were not judged in the tick in which they came.
    pub waited: u32,
    pub fallbacks: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Running {
    act: Act,
    since: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Asked {
    ticket: Ticket,
    /// The exception that it prepares for; none if it is for the present.
    about: Option<Act>,
    /// A step that is taken as done, and is not yet.
    ahead: Option<Act>,
    /// The director's revision when it was asked, and the steps that have been done since.
    revision: u64,
    since: Vec<Act>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Director {
    phase: Phase,
    first: Facts,
    facts: Facts,
    /// The plan that is being played, or that was until it broke.
    course: Option<Course>,
    /// In place of that, after an edit of the story.
    inherited: Option<Past>,
    running: Vec<Running>,
    /// For each exception, a plan that accommodates it, or that there is none.
    prepared: BTreeMap<Act, Option<Course>>,
    foreseen: Vec<Foreseen>,
    asked: Vec<Asked>,
    last_ticket: Ticket,
    /// Searches that have been lost since the last was answered, and when to ask again.
    losses: u32,
    ask_from: u64,
    /// Goes up with each change of the facts or the plan. It has been looked at if it is `surveyed`.
    revision: u64,
    surveyed: Option<u64>,
    /// How often each act has been accommodated, and each failure mode used.
    uses: BTreeMap<Act, u32>,
    /// How often each step has failed.
    failures: BTreeMap<Act, u32>,
    counts: Counts,
    #[serde(skip)]
    cues: Vec<Cue>,
}

impl Director {
    /// A story that begins with these facts.
    pub fn new(facts: Facts) -> Self {
        Director { first: facts.clone(), facts, ..Director::default() }
    }

    /// Whether all its numbers are of something. It may have been read from a file.
    pub fn fits(&self, story: &Story) -> bool {
        let mut courses = (self.course.iter().chain(self.prepared.values().flatten()))
            .chain(self.foreseen.iter().flat_map(|it| &it.response));
        let asked =
            self.asked.iter().flat_map(|it| it.about.iter().chain(&it.ahead).chain(&it.since));
        let mut acts = (self.running.iter().map(|it| &it.act).chain(asked))
            .chain(self.foreseen.iter().flat_map(|it| [&it.step, &it.act]))
            .chain(self.prepared.keys().chain(self.uses.keys()).chain(self.failures.keys()));
        let mut truths = self.first.differences().chain(self.facts.differences());
        courses.all(|it| it.fits(story))
            && acts.all(|&it| story.has_act(it))
            && truths.all(|it| story.has_truth(it))
    }

    /// The same story, after an edit that has given its facts other numbers.
    pub fn renumbered(self, renumber: impl Fn(&Facts) -> Facts) -> Self {
        Director {
            phase: if self.phase == Phase::Ended { Phase::Ended } else { Phase::Planning },
            first: renumber(&self.first),
            facts: renumber(&self.facts),
            inherited: self.course.filter(Course::is_whole).map(|it| it.past()).or(self.inherited),
            last_ticket: self.last_ticket,
            counts: self.counts,
            ..Director::default()
        }
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn first_facts(&self) -> &Facts {
        &self.first
    }

    pub fn course(&self) -> Option<&Course> {
        self.course.as_ref().filter(|_| self.phase == Phase::Playing)
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    pub fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.cues)
    }

    /// Whether it will do nothing until something happens.
    pub fn is_idle(&self) -> bool {
        match self.phase {
            Phase::Ended => true,
            Phase::Stranded => self.surveyed == Some(self.revision),
            Phase::Planning | Phase::Playing => false,
        }
    }

    /// The world says that something is so. What a running step is about to change is not listened
    /// to: someone who is walking between two rooms is in neither.
    pub fn sense(&mut self, truth: Truth, story: &Story) {
        if !self.facts.has(truth) && self.running.iter().all(|it| !story.touches(it.act, truth)) {
            self.facts.set(truth);
            self.revision += 1;
        }
    }

    /// What has been brought about since the cues were last taken.
    pub fn changes(&self) -> impl Iterator<Item = Truth> {
        self.cues
            .iter()
            .filter_map(|cue| if let Cue::Change(truth) = cue { Some(*truth) } else { None })
    }

    /// Does all that is due in a tick. No step starts that needs one of the truths that are
    /// `unseen`: the world has yet to show them, and a law may see to it that it never does.
    pub fn advance(&mut self, tick: u64, unseen: &[Truth], story: &Story, rules: &Rules) {
        if self.phase != Phase::Ended {
            self.watch(story, rules);
            self.keep_time(tick, story, rules);
            self.watch(story, rules);
            self.start_steps(tick, unseen, story, rules);
            self.survey(tick, story, rules);
        }
    }

    /// An act has been done, by whoever.
    fn apply(&mut self, act: Act, story: &Story) {
        for truth in story.effects(act, &self.facts) {
            self.facts.set(truth);
            self.cues.push(Cue::Change(truth));
        }
        self.revision += 1;
    }

    /// It has been done as a step of the plan.
    fn complete(&mut self, act: Act, story: &Story) {
        self.running.retain(|running| running.act != act);
        self.apply(act, story);
        let courses = self.course.iter_mut().chain(self.prepared.values_mut().flatten());
        courses.for_each(|course| course.note(act));
        self.come_to(act);
    }

    fn say(&mut self, words: String) {
        self.cues.push(Cue::Say(words));
    }
}
