//! MIDI 1.0 as a stream of bytes, cut into messages.

use crate::limits::MAX_MESSAGE_BYTES;

pub(super) const NOTE_OFF: u8 = 0x80;
pub(super) const NOTE_ON: u8 = 0x90;
pub(super) const CONTROL: u8 = 0xB0;
pub(super) const PROGRAM: u8 = 0xC0;
pub(super) const SYSEX: u8 = 0xF0;
pub(super) const QUARTER_FRAME: u8 = 0xF1;
pub(super) const END_OF_SYSEX: u8 = 0xF7;

/// From here up a message is one byte, which may come in the middle of any other.
const REAL_TIME: u8 = 0xF8;

#[derive(Default)]
pub(super) struct Splitter {
    /// The message so far. After a channel's message, its status stays for the next.
    message: Vec<u8>,
    /// A message is under way.
    is_open: bool,
    /// Data with no status is being passed over, and that has been said.
    is_lost: bool,
}

/// With its status.
fn length(status: u8) -> usize {
    match status {
        SYSEX => usize::MAX,
        0xC0..=0xDF | QUARTER_FRAME | 0xF3 => 2,
        0xF4.. => 1,
        _ => 3,
    }
}

impl Splitter {
    /// Gives `take` each whole message, which always has its status, or else what is wrong.
    pub fn push(&mut self, byte: u8, take: &mut impl FnMut(Result<&[u8], &'static str>)) {
        let is_sysex = self.message.first() == Some(&SYSEX);
        match byte {
            REAL_TIME.. => return take(Ok(&[byte])),
            END_OF_SYSEX if is_sysex => self.message.push(byte),
            0x80.. => {
                if self.is_open {
                    take(Err("a message was cut short"));
                }
                self.message.clear();
                self.message.push(byte);
                self.is_lost = false;
            }
            _ if self.is_lost => return,
            _ if (1..MAX_MESSAGE_BYTES).contains(&self.message.len()) => self.message.push(byte),
            _ => {
                *self = Splitter { is_lost: true, ..Splitter::default() };
                return take(Err(if is_sysex {
                    "a sysex is too long"
                } else {
                    "data has no status"
                }));
            }
        }
        let status = self.message[0];
        self.is_open = byte != END_OF_SYSEX && self.message.len() < length(status);
        if !self.is_open {
            take(Ok(&self.message));
            self.message.truncate(usize::from(status < SYSEX));
        }
    }
}
