//! Agents that follow points. While one does, the path owns its location and its velocity.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use dramaturg_ape::Point;
use dramaturg_script::program::AgentId;
use dramaturg_script::{Text, Value};
use dramaturg_world::{CauseId, Fault, FaultCode, Stage, View};
use serde::{Deserialize, Serialize};

use super::table::Arguments;

const MAX_POINTS: usize = 10_000;

/// A path starts where its agent was when it asked. One that has gone on its way since, for up to
/// so many seconds, does not turn back to that.
const HEAD_START: f64 = 0.5;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Follower {
    at: Point,
    ahead: VecDeque<Point>,
    speed: f64,
    turns: bool,
    pitches: bool,
    done: Option<Text>,
    cause: Option<CauseId>,
}

pub(super) type Stored = BTreeMap<Text, Follower>;

#[derive(Default)]
pub(super) struct Followers(BTreeMap<AgentId, Follower>);

fn between(from: Point, to: Point) -> (Point, f64) {
    let [x, y, z]: Point = std::array::from_fn(|axis| to[axis] - from[axis]);
    ([x, y, z], libm::hypot(libm::hypot(x, y), z))
}

impl Follower {
    /// Goes a distance, and gives the direction that it last had, if it moved.
    fn go(&mut self, mut distance: f64) -> Option<Point> {
        let mut heading = None;
        while let Some(&next) = self.ahead.front() {
            let (leg, length) = between(self.at, next);
            heading = (length > 0.0).then(|| leg.map(|n| n / length)).or(heading);
            if length > distance {
                self.at = std::array::from_fn(|axis| self.at[axis] + leg[axis] / length * distance);
                break;
            }
            (self.at, distance) = (next, distance - length);
            self.ahead.pop_front();
        }
        heading
    }

    /// Angles are not wrapped, so the yaw is the one nearest to what it was.
    fn oriented(&self, [x, y, z]: Point, [yaw, pitch, roll]: Point) -> Point {
        let level = libm::hypot(x, z);
        let turn = libm::remainder(libm::atan2(x, z).to_degrees() - yaw, 360.0);
        let yaw = if self.turns && level > 0.0 { yaw + turn } else { yaw };
        [yaw, if self.pitches { libm::atan2(-y, level).to_degrees() } else { pitch }, roll]
    }
}

fn set(stage: &mut Stage, agent: AgentId, variable: &str, vector: Point) {
    stage.set(agent, variable, &Value::Vector(vector)).expect("every agent has a pose");
}

impl Followers {
    pub fn start(&mut self, agent: AgentId, args: Arguments, stage: &Stage) -> Result<(), Fault> {
        let points: &[Value] =
            if let Some(Value::List(points)) = args.get("points") { points } else { &[] };
        if points.len() > MAX_POINTS {
            return Err(Fault::new(
                FaultCode::Limit,
                format!("a path is over the limit of {MAX_POINTS} points"),
            ));
        }
        let point = |value: &Value| {
            value.to_vector().ok_or_else(|| Fault::expected("a list of vectors", value))
        };
        let mut ahead = points.iter().map(point).collect::<Result<VecDeque<_>, _>>()?;
        let speed = args.number("speed").filter(|&speed| speed > 0.0);
        let speed =
            speed.ok_or_else(|| Fault::new(FaultCode::Arguments, "speed must be more than 0"))?;
        let at =
            self.0.get(&agent).map_or_else(|| stage.view().location(agent), |follower| follower.at);
        if ahead.iter().chain([&at]).flatten().any(|n| n.abs() > dramaturg_geometry::MAX_COORDINATE)
        {
            return Err(Fault::new(FaultCode::Limit, "a point of this path is too far away"));
        }
        if let (Some(&first), Some(&second)) = (ahead.front(), ahead.get(1))
            && between(at, first).1 < speed * HEAD_START
            && between(at, second).1 < between(first, second).1
        {
            ahead.pop_front();
        }
        let (turns, pitches) =
            (args.flag("turn").unwrap_or(true), args.flag("pitch").unwrap_or(false));
        let (done, cause) = (args.text("done"), stage.cause);
        self.0.insert(agent, Follower { at, ahead, speed, turns, pitches, done, cause });
        Ok(())
    }

    pub fn halt(&mut self, agent: AgentId, stage: &mut Stage) -> Result<(), Fault> {
        self.0.remove(&agent).inspect(|_| set(stage, agent, "linearVelocity", [0.0; 3]));
        Ok(())
    }

    pub fn advance(&mut self, stage: &mut Stage) {
        let (rate, mut arrived) = (stage.view().program.rate, Vec::new());
        for (&agent, follower) in &mut self.0 {
            let heading = follower.go(follower.speed / rate);
            let going = heading.filter(|_| !follower.ahead.is_empty());
            set(stage, agent, "location", follower.at);
            set(
                stage,
                agent,
                "linearVelocity",
                going.unwrap_or_default().map(|n| n * follower.speed),
            );
            if let Some(heading) = heading.filter(|_| follower.turns || follower.pitches) {
                set(
                    stage,
                    agent,
                    "orientation",
                    follower.oriented(heading, stage.view().orientation(agent)),
                );
            }
            arrived.extend(follower.ahead.is_empty().then(|| (stage.view().order(agent), agent)));
        }
        arrived.sort_unstable();
        for (_, agent) in arrived {
            if let Some(Follower { done: Some(done), cause, .. }) = self.0.remove(&agent) {
                stage.cause = cause;
                stage.signal(agent, done, vec!["ok".into()]);
            }
        }
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.0.remove(&agent);
    }

    pub fn agents(&self) -> BTreeSet<AgentId> {
        self.0.keys().copied().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn store(&self, view: View) -> Stored {
        self.0
            .iter()
            .map(|(&agent, follower)| (view.name(agent).clone(), follower.clone()))
            .collect()
    }

    pub fn restore(stored: Stored, view: View) -> Self {
        Followers(
            stored.into_iter().filter_map(|(name, it)| Some((view.find(&name)?, it))).collect(),
        )
    }
}
