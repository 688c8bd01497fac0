//! The engine's memory of devices: what each should be doing, and where trackers have put agents.
//!
//! It is in the snapshot, so a bridge that starts late, or after a crash of either side, is told
//! each state as it is now, and none of the pulses on the way there.

use std::collections::BTreeMap;
use std::sync::Arc;

use dramaturg_script::Value;
use dramaturg_script::names::SYSTEM;
use dramaturg_world::limits::COMMAND_TIMEOUT;
use dramaturg_world::{Command, CommandId, Extension, Input, Stage, Tick, View};
use serde::{Deserialize, Serialize};

use crate::board::TRACKING_LOST;
use crate::course::Course;
use crate::order::Order;
use crate::{Device, Devices};

pub struct Wanted {
    devices: Arc<Devices>,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    /// A course's times are ticks over this.
    rate: f64,
    /// By device, then by outlet.
    courses: BTreeMap<String, BTreeMap<String, Course>>,
    /// The location and the orientation of each agent that a tracker has in sight. The pose is the
    /// tracker's until it is lost, whatever the script or physics would make of it.
    held: BTreeMap<String, [Option<[f64; 3]>; 2]>,
}

impl Wanted {
    pub fn new(devices: Arc<Devices>, rate: f64) -> Self {
        Wanted { devices, state: State { rate, courses: BTreeMap::new(), held: BTreeMap::new() } }
    }
}

impl State {
    fn change(&mut self, device: &Device, values: Vec<(usize, Value)>, now: f64, seconds: f64) {
        let courses = self.courses.entry(device.name.clone()).or_default();
        for (at, value) in values {
            let outlet = &device.outlets[at];
            // What must not stay on is a pulse, however it was asked for.
            if outlet.longest.is_none() {
                let from = courses.get(&outlet.name).map_or(outlet.first(), |old| old.at(now));
                courses.insert(outlet.name.clone(), Course::between(&from, value, now, seconds));
            }
        }
    }
}

impl Extension for Wanted {
    fn name(&self) -> &'static str {
        "devices"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, _: View) -> serde_json::Value {
        serde_json::to_value(&self.state).expect("its keys are texts")
    }

    fn restore(&mut self, _: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        let State { rate, mut courses, mut held } =
            State::deserialize(state).map_err(|it| it.to_string())?;
        let scale = rate / self.state.rate;
        for fade in courses.values_mut().flat_map(|it| it.values_mut()).flat_map(|it| &mut it.fade)
        {
            (fade.start, fade.end) = (fade.start * scale, fade.end * scale);
        }
        // An edit may have taken an outlet away, or made it another kind of thing.
        courses.retain(|name, courses| {
            let Some(id) = self.devices.find(name) else { return false };
            let device = &self.devices[id];
            courses.retain(|name, course| {
                device.outlet(name).is_some_and(|at| device.outlets[at].longest.is_none())
                    && device.order(&words(name, "set", &course.to)).is_ok()
            });
            true
        });
        held.retain(|agent, _| self.devices.tracker(agent).is_some());
        (self.state.courses, self.state.held) = (courses, held);
        Ok(())
    }

    fn restart(&mut self) {
        self.state.courses.clear();
        self.state.held.clear();
    }

    fn admit(&mut self, input: &Input, _: &mut Stage) -> bool {
        let held = &mut self.state.held;
        match input {
            Input::Pose { agent, pose } if self.devices.tracker(agent).is_some() => {
                held.insert(agent.clone(), [pose.location, pose.orientation]);
            }
            Input::Signal { to: Some(agent), signal, .. } if signal == TRACKING_LOST => {
                _ = held.remove(agent)
            }
            Input::Presence { name, online: false } => held
                .retain(|agent, _| self.devices.tracker(agent).is_some_and(|it| it.name != *name)),
            _ => {}
        }
        true
    }

    fn after_physics(&mut self, stage: &mut Stage) {
        for (name, vectors) in &self.state.held {
            let Some(agent) = stage.view().find(&name.as_str().into()) else { continue };
            for (variable, vector) in ["location", "orientation"].into_iter().zip(vectors) {
                if let Some(vector) = vector {
                    stage
                        .set(agent, variable, &Value::Vector(*vector))
                        .expect("every agent has a pose");
                }
            }
        }
    }

    fn commanded(&mut self, command: &Command) {
        let Some(device) = self.devices.taker(command) else { return };
        let now = command.id.tick.0 as f64 / self.state.rate;
        match device.order(&command.words[1..]) {
            Ok(Order::Change(values, fade)) => {
                self.state.change(device, values, now, fade.as_secs_f64());
            }
            Ok(Order::Pulse(outlets, _)) => {
                let off = |at: usize| Some((at, device.outlets[at].kind.end(false)?));
                self.state.change(device, outlets.into_iter().filter_map(off).collect(), now, 0.0);
            }
            Ok(Order::Event(..)) | Err(_) => {}
        }
    }

    fn catch_up(&self, next: Tick, commands: &mut Vec<Command>) {
        commands.retain(|command| self.devices.taker(command).is_none());
        let now = next.0 as f64 / self.state.rate;
        for (device, courses) in &self.state.courses {
            for (outlet, course) in courses {
                let fade = course.left(now).map(|left| {
                    [words(outlet, "fade", &course.to), vec![Value::from(left).to_string()]]
                        .concat()
                });
                for words in [words(outlet, "set", &course.at(now))].into_iter().chain(fade) {
                    // Ids that no tick gives out, so that none is taken for a command of the log.
                    let id = CommandId { tick: next, index: u32::MAX - commands.len() as u32 };
                    commands.push(command(id, [vec![device.clone()], words].concat()));
                }
            }
        }
    }

    fn is_idle(&self) -> bool {
        true
    }
}

fn words(outlet: &str, verb: &str, value: &Value) -> Vec<String> {
    let outlet = Some(outlet).filter(|name| !name.is_empty());
    outlet.into_iter().chain([verb]).map(String::from).chain([value.to_string()]).collect()
}

fn command(id: CommandId, words: Vec<String>) -> Command {
    Command {
        id,
        agent: SYSTEM.into(),
        kind: "sfx".into(),
        to: None,
        text: words.join(" "),
        words,
        hold: false,
        init: false,
        timeout: COMMAND_TIMEOUT,
        expires: None,
        done: None,
        cause: None,
    }
}
