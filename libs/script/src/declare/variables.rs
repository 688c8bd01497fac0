//! `<var>`: a variable's type and first value.

use dramaturg_source::{Diagnostic, Diagnostics, did_you_mean};
use foldhash::HashMap;

use super::clash;
use crate::limits::MAX_PARTS;
use crate::names::Form;
use crate::program::{Class, FieldId, NameTable, POSE, STATE_COLUMN};
use crate::value::{Type, Value};
use crate::xml::{Element, Written, decimal_comma};

#[derive(Clone)]
pub(super) struct Var {
    pub name: String,
    pub first: Value,
    pub persist: bool,
    /// Its type was stated, and so holds for an agent that is `like` this one too.
    stated: bool,
}

/// The variables that every agent has.
pub(super) fn intrinsic() -> Vec<Var> {
    let first = Value::Vector([0.0; 3]);
    POSE.map(|name| Var { name: name.into(), first: first.clone(), persist: false, stated: true })
        .into()
}

/// Adds an agent's own `<var>`s to those that it has already, or overrides them.
pub(super) fn declare(agent: &Element, vars: &mut Vec<Var>, diagnostics: &mut Diagnostics) {
    let mut spans = HashMap::default();
    let mut places: HashMap<String, usize> =
        vars.iter().map(|var| var.name.clone()).zip(0..).collect();
    for element in agent.children_named("var") {
        let Some(written) = element.get("name") else { continue };
        let Some(name) = written.name(Form::Word, diagnostics) else { continue };
        if let Some(earlier) = spans.insert(name.clone(), written.span()) {
            diagnostics.push(clash("a variable", &name, written.span(), earlier));
        }
        let at =
            Some(*places.entry(name.clone()).or_insert(vars.len())).filter(|&at| at < vars.len());
        let copied = at.map(|at| &vars[at]);
        let mut ty = element.get("type").and_then(|ty| stated_type(ty, diagnostics));
        if POSE.contains(&&*name) && ty.take().is_some_and(|ty| ty != Type::Vector) {
            diagnostics.error(written.span(), format!("{name} is always a vector"));
        }
        let ty = ty.or(copied.filter(|var| var.stated).map(|var| var.first.ty()));
        let first = match (element.get("value"), copied, ty) {
            (Some(value), ..) => first_value(value, ty, diagnostics),
            (None, Some(var), _) if ty.is_none_or(|ty| ty == var.first.ty()) => var.first.clone(),
            (None, _, Some(ty)) => Value::blank(ty),
            (None, ..) if element.get("type").is_some() => Value::default(),
            (None, ..) => {
                let error =
                    Diagnostic::error(element.span, format!("{name} needs a value or a type"));
                diagnostics.push(error.hint("its first value gives it the type that it keeps"));
                Value::default()
            }
        };
        let persist = element.get("persist").and_then(|persist| persist.flag(diagnostics));
        let persist = persist.unwrap_or(copied.is_some_and(|var| var.persist));
        let var = Var { name, first, persist, stated: ty.is_some() };
        match at {
            Some(at) => vars[at] = var,
            None if vars.len() < MAX_PARTS + POSE.len() => vars.push(var),
            None => {
                let message = format!("this agent is over the limit of {MAX_PARTS} variables");
                return diagnostics.error(written.span(), message);
            }
        }
    }
}

/// Whether one class can serve both.
pub(super) fn same_layout(a: &[Var], b: &[Var]) -> bool {
    let shape = |var: &Var| (var.first.ty(), var.persist);
    a.iter().map(shape).eq(b.iter().map(shape))
}

pub(super) fn lay_out(vars: &[Var], fields: &mut NameTable) -> Class {
    let mut class = Class::default();
    for (at, var) in vars.iter().enumerate() {
        let field = fields.intern(&var.name);
        class.add(fields.name(field).clone(), Some(FieldId(field)), var.first.ty(), var.persist);
        if at + 1 == POSE.len() {
            class.number_columns = STATE_COLUMN + 1;
        }
    }
    class
}

pub(super) fn stated_type(written: &Written, diagnostics: &mut Diagnostics) -> Option<Type> {
    let types = [Type::Number, Type::Text, Type::Bool, Type::Vector, Type::List];
    let name = written.trim().to_lowercase();
    let found = types.into_iter().find(|ty| ty.name() == name);
    if found.is_none() {
        let hint = did_you_mean(&name, types.map(Type::name))
            .unwrap_or("the types are number, text, bool, vector and list".into());
        diagnostics
            .push(Diagnostic::error(written.span(), format!("no type named {name}")).hint(hint));
    }
    found
}

/// A warning for a text that was probably meant as a number or a list.
fn misread(written: &Written) -> Option<Diagnostic> {
    let text = written.trim();
    // With three digits after it, the comma may be that of a thousand.
    let is_fraction = text.split_once(',').is_some_and(|(_, fraction)| fraction.len() != 3);
    let hint = match decimal_comma(text) {
        Some(hint) if is_fraction => hint,
        _ if text.starts_with('[') && text.contains(',') => {
            "a list has quotes round its texts and ends with ], as in [1, 'a']".into()
        }
        _ if written.scope().is_some_and(|scope| scope.get(text).is_some()) => {
            format!("for the constant, write {{@{text}}}")
        }
        _ => return None,
    };
    let warning = Diagnostic::warning(written.span(), "this is read as text").hint(hint);
    Some(warning.hint("if it is meant as text, add type=\"text\""))
}

pub(super) fn first_value(
    written: &Written,
    ty: Option<Type>,
    diagnostics: &mut Diagnostics,
) -> Value {
    let value = match ty {
        None | Some(Type::Any) => Some(Value::from_attribute(written)).inspect(|value| {
            let meant = misread(written).filter(|_| value.ty() == Type::Text);
            meant.into_iter().for_each(|warning| diagnostics.push(warning));
        }),
        Some(Type::Number) => written.number(diagnostics).map(Value::Number),
        Some(Type::Bool) => written.flag(diagnostics).map(Value::Bool),
        Some(Type::Vector) => written.vector(diagnostics).map(Value::Vector),
        Some(Type::Text) => Some(Value::from(&**written)),
        Some(Type::List) => Some(Value::from_attribute(written)).filter(|value| {
            let is_list = value.ty() == Type::List;
            if !is_list {
                diagnostics.error(written.span(), "expected a list, as in [1, 'a']");
            }
            is_list
        }),
    };
    if value.as_ref().is_some_and(|value| !value.is_within_limits()) {
        diagnostics.error(written.span(), crate::limits::value_refusal());
    }
    value.unwrap_or_else(|| Value::blank(ty.unwrap_or(Type::Any)))
}
