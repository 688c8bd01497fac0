//! The parser's cursor, and the ways in.

use std::ops::Range;

use dramaturg_source::{Diagnostic, Diagnostics, Span};

use super::advice::{COMMA, advice};
use super::{Expr, ExprKind, Part, Statement, Word};
use crate::limits::MAX_NESTING;
use crate::names::{continues_word, normalized, starts_word};
use crate::value::{List, Value};
use crate::xml::{Written, decimal_comma};

/// An error that has been reported.
pub(super) struct Reported;

pub(super) type Parsed<T> = Result<T, Reported>;

/// There is no separate lexer, because text literals hold expressions, which hold text literals.
pub(super) struct Parser<'a> {
    pub source: &'a Written,
    pub at: usize,
    /// The white space and comments that were last stepped over.
    gap: Range<usize>,
    pub depth: usize,
    /// The height of the tallest expression read since this was last cleared.
    pub height: usize,
    /// The rest was skipped for being too deep, which explains the blocks that are left open.
    pub gave_up: bool,
    pub diagnostics: &'a mut Diagnostics,
}

pub fn expression(source: &Written, diagnostics: &mut Diagnostics) -> Expr {
    measured(source, false, diagnostics).0
}

/// An expression, or a text with references, and its height.
pub(crate) fn measured(
    source: &Written,
    is_text: bool,
    diagnostics: &mut Diagnostics,
) -> (Expr, usize) {
    let mut parser = Parser::new(source, diagnostics);
    let parsed = match decimal_comma(source) {
        _ if is_text => parser.bare_text().map(|text| match &text.parts[..] {
            // A constant that is all of a text is that text, so that it can be checked as a name,
            // or split as a command.
            [Part::Fill(whole @ Expr { kind: ExprKind::Text(_), .. })]
                if source.is_one_constant() =>
            {
                whole.clone()
            }
            _ => text.into(),
        }),
        Some(hint) => {
            let message = format!("{} is not a number", source.trim());
            parser.fail(Diagnostic::error(source.span(), message).hint(hint))
        }
        None => parser.expression().and_then(|expr| parser.end().map(|()| expr)),
    };
    (parsed.unwrap_or(Expr { kind: ExprKind::Error, span: source.span() }), parser.height)
}

/// Expressions with commas between them.
pub(crate) fn arguments(source: &Written, diagnostics: &mut Diagnostics) -> Vec<Expr> {
    let mut parser = Parser::new(source, diagnostics);
    let mut args = Vec::new();
    while !parser.at_end() {
        let arg = parser.expression().and_then(|arg| match parser.eat(",") || parser.at_end() {
            true => Ok(arg),
            false => parser.expected(COMMA),
        });
        match arg {
            Ok(arg) => args.push(arg),
            Err(Reported) => return vec![Expr { kind: ExprKind::Error, span: source.span() }],
        }
    }
    args
}

pub fn statements(source: &Written, diagnostics: &mut Diagnostics) -> Vec<Statement> {
    Parser::new(source, diagnostics).statements(false)
}

/// Text with references, less the white space around it.
pub(crate) fn template(source: &Written, diagnostics: &mut Diagnostics) -> Expr {
    measured(source, true, diagnostics).0
}

/// A list as `value="…"` has it, if that is what this is.
pub(crate) fn constant(text: &str) -> Option<Value> {
    fn value(expr: &Expr) -> Option<Value> {
        Some(match &expr.kind {
            ExprKind::Number(n) => Value::Number(*n),
            ExprKind::Bool(b) => Value::Bool(*b),
            ExprKind::Text(template) => template.literal()?.into(),
            ExprKind::List(items) => {
                Value::List(List::new(items.iter().map(value).collect::<Option<_>>()?))
            }
            ExprKind::System(name, args, _) if name.text == "vec" => {
                Value::Vector(args.iter().map(value).collect::<Option<Value>>()?.to_vector()?)
            }
            _ => return None,
        })
    }
    value(&expression(&Written::loose(text), &mut Diagnostics::default()))
}

impl<'a> Parser<'a> {
    fn new(source: &'a Written, diagnostics: &'a mut Diagnostics) -> Self {
        Parser { source, at: 0, gap: 0..0, depth: 0, height: 0, gave_up: false, diagnostics }
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// Where the last thing that was read ends.
    fn token_end(&self) -> usize {
        if self.at == self.gap.end { self.gap.start } else { self.at }
    }

    pub fn span_from(&self, start: usize) -> Span {
        self.source.span_of(start..self.token_end().max(start))
    }

    /// The last character that was read.
    fn last_span(&self) -> Span {
        self.span_from(self.source.floor_char_boundary(self.token_end().saturating_sub(1)))
    }

    /// Whether a comma comes next, between digits.
    pub fn sees_decimal_comma(&self) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        self.source[..self.at].ends_with(is_digit)
            && self.rest().strip_prefix(',').is_some_and(|after| after.starts_with(is_digit))
    }

    /// The end of a statement. If its line ends there, the next can be read all the same.
    pub fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(";") {
            return Ok(());
        }
        if !self.source[self.token_end()..self.at].contains('\n') {
            return self.expected(";");
        }
        self.diagnostics.error(self.last_span(), "expected ; after this");
        Ok(())
    }

    /// Steps over white space and comments, and gives the place of the next token.
    pub fn skip(&mut self) -> usize {
        let start = self.token_end();
        loop {
            let rest = self.rest().trim_start();
            self.at = self.source.len() - rest.len();
            if rest.starts_with("//") {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let end = comment.find("*/");
                if end.is_none() {
                    let span = self.source.span_of(self.at..self.at + 2);
                    self.diagnostics.error(span, "this comment is never closed with */");
                }
                self.at += end.map_or(rest.len(), |end| end + 4);
            } else {
                self.gap = start..self.at;
                return self.at;
            }
        }
    }

    pub fn at_end(&mut self) -> bool {
        self.skip() == self.source.len()
    }

    pub fn sees(&mut self, sign: &str) -> bool {
        self.skip();
        self.rest().starts_with(sign)
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        let found = self.sees(sign);
        self.at += if found { sign.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { self.expected(sign) }
    }

    /// The word that comes next, as it is written; empty if something else does.
    pub fn peek_word(&mut self) -> &'a str {
        self.skip();
        let rest = self.rest();
        match rest.starts_with(starts_word) {
            true => &rest[..rest.find(|c| !continues_word(c)).unwrap_or(rest.len())],
            false => "",
        }
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    pub fn word(&mut self, what: &str) -> Parsed<Word> {
        let text = self.peek_word();
        if text.is_empty() {
            return self.expected(what);
        }
        self.at += text.len();
        Ok(Word { text: normalized(text).into_owned(), span: self.span_from(self.at - text.len()) })
    }

    fn end(&mut self) -> Parsed<()> {
        if self.at_end() { Ok(()) } else { self.expected("an operator") }
    }

    pub fn fail<T>(&mut self, diagnostic: Diagnostic) -> Parsed<T> {
        self.diagnostics.push(diagnostic);
        Err(Reported)
    }

    pub fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        let word = self.peek_word();
        let found = match self.rest().chars().next() {
            None => {
                let (span, place) = match self.token_end() {
                    0 => (self.source.span(), "here"),
                    _ => (self.last_span(), "after this"),
                };
                return self.fail(Diagnostic::error(span, format!("expected {what} {place}")));
            }
            Some(c) if word.is_empty() => &self.rest()[..c.len_utf8()],
            Some(_) => word,
        };
        let hint = advice(what, &self.source[..self.at], found, self.rest());
        let span = self.source.span_of(self.at..self.at + found.len());
        let error = Diagnostic::error(span, format!("expected {what}, found {found}"));
        self.fail(error.maybe_hint(hint.map(String::from)))
    }

    /// Parses something that is inside something else.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            let span = self.source.span_of(self.at..self.at);
            (self.at, self.gave_up) = (self.source.len(), true);
            let message = format!("this is nested over the limit of {MAX_NESTING} deep");
            return self.fail(Diagnostic::error(span, message));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
