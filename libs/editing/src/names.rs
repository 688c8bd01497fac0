//! What a show declares, as symbols.

use std::collections::BTreeMap;

use dramaturg_script::Outline;
use dramaturg_script::limits::MAX_CHAIN;
use dramaturg_script::names::{SYSTEM, normalized};
use dramaturg_script::program::POSE;
use dramaturg_script::vocabulary::Vocabulary;
use dramaturg_script::xml::Element;
use dramaturg_source::Span;

use crate::{Sort, Symbol};

/// The attributes that name a signal.
pub(crate) const SIGNALLING: [&str; 8] =
    ["signal", "done", "reply", "failed", "starts", "stops", "rising", "falling"];

impl Symbol {
    /// One that no file of the show's declares.
    pub(crate) fn built_in(name: &str, sort: Sort, detail: &str, doc: &str) -> Self {
        Symbol { name: name.into(), sort, detail: detail.into(), doc: doc.into(), declared: vec![] }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Names<'o>(pub &'o Outline);

fn is_named(element: &Element, name: &str) -> bool {
    element.get("name").is_some_and(|own| normalized(own.trim()) == normalized(name))
}

fn descendants<'e>(element: &'e Element, found: &mut Vec<&'e Element>) {
    found.push(element);
    element.children.iter().for_each(|child| descendants(child, found));
}

fn groups_of(agent: &Element) -> impl Iterator<Item = &str> {
    let groups = agent.get("group").into_iter().flat_map(|list| list.split([' ', ',']));
    groups.filter(|group| !group.is_empty())
}

/// Makes one symbol of each that have a name in common.
fn merged(symbols: impl Iterator<Item = Symbol>) -> Vec<Symbol> {
    let mut by_name: BTreeMap<String, Symbol> = BTreeMap::new();
    for symbol in symbols {
        match by_name.get_mut(&symbol.name) {
            Some(first) => first.declared.extend(symbol.declared),
            None => _ = by_name.insert(symbol.name.clone(), symbol),
        }
    }
    by_name.into_values().collect()
}

impl<'o> Names<'o> {
    /// What an element declares by one of its attributes.
    fn symbol(self, element: &Element, attribute: &str, sort: Sort) -> Option<Symbol> {
        let name = element.get(attribute)?;
        let attributes =
            element.attributes.iter().map(|it| format!(" {}=\"{}\"", it.name, it.value.trim()));
        Some(Symbol {
            name: normalized(name.trim()).into(),
            sort,
            detail: format!("<{}{}>", element.name, attributes.collect::<String>()),
            doc: self.comment_above(element.span).unwrap_or_default(),
            declared: vec![name.span()],
        })
    }

    fn comment_above(self, name: Span) -> Option<String> {
        let before = self.0.sources.text(name.file).get(..name.range().start)?.strip_suffix('<')?;
        let (before, comment) = before.trim_end().strip_suffix("-->")?.rsplit_once("<!--")?;
        // One at the end of a line is about that line.
        let is_alone = before.rsplit('\n').next()?.trim().is_empty();
        is_alone.then(|| comment.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn all_agents(self) -> impl Iterator<Item = &'o Element> {
        self.0.show.children_named("agent")
    }

    /// An agent by its name, or by that of one of its `count`.
    pub fn agent(self, name: &str) -> Option<&'o Element> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        [name, stem].into_iter().find_map(|name| self.all_agents().find(|it| is_named(it, name)))
    }

    /// Those that a signal for an agent or a group reaches.
    pub fn addressed(self, name: &str) -> Vec<&'o Element> {
        let members = self.all_agents().filter(|agent| groups_of(agent).any(|group| group == name));
        members.chain(self.agent(name)).collect()
    }

    /// What agents hold, each one's own before those that it has by `like`.
    fn members(self, agents: &[&'o Element]) -> Vec<&'o Element> {
        let model = |agent: &&'o Element| self.agent(agent.get("like")?.trim());
        let line = |&agent| std::iter::successors(Some(agent), model).take(MAX_CHAIN);
        agents.iter().flat_map(line).flat_map(|agent| &agent.children).collect()
    }

    /// What agents declare with one element, which is `var`, `state` or the like.
    pub fn of(self, agents: &[&'o Element], element: &str, sort: Sort) -> Vec<Symbol> {
        let members = self.members(agents).into_iter().filter(|it| it.name == element);
        members.filter_map(|it| self.symbol(it, "name", sort)).collect()
    }

    /// The same for the show.
    pub fn shared(self, element: &str, sort: Sort) -> Vec<Symbol> {
        self.0.show.children_named(element).filter_map(|it| self.symbol(it, "name", sort)).collect()
    }

    pub fn variables(self, agents: &[&'o Element]) -> Vec<Symbol> {
        let pose = POSE
            .map(|name| Symbol::built_in(name, Sort::Variable, "vector", "Every agent has it."));
        self.of(agents, "var", Sort::Variable).into_iter().chain(pose).collect()
    }

    pub fn agents(self) -> Vec<Symbol> {
        let mut symbols = self.shared("agent", Sort::Agent);
        symbols.push(Symbol::built_in(SYSTEM, Sort::Agent, "agent", "Every show has it."));
        let groups = self.all_agents().flat_map(|agent| {
            let declared = Vec::from_iter(agent.get("group").map(|list| list.span()));
            groups_of(agent).map(move |name| Symbol {
                declared: declared.clone(),
                ..Symbol::built_in(name, Sort::Agent, "group", "")
            })
        });
        symbols.into_iter().chain(merged(groups)).collect()
    }

    /// Those that these agents take, each declared by all its actions.
    pub fn signals(self, agents: &[&'o Element]) -> Vec<Symbol> {
        let members = self.members(agents).into_iter();
        let actions =
            members.flat_map(|it| it.children.iter().chain([it])).filter(|it| it.name == "action");
        merged(actions.filter_map(|action| self.symbol(action, "signal", Sort::Signal)))
    }

    /// Those that are sent, whether or not anything takes them yet.
    pub fn sent_signals(self, vocabulary: &Vocabulary) -> Vec<Symbol> {
        let mut all = Vec::new();
        descendants(&self.0.show, &mut all);
        let named =
            all.into_iter().flat_map(|it| SIGNALLING.into_iter().filter_map(|name| it.get(name)));
        let sent =
            named.map(|name| name.trim()).filter(|name| !name.is_empty() && !name.contains('{'));
        let from_engine = vocabulary
            .signals
            .iter()
            .map(|it| Symbol::built_in(it.name, Sort::Signal, "signal", it.doc));
        let sent =
            sent.map(|name| Symbol::built_in(name, Sort::Signal, "signal", "No action takes it."));
        from_engine.chain(sent).collect()
    }
}
