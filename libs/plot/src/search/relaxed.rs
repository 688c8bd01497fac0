//! How far a position is from an end, if nothing were ever undone and tasks had no order.
//!
//! Facts, steps, tasks and characters' goals make one graph, of gates that need all of their inputs
//! or any one. The estimate counts the steps and methods in a cheap way to open the gates that are
//! asked for, as FF does. A step that serves a goal asks for that goal too, and a debt for a step
//! that makes use of it.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::intent::Aim;
use super::levels::Levels;
use super::tasks::Task;
use super::{Move, Penalties, Position, World};
use crate::budget::Result;
use crate::logic::{Formula, Literal};

/// Compared in this order. Of a gate's inputs, the highest penalty counts, and every length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    pub penalty: u32,
    pub length: u32,
}

#[derive(Default)]
struct Gate {
    needs_all: bool,
    own: Cost,
    /// It stands for a step or a method.
    is_move: bool,
    inputs: Vec<usize>,
    outputs: Vec<usize>,
    /// What is asked for along with it.
    commits_to: Vec<usize>,
}

/// How far a gate has got in one estimate.
#[derive(Clone, Copy, Default)]
struct Signal {
    /// For how many more inputs it waits.
    waits: u32,
    cost: Cost,
    /// The input that opened it, if one was enough.
    cause: Option<u32>,
}

struct ActGates {
    /// Open from the start if the act is part of some way to do the agenda.
    on_agenda: usize,
    in_task: usize,
    inserted: usize,
}

/// The first gates are the literals.
#[derive(Default)]
pub(super) struct Relaxed {
    gates: Vec<Gate>,
    facts: usize,
    acts: Vec<ActGates>,
    deeds: Vec<usize>,
    /// For each compound task, its gate. Those of its ways follow it.
    compounds: Vec<usize>,
    wants: Vec<usize>,
    /// For an aim and a literal, the ways to make use of the one for the other.
    uses: BTreeMap<(usize, Literal), usize>,
    demands: Vec<Vec<usize>>,
    goal: usize,
    /// The signals before an estimate, and the gates that need nothing.
    at_rest: Vec<Signal>,
    always: Vec<usize>,
    signals: Vec<Signal>,
    later: Levels,
    used: FixedBitSet,
}

impl Relaxed {
    pub fn new(world: &World<'_>, penalties: &Penalties, start: &Position) -> Result<Self> {
        let mut graph = Relaxed { facts: world.grounder.fact_count(), ..Relaxed::default() };
        graph.gates.resize_with(2 * graph.facts, Gate::default);
        let pursued = |aim: &Aim| Formula::join(true, [aim.motive.clone(), aim.wants.negated()]);
        let motives: Vec<_> = world.aims.iter().map(|aim| graph.formula(&pursued(aim))).collect();
        graph.wants = world.aims.iter().map(|aim| graph.formula(&aim.wants)).collect();
        let done = graph.add_acts(world, penalties, &motives);
        graph.add_uses(world, &done);
        graph.add_tasks(world);
        graph.goal = graph.formula(&world.goal);
        for (events, conditions) in world.premise.narrative.demands.iter().zip(&world.demands) {
            let gates = events.iter().zip(conditions).map(|(event, condition)| match condition {
                Some(condition) => graph.formula(condition),
                None => {
                    let steps =
                        world.acts.keys().zip(&done).filter(|(step, _)| event.is_step(step));
                    graph.gate(false, steps.map(|(_, &gate)| gate).collect(), None)
                }
            });
            let gates = gates.collect();
            graph.demands.push(gates);
        }
        world.budget.hold(graph.gates.len() * 256)?;
        graph.settle(world, start)?;
        Ok(graph)
    }

    /// A gate with a penalty stands for a step or a method.
    fn gate(&mut self, needs_all: bool, inputs: Vec<usize>, penalty: Option<u32>) -> usize {
        let own = penalty.map_or(Cost::default(), |penalty| Cost { penalty, length: 1 });
        self.gates.push(Gate {
            needs_all,
            own,
            is_move: penalty.is_some(),
            inputs,
            ..Gate::default()
        });
        self.gates.len() - 1
    }

    fn formula(&mut self, formula: &Formula) -> usize {
        match formula {
            Formula::Is(literal) => literal.index(),
            Formula::All(parts) | Formula::Any(parts) => {
                let inputs = parts.iter().map(|part| self.formula(part)).collect();
                self.gate(matches!(formula, Formula::All(_)), inputs, None)
            }
        }
    }

    /// Gives for each act the gate that says that it is done, in a task or not.
    fn add_acts(
        &mut self,
        world: &World<'_>,
        penalties: &Penalties,
        motives: &[usize],
    ) -> Vec<usize> {
        let mut done = Vec::new();
        for (index, act) in world.acts.values().enumerate() {
            let precondition = self.formula(&act.precondition);
            for deed in &world.deeds[world.deeds_of[index].clone()] {
                let inputs = deed.serves.iter().map(|&aim| motives[aim]).chain([precondition]);
                let gate = self.gate(true, inputs.collect(), None);
                // Of the goals that a step could serve, the nearest is the likeliest.
                let distances = deed.serves.iter().filter_map(|&aim| world.aims[aim].distance(act));
                self.gates[gate].own.length = distances.map(u32::from).sum();
                let binding = deed.serves.iter().filter(|&&aim| !world.aims[aim].may_fail);
                self.gates[gate].commits_to = binding.map(|&aim| self.wants[aim]).collect();
                self.deeds.push(gate);
            }
            let possible =
                self.gate(false, self.deeds[world.deeds_of[index].clone()].to_vec(), None);
            let on_agenda = self.gate(false, Vec::new(), None);
            let in_task =
                self.gate(true, vec![possible, on_agenda], Some(penalties.in_task(index)));
            let inserted = self.gate(
                false,
                Vec::from_iter(penalties.insertion.map(|_| possible)),
                penalties.insertion,
            );
            let either = self.gate(false, vec![in_task, inserted], None);
            for change in &act.changes {
                let mut gate = either;
                if change.when != Formula::TRUE {
                    let when = self.formula(&change.when);
                    gate = self.gate(true, vec![either, when], None);
                }
                self.gates[change.literal.index()].inputs.push(gate);
            }
            self.acts.push(ActGates { on_agenda, in_task, inserted });
            done.push(either);
        }
        done
    }

    /// `done` is as [`Relaxed::add_acts`] gives it.
    fn add_uses(&mut self, world: &World<'_>, done: &[usize]) {
        let mut uses: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (aim, own) in world.aims.iter().enumerate() {
            own.wants.each_literal(&mut |literal| {
                uses.entry((aim, literal)).or_default().push(self.wants[aim])
            });
        }
        for (index, deed) in
            world.deeds.iter().enumerate().filter(|(_, deed)| !deed.serves.is_empty())
        {
            let gate = self.gate(true, vec![self.deeds[index], done[deed.act]], None);
            world.each_use(deed, |aim, literal| uses.entry((aim, literal)).or_default().push(gate));
        }
        self.uses =
            uses.into_iter().map(|(key, inputs)| (key, self.gate(false, inputs, None))).collect();
    }

    fn add_tasks(&mut self, world: &World<'_>) {
        for ways in &world.tasks.ways {
            let first = self.gates.len() + 1;
            let gate = self.gate(false, (first..first + ways.len()).collect(), None);
            self.compounds.push(gate);
            ways.iter().for_each(|way| _ = self.gate(true, Vec::new(), Some(way.penalty)));
        }
        for (task, ways) in world.tasks.ways.iter().enumerate() {
            for (gate, way) in (self.compounds[task] + 1..).zip(ways) {
                let precondition = way.precondition.as_ref().map(|own| self.formula(own));
                let subtasks = way.subtasks.iter().filter_map(|item| self.task(item.task));
                self.gates[gate].inputs = subtasks.chain(precondition).collect();
            }
        }
    }

    fn task(&self, task: Task) -> Option<usize> {
        match task {
            Task::Act(act) => Some(self.acts[act].in_task),
            Task::Compound(task) => Some(self.compounds[task]),
            Task::Done(_) => None,
        }
    }

    /// Cuts off all that is out of reach from the start, and so from anywhere: with it, each step
    /// for a goal that is out of reach, and what only such steps lead to.
    fn settle(&mut self, world: &World<'_>, start: &Position) -> Result<()> {
        for index in 0..self.gates.len() {
            let gate = &self.gates[index];
            let waits = if gate.needs_all { gate.inputs.len() as u32 } else { 1 };
            self.at_rest.push(Signal { waits, ..Signal::default() });
            self.always.extend((waits == 0).then_some(index));
            gate.inputs.clone().into_iter().for_each(|input| self.gates[input].outputs.push(index));
        }
        loop {
            self.spread(world, start, None)?;
            let is_open = |gate: &usize| self.signals[*gate].waits == 0;
            let is_vain =
                |gate: &usize| is_open(gate) && !self.gates[*gate].commits_to.iter().all(is_open);
            let vain: Vec<_> = self.deeds.iter().copied().filter(is_vain).collect();
            self.gates.iter_mut().for_each(|gate| gate.outputs.retain(is_open));
            if vain.is_empty() {
                return Ok(());
            }
            vain.into_iter().for_each(|gate| self.at_rest[gate].waits = u32::MAX);
        }
    }

    /// Before any estimate: whether the deed is within reach from the start.
    pub fn can_reach(&self, deed: usize) -> bool {
        self.signals[self.deeds[deed]].waits == 0
    }

    /// Opens gates, the cheapest first: every one that can be, or until those `asked` for are open.
    fn spread(
        &mut self,
        world: &World<'_>,
        position: &Position,
        mut asked: Option<&[usize]>,
    ) -> Result<()> {
        self.signals.clone_from(&self.at_rest);
        let literals = (0..self.facts).map(|fact| Literal::new(fact, true));
        let holding =
            literals.map(|literal| if position.state.has(literal) { literal } else { !literal });
        let mut now: Vec<_> = holding.map(Literal::index).collect();
        let mut work = self.gates.len() / 8 + self.on_agenda(world, position, &mut now);
        now.iter().for_each(|&gate| self.signals[gate].waits = 0);
        self.later.clear();
        for &gate in &self.always {
            self.signals[gate].cost = self.gates[gate].own;
            self.later.push(self.gates[gate].own, gate);
        }
        loop {
            let next = now.pop().or_else(|| {
                while let Some([gate, rest @ ..]) = asked
                    && self.signals[*gate].waits == 0
                {
                    asked = Some(rest);
                }
                self.later.pop().filter(|_| asked != Some(&[]))
            });
            let Some(gate) = next else { break };
            let cost = self.signals[gate].cost;
            work += 1 + self.gates[gate].outputs.len();
            for &output in &self.gates[gate].outputs {
                let (signal, Gate { needs_all, own, outputs, .. }) =
                    (&mut self.signals[output], &self.gates[output]);
                if signal.waits == 0 {
                    continue;
                }
                signal.waits -= 1;
                signal.cost.penalty = signal.cost.penalty.max(cost.penalty);
                signal.cost.length = signal.cost.length.saturating_add(cost.length);
                if signal.waits == 0 {
                    signal.cause = (!needs_all).then_some(gate as u32);
                    signal.cost.penalty = signal.cost.penalty.saturating_add(own.penalty);
                    signal.cost.length = signal.cost.length.saturating_add(own.length);
                    if outputs.is_empty() {
                        continue;
                    } else if signal.cost == cost {
                        now.push(output)
                    } else {
                        self.later.push(signal.cost, output)
                    }
                }
            }
        }
        world.budget.spend(work)
    }

    /// Adds the gates of the acts that the agenda can come down to, and gives the work that it took.
    fn on_agenda(&self, world: &World<'_>, position: &Position, gates: &mut Vec<usize>) -> usize {
        let mut seen = FixedBitSet::with_capacity(self.gates.len());
        let (mut open, mut work) = (vec![&position.agenda.items], 0);
        while let Some(items) = open.pop() {
            work += items.len();
            for item in
                items.iter().filter(|item| self.task(item.task).is_some_and(|gate| !seen.put(gate)))
            {
                match item.task {
                    Task::Act(act) => gates.push(self.acts[act].on_agenda),
                    Task::Compound(task) => {
                        open.extend(world.tasks.ways[task].iter().map(|way| &way.subtasks))
                    }
                    Task::Done(_) => {}
                }
            }
        }
        work
    }

    /// `None` if no end can be reached.
    pub fn estimate(&mut self, world: &World<'_>, position: &Position) -> Result<Option<Cost>> {
        self.used = FixedBitSet::with_capacity(self.gates.len());
        let mut open: Vec<_> =
            position.agenda.items.iter().filter_map(|item| self.task(item.task)).collect();
        open.sort_unstable();
        open.dedup();
        // A task that is there twice is counted, or a method that only adds tasks would look free.
        let mut total =
            Cost { penalty: 0, length: (position.agenda.items.len() - open.len()) as u32 };
        open.push(self.goal);
        open.extend(self.demands.iter().zip(&position.met).flat_map(|(gates, &met)| &gates[met..]));
        // What characters' goals will ask for is not known until the gates are open.
        self.spread(world, position, world.aims.is_empty().then_some(&open))?;
        for debt in position.debts.iter().filter(|debt| !world.aims[debt.aim].may_fail) {
            let uses = debt
                .live
                .iter()
                .filter_map(|&literal| self.uses.get(&(debt.aim, literal)).copied());
            let signal = |&gate: &usize| (self.signals[gate].waits, self.signals[gate].cost);
            let Some(easiest) = uses.min_by_key(signal) else { return Ok(None) };
            open.extend([easiest, self.wants[debt.aim]]);
        }
        if open.iter().any(|&gate| self.signals[gate].waits > 0) {
            return Ok(None);
        }
        while let Some(index) = open.pop() {
            let (gate, signal) = (&self.gates[index], self.signals[index]);
            if self.used.put(index) || signal.waits > 0 {
                continue;
            }
            total.penalty += gate.own.penalty;
            total.length += u32::from(gate.is_move);
            open.extend(signal.cause.map(|cause| cause as usize));
            open.extend(if gate.needs_all { &gate.inputs[..] } else { &[] });
            open.extend(&gate.commits_to);
        }
        Ok(Some(total))
    }

    /// Whether the last estimate made this move.
    pub fn prefers(&self, world: &World<'_>, next: Move) -> bool {
        match next {
            Move::Do { deed, place } => {
                let act = &self.acts[world.deeds[deed].act];
                self.used[self.deeds[deed]]
                    && self.used[place.map_or(act.inserted, |_| act.in_task)]
            }
            Move::Open { task, way, .. } => self.used[self.compounds[task] + 1 + way],
            Move::Pass { .. } => true,
        }
    }
}
