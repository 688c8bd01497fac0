//! What scenes add to the language.

use dramaturg_script::Type::{Any, Bool, List, Number, Vector};
use dramaturg_script::vocabulary::{CallSpec, Count, ElementSpec, Param, SignalSpec, Table, Takes};
use dramaturg_script::{Text, Type, Value};

/// The kind of name that a `<mover>` has.
pub(super) const MOVER: &str = "mover";

#[derive(Clone, Copy)]
pub(super) enum Call {
    Trajectory,
    Los,
    Path,
    Follow,
    Halt,
    Attach,
    Unattach,
}

impl Call {
    /// In the table's order.
    pub const ALL: [Call; 7] = [
        Call::Trajectory,
        Call::Los,
        Call::Path,
        Call::Follow,
        Call::Halt,
        Call::Attach,
        Call::Unattach,
    ];
}

const fn option(name: &'static str, ty: Type) -> Param {
    Param::of(name, ty).optional()
}

const REPLY: Param = Param::new("reply", Takes::Reply);
const TO: Param = Param::new("to", Takes::Places);
const FROM: Param = Param::new("from", Takes::Place).optional();
const OBJECT: Param = Param::new("object", Takes::Place);
const IGNORE: Param = option("ignore", Any);
const AGO: Param = Param::new("ago", Takes::Seconds).optional();
const TIMEOUT: Param = Param::new("timeout", Takes::Seconds).optional();
const KEY: Param = Param::new("key", Takes::Key).optional();

#[rustfmt::skip]
pub(super) static TABLE: Table = Table {
    elements: &[
        ElementSpec::new("scene", &["show", ""], "file units location? orientation?", "A model of what stands still."),
        ElementSpec::new("mover", &["show", ""], "name radius? height? climb? slope? flies? min? max?", "The build of something that paths are planned for."),
        ElementSpec::new("body", &["agent"], "radius? height? size? object? file? units? offset? eye? solid? mass? gravity? bounce? friction? sensor?", "The agent's shape in the scene."),
    ],
    calls: &[
        CallSpec::effect("trajectory", &[
            REPLY, TO.optional(), FROM, Param::new("direction", Takes::Places).optional(), option("range", Number),
            Param::new("velocity", Takes::Places).optional(), option("gravity", Number), option("drag", Number),
            Param::new("time", Takes::Seconds).optional(), option("radius", Number), option("hits", Number),
            IGNORE, AGO, TIMEOUT, KEY,
        ], "Asks what a ray or a thrown thing hits."),
        CallSpec::effect("los", &[
            REPLY, TO, Param::new("from", Takes::Places).optional(), option("fov", Number), option("range", Number),
            IGNORE, AGO, TIMEOUT, KEY,
        ], "Asks who can see whom."),
        CallSpec::effect("path", &[
            REPLY, TO, FROM, Param::new("mover", Takes::Named(MOVER)).optional(), option("avoid", Bool),
            IGNORE, TIMEOUT, KEY,
        ], "Asks the way to a place."),
        CallSpec::effect("follow", &[
            Param::of("points", List), Param::of("speed", Number), Param::new("done", Takes::Reply).optional(),
            option("turn", Bool), option("pitch", Bool),
        ], "Moves the agent through points, at a steady speed."),
        CallSpec::effect("halt", &[], "Stops following points."),
        CallSpec::effect("attach", &[OBJECT, option("offset", Vector)], "Has the agent carry another."),
        CallSpec::effect("unattach", &[OBJECT, option("velocity", Vector)], "Lets go of an agent that is carried, or throws it."),
    ],
};

pub(super) static SIGNALS: &[SignalSpec] = &[
    SignalSpec::new("BUMP", "The agent's body has struck another."),
    SignalSpec::new("TOUCH", "The agent's body has begun to touch another."),
    SignalSpec::new("UNTOUCH", "The agent's body has ceased to touch another."),
    SignalSpec::new("ATTACH", "The agent has begun to carry another, or to be carried."),
    SignalSpec::new("UNATTACH", "The agent has let go, or been let go."),
];

/// A call's arguments, by their parameters' names.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    pub call: Call,
    pub values: &'a [Value],
}

impl<'a> Arguments<'a> {
    /// None if it was left out, or if the call has no such parameter.
    pub fn get(self, name: &str) -> Option<&'a Value> {
        let mut given = TABLE.calls[self.call as usize].params.iter().zip(self.values);
        match given.find(|(param, _)| param.name == name)? {
            (param, value) if param.count == Count::One => Some(value),
            (_, Value::List(optional)) => optional.first(),
            _ => None,
        }
    }

    pub fn number(self, name: &str) -> Option<f64> {
        self.get(name)?.to_number()
    }

    pub fn flag(self, name: &str) -> Option<bool> {
        self.get(name).map(|value| *value == Value::Bool(true))
    }

    pub fn text(self, name: &str) -> Option<Text> {
        match self.get(name)? {
            Value::Text(text) => Some(text.clone()),
            _ => None,
        }
    }
}
