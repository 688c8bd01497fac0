//! An element's attributes, read one by one. Each reader reports what is wrong, and gives nothing.

use std::ops::RangeInclusive;
use std::time::Duration;

use dramaturg_script::names::Form;
use dramaturg_script::value::written_decimal;
use dramaturg_script::xml::{Element, Written};
use dramaturg_source::{Diagnostic, Diagnostics, did_you_mean};

use super::venue::variable;
use crate::order;
use crate::protocol::Secret;

/// It remembers what was asked for, so that a protocol takes just the attributes that it reads.
pub(crate) struct Attributes<'a> {
    pub element: &'a Element,
    /// What a venue says of the same device. The last has the last word.
    local: &'a [&'a Element],
    asked: Vec<&'static str>,
    pub diagnostics: &'a mut Diagnostics,
}

impl<'a> Attributes<'a> {
    pub fn new(
        element: &'a Element,
        local: &'a [&'a Element],
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Attributes { element, local, asked: Vec::new(), diagnostics }
    }

    /// A venue takes an attribute away by leaving it empty.
    pub fn get(&mut self, name: &'static str) -> Option<&'a Written> {
        self.asked.push(name);
        match self.local.iter().rev().find_map(|element| element.get(name)) {
            Some(local) => Some(local).filter(|local| !local.is_empty()),
            None => self.element.get(name),
        }
    }

    pub fn has(&mut self, name: &'static str) -> bool {
        self.get(name).is_some()
    }

    /// Reports it if it is not there.
    pub fn require(&mut self, name: &'static str) {
        if !self.has(name) {
            self.error(name, format!("this <{}> needs {name}=\"…\"", self.element.name));
        }
    }

    /// Which of some attributes it has, if it has just one.
    pub fn one_of(&mut self, names: &[&'static str]) -> Option<&'static str> {
        let given: Vec<_> = names.iter().filter(|name| self.has(name)).collect();
        if let [name] = given[..] {
            return Some(name);
        }
        let message =
            format!("this <{}> needs exactly one of {}", self.element.name, names.join(", "));
        self.diagnostics.error(self.element.span, message);
        None
    }

    /// Reports an error at an attribute, or at the element if it has none of that name.
    pub fn error(&mut self, name: &'static str, message: impl Into<String>) {
        let span = self.get(name).map_or(self.element.span, Written::span);
        self.diagnostics.error(span, message);
    }

    pub fn read<T, E: ToString>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        read(self.get(name)?.trim()).map_err(|why| self.error(name, why.to_string())).ok()
    }

    pub fn text(&mut self, name: &'static str) -> Option<String> {
        Some(self.get(name)?.trim().to_owned())
    }

    pub fn name(&mut self, name: &'static str, form: Form) -> Option<String> {
        self.get(name)?.name(form, self.diagnostics)
    }

    pub fn flag(&mut self, name: &'static str) -> Option<bool> {
        self.get(name)?.flag(self.diagnostics)
    }

    pub fn vector(&mut self, name: &'static str) -> Option<[f64; 3]> {
        self.get(name)?.vector(self.diagnostics)
    }

    pub fn time(&mut self, name: &'static str) -> Option<Duration> {
        self.read(name, order::time)
    }

    /// A time that cannot be shorter than `least`.
    pub fn time_from(&mut self, name: &'static str, least: Duration) -> Option<Duration> {
        let time = self.time(name)?;
        if time < least {
            self.error(name, format!("{name} must be at least {least:?}"));
        }
        Some(time.max(least))
    }

    pub fn numbers<const N: usize>(&mut self, name: &'static str, like: &str) -> Option<[f64; N]> {
        self.read(name, |text| {
            let numbers: Option<Vec<_>> = text.split_whitespace().map(written_decimal).collect();
            let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
            numbers.ok_or_else(|| format!("expected {name}=\"{like}\" or the like, found {text:?}"))
        })
    }

    pub fn whole<T>(&mut self, name: &'static str, range: RangeInclusive<T>) -> Option<T>
    where
        T: std::str::FromStr + PartialOrd + std::fmt::Display,
    {
        self.read(name, |text| {
            text.parse().ok().filter(|n| range.contains(n)).ok_or_else(|| {
                format!("{name} must be a whole number from {} to {}", range.start(), range.end())
            })
        })
    }

    /// One of some words, in any letter case.
    pub fn choice<T: Clone>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Option<T> {
        let written = self.get(name)?;
        let word = written.trim();
        let found = choices.iter().find(|(choice, _)| choice.eq_ignore_ascii_case(word));
        if found.is_none() {
            let words = || choices.iter().map(|(choice, _)| *choice);
            let hint = did_you_mean(word, words())
                .unwrap_or_else(|| format!("it can be {}", words().collect::<Vec<_>>().join(", ")));
            let error = Diagnostic::error(written.span(), format!("{name} cannot be {word:?}"));
            self.diagnostics.push(error.hint(hint));
        }
        found.map(|(_, value)| value.clone())
    }

    /// What only a venue may give, since the journal keeps a copy of the show.
    pub fn secret(&mut self, name: &'static str) -> Option<Secret> {
        if let Some(written) = self.element.get(name) {
            let device = self.element.get("name").map_or("", |device| device.trim());
            let message =
                format!("a {name} cannot be in a show, which every journal has a copy of");
            let hint = format!("put it in a venue file, or in {}", variable(device, name));
            self.diagnostics.push(Diagnostic::error(written.span(), message).hint(hint));
        }
        Some(Secret(self.get(name)?.to_string()))
    }

    /// Reports the attributes that nothing has asked for. `what` is the element, in words.
    pub fn finish(self, what: &str) {
        // A show's attributes for one protocol are no mistake where a venue uses another.
        let is_swapped = self.local.iter().any(|element| element.get("protocol").is_some());
        let elements = self.local.iter().copied().chain((!is_swapped).then_some(self.element));
        for attribute in elements.flat_map(|element| &element.attributes) {
            let name = attribute.name.as_str();
            let spec = super::TABLE.elements.iter().find(|spec| spec.name == self.element.name);
            let mut known = spec.into_iter().flat_map(|spec| spec.attributes.split_whitespace());
            // One that is not in the table has been reported already.
            if !self.asked.contains(&name) && known.any(|it| it.trim_end_matches('?') == name) {
                self.diagnostics.error(attribute.span, format!("{what} takes no {name}"));
            }
        }
    }
}
