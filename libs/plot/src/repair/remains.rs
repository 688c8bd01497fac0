//! What is left of an old plan, as tasks for a search.

use dramaturg_planning::model::ObjectId;
use dramaturg_planning::{Child, Solution, Step};

use super::{DROPPED_STEP, REOPENED_TASK};
use crate::budget::Result;
use crate::logic::{Formula, State};
use crate::search::{Agenda, Item, Source, Task, Way, World};

#[derive(Default)]
pub(super) struct Past {
    pub steps: Vec<Step>,
    /// The state before each.
    pub states: Vec<State>,
    /// For each step of the old plan that is done, its place in `steps`.
    pub numbers: Vec<Option<usize>>,
    /// The steps of the old plan whose preconditions would not hold when their turns came.
    pub failing: Vec<usize>,
}

impl Past {
    pub fn add(&mut self, step: &Step, planned: Option<usize>, before: &State) {
        if let Some(index) = planned {
            self.numbers[index] = Some(self.steps.len());
        }
        self.steps.push(step.clone());
        self.states.push(before.clone());
    }

    /// The steps of the old plan that are not done, with their indexes.
    pub fn left<'a>(&self, old: &'a Solution) -> impl Iterator<Item = (usize, &'a Step)> {
        old.steps.iter().enumerate().filter(|(index, _)| self.numbers[*index].is_none())
    }
}

/// A step, a decomposition or the root of the old plan. They are kept by their numbers, the root last.
#[derive(Clone, Default)]
struct Node {
    /// The task that it does, as a method would name it.
    task: Option<Task>,
    /// What stands for it in the search, if it can still be done.
    kept: Option<Item>,
    children: Vec<usize>,
    /// The first of its steps that was done.
    began: Option<usize>,
    /// How many of its steps are not done, and the rank of the first.
    left: u32,
    rank: Option<usize>,
    /// Something that comes after it has begun.
    is_behind: bool,
    /// One of its steps would fail.
    is_broken: bool,
}

impl Node {
    /// Whether its method's precondition has had its moment.
    fn is_chosen(&self) -> bool {
        self.began.is_some() || self.is_behind && self.left == 0
    }
}

pub(super) fn agenda(world: &mut World<'_>, old: &Solution, past: &Past) -> Result<Agenda> {
    let mut nodes = steps(world, old, past);
    past.failing.iter().for_each(|&index| nodes[index].is_broken = true);
    let mut items = loose(world, old, &nodes);
    let Some(root) = world.root()? else { return Ok(Agenda::unordered(items)) };
    let model = &world.premise.model;
    let mut parents: Vec<(usize, Source, &[ObjectId], &[Child])> = Vec::new();
    for own in &old.decompositions {
        let task = model.methods[own.method.index()].task;
        let task = world.tasks.number(task, own.task_arguments(model).collect());
        parents.push((task, Source::Method(own.method), &own.arguments, &own.children));
    }
    parents.push((root, Source::Root, &old.root_arguments, &old.roots));
    world.explore()?;

    let first_kept = world.tasks.ways.len();
    for &(task, _, _, children) in &parents {
        let kept = Some(Item { task: Task::Compound(world.tasks.add(Vec::new())), rank: 0 });
        let children = children.iter().map(|&child| old.number(child)).collect();
        nodes.push(Node { task: Some(Task::Compound(task)), kept, children, ..Node::default() });
    }
    let (first, last) = (old.steps.len(), nodes.len() - 1);
    (first..last).rev().chain([last]).for_each(|number| sum_up(&mut nodes, number));
    for number in [last].into_iter().chain(first..last) {
        let (task, source, arguments, _) = parents[number - first];
        mark_behind(&mut nodes, number, source.orderings(model));
        let mut ways = Vec::from_iter(as_it_was(&nodes, number, source, arguments));
        if nodes[number].left > 0 || !nodes[number].is_chosen() {
            for way in &world.tasks.ways[task] {
                world.budget.spend(way.subtasks.len() * nodes[number].children.len() + 20)?;
                world.budget.hold(512)?;
                let change = Change { nodes: &nodes, node: &nodes[number], source, way };
                ways.extend(change.afresh());
                ways.extend(change.onwards(past, way.source.orderings(model)));
            }
        }
        world.tasks.ways[first_kept + number - first] = ways;
    }
    items.extend(nodes[last].kept);
    Ok(Agenda::unordered(items))
}

fn steps(world: &World<'_>, old: &Solution, past: &Past) -> Vec<Node> {
    let node = |(index, (step, &began)): (usize, (&Step, &Option<usize>))| {
        let (task, rank) = (world.acts.get_index_of(step).map(Task::Act), index + 1);
        let kept = began.map(Task::Done).or(task).map(|task| Item { task, rank });
        let rank = began.is_none().then_some(rank);
        Node { task, kept, began, left: rank.map_or(0, |_| 1), rank, ..Node::default() }
    };
    old.steps.iter().zip(&past.numbers).enumerate().map(node).collect()
}

/// For each step to come that is part of no task, a task to do it or to drop it.
fn loose(world: &mut World<'_>, old: &Solution, steps: &[Node]) -> Vec<Item> {
    let mut kept: Vec<_> = steps.iter().map(|node| node.kept).collect();
    for &child in old.decompositions.iter().flat_map(|own| &own.children).chain(&old.roots) {
        if let Child::Step(index) = child {
            kept[index] = None;
        }
    }
    let way = |precondition, subtasks, penalty| Way {
        source: Source::Loose,
        arguments: Vec::new(),
        precondition,
        subtasks,
        penalty,
        is_remote: false,
    };
    let optional = kept.into_iter().flatten().filter_map(|item| {
        let Task::Act(act) = item.task else { return None };
        let keep = way(Some(world.acts[act].precondition.clone()), vec![item], 0);
        let task = world.tasks.add(vec![keep, way(None, Vec::new(), DROPPED_STEP)]);
        Some(Item { task: Task::Compound(task), ..item })
    });
    optional.collect()
}

fn sum_up(nodes: &mut [Node], number: usize) {
    let children = || nodes[number].children.iter().map(|&child| &nodes[child]);
    let began = children().filter_map(|child| child.began).min();
    let rank = children().filter_map(|child| child.rank).min();
    let left = children().map(|child| child.left).sum();
    let is_broken = children().any(|child| child.is_broken);
    nodes[number] = Node { began, rank, left, is_broken, ..nodes[number].clone() };
}

fn mark_behind(nodes: &mut [Node], number: usize, orderings: &[(usize, usize)]) {
    let Node { children, is_behind, .. } = nodes[number].clone();
    children.iter().for_each(|&child| nodes[child].is_behind = is_behind);
    let mut open: Vec<_> =
        (0..children.len()).filter(|&index| nodes[children[index]].began.is_some()).collect();
    while let Some(begun) = open.pop() {
        for &(earlier, _) in orderings.iter().filter(|(_, later)| *later == begun) {
            if !std::mem::replace(&mut nodes[children[earlier]].is_behind, true) {
                open.push(earlier);
            }
        }
    }
}

/// The way to go on with a method that was chosen in the past.
fn as_it_was(nodes: &[Node], number: usize, source: Source, arguments: &[ObjectId]) -> Option<Way> {
    let node = Some(&nodes[number]).filter(|node| node.is_chosen())?;
    let subtasks = node.children.iter().map(|&child| nodes[child].kept).collect::<Option<_>>()?;
    Some(Way {
        source,
        arguments: arguments.to_vec(),
        precondition: None,
        subtasks,
        penalty: 0,
        is_remote: false,
    })
}

/// To do the task of `node`, which was to be done by `source`, in `way`.
struct Change<'a> {
    nodes: &'a [Node],
    node: &'a Node,
    source: Source,
    way: &'a Way,
}

impl Change<'_> {
    /// From the present, as if nothing of it had been done. A story is not begun again.
    fn afresh(&self) -> Option<Way> {
        let may_start = self.source != Source::Root || self.node.began.is_none();
        let (heirs, others) = may_start.then(|| self.pair(|child| !child.is_chosen()))?;
        Some(self.with(&heirs, &others, self.way.precondition.clone()))
    }

    /// As if it had been the way all along: it could have been chosen, and what was done fits it.
    fn onwards(&self, past: &Past, orderings: &[(usize, usize)]) -> Option<Way> {
        let then = &past.states[self.node.began?];
        let (heirs, others) = self.pair(|_| true);
        let has_begun = |index: usize| heirs[index].is_some_and(|child| child.began.is_some());
        let is_over =
            |index: usize| has_begun(index) && heirs[index].is_some_and(|child| child.left == 0);
        let is_empty = |index: usize| {
            heirs[index].is_some_and(|child| child.is_chosen() && child.began.is_none())
        };
        let fits = self.way.precondition.as_ref().is_none_or(|own| own.holds(then))
            && others.iter().all(|child| child.began.is_none())
            && orderings.iter().all(|&(a, b)| !has_begun(b) || is_over(a) || is_empty(a));
        Some(self.with(&heirs, &others, None)).filter(|way| fits && way.penalty > 0)
    }

    /// For each subtask, an old child that `may_stay` and does the same; and the children left over.
    fn pair(&self, may_stay: impl Fn(&Node) -> bool) -> (Vec<Option<&Node>>, Vec<&Node>) {
        let mut others: Vec<_> =
            self.node.children.iter().map(|&child| &self.nodes[child]).collect();
        let heirs = self.way.subtasks.iter().map(|item| {
            let place =
                others.iter().position(|child| child.task == Some(item.task) && may_stay(child))?;
            Some(others.remove(place))
        });
        (heirs.collect(), others)
    }

    fn with(
        &self,
        heirs: &[Option<&Node>],
        others: &[&Node],
        precondition: Option<Formula>,
    ) -> Way {
        let rank = self.node.rank.unwrap_or(0);
        let subtasks = self.way.subtasks.iter().zip(heirs);
        let subtasks = subtasks.map(|(item, heir)| {
            heir.and_then(|child| child.kept).unwrap_or(Item { rank, ..*item })
        });
        let is_same = self.way.source == self.source && others.is_empty();
        let dropped: u32 = others.iter().map(|child| child.left).sum();
        let penalty = if is_same { 0 } else { REOPENED_TASK + DROPPED_STEP * dropped };
        let is_remote = !is_same && !self.node.is_broken;
        Way { subtasks: subtasks.collect(), precondition, penalty, is_remote, ..self.way.clone() }
    }
}
