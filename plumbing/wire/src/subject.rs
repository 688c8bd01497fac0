//! The subjects of the bus. A name is escaped, so it is always one token and never a wildcard.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// `name` as one token of a subject. No escape gives a lone `%`, so that stands for no name.
pub fn escape(name: &str) -> String {
    match name {
        "" => "%".into(),
        _ => utf8_percent_encode(name, ESCAPED).to_string(),
    }
}

/// The name that [`escape`] made `token` from.
pub fn unescape(token: &str) -> String {
    match token {
        "%" => String::new(),
        _ => percent_decode_str(token).decode_utf8_lossy().into_owned(),
    }
}

/// The subjects of one show.
#[derive(Clone, Debug)]
pub struct Story(String);

impl Story {
    pub fn new(show: &str) -> Self {
        Story(format!("dramaturg.v1.story.{}", escape(show)))
    }

    /// What they all start with, less the dot.
    pub fn prefix(&self) -> &str {
        &self.0
    }

    /// From a client. With `*` for the link, from all of them.
    pub fn up(&self, link: &str) -> String {
        format!("{}.up.{link}", self.0)
    }

    /// To a client.
    pub fn down(&self, link: &str) -> String {
        format!("{}.down.{link}", self.0)
    }

    pub fn poses(&self) -> String {
        format!("{}.poses", self.0)
    }

    pub fn send(&self) -> String {
        format!("{}.send", self.0)
    }

    pub fn control(&self) -> String {
        format!("{}.control", self.0)
    }

    pub fn read_state(&self) -> String {
        format!("{}.read_state", self.0)
    }
}

/// The link that an `up` subject names, if it is a well-formed one.
pub fn link(subject: &str) -> Option<&str> {
    let (_, link) = subject.rsplit_once('.')?;
    (link.len() <= 64 && escape(link) == link && link != "%").then_some(link)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_is_one_token() {
        assert_eq!(Story::new("Sea é.*>").send(), "dramaturg.v1.story.Sea%20%C3%A9%2E%2A%3E.send");
        for name in ["", "%", "a.b", "plain-name_1", "\r\nPUB x"] {
            assert_eq!(unescape(&escape(name)), name);
        }
    }

    #[test]
    fn a_link_is_never_a_wildcard() {
        assert_eq!(link("dramaturg.v1.story.A.up.x-1"), Some("x-1"));
        assert_eq!(link("dramaturg.v1.story.A.up.>"), None);
        assert_eq!(link(&format!("up.{}", "x".repeat(65))), None);
    }
}
