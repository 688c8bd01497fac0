//! Where a message goes, and which messages a subscription takes.

use std::borrow::Cow;
use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::{Error, Result};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// Stands for the empty name, since a token cannot be empty. No other name escapes to it.
const EMPTY: &str = "%";

/// A message's address: tokens with dots between them, and no wildcards. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject(pub(crate) async_nats::Subject);

impl Subject {
    /// `dramaturg.v1`, with which all of our subjects start.
    pub const ROOT: Subject = Subject(async_nats::Subject::from_static("dramaturg.v1"));

    /// Takes a subject as it is written on the wire.
    pub fn parse(text: &str) -> Result<Self> {
        if text.split('.').all(is_literal) {
            Ok(Subject(text.into()))
        } else {
            Err(Error::Invalid { what: "subject", text: text.into() })
        }
    }

    /// A new subject for replies.
    pub fn inbox() -> Self {
        Subject(format!("_INBOX.{}", crate::unique_id()).into())
    }

    /// Adds exactly one token, whatever the name holds: each byte of it other than an ASCII letter,
    /// a digit, `-` or `_` is written as `%XX`.
    pub fn child(&self, name: &str) -> Self {
        Subject(format!("{self}.{}", escape(name)).into())
    }

    /// Matches this subject with any one token after it.
    pub fn any(&self) -> Pattern {
        Pattern(format!("{self}.*"))
    }

    /// The tokens, each as the name that [`Subject::child`] was given.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = Cow<'_, str>> {
        self.as_str().split('.').map(|token| match token {
            EMPTY => Cow::Borrowed(""),
            _ => percent_decode_str(token).decode_utf8_lossy(),
        })
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A subject in which `*` stands for any one token, and a last `>` for one or more.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern(String);

impl Pattern {
    /// Takes a pattern as it is written on the wire.
    pub fn parse(text: &str) -> Result<Self> {
        let head = text.strip_suffix(".>").unwrap_or(text);
        if text == ">" || head.split('.').all(|token| token == "*" || is_literal(token)) {
            Ok(Pattern(text.into()))
        } else {
            Err(Error::Invalid { what: "pattern of subjects", text: text.into() })
        }
    }

    pub fn matches(&self, subject: &Subject) -> bool {
        let mut tokens = subject.as_str().split('.');
        for wanted in self.0.split('.') {
            match tokens.next() {
                Some(_) if wanted == ">" => return true,
                Some(token) if wanted == "*" || wanted == token => {}
                _ => return false,
            }
        }
        tokens.next().is_none()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn has_wildcards(&self) -> bool {
        self.0.contains(['*', '>'])
    }
}

impl From<Subject> for Pattern {
    fn from(subject: Subject) -> Self {
        Pattern(subject.0.into_string())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) fn escape(name: &str) -> Cow<'_, str> {
    if name.is_empty() { EMPTY.into() } else { utf8_percent_encode(name, ESCAPED).into() }
}

fn is_literal(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|b| b.is_ascii_graphic() && b != b'*' && b != b'>')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_is_one_token_and_comes_back() {
        for name in ["", "%", "%41", "a.b", "*", ">", "two words", "line\r\nPUB x 0", "Łódź 🐟"]
        {
            let subject = Subject::ROOT.child(name);
            assert_eq!(Subject::parse(subject.as_str()).as_ref(), Ok(&subject));
            assert_eq!(subject.names().collect::<Vec<_>>(), ["dramaturg", "v1", name]);
        }
        assert_eq!(Subject::ROOT.child("a-b_c é").as_str(), "dramaturg.v1.a-b_c%20%C3%A9");
    }

    #[test]
    fn malformed_subjects_and_patterns_are_refused() {
        for text in ["", "a..b", ".a", "a.", "a b", "a\n", "a*", "a.>.b", ">.>"] {
            assert!(Subject::parse(text).is_err(), "{text:?}");
            assert!(Pattern::parse(text).is_err(), "{text:?}");
        }
        for text in ["*", ">", "a.*.b", "*.>"] {
            assert!(Subject::parse(text).is_err(), "{text:?}");
            assert!(Pattern::parse(text).is_ok(), "{text:?}");
        }
    }
}
