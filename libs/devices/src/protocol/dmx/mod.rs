//! DMX, by sACN, Art-Net or Enttec's USB Pro: fixtures that we drive, and desks that we listen to.

mod artnet;
mod desk;
mod enttec;
mod sacn;
mod sender;

use std::fmt;
use std::ops::{Range, RangeInclusive};

use dramaturg_script::Value;
use dramaturg_script::names::{Form, normalized};

pub use self::desk::Desk;
pub use self::sender::Sender;
use super::{Host, Network, Transport};
use crate::dialect::{Attributes, Draft};
use crate::order::PRIMARIES;
use crate::{Kind, Outlet};

pub const SLOTS: usize = 512;

pub type Levels = [u8; SLOTS];

#[derive(Debug, PartialEq)]
pub enum Dmx {
    Fixture(Fixture),
    Desk(Desk),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standard {
    Sacn,
    ArtNet,
    Enttec,
}

#[derive(Debug, PartialEq)]
pub struct Fixture {
    pub universe: Universe,
    /// One for each outlet.
    pub(crate) channels: Vec<Channel>,
    /// Its slots, with those that it leaves at zero.
    pub(crate) footprint: Range<usize>,
}

/// One stream of frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Universe {
    standard: Standard,
    number: u16,
    priority: u8,
    pub transport: Transport,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Channel {
    /// Counted from 0.
    slot: usize,
    /// It has 16 bits, of which the next slot has the fine half.
    is_wide: bool,
}

pub(super) fn read(device: &mut Draft, standard: Standard) -> Dmx {
    if device.element.children_named("input").next().is_some() {
        return Dmx::Desk(desk::read(device, standard));
    }
    let number = standard.universe(device).unwrap_or(standard.first_universe());
    let transport = match standard {
        Standard::Enttec => enttec::transport(device),
        Standard::Sacn => {
            let group = Host { name: sacn::group(number).to_string(), port: sacn::PORT };
            let host = Host::read(device, Some(sacn::PORT)).unwrap_or(group);
            Transport::datagrams(Some(host), None, Network::outgoing(device))
        }
        Standard::ArtNet => {
            let host = Host::read(device, Some(artnet::PORT));
            Transport::datagrams(host, None, Network::outgoing(device))
        }
    };
    let priority =
        (standard == Standard::Sacn).then(|| device.whole("priority", 0..=200)).flatten();
    let priority = priority.unwrap_or(sacn::PRIORITY);
    device.require("channel");
    let first = device.whole("channel", 1..=SLOTS).map(|channel| channel - 1);
    let (outlets, channels, width) = layout(device, first.unwrap_or(0));
    let footprint = match first {
        Some(first) if first + width > SLOTS => {
            device.error("channel", format!("{width} channels from here go past {SLOTS}"));
            0..0
        }
        Some(first) => first..first + width,
        None => 0..0,
    };
    let main = main(&outlets);
    device.fixed_outputs(outlets, main);
    if device.has("silence") {
        device.error("silence", "a fixture never speaks, so it cannot fall silent");
    }
    let universe = Universe { standard, number, priority, transport };
    Dmx::Fixture(Fixture { universe, channels, footprint })
}

/// Reads `channels="dimmer - pan:16"`, and gives how many slots that takes too.
fn layout(device: &mut Attributes, first: usize) -> (Vec<Outlet>, Vec<Channel>, usize) {
    let list = device.text("channels").unwrap_or_default();
    let words = list.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let words: Vec<&str> = if list.is_empty() { vec![""] } else { words.take(SLOTS + 1).collect() };
    let (mut outlets, mut channels, mut width) = (Vec::new(), Vec::new(), 0);
    for word in words {
        let (name, is_wide) = word.strip_suffix(":16").map_or((word, false), |name| (name, true));
        let channel = Channel { slot: first + width, is_wide };
        width += 1 + usize::from(is_wide);
        if name == "-" {
            continue;
        }
        let name = normalized(name).into_owned();
        let refusal = Outlet::name_refusal(&name, &outlets).or_else(|| match &*name {
            "" => None,
            _ if name.contains(':') => Some(format!("in {name}, only :16 can follow the name")),
            _ => Form::Label.refusal(&name),
        });
        refusal.into_iter().for_each(|reason| device.error("channels", reason));
        let kind = Kind::Level { low: 0.0, high: channel.full().into(), step: Some(1.0) };
        outlets.push(Outlet { name, kind, safe: Some(Value::Number(0.0)), longest: None });
        channels.push(channel);
    }
    (outlets, channels, width)
}

/// A fixture's brightness is its only channel, or its dimmer, or else all its colours.
fn main(outlets: &[Outlet]) -> Vec<usize> {
    let named = |names: &[&str]| -> Vec<usize> {
        (0..outlets.len()).filter(|&at| names.contains(&&*outlets[at].name)).collect()
    };
    match named(&["dimmer"]) {
        _ if outlets.len() == 1 => vec![0],
        dimmer if dimmer.is_empty() => named(&[&PRIMARIES[..], &["white"]].concat()),
        dimmer => dimmer,
    }
}

impl Standard {
    fn universes(self) -> RangeInclusive<u16> {
        if self == Standard::Sacn { 1..=63999 } else { 0..=32767 }
    }

    fn first_universe(self) -> u16 {
        *self.universes().start()
    }

    /// A USB interface has just the one.
    fn universe(self, element: &mut Attributes) -> Option<u16> {
        (self != Standard::Enttec).then(|| element.whole("universe", self.universes()))?
    }
}

impl Universe {
    /// Whether their frames would go to the same place.
    pub(crate) fn is_same(&self, other: &Universe) -> bool {
        (self.standard, self.number, &self.transport)
            == (other.standard, other.number, &other.transport)
    }
}

impl Channel {
    fn full(self) -> u16 {
        if self.is_wide { u16::MAX } else { u8::MAX.into() }
    }

    #[inline]
    pub fn put(self, level: f64, levels: &mut Levels) {
        let [coarse, fine] = ((level + 0.5) as u16).to_be_bytes();
        if self.is_wide {
            levels[self.slot] = coarse;
        }
        levels[self.slot + usize::from(self.is_wide)] = fine;
    }

    fn get(self, levels: &Levels) -> u16 {
        let first = levels[self.slot];
        if self.is_wide { u16::from_be_bytes([first, levels[self.slot + 1]]) } else { first.into() }
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "channel {}{}", self.slot + 1, if self.is_wide { ", 16 bits" } else { "" })
    }
}

impl fmt::Display for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.standard {
            Standard::Enttec => self.transport.fmt(f),
            _ => write!(f, "universe {}", self.number),
        }
    }
}

impl fmt::Display for Fixture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.universe.standard != Standard::Enttec {
            write!(f, "{}, ", self.universe.transport)?;
        }
        match (self.footprint.start + 1, self.footprint.end) {
            (first, last) if first < last => {
                write!(f, "{}, channels {first} to {last}", self.universe)
            }
            (only, _) => write!(f, "{}, channel {only}", self.universe),
        }
    }
}

/// A frame of levels as it was received.
struct Frame<'a> {
    /// Tells its sender from others.
    source: [u8; 16],
    universe: u16,
    priority: u8,
    sequence: Option<u8>,
    /// Its sender has no more to say, and these levels are not to be used.
    is_last: bool,
    levels: &'a [u8],
}

/// A frame; or nothing, for a good packet that has no levels to act on; or why it is garbage.
type Parsed<'a> = Result<Option<Frame<'a>>, &'static str>;
