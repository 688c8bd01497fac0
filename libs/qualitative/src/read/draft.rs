//! A rule that is being read, and the names that it can use.

use dramaturg_script::program::vector_part;
use dramaturg_script::syntax::{Expr, ExprKind};
use dramaturg_script::xml::Element;
use dramaturg_script::{Context, Type};
use dramaturg_source::{Diagnostic, Span, did_you_mean};
use indexmap::{IndexMap, IndexSet};

use super::groups::{Groups, declared_agent};
use crate::model::{Individual, Kind, Reference, Rule, VariableId};

/// What a variable is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Want {
    Number,
    Bool,
    /// To be compared with `eq` or `ne`.
    Comparable,
    /// To say which agents take a part.
    Names,
}

impl Want {
    pub fn accepts(self, ty: Type) -> bool {
        match self {
            Want::Number => ty == Type::Number,
            Want::Bool => ty == Type::Bool,
            Want::Comparable => matches!(ty, Type::Number | Type::Bool | Type::Text),
            Want::Names => matches!(ty, Type::Text | Type::List),
        }
    }

    pub fn described(self) -> &'static str {
        match self {
            Want::Number => "a number",
            Want::Bool => "a bool",
            Want::Comparable => "a number, a bool or a text",
            Want::Names => "an agent's name, or a list of names",
        }
    }
}

/// A place in which a rule names a variable.
pub(super) struct Mention {
    pub reference: Reference,
    pub want: Want,
    pub span: Span,
}

pub(super) struct Draft<'d, 'c, 'a, 'f> {
    pub context: &'d mut Context<'c, 'a, 'f>,
    pub groups: &'d Groups,
    variables: &'d mut IndexSet<String>,
    pub rule: Rule,
    pub mentions: Vec<Mention>,
    /// The quantities that are the rule's own, such as a rate of flow.
    pub locals: IndexMap<String, Expr>,
    /// Those that are being written out.
    pub open: Vec<String>,
    /// Values and operators in the expression so far.
    pub size: usize,
}

impl<'d, 'c, 'a, 'f> Draft<'d, 'c, 'a, 'f> {
    pub fn new(
        name: String,
        element: &Element,
        context: &'d mut Context<'c, 'a, 'f>,
        groups: &'d Groups,
        variables: &'d mut IndexSet<String>,
    ) -> Self {
        let rule = Rule {
            name: name.into(),
            span: element.span,
            kind: Kind::View,
            is_enabled: true,
            individuals: Vec::new(),
            declared: 0,
            slots: Vec::new(),
            preconditions: Vec::new(),
            conditions: Vec::new(),
            relations: Vec::new(),
            influences: Vec::new(),
        };
        let (mentions, locals, open, size) = Default::default();
        Draft { context, groups, variables, rule, mentions, locals, open, size }
    }

    pub fn refuse<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.context.diagnostics().push(error);
        None
    }

    pub fn individual_named(&self, name: &str) -> Option<usize> {
        self.rule.individuals.iter().position(|individual| individual.name == name)
    }

    pub fn unbound<T>(&mut self, name: &str, span: Span) -> Option<T> {
        let individuals = self.rule.individuals.iter().map(|individual| individual.name.as_str());
        let known = individuals.chain(self.locals.keys().map(String::as_str));
        let first = self.rule.individuals.first().map_or("it", |individual| &individual.name);
        let hint = did_you_mean(name, known).unwrap_or_else(|| {
            format!("declare it with <individual> or <relation>, or say whose it is, as in {first}.{name}")
        });
        let message = format!("{name} is not bound in {}", self.rule.name);
        self.refuse(Diagnostic::error(span, message).hint(hint))
    }

    /// An individual, or else an agent that is named outright.
    fn owner(&mut self, name: &str) -> Option<usize> {
        self.individual_named(name).or_else(|| {
            let members = declared_agent(self.context.program(), name)?;
            let agent = Individual { name: name.into(), members, ..Individual::default() };
            self.rule.individuals.push(agent);
            Some(self.rule.individuals.len() - 1)
        })
    }

    /// Whose variable `jug.amount` or `ball.location.x` is, and its name. In a landmark, a variable
    /// with no owner is the agent's own.
    pub fn path(&mut self, expr: &Expr) -> Option<(usize, String)> {
        let is_landmark = self.rule.is_landmark();
        match &expr.kind {
            ExprKind::Name(name) if is_landmark => return Some((0, name.clone())),
            ExprKind::Name(name) if self.individual_named(name).is_none() => {
                return self.unbound(name, expr.span);
            }
            ExprKind::Field(of, field) => {
                if let ExprKind::Name(name) = &of.kind
                    && let Some(owner) = self.owner(name)
                {
                    return Some((owner, field.text.clone()));
                }
                let (owner, vector) = self.path(of)?;
                if let Some(part) = vector_part(&field.text).filter(|_| !vector.contains('.')) {
                    return Some((
                        owner,
                        format!("{vector}.{}", ["x", "y", "z"][usize::from(part)]),
                    ));
                }
            }
            _ => {}
        }
        self.refuse(
            Diagnostic::error(expr.span, "expected an individual's variable")
                .hint("write it as in jug.amount, or ball.location.x for a part of a vector"),
        )
    }

    pub fn mention(
        &mut self,
        (individual, name): (usize, String),
        want: Want,
        span: Span,
    ) -> Reference {
        let variable = VariableId(self.variables.insert_full(name).0 as u32);
        let reference = Reference { individual, variable };
        self.mentions.push(Mention { reference, want, span });
        reference
    }

    pub fn slot(&mut self, path: (usize, String), want: Want, span: Span) -> u32 {
        let reference = self.mention(path, want, span);
        let slots = &mut self.rule.slots;
        slots.iter().position(|&slot| slot == reference).unwrap_or_else(|| {
            slots.push(reference);
            slots.len() - 1
        }) as u32
    }
}
