//! Operators on values whose types were not known in advance. They agree with the typed instructions.

use std::cmp::Ordering;

use dramaturg_script::limits::{MAX_LIST_DEPTH, MAX_LIST_ITEMS, MAX_TEXT_BYTES};
use dramaturg_script::program::{Arithmetic, Binary, Comparison};
use dramaturg_script::value::{List, SHORT_TEXT, Shown, TEXT_UNIT, whole};
use dramaturg_script::{Type, Value};

use super::numeric;
use crate::{Fault, FaultCode};

pub(super) fn text_too_long() -> Fault {
    Fault::new(
        FaultCode::Limit,
        format!("this text would be over the limit of {MAX_TEXT_BYTES} bytes"),
    )
}

pub(super) fn list_too_large() -> Fault {
    let message = format!(
        "this list would be over the limit of {MAX_LIST_ITEMS} items, or of {MAX_LIST_DEPTH} deep"
    );
    Fault::new(FaultCode::Limit, message)
}

pub(super) fn fitting(list: List) -> Result<Value, Fault> {
    if list.fits() { Ok(Value::List(list)) } else { Err(list_too_large()) }
}

/// Adds a value to a text, as it is filled in.
pub(super) fn append(text: &mut String, value: &Value) -> Result<(), Fault> {
    /// Refuses to go past the limit, so that a huge list is not written out before it is refused.
    struct Bounded<'a>(&'a mut String);
    impl std::fmt::Write for Bounded<'_> {
        fn write_str(&mut self, more: &str) -> std::fmt::Result {
            if self.0.len() + more.len() > MAX_TEXT_BYTES {
                return Err(std::fmt::Error);
            }
            self.0.push_str(more);
            Ok(())
        }
    }
    use std::fmt::Write;
    match value {
        Value::Text(more) => Bounded(text).write_str(more),
        Value::Number(n) => Shown(*n).write_to(&mut Bounded(text)),
        _ => write!(Bounded(text), "{value}"),
    }
    .map_err(|_| text_too_long())
}

/// A value as it is filled into text.
pub(super) fn shown(value: &Value) -> Result<String, Fault> {
    let mut text = String::new();
    append(&mut text, value).map(|()| text)
}

#[inline]
pub(super) fn text(value: &Value) -> Result<&dramaturg_script::Text, Fault> {
    if let Value::Text(text) = value { Ok(text) } else { Err(Fault::expected(Type::Text, value)) }
}

pub(super) fn number(value: &Value) -> Result<f64, Fault> {
    value.to_number().ok_or_else(|| Fault::expected(Type::Number, value))
}

/// None if it would raise an exception.
#[inline]
pub(super) fn quietly(f: Arithmetic, a: f64, b: f64) -> Option<f64> {
    let result = match f {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide => a / b,
        Arithmetic::Modulo => numeric::binary(Binary::Modulo, a, b),
    };
    result.is_finite().then_some(result)
}

fn scalar(f: Arithmetic, a: f64, b: f64) -> Result<f64, Fault> {
    quietly(f, a, b).ok_or_else(|| match f {
        Arithmetic::Divide | Arithmetic::Modulo if b == 0.0 => numeric::division_by_zero(),
        _ => numeric::not_finite(),
    })
}

pub(super) fn operate(f: Arithmetic, a: &Value, b: &Value) -> Result<Value, Fault> {
    use Arithmetic::{Add, Divide, Multiply, Subtract};
    use Value::{Number, Text, Vector};
    let refusal = || Fault::new(FaultCode::Type, f.refusal(a.ty(), b.ty()));
    let (x, y) = match (f, a, b) {
        (_, Number(a), Number(b)) => return scalar(f, *a, *b).map(Number),
        (Add, Text(a), Text(b)) if a.len() + b.len() <= SHORT_TEXT => {
            let mut joined = dramaturg_script::Text::from(a.as_str());
            joined.push_str(b);
            return Ok(Text(joined));
        }
        (Add, Text(_), _) | (Add, _, Text(_)) => {
            let mut joined =
                String::with_capacity(TEXT_UNIT * (a.weight() + b.weight()).min(1 << 12));
            [a, b].into_iter().try_for_each(|side| append(&mut joined, side))?;
            return Ok(joined.into());
        }
        (Add, Value::List(a), Value::List(b)) => {
            return fitting(List::new([&a[..], &b[..]].concat()));
        }
        (_, Number(_) | Text(_), Number(_) | Text(_)) => {
            return scalar(f, number(a)?, number(b)?).map(Number);
        }
        // A vector from outside is a list of three numbers, since that is how JSON carries it.
        (Multiply | Divide, _, Number(_) | Text(_)) => {
            (a.to_vector().ok_or_else(refusal)?, [number(b)?; 3])
        }
        (Multiply, Number(_) | Text(_), _) => {
            let vector = b.to_vector().ok_or_else(refusal)?;
            ([number(a)?; 3], vector)
        }
        (Add | Subtract, ..) => a.to_vector().zip(b.to_vector()).ok_or_else(refusal)?,
        _ => return Err(refusal()),
    };
    Ok(Vector([scalar(f, x[0], y[0])?, scalar(f, x[1], y[1])?, scalar(f, x[2], y[2])?]))
}

pub(super) fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| equal(a, b))
        }
        (Value::Number(n), other) | (other, Value::Number(n)) => other.to_number() == Some(*n),
        (Value::Vector(v), other) | (other, Value::Vector(v)) => other.to_vector() == Some(*v),
        _ => a == b,
    }
}

pub(super) fn compare(test: Comparison, a: &Value, b: &Value) -> Result<bool, Fault> {
    Ok(match (a, b) {
        _ if test.is_equality() => equal(a, b) == (test == Comparison::EQ),
        (Value::Text(a), Value::Text(b)) => test.accepts(a.cmp(b)),
        _ => test.holds(number(a)?, number(b)?),
    })
}

/// An order over all values: by type, and then as `lt` has it, with lists item by item.
pub(super) fn order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
        (Value::Vector(a), Value::Vector(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::List(a), Value::List(b)) => {
            let differing =
                a.iter().zip(b.iter()).map(|(a, b)| order(a, b)).find(|ordering| ordering.is_ne());
            differing.unwrap_or(a.len().cmp(&b.len()))
        }
        _ => (a.ty() as u8).cmp(&(b.ty() as u8)),
    }
}

#[inline]
pub(super) fn position(index: f64, length: usize) -> Result<usize, Fault> {
    if let Some(at) = whole(index).filter(|&at| at < length) {
        return Ok(at);
    }
    let reason = match length {
        _ if index.fract() != 0.0 => "is not a whole number".to_owned(),
        0 => "is out of range: there are no items".to_owned(),
        _ => format!("is out of range: the items are 0 to {}", length - 1),
    };
    Err(Fault::new(FaultCode::Index, format!("index {} {reason}", Shown(index))))
}

/// An item of a list or a character of a text, and what it cost to find.
#[inline]
pub(super) fn item(of: &Value, index: f64) -> Result<(Value, usize), Fault> {
    match of {
        Value::List(list) => Ok((list[position(index, list.len())?].clone(), 0)),
        Value::Text(text) => {
            let found = match text.is_ascii() {
                true => Some(text.as_bytes()[position(index, text.len())?].into()),
                false => text.chars().nth(position(index, text.chars().count())?),
            };
            Ok((Value::Text(found.unwrap_or_default().into()), text.len() / 64))
        }
        _ => Err(Fault::expected("a list or a text", of)),
    }
}
