//! `<agent>`: templates, `like`, counts and groups.

use dramaturg_source::{Diagnostic, Diagnostics, Span, did_you_mean};

use super::variables::{self, Var};
use super::{Sheet, clash};
use crate::limits::{MAX_AGENTS, MAX_CHAIN, MAX_PROGRAM_SIZE};
use crate::names::{Form, SYSTEM};
use crate::program::{ClassId, Declared, GroupId, Program, Template, TemplateId};
use crate::xml::Element;

/// An agent with all that it copies.
#[derive(Clone)]
struct Resolved {
    vars: Vec<Var>,
    class: ClassId,
    label: String,
    groups: Vec<(String, Span)>,
    /// How many `like`s lead to it.
    generation: usize,
}

struct Declarer<'a, 'p> {
    program: &'p mut Program,
    diagnostics: &'p mut Diagnostics,
    /// Each template's element, and where its name is.
    elements: Vec<(&'a Element, Span)>,
    resolved: Vec<Option<Resolved>>,
    sheets: Vec<Sheet<'a>>,
    size: usize,
}

pub(super) fn declare<'a>(
    show: &'a Element,
    program: &mut Program,
    diagnostics: &mut Diagnostics,
) -> Vec<Sheet<'a>> {
    static UNDECLARED: std::sync::LazyLock<Element> = std::sync::LazyLock::new(Element::default);
    let mut elements: Vec<(&Element, Span)> = Vec::new();
    for element in show.children_named("agent") {
        let Some(written) = element.get("name") else { continue };
        let Some(name) = written.name(Form::Agent, diagnostics) else { continue };
        match elements.get(program.template_names.intern(&name) as usize) {
            Some(&(_, earlier)) => {
                diagnostics.push(clash("an agent", &name, written.span(), earlier))
            }
            None => elements.push((element, written.span())),
        }
    }
    if program.template_names.intern(SYSTEM) as usize == elements.len() {
        elements.push((&UNDECLARED, Span::default()));
    }
    let resolved = vec![None; elements.len()];
    let mut declarer =
        Declarer { program, diagnostics, elements, resolved, sheets: vec![], size: 0 };
    for template in 0..declarer.elements.len() {
        declarer.resolve(template, &mut Vec::new());
        declarer.make_agents(template);
    }
    declarer.check_groups();
    declarer.sheets
}

impl Declarer<'_, '_> {
    fn name(&self, template: usize) -> String {
        self.program.template_names.name(template as u32).to_string()
    }

    /// Works out a template after the one that it is like. `chain` has those that wait for it.
    fn resolve(&mut self, template: usize, chain: &mut Vec<usize>) {
        if self.resolved[template].is_some() {
            return;
        }
        let (element, span) = self.elements[template];
        chain.push(template);
        let copied = self.original(element, chain);
        chain.pop();

        let mut vars =
            copied.as_ref().map_or_else(variables::intrinsic, |copied| copied.vars.clone());
        variables::declare(element, &mut vars, self.diagnostics);
        let only_sets_values = element.children.iter().all(|child| child.name == "var");
        let class = match &copied {
            Some(copied) if only_sets_values && variables::same_layout(&copied.vars, &vars) => {
                copied.class
            }
            _ => {
                let sheet = copied.as_ref().map(|copied| self.sheets[copied.class.index()].clone());
                let mut sheet = Sheet { name: self.name(template), ..sheet.unwrap_or_default() };
                sheet.is_partial |= copied.is_none() && element.get("like").is_some();
                sheet.add(element, self.diagnostics);
                self.size += sheet.size();
                self.sheets.push(sheet);
                self.program.classes.push(variables::lay_out(&vars, &mut self.program.fields));
                ClassId(self.sheets.len() as u32 - 1)
            }
        };
        if self.size <= MAX_PROGRAM_SIZE && self.size + vars.len() > MAX_PROGRAM_SIZE {
            let message = format!(
                "the show is over the limit of {MAX_PROGRAM_SIZE} variables and behaviours"
            );
            self.diagnostics.error(span, message);
        }
        self.size += vars.len();

        let (mut label, mut groups, generation) = match copied {
            Some(copied) => (copied.label, copied.groups, copied.generation + 1),
            None => Default::default(),
        };
        label = element.get("type").map_or(label, |label| label.trim().to_owned());
        groups.extend(
            element
                .get("group")
                .into_iter()
                .flat_map(|list| list.names(Form::Agent, self.diagnostics)),
        );
        self.resolved[template] = Some(Resolved { vars, class, label, groups, generation });
    }

    /// The agent that an element is `like`.
    fn original(&mut self, element: &Element, chain: &mut Vec<usize>) -> Option<Resolved> {
        let written = element.get("like")?;
        let name = written.name(Form::Agent, self.diagnostics)?;
        let Some(original) = self.program.template_names.get(&name).map(|at| at as usize) else {
            let hint = did_you_mean(&name, self.program.template_names.iter());
            let error = Diagnostic::error(written.span(), format!("no agent named {name}"));
            self.diagnostics.push(error.absence(hint));
            return None;
        };
        if let Some(start) = chain.iter().position(|&waiting| waiting == original) {
            let names: Vec<String> = chain[start..].iter().map(|&at| self.name(at)).collect();
            let message =
                format!("an agent cannot be like itself: {} -> {name}", names.join(" -> "));
            self.diagnostics.error(written.span(), message);
            return None;
        }
        if self.size > MAX_PROGRAM_SIZE {
            self.diagnostics.error(written.span(), "the show is too large to copy this agent");
            return None;
        }
        if chain.len() <= MAX_CHAIN {
            self.resolve(original, chain);
        }
        let copied = self.resolved[original].clone().filter(|copied| copied.generation < MAX_CHAIN);
        if copied.is_none() {
            let message = format!("agents are like others over the limit of {MAX_CHAIN} deep");
            self.diagnostics.error(written.span(), message);
        }
        copied
    }

    /// How many agents an element asks for, unless it is simply one.
    fn count(&mut self, element: &Element) -> Option<u32> {
        let is_template = element.flag("template", self.diagnostics);
        let Some(written) = element.get("count") else { return is_template.then_some(0) };
        let count = written.number(self.diagnostics).unwrap_or(1.0);
        if count < 0.0 || count.fract() != 0.0 {
            self.diagnostics.error(written.span(), "count must be a whole number");
        }
        Some(if is_template { 0 } else { count as u32 })
    }

    fn make_agents(&mut self, template: usize) {
        let (element, span) = self.elements[template];
        let name = self.name(template);
        let mut count = self.count(element);
        if name == SYSTEM && count.take().is_some() {
            self.diagnostics
                .error(span, "there is exactly one SYSTEM, so it takes no count or template");
        }
        if name != SYSTEM && self.program.agents.len() + count.unwrap_or(1) as usize > MAX_AGENTS {
            self.diagnostics
                .error(span, format!("the show is over the limit of {MAX_AGENTS} agents"));
            count = Some(0);
        }
        let Some(resolved) = &self.resolved[template] else { return };
        let names = resolved.groups.iter().map(|(group, _)| group).chain(count.map(|_| &name));
        let mut groups: Vec<_> =
            names.map(|group| GroupId(self.program.groups.intern(group))).collect();
        groups.sort();
        groups.dedup();
        self.program.templates.push(Template {
            name: name.as_str().into(),
            span,
            label: resolved.label.as_str().into(),
            class: resolved.class,
            count,
            groups,
            first: resolved.vars.iter().map(|var| var.first.clone()).collect(),
        });
        for index in count.map_or(0..=0, |count| 1..=count) {
            let name = if index == 0 { name.clone() } else { format!("{name}{index}") };
            let agents = &mut self.program.agents;
            match agents.get(self.program.agent_names.intern(&name) as usize) {
                None => agents.push(Declared { template: TemplateId(template as u32), index }),
                Some(earlier) => {
                    let earlier = self.elements[earlier.template.index()].1;
                    return self.diagnostics.push(clash("an agent", &name, span, earlier));
                }
            }
        }
    }

    /// A name must not stand for both an agent and a group.
    fn check_groups(&mut self) {
        for (template, resolved) in self.resolved.iter().enumerate() {
            let own_name = self.program.templates[template]
                .count
                .map(|_| (self.name(template), self.elements[template].1));
            for (group, span) in
                resolved.iter().flat_map(|resolved| &resolved.groups).chain(&own_name)
            {
                if let Some(agent) = self.program.agent_names.get(group) {
                    let earlier =
                        self.elements[self.program.agents[agent as usize].template.index()].1;
                    self.diagnostics.push(clash("an agent", group, *span, earlier));
                }
            }
        }
    }
}
