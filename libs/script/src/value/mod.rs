//! The five kinds of value. Nothing is shared: texts and lists are copied when they are changed.

mod json;
mod list;
mod number;
mod text;

use std::fmt;

pub use json::PlainJson;
pub use list::List;
pub use number::{Shown, plain_decimal, whole, written_decimal};
pub use text::{SHORT_TEXT, TEXT_UNIT, Text};

/// A script's value. Numbers are always finite. Machine code relies on its layout, and on the order
/// of its kinds.
#[derive(Clone, Debug, PartialEq)]
#[repr(C, u64)]
pub enum Value {
    Number(f64),
    Bool(bool),
    Vector([f64; 3]),
    Text(Text),
    List(List),
}

/// What is known of a value before the show runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Bool,
    Vector,
    Text,
    List,
    /// Known only when the script runs: a parameter, an item of a list, a dynamic reference.
    Any,
}

impl Type {
    /// How many numeric columns or registers hold it; none if it is kept as a [`Value`].
    #[inline]
    pub fn width(self) -> u16 {
        match self {
            Type::Number | Type::Bool => 1,
            Type::Vector => 3,
            Type::Text | Type::List | Type::Any => 0,
        }
    }

    /// The name that `type=` takes.
    pub fn name(self) -> &'static str {
        match self {
            Type::Number => "number",
            Type::Bool => "bool",
            Type::Vector => "vector",
            Type::Text => "text",
            Type::List => "list",
            Type::Any => "value",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if *self == Type::Text { "" } else { "a " }, self.name())
    }
}

impl Value {
    /// Reads text as `value="…"` does: a plain decimal, `true`, `false`, three numbers and a list
    /// are what they look like, and all else is text.
    pub fn from_attribute(text: &str) -> Value {
        let trimmed = text.trim();
        let numbers: Option<Vec<f64>> = trimmed.split_whitespace().map(plain_decimal).collect();
        match (trimmed, numbers.as_deref()) {
            ("true" | "false", _) => Value::Bool(trimmed == "true"),
            (_, Some(&[n])) => Value::Number(n),
            (_, Some(&[x, y, z])) => Value::Vector([x, y, z]),
            _ if trimmed.starts_with('[') => {
                crate::syntax::constant(trimmed).unwrap_or(text.into())
            }
            _ => text.into(),
        }
    }

    /// What a variable of a type holds if it is given nothing.
    pub(crate) fn blank(ty: Type) -> Value {
        match ty {
            Type::Number | Type::Any => Value::Number(0.0),
            Type::Bool => Value::Bool(false),
            Type::Vector => Value::Vector([0.0; 3]),
            Type::Text => "".into(),
            Type::List => Value::List(List::default()),
        }
    }

    #[inline]
    pub fn ty(&self) -> Type {
        match self {
            Value::Number(_) => Type::Number,
            Value::Bool(_) => Type::Bool,
            Value::Vector(_) => Type::Vector,
            Value::Text(_) => Type::Text,
            Value::List(_) => Type::List,
        }
    }

    /// A number, or a plain decimal text as one.
    #[inline]
    pub fn to_number(&self) -> Option<f64> {
        match self {
            Value::Number(n) => Some(*n),
            Value::Text(text) => plain_decimal(text),
            _ => None,
        }
    }

    /// A vector, or a list of three numbers as one, which is how JSON carries it.
    pub fn to_vector(&self) -> Option<[f64; 3]> {
        match self {
            Value::Vector(v) => Some(*v),
            Value::List(list) => match **list {
                [Value::Number(x), Value::Number(y), Value::Number(z)] => Some([x, y, z]),
                _ => None,
            },
            _ => None,
        }
    }

    /// What a variable of type `ty` holds once this is assigned to it, if it can be.
    pub fn converted(&self, ty: Type) -> Option<Value> {
        match (ty, self) {
            (Type::Number, _) => self.to_number().map(Value::Number),
            (Type::Vector, _) => self.to_vector().map(Value::Vector),
            (Type::Text, Value::Number(_)) => Some(self.to_string().into()),
            _ => (ty == Type::Any || ty == self.ty()).then(|| self.clone()),
        }
    }

    /// The size that limits and budgets count: items at any depth, and bytes of text in sixteens.
    #[inline]
    pub fn weight(&self) -> usize {
        match self {
            Value::Text(text) => 1 + text.len() / TEXT_UNIT,
            Value::List(list) => 1 + list.weight(),
            _ => 1,
        }
    }

    /// What a copy takes from a case's budget.
    #[inline]
    pub fn cost_of_copy(&self) -> usize {
        self.weight() / 32
    }

    /// Whether a script could have made this. Values from outside are refused if not.
    pub fn is_within_limits(&self) -> bool {
        match self {
            Value::Number(n) => n.is_finite(),
            Value::Bool(_) => true,
            Value::Vector(v) => v.iter().all(|n| n.is_finite()),
            Value::Text(text) => text.len() <= crate::limits::MAX_TEXT_BYTES,
            Value::List(list) => list.fits() && list.iter().all(Value::is_within_limits),
        }
    }

    /// The value as a message names it: `the text 'abc'`, cut short if it is long.
    pub fn described(&self) -> String {
        let shown = self.to_string();
        let mut short: String = shown.chars().take(40).collect();
        if short.len() < shown.len() {
            short.push('…');
        }
        match self {
            Value::Text(_) => format!("the text '{}'", short.replace(char::is_control, " ")),
            _ => format!("the {} {short}", self.ty().name()),
        }
    }
}

impl Default for Value {
    fn default() -> Self {
        Value::Number(0.0)
    }
}

/// The value as it is filled into text.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Number(n) => Shown(*n).fmt(f),
            Value::Bool(b) => b.fmt(f),
            Value::Vector([x, y, z]) => write!(f, "{} {} {}", Shown(*x), Shown(*y), Shown(*z)),
            Value::Text(text) => f.write_str(text),
            Value::List(list) => {
                f.write_str("[")?;
                for (i, item) in list.iter().enumerate() {
                    f.write_str(if i == 0 { "" } else { ", " })?;
                    match item {
                        Value::Text(text) => write!(f, "'{text}'")?,
                        _ => item.fmt(f)?,
                    }
                }
                f.write_str("]")
            }
        }
    }
}

impl From<f64> for Value {
    fn from(n: f64) -> Self {
        Value::Number(n)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Value::Text(text.into())
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Value::Text(text)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Value::List(List::new(items.into_iter().collect()))
    }
}
