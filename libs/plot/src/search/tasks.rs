//! Tasks and methods with no variables, and the network of those that are still to be done.

use dramaturg_planning::Step;
use dramaturg_planning::model::{
    Callee, Condition, MethodId, Model, Network, ObjectId, Parameter, Subtask, TaskId,
};
use foldhash::HashMap;

use super::World;
use crate::budget::Result;
use crate::grounder::{Test, matched, values};
use crate::logic::Formula;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    Act(usize),
    Compound(usize),
    /// A step that is in the past, by its number.
    Done(usize),
}

/// In a repair, a task of a lower rank was to come sooner. Rank 0 takes that of its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Item {
    pub task: Task,
    pub rank: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Root,
    Method(MethodId),
    /// It has no place in the tree.
    Loose,
}

impl Source {
    pub fn orderings(self, model: &Model) -> &[(usize, usize)] {
        match (self, &model.root) {
            (Source::Method(method), _) => &model.methods[method.index()].network.orderings,
            (Source::Root, Some(root)) => &root.network.orderings,
            _ => &[],
        }
    }
}

/// A way to do a compound task.
#[derive(Clone)]
pub(crate) struct Way {
    pub source: Source,
    pub arguments: Vec<ObjectId>,
    /// `None` if it was chosen in the past.
    pub precondition: Option<Formula>,
    pub subtasks: Vec<Item>,
    /// How far it departs from a plot that is being repaired.
    pub penalty: u32,
    /// It departs from that plot where no step was seen to fail.
    pub is_remote: bool,
}

#[derive(Default)]
pub(crate) struct Tasks {
    /// For each compound task, the ways to do it.
    pub ways: Vec<Vec<Way>>,
    numbers: HashMap<(TaskId, Vec<ObjectId>), usize>,
    unexplored: Vec<(usize, TaskId, Vec<ObjectId>)>,
}

impl Tasks {
    pub fn add(&mut self, ways: Vec<Way>) -> usize {
        self.ways.push(ways);
        self.ways.len() - 1
    }

    /// Its ways are found by [`World::explore`].
    pub fn number(&mut self, task: TaskId, arguments: Vec<ObjectId>) -> usize {
        *self.numbers.entry((task, arguments)).or_insert_with_key(|(_, arguments)| {
            self.unexplored.push((self.ways.len(), task, arguments.clone()));
            self.ways.push(Vec::new());
            self.ways.len() - 1
        })
    }
}

impl World<'_> {
    /// The task whose ways are the problem's first tasks, if it has any.
    pub fn root(&mut self) -> Result<Option<usize>> {
        let Some(root) = &self.premise.model.root else { return Ok(None) };
        let free = vec![None; root.parameters.len()];
        let ways =
            self.ways(Source::Root, &root.parameters, &free, &Condition::default(), &root.network)?;
        Ok(Some(self.tasks.add(ways)))
    }

    /// Finds the ways of every task that has been given a number, and of those that they lead to.
    pub fn explore(&mut self) -> Result<()> {
        let model = &self.premise.model;
        while let Some((number, task, arguments)) = self.tasks.unexplored.pop() {
            let mut typed = arguments.iter().zip(&model.tasks[task.index()].parameters);
            if !typed.all(|(&object, parameter)| self.grounder.is_of(object, parameter.ty)) {
                continue;
            }
            for (index, method) in
                model.methods.iter().enumerate().filter(|(_, own)| own.task == task)
            {
                let Some(given) =
                    matched(&method.task_arguments, &arguments, method.parameters.len())
                else {
                    continue;
                };
                let source = Source::Method(MethodId::new(index));
                let ways = self.ways(
                    source,
                    &method.parameters,
                    &given,
                    &method.precondition,
                    &method.network,
                )?;
                self.tasks.ways[number].extend(ways);
            }
        }
        Ok(())
    }

    fn ways(
        &mut self,
        source: Source,
        parameters: &[Parameter],
        given: &[Option<ObjectId>],
        precondition: &Condition,
        network: &Network,
    ) -> Result<Vec<Way>> {
        let exists = |subtask: &Subtask, arguments| match subtask.callee {
            Callee::Action(action) => self.acts.contains_key(&Step { action, arguments }),
            Callee::Task(_) => true,
        };
        let calls = network.subtasks.iter().map(|subtask| Test::Call(subtask, &exists));
        let tests =
            calls.chain([precondition, &network.constraints].map(Test::Condition)).collect();
        let mut ways = Vec::new();
        for arguments in self.grounder.bindings(parameters, given, tests)? {
            self.budget.hold(network.subtasks.len() * 256)?;
            let subtasks = network.subtasks.iter().filter_map(|subtask| {
                let arguments = values(&subtask.arguments, &arguments);
                let task = match subtask.callee {
                    Callee::Action(action) => {
                        Task::Act(self.acts.get_index_of(&Step { action, arguments })?)
                    }
                    Callee::Task(task) => Task::Compound(self.tasks.number(task, arguments)),
                };
                Some(Item { task, rank: 0 })
            });
            let subtasks = subtasks.collect();
            let precondition = Some(self.grounder.formula(precondition, &arguments)?);
            ways.push(Way {
                source,
                arguments,
                precondition,
                subtasks,
                penalty: 0,
                is_remote: false,
            });
        }
        Ok(ways)
    }
}

/// The tasks that are still to be done. Subtasks take their parent's place in the list, so the same
/// choices give the same agenda in whatever order they were made.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Agenda {
    pub items: Vec<Item>,
    /// Pairs of places, the earlier first, in order.
    orderings: Vec<(u32, u32)>,
}

impl Agenda {
    pub fn unordered(items: Vec<Item>) -> Self {
        Agenda { items, orderings: Vec::new() }
    }

    pub(super) fn size(&self) -> usize {
        self.items.len() + self.orderings.len()
    }

    /// The places of the tasks that wait for no other, by rank.
    pub(super) fn front(&self) -> Vec<usize> {
        let mut waits = vec![false; self.items.len()];
        self.orderings.iter().for_each(|&(_, later)| waits[later as usize] = true);
        let mut front: Vec<_> = (0..waits.len()).filter(|&place| !waits[place]).collect();
        front.sort_by_key(|&place| self.items[place].rank);
        front
    }

    /// With the task at `place`, which is at the front, replaced by `subtasks`.
    pub(super) fn replace(
        &self,
        place: usize,
        subtasks: &[Item],
        inner: &[(usize, usize)],
    ) -> Agenda {
        let rank = self.items[place].rank;
        let ranked =
            subtasks.iter().map(|item| if item.rank == 0 { Item { rank, ..*item } } else { *item });
        let mut items = self.items.clone();
        items.splice(place..=place, ranked);
        let at = |index: usize| (place + index) as u32;
        let moved = |old: u32| if old > at(0) { old + subtasks.len() as u32 - 1 } else { old };
        let mut orderings: Vec<_> = inner.iter().map(|&(a, b)| (at(a), at(b))).collect();
        let mut is_last = vec![true; subtasks.len()];
        inner.iter().for_each(|&(earlier, _)| is_last[earlier] = false);
        for &(earlier, later) in &self.orderings {
            if earlier == at(0) {
                let last = (0..subtasks.len()).filter(|&index| is_last[index]);
                orderings.extend(last.map(|index| (at(index), moved(later))));
            } else {
                orderings.push((moved(earlier), moved(later)));
            }
        }
        orderings.sort_unstable();
        Agenda { items, orderings }
    }
}
