//! What minds do unasked: thinking at intervals, and the start and the generations of a population.

use dramaturg_minds::Order;
use dramaturg_minds::genetic::fitness;
use dramaturg_script::Value;
use dramaturg_script::program::AgentId;
use dramaturg_world::Stage;

use super::design::{Breeding, Design, Wiring, Works};
use super::{Minds, birth, inputs};

/// An agent's inputs, unless its mind's `while` does not hold.
fn inputs_if_awake(agent: AgentId, wiring: &Wiring, stage: &mut Stage) -> Option<Vec<Value>> {
    let is_awake =
        wiring.guard.is_none_or(|code| stage.evaluate(agent, code) == Some(Value::Bool(true)));
    if is_awake { inputs(agent, wiring, stage) } else { None }
}

impl Minds {
    pub(super) fn scatter(&self, stage: &mut Stage) {
        for (at, design) in self.designs.all.iter().enumerate() {
            let Some(genetic) = &design.scatter else { continue };
            for (agent, wiring) in self.designs.having(at, stage.view()) {
                let genes =
                    genetic.random(&mut birth(stage.seed(), design, stage.view().name(agent)));
                wiring
                    .outputs
                    .iter()
                    .zip(genes)
                    .for_each(|(&slot, gene)| stage.assign(agent, slot, gene));
            }
        }
    }

    pub(super) fn think_when_due(&mut self, stage: &mut Stage) {
        let designs = self.designs.clone();
        for (at, design) in designs.all.iter().enumerate() {
            let is_due =
                design.every.is_some_and(|ticks| (stage.elapsed() + 1).is_multiple_of(ticks));
            if !is_due && !self.tick.breeding.contains(&at) {
                continue;
            }
            let having = designs.having(at, stage.view());
            if let Works::Breeding(breeding) = &design.works {
                breed(design, breeding, &having, stage);
                continue;
            }
            for (agent, wiring) in having {
                // A slow service is asked less often, and not ever later.
                if self.remote.is_awaited(design, stage.view().name(agent)) {
                    continue;
                }
                let Some(inputs) = inputs_if_awake(agent, wiring, stage) else { continue };
                if let Err(fault) = self.give(agent, wiring, Order::Think(inputs), stage) {
                    stage.report(agent, design.span, &fault);
                }
            }
        }
    }
}

fn breed(design: &Design, breeding: &Breeding, all: &[(AgentId, &Wiring)], stage: &mut Stage) {
    let (mut judged, mut trials) = (Vec::new(), Vec::new());
    for &(agent, wiring) in all {
        match inputs_if_awake(agent, wiring, stage).map(|inputs| fitness(&inputs[0])) {
            Some(Ok(fitness)) => {
                judged.push((agent, wiring));
                trials.push((fitness, wiring.present(agent, stage.view())));
            }
            Some(Err(why)) => stage.report(agent, design.span, &design.fault(why)),
            None => {}
        }
    }
    // Those that were not judged are left as they are, and count towards the size.
    let size = breeding.size.unwrap_or(all.len()).saturating_sub(all.len() - judged.len());
    let mut dice =
        birth(stage.seed(), design, &design.key.as_str().into()).of(stage.elapsed().to_le_bytes());
    let mut generation = breeding.genetic.breed(&trials, breeding.share, size, &mut dice);
    for (parent, genes) in generation.born {
        let ((parent, wiring), view) = (judged[parent], stage.view());
        let inherited = wiring.inherited.iter().map(|&slot| (slot, view.read(parent, slot)));
        let values = inherited.chain(wiring.outputs.iter().copied().zip(genes)).collect();
        stage.spawn(parent, design.span, view.template(parent), values);
    }
    generation.dead.sort_unstable();
    for (at, (&(agent, _), (_, genes))) in judged.iter().zip(trials).enumerate() {
        if generation.dead.binary_search(&at).is_ok() {
            stage.destroy(agent, design.span);
        } else if let Some(done) = &design.done {
            let why = format!("it has lived through a generation of {}", design.name);
            stage.signal_because(agent, done.clone(), genes, why);
        }
    }
}
