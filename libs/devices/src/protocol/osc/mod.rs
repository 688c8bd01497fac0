//! Open Sound Control.

mod framing;
mod packet;
mod pattern;

use std::time::Duration;

use dramaturg_script::Value;
use dramaturg_script::value::{plain_decimal, written_decimal};

use self::framing::{Deframer, Framing};
use self::packet::{Argument, Message};
use super::payload::Wording;
use super::template::Template;
use super::{Codec, Heard, Now, Plain, Reading, Transport, Unsendable};
use crate::dialect::{Attributes, Draft};
use crate::limits::{MAX_ADDRESS_BYTES, MAX_DELAY, MAX_MESSAGE_BYTES};
use crate::{Kind, Outlet};

/// What an address may have only as a pattern, or not at all.
const RESERVED: &str = " #*,/?[]{}";

#[derive(Debug, PartialEq)]
pub struct Osc {
    transport: Transport,
    /// For what is sent on a stream.
    framing: Option<Framing>,
    /// Messages go in bundles that are to be acted on so much later.
    ahead: Option<Duration>,
    inlets: Vec<String>,
    outlets: Vec<Method>,
}

#[derive(Debug, PartialEq)]
struct Method {
    address: Template,
    /// With none, each of the outlet's values is an argument.
    args: Option<Vec<Template>>,
    /// A tag for each argument. Past its end, an argument is what it looks like.
    types: String,
    wording: Wording,
    kind: Kind,
}

pub(super) fn read(device: &mut Draft) -> Osc {
    type Reader = fn(&mut Attributes) -> Transport;
    let transports: [(_, Reader); 3] =
        [("udp", Transport::udp), ("tcp", Transport::tcp), ("serial", Transport::serial)];
    let transport = device.choice("transport", &transports).unwrap_or(Transport::udp)(device);
    let framings = [("slip", Framing::Slip), ("length", Framing::Length)];
    Osc {
        framing: transport
            .is_stream()
            .then(|| device.choice("framing", &framings).unwrap_or(Framing::Slip)),
        transport,
        ahead: device.time("ahead"),
        inlets: device.inputs(|input, _| {
            input.require("address");
            input.read("address", |text| address(text).map(String::from)).unwrap_or_default()
        }),
        outlets: device.outputs(Method::read),
    }
}

fn address(text: &str) -> Result<&str, &'static str> {
    let is_good =
        text.starts_with('/') && !text.contains([' ', '#']) && text.len() <= MAX_ADDRESS_BYTES;
    is_good.then_some(text).ok_or("an OSC address starts with /, and has no spaces and no #")
}

impl Method {
    fn read(output: &mut Attributes, outlet: &mut Outlet) -> Method {
        output.require("address");
        let address = output.read("address", |text| Template::parse(address(text)?, outlet));
        let args = output.read("args", |text| {
            Template::parse_whole("", outlet)?;
            text.split_whitespace().map(|arg| Template::parse(arg, outlet)).collect()
        });
        let types =
            output.read("types", |types| match types.chars().all(|tag| "ifshdT".contains(tag)) {
                true => Ok(types.to_owned()),
                false => {
                    Err("types has a letter for each argument: i, f, s, h, d, or T for a bool")
                }
            });
        let address = address.unwrap_or(Template::empty());
        Method {
            args: args.or(address.has_words().then(Vec::new)),
            address,
            types: types.unwrap_or_default(),
            wording: Wording::read(output, outlet, ["0", "1"]),
            kind: outlet.kind,
        }
    }

    fn message(&self, values: &[Value]) -> Result<Vec<u8>, Unsendable> {
        let words = self.wording.words(values);
        let plain = |word: &str| Ok(word.to_owned());
        let filled = |arg: &Template| Ok((arg.fill(&words, plain)?, arg.only_word().is_some()));
        let args: Vec<(String, bool)> = match &self.args {
            Some(args) => args.iter().map(filled).collect::<Result<_, Unsendable>>()?,
            None => words.iter().map(|word| (word.clone(), true)).collect(),
        };
        let mut tags = self.types.chars();
        let args = args.iter().map(|(word, is_value)| {
            let tag = tags.next().unwrap_or(match self.kind {
                Kind::Level { .. } if *is_value => 'f',
                Kind::Text if *is_value => 's',
                _ if plain_decimal(word).is_none() => 's',
                _ if word.parse::<i32>().is_ok() => 'i',
                _ => 'f',
            });
            let refusal =
                || Unsendable(format!("{word:.40?} cannot be sent as the OSC type {tag}"));
            argument(tag, word).ok_or_else(refusal)
        });
        let args: Vec<Argument> = args.collect::<Result<_, _>>()?;
        Ok(packet::message(&self.address.fill_address(&words, RESERVED)?, &args))
    }
}

fn argument(tag: char, word: &str) -> Option<Argument<'_>> {
    let number = || written_decimal(word);
    let whole = |limit: f64| number().map(f64::round).filter(|n| (-limit..limit).contains(n));
    Some(match tag {
        'i' => Argument::Int(whole(-f64::from(i32::MIN))? as i32),
        'h' => Argument::Long(whole(-(i64::MIN as f64))? as i64),
        'f' => Argument::Float(Some(number()? as f32).filter(|n| n.is_finite())?),
        'd' => Argument::Double(number()?),
        'T' => Argument::Bool(word.parse().ok().or_else(|| Some(number()? != 0.0))?),
        _ if word.contains('\0') => return None,
        _ => Argument::Text(word),
    })
}

impl Plain for Osc {
    fn transport(&self) -> &Transport {
        &self.transport
    }

    fn codec(&self) -> Box<dyn Codec + '_> {
        // A serial line can be joined in mid-packet, where its framing cannot be told.
        let known = self.framing.filter(|_| matches!(self.transport, Transport::Serial { .. }));
        Box::new(Reader { osc: self, deframer: self.framing.map(|_| Deframer::new(known)) })
    }

    fn encode(&self, outlet: usize, values: &[Value], now: Now) -> Result<Vec<u8>, Unsendable> {
        let mut packet = self.outlets[outlet].message(values)?;
        if let Some(ahead) = self.ahead {
            packet = packet::bundle(now.wall + ahead, &packet);
        }
        if packet.len() > MAX_MESSAGE_BYTES {
            return Err(Unsendable(format!("the message is over {MAX_MESSAGE_BYTES} bytes")));
        }
        Ok(self.framing.map(|framing| framing.frame(&packet)).unwrap_or(packet))
    }

    fn inlet(&self, at: usize) -> String {
        self.inlets[at].clone()
    }

    fn outlet(&self, at: usize) -> String {
        self.outlets[at].address.to_string()
    }
}

impl Osc {
    fn take(&self, packet: &[u8], now: Now, heard: &mut Vec<Heard>) {
        let messages = match packet::read(packet) {
            Ok(messages) => messages,
            Err(why) => return heard.push(Heard::Garbage(why)),
        };
        for Message { address, values, time } in messages {
            let delay =
                time.and_then(|time| time.duration_since(now.wall).ok()).unwrap_or_default();
            if delay > MAX_DELAY {
                heard.push(Heard::Garbage(
                    "a time tag is over a minute ahead; are the clocks right?",
                ));
                continue;
            }
            let before = heard.len();
            // The standard has patterns in messages. One in the show is as useful.
            let takes =
                |own: &String| pattern::matches(address, own) || pattern::matches(own, address);
            for (inlet, _) in self.inlets.iter().enumerate().filter(|(_, own)| takes(own)) {
                heard.push(Heard::Reading(Reading {
                    inlet,
                    values: values.clone(),
                    is_stored: false,
                    delay,
                }));
            }
            if heard.len() == before {
                let values = values.iter().map(|value| format!(" {value}"));
                heard.push(Heard::Other(Some(address.to_owned() + &values.collect::<String>())));
            }
        }
    }
}

struct Reader<'a> {
    osc: &'a Osc,
    deframer: Option<Deframer>,
}

impl Codec for Reader<'_> {
    fn receive(&mut self, bytes: &[u8], now: Now, heard: &mut Vec<Heard>) {
        let Some(deframer) = &mut self.deframer else { return self.osc.take(bytes, now, heard) };
        for frame in bytes.iter().filter_map(|&byte| deframer.push(byte)) {
            match frame {
                Ok(packet) => self.osc.take(&packet, now, heard),
                Err(why) => heard.push(Heard::Garbage(why)),
            }
        }
    }
}
