//! Expressions over an instance's quantities, in a form that can be differentiated.
//!
//! All values are numbers: a bool is 0 or 1, and a text is its hash, which is only ever compared.

use dramaturg_script::Value;
use dramaturg_script::program::Comparison;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Number(f64),
    /// A quantity, by its place in the rule's list of those that it uses.
    Slot(u32),
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<[Term; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unary {
    Negate,
    Not,
    Abs,
    Sqrt,
    Exp,
    Ln,
    Sin,
    Cos,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Pow,
    And,
    Or,
    Compare(Comparison),
}

/// One instance's quantities.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub values: &'a [f64],
    /// Each slot's place in `values`.
    pub cells: &'a [u32],
}

pub(crate) fn number_for(value: &Value) -> f64 {
    match value {
        Value::Number(n) => *n,
        Value::Bool(b) => f64::from(*b),
        Value::Text(text) => number_for_text(text),
        _ => f64::NAN,
    }
}

pub(crate) fn number_for_text(text: &str) -> f64 {
    (xxh3_64(text.as_bytes()) >> (u64::BITS - f64::MANTISSA_DIGITS)) as f64
}

impl Unary {
    /// Each that is written as a system call.
    pub const CALLS: [(&str, Unary); 6] = [
        ("abs", Unary::Abs),
        ("sqrt", Unary::Sqrt),
        ("exp", Unary::Exp),
        ("ln", Unary::Ln),
        ("sin", Unary::Sin),
        ("cos", Unary::Cos),
    ];

    pub fn of(self, a: Term) -> Term {
        Term::Unary(self, Box::new(a))
    }

    pub fn apply(self, a: f64) -> f64 {
        match self {
            Unary::Negate => -a,
            Unary::Not => f64::from(a == 0.0),
            Unary::Abs => a.abs(),
            // A step looks a little past a limit point before it knows where that is.
            Unary::Sqrt if a < 0.0 => 0.0,
            Unary::Sqrt => a.sqrt(),
            Unary::Exp => libm::exp(a),
            Unary::Ln => libm::log(a),
            Unary::Sin => libm::sin(a.to_radians()),
            Unary::Cos => libm::cos(a.to_radians()),
        }
    }

    fn slope(self, a: f64) -> f64 {
        match self {
            Unary::Negate => -1.0,
            Unary::Not => 0.0,
            Unary::Abs => a.signum(),
            Unary::Sqrt => 0.5 / a.max(f64::EPSILON).sqrt(),
            Unary::Exp => libm::exp(a),
            Unary::Ln => 1.0 / a,
            Unary::Sin => Unary::Cos.apply(a).to_radians(),
            Unary::Cos => -Unary::Sin.apply(a).to_radians(),
        }
    }
}

impl Binary {
    pub const CALLS: [(&str, Binary); 3] =
        [("min", Binary::Min), ("max", Binary::Max), ("pow", Binary::Pow)];

    pub fn of(self, a: Term, b: Term) -> Term {
        Term::Binary(self, Box::new([a, b]))
    }

    #[inline]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => a / b,
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            Binary::Pow => libm::pow(a, b),
            Binary::And => f64::from(a != 0.0 && b != 0.0),
            Binary::Or => f64::from(a != 0.0 || b != 0.0),
            Binary::Compare(comparison) => f64::from(comparison.holds(a, b)),
        }
    }

    fn slopes(self, a: f64, b: f64) -> [f64; 2] {
        match self {
            Binary::Add => [1.0, 1.0],
            Binary::Subtract => [1.0, -1.0],
            Binary::Multiply => [b, a],
            Binary::Divide => [1.0 / b, -a / (b * b)],
            Binary::Min => [f64::from(a <= b), f64::from(a > b)],
            Binary::Max => [f64::from(a >= b), f64::from(a < b)],
            Binary::Pow if a > 0.0 => [b * libm::pow(a, b - 1.0), libm::pow(a, b) * libm::log(a)],
            Binary::Pow if a == 0.0 => [b * libm::pow(f64::EPSILON, b - 1.0), 0.0],
            Binary::Pow => [b * libm::pow(a, b - 1.0), 0.0],
            Binary::And | Binary::Or | Binary::Compare(_) => [0.0, 0.0],
        }
    }
}

impl Term {
    /// Most terms are leaves, so those cost no call.
    #[inline(always)]
    pub fn value(&self, frame: &Frame) -> f64 {
        match self {
            Term::Slot(slot) => frame.values[frame.cells[*slot as usize] as usize],
            Term::Number(n) => *n,
            _ => self.worked_out(frame),
        }
    }

    fn worked_out(&self, frame: &Frame) -> f64 {
        match self {
            Term::Binary(op, sides) => op.apply(sides[0].value(frame), sides[1].value(frame)),
            Term::Unary(op, a) => op.apply(a.value(frame)),
            leaf => leaf.value(frame),
        }
    }

    /// Gives each cell that it reads, with how fast `scale` times the term changes with that cell.
    pub fn slopes(&self, frame: &Frame, scale: f64, each: &mut impl FnMut(u32, f64)) {
        match self {
            _ if scale == 0.0 => {}
            Term::Number(_) => {}
            Term::Slot(slot) => each(frame.cells[*slot as usize], scale),
            Term::Unary(op, a) => a.slopes(frame, scale * op.slope(a.value(frame)), each),
            Term::Binary(op, sides) => {
                let slopes = op.slopes(sides[0].value(frame), sides[1].value(frame));
                sides[0].slopes(frame, scale * slopes[0], each);
                sides[1].slopes(frame, scale * slopes[1], each);
            }
        }
    }

    pub fn for_each_slot(&self, each: &mut impl FnMut(u32)) {
        match self {
            Term::Number(_) => {}
            Term::Slot(slot) => each(*slot),
            Term::Unary(_, a) => a.for_each_slot(each),
            Term::Binary(_, sides) => sides.iter().for_each(|side| side.for_each_slot(each)),
        }
    }

    /// The same with another term for each slot.
    pub fn with_slots(&self, term_for: &impl Fn(u32) -> Term) -> Term {
        match self {
            Term::Number(n) => Term::Number(*n),
            Term::Slot(slot) => term_for(*slot),
            Term::Unary(op, a) => op.of(a.with_slots(term_for)),
            Term::Binary(op, sides) => {
                op.of(sides[0].with_slots(term_for), sides[1].with_slots(term_for))
            }
        }
    }

    /// Whether it fades to zero as `a` comes to equal `b`, as far as its form shows.
    pub fn fades_with(&self, a: &Term, b: &Term) -> bool {
        let fades = |term: &Term| term.fades_with(a, b);
        let is_difference = |x: &Term, y: &Term| (x, y) == (a, b) || (x, y) == (b, a);
        match self {
            Term::Unary(Unary::Negate | Unary::Abs, x) => fades(x),
            Term::Binary(Binary::Subtract, xy) if is_difference(&xy[0], &xy[1]) => true,
            Term::Binary(Binary::Add | Binary::Subtract, sides) => sides.iter().all(fades),
            Term::Binary(Binary::Multiply, sides) => sides.iter().any(fades),
            Term::Binary(Binary::Divide, sides) => fades(&sides[0]) && !fades(&sides[1]),
            _ => is_difference(self, &Term::Number(0.0)),
        }
    }
}
