//! Scenes, as an extension: bodies and their motion, questions for an APE, and following a path.
//!
//! The tick casts no ray. It notes where the bodies are, and opens a request whose row says what was
//! asked and in which tick. Whoever sends the request adds that tick's bodies.

mod asking;
mod bodies;
mod carry;
mod dialect;
mod filming;
mod follow;
mod looks;
mod motion;
mod query;
mod ray;
mod rehearse;
mod table;
mod touch;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use dramaturg_ape::{Mover, Point, Scenery, Shape};
use dramaturg_dynamics::Stance;
use dramaturg_script::Value;
use dramaturg_script::program::{AgentId, CodeId, TemplateId};
use dramaturg_world::{Extension, Fault, Stage, View};
use serde::{Deserialize, Serialize};

pub use self::asking::Asking;
pub(crate) use self::asking::paths_request;
use self::bodies::Bodies;
use self::carry::Grips;
pub(crate) use self::dialect::SceneDialect;
pub(crate) use self::filming::look;
use self::follow::Followers;
use self::motion::{Candidate, Matter, Motion, Solids};
pub(crate) use self::ray::{cast, first_hit};
use self::table::{Arguments, Call};
use self::touch::Touches;

/// What does not change as the show runs.
pub(crate) struct Set {
    pub scenery: Scenery,
    look: looks::Look,
    builds: BTreeMap<TemplateId, Build>,
    /// None unless some body has mass or is a sensor.
    solids: Option<Solids>,
    /// In the order declared.
    pub movers: Vec<Mover>,
    /// Some script asks about the past, so bodies leave a trail.
    remembers: bool,
    rehearsal: Mutex<rehearse::StandIn>,
}

/// A `<body>`. Its points are in the agent's own frame.
struct Build {
    shape: Shape,
    offset: Point,
    /// What others aim at.
    middle: Point,
    /// Where it looks and shoots from.
    eye: Point,
    solid: Option<CodeId>,
    matter: Matter,
}

impl Set {
    fn has_mass(&self, agent: AgentId, view: View) -> bool {
        self.builds.get(&view.template(agent)).is_some_and(|build| build.matter.mass.is_some())
    }
}

impl Build {
    fn is_solid(&self, agent: AgentId, stage: &mut Stage) -> bool {
        self.solid.is_none_or(|code| stage.evaluate(agent, code) != Some(Value::Bool(false)))
    }
}

pub(crate) struct Scene {
    set: Arc<Set>,
    bodies: Bodies,
    followers: Followers,
    grips: Grips,
    motion: Motion,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Stored {
    bodies: bodies::Stored,
    followers: follow::Stored,
    #[serde(default, skip_serializing_if = "Grips::is_empty")]
    grips: Grips,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    motion: motion::Stored,
    #[serde(default, skip_serializing_if = "Touches::is_empty")]
    touches: Touches,
}

impl Set {
    /// For paths that name none.
    pub fn usual_mover(&self) -> Mover {
        self.movers.first().copied().unwrap_or(Mover::Walker(dialect::PERSON))
    }
}

impl Scene {
    pub fn new(set: Arc<Set>) -> Self {
        let (bodies, followers, grips, motion) = Default::default();
        Scene { set, bodies, followers, grips, motion }
    }
}

impl Extension for Scene {
    fn name(&self) -> &'static str {
        "scene"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, view: View) -> serde_json::Value {
        let stored = Stored {
            bodies: self.bodies.store(),
            followers: self.followers.store(view),
            grips: self.grips.clone(),
            motion: self.motion.store(view),
            touches: self.motion.touches.clone(),
        };
        serde_json::json!((stored != Stored::default()).then_some(stored))
    }

    fn restore(&mut self, view: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        let stored = Stored::deserialize(state).map_err(|error| error.to_string())?;
        self.bodies = Bodies::restore(stored.bodies, &self.set, view);
        self.followers = Followers::restore(stored.followers, view);
        self.grips = stored.grips.restored(view);
        if self.set.solids.is_some() {
            self.motion = Motion::restore(stored.motion, stored.touches, view);
        }
        Ok(())
    }

    fn restart(&mut self) {
        *self = Scene::new(self.set.clone());
    }

    fn update(&mut self, stage: &mut Stage) {
        self.bodies.note(&self.set, stage);
    }

    /// A pose has one owner: a carrier, or else a path, or else the body's mass.
    fn after_physics(&mut self, stage: &mut Stage) {
        let following =
            self.set.solids.as_ref().map(|_| self.followers.agents()).unwrap_or_default();
        self.followers.advance(stage);
        stage.cause = None;
        let carried = self.grips.advance(&self.set, stage);
        let (Some(solids), view) = (&self.set.solids, stage.view()) else { return };
        let bodies = self.bodies.all().map(|(agent, template)| {
            let own =
                Stance { location: view.location(agent), orientation: view.orientation(agent) };
            // What is carried would push a carrier that has mass along for ever.
            let led = carried.get(&agent).map(|&(at, by)| (at, self.set.has_mass(by, view)));
            let led = led.or(following.contains(&agent).then_some((own, false)));
            Candidate { agent, build: &self.set.builds[&template], led }
        });
        self.motion.advance(solids, bodies.collect(), stage);
    }

    fn act(
        &mut self,
        call: u8,
        agent: AgentId,
        values: &[Value],
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        let args = Arguments { call: Call::ALL[usize::from(call)], values };
        match args.call {
            Call::Follow => self.followers.start(agent, args, stage),
            Call::Halt => self.followers.halt(agent, stage),
            Call::Attach => self.grips.attach(agent, args, stage),
            Call::Unattach => self.grips.unattach(args, &self.set, stage),
            Call::Trajectory | Call::Los | Call::Path => {
                let asked = query::asked(self, agent, args, stage)?;
                let reply = (args.text("reply").unwrap_or_default(), args.text("key"));
                stage.request_for(agent, asked.request(), reply, args.number("timeout"))
            }
        }
    }

    fn forget(&mut self, agent: AgentId) {
        self.bodies.forget(agent);
        self.followers.forget(agent);
        self.grips.forget(agent);
        self.motion.forget(agent);
    }

    fn is_idle(&self) -> bool {
        self.followers.is_empty()
            && self.grips.is_idle()
            && (self.set.solids.is_none() || self.motion.is_settled())
    }
}
