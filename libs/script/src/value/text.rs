use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{LazyLock, Mutex, PoisonError};

use foldhash::HashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use triomphe::Arc;

/// Names that are kept for as long as the program runs, at about a hundred bytes each. Only edits
/// of a show add to them, and past this a name is a text like any other.
const MAX_LASTING: usize = 500_000;

/// A text that is cheap to copy.
///
/// A text that names an agent can carry a hint of where that agent is, which spares a lookup. The
/// hint is checked before it is used, and is no part of the value.
#[derive(Clone)]
pub struct Text(Holder);

#[derive(Clone)]
enum Holder {
    Counted(Arc<Inner>),
    /// Scripts copy names all the time, and counting the copies took longer than all else they did.
    Lasting(&'static Inner),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Inner {
    text: String,
    hint: Option<u32>,
}

impl Text {
    pub fn with_hint(text: impl Into<String>, hint: u32) -> Self {
        Text(Holder::Counted(Arc::new(Inner { text: text.into(), hint: Some(hint) })))
    }

    /// The same, for a name that a show declares.
    pub(crate) fn lasting(text: &str, hint: u32) -> Self {
        static ALL: LazyLock<Mutex<HashSet<&'static Inner>>> = LazyLock::new(Mutex::default);
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        let inner = Inner { text: text.into(), hint: Some(hint) };
        Text(match all.get(&inner) {
            Some(&known) => Holder::Lasting(known),
            None if all.len() >= MAX_LASTING || text.len() > 64 => Holder::Counted(Arc::new(inner)),
            None => {
                let inner = Box::leak(Box::new(inner));
                all.insert(inner);
                Holder::Lasting(inner)
            }
        })
    }

    #[inline]
    fn inner(&self) -> &Inner {
        match &self.0 {
            Holder::Counted(inner) => inner,
            Holder::Lasting(inner) => inner,
        }
    }

    #[inline]
    pub fn hint(&self) -> Option<u32> {
        self.inner().hint
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.inner().text
    }

    /// Adds to the end, in place if this is the only copy.
    #[inline]
    pub fn push_str(&mut self, more: &str) {
        let Holder::Counted(inner) = &mut self.0 else {
            return *self = [self.as_str(), more].concat().into();
        };
        let inner = Arc::make_mut(inner);
        inner.text.push_str(more);
        inner.hint = None;
    }
}

impl Default for Text {
    fn default() -> Self {
        static EMPTY: Inner = Inner { text: String::new(), hint: None };
        Text(Holder::Lasting(&EMPTY))
    }
}

impl From<char> for Text {
    fn from(c: char) -> Self {
        static ASCII: LazyLock<[Inner; 128]> = LazyLock::new(|| {
            std::array::from_fn(|code| Inner { text: char::from(code as u8).into(), hint: None })
        });
        ASCII.get(c as usize).map_or_else(|| String::from(c).into(), |it| Text(Holder::Lasting(it)))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Text(Holder::Counted(Arc::new(Inner { text, hint: None })))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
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
        std::ptr::eq(self.inner(), other.inner()) || self.as_str() == other.as_str()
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
