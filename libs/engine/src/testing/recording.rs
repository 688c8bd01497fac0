//! Writes a stretch of a run as a `<recording>`: a test that it goes the same way again.

use std::collections::HashMap;

use dramaturg_script::names::Form;
use dramaturg_script::{Text, Value};
use dramaturg_world::{AgentState, Control, Input, Output, Tick};

use super::happening::{Happening, happenings};
use crate::Engine;

/// The version of the format that is written, and the newest that is read.
pub(super) const VERSION: u64 = 1;

/// How many of the values that changed are checked at the end.
const MOST_VALUES: usize = 50;

pub struct Recording {
    first: Tick,
    /// How it starts: an attribute, or an element.
    seed: Option<u64>,
    state: Option<Vec<u8>>,
    before: HashMap<Text, AgentState>,
    ticks: Vec<(Tick, Vec<String>)>,
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace("]]>", "]]&gt;")
}

fn element(name: &str, attributes: &[(&str, Option<&str>)]) -> String {
    let written = attributes.iter().filter_map(|&(name, value)| {
        Some(match escaped(value?) {
            value if value.contains('"') && !value.contains('\'') => format!(" {name}='{value}'"),
            value => format!(" {name}=\"{}\"", value.replace('"', "&quot;")),
        })
    });
    format!("<{name}{}/>", written.collect::<String>())
}

/// A value as an expression has it, if it can be written so.
fn literal(value: &Value) -> Option<String> {
    let written = match value {
        Value::Number(n) => n.to_string(),
        Value::Bool(b) => b.to_string(),
        Value::Vector([x, y, z]) => format!("%vec({x}, {y}, {z})"),
        Value::List(items) => format!("[{}]", literals(items)?),
        Value::Text(text) => {
            let pairs = [('\\', r"\\"), ('\'', r"\'"), ('\n', r"\n"), ('\t', r"\t"), ('{', "{{")];
            format!("'{}'", pairs.iter().fold(text.to_string(), |it, (c, to)| it.replace(*c, to)))
        }
    };
    let reads_back =
        Value::from_attribute(&format!("[{written}]")) == [value.clone()].into_iter().collect();
    (reads_back && !written.contains(char::is_control)).then_some(written)
}

fn literals(values: &[Value]) -> Option<String> {
    Some(values.iter().map(literal).collect::<Option<Vec<_>>>()?.join(", "))
}

/// The step that gives an input, if there is one.
fn step(input: &Input) -> Option<String> {
    Some(match input {
        Input::Signal { to, signal, args } if Form::Label.refusal(signal).is_none() => {
            let args = Some(literals(args)?).filter(|args| !args.is_empty());
            element(
                "send",
                &[("to", to.as_deref()), ("signal", Some(signal)), ("args", args.as_deref())],
            )
        }
        Input::Set { agent, variable, value } => {
            let written = Some(value.to_string()).filter(|it| {
                Value::from_attribute(it) == *value && !it.contains(char::is_control)
            })?;
            element(
                "set",
                &[("agent", Some(agent)), ("variable", Some(variable)), ("value", Some(&written))],
            )
        }
        Input::Presence { name, online } => element(
            "client",
            &[("name", Some(name)), ("online", Some(if *online { "y" } else { "n" }))],
        ),
        Input::Control(Control::Stop) => element("stop", &[]),
        Input::Control(Control::Restart) => element("restart", &[]),
        _ => return None,
    })
}

fn expectation(happening: &Happening) -> String {
    // An exception's place moves with any edit above it.
    let text = match happening.text.split_once(": ") {
        Some((_, message)) if happening.sort == "error" => format!("*: {message}"),
        _ => happening.text.clone(),
    };
    // A pattern's white space is folded, so all that would be lost by that is matched by `?`.
    let (mut pattern, mut chars) = (String::new(), text.chars().peekable());
    while let Some(c) = chars.next() {
        let is_spare = pattern.is_empty() || pattern.ends_with(' ') || chars.peek().is_none();
        pattern.push(if c.is_control() || c == ' ' && is_spare { '?' } else { c });
    }
    let Happening { sort, from, kind, to, .. } = happening;
    element(
        "expect",
        &[
            (sort, Some(&pattern)),
            ("kind", kind.as_deref()),
            ("from", Some(from)),
            ("to", to.as_deref()),
        ],
    )
}

impl Recording {
    /// From where an engine is. With the seed of one that has not run yet, its state is not needed.
    pub fn begin(engine: &Engine, seed: Option<u64>) -> Self {
        Recording {
            first: engine.next_tick(),
            seed,
            state: seed.is_none().then(|| engine.snapshot().to_bytes()),
            before: engine.agents().map(|agent| (agent.name.clone(), agent)).collect(),
            ticks: Vec::new(),
        }
    }

    pub fn first(&self) -> Tick {
        self.first
    }

    pub fn add(&mut self, inputs: &[Input], output: &Output) {
        let as_stored = |input: &Input| {
            let json = serde_json::to_string(input).expect("an input's maps have text for keys");
            format!("<input>{}</input>", escaped(&json))
        };
        let given = inputs.iter().map(|input| step(input).unwrap_or_else(|| as_stored(input)));
        let happenings = happenings(output);
        let expected = happenings.iter().filter(|it| it.is_output()).map(expectation);
        let steps: Vec<String> = given.chain(expected).collect();
        if !steps.is_empty() {
            self.ticks.push((output.tick, steps));
        }
    }

    /// The file of tests, given the engine as the stretch has left it.
    pub fn finish(mut self, engine: &Engine) -> String {
        let (first, last) = (self.first, Tick(engine.next_tick().0.saturating_sub(1)));
        let changes = self.changes(engine);
        match self.ticks.last_mut() {
            Some((tick, steps)) if *tick == last => steps.extend(changes),
            _ => self.ticks.push((last, changes)),
        }
        let start = self.seed.map(|seed| format!(" seed=\"{seed}\" first=\"{first}\""));
        let mut xml = format!(
            "<tests>\n  <recording name=\"ticks {first} to {last}\" version=\"{VERSION}\"{}>\n",
            start.unwrap_or_default()
        );
        for (tick, steps) in &self.ticks {
            xml += &format!("    <tick number=\"{tick}\">\n");
            steps.iter().for_each(|step| xml += &format!("      {step}\n"));
            xml += "    </tick>\n";
        }
        if let Some(state) = &self.state {
            xml +=
                &format!("    <snapshot>{}</snapshot>\n", escaped(&String::from_utf8_lossy(state)));
        }
        xml + "  </recording>\n</tests>\n"
    }

    /// An expectation for the first of the states and values that are not as they were.
    fn changes(&self, engine: &Engine) -> Vec<String> {
        let can_be_named = |agent: &AgentState| {
            engine.show().program.agent_names.get(&agent.name).is_some()
                && Form::Word.refusal(&agent.name).is_none()
        };
        let values = |agent: &AgentState| {
            let state = agent.state.clone().map(|state| (Text::from("STATE"), Value::from(state)));
            state.into_iter().chain(agent.variables.iter().cloned()).collect::<Vec<_>>()
        };
        let changed = engine.agents().filter(can_be_named).flat_map(|agent| {
            let before = self.before.get(&agent.name).map(values).unwrap_or_default();
            let changed = values(&agent).into_iter().filter(move |value| !before.contains(value));
            changed.filter_map(move |(name, value)| {
                let that = format!("{}.{name} eq {}", agent.name, literal(&value)?);
                Some(element("expect", &[("that", Some(&that))]))
            })
        });
        changed.take(MOST_VALUES).collect()
    }
}
