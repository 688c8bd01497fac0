//! An agent's behaviours, with those that it has by `like`.

use dramaturg_source::{Diagnostic, Diagnostics, Span};
use foldhash::HashMap;

use super::clash;
use crate::limits::MAX_PARTS;
use crate::names::Form;
use crate::program::StateId;
use crate::xml::Element;

/// What one class is compiled from.
#[derive(Clone, Default)]
pub(crate) struct Sheet<'a> {
    /// The first agent of the class, for messages.
    pub name: String,
    pub states: Vec<(String, Span)>,
    pub behaviours: Vec<(Option<StateId>, &'a Element)>,
    /// An agent's own come after those that it copies, and replace them.
    pub functions: Vec<&'a Element>,
    /// The dialects' elements.
    pub others: Vec<&'a Element>,
    /// What it is `like` was not found, which explains whatever it seems to lack.
    pub is_partial: bool,
}

impl<'a> Sheet<'a> {
    pub fn size(&self) -> usize {
        self.states.len() + self.behaviours.len() + self.functions.len() + self.others.len()
    }

    /// Adds what one `<agent>` element holds.
    pub fn add(&mut self, agent: &'a Element, diagnostics: &mut Diagnostics) {
        let (mut ids, mut states, mut functions) = Default::default();
        for element in &agent.children {
            match &*element.name {
                "var" => {}
                "function" => {
                    unique_name(element, "a function", &mut functions, diagnostics);
                    self.functions.push(element);
                }
                "state" => {
                    let Some((name, span)) =
                        unique_name(element, "a state", &mut states, diagnostics)
                    else {
                        continue;
                    };
                    let known = self.states.iter().position(|(other, _)| *other == name);
                    let state = StateId(known.unwrap_or(self.states.len()) as u16);
                    self.states.extend(known.is_none().then_some((name, span)));
                    for behaviour in &element.children {
                        self.add_behaviour(Some(state), behaviour, &mut ids, diagnostics);
                    }
                }
                _ => self.add_behaviour(None, element, &mut ids, diagnostics),
            }
            if self.size() > MAX_PARTS {
                let message =
                    format!("this agent is over the limit of {MAX_PARTS} behaviours and states");
                return diagnostics.error(element.span, message);
            }
        }
    }

    fn add_behaviour(
        &mut self,
        state: Option<StateId>,
        element: &'a Element,
        ids: &mut HashMap<String, Span>,
        diagnostics: &mut Diagnostics,
    ) {
        if !["init", "action", "trigger", "reflex", "enter", "exit"].contains(&&*element.name) {
            return self.others.push(element);
        }
        if let Some(id) = element.get("id") {
            let message = || format!("two behaviours have the id {}", id.trim());
            if let Some(earlier) = ids.insert(id.trim().to_owned(), id.span()) {
                diagnostics
                    .push(Diagnostic::error(id.span(), message()).related(earlier, "the first"));
            }
            let same = |other: &Element| other.get("id").is_some_and(|its| its.trim() == id.trim());
            if let Some(replaced) = self.behaviours.iter_mut().find(|(_, other)| same(other)) {
                *replaced = (state, element);
                return;
            }
        }
        self.behaviours.push((state, element));
    }
}

fn unique_name(
    element: &Element,
    what: &str,
    seen: &mut HashMap<String, Span>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, Span)> {
    let written = element.get("name")?;
    let name = written.name(Form::Label, diagnostics)?;
    if let Some(earlier) = seen.insert(name.clone(), written.span()) {
        diagnostics.push(clash(what, &name, written.span(), earlier));
    }
    Some((name, written.span()))
}
