//! Greedy best-first search over positions. It visits none twice, and ends if they are finite.

use fastrand::Rng;

use super::frontier::{Frontier, Merit};
use super::graph::Graph;
use super::progress::{Move, Mover, Position};
use super::relaxed::Relaxation;
use crate::Solution;
use crate::search::derivation::Derivation;
use crate::search::meter::{Halt, Meter, bytes_of};
use crate::search::program::Program;
use crate::search::store::Tuples;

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
    /// The edge by which each position but the first was reached.
    arrivals: Vec<u32>,
    edges: Vec<Edge>,
    /// Each size of relaxed plan, with each word of a state's facts that has been seen at it.
    familiar: Vec<Vec<u32>>,
    familiar_tasks: Tuples,
    position: Position,
    moves: Vec<Move>,
}

impl<'a> BestFirst<'a> {
    pub(super) fn new(program: &'a Program, graph: &'a Graph, seed: u64, meter: &'a Meter) -> Self {
        Self {
            program,
            graph,
            meter,
            rng: Rng::with_seed(seed),
            mover: Mover::new(program, graph),
            relaxation: Relaxation::default(),
            frontier: Frontier::new(),
            visited: Tuples::default(),
            arrivals: Vec::new(),
            edges: Vec::new(),
            familiar: Vec::new(),
            familiar_tasks: Tuples::default(),
            position: Position::start(graph),
            moves: Vec::new(),
        }
    }

    pub(super) async fn run(mut self) -> Result<Option<Solution>, Halt> {
        let mut words = Vec::new();
        self.position.encode(&mut words);
        self.visited.insert(&words);
        self.mover.moves(&self.position, &mut self.moves);
        self.expand(0, 0)?;
        while let Some(id) = self.frontier.pop() {
            self.meter.spend(10)?;
            let edge = self.edges[id as usize];
            if std::mem::replace(&mut self.edges[id as usize].is_taken, true) {
                continue;
            }
            self.position.decode(&self.visited[edge.from]);
            let mut depth = edge.depth;
            self.follow(edge.by, |_, _| {
                depth += 1;
                Ok(())
            })?;
            if self.position.tasks.is_empty() {
                return self.plan(id).map(Some);
            }
            if !self.moves.is_empty() {
                self.position.encode(&mut words);
                self.meter.spend(10 + words.len() / 2)?;
                if let (position, true) = self.visited.insert(&words) {
                    self.arrivals.push(id);
                    self.expand(position, depth)?;
                }
            }
            self.meter.pause(|| self.bytes()).await;
        }
        Ok(None)
    }

    /// Makes a move and those that it forces, and leaves the moves that there are after them.
    fn follow(
        &mut self,
        mut next: Move,
        mut making: impl FnMut(&Position, Move) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        for _ in 0..FORCED {
            making(&self.position, next)?;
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
        let estimate = self.relaxation.estimate(self.graph, state, tasks, self.program.total);
        self.meter.spend(self.relaxation.work + 10 * self.moves.len())?;
        let Some(estimate) = estimate else { return Ok(()) };
        let is_novel = self.is_novel(estimate.plan);
        self.rng.shuffle(&mut self.moves);
        // Among equals, the tasks go in the order in which they were written.
        self.moves.sort_by_key(|by| std::cmp::Reverse(by.slot));
        for &by in &self.moves {
            let Some(regret) = self.relaxation.regret(self.graph, by.unit) else { continue };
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
            let position = self.edges[edge as usize].from.checked_sub(1)?;
            Some(self.arrivals[position as usize])
        };
        let path: Vec<_> = std::iter::successors(Some(last), before).collect();
        let (program, graph) = (self.program, self.graph);
        let mut derivation = Derivation::new(program, self.meter);
        self.position = Position::start(graph);
        for &edge in path.iter().rev() {
            self.follow(self.edges[edge as usize].by, |position, Move { slot, unit }| {
                let (rule, binding) = graph.instance(unit);
                derivation.apply(
                    position.tasks.len() - 1 - slot as usize,
                    program.rule(rule),
                    binding,
                )
            })?;
        }
        Ok(derivation.finish())
    }

    fn bytes(&self) -> usize {
        let familiar = self.familiar.len() * (size_of::<Vec<u32>>() + 4 * self.graph.init.len());
        let positions =
            self.visited.bytes() + bytes_of(&self.arrivals) + self.familiar_tasks.bytes();
        let moves = bytes_of(&self.edges) + self.frontier.bytes();
        familiar + positions + moves + self.relaxation.bytes() + self.graph.bytes()
    }
}
