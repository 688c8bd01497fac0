//! What a show declares, for an editor: its tree, with nothing compiled.

use dramaturg_source::{Files, Sources};

use crate::declare::{self, Loader};
use crate::vocabulary::Vocabulary;
use crate::xml::Element;

/// As much as could be made out, whatever errors the show has.
pub struct Outline {
    /// The `<show>`, with its includes and parts written out.
    pub show: Element,
    pub sources: Sources,
}

impl Outline {
    pub fn read(files: &dyn Files, main: &str, vocabulary: &Vocabulary) -> Self {
        let mut loader = Loader::new(files, main);
        let mut show = loader.show(vocabulary);
        let constants: Vec<Element> = show.children_named("const").cloned().collect();
        declare::expand(&mut show, &mut loader, vocabulary);
        show.children.extend(constants);
        Outline { show, sources: loader.sources }
    }
}
