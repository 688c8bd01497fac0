//! The core's elements, but for those of a case that are also calls.

use super::ElementSpec;

const fn element(
    name: &'static str,
    within: &'static [&'static str],
    attributes: &'static str,
    doc: &'static str,
) -> ElementSpec {
    ElementSpec { name, within, attributes, holds_text: false, doc }
}

const fn text(spec: ElementSpec) -> ElementSpec {
    ElementSpec { holds_text: true, ..spec }
}

const BEHAVIOURS: &[&str] = &["action", "trigger", "reflex", "enter", "exit", "init"];

#[rustfmt::skip]
pub(crate) const ELEMENTS: &[ElementSpec] = &[
    element("show", &[""], "name? rate? timezone? budget?", "A whole show."),
    element("include", &["show", ""], "file", "Another file's contents."),
    element("client", &["show", ""], "name kind? group? required? join?", "A program that takes commands."),
    element("agent", &["show", ""], "name type? count? template? like? group?", "A part in the show."),
    text(element("function", &["show", "", "agent"], "name params?", "ASL that can be called.")),
    element("var", &["agent"], "name value? type? persist?", "A variable and its first value."),
    element("init", &["agent"], "id?", "Commands that set the agent up on a client."),
    element("state", &["agent"], "name", "Behaviours that work only while the agent is in it."),
    element("action", &["agent", "state"], "signal params? id?", "Runs for each signal of a name."),
    element("trigger", &["agent", "state"], "time repeat? first? id?", "Runs when a time has passed."),
    element("reflex", &["agent", "state"], "edge? id?", "Runs in every tick."),
    element("enter", &["state"], "id?", "Runs when the state is entered."),
    element("exit", &["state"], "id?", "Runs when the state is left."),
    element("case", BEHAVIOURS, "else?", "Steps that run if their guards hold."),
    text(element("guard", &["case"], "", "A condition.")),
    text(element("result", &["case"], "", "An assignment that shows from the next tick.")),
    text(element("asl", &["case"], "", "Statements, whose assignments show at once.")),
];
