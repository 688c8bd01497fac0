//! What machine code calls to work on a list or a short text. Each does just what the interpreter
//! would, or else changes nothing and gives what is not a number.

use dramaturg_script::Value;
use dramaturg_script::value::{TEXT_UNIT, whole};

pub(crate) type Helper = extern "C" fn(&mut Value, f64, f64) -> f64;

const UNUSUAL: f64 = f64::NAN;

/// A longer text would cost more of the budget.
fn short_ascii(text: &str) -> Option<&[u8]> {
    (text.len() < TEXT_UNIT && text.is_ascii()).then_some(text.as_bytes())
}

/// Lets go of what a register holds.
pub(crate) extern "C" fn clear(register: &mut Value, _: f64, _: f64) -> f64 {
    *register = Value::default();
    0.0
}

pub(crate) extern "C" fn length(list: &mut Value, _: f64, _: f64) -> f64 {
    match list {
        Value::List(list) => f64::from(list.len() as u32),
        Value::Text(text) => short_ascii(text).map_or(UNUSUAL, |it| f64::from(it.len() as u32)),
        _ => UNUSUAL,
    }
}

/// `into` must be another register than `of`.
pub(crate) extern "C" fn item(of: &Value, into: &mut Value, index: f64) -> f64 {
    if let (Value::List(list), Value::Number(old)) = (of, &mut *into)
        && let Some(&Value::Number(x)) = whole(index).and_then(|at| list.get(at))
    {
        *old = x;
        return index;
    }
    other_item(of, into, index)
}

#[inline(never)]
extern "C" fn other_item(of: &Value, into: &mut Value, index: f64) -> f64 {
    let Some(at) = whole(index) else { return UNUSUAL };
    match (of, into) {
        (Value::List(list), into) if list.get(at).is_some_and(|it| it.cost_of_copy() == 0) => {
            match (&list[at], into) {
                (Value::Text(item), Value::Text(into)) => into.clone_from(item),
                (item, into) => *into = item.clone(),
            }
        }
        (Value::Text(text), into)
            if let Some(&byte) = short_ascii(text).and_then(|it| it.get(at)) =>
        {
            *into = Value::Text(char::from(byte).into())
        }
        _ => return UNUSUAL,
    }
    index
}

/// Below, at or above zero, as one text is before, the same as or after another.
pub(crate) extern "C" fn order(a: &Value, b: &Value, _: f64) -> f64 {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) if a.len().min(b.len()) < TEXT_UNIT => {
            (a.bytes().cmp(b.bytes()) as i8).into()
        }
        _ => UNUSUAL,
    }
}

pub(crate) extern "C" fn set_item(list: &mut Value, index: f64, x: f64) -> f64 {
    let Value::List(list) = list else { return UNUSUAL };
    whole(index).and_then(|at| list.number_mut(at)).map_or(UNUSUAL, |old| std::mem::replace(old, x))
}

pub(crate) extern "C" fn append(list: &mut Value, _: f64, x: f64) -> f64 {
    match list {
        Value::List(list) if list.has_room(&Value::Number(x), 1, 0) => list.push(Value::Number(x)),
        _ => return UNUSUAL,
    }
    x
}
