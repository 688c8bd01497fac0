//! The instructions on numbers that a processor does to the same bits as the interpreter.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use dramaturg_script::program::{Binary, Comparison, N, Op, Unary};

use crate::translate::Writer;

/// Adding less than this to a finite number, rounded, never makes it infinite.
const NEGLIGIBLE: f64 = 1e290;

/// Below this, the quotient of two whole numbers is never rounded up to a whole one.
const EXACT: f64 = (1u64 << 51) as f64;

pub(crate) fn is_arithmetic(op: &Op) -> bool {
    matches!(
        op,
        Op::Constant { .. }
            | Op::Copy { .. }
            | Op::Add { .. }
            | Op::Subtract { .. }
            | Op::Multiply { .. }
            | Op::Divide { .. }
            | Op::AddK { .. }
            | Op::MultiplyK { .. }
            | Op::DivideK { .. }
            | Op::Compare { .. }
            | Op::Unary { f: Unary::Abs | Unary::Floor | Unary::Ceil | Unary::Sqrt, .. }
            | Op::Binary { f: Binary::Min | Binary::Max | Binary::Modulo, .. }
    )
}

impl Writer<'_> {
    /// Numbers are always finite, so the quickest form of each test will do.
    pub fn compare(&mut self, test: Comparison, a: N, b: Value) -> Value {
        let a = self.read(a);
        self.compare_values(test, a, b)
    }

    pub fn compare_values(&mut self, test: Comparison, a: Value, b: Value) -> Value {
        let code = match test {
            Comparison::LT => FloatCC::LessThan,
            Comparison::LE => FloatCC::LessThanOrEqual,
            Comparison::GT => FloatCC::GreaterThan,
            Comparison::GE => FloatCC::GreaterThanOrEqual,
            Comparison::EQ => FloatCC::Equal,
            _ => FloatCC::NotEqual,
        };
        self.out.ins().fcmp(code, a, b)
    }

    pub fn arithmetic(&mut self, op: &Op, pc: usize) {
        macro_rules! with {
            ($instruction:ident, $a:expr, $b:expr) => {{
                let (a, b) = (self.read($a), $b);
                self.out.ins().$instruction(a, b)
            }};
        }
        let (d, result, is_finite) = match *op {
            Op::Constant { d, k } => (d, self.number(k), true),
            Op::Copy { d, a } => (d, self.read(a), true),
            Op::Add { d, a, b } => (d, with!(fadd, a, self.read(b)), false),
            Op::Subtract { d, a, b } => (d, with!(fsub, a, self.read(b)), false),
            Op::Multiply { d, a, b } => (d, with!(fmul, a, self.read(b)), false),
            Op::Divide { d, a, b } => (d, with!(fdiv, a, self.read(b)), false),
            Op::AddK { d, a, k } => (d, with!(fadd, a, self.number(k)), k.abs() < NEGLIGIBLE),
            Op::MultiplyK { d, a, k } => (d, with!(fmul, a, self.number(k)), k.abs() <= 1.0),
            Op::DivideK { d, a, k } => (d, with!(fdiv, a, self.number(k)), k.abs() >= 1.0),
            Op::Compare { test, d, a, b } => {
                let b = self.read(b);
                let (holds, yes, no) =
                    (self.compare(test, a, b), self.number(1.0), self.number(0.0));
                (d, self.out.ins().select(holds, yes, no), true)
            }
            Op::Unary { f, d, a } => {
                let a = self.read(a);
                let result = match f {
                    Unary::Abs => self.out.ins().fabs(a),
                    Unary::Floor => self.out.ins().floor(a),
                    Unary::Ceil => self.out.ins().ceil(a),
                    _ => self.out.ins().sqrt(a),
                };
                (d, result, f != Unary::Sqrt)
            }
            Op::Binary { f: Binary::Modulo, d, a, b } => {
                return self.or_else_host(pc, |writer, unusual| writer.modulo(d, [a, b], unusual));
            }
            Op::Binary { f, d, a, b } => {
                let (first, second) = (self.read(a), self.read(b));
                let test = if f == Binary::Min { Comparison::LT } else { Comparison::GT };
                let is_beyond = self.compare(test, b, first);
                (d, self.out.ins().select(is_beyond, second, first), true)
            }
            _ => unreachable!("{op:?} is not arithmetic"),
        };
        if !is_finite {
            let is_finite = self.is_finite(result);
            self.exit_unless(is_finite, pc);
        }
        self.write(d, result);
    }

    pub fn is_finite(&mut self, x: Value) -> Value {
        // Only a finite number less itself is a number.
        let nothing = self.out.ins().fsub(x, x);
        self.out.ins().fcmp(FloatCC::Ordered, nothing, nothing)
    }

    fn number(&mut self, k: f64) -> Value {
        self.out.ins().f64const(k)
    }

    /// Of whole numbers of a usual size, and a divisor above zero. The host does the others.
    fn modulo(&mut self, d: N, operands: [N; 2], unusual: Block) {
        let [a, b] = operands.map(|register| self.read(register));
        let size = self.out.ins().fabs(a);
        let (sum, exact, zero) =
            (self.out.ins().fadd(size, b), self.number(EXACT), self.number(0.0));
        let [whole_a, whole_b] = [a, b].map(|n| self.out.ins().floor(n));
        for (lesser, greater) in [(a, whole_a), (b, whole_b), (sum, exact)] {
            let holds = self.compare_values(Comparison::LE, lesser, greater);
            self.go_on_if(holds, unusual);
        }
        let is_positive = self.compare_values(Comparison::GT, b, zero);
        self.go_on_if(is_positive, unusual);

        let quotient = self.out.ins().fdiv(a, b);
        let times = self.out.ins().floor(quotient);
        let taken = self.out.ins().fmul(times, b);
        let rest = self.out.ins().fsub(a, taken);
        self.write(d, rest);
    }
}
