//! What a search is given, and what it comes to.

use crate::model::{ActionId, Callee, Fact, MethodId, ObjectId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Breaks ties, so another seed may give another plan.
    pub seed: u64,
    /// The most work to do. A unit is 10 to 20 nanoseconds.
    pub work: u64,
    /// The most bytes that the searches may hold between them.
    pub memory: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, work: u64::MAX, memory: 2 << 30 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Solved(Solution),
    /// It is proved that there is none.
    NoPlan(Obstacle),
    /// The caller said to stop.
    Stopped,
    OutOfWork,
    OutOfMemory,
}

/// Why there is no plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Nothing can give this fact the value that the goal asks for.
    Goal { fact: Fact, wanted: bool },
    /// One of the first tasks cannot be done. An argument is `None` where the planner was to choose.
    Task { callee: Callee, arguments: Vec<Option<ObjectId>>, lack: Option<Lack> },
    /// Each part may be possible, but every way to put them together was tried.
    Exhausted,
}

/// A precondition that a task comes down to, and that nothing can achieve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lack {
    /// The action or method whose precondition it is.
    pub of: String,
    /// As in the domain, with the objects that are known: `(at gem vault)`, `(not (locked ?door))`.
    pub precondition: String,
}

/// The tree is flat, so that no depth of it can overflow a stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Solution {
    /// In the order done.
    pub steps: Vec<Step>,
    /// A parent comes before its children. Empty for plain PDDL, as are the two below.
    pub decompositions: Vec<Decomposition>,
    /// One for each subtask of the root, as declared.
    pub roots: Vec<Child>,
    pub root_arguments: Vec<ObjectId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub action: ActionId,
    pub arguments: Vec<ObjectId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decomposition {
    pub method: MethodId,
    /// One for each of the method's parameters.
    pub arguments: Vec<ObjectId>,
    /// One for each of the method's subtasks, as declared.
    pub children: Vec<Child>,
    /// How many steps had been done when the method's precondition held.
    pub at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Child {
    Step(usize),
    Decomposition(usize),
}
