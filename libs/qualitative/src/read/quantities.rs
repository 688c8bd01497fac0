//! Which variable of each template a rule's names stand for, and what changes it.

use dramaturg_script::program::{INDEX_COLUMN, Slot, TemplateId, vector_part};
use dramaturg_script::{Context, Program, Type, Value};
use dramaturg_source::{Diagnostic, Span, did_you_mean};
use foldhash::{HashMap, HashSet};

use super::draft::Mention;
use super::groups::Groups;
use crate::model::{Effect, Model, Quantity, Role, Rule, Source, VariableId};
use crate::term::number_for;

/// One variable of the agents of one template.
pub(super) type Key = (TemplateId, VariableId);

pub(super) fn resolve(
    drafts: Vec<(Rule, Vec<Mention>)>,
    variables: Vec<String>,
    groups: &Groups,
    context: &mut Context,
) -> Model {
    let mut model = Model { variables, ..Model::default() };
    let mut reported = HashSet::default();
    for (rule, mentions) in drafts {
        for &template in rule.individuals.iter().flat_map(|it| &it.members.templates) {
            model.cast.entry(template).or_default();
        }
        for mention in &mentions {
            for &template in &rule.individuals[mention.reference.individual].members.templates {
                let (program, variable) = (context.program(), mention.reference.variable);
                match find(template, model.variable(variable), groups, program) {
                    Some((source, first)) if mention.want.accepts(first.ty()) => {
                        let quantity =
                            Quantity { source, first: number_for(&first), role: Role::Given };
                        model.quantities.insert((template, variable), quantity);
                    }
                    _ if !reported.insert((template, variable)) => {}
                    found => {
                        let found = found.map(|(_, first)| first.ty());
                        let error = misfit((&rule, mention), template, found, &model, context);
                        context.diagnostics().push(error);
                    }
                }
            }
        }
        model.rules.push(rule);
    }
    assign_roles(&mut model, context);
    model
}

/// Where a variable is, and its first value.
fn find(
    template: TemplateId,
    name: &str,
    groups: &Groups,
    program: &Program,
) -> Option<(Source, Value)> {
    let number_in = |column| Source::Slot(Slot { ty: Type::Number, column });
    if let Some((vector, part)) = name.split_once('.') {
        let (source, Value::Vector(first)) = find(template, vector, groups, program)? else {
            return None;
        };
        let part = vector_part(part)?;
        let first = Value::Number(first[usize::from(part)]);
        return Some(match source {
            Source::Slot(slot) => (number_in(slot.column + part), first),
            _ => (Source::Default(first.clone()), first),
        });
    }
    let own = program.template(template);
    let mut variables = program.class(own.class).variables.iter().zip(&own.first);
    match (name, variables.find(|(variable, _)| *variable.name == *name)) {
        ("SELF", _) => Some((Source::Name, "".into())),
        ("STATE", _) => Some((Source::State, "".into())),
        ("INDEX", _) => Some((number_in(INDEX_COLUMN), 0.0.into())),
        (_, Some((variable, first))) => Some((Source::Slot(variable.slot), first.clone())),
        (_, None) => {
            let value = groups.default_for(template, name, program)?;
            Some((Source::Default(value.clone()), value.clone()))
        }
    }
}

/// An agent lacks a variable, or has it with another type.
fn misfit(
    (rule, mention): (&Rule, &Mention),
    template: TemplateId,
    found: Option<Type>,
    model: &Model,
    context: &Context,
) -> Diagnostic {
    let template = context.program().template(template);
    let (agent, variable) = (&template.name, model.variable(mention.reference.variable));
    let message = match found {
        Some(ty) => {
            format!(
                "{agent}.{variable} is {ty}, but {} needs {}",
                rule.name,
                mention.want.described()
            )
        }
        None => format!("{agent} has no variable named {variable}, which {} needs", rule.name),
    };
    let names = context.program().class(template.class).visible().map(|variable| &*variable.name);
    let hint = did_you_mean(variable, names).filter(|_| found.is_none());
    // The author cannot mend the library.
    if context.is_from_library(mention.span) {
        Diagnostic::error(template.span, message).related(mention.span, "it is used here")
    } else {
        let error = Diagnostic::error(mention.span, message).maybe_hint(hint);
        error.related(template.span, "the agent is declared here")
    }
}

/// The quantities that one of a rule's slots can be.
pub(super) fn keys(rule: &Rule, slot: u32) -> impl Iterator<Item = Key> {
    let reference = rule.slots[slot as usize];
    let templates = &rule.individuals[reference.individual].members.templates;
    templates.iter().map(move |&template| (template, reference.variable))
}

pub(super) fn label((template, variable): Key, model: &Model, program: &Program) -> String {
    format!("{}.{}", program.template(template).name, model.variable(variable))
}

fn targets(rules: &[Rule], effects: fn(&Rule) -> &[Effect]) -> Vec<(Key, Span)> {
    let effects = rules.iter().flat_map(|rule| effects(rule).iter().map(move |it| (rule, it)));
    effects
        .flat_map(|(rule, effect)| keys(rule, effect.slot).map(|key| (key, effect.span)))
        .collect()
}

fn assign_roles(model: &mut Model, context: &mut Context) {
    let mut influenced = HashMap::default();
    for (key, span) in targets(&model.rules, |rule| &rule.influences) {
        influenced.entry(key).or_insert(span);
        // A default stays as it is, whatever flows into it.
        if let Some(Quantity { source: Source::Slot(_), role, .. }) = model.quantities.get_mut(&key)
        {
            *role = Role::Direct;
        }
    }
    let mut reported = HashSet::default();
    for (key, span) in targets(&model.rules, |rule| &rule.relations) {
        if let Some(&influence) = influenced.get(&key) {
            let name = label(key, model, context.program());
            let mut places =
                [(span, "a relation decides it here"), (influence, "an influence changes it here")];
            places.sort_by_key(|&(span, _)| context.is_from_library(span));
            let message = format!("{name} is influenced both directly and indirectly");
            let error = Diagnostic::error(places[0].0, message).related(places[1].0, places[1].1);
            if reported.insert((span, influence)) {
                context.diagnostics().push(error.hint("influence what the relation reads instead"));
            }
        } else if let Some(quantity @ Quantity { role: Role::Given, .. }) =
            model.quantities.get_mut(&key)
        {
            quantity.role = Role::Indirect { rank: 0 };
            model.cast.entry(key.0).or_default().push(key.1);
        }
    }
}
