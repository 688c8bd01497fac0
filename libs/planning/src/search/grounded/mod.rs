//! Grounds the problem, and searches it under a heuristic. It is complete for any order of tasks, and
//! pays for that with all the time and memory that grounding takes.

mod best_first;
mod explain;
mod frontier;
mod graph;
mod progress;
mod reach;
mod relaxed;
mod route;

use self::best_first::BestFirst;
use self::graph::Graph;
use self::reach::Reach;
use self::relaxed::Relaxation;
use super::Finding;
use super::meter::{Halt, Meter};
use super::program::Program;

pub(super) async fn search(
    program: &Program<'_>,
    seed: u64,
    meter: &Meter<'_>,
) -> Result<Finding, Halt> {
    let reach = Reach::new(program, meter).await?;
    let Some(root) = reach.atoms.find(&[program.root.0]) else {
        return Ok(Finding::Blocked(explain::obstacle(&reach)));
    };
    let mut graph = Graph::new(reach, root, meter).await?;
    prune(program, &mut graph, meter).await?;
    let solution = BestFirst::new(program, &graph, seed, meter).run().await?;
    Ok(solution.map_or(Finding::Exhausted, Finding::Plan))
}

/// Drops what the relaxation cannot reach from the start. That may leave more that the root cannot
/// come to, and so it goes round until little changes.
async fn prune(program: &Program<'_>, graph: &mut Graph, meter: &Meter<'_>) -> Result<(), Halt> {
    let mut relaxation = Relaxation::default();
    let mut count = graph.units.len();
    loop {
        relaxation.estimate(graph, &graph.init, &[graph.root], program.total);
        let units = 0..graph.units.len() as u32;
        let kept: Vec<_> = units.filter(|&unit| relaxation.cost(unit).is_some()).collect();
        graph.keep(&kept);
        meter.spend(2 * relaxation.work)?;
        meter.pause(|| graph.bytes() + relaxation.bytes()).await;
        if kept.len() >= count - count / 20 {
            return Ok(());
        }
        count = kept.len();
    }
}
