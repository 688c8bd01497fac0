//! XML as a person would lay it out.

use dramaturg_script::names::Form;

use crate::Error;

#[derive(Default)]
pub(crate) struct Xml {
    text: String,
    depth: usize,
}

pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace("]]>", "]]&gt;")
}

/// A signal's, a kind's or a client's name, for an attribute.
pub(crate) fn label(name: &str) -> Result<String, Error> {
    Form::Label.refusal(name).map_or_else(|| Ok(escaped(name)), |why| Err(Error::Name(why)))
}

impl Xml {
    pub fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
    }

    /// What `inside` writes is indented.
    pub fn block<T>(
        &mut self,
        (open, close): (&str, &str),
        inside: impl FnOnce(&mut Xml) -> T,
    ) -> T {
        self.line(open);
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        self.line(close);
        result
    }

    pub fn finish(self) -> String {
        self.text
    }
}
