//! What a show declares, for a console to offer and to check against.

use std::collections::BTreeMap;

use dramaturg_engine::Show;
use serde_json::{Value as Json, json};

/// Of the names that a form suggests.
const MAX_SUGGESTIONS: usize = 2000;

pub fn programme(show: &Show) -> Json {
    let program = show.program();
    let mut signals: BTreeMap<&str, u16> = BTreeMap::new();
    for action in program.classes.iter().flat_map(|class| &class.actions) {
        let params = signals.entry(program.signals.name(action.signal.0)).or_default();
        *params = action.params.max(*params);
    }
    let mut addresses: Vec<&str> = program.addresses().take(MAX_SUGGESTIONS).collect();
    addresses.sort_unstable();
    addresses.dedup();
    let clients = show.clients().iter().map(|it| {
        json!({ "name": it.name, "kinds": it.kinds, "groups": it.groups, "required": it.required })
    });
    let devices = show.devices().iter().map(
        |(_, it)| json!({ "name": it.name, "protocol": it.protocol_name, "bridge": it.bridge }),
    );
    json!({
        "addresses": addresses,
        "signals": signals.into_iter().take(MAX_SUGGESTIONS).collect::<Vec<_>>(),
        "clients": clients.collect::<Json>(),
        "devices": devices.collect::<Json>(),
        "story": show.script().is_some(),
    })
}
