//! The JSON lines that `sim` and `replay` print, and those that `sim --input` reads.

use std::io::{self, Write};
use std::sync::Arc;

use dramaturg_script::names::SYSTEM;
use dramaturg_script::program::SignalId;
use dramaturg_script::value::PlainJson;
use dramaturg_script::{Program, Text, Value};
use dramaturg_source::{Diagnostic, Diagnostics, FileId, Report, Sources, Span, did_you_mean};
use dramaturg_world::{Control, Event, Input, Output, Tick};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use crate::show::check_input;
use crate::{Awaited, Engine, Prompt, Show};

/// The most seconds by which a line can make answers late. By then each has timed out.
pub(crate) const NEVER: f64 = 86_400.0;

#[derive(Serialize)]
struct Line<'a> {
    tick: Tick,
    agent: &'a str,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hold: Option<bool>,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<&'a [String]>,
}

fn write_line(out: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

/// A line for each of a tick's commands, log lines, records and errors.
pub fn write_output(out: &mut impl Write, output: &Output) -> io::Result<()> {
    let plain = |agent, kind, text| Line {
        tick: output.tick,
        agent,
        kind,
        to: None,
        hold: None,
        text,
        words: None,
    };
    output.events.iter().try_for_each(|event| match event {
        Event::Command(command) => {
            let (to, hold) = (Some(command.to.as_deref().unwrap_or("*")), Some(command.hold));
            write_line(
                out,
                &Line {
                    to,
                    hold,
                    words: Some(&command.words),
                    ..plain(&command.agent, &command.kind, &command.text)
                },
            )
        }
        Event::Note { agent, kind, text } => write_line(out, &plain(agent, kind, text)),
        Event::Error { agent, text } => write_line(out, &plain(agent, "error", text)),
        Event::Record { agent, table, values } => {
            let words = [std::slice::from_ref(table), values].concat();
            write_line(
                out,
                &Line { text: &words.join(" "), words: Some(&words), ..plain(agent, "record", "") },
            )
        }
    })
}

/// The line of `--state`.
pub fn write_state(out: &mut impl Write, engine: &Engine) -> io::Result<()> {
    #[derive(Serialize)]
    struct State<'a> {
        kind: &'a str,
        agents: Agents<'a>,
        #[serde(skip_serializing_if = "Map::is_empty")]
        states: Map,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        processes: Vec<String>,
    }
    struct Agents<'a>(&'a Engine);
    impl Serialize for Agents<'_> {
        fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
            out.collect_map(self.0.agents().map(|agent| (agent.name, Map(agent.variables))))
        }
    }
    /// It keeps its order.
    struct Map(Vec<(Text, Value)>);
    impl Map {
        fn is_empty(&self) -> bool {
            self.0.is_empty()
        }
    }
    impl Serialize for Map {
        fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
            out.collect_map(self.0.iter().map(|(name, value)| (name, PlainJson(value))))
        }
    }
    let states =
        Map(engine.agents().filter_map(|agent| Some((agent.name, agent.state?.into()))).collect());
    let processes = engine.active_processes().map(ToString::to_string).collect();
    write_line(out, &State { kind: "state", agents: Agents(engine), states, processes })
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = r#"an input such as {"tick":5,"to":"Rover","signal":"DIVE"}"#
)]
struct InputLine {
    tick: f64,
    to: Option<String>,
    signal: Option<String>,
    args: Option<Vec<Value>>,
    set: Option<std::collections::BTreeMap<String, Value>>,
    control: Option<Control>,
    client: Option<String>,
    online: Option<bool>,
    slow: Option<Awaited>,
    by: Option<f64>,
}

/// The line that gives an input, if it is one that a line can give.
pub fn write_input(out: &mut impl Write, tick: Tick, input: &Input) -> io::Result<()> {
    let fields = match input {
        Input::Signal { to, signal, args } => {
            vec![("to", json!(to)), ("signal", json!(signal)), ("args", json!(args))]
        }
        Input::Set { agent, variable, value } => {
            vec![("to", json!(agent)), ("set", json!({ variable: PlainJson(value) }))]
        }
        Input::Control(control) => vec![("control", json!(control))],
        Input::Presence { name, online } => {
            vec![("client", json!(name)), ("online", json!(online))]
        }
        _ => return Ok(()),
    };
    write_fields(out, tick, fields)
}

pub(crate) fn write_prompt(out: &mut impl Write, tick: Tick, prompt: &Prompt) -> io::Result<()> {
    match prompt {
        Prompt::Input(input) => write_input(out, tick, input),
        &Prompt::Slow(awaited, seconds) => write_fields(
            out,
            tick,
            vec![("slow", json!(awaited)), ("by", json!(Value::Number(seconds)))],
        ),
    }
}

/// In the order in which people write them, and without those that say nothing.
fn write_fields(
    out: &mut impl Write,
    tick: Tick,
    mut fields: Vec<(&str, serde_json::Value)>,
) -> io::Result<()> {
    fields.retain(|(_, value)| !value.is_null() && *value != json!([]));
    write!(out, "{{\"tick\":{tick}")?;
    fields.iter().try_for_each(|(name, value)| write!(out, ",\"{name}\":{value}"))?;
    writeln!(out, "}}")
}

/// The inputs in a file of JSON lines, in the order of their ticks. They are good if the report has
/// no errors.
pub fn read_inputs(show: &Show, path: &str, bytes: &[u8]) -> (Vec<(Tick, Prompt)>, Report) {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let file = sources.add_saved(path, bytes, &mut diagnostics);
    let prompts =
        file.map(|file| read_lines(&show.program, (file, sources.text(file)), &mut diagnostics));
    (prompts.unwrap_or_default(), Report::new(Arc::new(sources), diagnostics))
}

pub(crate) fn read_lines(
    program: &Program,
    (file, text): (FileId, &str),
    diagnostics: &mut Diagnostics,
) -> Vec<(Tick, Prompt)> {
    let mut prompts = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        let span = Span::new(file, start..start + line.len());
        match read_input(program, line, span, diagnostics) {
            Ok(read) => prompts.extend(read),
            Err(message) => diagnostics.error(span, message),
        }
    }
    prompts.sort_by_key(|(tick, _)| *tick);
    prompts
}

fn read_input(
    program: &Program,
    line: &str,
    span: Span,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<(Tick, Prompt)>, String> {
    // An array would be taken for the same fields in order.
    if !line.starts_with('{') {
        return Err(
            r#"expected one input on each line, such as {"tick":5,"to":"Rover","signal":"DIVE"}"#
                .into(),
        );
    }
    let line: InputLine = serde_json::from_str(line)
        .map_err(|error| error.to_string().replace("line 1 column", "column"))?;
    if line.tick < 0.0 || line.tick.fract() != 0.0 {
        return Err("tick must be a whole number, from 0".into());
    }
    const KINDS: &str = r#"an input has one of "signal" (with "args"), "set", "control", "client" (with "online") and "slow" (with "by")"#;
    let InputLine { tick, to, signal, args, set, control, client, online, slow, by } = line;
    let tick = Tick(tick as u64);
    let inputs = match (to, (signal, args), set, control, (client, online), (slow, by)) {
        (to, (Some(signal), args), None, None, (None, None), (None, None)) => {
            if let Some(warning) = untaken(program, to.is_some(), &signal, span) {
                diagnostics.push(warning);
            }
            vec![Input::Signal { to, signal, args: args.unwrap_or_default() }]
        }
        (to, (None, None), Some(values), None, (None, None), (None, None)) => {
            let agent = to.unwrap_or(SYSTEM.into());
            values
                .into_iter()
                .map(|(variable, value)| Input::Set { agent: agent.clone(), variable, value })
                .collect()
        }
        (None, (None, None), None, Some(control), (None, None), (None, None)) => {
            vec![Input::Control(control)]
        }
        (None, (None, None), None, None, (Some(name), Some(online)), (None, None)) => {
            vec![Input::Presence { name, online }]
        }
        (None, (None, None), None, None, (None, None), (Some(awaited), Some(seconds))) => {
            return match (0.0..=NEVER).contains(&seconds) {
                true => Ok(vec![(tick, Prompt::Slow(awaited, seconds))]),
                false => Err(format!("by must be from 0 to {NEVER} seconds")),
            };
        }
        _ => return Err(KINDS.into()),
    };
    let checked = |input| check_input(program, &input).map(|()| (tick, input.into()));
    inputs.into_iter().map(checked).collect()
}

/// A warning for a signal that nobody takes, or whose line has left out whom it is for.
fn untaken(program: &Program, is_addressed: bool, signal: &str, span: Span) -> Option<Diagnostic> {
    let Some(id) = program.signals.get(signal).map(SignalId) else {
        let warning = Diagnostic::warning(span, format!("no action takes the signal {signal}"));
        return Some(warning.maybe_hint(did_you_mean(signal, program.signals.iter())));
    };
    let is_lost = !is_addressed
        && program.heard.get(signal).is_none()
        && program.class(program.class_of(SYSTEM)?).actions_for(id).is_empty();
    is_lost.then(|| {
        Diagnostic::warning(span, format!("no action of {SYSTEM} takes the signal {signal}"))
            .hint(r#"name the agent that it is for, as in "to":"Rover""#)
    })
}
