//! What passes between a rack and its devices, a line at a time.

use std::io::{self, Write};
use std::time::Instant;

use dramaturg_bridge::{News, Rack};
use dramaturg_devices::protocol::Heard;
use dramaturg_devices::{Action, Devices};
use dramaturg_engine::{Input, Value};
use serde_json::json;

use crate::printer::plain;

pub struct Traffic<'a> {
    devices: &'a Devices,
    as_json: bool,
    start: Instant,
}

impl<'a> Traffic<'a> {
    pub fn new(devices: &'a Devices, as_json: bool) -> Self {
        Traffic { devices, as_json, start: Instant::now() }
    }

    pub fn print(&self, rack: &Rack, news: &News) -> io::Result<()> {
        let protocol = |id| &self.devices[id].protocol;
        let (id, kind, text) = match *news {
            News::Heard(id, Heard::Reading(ref it)) => {
                (id, "in", with(protocol(id).inlet(it.inlet), &it.values))
            }
            News::Heard(id, Heard::Other(Some(ref text))) => (id, "unused", text.clone()),
            News::Heard(id, Heard::Garbage(why)) => (id, "garbage", why.into()),
            News::Wrote(id, ref it) => {
                (id, "out", with(protocol(id).outlet(it.outlet), &it.values))
            }
            News::Action(Action::Input(id, ref input)) => (id, "show", heard(input)),
            News::Action(Action::Warning(id, ref text)) => (id, "warning", text.clone()),
            News::Action(Action::Presence(id)) => match &rack.health(id).fault {
                Some(why) => (id, "offline", why.clone()),
                None => (id, "online", protocol(id).place()),
            },
            _ => return Ok(()),
        };
        let (device, seconds) = (&self.devices[id].name, self.start.elapsed().as_secs_f64());
        let line = if self.as_json {
            json!({"seconds": seconds, "device": device, "kind": kind, "text": text}).to_string()
        } else {
            plain(&format!("{seconds:>8.3}  {device:<12} {kind:<7} {text}"))
        };
        writeln!(io::stdout(), "{line}")
    }
}

fn with(start: String, values: &[Value]) -> String {
    values.iter().fold(start, |text, value| format!("{text} {value}")).trim_start().into()
}

fn heard(input: &Input) -> String {
    match input {
        Input::Signal { to, signal, args } => {
            with(format!("{} {signal}", to.as_deref().unwrap_or("SYSTEM")), args)
        }
        Input::Set { agent, variable, value } => format!("{agent}.{variable} = {value}"),
        Input::Pose { agent, pose } => {
            let parts = [("at", pose.location), ("turned", pose.orientation)];
            let rounded = |vector: [f64; 3]| Value::Vector(vector.map(f64::round));
            let parts = parts
                .into_iter()
                .filter_map(|(word, it)| Some(format!(" {word} {}", rounded(it?))));
            agent.clone() + &parts.collect::<String>()
        }
        _ => format!("{input:?}"),
    }
}
