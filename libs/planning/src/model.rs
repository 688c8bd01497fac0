//! A domain and its problem together, lifted, with every name resolved.
//!
//! An id is an index into the list of its kind, and every list of arguments has the length of its
//! parameters. Whoever makes a model sees to both. Names are kept as they were declared.

use std::collections::BTreeSet;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

pub(crate) use ids;

ids! {
    TypeId;
    ObjectId;
    PredicateId;
    ActionId;
    /// A compound task.
    TaskId;
    MethodId;
    /// A variable of one action, method or goal. The parameters come first, in order, and each
    /// quantified variable takes a number after them that no quantifier around it has.
    VariableId;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub types: Vec<Type>,
    /// The domain's constants and the problem's objects.
    pub objects: Vec<Object>,
    pub predicates: Vec<Predicate>,
    pub actions: Vec<Action>,
    pub tasks: Vec<Task>,
    pub methods: Vec<Method>,
    /// What is to be done. Plain PDDL has none, and then any action may come at any time.
    pub root: Option<Root>,
    /// What holds at first. All else is false.
    pub init: Vec<Fact>,
    pub goal: Condition,
}

/// `(either a b)` is a type of its own, and a parent of both `a` and `b`.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub name: String,
    pub parents: Vec<TypeId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub name: String,
    /// It is of each of these, and of all their ancestors.
    pub types: Vec<TypeId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// With its question mark.
    pub name: String,
    pub ty: TypeId,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Predicate {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Variable(VariableId),
    Object(ObjectId),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom {
    pub predicate: PredicateId,
    pub arguments: Vec<Term>,
}

/// An atom with no variables.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    pub predicate: PredicateId,
    pub arguments: Vec<ObjectId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quantified {
    pub variable: VariableId,
    pub parameter: Parameter,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Atom(Atom),
    Equal(Term, Term),
    /// A method's `sortof` constraint.
    OfType(Term, TypeId),
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
    Imply(Box<Condition>, Box<Condition>),
    Forall(Vec<Quantified>, Box<Condition>),
    Exists(Vec<Quantified>, Box<Condition>),
}

/// The condition that always holds.
impl Default for Condition {
    fn default() -> Self {
        Self::And(Vec::new())
    }
}

/// One change, for each value of `variables` under which `condition` held before the action.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub variables: Vec<Quantified>,
    pub condition: Condition,
    pub atom: Atom,
    /// Whether the atom is added or deleted. An action's deletes apply before its adds.
    pub adds: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub precondition: Condition,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub task: TaskId,
    pub task_arguments: Vec<Term>,
    /// Must hold at some point after the tasks ordered before the method, and before its first action.
    pub precondition: Condition,
    pub network: Network,
}

/// The problem's first tasks. The planner chooses the parameters' values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Root {
    pub parameters: Vec<Parameter>,
    pub network: Network,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    pub subtasks: Vec<Subtask>,
    /// Pairs of indexes into `subtasks`, the earlier first. They have no cycle, and need not be transitive.
    pub orderings: Vec<(usize, usize)>,
    /// Equalities and types only, so it does not depend on the state.
    pub constraints: Condition,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subtask {
    pub callee: Callee,
    pub arguments: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Callee {
    Action(ActionId),
    Task(TaskId),
}

impl Model {
    pub fn parameters(&self, callee: Callee) -> &[Parameter] {
        match callee {
            Callee::Action(action) => &self.actions[action.index()].parameters,
            Callee::Task(task) => &self.tasks[task.index()].parameters,
        }
    }

    /// The objects of each type, in order of id.
    pub fn members(&self) -> Vec<Vec<ObjectId>> {
        let mut members = vec![Vec::new(); self.types.len()];
        for (index, object) in self.objects.iter().enumerate() {
            let id = ObjectId::new(index);
            let mut open = object.types.clone();
            while let Some(ty) = open.pop() {
                if members[ty.index()].last() != Some(&id) {
                    members[ty.index()].push(id);
                    open.extend(&self.types[ty.index()].parents);
                }
            }
        }
        members
    }
}

impl Network {
    /// The subtasks in an order that the orderings allow, and otherwise as declared. Any that are
    /// in or after a cycle are left out.
    pub fn sorted(&self) -> Vec<usize> {
        let mut later = vec![Vec::new(); self.subtasks.len()];
        let mut waits = vec![0; self.subtasks.len()];
        for &(before, after) in &self.orderings {
            later[before].push(after);
            waits[after] += 1;
        }
        let mut ready: BTreeSet<_> = (0..waits.len()).filter(|&index| waits[index] == 0).collect();
        let mut sorted = Vec::new();
        while let Some(next) = ready.pop_first() {
            sorted.push(next);
            for &after in &later[next] {
                waits[after] -= 1;
                ready.extend((waits[after] == 0).then_some(after));
            }
        }
        sorted
    }
}
