//! PosiStageNet, version 2: nested chunks, little-endian, in metres and radians.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};

use dramaturg_script::Value;

use super::{Codec, Heard, Network, Now, Plain, Transport};
use crate::dialect::Draft;

const GROUP: Ipv4Addr = Ipv4Addr::new(236, 10, 10, 10);
const PORT: u16 = 56565;

const DATA_PACKET: u16 = 0x6755;
const INFO_PACKET: u16 = 0x6756;
/// In a data packet, and in an info packet.
const DATA_TRACKERS: u16 = 1;
const INFO_TRACKERS: u16 = 2;
/// In a tracker.
const POSITION: u16 = 0;
const NAME: u16 = 0;
const ORIENTATION: u16 = 2;
const STATUS: u16 = 3;

#[derive(Debug, PartialEq)]
pub struct Psn {
    transport: Transport,
    /// For each inlet, a tracker's number or its name.
    trackers: Vec<String>,
}

pub(super) fn read(device: &mut Draft) -> Psn {
    let network = Network::read(device);
    let listen =
        network.listen(device, Some(PORT)).map(|listen| match listen.ip().is_unspecified() {
            true => SocketAddr::new(GROUP.into(), listen.port()),
            false => listen,
        });
    // A server says who its trackers are once a second, even if none of them moves.
    device.silence = Some(std::time::Duration::from_secs(3));
    let trackers = device.inputs(|input, _| {
        input.require("tracker");
        input.text("tracker").unwrap_or_default()
    });
    Psn { transport: Transport::datagrams(None, listen, network), trackers }
}

impl Plain for Psn {
    fn transport(&self) -> &Transport {
        &self.transport
    }

    fn codec(&self) -> Box<dyn Codec + '_> {
        Box::new(Reader {
            psn: self,
            rated: BTreeSet::new(),
            numbers: self.trackers.iter().map(|it| it.parse().ok()).collect(),
        })
    }

    fn is_standard_port(&self) -> bool {
        true
    }

    fn inlet(&self, at: usize) -> String {
        format!("tracker {}", self.trackers[at])
    }
}

struct Reader<'a> {
    psn: &'a Psn,
    /// Each inlet's tracker, once that is known.
    numbers: Vec<Option<u16>>,
    /// Those that have had a validity above zero. Some servers leave it at zero all the time.
    rated: BTreeSet<u16>,
}

impl Codec for Reader<'_> {
    fn receive(&mut self, bytes: &[u8], _: Now, heard: &mut Vec<Heard>) {
        match self.packet(bytes) {
            Some(readings) if readings.is_empty() => heard.push(Heard::Other(None)),
            Some(readings) => heard.extend(readings),
            None => heard.push(Heard::Garbage("it is not a PosiStageNet 2 packet")),
        }
    }
}

impl Reader<'_> {
    /// A frame may span packets, but a tracker never does, so each packet stands alone.
    fn packet(&mut self, bytes: &[u8]) -> Option<Vec<Heard>> {
        let (kind, packet, _) = chunk(bytes)?;
        let list = match kind {
            DATA_PACKET => DATA_TRACKERS,
            INFO_PACKET => INFO_TRACKERS,
            _ => return None,
        };
        let mut readings = Vec::new();
        for (number, tracker) in chunks(part(&chunks(packet)?, list).unwrap_or_default())? {
            let parts = chunks(tracker)?;
            if kind == INFO_PACKET {
                self.name(number, part(&parts, NAME).unwrap_or_default());
            } else if let Some(pose) = pose(&parts).filter(|_| self.is_seen(number, &parts)) {
                let inlets = self.numbers.iter().enumerate().filter(|(_, it)| **it == Some(number));
                readings.extend(inlets.map(|(inlet, _)| Heard::reading(inlet, pose.clone())));
            }
        }
        Some(readings)
    }

    fn is_seen(&mut self, number: u16, parts: &[(u16, &[u8])]) -> bool {
        match part(parts, STATUS).and_then(floats) {
            Some([validity]) if validity <= 0.0 => return !self.rated.contains(&number),
            Some(_) => _ = self.rated.insert(number),
            None => {}
        }
        true
    }

    fn name(&mut self, number: u16, name: &[u8]) {
        let name = String::from_utf8_lossy(name);
        for (wanted, known) in self.psn.trackers.iter().zip(&mut self.numbers) {
            if wanted == name.trim_end_matches('\0').trim() && wanted.parse::<u16>().is_err() {
                *known = Some(number);
            }
        }
    }
}

/// A position, and a quaternion if there is an orientation.
fn pose(parts: &[(u16, &[u8])]) -> Option<Vec<Value>> {
    let position: [f64; 3] = floats(part(parts, POSITION)?)?;
    let quaternion = part(parts, ORIENTATION).and_then(floats).map(|[x, y, z]| {
        let angle = (x * x + y * y + z * z).sqrt();
        let (sine, cosine) = libm::sincos(angle / 2.0);
        let scale = if angle > 0.0 { sine / angle } else { 0.0 };
        [x * scale, y * scale, z * scale, cosine]
    });
    Some(position.into_iter().chain(quaternion.into_iter().flatten()).map(Value::Number).collect())
}

/// The first chunk's id and contents, and what follows it.
fn chunk(bytes: &[u8]) -> Option<(u16, &[u8], &[u8])> {
    let (&[a, b, c, d], rest) = bytes.split_first_chunk()?;
    let (contents, rest) =
        rest.split_at_checked(usize::from(u16::from_le_bytes([c, d]) & 0x7FFF))?;
    Some((u16::from_le_bytes([a, b]), contents, rest))
}

fn chunks(mut bytes: &[u8]) -> Option<Vec<(u16, &[u8])>> {
    let mut all = Vec::new();
    while !bytes.is_empty() {
        let (id, contents, rest) = chunk(bytes)?;
        all.push((id, contents));
        bytes = rest;
    }
    Some(all)
}

fn part<'a>(chunks: &[(u16, &'a [u8])], id: u16) -> Option<&'a [u8]> {
    chunks.iter().find(|chunk| chunk.0 == id).map(|chunk| chunk.1)
}

fn floats<const N: usize>(bytes: &[u8]) -> Option<[f64; N]> {
    let words: &[[u8; 4]; N] = bytes.as_chunks().0.first_chunk()?;
    Some(words.map(|word| f32::from_le_bytes(word).into()))
        .filter(|all: &[f64; N]| all.iter().all(|n| n.is_finite()))
}
