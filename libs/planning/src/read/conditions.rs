//! Variables, atoms and conditions.

use dramaturg_source::{Diagnostic, did_you_mean};

use super::declarations::OBJECT;
use super::tree::folded;
use super::{Form, Items, Reader};
use crate::model::{Atom, Condition, Fact, Parameter, Quantified, Term, TypeId, VariableId};

/// How many variables can be in scope. The competitions' largest method has about fifty.
pub const MAX_VARIABLES: usize = 1000;

const OPERATORS: [&str; 7] = ["and", "or", "not", "imply", "forall", "exists", "when"];

/// The variables that can be named. A variable's id is its place.
#[derive(Clone, Default)]
pub struct Scope(Vec<(String, TypeId)>);

impl Scope {
    pub fn of(parameters: &[Parameter]) -> Self {
        Scope(parameters.iter().map(|own| (folded(&own.name).into_owned(), own.ty)).collect())
    }

    /// With the next `count` ids left unused.
    pub(super) fn skipping(&self, count: usize) -> Self {
        Scope([self.0.clone(), vec![(String::new(), OBJECT); count]].concat())
    }
}

impl Reader {
    /// A list of typed variables, which are added to the scope.
    pub fn parameters(&mut self, list: Option<Form<'_>>, scope: &mut Scope) -> Vec<Parameter> {
        match list {
            Some(list) if list.is_list() => self.variables(list.items(), scope, false),
            Some(word) => self.expected("a list of variables", word).unwrap_or_default(),
            None => Vec::new(),
        }
    }

    pub(super) fn variables(
        &mut self,
        items: Items<'_>,
        scope: &mut Scope,
        may_repeat: bool,
    ) -> Vec<Parameter> {
        let (mut parameters, outer) = (Vec::new(), scope.0.len());
        for (names, ty) in self.groups(items) {
            let ty = ty.and_then(|ty| self.ty(ty)).unwrap_or(OBJECT);
            for name in names {
                if scope.0.len() == MAX_VARIABLES {
                    let message = format!("there are over {MAX_VARIABLES} variables here");
                    self.diagnostics.unread(Diagnostic::error(name.span(), message));
                    return parameters;
                }
                let key = folded(name.text()).into_owned();
                if !key.starts_with('?') || key.len() == 1 {
                    self.expected::<()>("a variable, such as ?who", name);
                } else if !may_repeat && scope.0[outer..].iter().any(|(other, _)| *other == key) {
                    let message = format!("{} is declared twice", name.text());
                    self.diagnostics.error(name.span(), message);
                }
                scope.0.push((key, ty));
                parameters.push(Parameter { name: name.text().into(), ty });
            }
        }
        parameters
    }

    /// The variables of a quantifier, and the scope inside it.
    pub(super) fn quantified(&mut self, list: Form<'_>, outer: &Scope) -> (Vec<Quantified>, Scope) {
        let mut inner = outer.clone();
        let ids = (outer.0.len()..).map(VariableId::new);
        let variables = ids.zip(self.parameters(Some(list), &mut inner));
        (variables.map(|(variable, parameter)| Quantified { variable, parameter }).collect(), inner)
    }

    pub fn term(&mut self, form: Form<'_>, scope: &Scope) -> Option<Term> {
        if !form.text().starts_with('?') {
            return self.object(form).map(Term::Object);
        }
        let key = folded(form.text());
        let found = scope.0.iter().rposition(|(name, _)| *name == key);
        if found.is_none() && self.may_suggest() {
            let hint = did_you_mean(form.text(), scope.0.iter().map(|(name, _)| &**name));
            let message = format!("unknown variable {}", form.text());
            self.report(Diagnostic::error(form.span(), message).maybe_hint(hint));
        }
        found.map(|index| Term::Variable(VariableId::new(index)))
    }

    /// The arguments that follow `name`, checked against the parameters that `of` finds.
    pub(super) fn arguments(
        &mut self,
        (name, items): (Form<'_>, Items<'_>),
        of: impl Fn(&Reader) -> &[Parameter],
        scope: &Scope,
    ) -> Option<Vec<Term>> {
        let (wanted, given) = (of(self).len(), items.clone().count());
        let mut terms = Vec::with_capacity(wanted);
        for (index, form) in items.enumerate() {
            let Some(term) = self.term(form, scope).filter(|_| wanted == given) else { continue };
            if let Some(error) = self.misfit(form, term, &of(self)[index], name, scope) {
                self.report(error);
            }
            terms.push(term);
        }
        if wanted != given {
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("{} takes {wanted} argument{plural}, not {given}", name.text());
            let typed = |own: &Parameter| format!(" {} - {}", own.name, self.type_name(own.ty));
            let typed: String = of(self).iter().map(typed).collect();
            let hint = format!("it is declared as ({}{typed})", name.text());
            self.report(Diagnostic::error(name.span(), message).hint(hint));
        }
        (terms.len() == wanted && wanted == given).then_some(terms)
    }

    /// A variable of a wider type fits: it then stands only for objects of the narrower.
    fn misfit(
        &self,
        form: Form<'_>,
        term: Term,
        parameter: &Parameter,
        of: Form<'_>,
        scope: &Scope,
    ) -> Option<Diagnostic> {
        let own = match term {
            _ if self.diagnostics.is_full() => None,
            Term::Object(object) if self.is_member(object, parameter.ty) => None,
            Term::Object(object) => self.model.objects[object.index()].types.first().copied(),
            Term::Variable(variable) => {
                Some(scope.0[variable.index()].1).filter(|&own| !self.overlap(own, parameter.ty))
            }
        }?;
        let (own, wanted) = (self.type_name(own), self.type_name(parameter.ty));
        let (term, name, of) = (form.text(), &parameter.name, of.text());
        let message = format!("{term} is of type {own}, but {name} of {of} is of type {wanted}");
        Some(Diagnostic::error(form.span(), message))
    }

    fn type_name(&self, ty: TypeId) -> &str {
        &self.model.types[ty.index()].name
    }

    fn atom(&mut self, form: Form<'_>, scope: &Scope) -> Option<Atom> {
        let Some((name, rest)) = form.split() else {
            return self.expected("a predicate and its arguments, in parentheses", form);
        };
        let predicate = match self.predicates.get(name.text()) {
            Some(predicate) => predicate,
            None if self.refuses(name) => return None,
            None if OPERATORS.iter().any(|operator| name.is(operator)) => {
                self.diagnostics.error(name.span(), format!("{} cannot be used here", name.text()));
                return None;
            }
            None => self.predicate(name)?,
        };
        let arguments = self.arguments(
            (name, rest),
            |reader| &reader.model.predicates[predicate.index()].parameters,
            scope,
        )?;
        Some(Atom { predicate, arguments })
    }

    /// An atom or its negation, and whether it is the atom.
    pub(super) fn literal(&mut self, form: Form<'_>, scope: &Scope) -> Option<(Atom, bool)> {
        match form.split() {
            Some((head, rest)) if head.is("not") => {
                let [atom] = self.operands(head, rest, "(not FACT)")?;
                Some((self.atom(atom, scope)?, false))
            }
            _ => Some((self.atom(form, scope)?, true)),
        }
    }

    /// A fact or its negation, and whether it is the fact.
    pub fn fact(&mut self, form: Form<'_>) -> Option<(Fact, bool)> {
        let (Atom { predicate, arguments }, holds) = self.literal(form, &Scope::default())?;
        let object = |term| match term {
            Term::Object(object) => Some(object),
            Term::Variable(_) => None,
        };
        let arguments = arguments.into_iter().map(object).collect::<Option<_>>()?;
        Some((Fact { predicate, arguments }, holds))
    }

    /// What follows `head`, if it is as many forms as `shape` shows.
    pub fn operands<'a, const N: usize>(
        &mut self,
        head: Form<'_>,
        rest: Items<'a>,
        shape: &str,
    ) -> Option<[Form<'a>; N]> {
        let operands = rest.clone().exactly();
        if operands.is_none() {
            let plural = if N == 1 { "" } else { "s" };
            let message = format!("{} takes {N} part{plural}, not {}", head.text(), rest.count());
            self.report(Diagnostic::error(head.span(), message).hint(format!("write {shape}")));
        }
        operands
    }

    /// After an error, it is one that always holds.
    pub fn condition(&mut self, form: Form<'_>, scope: &Scope) -> Condition {
        self.try_condition(form, scope).unwrap_or_default()
    }

    fn try_condition(&mut self, form: Form<'_>, scope: &Scope) -> Option<Condition> {
        let Some((head, rest)) = form.split() else {
            return form.conjuncts().next().and_then(|_| self.expected("a condition", form));
        };
        let keyword = folded(head.text());
        Some(match &*keyword {
            "and" => Condition::And(rest.map(|part| self.condition(part, scope)).collect()),
            "or" => Condition::Or(rest.map(|part| self.condition(part, scope)).collect()),
            "not" => {
                let [inner] = self.operands(head, rest, "(not CONDITION)")?;
                Condition::Not(Box::new(self.condition(inner, scope)))
            }
            "imply" => {
                let parts = self.operands(head, rest, "(imply CONDITION CONDITION)")?;
                let [given, then] = parts.map(|part| Box::new(self.condition(part, scope)));
                Condition::Imply(given, then)
            }
            "forall" | "exists" => {
                let shape = format!("({keyword} (?x - TYPE) CONDITION)");
                let [list, body] = self.operands(head, rest, &shape)?;
                let (variables, inner) = self.quantified(list, scope);
                let make = if keyword == "forall" { Condition::Forall } else { Condition::Exists };
                make(variables, Box::new(self.condition(body, &inner)))
            }
            "=" if !rest.clone().any(Form::is_list) => {
                let parts = self.operands(head, rest, "(= ?a ?b)")?;
                let [a, b] = parts.map(|part| self.term(part, scope));
                Condition::Equal(a?, b?)
            }
            "sortof" | "typeof" if self.predicates.get(&keyword).is_none() => {
                let [term, dash, ty] = self.operands(head, rest, "(sortof ?x - TYPE)")?;
                if !dash.is("-") {
                    return self.expected("a dash", dash);
                }
                let (term, ty) = (self.term(term, scope), self.ty(ty));
                Condition::OfType(term?, ty?)
            }
            _ => Condition::Atom(self.atom(form, scope)?),
        })
    }
}
