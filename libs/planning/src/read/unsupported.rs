//! The parts of PDDL and its relatives that are refused, by name.

use dramaturg_source::{Diagnostic, did_you_mean};

use super::tree::folded;
use super::{Form, Items, Reader};

const REQUIREMENTS: &[&str] = &[
    ":adl",
    ":conditional-effects",
    ":disjunctive-preconditions",
    ":equality",
    ":existential-preconditions",
    ":hierarchy",
    ":htn",
    ":htn-method-prec",
    ":method-constraints",
    ":method-preconditions",
    ":negative-preconditions",
    ":quantified-preconditions",
    ":strips",
    ":typing",
    ":universal-effects",
    ":universal-preconditions",
];

/// Each feature, with the requirements, sections, fields and operators that belong to it.
const FEATURES: &[(&str, &[&str])] = &[
    ("numeric fluents", &[":fluents", ":numeric-fluents", ":object-fluents", ":functions"]),
    ("numeric fluents", &["increase", "decrease", "assign", "scale-up", "scale-down"]),
    ("numeric fluents", &["=", "<", "<=", ">", ">="]),
    ("action costs and metrics", &[":action-costs", ":metric", ":bound", ":utility"]),
    ("durative actions", &[":durative-actions", ":durative-action", ":durative-method"]),
    ("durative actions", &[":duration-inequalities", ":continuous-effects", ":duration"]),
    ("timed initial literals", &[":timed-initial-literals"]),
    ("processes and events", &[":time", ":process", ":event"]),
    ("derived predicates", &[":derived-predicates", ":derived", ":domain-axioms", ":axiom"]),
    ("preferences", &[":preferences", "preference"]),
    ("trajectory constraints", &[":constraints", "always", "sometime", "at-most-once"]),
    ("uncertain effects", &[":non-deterministic", ":probabilistic-effects", ":rewards"]),
    ("uncertain effects", &["oneof", "probabilistic", "unknown", ":observe"]),
    ("declared causal links", &[":causallinks", ":causal-links"]),
    ("task insertion problems", &[":tihtn", ":htnti"]),
    ("included files", &[":include", ":extends"]),
    ("intentions in the domain itself", &[":intentionality", ":agents", "intends"]),
];

impl Reader {
    /// Reports `word` if it belongs to a feature that is not supported.
    pub(super) fn refuses(&mut self, word: Form<'_>) -> bool {
        let key = folded(word.text());
        let found = FEATURES.iter().find(|(_, words)| words.contains(&&*key));
        found.map(|(feature, _)| self.refuse(word, feature)).is_some()
    }

    pub(super) fn refuse(&mut self, word: Form<'_>, feature: &str) {
        let message = format!("{feature} ({}) are not supported", word.text());
        self.diagnostics.error(word.span(), message);
    }

    /// A feature can be used without its requirement, as most domains do.
    pub(super) fn requirements(&mut self, words: Items<'_>) {
        for word in words {
            if word.is_list() || !word.text().starts_with(':') {
                self.expected::<()>("a requirement, such as :typing", word);
            } else if !REQUIREMENTS.iter().any(|known| word.is(known)) && !self.refuses(word) {
                let message = format!("unknown requirement {}", word.text());
                let near = did_you_mean(word.text(), REQUIREMENTS.iter().copied());
                self.report(Diagnostic::warning(word.span(), message).maybe_hint(near));
            }
        }
    }
}
