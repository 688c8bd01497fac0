//! A story, as an extension: it joins the mediator's director to the world.
//!
//! Facts are read from the world in each tick, steps go out as signals, and a signal that is a
//! visitor's act is taken out of the post until it has been judged.

mod acts;
mod dialect;
mod outline;
mod parts;
mod senses;
mod stored;
mod stubs;
mod table;
mod verify;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use dramaturg_ape::Mover;
use dramaturg_mediation::{Act, Cue, Director, Facts, Plan, Rules, Story, Ticket, Truth};
use dramaturg_planning::model::{Fact, ObjectId, PredicateId};
use dramaturg_script::program::AgentId;
use dramaturg_script::{Text, Value};
use dramaturg_source::Span;
use dramaturg_world::{
    CauseId, Extension, Fault, Message, Outcome, RequestId, Stage, View, ticks_in,
};
use serde::{Deserialize, Serialize};

pub(crate) use self::dialect::StoryDialect;
use self::dialect::same;
use self::parts::{Signals, Who};
use self::senses::Senses;
pub use self::stubs::stubs;
use self::table::{Call, ENDED, INTERRUPTED, STRANDED};
pub use self::verify::{Verdict, verify};

/// The name of the service that searches.
pub(crate) const MEDIATOR: &str = "mediator";

/// In seconds: how long the world has to catch up with what a step or an act has brought about; how
/// often paths are asked for; and the pause after a search has been refused.
const SETTLING: f64 = 0.5;
const REACH_EVERY: f64 = 0.5;
const BACK_OFF: f64 = 0.5;

/// Rehearsals of one show meet the same cases again and again.
const MAX_ANSWERS: usize = 50_000;

/// A show's story, which does not change as it runs.
pub struct Script {
    pub story: Story,
    pub rules: Rules,
    /// The story's brief, as it is sent.
    brief: Text,
    /// For each object, and for each action.
    names: Vec<Text>,
    signals: Vec<Signals>,
    senses: Senses,
    /// In ticks, for an act that has no response ready.
    timeout: u64,
    begins: bool,
    span: Span,
    answers: Mutex<BTreeMap<u128, Outcome>>,
}

impl Script {
    /// What the mediator's service would answer.
    pub(crate) fn rehearse(&self, args: &[Value]) -> Outcome {
        let [_, Value::Text(case)] = args else {
            return Outcome::Failed("only a story asks the mediator".into());
        };
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if answers.len() >= MAX_ANSWERS {
            answers.clear();
        }
        let answer =
            answers.entry(xxhash_rust::xxh3::xxh3_128(case.as_bytes())).or_insert_with(|| {
                let plan = self.story.replan_text(case, &|| false);
                plan.map_or_else(
                    |why| Outcome::Failed(why.to_string()),
                    |plan| Outcome::Ok(Some(plan.into())),
                )
            });
        answer.clone()
    }

    /// An act's arguments as its agent is told them.
    fn arguments(&self, act: Act) -> Vec<Value> {
        let step = self.story.step(act);
        let who = &self.signals[step.action.index()].who;
        let others =
            step.arguments.iter().enumerate().filter(|(at, _)| *who != Some(Who::Parameter(*at)));
        others.map(|(_, object)| self.names[object.index()].clone().into()).collect()
    }

    fn object(&self, name: &str) -> Option<ObjectId> {
        self.names.iter().position(|own| same(own, name)).map(ObjectId::new)
    }
}

/// All that changes.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    director: Option<Director>,
    /// The tick in which the story is to begin.
    begins_at: Option<u64>,
    /// Visitors' acts that wait to be judged, in order.
    held: VecDeque<acts::Held>,
    /// By the numbers of their requests.
    searches: BTreeMap<u64, Ticket>,
    /// What the world has yet to agree with, and until when it is given.
    settling: BTreeMap<Truth, u64>,
    /// The last answer about paths, and when to ask again; never while a request is open.
    reached: Option<Vec<Truth>>,
    reach_at: Option<u64>,
    /// Agents that were reset in the last tick, and so have forgotten their steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    forgetful: Vec<Text>,
    /// The latest act, which the searches and steps that follow are put down to.
    cause: Option<CauseId>,
}

pub(crate) struct Teller {
    script: Option<Arc<Script>>,
    /// Whom paths are for.
    mover: Mover,
    progress: Option<Progress>,
    /// More of the forgetful, whose names have not been looked up.
    reset: Vec<AgentId>,
}

impl Teller {
    pub fn new(script: Option<Arc<Script>>, mover: Mover) -> Self {
        Teller { script, mover, progress: None, reset: Vec::new() }
    }

    pub fn director(&self) -> Option<&Director> {
        self.progress.as_ref()?.director.as_ref()
    }

    fn parts(&mut self) -> Option<(&Script, &mut Progress)> {
        self.script.as_deref().zip(self.progress.as_mut())
    }
}

fn ticks(seconds: f64, stage: &Stage) -> u64 {
    ticks_in(seconds, stage.view().program.rate).max(1)
}

impl Progress {
    fn sense(&mut self, script: &Script, stage: &mut Stage) {
        let (tick, mut truths) = (stage.tick().0, self.reached.clone().unwrap_or_default());
        script.senses.read(stage, |truth| truths.push(truth));
        let is_known = self.reached.is_some() || script.senses.reaches.is_empty();
        if self.begins_at.take_if(|at| *at <= tick && is_known).is_some() {
            self.director = Some(Director::new(Facts::from(truths.clone())));
        }
        self.settling.retain(|truth, until| tick < *until && truths.contains(&!*truth));
        let Some(director) = &mut self.director else { return };
        for truth in truths.into_iter().filter(|truth| !self.settling.contains_key(&!*truth)) {
            director.sense(truth, &script.story);
        }
    }

    fn ask_about_paths(&mut self, script: &Script, mover: Mover, stage: &mut Stage) {
        let tick = stage.tick();
        if !script.senses.reaches.is_empty() && self.reach_at.is_some_and(|at| at <= tick.0) {
            let asked = script.senses.trips(stage).and_then(|(trips, without)| {
                let (service, args) = crate::scene::paths_request(tick, trips, mover, without);
                stage.request(service, args, 5.0).ok()
            });
            self.reach_at = asked.is_none().then(|| tick.0 + ticks(REACH_EVERY, stage));
        }
    }

    /// Carries out the director's cues, and gives the signals among them.
    fn follow_cues(&mut self, script: &Script, stage: &mut Stage) -> Vec<Message> {
        let (mut messages, mut changes) = (Vec::new(), Vec::new());
        let Some(director) = &mut self.director else { return messages };
        let signals = |act| &script.signals[script.story.step(act).action.index()];
        let mut send = |to: Option<&str>, signal: Option<Text>, args| {
            messages.extend(
                to.zip(signal)
                    .map(|(to, signal)| Message::from_engine(to.into(), signal, args, self.cause)),
            );
        };
        stage.cause = self.cause;
        for cue in director.take_cues() {
            match cue {
                Cue::Start(act) => {
                    send(script.rules.agent(act), signals(act).start.clone(), script.arguments(act))
                }
                Cue::Fallback(act) => send(
                    script.rules.agent(act),
                    signals(act).fallback.clone(),
                    script.arguments(act),
                ),
                Cue::Hint(act, count) => {
                    let args = std::iter::once((count as f64).into()).chain(script.arguments(act));
                    send(script.rules.agent(act), signals(act).hint.clone(), args.collect());
                }
                Cue::Interrupt(act, why) => {
                    send(script.rules.agent(act), Some(INTERRUPTED.into()), vec![why.into()])
                }
                Cue::Stranded => send(Some("*"), Some(STRANDED.into()), Vec::new()),
                Cue::Ended => send(Some("*"), Some(ENDED.into()), Vec::new()),
                Cue::Say(words) => stage.note(stage.view().system(), "mediator", words),
                Cue::Change(truth) => {
                    changes.push(truth);
                    self.settling.remove(&!truth);
                    self.settling.insert(truth, stage.tick().0 + ticks(SETTLING, stage) + 1);
                }
                Cue::Ask(ticket, case, patience) => {
                    let args = vec![script.brief.clone().into(), case.to_text().into()];
                    match stage.request(MEDIATOR, args, patience as f64 / stage.view().program.rate)
                    {
                        Ok(request) => _ = self.searches.insert(request.number, ticket),
                        Err(fault) => {
                            stage.report(stage.view().system(), script.span, &fault);
                            director.lost(ticket, stage.tick().0 + ticks(BACK_OFF, stage));
                        }
                    }
                }
            }
        }
        if !changes.is_empty() {
            script.senses.write(&changes, stage);
        }
        messages
    }
}

impl Extension for Teller {
    fn name(&self) -> &'static str {
        "story"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, view: View) -> serde_json::Value {
        let mut parts = self.script.as_deref().zip(self.progress.clone());
        if let Some((_, progress)) = &mut parts {
            progress.forgetful.extend(self.reset.iter().map(|&agent| view.name(agent).clone()));
        }
        parts.map(|(script, progress)| stored::store(script, progress)).unwrap_or_default()
    }

    fn restore(&mut self, _: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        self.progress =
            self.script.as_ref().map(|script| stored::restore(script, state)).transpose()?;
        Ok(())
    }

    fn restart(&mut self) {
        (self.progress, self.reset) = Default::default();
    }

    fn forget(&mut self, agent: AgentId) {
        self.reset.extend(self.director().is_some().then_some(agent));
    }

    fn replied(&mut self, request: RequestId, outcome: &Outcome, stage: &mut Stage) {
        let Some((script, progress)) = self.parts() else { return };
        let tick = stage.tick().0;
        let Some(ticket) = progress.searches.remove(&request.number) else {
            if let (Outcome::Ok(Some(Value::List(routes))), true) =
                (outcome, progress.reach_at.is_none())
            {
                let is_complete = |route: &Value| matches!(route, Value::List(it) if it.first() == Some(&Value::Bool(true)));
                let facts = script.senses.reaches.iter().zip(routes.iter());
                let truths = facts
                    .map(|((truth, ..), route)| if is_complete(route) { *truth } else { !*truth });
                progress.reached = Some(truths.collect());
            }
            progress.reach_at.get_or_insert(tick + ticks(REACH_EVERY, stage));
            return;
        };
        let Some(director) = &mut progress.director else { return };
        match outcome {
            Outcome::Ok(Some(Value::Text(plan))) if let Ok(plan) = Plan::from_text(plan) => {
                director.answered(ticket, plan, &script.story, &script.rules)
            }
            Outcome::Timeout => director.lost(ticket, tick),
            _ => director.lost(ticket, tick + ticks(BACK_OFF, stage)),
        }
    }

    fn intercepts(&self) -> bool {
        self.script.is_some()
    }

    fn intercept(
        &mut self,
        messages: &mut Vec<Message>,
        from: usize,
        _: CauseId,
        stage: &mut Stage,
    ) {
        let (Some(script), tick) = (self.script.as_deref(), stage.tick().0) else { return };
        // What agents do at START is seen a tick later.
        let fresh = || Progress {
            begins_at: script.begins.then_some(tick + 1),
            reach_at: Some(tick + 1),
            ..Progress::default()
        };
        let progress = self.progress.get_or_insert_with(fresh);
        let names = self.reset.drain(..).map(|agent| stage.view().name(agent).clone());
        for agent in progress.forgetful.drain(..).chain(names) {
            if let Some(director) = &mut progress.director {
                director.start_again(&agent, &script.story, &script.rules);
            }
        }
        progress.sense(script, stage);
        progress.ask_about_paths(script, self.mover, stage);
        progress.mediate(messages, from, script, stage);
        if let Some(director) = &mut progress.director {
            let changes = progress.settling.keys().copied().chain(director.changes());
            let unseen: Vec<_> = changes.filter(|&truth| script.senses.only_reads(truth)).collect();
            director.advance(tick, &unseen, &script.story, &script.rules);
        }
        messages.extend(progress.follow_cues(script, stage));
    }

    fn call(&self, _: u8, args: &[&Value], _: View) -> Result<Value, Fault> {
        let (Value::Text(name), Value::List(objects)) = (args[0], args[1]) else {
            return Ok(Value::Bool(false));
        };
        let unknown = || Fault::unknown("predicate with so many objects", name);
        let script = self.script.as_deref().ok_or_else(unknown)?;
        let mut predicates = script.story.model().predicates.iter();
        let predicate =
            predicates.position(|it| same(&it.name, name) && it.parameters.len() == objects.len());
        let predicate = PredicateId::new(predicate.ok_or_else(unknown)?);
        let object =
            |name: String| script.object(&name).ok_or_else(|| Fault::unknown("object", &name));
        let arguments =
            objects.iter().map(|name| object(name.to_string())).collect::<Result<_, _>>()?;
        let (fact, at_first) = (Fact { predicate, arguments }, Facts::default());
        Ok(Value::Bool(
            script.story.holds(&fact, self.director().map_or(&at_first, Director::facts)),
        ))
    }

    fn act(
        &mut self,
        call: u8,
        agent: AgentId,
        _: &[Value],
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        let (script, progress) = self.parts().ok_or_else(|| {
            Fault::new(dramaturg_world::FaultCode::Reference, "the show has no story")
        })?;
        match (Call::ALL[usize::from(call)], &mut progress.director) {
            (Call::Begin, _) => {
                let (searches, reach_at) =
                    (std::mem::take(&mut progress.searches), progress.reach_at);
                let stale = searches.into_keys().map(|number| (number, Ticket::default()));
                *progress = Progress {
                    begins_at: Some(stage.tick().0 + 2),
                    reach_at,
                    searches: stale.collect(),
                    ..Progress::default()
                };
            }
            // An agent whose step has been interrupted may not know it yet.
            (call, Some(director)) => {
                director.finish(
                    stage.view().name(agent),
                    matches!(call, Call::Finish),
                    &script.story,
                    &script.rules,
                );
                for message in progress.follow_cues(script, stage) {
                    stage.post(message);
                }
            }
            (_, None) => {}
        }
        Ok(())
    }

    fn is_idle(&self) -> bool {
        let Some(script) = &self.script else { return true };
        self.progress.as_ref().is_some_and(|progress| {
            script.senses.reaches.is_empty()
                && progress.begins_at.is_none()
                && progress.held.is_empty()
                && progress.forgetful.is_empty()
                && self.reset.is_empty()
                && progress.settling.is_empty()
                && progress.director.as_ref().is_none_or(Director::is_idle)
        })
    }
}
