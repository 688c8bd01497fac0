//! Bodies with mass, and the events of their contacts.
//!
//! A free body's pose is in its agent's variables, where scripts can read and set it. Each tick
//! takes back what Table 1's physics did to it, and has the rigid-body step do that instead.

use std::collections::BTreeMap;

use dramaturg_ape::{Model, Point};
use dramaturg_dynamics::{
    Drive, Ground, Hull, MAX_OVERLAPS, Part, Party, REACH, Stance, piled, rates_of, spin_of, step,
};
use dramaturg_script::program::{AgentId, CodeId, TemplateId};
use dramaturg_script::{Text, Value};
use dramaturg_world::{Fault, FaultCode, Stage, View, ticks_in};
use serde::{Deserialize, Serialize};

use super::Build;
use super::touch::{Met, Touches};

/// A body comes to rest when it has been this slow, in mm and degrees a second, for so many seconds.
const SLOW: f64 = 10.0;
const SLOW_SPIN: f64 = 5.0;
const CALM: f64 = 0.25;

/// A body that is led faster than so many mm a second has jumped, and sweeps nothing aside.
const JUMP: f64 = 20_000.0;

/// Bodies in one step, which is already more than a tick has time for.
const MAX_PARTS: usize = 4_096;

const STILL: Point = [0.0; 3];

/// The part of a `<body>` that is about motion.
pub(super) struct Matter {
    pub mass: Option<CodeId>,
    pub gravity: f64,
    pub bounce: f64,
    pub friction: f64,
    pub is_sensor: bool,
}

/// The shapes of a show in which some body has mass, or is a sensor.
pub(super) struct Solids {
    ground: Ground,
    hulls: Vec<Hull>,
    places: BTreeMap<TemplateId, usize>,
}

impl Solids {
    pub fn new(builds: &BTreeMap<TemplateId, Build>, model: &Model) -> Option<Self> {
        let is_needed = |build: &Build| build.matter.mass.is_some() || build.matter.is_sensor;
        builds.values().any(is_needed).then(|| Solids {
            ground: Ground::new(model),
            hulls: builds.values().map(|it| Hull::new(&it.shape, it.offset, model)).collect(),
            places: builds.keys().copied().zip(0..).collect(),
        })
    }
}

/// What a body's variables do not say.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Kept {
    /// Its location and orientation as the last tick ended.
    was: [Point; 2],
    is_free: bool,
    /// It lies on something, or leans on it.
    is_borne: bool,
    /// About the world's axes, for as long as `angularVelocity` is still `rates`. The one does not
    /// follow from the other when the body points straight up.
    spin: Point,
    rates: Point,
    /// Ticks for which it has been slow.
    calm: u64,
}

pub(super) type Stored = BTreeMap<Text, Kept>;

#[derive(Default)]
pub(super) struct Motion {
    kept: BTreeMap<AgentId, Kept>,
    pub touches: Touches,
    /// The last step, if it changed nothing. The same one would change nothing again.
    settled: Option<(Vec<AgentId>, Vec<Part>)>,
}

pub(super) fn vector(view: View, agent: AgentId, variable: &str) -> Point {
    view.get(agent, variable).and_then(|it| it.to_vector()).expect("every agent has a pose")
}

/// Says whether that changed it.
pub(super) fn put(stage: &mut Stage, agent: AgentId, variable: &str, new: Point) -> bool {
    let changes = vector(stage.view(), agent, variable) != new && new.iter().all(|n| n.is_finite());
    changes && stage.set(agent, variable, &Value::Vector(new)).is_ok()
}

fn length(vector: Point) -> f64 {
    vector.iter().map(|n| n * n).sum::<f64>().sqrt()
}

/// What a place or an orientation was before Table 1 moved it on, and its rate.
fn taken_back(view: View, agent: AgentId, variables: [&str; 3]) -> (Point, Point) {
    let ([now, rate, change], dt) =
        (variables.map(|it| vector(view, agent, it)), 1.0 / view.program.rate);
    (std::array::from_fn(|at| now[at] - rate[at] * dt + change[at] * dt * dt / 2.0), rate)
}

fn is_in_reach(location: Point) -> bool {
    location.iter().all(|n| n.abs() <= REACH)
}

fn over_limit(agent: AgentId, message: String, stage: &mut Stage) {
    let span = stage.view().program.template(stage.view().template(agent)).span;
    stage.report(agent, span, &Fault::new(FaultCode::Limit, message));
}

/// A body, with whatever else owns its pose.
pub(super) struct Candidate<'a> {
    pub agent: AgentId,
    pub build: &'a Build,
    /// Where a path or a carrier has it, and whether it must pass through things there.
    pub led: Option<(Stance, bool)>,
}

impl Motion {
    pub fn advance(&mut self, solids: &Solids, mut bodies: Vec<Candidate>, stage: &mut Stage) {
        // Each tick counts the exception again, so none can be skipped.
        let is_crowded = bodies.len() > MAX_PARTS;
        if let Some(&Candidate { agent, .. }) = bodies.get(MAX_PARTS) {
            let message = format!("its body is beyond the limit of {MAX_PARTS} that can collide");
            over_limit(agent, message, stage);
            bodies.truncate(MAX_PARTS);
        }
        let is_new = |agent: AgentId| !self.kept.contains_key(&agent);
        let mut changed = self.touches.end_those_of(is_new, stage) || is_crowded;
        let (mut agents, mut parts) = (Vec::new(), Vec::new());
        for body in bodies {
            let before = self.kept.get(&body.agent).copied();
            let (part, kept) = part(&body, before, solids, stage);
            changed |= self.kept.insert(body.agent, kept) != Some(kept);
            agents.extend(part.map(|_| body.agent));
            parts.extend(part);
        }
        let piled = piled(&solids.hulls, &parts);
        if let Some(&first) = piled.first() {
            let message = format!(
                "its body is in a pile that is over the limit of {MAX_OVERLAPS} overlapping pairs"
            );
            over_limit(agents[first], message, stage);
            let all = agents.into_iter().zip(parts).enumerate();
            let rest = all.filter(|(at, _)| piled.binary_search(at).is_err());
            (agents, parts) = rest.map(|(_, body)| body).unzip();
            changed = true;
        }
        if !changed && self.settled.as_ref().is_some_and(|it| it.0 == agents && it.1 == parts) {
            return;
        }

        let step = step(&solids.ground, &solids.hulls, &parts, 1.0 / stage.view().program.rate);
        let is_pushed =
            |part: &Part| matches!(part.drive, Drive::Led { to, .. } if to != part.from);
        // For each part: none unless it lies on something, and else whether all that is still.
        let mut supports: Vec<Option<bool>> = vec![None; parts.len()];
        let mut met = Vec::new();
        for contact in step.contacts {
            let sides =
                contact.parties.map(|it| if let Party::Part(at) = it { Some(at) } else { None });
            let is_solid =
                |&at: &usize| !matches!(parts[at].drive, Drive::Led { is_sensor: true, .. });
            if contact.lasts && sides.iter().flatten().all(is_solid) {
                let is_still = !sides.iter().flatten().any(|&at| is_pushed(&parts[at]));
                sides
                    .iter()
                    .flatten()
                    .for_each(|&at| *supports[at].get_or_insert(true) &= is_still);
            }
            let names = contact.parties.map(|party| match party {
                Party::Part(at) => stage.view().name(agents[at]).clone(),
                Party::Ground(object) => solids.ground.name(object).into(),
            });
            met.push(Met { names, is_with_agent: sides[1].is_some(), contact });
        }
        for (at, end) in step.ends.into_iter().enumerate() {
            if let (Some(end), Some(kept)) = (end, self.kept.get_mut(&agents[at])) {
                changed |= kept.land(agents[at], parts[at].from, end, supports[at], stage);
            }
        }
        changed |= self.touches.update(met, stage);
        self.settled = (!changed).then_some((agents, parts));
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.kept.remove(&agent).inspect(|_| self.settled = None);
    }

    pub fn is_settled(&self) -> bool {
        self.settled.is_some()
    }

    pub fn store(&self, view: View) -> Stored {
        self.kept.iter().map(|(&agent, kept)| (view.name(agent).clone(), *kept)).collect()
    }

    pub fn restore(stored: Stored, touches: Touches, view: View) -> Self {
        let kept = stored.into_iter().filter_map(|(name, kept)| Some((view.find(&name)?, kept)));
        Motion { kept: kept.collect(), touches, settled: None }
    }
}

/// What a body is in this step, unless it is not there, and what is kept of it.
fn part(
    &Candidate { agent, build, led }: &Candidate,
    before: Option<Kept>,
    solids: &Solids,
    stage: &mut Stage,
) -> (Option<Part>, Kept) {
    let Matter { mass, gravity, bounce, friction, is_sensor } = build.matter;
    let is_solid = build.is_solid(agent, stage);
    let mass =
        mass.and_then(|code| stage.evaluate(agent, code)?.to_number()).filter(|&kg| kg > 0.0);
    let view = stage.view();
    let hull = solids.places[&view.template(agent)];
    let part = |from, drive| Part { hull, from, drive, bounce, friction };

    if let Some(mass) = mass.filter(|_| is_solid && led.is_none()) {
        let (location, velocity) =
            taken_back(view, agent, ["location", "linearVelocity", "linearAcceleration"]);
        let (orientation, rates) =
            taken_back(view, agent, ["orientation", "angularVelocity", "angularAcceleration"]);
        if is_in_reach(location) && orientation.iter().all(|n| n.is_finite()) {
            let kept = Kept { is_free: true, ..before.filter(|it| it.is_free).unwrap_or_default() };
            let bounded = rates.map(|n| n.clamp(-REACH, REACH));
            let spin = if rates == kept.rates { kept.spin } else { spin_of(bounded, orientation) };
            let drive = Drive::Free { mass, gravity, velocity, spin, is_rolling: kept.is_borne };
            return (Some(part(Stance { location, orientation }, drive)), kept);
        }
    }

    let own = Stance { location: view.location(agent), orientation: view.orientation(agent) };
    let (to, passes) = led.unwrap_or((own, false));
    let is_near = |[location, _]: &[Point; 2]| {
        let way = std::array::from_fn(|at| to.location[at] - location[at]);
        length(way) * view.program.rate <= JUMP
    };
    let was = before.map(|kept| kept.was).filter(is_near);
    let from = was.map_or(to, |[location, orientation]| Stance { location, orientation });
    if led.is_none() && before.is_some_and(|kept| kept.is_free) {
        // Else it would glide on for ever, through everything.
        put(stage, agent, "linearVelocity", STILL);
        put(stage, agent, "angularVelocity", STILL);
    }
    let drive = Drive::Led { to, is_sensor: is_sensor || passes };
    let kept = Kept { was: [to.location, to.orientation], ..Kept::default() };
    ((is_solid && is_in_reach(to.location)).then(|| part(from, drive)), kept)
}

impl Kept {
    /// Gives a free body the pose that its step ended with, unless it is at rest. Says whether
    /// anything changed.
    fn land(
        &mut self,
        agent: AgentId,
        from: Stance,
        (end, velocity, spin): (Stance, Point, Point),
        support: Option<bool>,
        stage: &mut Stage,
    ) -> bool {
        let needed = ticks_in(CALM, stage.view().program.rate).max(1);
        let is_slow = match support {
            Some(is_still) => is_still && length(velocity) < SLOW && length(spin) < SLOW_SPIN,
            None => velocity == STILL && spin == STILL,
        };
        let calm = if is_slow { needed.min(self.calm + 1) } else { 0 };
        let is_sound = [end.location, end.orientation, velocity, spin]
            .as_flattened()
            .iter()
            .all(|n| n.is_finite());
        let (end, velocity, spin) =
            if calm == needed || !is_sound { (from, STILL, STILL) } else { (end, velocity, spin) };
        // Adding zero leaves no negative zero for a script to print.
        let rates = rates_of(spin, end.orientation).map(|n| n + 0.0);
        let (was, is_borne) = ([end.location, end.orientation], support.is_some());
        let before =
            std::mem::replace(self, Kept { was, is_free: true, is_borne, spin, rates, calm });
        let pose = [
            ("location", end.location),
            ("orientation", end.orientation),
            ("linearVelocity", velocity),
            ("angularVelocity", rates),
        ];
        pose.into_iter()
            .fold(before != *self, |changed, (name, new)| put(stage, agent, name, new) | changed)
    }
}
