//! A story as it stands, in words, for people to look at.

use dramaturg_planning::verify::read_plan;
use dramaturg_plot::Words;
use serde::Serialize;

use super::{Counts, Director, Phase};
use crate::{Course, Link, Rules, Story};

#[derive(Debug, Serialize)]
pub struct Outline {
    phase: Phase,
    /// The steps that were done under earlier plans.
    past: Vec<String>,
    steps: Vec<Step>,
    links: Vec<CausalLink>,
    /// Visitors' acts that would break the plan, each with whether another plan allows for it.
    prepared: Vec<(String, bool)>,
    counts: Counts,
}

#[derive(Debug, Serialize)]
struct Step {
    name: String,
    /// It is left to a visitor.
    visitor: bool,
    progress: Progress,
    /// The places of the steps that come first.
    after: Vec<usize>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Progress {
    Done,
    Current,
    Later,
}

#[derive(Debug, Serialize)]
struct CausalLink {
    fact: String,
    /// With none, the fact was so when the plan was made.
    from: Option<usize>,
    /// With none, the ending needs it. One that a method needs leads to that method's first step.
    to: Option<usize>,
    /// It is being watched.
    open: bool,
    holds: bool,
}

impl Director {
    /// If the plan has broken and there is no other yet, this is of the broken one.
    pub fn outline(&self, story: &Story, rules: &Rules) -> Outline {
        let prepared =
            self.prepared.iter().map(|(&act, plan)| (story.say_act(act), plan.is_some()));
        let course = self.course.as_ref();
        Outline {
            phase: self.phase,
            past: course.map(|course| past(course, story)).unwrap_or_default(),
            steps: course.map(|course| self.steps(course, story, rules)).unwrap_or_default(),
            links: course.map(|course| self.links(course, story)).unwrap_or_default(),
            prepared: prepared.collect(),
            counts: self.counts,
        }
    }

    fn steps(&self, course: &Course, story: &Story, rules: &Rules) -> Vec<Step> {
        let (plan, done) = course.parts();
        let steps = plan.steps.iter().zip(&plan.after).zip(done);
        let step = |((&act, after), &is_done): ((_, &Vec<usize>), _)| Step {
            name: story.say_act(act),
            visitor: rules.role(story, act).step.is_none(),
            progress: match is_done {
                true => Progress::Done,
                false if self.is_running(act) && after.iter().all(|&it| done[it]) => {
                    Progress::Current
                }
                false => Progress::Later,
            },
            after: after.clone(),
        };
        steps.map(step).collect()
    }

    fn links(&self, course: &Course, story: &Story) -> Vec<CausalLink> {
        let open: std::collections::BTreeSet<&Link> = course.open_links().collect();
        let link = |link: &Link| {
            let to = match &link.until {
                Some(until) => Some(link.consumer.or(until.iter().copied().min())?),
                None => None,
            };
            Some(CausalLink {
                fact: story.say(link.truth),
                from: link.producer,
                to,
                open: open.contains(link),
                holds: self.facts.has(link.truth),
            })
        };
        course.parts().0.links.iter().filter_map(link).collect()
    }
}

fn past(course: &Course, story: &Story) -> Vec<String> {
    let plan = course.parts().0;
    let steps = read_plan(story.model(), &plan.text).map(|read| read.steps).unwrap_or_default();
    steps.iter().take(plan.past).map(|step| Words(story.model()).step(step)).collect()
}
