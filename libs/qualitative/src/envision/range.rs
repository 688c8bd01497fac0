//! What is known of a number: that it lies between two others.

use std::ops::{Add, Mul, Neg, Sub};

use crate::island::{EQUAL, Side};
use crate::term::{Binary, Unary};

/// Stands for any size. It is finite, so that dividing by it leaves a sign.
const VAST: f64 = 1e30;

/// Products stop growing here, well before they would overflow.
const CEILING: f64 = 1e150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub const ANY: Range = Range { low: -VAST, high: VAST };
    pub const ZERO: Range = Range::of(0.0);
    pub const ONE: Range = Range::of(1.0);
    const POSITIVE: Range = Range { low: 1.0 / VAST, high: VAST };

    pub const fn of(n: f64) -> Range {
        Range { low: n, high: n }
    }

    fn spanning<const N: usize>(numbers: [f64; N]) -> Range {
        if numbers.iter().any(|n| n.is_nan()) {
            return Range::ANY;
        }
        let numbers = numbers.map(|n| n.clamp(-CEILING, CEILING)).into_iter();
        Range {
            low: numbers.clone().fold(CEILING, f64::min),
            high: numbers.fold(-CEILING, f64::max),
        }
    }

    fn is_single(self) -> bool {
        self.low == self.high
    }

    /// The numbers that are on one side of some number in this.
    pub fn beside(self, side: Side) -> Range {
        let room = |n: f64| 2.0 * EQUAL * n.abs().max(1.0);
        match side {
            Side::Below => Range { low: -CEILING, high: self.high - room(self.high) },
            Side::At => self,
            Side::Above => Range { low: self.low + room(self.low), high: CEILING },
        }
    }

    /// What both allow. Two single numbers that are equal but for rounding agree.
    pub fn and(self, other: Range) -> Option<Range> {
        let both = Range { low: self.low.max(other.low), high: self.high.min(other.high) };
        let is_close = both.low - both.high <= EQUAL * both.low.abs().max(1.0);
        let agree = self.is_single() && other.is_single() && is_close;
        if both.low <= both.high { Some(both) } else { agree.then_some(self) }
    }

    /// Whether it could be on this side of zero.
    pub fn may_be(self, side: Side) -> bool {
        match side {
            Side::Below => self.low < 0.0,
            Side::At => self.low <= 0.0 && 0.0 <= self.high,
            Side::Above => self.high > 0.0,
        }
    }

    /// The side of zero that it is on, if that is certain.
    pub fn side(self) -> Option<Side> {
        let [low, high] = [self.low, self.high].map(|n| Side::of(n, 0.0));
        (low == high).then_some(low)
    }

    /// An operator's value, and its slope.
    pub fn unary(op: Unary, a: Range) -> (Range, Range) {
        let ends = Range::spanning([op.apply(a.low), op.apply(a.high)]);
        let wave = Range { low: -1.0, high: 1.0 };
        match op {
            Unary::Negate => (ends, -Range::ONE),
            Unary::Not => (ends, Range::ZERO),
            Unary::Abs if a.low < 0.0 && 0.0 < a.high => (Range { low: 0.0, ..ends }, wave),
            Unary::Abs => (ends, if a.low < 0.0 { -Range::ONE } else { Range::ONE }),
            Unary::Sqrt | Unary::Exp | Unary::Ln => (ends, Range::POSITIVE),
            Unary::Sin | Unary::Cos => (if a.is_single() { ends } else { wave }, wave),
        }
    }

    /// An operator's value, and its slopes along each of its sides.
    pub fn binary(op: Binary, a: Range, b: Range) -> (Range, [Range; 2]) {
        let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
        let ends = Range::spanning(corners.map(|(a, b)| op.apply(a, b)));
        let (either, are_single) = (Range { low: 0.0, high: 1.0 }, a.is_single() && b.is_single());
        match op {
            Binary::Add => (ends, [Range::ONE; 2]),
            Binary::Subtract => (ends, [Range::ONE, -Range::ONE]),
            Binary::Multiply => (ends, [b, a]),
            Binary::Divide if b.may_be(Side::At) => (a * Range::ANY, [Range::ANY; 2]),
            Binary::Divide => {
                let inverse = Range::spanning([1.0 / b.low, 1.0 / b.high]);
                (ends, [inverse, -ends * inverse])
            }
            Binary::Min | Binary::Max if a.and(b).is_some() => (ends, [either; 2]),
            Binary::Min | Binary::Max => {
                let is_first = (a.low < b.low) == (op == Binary::Min);
                (ends, [is_first, !is_first].map(|it| Range::of(f64::from(it))))
            }
            Binary::Pow if a.low >= 0.0 => (ends, [b * Range::POSITIVE, Range::ANY]),
            Binary::Pow => (if are_single { ends } else { Range::ANY }, [Range::ANY; 2]),
            Binary::Compare(_) if !are_single => (either, [Range::ZERO; 2]),
            Binary::And | Binary::Or | Binary::Compare(_) => (ends, [Range::ZERO; 2]),
        }
    }
}

impl Add for Range {
    type Output = Range;

    fn add(self, other: Range) -> Range {
        Range::spanning([self.low + other.low, self.high + other.high])
    }
}

impl Neg for Range {
    type Output = Range;

    fn neg(self) -> Range {
        Range { low: -self.high, high: -self.low }
    }
}

impl Sub for Range {
    type Output = Range;

    fn sub(self, other: Range) -> Range {
        Range::spanning([self.low - other.high, self.high - other.low])
    }
}

impl Mul for Range {
    type Output = Range;

    fn mul(self, b: Range) -> Range {
        Range::spanning([
            self.low * b.low,
            self.low * b.high,
            self.high * b.low,
            self.high * b.high,
        ])
    }
}
