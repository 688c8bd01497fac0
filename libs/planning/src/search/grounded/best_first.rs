//! Greedy best-first search over positions. It visits none twice, and ends if they are finite.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::frontier::{Frontier, Merit, Temper};
use super::graph::Graph;
use super::progress::{Move, Mover, Position};
use super::relaxed::Relaxation;
use super::shorten::shorten;
use crate::model::ObjectId;
use crate::search::derivation::Derivation;
use crate::search::meter::{Halt, Meter, bytes_of};
use crate::search::program::{Origin, Program};
use crate::search::store::Tuples;
use crate::{Solution, Step};

/// The most moves with no alternative that are made without an estimate. They may go on for ever.
const FORCED: usize = 64;

#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    by: Move,
    depth: u32,
    is_taken: bool,
}

pub(super) struct BestFirst<'a> {
    program: &'a Program<'a>,
    graph: &'a Graph,
    meter: &'a Meter<'a>,
    rng: Rng,
    mover: Mover<'a>,
    relaxation: Relaxation,
    frontier: Frontier,
    visited: Tuples,
    /// The edge by which each position was reached, but for the first.
    arrivals: Vec<u32>,
    edges: Vec<Edge>,
    /// For each size of relaxed plan, the facts and the first tasks that have been seen with it.
    familiar: Vec<Vec<u32>>,
    familiar_tasks: Tuples,
    position: Position,
    moves: Vec<Move>,
    /// The position, encoded.
    words: Vec<u32>,
}

impl<'a> BestFirst<'a> {
    pub(super) fn new(
        program: &'a Program,
        graph: &'a Graph,
        temper: Temper,
        is_linear: bool,
        seed: u64,
        meter: &'a Meter,
    ) -> Result<Self, Halt> {
        let mut search = Self {
            program,
            graph,
            meter,
            rng: Rng::with_seed(seed),
            mover: Mover::new(program, graph, is_linear),
            relaxation: Relaxation::new(seed),
            frontier: Frontier::new(temper),
            visited: Tuples::default(),
            arrivals: Vec::new(),
            edges: Vec::new(),
            familiar: Vec::new(),
            familiar_tasks: Tuples::default(),
            position: Position::start(graph),
            moves: Vec::new(),
            words: Vec::new(),
        };
        search.mover.moves(&search.position, &mut search.moves);
        search.visit(0, 0)?;
        Ok(search)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.program.total || !self.mover.is_linear
    }

    /// Takes the next move. At the end it gives a plan, or none.
    pub(super) fn step(&mut self) -> Result<ControlFlow<Option<Solution>>, Halt> {
        let Some(id) = self.frontier.pop() else { return Ok(ControlFlow::Break(None)) };
        self.meter.spend(15)?;
        let Edge { from, by, mut depth, is_taken } = self.edges[id as usize];
        if !is_taken {
            self.edges[id as usize].is_taken = true;
            self.position.decode(&self.visited[from]);
            self.follow(by, |_, _| depth += 1)?;
            if self.position.tasks.is_empty() {
                return Ok(ControlFlow::Break(Some(self.plan(id)?)));
            }
            self.visit(id, depth)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn visit(&mut self, arrival: u32, depth: u32) -> Result<(), Halt> {
        if self.moves.is_empty() {
            return Ok(());
        }
        self.position.encode(&mut self.words);
        self.meter.spend(10 + self.words.len() / 2)?;
        let (position, true) = self.visited.insert(&self.words) else { return Ok(()) };
        self.arrivals.push(arrival);
        self.expand(position, depth)
    }

    /// Makes a move and those that it forces, and leaves the moves that there are after them.
    fn follow(
        &mut self,
        mut next: Move,
        mut making: impl FnMut(&Position, Move),
    ) -> Result<(), Halt> {
        for _ in 0..FORCED {
            making(&self.position, next);
            self.mover.apply(&mut self.position, next);
            self.mover.moves(&self.position, &mut self.moves);
            self.meter.spend(std::mem::take(&mut self.mover.work))?;
            let [only] = self.moves[..] else { break };
            next = only;
        }
        Ok(())
    }

    fn expand(&mut self, from: u32, depth: u32) -> Result<(), Halt> {
        let Position { state, tasks, .. } = &self.position;
        let estimate = self.relaxation.estimate(self.graph, state, tasks, self.mover.is_linear);
        self.meter.spend(self.relaxation.work + 10 * self.moves.len())?;
        let Some(estimate) = estimate else { return Ok(()) };
        let is_novel = self.is_novel(estimate.plan);
        self.rng.shuffle(&mut self.moves);
        // Among equals, the tasks go in the order in which they were written.
        self.moves.sort_by_key(|by| self.frontier.age(!by.slot));
        for &by in &self.moves {
            let regret = self.relaxation.regret(self.graph, by.unit);
            let is_preferred = self.relaxation.prefers(self.graph, by.unit);
            let merit = Merit { estimate, depth, is_novel, is_preferred, regret };
            self.frontier.push(self.edges.len() as u32, merit);
            self.edges.push(Edge { from, by, depth, is_taken: false });
        }
        Ok(())
    }

    fn is_novel(&mut self, size: u32) -> bool {
        let Position { state, tasks, .. } = &self.position;
        self.familiar.resize(self.familiar.len().max(size as usize + 1), Vec::new());
        let familiar = &mut self.familiar[size as usize];
        familiar.resize(state.len(), 0);
        let mut is_novel = self.familiar_tasks.insert(&[size, tasks[tasks.len() - 1]]).1;
        for (seen, word) in familiar.iter_mut().zip(state) {
            is_novel |= word & !*seen != 0;
            *seen |= word;
        }
        is_novel
    }

    /// Makes the moves again, from the start to the end of the edge `last`.
    fn plan(&mut self, last: u32) -> Result<Solution, Halt> {
        let before = |&edge: &u32| {
            let from = self.edges[edge as usize].from;
            (from > 0).then(|| self.arrivals[from as usize])
        };
        let path: Vec<_> = std::iter::successors(Some(last), before).collect();
        let (program, graph) = (self.program, self.graph);
        // Each unit, with how many open tasks were in front of its own.
        let mut made = Vec::new();
        self.position = Position::start(graph);
        for &edge in path.iter().rev() {
            self.follow(self.edges[edge as usize].by, |position, Move { slot, unit }| {
                made.push((position.tasks.len() - 1 - slot as usize, unit));
            })?;
        }
        if program.model.root.is_none() {
            let units = made.iter().map(|&(_, unit)| unit);
            let mut steps = units.filter(|&unit| graph.unit(unit).is_primitive).collect();
            shorten(graph, &mut steps, self.meter);
            let steps = steps.iter().filter_map(|&unit| {
                let (rule, objects) = graph.instance(unit);
                let Origin::Action(action) = program.rule(rule).origin else { return None };
                Some(Step { action, arguments: objects.iter().copied().map(ObjectId).collect() })
            });
            return Ok(Solution { steps: steps.collect(), ..Solution::default() });
        }
        let mut derivation = Derivation::new(program, self.meter);
        for (skip, unit) in made {
            let (rule, binding) = graph.instance(unit);
            derivation.apply(skip, program.rule(rule), binding)?;
        }
        Ok(derivation.finish())
    }

    pub(super) fn bytes(&self) -> usize {
        let familiar = self.familiar.len() * (size_of::<Vec<u32>>() + 4 * self.graph.init.len());
        let positions =
            self.visited.bytes() + bytes_of(&self.arrivals) + self.familiar_tasks.bytes();
        let moves = bytes_of(&self.edges) + self.frontier.bytes();
        familiar + positions + moves + self.relaxation.bytes()
    }
}
