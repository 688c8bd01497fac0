//! Streaming ACN's data packet (ANSI E1.31).

use std::net::Ipv4Addr;

use super::{Frame, Levels, Parsed, SLOTS};

pub(super) const PORT: u16 = 5568;
pub(super) const PRIORITY: u8 = 100;

const PREAMBLE: &[u8; 16] = b"\x00\x10\0\0ASC-E1.17\0\0\0";
const ROOT_DATA: [u8; 4] = [0, 0, 0, 4];
const FRAMING_DATA: [u8; 4] = [0, 0, 0, 2];
/// Set property; one-byte slots; from address 0, in steps of 1.
const PROPERTIES: [u8; 6] = [0x02, 0xA1, 0, 0, 0, 1];

const PREVIEW: u8 = 0x80;
const TERMINATED: u8 = 0x40;

const NAME_BYTES: usize = 64;
/// Up to the first slot.
const HEADER_BYTES: usize = 126;

pub(super) fn group(universe: u16) -> Ipv4Addr {
    let [high, low] = universe.to_be_bytes();
    Ipv4Addr::new(239, 255, high, low)
}

pub(super) fn write(frame: &Frame, name: &str, out: &mut Vec<u8>) {
    // Each of the three layers starts with the length of all that is left.
    let layer = |out: &mut Vec<u8>| {
        out.extend(
            (0x7000 | (HEADER_BYTES + size_of::<Levels>() - out.len()) as u16).to_be_bytes(),
        );
    };
    out.extend(PREAMBLE);
    layer(out);
    out.extend(ROOT_DATA);
    out.extend(frame.source);
    layer(out);
    out.extend(FRAMING_DATA);
    let name_end = out.len() + NAME_BYTES;
    out.extend(name[..name.floor_char_boundary(NAME_BYTES - 1)].bytes());
    out.resize(name_end, 0);
    let options = if frame.is_last { TERMINATED } else { 0 };
    out.extend([frame.priority, 0, 0, frame.sequence.unwrap_or(0), options]);
    out.extend(frame.universe.to_be_bytes());
    layer(out);
    out.extend(PROPERTIES);
    out.extend((1 + SLOTS as u16).to_be_bytes());
    out.push(0);
    out.extend(frame.levels);
}

pub(super) fn read(packet: &[u8]) -> Parsed<'_> {
    const MALFORMED: &str = "it is not a whole sACN packet";
    let root = packet.strip_prefix(PREAMBLE).and_then(|rest| rest.get(2..6)).ok_or(MALFORMED)?;
    // Synchronization and discovery.
    if root == [0, 0, 0, 8] {
        return Ok(None);
    }
    let (header, slots) = packet.split_first_chunk::<HEADER_BYTES>().ok_or(MALFORMED)?;
    let number = |at: usize| u16::from_be_bytes([header[at], header[at + 1]]);
    let count = usize::from(number(123)).checked_sub(1).filter(|&count| count <= SLOTS);
    let levels = count.and_then(|count| slots.get(..count)).ok_or(MALFORMED)?;
    let (priority, options, start_code) = (header[108], header[112], header[125]);
    if root != ROOT_DATA
        || header[40..44] != FRAMING_DATA
        || header[117..123] != PROPERTIES
        || priority > 200
    {
        return Err(MALFORMED);
    }
    let frame = Frame {
        source: std::array::from_fn(|at| header[22 + at]),
        universe: number(113),
        priority,
        sequence: Some(header[111]),
        is_last: options & TERMINATED != 0,
        levels,
    };
    Ok((options & PREVIEW == 0 && (start_code == 0 || frame.is_last)).then_some(frame))
}
