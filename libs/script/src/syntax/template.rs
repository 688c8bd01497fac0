//! Text, and the references in it.

use dramaturg_source::Diagnostic;

use super::parser::{Parsed, Parser};
use super::{Expr, ExprKind, Part, Template, Word};
use crate::names::{continues_word, normalized};

impl Parser<'_> {
    pub fn sees_fill(&self) -> bool {
        self.rest().starts_with("{@") || self.rest().starts_with("{=")
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest().chars().next()?;
        self.at += c.len_utf8();
        Some(c)
    }

    /// The whole of an element's or attribute's text, less the white space around it.
    pub fn bare_text(&mut self) -> Parsed<Template> {
        self.at = self.source.len() - self.source.trim_start().len();
        let end = self.source.trim_end().len();
        let mut template = Template { parts: Vec::new(), span: self.source.span() };
        while self.at < end {
            self.text_step(&mut template)?;
        }
        Ok(template)
    }

    pub fn quoted_text(&mut self) -> Parsed<Template> {
        let start = self.at;
        let quote = self.next_char();
        let mut template = Template::default();
        loop {
            let mut ahead = self.rest().chars();
            match (ahead.next(), ahead.next()) {
                (None, _) => {
                    let span = self.source.span_of(start..start + 1);
                    return self.fail(Diagnostic::error(span, "this quote is never closed"));
                }
                (c, _) if c == quote => {
                    self.at += 1;
                    return Ok(Template { span: self.span_from(start), ..template });
                }
                (Some('\\'), Some(c @ ('n' | 't' | '\\' | '\'' | '"'))) => {
                    self.at += 2;
                    template.push(match c {
                        'n' => '\n',
                        't' => '\t',
                        _ => c,
                    });
                }
                _ => self.text_step(&mut template)?,
            }
        }
    }

    /// Reads one character of text, or one reference.
    fn text_step(&mut self, template: &mut Template) -> Parsed<()> {
        if self.rest().starts_with("{{") {
            self.at += 2;
            template.push('{');
        } else if self.sees_fill() {
            template.parts.push(Part::Fill(self.fill()?));
        } else if let Some(c) = self.next_char() {
            template.push(c);
        }
        Ok(())
    }

    /// `{@name}` or `{= expression}`.
    pub fn fill(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let is_reference = self.rest().starts_with("{@");
        self.at += 2;
        let beside = std::mem::take(&mut self.height);
        let expr = if is_reference { self.nested(Self::reference)? } else { self.expression()? };
        self.height = self.height.max(beside);
        if self.eat("}") {
            return Ok(expr);
        }
        let span = self.source.span_of(start..start + 2);
        let hint = match is_reference {
            true => {
                "{@…} holds only a name; write {= …} for an expression, or {{ for a plain brace"
            }
            false => "write {{ for a plain brace",
        };
        self.fail(Diagnostic::error(span, "this is never closed with }").hint(hint))
    }

    /// Names with dots between them, and perhaps indexes.
    fn reference(&mut self) -> Parsed<Expr> {
        let start = self.skip();
        let head = self.name_template()?;
        let mut expr = match head.literal() {
            Some(name) => self.named(normalized(name).into_owned(), self.span_from(start))?,
            None => self.node(start, ExprKind::BuiltName(head))?,
        };
        loop {
            let kind = if self.eat(".") {
                let field = self.name_template()?;
                match field.literal().map(|name| normalized(name).into_owned()) {
                    Some(text) => ExprKind::Field(expr.into(), Word { text, span: field.span }),
                    None => ExprKind::BuiltField(expr.into(), field),
                }
            } else if self.eat("[") {
                self.index_of(expr)?
            } else {
                return Ok(expr);
            };
            expr = self.node(start, kind)?;
        }
    }

    fn name_template(&mut self) -> Parsed<Template> {
        let start = self.skip();
        let mut template = Template::default();
        while self.sees_fill() || self.rest().starts_with(|c| continues_word(c) || c == '-') {
            self.text_step(&mut template)?;
        }
        if template.parts.is_empty() {
            return self.expected("a name");
        }
        Ok(Template { span: self.span_from(start), ..template })
    }
}
