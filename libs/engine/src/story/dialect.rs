//! Reads `<story>`, and finds where it and its domain disagree.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use dramaturg_mediation::{Brief, Policy, Rules, Story};
use dramaturg_planning::model::{Model, Parameter};
use dramaturg_script::vocabulary::{SignalSpec, Table};
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Dialect, Text};
use dramaturg_source::{Bundle, Diagnostic, Severity, did_you_mean};
use dramaturg_world::ticks_in;

use super::table::{SIGNALS, TABLE};
use super::{Script, parts, senses};

/// Both files travel with each question, in one text.
const MAX_BYTES: usize = 256 << 10;

/// In seconds: for an act that has no response ready, and for a search, which is then asked for again.
const TIMEOUT: f64 = 0.25;
const PATIENCE: f64 = 0.5;

#[derive(Default)]
pub(crate) struct StoryDialect {
    pub script: Option<Arc<Script>>,
    /// For discourse, which is read next.
    pub actions: Rc<OnceCell<Vec<dramaturg_discourse::Action>>>,
    expected: Vec<parts::Expected>,
}

/// What reading any part of a `<story>` needs.
pub(super) struct Reader<'r, 'c, 'a, 'f> {
    pub context: &'r mut Context<'c, 'a, 'f>,
    pub model: &'r Model,
    /// For each object, the agent or region that has its name in any letter case, or else its name.
    pub names: Vec<Text>,
}

impl Reader<'_, '_, '_, '_> {
    pub fn error(&mut self, at: &Written, message: String) {
        self.context.diagnostics().error(at.span(), message);
    }

    /// The place of a name among those of the domain, which take any letter case.
    pub fn find<'n>(
        &mut self,
        what: &str,
        name: &str,
        at: &Written,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Option<usize> {
        let found = names.clone().position(|other| same(other, name));
        if found.is_none() {
            let error =
                Diagnostic::error(at.span(), format!("the domain has no {what} named {name}"));
            self.context.diagnostics().push(error.maybe_hint(did_you_mean(name, names)));
        }
        found
    }

    /// A time of more than nothing, in ticks.
    pub fn ticks(&mut self, written: &Written) -> u64 {
        let seconds = written.number(self.context.diagnostics()).unwrap_or(1.0);
        if !(0.0..=dramaturg_script::limits::MAX_SECONDS).contains(&seconds) {
            self.error(written, "a time cannot be negative, or longer than any show".into());
        }
        ticks_in(
            seconds.clamp(0.0, dramaturg_script::limits::MAX_SECONDS),
            self.context.program().rate,
        )
        .max(1)
    }
}

pub(super) fn same(one: &str, other: &str) -> bool {
    one == other || one.to_lowercase() == other.to_lowercase()
}

/// As an expression or an attribute names it.
pub(super) fn bare(parameter: &Parameter) -> &str {
    parameter.name.trim_start_matches('?')
}

impl Dialect for StoryDialect {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn signals(&self) -> &'static [SignalSpec] {
        SIGNALS
    }

    fn compile(&mut self, context: &mut Context) {
        let stories = context.in_show("story");
        if let [first, second, ..] = stories[..] {
            let error = Diagnostic::error(second.span, "a show has one story");
            context.diagnostics().push(error.related(first.span, "the first is here"));
        }
        self.script = stories.first().and_then(|story| self.read(story, context)).map(Arc::new);
        self.script.iter().for_each(|script| _ = self.actions.set(script.actions()));
    }

    fn finish(&mut self, context: &mut Context) {
        self.expected.iter().for_each(|expected| expected.check(context));
    }
}

impl StoryDialect {
    fn read(&mut self, element: &Element, context: &mut Context) -> Option<Script> {
        let (files, model) = files(element, context)?;
        let program = context.program();
        let known = || {
            program
                .agent_names
                .iter()
                .chain(program.labels.get("region").into_iter().flat_map(|it| it.iter()))
        };
        let name = |name: &str| {
            known()
                .find(|it| *it == name)
                .or_else(|| known().find(|it| same(it, name)))
                .unwrap_or(name)
                .into()
        };
        let names = model.objects.iter().map(|object| name(&object.name)).collect();
        let mut reader = Reader { context, model: &model, names };

        let bindings = senses::read(element, &mut reader);
        let parts = parts::read(element, &bindings, &mut reader);
        let planned = parts.roles.iter().zip(0..).filter(|(role, _)| {
            role.step.is_some() || role.visit.as_ref().is_some_and(|visit| visit.fallback.is_some())
        });
        let planned = planned.map(|(_, number)| number).collect();
        let sensed = bindings.iter().map(|binding| binding.predicate.0).collect();
        let story = Story::new(Brief { files, planned, sensed });
        let story = story
            .map_err(|error| reader.context.diagnostics().error(element.span, error.to_string()))
            .ok()?;

        let senses = senses::ground(element, &bindings, &story, &mut reader);
        let agents = parts.agents(&story, &mut reader, &mut self.expected);
        let rate = reader.context.program().rate;
        let mut count = |name, default| {
            let written = element.get(name)?;
            let count = written.number(reader.context.diagnostics()).unwrap_or(default);
            if count < 0.0 || count.fract() != 0.0 {
                reader.error(written, "expected a whole number".into());
            }
            Some(count)
        };
        let (repeats, detour) = (
            count("repeats", 0.0).unwrap_or(2.0) as u32,
            count("detour", 0.0).unwrap_or(6.0) as usize,
        );
        let policy =
            element.get("policy").map_or(Policy::Balanced, |written| policy(written, &mut reader));
        let timeout =
            element.get("timeout").map_or(ticks_in(TIMEOUT, rate), |written| reader.ticks(written));
        let begins = element
            .get("begins")
            .and_then(|it| it.flag(reader.context.diagnostics()))
            .unwrap_or(true);
        let patience = ticks_in(PATIENCE, rate).max(2);
        Some(Script {
            brief: serde_json::to_string(story.brief()).ok()?.into(),
            rules: Rules { roles: parts.roles, agents, policy, repeats, detour, patience },
            story,
            names: reader.names,
            signals: parts.signals,
            senses,
            timeout,
            begins,
            span: element.span,
            answers: Default::default(),
        })
    }
}

fn policy(written: &Written, reader: &mut Reader) -> Policy {
    match &*written.trim().to_lowercase() {
        "balanced" => Policy::Balanced,
        "accommodate" => Policy::Accommodate,
        "intervene" => Policy::Intervene,
        "off" => Policy::Off,
        _ => {
            reader.error(written, "the policy is balanced, accommodate, intervene or off".into());
            Policy::Balanced
        }
    }
}

/// The domain and the problem. What is wrong in them is reported where the show names them.
fn files(element: &Element, context: &mut Context) -> Option<(Bundle, Model)> {
    let (domain, problem) = element.get("domain").zip(element.get("problem"))?;
    let (mut bundle, mut paths) = (Bundle::default(), BTreeSet::new());
    for written in [problem, domain] {
        let (path, bytes) =
            context.files(written, |files, path| (path.to_owned(), files.read(path)));
        let bytes = bytes.map_err(|error| {
            context.diagnostics().error(written.span(), format!("cannot read {path}: {error}"))
        });
        bundle.files.extend(bytes.ok().map(|bytes| (path.clone(), bytes)));
        paths.insert(path.clone());
        bundle.main = path;
    }
    if paths.len() == 1 || bundle.files.values().map(Vec::len).sum::<usize>() > MAX_BYTES {
        let message = format!(
            "a domain and a problem are two files, of at most {} KiB together",
            MAX_BYTES >> 10
        );
        context.diagnostics().error(element.span, message);
        return None;
    }
    let (model, report) = Some(&bundle).filter(|it| it.files.len() == 2).map(Brief::read)?;
    for diagnostic in &report.diagnostics {
        let place = report.sources.locate(diagnostic.span);
        let span = if place.path == bundle.main { domain.span() } else { problem.span() };
        let told = if diagnostic.severity == Severity::Error {
            Diagnostic::error
        } else {
            Diagnostic::warning
        };
        let told = told(span, format!("{place}: {}", diagnostic.message));
        context.diagnostics().push(diagnostic.hints.iter().fold(told, Diagnostic::hint));
    }
    Some((bundle, model?))
}
