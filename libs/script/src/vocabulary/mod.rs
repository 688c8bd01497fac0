//! The language's elements, calls and signals, as tables. The checker and the compiler work from these.

mod calls;
mod elements;
mod signals;

pub(crate) use calls::{CALLS, Form};
pub use elements::PART_ELEMENTS;
pub(crate) use elements::{BEHAVIOURS, ELEMENTS};
pub use signals::{SignalSpec, is_core_signal};

use crate::Dialect;
use crate::value::Type;

/// What one extension adds.
#[derive(Debug)]
pub struct Table {
    pub elements: &'static [ElementSpec],
    pub calls: &'static [CallSpec],
}

impl Table {
    pub const EMPTY: Table = Table { elements: &[], calls: &[] };
}

#[derive(Clone, Debug)]
pub struct ElementSpec {
    pub name: &'static str,
    /// The elements that it may be in. What may be in a `case` may be in a behaviour too.
    pub within: &'static [&'static str],
    /// Its attributes, with spaces between them; a `?` follows each that may be left out. A last
    /// `…` stands for the attributes and elements of the part that it names.
    pub attributes: &'static str,
    pub holds_text: bool,
    pub doc: &'static str,
}

impl ElementSpec {
    pub const fn new(
        name: &'static str,
        within: &'static [&'static str],
        attributes: &'static str,
        doc: &'static str,
    ) -> Self {
        ElementSpec { name, within, attributes, holds_text: false, doc }
    }

    pub const fn with_text(self) -> Self {
        ElementSpec { holds_text: true, ..self }
    }
}

/// A system call. One that gives a value reads and changes nothing else. One that gives none is an
/// effect, and may also be written as an element of a case, with its parameters as attributes.
#[derive(Debug)]
pub struct CallSpec {
    pub name: &'static str,
    pub params: &'static [Param],
    pub gives: Option<Type>,
    /// The element that does the same. A parameter named `text` is that element's text.
    pub element: Option<&'static str>,
    pub doc: &'static str,
}

/// A parameter, which a call gives by position or as `name=value`.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub takes: Takes,
    pub count: Count,
    /// The most characters that a text may have. The compiler checks what is written out.
    pub most_chars: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// A value, converted as an assignment would.
    Value(Type),
    /// A number that is not negative.
    Seconds,
    /// The name of an agent, or a vector.
    Place,
    /// A place, the name of a group, or a list of places.
    Places,
    /// The name of an agent or a group, written as a communique's `to` is; or a list of them.
    Addressees,
    /// The name of a signal that the caller will be sent.
    Reply,
    /// What `<cancel>` knows a request by.
    Key,
    /// The name of something that a dialect declared.
    Named(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    /// All the arguments that are left. Parameters after it can only be given by name.
    Rest,
}

impl Param {
    pub const fn new(name: &'static str, takes: Takes) -> Self {
        Param { name, takes, count: Count::One, most_chars: None }
    }

    pub const fn of(name: &'static str, ty: Type) -> Self {
        Self::new(name, Takes::Value(ty))
    }

    pub const fn optional(self) -> Self {
        Param { count: Count::Optional, ..self }
    }

    pub const fn rest(self) -> Self {
        Param { count: Count::Rest, ..self }
    }

    pub const fn at_most(self, chars: usize) -> Self {
        Param { most_chars: Some(chars), ..self }
    }
}

impl CallSpec {
    pub const fn value(
        name: &'static str,
        params: &'static [Param],
        gives: Type,
        doc: &'static str,
    ) -> Self {
        CallSpec { name, params, gives: Some(gives), element: None, doc }
    }

    /// One that is also an element of the same name.
    pub const fn effect(name: &'static str, params: &'static [Param], doc: &'static str) -> Self {
        CallSpec { name, params, gives: None, element: Some(name), doc }
    }

    /// How it is written: `%slice(from, start, end?)`.
    pub fn signature(&self) -> String {
        let params = self.params.iter().map(|param| match param.count {
            Count::One => param.name.to_owned(),
            Count::Optional => format!("{}?", param.name),
            Count::Rest => format!("{}…", param.name),
        });
        format!("%{}({})", self.name, params.collect::<Vec<_>>().join(", "))
    }
}

/// Every call of the core language.
pub fn core_calls() -> impl Iterator<Item = &'static CallSpec> {
    CALLS.iter().map(|(_, spec)| spec)
}

/// An element, as it may be written in some places of one kind of file.
#[derive(Clone, Debug)]
pub struct Rule {
    pub name: &'static str,
    pub within: &'static [&'static str],
    /// Each attribute, and whether it must be there.
    pub attributes: Vec<(&'static str, bool)>,
    pub holds_text: bool,
    /// It can have other attributes too, and any elements.
    pub is_open: bool,
    pub doc: &'static str,
}

/// The rules of the elements that can be directly inside one. Of two with one name, the first holds.
pub fn allowed_in<'r>(parent: &str, rules: &'r [Rule]) -> impl Iterator<Item = &'r Rule> + Clone {
    let is_case = is_case(parent, rules);
    rules.iter().filter(move |rule| {
        rule.within.contains(&parent) || is_case && rule.within.contains(&"case")
    })
}

/// Whether an element can stand for its only case.
pub(crate) fn is_case(name: &str, rules: &[Rule]) -> bool {
    rules.iter().any(|rule| rule.name == "case" && rule.within.contains(&name))
}

impl From<&ElementSpec> for Rule {
    fn from(spec: &ElementSpec) -> Self {
        let attributes = spec.attributes.trim_end_matches('…').split_whitespace();
        let attributes = attributes.map(|name| (name.trim_end_matches('?'), !name.ends_with('?')));
        let ElementSpec { name, within, holds_text, doc, .. } = *spec;
        let is_open = spec.attributes.ends_with('…');
        Rule { name, within, attributes: attributes.collect(), holds_text, is_open, doc }
    }
}

/// The core's tables and the dialects' together.
#[derive(Clone)]
pub struct Vocabulary {
    pub rules: Vec<Rule>,
    pub(crate) calls: Vec<(Form, &'static CallSpec)>,
    pub signals: Vec<&'static SignalSpec>,
    pub library: Vec<(&'static str, &'static str)>,
    pub parts: Vec<(&'static str, &'static str)>,
}

impl Vocabulary {
    pub fn all_calls(&self) -> impl Iterator<Item = &'static CallSpec> {
        self.calls.iter().map(|(_, spec)| *spec)
    }

    pub fn signal(&self, name: &str) -> Option<&'static SignalSpec> {
        self.signals.iter().copied().find(|signal| signal.name == name)
    }

    pub(crate) fn new(dialects: &[&mut dyn Dialect]) -> Self {
        let mut rules: Vec<Rule> = ELEMENTS.iter().map(Rule::from).collect();
        let mut calls: Vec<_> = CALLS.iter().map(|(form, spec)| (*form, spec)).collect();
        for (dialect, extension) in dialects.iter().zip(0..) {
            let table = dialect.table();
            rules.extend(table.elements.iter().map(Rule::from));
            let numbered = table.calls.iter().zip(0..);
            calls.extend(numbered.map(|(spec, call)| (Form::Extension { extension, call }, spec)));
        }
        rules.extend(calls.iter().filter_map(|(_, spec)| {
            let (text, attributes): (Vec<&Param>, _) =
                spec.params.iter().partition(|p| p.name == "text");
            Some(Rule {
                name: spec.element?,
                within: &["case"],
                attributes: attributes.iter().map(|p| (p.name, p.count == Count::One)).collect(),
                holds_text: !text.is_empty(),
                is_open: false,
                doc: spec.doc,
            })
        }));
        let library = dialects.iter().flat_map(|dialect| dialect.library()).copied().collect();
        let parts = dialects.iter().flat_map(|dialect| dialect.parts()).copied().collect();
        let own = dialects.iter().flat_map(|dialect| dialect.signals());
        let signals = signals::SIGNALS.iter().chain(own).collect();
        Vocabulary { rules, calls, signals, library, parts }
    }
}
