//! Modbus TCP, as the client: relays and registers are written, and inputs are polled.

mod client;

use std::fmt;
use std::time::Duration;

use dramaturg_script::Value;

use super::Transport;
use crate::Kind;
use crate::dialect::{Attributes, Draft};

const PORT: u16 = 502;
const POLL: Duration = Duration::from_millis(100);

/// How often a device with no inputs is asked something, to see that it is there.
const PROBE: Duration = Duration::from_secs(1);

/// The most registers that one answer holds.
const MOST_READ: u16 = 125;

/// Each is the function that reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Table {
    Coil = 1,
    Discrete = 2,
    Register = 3,
    Analog = 4,
}

const TABLES: [&str; 4] = ["coil", "discrete", "register", "analog"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point {
    table: Table,
    address: u16,
    is_signed: bool,
}

/// Points that are next to each other, and so are read at once.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Run {
    first: Point,
    count: u16,
}

#[derive(Debug, PartialEq)]
pub struct Modbus {
    pub transport: Transport,
    id: u8,
    poll: Duration,
    pub(super) inlets: Vec<Point>,
    pub(super) outlets: Vec<Point>,
    /// There is always one.
    runs: Vec<Run>,
}

pub(super) fn read(device: &mut Draft) -> Modbus {
    let inlets = device.inputs(|input, inlet| {
        inlet.is_level |= !input.has("type");
        Point::read(input, &TABLES)
    });
    let outlets = device.outputs(|output, outlet| {
        let point = Point::read(output, &["coil", "register"]);
        let range = if point.is_signed { -32_768.0..=32_767.0 } else { 0.0..=65_535.0 };
        match outlet.kind {
            Kind::Switch if point.is_bit() || output.has("type") => {}
            Kind::Switch | Kind::Level { .. } if !point.is_bit() => {
                outlet.make_whole_level(output, range)
            }
            kind => output.error("type", format!("{point} cannot be of the type {}", kind.name())),
        }
        point
    });
    let probe = outlets.first().copied().unwrap_or(Point::FIRST);
    Modbus {
        transport: Transport::tcp_to(device, PORT),
        id: device.whole("id", 0..=255).unwrap_or(1),
        poll: (device.time_from("poll", POLL / 10)).unwrap_or(if inlets.is_empty() {
            PROBE
        } else {
            POLL
        }),
        runs: runs(if inlets.is_empty() { vec![probe] } else { inlets.clone() }),
        inlets,
        outlets,
    }
}

/// A gap is never read across, since a device refuses a whole request for one address that it lacks.
fn runs(mut points: Vec<Point>) -> Vec<Run> {
    points.sort();
    let mut runs: Vec<Run> = Vec::new();
    for point in points {
        match runs.last_mut().and_then(|run| Some((run.offset(point)?, run))) {
            Some((at, run)) if at <= run.count && at < MOST_READ => run.count = at + 1,
            _ => runs.push(Run { first: point, count: 1 }),
        }
    }
    runs
}

impl Run {
    fn offset(self, point: Point) -> Option<u16> {
        point.address.checked_sub(self.first.address).filter(|_| point.table == self.first.table)
    }

    fn bytes(self) -> usize {
        usize::from(if self.first.is_bit() { self.count.div_ceil(8) } else { self.count * 2 })
    }

    /// `data` has [`Self::bytes`].
    fn value(self, point: Point, data: &[u8]) -> Option<Value> {
        let at = usize::from(self.offset(point).filter(|&at| at < self.count)?);
        if point.is_bit() {
            return Some(Value::Bool(data[at / 8] >> (at % 8) & 1 == 1));
        }
        let word = u16::from_be_bytes([data[at * 2], data[at * 2 + 1]]);
        Some(Value::Number(if point.is_signed { word.cast_signed().into() } else { word.into() }))
    }
}

impl Point {
    const FIRST: Point = Point { table: Table::Coil, address: 0, is_signed: false };

    fn read(part: &mut Attributes, tables: &[&'static str]) -> Point {
        let Some(name) = part.one_of(tables) else { return Point::FIRST };
        let table = match name {
            "coil" => Table::Coil,
            "discrete" => Table::Discrete,
            "register" => Table::Register,
            _ => Table::Analog,
        };
        let is_signed = table >= Table::Register && part.flag("signed").unwrap_or(false);
        Point { table, address: part.whole(name, 0..=u16::MAX).unwrap_or(0), is_signed }
    }

    fn is_bit(self) -> bool {
        self.table < Table::Register
    }

    /// The request that writes it, which is also the answer.
    fn write(self, value: &Value) -> [u8; 5] {
        let word = match *value {
            Value::Bool(on) => u16::from(on) * if self.is_bit() { 0xFF00 } else { 1 },
            _ => value.to_number().unwrap_or(0.0).round() as i32 as u16,
        };
        request(if self.is_bit() { 5 } else { 6 }, self.address, word)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", TABLES[self.table as usize - 1], self.address)
    }
}

fn request(function: u8, address: u16, word: u16) -> [u8; 5] {
    let ([a, b], [c, d]) = (address.to_be_bytes(), word.to_be_bytes());
    [function, a, b, c, d]
}
