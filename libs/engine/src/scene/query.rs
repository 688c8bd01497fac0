//! From a script's call to what an APE is asked.

use dramaturg_ape::{Ballistics, Flight, Point, Query, Shot, Viewpoint};
use dramaturg_geometry::{carried, facing};
use dramaturg_script::Value;
use dramaturg_script::program::AgentId;
use dramaturg_world::{Fault, FaultCode, Stage, Tick, View};

use super::Scene;
use super::asking::Asked;
use super::bodies::MEMORY;
use super::table::{Arguments, Call, MOVER};

/// With these, a request fits in one message of the bus.
const MAX_BODIES: usize = 4_096;
const MAX_PLACES: usize = 1_000;

/// What a trajectory takes when it is not told: millimetres, mm/s² and seconds.
pub(super) const RANGE: f64 = 100_000.0;
pub(super) const GRAVITY: f64 = 9_810.0;
const FLIGHT_TIME: f64 = 10.0;

#[derive(Clone, Copy)]
enum Place {
    Agent(AgentId),
    Point(Point),
}

/// Which point of an agent is meant.
#[derive(Clone, Copy)]
enum Part {
    Eye,
    Middle,
}

struct Reader<'a> {
    scene: &'a Scene,
    view: View<'a>,
    caller: AgentId,
    args: Arguments<'a>,
    now: Tick,
    /// The tick that the question is about.
    then: Tick,
}

fn misuse(message: impl Into<String>) -> Fault {
    Fault::new(FaultCode::Arguments, message)
}

fn within(count: usize, limit: usize, what: &str) -> Result<(), Fault> {
    let over =
        || Fault::new(FaultCode::Limit, format!("{count} {what} are over the limit of {limit}"));
    if count > limit { Err(over()) } else { Ok(()) }
}

pub(super) fn asked(
    scene: &Scene,
    caller: AgentId,
    args: Arguments,
    stage: &Stage,
) -> Result<Asked, Fault> {
    within(scene.bodies.count(), MAX_BODIES, "bodies")?;
    let (view, now, ago) = (stage.view(), stage.tick(), args.number("ago").unwrap_or(0.0));
    if !(0.0..=MEMORY).contains(&ago) {
        return Err(misuse(format!("ago must be from 0 to {MEMORY} seconds")));
    }
    let then = Tick(now.0.saturating_sub((ago * view.program.rate).round() as u64));
    let reader = Reader { scene, view, caller, args, now, then };
    let asked = match args.call {
        Call::Trajectory => reader.trajectory(),
        Call::Los => reader.los(),
        _ => reader.path(),
    }?;
    asked.query.check().map_err(|why| Fault::new(FaultCode::Limit, why.to_string()))?;
    Ok(asked)
}

impl Reader<'_> {
    fn trajectory(&self) -> Result<Asked, Fault> {
        let args = self.args;
        let from = self.viewpoint(self.origin()?, Part::Eye);
        let only_with = |aim: &str, options: &[&str]| {
            let stray = options.iter().find(|name| args.get(name).is_some());
            stray.map_or(Ok(()), |name| Err(misuse(format!("{name} goes only with {aim}"))))
        };
        let ahead = |direction: Point| {
            let length = direction.iter().map(|n| n * n).sum::<f64>().sqrt();
            let scale = args.number("range").unwrap_or(RANGE) / length;
            let to: Point = std::array::from_fn(|at| from.point[at] + direction[at] * scale);
            let is_ahead = scale > 0.0 && to.iter().all(|n| n.is_finite());
            is_ahead
                .then_some(Flight::To(to))
                .ok_or_else(|| misuse("a ray needs a direction and a range of more than 0"))
        };
        let thrown = |velocity| {
            let gravity = [0.0, -args.number("gravity").unwrap_or(GRAVITY), 0.0];
            let (drag, seconds) = (args.number("drag"), args.number("time"));
            let (drag, seconds) = (drag.unwrap_or(0.0), seconds.unwrap_or(FLIGHT_TIME));
            Flight::Arc(Ballistics { velocity, gravity, drag, seconds })
        };
        if args.get("velocity").is_none() {
            only_with("velocity", &["gravity", "drag", "time"])?;
        }
        let (flights, is_single) = match ["to", "direction", "velocity"].map(|name| args.get(name))
        {
            [None, None, None] => (vec![ahead(from.facing)?], true),
            [None, Some(direction), None] => {
                let (directions, is_single) = vectors(direction)?;
                (directions.into_iter().map(ahead).collect::<Result<_, _>>()?, is_single)
            }
            [Some(to), None, None] => {
                only_with("a direction", &["range"])?;
                let (places, is_single) = self.places(to)?;
                let aimed = |place| Flight::To(self.viewpoint(place, Part::Middle).point);
                (places.into_iter().map(aimed).collect(), is_single)
            }
            [None, None, Some(velocity)] => {
                only_with("a direction", &["range"])?;
                let (velocities, is_single) = vectors(velocity)?;
                (velocities.into_iter().map(thrown).collect(), is_single)
            }
            _ => return Err(misuse("a trajectory has only one of to, direction and velocity")),
        };
        let hits = args.number("hits");
        if hits.is_some_and(|hits| hits < 1.0) {
            return Err(misuse("hits must be 1 or more"));
        }
        let (radius, hits) = (args.number("radius").unwrap_or(0.0), hits.map(|hits| hits as u32));
        let shots =
            flights.into_iter().map(|flight| Shot { from: from.point, flight, radius, hits });
        let mut ignore = self.ignored()?;
        ignore.push(from.body.clone().unwrap_or_else(|| self.name(self.caller)));
        Ok(self.asked(Query::Trajectory { shots: shots.collect(), ignore }, is_single))
    }

    fn los(&self) -> Result<Asked, Fault> {
        let side = |name, part| {
            let caller = (vec![Place::Agent(self.caller)], true);
            let (places, is_single) =
                self.args.get(name).map_or(Ok(caller), |it| self.places(it))?;
            Ok::<_, Fault>((
                places.into_iter().map(|it| self.viewpoint(it, part)).collect(),
                is_single,
            ))
        };
        let ((lookers, one_looks), (targets, at_one)) =
            (side("from", Part::Eye)?, side("to", Part::Middle)?);
        let (fov, range, ignore) =
            (self.args.number("fov"), self.args.number("range"), self.ignored()?);
        Ok(self.asked(Query::Los { lookers, targets, fov, range, ignore }, one_looks && at_one))
    }

    fn path(&self) -> Result<Asked, Fault> {
        let (from, movers) = (self.origin()?, &self.scene.set.movers);
        let (goals, is_single) = self.places(self.args.get("to").unwrap_or(&Value::default()))?;
        let mover = match self.args.text("mover") {
            Some(name) => {
                let at = self.view.program.labels.get(MOVER).and_then(|names| names.find(&name));
                movers[at.ok_or_else(|| Fault::unknown(MOVER, &name))? as usize]
            }
            None => self.scene.set.usual_mover(),
        };
        let point = |place| match place {
            Place::Agent(agent) => self.view.location(agent),
            Place::Point(point) => point,
        };
        let trips = goals.iter().map(|&goal| [point(from), point(goal)]).collect();
        let mut passed = self.ignored()?;
        let mover_itself =
            if matches!(from, Place::Point(_)) { Place::Agent(self.caller) } else { from };
        passed.extend(goals.into_iter().chain([mover_itself]).filter_map(|place| match place {
            Place::Agent(agent) => Some(self.name(agent)),
            Place::Point(_) => None,
        }));
        let avoids = self.args.flag("avoid").unwrap_or(true);
        Ok(Asked {
            without: avoids.then_some(passed),
            ..self.asked(Query::Path { trips, mover }, is_single)
        })
    }

    fn asked(&self, query: Query, is_single: bool) -> Asked {
        Asked {
            tick: self.then,
            is_past: self.then < self.now,
            without: Some(Vec::new()),
            is_single,
            query,
        }
    }

    fn name(&self, agent: AgentId) -> String {
        self.view.name(agent).to_string()
    }

    fn origin(&self) -> Result<Place, Fault> {
        self.args.get("from").map_or(Ok(Place::Agent(self.caller)), |from| self.place(from))
    }

    fn place(&self, value: &Value) -> Result<Place, Fault> {
        match value {
            Value::Text(name) => {
                self.view.find(name).map(Place::Agent).ok_or_else(|| Fault::unknown("agent", name))
            }
            _ => value
                .to_vector()
                .map(Place::Point)
                .ok_or_else(|| Fault::expected("an agent or a vector", value)),
        }
    }

    /// With whether it was one place, and not a list or a group.
    fn places(&self, value: &Value) -> Result<(Vec<Place>, bool), Fault> {
        let places: Vec<_> = match value {
            Value::List(items) => {
                items.iter().map(|item| self.place(item)).collect::<Result<_, _>>()?
            }
            Value::Text(name) if let Some(group) = self.view.members(name) => {
                group.into_iter().map(Place::Agent).collect()
            }
            _ => return Ok((vec![self.place(value)?], true)),
        };
        within(places.len(), MAX_PLACES, "places").map(|()| (places, false))
    }

    /// Those who look and shoot are where they are now; their targets are where they were then.
    fn viewpoint(&self, place: Place, part: Part) -> Viewpoint {
        let agent = match place {
            Place::Agent(agent) => agent,
            Place::Point(_) => self.caller,
        };
        let tick = if matches!(part, Part::Eye) { self.now } else { self.then };
        let stance = self.scene.bodies.stance(agent, tick).map(|it| (it.location, it.orientation));
        let (location, orientation) =
            stance.unwrap_or_else(|| (self.view.location(agent), self.view.orientation(agent)));
        let facing = facing(orientation);
        if let Place::Point(point) = place {
            return Viewpoint { point, body: None, facing };
        }
        let point = match (self.scene.set.builds.get(&self.view.template(agent)), part) {
            (Some(build), Part::Eye) => carried(build.eye, orientation, location),
            (Some(build), Part::Middle) => carried(build.middle, orientation, location),
            (None, _) => location,
        };
        Viewpoint { point, body: Some(self.name(agent)), facing }
    }

    /// The objects and agents that `ignore` names, itself or by their groups.
    fn ignored(&self) -> Result<Vec<String>, Fault> {
        let given = match self.args.get("ignore") {
            Some(Value::List(names)) => names,
            one => one.map(std::slice::from_ref).unwrap_or_default(),
        };
        let mut names = Vec::new();
        for value in given {
            let Value::Text(name) = value else {
                return Err(Fault::expected("a name to ignore", value));
            };
            names.push(name.to_string());
            names.extend(
                self.view.members(name).into_iter().flatten().map(|agent| self.name(agent)),
            );
            within(names.len(), MAX_BODIES, "names to ignore")?;
        }
        Ok(names)
    }
}

/// With whether it was one vector, and not a list of them.
fn vectors(value: &Value) -> Result<(Vec<Point>, bool), Fault> {
    let one = |value: &Value| value.to_vector().ok_or_else(|| Fault::expected("a vector", value));
    let Value::List(items) = value else { return Ok((vec![one(value)?], true)) };
    within(items.len(), MAX_PLACES, "vectors")?;
    Ok((items.iter().map(one).collect::<Result<_, _>>()?, false))
}
