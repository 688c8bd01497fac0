//! A plan, with what the narrative and a repair have to say about it.

use dramaturg_planning::model::{Fact, ObjectId};
use dramaturg_planning::{Solution, Step};

/// A step is named by its index in the solution, which is also its number in the competition's format.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plot {
    /// After a repair it starts with the steps that were done, and some steps may be in no task.
    pub solution: Solution,
    /// How many of the steps are in the past.
    pub done: usize,
    /// How the present differs from the problem's first state.
    pub changes: Vec<(Fact, bool)>,
    pub intentions: Vec<Intention>,
    /// For each event of each demand, how many steps are done when it is met; `None` if it is past.
    pub milestones: Vec<Vec<Option<usize>>>,
    pub repair: Option<Repair>,
}

/// The steps that a character takes for one goal: a frame of commitment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Intention {
    pub character: ObjectId,
    /// An index into the narrative's goals, and a value for each of its parameters.
    pub goal: usize,
    pub arguments: Vec<ObjectId>,
    pub steps: Vec<usize>,
    /// The step after which the goal holds, which may be another's. `None` if the attempt fails.
    pub achieved_by: Option<usize>,
    /// Each of its steps, and a later one that makes use of it on the way to the goal.
    pub chain: Vec<(usize, usize)>,
}

/// How a plot differs from the one that it repairs. Each step to come is kept or added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repair {
    pub kept: Vec<usize>,
    pub added: Vec<usize>,
    /// Steps of the old plot that will not be done.
    pub dropped: Vec<Step>,
    /// Steps that count as done, since what they were to bring about has come about.
    pub overtaken: Vec<usize>,
    /// The decompositions of tasks that are now done in another way.
    pub reopened: Vec<usize>,
}
