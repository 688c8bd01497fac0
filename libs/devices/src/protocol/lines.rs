//! Lines of text, on a serial port, TCP or UDP.

use dramaturg_script::Value;

use super::payload::{Fields, Payload, scalar};
use super::{Codec, Heard, Now, Plain, Transport, Unsendable};
use crate::dialect::{Attributes, Draft};
use crate::limits::MAX_MESSAGE_BYTES;

#[derive(Debug, PartialEq)]
pub struct Lines {
    transport: Transport,
    /// What ends each line that is sent. Any line end is read.
    end: &'static str,
    /// What a line starts with, and how to read the rest if it is JSON.
    inlets: Vec<(String, Option<Fields>)>,
    outlets: Vec<Payload>,
}

pub(super) fn read(device: &mut Draft, transport: fn(&mut Attributes) -> Transport) -> Lines {
    let ends = [("lf", "\n"), ("cr", "\r"), ("crlf", "\r\n"), ("none", "")];
    Lines {
        transport: transport(device),
        end: device.choice("end", &ends).unwrap_or("\n"),
        inlets: device
            .inputs(|input, _| (input.text("line").unwrap_or_default(), Fields::read(input))),
        outlets: device.outputs(|output, outlet| Payload::read(output, outlet, "line")),
    }
}

impl Plain for Lines {
    fn transport(&self) -> &Transport {
        &self.transport
    }

    fn codec(&self) -> Box<dyn Codec + '_> {
        Box::new(Reader { lines: self, line: Some(Vec::new()) })
    }

    fn encode(&self, outlet: usize, values: &[Value], _: Now) -> Result<Vec<u8>, Unsendable> {
        let line = self.outlets[outlet].write(values)?;
        if line.contains(|c: char| c.is_control() && c != '\t') {
            return Err(Unsendable(
                "a line cannot have a line end or a control character in it".into(),
            ));
        }
        Ok((line + self.end).into_bytes())
    }

    fn inlet(&self, at: usize) -> String {
        self.inlets[at].0.clone()
    }

    fn outlet(&self, at: usize) -> String {
        self.outlets[at].to_string()
    }
}

impl Lines {
    fn take(&self, line: &[u8], heard: &mut Vec<Heard>) {
        let Ok(line) = str::from_utf8(line).map(str::trim) else {
            return heard.push(Heard::Garbage("it is not text; is the baud rate right?"));
        };
        let before = heard.len();
        for (inlet, (start, fields)) in self.inlets.iter().enumerate().filter(|_| !line.is_empty())
        {
            let Some(rest) = line.strip_prefix(start) else { continue };
            // KEY must not take KEYPAD, nor B1 take B12.
            if start.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric) {
                continue;
            }
            let rest = rest.trim_start_matches([':', '=']);
            let words =
                rest.split(|c: char| c.is_whitespace() || c == ',').filter(|it| !it.is_empty());
            match fields
                .as_ref()
                .map_or_else(|| Ok(Some(words.map(scalar).collect())), |it| it.of(rest))
            {
                Ok(values) => heard.extend(values.map(|values| Heard::reading(inlet, values))),
                Err(why) => heard.push(Heard::Garbage(why)),
            }
        }
        if heard.len() == before && !line.is_empty() {
            heard.push(Heard::Other(Some(line.into())));
        }
    }
}

struct Reader<'a> {
    lines: &'a Lines,
    /// None while the rest of a line that is too long is passed over.
    line: Option<Vec<u8>>,
}

impl Codec for Reader<'_> {
    fn receive(&mut self, bytes: &[u8], _: Now, heard: &mut Vec<Heard>) {
        // A datagram ends its last line.
        let end = (!self.lines.transport.is_stream()).then_some(&b'\n');
        for &byte in bytes.iter().chain(end) {
            match (byte, &mut self.line) {
                (b'\n' | b'\r' | 0, line) => {
                    self.lines.take(&line.replace(Vec::new()).unwrap_or_default(), heard);
                }
                (_, Some(line)) if line.len() < MAX_MESSAGE_BYTES => line.push(byte),
                (_, line) => {
                    heard.extend(line.take().map(|_| Heard::Garbage("a line is too long")))
                }
            }
        }
    }
}
