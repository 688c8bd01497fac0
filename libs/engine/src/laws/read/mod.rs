//! Reads events, context events and laws into a [`Book`].

mod contexts;
mod events;
mod loops;
mod steps;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use dramaturg_causality::{Cue, EventId, EventKind, Role, Term, TraitId};
use dramaturg_script::names::Form;
use dramaturg_script::program::GroupId;
use dramaturg_script::vocabulary::Table;
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Dialect, Formula, Type};
use dramaturg_source::{Diagnostic, Span, did_you_mean};

use super::book::{Book, Settings, Trait, Whom};
use super::table::TABLE;

/// The ranges of the attributes of `<causality>`.
const RATES: RangeInclusive<f64> = 0.01..=1000.0;
const TIMEOUTS: RangeInclusive<f64> = 0.001..=60.0;
const CHAINS: RangeInclusive<f64> = 1.0..=10_000.0;

#[derive(Default)]
pub(crate) struct LawDialect(Book);

impl LawDialect {
    pub fn into_book(self) -> Book {
        self.0
    }
}

impl Dialect for LawDialect {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn compile(&mut self, context: &mut Context) {
        let mut reader = Reader {
            cx: context,
            book: &mut self.0,
            events: Vec::new(),
            params: Vec::new(),
            fits: Vec::new(),
            shared_traits: BTreeMap::new(),
        };
        reader.settings();
        reader.events();
        reader.contexts();
        reader.laws();
        reader.book.events = reader.events;
        loops::warn(&self.0, context.diagnostics());
    }
}

struct Reader<'r, 'c, 'a, 'f> {
    cx: &'r mut Context<'c, 'a, 'f>,
    book: &'r mut Book,
    events: Vec<EventKind>,
    /// Each event's, if it is declared.
    params: Vec<Option<Vec<String>>>,
    /// For each context and role, what is asked of a stand-in.
    fits: Vec<Vec<TraitId>>,
    /// Those that are written alike are worked out once for each object.
    shared_traits: BTreeMap<String, TraitId>,
}

impl Reader<'_, '_, '_, '_> {
    fn error(&mut self, span: Span, message: impl Into<String>, hint: Option<String>) {
        self.cx.diagnostics().push(Diagnostic::error(span, message).maybe_hint(hint));
    }

    fn name(&mut self, element: &Element, attribute: &str, form: Form) -> Option<(String, Span)> {
        let written = element.get(attribute)?;
        Some((written.name(form, self.cx.diagnostics())?, written.span()))
    }

    fn names(&mut self, element: &Element, attribute: &str, form: Form) -> Vec<(String, Span)> {
        element.get(attribute).map_or_else(Vec::new, |it| it.names(form, self.cx.diagnostics()))
    }

    fn number(&mut self, written: Option<&Written>, range: RangeInclusive<f64>) -> Option<f64> {
        let number = written?.number(self.cx.diagnostics())?;
        if !range.contains(&number) {
            let message = format!("this must be from {} to {}", range.start(), range.end());
            self.error(written?.span(), message, None);
        }
        Some(number)
    }

    fn settings(&mut self) {
        let elements = self.cx.in_show("causality");
        let Some((element, others)) = elements.split_first() else { return };
        for other in others {
            let error = Diagnostic::error(other.span, "a show has only one <causality>");
            self.cx.diagnostics().push(error.related(element.span, "this is the first"));
        }
        let usual = Settings::default();
        self.book.settings = Settings {
            intercept: self.whom(element, "intercept"),
            rate: self.number(element.get("rate"), RATES).unwrap_or(usual.rate),
            surprise: self.number(element.get("surprise"), 0.0..=1.0).unwrap_or(usual.surprise),
            timeout: self.number(element.get("timeout"), TIMEOUTS).unwrap_or(usual.timeout),
            chain: self.number(element.get("chain"), CHAINS).map_or(usual.chain, |n| n as u32),
        };
    }

    fn whom(&mut self, element: &Element, attribute: &str) -> Whom {
        let mut whom = Whom::default();
        let Some(written) = element.get(attribute).filter(|it| it.trim() != "*") else {
            return whom;
        };
        if written.trim().is_empty() {
            self.error(written.span(), "expected the names of groups or agents, or *", None);
        }
        for (name, span) in self.names(element, attribute, Form::Agent) {
            let program = self.cx.program();
            match program.groups.get(&name) {
                Some(group) => whom.groups.push(GroupId(group)),
                None if program.agent_names.get(&name).is_some() => whom.agents.push(name.into()),
                None => {
                    let hint = did_you_mean(&name, program.addresses());
                    let error = Diagnostic::error(span, format!("no group or agent named {name}"));
                    self.cx.diagnostics().push(error.absence(hint));
                    whom.agents.push(name.into());
                }
            }
        }
        whom
    }

    fn add_trait(&mut self, new: Trait) -> TraitId {
        self.book.traits.push(new);
        TraitId(self.book.traits.len() as u32 - 1)
    }

    /// `written` is what its guards say.
    fn shared_trait(&mut self, whom: Whom, about: Vec<Formula>, written: &[&str]) -> TraitId {
        let key = format!("{:?} {:?} {written:?}", whom.groups, whom.agents);
        let known = self.shared_traits.get(&key).copied();
        let id = known.unwrap_or_else(|| self.add_trait(Trait { whom, about, ..Trait::default() }));
        self.shared_traits.insert(key, id);
        id
    }

    fn guards(&mut self, element: &Element, names: &[String]) -> Vec<Formula> {
        let guards = element.children_named("guard");
        guards.map(|guard| self.cx.formula(names, &guard.text, Type::Bool)).collect()
    }

    /// A `<then>` or an `<add>`. `give` keeps a formula, and says where.
    fn cue(
        &mut self,
        element: &Element,
        names: &[String],
        mut give: impl FnMut(Formula) -> u32,
    ) -> Option<Cue> {
        let (name, span) = self.name(element, "event", Form::Label)?;
        let event = *self.book.event_ids.get(&*name)?;
        let to = self.cx.formula(names, element.get("to")?, Type::Text);
        let args = element.get("args").map_or_else(Vec::new, |it| self.cx.formulas(names, it));
        let after = element.get("after").map(|it| self.cx.formula(names, it, Type::Number));
        if let Some(params) = self.params_of(event).filter(|params| params.len() != args.len()) {
            let hint = format!("it is {name}({})", params.join(", "));
            let message = miscounted(&name, params.len(), "argument", args.len());
            self.error(span, message, Some(hint));
        }
        let mut term = |formula| term(formula, &mut give);
        let (to, args) = (term(to), args.into_iter().map(&mut term).collect());
        Some(Cue { event, to, args, after: after.map(term) })
    }

    fn params_of(&self, event: EventId) -> Option<&[String]> {
        self.params[event.0 as usize].as_deref()
    }
}

/// A bare role follows whatever a law does to it. All else is worked out once.
fn term(formula: Formula, give: impl FnOnce(Formula) -> u32) -> Term {
    if formula.is_bare {
        Term::Role(Role(formula.reads[0] as u32))
    } else {
        Term::Given(give(formula))
    }
}

/// The elements in one, at any depth.
fn descendants(element: &Element) -> Vec<&Element> {
    element
        .children
        .iter()
        .flat_map(|child| [child].into_iter().chain(descendants(child)))
        .collect()
}

fn miscounted(name: &str, takes: usize, noun: &str, given: usize) -> String {
    format!("{name} takes {takes} {noun}{}, not {given}", if takes == 1 { "" } else { "s" })
}
