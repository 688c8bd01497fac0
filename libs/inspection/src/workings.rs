//! What goes on behind the agents: the plot, the laws and the processes.

use dramaturg_engine::Engine;
use serde_json::{Value as Json, json};

const MAX_PROCESSES: usize = 500;

/// Null unless the show has a story that has begun.
pub fn plot(engine: &Engine) -> Json {
    let both = engine.director().zip(engine.show().script());
    json!(both.map(|(director, script)| director.outline(&script.story, &script.rules)))
}

pub fn laws(engine: &Engine) -> Json {
    let processes = engine.active_processes().take(MAX_PROCESSES);
    json!({
        "laws": engine.laws().map(|(name, is)| json!({ "name": name, "inForce": is })).collect::<Json>(),
        "processes": processes.collect::<Vec<_>>(),
        "processCount": engine.active_processes().count(),
    })
}
