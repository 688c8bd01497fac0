//! `<beat>`: how the steps of an action are filmed and narrated.

use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Text};
use dramaturg_source::{Diagnostic, Span, did_you_mean};

use crate::camera::{Idiom, Shot};
use crate::lines::Lines;
use crate::{Action, Step};

/// An agent or an object, as a beat names it.
pub(crate) enum Who {
    Parameter(usize),
    Fixed(Text),
}

pub(crate) struct Beat {
    pub action: usize,
    pub parameters: Vec<String>,
    pub filming: Option<Filming>,
    pub narration: Option<Narration>,
    pub span: Span,
}

pub(crate) struct Filming {
    idiom: Idiom,
    subject: Who,
    other: Option<Who>,
    pub place: Option<Who>,
    pub interest: f64,
}

pub(crate) struct Narration {
    pub line: String,
    pub speaker: Who,
    pub to: Option<Who>,
}

impl Who {
    pub fn in_step(&self, step: &Step) -> Text {
        match self {
            Who::Parameter(at) => step.arguments[*at].clone(),
            Who::Fixed(name) => name.clone(),
        }
    }
}

impl Filming {
    pub fn shot(&self, step: &Step) -> Shot {
        let other = self.other.as_ref().map(|other| other.in_step(step));
        Shot { idiom: self.idiom, subject: self.subject.in_step(step), other }
    }
}

struct Reader<'r, 'c, 'a, 'f> {
    element: &'r Element,
    action: &'r Action,
    context: &'r mut Context<'c, 'a, 'f>,
}

impl Beat {
    pub fn read(
        element: &Element,
        actions: &[Action],
        lines: &Lines,
        context: &mut Context,
    ) -> Option<Self> {
        let written = element.get("action")?;
        let name = written.trim().to_lowercase();
        let Some(number) = actions.iter().position(|it| it.name.to_lowercase() == name) else {
            let hint = did_you_mean(&name, actions.iter().map(|it| it.name.as_str()));
            let error =
                Diagnostic::error(written.span(), format!("the domain has no action named {name}"));
            context.diagnostics().push(error.maybe_hint(hint));
            return None;
        };
        let mut reader = Reader { element, action: &actions[number], context };
        reader.goes_with("shot", &["subject", "other", "place", "interest"]);
        reader.goes_with("line", &["speaker", "to"]);
        if element.get("shot").or(element.get("line")).is_none() {
            reader.context.diagnostics().error(element.span, "a beat needs a shot or a line");
        }
        Some(Beat {
            action: number,
            parameters: actions[number].parameters.clone(),
            filming: element.get("shot").and_then(|shot| reader.filming(shot)),
            narration: element.get("line").and_then(|line| reader.narration(line, lines)),
            span: element.span,
        })
    }
}

impl Reader<'_, '_, '_, '_> {
    fn error(&mut self, at: &Written, message: String, hint: Option<String>) {
        self.context.diagnostics().push(Diagnostic::error(at.span(), message).maybe_hint(hint));
    }

    fn goes_with(&mut self, main: &str, others: &[&str]) {
        let element = self.element;
        for name in others.iter().filter(|_| element.get(main).is_none()) {
            element
                .get(name)
                .inspect(|it| self.error(it, format!("{name} goes with {main}"), None));
        }
    }

    /// A parameter, or else a name that `is_known`.
    fn who(
        &mut self,
        attribute: &str,
        is_known: fn(&dramaturg_script::Program, &str) -> bool,
    ) -> Option<Who> {
        let written = self.element.get(attribute)?;
        let (name, parameters) = (written.trim().trim_start_matches('?'), &self.action.parameters);
        let program = self.context.program();
        if let Some(at) = parameters.iter().position(|own| own == name) {
            return Some(Who::Parameter(at));
        }
        if !is_known(program, name) {
            let hint = did_you_mean(
                name,
                parameters.iter().map(String::as_str).chain(program.addresses()),
            );
            let message =
                format!("{name} is neither an agent nor a parameter of {}", self.action.name);
            self.error(written, message, hint);
        }
        Some(Who::Fixed(name.into()))
    }

    fn agent(&mut self, attribute: &str) -> Option<Who> {
        self.who(attribute, |program, name| program.could_have_agent(name))
    }

    fn filming(&mut self, written: &Written) -> Option<Filming> {
        let Some(idiom) = Idiom::named(written.trim()) else {
            let hint = format!("they are {}", Idiom::ALL.map(Idiom::name).join(", "));
            self.error(written, format!("no idiom named {}", written.trim()), Some(hint));
            return None;
        };
        let (subject, other) = (self.agent("subject"), self.agent("other"));
        if subject.is_none() || idiom.needs_two() && other.is_none() {
            let needs = if idiom.needs_two() { "a subject and an other" } else { "a subject" };
            self.error(written, format!("this shot needs {needs}"), None);
        }
        let interest =
            self.element.get("interest").and_then(|it| it.number(self.context.diagnostics()));
        let place = self.who("place", |_, _| true);
        Some(Filming { idiom, subject: subject?, other, place, interest: interest.unwrap_or(1.0) })
    }

    fn narration(&mut self, written: &Written, lines: &Lines) -> Option<Narration> {
        let line = written.trim();
        if lines.wordings(line).is_empty() {
            let keys = self.context.program().labels.get(crate::table::LINE);
            let hint = keys.and_then(|keys| did_you_mean(line, keys.iter()));
            let error = Diagnostic::error(written.span(), format!("no line named {line}"));
            self.context.diagnostics().push(error.absence(hint));
        }
        for blank in lines.wordings(line).iter().flat_map(|wording| wording.blanks()) {
            let head = blank.split('.').next().unwrap_or_default();
            let is_given = self.action.parameters.iter().any(|own| own == head)
                || crate::dialect::is_always_given(blank, self.context.program());
            if !is_given {
                let message = format!(
                    "{line} has {{{blank}}}, and {} has no such parameter",
                    self.action.name
                );
                self.error(written, message, None);
            }
        }
        let speaker =
            self.agent("speaker").unwrap_or(Who::Fixed(dramaturg_script::names::SYSTEM.into()));
        let to = self.who("to", |program, name| program.could_address(name));
        Some(Narration { line: line.into(), speaker, to })
    }
}
