//! `<process>`, `<view>` and `<landmark>`.

use dramaturg_script::Text;
use dramaturg_script::names::Form;
use dramaturg_script::program::Arithmetic;
use dramaturg_script::syntax::{self, Assign, Expr, ExprKind, Statement};
use dramaturg_script::xml::{Element, Written};
use dramaturg_source::Diagnostic;

use super::draft::{Draft, Mention, Want};
use crate::limits::MAX_INDIVIDUALS;
use crate::model::{
    Condition, Effect, INSTANT, Individual, Kind, Link, Members, Reach, Reference, Rule,
};
use crate::term::{Binary, Term, Unary};

impl Draft<'_, '_, '_, '_> {
    pub fn process(mut self, element: &Element) -> (Rule, Vec<Mention>) {
        let diagnostics = self.context.diagnostics();
        let is_instant = element.flag("instant", diagnostics);
        self.rule.is_enabled =
            element.get("enabled").and_then(|it| it.flag(diagnostics)) != Some(false);
        self.rule.kind =
            if element.name == "view" { Kind::View } else { Kind::Process { is_instant } };
        element.children_named("individual").for_each(|child| _ = self.individual(child));
        self.rule.declared = self.rule.individuals.len();

        let mut relations = self.assignments(element, "relation");
        relations.retain(|relation| !self.takes_as_local(relation));
        for name in self.locals.keys().cloned().collect::<Vec<_>>() {
            self.size = 0;
            self.local(&name, Want::Number);
        }
        self.rule.relations = relations.iter().filter_map(|it| self.effect(it)).collect();
        for child in element.children_named("precondition") {
            let expr = self.parse(&child.text);
            let term = self.term(&expr, Want::Bool);
            self.rule.preconditions.extend(term);
        }
        for child in element.children_named("condition") {
            let expr = self.parse(&child.text);
            self.conditions(&expr);
        }
        let influences = self.assignments(element, "influence");
        self.rule.influences =
            influences.iter().filter_map(|it| self.influence(it, is_instant)).collect();

        let Rule { conditions, relations, influences, .. } = &mut self.rule;
        let only_flows = !is_instant && relations.is_empty() && !influences.is_empty();
        for Condition { greater, lesser, is_gentle, .. } in conditions {
            *is_gentle =
                only_flows && influences.iter().all(|it| it.term.fades_with(greater, lesser));
        }
        self.check_whole(element, is_instant);
        (self.rule, self.mentions)
    }

    fn check_whole(&mut self, element: &Element, is_instant: bool) {
        let (name, lacks) = (&self.rule.name, |part| element.children_named(part).next().is_none());
        let diagnostics = self.context.diagnostics();
        if lacks("individual") {
            let error = Diagnostic::error(element.span, format!("{name} needs an <individual>"));
            diagnostics
                .push(error.hint("write it as in <individual name=\"jug\" of=\"containers\"/>"));
        }
        if is_instant && lacks("condition") {
            let message = format!("{name} is instant, so it needs a <condition> that ends it");
            diagnostics.error(element.span, message);
        }
    }

    pub fn landmark(mut self, element: &Element, members: Members) -> (Rule, Vec<Mention>) {
        let [rising, falling] = ["rising", "falling"].map(|name| self.signal(element, name));
        let pauses = element.flag("pause", self.context.diagnostics());
        self.rule.kind = Kind::Landmark { rising, falling, pauses };
        self.rule.individuals.push(Individual {
            name: "SELF".into(),
            members,
            ..Individual::default()
        });
        self.rule.declared = 1;
        let [variable, at] = ["variable", "at"].map(|name| {
            let expr = self.parse(element.get(name)?);
            self.term(&expr, Want::Number)
        });
        self.rule.conditions.extend(variable.zip(at).map(|(greater, lesser)| Condition {
            greater,
            lesser,
            allows_equal: true,
            is_gentle: false,
        }));
        (self.rule, self.mentions)
    }

    fn parse(&mut self, written: &Written) -> Expr {
        syntax::expression(written, self.context.diagnostics())
    }

    fn signal(&mut self, element: &Element, attribute: &str) -> Option<Text> {
        element.get(attribute)?.name(Form::Label, self.context.diagnostics()).map(Text::from)
    }

    fn individual(&mut self, element: &Element) -> Option<()> {
        let written = element.get("name")?;
        let name = written.name(Form::Word, self.context.diagnostics())?;
        if self.individual_named(&name).is_some() {
            let message = format!("there is already an individual named {name}");
            return self.refuse(Diagnostic::error(written.span(), message));
        }
        if self.rule.individuals.len() == MAX_INDIVIDUALS {
            let message =
                format!("{} is over the limit of {MAX_INDIVIDUALS} individuals", self.rule.name);
            return self.refuse(Diagnostic::error(self.rule.span, message));
        }
        let members = self.groups.members(element.get("of")?, self.context);
        let link = self.link(element).unwrap_or_default();
        let [starts, stops] = ["starts", "stops"].map(|name| self.signal(element, name));
        self.rule.individuals.push(Individual { name, members, link, starts, stops });
        Some(())
    }

    fn link(&mut self, element: &Element) -> Option<Link> {
        match ["named", "near", "within"].map(|name| element.get(name)) {
            [None, None, None] => Some(Link::None),
            [Some(named), None, None] => {
                let (mut todo, mut references) = (vec![self.parse(named)], Vec::new());
                while let Some(expr) = todo.pop() {
                    match expr.kind {
                        ExprKind::Binary(syntax::Operator::Or, a, b) => todo.extend([*b, *a]),
                        _ => references.push(self.of_earlier(&expr, Want::Names)?),
                    }
                }
                Some(Link::Named(references))
            }
            [None, Some(near), Some(within)] => {
                let Some(individual) = self.individual_named(near.trim()) else {
                    return self.not_earlier(near.trim(), near.span());
                };
                let within = match self.parse(within) {
                    Expr { kind: ExprKind::Number(mm), .. } => Reach::Fixed(mm),
                    expr => Reach::Variable(self.of_earlier(&expr, Want::Number)?),
                };
                Some(Link::Near { individual, within })
            }
            _ => {
                let message = "an individual is found either by named, or by near and within";
                self.refuse(Diagnostic::error(element.span, message))
            }
        }
    }

    /// A variable of one of the individuals that have been declared so far.
    fn of_earlier(&mut self, expr: &Expr, want: Want) -> Option<Reference> {
        if let ExprKind::Field(of, field) = &expr.kind
            && let ExprKind::Name(name) = &of.kind
        {
            return match self.individual_named(name) {
                Some(at) => Some(self.mention((at, field.text.clone()), want, expr.span)),
                None => self.not_earlier(name, of.span),
            };
        }
        let message = "expected a variable of an earlier individual, as in path.to";
        let is_reported = matches!(expr.kind, ExprKind::Error);
        if is_reported { None } else { self.refuse(Diagnostic::error(expr.span, message)) }
    }

    fn not_earlier<T>(&mut self, name: &str, span: dramaturg_source::Span) -> Option<T> {
        let error = Diagnostic::error(span, format!("{name} is not bound in {}", self.rule.name));
        self.refuse(error.hint("an individual is found from those that are declared before it"))
    }

    fn assignments(&mut self, element: &Element, name: &str) -> Vec<Assign> {
        let mut assignments = Vec::new();
        for child in element.children_named(name) {
            let diagnostics = self.context.diagnostics();
            let statements = syntax::statements(&child.text, diagnostics);
            let mut is_sound = !child.text.trim().is_empty();
            for statement in statements {
                match statement {
                    Statement::Assign(
                        assign @ Assign {
                            operator: None | Some(Arithmetic::Add | Arithmetic::Subtract),
                            ..
                        },
                    ) => assignments.push(assign),
                    _ => is_sound = false,
                }
            }
            if !is_sound {
                diagnostics.error(
                    child.span,
                    format!("<{name}> takes a quantity, then =, += or -=, and a value"),
                );
            }
        }
        assignments
    }

    /// Whether a relation gives a name to a quantity of the rule's own.
    fn takes_as_local(&mut self, relation: &Assign) -> bool {
        let (ExprKind::Name(name), None) = (&relation.target.kind, relation.operator) else {
            return false;
        };
        if self.individual_named(name).is_some() || self.locals.contains_key(name) {
            let message = format!("{name} already stands for something in {}", self.rule.name);
            self.context.diagnostics().error(relation.target.span, message);
        } else {
            self.locals.insert(name.clone(), relation.value.clone());
        }
        true
    }

    fn effect(&mut self, Assign { target, operator, value, span }: &Assign) -> Option<Effect> {
        if matches!(&target.kind, ExprKind::Name(name) if self.locals.contains_key(name)) {
            let message = "this is given by a relation, so nothing else can change it";
            return self.refuse(Diagnostic::error(target.span, message));
        }
        let (path, term) = (self.path(target), self.term(value, Want::Number));
        let (path, term) = (path?, term?);
        if path.1 == "INDEX" {
            return self.refuse(Diagnostic::error(target.span, "INDEX is read-only"));
        }
        let term =
            if *operator == Some(Arithmetic::Subtract) { Unary::Negate.of(term) } else { term };
        let slot = self.slot(path, Want::Number, target.span);
        Some(Effect { slot, term, adds: operator.is_some(), span: *span })
    }

    fn influence(&mut self, assign: &Assign, is_instant: bool) -> Option<Effect> {
        if assign.operator.is_none() {
            let error =
                Diagnostic::error(assign.span, "an influence adds or takes away, with += or -=");
            return self
                .refuse(error.hint("a quantity that equals something belongs in a <relation>"));
        }
        let mut effect = self.effect(assign)?;
        if is_instant {
            effect.term = Binary::Multiply.of(effect.term, Term::Number(INSTANT));
        }
        Some(effect)
    }
}
