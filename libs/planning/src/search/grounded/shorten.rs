//! Drops the steps that a plain plan can do without. A greedy search leaves some, and in a story they
//! show.

use super::graph::Graph;
use crate::search::meter::Meter;

/// `steps` are units, and the last is the goal's. Each in turn is left out, with all that then cannot
/// be done, and stays out if the goal is still reached. A limit only ends this early.
pub(super) fn shorten(graph: &Graph, steps: &mut Vec<u32>, meter: &Meter) {
    let mut before = graph.init.clone();
    let mut next = 0;
    while next + 1 < steps.len() && meter.spend(5 * (steps.len() - next) + before.len()).is_ok() {
        let mut state = before.clone();
        let mut rest = steps[next + 1..].to_vec();
        rest.retain(|&step| {
            let is_possible = graph.allows(&state, step);
            if is_possible {
                graph.apply(&mut state, step);
            }
            is_possible
        });
        if rest.last() == steps.last() {
            steps.splice(next.., rest);
        } else {
            graph.apply(&mut before, steps[next]);
            next += 1;
        }
    }
}
