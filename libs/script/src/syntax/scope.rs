//! Constants: the show's `<const>`s, or the parameters of one use of a part. The parser puts each in
//! the place of its name, so no later phase knows of them.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dramaturg_source::{Diagnostic, Span};
use foldhash::HashMap;

use super::parser::{Parsed, Parser};
use super::{Expr, ExprKind, Part, Template, Word};
use crate::limits::MAX_PROGRAM_SIZE;
use crate::names::normalized;
use crate::value::Value;
use crate::xml::Written;

/// The constants that some text can name.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub constants: HashMap<String, Constant>,
    /// How much all the show's constants have been written out to so far.
    pub spent: Arc<AtomicUsize>,
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub meaning: Meaning,
    /// What it is in an attribute that is no expression.
    pub written: Written,
    /// Its name, where that is declared.
    pub declared: Span,
}

#[derive(Debug)]
pub(crate) enum Meaning {
    /// What is wrong with a use of it is blamed on that use.
    Value(Value),
    /// What an author gave a part, and its height. What is wrong is blamed on the author's text.
    Argument(Expr, usize),
}

impl Scope {
    pub fn get(&self, name: &str) -> Option<&Constant> {
        self.constants.get(&*normalized(name))
    }

    /// Whether there is room to write out so much more.
    pub fn spend(&self, size: usize) -> bool {
        self.spent.fetch_add(size, Ordering::Relaxed) + size <= MAX_PROGRAM_SIZE
    }

    pub fn overspent(span: Span) -> Diagnostic {
        let message = format!("constants come to over the limit of {MAX_PROGRAM_SIZE} values");
        Diagnostic::error(span, message).hint("put a long list in one agent's variable")
    }

    /// The error for declaring something with a constant's name.
    pub fn clash(&self, name: &str, span: Span) -> Option<Diagnostic> {
        let constant = self.get(name)?;
        let what = match constant.meaning {
            Meaning::Value(_) => "a constant",
            Meaning::Argument(..) => "a parameter of the part",
        };
        let error = Diagnostic::error(span, format!("there is already {what} named {name}"));
        Some(error.related(constant.declared, "declared here"))
    }
}

impl Expr {
    /// How a value would be written.
    pub(crate) fn of(value: &Value, span: Span) -> Expr {
        let kind = match value {
            Value::Number(n) => ExprKind::Number(*n),
            Value::Bool(b) => ExprKind::Bool(*b),
            Value::Vector(parts) => {
                let parts = parts.map(|n| Expr { kind: ExprKind::Number(n), span });
                ExprKind::System(Word { text: "vec".into(), span }, parts.into(), Vec::new())
            }
            Value::Text(text) => {
                let literal = (!text.is_empty()).then(|| Part::Literal(text.to_string()));
                ExprKind::Text(Template { parts: literal.into_iter().collect(), span })
            }
            Value::List(items) => ExprKind::List(items.iter().map(|v| Expr::of(v, span)).collect()),
        };
        Expr { kind, span }
    }

    /// As a value's weight: its nodes, and its bytes of text in sixteens.
    fn weight(&self) -> usize {
        let weight = Cell::new(0);
        self.any(&|kind| {
            let parts = if let ExprKind::Text(text) = kind { &text.parts[..] } else { &[] };
            let bytes = |part: &Part| if let Part::Literal(text) = part { text.len() } else { 0 };
            weight.set(weight.get() + 1 + parts.iter().map(bytes).sum::<usize>() / 16);
            false
        });
        weight.get()
    }
}

impl Parser<'_> {
    /// A name as an expression.
    pub fn named(&mut self, name: String, span: Span) -> Parsed<Expr> {
        let Some((scope, constant)) = self.source.scope().and_then(|it| Some((it, it.get(&name)?)))
        else {
            return Ok(Expr { kind: ExprKind::Name(name), span });
        };
        match &constant.meaning {
            Meaning::Value(value) if scope.spend(value.weight()) => Ok(Expr::of(value, span)),
            Meaning::Argument(expr, height) if scope.spend(expr.weight()) => {
                self.height = self.height.max(*height);
                Ok(expr.clone())
            }
            _ => self.fail(Scope::overspent(span)),
        }
    }
}
