//! A plan, and how far it has come.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::replan::Past;
use crate::{Act, Facts, Plan, Story, Truth};

/// A causal link: something that must stay so, from when its producer is done until it is used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Link {
    pub truth: Truth,
    /// None if it was so when the plan was made.
    pub(crate) producer: Option<usize>,
    /// None if it is for a method, or for the goal.
    pub(crate) consumer: Option<usize>,
    /// It closes when all these steps are done. The goal's never does.
    pub(crate) until: Option<Vec<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Course {
    done: Vec<bool>,
    plan: Arc<Plan>,
}

impl Course {
    pub(crate) fn new(plan: Plan) -> Self {
        Course { done: vec![false; plan.steps.len()], plan: Arc::new(plan) }
    }

    /// Whether all its numbers agree with each other.
    pub(crate) fn is_whole(&self) -> bool {
        self.done.len() == self.plan.steps.len() && self.plan.is_whole()
    }

    pub(crate) fn fits(&self, story: &Story) -> bool {
        self.is_whole() && self.plan.fits(story)
    }

    /// The plan, and for each of its steps whether that is done.
    pub(crate) fn parts(&self) -> (&Plan, &[bool]) {
        (&self.plan, &self.done)
    }

    /// The steps that are not done, with their places.
    pub fn left(&self) -> impl Iterator<Item = (usize, Act)> {
        self.plan.steps.iter().copied().enumerate().filter(|(step, _)| !self.done[*step])
    }

    /// Those of them that no other is to come before.
    pub(crate) fn due(&self) -> impl Iterator<Item = Act> {
        let is_due = |step: usize| self.plan.after[step].iter().all(|&before| self.done[before]);
        self.left().filter(move |(step, _)| is_due(*step)).map(|(_, act)| act)
    }

    pub(crate) fn is_due(&self, act: Act) -> bool {
        self.due().any(|due| due == act)
    }

    /// Takes note that an act was done. If it was not due, it is only a change of the facts.
    pub(crate) fn note(&mut self, act: Act) {
        let is_due = |step: usize| self.plan.after[step].iter().all(|&before| self.done[before]);
        let step = self.left().find(|&(step, own)| own == act && is_due(step));
        if let Some((step, _)) = step {
            self.done[step] = true;
        }
    }

    /// As it will be when a step is done.
    pub(crate) fn after(&self, step: Act) -> Course {
        let mut after = self.clone();
        after.note(step);
        after
    }

    pub fn open_links(&self) -> impl Iterator<Item = &Link> {
        self.plan.links.iter().filter(|link| {
            link.producer.is_none_or(|step| self.done[step])
                && link
                    .until
                    .as_ref()
                    .is_none_or(|steps| steps.iter().any(|&step| !self.done[step]))
        })
    }

    /// The open links that do not hold.
    pub(crate) fn broken<'a>(&'a self, facts: &'a Facts) -> impl Iterator<Item = &'a Link> {
        self.open_links().filter(|link| !facts.has(link.truth))
    }

    pub(crate) fn holds(&self, facts: &Facts) -> bool {
        self.broken(facts).next().is_none()
    }

    /// The step that a link is for, if it is for one, and whether that step is due.
    pub(crate) fn consumer(&self, link: &Link) -> Option<(Act, bool)> {
        let step = link.consumer?;
        Some((self.plan.steps[step], self.plan.after[step].iter().all(|&before| self.done[before])))
    }

    /// How many of its steps to come the other has not.
    pub(crate) fn novelty(&self, other: &Course) -> usize {
        self.left().filter(|(_, act)| other.left().all(|(_, own)| own != *act)).count()
    }

    pub(crate) fn past(&self) -> Past {
        let since =
            (0..self.done.len()).filter(|&step| self.done[step]).map(|step| self.plan.past + step);
        Past { text: self.plan.text.clone(), done: (0..self.plan.past).chain(since).collect() }
    }

    /// What tells it from other courses, for what is to come.
    pub(crate) fn remainder(&self) -> Vec<Act> {
        self.left().map(|(_, act)| act).collect()
    }

    pub(crate) fn say(&self, link: &Link, story: &Story) -> String {
        let from =
            link.producer.map_or("the start".into(), |step| story.say_act(self.plan.steps[step]));
        let to = match (self.consumer(link), &link.until) {
            (Some((act, _)), _) => story.say_act(act),
            (None, Some(_)) => "the way that a task is to be done".into(),
            (None, None) => "the ending".into(),
        };
        format!("{}, from {from} to {to}", story.say(link.truth))
    }
}
