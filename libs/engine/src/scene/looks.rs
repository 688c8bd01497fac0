//! Where scenes and bodies came from, for a client that draws them.

use std::collections::BTreeMap;

use dramaturg_ape::{Point, Shape};
use dramaturg_script::Program;
use serde::Serialize;
use serde_json::{Value, json};

use super::Set;

/// A model's file, and how it was scaled to millimetres, then turned, then moved.
#[derive(Serialize)]
pub(super) struct Origin {
    pub file: String,
    pub scale: f64,
    pub orientation: Point,
    pub location: Point,
}

pub(super) struct Look {
    pub scenes: Vec<Origin>,
    /// The bodies' own models, by the names of their spare meshes.
    pub models: BTreeMap<String, Origin>,
}

impl Set {
    pub fn scenes_as_json(&self) -> Value {
        json!(self.look.scenes)
    }

    /// Each `<body>`, with the declared agents that have it.
    pub fn bodies_as_json(&self, program: &Program) -> Value {
        let mut agents = BTreeMap::<_, Vec<&str>>::new();
        for (agent, name) in program.agents.iter().zip(program.agent_names.iter()) {
            agents.entry(agent.template).or_default().push(name);
        }
        let bodies = self.builds.iter().map(|(&template, build)| {
            let mut body = match &build.shape {
                Shape::Sphere { radius } => {
                    json!({"shape": "sphere", "size": vec![2.0 * radius; 3]})
                }
                Shape::Box { size } => json!({"shape": "box", "size": size}),
                Shape::Capsule { radius, height } => {
                    json!({"shape": "capsule", "size": [2.0 * radius, height, 2.0 * radius]})
                }
                Shape::Mesh(name) => match self.look.models.get(name) {
                    Some(origin) => json!({"model": origin}),
                    None => {
                        let pivot = program.template(template).first[0].to_vector();
                        json!({"object": name, "pivot": pivot.unwrap_or_default()})
                    }
                },
            };
            body["offset"] = json!(build.offset);
            body["agents"] = json!(agents.remove(&template).unwrap_or_default());
            body
        });
        bodies.collect()
    }
}
