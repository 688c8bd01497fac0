//! The syntax inside elements: expressions, text with references, and ASL statements.
//!
//! Parsing always gives a tree. What could not be read is an error node, which has been reported.

mod advice;
mod expression;
mod parser;
mod scope;
mod statement;
mod template;

use dramaturg_source::Span;

pub(crate) use parser::{arguments, constant, measured, template};
pub use parser::{expression, statements};
pub(crate) use scope::{Constant, Meaning, Scope};

use crate::program::{Arithmetic, Binary, Comparison};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(f64),
    Bool(bool),
    Text(Template),
    List(Vec<Expr>),
    Name(String),
    /// A name that is put together as the script runs: `{@Fish{@i}}`.
    BuiltName(Template),
    Field(Box<Expr>, Word),
    BuiltField(Box<Expr>, Template),
    Index(Box<Expr>, Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Choice(Box<[Expr; 3]>),
    Call(Word, Vec<Expr>),
    /// A system call, with its arguments and then its named options.
    System(Word, Vec<Expr>, Vec<(Word, Expr)>),
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    And,
    Or,
    Compare(Comparison),
    Arithmetic(Arithmetic),
    Bits(Binary),
}

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

/// Text with values to be filled in.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub parts: Vec<Part>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Part {
    Literal(String),
    Fill(Expr),
}

impl Template {
    /// Its text, if nothing is filled in.
    pub fn literal(&self) -> Option<&str> {
        match &self.parts[..] {
            [] => Some(""),
            [Part::Literal(text)] => Some(text),
            _ => None,
        }
    }

    pub fn push(&mut self, c: char) {
        match self.parts.last_mut() {
            Some(Part::Literal(text)) => text.push(c),
            _ => self.parts.push(Part::Literal(c.into())),
        }
    }
}

impl From<Template> for Expr {
    fn from(template: Template) -> Self {
        Expr { span: template.span, kind: ExprKind::Text(template) }
    }
}

impl Expr {
    /// Whether it calls a `<function>`, which may change the agent's variables.
    pub fn has_call(&self) -> bool {
        self.any(&|kind| matches!(kind, ExprKind::Call(..)))
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.any(&|kind| matches!(kind, ExprKind::Name(found) if found == name))
    }

    /// Whether `test` holds of this or of anything in it.
    fn any(&self, test: &impl Fn(&ExprKind) -> bool) -> bool {
        let filled = |template: &Template| {
            template.parts.iter().any(|part| matches!(part, Part::Fill(fill) if fill.any(test)))
        };
        let among = |items: &[Expr]| items.iter().any(|item| item.any(test));
        test(&self.kind)
            || match &self.kind {
                ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Name(_) | ExprKind::Error => {
                    false
                }
                ExprKind::Text(template) | ExprKind::BuiltName(template) => filled(template),
                ExprKind::List(items) | ExprKind::Call(_, items) => among(items),
                ExprKind::Field(a, _) | ExprKind::Negate(a) | ExprKind::Not(a) => a.any(test),
                ExprKind::BuiltField(a, template) => a.any(test) || filled(template),
                ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => a.any(test) || b.any(test),
                ExprKind::Choice(parts) => among(&parts[..]),
                ExprKind::System(_, args, options) => {
                    among(args) || options.iter().any(|(_, value)| value.any(test))
                }
            }
    }
}

#[derive(Clone, Debug)]
pub enum Statement {
    Var(Word, Option<Expr>),
    Assign(Assign),
    /// A call, for its effect.
    Call(Expr),
    /// Each `if` and `else if`, then the `else`.
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    Loop(Box<Loop>),
    /// `for (var item in list)`.
    Each(Word, Expr, Vec<Statement>),
    Block(Vec<Statement>),
    Break(Span),
    Continue(Span),
    Goto(Word),
    Label(Word),
    Return(Option<Expr>, Span),
}

#[derive(Clone, Debug)]
pub struct Assign {
    pub target: Expr,
    pub operator: Option<Arithmetic>,
    pub value: Expr,
    pub span: Span,
}

/// A `for`, or a `while`, which is one with no start and no step.
#[derive(Clone, Debug)]
pub struct Loop {
    pub start: Vec<Statement>,
    pub condition: Option<Expr>,
    pub step: Vec<Statement>,
    pub body: Vec<Statement>,
    pub span: Span,
}
