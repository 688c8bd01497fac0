//! Agents that carry others. While one is carried, its carrier owns its pose.

use std::collections::BTreeMap;

use dramaturg_ape::Point;
use dramaturg_dynamics::Stance;
use dramaturg_geometry::carried;
use dramaturg_script::program::AgentId;
use dramaturg_script::{Text, Value};
use dramaturg_world::{Fault, FaultCode, Stage, View};
use serde::{Deserialize, Serialize};

use super::Set;
use super::motion::put;
use super::table::Arguments;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Grip {
    carrier: Text,
    /// In the carrier's frame.
    offset: Point,
    /// Its angles, less the carrier's.
    turn: Point,
    /// Where it was last put.
    at: Point,
    /// It and its carrier, until one of them is reset or destroyed.
    #[serde(skip)]
    agents: Option<[AgentId; 2]>,
    is_lost: bool,
}

/// By the names of those that are carried.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Grips(BTreeMap<Text, Grip>);

fn less(a: Point, b: Point) -> Point {
    std::array::from_fn(|at| a[at] - b[at])
}

fn object(args: Arguments, view: View) -> Result<AgentId, Fault> {
    match args.get("object") {
        Some(Value::Text(name)) => view.find(name).ok_or_else(|| Fault::unknown("agent", name)),
        other => Err(Fault::expected("an agent", other.unwrap_or(&Value::default()))),
    }
}

fn tell(signal: &str, [one, other]: [&Text; 2], stage: &mut Stage) {
    for (own, other) in [(one, other), (other, one)] {
        if let Some(agent) = stage.view().find(own) {
            stage.signal(agent, signal.into(), vec![other.clone().into()]);
        }
    }
}

impl Grips {
    pub fn attach(
        &mut self,
        carrier: AgentId,
        args: Arguments,
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        let view = stage.view();
        let agent = object(args, view)?;
        let [name, by] = [agent, carrier].map(|it| view.name(it).clone());
        let mut carriers = std::iter::successors(Some(&by), |it| Some(&self.0.get(*it)?.carrier));
        if carriers.any(|it| *it == name) {
            let message = format!("{by} cannot carry {name}, which would then carry itself");
            return Err(Fault::new(FaultCode::Arguments, message));
        }
        let (at, facing) = (view.location(agent), view.orientation(carrier));
        let way = less(at, view.location(carrier));
        let along =
            |axis| carried(axis, facing, [0.0; 3]).iter().zip(way).map(|(a, b)| a * b).sum();
        let own = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(along);
        let offset = args.get("offset").and_then(Value::to_vector).unwrap_or(own);
        let (turn, at) = (
            less(view.orientation(agent), facing),
            carried(offset, facing, view.location(carrier)),
        );
        if ![offset, turn, at].as_flattened().iter().all(|n| n.is_finite()) {
            return Err(Fault::new(
                FaultCode::Arithmetic,
                format!("{name} is too far away to carry"),
            ));
        }
        let agents = Some([agent, carrier]);
        let grip = Grip { carrier: by.clone(), offset, turn, at, agents, is_lost: false };
        match self.0.insert(name.clone(), grip) {
            Some(earlier) if earlier.carrier == by => return Ok(()),
            Some(earlier) => tell("UNATTACH", [&name, &earlier.carrier], stage),
            None => {}
        }
        tell("ATTACH", [&name, &by], stage);
        Ok(())
    }

    pub fn unattach(&mut self, args: Arguments, set: &Set, stage: &mut Stage) -> Result<(), Fault> {
        let name = stage.view().name(object(args, stage.view())?).clone();
        let thrown = args.get("velocity").and_then(Value::to_vector);
        self.0.remove(&name).inspect(|grip| let_go(&name, grip, thrown, set, stage));
        Ok(())
    }

    /// Moves those that are carried, and gives each one's stance and carrier.
    pub fn advance(
        &mut self,
        set: &Set,
        stage: &mut Stage,
    ) -> BTreeMap<AgentId, (Stance, AgentId)> {
        let mut stances = BTreeMap::new();
        self.0.retain(|name, grip| {
            let Some([agent, carrier]) = grip.agents else {
                let_go(name, grip, None, set, stage);
                return false;
            };
            let view = stage.view();
            let (facing, rate) = (view.orientation(carrier), view.program.rate);
            let location = carried(grip.offset, facing, view.location(carrier));
            let orientation: Point = std::array::from_fn(|at| facing[at] + grip.turn[at]);
            if [location, orientation].as_flattened().iter().all(|n| n.is_finite()) {
                let velocity = less(location, std::mem::replace(&mut grip.at, location));
                // These overrule a path, even where they change nothing.
                for (variable, new) in [("location", location), ("orientation", orientation)] {
                    _ = stage.set(agent, variable, &Value::Vector(new));
                }
                put(stage, agent, "linearVelocity", velocity.map(|n| n * rate));
                put(stage, agent, "angularVelocity", [0.0; 3]);
                stances.insert(agent, (Stance { location, orientation }, carrier));
            }
            true
        });
        stances
    }

    pub fn forget(&mut self, agent: AgentId) {
        for grip in self.0.values_mut().filter(|it| it.agents.is_some_and(|it| it.contains(&agent)))
        {
            (grip.agents, grip.is_lost) = (None, true);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_idle(&self) -> bool {
        self.0.values().all(|grip| grip.agents.is_some())
    }

    pub fn restored(mut self, view: View) -> Self {
        for (name, grip) in self.0.iter_mut().filter(|(_, grip)| !grip.is_lost) {
            grip.agents = view.find(name).zip(view.find(&grip.carrier)).map(Into::into);
        }
        self
    }
}

/// What has mass keeps the speed that it was carried at. Nothing would stop anything else.
fn let_go(name: &Text, grip: &Grip, thrown: Option<Point>, set: &Set, stage: &mut Stage) {
    if let Some(agent) = stage.view().find(name) {
        let stops = !set.has_mass(agent, stage.view());
        if let Some(velocity) = thrown.or(stops.then_some([0.0; 3])) {
            _ = stage.set(agent, "linearVelocity", &Value::Vector(velocity));
        }
    }
    tell("UNATTACH", [name, &grip.carrier], stage);
}
