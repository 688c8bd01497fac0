//! What `<operator>` adds to the language.

use dramaturg_script::names::{Form, SYSTEM, normalized};
use dramaturg_script::program::CodeId;
use dramaturg_script::vocabulary::{ElementSpec, Table};
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Dialect, Type};
use dramaturg_source::{Diagnostic, did_you_mean};
use wildmatch::WildMatch;

use super::{Check, Desk, Item, Kind, Press, Section};

/// More would not fit on a tablet, and each is worked out several times a second.
const MAX_ITEMS: usize = 1000;

const SECTION: &[&str] = &["section"];

#[rustfmt::skip]
static TABLE: Table = Table {
    elements: &[
        ElementSpec::new("operator", &["show", ""], "title?", "The page for floor staff, and all that their token allows."),
        ElementSpec::new("section", &["operator"], "label", "A card of the operator's page."),
        ElementSpec::new("allow", &["operator"], "to? signal? client?", "Signals that an operator's token may send, or clients that it may be."),
        ElementSpec::new("readout", SECTION, "label value alert?", "A value, shown large."),
        ElementSpec::new("button", SECTION, "label to? signal args? when? confirm?", "Sends a signal."),
        ElementSpec::new("prompt", SECTION, "label to? signal args? when? confirm?", "Sends a signal with a typed text."),
        ElementSpec::new("preset", &["prompt"], "", "A text that one touch fills in.").with_text(),
        ElementSpec::new("puzzle", SECTION, "label solved to? signal args? when? confirm?", "Shows whether a puzzle is solved, and can solve it."),
        ElementSpec::new("reset", SECTION, "label to? signal args? when? confirm?", "Sends a signal once a checklist has been gone through."),
        ElementSpec::new("check", &["reset"], "that?", "A line of the checklist.").with_text(),
        ElementSpec::new("health", SECTION, "of?", "Which devices and clients are there."),
    ],
    calls: &[],
};

#[derive(Default)]
pub(crate) struct DeskDialect {
    pub desk: Desk,
}

impl Dialect for DeskDialect {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn compile(&mut self, context: &mut Context) {
        for operator in context.in_show("operator") {
            self.desk.title = operator.get("title").map(folded).or(self.desk.title.take());
            operator.children_named("allow").for_each(|allow| self.allow(allow, context));
            for section in operator.children_named("section") {
                let items = section.children.iter().filter_map(|it| item(it, context)).collect();
                let label = section.get("label").map(folded).unwrap_or_default();
                self.desk.sections.push(Section { label, items });
            }
            if self.desk.items().count() > MAX_ITEMS {
                let message = format!("the operator's page is over the limit of {MAX_ITEMS} items");
                return context.diagnostics().error(operator.span, message);
            }
        }
    }

    /// Scripts' `spawn`s are known by now, and so are all the devices.
    fn finish(&mut self, context: &mut Context) {
        let mut elements = context.in_show("operator");
        while let Some(element) = elements.pop() {
            elements.extend(&element.children);
            let is_pattern = |to: &&Written| element.name == "allow" && to.contains(['*', '?']);
            if let Some(to) = element.get("to").filter(|to| !is_pattern(to))
                && !context.program().could_address(&normalized(to.trim()))
            {
                let hint = did_you_mean(to.trim(), context.program().addresses());
                let message = format!("no agent or group named {}", to.trim());
                context.diagnostics().push(Diagnostic::error(to.span(), message).absence(hint));
            }
        }
    }
}

impl DeskDialect {
    fn allow(&mut self, allow: &Element, context: &mut Context) {
        let patterns = |written: &Written| -> Vec<WildMatch> {
            let words = written.split([' ', '\t', '\n', '\r', ',']).filter(|it| !it.is_empty());
            words.map(|word| WildMatch::new(&normalized(word))).collect()
        };
        let [to, signal, client] = ["to", "signal", "client"].map(|name| allow.get(name));
        if signal.is_none() && (client.is_none() || to.is_some()) {
            context.diagnostics().error(allow.span, "<allow> needs signal=\"…\" or client=\"…\"");
        }
        let to = WildMatch::new(&normalized(to.map_or(SYSTEM, |to| to.trim())));
        self.desk.signals.extend(signal.into_iter().flat_map(patterns).map(|it| (to.clone(), it)));
        self.desk.clients.extend(client.into_iter().flat_map(patterns));
    }
}

fn folded(text: &Written) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn expression(element: &Element, name: &str, ty: Type, context: &mut Context) -> Option<CodeId> {
    let system = context.program().template_named(SYSTEM)?;
    Some(context.expression(system, element.get(name)?, ty))
}

fn item(element: &Element, context: &mut Context) -> Option<Item> {
    let kind = match &*element.name {
        "readout" => Kind::Readout {
            value: expression(element, "value", Type::Any, context)?,
            alert: expression(element, "alert", Type::Bool, context),
        },
        "prompt" => Kind::Prompt {
            presets: element.children.iter().map(|preset| folded(&preset.text)).collect(),
        },
        "puzzle" => Kind::Puzzle { solved: expression(element, "solved", Type::Bool, context)? },
        "reset" => {
            let check = |check: &Element| Check {
                text: folded(&check.text),
                that: expression(check, "that", Type::Bool, context),
            };
            Kind::Reset { checks: element.children.iter().map(check).collect() }
        }
        "health" => {
            let names = element.get("of").map(|of| of.names(Form::Label, context.diagnostics()));
            Kind::Health { names: names.into_iter().flatten().map(|(name, _)| name).collect() }
        }
        _ => Kind::Button,
    };
    let press = element.get("signal").and_then(|signal| {
        let to = normalized(element.get("to").map_or(SYSTEM, |to| to.trim())).into_owned();
        let args = element.get("args").map(|args| context.constants(args)).unwrap_or_default();
        let typed = usize::from(matches!(kind, Kind::Prompt { .. }));
        context.sends(&to, signal, Some(args.len() + typed));
        Some(Press {
            to,
            signal: signal.name(Form::Label, context.diagnostics())?,
            args,
            when: expression(element, "when", Type::Bool, context),
            confirm: element.get("confirm").map(folded),
        })
    });
    Some(Item { label: element.get("label").map(folded).unwrap_or_default(), kind, press })
}
