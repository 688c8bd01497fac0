//! The parser's tables, for each kind of file.

use dramaturg_engine::{Show, testing};
use dramaturg_script::Outline;
use dramaturg_script::vocabulary::{PART_ELEMENTS, Rule, Vocabulary, allowed_in};
use dramaturg_source::Files;

use crate::cursor::Cursor;

pub struct Grammar {
    pub(crate) vocabulary: Vocabulary,
    /// For shows with their parts, for tests, and for venues.
    pub(crate) kinds: [(&'static str, Vec<Rule>); 3],
}

impl Default for Grammar {
    fn default() -> Self {
        let vocabulary = Show::vocabulary();
        let show = vocabulary.rules.iter().cloned().chain(PART_ELEMENTS.iter().map(Rule::from));
        let kinds = [
            ("show", show.collect()),
            ("tests", testing::ELEMENTS.iter().map(Rule::from).collect()),
            ("venue", dramaturg_devices::VENUE.iter().map(Rule::from).collect()),
        ];
        Grammar { vocabulary, kinds }
    }
}

impl Grammar {
    /// The name of a file's first element, unless no file of ours could start with it.
    pub fn root_of(&self, text: &str) -> Option<&'static str> {
        let name = Cursor::first_name(text)?;
        let tops = self.kinds.iter().flat_map(|(_, rules)| allowed_in("", rules));
        tops.map(|rule| rule.name).find(|&top| top == name)
    }

    /// Asks `files` for each file of XML that a show is made of.
    pub fn visit(&self, files: &dyn Files, main: &str) {
        Outline::read(files, main, &self.vocabulary);
    }

    pub(crate) fn rules_for(&self, path: &str, text: &str) -> &[Rule] {
        let [(_, show), (_, tests), (_, venue)] = &self.kinds;
        match self.root_of(text) {
            _ if path.to_lowercase().ends_with(".test.xml") => tests,
            Some("venue") => venue,
            _ => show,
        }
    }
}

/// What can be directly inside an element, each name once.
pub(crate) fn inside<'r>(parent: &str, rules: &'r [Rule]) -> Vec<&'r Rule> {
    let parents = if parent == "part" { &["part", "agent", "show"][..] } else { &[parent] };
    let mut found: Vec<&Rule> = Vec::new();
    for rule in parents.iter().flat_map(|parent| allowed_in(parent, rules)) {
        if found.iter().all(|earlier| earlier.name != rule.name) {
            found.push(rule);
        }
    }
    found
}
