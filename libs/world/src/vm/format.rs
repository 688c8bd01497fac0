//! `%format`.

use dramaturg_script::Value;
use dramaturg_script::limits::MAX_TEXT_BYTES;

use super::{numeric, operators};
use crate::{Fault, FaultCode};

/// The most that a field can be padded to, or have after its point.
const WIDEST: usize = 999;

pub(super) fn format<'v>(
    pattern: &str,
    mut values: impl Iterator<Item = &'v Value>,
) -> Result<String, Fault> {
    let wrong = |message: String| Fault::new(FaultCode::Arguments, message);
    let mut out = String::new();
    let mut rest = pattern;
    while let Some((before, after)) = rest.split_once('%') {
        out += before;
        let options = after.len()
            - after.trim_start_matches(|c: char| c.is_ascii_digit() || "-+.".contains(c)).len();
        let (options, after) = after.split_at(options);
        let kind = after.chars().next().unwrap_or(' ');
        rest = after.get(kind.len_utf8()..).unwrap_or("");
        if kind == '%' {
            out.push('%');
            continue;
        }
        let sizes = options.trim_start_matches(['-', '+', '0']);
        let flags = &options[..options.len() - sizes.len()];
        let (width, places) =
            sizes.split_once('.').map_or((sizes, None), |(width, places)| (width, Some(places)));
        let size = |digits: &str| {
            if digits.is_empty() {
                Some(0)
            } else {
                digits.parse().ok().filter(|&n: &usize| n <= WIDEST)
            }
        };
        let (Some(width), Some(places), true) = (
            size(width),
            places.map_or(Some(6), |places| size(places).filter(|_| kind == 'f')),
            "dfxXs".contains(kind),
        ) else {
            return Err(wrong(format!(
                "%format knows %d, %f, %x, %s and %%, but not %{options}{kind}"
            )));
        };
        let value =
            values.next().ok_or_else(|| wrong("%format has more fields than values".into()))?;
        let (sign, digits) = field(kind, places, value)?;
        let sign = if sign.is_empty() && kind != 's' && flags.contains('+') { "+" } else { sign };
        let gap = width.saturating_sub(sign.len() + digits.chars().count());
        out += &match (flags.contains('-'), flags.contains('0')) {
            (true, _) => format!("{sign}{digits}{:gap$}", ""),
            (_, true) => format!("{sign}{:0<gap$}{digits}", ""),
            _ => format!("{:gap$}{sign}{digits}", ""),
        };
        if out.len() > MAX_TEXT_BYTES {
            return Err(operators::text_too_long());
        }
    }
    match values.next() {
        Some(_) => Err(wrong("%format has more values than fields".into())),
        None => Ok(out + rest),
    }
}

/// A value's sign and the rest of it. `%d` and `%x` drop a fraction, and `%f` rounds it.
fn field(kind: char, places: usize, value: &Value) -> Result<(&'static str, String), Fault> {
    if kind == 's' {
        return Ok(("", operators::shown(value)?));
    }
    let n = operators::number(value)?;
    let n = if kind == 'f' { numeric::round_to(n, places as f64) } else { n.trunc() };
    let digits = match kind {
        'f' => format!("{:.places$}", n.abs()),
        'x' => format!("{:x}", n.abs() as u64),
        'X' => format!("{:X}", n.abs() as u64),
        _ => format!("{:.0}", n.abs()),
    };
    Ok((if n < 0.0 { "-" } else { "" }, digits))
}
