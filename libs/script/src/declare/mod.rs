//! From files to the show's settings, clients, agents and variables.

mod agents;
mod constants;
mod loader;
pub(crate) mod schema;
mod sheet;
mod uses;
mod variables;

use std::ops::RangeInclusive;

use dramaturg_source::{Diagnostic, Diagnostics};

pub(crate) use loader::{LIBRARY, Loader};
pub(crate) use sheet::Sheet;
pub(crate) use uses::{SHIPPED, expand, folders};

use crate::limits::{BUDGETS, DEFAULT_BUDGET, RATES};
use crate::names::Form;
use crate::program::{Client, POSE, Program};
use crate::xml::Element;

const DEFAULT_RATE: f64 = 60.0;

/// A program with all but its code, and what each of its classes is to be compiled from.
pub(crate) fn show<'a>(
    show: &'a Element,
    main: &str,
    diagnostics: &mut Diagnostics,
) -> (Program, Vec<Sheet<'a>>) {
    let stem = main.rsplit_once('.').map_or(main, |(stem, _)| stem);
    let mut program = Program {
        name: show.get("name").map_or(stem, |name| name.trim()).to_owned(),
        rate: setting(show, "rate", RATES, diagnostics).unwrap_or(DEFAULT_RATE),
        budget: setting(show, "budget", BUDGETS, diagnostics).map_or(DEFAULT_BUDGET, |n| n as u64),
        timezone: show.get("timezone").map(|zone| (zone.trim().to_owned(), zone.span())),
        clients: clients(show, diagnostics),
        ..Program::default()
    };
    for field in POSE.into_iter().chain(["INDEX", "STATE"]) {
        program.fields.intern(field);
    }
    let sheets = agents::declare(show, &mut program, diagnostics);
    (program, sheets)
}

fn setting(
    show: &Element,
    name: &str,
    range: RangeInclusive<f64>,
    diagnostics: &mut Diagnostics,
) -> Option<f64> {
    let written = show.get(name)?;
    let number = written.number(diagnostics)?;
    if !range.contains(&number) {
        let message = format!("{name} must be from {} to {}", range.start(), range.end());
        diagnostics.error(written.span(), message);
    }
    range.contains(&number).then_some(number)
}

fn clients(show: &Element, diagnostics: &mut Diagnostics) -> Vec<Client> {
    let mut spans = foldhash::HashMap::default();
    let mut clients = Vec::new();
    for element in show.children_named("client") {
        let Some(written) = element.get("name") else { continue };
        let Some(name) = written.name(Form::Label, diagnostics) else { continue };
        if let Some(earlier) = spans.insert(name.clone(), written.span()) {
            diagnostics.push(clash("a client", &name, written.span(), earlier));
        }
        let mut names = |attribute| -> Vec<String> {
            let names = element.get(attribute).map(|list| list.names(Form::Label, diagnostics));
            names.into_iter().flatten().map(|(name, _)| name).collect()
        };
        let (kinds, groups) = (names("kind"), names("group"));
        let joins_at_restart = element.get("join").is_some_and(|join| {
            let when = join.trim().to_lowercase();
            if when != "restart" && when != "live" {
                diagnostics.error(join.span(), format!("expected live or restart, found {when:?}"));
            }
            when == "restart"
        });
        let required = element.flag("required", diagnostics);
        clients.push(Client { name, kinds, groups, required, joins_at_restart });
    }
    clients
}

pub(crate) fn clash(
    what: &str,
    name: &str,
    span: dramaturg_source::Span,
    earlier: dramaturg_source::Span,
) -> Diagnostic {
    Diagnostic::error(span, format!("there is already {what} named {name}"))
        .related(earlier, "first declared here")
}
