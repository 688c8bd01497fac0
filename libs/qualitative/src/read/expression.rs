//! From the language's expressions to terms. Only what has a rate of change is taken.

use dramaturg_script::Type;
use dramaturg_script::program::{Arithmetic, Comparison};
use dramaturg_script::syntax::{Expr, ExprKind, Operator, Word};
use dramaturg_source::{Diagnostic, Span};

use super::draft::{Draft, Want};
use crate::limits::MAX_TERM_SIZE;
use crate::model::Condition;
use crate::term::{Binary, Term, Unary, number_for_text};

const WHAT_IS_TAKEN: &str = "it can use + - * /, %abs, %sqrt, %pow, %exp, %ln, %sin, %cos, %min, \
    %max, %clamp and %getDistance; work anything else out in a variable";

impl Draft<'_, '_, '_, '_> {
    pub fn term(&mut self, expr: &Expr, want: Want) -> Option<Term> {
        self.size = 0;
        self.lower(expr, want)
    }

    /// Adds the comparisons that an expression joins with `and`.
    pub fn conditions(&mut self, expr: &Expr) -> Option<()> {
        match &expr.kind {
            ExprKind::Binary(Operator::And, a, b) => self.conditions(a).and(self.conditions(b)),
            ExprKind::Binary(Operator::Compare(test), a, b) if *test != Comparison::NE => {
                let (a, b) = (self.term(a, Want::Number), self.term(b, Want::Number));
                let (a, b, allows_equal) = (a?, b?, test.holds(0.0, 0.0));
                // Equal is at least and at most.
                for (greater, lesser, refused) in [(&a, &b, (0.0, 1.0)), (&b, &a, (1.0, 0.0))] {
                    if !test.holds(refused.0, refused.1) {
                        let (greater, lesser) = (greater.clone(), lesser.clone());
                        let condition = Condition { greater, lesser, allows_equal, is_gentle: false };
                        self.rule.conditions.push(condition);
                    }
                }
                Some(())
            }
            ExprKind::Error => None,
            _ => self.refuse(
                Diagnostic::error(expr.span, "a condition compares numbers with lt, le, gt, ge or eq")
                    .hint("put other tests in a <precondition>; for either of two comparisons, write two processes"),
            ),
        }
    }

    fn lower(&mut self, expr: &Expr, want: Want) -> Option<Term> {
        self.size += 1;
        if self.size > MAX_TERM_SIZE {
            let message = format!(
                "an expression in {} is over the limit of {MAX_TERM_SIZE} values and operators",
                self.rule.name
            );
            return self.refuse(Diagnostic::error(self.rule.span, message));
        }
        let (term, ty) = match &expr.kind {
            ExprKind::Error => return None,
            ExprKind::Number(n) => (Term::Number(*n), Type::Number),
            ExprKind::Bool(b) => (Term::Number(f64::from(*b)), Type::Bool),
            ExprKind::Text(text) => match text.literal() {
                Some(text) => (Term::Number(number_for_text(text)), Type::Text),
                None => return self.unsupported("a reference", expr.span),
            },
            ExprKind::Name(name) if self.locals.contains_key(name) => {
                return self.local(name, want);
            }
            ExprKind::Name(name) if want == Want::Comparable && self.names_agent(name) => {
                return Some(match self.individual_named(name) {
                    Some(at) => Term::Slot(self.slot((at, "SELF".into()), want, expr.span)),
                    None => Term::Number(number_for_text(name)),
                });
            }
            ExprKind::Name(_) | ExprKind::Field(..) => {
                let path = self.path(expr)?;
                return Some(Term::Slot(self.slot(path, want, expr.span)));
            }
            ExprKind::Negate(a) => (Unary::Negate.of(self.lower(a, Want::Number)?), Type::Number),
            ExprKind::Not(a) => (Unary::Not.of(self.lower(a, Want::Bool)?), Type::Bool),
            ExprKind::Binary(operator, a, b) => {
                let Some((op, sides, gives)) = binary(*operator) else {
                    return self.unsupported("this operator", expr.span);
                };
                let (a, b) = (self.lower(a, sides), self.lower(b, sides));
                (op.of(a?, b?), gives)
            }
            ExprKind::System(name, args, options) if options.is_empty() => {
                (self.call(name, args)?, Type::Number)
            }
            _ => return self.unsupported("this", expr.span),
        };
        if !want.accepts(ty) {
            let message = format!("expected {}, found {ty}", want.described());
            return self.refuse(Diagnostic::error(expr.span, message));
        }
        Some(term)
    }

    fn names_agent(&self, name: &str) -> bool {
        self.individual_named(name).is_some()
            || self.context.program().agent_names.get(name).is_some()
    }

    fn unsupported<T>(&mut self, what: &str, span: Span) -> Option<T> {
        let error = Diagnostic::error(span, format!("a process cannot use {what}"));
        self.refuse(error.hint(WHAT_IS_TAKEN))
    }

    /// One of the rule's own quantities, written out.
    pub fn local(&mut self, name: &str, want: Want) -> Option<Term> {
        let expr = self.locals[name].clone();
        if let Some(start) = self.open.iter().position(|open| open == name) {
            // Told from the same member, whichever way it was come upon, a loop is reported once.
            let mut names = self.open[start..].to_vec();
            let first = (0..names.len()).min_by_key(|&at| self.locals.get_index_of(&names[at]))?;
            names.rotate_left(first);
            let span = self.locals[&names[0]].span;
            return self.refuse(super::order::loop_error(&names, span));
        }
        self.open.push(name.into());
        let term = self.lower(&expr, want);
        self.open.pop();
        term
    }

    fn call(&mut self, name: &Word, args: &[Expr]) -> Option<Term> {
        if let ("getDistance", [a, b]) = (&*name.text, args) {
            return self.distance(a, b);
        }
        let terms: Vec<_> = args.iter().map(|arg| self.lower(arg, Want::Number)).collect();
        let mut terms = terms.into_iter().collect::<Option<Vec<_>>>()?.into_iter();
        let unary = Unary::CALLS.iter().find(|(known, _)| *known == name.text);
        let binary = Binary::CALLS.iter().find(|(known, _)| *known == name.text);
        match (unary, binary, args.len()) {
            (Some((_, op)), _, 1) => Some(op.of(terms.next()?)),
            (_, Some((_, op @ Binary::Pow)), 2)
            | (_, Some((_, op @ (Binary::Min | Binary::Max))), 2..) => {
                terms.reduce(|a, b| op.of(a, b))
            }
            (.., 3) if name.text == "clamp" => {
                Some(Binary::Min.of(Binary::Max.of(terms.next()?, terms.next()?), terms.next()?))
            }
            (None, None, _) => self.unsupported(&format!("%{}", name.text), name.span),
            (.., count) => {
                let message = format!("%{} does not take {count} arguments", name.text);
                self.refuse(Diagnostic::error(name.span, message))
            }
        }
    }

    fn distance(&mut self, a: &Expr, b: &Expr) -> Option<Term> {
        let field = |of: Expr, text: &str| {
            let (span, text) = (of.span, text.into());
            Expr { kind: ExprKind::Field(Box::new(of), Word { text, span }), span }
        };
        let squares = ["x", "y", "z"].map(|axis| {
            let [a, b] = [a, b].map(|end| field(field(end.clone(), "location"), axis));
            let apart =
                Binary::Subtract.of(self.lower(&a, Want::Number)?, self.lower(&b, Want::Number)?);
            Some(Binary::Multiply.of(apart.clone(), apart))
        });
        let [x, y, z] = squares;
        Some(Unary::Sqrt.of(Binary::Add.of(Binary::Add.of(x?, y?), z?)))
    }
}

/// What an operator does, what it takes and what it gives.
fn binary(operator: Operator) -> Option<(Binary, Want, Type)> {
    let arithmetic = |op| (op, Want::Number, Type::Number);
    Some(match operator {
        Operator::And => (Binary::And, Want::Bool, Type::Bool),
        Operator::Or => (Binary::Or, Want::Bool, Type::Bool),
        Operator::Compare(test) if test.is_equality() => {
            (Binary::Compare(test), Want::Comparable, Type::Bool)
        }
        Operator::Compare(test) => (Binary::Compare(test), Want::Number, Type::Bool),
        Operator::Arithmetic(Arithmetic::Add) => arithmetic(Binary::Add),
        Operator::Arithmetic(Arithmetic::Subtract) => arithmetic(Binary::Subtract),
        Operator::Arithmetic(Arithmetic::Multiply) => arithmetic(Binary::Multiply),
        Operator::Arithmetic(Arithmetic::Divide) => arithmetic(Binary::Divide),
        Operator::Arithmetic(Arithmetic::Modulo) | Operator::Bits(_) => return None,
    })
}
