//! Warnings for what is legal, but would leave a process doing nothing or the wrong thing.

use std::collections::BTreeMap;

use dramaturg_script::{Context, Program, Text, Value};
use dramaturg_source::{Diagnostic, did_you_mean, suggest};

use super::quantities::{Key, keys, label};
use crate::model::{Link, Members, Model, Role, Source};

/// Shorter names are too often one letter from another by chance.
const SHORTEST_MISSPELT: usize = 6;

pub(super) fn lint(model: &Model, context: &mut Context) {
    let program = context.program();
    let mut warnings = changing_preconditions(model, program);
    warnings.extend(misspelt_variables(model, program));
    warnings.extend(dangling_links(model, program));
    warnings.into_iter().for_each(|warning| context.diagnostics().push(warning));
}

fn changing_preconditions(model: &Model, program: &Program) -> Vec<Diagnostic> {
    let changes = |key: &Key| model.quantities.get(key).is_some_and(|it| it.role != Role::Given);
    let mut warnings = Vec::new();
    for rule in &model.rules {
        for precondition in &rule.preconditions {
            precondition.for_each_slot(&mut |slot| {
                warnings.extend(keys(rule, slot).find(changes).map(|key| {
                    let name = label(key, model, program);
                    let message = format!(
                        "a precondition of {} reads {name}, which processes change",
                        rule.name
                    );
                    Diagnostic::warning(rule.span, message)
                        .hint("compare it in a <condition>, which is never stepped over")
                }));
            });
        }
    }
    warnings
}

/// A default that stands in for a variable which the agent has under almost the same name.
fn misspelt_variables(model: &Model, program: &Program) -> Vec<Diagnostic> {
    let defaulted =
        model.quantities.iter().filter(|(_, it)| matches!(it.source, Source::Default(_)));
    let mut defaulted: Vec<Key> = defaulted.map(|(key, _)| *key).collect();
    defaulted.sort_unstable();
    let warnings = defaulted.into_iter().filter_map(|(template, variable)| {
        let (template, wanted) = (program.template(template), model.variable(variable));
        let is_alike =
            |name: &&str| name.len() >= SHORTEST_MISSPELT && name.len().abs_diff(wanted.len()) <= 1;
        let own = program.class(template.class).visible().map(|it| &*it.name).filter(is_alike);
        let found =
            suggest(wanted, own.filter(|name| !model.variables.iter().any(|it| it == name)))?;
        let message =
            format!("{} has {found} but no {wanted}, so processes use the default", template.name);
        Some(Diagnostic::warning(template.span, message).hint(format!("did you mean {wanted}?")))
    });
    warnings.collect()
}

/// A variable that individuals are found by, whose first value names nobody who could be one.
fn dangling_links(model: &Model, program: &Program) -> Vec<Diagnostic> {
    let mut sought: BTreeMap<Key, Vec<(&Text, &Members)>> = BTreeMap::new();
    for rule in &model.rules {
        for individual in &rule.individuals {
            let Link::Named(references) = &individual.link else { continue };
            for reference in references {
                for &template in &rule.individuals[reference.individual].members.templates {
                    sought
                        .entry((template, reference.variable))
                        .or_default()
                        .push((&rule.name, &individual.members));
                }
            }
        }
    }
    let warnings = sought.into_iter().filter_map(|(key, seekers)| {
        let template = program.template(key.0);
        let mut variables = program.class(template.class).variables.iter().zip(&template.first);
        let (_, Value::Text(name)) =
            variables.find(|(it, _)| *it.name == *model.variable(key.1))?
        else {
            return None;
        };
        let holder = label(key, model, program);
        let Some(agent) = program.agent_names.get(name).map(|at| program.agents[at as usize])
        else {
            let warning = Diagnostic::warning(
                template.span,
                format!("{holder} is {name}, which is no agent"),
            );
            let is_wrong = !name.is_empty() && !program.could_have_agent(name);
            return is_wrong
                .then(|| warning.absence(did_you_mean(name, program.template_names.iter())));
        };
        let takes_part = seekers.iter().any(|(_, it)| it.templates.contains(&agent.template));
        let message =
            format!("{holder} is {name}, which is not in the group that {} looks in", seekers[0].0);
        (!takes_part).then(|| Diagnostic::warning(template.span, message))
    });
    warnings.collect()
}
