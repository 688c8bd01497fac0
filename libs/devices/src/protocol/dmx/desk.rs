//! DMX in. Of a universe's senders, the highest priority wins, and then the highest level.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};

use dramaturg_script::Value;

use super::{Channel, Frame, Levels, Parsed, SLOTS, Standard, artnet, enttec, sacn};
use crate::dialect::Draft;
use crate::limits::MAX_SOURCES;
use crate::protocol::{Codec, Heard, Network, Now, Plain, Transport};

/// A frame that is up to so far behind has been overtaken. Further back, its sender has restarted.
const OVERTAKEN: i8 = 20;

#[derive(Debug, PartialEq)]
pub struct Desk {
    standard: Standard,
    transport: Transport,
    /// Each inlet's universe and channel.
    inlets: Vec<(u16, Channel)>,
}

pub(super) fn read(device: &mut Draft, standard: Standard) -> Desk {
    let usual = standard.universe(device).unwrap_or(standard.first_universe());
    let inlets = device.inputs(|input, inlet| {
        inlet.is_level = true;
        input.require("channel");
        let is_wide = input.choice("bits", &[("8", false), ("16", true)]).unwrap_or(false);
        let slot = input.whole("channel", 1..=SLOTS - usize::from(is_wide)).unwrap_or(1) - 1;
        (standard.universe(input).unwrap_or(usual), Channel { slot, is_wide })
    });
    device.silence = Some(standard.loss());
    let mut listener = |port, mut groups: Vec<_>| {
        let network = Network::read(device);
        groups.sort();
        groups.dedup();
        Transport::Udp { host: None, listen: network.listen(device, Some(port)), groups, network }
    };
    let transport = match standard {
        Standard::Sacn => listener(sacn::PORT, inlets.iter().map(|it| sacn::group(it.0)).collect()),
        Standard::ArtNet => listener(artnet::PORT, Vec::new()),
        Standard::Enttec => enttec::transport(device),
    };
    Desk { standard, transport, inlets }
}

impl Standard {
    /// When a sender is given up. One of Art-Net may rest for four seconds between frames.
    fn loss(self) -> Duration {
        Duration::from_millis(if self == Standard::ArtNet { 10_000 } else { 2500 })
    }
}

impl Plain for Desk {
    fn transport(&self) -> &Transport {
        &self.transport
    }

    fn codec(&self) -> Box<dyn Codec + '_> {
        let mut universes: BTreeMap<u16, Merger> = BTreeMap::new();
        for (inlet, &(universe, channel)) in self.inlets.iter().enumerate() {
            universes.entry(universe).or_default().inlets.push((inlet, channel, None));
        }
        Box::new(Reader { standard: self.standard, universes, stream: Vec::new() })
    }

    fn greeting(&self) -> Vec<u8> {
        enttec::listen()
    }

    /// A desk sends a universe only to the nodes that have said that they want it.
    fn answers(&self, datagram: &[u8], own: &dyn Fn() -> Option<Ipv4Addr>) -> Vec<Vec<u8>> {
        let is_poll = self.standard == Standard::ArtNet && artnet::is_poll(datagram);
        let Some(address) = is_poll.then(own).flatten() else { return Vec::new() };
        let universes: BTreeSet<u16> = self.inlets.iter().map(|inlet| inlet.0).collect();
        let ports = universes.into_iter().zip(1..=u8::MAX);
        ports.map(|(universe, index)| artnet::poll_reply(address, index, universe)).collect()
    }

    fn is_standard_port(&self) -> bool {
        true
    }

    fn inlet(&self, at: usize) -> String {
        match self.inlets[at] {
            (_, channel) if self.standard == Standard::Enttec => channel.to_string(),
            (universe, channel) => format!("universe {universe}, {channel}"),
        }
    }
}

struct Reader {
    standard: Standard,
    universes: BTreeMap<u16, Merger>,
    /// The start of an Enttec message.
    stream: Vec<u8>,
}

impl Codec for Reader {
    fn receive(&mut self, bytes: &[u8], now: Now, heard: &mut Vec<Heard>) {
        self.receive_from(Ipv4Addr::UNSPECIFIED.into(), bytes, now, heard);
    }

    fn receive_from(&mut self, sender: IpAddr, bytes: &[u8], now: Now, heard: &mut Vec<Heard>) {
        let Reader { standard, universes, stream } = self;
        let mut take = |parsed: Parsed| match parsed {
            Ok(Some(frame)) => {
                if let Some(merger) = universes.get_mut(&frame.universe) {
                    merger.take(&frame, now.instant, standard.loss(), heard);
                }
            }
            Ok(None) => {}
            Err(why) => heard.push(Heard::Garbage(why)),
        };
        match standard {
            Standard::Sacn => take(sacn::read(bytes)),
            Standard::ArtNet => take(artnet::read(sender, bytes)),
            Standard::Enttec => {
                stream.extend(bytes);
                let mut used = 0;
                while let Some((parsed, length)) = enttec::read(&stream[used..]) {
                    take(parsed);
                    used += length;
                }
                stream.drain(..used);
            }
        }
    }
}

#[derive(Default)]
struct Merger {
    sources: BTreeMap<[u8; 16], Source>,
    /// Each with the level that it was last given.
    inlets: Vec<(usize, Channel, Option<u16>)>,
}

struct Source {
    priority: u8,
    sequence: Option<u8>,
    heard: Instant,
    levels: Box<Levels>,
}

impl Merger {
    fn take(&mut self, frame: &Frame, now: Instant, loss: Duration, heard: &mut Vec<Heard>) {
        self.sources.retain(|_, source| now - source.heard < loss);
        let known = self.sources.get(&frame.source);
        let step =
            known.and_then(|known| Some(frame.sequence?.wrapping_sub(known.sequence?) as i8));
        if step.is_some_and(|step| -OVERTAKEN < step && step <= 0) {
            return;
        } else if known.is_none() && self.sources.len() == MAX_SOURCES {
            return heard.push(Heard::Garbage("a universe has too many senders"));
        }
        if frame.is_last {
            self.sources.remove(&frame.source);
        } else {
            let mut levels = Box::new([0; SLOTS]);
            levels[..frame.levels.len()].copy_from_slice(frame.levels);
            let Frame { priority, sequence, .. } = *frame;
            self.sources.insert(frame.source, Source { priority, sequence, heard: now, levels });
            heard.push(Heard::Other(None));
        }
        // When the last sender goes, the levels stay as they were.
        for (inlet, channel, told) in &mut self.inlets {
            let best = self.sources.values().map(|it| (it.priority, channel.get(&it.levels))).max();
            if let Some((_, level)) = best
                && told.replace(level) != Some(level)
            {
                heard.push(Heard::reading(*inlet, vec![Value::Number(level.into())]));
            }
        }
    }
}
