//! A show's events, context events and laws, compiled.

use std::collections::BTreeMap;

use dramaturg_causality::{Cue, EventId, EventKind, Law, TraitId};
use dramaturg_script::program::{AgentId, ClassId, CodeId, GroupId};
use dramaturg_script::{Formula, Text, Value};
use dramaturg_source::Span;
use dramaturg_world::{Stage, View};
use foldhash::HashMap;

#[derive(Default)]
pub(crate) struct Book {
    pub(super) settings: Settings,
    pub(super) events: Vec<EventKind>,
    pub(super) event_ids: HashMap<Text, EventId>,
    /// For each event, the `<when>`s that name it. A context's come last first, so that one event
    /// cannot meet two of them.
    pub(super) listeners: Vec<Vec<Listener>>,
    pub(super) traits: Vec<Trait>,
    pub(super) contexts: Vec<ContextKind>,
    /// What the service knows of each law, and what the tick does.
    pub(super) laws: Vec<Law>,
    pub(super) rules: Vec<Rule>,
}

/// `<causality>`.
pub(super) struct Settings {
    pub intercept: Whom,
    /// Samples a second.
    pub rate: f64,
    pub surprise: f64,
    /// Seconds that a service has to answer.
    pub timeout: f64,
    /// How many context events can follow one from another.
    pub chain: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { intercept: Whom::default(), rate: 20.0, surprise: 0.0, timeout: 0.5, chain: 64 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Listener {
    pub context: usize,
    pub when: usize,
}

/// Some groups and agents. With none of either, every agent.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Whom {
    pub groups: Vec<GroupId>,
    pub agents: Vec<Text>,
}

#[derive(Default)]
pub(super) struct Trait {
    pub whom: Whom,
    /// The guards of a context that are about one role, which is all that they read.
    pub about: Vec<Formula>,
    /// The guards of an event, which each agent works out for itself.
    pub own: BTreeMap<ClassId, Vec<CodeId>>,
}

pub(super) struct ContextKind {
    pub name: Text,
    pub span: Span,
    /// Its roles, and then the other names in its `<when>`s.
    pub names: Vec<String>,
    /// For each role, who can play it.
    pub roles: Vec<Whom>,
    pub whens: Vec<When>,
    /// Seconds from the first event to the last.
    pub within: f64,
    pub guards: Vec<Formula>,
    pub thens: Vec<Cue>,
    /// What the terms of `thens` refer to.
    pub given: Vec<Formula>,
    pub laws: Vec<usize>,
}

pub(super) struct When {
    pub event: EventId,
    /// For the agent and then each argument, its place among the context's names, if it has a name.
    pub binds: Vec<Option<usize>>,
    /// A name that a later `<when>` has too, by which events are remembered and found.
    pub key: Option<usize>,
}

pub(super) struct Rule {
    pub is_enacted: bool,
    pub guards: Vec<Formula>,
    /// What the terms of its steps refer to.
    pub given: Vec<Given>,
}

pub(super) enum Given {
    Value(Formula),
    /// The name of what it hits first.
    Ray {
        from: Formula,
        along: Formula,
        mirror: Option<Formula>,
    },
}

impl Whom {
    pub fn is_anyone(&self) -> bool {
        self.groups.is_empty() && self.agents.is_empty()
    }

    pub fn has(&self, agent: AgentId, view: View) -> bool {
        self.is_anyone()
            || self.groups.iter().any(|&group| view.is_in(agent, group))
            || self.agents.contains(view.name(agent))
    }

    /// In no order, and perhaps twice.
    pub fn members(&self, view: View) -> Vec<AgentId> {
        if self.is_anyone() {
            return view.living().to_vec();
        }
        let grouped = self.groups.iter().flat_map(|&group| view.group(group)).copied();
        grouped.chain(self.agents.iter().filter_map(|name| view.find(name))).collect()
    }
}

/// A guard that raises an exception does not hold.
pub(super) fn all_hold(guards: &[Formula], values: &[Value], stage: &mut Stage) -> bool {
    guards.iter().all(|guard| stage.evaluate_with(guard, values) == Some(Value::Bool(true)))
}

pub(super) fn agent_named(value: &Value, view: View) -> Option<AgentId> {
    if let Value::Text(name) = value { view.find(name) } else { None }
}

impl Book {
    pub(super) fn has_trait(&self, agent: AgentId, id: TraitId, stage: &mut Stage) -> bool {
        let (Trait { whom, about, own }, view) = (&self.traits[id.0 as usize], stage.view());
        if !whom.has(agent, view) {
            return false;
        }
        let (name, class) =
            (view.name(agent).clone(), view.program.template(view.template(agent)).class);
        let mut own = own.get(&class).into_iter().flatten();
        own.all(|&code| stage.evaluate(agent, code) == Some(Value::Bool(true)))
            && all_hold(about, &[name.into()], stage)
    }

    pub(super) fn law_named(&self, name: &str) -> Option<usize> {
        self.laws.iter().position(|law| *law.name == *name)
    }
}
