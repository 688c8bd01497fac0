//! What can be written where the cursor is.

use std::ops::Range;

use dramaturg_script::Outline;
use dramaturg_script::names::{READ_ONLY, SYSTEM, continues_word};
use dramaturg_script::part::{self, Part};
use dramaturg_script::vocabulary::{Rule, Takes};
use dramaturg_script::xml::Element;
use dramaturg_source::{FileId, Span};

use crate::cursor::{Cursor, Spot, Tag, is_in_name};
use crate::grammar::{Grammar, inside};
use crate::names::{Names, SIGNALLING};
use crate::{Document, Sort, Symbol};

/// The elements whose text is all code. In any other, only what is in braces is.
const CODE: [&str; 8] =
    ["guard", "result", "asl", "function", "precondition", "condition", "relation", "influence"];

const NOW: [&str; 8] = ["date", "time", "year", "month", "day", "weekday", "hour", "minute"];

struct Offering<'a> {
    cursor: &'a Cursor<'a>,
    document: &'a Document<'a>,
    file: FileId,
    names: Names<'a>,
    grammar: &'a Grammar,
    rules: &'a [Rule],
}

/// The word under the cursor, and what it could be. Of two with one name, the first is meant.
pub(crate) fn at(
    cursor: &Cursor,
    (document, file): (&Document, FileId),
    outline: &Outline,
    grammar: &Grammar,
) -> (Range<usize>, Vec<Symbol>) {
    let rules = grammar.rules_for(document.path, document.text);
    let offering = Offering { cursor, document, file, names: Names(outline), grammar, rules };
    let parent = cursor.open.last().map_or("", |tag| &tag.name);
    let before = &cursor.text[cursor.start..cursor.offset];
    let is_in_braces = before.matches('{').count() > before.matches('}').count();
    let is_in_label = |c: char| !c.is_whitespace() && !"{}*\"',<>".contains(c);
    let named = |symbols| (cursor.word(is_in_name), symbols);
    match &cursor.spot {
        Spot::ElementName => named(offering.elements(parent)),
        Spot::ClosingName => named(
            cursor
                .open
                .last()
                .map(|it| Symbol::built_in(&it.name, Sort::Element, "", ""))
                .into_iter()
                .collect(),
        ),
        Spot::Attribute(tag) => named(offering.attributes(parent, tag)),
        Spot::Value(tag, name)
            if !is_in_braces && let Some(symbols) = offering.labels(tag, name) =>
        {
            (cursor.word(is_in_label), symbols)
        }
        Spot::Value(..) => offering.code(),
        Spot::Text if is_in_braces || CODE.contains(&parent) => offering.code(),
        Spot::Text | Spot::Nowhere => (cursor.offset..cursor.offset, Vec::new()),
    }
}

fn words(names: &[&str], detail: &str) -> Vec<Symbol> {
    names.iter().map(|name| Symbol::built_in(name, Sort::Constant, detail, "")).collect()
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(continues_word).len()..]
}

impl<'a> Offering<'a> {
    fn elements(&self, parent: &str) -> Vec<Symbol> {
        let used = self.cursor.open.last().and_then(|tag| self.part_used_by(tag));
        let rows = used.into_iter().flat_map(|part| part.params).filter_map(|param| {
            let part::Kind::Rows(name, _) = &param.kind else { return None };
            Some(Symbol::built_in(name, Sort::Element, "", &param.doc))
        });
        let elements = inside(parent, self.rules).into_iter().map(|rule| {
            let attributes = rule.attributes.iter().map(|(name, is_required)| {
                format!(" {name}{}", if *is_required { "" } else { "?" })
            });
            let detail = format!("<{}{}>", rule.name, attributes.collect::<String>());
            Symbol::built_in(rule.name, Sort::Element, &detail, rule.doc)
        });
        rows.chain(elements).collect()
    }

    fn attributes(&self, parent: &str, tag: &Tag) -> Vec<Symbol> {
        let rule = inside(parent, self.rules).into_iter().find(|rule| rule.name == tag.name);
        let own = rule.into_iter().flat_map(|rule| {
            rule.attributes.iter().map(|&(name, is_required)| {
                let need = if is_required { "required" } else { "optional" };
                Symbol::built_in(
                    name,
                    Sort::Attribute,
                    &format!("{need} in <{}>", rule.name),
                    rule.doc,
                )
            })
        });
        let params =
            self.parameters(tag).into_iter().filter(|it| !matches!(it.kind, part::Kind::Rows(..)));
        let params =
            params.map(|it| Symbol::built_in(&it.name, Sort::Attribute, it.kind.name(), &it.doc));
        let word = &self.cursor.text[self.cursor.word(is_in_name)];
        let is_free = |symbol: &Symbol| {
            symbol.name.eq_ignore_ascii_case(word)
                || self.cursor.value(tag, &symbol.name.to_lowercase()).is_none()
        };
        own.chain(params).filter(is_free).collect()
    }

    /// What a `<use>` takes, or an element that is in one.
    fn parameters(&self, tag: &Tag) -> Vec<part::Parameter> {
        if let Some(part) = self.part_used_by(tag) {
            return part.params;
        }
        let around = self.cursor.open.last().and_then(|parent| self.part_used_by(parent));
        let fields = around.into_iter().flat_map(|part| part.params).find_map(|it| match it.kind {
            part::Kind::Rows(name, fields) if name == tag.name => Some(fields),
            _ => None,
        });
        fields.unwrap_or_default()
    }

    fn part_used_by(&self, tag: &Tag) -> Option<Part> {
        self.part(&self.cursor.value(tag, "part").filter(|_| tag.name == "use")?.to_lowercase())
    }

    fn part(&self, name: &str) -> Option<Part> {
        let Document { files, main, .. } = *self.document;
        let paths =
            part::folders(files, main).into_iter().map(|folder| format!("{folder}/{name}.xml"));
        let own = paths.filter_map(|path| files.read(&path).ok()).next();
        let shipped =
            || self.grammar.vocabulary.parts.iter().find(|it| it.0 == name).map(|it| it.1.into());
        Part::read(name, name, &own.or_else(shipped)?).ok()
    }

    /// The agent whose script the cursor is in.
    fn own(&self) -> Vec<&'a Element> {
        let tag = self.cursor.open.iter().find(|tag| tag.name == "agent");
        let named = tag.and_then(|tag| self.names.agent(self.cursor.value(tag, "name")?));
        // A part's text is in the agents that use it.
        let is_here =
            |it: &Element| self.names.0.sources.locate(it.span).path == self.document.path;
        let is_part = self.cursor.open.first().is_some_and(|root| root.name == "part");
        let user = || {
            self.names.all_agents().filter(|_| is_part).find(|it| it.children.iter().any(is_here))
        };
        named.or_else(user).or_else(|| self.names.agent(SYSTEM)).into_iter().collect()
    }

    /// For an attribute that is a name, and not an expression.
    fn labels(&self, tag: &Tag, attribute: &str) -> Option<Vec<Symbol>> {
        let (names, given) = (self.names, |name| self.cursor.value(tag, name));
        let param =
            self.parameters(tag).into_iter().find(|it| it.name.eq_ignore_ascii_case(attribute));
        let attribute = match param.map(|param| param.kind) {
            Some(part::Kind::Signal) => "signal",
            Some(part::Kind::Agent) => "agent",
            Some(_) => return None,
            None => attribute,
        };
        let call = self.grammar.vocabulary.all_calls().find(|call| call.element == Some(&tag.name));
        let takes = call
            .and_then(|call| call.params.iter().find(|it| it.name == attribute))
            .map(|it| it.takes);
        let addressed = || given("to").or(given("agent")).map(|name| names.addressed(name));
        Some(match (&*tag.name, attribute) {
            _ if let Some(Takes::Named(kind)) = takes => names
                .of(&self.own(), kind, Sort::Other)
                .into_iter()
                .chain(names.shared(kind, Sort::Other))
                .collect(),
            _ if SIGNALLING.contains(&attribute) || takes == Some(Takes::Reply) => {
                let is_own = tag.name == "action" || attribute != "signal";
                let takers = if is_own { self.own() } else { addressed().unwrap_or_default() };
                let mut signals = names.signals(&takers);
                if signals.is_empty() || is_own {
                    signals.extend(names.signals(&names.all_agents().collect::<Vec<_>>()));
                    signals.extend(names.sent_signals(&self.grammar.vocabulary));
                }
                signals
            }
            ("use", "part") => {
                let known =
                    self.grammar.vocabulary.parts.iter().map(|it| it.0).chain(given("part"));
                let parts = known.filter_map(|name| self.part(name));
                parts.map(|it| Symbol::built_in(&it.name, Sort::Other, "part", &it.doc)).collect()
            }
            ("include", "library") => words(
                &Vec::from_iter(self.grammar.vocabulary.library.iter().map(|it| it.0)),
                "library",
            ),
            ("state", "name") | (_, "state") => names.of(&self.own(), "state", Sort::State),
            (_, "variable") => names.variables(&addressed().unwrap_or_else(|| self.own())),
            (element, "to") | (element @ "client", "name")
                if element.ends_with("command") || element == "client" =>
            {
                ["client", "device", "sound"]
                    .into_iter()
                    .flat_map(|it| names.shared(it, Sort::Other))
                    .collect()
            }
            (_, "to" | "agent" | "like" | "from" | "group")
                if takes.is_none_or(|it| it != Takes::Place) =>
            {
                names.agents()
            }
            _ => return None,
        })
    }

    /// In an expression or a statement.
    fn code(&self) -> (Range<usize>, Vec<Symbol>) {
        let (names, word) = (self.names, self.cursor.word(continues_word));
        let before = &self.cursor.text[self.cursor.start..word.start];
        let everyone = || names.all_agents().collect::<Vec<_>>();
        let whose = |name: &str| match name {
            "SELF" => self.own(),
            _ => names.agent(name).map_or_else(everyone, |agent| vec![agent]),
        };
        // Only the last line counts, and in braces, a text has code in it again.
        let line = before.rsplit(['\n', '{']).next().unwrap_or_default();
        let is_in_braces = before.matches('{').count() > before.matches('}').count();
        let is_quoted =
            line.matches('\'').count() % 2 == 1 && (is_in_braces || !line.contains('}'));
        let symbols = if is_quoted {
            let owner = line.rsplit_once(".STATE").map(|(owner, _)| whose(last_word(owner)));
            let states = names.of(&owner.unwrap_or_else(|| self.own()), "state", Sort::State);
            let others =
                [names.signals(&everyone()), names.agents(), names.shared("region", Sort::Other)];
            states
                .into_iter()
                .chain(others.into_iter().flatten().filter(|_| !line.contains("STATE")))
                .collect()
        } else if before.ends_with('%') {
            let calls = self.grammar.vocabulary.all_calls();
            calls
                .map(|it| Symbol::built_in(it.name, Sort::Function, &it.signature(), it.doc))
                .collect()
        } else if let Some(owner) = before.strip_suffix('.').map(last_word) {
            match owner {
                "NOW" => words(&NOW, "of the local time"),
                "location" | "linearVelocity" | "linearAcceleration" => {
                    words(&["x", "y", "z"], "number")
                }
                "orientation" | "angularVelocity" | "angularAcceleration" => {
                    words(&["yaw", "pitch", "roll"], "number")
                }
                _ if owner.starts_with(|c: char| c.is_ascii_digit()) => Vec::new(),
                _ => names
                    .variables(&whose(owner))
                    .into_iter()
                    .chain(words(&["STATE", "INDEX"], "read-only"))
                    .collect(),
            }
        } else {
            let own = self.own();
            let all = [
                self.locals(),
                names.shared("const", Sort::Constant),
                names.variables(&own),
                names.of(&own, "function", Sort::Function),
                names.shared("function", Sort::Function),
                names.agents(),
                words(READ_ONLY, "read-only"),
            ];
            all.into_iter().flatten().collect()
        };
        (word, symbols)
    }

    /// The variables that this text has declared so far, the latest first; and the parameters.
    fn locals(&self) -> Vec<Symbol> {
        let Cursor { text, start, offset, open, .. } = self.cursor;
        let symbol = |name: &str, detail| {
            let at = name.as_ptr().addr() - text.as_ptr().addr();
            let declared = vec![Span::new(self.file, at..at + name.len())];
            Symbol { declared, ..Symbol::built_in(name, Sort::Variable, detail, "") }
        };
        let declarations = text[*start..*offset].rmatch_indices("var ").map(|(at, keyword)| {
            let rest = text[start + at + keyword.len()..].trim_start();
            symbol(rest.split(|c| !continues_word(c)).next().unwrap_or(rest), "local")
        });
        let lists = open.iter().filter_map(|tag| self.cursor.value(tag, "params"));
        let params = lists.flat_map(|list| list.split(|c| !continues_word(c)));
        declarations
            .chain(params.map(|name| symbol(name, "parameter")))
            .filter(|it| !it.name.is_empty())
            .collect()
    }
}
