//! What minds add to the language.

use dramaturg_script::Type::{Any, Bool, Number};
use dramaturg_script::vocabulary::{CallSpec, ElementSpec, Param, Table, Takes};

/// The kind of name that a `<mind>` has.
pub(super) const MIND: &str = "mind";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Call {
    Think,
    Teach,
    Correct,
    Reward,
    Forget,
    Ask,
}

impl Call {
    /// In the table's order.
    pub const ALL: [Call; 6] =
        [Call::Think, Call::Teach, Call::Correct, Call::Reward, Call::Forget, Call::Ask];

    pub fn name(self) -> &'static str {
        TABLE.calls[self as usize].name
    }
}

const WHICH: Param = Param::new("mind", Takes::Named(MIND));
const INPUTS: &[Param] = &[WHICH, Param::of("inputs", Any).rest()];
const OUTPUTS: &[Param] = &[WHICH, Param::of("outputs", Any).rest()];
const IN_MIND: &[&str] = &["mind"];

#[rustfmt::skip]
pub(super) static TABLE: Table = Table {
    elements: &[
        ElementSpec::new("mind", &["agent"], "name every? while? shared? done?", "An algorithm that the agent thinks with, and what it is wired to."),
        ElementSpec::new("input", IN_MIND, "name value? min? max? values?", "What a mind is given: a variable, or any expression."),
        ElementSpec::new("output", IN_MIND, "name variable? min? max? whole? values?", "A variable that a mind sets."),
        ElementSpec::new("fuzzy", IN_MIND, "middle? and?", "Fuzzy logic, from curves and rules."),
        ElementSpec::new("curve", &["fuzzy"], "of name triangle? trapezoid? gaussian? bell? sigmoid? table?", "How true a word is of an input or an output."),
        ElementSpec::new("rule", &["fuzzy"], "if then weight?", "What follows, as far as a condition is true."),
        ElementSpec::new("network", IN_MIND, "model? hidden? feedback? depth? rate?", "A neural net, which is trained from a table or taught live."),
        ElementSpec::new("ants", IN_MIND, "alpha? beta? halflife? floor? twoway?", "Choice by trails that a colony shares."),
        ElementSpec::new("genetic", IN_MIND, "breed? size? inherit? scatter? mutation? spread?", "Evolves the outputs towards a fitness, in place or by breeding."),
        ElementSpec::new("categories", IN_MIND, "reach? most? rate? explore?", "Sorts stimuli into categories, and learns a response to each."),
        ElementSpec::new("service", IN_MIND, "name args? timeout? failed?", "A mind in another program."),
    ],
    calls: &[
        CallSpec::effect("think", INPUTS, "Has a mind set its outputs, from its inputs or from those given."),
        CallSpec::effect("teach", OUTPUTS, "Has a mind think, and then learn that these are the right outputs."),
        CallSpec::effect("correct", OUTPUTS, "Has a mind learn that its last thought should have had these outputs."),
        CallSpec::effect("reward", &[WHICH, Param::of("amount", Number)], "Tells a mind how good its latest choices were."),
        CallSpec::effect("forget", &[WHICH, Param::of("all", Bool).optional()], "Has a mind forget its latest thoughts, or all that it has learnt."),
        CallSpec::value("ask", INPUTS, Any, "What a mind would think of some inputs, at once and with no change to it."),
    ],
};
