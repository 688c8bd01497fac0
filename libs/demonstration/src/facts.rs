//! All that a guard could have read when a take began.

use dramaturg_engine::{Engine, Value};
use dramaturg_script::program::{AgentId, POSE};

/// A guard is looked for among the agent's own variables, and those of so many others that are one
/// of a kind; in so many regions; and not in a longer text than this.
const MAX_OTHERS: usize = 100;
const MAX_REGIONS: usize = 20;
const MAX_TEXT_BYTES: usize = 80;

/// Expressions with their values. The earlier one is, the likelier that an author meant it.
#[derive(Clone, Debug, Default)]
pub struct Facts(pub(crate) Vec<(String, Value)>);

/// As `agent` would see things in the engine's next tick. None if no living agent has that name.
pub fn facts(engine: &Engine, agent: &str) -> Option<Facts> {
    let view = engine.view();
    let own = view.find(&agent.into())?;
    let template = |agent| view.program.template(view.template(agent));
    // A name with a hyphen would be read as a subtraction.
    let is_other =
        |it: &AgentId| *it != own && template(*it).count.is_none() && !view.name(*it).contains('-');
    let others = view.living().iter().copied().filter(is_other).take(MAX_OTHERS);

    // Numbers come last: any that counts up tells all takes apart, and means nothing by it.
    let (mut plain, mut numbers, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for agent in std::iter::once(own).chain(others) {
        let (name, prefix) = match view.name(agent) {
            _ if agent == own => ("SELF", String::new()),
            name => (&**name, format!("{name}.")),
        };
        plain.extend(view.state(agent).map(|it| (format!("{prefix}STATE"), it.clone().into())));
        for variable in view.program.class(template(agent).class).visible().skip(POSE.len()) {
            let fact = (format!("{prefix}{}", variable.name), view.read(agent, variable.slot));
            match &fact.1 {
                Value::Number(_) => numbers.push(fact),
                Value::Text(text) if text.len() <= MAX_TEXT_BYTES => plain.push(fact),
                Value::Bool(_) => plain.push(fact),
                _ => {}
            }
        }
        let location = view.location(agent);
        for (region, shape) in engine.show().regions().take(MAX_REGIONS) {
            let is_in = Value::Bool(shape.distance(location) == 0.0);
            let region = dramaturg_inspection::literal(&region.clone().into());
            plain.push((format!("%inRegion({name}, {region})"), is_in));
        }
        let parts = ["x", "y", "z"].into_iter().zip(location);
        places.extend(parts.map(|(axis, n)| (format!("{prefix}location.{axis}"), n.into())));
    }
    Some(Facts([plain, numbers, places].concat()))
}
