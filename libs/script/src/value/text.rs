use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{LazyLock, Mutex, PoisonError};

use arrayvec::ArrayString;
use foldhash::HashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use triomphe::Arc;

/// Names that are kept for as long as the program runs, at about fifty bytes each. Only edits
/// of a show add to them, and past this a name is a text like any other.
const MAX_LASTING: usize = 500_000;

/// The bytes of text that limits and budgets count as one item. A text of fewer costs nothing to read.
pub const TEXT_UNIT: usize = 16;

/// A text of no more bytes needs no memory of its own.
pub const SHORT_TEXT: usize = 16;

/// A text that is cheap to copy.
///
/// A text that names an agent can carry a hint of where that agent is, which spares a lookup. The
/// hint is checked before it is used, and is no part of the value.
#[derive(Clone)]
pub struct Text(Holder);

#[derive(Clone)]
enum Holder {
    Short(ArrayString<SHORT_TEXT>),
    /// Scripts copy names all the time, and counting the copies took longer than all else they did.
    Lasting(u32, &'static str),
    Counted(u32, Arc<str>),
    /// It has room to grow.
    Open(Arc<String>),
}

const NO_HINT: u32 = u32::MAX;

impl Text {
    pub fn with_hint(text: &str, hint: u32) -> Self {
        Text(Holder::Counted(hint, text.into()))
    }

    /// The same, for a name that a show declares.
    pub(crate) fn lasting(text: &str, hint: u32) -> Self {
        static ALL: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        let lasting = match all.get(text) {
            Some(&known) => known,
            None if all.len() >= MAX_LASTING || text.len() > 64 => {
                return Text::with_hint(text, hint);
            }
            None => {
                let text = &*Box::leak(Box::from(text));
                all.insert(text);
                text
            }
        };
        Text(Holder::Lasting(hint, lasting))
    }

    #[inline]
    pub fn hint(&self) -> Option<u32> {
        self.mark().map(|(hint, _)| hint)
    }

    /// Its hint, and an address that no other name has for as long as any copy of it lives.
    #[inline]
    pub fn mark(&self) -> Option<(u32, usize)> {
        let (hint, text) = match &self.0 {
            &Holder::Lasting(hint, text) => (hint, text),
            Holder::Counted(hint, text) => (*hint, &**text),
            _ => return None,
        };
        (hint != NO_HINT).then_some((hint, text.as_ptr().addr()))
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Holder::Short(text) => text,
            Holder::Lasting(_, text) => text,
            Holder::Counted(_, text) => text,
            Holder::Open(text) => text,
        }
    }

    /// Adds to the end, in place if this is the only copy.
    #[inline]
    pub fn push_str(&mut self, more: &str) {
        match &mut self.0 {
            Holder::Short(text) if text.remaining_capacity() >= more.len() => text.push_str(more),
            Holder::Open(text) if text.is_unique() => Arc::make_mut(text).push_str(more),
            _ => *self = [self.as_str(), more].concat().into(),
        }
    }
}

impl Default for Text {
    fn default() -> Self {
        Text(Holder::Short(ArrayString::new()))
    }
}

impl From<char> for Text {
    #[inline]
    fn from(c: char) -> Self {
        static ASCII: LazyLock<String> = LazyLock::new(|| ('\0'..='\x7f').collect());
        match ASCII.get(c as usize..c as usize + 1) {
            Some(text) => Text(Holder::Lasting(NO_HINT, text)),
            None => Text::from(&*c.encode_utf8(&mut [0; 4])),
        }
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        let short = ArrayString::from(&text).ok();
        Text(short.map_or_else(|| Holder::Open(Arc::new(text)), Holder::Short))
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Self {
        let short = ArrayString::from(text);
        Text(short.map_or_else(|_| Holder::Counted(NO_HINT, text.into()), Holder::Short))
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let (this, other) = (self.as_str(), other.as_str());
        std::ptr::eq(this, other) || this == other
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from).map(Text::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adding_to_a_text_changes_no_copy_of_it_and_drops_its_hint() {
        let long = "a name of more than sixteen bytes";
        let forms = ["é".into(), long.into(), long.to_owned().into(), Text::lasting("Door", 1)];
        for mut text in forms.into_iter().chain([Text::with_hint("Fish7", 2)]) {
            let mut wanted = text.to_string();
            for turn in 0..12 {
                let copy = (turn % 3 == 0).then(|| (text.clone(), wanted.clone()));
                text.push_str("ü!");
                wanted += "ü!";
                assert_eq!((text.as_str(), text.hint()), (&*wanted, None));
                copy.into_iter().for_each(|(copy, was)| assert_eq!(*copy, *was));
            }
        }
    }
}
