//! The one search that mediation needs: a plan from where a story stands.

use dramaturg_planning::model::{ActionId, Condition, Model, Term, VariableId};
use dramaturg_planning::verify::read_plan;
use dramaturg_planning::{Options, Solution};
use dramaturg_plot::{
    Budget, Consumer, Course, Halt, Happening, Narrative, Plot, Premise, Structure,
};
use serde::{Deserialize, Serialize};

use crate::{Act, Facts, Link, Story, StoryError, Truth};

/// About half a second. What is not found by then counts as not there, on every machine alike.
const WORK: u64 = 50_000_000;
const MEMORY: usize = 512 << 20;

/// A snapshot holds a plan for each exception that is possible next.
const MAX_STEPS: usize = 1_000;

/// Where a story stands, or would stand after a visitor's act.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub(crate) numbering: u64,
    /// When the story began, and now.
    pub(crate) first: Facts,
    pub(crate) now: Facts,
    pub(crate) past: Option<Past>,
    /// Steps that keep failing, which a plan does without if it can.
    pub(crate) avoided: Vec<Act>,
}

/// A plan's text, and the numbers in it of the steps that are done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Past {
    pub text: String,
    pub done: Vec<usize>,
}

/// The steps that are to come, which are named by their places in `steps`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Plan {
    /// All of it in the competition's format, which starts with so many steps that are past.
    pub(crate) text: String,
    pub(crate) past: usize,
    /// In an order in which they can be done.
    pub(crate) steps: Vec<Act>,
    /// For each step, those that must be done first.
    pub(crate) after: Vec<Vec<usize>>,
    pub(crate) links: Vec<Link>,
}

impl Case {
    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("a case has no map")
    }
}

impl Plan {
    /// Reads what [`Story::replan_text`] gives.
    pub fn from_text(text: &str) -> serde_json::Result<Option<Plan>> {
        serde_json::from_str(text)
    }

    /// Whether all its numbers are of something. It may have come from anywhere on the bus.
    pub(crate) fn fits(&self, story: &Story) -> bool {
        self.is_whole()
            && self.steps.iter().all(|&act| story.has_act(act))
            && self.links.iter().all(|link| story.has_truth(link.truth))
    }

    /// The same, for the numbers of its own steps.
    pub(crate) fn is_whole(&self) -> bool {
        let count = self.steps.len();
        let is_sound = |link: &Link| {
            let mut steps =
                link.producer.iter().chain(&link.consumer).chain(link.until.iter().flatten());
            steps.all(|&step| step < count)
        };
        self.past <= self.text.len()
            && self.after.len() == count
            && self.after.iter().enumerate().all(|(step, after)| after.iter().all(|&it| it < step))
            && self.links.iter().all(is_sound)
    }
}

impl Story {
    /// [`Story::replan`], for a case and a plan as they travel.
    pub fn replan_text(&self, case: &str, stop: &dyn Fn() -> bool) -> Result<String, StoryError> {
        let plan =
            self.replan(&serde_json::from_str(case).map_err(|_| StoryError::Foreign)?, stop)?;
        Ok(serde_json::to_string(&plan).expect("a plan has no map"))
    }

    /// The plan that departs least from the case's, if there is one. Steps that are done stay done.
    pub fn replan(&self, case: &Case, stop: &dyn Fn() -> bool) -> Result<Option<Plan>, StoryError> {
        let mut truths = case.first.differences().chain(case.now.differences());
        if case.numbering != self.numbering()
            || truths.any(|truth| !self.has_truth(truth))
            || case.avoided.iter().any(|&act| !self.has_act(act))
        {
            return Err(StoryError::Foreign);
        }
        let mut found = self.search(case, &case.avoided, stop);
        if found.is_err() && !case.avoided.is_empty() {
            found = self.search(case, &[], stop);
        }
        match found {
            Err(Halt::Stopped) => Err(StoryError::Abandoned),
            found => Ok(found.ok()),
        }
    }

    fn search(&self, case: &Case, avoided: &[Act], stop: &dyn Fn() -> bool) -> Result<Plan, Halt> {
        let budget = Budget::new(Options { seed: 0, work: WORK, memory: MEMORY }, stop);
        let from = |first| Premise {
            model: self.model_for(first, avoided),
            narrative: Narrative::default(),
        };
        let mut premise = from(&case.first);
        // Only a repair can add steps to what the methods give. So if things have changed while the
        // first plan was awaited, that plan is made as it would have been, and then repaired.
        let old = match &case.past {
            Some(past) => {
                read_plan(&self.model, &past.text).ok().map(|plan| (plan, &past.done[..]))
            }
            None if case.first.differences().eq(case.now.differences()) => None,
            None => premise.plot(&budget).ok().map(|plot| (plot.solution, &[][..])),
        };
        let plot = match old {
            Some((plan, done)) => premise.repair(&self.course(plan, done, case), &budget)?,
            // After an edit of the domain, the old plan may be none of its.
            None => {
                premise = from(&case.now);
                premise.plot(&budget)?
            }
        };
        if plot.solution.steps.len() > MAX_STEPS {
            return Err(Halt::OutOfMemory);
        }
        let structure = premise.structure(&plot, &budget)?;
        Ok(self.plan(&plot, structure))
    }

    /// The model that starts from `first`, in which only the steps that a plan may have can be taken.
    fn model_for(&self, first: &Facts, avoided: &[Act]) -> Model {
        let mut model = self.model.clone();
        for (fact, holds) in first.differences().map(|truth| self.meaning(truth)) {
            model.init.retain(|other| other != fact);
            model.init.extend(holds.then(|| fact.clone()));
        }
        for (number, action) in model.actions.iter_mut().enumerate() {
            let steps = avoided.iter().map(|&act| self.step(act));
            let others = steps.filter(|step| step.action == ActionId::new(number)).map(|step| {
                let same = step.arguments.iter().enumerate().map(|(at, &object)| {
                    Condition::Equal(Term::Variable(VariableId::new(at)), Term::Object(object))
                });
                Condition::Not(Box::new(Condition::And(same.collect())))
            });
            action.precondition = match self.brief.planned.contains(&(number as u32)) {
                true => Condition::And(
                    others.chain([std::mem::take(&mut action.precondition)]).collect(),
                ),
                false => Condition::Or(Vec::new()),
            };
        }
        model
    }

    /// The steps that are done, and then whatever else it takes to come to the present.
    fn course(&self, plan: Solution, done: &[usize], case: &Case) -> Course {
        let (mut facts, mut history) = (case.first.clone(), Vec::new());
        for step in done.iter().filter_map(|&number| plan.steps.get(number)) {
            facts =
                self.ground.number(step).map_or(facts.clone(), |act| self.after(Act(act), &facts));
            history.push(Happening::Step(step.clone()));
        }
        let changed = self.truths().filter(|&truth| facts.has(truth) != case.now.has(truth));
        let changes = changed.map(|truth| {
            let (fact, holds) = self.meaning(truth);
            (fact.clone(), holds == case.now.has(truth))
        });
        history.push(Happening::Change(changes.collect()));
        Course { plan, history }
    }

    fn plan(&self, plot: &Plot, structure: Structure) -> Plan {
        let place = |step: usize| step.checked_sub(plot.done);
        let number = |step| Act(self.ground.number(step).expect("a plan's steps can be taken"));
        let steps: Vec<_> = plot.solution.steps[plot.done..].iter().map(number).collect();
        let mut after = vec![Vec::new(); steps.len()];
        for ordering in &structure.orderings {
            if let Some((before, later)) = place(ordering.before).zip(place(ordering.after)) {
                after[later].push(before);
            }
        }
        let link = |link: &dramaturg_plot::Link| {
            let (consumer, until) = match link.consumer {
                Consumer::Step(step) | Consumer::Effect(step) | Consumer::Motive(step) => {
                    (place(step), Some(Vec::from_iter(place(step))))
                }
                Consumer::Goal => (None, None),
                other => {
                    let moment = structure.moments.get(&other).into_iter().flatten();
                    (None, Some(moment.filter_map(|&step| place(step)).collect()))
                }
            };
            // What can never change needs no watching.
            let truth = Truth(self.ground.literal(&link.fact, link.holds)?);
            Some(Link { truth, producer: link.producer.and_then(place), consumer, until })
        };
        let links = structure.links.iter().filter_map(link).collect();
        Plan {
            text: plot.solution.display(&self.model).to_string(),
            past: plot.done,
            steps,
            after,
            links,
        }
    }
}
