//! Art-Net's ArtDmx packet, and the reply to a poll.

use std::net::{IpAddr, Ipv4Addr};

use super::{Frame, Parsed, SLOTS, sacn};

pub(super) const PORT: u16 = 6454;

const ID: &[u8; 8] = b"Art-Net\0";
/// The opcode is little-endian, unlike the version and the length.
const DMX: [u8; 2] = 0x5000u16.to_le_bytes();
const POLL: [u8; 2] = 0x2000u16.to_le_bytes();
const POLL_REPLY: [u8; 2] = 0x2100u16.to_le_bytes();
const VERSION: [u8; 2] = 14u16.to_be_bytes();

pub(super) fn write(frame: &Frame, out: &mut Vec<u8>) {
    out.extend(ID.iter().chain(&DMX).chain(&VERSION));
    out.extend([frame.sequence.unwrap_or(0), 0]);
    out.extend(frame.universe.to_le_bytes());
    out.extend((SLOTS as u16).to_be_bytes());
    out.extend(frame.levels);
}

pub(super) fn read(sender: IpAddr, packet: &[u8]) -> Parsed<'_> {
    const MALFORMED: &str = "it is not a whole Art-Net packet";
    let (opcode, rest) =
        packet.strip_prefix(ID).and_then(<[u8]>::split_first_chunk).ok_or(MALFORMED)?;
    if *opcode != DMX {
        return Ok(None);
    }
    let (&[_, _, sequence, _, low, high, a, b], slots) =
        rest.split_first_chunk().ok_or(MALFORMED)?;
    let levels =
        slots.get(..usize::from(u16::from_be_bytes([a, b]))).filter(|it| it.len() <= SLOTS);
    Ok(Some(Frame {
        source: match sender {
            IpAddr::V4(sender) => sender.to_ipv6_mapped().octets(),
            IpAddr::V6(sender) => sender.octets(),
        },
        universe: u16::from_le_bytes([low, high & 0x7F]),
        priority: sacn::PRIORITY,
        sequence: Some(sequence).filter(|&sequence| sequence != 0),
        is_last: false,
        levels: levels.ok_or(MALFORMED)?,
    }))
}

pub(super) fn is_poll(packet: &[u8]) -> bool {
    packet.strip_prefix(ID).is_some_and(|rest| rest.starts_with(&POLL))
}

/// Says that the node at `address` has, as its `index`th port, an output for a universe.
pub(super) fn poll_reply(address: Ipv4Addr, index: u8, universe: u16) -> Vec<u8> {
    let [net, low] = universe.to_be_bytes();
    let fields: [(usize, &[u8]); 13] = [
        (0, ID),
        (8, &POLL_REPLY),
        (10, &address.octets()),
        (14, &PORT.to_le_bytes()),
        // The net and the subnet; then the code of a maker that has none.
        (18, &[net, low >> 4, 0x00, 0xFF]),
        (26, b"Dramaturg"),
        (44, b"Dramaturg"),
        // One port, which takes DMX512 from the network, and is doing so.
        (173, &[1, 0x80]),
        (182, &[0x80]),
        // The standard reads only its low half, but OLA looks for the subnet here too.
        (190, &[low]),
        (207, &address.octets()),
        (211, &[index]),
        // It knows port-addresses of 15 bits.
        (212, &[0x08]),
    ];
    let mut reply = vec![0; 239];
    fields.iter().for_each(|(at, bytes)| reply[*at..][..bytes.len()].copy_from_slice(bytes));
    reply
}
