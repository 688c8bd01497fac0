//! What the causal engine answers, and the value that a journal holds it as.

use dramaturg_script::{Text, Value};

use crate::EventId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// In the order in which their effects are to happen. A context event that has none, because
    /// no law had a possible outcome or the budget ran out, has its ordinary effects.
    pub rulings: Vec<Ruling>,
}

/// All that follows from one context event.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    /// A place among the sample's occurrences.
    pub occurrence: u32,
    /// Places among the sample's laws, of those that changed it.
    pub laws: Vec<u32>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub event: EventId,
    pub to: Text,
    pub args: Vec<Value>,
    /// Seconds.
    pub after: f64,
    /// The place of the ordinary effect that it was, unless a law added it.
    pub was: Option<u32>,
}

fn index(value: &Value) -> Option<u32> {
    value.to_number().filter(|&n| f64::from(n as u32) == n).map(|n| n as u32)
}

fn items(value: &Value) -> Option<&[Value]> {
    if let Value::List(items) = value { Some(items) } else { None }
}

fn each<T>(list: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    items(list)?.iter().map(read).collect()
}

impl Verdict {
    pub fn into_value(self) -> Value {
        let number = |index: u32| Value::Number(index.into());
        let effect = |Effect { event, to, args, after, was }| -> Value {
            let was = was.map_or(Value::Bool(false), number);
            [number(event.0), to.into(), after.into(), was].into_iter().chain(args).collect()
        };
        let ruling = |Ruling { occurrence, laws, effects }| -> Value {
            let laws = laws.into_iter().map(number).collect();
            [number(occurrence), laws, effects.into_iter().map(effect).collect()]
                .into_iter()
                .collect()
        };
        self.rulings.into_iter().map(ruling).collect()
    }

    pub fn from_value(value: &Value) -> Option<Self> {
        let effect = |value: &Value| {
            let [event, Value::Text(to), Value::Number(after), was, args @ ..] = items(value)?
            else {
                return None;
            };
            let was = if *was == Value::Bool(false) { None } else { Some(index(was)?) };
            let (event, to, args) = (EventId(index(event)?), to.clone(), args.to_vec());
            Some(Effect { event, to, args, after: *after, was })
        };
        let ruling = |value: &Value| {
            let [occurrence, laws, effects] = items(value)? else { return None };
            let (laws, effects) = (each(laws, index)?, each(effects, effect)?);
            Some(Ruling { occurrence: index(occurrence)?, laws, effects })
        };
        Some(Verdict { rulings: each(value, ruling)? })
    }
}
