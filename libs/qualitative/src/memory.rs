//! What has been announced and switched: all the state that processes have beside the variables.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use dramaturg_script::Text;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::island::Side;

/// A process, a view or a landmark, with the agents in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Instance {
    pub name: Text,
    /// In the order of its individuals.
    pub agents: Vec<Text>,
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}({})", self.name, self.agents.join(", "))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    active: BTreeSet<Instance>,
    /// For each agent, the side of each of its landmarks that it is on.
    sides: BTreeMap<Text, BTreeMap<Text, Side>>,
    /// The processes that scripts have enabled or disabled.
    pub switched: BTreeMap<Text, bool>,
    /// The agents that have been reset or destroyed since instances were last found.
    pub forgotten: BTreeSet<Text>,
    #[serde(skip)]
    by_agent: HashMap<Text, BTreeSet<Instance>>,
}

impl Memory {
    pub fn from_json(state: &serde_json::Value) -> serde_json::Result<Self> {
        let mut memory = Memory::deserialize(state)?;
        std::mem::take(&mut memory.active).into_iter().for_each(|it| memory.start(it));
        Ok(memory)
    }

    pub fn is_empty(&self) -> bool {
        self.active.is_empty()
            && self.sides.is_empty()
            && self.switched.is_empty()
            && self.forgotten.is_empty()
    }

    pub fn start(&mut self, instance: Instance) {
        for agent in &instance.agents {
            self.by_agent.entry(agent.clone()).or_default().insert(instance.clone());
        }
        self.active.insert(instance);
    }

    pub fn stop(&mut self, instance: &Instance) {
        self.active.remove(instance);
        for agent in &instance.agents {
            let is_last = |all: &mut BTreeSet<Instance>| all.remove(instance) && all.is_empty();
            if self.by_agent.get_mut(agent).is_some_and(is_last) {
                self.by_agent.remove(agent);
            }
        }
    }

    pub fn note_side(&mut self, mut landmark: Instance, side: Side) {
        self.sides.entry(landmark.agents.swap_remove(0)).or_default().insert(landmark.name, side);
    }

    pub fn forget_side(&mut self, Instance { name, agents }: &Instance) {
        let is_last = |all: &mut BTreeMap<_, _>| all.remove(name).is_some() && all.is_empty();
        if self.sides.get_mut(&agents[0]).is_some_and(is_last) {
            self.sides.remove(&agents[0]);
        }
    }

    pub fn take_sides(&mut self) -> impl Iterator<Item = (Instance, Side)> {
        std::mem::take(&mut self.sides).into_iter().flat_map(|(agent, sides)| {
            let landmark = move |name| Instance { name, agents: vec![agent.clone()] };
            sides.into_iter().map(move |(name, side)| (landmark(name), side))
        })
    }

    /// The active instances that all these agents are in, by their names and then their agents'.
    pub fn active<'a>(&'a self, agents: &'a [Text]) -> impl Iterator<Item = &'a Instance> {
        let some = agents.first().map_or(Some(&self.active), |first| self.by_agent.get(first));
        some.into_iter().flatten().filter(|it| agents.iter().all(|agent| it.agents.contains(agent)))
    }

    pub fn is_active(&self, name: &Text, agents: &[Text]) -> bool {
        if agents.is_empty() {
            let first = Instance { name: name.clone(), agents: Vec::new() };
            return self.active.range(first..).next().is_some_and(|it| it.name == *name);
        }
        self.active(agents).any(|instance| instance.name == *name)
    }
}
