//! A domain and its problem, ready to be played.

use dramaturg_planning::Options;
use dramaturg_planning::Step;
use dramaturg_planning::model::{ActionId, Fact, Model, ObjectId, PredicateId};
use dramaturg_planning::read::{File, read};
use dramaturg_plot::{Budget, Ground, Words};
use dramaturg_source::{Bundle, Report};
use serde::{Deserialize, Serialize};

use crate::{Act, Facts, Truth};

/// The tick looks through these whenever something changes.
const MAX_ACTS: usize = 20_000;
pub(crate) const MAX_FACTS: usize = 20_000;

/// All that a search needs to know of a story. It travels with each [`crate::Case`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brief {
    /// The domain, which is the main one, and the problem.
    pub files: Bundle,
    /// The numbers of the actions that a plan may have.
    pub planned: Vec<u32>,
    /// The numbers of the predicates that the world can change by itself.
    pub sensed: Vec<u32>,
}

#[derive(Debug, thiserror::Error)]
pub enum StoryError {
    #[error("the story cannot be read: {0}")]
    Unreadable(String),
    #[error(
        "the story is over the limit of {MAX_ACTS} possible steps or {MAX_FACTS} facts that can change"
    )]
    TooLarge,
    #[error("the question is about another story, or comes from another release")]
    Foreign,
    #[error("nobody is waiting for the answer")]
    Abandoned,
}

pub struct Story {
    pub(crate) brief: Brief,
    pub(crate) model: Model,
    pub(crate) ground: Ground,
    numbering: u64,
}

impl Brief {
    /// The model, unless the report has an error.
    pub fn read(files: &Bundle) -> (Option<Model>, Report) {
        let file = |is_domain: bool| {
            let found = files.files.iter().find(|(path, _)| (**path == files.main) == is_domain);
            found.map_or(File { path: "", bytes: &[] }, |(path, bytes)| File { path, bytes })
        };
        read(file(true), file(false))
    }
}

impl Story {
    pub fn new(brief: Brief) -> Result<Self, StoryError> {
        let (model, report) = Brief::read(&brief.files);
        let model = model
            .ok_or_else(|| StoryError::Unreadable(report.first_error().unwrap_or_default()))?;
        let sensed: Vec<_> = brief.sensed.iter().map(|&number| PredicateId(number)).collect();
        if sensed.iter().any(|predicate| predicate.index() >= model.predicates.len()) {
            return Err(StoryError::Foreign);
        }
        let budget =
            Budget::new(Options { seed: 0, work: 50_000_000, memory: 256 << 20 }, &|| false);
        let ground = Ground::new(&model, &sensed, &budget).map_err(|_| StoryError::TooLarge)?;
        if ground.steps().len() > MAX_ACTS || ground.facts().len() > MAX_FACTS {
            return Err(StoryError::TooLarge);
        }
        let mut story = Story { brief, model, ground, numbering: 0 };
        let names = story
            .acts()
            .map(|act| story.say_act(act))
            .chain(story.truths().map(|it| story.say(it)));
        story.numbering = xxhash_rust::xxh3::xxh3_64(names.collect::<String>().as_bytes());
        Ok(story)
    }

    pub fn brief(&self) -> &Brief {
        &self.brief
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Two stories for which this is the same give their facts and acts the same numbers.
    pub fn numbering(&self) -> u64 {
        self.numbering
    }

    pub fn acts(&self) -> impl ExactSizeIterator<Item = Act> + use<> {
        (0..self.ground.steps().len()).map(Act)
    }

    /// Each fact that can change, as it is in the problem's first state.
    pub fn truths(&self) -> impl ExactSizeIterator<Item = Truth> + use<> {
        (0..self.ground.facts().len()).map(|fact| Truth::from(2 * fact))
    }

    pub(crate) fn has_act(&self, act: Act) -> bool {
        act.0 < self.acts().len()
    }

    pub fn has_truth(&self, truth: Truth) -> bool {
        truth.0.fact() < self.truths().len()
    }

    pub fn step(&self, act: Act) -> &Step {
        self.ground.step(act.0)
    }

    /// None for one that could never be done.
    pub fn act(&self, action: ActionId, arguments: Vec<ObjectId>) -> Option<Act> {
        self.ground.number(&Step { action, arguments }).map(Act)
    }

    /// The fact, and whether it is said to hold.
    pub fn meaning(&self, truth: Truth) -> (&Fact, bool) {
        self.ground.meaning(truth.0)
    }

    pub fn holds(&self, fact: &Fact, facts: &Facts) -> bool {
        let literal = self.ground.literal(fact, true);
        literal.map_or_else(|| self.model.init.contains(fact), |literal| facts.0.has(literal))
    }

    pub fn allows(&self, act: Act, facts: &Facts) -> bool {
        self.ground.allows(act.0, &facts.0)
    }

    pub fn goal_holds(&self, facts: &Facts) -> bool {
        self.ground.goal_holds(&facts.0)
    }

    pub(crate) fn effects(&self, act: Act, facts: &Facts) -> Vec<Truth> {
        self.ground.effects(act.0, &facts.0).into_iter().map(Truth).collect()
    }

    pub(crate) fn changes_nothing(&self, act: Act, facts: &Facts) -> bool {
        self.effects(act, facts).into_iter().all(|truth| facts.has(truth))
    }

    pub(crate) fn touches(&self, act: Act, truth: Truth) -> bool {
        self.ground.touches(act.0, truth.0)
    }

    pub(crate) fn after(&self, act: Act, facts: &Facts) -> Facts {
        let mut after = facts.clone();
        self.effects(act, facts).into_iter().for_each(|truth| after.set(truth));
        after
    }

    /// As the domain would write it.
    pub fn say_act(&self, act: Act) -> String {
        Words(&self.model).step(self.step(act))
    }

    pub fn say(&self, truth: Truth) -> String {
        let (fact, holds) = self.meaning(truth);
        Words(&self.model).literal(fact, holds)
    }
}
