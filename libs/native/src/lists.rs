//! What machine code calls to work on a list of numbers. Each does just what the interpreter would,
//! or else changes nothing and gives what is not a number.

use dramaturg_script::Value;

pub(crate) type Helper = extern "C" fn(&mut Value, f64, f64) -> f64;

const UNUSUAL: f64 = f64::NAN;

fn whole(n: f64) -> Option<usize> {
    // Adding this leaves a whole number in the low bits, with no conversion that has to saturate.
    let at = (n + (1u64 << 52) as f64).to_bits() as u32;
    (f64::from(at) == n).then_some(at as usize)
}

pub(crate) extern "C" fn length(list: &mut Value, _: f64, _: f64) -> f64 {
    match list {
        Value::List(list) => f64::from(list.len() as u32),
        // A longer text would cost more of the budget.
        Value::Text(text) if text.len() < 16 && text.is_ascii() => f64::from(text.len() as u32),
        _ => UNUSUAL,
    }
}

pub(crate) extern "C" fn item(list: &mut Value, index: f64, _: f64) -> f64 {
    let Value::List(list) = list else { return UNUSUAL };
    if let Some(&Value::Number(x)) = whole(index).and_then(|at| list.get(at)) { x } else { UNUSUAL }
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
