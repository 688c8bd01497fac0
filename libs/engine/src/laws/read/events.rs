//! Reads `<event>`.

use std::collections::{BTreeMap, BTreeSet};

use dramaturg_causality::{EventId, EventKind};
use dramaturg_script::Type;
use dramaturg_script::names::Form;
use dramaturg_script::program::TemplateId;
use dramaturg_script::vocabulary::is_core_signal;
use dramaturg_script::xml::Element;
use dramaturg_source::{Diagnostic, Span, did_you_mean};

use super::super::book::{Trait, Whom};
use super::super::table::BUILT_IN;
use super::{Reader, descendants};

impl Reader<'_, '_, '_, '_> {
    /// The events are those that are built in, those that are declared, and any effect.
    pub(super) fn events(&mut self) {
        for (name, params) in BUILT_IN {
            let event = self.intern(name);
            self.params[event.0 as usize] = Some(params.iter().map(|&it| it.into()).collect());
        }
        let declared = self.cx.in_show("event");
        let declared: Vec<_> = declared.into_iter().filter_map(|it| self.declare(it)).collect();
        for (event, element) in declared {
            self.oppose(event, element);
        }

        let holders = ["context", "law", "macro"].into_iter().flat_map(|it| self.cx.in_show(it));
        let parts: Vec<&Element> = holders.flat_map(descendants).collect();
        let whens = parts.iter().filter(|part| part.name == "when");
        let heard: BTreeSet<&str> = whens.filter_map(|it| Some(it.get("event")?.trim())).collect();
        heard.iter().for_each(|name| self.cx.hears(name));
        for effect in parts.into_iter().filter(|part| matches!(&*part.name, "then" | "add")) {
            let Some((name, span)) = self.event_name(effect, "event") else { continue };
            self.intern(&name);
            let signals = &self.cx.program().signals;
            if signals.get(&name).is_none() {
                let hint = did_you_mean(&name, signals.iter());
                let warning =
                    Diagnostic::warning(span, format!("no action takes the signal {name}"));
                self.cx.diagnostics().push(warning.absence(hint));
            }
        }
        self.book.listeners.resize(self.events.len(), Vec::new());
    }

    fn event_name(&mut self, element: &Element, attribute: &str) -> Option<(String, Span)> {
        let (name, span) = self.name(element, attribute, Form::Label)?;
        // They are about the show, and not about an object. No law may hold them up.
        if is_core_signal(&name) {
            self.error(
                span,
                format!("{name} is the engine's own signal, and cannot be an event"),
                None,
            );
        }
        Some((name, span))
    }

    fn intern(&mut self, name: &str) -> EventId {
        *self.book.event_ids.entry(name.into()).or_insert_with(|| {
            let kind = EventKind { name: name.into(), needs: None, is_once: false, opposite: None };
            self.events.push(kind);
            self.params.push(None);
            EventId(self.events.len() as u32 - 1)
        })
    }

    pub(super) fn known_event(&mut self, (name, span): (String, Span)) -> Option<EventId> {
        let event = self.book.event_ids.get(&*name).copied();
        if event.is_none() {
            let hint = did_you_mean(&name, self.events.iter().map(|kind| kind.name.as_str()));
            let hint = hint.unwrap_or_else(|| format!("declare it with <event name=\"{name}\"/>"));
            self.error(span, format!("no event named {name}"), Some(hint));
        }
        event
    }

    fn declare<'e>(&mut self, element: &'e Element) -> Option<(EventId, &'e Element)> {
        let (name, span) = self.event_name(element, "name")?;
        if BUILT_IN.iter().any(|(built_in, _)| *built_in == name) {
            self.error(span, format!("{name} is built in, and needs no declaring"), None);
            return None;
        }
        self.cx.declare("kind of event", &name, span);
        let event = self.intern(&name);
        let params = self.names(element, "params", Form::Word).into_iter();
        self.params[event.0 as usize] = Some(params.map(|(param, _)| param).collect());

        let (whom, guard) = (self.whom(element, "to"), element.children_named("guard").next());
        if !whom.is_anyone() {
            let precondition = self.precondition(whom, element);
            let needs = Some(self.add_trait(precondition));
            let kind = &mut self.events[event.0 as usize];
            (kind.needs, kind.is_once) = (needs, guard.is_some());
        } else if let Some(guard) = guard {
            let hint = "name the groups whose variables it reads, as in to=\"glasses\"".into();
            self.error(guard.span, "an event with a guard must say whom it happens to", Some(hint));
        }
        Some((event, element))
    }

    fn precondition(&mut self, whom: Whom, element: &Element) -> Trait {
        let program = self.cx.program();
        let named: Vec<_> = whom.agents.iter().filter_map(|name| program.class_of(name)).collect();
        let templates = program.templates.iter().zip(0..).filter(|(template, _)| {
            named.contains(&template.class)
                || template.groups.iter().any(|it| whom.groups.contains(it))
        });
        let classes: BTreeMap<_, _> =
            templates.map(|(it, id)| (it.class, TemplateId(id))).collect();
        let own = classes.into_iter().map(|(class, template)| {
            let guards = element.children_named("guard");
            (class, guards.map(|it| self.cx.expression(template, &it.text, Type::Bool)).collect())
        });
        Trait { own: own.collect(), whom, about: Vec::new() }
    }

    fn oppose(&mut self, event: EventId, element: &Element) {
        let Some((name, span)) = self.event_name(element, "opposite") else { return };
        let opposite = self.intern(&name);
        for (one, other) in [(event, opposite), (opposite, event)] {
            let earlier = self.events[one.0 as usize].opposite.replace(other);
            if let Some(earlier) = earlier.filter(|&earlier| earlier != other) {
                let [one, earlier] = [one, earlier].map(|it| &self.events[it.0 as usize].name);
                self.error(span, format!("the opposite of {one} is {earlier} already"), None);
            }
        }
    }
}
