//! `<use>`: finds each part, and puts what it holds in the place of the element.

use std::io;
use std::sync::Arc;

use dramaturg_source::{Diagnostic, Span, did_you_mean, sibling};
use foldhash::HashMap;

use super::{Loader, constants, schema};
use crate::limits::{MAX_FILES, MAX_PART_DEPTH, MAX_PARTS_BYTES};
use crate::names::Form;
use crate::part::{self, Claim, OWN_FOLDER, Part};
use crate::syntax::Scope;
use crate::vocabulary::Vocabulary;
use crate::xml::Element;

/// Where the shipped parts are in a bundle, so that a later release's cannot change a replay.
pub(crate) const SHIPPED: &str = "@backlot/";

struct Expander<'e, 'f> {
    loader: &'e mut Loader<'f>,
    vocabulary: &'e Vocabulary,
    show: Arc<Scope>,
    /// Where parts are looked for, in order.
    folders: Vec<String>,
    /// The path of each part that has been found.
    paths: HashMap<String, String>,
    /// The parts that are being written out, outermost first.
    chain: Vec<String>,
    bytes: usize,
    claims: Vec<Claim>,
}

/// Gives the show its constants and writes its parts out. What they were given that must name
/// something is left to check.
pub(crate) fn expand(
    show: &mut Element,
    loader: &mut Loader,
    vocabulary: &Vocabulary,
) -> Vec<Claim> {
    let scope = Arc::new(constants::declare(show, &mut loader.diagnostics));
    loader.scope = scope.clone();
    show.children.retain(|element| element.name != "const");
    if !scope.constants.is_empty() {
        for setting in &mut show.attributes {
            setting.value = setting.value.filled(&scope, &mut loader.diagnostics);
        }
        for element in &mut show.children {
            if !loader.is_from_library(element.span) {
                constants::apply(element, &scope, &mut loader.diagnostics);
            }
        }
    }
    let folders = folders(show, loader);
    let (paths, chain, claims) = Default::default();
    let mut expander =
        Expander { loader, vocabulary, show: scope, folders, paths, chain, bytes: 0, claims };
    expander.expand_in(show, "show");
    expander.claims
}

/// Where a show looks for parts, in order.
pub(crate) fn folders(show: &Element, loader: &Loader) -> Vec<String> {
    let named = show.children_named("backlot").filter_map(|element| element.get("folder"));
    let named = named.map(|to| sibling(loader.sources.locate(to.span()).path, to.trim()));
    [OWN_FOLDER.to_owned()].into_iter().chain(named).collect()
}

/// What an agent can have only one of, by that name.
fn identity(element: &Element) -> Option<(&'static str, &str)> {
    let (what, attribute) = match &*element.name {
        "var" => ("variable", "name"),
        "function" => ("function", "name"),
        "state" => ("state", "name"),
        _ => ("behaviour", "id"),
    };
    Some((what, element.get(attribute)?.trim()))
}

/// What the parts of one agent have so far, each with where its part is used.
#[derive(Default)]
struct Taken {
    states: Option<Span>,
    names: HashMap<(&'static str, String), Span>,
}

impl Taken {
    /// Adds a part, or gives an earlier one that it cannot be in one agent with, and why.
    fn add(&mut self, part: &[Element], span: Span) -> Result<(), (Span, String)> {
        let has_states = part.iter().any(|element| element.name == "state");
        if let Some(other) = self.states.filter(|_| has_states) {
            return Err((other, "both have states".into()));
        }
        let names = || part.iter().filter_map(identity).map(|(what, name)| (what, name.to_owned()));
        if let Some(((what, name), &other)) = names().find_map(|it| self.names.get_key_value(&it)) {
            return Err((other, format!("both have a {what} named {name}")));
        }
        self.states = self.states.or(has_states.then_some(span));
        self.names.extend(names().map(|name| (name, span)));
        Ok(())
    }
}

/// Takes out of a part the functions and behaviours that the agent has its own of, and adds to its
/// states what the agent has in those of the same names.
fn give_way(part: &mut Vec<Element>, own: &mut [Option<Element>]) {
    let is_replaced = |element: &Element| {
        let mut all = own.iter().flatten().flat_map(|own| own.children.iter().chain([own]));
        identity(element).is_some_and(|it| {
            ["function", "behaviour"].contains(&it.0) && all.any(|own| identity(own) == Some(it))
        })
    };
    part.retain(|element| !is_replaced(element));
    for state in part.iter_mut().filter(|element| element.name == "state") {
        state.children.retain(|element| !is_replaced(element));
    }
    for state in part.iter_mut().filter(|element| element.name == "state") {
        let same = |own: &mut Element| identity(own) == identity(state);
        let added = own.iter_mut().find_map(|own| own.take_if(same));
        state.children.extend(added.into_iter().flat_map(|own| own.children));
    }
}

impl Expander<'_, '_> {
    /// `within` is `show` or `agent`.
    fn expand_in(&mut self, parent: &mut Element, within: &str) {
        for agent in parent.children.iter_mut().filter(|child| child.name == "agent") {
            self.expand_in(agent, "agent");
        }
        if parent.children_named("use").next().is_none() {
            return;
        }
        let mut own: Vec<_> = std::mem::take(&mut parent.children).into_iter().map(Some).collect();
        let mut parts: Vec<(usize, Vec<Element>)> = Vec::new();
        let mut taken = Taken::default();
        for (at, place) in own.iter_mut().enumerate() {
            let Some(used) = place.take_if(|element| element.name == "use") else { continue };
            let Some(contents) = self.instance(&used, within) else {
                self.loader.diagnostics.mark_unread();
                continue;
            };
            let span = used.get("part").map_or(used.span, |name| name.span());
            let added = if within == "agent" { taken.add(&contents, span) } else { Ok(()) };
            match added {
                Err((other, why)) => self.loader.diagnostics.unread(
                    Diagnostic::error(span, format!("these parts cannot be in one agent: {why}"))
                        .related(other, "the other")
                        .hint("give each an agent of its own"),
                ),
                Ok(()) => parts.push((at, contents)),
            }
        }
        if within == "agent" {
            for (_, contents) in &mut parts {
                give_way(contents, &mut own);
                // A part's first state is the one that the agent starts in.
                parent.children.extend(contents.extract_if(.., |element| element.name == "state"));
            }
        }
        let mut parts = parts.into_iter().peekable();
        for (at, element) in own.into_iter().enumerate() {
            let contents = parts.next_if(|part| part.0 == at).into_iter().flat_map(|part| part.1);
            parent.children.extend(contents.chain(element));
        }
    }

    /// What one `<use>` stands for.
    fn instance(&mut self, used: &Element, within: &str) -> Option<Vec<Element>> {
        let named = used.get("part")?;
        let name = named.trim().to_lowercase();
        let path = self.find(&name, named.span())?;
        let Loader { bundle, sources, diagnostics, .. } = &mut *self.loader;
        let bytes = &bundle.files[&path];
        self.bytes += bytes.len();
        let refusal = if let Some(start) = self.chain.iter().position(|open| *open == name) {
            format!("a part cannot use itself: {} -> {name}", self.chain[start..].join(" -> "))
        } else if self.chain.len() >= MAX_PART_DEPTH {
            format!("parts use parts over the limit of {MAX_PART_DEPTH} deep")
        } else if self.bytes > MAX_PARTS_BYTES {
            format!("the show's parts come to over the limit of {} MiB", MAX_PARTS_BYTES >> 20)
        } else {
            String::new()
        };
        if !refusal.is_empty() {
            diagnostics.error(named.span(), refusal);
            return None;
        }

        // Each use has a source of its own, so that a span tells which it is in.
        let file = sources.add_saved(&path, bytes, diagnostics)?;
        sources.set_used_at(file, named.span());
        let (part, mut body) = Part::parse(&name, file, sources.text(file), diagnostics)?;
        if body.name != within {
            let home = if within == "show" { "inside an <agent>" } else { "outside any <agent>" };
            diagnostics.error(named.span(), format!("the part {name} goes {home}"));
            return None;
        }
        schema::close_unclosed(&mut body, &self.vocabulary.rules);
        schema::check(&mut body, None, &self.vocabulary.rules, diagnostics);
        let is_barred = |it: &mut Element| ["include", "const", "backlot"].contains(&&*it.name);
        for barred in body.children.extract_if(.., is_barred) {
            diagnostics.error(barred.span, format!("<{}> cannot be in a part", barred.name));
        }
        let constants = part::bind(&part, used, &mut self.claims, diagnostics)?;
        let scope = Arc::new(Scope { constants, spent: self.show.spent.clone() });
        constants::apply(&mut body, &scope, diagnostics);
        self.chain.push(name);
        self.expand_in(&mut body, within);
        self.chain.pop();
        Some(body.children)
    }

    /// The path of a part, whose file is then in the bundle.
    fn find(&mut self, name: &str, span: Span) -> Option<String> {
        if let Some(path) = self.paths.get(name) {
            return Some(path.clone());
        }
        let found = match Form::Agent.refusal(name) {
            Some(reason) => Err(Diagnostic::error(span, reason)),
            None if self.loader.bundle.files.len() >= MAX_FILES => Err(Diagnostic::error(
                span,
                format!("the show is over the limit of {MAX_FILES} files"),
            )),
            None => self.read(name, span),
        };
        let (path, bytes) = found.map_err(|error| self.loader.diagnostics.push(error)).ok()?;
        self.loader.bundle.files.insert(path.clone(), bytes);
        self.paths.insert(name.to_owned(), path.clone());
        Some(path)
    }

    fn read(&self, name: &str, span: Span) -> Result<(String, Vec<u8>), Diagnostic> {
        let shipped = format!("{SHIPPED}{name}.xml");
        let in_folder = |folder: &String| match folder.is_empty() {
            true => format!("{name}.xml"),
            false => format!("{folder}/{name}.xml"),
        };
        for path in self.folders.iter().map(in_folder).chain([shipped.clone()]) {
            match self.loader.files.read(&path) {
                Ok(bytes) => return Ok((path, bytes)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(why) => {
                    return Err(Diagnostic::error(span, format!("cannot read {path}: {why}")));
                }
            }
        }
        let parts = &self.vocabulary.parts;
        if let Some(&(_, text)) = parts.iter().find(|(known, _)| *known == name) {
            return Ok((shipped, text.into()));
        }
        let hint = did_you_mean(name, parts.iter().map(|&(name, _)| name)).unwrap_or_else(|| {
            let folders = self.folders.join(" or ");
            format!("there is no {name}.xml in {folders}; dramaturg backlot list shows the parts")
        });
        Err(Diagnostic::error(span, format!("no part named {name}")).hint(hint))
    }
}
