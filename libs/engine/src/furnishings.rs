//! What a show declares that a graphics client can draw, or has to know of.

use std::collections::BTreeMap;

use dramaturg_devices::{Device, Kind};
use serde_json::{Value, json};

use crate::{PlainJson, Show};

impl Show {
    /// Its scenes, bodies, groups, devices and sounds. It has no address, and nothing of a venue.
    pub fn furnishings(&self) -> Value {
        let program = &self.program;
        let mut groups = BTreeMap::<&str, Vec<&str>>::new();
        for (agent, name) in program.agents.iter().zip(program.agent_names.iter()) {
            for group in &program.template(agent.template).groups {
                groups.entry(program.groups.name(group.index() as u32)).or_default().push(name);
            }
        }
        let is_tracked = |name: &&str| self.devices().tracker(name).is_some();
        let rooms = self.rooms().iter().map(|room| {
            let assets: BTreeMap<_, _> = (room.assets())
                .map(|(name, file, volume)| (name, json!({"file": file, "volume": volume})))
                .collect();
            json!({"folder": room.folder, "assets": assets})
        });
        json!({
            "name": self.name(),
            "scenes": self.set.scenes_as_json(),
            "bodies": self.set.bodies_as_json(program),
            "groups": groups,
            "tracked": program.agent_names.iter().filter(is_tracked).collect::<Vec<_>>(),
            "devices": self.devices().iter().map(|(_, it)| device(it)).collect::<Value>(),
            "rooms": rooms.collect::<Value>(),
        })
    }
}

fn device(device: &Device) -> Value {
    let outlets = device.outlets.iter().enumerate().map(|(at, outlet)| {
        let range = match outlet.kind {
            Kind::Level { low, high, .. } => [low, high],
            _ => [0.0, 1.0],
        };
        json!({
            "name": outlet.name,
            "type": outlet.kind.name(),
            "range": range,
            "first": PlainJson(&outlet.first()),
            "longest": outlet.longest.map(|longest| longest.as_secs_f64()),
            "isMain": device.main.contains(&at),
        })
    });
    json!({"name": device.name, "outlets": outlets.collect::<Value>()})
}
