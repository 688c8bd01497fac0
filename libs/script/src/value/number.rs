//! Numbers to text and back, the same in every locale.

use std::fmt;

/// A number as scripts show it: 14 significant digits at most, and no trailing zeros.
pub struct Shown(pub f64);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_to(f)
    }
}

impl Shown {
    pub fn write_to(&self, f: &mut impl fmt::Write) -> fmt::Result {
        let n = self.0;
        if n.abs() < 1e14 && n == (n as i64) as f64 {
            return f.write_str(itoa::Buffer::new().format(n as i64));
        }
        // The shortest digits of a number that was rounded to 14 are those 14, less their zeros.
        let rounded = format!("{n:.13e}").parse().ok().filter(|r: &f64| r.is_finite()).unwrap_or(n);
        if (1e-9..1e21).contains(&rounded.abs()) {
            write!(f, "{rounded}")
        } else {
            write!(f, "{rounded:e}")
        }
    }
}

/// A number that could be an index, as one.
#[inline(always)]
pub fn whole(n: f64) -> Option<usize> {
    // Adding this leaves a whole number in the low bits, with no conversion that has to saturate.
    let at = (n + (1u64 << 52) as f64).to_bits() as u32;
    (f64::from(at) == n).then_some(at as usize)
}

/// The number that `text` plainly is: `12`, `-0.5`, `.5`. Not `0451`, `1,000`, `+1` or `1e3`, which
/// are more often codes than numbers.
pub fn plain_decimal(text: &str) -> Option<f64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let all_digits = |part: &str| part.bytes().all(|b| b.is_ascii_digit());
    let padded = whole.len() > 1 && whole.starts_with('0');
    if padded || fraction.is_empty() || !all_digits(whole) || !all_digits(fraction) {
        return None;
    }
    written_decimal(text)
}

/// The number in a text that is known to be meant as one, so `0451`, ` +1 ` and `1e3` too.
pub fn written_decimal(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|n: &f64| n.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_show_fourteen_digits_at_most() {
        for (n, shown) in [
            (0.1 + 0.2, "0.3"),
            (10.0, "10"),
            (-0.0, "0"),
            (1.0 / 3.0, "0.33333333333333"),
            (-2.0 / 3.0, "-0.66666666666667"),
            (123456789012345678.0, "123456789012350000"),
            (0.000001234, "0.000001234"),
            (1.5e-12, "1.5e-12"),
            (1e21, "1e21"),
        ] {
            assert_eq!(Shown(n).to_string(), shown);
        }
    }

    #[test]
    fn only_plain_decimals_are_numbers() {
        for (text, n) in [("0", 0.0), ("-12.50", -12.5), (".5", 0.5), ("0.05", 0.05)] {
            assert_eq!(plain_decimal(text), Some(n));
        }
        for text in ["", "-", ".", "0451", "1,000", "+1", "1e3", "5.", " 1", "inf", "NaN", "1.2.3"]
        {
            assert_eq!(plain_decimal(text), None, "{text}");
        }
    }
}
