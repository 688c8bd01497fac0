//! `<operator>`: what floor staff see, and all that they may do.
//!
//! It adds nothing to the tick. Its expressions are worked out on a copy of the state, and its
//! buttons send ordinary signals.

mod dialect;

use dramaturg_script::Value;
use dramaturg_script::program::CodeId;
use dramaturg_world::Input;
use wildmatch::WildMatch;

pub(crate) use self::dialect::DeskDialect;

#[derive(Debug, Default)]
pub struct Desk {
    pub title: Option<String>,
    pub sections: Vec<Section>,
    /// Whom a signal is for, and its name.
    signals: Vec<(WildMatch, WildMatch)>,
    clients: Vec<WildMatch>,
}

#[derive(Debug)]
pub struct Section {
    pub label: String,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub struct Item {
    pub label: String,
    pub kind: Kind,
    /// What pressing it does, if it can be pressed.
    pub press: Option<Press>,
}

#[derive(Debug)]
pub enum Kind {
    Readout {
        value: CodeId,
        alert: Option<CodeId>,
    },
    Button,
    /// Its text is the signal's last argument.
    Prompt {
        presets: Vec<String>,
    },
    Puzzle {
        solved: CodeId,
    },
    Reset {
        checks: Vec<Check>,
    },
    /// With no names, all the show's devices and clients.
    Health {
        names: Vec<String>,
    },
}

#[derive(Debug)]
pub struct Press {
    pub to: String,
    pub signal: String,
    pub args: Vec<Value>,
    pub when: Option<CodeId>,
    /// The question to ask first.
    pub confirm: Option<String>,
}

/// A line of a checklist.
#[derive(Debug)]
pub struct Check {
    pub text: String,
    /// With this, the show can see for itself that it has been done.
    pub that: Option<CodeId>,
}

impl Desk {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.sections.iter().flat_map(|section| &section.items)
    }

    /// Whether an operator's own page or program may send this.
    pub fn allows(&self, input: &Input) -> bool {
        let Input::Signal { to, signal, .. } = input else { return false };
        let to = to.as_deref().unwrap_or(dramaturg_script::names::SYSTEM);
        self.signals.iter().any(|(whom, name)| whom.matches(to) && name.matches(signal))
    }

    /// Whether it may be the client of this name.
    pub fn allows_client(&self, name: &str) -> bool {
        self.clients.iter().any(|client| client.matches(name))
    }
}
