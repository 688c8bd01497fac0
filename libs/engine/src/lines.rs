//! The JSON lines that `sim` and `replay` print, and those that `sim --input` reads.

use std::io::{self, Write};
use std::sync::Arc;

use dramaturg_script::value::PlainJson;
use dramaturg_script::{Text, Value};
use dramaturg_source::{Diagnostic, Diagnostics, Report, Sources, Span, did_you_mean};
use dramaturg_world::{Control, Event, Input, Output, Tick};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use crate::{Engine, Show};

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
}

/// The line that gives an input, if it is one that a line can give.
pub fn write_input(out: &mut impl Write, tick: Tick, input: &Input) -> io::Result<()> {
    let line = match input {
        Input::Signal { to, signal, args } => {
            let args: Vec<_> = args.iter().map(PlainJson).collect();
            json!({ "tick": tick, "to": to, "signal": signal, "args": args })
        }
        Input::Set { agent, variable, value } => {
            json!({ "tick": tick, "to": agent, "set": { variable: PlainJson(value) } })
        }
        Input::Control(control) => json!({ "tick": tick, "control": control }),
        _ => return Ok(()),
    };
    write_line(out, &line)
}

/// The inputs in a file of JSON lines, in the order of their ticks. They are good if the report has
/// no errors.
pub fn read_inputs(show: &Show, path: &str, bytes: &[u8]) -> (Vec<(Tick, Input)>, Report) {
    let (mut sources, mut diagnostics, mut inputs) =
        (Sources::default(), Diagnostics::default(), Vec::new());
    if let Some(file) = sources.add_saved(path, bytes, &mut diagnostics) {
        let text = sources.text(file);
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            let span = Span::new(file, start..start + line.len());
            match read_input(show, line, span, &mut diagnostics) {
                Ok(read) => inputs.extend(read),
                Err(message) => diagnostics.error(span, message),
            }
        }
    }
    inputs.sort_by_key(|(tick, _)| *tick);
    (inputs, Report::new(Arc::new(sources), diagnostics))
}

fn read_input(
    show: &Show,
    line: &str,
    span: Span,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<(Tick, Input)>, String> {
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
    let inputs = match line {
        InputLine { signal: Some(signal), set: None, control: None, .. } => {
            let signals = &show.program.signals;
            if signals.get(&signal).is_none()
                && !show.script().is_some_and(|story| story.hears(&signal))
            {
                let warning =
                    Diagnostic::warning(span, format!("no action takes the signal {signal}"));
                diagnostics.push(warning.maybe_hint(did_you_mean(&signal, signals.iter())));
            }
            vec![Input::Signal { to: line.to, signal, args: line.args.unwrap_or_default() }]
        }
        InputLine { signal: None, args: None, set: Some(values), control: None, .. } => {
            let agent = line.to.unwrap_or(dramaturg_script::names::SYSTEM.into());
            values
                .into_iter()
                .map(|(variable, value)| Input::Set { agent: agent.clone(), variable, value })
                .collect()
        }
        InputLine {
            to: None, signal: None, args: None, set: None, control: Some(control), ..
        } => vec![Input::Control(control)],
        _ => {
            return Err(r#"an input has one of "signal" (with "args"), "set" and "control""#.into());
        }
    };
    inputs
        .into_iter()
        .map(|input| show.check_input(&input).map(|()| (Tick(line.tick as u64), input)))
        .collect()
}
