//! Finds a condition that holds for some takes and for none of the others.

use dramaturg_engine::Value;
use dramaturg_inspection::literal;

/// Some takes, a bit for each.
pub(crate) type Takes = u64;

/// An expression, with its value in each take.
pub(crate) struct Column {
    pub name: String,
    pub values: Vec<Value>,
}

/// One comparison.
#[derive(Clone)]
pub(crate) struct Test {
    pub column: usize,
    pub text: String,
    holds: Takes,
}

/// Any of several alternatives, each of which needs all its tests.
pub(crate) type Guard = Vec<Vec<Test>>;

fn those(values: &[Value], is_so: impl Fn(&Value) -> bool) -> Takes {
    values.iter().enumerate().map(|(take, value)| Takes::from(is_so(value)) << take).sum()
}

/// The number with the fewest digits that is above `low` and not above `high`.
fn roundest(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    let shortened = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse::<f64>().ok());
    [0.0].into_iter().chain(shortened).find(|&n| low < n && n <= high).unwrap_or(high)
}

/// Every comparison that divides the takes, the likeliest first.
pub(crate) fn tests(columns: &[Column]) -> Vec<Test> {
    let mut tests = Vec::new();
    for (column, Column { name, values }) in columns.iter().enumerate() {
        let all = those(values, |_| true);
        let mut add = |text, holds| {
            tests.extend((holds != 0 && holds != all).then_some(Test { column, text, holds }))
        };
        let number = |value: &Value| if let Value::Number(n) = value { Some(*n) } else { None };
        if let Some(mut sorted) = values.iter().map(number).collect::<Option<Vec<f64>>>() {
            sorted.sort_by(f64::total_cmp);
            sorted.dedup();
            for bound in sorted.windows(2).map(|pair| roundest(pair[0], pair[1])) {
                let above = those(values, |value| number(value) >= Some(bound));
                add(format!("{name} ge {bound}"), above);
                add(format!("{name} lt {bound}"), all & !above);
            }
        }
        if values.iter().all(|value| matches!(value, Value::Bool(_))) {
            let set = those(values, |value| *value == Value::Bool(true));
            add(name.clone(), set);
            add(format!("not {name}"), all & !set);
            continue;
        }
        // Text equals a number that it reads as, and can be compared with nothing else.
        let is_exact = |value: &Value| match value {
            Value::Text(text) => !text.contains(char::is_control),
            other => number(other).is_some_and(|n| n.fract() == 0.0 && n.abs() < 1e14),
        };
        if values.iter().all(is_exact) {
            let equal = |a: &Value, b: &Value| match (a, b) {
                (Value::Text(_), Value::Text(_)) => a == b,
                _ => a.to_number() == b.to_number(),
            };
            let firsts = (0..values.len()).filter(|&at| !values[..at].contains(&values[at]));
            for (word, flip) in [("eq", 0), ("ne", all)] {
                for value in firsts.clone().map(|at| &values[at]) {
                    let same = those(values, |other| equal(other, value));
                    add(format!("{name} {word} {}", literal(value)), same ^ flip);
                }
            }
        }
    }
    tests
}

/// The tests that do it alone.
pub(crate) fn sufficient(tests: &[Test], yes: Takes, no: Takes) -> impl Iterator<Item = &Test> {
    tests.iter().filter(move |test| test.holds & (yes | no) == yes)
}

/// Covers `yes` an alternative at a time. Fails with one of `yes` and one of `no` that no test tells
/// apart.
pub(crate) fn guard(tests: &[Test], mut yes: Takes, no: Takes) -> Result<Guard, (u32, u32)> {
    let mut guard = Guard::new();
    while yes != 0 {
        let seed = yes.trailing_zeros();
        let (mut covered, mut intruders, mut needed) = (yes, no, Vec::new());
        while intruders != 0 {
            let helps = |it: &&Test| it.holds >> seed & 1 == 1 && intruders & !it.holds != 0;
            // Keep all that can be kept, and then shut out all that can be. The first best wins.
            let cost = |it: &&Test| {
                ((covered & !it.holds).count_ones(), (intruders & it.holds).count_ones())
            };
            let best = tests.iter().filter(helps).min_by_key(cost);
            let best = best.ok_or((seed, intruders.trailing_zeros()))?;
            (covered, intruders) = (covered & best.holds, intruders & best.holds);
            needed.push(best.clone());
        }
        guard.push(needed);
        yes &= !covered;
    }
    Ok(guard)
}
