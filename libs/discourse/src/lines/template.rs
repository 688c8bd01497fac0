//! A line's text in one language, with its blanks.

use std::collections::BTreeSet;
use std::fmt::Write;

use dramaturg_script::Value;
use dramaturg_script::limits::MAX_TEXT_BYTES;
use dramaturg_script::names::normalized;
use dramaturg_world::{Fault, FaultCode};

#[derive(Debug)]
pub(crate) struct Template(Vec<Piece>);

#[derive(Debug)]
enum Piece {
    Literal(String),
    Blank(String, Form),
}

#[derive(Debug)]
enum Form {
    /// `{1}`
    Plain,
    /// `{#1}`: the line whose key is the value.
    Translated,
    /// `{1|fish|fishes}`
    Counted(String, String),
}

impl Template {
    pub fn parse(mut text: &str) -> Result<Self, String> {
        let mut pieces = Vec::new();
        while let Some((before, after)) = text.split_once('{') {
            pieces.push(Piece::Literal(before.into()));
            if let Some(rest) = after.strip_prefix('{') {
                pieces.push(Piece::Literal("{".into()));
                text = rest;
                continue;
            }
            let (blank, rest) = after.split_once('}').ok_or("a { here is never closed with }")?;
            let (name, form) = match blank.split('|').collect::<Vec<_>>()[..] {
                [name] if let Some(name) = name.trim().strip_prefix('#') => {
                    (name, Form::Translated)
                }
                [name] => (name, Form::Plain),
                [name, one, others] => (name, Form::Counted(one.into(), others.into())),
                _ => ("", Form::Plain),
            };
            let name = normalized(name.trim());
            let is_word = |word: &str| {
                !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
            };
            if name == "0" || !name.splitn(2, '.').all(is_word) {
                return Err(format!("{{{}}} is not a blank", blank.replace('\n', " ")));
            }
            pieces.push(Piece::Blank(name.into(), form));
            text = rest;
        }
        pieces.push(Piece::Literal(text.into()));
        Ok(Template(pieces))
    }

    pub fn blanks(&self) -> BTreeSet<&str> {
        let names = self.0.iter().filter_map(|piece| match piece {
            Piece::Blank(name, _) => Some(name.as_str()),
            Piece::Literal(_) => None,
        });
        names.collect()
    }

    /// Its length if each blank is empty.
    pub fn least_chars(&self) -> usize {
        let chars = |piece: &Piece| match piece {
            Piece::Literal(text) => text.chars().count(),
            Piece::Blank(..) => 0,
        };
        self.0.iter().map(chars).sum()
    }

    /// A value is never scanned for blanks, so a visitor's text stays text.
    pub fn fill(
        &self,
        value: &dyn Fn(&str) -> Result<Value, Fault>,
        translated: &dyn Fn(String) -> Result<String, Fault>,
    ) -> Result<String, Fault> {
        let mut text = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Literal(literal) => text += literal,
                Piece::Blank(name, Form::Plain) => _ = write!(text, "{}", value(name)?),
                Piece::Blank(name, Form::Translated) => {
                    text += &translated(value(name)?.to_string())?;
                }
                Piece::Blank(name, Form::Counted(one, others)) => {
                    text += if value(name)?.to_number() == Some(1.0) { one } else { others };
                }
            }
            if text.len() > MAX_TEXT_BYTES {
                let message = format!("this line is over the limit of {MAX_TEXT_BYTES} bytes");
                return Err(Fault::new(FaultCode::Limit, message));
            }
        }
        Ok(text)
    }
}
