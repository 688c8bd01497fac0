//! OSC's messages and bundles.
//!
//! The usual crate sets no bound on nesting, and passes over a damaged bundle's tail in silence.

use std::time::{Duration, SystemTime};

use dramaturg_script::Value;

use crate::limits::{MAX_ADDRESS_BYTES, MAX_NESTING};

const BUNDLE: &[u8] = b"#bundle\0";

/// Time tags count from 1900.
const SECONDS_TO_1970: u64 = 2_208_988_800;

const SHORT: &str = "an OSC packet is cut short";
const DEEP: &str = "an OSC packet is nested too deep";

pub(super) struct Message<'a> {
    pub address: &'a str,
    pub values: Vec<Value>,
    /// When to act on it, if not at once.
    pub time: Option<SystemTime>,
}

pub(super) enum Argument<'a> {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Bool(bool),
    Text(&'a str),
}

/// All of a packet's messages, or none of them.
pub(super) fn read(packet: &[u8]) -> Result<Vec<Message<'_>>, &'static str> {
    let mut messages = Vec::new();
    element(packet, None, 0, &mut messages)?;
    Ok(messages)
}

fn element<'a>(
    bytes: &'a [u8],
    time: Option<SystemTime>,
    depth: usize,
    messages: &mut Vec<Message<'a>>,
) -> Result<(), &'static str> {
    let Some(mut rest) = bytes.strip_prefix(BUNDLE).map(Cursor) else {
        messages.push(Cursor(bytes).message(time)?);
        return Ok(());
    };
    if depth == MAX_NESTING {
        return Err(DEEP);
    }
    let time = time.max(rest.time()?);
    while !rest.0.is_empty() {
        let length = u32::from_be_bytes(rest.array()?);
        element(rest.take(length as usize)?, time, depth + 1, messages)?;
    }
    Ok(())
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    /// So many bytes, and the padding after them.
    fn take(&mut self, count: usize) -> Result<&'a [u8], &'static str> {
        let taken = self.0.get(..count).ok_or(SHORT)?;
        self.0 = self.0.get(count.next_multiple_of(4)..).ok_or(SHORT)?;
        Ok(taken)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], &'static str> {
        self.take(N)?.try_into().map_err(|_| SHORT)
    }

    fn text(&mut self) -> Result<&'a str, &'static str> {
        let length = self.0.iter().position(|&byte| byte == 0).ok_or(SHORT)?;
        str::from_utf8(&self.take(length + 1)?[..length]).map_err(|_| "an OSC string is not UTF-8")
    }

    fn time(&mut self) -> Result<Option<SystemTime>, &'static str> {
        let tag = u64::from_be_bytes(self.array()?);
        // Seconds run out in 2036 and start again, so those before 1968 are after that. Tags in
        // the first year of either era are from a board with no clock, or are 1, "at once".
        const YEAR: u64 = 365 * 86_400;
        let seconds = match tag >> 32 {
            early if early < YEAR => return Ok(None),
            wrapped if wrapped < 1 << 31 => wrapped + (1 << 32),
            seconds => seconds,
        };
        let nanos = ((tag & 0xFFFF_FFFF) * 1_000_000_000) >> 32;
        let since = Duration::new(seconds.saturating_sub(SECONDS_TO_1970), nanos as u32);
        Ok(Some(SystemTime::UNIX_EPOCH + since))
    }

    fn message(mut self, time: Option<SystemTime>) -> Result<Message<'a>, &'static str> {
        let address = self.text()?;
        if !address.starts_with('/') || address.len() > MAX_ADDRESS_BYTES {
            return Err("it does not start with an OSC address");
        }
        // Old senders leave out the tags of a message that has no arguments.
        let tags = if self.0.is_empty() { "," } else { self.text()? };
        let (mut values, mut outer) = (Vec::new(), Vec::new());
        for tag in tags.strip_prefix(',').ok_or("an OSC message has no type tags")?.bytes() {
            match tag {
                b'[' if outer.len() == MAX_NESTING => return Err(DEEP),
                b'[' => outer.push(std::mem::take(&mut values)),
                b']' => {
                    let around = outer.pop().ok_or("an OSC array ends that had not begun")?;
                    let list = std::mem::replace(&mut values, around).into_iter().collect();
                    values.push(list);
                }
                _ => values.extend(self.value(tag)?),
            }
        }
        match outer.is_empty() && values.iter().all(Value::is_within_limits) {
            true => Ok(Message { address, values, time }),
            false => Err("an OSC array never ends, or a number is not finite"),
        }
    }

    /// Nil and impulse carry nothing.
    fn value(&mut self, tag: u8) -> Result<Option<Value>, &'static str> {
        let bytes = |bytes: &[u8]| bytes.iter().map(|&byte| Value::Number(byte.into())).collect();
        Ok(Some(match tag {
            b'i' => Value::Number(i32::from_be_bytes(self.array()?).into()),
            b'h' => Value::Number(i64::from_be_bytes(self.array()?) as f64),
            // By way of its digits, so that a fader's 0.1 is the script's 0.1.
            b'f' => Value::Number(
                f32::from_be_bytes(self.array()?).to_string().parse().unwrap_or(f64::NAN),
            ),
            b'd' => Value::Number(f64::from_be_bytes(self.array()?)),
            b't' => Value::Number(u64::from_be_bytes(self.array()?) as f64 / (1u64 << 32) as f64),
            b's' | b'S' => self.text()?.into(),
            b'c' => char::from_u32(u32::from_be_bytes(self.array()?))
                .ok_or("an OSC character is none")?
                .to_string()
                .into(),
            b'T' | b'F' => Value::Bool(tag == b'T'),
            b'r' | b'm' => bytes(self.take(4)?),
            b'b' => {
                let length = u32::from_be_bytes(self.array()?);
                bytes(self.take(length as usize)?)
            }
            b'N' | b'I' => return Ok(None),
            _ => return Err("an OSC message has an unknown type tag"),
        }))
    }
}

pub(super) fn message(address: &str, args: &[Argument]) -> Vec<u8> {
    let (mut tags, mut data) = (String::from(","), Vec::new());
    for arg in args {
        let (tag, bytes) = match arg {
            Argument::Int(n) => ('i', n.to_be_bytes().to_vec()),
            Argument::Long(n) => ('h', n.to_be_bytes().to_vec()),
            Argument::Float(n) => ('f', n.to_be_bytes().to_vec()),
            Argument::Double(n) => ('d', n.to_be_bytes().to_vec()),
            Argument::Bool(b) => (if *b { 'T' } else { 'F' }, Vec::new()),
            Argument::Text(text) => ('s', padded(text)),
        };
        tags.push(tag);
        data.extend(bytes);
    }
    [padded(address), padded(&tags), data].concat()
}

pub(super) fn bundle(time: SystemTime, message: &[u8]) -> Vec<u8> {
    let since = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let fraction = (u64::from(since.subsec_nanos()) << 32) / 1_000_000_000;
    let tag = (since.as_secs() + SECONDS_TO_1970) << 32 | fraction;
    [BUNDLE, &tag.to_be_bytes(), &(message.len() as u32).to_be_bytes(), message].concat()
}

/// With at least one zero after it, so four letters take eight bytes.
fn padded(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((text.len() + 1).next_multiple_of(4), 0);
    bytes
}
