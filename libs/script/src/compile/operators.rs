//! Arithmetic and comparison. Where the types are known to be numeric, nothing is boxed.

use dramaturg_source::Diagnostic;

use super::body::{At, Body, Label, Operand};
use crate::program::{Arithmetic, Binary, Comparison, N, Op, STATE_COLUMN, Unary};
use crate::syntax::{Expr, ExprKind};
use crate::value::Type::{self, Any, Bool, List, Number, Text, Vector};

impl Body<'_, '_> {
    pub fn arithmetic(&mut self, f: Arithmetic, a: Operand, b: Operand) -> Operand {
        use Arithmetic::{Add, Divide, Modulo, Multiply, Subtract};
        if a.is_broken() || b.is_broken() {
            return Operand::BROKEN;
        }
        let (left, right) = match (f, a.ty, b.ty) {
            (Add, Text, _) | (Add, _, Text) => return self.operate(f, a, b, Text),
            (Add, List, List) => return self.operate(f, a, b, List),
            (Add, Any, _) | (Add, _, Any) | (Subtract, Any | List, Any) | (Subtract, Any, List) => {
                return self.operate(f, a, b, Any);
            }
            (Multiply | Divide, Any, Number | Text | Any) | (Multiply, Number | Text, Any) => {
                return self.operate(f, a, b, Any);
            }
            (Add | Subtract, Vector | List, Vector | List | Any) | (Subtract, Any, Vector) => {
                (Vector, Vector)
            }
            (Multiply | Divide, Vector | List, Number | Text | Any) => (Vector, Number),
            (Multiply, Number | Text | Any, Vector | List) => (Number, Vector),
            (
                Add | Subtract | Multiply | Divide | Modulo,
                Number | Text | Any,
                Number | Text | Any,
            ) => (Number, Number),
            _ => {
                let error = Diagnostic::error(self.span, f.refusal(a.ty, b.ty));
                let hint =
                    (f == Add && a.ty == List).then(|| "%append(list, item) adds an item".into());
                return self.report(error.maybe_hint(hint));
            }
        };
        let (a, b) = (self.convert(a, left, self.span), self.convert(b, right, self.span));
        if let (At::Constant(x), At::Constant(y)) = (a.at, b.at) {
            let folded = match f {
                Add => x + y,
                Subtract => x - y,
                Multiply => x * y,
                Divide => x / y,
                Modulo => f64::NAN,
            };
            if folded.is_finite() {
                return Operand::number(folded);
            }
        }
        let ty = if left == Vector { left } else { right };
        let d = self.new_numbers(ty.width());
        for i in 0..ty.width() {
            self.scalar(f, d + i, part(a, i), part(b, i));
        }
        Operand::numbers(ty, d)
    }

    /// One step of arithmetic on numbers, into register `d`.
    pub fn scalar(&mut self, f: Arithmetic, d: N, a: Operand, b: Operand) {
        let op = match (f, a.at, b.at) {
            (Arithmetic::Add, At::Numbers(a), At::Constant(k))
            | (Arithmetic::Add, At::Constant(k), At::Numbers(a)) => Op::AddK { d, a, k },
            (Arithmetic::Subtract, At::Numbers(a), At::Constant(k)) => Op::AddK { d, a, k: -k },
            (Arithmetic::Multiply, At::Numbers(a), At::Constant(k))
            | (Arithmetic::Multiply, At::Constant(k), At::Numbers(a)) => Op::MultiplyK { d, a, k },
            (Arithmetic::Divide, At::Numbers(a), At::Constant(k)) => Op::DivideK { d, a, k },
            _ => {
                let (a, b) = (self.register(a), self.register(b));
                match f {
                    Arithmetic::Add => Op::Add { d, a, b },
                    Arithmetic::Subtract => Op::Subtract { d, a, b },
                    Arithmetic::Multiply => Op::Multiply { d, a, b },
                    Arithmetic::Divide => Op::Divide { d, a, b },
                    Arithmetic::Modulo => Op::Binary { f: Binary::Modulo, d, a, b },
                }
            }
        };
        self.emit(op);
    }

    fn operate(&mut self, f: Arithmetic, a: Operand, b: Operand, ty: Type) -> Operand {
        let (a, b) = (self.source(a), self.source(b));
        self.result(ty, |d| Op::Operate { f, d, a, b })
    }

    pub fn unary(&mut self, f: Unary, a: Operand) -> Operand {
        let a = self.register(a);
        self.result(Number, |d| Op::Unary { f, d, a })
    }

    pub fn binary(&mut self, f: Binary, a: Operand, b: Operand) -> Operand {
        let (a, b) = (self.register(a), self.register(b));
        self.result(Number, |d| Op::Binary { f, d, a, b })
    }

    /// The two sides of a comparison. `STATE eq 'calm'` has its name checked, and compares numbers.
    pub fn sides(&mut self, test: Comparison, a: &Expr, b: &Expr) -> (Operand, Operand) {
        for (state, other) in [(a, b), (b, a)] {
            let ExprKind::Text(text) = &other.kind else { continue };
            let Some(name) = text.literal().filter(|name| test.is_equality() && !name.is_empty())
            else {
                continue;
            };
            match &state.kind {
                ExprKind::Name(word) if word == "STATE" => {
                    let Some(id) = self.state_named(self.class, name, other.span) else { break };
                    let now = self.result(Number, |d| Op::Own { d, column: STATE_COLUMN });
                    return (now, Operand::number(id.0.into()));
                }
                ExprKind::Field(of, word) if word.text == "STATE" => {
                    if let Some((_, class)) = self.fixed_agent(of) {
                        self.state_named(class, name, other.span);
                    }
                }
                ExprKind::Name(param) => self.check_compared(param, name, other.span),
                _ => {}
            }
        }
        (self.expr(a), self.expr(b))
    }

    pub fn compare(&mut self, test: Comparison, a: Operand, b: Operand) -> Operand {
        if is_numeric(test, a, b) {
            let (a, b) = (self.register(a), self.register(b));
            return self.result(Bool, |d| Op::Compare { test, d, a, b });
        }
        let ordered = |ty| matches!(ty, Number | Text | Any);
        let comparable = match (a.ty, b.ty) {
            (x, y) if !test.is_equality() => ordered(x) && ordered(y),
            (Vector | List, Vector | List) | (Any, _) | (_, Any) => true,
            (x, y) => ordered(x) && ordered(y),
        };
        if !comparable {
            let how = if test.is_equality() { "" } else { " for order" };
            let message = format!("cannot compare {} with {}{how}", a.ty, b.ty);
            let is_chained = a.ty == Bool && b.ty == Number && !test.is_equality();
            let hint = is_chained.then(|| "write a lt b and b lt c".into());
            return self.report(Diagnostic::error(self.span, message).maybe_hint(hint));
        }
        let (a, b) = (self.source(a), self.source(b));
        self.result(Bool, |d| Op::CompareValues { test, d, a, b })
    }

    pub fn branch_on(&mut self, test: Comparison, a: Operand, b: Operand, target: Label) {
        if !is_numeric(test, a, b) {
            let holds = self.compare(test, a, b);
            let a = self.register(holds);
            return self.jump(target, |to| Op::BranchK { test: Comparison::NE, a, k: 0.0, to });
        }
        match (a.at, b.at) {
            (At::Constant(x), At::Constant(y)) if test.holds(x, y) => self.goto(target),
            (At::Constant(_), At::Constant(_)) => {}
            (At::Constant(_), _) => self.branch_on(test.mirrored(), b, a, target),
            (_, At::Constant(k)) => {
                let a = self.register(a);
                self.jump(target, |to| Op::BranchK { test, a, k, to });
            }
            _ => {
                let (a, b) = (self.register(a), self.register(b));
                self.jump(target, |to| Op::Branch { test, a, b, to });
            }
        }
    }
}

fn is_numeric(test: Comparison, a: Operand, b: Operand) -> bool {
    a.ty == b.ty && (a.ty == Number || a.ty == Bool && test.is_equality())
}

/// One number of a vector; anything else stands for all three.
pub(super) fn part(operand: Operand, i: u16) -> Operand {
    match operand.at {
        At::Numbers(first) if operand.ty == Vector => Operand::numbers(Number, first + i),
        _ => operand,
    }
}
