//! Discourse, as an extension.

use std::sync::Arc;

use dramaturg_script::program::AgentId;
use dramaturg_script::{Text, Value};
use dramaturg_world::{Extension, Fault, FaultCode, Outcome, RequestId, Stage, View, ticks_in};
use serde::{Deserialize, Serialize};

use crate::beat::{Beat, Narration};
use crate::board::Board;
use crate::camera::{Cameras, Idiom, Order, Shot};
use crate::floor::{Floor, Line};
use crate::lines::Blanks;
use crate::listeners::{Saying, Words};
use crate::table::{Call, Given, IDIOM, items};
use crate::{Crew, Step, Treatment};

/// Seconds for which a beat's line waits for its turn. After that the story has moved on.
const NARRATION_EXPIRY: f64 = 8.0;

pub struct Discourse {
    treatment: Arc<Treatment>,
    crew: Box<dyn Crew>,
    state: State,
    /// That of the plan from which the board was drawn. Drawing it again changes nothing.
    stamp: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    floor: Floor,
    cameras: Cameras,
    board: Board,
}

fn after(seconds: f64, stage: &Stage) -> u64 {
    stage.tick().0 + ticks_in(seconds.max(0.0), stage.view().program.rate)
}

fn agent_named(name: &Value, view: View) -> Result<AgentId, Fault> {
    let Value::Text(name) = name else { return Err(Fault::expected("an agent", name)) };
    view.find(name).ok_or_else(|| Fault::unknown("agent", name))
}

impl Discourse {
    pub fn new(treatment: Arc<Treatment>, crew: Box<dyn Crew>) -> Self {
        Discourse { treatment, crew, state: State::default(), stamp: None }
    }

    /// The one of that name, or else the show's first.
    fn camera(&self, name: Option<&Value>, view: View) -> Result<AgentId, Fault> {
        let is_camera = |agent: &AgentId| self.treatment.cameras.contains(&view.template(*agent));
        let found = match name {
            Some(name) => Some(agent_named(name, view)?).filter(is_camera),
            None => view.living().iter().copied().find(is_camera),
        };
        found.ok_or_else(|| {
            let who = name.map_or("no agent has a".into(), |name| format!("{name} has no"));
            Fault::new(FaultCode::Reference, format!("{who} <camera>"))
        })
    }

    fn line(&self, saying: &Saying, stage: &mut Stage) -> Result<Line, Fault> {
        let parts = self.treatment.listeners.parts(saying, &self.treatment.lines, stage)?;
        Ok(Line::new(saying.speaker, parts, stage))
    }

    fn say(&mut self, speaker: AgentId, given: Given, stage: &mut Stage) -> Result<(), Fault> {
        let (key, text) = (given.text("line"), given.text("text").filter(|it| !it.is_empty()));
        let words = match (&key, &text) {
            (Some(key), None) => Words::Line { key, values: given.all("args"), parts: Vec::new() },
            (None, Some(text)) => Words::Text(text),
            _ => return Err(Fault::new(FaultCode::Arguments, "say takes either a line or a text")),
        };
        let mut line = self.line(&Saying { speaker, words, to: given.one("to") }, stage)?;
        line.done = given.text("done");
        line.expires = given.one("expires").and_then(Value::to_number).map(|it| after(it, stage));
        self.state.floor.add(line, given.one("urgent") == Some(&Value::Bool(true)))
    }

    fn shoot(&mut self, caller: AgentId, given: Given, stage: &mut Stage) -> Result<(), Fault> {
        let (view, name) = (stage.view(), given.text("idiom").unwrap_or_default());
        let idiom = Idiom::named(&name).ok_or_else(|| Fault::unknown(IDIOM, &name))?;
        let filmed = |part| {
            let agent = given.one(part).map(|name| agent_named(name, view)).transpose()?;
            Ok::<_, Fault>(agent.map(|agent| view.name(agent).clone()))
        };
        let (subject, other) = (filmed("subject")?.unwrap_or_default(), filmed("other")?);
        if idiom.needs_two() && other.is_none() {
            return Err(Fault::new(FaultCode::Arguments, format!("{name} needs an other")));
        }
        let order = Order {
            shot: Shot { idiom, subject, other },
            until: given.one("time").and_then(Value::to_number).map(|time| after(time, stage)),
            done: given.text("done").map(|signal| (view.name(caller).clone(), signal)),
            cause: stage.cause,
        };
        let camera = self.camera(given.one("camera"), view)?;
        self.state.cameras.order(camera, order, stage)
    }

    fn narrate(
        &mut self,
        (beat, narration): (&Beat, &Narration),
        step: &Step,
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        let speaker = agent_named(&narration.speaker.in_step(step).into(), stage.view())?;
        let parts =
            beat.parameters.iter().map(String::as_str).zip(step.arguments.clone()).collect();
        let words = Words::Line { key: &narration.line, values: &[], parts };
        let to = narration.to.as_ref().map(|to| Value::from(to.in_step(step)));
        let mut line = self.line(&Saying { speaker, words, to: to.as_ref() }, stage)?;
        line.expires = Some(after(NARRATION_EXPIRY, stage));
        self.state.floor.add(line, false)
    }

    fn follow_story(&mut self, stage: &mut Stage) {
        let stamp = Some(self.crew.plan_stamp(stage));
        if std::mem::replace(&mut self.stamp, stamp) != stamp {
            let (outline, treatment) = (self.crew.outline(stage), self.treatment.clone());
            for step in self.state.board.draw(&outline, &treatment.beats, stage) {
                for beat in treatment.beats.iter().filter(|beat| beat.action == step.action) {
                    let told =
                        beat.narration.as_ref().map(|it| self.narrate((beat, it), step, stage));
                    if let Some(Err(fault)) = told {
                        stage.report(stage.system(), beat.span, &fault);
                    }
                }
            }
        }
        if !self.treatment.cameras.is_empty()
            && let Ok(camera) = self.camera(None, stage.view())
        {
            let shot = self.state.board.shot(stage);
            self.state.cameras.plan(camera, shot, stage);
        }
    }
}

impl Extension for Discourse {
    fn name(&self) -> &'static str {
        "discourse"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, _: View) -> serde_json::Value {
        let is_blank = self.is_idle() && self.state.board == Board::default();
        serde_json::json!((!is_blank).then_some(&self.state))
    }

    fn restore(&mut self, view: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        self.state = State::deserialize(state).map_err(|error| error.to_string())?;
        self.state.floor.restored(view);
        let cameras = &self.treatment.cameras;
        self.state.cameras.restored(view, |agent| cameras.contains(&view.template(agent)));
        Ok(())
    }

    fn restart(&mut self) {
        (self.state, self.stamp) = Default::default();
    }

    fn replied(&mut self, request: RequestId, outcome: &Outcome, stage: &mut Stage) {
        self.state.floor.replied(request.number);
        self.state.cameras.replied(request.number, outcome, stage);
    }

    fn call(&self, call: u8, args: &[&Value], view: View) -> Result<Value, Fault> {
        Ok(match Call::ALL[usize::from(call)] {
            Call::Tr => {
                let lines = &self.treatment.lines;
                let language = items(args[1]).first().map(Value::to_string).unwrap_or_default();
                let blanks = Blanks { numbered: items(args[2]), named: &[], view };
                lines.tell(&args[0].to_string(), &language, blanks)?.0.into()
            }
            Call::IsSpeaking => {
                Value::Bool(self.state.floor.is_speaking(view.name(agent_named(args[0], view)?)))
            }
            _ => {
                let camera = view.name(self.camera(items(args[0]).first(), view)?);
                let parts = self.state.cameras.filming(camera).into_iter().flat_map(|shot| {
                    [Text::from(shot.idiom.name()), shot.subject.clone()]
                        .into_iter()
                        .chain(shot.other.clone())
                });
                parts.map(Value::from).collect()
            }
        })
    }

    fn after_physics(&mut self, stage: &mut Stage) {
        // An edit may have taken away the beats of a board that is still there.
        if !self.treatment.beats.is_empty() || self.state.board.is_showing() {
            self.follow_story(stage);
        }
        self.state.cameras.advance(&*self.crew, &self.state.floor, stage);
    }

    fn act(
        &mut self,
        call: u8,
        agent: AgentId,
        values: &[Value],
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        match Call::ALL[usize::from(call)] {
            call @ Call::Say => self.say(agent, Given(call, values), stage),
            call @ Call::Shot => self.shoot(agent, Given(call, values), stage),
            _ => {
                self.state.floor.hush(agent);
                Ok(())
            }
        }
    }

    fn merge(&mut self, stage: &mut Stage) {
        self.state.floor.advance(stage);
    }

    fn forget(&mut self, agent: AgentId) {
        self.state.floor.hush(agent);
        self.state.cameras.forget(agent);
    }

    fn is_idle(&self) -> bool {
        self.state.floor.is_empty() && self.state.cameras.is_empty()
    }
}
