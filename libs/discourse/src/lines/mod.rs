//! All that visitors read and hear, in each language.

mod read;
mod sheet;
mod template;

use std::collections::BTreeMap;

use dramaturg_script::names::normalized;
use dramaturg_script::{Text, Value};
use dramaturg_source::Span;
use dramaturg_world::{Fault, FaultCode, View};

use self::template::Template;
use crate::limits::MAX_SAID_CHARS;
use crate::table::LINE;

/// That of a show with no table.
const DEFAULT_LANGUAGE: &str = "en";

#[derive(Debug, Default)]
pub(crate) struct Lines {
    fallback: Option<String>,
    /// Each has a text in one language at least, and the first is the one to fall back on.
    rows: BTreeMap<String, Vec<Wording>>,
}

#[derive(Debug)]
pub(crate) struct Wording {
    language: String,
    template: Template,
    pub span: Span,
}

/// What a line's blanks stand for.
#[derive(Clone, Copy)]
pub(crate) struct Blanks<'a> {
    pub numbered: &'a [Value],
    /// Agents and other objects, by the parts that they play.
    pub named: &'a [(&'a str, Text)],
    pub view: View<'a>,
}

/// A language's tag as it is compared: `de-ch` for `de_CH.UTF-8`.
fn folded(language: &str) -> String {
    language.split('.').next().unwrap_or_default().trim().to_lowercase().replace('_', "-")
}

/// The language, and then those that it is a variety of: `de-ch`, `de`.
fn lineage(language: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(language), |tag| Some(tag.rsplit_once('-')?.0))
}

impl Blanks<'_> {
    fn value(&self, blank: &str, key: &str) -> Result<Value, Fault> {
        let missing = || {
            let message = format!("the line {key} has {{{blank}}}, and is given no value for it");
            Fault::new(FaultCode::Arguments, message)
        };
        if let Ok(number) = blank.parse::<usize>() {
            return self.numbered.get(number.wrapping_sub(1)).cloned().ok_or_else(missing);
        }
        let part = |name| self.named.iter().find(|(own, _)| *own == name).map(|(_, it)| it.clone());
        let Some((agent, variable)) = blank.split_once('.') else {
            return part(blank).map(Value::from).ok_or_else(missing);
        };
        let name = part(agent).unwrap_or_else(|| agent.into());
        let agent = self.view.find(&name).ok_or_else(missing)?;
        let unknown = || Fault::unknown(&format!("variable of {name}"), variable);
        self.view.get(agent, variable).ok_or_else(unknown)
    }
}

impl Wording {
    pub fn blanks(&self) -> impl Iterator<Item = &str> {
        self.template.blanks().into_iter()
    }

    pub fn is_too_long_to_say(&self) -> bool {
        self.template.least_chars() > MAX_SAID_CHARS
    }
}

impl Lines {
    pub fn fallback(&self) -> &str {
        self.fallback.as_deref().unwrap_or(DEFAULT_LANGUAGE)
    }

    pub fn wordings(&self, key: &str) -> &[Wording] {
        self.rows.get(&*normalized(key)).map_or(&[], Vec::as_slice)
    }

    pub fn all(&self) -> impl Iterator<Item = &Wording> {
        self.rows.values().flatten()
    }

    fn wording(&self, key: &str, language: &str) -> Option<&Wording> {
        let (wordings, language) = (self.wordings(key), folded(language));
        let exact =
            lineage(&language).find_map(|tag| wordings.iter().find(|it| it.language == tag));
        let is_akin = |it: &&Wording| lineage(&it.language).last() == lineage(&language).last();
        exact.or_else(|| wordings.iter().find(is_akin)).or(wordings.first())
    }

    /// A line's text, and the language that it turned out to be in.
    pub fn tell(&self, key: &str, language: &str, blanks: Blanks) -> Result<(String, &str), Fault> {
        let wording = self.wording(key, language).ok_or_else(|| Fault::unknown(LINE, key))?;
        let value = |blank: &str| blanks.value(blank, key);
        // In the sentence's own language, which may be the fallback; and one level deep.
        let translated = |name: String| match self.wording(&name, &wording.language) {
            Some(inner) => inner.template.fill(&value, &Ok),
            None => Ok(name),
        };
        Ok((wording.template.fill(&value, &translated)?, &wording.language))
    }
}
