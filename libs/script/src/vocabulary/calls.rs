//! The core's system calls.

use super::{CallSpec, Param, Takes};
use crate::program::{Binary, Builtin, Unary};
use crate::value::Type::{self, Any, Bool, List, Number, Text, Vector};

/// How a call is compiled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Unary(Unary),
    Binary(Binary),
    /// `%min` and `%max`, of any number of arguments or of a list.
    Extreme(Binary, Builtin),
    Builtin(Builtin),
    Round,
    Clamp,
    Lerp,
    Vec,
    Length,
    Normalize,
    Dot,
    Cross,
    Distance,
    Random,
    Send,
    Wait,
    Cancel,
    Become,
    /// With its kind, unless that is its first argument.
    Command(Option<&'static str>),
    System,
    Log,
    Request,
    Extension {
        extension: u8,
        call: u8,
    },
}

const fn p(name: &'static str, ty: Type) -> Param {
    Param::of(name, ty)
}

const fn seconds(name: &'static str) -> Param {
    Param::new(name, Takes::Seconds)
}

const X: &[Param] = &[p("x", Number)];
const DEGREES: &[Param] = &[p("degrees", Number)];
const TEXT: &[Param] = &[p("text", Text)];
const VALUE: &[Param] = &[p("value", Any)];
const NAME: &[Param] = &[p("name", Text)];
const NUMBERS: &[Param] = &[p("first", Any), p("more", Number).rest()];
const TWO_VECTORS: &[Param] = &[p("a", Vector), p("b", Vector)];
const SEARCH: &[Param] = &[p("within", Any), p("item", Any)];
const ANY_COMMAND: &[Param] = &[
    p("kind", Text),
    p("text", Text),
    p("to", Text).optional(),
    p("hold", Bool).optional(),
    p("keep", Text).optional(),
    p("done", Text).optional(),
    p("key", Text).optional(),
    seconds("expires").optional(),
    seconds("timeout").optional(),
];
const COMMAND: &[Param] = ANY_COMMAND.split_at(1).1;
const SEND: &[Param] = &[
    p("to", Text).optional(),
    p("signal", Text),
    p("args", Any).rest(),
    seconds("after").optional(),
    p("key", Text).optional(),
];
const REQUEST: &[Param] = &[
    p("service", Text),
    p("reply", Text),
    p("args", Any).rest(),
    seconds("timeout").optional(),
    p("key", Text).optional(),
];

#[rustfmt::skip]
pub(crate) static CALLS: &[(Form, CallSpec)] = &[
    (Form::Unary(Unary::Abs), CallSpec::value("abs", X, Number, "The number without its sign.")),
    (Form::Unary(Unary::Sign), CallSpec::value("sign", X, Number, "-1, 0 or 1.")),
    (Form::Unary(Unary::Floor), CallSpec::value("floor", X, Number, "The whole number at or below.")),
    (Form::Unary(Unary::Ceil), CallSpec::value("ceil", X, Number, "The whole number at or above.")),
    (Form::Round, CallSpec::value("round", &[p("x", Number), p("places", Number).optional()], Number, "Rounds; halves go away from zero.")),
    (Form::Unary(Unary::Sqrt), CallSpec::value("sqrt", X, Number, "The square root.")),
    (Form::Binary(Binary::Pow), CallSpec::value("pow", &[p("x", Number), p("power", Number)], Number, "A power.")),
    (Form::Unary(Unary::Exp), CallSpec::value("exp", X, Number, "A power of e.")),
    (Form::Unary(Unary::Ln), CallSpec::value("ln", X, Number, "The natural logarithm.")),
    (Form::Unary(Unary::Sin), CallSpec::value("sin", DEGREES, Number, "The sine.")),
    (Form::Unary(Unary::Cos), CallSpec::value("cos", DEGREES, Number, "The cosine.")),
    (Form::Unary(Unary::Tan), CallSpec::value("tan", DEGREES, Number, "The tangent.")),
    (Form::Unary(Unary::Asin), CallSpec::value("asin", X, Number, "The arcsine, in degrees.")),
    (Form::Unary(Unary::Acos), CallSpec::value("acos", X, Number, "The arccosine, in degrees.")),
    (Form::Binary(Binary::Atan2), CallSpec::value("atan2", &[p("y", Number), p("x", Number)], Number, "The angle of a point, in degrees.")),
    (Form::Extreme(Binary::Min, Builtin::Min), CallSpec::value("min", NUMBERS, Number, "The least of some numbers, or of a list.")),
    (Form::Extreme(Binary::Max, Builtin::Max), CallSpec::value("max", NUMBERS, Number, "The greatest of some numbers, or of a list.")),
    (Form::Clamp, CallSpec::value("clamp", &[p("x", Number), p("low", Number), p("high", Number)], Number, "The number, kept between two others.")),
    (Form::Lerp, CallSpec::value("lerp", &[p("a", Any), p("b", Any), p("t", Number)], Any, "Part of the way from one number or vector to another.")),
    (Form::Random, CallSpec::value("random", &[p("low", Number).optional(), p("high", Number).optional()], Number, "At least `low` (0) and below `high` (1).")),

    (Form::Vec, CallSpec::value("vec", &[p("x", Number), p("y", Number), p("z", Number)], Vector, "A vector.")),
    (Form::Length, CallSpec::value("length", VALUE, Number, "A vector's length, a list's items or a text's characters.")),
    (Form::Normalize, CallSpec::value("normalize", &[p("v", Vector)], Vector, "The same direction with length 1; zero stays zero.")),
    (Form::Dot, CallSpec::value("dot", TWO_VECTORS, Number, "The dot product.")),
    (Form::Cross, CallSpec::value("cross", TWO_VECTORS, Vector, "The cross product.")),
    (Form::Distance, CallSpec::value("getDistance", &[Param::new("a", Takes::Place), Param::new("b", Takes::Place)], Number, "The distance between vectors or agents.")),
    (Form::Builtin(Builtin::Forward), CallSpec::value("forward", &[p("orientation", Vector)], Vector, "The direction that an orientation faces.")),
    (Form::Builtin(Builtin::Facing), CallSpec::value("facing", &[p("direction", Vector)], Vector, "The orientation that faces a direction.")),

    (Form::Builtin(Builtin::Text), CallSpec::value("text", VALUE, Text, "The value as text.")),
    (Form::Builtin(Builtin::Number), CallSpec::value("number", &[p("value", Any), p("otherwise", Number).optional()], Number, "The number in a text, `0451` too; 1 or 0 for a bool.")),
    (Form::Builtin(Builtin::Type), CallSpec::value("type", VALUE, Text, "`number`, `text`, `bool`, `vector` or `list`.")),
    (Form::Builtin(Builtin::Format), CallSpec::value("format", &[p("pattern", Text), p("values", Any).rest()], Text, "Fills in `%d`, `%f`, `%x` and `%s`, as in `%02d` or `%.1f`.")),
    (Form::Builtin(Builtin::Json), CallSpec::value("json", VALUE, Text, "The value as JSON.")),
    (Form::Builtin(Builtin::Upper), CallSpec::value("upper", TEXT, Text, "In capitals.")),
    (Form::Builtin(Builtin::Lower), CallSpec::value("lower", TEXT, Text, "In small letters.")),
    (Form::Builtin(Builtin::Trim), CallSpec::value("trim", TEXT, Text, "Without the white space at its ends.")),
    (Form::Builtin(Builtin::Replace), CallSpec::value("replace", &[p("text", Text), p("old", Text), p("new", Text)], Text, "With each `old` made `new`.")),
    (Form::Builtin(Builtin::Split), CallSpec::value("split", &[p("text", Text), p("separator", Text).optional()], List, "Its parts: words by default, or characters for `''`.")),
    (Form::Builtin(Builtin::Join), CallSpec::value("join", &[p("list", List), p("separator", Text).optional()], Text, "The items as one text, with spaces by default.")),
    (Form::Builtin(Builtin::Slice), CallSpec::value("slice", &[p("from", Any), p("start", Number), p("end", Number).optional()], Any, "Part of a list or text, up to but without `end`. Below zero counts from the end.")),
    (Form::Builtin(Builtin::Contains), CallSpec::value("contains", SEARCH, Bool, "Whether a list has an item, or a text a part.")),
    (Form::Builtin(Builtin::Find), CallSpec::value("find", SEARCH, Number, "Where it first is, or -1.")),
    (Form::Builtin(Builtin::Append), CallSpec::value("append", &[p("list", List), p("items", Any).rest()], List, "The list with more at its end.")),
    (Form::Builtin(Builtin::Remove), CallSpec::value("remove", &[p("list", List), p("index", Number)], List, "The list without one item.")),
    (Form::Builtin(Builtin::Sort), CallSpec::value("sort", &[p("list", List)], List, "From least to greatest; lists compare item by item.")),
    (Form::Builtin(Builtin::Reverse), CallSpec::value("reverse", &[p("list", List)], List, "From last to first.")),

    (Form::Builtin(Builtin::Near), CallSpec::value("near", &[p("group", Text), p("radius", Number)], List, "The group's other agents within a distance, in agent order.")),
    (Form::Builtin(Builtin::Members), CallSpec::value("members", &[p("group", Text)], List, "The group's living agents, in agent order.")),
    (Form::Builtin(Builtin::Exists), CallSpec::value("exists", NAME, Bool, "Whether there is such an agent or variable.")),
    (Form::Builtin(Builtin::Online), CallSpec::value("online", NAME, Bool, "Whether a client is connected.")),
    (Form::Builtin(Builtin::TimeLeft), CallSpec::value("timeLeft", &[p("key", Text)], Number, "Seconds until the wait or communique with a key; 0 if there is none.")),

    (Form::Send, CallSpec { element: Some("communique"), ..CallSpec::effect("send", SEND, "Sends a signal.") }),
    (Form::Wait, CallSpec::effect("wait", &[seconds("time"), p("key", Text).optional()], "Runs the rest of the case later.")),
    (Form::Cancel, CallSpec::effect("cancel", &[p("key", Text)], "Drops the waits, delayed communiques and awaited replies with a key.")),
    (Form::Become, CallSpec::effect("become", &[p("state", Text)], "Changes state from the next tick.")),
    (Form::Command(Some("gfx")), CallSpec::effect("gfxcommand", COMMAND, "A command for graphics clients.")),
    (Form::Command(Some("aud")), CallSpec::effect("audcommand", COMMAND, "A command for audio clients.")),
    (Form::Command(Some("sfx")), CallSpec::effect("sfxcommand", COMMAND, "A command for special-effects clients.")),
    (Form::Command(None), CallSpec::effect("command", ANY_COMMAND, "A command for clients of any other kind.")),
    (Form::System, CallSpec::effect("syscommand", TEXT, "A command for the engine.")),
    (Form::Log, CallSpec { element: None, ..CallSpec::effect("log", VALUE, "Writes a line in the log.") }),
    (Form::Request, CallSpec::effect("request", REQUEST, "Asks a service, whose answer comes as a signal.")),
];
