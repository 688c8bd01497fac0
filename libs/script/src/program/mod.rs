//! A compiled show. It never changes while it runs.

mod class;
mod client;
mod code;
mod op;
mod table;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use dramaturg_source::{Bundle, Sources, Span};

pub use class::*;
pub use client::Client;
pub use code::*;
pub use op::*;
pub use table::NameTable;

use crate::value::{Text, Value};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($repr:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $repr);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A living agent. A declared agent's is its place in [`Program::agents`], and is never reused.
    /// Ids can change at a restore, so nothing that a show does may depend on them.
    AgentId(u32);
    ClassId(u32);
    CodeId(u32);
    /// A variable's name, whichever agent has it.
    FieldId(u32);
    GroupId(u32);
    /// A signal that some action takes.
    SignalId(u32);
    StateId(u16);
    TemplateId(u32);
}

#[derive(Debug, Default)]
pub struct Program {
    pub name: String,
    /// Ticks a second.
    pub rate: f64,
    pub timezone: Option<(String, Span)>,
    /// What one run of a case may spend.
    pub budget: u64,
    pub clients: Vec<Client>,
    pub classes: Vec<Class>,
    pub codes: Vec<Code>,
    pub templates: Vec<Template>,
    pub template_names: NameTable,
    /// The agents that the show starts with, in agent order.
    pub agents: Vec<Declared>,
    pub agent_names: NameTable,
    pub groups: NameTable,
    pub signals: NameTable,
    /// Those of the signals that an extension takes notice of, and so need no action.
    pub heard: NameTable,
    pub fields: NameTable,
    /// The names that dialects declared, by their kind.
    pub labels: BTreeMap<&'static str, NameTable>,
    /// The forms of the names that spawned agents can have.
    pub(crate) spawn_names: Vec<NamePattern>,
    /// How many [`Op::Name`]s there are, each of which has a cache.
    pub name_caches: u32,
    /// Empty, unless a dialect has had them marked.
    pub cases: Vec<Case>,
    pub sources: Arc<Sources>,
    pub bundle: Bundle,
}

/// A case that tests may reach. No script can read its flag, so that is no part of a show's state.
#[derive(Debug)]
pub struct Case {
    pub span: Span,
    /// Its agent, state and behaviour, as an author would name them.
    pub name: String,
    pub is_reached: AtomicBool,
}

/// An `<agent>` element. Those that differ only in their first values share a class.
#[derive(Clone, Debug)]
pub struct Template {
    pub name: Text,
    pub span: Span,
    /// Its `type=`.
    pub label: Text,
    pub class: ClassId,
    /// How many agents it starts with, if it has a `count` or is a `template`.
    pub count: Option<u32>,
    /// The groups of the agents that are made from it.
    pub groups: Vec<GroupId>,
    /// The first value of each of its class's variables, but for the hidden ones, which start at 0.
    pub first: Vec<Value>,
}

#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub template: TemplateId,
    /// Its `INDEX`.
    pub index: u32,
}

/// The names that one `spawn` can give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NamePattern {
    Exactly(String),
    /// A template's name, with a number after it.
    Numbered(String),
    /// The fixed ends of a name that is filled in.
    Between(String, String),
}

impl NamePattern {
    pub fn matches(&self, name: &str) -> bool {
        match self {
            NamePattern::Exactly(whole) => name == whole,
            NamePattern::Numbered(stem) => name.strip_prefix(stem).is_some_and(|number| {
                !number.is_empty() && number.bytes().all(|b| b.is_ascii_digit())
            }),
            NamePattern::Between(start, end) => {
                name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
            }
        }
    }

    /// Whether it could be any name at all.
    pub fn is_open(&self) -> bool {
        matches!(self, NamePattern::Between(start, end) if start.is_empty() && end.is_empty())
    }
}

impl Program {
    #[inline]
    pub fn class(&self, id: ClassId) -> &Class {
        &self.classes[id.index()]
    }

    #[inline]
    pub fn code(&self, id: CodeId) -> &Code {
        &self.codes[id.index()]
    }

    #[inline]
    pub fn template(&self, id: TemplateId) -> &Template {
        &self.templates[id.index()]
    }

    pub fn template_named(&self, name: &str) -> Option<TemplateId> {
        self.template_names.get(name).map(TemplateId)
    }

    /// The class of a declared agent.
    pub fn class_of(&self, name: &str) -> Option<ClassId> {
        Some(self.template(self.agents[self.agent_names.get(name)? as usize].template).class)
    }

    /// A class's variable, by its name.
    pub fn variable(&self, class: ClassId, name: &str) -> Option<&Variable> {
        self.class(class).variable(FieldId(self.fields.get(name)?))
    }

    /// Whether an agent of this name is declared or could be spawned, alive or not.
    pub fn could_have_agent(&self, name: &str) -> bool {
        self.agent_names.get(name).is_some()
            || self.spawn_names.iter().any(|form| form.matches(&crate::names::normalized(name)))
    }

    /// Whether a signal can be sent to this: an agent, a group or `*`.
    pub fn could_address(&self, name: &str) -> bool {
        name == "*" || self.groups.get(name).is_some() || self.could_have_agent(name)
    }

    /// The names worth suggesting for an unknown agent or group.
    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        self.template_names.iter().chain(self.groups.iter())
    }
}
