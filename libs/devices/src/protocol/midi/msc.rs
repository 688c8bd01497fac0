//! MIDI Show Control: the commands that take a cue's number, its list and its path, or nothing.

use dramaturg_script::Value;

use super::wire::{END_OF_SYSEX, SYSEX};
use crate::protocol::Unsendable;

/// As a device's id or as a format: whoever is listening.
pub(super) const ALL: u8 = 0x7F;

const REAL_TIME: u8 = 0x7F;
const SHOW_CONTROL: u8 = 2;
const FIRE: u8 = 7;

pub(super) const COMMANDS: [(&str, u8); 9] = [
    ("go", 1),
    ("stop", 2),
    ("resume", 3),
    ("load", 5),
    ("fire", FIRE),
    ("all-off", 8),
    ("restore", 9),
    ("reset", 10),
    ("go-off", 11),
];

pub(super) const FORMATS: [(&str, u8); 6] = [
    ("all", ALL),
    ("lighting", 0x01),
    ("sound", 0x10),
    ("video", 0x30),
    ("projection", 0x40),
    ("process", 0x50),
];

/// How many words a command takes, if that is fixed.
pub(super) fn words(command: u8) -> Option<usize> {
    match command {
        FIRE => Some(1),
        8..=10 => Some(0),
        _ => None,
    }
}

/// Whom a device's messages are to and from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Address {
    pub id: u8,
    pub format: u8,
}

impl Address {
    pub fn write(self, command: u8, words: &[String]) -> Result<Vec<u8>, Unsendable> {
        let is_cue = |word: &String| {
            word.starts_with(|c: char| c.is_ascii_digit())
                && word.bytes().all(|b| b.is_ascii_digit() || b == b'.')
        };
        let data = match words {
            [word] if command == FIRE => word.parse().ok().filter(|&n| n < 0x80).map(|n| vec![n]),
            // A whole message has at most 128 bytes.
            _ => Some(words.join("\0").into_bytes())
                .filter(|data| words.len() <= 3 && words.iter().all(is_cue) && data.len() <= 121),
        };
        let why = "Show Control takes a cue such as 12.5, a list and a path; or a macro up to 127";
        let head = [SYSEX, REAL_TIME, self.id, SHOW_CONTROL, self.format, command];
        Ok([&head, &data.ok_or_else(|| Unsendable(why.into()))?[..], &[END_OF_SYSEX]].concat())
    }

    /// A message's command, with its macro, or its cue and its list. Those are texts, since cue 1.10
    /// is not cue 1.1, and are empty if they are left out.
    pub fn read(self, message: &[u8]) -> Option<(u8, Vec<Value>)> {
        let &[SYSEX, REAL_TIME, id, SHOW_CONTROL, format, command, ref data @ .., END_OF_SYSEX] =
            message
        else {
            return None;
        };
        let fits = |ours: u8, theirs: u8| ours == theirs || ours == ALL || theirs == ALL;
        let mut cues = data.split(|&byte| byte == 0).map(String::from_utf8_lossy);
        let values = match words(command) {
            Some(count) => data.get(..count)?.iter().map(|&n| f64::from(n).into()).collect(),
            None => (0..2).map(|_| Value::from(&*cues.next().unwrap_or_default())).collect(),
        };
        // A format's low bits narrow it, as moving lights do lighting.
        (fits(self.id, id) && (fits(self.format, format) || self.format >> 4 == format >> 4))
            .then_some((command, values))
    }
}
