//! XML as a tree in which every character knows where it was written.

mod attribute;
mod reader;
mod written;

use dramaturg_source::Span;

pub use attribute::MILLIMETRES_IN;
pub(crate) use attribute::decimal_comma;
pub(crate) use reader::{MAX_ATTRIBUTES, parse};
pub use written::Written;

/// An element. Its name, and its attributes' names, are in lower case.
#[derive(Clone, Debug, Default)]
pub struct Element {
    pub name: String,
    /// Its name in the opening tag.
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    /// All the text directly inside it, without comments.
    pub text: Written,
    /// It has no closing tag, so its last children may be meant to follow it.
    pub(crate) is_unclosed: bool,
    /// Its attributes and children are those of a part, and have not been checked.
    pub(crate) is_open: bool,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    /// Its name.
    pub span: Span,
    pub value: Written,
}

impl Element {
    pub fn get(&self, attribute: &str) -> Option<&Written> {
        self.attributes.iter().find(|found| found.name == attribute).map(|found| &found.value)
    }

    pub fn children_named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }
}
