//! The list of agents, and one of them in full.

use std::cmp::Ordering;

use dramaturg_engine::{Engine, Value};
use dramaturg_script::program::{AgentId, Class, POSE, vector_part};
use dramaturg_world::View;
use serde_json::{Value as Json, json};

use crate::shortened;

const MAX_ROWS: usize = 200;
const MAX_TERMS: usize = 16;

/// How much of an agent a row shows.
const ROW_VARIABLES: usize = 8;
const ROW_CHARS: usize = 40;

/// A value that is longer than this is shown in part, and cannot be edited.
const VALUE_CHARS: usize = 4000;

/// Which rows of the list are wanted.
pub struct Query {
    /// Words, all of which must fit: a part of a name, type, state or group, or a comparison such
    /// as `speed>100`, `location.y<0` or `team=Owls`.
    pub search: String,
    pub from: usize,
    pub count: usize,
}

enum Term<'a> {
    Word(String),
    Comparison { variable: &'a str, part: Option<u16>, order: Ordering, with: &'a str },
}

impl<'a> Term<'a> {
    fn read(word: &'a str) -> Self {
        let Some(at) = word.find(['=', '<', '>']) else { return Term::Word(word.to_lowercase()) };
        let (name, (sign, with)) = (&word[..at], word[at..].split_at(1));
        let order = sign.cmp("=");
        match name.split_once('.').and_then(|(name, part)| Some((name, vector_part(part)?))) {
            Some((variable, part)) => Term::Comparison { variable, part: Some(part), order, with },
            None => Term::Comparison { variable: name, part: None, order, with },
        }
    }

    fn fits(&self, agent: AgentId, view: View) -> bool {
        match self {
            Term::Word(word) => {
                let template = view.program.template(view.template(agent));
                let groups = template.groups.iter().map(|group| view.program.groups.name(group.0));
                let names = [view.name(agent), &template.label].into_iter();
                let mut names = names.chain(view.state(agent)).chain(groups);
                names.any(|name| name.to_lowercase().contains(word))
            }
            &Term::Comparison { variable, part, order, with } => {
                let found = match (view.get(agent, variable), part, with.parse::<f64>()) {
                    (Some(Value::Vector(v)), Some(part), Ok(n)) => {
                        v[usize::from(part)].partial_cmp(&n)
                    }
                    (Some(Value::Number(own)), None, Ok(n)) => own.partial_cmp(&n),
                    (Some(value), None, _) => Some(value.to_string().as_str().cmp(with)),
                    _ => None,
                };
                found == Some(order)
            }
        }
    }
}

fn class(agent: AgentId, view: View<'_>) -> &Class {
    view.program.class(view.program.template(view.template(agent)).class)
}

/// A value as an expression would have it, but for a vector that is not in a list.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Text(text) => {
            let text = text.replace('\\', "\\\\").replace('\'', "\\'").replace('{', "{{");
            format!("'{}'", text.replace('\n', "\\n").replace('\t', "\\t"))
        }
        Value::List(items) => {
            let item = |item: &Value| match item {
                Value::Vector([x, y, z]) => format!("[{x}, {y}, {z}]"),
                other => literal(other),
            };
            format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// With few enough digits to be read as they change.
fn brief(value: &Value) -> String {
    let rounded = |n: f64| if n.abs() < 100.0 { (n * 100.0).round() / 100.0 } else { n.round() };
    let text = match value {
        Value::Number(n) => Value::Number(rounded(*n)).to_string(),
        Value::Vector(v) => Value::Vector(v.map(rounded)).to_string(),
        other => other.to_string(),
    };
    shortened(text, ROW_CHARS)
}

pub fn roster(engine: &Engine, query: &Query) -> Json {
    let view = engine.view();
    let terms: Vec<Term> =
        query.search.split_whitespace().take(MAX_TERMS).map(Term::read).collect();
    let fits = |agent: &&AgentId| terms.iter().all(|term| term.fits(**agent, view));
    let found: Vec<&AgentId> = view.living().iter().filter(fits).collect();
    let row = |&&agent: &&AgentId| {
        let own = class(agent, view).visible().skip(POSE.len()).take(ROW_VARIABLES);
        let own = own.map(|it| json!([it.name, brief(&view.read(agent, it.slot))]));
        json!({
            "name": view.name(agent),
            "state": view.state(agent),
            "location": Value::Vector(view.location(agent).map(f64::round)).to_string(),
            "variables": own.collect::<Json>(),
        })
    };
    let rows: Json =
        found.iter().skip(query.from).take(query.count.min(MAX_ROWS)).map(row).collect();
    json!({ "found": found.len(), "from": query.from, "rows": rows })
}

/// Null if no living agent has that name.
pub fn agent(engine: &Engine, name: &str) -> Json {
    let view = engine.view();
    let Some(agent) = view.find(&name.into()) else { return Json::Null };
    let (program, class) = (view.program, class(agent, view));
    let template = program.template(view.template(agent));
    let variables = class.visible().enumerate().map(|(at, variable)| {
        let text = match view.read(agent, variable.slot) {
            Value::Text(text) => text.to_string(),
            other => literal(&other),
        };
        json!({
            "name": variable.name,
            "type": variable.slot.ty.name(),
            "pose": at < POSE.len(),
            "persist": variable.persist,
            "whole": text.chars().nth(VALUE_CHARS).is_none(),
            "value": shortened(text, VALUE_CHARS),
        })
    });
    let mut signals: Vec<_> =
        class.actions.iter().map(|it| (program.signals.name(it.signal.0), it.params)).collect();
    signals.dedup_by_key(|(name, _)| *name);
    let groups: Vec<_> = template.groups.iter().map(|it| program.groups.name(it.0)).collect();
    json!({
        "name": view.name(agent),
        "type": template.label,
        "groups": groups,
        "state": view.state(agent),
        "states": class.states.iter().map(|state| &state.name).collect::<Vec<_>>(),
        "variables": variables.collect::<Json>(),
        "signals": signals,
    })
}
