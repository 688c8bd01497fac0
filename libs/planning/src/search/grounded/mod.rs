//! Grounds the problem, and searches it under a heuristic. It is complete for any order of tasks, and
//! pays for that with all the time and memory that grounding takes.

mod best_first;
mod explain;
mod frontier;
mod graph;
mod progress;
mod questions;
mod reach;
mod relaxed;
mod route;
mod shorten;

use std::ops::ControlFlow;

use self::best_first::BestFirst;
use self::frontier::Temper;
use self::graph::Graph;
use self::reach::Reach;
use self::relaxed::Relaxation;
use super::Finding;
use super::meter::{Halt, Meter};
use super::program::Program;

/// The work that the first search, whose plans are the shortest, does before the others start.
const HEAD_START: u64 = 200_000;

pub(super) async fn search(
    program: &Program<'_>,
    seed: u64,
    meter: &Meter<'_>,
) -> Result<Finding, Halt> {
    let reach = Reach::new(program, meter).await?;
    let Some(root) = reach.questions.atoms.find(&[program.root.0]) else {
        return Ok(Finding::Blocked(explain::obstacle(&reach)));
    };
    let mut graph = Graph::new(reach, root, meter).await?;
    prune(&mut graph, meter).await?;
    // Few plans need tasks to interleave, so the first search is linear even in partial order.
    let mut kinds = vec![(0, Temper::Trusting, true), (HEAD_START, Temper::Diving, program.total)];
    kinds.extend((!program.total).then_some((HEAD_START, Temper::Trusting, false)));
    let mut searches = Vec::new();
    for (work, temper, is_linear) in kinds {
        searches.push((work, BestFirst::new(program, &graph, temper, is_linear, seed, meter)?));
    }
    while let Some(next) = (0..searches.len()).min_by_key(|&index| searches[index].0) {
        let (work, search) = &mut searches[next];
        let began = meter.spent();
        match search.step()? {
            ControlFlow::Continue(()) => *work += meter.spent() - began,
            ControlFlow::Break(Some(solution)) => return Ok(Finding::Plan(solution)),
            ControlFlow::Break(None) if search.is_complete() => break,
            ControlFlow::Break(None) => drop(searches.remove(next)),
        }
        let held = searches.iter().map(|(_, search)| search.bytes());
        meter.pause(|| graph.bytes() + held.sum::<usize>()).await;
    }
    Ok(Finding::Exhausted)
}

/// Drops what the relaxation cannot reach from the start. That may leave more that the root cannot
/// come to, and so it goes round until little changes.
async fn prune(graph: &mut Graph, meter: &Meter<'_>) -> Result<(), Halt> {
    let mut relaxation = Relaxation::new(0);
    let mut count = graph.units.len();
    loop {
        let kept = relaxation.reachable(graph);
        graph.keep(&kept);
        meter.spend(2 * relaxation.work)?;
        meter.pause(|| graph.bytes() + relaxation.bytes()).await;
        if kept.len() >= count - count / 20 {
            return Ok(());
        }
        count = kept.len();
    }
}
