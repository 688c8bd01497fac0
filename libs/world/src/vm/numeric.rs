//! Functions of numbers, which give the same bits on every machine. A result that is not finite is
//! how each says that it has none.

use dramaturg_script::program::{Binary, ClockPart, Op, Unary};
use dramaturg_script::value::Shown;

use super::{Machine, Registers};
use crate::{Fault, FaultCode};

#[inline]
pub(super) fn unary(f: Unary, x: f64) -> f64 {
    match f {
        Unary::Abs => x.abs(),
        Unary::Sign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Unary::Floor => x.floor(),
        Unary::Ceil => x.ceil(),
        Unary::Round => x.round(),
        Unary::Sqrt => x.sqrt(),
        Unary::Exp => libm::exp(x),
        Unary::Ln => libm::log(x),
        Unary::Sin => sine(x, 0),
        Unary::Cos => sine(x, 1),
        Unary::Tan => sine(x, 0) / sine(x, 1),
        Unary::Asin => libm::asin(x).to_degrees(),
        Unary::Acos => libm::acos(x).to_degrees(),
    }
}

/// The sine of an angle and some more quarter turns. Quarter turns are taken out in degrees, where
/// that is exact, so the sine of 180 is 0.
fn sine(degrees: f64, more: i32) -> f64 {
    let degrees = if degrees.abs() > 360.0 { degrees % 360.0 } else { degrees };
    let quarters = (degrees / 90.0).round();
    let rest = (degrees - quarters * 90.0).to_radians();
    match (quarters as i32 + more) & 3 {
        0 => libm::sin(rest),
        1 => libm::cos(rest),
        2 => -libm::sin(rest),
        _ => -libm::cos(rest),
    }
}

#[inline]
pub(super) fn binary(f: Binary, a: f64, b: f64) -> f64 {
    match f {
        Binary::Modulo => modulo(a, b),
        Binary::Min => {
            if b < a {
                b
            } else {
                a
            }
        }
        Binary::Max => {
            if b > a {
                b
            } else {
                a
            }
        }
        // Adding zero makes minus zero a zero. No result may depend on which it was: a snapshot
        // does not keep the difference.
        Binary::Pow => libm::pow(a + 0.0, b),
        Binary::Atan2 => libm::atan2(a + 0.0, b + 0.0).to_degrees(),
        Binary::RoundTo => round_to(a, b),
        Binary::NotReaching => {
            if a == b {
                b.next_down()
            } else {
                a
            }
        }
        Binary::BitAnd => bitwise(a, b, |a, b| Some(a & b)),
        Binary::BitOr => bitwise(a, b, |a, b| Some(a | b)),
        Binary::BitXor => bitwise(a, b, |a, b| Some(a ^ b)),
        Binary::ShiftLeft => {
            bitwise(a, b, |a, b| a.checked_mul(1 << (0..63).contains(&b).then_some(b)?))
        }
        Binary::ShiftRight => bitwise(a, b, |a, b| Some(a >> (0..64).contains(&b).then_some(b)?)),
    }
}

/// Takes the sign of the divisor.
#[inline]
fn modulo(a: f64, b: f64) -> f64 {
    let (whole_a, whole_b) = (a as i64, b as i64);
    let are_whole = whole_a as f64 == a && whole_b as f64 == b && a.abs() < 9e15 && b.abs() < 9e15;
    let rest = if are_whole && whole_b != 0 { (whole_a % whole_b) as f64 } else { a % b };
    match rest != 0.0 && (rest < 0.0) != (b < 0.0) {
        true if rest + b == b => 0.0,
        true => rest + b,
        false => rest,
    }
}

pub(super) fn round_to(x: f64, places: f64) -> f64 {
    let scale = libm::pow(10.0, places.round().abs());
    let rounded =
        if places < 0.0 { (x / scale).round() * scale } else { (x * scale).round() / scale };
    if rounded.is_finite() { rounded } else { x }
}

fn bitwise(a: f64, b: f64, f: impl Fn(i64, i64) -> Option<i64>) -> f64 {
    let whole = |n: f64| (n.fract() == 0.0 && n.abs() <= (1u64 << 53) as f64).then_some(n as i64);
    whole(a).zip(whole(b)).and_then(|(a, b)| f(a, b)).map_or(f64::NAN, |n| n as f64)
}

pub(super) fn division_by_zero() -> Fault {
    Fault::new(FaultCode::Arithmetic, "division by zero")
}

pub(super) fn not_finite() -> Fault {
    Fault::new(FaultCode::Arithmetic, "the result is not a finite number")
}

/// Why an instruction had no finite result.
#[cold]
pub(super) fn explain(op: &Op, n: &Registers) -> Fault {
    use Binary::{BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight};
    let message = match *op {
        Op::Divide { b, .. } | Op::Binary { f: Binary::Modulo, b, .. }
            if n[usize::from(b)] == 0.0 =>
        {
            return division_by_zero();
        }
        Op::DivideK { k: 0.0, .. } => return division_by_zero(),
        Op::Unary { f: Unary::Sqrt, a, .. } => {
            format!("{} has no square root", Shown(n[usize::from(a)]))
        }
        Op::Binary { f: BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight, .. } => {
            "bitwise operators take whole numbers of up to 53 bits".into()
        }
        _ => return not_finite(),
    };
    Fault::new(FaultCode::Arithmetic, message)
}

impl Machine<'_> {
    pub(super) fn clock(&mut self, part: ClockPart) -> f64 {
        let clock = self.scene.clock;
        self.vm.out.read_clock |= matches!(part, ClockPart::Tick | ClockPart::Seconds);
        match part {
            ClockPart::Tick => clock.elapsed as f64,
            ClockPart::Seconds => clock.elapsed as f64 / clock.rate,
            ClockPart::Year => clock.now.year.into(),
            ClockPart::Month => clock.now.month.into(),
            ClockPart::Day => clock.now.day.into(),
            ClockPart::Weekday => clock.now.weekday.into(),
            ClockPart::Hour => clock.now.hour.into(),
            ClockPart::Minute => clock.now.minute.into(),
        }
    }

    pub(super) fn random(&mut self) -> f64 {
        let (clock, stream) = (self.scene.clock, self.agent().stream);
        self.vm.out.read_clock = true;
        let tally = self.tally();
        tally.draws += 1;
        super::random::unit([clock.seed, clock.restarts, stream, clock.elapsed, tally.draws])
    }
}
