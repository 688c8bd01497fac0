//! `<const>`, and giving each element the constants that it can name.

use std::sync::Arc;

use dramaturg_source::Diagnostics;

use super::variables::{first_value, stated_type};
use crate::names::Form;
use crate::syntax::{Constant, Meaning, Scope};
use crate::value::Value;
use crate::vocabulary::BEHAVIOURS;
use crate::xml::{Element, Written};

/// The show's constants. Each can be made of those before it.
pub(super) fn declare(show: &Element, diagnostics: &mut Diagnostics) -> Scope {
    let mut scope = Scope::default();
    for element in show.children_named("const") {
        let (Some(named), Some(given)) = (element.get("name"), element.get("value")) else {
            continue;
        };
        let Some(name) = named.name(Form::Word, diagnostics) else { continue };
        if let Some(clash) = scope.clash(&name, named.span()) {
            diagnostics.push(clash);
            continue;
        }
        let given = given.filled(&scope, diagnostics);
        let ty = element.get("type").and_then(|ty| stated_type(ty, diagnostics));
        let value = first_value(&given, ty, diagnostics);
        let written = match value.ty().width() == 0 || Value::from_attribute(&given) == value {
            true => given,
            false => Written::standing_for(&value.to_string(), given.span()),
        };
        let meaning = Meaning::Value(value);
        scope.constants.insert(name, Constant { meaning, written, declared: named.span() });
    }
    scope
}

/// Has all the text in an element see a scope. In the attributes of declarations, which no parser
/// will read, `{@name}` is filled in now.
pub(super) fn apply(element: &mut Element, scope: &Arc<Scope>, diagnostics: &mut Diagnostics) {
    apply_within(element, false, scope, diagnostics);
}

fn apply_within(
    element: &mut Element,
    is_code: bool,
    scope: &Arc<Scope>,
    diagnostics: &mut Diagnostics,
) {
    // What a part is given may be an expression, so it is filled in when the part is known.
    let is_code = is_code || element.is_open;
    for attribute in &mut element.attributes {
        let is_time = element.name == "trigger" && ["time", "first"].contains(&&*attribute.name);
        if !is_code && !is_time {
            attribute.value = attribute.value.filled(scope, diagnostics);
        }
        attribute.value.set_scope(scope);
    }
    element.text.set_scope(scope);
    let holds_code = is_code || BEHAVIOURS.contains(&&*element.name);
    for child in &mut element.children {
        apply_within(child, holds_code, scope, diagnostics);
    }
}
