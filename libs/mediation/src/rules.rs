//! What the author says of each action, and how exceptions are to be met. Times are in ticks.

use dramaturg_planning::model::{ActionId, PredicateId};

use crate::{Act, Story};

pub struct Rules {
    /// One for each action of the domain.
    pub roles: Vec<Role>,
    /// For each act, the agent that performs it or that it is done to, if there is one.
    pub agents: Vec<Option<String>>,
    pub policy: Policy,
    /// How often one act is accommodated, or one failure mode used, while there is another way.
    pub repeats: u32,
    /// A good plan has at most so many steps that the present one has not.
    pub detour: usize,
    /// How long a search has before it is asked for again, the first time.
    pub patience: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Accommodate when there is a good plan.
    Balanced,
    /// Accommodate when there is any plan.
    Accommodate,
    /// Intervene, until the failure modes are worn out.
    Intervene,
    /// Let everything happen, and repair nothing.
    Off,
}

/// An action may be a step of the story's, and a visitor's act too.
#[derive(Clone, Default)]
pub struct Role {
    pub step: Option<Performance>,
    pub visit: Option<Visit>,
}

#[derive(Clone)]
pub struct Performance {
    /// The predicates of the preconditions that must hold until it ends.
    pub persistent: Vec<PredicateId>,
    /// After this it is done, if `is_timed`, and else it has failed.
    pub time: u64,
    pub is_timed: bool,
}

#[derive(Clone)]
pub struct Visit {
    /// It happens in the real room, and cannot be stopped.
    pub is_real: bool,
    pub failures: Vec<Failure>,
    /// If it has one, a plan may count on a visitor to do it.
    pub fallback: Option<Fallback>,
}

#[derive(Clone)]
pub struct Failure {
    pub action: ActionId,
    /// For each of its parameters, the place of the act's that has its value.
    pub arguments: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Fallback {
    pub hint_every: Option<u64>,
    pub after: u64,
}

impl Rules {
    pub(crate) fn role(&self, story: &Story, act: Act) -> &Role {
        &self.roles[story.step(act).action.index()]
    }

    pub fn agent(&self, act: Act) -> Option<&str> {
        self.agents[act.0].as_deref()
    }

    /// The acts that visitors can take, when their preconditions hold.
    pub fn visits<'a>(&'a self, story: &'a Story) -> impl Iterator<Item = Act> + 'a {
        story.acts().filter(|&act| self.role(story, act).visit.is_some())
    }

    /// The ways in which an act can be made to fail, in the author's order.
    pub(crate) fn failures<'a>(
        &'a self,
        story: &'a Story,
        act: Act,
    ) -> impl Iterator<Item = Act> + 'a {
        let (visit, given) = (self.role(story, act).visit.iter(), &story.step(act).arguments);
        visit.flat_map(|visit| &visit.failures).filter_map(|failure| {
            story.act(failure.action, failure.arguments.iter().map(|&at| given[at]).collect())
        })
    }
}
