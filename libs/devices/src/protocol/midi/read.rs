//! A MIDI device's attributes.

use super::timecode::Label;
use super::wire::{CONTROL, END_OF_SYSEX, NOTE_ON, PROGRAM, SYSEX};
use super::{FULL, Message, Midi, Sink, Source, msc};
use crate::dialect::{Attributes, Draft};
use crate::protocol::Transport;
use crate::{Kind, Outlet};

/// That of a MIDI cable.
const BAUD: u32 = 31_250;

pub(in crate::protocol) fn read(device: &mut Draft) -> Midi {
    let port: fn(&mut Attributes) -> Transport =
        |device| Transport::Midi { port: device.text("port") };
    let serial = |device: &mut Attributes| Transport::serial_at(device, BAUD);
    let transports =
        [("midi", port), ("serial", serial), ("tcp", Transport::tcp), ("udp", Transport::udp)];
    let channel = channel(device);
    Midi {
        transport: device.choice("transport", &transports).unwrap_or(port)(device),
        address: msc::Address {
            id: device.whole("id", 0..=msc::ALL).unwrap_or(msc::ALL),
            format: device.choice("format", &msc::FORMATS).unwrap_or(msc::ALL),
        },
        inlets: device.inputs(|input, inlet| Source {
            message: message(
                input,
                channel,
                &["note", "control", "program", "msc", "sysex", "timecode"],
            ),
            hears_release: inlet.is_level,
        }),
        outlets: device.outputs(|output, outlet| {
            let message = message(output, channel, &["note", "control", "program", "msc", "sysex"]);
            settle_kind(output, outlet, &message);
            let on = (outlet.kind == Kind::Switch).then(|| output.whole("on", 1..=FULL)).flatten();
            Sink { message, on: on.unwrap_or(FULL) }
        }),
    }
}

fn channel(attributes: &mut Attributes) -> Option<u8> {
    attributes.whole("channel", 1..=16).map(|channel: u8| channel - 1)
}

fn message(part: &mut Attributes, usual: Option<u8>, kinds: &[&'static str]) -> Message {
    let unread = Message::Sysex(Vec::new());
    let Some(kind) = part.one_of(kinds) else { return unread };
    let is_any = part.text(kind).is_some_and(|text| text.eq_ignore_ascii_case("any"));
    let status = match kind {
        "msc" => return part.choice(kind, &msc::COMMANDS).map_or(unread, Message::ShowControl),
        "sysex" => return part.read(kind, sysex).map_or(unread, Message::Sysex),
        "timecode" if is_any => return Message::Timecode(None),
        "timecode" => {
            let refusal = "expected any, or a time such as 01:00:30:12";
            return Message::Timecode(part.read(kind, |text| Label::parse(text).ok_or(refusal)));
        }
        "note" => NOTE_ON,
        "control" => CONTROL,
        _ => PROGRAM,
    };
    let number = if is_any { None } else { part.whole(kind, 0..=FULL) };
    Message::Channel { status, number, channel: channel(part).or(usual) }
}

fn sysex(text: &str) -> Result<Vec<u8>, &'static str> {
    let bytes = text.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).ok());
    let is_whole =
        |bytes: &Vec<u8>| matches!(&bytes[..], [SYSEX, data @ .., END_OF_SYSEX] if data.is_ascii());
    let refusal = "expected F0, bytes up to 7F, and F7, with spaces between them";
    bytes.collect::<Option<_>>().filter(is_whole).ok_or(refusal)
}

/// A message that lacks one byte is a state, and any other is an event with a word for each.
fn settle_kind(output: &mut Attributes, outlet: &mut Outlet, message: &Message) {
    let lacking = match *message {
        Message::Channel { status, number, .. } => {
            Some(usize::from(status != PROGRAM) + usize::from(number.is_none()))
        }
        Message::ShowControl(command) => msc::words(command),
        Message::Sysex(_) | Message::Timecode(_) => Some(0),
    };
    let can_be_state = lacking == Some(1) && matches!(message, Message::Channel { .. });
    let is_note = matches!(message, Message::Channel { status: NOTE_ON, .. });
    outlet.kind = match outlet.kind {
        Kind::Event { every: Some(_), .. } if lacking != Some(0) => {
            return output.error("every", "a heartbeat has no words");
        }
        Kind::Event { every, .. } => Kind::Event { words: lacking, every },
        Kind::Switch if can_be_state && (is_note || output.has("type") || output.has("on")) => {
            return;
        }
        Kind::Switch | Kind::Level { .. } if can_be_state => {
            return outlet.make_whole_level(output, 0.0..=FULL.into());
        }
        Kind::Switch if !output.has("type") => Kind::Event { words: lacking, every: None },
        kind => return output.error("type", format!("{message} cannot be a {}", kind.name())),
    };
    outlet.safe = None;
}
