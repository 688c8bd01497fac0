//! Values in JSON, with every digit.
//!
//! A [`Value`] is stored without loss: a vector is `{"x":…,"y":…,"z":…}`, and an array is a list.
//! [`PlainJson`] is what people and clients are shown, in which a vector is an array too.

use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{List, Value};

/// Serializes a value with its vectors as arrays.
pub struct PlainJson<'a>(pub &'a Value);

/// A whole number is written without a fraction, which also makes minus zero a zero.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if self.0.abs() < 9e15 && whole as f64 == self.0 {
            out.serialize_i64(whole)
        } else {
            out.serialize_f64(self.0)
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Number(n) => Number(*n).serialize(out),
            Value::Bool(b) => out.serialize_bool(*b),
            Value::Vector(v) => out.collect_map(["x", "y", "z"].into_iter().zip(v.map(Number))),
            Value::Text(text) => out.serialize_str(text),
            Value::List(list) => out.collect_seq(list.iter()),
        }
    }
}

impl Serialize for PlainJson<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Vector(v) => out.collect_seq(v.map(Number)),
            Value::List(list) => out.collect_seq(list.iter().map(PlainJson)),
            value => value.serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, a string, a bool, an array or {"x":…,"y":…,"z":…}"#)
    }

    fn visit_bool<E>(self, b: bool) -> Result<Value, E> {
        Ok(Value::Bool(b))
    }

    fn visit_i64<E>(self, n: i64) -> Result<Value, E> {
        Ok(Value::Number(n as f64))
    }

    fn visit_u64<E>(self, n: u64) -> Result<Value, E> {
        Ok(Value::Number(n as f64))
    }

    fn visit_f64<E>(self, n: f64) -> Result<Value, E> {
        Ok(Value::Number(n))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element()? {
            items.push(item);
        }
        Ok(Value::List(List::new(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Value, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Vector {
            x: f64,
            y: f64,
            z: f64,
        }
        let Vector { x, y, z } = Vector::deserialize(de::value::MapAccessDeserializer::new(map))?;
        Ok(Value::Vector([x, y, z]))
    }
}
