//! What a story adds to the language.

use dramaturg_script::Type;
use dramaturg_script::vocabulary::{CallSpec, ElementSpec, Param, SignalSpec, Table};

#[derive(Clone, Copy)]
pub(super) enum Call {
    Holds,
    Finish,
    Fail,
    Begin,
}

impl Call {
    /// In the table's order.
    pub const ALL: [Call; 4] = [Call::Holds, Call::Finish, Call::Fail, Call::Begin];
}

#[rustfmt::skip]
pub(super) static TABLE: Table = Table {
    elements: &[
        ElementSpec::new("story", &["show", ""], "domain problem begins? policy? repeats? detour? timeout?", "A plot that is planned, played and kept whole."),
        ElementSpec::new("fact", &["story"], "predicate variable? of? is? from? to? ignore?", "Where a predicate's facts are in the world."),
        ElementSpec::new("step", &["story"], "action by? signal? time? timeout? while?", "How an action is performed."),
        ElementSpec::new("act", &["story"], "action to signal real? hint? every? fallback? after?", "An action that visitors can take."),
        ElementSpec::new("failure", &["act"], "action signal", "An action that can happen in its place."),
    ],
    calls: &[
        CallSpec::value("holds", &[Param::of("predicate", Type::Text), Param::of("objects", Type::Text).rest()], Type::Bool, "Whether a fact of the story holds."),
        CallSpec::effect("finish", &[], "The agent's step is done."),
        CallSpec::effect("fail", &[], "The agent's step has failed."),
        CallSpec::effect("begin", &[], "The story begins afresh, from the world as it is."),
    ],
};

pub(super) const INTERRUPTED: &str = "INTERRUPTED";
pub(super) const STRANDED: &str = "STRANDED";
pub(super) const ENDED: &str = "ENDED";

pub(super) static SIGNALS: &[SignalSpec] = &[
    SignalSpec::new(INTERRUPTED, "The agent's step has been stopped, with the reason."),
    SignalSpec::new(STRANDED, "The story has no plan left."),
    SignalSpec::new(ENDED, "The story has reached its goal."),
];
