//! The ground problem, as one graph of ands and ors.
//!
//! A node is a literal, a task, or a choice between conditions. A unit needs all of some nodes, and
//! gives others. Fact `f` is the node `2f` when false and `2f + 1` when true, and those come first.

use super::reach::Reach;
use crate::search::meter::{Halt, Meter, bytes_of};
use crate::search::program::{Evaluator, Formula, Origin, RuleId, Words, literal, tuple};
use crate::search::store::{Lists, Tuples, bit, set_bit};

const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Unit {
    /// The task or choice that it is a way to do, or the action that it is an effect of.
    pub owner: u32,
    /// The rule's instance. A conditional effect has none, and nor has one side of a choice.
    pub instance: Option<u32>,
    /// How many of its needs are conditions. The rest are its subtasks.
    pub conditions: u32,
    pub is_primitive: bool,
    pub is_total: bool,
}

#[derive(Default)]
pub(super) struct Graph {
    pub facts: u32,
    pub nodes: u32,
    pub root: u32,
    pub init: Vec<u32>,
    pub units: Vec<Unit>,
    pub needs: Lists,
    /// The literals that each unit gives, beside its owner.
    pub gives: Lists,
    /// For each node, the units that it owns, and those that need it.
    pub owned: Lists,
    pub users: Lists,
    pub instances: Tuples,
}

impl Graph {
    /// Takes what can be reached from the atom `root`.
    pub(super) async fn new(reach: Reach<'_>, root: u32, meter: &Meter<'_>) -> Result<Self, Halt> {
        let ways =
            Lists::grouped(reach.questions.atoms.len(), reach.heads.iter().copied().zip(0..));
        let mut builder = Builder {
            reach: &reach,
            meter,
            graph: Self::default(),
            facts: Tuples::default(),
            tasks: vec![root],
            numbers: vec![UNSEEN; reach.questions.atoms.len()],
            bodies: Lists::default(),
        };
        builder.numbers[root as usize] = 0;
        let mut kept = Vec::new();
        for task in 0.. {
            let Some(&atom) = builder.tasks.get(task) else { break };
            for &instance in &ways[atom] {
                builder.visit(instance)?;
                kept.push(instance);
                meter.pause(|| builder.bytes()).await;
            }
        }
        builder.graph.facts = builder.facts.len() as u32;
        builder.graph.root = 2 * builder.graph.facts;
        builder.graph.nodes = builder.graph.root + builder.tasks.len() as u32;
        for (body, &instance) in (0..).zip(&kept) {
            builder.add_instance(instance, body)?;
            meter.pause(|| builder.bytes()).await;
        }
        let Builder { mut graph, facts, .. } = builder;
        graph.init = vec![0; facts.len().div_ceil(32)];
        for fact in 0..graph.facts {
            set_bit(&mut graph.init, fact, reach.program.init.find(&facts[fact]).is_some());
        }
        graph.instances = reach.instances;
        graph.keep(&(0..graph.units.len() as u32).collect::<Vec<_>>());
        Ok(graph)
    }

    /// Leaves only these units in the nodes' lists.
    pub(super) fn keep(&mut self, units: &[u32]) {
        let owners = units.iter().map(|&unit| (self.unit(unit).owner, unit));
        let needs = units.iter().flat_map(|&unit| self.needs[unit].iter().map(move |&n| (n, unit)));
        let nodes = self.nodes as usize;
        (self.owned, self.users) = (Lists::grouped(nodes, owners), Lists::grouped(nodes, needs));
    }

    pub(super) fn unit(&self, unit: u32) -> Unit {
        self.units[unit as usize]
    }

    /// The ways to do a task.
    pub(super) fn ways(&self, task: u32) -> impl Iterator<Item = u32> {
        self.owned[task].iter().copied().filter(|&unit| self.unit(unit).instance.is_some())
    }

    pub(super) fn subtasks(&self, unit: u32) -> &[u32] {
        &self.needs[unit][self.unit(unit).conditions as usize..]
    }

    pub(super) fn instance(&self, unit: u32) -> (RuleId, &[u32]) {
        let words = &self.instances[self.unit(unit).instance.expect("only instances are applied")];
        (RuleId(words[0]), &words[1..])
    }

    pub(super) fn is_literal(&self, node: u32) -> bool {
        node < 2 * self.facts
    }

    pub(super) fn allows(&self, state: &[u32], unit: u32) -> bool {
        self.needs[unit][..self.unit(unit).conditions as usize].iter().all(|&node| {
            if self.is_literal(node) {
                bit(state, node / 2) == (node % 2 == 1)
            } else {
                self.owned[node].iter().any(|&side| self.allows(state, side))
            }
        })
    }

    /// Does an action that the state allows: its deletes, and then its adds.
    pub(super) fn apply(&self, state: &mut [u32], unit: u32) {
        let effects =
            self.owned[self.unit(unit).owner].iter().filter(|&&effect| self.allows(state, effect));
        let literals: Words = effects.flat_map(|&effect| &self.gives[effect]).copied().collect();
        for value in [false, true] {
            for literal in literals.iter().filter(|&literal| literal % 2 == u32::from(value)) {
                set_bit(state, literal / 2, value);
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = [&self.needs, &self.gives, &self.owned, &self.users];
        lists.map(Lists::bytes).iter().sum::<usize>()
            + bytes_of(&self.units)
            + self.instances.bytes()
    }
}

struct Builder<'a> {
    reach: &'a Reach<'a>,
    meter: &'a Meter<'a>,
    graph: Graph,
    /// Those that can change.
    facts: Tuples,
    /// The atom of each task, and the task of each atom.
    tasks: Vec<u32>,
    numbers: Vec<u32>,
    /// The subtasks of each instance visited.
    bodies: Lists,
}

impl<'a> Builder<'a> {
    /// Numbers an instance's subtasks, and the facts that it can change.
    fn visit(&mut self, instance: u32) -> Result<(), Halt> {
        let (program, words) = (self.reach.program, &self.reach.instances[instance]);
        let (rule, binding) = (program.rule(RuleId(words[0])), &words[1..]);
        self.meter.spend(5 + 8 * rule.body.len())?;
        let mut body = Words::new();
        for call in &rule.body {
            let atom =
                self.reach.questions.atoms.find(&tuple(call.symbol.0, &call.arguments, binding));
            let atom = atom.expect("an instance's calls were all answered");
            if self.numbers[atom as usize] == UNSEEN {
                self.numbers[atom as usize] = self.tasks.len() as u32;
                self.tasks.push(atom);
            }
            body.push(self.numbers[atom as usize]);
        }
        self.bodies.push(&body);
        let Origin::Action(action) = rule.origin else { return Ok(()) };
        self.reach.evaluator().effects(action, binding, |atom, adds, _| {
            if program.init.find(&atom).is_some() != adds {
                self.facts.insert(&atom);
            }
        })
    }

    fn add_instance(&mut self, instance: u32, body: u32) -> Result<(), Halt> {
        let (program, words) = (self.reach.program, &self.reach.instances[instance]);
        let (rule, binding) = (program.rule(RuleId(words[0])), &words[1..]);
        self.meter.spend(15 + 8 * rule.literals.len())?;
        let ask = |atom: &[u32], wanted| match self.facts.find(atom) {
            Some(fact) => Formula::Fact(fact, wanted),
            None => Formula::Known(program.init.find(atom).is_some() == wanted),
        };
        let evaluator = Evaluator { program, meter: self.meter, ask };
        // The grounder has checked those that never change.
        let literals = rule.literals.iter().filter(|each| program.fluent[each.predicate as usize]);
        let mut guard: Vec<_> = literals
            .map(|each| ask(&tuple(each.predicate, &each.arguments, binding), each.wanted))
            .collect();
        for clause in &rule.clauses {
            guard.push(evaluator.clause(clause, binding)?);
        }
        if guard.contains(&Formula::Known(false)) {
            return Ok(());
        }
        let (mut gives, mut conditional) = (Words::new(), Vec::new());
        if let Origin::Action(action) = rule.origin {
            evaluator.effects(action, binding, |atom, adds, condition| {
                match (self.facts.find(&atom).map(|fact| literal(fact, adds)), condition) {
                    (Some(literal), Formula::Known(_)) => gives.push(literal),
                    (Some(literal), condition) => conditional.push((literal, condition)),
                    (None, _) => {}
                }
            })?;
        }
        let first = self.graph.root;
        let unit = Unit {
            owner: first + self.numbers[self.reach.heads[instance as usize] as usize],
            instance: Some(instance),
            conditions: 0,
            is_primitive: program.primitive(rule.symbol).is_some(),
            is_total: program.total || rule.is_total(),
        };
        let subtasks: Words = self.bodies[body].iter().map(|task| first + task).collect();
        self.add_unit(unit, &guard, &subtasks, &gives);
        for (literal, condition) in conditional {
            self.add_unit(Unit { instance: None, ..unit }, &[condition], &[unit.owner], &[literal]);
        }
        Ok(())
    }

    fn add_unit(&mut self, unit: Unit, guard: &[Formula], subtasks: &[u32], gives: &[u32]) {
        let mut needs = Words::new();
        guard.iter().for_each(|formula| self.add_needs(formula, &mut needs));
        self.graph.units.push(Unit { conditions: needs.len() as u32, ..unit });
        needs.extend_from_slice(subtasks);
        self.graph.needs.push(&needs);
        self.graph.gives.push(gives);
    }

    fn add_needs(&mut self, formula: &Formula, needs: &mut Words) {
        match formula {
            Formula::Known(_) => {}
            &Formula::Fact(fact, wanted) => needs.push(literal(fact, wanted)),
            Formula::Join { all: true, parts } => {
                parts.iter().for_each(|part| self.add_needs(part, needs));
            }
            Formula::Join { all: false, parts } => {
                let owner = self.graph.nodes;
                self.graph.nodes += 1;
                needs.push(owner);
                let side = Unit {
                    owner,
                    instance: None,
                    conditions: 0,
                    is_primitive: false,
                    is_total: true,
                };
                parts.chunks(1).for_each(|part| self.add_unit(side, part, &[], &[]));
            }
        }
    }

    fn bytes(&self) -> usize {
        let own = self.facts.bytes() + self.bodies.bytes() + 3 * bytes_of(&self.numbers);
        self.reach.bytes() + self.graph.bytes() + own
    }
}
