//! Packets on a stream: after a length in OSC 1.0, or between SLIP's marks in 1.1.

use std::mem::take;

use crate::limits::MAX_MESSAGE_BYTES;

const END: u8 = 0xC0;
const ESCAPE: u8 = 0xDB;
const ESCAPED_END: u8 = 0xDC;
const ESCAPED_ESCAPE: u8 = 0xDD;

const TOO_LONG: &str = "a packet is too long";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Framing {
    Length,
    Slip,
}

impl Framing {
    pub fn frame(self, packet: &[u8]) -> Vec<u8> {
        if self == Framing::Length {
            return [&(packet.len() as u32).to_be_bytes(), packet].concat();
        }
        let mut frame = vec![END];
        for &byte in packet {
            match byte {
                END => frame.extend([ESCAPE, ESCAPED_END]),
                ESCAPE => frame.extend([ESCAPE, ESCAPED_ESCAPE]),
                _ => frame.push(byte),
            }
        }
        frame.push(END);
        frame
    }
}

/// It takes a byte at a time, so it cannot matter where the stream was cut.
#[derive(Default)]
pub(super) struct Deframer {
    framing: Option<Framing>,
    bytes: Vec<u8>,
    /// How many bytes of a packet are still to come, once its length has been read.
    left: u32,
    is_escaped: bool,
    /// The rest of this packet is passed over.
    is_too_long: bool,
}

impl Deframer {
    pub fn new(framing: Option<Framing>) -> Self {
        Deframer { framing, ..Self::default() }
    }

    pub fn push(&mut self, byte: u8) -> Option<Result<Vec<u8>, &'static str>> {
        // Any length within the limit starts with a zero, and no SLIP frame does.
        let first = if byte == 0 { Framing::Length } else { Framing::Slip };
        let is_whole = match *self.framing.get_or_insert(first) {
            Framing::Length => self.counted(byte),
            Framing::Slip => self.marked(byte),
        };
        let (packet, is_too_long) =
            is_whole.then(|| (take(&mut self.bytes), take(&mut self.is_too_long)))?;
        Some(if is_too_long { Err(TOO_LONG) } else { Ok(packet) })
    }

    fn keep(&mut self, byte: u8) {
        self.is_too_long |= self.bytes.len() == MAX_MESSAGE_BYTES;
        self.bytes.extend((!self.is_too_long).then_some(byte));
    }

    fn counted(&mut self, byte: u8) -> bool {
        self.keep(byte);
        if self.left > 0 {
            self.left -= 1;
            return self.left == 0;
        }
        if let Ok(length) = <[u8; 4]>::try_from(&self.bytes[..]) {
            self.left = u32::from_be_bytes(length);
            self.bytes.clear();
        }
        false
    }

    fn marked(&mut self, byte: u8) -> bool {
        match (take(&mut self.is_escaped), byte) {
            (_, END) => return !self.bytes.is_empty(),
            (false, ESCAPE) => self.is_escaped = true,
            (true, ESCAPED_END) => self.keep(END),
            (true, ESCAPED_ESCAPE) => self.keep(ESCAPE),
            _ => self.keep(byte),
        }
        false
    }
}
