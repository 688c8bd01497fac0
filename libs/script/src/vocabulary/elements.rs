//! The core's elements, but for those of a case that are also calls.

use super::ElementSpec;

pub(crate) const BEHAVIOURS: &[&str] = &["action", "trigger", "reflex", "enter", "exit", "init"];

#[rustfmt::skip]
pub(crate) const ELEMENTS: &[ElementSpec] = &[
    ElementSpec::new("show", &[""], "name? rate? timezone? budget?", "A whole show."),
    ElementSpec::new("include", &["show", ""], "file? library?", "Another file's contents, or a part of the library."),
    ElementSpec::new("const", &["show", ""], "name value type?", "A value that the whole show can name."),
    ElementSpec::new("backlot", &["show", ""], "folder", "A folder of a studio's own parts."),
    ElementSpec::new("use", &["show", "", "agent"], "part …", "A part of the Backlot, with values for its parameters."),
    ElementSpec::new("client", &["show", ""], "name kind? group? required? join?", "A program that takes commands."),
    ElementSpec::new("agent", &["show", ""], "name type? count? template? like? group?", "A part in the show."),
    ElementSpec::new("function", &["show", "", "agent"], "name params?", "ASL that can be called.").with_text(),
    ElementSpec::new("var", &["agent"], "name value? type? persist?", "A variable and its first value."),
    ElementSpec::new("init", &["agent"], "id?", "Commands that set the agent up on a client."),
    ElementSpec::new("state", &["agent"], "name", "Behaviours that work only while the agent is in it."),
    ElementSpec::new("action", &["agent", "state"], "signal params? id?", "Runs for each signal of a name."),
    ElementSpec::new("trigger", &["agent", "state"], "time repeat? first? id?", "Runs when a time has passed."),
    ElementSpec::new("reflex", &["agent", "state"], "edge? id?", "Runs in every tick."),
    ElementSpec::new("enter", &["state"], "id?", "Runs when the state is entered."),
    ElementSpec::new("exit", &["state"], "id?", "Runs when the state is left."),
    ElementSpec::new("case", BEHAVIOURS, "else?", "Steps that run if their guards hold."),
    ElementSpec::new("guard", &["case"], "", "A condition.").with_text(),
    ElementSpec::new("result", &["case"], "", "An assignment that shows from the next tick.").with_text(),
    ElementSpec::new("asl", &["case"], "", "Statements, whose assignments show at once.").with_text(),
];

/// What a part's file has, besides what the part adds to an agent or a show.
#[rustfmt::skip]
pub const PART_ELEMENTS: &[ElementSpec] = &[
    ElementSpec::new("part", &[""], "within?", "A part, for use in an agent or, with within=\"show\", in a show."),
    ElementSpec::new("doc", &["part"], "", "What it does. The first paragraph sums it up.").with_text(),
    ElementSpec::new("example", &["part"], "", "XML that uses it, in CDATA.").with_text(),
    ElementSpec::new("param", &["part", "param"], "name type? each? default? min? max? form? key? among?", "A parameter, and what it is for.").with_text(),
];
