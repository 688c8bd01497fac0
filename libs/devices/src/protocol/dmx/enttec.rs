//! The messages of Enttec's DMX USB Pro, and of the many interfaces that copy it.

use super::{Frame, Parsed, SLOTS, sacn};
use crate::dialect::Attributes;
use crate::protocol::Transport;

const START: u8 = 0x7E;
const END: u8 = 0xE7;

const RECEIVED: u8 = 5;
const SEND: u8 = 6;
const RECEIVE_ON_CHANGE: u8 = 8;

/// The start, the label and the length.
const HEADER_BYTES: usize = 4;
const MOST_DATA: usize = 600;

/// The real thing ignores it, and copies that do not are made for this.
const BAUD: u32 = 115_200;

pub(super) fn transport(device: &mut Attributes) -> Transport {
    Transport::serial_at(device, BAUD)
}

fn message(label: u8, data: &[u8]) -> Vec<u8> {
    [&[START, label], &(data.len() as u16).to_le_bytes(), data, &[END]].concat()
}

pub(super) fn write(frame: &Frame, out: &mut Vec<u8>) {
    out.extend(message(SEND, &[&[0], frame.levels].concat()));
}

/// Turns the port into an input that passes on every frame.
pub(super) fn listen() -> Vec<u8> {
    message(RECEIVE_ON_CHANGE, &[0])
}

/// Reads what a stream starts with, and gives its length; or nothing, if it is not all there.
pub(super) fn read(stream: &[u8]) -> Option<(Parsed<'_>, usize)> {
    // A start mark is also a level, so after damage the next message may begin at any of them.
    let damage = || {
        let next = stream[1..].iter().position(|&byte| byte == START);
        Some((Err("it is not an Enttec message"), next.map_or(stream.len(), |at| at + 1)))
    };
    let &[start, label, low, high] = stream.first_chunk::<HEADER_BYTES>()?;
    let length = usize::from(u16::from_le_bytes([low, high]));
    if start != START || length > MOST_DATA {
        return damage();
    }
    let [data @ .., END] = stream.get(HEADER_BYTES..=HEADER_BYTES + length)? else {
        return damage();
    };
    let parsed = match (label, data) {
        (RECEIVED, [0, 0, levels @ ..]) if levels.len() <= SLOTS => Ok(Some(Frame {
            source: [0; 16],
            universe: 0,
            priority: sacn::PRIORITY,
            sequence: None,
            is_last: false,
            levels,
        })),
        (RECEIVED, [1..=255, ..]) => Err("the interface says that a frame was damaged"),
        _ => Ok(None),
    };
    Some((parsed, HEADER_BYTES + length + 1))
}
