//! What events and laws add to the language.

use dramaturg_script::Type::{Bool, Number};
use dramaturg_script::vocabulary::{CallSpec, ElementSpec, Param, Table, Takes};

/// The kind of name that a `<law>` has.
pub(super) const LAW: &str = "law";

/// The events that the engine raises, with their parameters.
pub(super) const BUILT_IN: [(&str, &[&str]); 7] = [
    ("BUMP", &["other", "point", "normal", "velocity"]),
    ("TOUCH", &["other"]),
    ("UNTOUCH", &["other"]),
    ("ATTACH", &["other"]),
    ("UNATTACH", &["other"]),
    ("ENTER", &["region"]),
    ("LEAVE", &["region"]),
];

#[derive(Clone, Copy)]
pub(super) enum Call {
    Enact,
    Repeal,
    Surprise,
}

impl Call {
    /// Those with an effect, in the table's order.
    pub const ALL: [Call; 3] = [Call::Enact, Call::Repeal, Call::Surprise];
}

const TOP: &[&str] = &["show", ""];
const STEPS: &[&str] = &["law", "macro", "option", "otherwise"];
const A_LAW: &[Param] = &[Param::new("law", Takes::Named(LAW))];

#[rustfmt::skip]
pub(super) static TABLE: Table = Table {
    elements: &[
        ElementSpec::new("causality", TOP, "intercept? rate? surprise? timeout? chain?", "Whose events laws can change, and how."),
        ElementSpec::new("event", TOP, "name params? to? opposite?", "A signal that context events can be made of."),
        ElementSpec::new("context", TOP, "name within?", "Something that happens, as events and their effects."),
        ElementSpec::new("role", &["context"], "name of?", "An agent that takes part."),
        ElementSpec::new("when", &["context"], "event to args?", "An event that it is recognised from."),
        ElementSpec::new("then", &["context"], "event to args? after?", "An ordinary effect."),
        ElementSpec::new("guard", &["event", "context", "law"], "", "A condition.").with_text(),
        ElementSpec::new("law", TOP, "name on enacted?", "Rewrites the effects of a context event."),
        ElementSpec::new("macro", TOP, "name params?", "Steps that laws can share."),
        ElementSpec::new("use", STEPS, "macro args?", "Takes a macro's steps."),
        ElementSpec::new("swap", STEPS, "role among? within? with? event?", "Has something compatible play a role."),
        ElementSpec::new("exchange", STEPS, "role event?", "Has two context events of a sample give each other a role."),
        ElementSpec::new("move", STEPS, "role to? from? along? mirror? event?", "Gives a role a value, or whatever a ray hits."),
        ElementSpec::new("reorder", STEPS, "events?", "Changes the order of effects, or of a sample's context events."),
        ElementSpec::new("delay", STEPS, "time event?", "Puts effects off."),
        ElementSpec::new("reverse", STEPS, "", "Has the effects happen last first."),
        ElementSpec::new("undo", STEPS, "after", "Follows the effects with their opposites, last first."),
        ElementSpec::new("add", STEPS, "event to args? after?", "Adds an effect."),
        ElementSpec::new("delete", STEPS, "event?", "Takes effects away."),
        ElementSpec::new("choice", STEPS, "", "Takes one of its options."),
        ElementSpec::new("option", &["choice"], "", "Steps that a choice may take."),
        ElementSpec::new("otherwise", &["choice", "law"], "", "Steps for when no others can be taken."),
    ],
    calls: &[
        CallSpec::effect("enact", A_LAW, "Puts a law in force."),
        CallSpec::effect("repeal", A_LAW, "Takes a law out of force."),
        CallSpec::effect("surprise", &[Param::of("level", Number)], "Turns the dial, from 0 for plausible to 1 for surprising."),
        CallSpec::value("inForce", A_LAW, Bool, "Whether a law is in force."),
    ],
};
