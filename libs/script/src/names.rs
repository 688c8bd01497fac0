//! What a name may be. Names are case-sensitive, in any alphabet, and compared in NFC.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::limits::MAX_NAME_CHARS;

/// The agent that always exists.
pub const SYSTEM: &str = "SYSTEM";

pub(crate) const KEYWORDS: &[&str] = &[
    "lt", "le", "gt", "ge", "eq", "ne", "and", "or", "not", "mod", "true", "false", "var", "if",
    "else", "for", "while", "break", "continue", "goto", "return",
];

/// The names that every script can read, and none can write.
pub const READ_ONLY: &[&str] = &["SELF", "INDEX", "SENDER", "STATE", "CLOCK", "TICK", "DT", "NOW"];

/// The form in which names are compared.
pub fn normalized(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}

pub(crate) fn starts_word(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub fn continues_word(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// The three forms of name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A variable, parameter or function: it must read as one word in an expression.
    Word,
    /// An agent or a group: a word that may also have hyphens.
    Agent,
    /// A signal, state, region, client or kind, which scripts only ever write as text.
    Label,
}

impl Form {
    /// Why `name` cannot be a name of this form, if it cannot.
    pub fn refusal(self, name: &str) -> Option<String> {
        let allowed = |c: char| match self {
            Form::Word => continues_word(c),
            Form::Agent => continues_word(c) || c == '-',
            Form::Label => !c.is_whitespace() && !c.is_control() && !"{}*\"',".contains(c),
        };
        if name.is_empty() {
            Some("a name cannot be empty".into())
        } else if name.chars().count() > MAX_NAME_CHARS {
            Some(format!("a name is over the limit of {MAX_NAME_CHARS} characters"))
        } else if let Some(c) = name.chars().find(|&c| !allowed(c)) {
            Some(format!("{name:?} is not a name: it has {c:?} in it"))
        } else if self == Form::Label {
            None
        } else if !name.starts_with(starts_word) {
            Some(format!("{name:?} is not a name: it must start with a letter"))
        } else if KEYWORDS.contains(&name) || READ_ONLY.contains(&name) {
            Some(format!("{name} is a word of the language, so it cannot be a name"))
        } else {
            None
        }
    }
}
