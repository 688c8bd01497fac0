//! The instruction set.
//!
//! A frame has two files of registers. Numbers, bools (0 and 1) and vectors (three in a row) are in
//! the numeric one, and are never boxed. Texts, lists and values of unknown type are in the other.
//! An instruction that raises an exception has changed nothing.

use super::{AgentId, CodeId, FieldId, Slot};
use crate::value::Type;

/// A numeric register.
pub type N = u16;
/// A value register.
pub type V = u16;

/// Where an instruction finds a value, which it reads without copying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Register(V),
    /// A column of the agent's own.
    Own(u16),
    Constant(u16),
}

/// `d` is where the result goes. `to` is an instruction; going back to one costs a unit of budget.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    // The first group touches only numbers, and so can run on a whole column of agents at once.
    Constant {
        d: N,
        k: f64,
    },
    Copy {
        d: N,
        a: N,
    },
    /// Reads a column as this agent sees it.
    Own {
        d: N,
        column: u16,
    },
    /// Reads a column's pending value.
    Pending {
        d: N,
        column: u16,
    },
    /// Writes a column as ASL does: both as this agent sees it, and its pending value.
    Store {
        column: u16,
        a: N,
    },
    /// Writes a column as a `<result>` does: its pending value alone.
    Defer {
        column: u16,
        a: N,
    },
    /// Reads a declared agent's number, bool or vector; by its name, if it has been destroyed.
    Other {
        d: N,
        agent: AgentId,
        slot: Slot,
        field: FieldId,
    },
    Add {
        d: N,
        a: N,
        b: N,
    },
    Subtract {
        d: N,
        a: N,
        b: N,
    },
    Multiply {
        d: N,
        a: N,
        b: N,
    },
    Divide {
        d: N,
        a: N,
        b: N,
    },
    AddK {
        d: N,
        a: N,
        k: f64,
    },
    MultiplyK {
        d: N,
        a: N,
        k: f64,
    },
    DivideK {
        d: N,
        a: N,
        k: f64,
    },
    Unary {
        f: Unary,
        d: N,
        a: N,
    },
    Binary {
        f: Binary,
        d: N,
        a: N,
        b: N,
    },
    Compare {
        test: Comparison,
        d: N,
        a: N,
        b: N,
    },
    Clock {
        d: N,
        part: ClockPart,
    },
    Jump {
        to: u32,
    },
    Branch {
        test: Comparison,
        a: N,
        b: N,
        to: u32,
    },
    BranchK {
        test: Comparison,
        a: N,
        k: f64,
        to: u32,
    },
    /// Ends a case or its guards: an exception or a wait goes on from here, with a fresh budget.
    NextCase,
    End,

    /// A number in [0, 1), from the agent's own stream.
    Random {
        d: N,
    },
    /// Makes a value of a number, bool or vector.
    Box {
        d: V,
        a: N,
        ty: Type,
    },
    /// Converts a value to a number, bool or vector.
    Unbox {
        d: N,
        a: Source,
        ty: Type,
    },
    /// Copies a value, converted to `ty`.
    Move {
        d: V,
        a: Source,
        ty: Type,
    },
    /// The name of this agent, of its sender or of its state; the date or the time.
    Word {
        d: V,
        word: ContextWord,
    },
    /// Arithmetic on values of any type.
    Operate {
        f: Arithmetic,
        d: V,
        a: Source,
        b: Source,
    },
    CompareValues {
        test: Comparison,
        d: N,
        a: Source,
        b: Source,
    },
    Index {
        d: V,
        list: Source,
        index: N,
    },
    /// Makes a list of the code's `arguments[items]`.
    List {
        d: V,
        items: u16,
    },
    /// Fills in the code's `texts[text]`.
    Format {
        d: V,
        text: u16,
    },
    /// Fills in the code's `texts[text]` to make a name, through a cache.
    Name {
        d: V,
        text: u16,
        cache: u32,
    },
    /// What a name stands for: the value of this agent's variable, or else an agent's name.
    Lookup {
        d: V,
        name: Source,
    },
    /// A part of a vector, or a variable of the agent that `of` names.
    Field {
        d: V,
        of: Source,
        name: Source,
    },
    /// A variable of the agent that `of` names, whose type is `ty` in every agent that has it.
    FieldNumbers {
        d: N,
        of: Source,
        field: FieldId,
        ty: Type,
    },
    /// A vector, or the location of the agent that `of` names.
    Place {
        d: N,
        of: Source,
    },
    /// Makes the assignment in the code's `changes[change]`.
    Change {
        change: u16,
    },
    Builtin {
        f: Builtin,
        d: V,
        arguments: u16,
    },
    Extension {
        extension: u8,
        call: u8,
        d: V,
        arguments: u16,
    },
    /// The callee's registers start at `numbers` and `values`: there it finds its arguments and
    /// leaves its result.
    Call {
        code: CodeId,
        numbers: N,
        values: V,
        wants_value: bool,
    },
    Return {
        has_value: bool,
    },
    /// Does the code's `effects[effect]`.
    Effect {
        effect: u16,
    },
    /// Notes that the program's `cases[case]` has been reached.
    Reach {
        case: u32,
    },
    /// Sets the rest of the case aside, as the code's `waits[wait]` says.
    Wait {
        wait: u16,
    },
}

/// Which of less, equal and greater satisfy a test, as three bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison(u8);

impl Comparison {
    pub const LT: Self = Self(0b001);
    pub const EQ: Self = Self(0b010);
    pub const GT: Self = Self(0b100);
    pub const LE: Self = Self(0b011);
    pub const GE: Self = Self(0b110);
    pub const NE: Self = Self(0b101);

    /// Numbers are always finite, so exactly one of the three is so.
    #[inline]
    pub fn holds(self, a: f64, b: f64) -> bool {
        self.0 >> (u8::from(a >= b) + u8::from(a > b)) & 1 != 0
    }

    pub fn accepts(self, ordering: std::cmp::Ordering) -> bool {
        self.0 >> (ordering as i8 + 1) & 1 != 0
    }

    pub fn is_equality(self) -> bool {
        self == Self::EQ || self == Self::NE
    }

    pub(crate) fn negated(self) -> Self {
        Self(self.0 ^ 0b111)
    }

    /// The same test with its sides exchanged.
    pub(crate) fn mirrored(self) -> Self {
        if self.is_equality() { self } else { Self(self.0 ^ 0b101) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

impl Arithmetic {
    /// What is wrong with using it on these two types.
    pub fn refusal(self, a: Type, b: Type) -> String {
        match self {
            Arithmetic::Add => format!("cannot add {b} to {a}"),
            Arithmetic::Subtract => format!("cannot subtract {b} from {a}"),
            Arithmetic::Multiply => format!("cannot multiply {a} by {b}"),
            Arithmetic::Divide | Arithmetic::Modulo => format!("cannot divide {a} by {b}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Abs,
    Sign,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Exp,
    Ln,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Modulo,
    Min,
    Max,
    Pow,
    Atan2,
    /// Rounds to a number of decimal places.
    RoundTo,
    /// `a`, or the greatest number below `b` if rounding has brought `a` up to it.
    NotReaching,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockPart {
    Tick,
    Seconds,
    Year,
    Month,
    Day,
    Weekday,
    Hour,
    Minute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContextWord {
    Me,
    Sender,
    State,
    Date,
    Time,
}

/// The system calls that work on values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Min,
    Max,
    Length,
    Forward,
    Facing,
    Text,
    Number,
    Type,
    Format,
    Json,
    Upper,
    Lower,
    Trim,
    Replace,
    Split,
    Join,
    Slice,
    Contains,
    Find,
    Append,
    Remove,
    Sort,
    Reverse,
    Near,
    Members,
    Exists,
    Online,
    TimeLeft,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instruction_is_sixteen_bytes() {
        assert_eq!(size_of::<Op>(), 16);
    }
}
