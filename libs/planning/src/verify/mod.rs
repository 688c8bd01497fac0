//! Whether a plan, in the competition's format, solves a problem.
//!
//! This shares only the model with the searches, and takes nothing on trust: it works out each
//! method's arguments from the text, and finds for itself a place where its precondition holds.
//! Where children could be a method's subtasks in several ways, it judges the first.

mod listing;
mod state;

use std::fmt;

use self::listing::Listing;
use self::state::State;
use crate::model::{Condition, Model, Network, Parameter};
use crate::{Child, Solution};

/// What is wrong with a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// From 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Flaw {
    fn at(line: usize, message: impl Into<String>) -> Self {
        Flaw { line: Some(line), message: message.into() }
    }

    fn whole(message: &str) -> Self {
        Flaw { line: None, message: message.into() }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))?;
        f.write_str(&self.message)
    }
}

impl std::error::Error for Flaw {}

/// The steps and the tree that a text shows, whether or not they can be done. Steps need not be in
/// the tree. What the format leaves out means nothing: each `at`, and any argument of a method
/// that is in neither its task nor a subtask.
pub fn read_plan(model: &Model, text: &str) -> Result<Solution, Flaw> {
    Listing::read(model, text).map(|listing| listing.solution)
}

pub fn verify(model: &Model, text: &str) -> Result<(), Flaw> {
    let listing = Listing::read(model, text)?;
    let mut state = State::first(model);
    let mut tree = model.root.as_ref().map(|_| Tree::new(model, &listing));
    for (index, step) in listing.solution.steps.iter().enumerate() {
        let flaw = |message| Err(Flaw::at(listing.step_lines[index], message));
        if let Some(tree) = &mut tree {
            tree.open_all(&state);
            if tree.nodes[index].parent.is_none() {
                return flaw("this step is part of no task");
            }
            if tree.nodes[index].waits > 0 {
                tree.all_opened(|node| tree.is_above(node, index))?;
                return flaw("this step comes before something that a method puts first");
            }
            tree.finish(index);
        }
        let action = &model.actions[step.action.index()];
        let binding = step.arguments.iter().copied().map(Some).collect();
        if !state.fits(&action.parameters, &binding) {
            return flaw("an argument is of the wrong type");
        }
        if state.holds(&action.precondition, &binding) != Some(true) {
            return flaw("the step's precondition does not hold");
        }
        state.apply(step);
    }
    if let Some(tree) = &mut tree {
        tree.open_all(&state);
        tree.all_opened(|_| true)?;
    }
    match state.holds(&model.goal, &Vec::new()) {
        Some(true) => Ok(()),
        _ => Err(Flaw::whole("the goal does not hold at the end")),
    }
}

/// How far the tasks have got. The nodes are the steps, the decompositions, and the root.
struct Tree<'a> {
    model: &'a Model,
    listing: &'a Listing,
    nodes: Vec<Node>,
    /// Tasks that wait for nothing but their method's precondition.
    ready: Vec<usize>,
}

#[derive(Clone, Default)]
struct Node {
    parent: Option<usize>,
    children: Vec<usize>,
    later: Vec<usize>,
    /// For its parent to open, and for each task before it to finish.
    waits: usize,
    unfinished: usize,
}

impl<'a> Tree<'a> {
    fn new(model: &'a Model, listing: &'a Listing) -> Self {
        let solution = &listing.solution;
        let root = solution.steps.len() + solution.decompositions.len();
        let nodes = vec![Node::default(); root + 1];
        let mut tree = Tree { model, listing, nodes, ready: vec![root] };
        for parent in solution.steps.len()..=root {
            let Some((_, _, network, children)) = tree.parts(parent) else { continue };
            let children: Vec<_> = children.iter().map(|&child| solution.number(child)).collect();
            for &child in &children {
                tree.nodes[child].parent = Some(parent);
                tree.nodes[child].waits += 1;
            }
            for &(earlier, later) in &network.orderings {
                tree.nodes[children[earlier]].later.push(children[later]);
                tree.nodes[children[later]].waits += 1;
            }
            tree.nodes[parent].unfinished = children.len();
            tree.nodes[parent].children = children;
        }
        tree
    }

    /// The parameters, precondition, network and children of a decomposition or the root.
    fn parts(
        &self,
        node: usize,
    ) -> Option<(&'a [Parameter], &'a Condition, &'a Network, &'a [Child])> {
        let solution = &self.listing.solution;
        match solution.decompositions.get(node - solution.steps.len()) {
            Some(own) => {
                let method = &self.model.methods[own.method.index()];
                Some((&method.parameters, &method.precondition, &method.network, &own.children))
            }
            None => {
                let root = self.model.root.as_ref()?;
                Some((&root.parameters, &root.network.constraints, &root.network, &solution.roots))
            }
        }
    }

    /// Opening a task changes no fact, so the earliest chance is never worse than a later one.
    fn open_all(&mut self, state: &State<'_>) {
        let mut shut = Vec::new();
        while let Some(node) = self.ready.pop() {
            if !self.can_open(node, state) {
                shut.push(node);
            } else if self.nodes[node].children.is_empty() {
                self.finish(node);
            } else {
                let children = std::mem::take(&mut self.nodes[node].children);
                children.into_iter().for_each(|child| self.release(child));
            }
        }
        self.ready = shut;
    }

    fn can_open(&self, node: usize, state: &State<'_>) -> bool {
        let index = node - self.listing.step_lines.len();
        let is_typed = self.listing.solution.decompositions.get(index).is_none_or(|own| {
            let task = &self.model.tasks[self.model.methods[own.method.index()].task.index()];
            state.fits(&task.parameters, &own.task_arguments(self.model).map(Some).collect())
        });
        is_typed
            && self.parts(node).is_some_and(|(parameters, precondition, network, _)| {
                let binding = &self.listing.uses[index].1;
                state.can_hold([precondition, &network.constraints], parameters, binding)
            })
    }

    fn release(&mut self, node: usize) {
        self.nodes[node].waits -= 1;
        if self.nodes[node].waits == 0 && node >= self.listing.step_lines.len() {
            self.ready.push(node);
        }
    }

    fn finish(&mut self, node: usize) {
        let mut finished = Some(node);
        while let Some(node) = finished {
            let later = std::mem::take(&mut self.nodes[node].later);
            later.into_iter().for_each(|next| self.release(next));
            finished = self.nodes[node].parent.filter(|&parent| {
                self.nodes[parent].unfinished -= 1;
                self.nodes[parent].unfinished == 0
            });
        }
    }

    fn is_above(&self, ancestor: usize, node: usize) -> bool {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent).any(|at| at == ancestor)
    }

    /// Fails for a task that `matters`, and that is ready but could not be opened.
    fn all_opened(&self, matters: impl Fn(usize) -> bool) -> Result<(), Flaw> {
        self.ready.iter().find(|&&node| matters(node)).map_or(Ok(()), |&node| {
            let (line, _) = self.listing.uses[node - self.listing.step_lines.len()];
            Err(Flaw::at(line, "the method's precondition, constraints or types do not hold"))
        })
    }
}
