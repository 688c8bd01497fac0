//! Regions, as an extension: `<region>`, `%inRegion`, and the signals `ENTER` and `LEAVE`.
//!
//! An agent is in a region from when it reaches the border until it is more than the region's
//! `margin` outside it. So only a margin, or a signal to send, needs any memory of where it was.

mod dialect;
mod shape;

use std::collections::BTreeMap;
use std::sync::Arc;

use dramaturg_script::program::{AgentId, SignalId};
use dramaturg_script::{Program, Text, Value};
use dramaturg_world::{Extension, Fault, Stage, View};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

pub(crate) use self::dialect::RegionDialect;
pub use self::shape::Shape;

const KIND: &str = "region";

#[derive(Debug)]
struct Region {
    name: Text,
    shape: Shape,
    margin: f64,
}

/// What does not change as the show runs.
#[derive(Debug)]
struct Map {
    regions: Vec<Region>,
    /// Each region's bounds, with its margin.
    bounds: RTree<GeomWithData<Rectangle<[f64; 3]>, u32>>,
    /// For each template, whether it matters which regions its agents were in.
    tracked: Vec<bool>,
    enter: Text,
    leave: Text,
}

#[derive(Clone, Debug)]
pub(crate) struct Regions {
    map: Arc<Map>,
    /// The regions that each agent is in, in the order declared.
    inside: Vec<Vec<u32>>,
}

impl Regions {
    fn new(regions: Vec<Region>, program: &Program) -> Self {
        let bounds = regions.iter().zip(0..).map(|(region, at)| {
            let (low, high) = region.shape.bounds();
            GeomWithData::new(
                Rectangle::from_corners(
                    low.map(|n| n - region.margin),
                    high.map(|n| n + region.margin),
                ),
                at,
            )
        });
        let has_margins = regions.iter().any(|region| region.margin > 0.0);
        let signals = ["ENTER", "LEAVE"].map(|name| program.signals.get(name).map(SignalId));
        let tracked = program.templates.iter().map(|template| {
            let takes =
                |signal: &SignalId| !program.class(template.class).actions_for(*signal).is_empty();
            !regions.is_empty() && (has_margins || signals.iter().flatten().any(takes))
        });
        let [enter, leave] = ["ENTER", "LEAVE"]
            .map(|name| program.signals.hinted(name).cloned().unwrap_or(name.into()));
        let map = Map {
            bounds: RTree::bulk_load(bounds.collect()),
            tracked: tracked.collect(),
            regions,
            enter,
            leave,
        };
        Regions { map: Arc::new(map), inside: Vec::new() }
    }

    pub fn shapes(&self) -> impl Iterator<Item = (&Text, &Shape)> {
        self.map.regions.iter().map(|region| (&region.name, &region.shape))
    }

    fn inside(&self, agent: AgentId) -> &[u32] {
        self.inside.get(agent.index()).map_or(&[], Vec::as_slice)
    }

    fn set_inside(&mut self, agent: AgentId, regions: Vec<u32>) -> Vec<u32> {
        self.inside.resize(self.inside.len().max(agent.index() + 1), Vec::new());
        std::mem::replace(&mut self.inside[agent.index()], regions)
    }

    /// Whether a region holds a point, for an agent that was in `before`.
    fn holds(&self, at: u32, point: [f64; 3], before: &[u32]) -> bool {
        let region = &self.map.regions[at as usize];
        region.shape.distance(point) <= if before.contains(&at) { region.margin } else { 0.0 }
    }
}

impl Extension for Regions {
    fn name(&self) -> &'static str {
        "regions"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, view: View) -> serde_json::Value {
        let occupants = view.living().iter().filter(|&&agent| !self.inside(agent).is_empty());
        let names = |agent| {
            self.inside(agent).iter().map(|&at| &self.map.regions[at as usize].name).collect()
        };
        let state: BTreeMap<&Text, Vec<&Text>> =
            occupants.map(|&agent| (view.name(agent), names(agent))).collect();
        serde_json::json!(state)
    }

    fn restore(
        &mut self,
        view: View,
        _version: u32,
        state: &serde_json::Value,
    ) -> Result<(), String> {
        let state: BTreeMap<Text, Vec<Text>> =
            serde::Deserialize::deserialize(state).map_err(|error| error.to_string())?;
        for (agent, names) in state {
            let Some(agent) =
                view.find(&agent).filter(|&agent| self.map.tracked[view.template(agent).index()])
            else {
                continue;
            };
            let mut regions: Vec<u32> =
                names.iter().filter_map(|name| view.program.labels.get(KIND)?.get(name)).collect();
            regions.sort_unstable();
            self.set_inside(agent, regions);
        }
        Ok(())
    }

    fn restart(&mut self) {
        self.inside.clear();
    }

    fn update(&mut self, stage: &mut Stage) {
        if !self.map.tracked.contains(&true) {
            return;
        }
        let (view, mut now, mut crossed) = (stage.view(), Vec::new(), Vec::new());
        for agent in stage.moved().filter(|&agent| self.map.tracked[view.template(agent).index()]) {
            let (point, before) = (view.location(agent), self.inside(agent));
            now.clear();
            now.extend(
                self.map
                    .bounds
                    .locate_all_at_point(point)
                    .map(|found| found.data)
                    .filter(|&at| self.holds(at, point, before)),
            );
            now.sort_unstable();
            crossed.extend((now != before).then(|| (view.order(agent), agent, now.clone())));
        }
        crossed.sort_unstable();
        for (_, agent, now) in crossed {
            let before = self.set_inside(agent, now.clone());
            for (signal, these, those) in
                [(&self.map.leave, &before, &now), (&self.map.enter, &now, &before)]
            {
                for &at in these.iter().filter(|at| !those.contains(at)) {
                    stage.signal(
                        agent,
                        signal.clone(),
                        vec![self.map.regions[at as usize].name.clone().into()],
                    );
                }
            }
        }
    }

    fn call(&self, _call: u8, args: &[&Value], view: View) -> Result<Value, Fault> {
        let Value::Text(name) = args[1] else {
            return Err(Fault::expected("a region's name", args[1]));
        };
        let region = view.program.labels.get(KIND).and_then(|names| names.find(name));
        let region = region.ok_or_else(|| Fault::unknown(KIND, name))?;
        let (point, before) = match args[0] {
            Value::Text(name) => {
                let agent = view.find(name).ok_or_else(|| Fault::unknown("agent", name))?;
                (view.location(agent), self.inside(agent))
            }
            other => (
                other.to_vector().ok_or_else(|| Fault::expected("an agent or a vector", other))?,
                &[][..],
            ),
        };
        Ok(Value::Bool(self.holds(region, point, before)))
    }

    fn forget(&mut self, agent: AgentId) {
        self.set_inside(agent, Vec::new());
    }

    fn is_idle(&self) -> bool {
        true
    }
}
