//! Reads a show's files, and puts each include's contents in its place.

use std::cell::RefCell;
use std::io;
use std::sync::Arc;

use dramaturg_source::{
    Bundle, Diagnostic, Diagnostics, Files, MAX_FILE_BYTES, Sources, Span, did_you_mean, sibling,
};

use super::schema;
use crate::limits::{MAX_CHAIN, MAX_FILES};
use crate::syntax::Scope;
use crate::vocabulary::{ElementSpec, Rule, Vocabulary};
use crate::xml::{self, Element, Written};

/// Where the library's files are in a bundle. A show that is compiled from its bundle finds them
/// there, so a later release's library cannot change what a journal replays.
pub(crate) const LIBRARY: &str = "@library/";

pub(crate) struct Loader<'f> {
    pub files: &'f dyn Files,
    pub sources: Sources,
    pub bundle: Bundle,
    pub diagnostics: Diagnostics,
    /// The show's constants, which its tests can name too.
    pub scope: Arc<Scope>,
    /// The files that are being read, outermost first.
    chain: Vec<String>,
}

/// Keeps what is read through it.
struct Bundling<'a> {
    files: &'a dyn Files,
    bundle: RefCell<&'a mut Bundle>,
}

impl Files for Bundling<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (bytes, mut bundle) = (self.files.read(path)?, self.bundle.borrow_mut());
        if bytes.len() > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(io::Error::other(format!(
                "it is over the limit of {limit} MiB for a show's file"
            )));
        }
        if bundle.files.len() >= MAX_FILES {
            return Err(io::Error::other(format!(
                "the show is over the limit of {MAX_FILES} files"
            )));
        }
        bundle.files.insert(path.into(), bytes.clone());
        Ok(bytes)
    }
}

impl<'f> Loader<'f> {
    pub fn new(files: &'f dyn Files, main: &str) -> Self {
        let bundle = Bundle { main: main.to_owned(), ..Bundle::default() };
        let (sources, diagnostics, scope) = Default::default();
        Loader { files, sources, bundle, diagnostics, scope, chain: Vec::new() }
    }

    /// The `<show>`, holding the contents of all its files. A file of bare agents gets an empty one.
    pub fn show(&mut self, vocabulary: &Vocabulary) -> Element {
        let mut show = Element::default();
        let main = self.bundle.main.clone();
        if let Some(bytes) = self.read(&main, None) {
            self.include((main, bytes), None, vocabulary, &mut show);
        }
        show
    }

    pub fn is_from_library(&self, span: Span) -> bool {
        self.sources.locate(span).path.starts_with(LIBRARY)
    }

    /// A file that a dialect asks for.
    pub fn other(
        &mut self,
        path: &str,
        specs: &[ElementSpec],
        diagnostics: &mut Diagnostics,
    ) -> Element {
        std::mem::swap(&mut self.diagnostics, diagnostics);
        let rules: Vec<Rule> = specs.iter().map(Rule::from).collect();
        let root = self.read(path, None).map(|bytes| self.parse(path, bytes, &rules));
        std::mem::swap(&mut self.diagnostics, diagnostics);
        let mut root = root.unwrap_or_default();
        super::constants::apply(&mut root, &self.scope, diagnostics);
        root
    }

    /// Lets a dialect read files of its own, starting from one that an attribute names.
    pub fn lend<T>(&mut self, file: &Written, read: impl FnOnce(&dyn Files, &str) -> T) -> T {
        let path = sibling(self.sources.locate(file.span()).path, file.trim());
        read(&Bundling { files: self.files, bundle: RefCell::new(&mut self.bundle) }, &path)
    }

    fn read(&mut self, path: &str, from: Option<Span>) -> Option<Vec<u8>> {
        let reason = match self.files.read(path) {
            Ok(bytes) => return Some(bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => "there is no such file".into(),
            Err(error) => error.to_string(),
        };
        let span = from.unwrap_or_else(|| Span::new(self.sources.add(path, String::new()), 0..0));
        self.diagnostics.unread(Diagnostic::error(span, format!("cannot read {path}: {reason}")));
        None
    }

    fn parse(&mut self, path: &str, bytes: Vec<u8>, rules: &[Rule]) -> Element {
        let file = self.sources.add_saved(path, &bytes, &mut self.diagnostics);
        self.bundle.files.insert(path.to_owned(), bytes);
        let Some(file) = file else { return Element::default() };
        let mut root = xml::parse(file, self.sources.text(file), &mut self.diagnostics);
        schema::close_unclosed(&mut root, rules);
        schema::check(&mut root, None, rules, &mut self.diagnostics);
        if root.children.is_empty() && self.chain.is_empty() && !self.diagnostics.has_errors() {
            self.diagnostics.error(root.span, format!("{path} has no elements in it"));
        }
        root
    }

    /// The path and bytes of what an `<include>` in the file `from` names, and where it names it.
    fn included(
        &mut self,
        element: &Element,
        from: &str,
        vocabulary: &Vocabulary,
    ) -> Option<((String, Vec<u8>), Span)> {
        match (element.get("file"), element.get("library")) {
            (Some(file), None) => {
                let path = sibling(from, file.trim());
                self.read(&path, Some(file.span())).map(|bytes| ((path, bytes), file.span()))
            }
            (None, Some(part)) => Some((self.part_of_library(part, vocabulary)?, part.span())),
            _ => {
                let message = "<include> needs either file=\"…\" or library=\"…\"";
                self.diagnostics.error(element.span, message);
                None
            }
        }
    }

    fn part_of_library(
        &mut self,
        part: &Written,
        vocabulary: &Vocabulary,
    ) -> Option<(String, Vec<u8>)> {
        let name = part.trim().to_lowercase();
        let path = format!("{LIBRARY}{name}.xml");
        let shipped = vocabulary.library.iter().find(|(known, _)| *known == name);
        let bytes = self.files.read(&path).ok().or(shipped.map(|&(_, text)| text.into()));
        if bytes.is_none() {
            let names: Vec<&str> = vocabulary.library.iter().map(|&(name, _)| name).collect();
            let hint = did_you_mean(&name, names.iter().copied())
                .unwrap_or_else(|| format!("it has {}", names.join(", ")));
            let error = Diagnostic::error(part.span(), format!("the library has no {name}"));
            self.diagnostics.unread(error.hint(hint));
        }
        Some((path, bytes?))
    }

    fn include(
        &mut self,
        (path, bytes): (String, Vec<u8>),
        from: Option<Span>,
        vocabulary: &Vocabulary,
        show: &mut Element,
    ) {
        // Where letter case does not matter, one file can be reached by two spellings.
        let folded = path.to_lowercase();
        let read_before = self
            .bundle
            .files
            .iter()
            .find(|(other, old)| **old == bytes && other.to_lowercase() == folded);
        if let (Some((earlier, _)), Some(span)) = (read_before, from) {
            if let Some(start) = self.chain.iter().position(|open| open == earlier) {
                let chain = self.chain[start..].join(" -> ");
                self.diagnostics.error(span, format!("include cycle: {chain} -> {path}"));
            }
            self.bundle.files.insert(path, bytes);
            return;
        }
        if let Some(span) = from {
            if self.chain.len() > MAX_CHAIN {
                let message = format!("includes nest over the limit of {MAX_CHAIN} deep");
                return self.diagnostics.unread(Diagnostic::error(span, message));
            }
            if self.bundle.files.len() >= MAX_FILES {
                let message = format!("the show is over the limit of {MAX_FILES} files");
                return self.diagnostics.unread(Diagnostic::error(span, message));
            }
        }
        let root = self.parse(&path, bytes, &vocabulary.rules);
        let contents = self.contents(root, from.is_none(), show);
        self.chain.push(path.clone());
        for element in contents {
            if element.name != "include" {
                show.children.push(element);
            } else if let Some((file, span)) = self.included(&element, &path, vocabulary) {
                self.include(file, Some(span), vocabulary, show);
            }
        }
        self.chain.pop();
    }

    /// A file's elements, whether or not a `<show>` is round them.
    fn contents(&mut self, root: Element, is_main: bool, show: &mut Element) -> Vec<Element> {
        let mut contents = Vec::new();
        let mut first = None;
        for element in root.children {
            if element.name != "show" {
                contents.push(element);
                continue;
            }
            if let Some(first) = first.replace(element.span) {
                let error = Diagnostic::error(element.span, "a file can hold only one <show>");
                self.diagnostics.push(error.related(first, "the first is here"));
            }
            contents.extend(element.children);
            if is_main {
                show.attributes = element.attributes;
                continue;
            }
            for setting in element.attributes.iter().filter(|setting| setting.name != "name") {
                if show.get(&setting.name).is_none_or(|main| main.trim() != setting.value.trim()) {
                    let message = format!("{} is ignored in an included file", setting.name);
                    self.diagnostics.push(Diagnostic::warning(setting.span, message));
                }
            }
        }
        contents
    }
}
