//! Estimates the way to a plan by the relaxed composition of Höller and others: no fact loses its
//! value, and a task is done once the subtasks of one of its methods are.
//!
//! Only what the open tasks can come to may be used. In a linear search they are let in one at a time,
//! so that a task cannot lean on what only a later one brings. If it finds no way, there is none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use crate::search::meter::bytes_of;
use crate::search::program::literal;
use crate::search::store::bit;

const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    /// The open tasks' costs, where each unit costs one more than all its needs.
    pub sum: u32,
    /// The size of a relaxed plan, in which each unit counts once.
    pub plan: u32,
}

#[derive(Clone, Copy)]
struct NodeState {
    cost: u32,
    maker: u32,
    is_settled: bool,
    is_wanted: bool,
    is_planned: bool,
    /// Whether it can start with an action of the relaxed plan.
    leads: bool,
}

#[derive(Clone, Copy)]
struct UnitState {
    /// Its needs that are not settled yet. `NEVER` if it has not been let in.
    missing: u32,
    cost: u32,
}

#[derive(Default)]
pub(super) struct Relaxation {
    nodes: Vec<NodeState>,
    units: Vec<UnitState>,
    admitted: Vec<u32>,
    queue: BinaryHeap<Reverse<u64>>,
    stack: Vec<u32>,
    /// Decides which of two nodes of one cost is settled first, and so which of equal ways is taken.
    salt: u32,
    pub work: usize,
}

impl Relaxation {
    pub(super) fn new(seed: u64) -> Self {
        Self { salt: (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32, ..Self::default() }
    }

    /// `tasks` has the first at its end.
    pub(super) fn estimate(
        &mut self,
        graph: &Graph,
        state: &[u32],
        tasks: &[u32],
        is_linear: bool,
    ) -> Option<Estimate> {
        self.reset(graph, state);
        let mut sum = 0;
        for group in tasks.rchunks(if is_linear { 1 } else { tasks.len().max(1) }) {
            self.admit(graph, group);
            for &task in group {
                self.settle(graph, Some(task));
                let node = self.nodes[task as usize];
                sum = add(sum, node.is_settled.then_some(node.cost)?);
            }
        }
        Some(Estimate { sum, plan: self.mark_plan(graph, tasks) })
    }

    /// Every unit that can be reached from the start, in order.
    pub(super) fn reachable(&mut self, graph: &Graph) -> Vec<u32> {
        self.reset(graph, &graph.init);
        self.admit(graph, &[graph.root]);
        self.settle(graph, None);
        (0..graph.units.len() as u32)
            .filter(|&unit| self.units[unit as usize].missing == 0)
            .collect()
    }

    /// How much dearer a unit was than the best way to do its task.
    pub(super) fn regret(&self, graph: &Graph, unit: u32) -> u32 {
        let UnitState { missing, cost } = self.units[unit as usize];
        let best = self.nodes[graph.unit(unit).owner as usize].cost;
        if missing == 0 { cost.saturating_sub(best) } else { NEVER }
    }

    /// Whether the last relaxed plan has this unit, or an action that it can start with.
    pub(super) fn prefers(&self, graph: &Graph, unit: u32) -> bool {
        let first = graph.subtasks(unit).first();
        self.nodes[graph.unit(unit).owner as usize].maker == unit
            || first.is_some_and(|&first| self.nodes[first as usize].leads)
    }

    fn reset(&mut self, graph: &Graph, state: &[u32]) {
        let unreached = NodeState {
            cost: NEVER,
            maker: NEVER,
            is_settled: false,
            is_wanted: false,
            is_planned: false,
            leads: false,
        };
        self.queue.clear();
        self.nodes.clear();
        self.nodes.resize(graph.nodes as usize, unreached);
        let shut = UnitState { missing: NEVER, cost: 0 };
        self.units.resize(graph.units.len(), shut);
        self.admitted.drain(..).for_each(|unit| self.units[unit as usize] = shut);
        for fact in 0..graph.facts {
            self.nodes[literal(fact, bit(state, fact)) as usize] =
                NodeState { cost: 0, is_settled: true, ..unreached };
        }
        self.work = 20 + graph.nodes as usize / 8;
    }

    /// Lets in every unit that these tasks can come to.
    fn admit(&mut self, graph: &Graph, tasks: &[u32]) {
        tasks.iter().for_each(|&task| self.want(task));
        while let Some(node) = self.stack.pop() {
            for &unit in &graph.owned[node] {
                let cost = u32::from(graph.unit(unit).instance.is_some());
                let mut state = UnitState { missing: 0, cost };
                for &need in &graph.needs[unit] {
                    let known = self.nodes[need as usize];
                    if known.is_settled {
                        state.cost = add(state.cost, known.cost);
                    } else {
                        state.missing += 1;
                    }
                    if !graph.is_literal(need) {
                        self.want(need);
                    }
                }
                self.work += 1 + graph.needs[unit].len() / 2;
                self.units[unit as usize] = state;
                self.admitted.push(unit);
                if state.missing == 0 {
                    self.fire(graph, unit, state.cost);
                }
            }
        }
    }

    fn want(&mut self, node: u32) {
        if !std::mem::replace(&mut self.nodes[node as usize].is_wanted, true) {
            self.stack.push(node);
        }
    }

    fn fire(&mut self, graph: &Graph, unit: u32, cost: u32) {
        for &node in graph.gives[unit].iter().chain([&graph.unit(unit).owner]) {
            let state = &mut self.nodes[node as usize];
            if cost < state.cost && !state.is_settled {
                (state.cost, state.maker) = (cost, unit);
                self.queue.push(Reverse(u64::from(cost) << 32 | u64::from(node ^ self.salt)));
            }
        }
    }

    /// Settles nodes, the cheapest first, until `last` is settled or none is left.
    fn settle(&mut self, graph: &Graph, last: Option<u32>) {
        while last.is_none_or(|last| !self.nodes[last as usize].is_settled)
            && let Some(Reverse(entry)) = self.queue.pop()
        {
            let (cost, node) = ((entry >> 32) as u32, entry as u32 ^ self.salt);
            if std::mem::replace(&mut self.nodes[node as usize].is_settled, true) {
                continue;
            }
            self.work += 6 + graph.users[node].len() / 2;
            for &unit in &graph.users[node] {
                let state = &mut self.units[unit as usize];
                if state.missing != NEVER {
                    *state = UnitState { missing: state.missing - 1, cost: add(state.cost, cost) };
                    if let UnitState { missing: 0, cost } = *state {
                        self.fire(graph, unit, cost);
                    }
                }
            }
        }
    }

    /// A task that is open twice counts twice, so that no recursion can grow a network for nothing.
    fn mark_plan(&mut self, graph: &Graph, tasks: &[u32]) -> u32 {
        let (mut units, mut actions) = (Vec::new(), Vec::new());
        self.stack.extend(tasks);
        while let Some(node) = self.stack.pop() {
            let state = &mut self.nodes[node as usize];
            if state.maker != NEVER && !std::mem::replace(&mut state.is_planned, true) {
                units.push(state.maker);
                self.stack.extend(&graph.needs[state.maker]);
            }
        }
        units.retain(|&unit| graph.unit(unit).instance.is_some());
        units.sort_unstable();
        units.dedup();
        let planned = units.iter().map(|&unit| graph.unit(unit));
        actions.extend(planned.filter(|unit| unit.is_primitive).map(|unit| unit.owner));
        self.work += 4 * units.len();
        while let Some(node) = actions.pop() {
            if !std::mem::replace(&mut self.nodes[node as usize].leads, true) {
                self.work += graph.users[node].len();
                let users = graph.users[node]
                    .iter()
                    .filter(|&&unit| self.units[unit as usize].missing != NEVER);
                let led = users.filter(|&&unit| graph.subtasks(unit)[0] == node);
                actions.extend(led.map(|&unit| graph.unit(unit).owner));
            }
        }
        let mut distinct = tasks.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        (units.len() + tasks.len() - distinct.len()) as u32
    }

    pub(super) fn bytes(&self) -> usize {
        2 * (bytes_of(&self.nodes) + bytes_of(&self.units))
    }
}

/// Costs can double at each level of a hierarchy.
fn add(a: u32, b: u32) -> u32 {
    a.saturating_add(b).min(NEVER - 1)
}
