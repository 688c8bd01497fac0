//! Where the bodies are, and where they were a moment ago.

use std::collections::{BTreeMap, VecDeque};

use dramaturg_ape::{Body, Point};
use dramaturg_script::Text;
use dramaturg_script::program::{AgentId, TemplateId};
use dramaturg_world::{Stage, Tick, View, ticks_in};
use serde::{Deserialize, Serialize};

use super::Set;

/// How many seconds back a question can be about. A display and a tracker together lag far less.
pub(super) const MEMORY: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Stance {
    pub location: Point,
    pub orientation: Point,
    solid: bool,
}

/// Each stance with the tick in which it was taken, oldest first. A body at rest adds none.
type Trail = VecDeque<(Tick, Stance)>;

pub(super) type Stored = BTreeMap<Text, Trail>;

struct Track {
    agent: AgentId,
    name: Text,
    template: TemplateId,
    trail: Trail,
}

impl Track {
    fn at(&self, tick: Tick) -> Option<Stance> {
        self.trail.iter().rev().find(|(since, _)| *since <= tick).map(|(_, stance)| *stance)
    }
}

#[derive(Default)]
pub(super) struct Bodies {
    /// By agent order.
    tracks: BTreeMap<u64, Track>,
    orders: BTreeMap<AgentId, u64>,
    /// All the living have been looked at once, so only those who move can be new.
    has_met_all: bool,
}

impl Bodies {
    fn meet(&mut self, agent: AgentId, set: &Set, view: View, trail: Trail) {
        let template = view.template(agent);
        if set.builds.contains_key(&template)
            && self.orders.insert(agent, view.order(agent)).is_none()
        {
            let name = view.name(agent).clone();
            self.tracks.insert(view.order(agent), Track { agent, name, template, trail });
        }
    }

    /// Takes down the poses that agents will see in this tick.
    pub fn note(&mut self, set: &Set, stage: &mut Stage) {
        if set.builds.is_empty() {
            return;
        }
        let view = stage.view();
        match std::mem::replace(&mut self.has_met_all, true) {
            true => stage.moved().for_each(|agent| self.meet(agent, set, view, Trail::new())),
            false => {
                view.living().iter().for_each(|&agent| self.meet(agent, set, view, Trail::new()))
            }
        }
        let kept = if set.remembers { ticks_in(MEMORY, view.program.rate) } else { 0 };
        let (now, oldest) = (stage.tick(), Tick(stage.tick().0.saturating_sub(kept)));
        for Track { agent, template, trail, .. } in self.tracks.values_mut() {
            let build = &set.builds[template];
            let solid = !build.matter.is_sensor && build.is_solid(*agent, stage);
            let view = stage.view();
            let stance = Stance {
                location: view.location(*agent),
                orientation: view.orientation(*agent),
                solid,
            };
            if trail.back().is_none_or(|(_, last)| *last != stance) {
                trail.push_back((now, stance));
                while trail.get(1).is_some_and(|(since, _)| *since <= oldest) {
                    trail.pop_front();
                }
            }
        }
    }

    pub fn stance(&self, agent: AgentId, tick: Tick) -> Option<Stance> {
        self.tracks[self.orders.get(&agent)?].at(tick)
    }

    /// In agent order.
    pub fn all(&self) -> impl Iterator<Item = (AgentId, TemplateId)> {
        self.tracks.values().map(|track| (track.agent, track.template))
    }

    pub fn count(&self) -> usize {
        self.tracks.len()
    }

    /// The solid bodies of a tick, in agent order. Of a tick that is forgotten, the earliest that
    /// are known, unless `strictly`.
    pub fn at(&self, tick: Tick, strictly: bool, set: &Set) -> impl Iterator<Item = Body> {
        self.tracks.values().filter_map(move |track| {
            let earliest = || track.trail.front().filter(|_| !strictly).map(|(_, stance)| *stance);
            let Stance { location, orientation, solid } = track.at(tick).or_else(earliest)?;
            let build = &set.builds[&track.template];
            let (name, shape) = (track.name.to_string(), build.shape.clone());
            solid.then_some(Body { name, shape, offset: build.offset, location, orientation })
        })
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.orders.remove(&agent).map(|order| self.tracks.remove(&order));
    }

    pub fn store(&self) -> Stored {
        self.tracks.values().map(|track| (track.name.clone(), track.trail.clone())).collect()
    }

    pub fn restore(stored: Stored, set: &Set, view: View) -> Self {
        let mut bodies = Bodies::default();
        for (name, trail) in stored {
            view.find(&name).inspect(|&agent| bodies.meet(agent, set, view, trail));
        }
        bodies
    }
}
