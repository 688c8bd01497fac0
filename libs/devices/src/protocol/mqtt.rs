//! MQTT: what a device's topics and payloads mean. The packets are a library's.

use dramaturg_script::Value;

use super::payload::{Fields, Payload, scalar};
use super::template::Template;
use super::{Heard, Host, Network, Reading, Secret, Unsendable};
use crate::dialect::Draft;
use crate::limits::MAX_MESSAGE_BYTES;
use crate::{Kind, Target};

const PORT: u16 = 1883;

#[derive(Debug, PartialEq)]
pub struct Mqtt {
    pub broker: Host,
    pub network: Network,
    pub user: Option<String>,
    pub password: Option<Secret>,
    /// Where the device says whether it is there. Without it, it is there when the broker is.
    pub status: Option<String>,
    /// What the broker is to publish if the bridge dies.
    pub will: Option<Publication>,
    pub(super) inlets: Vec<Source>,
    pub(super) outlets: Vec<Sink>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Source {
    pub topic: String,
    fields: Option<Fields>,
    /// A pose is several numbers, where any other payload is one value.
    is_pose: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Sink {
    pub topic: Template,
    payload: Payload,
    retain: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Publication {
    pub topic: String,
    pub payload: String,
    pub retain: bool,
}

pub(super) fn read(device: &mut Draft) -> Mqtt {
    let prefix = device.read("prefix", |prefix| name(prefix).map(String::from)).unwrap_or_default();
    let inlets = device.inputs(|input, inlet| {
        input.require("topic");
        let topic = input.read("topic", |topic| filter(prefix.clone() + topic)).unwrap_or_default();
        Source {
            topic,
            fields: Fields::read(input),
            is_pose: matches!(inlet.target, Target::Pose(_)),
        }
    });
    let mut has_will = Vec::new();
    let outlets = device.outputs(|output, outlet| {
        output.require("topic");
        let topic =
            output.read("topic", |it| Template::parse(name(&(prefix.clone() + it))?, outlet));
        let payload = Payload::read(output, outlet, "payload");
        let is_state = !matches!(outlet.kind, Kind::Event { .. });
        // A retained event would be done again by a prop that restarts.
        let mut flag = |name| is_state && output.flag(name).unwrap_or(false);
        has_will.push(flag("will"));
        Sink { topic: topic.unwrap_or(Template::empty()), payload, retain: flag("retain") }
    });
    let mut mqtt = Mqtt {
        broker: Host::read(device, Some(PORT))
            .unwrap_or(Host { name: "127.0.0.1".into(), port: PORT }),
        network: Network::outgoing(device),
        user: device.text("user"),
        password: device.secret("password"),
        status: device.read("status", |topic| name(&(prefix.clone() + topic)).map(String::from)),
        will: None,
        inlets,
        outlets,
    };
    // A connection has one will. It goes to the output that asks, or else to what must not stay on.
    let outlets = device.outlets().iter().zip(&has_will).enumerate();
    let chosen =
        outlets.min_by_key(|(_, (it, asks))| (!**asks, it.longest.is_none(), it.safe.is_none()));
    let safe = chosen.and_then(|(at, (outlet, _))| Some((at, outlet.safe.clone()?)));
    mqtt.will = safe.and_then(|(at, safe)| mqtt.publication(at, &[safe]).ok());
    if has_will.iter().filter(|asks| **asks).count() > usize::from(mqtt.will.is_some()) {
        device.error(
            "name",
            "only one output of a device can have a will, and it needs a safe state",
        );
    }
    mqtt
}

fn name(topic: &str) -> Result<&str, &'static str> {
    match topic {
        "" => Err("a topic cannot be empty"),
        _ if topic.contains(['+', '#']) => Err("only an input's topic can have + or # in it"),
        _ => Ok(topic),
    }
}

fn filter(topic: String) -> Result<String, &'static str> {
    let head = topic.strip_suffix("/#").unwrap_or(&topic);
    let is_whole = |level: &str| level == "+" || !level.contains(['+', '#']);
    match !topic.is_empty() && (topic == "#" || head.split('/').all(is_whole)) {
        true => Ok(topic),
        false => Err("in a topic, + stands for one whole level, and a last # for all the rest"),
    }
}

/// A filter that starts with a wildcard takes none of the broker's own topics, such as `$SYS/…`.
fn is_hidden_from(filter: &str, topic: &str) -> bool {
    filter.starts_with(['+', '#']) && topic.starts_with('$')
}

fn matches(filter: &str, topic: &str) -> bool {
    if is_hidden_from(filter, topic) {
        return false;
    }
    let mut levels = topic.split('/');
    for wanted in filter.split('/') {
        if wanted == "#" {
            return true;
        } else if levels.next().is_none_or(|level| wanted != "+" && wanted != level) {
            return false;
        }
    }
    levels.next().is_none()
}

impl Mqtt {
    /// What to subscribe to. A broker may send a message once for each filter that it matches, so
    /// filters that overlap are widened into one.
    pub fn filters(&self) -> Vec<String> {
        let mut filters: Vec<String> = Vec::new();
        for topic in self.inlets.iter().map(|inlet| &inlet.topic).chain(&self.status) {
            let mut topic = topic.clone();
            while let Some((at, both)) =
                filters.iter().enumerate().find_map(|(at, it)| Some((at, widened(it, &topic)?)))
            {
                filters.swap_remove(at);
                topic = both;
            }
            filters.push(topic);
        }
        filters
    }

    /// Takes a message. If it is the device's status, gives whether the device is there.
    pub fn receive(
        &self,
        (topic, payload, is_stored): (&str, &[u8], bool),
        heard: &mut Vec<Heard>,
    ) -> Option<bool> {
        let text = str::from_utf8(payload).ok().filter(|text| text.len() <= MAX_MESSAGE_BYTES);
        let Some(text) = text.map(str::trim) else {
            heard.push(Heard::Garbage("a payload is not text, or is too long"));
            return None;
        };
        let before = heard.len();
        for (inlet, source) in self.inlets.iter().enumerate() {
            let values = match &source.fields {
                _ if !matches(&source.topic, topic) => continue,
                // An empty message clears a retained one, and says nothing about a field.
                Some(_) if text.is_empty() => continue,
                Some(fields) => fields.of(text),
                None if source.is_pose || text.is_empty() => {
                    Ok(Some(text.replace(',', " ").split_whitespace().map(scalar).collect()))
                }
                None => Ok(Some(vec![scalar(text)])),
            };
            let reading = |values| Reading { inlet, values, is_stored, delay: Default::default() };
            match values {
                Ok(values) => heard.extend(values.map(reading).map(Heard::Reading)),
                Err(why) => heard.push(Heard::Garbage(why)),
            }
        }
        if heard.len() == before && !is_stored {
            heard.push(Heard::Other(Some(format!("{topic} {text}"))));
        }
        (self.status.as_deref() == Some(topic)).then(|| says_online(text))
    }

    pub fn publication(&self, outlet: usize, values: &[Value]) -> Result<Publication, Unsendable> {
        let Sink { topic, payload, retain } = &self.outlets[outlet];
        let topic = topic.fill_address(&payload.words(values), "/+#")?;
        let payload = payload.write(values)?;
        if topic.is_empty() || topic.len() + payload.len() >= MAX_MESSAGE_BYTES {
            return Err(Unsendable("the topic is empty, or the message is too long".into()));
        }
        Ok(Publication { topic, payload, retain: *retain })
    }
}

/// A filter that takes all that two others do, if some topic matches both.
fn widened(a: &str, b: &str) -> Option<String> {
    if is_hidden_from(a, b) || is_hidden_from(b, a) {
        return None;
    }
    let (mut a, mut b, mut both) = (a.split('/'), b.split('/'), Vec::new());
    loop {
        both.push(match (a.next(), b.next()) {
            (Some("#"), _) | (_, Some("#")) => return Some([both, vec!["#"]].concat().join("/")),
            (None, None) => return Some(both.join("/")),
            (Some("+"), Some(_)) | (Some(_), Some("+")) => "+",
            (Some(a), Some(b)) if a == b => a,
            _ => return None,
        });
    }
}

/// ESPHome says `online`, Tasmota `Online`, Homie `ready`, and Zigbee2MQTT `{"state":"online"}`.
fn says_online(text: &str) -> bool {
    let json = serde_json::from_str::<serde_json::Value>(text).unwrap_or_default();
    let word = json.get("state").and_then(|state| state.as_str()).unwrap_or(text);
    ["online", "ready", "connected", "true", "1"].iter().any(|yes| yes.eq_ignore_ascii_case(word))
}
