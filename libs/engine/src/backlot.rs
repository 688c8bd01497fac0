//! The parts that are shipped.

use dramaturg_script::vocabulary::Table;
use dramaturg_script::{Context, Dialect};

macro_rules! parts {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../backlot/", $name, ".xml")))),*]
    };
}

/// Each one's name and text.
pub const BACKLOT: &[(&str, &str)] = parts![
    "attract-mode" "countdown" "cue-list" "dialogue" "flock" "follow" "hint-ladder" "opening-hours"
    "patrol" "proximity-panel" "sequence-lock"
];

pub(crate) struct Backlot;

impl Dialect for Backlot {
    fn table(&self) -> &'static Table {
        &Table::EMPTY
    }

    fn parts(&self) -> &'static [(&'static str, &'static str)] {
        BACKLOT
    }

    fn compile(&mut self, _: &mut Context) {}
}
