//! PJLink class 1, which most projectors speak.

mod client;

use dramaturg_script::Value;

use super::{Secret, Transport};
use crate::dialect::Draft;
use crate::{Kind, Outlet};

const PORT: u16 = 4352;

/// What a projector can be asked, and for the first three, told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Power,
    Input,
    Shutter,
    Lamp,
    Errors,
}

const TOPICS: [(&str, Topic); 5] = [
    ("power", Topic::Power),
    ("input", Topic::Input),
    ("shutter", Topic::Shutter),
    ("lamp", Topic::Lamp),
    ("errors", Topic::Errors),
];

/// In the order of the device's outlets.
pub(super) const SETTINGS: [Topic; 3] = [Topic::Power, Topic::Input, Topic::Shutter];

#[derive(Debug, PartialEq)]
pub struct PjLink {
    pub transport: Transport,
    password: Option<Secret>,
    pub(super) inlets: Vec<Topic>,
}

pub(super) fn read(device: &mut Draft) -> PjLink {
    // None has a safe state unless it is given one: a lamp should not be put out by every restart.
    let outlet = |topic: Topic| {
        let inputs = Kind::Level { low: 11.0, high: 59.0, step: Some(1.0) };
        let kind = if topic == Topic::Input { inputs } else { Kind::Switch };
        Outlet { name: TOPICS[topic as usize].0.into(), kind, safe: None, longest: None }
    };
    device.fixed_outputs(SETTINGS.map(outlet).into(), vec![0]);
    PjLink {
        transport: Transport::tcp_to(device, PORT),
        password: device.secret("password"),
        inlets: device.inputs(|input, inlet| {
            inlet.is_level = true;
            input.require("field");
            input.choice("field", &TOPICS).unwrap_or(Topic::Power)
        }),
    }
}

impl Topic {
    pub fn command(self) -> &'static str {
        ["POWR", "INPT", "AVMT", "LAMP", "ERST"][self as usize]
    }

    /// What sets it to a value.
    fn parameter(self, value: &Value) -> String {
        match (self, value) {
            (Topic::Shutter, Value::Bool(shut)) => format!("3{}", u8::from(*shut)),
            (_, Value::Bool(on)) => u8::from(*on).to_string(),
            _ => value.to_string(),
        }
    }

    /// What the script is told of an answer.
    fn value(self, answer: &str) -> Option<Value> {
        let number = |text: &str| text.parse::<u32>().ok();
        Some(match self {
            Topic::Power => {
                (*["off", "on", "cooling", "warming"].get(number(answer)? as usize)?).into()
            }
            Topic::Input => f64::from(number(answer)?).into(),
            // The first digit is for the picture, the sound or both.
            Topic::Shutter => Value::Bool([11, 31].contains(&number(answer)?)),
            // The hours of the first lamp.
            Topic::Lamp => f64::from(number(answer.split(' ').next()?)?).into(),
            Topic::Errors => {
                let parts = ["fan", "lamp", "temperature", "cover", "filter", "other"];
                number(answer).filter(|_| answer.len() == parts.len())?;
                let faulty =
                    parts.into_iter().zip(answer.chars()).filter(|(_, state)| *state != '0');
                Value::from(&*faulty.map(|(part, _)| part).collect::<Vec<_>>().join(" "))
            }
        })
    }
}
