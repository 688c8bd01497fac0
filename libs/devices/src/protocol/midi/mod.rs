//! MIDI: notes, controllers, programs, sysex and Show Control both ways, and time code in.

mod msc;
mod read;
mod timecode;
mod wire;

use std::fmt;

use dramaturg_script::Value;

pub(super) use self::read::read;
use self::timecode::{Clock, Label, Position};
use self::wire::{
    CONTROL, END_OF_SYSEX, NOTE_OFF, NOTE_ON, PROGRAM, QUARTER_FRAME, SYSEX, Splitter,
};
use super::{Codec, Heard, Now, Plain, Transport, Unsendable};

/// The most that a data byte holds.
const FULL: u8 = 127;

#[derive(Debug, PartialEq)]
pub struct Midi {
    transport: Transport,
    address: msc::Address,
    inlets: Vec<Source>,
    outlets: Vec<Sink>,
}

#[derive(Clone, Debug, PartialEq)]
enum Message {
    /// A note, a controller or a program, by its status and its number. With no number it is any,
    /// and with no channel it is on any. Channels are from 0.
    Channel {
        status: u8,
        number: Option<u8>,
        channel: Option<u8>,
    },
    ShowControl(u8),
    Sysex(Vec<u8>),
    /// The running time, or its passing a place.
    Timecode(Option<Label>),
}

#[derive(Debug, PartialEq)]
struct Source {
    message: Message,
    /// An event is only a note's press.
    hears_release: bool,
}

#[derive(Debug, PartialEq)]
struct Sink {
    message: Message,
    /// What a switch sends for on.
    on: u8,
}

impl Plain for Midi {
    fn transport(&self) -> &Transport {
        &self.transport
    }

    fn codec(&self) -> Box<dyn Codec + '_> {
        Box::new(Reader { midi: self, splitter: Splitter::default(), clock: Clock::default() })
    }

    fn encode(&self, outlet: usize, values: &[Value], _: Now) -> Result<Vec<u8>, Unsendable> {
        let Sink { message, on } = &self.outlets[outlet];
        let byte = |value: &Value| match value {
            Value::Bool(is_on) => Ok(on * u8::from(*is_on)),
            _ => (value.to_number().map(f64::round).filter(|n| (0.0..=FULL.into()).contains(n)))
                .map(|n| n as u8)
                .ok_or_else(|| Unsendable(format!("MIDI takes numbers from 0 to {FULL}"))),
        };
        match *message {
            Message::Channel { status, number, channel } => {
                let data = number.map(Ok).into_iter().chain(values.iter().map(byte));
                let data = data.collect::<Result<Vec<u8>, _>>()?;
                let status =
                    if status == NOTE_ON && data.ends_with(&[0]) { NOTE_OFF } else { status };
                Ok([vec![status | channel.unwrap_or(0)], data].concat())
            }
            Message::ShowControl(command) => self
                .address
                .write(command, &values.iter().map(Value::to_string).collect::<Vec<_>>()),
            Message::Sysex(ref bytes) => Ok(bytes.clone()),
            Message::Timecode(_) => Err(Unsendable("time code only comes in".into())),
        }
    }

    fn inlet(&self, at: usize) -> String {
        self.inlets[at].message.to_string()
    }

    fn outlet(&self, at: usize) -> String {
        self.outlets[at].message.to_string()
    }
}

struct Reader<'a> {
    midi: &'a Midi,
    splitter: Splitter,
    clock: Clock,
}

impl Codec for Reader<'_> {
    fn receive(&mut self, bytes: &[u8], _: Now, heard: &mut Vec<Heard>) {
        let Reader { midi, splitter, clock } = self;
        let mut take = |message: Result<&[u8], &'static str>| match message {
            Ok(message) => midi.take(message, clock, heard),
            Err(why) => heard.push(Heard::Garbage(why)),
        };
        bytes.iter().for_each(|&byte| splitter.push(byte, &mut take));
    }
}

impl Midi {
    fn take(&self, message: &[u8], clock: &mut Clock, heard: &mut Vec<Heard>) {
        let position = match *message {
            [QUARTER_FRAME, data] => clock.quarter_frame(data),
            [SYSEX, 0x7F, _, 1, 1, hours, minutes, seconds, frames, END_OF_SYSEX] => {
                clock.locate([hours, minutes, seconds, frames])
            }
            _ => None,
        };
        let before = heard.len();
        for (inlet, source) in self.inlets.iter().enumerate() {
            let values = source.values(message, self.address, position);
            heard.extend(values.map(|values| Heard::reading(inlet, values)));
        }
        if heard.len() == before {
            // Clocks and the like come many times a second, and show only that the device is there.
            heard.push(Heard::Other((message[0] <= SYSEX).then(|| Hex(message).to_string())));
        }
    }
}

impl Source {
    fn values(
        &self,
        message: &[u8],
        address: msc::Address,
        position: Option<Position>,
    ) -> Option<Vec<Value>> {
        match self.message {
            Message::Channel { status, number, channel } => {
                let (kind, data) = match (message[0] & 0xF0, &message[1..]) {
                    (NOTE_OFF, &[note, _]) => (NOTE_ON, &[note, 0][..]),
                    other => other,
                };
                let is_meant = kind == status
                    && channel.is_none_or(|channel| channel == message[0] & 0xF)
                    && number.is_none_or(|number| number == data[0])
                    && (self.hears_release || kind != NOTE_ON || data[1] != 0);
                let told = data.iter().skip(usize::from(number.is_some()));
                is_meant.then(|| told.map(|&byte| f64::from(byte).into()).collect())
            }
            Message::ShowControl(command) => {
                address.read(message).filter(|(theirs, _)| *theirs == command).map(|(_, cue)| cue)
            }
            Message::Sysex(ref bytes) => (bytes == message).then(Vec::new),
            Message::Timecode(None) => Some(vec![position?.seconds().into()]),
            Message::Timecode(Some(label)) => position?.has_passed(label).then(Vec::new),
        }
    }
}

/// As much of a message as is worth showing.
struct Hex<'a>(&'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes: Vec<_> = self.0.iter().take(32).map(|byte| format!("{byte:02X}")).collect();
        f.write_str(&bytes.join(" "))
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Message::Channel { status, number, channel } => {
                f.write_str(match *status {
                    CONTROL => "control",
                    PROGRAM => "program",
                    _ => "note",
                })?;
                number.iter().try_for_each(|number| write!(f, " {number}"))?;
                channel.iter().try_for_each(|channel| write!(f, " on channel {}", channel + 1))
            }
            Message::ShowControl(command) => {
                let mut names = msc::COMMANDS.iter().filter(|(_, code)| code == command);
                names.try_for_each(|(name, _)| write!(f, "msc {name}"))
            }
            Message::Sysex(bytes) => Hex(bytes).fmt(f),
            Message::Timecode(None) => f.write_str("timecode"),
            Message::Timecode(Some(label)) => write!(f, "timecode {label}"),
        }
    }
}
