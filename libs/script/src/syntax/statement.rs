//! ASL's statements.

use dramaturg_source::Diagnostic;

use super::advice::foreign_statement;
use super::parser::{Parsed, Parser, Reported};
use super::{Assign, Expr, ExprKind, Loop, Meaning, Statement, Word};
use crate::names::{Form, starts_word};
use crate::program::Arithmetic;

const ASSIGNMENTS: &[(&str, Option<Arithmetic>)] = &[
    ("+=", Some(Arithmetic::Add)),
    ("-=", Some(Arithmetic::Subtract)),
    ("*=", Some(Arithmetic::Multiply)),
    ("/=", Some(Arithmetic::Divide)),
    ("%=", Some(Arithmetic::Modulo)),
    ("=", None),
];

impl Parser<'_> {
    /// Statements up to the end, or up to the `}` of a block.
    pub fn statements(&mut self, in_block: bool) -> Vec<Statement> {
        let mut statements = Vec::new();
        while !(self.at_end() || in_block && self.sees("}") || self.diagnostics.is_full()) {
            let start = self.at;
            if self.statement(&mut statements).is_err() {
                self.recover(start);
            }
        }
        statements
    }

    /// Moves past the statement that began at `start`: to its `;`, or to the end of its block.
    fn recover(&mut self, start: usize) {
        let (mut brackets, mut braces, mut quote) = (0, 0, None);
        let mut chars = self.source[start..].char_indices().map(|(i, c)| (start + i, c));
        let is_for = self.source[start..].starts_with("for");
        let end = chars.find_map(|(at, c)| {
            match c {
                _ if quote == Some(c) => quote = None,
                _ if quote.is_some() => {}
                '\'' | '"' => quote = Some(c),
                '(' => brackets += 1,
                ')' => brackets -= 1,
                '{' => (braces, brackets) = (braces + 1, 0),
                '}' if braces == 0 => return Some(at.max(start + 1)),
                '}' => braces -= 1,
                _ => {}
            }
            let line_ends = || self.source[at + 1..].trim_start_matches(' ').starts_with('\n');
            let ends = c == ';' && (brackets <= 0 || !is_for) || c == '}' && line_ends();
            let goes_on = || self.source[at + 1..].trim_start().starts_with("else");
            (ends && braces == 0 && quote.is_none() && !goes_on()).then_some(at + 1)
        });
        self.at = self.at.max(end.unwrap_or(self.source.len()));
    }

    fn statement(&mut self, out: &mut Vec<Statement>) -> Parsed<()> {
        let start = self.skip();
        self.height = 0;
        let word = self.peek_word();
        let statement = if self.eat(";") {
            return Ok(());
        } else if !self.sees_fill() && self.sees("{") {
            Statement::Block(self.body()?)
        } else if self.eat_word("if") {
            self.conditional()?
        } else if self.eat_word("while") {
            let (span, condition) = (self.span_from(start), Some(self.condition()?));
            let body = self.body()?;
            Statement::Loop(Box::new(Loop { start: vec![], condition, step: vec![], body, span }))
        } else if self.eat_word("for") {
            self.for_loop(start)?
        } else if !word.is_empty() && self.rest()[word.len()..].trim_start().starts_with(':') {
            let label = self.word("a label")?;
            self.expect(":")?;
            Statement::Label(label)
        } else {
            return self.terminated(out);
        };
        out.push(statement);
        Ok(())
    }

    /// A statement with its semicolon, which the last of a block can do without.
    fn terminated(&mut self, out: &mut Vec<Statement>) -> Parsed<()> {
        let (word, mut read) = (self.peek_word(), Vec::new());
        // These are not reserved, so they are refused only where no name could stand.
        if let Some(advice) = foreign_statement(word).filter(|_| self.sees_foreign_form(word)) {
            let span = self.source.span_of(self.at..self.at + word.len());
            let error = Diagnostic::error(span, format!("{word} does not start a statement"));
            return self.fail(error.hint(advice));
        }
        let result = self
            .simple(&mut read)
            .and_then(|()| if self.at_end() || self.sees("}") { Ok(()) } else { self.semicolon() });
        // Half a statement would only bring more errors, but its locals are still wanted.
        let is_wanted = |part: &Statement| result.is_ok() || matches!(part, Statement::Var(..));
        out.extend(read.into_iter().filter(is_wanted));
        result
    }

    /// Whether the next word is followed by a block or a name, perhaps after something in brackets.
    fn sees_foreign_form(&self, word: &str) -> bool {
        let mut after = self.rest()[word.len()..].trim_start();
        if after.starts_with('(') {
            let mut depth = 0;
            let end = after.find(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth == 0
            });
            after = end.map_or("", |end| after[end + 1..].trim_start());
        }
        after.starts_with(|c| c == '{' || starts_word(c))
    }

    /// What ends with a semicolon.
    fn simple(&mut self, out: &mut Vec<Statement>) -> Parsed<()> {
        let start = self.skip();
        let statement = if self.eat_word("break") {
            Statement::Break(self.span_from(start))
        } else if self.eat_word("continue") {
            Statement::Continue(self.span_from(start))
        } else if self.eat_word("goto") {
            Statement::Goto(self.word("a label")?)
        } else if self.eat_word("return") {
            let bare = self.at_end() || self.sees(";") || self.sees("}");
            let value = if bare { None } else { Some(self.expression()?) };
            Statement::Return(value, self.span_from(start))
        } else {
            return self.clause(out);
        };
        out.push(statement);
        Ok(())
    }

    /// Declarations, or assignments and calls, with commas between them.
    fn clause(&mut self, out: &mut Vec<Statement>) -> Parsed<()> {
        let declares = self.eat_word("var");
        loop {
            self.height = 0;
            if declares {
                self.declaration(out)?;
            } else {
                out.push(self.assignment()?);
            }
            if self.sees_decimal_comma() || !self.eat(",") {
                return Ok(());
            }
        }
    }

    fn declaration(&mut self, out: &mut Vec<Statement>) -> Parsed<()> {
        let name = self.word("a name")?;
        self.check_local(&name)?;
        let value = if self.eat("=") { self.expression().map(Some) } else { Ok(None) };
        // It is declared even if its value is broken, so that its uses are not errors too.
        let broken = Expr { kind: ExprKind::Error, span: name.span };
        let failed = value.is_err();
        out.push(Statement::Var(name, value.unwrap_or(Some(broken))));
        if failed { Err(Reported) } else { Ok(()) }
    }

    fn check_local(&mut self, name: &Word) -> Parsed<()> {
        let refusal = Form::Word.refusal(&name.text).map(|why| Diagnostic::error(name.span, why));
        let error = refusal.or_else(|| self.source.scope()?.clash(&name.text, name.span));
        error.map_or(Ok(()), |error| self.fail(error))
    }

    fn step(&mut self) -> Option<Arithmetic> {
        let up = self.eat("++").then_some(Arithmetic::Add);
        up.or_else(|| self.eat("--").then_some(Arithmetic::Subtract))
    }

    fn assignment(&mut self) -> Parsed<Statement> {
        let start = self.skip();
        let prefix = self.step();
        let word = self.peek_word();
        let constant = self.source.scope().and_then(|scope| scope.get(word));
        let target = self.postfix()?;
        if constant.is_some_and(|constant| matches!(constant.meaning, Meaning::Value(_))) {
            let message = format!("{word} is a constant, so it cannot be assigned to");
            return self.fail(Diagnostic::error(target.span, message));
        }
        let (operator, value) = if let Some(step) = prefix.or_else(|| self.step()) {
            // Subtracting, unlike adding, never joins: `n++` on text that is no number is an error.
            let n = if step == Arithmetic::Add { -1.0 } else { 1.0 };
            (Some(Arithmetic::Subtract), Expr { kind: ExprKind::Number(n), span: target.span })
        } else if let Some(&(_, operator)) =
            ASSIGNMENTS.iter().find(|(sign, _)| !self.sees("==") && self.eat(sign))
        {
            (operator, self.expression()?)
        } else if matches!(target.kind, ExprKind::Call(..) | ExprKind::System(..)) {
            return Ok(Statement::Call(target));
        } else if matches!(&target.kind, ExprKind::Name(_)) && !self.peek_word().is_empty() {
            let error = Diagnostic::error(self.span_from(start), "this does not start a statement");
            return self.fail(error.hint("a local is declared with var, as in var n = 0;"));
        } else {
            return self.expected("=");
        };
        Ok(Statement::Assign(Assign { target, operator, value, span: self.span_from(start) }))
    }

    fn condition(&mut self) -> Parsed<Expr> {
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")")?;
        Ok(condition)
    }

    /// A block, or one statement.
    fn body(&mut self) -> Parsed<Vec<Statement>> {
        self.nested(|p| {
            let start = p.skip();
            let mut body = Vec::new();
            if p.sees_fill() || !p.eat("{") {
                return p.statement(&mut body).map(|()| body);
            }
            body = p.statements(true);
            if p.eat("}") {
                Ok(body)
            } else if p.gave_up {
                Err(Reported)
            } else {
                let span = p.source.span_of(start..start + 1);
                p.fail(Diagnostic::error(span, "this block is never closed with }"))
            }
        })
    }

    fn conditional(&mut self) -> Parsed<Statement> {
        let mut arms = Vec::new();
        loop {
            self.height = 0;
            let condition = self.condition()?;
            if self.sees(";") {
                let span = self.source.span_of(self.at..self.at + 1);
                let warning = Diagnostic::warning(span, "this ends the if, so it decides nothing");
                self.diagnostics.push(warning.hint("remove the semicolon"));
            }
            arms.push((condition, self.body()?));
            if !self.eat_word("else") {
                return Ok(Statement::If(arms, Vec::new()));
            }
            if !self.eat_word("if") {
                return Ok(Statement::If(arms, self.body()?));
            }
        }
    }

    fn for_loop(&mut self, from: usize) -> Parsed<Statement> {
        let span = self.span_from(from);
        self.expect("(")?;
        let inside = self.at;
        self.eat_word("var");
        if !self.peek_word().is_empty() {
            let item = self.word("a name")?;
            if self.eat_word("in") {
                self.check_local(&item)?;
                let list = self.expression()?;
                self.expect(")")?;
                return Ok(Statement::Each(item, list, self.body()?));
            }
        }
        self.at = inside;
        let (mut start, mut step) = (Vec::new(), Vec::new());
        if !self.sees(";") {
            self.clause(&mut start)?;
        }
        self.expect(";")?;
        let condition = if self.sees(";") { None } else { Some(self.expression()?) };
        self.expect(";")?;
        if !self.sees(")") {
            self.clause(&mut step)?;
        }
        self.expect(")")?;
        Ok(Statement::Loop(Box::new(Loop { start, condition, step, body: self.body()?, span })))
    }
}
