//! Expressions: C's operators and precedence, with words for those that XML makes awkward.

use dramaturg_source::Diagnostic;

use super::advice::NO_UNITS;
use super::parser::{Parsed, Parser};
use super::{Expr, ExprKind, Operator, Word};
use crate::limits::MAX_EXPRESSION_HEIGHT;
use crate::names::{KEYWORDS, continues_word};
use crate::program::{Arithmetic, Binary, Comparison};

/// Each operator's spelling and how tightly it binds. Of two that start alike, the longer is first.
const OPERATORS: &[(&str, u8, Operator)] = &[
    ("or", 1, Operator::Or),
    ("||", 1, Operator::Or),
    ("and", 2, Operator::And),
    ("&&", 2, Operator::And),
    ("|", 3, Operator::Bits(Binary::BitOr)),
    ("^", 4, Operator::Bits(Binary::BitXor)),
    ("&", 5, Operator::Bits(Binary::BitAnd)),
    ("eq", 6, Operator::Compare(Comparison::EQ)),
    ("==", 6, Operator::Compare(Comparison::EQ)),
    ("ne", 6, Operator::Compare(Comparison::NE)),
    ("!=", 6, Operator::Compare(Comparison::NE)),
    ("<<", 8, Operator::Bits(Binary::ShiftLeft)),
    (">>", 8, Operator::Bits(Binary::ShiftRight)),
    ("le", 7, Operator::Compare(Comparison::LE)),
    ("<=", 7, Operator::Compare(Comparison::LE)),
    ("lt", 7, Operator::Compare(Comparison::LT)),
    ("<", 7, Operator::Compare(Comparison::LT)),
    ("ge", 7, Operator::Compare(Comparison::GE)),
    (">=", 7, Operator::Compare(Comparison::GE)),
    ("gt", 7, Operator::Compare(Comparison::GT)),
    (">", 7, Operator::Compare(Comparison::GT)),
    ("+", 9, Operator::Arithmetic(Arithmetic::Add)),
    ("-", 9, Operator::Arithmetic(Arithmetic::Subtract)),
    ("*", 10, Operator::Arithmetic(Arithmetic::Multiply)),
    ("/", 10, Operator::Arithmetic(Arithmetic::Divide)),
    ("mod", 10, Operator::Arithmetic(Arithmetic::Modulo)),
    ("%", 10, Operator::Arithmetic(Arithmetic::Modulo)),
];

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|p| {
            let start = p.skip();
            let beside = std::mem::take(&mut p.height);
            let mut expr = p.binary(1)?;
            if p.eat("?") {
                let yes = p.expression()?;
                p.expect(":")?;
                let no = p.expression()?;
                expr = p.node(start, ExprKind::Choice(Box::new([expr, yes, no])))?;
            }
            p.height = p.height.max(beside);
            Ok(expr)
        })
    }

    /// An expression on top of those just read.
    pub fn node(&mut self, start: usize, kind: ExprKind) -> Parsed<Expr> {
        let span = self.span_from(start);
        self.height += 1;
        if self.height > MAX_EXPRESSION_HEIGHT {
            let message =
                format!("this expression is over the limit of {MAX_EXPRESSION_HEIGHT} terms");
            return self.fail(Diagnostic::error(span, message).hint("work it out in parts"));
        }
        Ok(Expr { kind, span })
    }

    fn peek_operator(&mut self) -> Option<(&'static str, u8, Operator)> {
        let (word, rest) = (self.peek_word(), self.rest());
        let found = *OPERATORS.iter().find(|(spelling, ..)| match word {
            "" => rest.starts_with(spelling),
            _ => word == *spelling,
        })?;
        // `+=` and `++` belong to statements, and `%log(` after a missing `;` starts one.
        let after = &rest[found.0.len()..];
        let is_call = after.trim_start_matches(continues_word).starts_with('(')
            && after.starts_with(char::is_alphabetic)
            && self.source[..self.at].ends_with(char::is_whitespace);
        let is_statement = match found.2 {
            Operator::Arithmetic(_) if word.is_empty() => {
                after.starts_with('=') || rest.starts_with("++") || rest.starts_with("--")
            }
            _ => false,
        };
        (!(is_statement || found.0 == "%" && is_call)).then_some(found)
    }

    fn binary(&mut self, loosest: u8) -> Parsed<Expr> {
        let start = self.skip();
        let starts_with_not = self.peek_word() == "not";
        let mut left = self.unary()?;
        while let Some((spelling, binds, operator)) =
            self.peek_operator().filter(|o| o.1 >= loosest)
        {
            self.at += spelling.len();
            let beside = std::mem::take(&mut self.height);
            let right = self.binary(binds + 1)?;
            self.height = self.height.max(beside);
            let compares = matches!(operator, Operator::Compare(_));
            if compares && starts_with_not && matches!(left.kind, ExprKind::Not(_)) {
                let compared = self.source[start + "not".len()..self.at].trim();
                let error = Diagnostic::error(self.span_from(start), "not needs brackets here");
                return self.fail(error.hint(format!("write not ({compared})")));
            }
            left = self.node(start, ExprKind::Binary(operator, left.into(), right.into()))?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.skip();
        let kind = if self.eat_word("not") || self.eat("!") {
            ExprKind::Not(self.nested(Self::unary)?.into())
        } else if self.eat("-") {
            match self.nested(Self::unary)? {
                Expr { kind: ExprKind::Number(n), .. } => ExprKind::Number(-n),
                operand => ExprKind::Negate(operand.into()),
            }
        } else if self.sees("+") || self.sees("~") {
            // `+x` is `x * 1`, and `~x` is `x ^ -1`.
            let (operator, n) = match self.sees("+") {
                true => (Operator::Arithmetic(Arithmetic::Multiply), 1.0),
                false => (Operator::Bits(Binary::BitXor), -1.0),
            };
            self.at += 1;
            let operand = self.nested(Self::unary)?;
            let constant = Expr { kind: ExprKind::Number(n), span: operand.span };
            ExprKind::Binary(operator, operand.into(), constant.into())
        } else {
            return self.postfix();
        };
        self.node(start, kind)
    }

    pub fn postfix(&mut self) -> Parsed<Expr> {
        let start = self.skip();
        let mut expr = self.primary()?;
        loop {
            let kind = if self.eat(".") {
                ExprKind::Field(expr.into(), self.word("a name")?)
            } else if self.eat("[") {
                self.index_of(expr)?
            } else {
                return Ok(expr);
            };
            expr = self.node(start, kind)?;
        }
    }

    /// What follows a `[` after `list`.
    pub fn index_of(&mut self, list: Expr) -> Parsed<ExprKind> {
        let index = self.expression()?;
        self.expect("]")?;
        Ok(ExprKind::Index(list.into(), index.into()))
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let start = self.skip();
        let rest = self.rest();
        let kind =
            if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
                self.number()?
            } else if rest.starts_with(['\'', '"']) {
                ExprKind::Text(self.quoted_text()?)
            } else if self.sees_fill() {
                return self.fill();
            } else if self.eat("(") {
                let inner = self.expression()?;
                self.expect(")")?;
                return Ok(Expr { span: self.span_from(start), ..inner });
            } else if self.eat("[") {
                ExprKind::List(self.list("]", |p| p.expression())?)
            } else if self.eat("%") {
                self.system_call(start)?
            } else if self.eat_word("true") {
                ExprKind::Bool(true)
            } else if self.eat_word("false") {
                ExprKind::Bool(false)
            } else if KEYWORDS.contains(&self.peek_word()) {
                return self.expected("a value");
            } else {
                let name = self.word("a value")?;
                if !self.eat("(") {
                    return self.named(name.text, name.span);
                }
                ExprKind::Call(name, self.list(")", |p| p.expression())?)
            };
        self.node(start, kind)
    }

    fn system_call(&mut self, start: usize) -> Parsed<ExprKind> {
        let name = self.word("the name of a system call")?;
        let name = Word { span: self.span_from(start), ..name };
        self.expect("(")?;
        let (mut args, mut options) = (Vec::new(), Vec::new());
        self.list(")", |p| {
            let word = p.peek_word();
            let after = p.rest()[word.len()..].trim_start();
            if !word.is_empty() && after.starts_with('=') && !after.starts_with("==") {
                let option = p.word("an option")?;
                p.expect("=")?;
                options.push((option, p.expression()?));
            } else {
                args.push(p.expression()?);
            }
            Ok(())
        })?;
        Ok(ExprKind::System(name, args, options))
    }

    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.sees(close) {
                return self.expected(&format!("a comma or {close}"));
            }
        }
        Ok(items)
    }

    fn number(&mut self) -> Parsed<ExprKind> {
        let (start, rest) = (self.at, self.rest());
        let mut previous = ' ';
        let length = rest.find(|c: char| {
            let in_exponent =
                "+-".contains(c) && "eE".contains(previous) && !rest.starts_with("0x");
            previous = c;
            !(continues_word(c) || c == '.' || in_exponent)
        });
        let text = &rest[..length.unwrap_or(rest.len())];
        self.at += text.len();
        let number = match text.strip_prefix("0x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok().map(f64::from),
            None => text.parse().ok().filter(|n: &f64| n.is_finite()),
        };
        let span = self.span_from(start);
        match number {
            Some(n)
                if text.starts_with('0') && text[1..].starts_with(|c: char| c.is_ascii_digit()) =>
            {
                let error = Diagnostic::error(span, "a number cannot start with a zero");
                self.fail(error.hint(format!("write '{text}' for the text, or {n} for the number")))
            }
            Some(n) => Ok(ExprKind::Number(n)),
            None => {
                let has_unit = text.ends_with(char::is_alphabetic);
                let hint = has_unit.then(|| NO_UNITS.into());
                self.fail(
                    Diagnostic::error(span, format!("{text} is not a number")).maybe_hint(hint),
                )
            }
        }
    }
}
