//! Reads `<law>` and `<macro>`. A macro is written out wherever it is used.

use std::collections::BTreeSet;

use dramaturg_causality::{EventId, Law, MAX_STEPS, Recast, Role, Step, Term};
use dramaturg_script::names::Form;
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Formula, Type};
use dramaturg_source::{Diagnostic, Span, did_you_mean};

use super::super::book::{Given, Rule};
use super::super::table::LAW;
use super::{Reader, miscounted, term};

/// How many mm from what it replaces a stand-in may be, unless its `<swap>` says otherwise.
const WITHIN: f64 = 5_000.0;
const FURTHEST: f64 = 1e9;

/// One law, as it is being read.
struct Scope<'s, 'a> {
    context: usize,
    /// What the context's names are called here: a macro's parameters rename them.
    names: Vec<String>,
    given: Vec<Given>,
    macros: &'s [(String, &'a Element)],
    used: &'s mut BTreeSet<String>,
    /// The macros that are being written out, outermost first.
    open: Vec<String>,
    /// Steps so far, of which each `<use>` is one.
    size: usize,
}

impl Scope<'_, '_> {
    fn give(&mut self, given: Given) -> u32 {
        self.given.push(given);
        self.given.len() as u32 - 1
    }
}

impl<'a> Reader<'_, '_, 'a, '_> {
    pub(super) fn laws(&mut self) {
        let (mut macros, mut used, mut laws) = (Vec::new(), BTreeSet::new(), Vec::new());
        for element in self.cx.in_show("macro") {
            let Some((name, span)) = self.name(element, "name", Form::Label) else { continue };
            self.cx.declare("macro", &name, span);
            macros.push((name, element));
        }
        for element in self.cx.in_show("law") {
            let Some((name, span)) = self.name(element, "name", Form::Label) else { continue };
            self.cx.declare(LAW, &name, span);
            let Some(context) = self.context_of(element) else { continue };
            let names = self.book.contexts[context].names.clone();
            let guards = self.guards(element, &names);
            let (given, open, size) = Default::default();
            let mut scope =
                Scope { context, names, given, macros: &macros, used: &mut used, open, size };
            let mut steps = self.steps(element, &mut scope);
            if let Some(otherwise) = self.otherwise(element, &mut scope) {
                scope.size += 1;
                steps = vec![Step::Choice { options: vec![steps], otherwise: Some(otherwise) }];
            }
            if scope.size > MAX_STEPS {
                self.error(span, format!("this law is over the limit of {MAX_STEPS} steps"), None);
            }
            let enacted = element.get("enacted").and_then(|it| it.flag(self.cx.diagnostics()));
            let rule = Rule { is_enacted: enacted.unwrap_or(true), guards, given: scope.given };
            self.book.contexts[context].laws.push(laws.len());
            self.book.rules.push(rule);
            laws.push(Law { name: name.into(), steps });
        }
        self.book.laws = laws;
        for (name, element) in macros.iter().filter(|(name, _)| !used.contains(name)) {
            let message = format!("no law uses the macro {name}, so its steps are not checked");
            self.cx.diagnostics().push(Diagnostic::warning(element.span, message).absence(None));
        }
    }

    fn context_of(&mut self, law: &Element) -> Option<usize> {
        let (name, span) = self.name(law, "on", Form::Label)?;
        let names = || self.book.contexts.iter().map(|kind| kind.name.as_str());
        let found = names().position(|known| known == name);
        if found.is_none() {
            let error = Diagnostic::error(span, format!("no context named {name}"));
            let error = error.absence(did_you_mean(&name, names()));
            self.cx.diagnostics().push(error);
        }
        found
    }

    fn otherwise(&mut self, parent: &Element, scope: &mut Scope<'_, 'a>) -> Option<Vec<Step>> {
        let mut all = parent.children_named("otherwise");
        let first = all.next()?;
        all.for_each(|it| self.error(it.span, "there is an <otherwise> here already", None));
        Some(self.steps(first, scope))
    }

    fn steps(&mut self, parent: &Element, scope: &mut Scope<'_, 'a>) -> Vec<Step> {
        let mut steps = Vec::new();
        for element in
            parent.children.iter().filter(|it| !matches!(&*it.name, "guard" | "otherwise"))
        {
            if scope.size > MAX_STEPS {
                break;
            }
            scope.size += 1;
            match &*element.name {
                "use" => steps.extend(self.write_out(element, scope).into_iter().flatten()),
                _ => steps.extend(self.step(element, scope)),
            }
        }
        steps
    }

    fn step(&mut self, element: &Element, scope: &mut Scope<'_, 'a>) -> Option<Step> {
        Some(match &*element.name {
            "swap" => self.swap(element, scope)?,
            "exchange" => Step::Exchange(self.recast(element, "role", scope)?),
            "move" => self.displace(element, scope)?,
            "reorder" => {
                let names = self.names(element, "events", Form::Label).into_iter();
                Step::Reorder(names.filter_map(|name| self.known_event(name)).collect())
            }
            "delay" => {
                let seconds = self.term(element.get("time")?, Type::Number, scope);
                Step::Delay { seconds, only: self.only(element) }
            }
            "reverse" => Step::Reverse,
            "undo" => {
                if self.events.iter().all(|kind| kind.opposite.is_none()) {
                    let hint =
                        "declare one, as in <event name=\"BREAK\" opposite=\"MEND\"/>".into();
                    self.error(
                        element.span,
                        "no event has an opposite to be undone by",
                        Some(hint),
                    );
                }
                Step::Undo { after: self.term(element.get("after")?, Type::Number, scope) }
            }
            "add" => {
                let names = scope.names.clone();
                Step::Add(self.cue(element, &names, |formula| scope.give(Given::Value(formula)))?)
            }
            "delete" => Step::Delete { only: self.only(element) },
            _ => {
                let options = element.children_named("option");
                let options: Vec<_> = options.map(|option| self.steps(option, scope)).collect();
                if options.is_empty() {
                    self.error(element.span, "a choice needs an <option>", None);
                }
                Step::Choice { options, otherwise: self.otherwise(element, scope) }
            }
        })
    }

    fn term(&mut self, written: &Written, ty: Type, scope: &mut Scope) -> Term {
        term(self.cx.formula(&scope.names, written, ty), |it| scope.give(Given::Value(it)))
    }

    fn only(&mut self, element: &Element) -> Option<EventId> {
        let name = self.name(element, "event", Form::Label)?;
        self.known_event(name)
    }

    fn role(&mut self, (name, span): (String, Span), scope: &Scope) -> Option<usize> {
        let found = scope.names.iter().position(|known| *known == name);
        if found.is_none() {
            let hint = did_you_mean(&name, scope.names.iter().map(String::as_str));
            let hint = hint.unwrap_or_else(|| format!("it has {}", scope.names.join(", ")));
            let context = &self.book.contexts[scope.context].name;
            self.error(span, format!("{context} has no role named {name}"), Some(hint));
        }
        found
    }

    fn recast(&mut self, element: &Element, attribute: &str, scope: &Scope) -> Option<Recast> {
        let name = self.name(element, attribute, Form::Agent)?;
        let role = self.role(name, scope)?;
        let needs = self.fits[scope.context].get(role).copied();
        Some(Recast { role: Role(role as u32), needs, only: self.only(element) })
    }

    fn swap(&mut self, element: &Element, scope: &Scope) -> Option<Step> {
        let recast = self.recast(element, "role", scope)?;
        if element.get("with").is_some() {
            if let Some(stray) = element.get("among").or(element.get("within")) {
                self.error(stray.span(), "a swap with another role does not search", None);
            }
            return Some(Step::Trade([recast, self.recast(element, "with", scope)?]));
        }
        let own = self.book.contexts[scope.context].roles.get(recast.role.0 as usize).cloned();
        let whom = match own.filter(|whom| !whom.groups.is_empty() || whom.agents.len() > 1) {
            _ if element.get("among").is_some() => self.whom(element, "among"),
            Some(whom) => whom,
            None => {
                let hint = "give its <role> a group with of=\"…\", or add among=\"…\"".into();
                self.error(element.span, "nothing says what else could play this role", Some(hint));
                return None;
            }
        };
        let within = self.number(element.get("within"), 0.0..=FURTHEST).unwrap_or(WITHIN);
        Some(Step::Swap { recast, among: self.shared_trait(whom, Vec::new(), &[]), within })
    }

    fn displace(&mut self, element: &Element, scope: &mut Scope) -> Option<Step> {
        let mut recast = self.recast(element, "role", scope)?;
        let to = match ["to", "from", "along", "mirror"].map(|name| element.get(name)) {
            [Some(to), None, None, None] => self.term(to, Type::Any, scope),
            [None, Some(from), Some(along), mirror] => {
                let mut vector =
                    |it| -> Formula { self.cx.formula(&scope.names, it, Type::Vector) };
                let ray = Given::Ray {
                    from: vector(from),
                    along: vector(along),
                    mirror: mirror.map(vector),
                };
                // So that a ray which hits no agent is no outcome.
                recast
                    .needs
                    .get_or_insert_with(|| self.shared_trait(Default::default(), vec![], &[]));
                Term::Given(scope.give(ray))
            }
            _ => {
                let hint = "give it to, or a ray with from, along and perhaps mirror".into();
                self.error(element.span, "a move needs exactly one destination", Some(hint));
                return None;
            }
        };
        Some(Step::Move { recast, to })
    }

    fn write_out(&mut self, element: &Element, scope: &mut Scope<'_, 'a>) -> Option<Vec<Step>> {
        let (name, span) = self.name(element, "macro", Form::Label)?;
        let Some(&(_, body)) = scope.macros.iter().find(|(known, _)| *known == name) else {
            let hint = did_you_mean(&name, scope.macros.iter().map(|(known, _)| known.as_str()));
            self.error(span, format!("no macro named {name}"), hint);
            return None;
        };
        scope.used.insert(name.clone());
        if let Some(first) = scope.open.iter().position(|open| *open == name) {
            let round = scope.open[first..].join(" → ");
            self.error(span, format!("this macro uses itself: {round} → {name}"), None);
            return None;
        }
        let (params, args) =
            (self.names(body, "params", Form::Word), self.names(element, "args", Form::Agent));
        if params.len() != args.len() {
            self.error(span, miscounted(&name, params.len(), "role", args.len()), None);
            return None;
        }
        let mut inner = self.book.contexts[scope.context].names.clone();
        let is_hidden = |own: &&mut String| params.iter().any(|(param, _)| param == *own);
        inner.iter_mut().filter(is_hidden).for_each(String::clear);
        for ((param, _), arg) in params.iter().zip(args) {
            inner[self.role(arg, scope)?].clone_from(param);
        }
        let outer = std::mem::replace(&mut scope.names, inner);
        scope.open.push(name);
        let steps = self.steps(body, scope);
        scope.open.pop();
        scope.names = outer;
        Some(steps)
    }
}
