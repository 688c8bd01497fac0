//! What processes add to the language.

use dramaturg_script::Type;
use dramaturg_script::vocabulary::{CallSpec, ElementSpec, Param, Table, Takes};

/// The kind of name that a `<process>` or a `<view>` has.
pub(crate) const PROCESS: &str = "process";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Call {
    Enable,
    Disable,
    IsActive,
    ActiveProcesses,
}

impl Call {
    /// In the table's order.
    pub const ALL: [Call; 4] = [Call::Enable, Call::Disable, Call::IsActive, Call::ActiveProcesses];
}

const TOP: &[&str] = &["show", ""];
const RULES: &[&str] = &["process", "view"];
const NAME: Param = Param::new("process", Takes::Named(PROCESS));
const AGENTS: Param = Param::of("agents", Type::Text).rest();

#[rustfmt::skip]
pub(super) static TABLE: Table = Table {
    elements: &[
        ElementSpec::new("process", TOP, "name enabled? instant?", "Something that changes quantities while its conditions hold."),
        ElementSpec::new("view", TOP, "name enabled?", "Relations that hold between quantities while its conditions do."),
        ElementSpec::new("individual", RULES, "name of named? near? within? starts? stops?", "An agent that takes part."),
        ElementSpec::new("precondition", RULES, "", "What must be so, of things that no process changes.").with_text(),
        ElementSpec::new("condition", RULES, "", "How two quantities must compare.").with_text(),
        ElementSpec::new("relation", RULES, "", "A quantity that follows from others.").with_text(),
        ElementSpec::new("influence", &["process"], "", "How much a quantity gains or loses in a second.").with_text(),
        ElementSpec::new("landmark", &["show", "", "agent"], "name of? variable at rising? falling? pause?", "A value that an agent hears of reaching."),
        ElementSpec::new("defaults", TOP, "of", "What processes assume of a group's agents that lack a variable."),
        ElementSpec::new("var", &["defaults"], "name value", "A variable and the value that is assumed for it."),
    ],
    calls: &[
        CallSpec::effect("enable", &[NAME], "Lets a process or a view work."),
        CallSpec::effect("disable", &[NAME], "Stops a process or a view from working."),
        CallSpec::value("isActive", &[NAME, AGENTS], Type::Bool, "Whether a process or a view is active, with these agents in it."),
        CallSpec::value("activeProcesses", &[AGENTS], Type::List, "The active processes with these agents in them, each as its name and its individuals."),
    ],
};

pub(super) static LIBRARY: &[(&str, &str)] = &[
    ("fluid-flow", include_str!("../../library/fluid-flow.xml")),
    ("heat-flow", include_str!("../../library/heat-flow.xml")),
    ("boiling", include_str!("../../library/boiling.xml")),
    ("freezing", include_str!("../../library/freezing.xml")),
    ("burning", include_str!("../../library/burning.xml")),
    ("motion", include_str!("../../library/motion.xml")),
];
