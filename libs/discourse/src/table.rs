//! What discourse adds to the language.

use dramaturg_script::Type::{Any, Bool, List};
use dramaturg_script::vocabulary::{CallSpec, Count, ElementSpec, Param, Table, Takes};
use dramaturg_script::{Text, Type, Value};

use crate::limits::MAX_SAID_CHARS;

/// The kinds of name that it declares.
pub(crate) const LINE: &str = "line";
pub(crate) const IDIOM: &str = "idiom";

#[derive(Clone, Copy)]
pub(crate) enum Call {
    Tr,
    Say,
    Hush,
    IsSpeaking,
    Shot,
    Filming,
}

impl Call {
    /// In the table's order.
    pub const ALL: [Call; 6] =
        [Call::Tr, Call::Say, Call::Hush, Call::IsSpeaking, Call::Shot, Call::Filming];
}

const DONE: Param = Param::new("done", Takes::Reply).optional();
const CAMERA: Param = Param::new("camera", Takes::Place).optional();

#[rustfmt::skip]
pub(crate) static TABLE: Table = Table {
    elements: &[
        ElementSpec::new("lines", &["show", ""], "file fallback?", "A table of what visitors read and hear, with a column for each language."),
        ElementSpec::new("listener", &["agent"], "language? subtitles? speech?", "The agent is a visitor, who is told lines."),
        ElementSpec::new("camera", &["agent"], "", "The agent is a camera, which shots place."),
        ElementSpec::new("beat", &["story"], "action shot? subject? other? place? interest? line? speaker? to?", "How the steps of an action are filmed and narrated."),
    ],
    calls: &[
        CallSpec::value("tr", &[
            Param::new("key", Takes::Named(LINE)), Param::of("language", Type::Text).optional(), Param::of("values", Any).rest(),
        ], Type::Text, "A line in a language, with its blanks filled."),
        CallSpec::effect("say", &[
            Param::new("line", Takes::Named(LINE)).optional(), Param::of("args", Any).rest(),
            Param::new("to", Takes::Addressees).optional(), DONE, Param::of("urgent", Bool).optional(),
            Param::new("expires", Takes::Seconds).optional(), Param::of("text", Type::Text).optional().at_most(MAX_SAID_CHARS),
        ], "Says a line to each listener, as a subtitle and as speech."),
        CallSpec::effect("hush", &[], "Cuts short what this agent is saying, and drops what it has yet to say."),
        CallSpec::value("isSpeaking", &[Param::new("agent", Takes::Place)], Bool, "Whether an agent is saying a line."),
        CallSpec::effect("shot", &[
            Param::new("idiom", Takes::Named(IDIOM)), Param::new("subject", Takes::Place),
            Param::new("other", Takes::Place).optional(), CAMERA, Param::new("time", Takes::Seconds).optional(), DONE,
        ], "Has a camera film an agent."),
        CallSpec::value("filming", &[CAMERA], List, "A camera's idiom, subject and other; empty if it has no shot."),
    ],
};

/// The arguments of a call that has an effect.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a>(pub Call, pub &'a [Value]);

impl<'a> Given<'a> {
    pub fn all(self, name: &str) -> &'a [Value] {
        let params = TABLE.calls[self.0 as usize].params;
        let at = params.iter().position(|param| param.name == name).expect("it is in the table");
        match params[at].count {
            Count::One => &self.1[at..=at],
            _ => items(&self.1[at]),
        }
    }

    pub fn one(self, name: &str) -> Option<&'a Value> {
        self.all(name).first()
    }

    pub fn text(self, name: &str) -> Option<Text> {
        self.one(name).map(|value| value.to_string().into())
    }
}

/// A list's items, or any other value alone.
pub(crate) fn items(value: &Value) -> &[Value] {
    if let Value::List(items) = value { items } else { std::slice::from_ref(value) }
}
