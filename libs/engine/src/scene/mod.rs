//! Scenes, as an extension: bodies, questions for an APE, and following a path.
//!
//! The tick casts no ray. It notes where the bodies are, and opens a request whose row says what was
//! asked and in which tick. Whoever sends the request adds that tick's bodies.

mod asking;
mod bodies;
mod dialect;
mod follow;
mod query;
mod rehearse;
mod table;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use dramaturg_ape::{Mover, Point, Scenery, Shape};
use dramaturg_script::Value;
use dramaturg_script::program::{AgentId, CodeId, TemplateId};
use dramaturg_world::{Extension, Fault, Stage, View};
use serde::{Deserialize, Serialize};

pub use self::asking::Asking;
use self::bodies::Bodies;
pub(crate) use self::dialect::SceneDialect;
use self::follow::Followers;
use self::table::{Arguments, Call};

/// What does not change as the show runs.
pub(crate) struct Set {
    pub scenery: Scenery,
    builds: BTreeMap<TemplateId, Build>,
    /// In the order declared. The first is for paths that name none.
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
}

pub(crate) struct Scene {
    set: Arc<Set>,
    bodies: Bodies,
    followers: Followers,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Stored {
    bodies: bodies::Stored,
    followers: follow::Stored,
}

impl Scene {
    pub fn new(set: Arc<Set>) -> Self {
        Scene { set, bodies: Bodies::default(), followers: Followers::default() }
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
        let stored = Stored { bodies: self.bodies.store(), followers: self.followers.store(view) };
        serde_json::json!((stored != Stored::default()).then_some(stored))
    }

    fn restore(&mut self, view: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        let stored = Stored::deserialize(state).map_err(|error| error.to_string())?;
        self.bodies = Bodies::restore(stored.bodies, &self.set, view);
        self.followers = Followers::restore(stored.followers, view);
        Ok(())
    }

    fn restart(&mut self) {
        *self = Scene::new(self.set.clone());
    }

    fn update(&mut self, stage: &mut Stage) {
        self.bodies.note(&self.set, stage);
    }

    fn after_physics(&mut self, stage: &mut Stage) {
        self.followers.advance(stage);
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
    }

    fn is_idle(&self) -> bool {
        self.followers.is_empty()
    }
}
