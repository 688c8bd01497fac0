//! The protocols. Each reads its own attributes, and has its own bytes for readings and values.

mod dialogue;
pub mod dmx;
pub mod http;
mod lines;
mod midi;
mod modbus;
pub mod mqtt;
mod osc;
mod payload;
mod pjlink;
mod psn;
mod template;
mod transport;

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant, SystemTime};

use dramaturg_script::Value;

pub use dialogue::{Dialogue, Step};
pub use transport::{Host, Network, Transport};

use crate::dialect::Draft;

type Reader = fn(&mut Draft) -> Protocol;

/// Each `protocol=`, and what reads a device that has it.
pub(crate) const PROTOCOLS: &[(&str, Reader)] = &[
    ("osc", |draft| Protocol::Osc(osc::read(draft))),
    ("sacn", |draft| Protocol::Dmx(dmx::read(draft, dmx::Standard::Sacn))),
    ("artnet", |draft| Protocol::Dmx(dmx::read(draft, dmx::Standard::ArtNet))),
    ("enttec", |draft| Protocol::Dmx(dmx::read(draft, dmx::Standard::Enttec))),
    ("mqtt", |draft| Protocol::Mqtt(mqtt::read(draft))),
    ("serial", |draft| Protocol::Lines(lines::read(draft, Transport::serial))),
    ("tcp", |draft| Protocol::Lines(lines::read(draft, Transport::tcp))),
    ("udp", |draft| Protocol::Lines(lines::read(draft, Transport::udp))),
    ("psn", |draft| Protocol::Psn(psn::read(draft))),
    ("midi", |draft| Protocol::Midi(midi::read(draft))),
    ("modbus", |draft| Protocol::Modbus(modbus::read(draft))),
    ("pjlink", |draft| Protocol::PjLink(pjlink::read(draft))),
    ("http", |draft| Protocol::Http(http::read(draft))),
];

#[derive(Debug, PartialEq)]
pub enum Protocol {
    Osc(osc::Osc),
    Dmx(dmx::Dmx),
    Mqtt(mqtt::Mqtt),
    Lines(lines::Lines),
    Psn(psn::Psn),
    Midi(midi::Midi),
    Modbus(modbus::Modbus),
    PjLink(pjlink::PjLink),
    Http(http::Http),
}

/// A protocol that is only a [`Codec`] on a [`Transport`], and so needs no shell of its own.
pub trait Plain: Send + Sync {
    fn transport(&self) -> &Transport;

    /// A codec for one connection, so that nothing of a broken one is left for the next.
    fn codec(&self) -> Box<dyn Codec + '_>;

    /// The bytes that give an outlet these values.
    fn encode(&self, _outlet: usize, _values: &[Value], _now: Now) -> Result<Vec<u8>, Unsendable> {
        Ok(Vec::new())
    }

    /// What to send as soon as a stream is open.
    fn greeting(&self) -> Vec<u8> {
        Vec::new()
    }

    /// What to send back to the sender of a datagram. `own` finds our address, as it sees us.
    fn answers(&self, _datagram: &[u8], _own: &dyn Fn() -> Option<Ipv4Addr>) -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// Whether other programs on this machine can be expected to listen at the same port.
    fn is_standard_port(&self) -> bool {
        false
    }

    /// Where an inlet listens, or where an outlet sends, for people.
    fn inlet(&self, at: usize) -> String;

    fn outlet(&self, _at: usize) -> String {
        String::new()
    }
}

pub trait Codec: Send {
    /// Takes one datagram, or whatever bytes a stream has.
    fn receive(&mut self, bytes: &[u8], now: Now, heard: &mut Vec<Heard>);

    /// The same, for a datagram whose sender is known.
    fn receive_from(&mut self, _sender: IpAddr, bytes: &[u8], now: Now, heard: &mut Vec<Heard>) {
        self.receive(bytes, now, heard);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Now {
    pub instant: Instant,
    pub wall: SystemTime,
}

/// What a device has said.
#[derive(Clone, Debug, PartialEq)]
pub enum Heard {
    Reading(Reading),
    /// Something well formed that no inlet takes, and what it was, if that is worth showing.
    Other(Option<String>),
    /// With what is wrong with it.
    Garbage(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub inlet: usize,
    pub values: Vec<Value>,
    /// It was said at some time before, and kept by a broker.
    pub is_stored: bool,
    /// It is to take effect so much later.
    pub delay: Duration,
}

impl Heard {
    pub fn reading(inlet: usize, values: Vec<Value>) -> Heard {
        Heard::Reading(Reading { inlet, values, is_stored: false, delay: Duration::ZERO })
    }
}

/// Why some values cannot be put in a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsendable(pub(crate) String);

/// A password or a token, which no log shows.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(pub(crate) String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

impl Protocol {
    pub fn plain(&self) -> Option<&dyn Plain> {
        match self {
            Protocol::Osc(osc) => Some(osc),
            Protocol::Dmx(dmx::Dmx::Desk(desk)) => Some(desk),
            Protocol::Lines(lines) => Some(lines),
            Protocol::Psn(psn) => Some(psn),
            Protocol::Midi(midi) => Some(midi),
            _ => None,
        }
    }

    /// A port that it opens, and whether other devices can share it.
    pub(crate) fn claim(&self) -> Option<(String, bool)> {
        match self {
            Protocol::Dmx(dmx::Dmx::Fixture(fixture)) => {
                Some((fixture.universe.transport.claim()?.0, true))
            }
            Protocol::Http(http) => http.transport.claim(),
            _ => self.plain()?.transport().claim(),
        }
    }

    /// Where the device is, for people.
    pub fn place(&self) -> String {
        match self {
            Protocol::Dmx(dmx::Dmx::Fixture(fixture)) => fixture.to_string(),
            Protocol::Mqtt(mqtt) => mqtt.broker.to_string(),
            Protocol::Modbus(modbus::Modbus { transport, .. })
            | Protocol::PjLink(pjlink::PjLink { transport, .. })
            | Protocol::Http(http::Http { transport, .. }) => transport.to_string(),
            _ => self.plain().map(|plain| plain.transport().to_string()).unwrap_or_default(),
        }
    }

    /// Where an inlet listens, for people.
    pub fn inlet(&self, at: usize) -> String {
        match self {
            Protocol::Mqtt(mqtt) => mqtt.inlets[at].topic.clone(),
            Protocol::Modbus(modbus) => modbus.inlets[at].to_string(),
            Protocol::PjLink(pjlink) => pjlink.inlets[at].command().into(),
            Protocol::Http(http) => http.inlets[at].to_string(),
            _ => self.plain().map(|plain| plain.inlet(at)).unwrap_or_default(),
        }
    }

    /// Where an outlet sends, for people.
    pub fn outlet(&self, at: usize) -> String {
        match self {
            Protocol::Dmx(dmx::Dmx::Fixture(fixture)) => fixture.channels[at].to_string(),
            Protocol::Mqtt(mqtt) => mqtt.outlets[at].topic.to_string(),
            Protocol::Modbus(modbus) => modbus.outlets[at].to_string(),
            Protocol::PjLink(_) => pjlink::SETTINGS[at].command().into(),
            Protocol::Http(http) => http.outlets[at].to_string(),
            _ => self.plain().map(|plain| plain.outlet(at)).unwrap_or_default(),
        }
    }
}
