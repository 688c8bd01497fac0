//! Sending a sample to the causal engine, and taking its answer and those of its rays.

use std::collections::BTreeSet;

use dramaturg_causality::{MAX_OBJECTS, Object, SERVICE, Sample, Step, TraitId};
use dramaturg_script::Value;
use dramaturg_world::{Outcome, RequestId, Stage};

use super::batch::{Batch, State};
use super::book::{Book, agent_named};
use crate::scene;

impl Batch {
    /// If its period is over and its rays are back, asks for its verdict. Says whether it can be
    /// released.
    pub fn advance(&mut self, book: &Book, surprise: f64, stage: &mut Stage) -> bool {
        if self.state == State::Gathering && stage.tick() >= self.closes && self.rays.is_empty() {
            if self.sample.occurrences.iter().all(|occurrence| occurrence.laws.is_empty()) {
                return true;
            }
            self.state = match self.ask(book, surprise, stage) {
                Ok(request) => State::Asked(request),
                Err(why) => State::Answered(Err(why)),
            };
        }
        matches!(self.state, State::Answered(_))
    }

    fn ask(&mut self, book: &Book, surprise: f64, stage: &mut Stage) -> Result<RequestId, String> {
        let objects = objects(&self.sample, book, stage)?;
        let sample = &mut self.sample;
        (sample.objects, sample.surprise) = (objects, surprise);
        // The row only tells one sample from another. Whoever sends it adds the sample itself.
        let args = [self.held[0].serial.0 as f64, self.held.len() as f64].map(Value::Number);
        stage.cause = self.held[0].cause;
        let asked = stage.request(SERVICE, args.into(), book.settings.timeout);
        asked.map_err(|fault| fault.message().into())
    }

    pub fn take_reply(&mut self, request: RequestId, outcome: &Outcome) {
        if self.state == State::Asked(request) {
            self.state = State::Answered(match outcome {
                Outcome::Ok(value) => Ok(value.clone().unwrap_or_default()),
                Outcome::Failed(why) => Err(format!("the causal engine failed: {why}")),
                Outcome::Timeout => Err("the causal engine did not answer in time".into()),
            });
        } else if let Some([occurrence, law, at]) = self.rays.remove(&request.number) {
            match scene::first_hit(outcome) {
                Ok(hit) => {
                    let occurrence = &mut self.sample.occurrences[occurrence];
                    occurrence.laws[law].given[at] = hit;
                }
                Err(why) => {
                    self.state = State::Answered(Err(format!("a ray has no answer: {why}")))
                }
            }
        }
    }
}

/// The agents that a sample names or that its laws can choose among, in agent order.
fn objects(sample: &Sample, book: &Book, stage: &mut Stage) -> Result<Vec<Object>, String> {
    let applied = || sample.occurrences.iter().flat_map(|occurrence| &occurrence.laws);
    let laws: BTreeSet<u32> = applied().map(|applied| applied.law).collect();
    let steps = || laws.iter().flat_map(|&law| book.laws[law as usize].all_steps());
    let pool = |step: &Step| if let Step::Swap { among, .. } = *step { Some(among) } else { None };
    let pools: BTreeSet<TraitId> = steps().filter_map(pool).collect();
    let needs = steps().flat_map(Step::recasts).map(|recast| recast.needs);
    let needs = needs.chain(book.events.iter().map(|kind| kind.needs)).flatten();
    let traits: BTreeSet<TraitId> = needs.chain(pools.iter().copied()).collect();

    let view = stage.view();
    let values = sample.occurrences.iter().flat_map(|it| it.roles.iter().chain(&it.given));
    let values = values.chain(applied().flat_map(|applied| &applied.given));
    let mut agents: Vec<_> = values.filter_map(|value| agent_named(value, view)).collect();
    agents.extend(pools.iter().flat_map(|pool| book.traits[pool.0 as usize].whom.members(view)));
    agents.sort_unstable_by_key(|&agent| view.order(agent));
    agents.dedup();
    if agents.len() > MAX_OBJECTS {
        return Err(format!("{} objects are over the limit of {MAX_OBJECTS}", agents.len()));
    }

    let object = |agent| {
        let traits =
            traits.iter().copied().filter(|&it| book.has_trait(agent, it, stage)).collect();
        let view = stage.view();
        let template = view.program.template(view.template(agent));
        // Agents with the same behaviours are alike in one more way than their groups say.
        let behaviours = view.program.groups.count() as u32 + template.class.0;
        let classes = template.groups.iter().map(|group| group.0).chain([behaviours]).collect();
        Object { name: view.name(agent).clone(), location: view.location(agent), classes, traits }
    };
    Ok(agents.into_iter().map(object).collect())
}
