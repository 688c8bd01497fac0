//! Text in which `{1}`, `{2}` and so on stand for a command's words, or `{1}` for a state's value.

use std::fmt;

use super::Unsendable;
use crate::{Kind, Outlet};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Template(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Text(String),
    /// Counted from 0.
    Word(usize),
}

impl Template {
    /// Any other brace is plain text, so JSON needs no escapes. An event learns from this how many
    /// words it takes.
    pub fn parse(text: &str, outlet: &mut Outlet) -> Result<Template, &'static str> {
        let (mut parts, mut start) = (Vec::new(), 0);
        for (at, three) in text.as_bytes().windows(3).enumerate() {
            let &[b'{', digit @ b'1'..=b'9', b'}'] = three else { continue };
            let count = usize::from(digit - b'0');
            match &mut outlet.kind {
                Kind::Event { every: Some(_), .. } => return Err("a heartbeat has no words"),
                Kind::Event { words, .. } => *words = (*words).max(Some(count)),
                _ if count > 1 => return Err("only an event has more than {1}, the value"),
                _ => {}
            }
            parts.extend([Part::Text(text[start..at].into()), Part::Word(count - 1)]);
            start = at + 3;
        }
        parts.push(Part::Text(text[start..].into()));
        parts.retain(|part| *part != Part::Text(String::new()));
        Ok(Template(parts))
    }

    /// For a template that gives all of a message: an event then takes no words but those it uses.
    pub fn parse_whole(text: &str, outlet: &mut Outlet) -> Result<Template, &'static str> {
        if let Kind::Event { words, .. } = &mut outlet.kind {
            words.get_or_insert(0);
        }
        Template::parse(text, outlet)
    }

    pub fn empty() -> Template {
        Template(Vec::new())
    }

    /// The word that it is, if it is nothing else.
    pub fn only_word(&self) -> Option<usize> {
        if let [Part::Word(at)] = self.0[..] { Some(at) } else { None }
    }

    pub fn has_words(&self) -> bool {
        self.0.iter().any(|part| matches!(part, Part::Word(_)))
    }

    /// `escape` keeps a word from being read as anything but text, or refuses it.
    pub fn fill(
        &self,
        words: &[String],
        escape: impl Fn(&str) -> Result<String, Unsendable>,
    ) -> Result<String, Unsendable> {
        let parts = self.0.iter().map(|part| match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Word(at) => escape(words.get(*at).map_or("", String::as_str)),
        });
        parts.collect()
    }

    /// Fills in an address, to which a word cannot add any of `banned`, such as a wildcard.
    pub fn fill_address(&self, words: &[String], banned: &str) -> Result<String, Unsendable> {
        self.fill(words, |word| {
            match word.chars().find(|&c| c.is_control() || banned.contains(c)) {
                Some(c) => Err(Unsendable(format!("a word in an address cannot have {c:?} in it"))),
                None => Ok(word.into()),
            }
        })
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Text(text) => f.write_str(text),
            Part::Word(at) => write!(f, "{{{}}}", at + 1),
        })
    }
}
