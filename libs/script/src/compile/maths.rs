//! The system calls that become plain numeric instructions.

use super::body::{Body, Operand};
use super::calls::Bound;
use super::operators::part;
use crate::program::Arithmetic::{Add, Divide, Multiply, Subtract};
use crate::program::{Binary, Builtin, Comparison, Op, Unary};
use crate::value::Type;
use crate::vocabulary::Form;

impl Body<'_, '_> {
    pub fn maths(&mut self, form: Form, bound: &Bound) -> Operand {
        if form == Form::Distance {
            let (a, b) = (self.point(bound, "a"), self.point(bound, "b"));
            let between = self.arithmetic(Subtract, a, b);
            return self.length(between);
        }
        let args = self.all_arguments(bound);
        if args.iter().any(|arg| arg.is_broken()) {
            return Operand::BROKEN;
        }
        match (form, &args[..]) {
            (Form::Unary(f), &[x]) => self.unary(f, x),
            (Form::Binary(f), &[a, b]) => self.binary(f, a, b),
            (Form::Round, &[x]) => self.unary(Unary::Round, x),
            (Form::Round, &[x, places]) => self.binary(Binary::RoundTo, x, places),
            (Form::Extreme(_, f), &[list]) if list.ty.width() == 0 => {
                self.builtin(f, &[list], Type::Number)
            }
            (Form::Extreme(f, _), &[first, ref more @ ..]) => {
                let first = self.convert(first, Type::Number, self.span);
                more.iter().fold(first, |best, &next| self.binary(f, best, next))
            }
            (Form::Clamp, &[x, low, high]) => {
                let raised = self.binary(Binary::Max, x, low);
                self.binary(Binary::Min, raised, high)
            }
            (Form::Lerp, &[a, b, t]) => self.lerp(a, b, t),
            (Form::Random, []) => self.result(Type::Number, |d| Op::Random { d }),
            (Form::Random, &[low, high]) => {
                let t = self.result(Type::Number, |d| Op::Random { d });
                let drawn = self.lerp(low, high, t);
                let drawn = self.binary(Binary::NotReaching, drawn, high);
                // If the two are equal there is nothing below `high` to give.
                let least = self.binary(Binary::Min, low, high);
                self.binary(Binary::Max, drawn, least)
            }
            (Form::Random, _) => {
                self.error(self.span, "%random takes both low and high, or neither")
            }
            (Form::Vec, parts) => {
                let d = self.new_numbers(3);
                (d..).zip(parts).for_each(|(d, &part)| self.copy(part, Type::Number, d));
                Operand::numbers(Type::Vector, d)
            }
            (Form::Length, &[v]) if v.ty == Type::Vector => self.length(v),
            (Form::Length, &[v]) if v.ty.width() == 0 => {
                self.builtin(Builtin::Length, &[v], Type::Number)
            }
            (Form::Length, &[v]) => self.error(self.span, format!("{} has no length", v.ty)),
            (Form::Normalize, &[v]) => self.normalize(v),
            (Form::Dot, &[a, b]) => self.dot(a, b),
            (Form::Cross, &[a, b]) => {
                let d = self.new_numbers(3);
                for i in 0..3 {
                    let (j, k) = ((i + 1) % 3, (i + 2) % 3);
                    let forward = self.arithmetic(Multiply, part(a, j), part(b, k));
                    let back = self.arithmetic(Multiply, part(a, k), part(b, j));
                    self.scalar(Subtract, d + i, forward, back);
                }
                Operand::numbers(Type::Vector, d)
            }
            _ => unreachable!("{} does not match its parameters", bound.spec.signature()),
        }
    }

    fn lerp(&mut self, a: Operand, b: Operand, t: Operand) -> Operand {
        let whole = self.arithmetic(Subtract, b, a);
        let so_far = self.arithmetic(Multiply, whole, t);
        // Subtracting the opposite adds, and cannot join texts.
        let opposite = self.arithmetic(Multiply, so_far, Operand::number(-1.0));
        self.arithmetic(Subtract, a, opposite)
    }

    /// Drag soon makes a speed so small that its square underflows, so such a one is enlarged first.
    fn normalize(&mut self, v: Operand) -> Operand {
        let (d, small, end) = (self.new_numbers(3), self.label(), self.label());
        let divide = |body: &mut Self, v, length| {
            (0..3).for_each(|i| body.scalar(Divide, d + i, part(v, i), length));
        };
        let length = self.length(v);
        self.branch_on(Comparison::LT, length, Operand::number(1e-140), small);
        divide(self, v, length);
        self.goto(end);
        self.place(small);
        let enlarged = self.arithmetic(Multiply, v, Operand::number(1e180));
        let length = self.length(enlarged);
        let divisor = self.binary(Binary::Max, length, Operand::number(f64::MIN_POSITIVE));
        divide(self, enlarged, divisor);
        self.place(end);
        Operand::numbers(Type::Vector, d)
    }

    fn dot(&mut self, a: Operand, b: Operand) -> Operand {
        let [x, y, z] = [0, 1, 2].map(|i| self.arithmetic(Multiply, part(a, i), part(b, i)));
        let sum = self.arithmetic(Add, x, y);
        self.arithmetic(Add, sum, z)
    }

    fn length(&mut self, v: Operand) -> Operand {
        let square = self.dot(v, v);
        self.unary(Unary::Sqrt, square)
    }
}
