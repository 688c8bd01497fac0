//! What a file of tests has.

use dramaturg_script::vocabulary::ElementSpec;

const TOP: &[&str] = &["", "tests"];
const STEP: &[&str] = &["test", "repeat", "never"];
const INPUT: &[&str] = &["test", "repeat", "never", "together", "tick"];
const MOVE: &[&str] = &["monkey", "visit"];

#[rustfmt::skip]
pub const ELEMENTS: &[ElementSpec] = &[
    ElementSpec::new("tests", &[""], "", "A file of tests."),
    ElementSpec::new("function", TOP, "name params?", "ASL that conditions can call.").with_text(),
    ElementSpec::new("test", TOP, "name start? seed?", "One run of the show, from its start."),
    ElementSpec::new("send", INPUT, "to? signal args?", "Runs a tick with a signal."),
    ElementSpec::new("set", INPUT, "agent variable value", "Runs a tick with a variable set."),
    ElementSpec::new("client", INPUT, "name online", "Runs a tick in which a client comes or goes."),
    ElementSpec::new("stop", INPUT, "", "Runs a tick that stops the show."),
    ElementSpec::new("restart", INPUT, "", "Runs a tick that restarts the show."),
    ElementSpec::new("together", STEP, "", "Runs one tick with several inputs."),
    ElementSpec::new("play", STEP, "file", "Gives the inputs in a file of JSON lines."),
    ElementSpec::new("wait", STEP, "time? until?", "Lets time pass."),
    ElementSpec::new("expect", STEP, "command? signal? log? error? record? request? that? kind? from? to? args? after? within?", "Runs until something happens."),
    ElementSpec::new("never", STEP, "command? signal? log? record? request? that? kind? from? to? args? for?", "Fails if something happens."),
    ElementSpec::new("repeat", STEP, "times", "Does its steps again and again."),
    ElementSpec::new("answer", STEP, "command? request? kind? from? to? args? after? outcome? value?", "Says how commands end, or what a service answers."),
    ElementSpec::new("checkpoint", &["test"], "name", "A place that `run --from` can start at."),

    ElementSpec::new("invariant", TOP, "name", "What must be so in every test, and whatever a monkey does."),
    ElementSpec::new("when", &["invariant"], "command? signal? log? record? request? that? kind? from? to? args?", "What begins an invariant's time."),
    ElementSpec::new("expect", &["invariant"], "command? signal? log? record? request? that? kind? from? to? args? within?", "What must then happen in time."),
    ElementSpec::new("never", &["invariant"], "command? signal? log? record? request? that? kind? from? to? args? for?", "What must then not happen."),

    ElementSpec::new("monkey", TOP, "name start? runs? time? every? delay? loss? ignore?", "Random visitors, for `test --monkey`."),
    ElementSpec::new("visit", &["monkey"], "weight?", "Inputs that a monkey gives in order."),
    ElementSpec::new("send", MOVE, "to? signal args? among? min? max? weight?", "A signal, whose last argument may be drawn."),
    ElementSpec::new("set", MOVE, "agent variable value? among? min? max? weight?", "Sets a variable, to a value that may be drawn."),
    ElementSpec::new("client", MOVE, "name online weight?", "A client or a device comes or goes."),
    ElementSpec::new("stop", MOVE, "weight?", "Stops the show."),
    ElementSpec::new("restart", MOVE, "weight?", "Restarts the show."),
    ElementSpec::new("wait", &["visit"], "time", "Lets time pass."),

    ElementSpec::new("recording", TOP, "name version seed? first?", "A stretch of a run, which must go the same way again."),
    ElementSpec::new("tick", &["recording"], "number", "One tick's inputs, and all that it must do."),
    ElementSpec::new("input", &["tick"], "", "An input as a journal has it.").with_text(),
    ElementSpec::new("expect", &["tick"], "command? signal? log? error? record? request? that? kind? from? to? args?", "Something that this tick does."),
    ElementSpec::new("snapshot", &["recording"], "", "The state that it starts from.").with_text(),
];
