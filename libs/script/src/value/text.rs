use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A text that is cheap to copy.
///
/// A text that names an agent can carry a hint of where that agent is, which spares a lookup. The
/// hint is checked before it is used, and is no part of the value.
#[derive(Clone, Default)]
pub struct Text(Arc<Inner>);

#[derive(Clone, Default)]
struct Inner {
    text: String,
    hint: Option<u32>,
}

impl Text {
    pub fn with_hint(text: impl Into<String>, hint: u32) -> Self {
        Text(Arc::new(Inner { text: text.into(), hint: Some(hint) }))
    }

    pub fn hint(&self) -> Option<u32> {
        self.0.hint
    }

    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// Adds to the end, in place if this is the only copy.
    pub fn push_str(&mut self, more: &str) {
        let inner = Arc::make_mut(&mut self.0);
        inner.text.push_str(more);
        inner.hint = None;
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Text(Arc::new(Inner { text, hint: None }))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Text {
    type Target = str;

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
        Arc::ptr_eq(&self.0, &other.0) || self.as_str() == other.as_str()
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
