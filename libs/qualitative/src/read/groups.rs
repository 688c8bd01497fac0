//! Whom `of="…"` stands for, and the `<defaults>` of each group.

use std::collections::BTreeMap;

use dramaturg_script::names::Form;
use dramaturg_script::program::TemplateId;
use dramaturg_script::xml::Written;
use dramaturg_script::{Context, Program, Value};
use dramaturg_source::{Diagnostic, did_you_mean};

use crate::model::Members;

pub(super) struct Groups {
    /// The templates in each of the program's groups.
    templates: Vec<Vec<TemplateId>>,
    /// Each group and its values, with those that prevail last.
    defaults: Vec<(String, BTreeMap<String, Value>)>,
}

impl Groups {
    pub fn read(context: &mut Context) -> Self {
        let mut templates = vec![Vec::new(); context.program().groups.count()];
        for (template, id) in context.program().templates.iter().zip(0..) {
            template.groups.iter().for_each(|group| templates[group.index()].push(TemplateId(id)));
        }
        let mut elements = context.in_show("defaults");
        elements.sort_by_key(|element| !context.is_from_library(element.span));
        let mut groups = Groups { templates, defaults: Vec::new() };
        for element in elements {
            let Some(of) = element.get("of") else { continue };
            let Some(group) = of.name(Form::Agent, context.diagnostics()) else { continue };
            // The library speaks of groups that a show need not have.
            if !context.is_from_library(element.span) {
                groups.members(of, context);
            }
            let values = element.children.iter().filter_map(|var| {
                let name = var.get("name")?.name(Form::Word, context.diagnostics())?;
                Some((name, Value::from_attribute(var.get("value")?)))
            });
            groups.defaults.push((group, values.collect()));
        }
        groups
    }

    pub fn members(&self, of: &Written, context: &mut Context) -> Members {
        let Some(name) = of.name(Form::Agent, context.diagnostics()) else {
            return Members::default();
        };
        let program = context.program();
        if let Some(group) = program.groups.get(&name) {
            return Members { templates: self.templates[group as usize].clone(), only: None };
        }
        if let Some(members) = declared_agent(program, &name) {
            return members;
        }
        let known = self.defaults.iter().map(|(group, _)| group.as_str());
        if !known.clone().any(|group| group == name) {
            let hint = did_you_mean(&name, program.addresses().chain(known));
            let error = Diagnostic::error(of.span(), format!("no agent or group named {name}"));
            context.diagnostics().push(error.absence(hint));
        }
        Members::default()
    }

    pub fn default_for(
        &self,
        template: TemplateId,
        variable: &str,
        program: &Program,
    ) -> Option<&Value> {
        let template = program.template(template);
        let applies = |of: &str| match program.groups.get(of) {
            Some(group) => template.groups.iter().any(|it| it.0 == group),
            None => *template.name == *of,
        };
        self.defaults
            .iter()
            .rev()
            .find_map(|(of, values)| values.get(variable).filter(|_| applies(of)))
    }
}

pub(super) fn declared_agent(program: &Program, name: &str) -> Option<Members> {
    let at = program.agent_names.get(name)?;
    let only = Some(program.agent_names.name(at).clone());
    Some(Members { templates: vec![program.agents[at as usize].template], only })
}
