//! Checks a tree against the table of elements, and prunes what does not belong. Later phases can
//! then rely on each element's place and on its required attributes.

use dramaturg_source::{Diagnostic, Diagnostics, suggest};

use crate::vocabulary::{Rule, allowed_in, is_case};
use crate::xml::Element;

/// Ends each element that was never closed before the first child that cannot be inside it.
pub(super) fn close_unclosed(parent: &mut Element, rules: &[Rule]) {
    for mut child in std::mem::take(&mut parent.children) {
        close_unclosed(&mut child, rules);
        let is_stray = |inner: &Element| {
            child.is_unclosed && !allowed_in(&child.name, rules).any(|rule| rule.name == inner.name)
        };
        let end = child.children.iter().position(is_stray).unwrap_or(child.children.len());
        let following = child.children.split_off(end);
        parent.children.push(child);
        parent.children.extend(following);
    }
}

/// `rule` is the parent's own. Elements of one name can have different rules in different places.
pub(crate) fn check(
    parent: &mut Element,
    rule: Option<&Rule>,
    rules: &[Rule],
    diagnostics: &mut Diagnostics,
) {
    let within = parent.name.as_str();
    let (is_case, allowed) = (is_case(within, rules), allowed_in(within, rules));
    if !parent.text.trim().is_empty() && !rule.is_some_and(|rule| rule.holds_text) {
        let stray = parent.text.len() - parent.text.trim_start().len();
        let first_line = parent.text[stray..].lines().next().unwrap_or_default().trim_end();
        let span = parent.text.span_of(stray..stray + first_line.len());
        let error = Diagnostic::error(span, format!("text cannot be {}", inside(within)));
        let hint = (is_case || within == "case").then(|| "statements go in <asl>…</asl>".into());
        diagnostics.push(error.maybe_hint(hint));
    }
    parent.children.retain_mut(|child| {
        let named = |name: &str| allowed.clone().find(|rule| rule.name == name);
        let rule = named(&child.name).or_else(|| {
            let names: Vec<&str> = allowed.clone().map(|rule| rule.name).collect();
            diagnostics.push(misplaced(child, within, rules, &names));
            // Going on as if it were spelt right saves errors for the absence of what it declares.
            let is_known = rules.iter().any(|rule| rule.name == child.name);
            let meant = suggest(&child.name, names).filter(|_| !is_known).and_then(named);
            meant.filter(|rule| has_attributes_of(child, rule))
        });
        let Some(rule) = rule else { return false };
        rule.name.clone_into(&mut child.name);
        let complete = check_attributes(child, rule, diagnostics);
        child.is_open = rule.is_open;
        if !rule.is_open {
            check(child, Some(rule), rules, diagnostics);
        }
        complete
    });
}

fn has_attributes_of(element: &Element, rule: &Rule) -> bool {
    let takes = |given: &str| rule.attributes.iter().any(|(name, _)| *name == given);
    element.attributes.iter().all(|attribute| takes(&attribute.name))
        && rule.attributes.iter().all(|(name, required)| !required || element.get(name).is_some())
}

fn inside(parent: &str) -> String {
    if parent.is_empty() { "at the top of this file".into() } else { format!("inside <{parent}>") }
}

fn misplaced(child: &Element, parent: &str, rules: &[Rule], allowed: &[&str]) -> Diagnostic {
    let name = &child.name;
    if let Some(rule) = rules.iter().find(|rule| rule.name == name) {
        let homes = rule.within.iter().map(|home| inside(home)).collect::<Vec<_>>().join(", or ");
        return Diagnostic::error(child.span, format!("<{name}> cannot be {}", inside(parent)))
            .hint(format!("it goes {homes}"));
    }
    let hint = match suggest(name, allowed.iter().copied()) {
        Some(meant) => format!("did you mean <{meant}>?"),
        None if allowed.is_empty() => format!("no element can be {}", inside(parent)),
        None => format!("these can be {}: {}", inside(parent), allowed.join(", ")),
    };
    Diagnostic::error(child.span, format!("unknown element <{name}>")).hint(hint)
}

/// Whether the element has all that it must.
fn check_attributes(element: &mut Element, rule: &Rule, diagnostics: &mut Diagnostics) -> bool {
    let names = || rule.attributes.iter().map(|(name, _)| *name);
    for attribute in &mut element.attributes {
        let is_for_editors =
            attribute.name.starts_with("xmlns") || attribute.name.starts_with("xsi:");
        if rule.is_open || is_for_editors || names().any(|name| name == attribute.name) {
            continue;
        }
        let message = format!("<{}> has no attribute {}", rule.name, attribute.name);
        let hint = match suggest(&attribute.name, names()) {
            Some(meant) => {
                // Going on as if it were spelt right saves a second error for its absence.
                attribute.name = meant.to_owned();
                format!("did you mean {meant}?")
            }
            None if rule.attributes.is_empty() => "it takes none".to_owned(),
            None => format!("it takes {}", names().collect::<Vec<_>>().join(", ")),
        };
        diagnostics.push(Diagnostic::error(attribute.span, message).hint(hint));
    }
    let mut complete = true;
    for (name, _) in rule.attributes.iter().filter(|(_, required)| *required) {
        if element.get(name).is_none() {
            diagnostics.error(element.span, format!("<{}> needs {name}=\"…\"", rule.name));
            complete = false;
        }
    }
    complete
}
