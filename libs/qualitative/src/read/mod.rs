//! From elements to a model, or to all that is wrong with them.

mod draft;
mod expression;
mod groups;
mod lints;
mod order;
mod quantities;
mod rule;
mod table;

use std::sync::Arc;

use dramaturg_script::names::Form;
use dramaturg_script::program::TemplateId;
use dramaturg_script::vocabulary::Table;
use dramaturg_script::xml::Element;
use dramaturg_script::{Context, Dialect};
use dramaturg_source::{Diagnostic, Span};
use indexmap::{IndexMap, IndexSet};

use self::draft::Draft;
use self::groups::Groups;
pub(crate) use self::table::{Call, PROCESS};
use crate::Processes;
use crate::model::{Members, Model};

/// The compiler's half of the extension.
#[derive(Default)]
pub struct ProcessDialect(Model);

impl ProcessDialect {
    /// The running half, as it is when the show starts.
    pub fn into_extension(self) -> Processes {
        Processes::new(Arc::new(self.0))
    }
}

impl Dialect for ProcessDialect {
    fn table(&self) -> &'static Table {
        &table::TABLE
    }

    fn library(&self) -> &'static [(&'static str, &'static str)] {
        table::LIBRARY
    }

    fn compile(&mut self, context: &mut Context) {
        let mut processes = context.in_show("process");
        processes.extend(context.in_show("view"));
        let (processes, shared) = (overridden(processes, context), context.in_show("landmark"));
        let (shared, own) = (overridden(shared, context), own_landmarks(context));
        if processes.is_empty() && shared.is_empty() && own.is_empty() {
            return;
        }
        let (groups, mut variables) = (Groups::read(context), IndexSet::new());
        let mut drafts = Vec::new();
        for (name, element) in processes {
            context.declare(PROCESS, &name, element.span);
            let draft = Draft::new(name, element, context, &groups, &mut variables);
            drafts.push(draft.process(element));
        }
        // An agent's own landmark takes the place of its group's of the same name.
        let is_own: IndexSet<(&str, TemplateId)> = own
            .iter()
            .flat_map(|(name, _, templates)| templates.iter().map(|&it| (name.as_str(), it)))
            .collect();
        for (name, element) in shared {
            let Some(group) = element.get("of") else {
                let error = Diagnostic::error(element.span, "this <landmark> needs of=\"…\"");
                context.diagnostics().push(error.hint("name a group, or put it in an <agent>"));
                continue;
            };
            let mut members = groups.members(group, context);
            members.templates.retain(|&template| !is_own.contains(&(name.as_str(), template)));
            let draft = Draft::new(name, element, context, &groups, &mut variables);
            drafts.push(draft.landmark(element, members));
        }
        for (name, element, templates) in own {
            if let Some(group) = element.get("of") {
                let message = "a landmark in an <agent> is that agent's, so it takes no of";
                context.diagnostics().error(group.span(), message);
            }
            let draft = Draft::new(name, element, context, &groups, &mut variables);
            drafts.push(draft.landmark(element, Members { templates, only: None }));
        }
        self.0 = quantities::resolve(drafts, variables.into_iter().collect(), &groups, context);
        order::rank(&mut self.0, context);
    }

    fn finish(&mut self, context: &mut Context) {
        lints::lint(&self.0, context);
    }
}

fn name_of(element: &Element, context: &mut Context) -> Option<String> {
    element.get("name")?.name(Form::Label, context.diagnostics())
}

/// The elements by their names. The show's own takes the place of the library's.
fn overridden<'a>(
    elements: Vec<&'a Element>,
    context: &mut Context,
) -> IndexMap<String, &'a Element> {
    let mut named: IndexMap<String, &Element> = IndexMap::new();
    for element in elements {
        let Some(name) = name_of(element, context) else { continue };
        match named.get(&name) {
            Some(_) if context.is_from_library(element.span) => {}
            Some(earlier) if !context.is_from_library(earlier.span) => {
                let message = format!("there is already a {} named {name}", earlier.name);
                let error = Diagnostic::error(element.span, message);
                context.diagnostics().push(error.related(earlier.span, "first declared here"));
            }
            _ => _ = named.insert(name, element),
        }
    }
    named
}

/// The landmarks in agents, each with the templates that have it. One that an agent has by `like`
/// gives way to its own of the same name.
fn own_landmarks<'a>(
    context: &mut Context<'_, 'a, '_>,
) -> Vec<(String, &'a Element, Vec<TemplateId>)> {
    let mut latest = IndexMap::new();
    for (template, element) in context.in_agents("landmark") {
        latest.extend(name_of(element, context).map(|name| ((template, name), element)));
    }
    let mut landmarks: IndexMap<Span, (String, &Element, Vec<TemplateId>)> = IndexMap::new();
    for ((template, name), element) in latest {
        landmarks.entry(element.span).or_insert((name, element, Vec::new())).2.push(template);
    }
    landmarks.into_values().collect()
}
