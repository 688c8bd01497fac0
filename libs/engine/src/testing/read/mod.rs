//! Reads files of tests. It is a dialect, so that their expressions are compiled against the show.

mod monkey;
mod recording;
mod table;

use std::collections::BTreeMap;

use dramaturg_script::names::{Form, SYSTEM, normalized};
use dramaturg_script::vocabulary::Table;
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Dialect, Type, Value};
use dramaturg_source::{Diagnostic, Diagnostics, Span, decode_table, did_you_mean};
use dramaturg_world::{Control, Input, Outcome};
use wildmatch::WildMatch;

pub use self::table::ELEMENTS;
use super::happening::{Pattern, SORTS};
use super::invariant::{Duty, Invariant};
use super::{Action, Answer, Check, LONGEST_TEST, Monkey, Start, Step, Test};
use crate::{Calendar, lines};

/// How long an expectation waits unless it says.
const DEFAULT_WITHIN: f64 = 1.0;

pub(super) struct Reader<'a> {
    pub paths: &'a [String],
    pub tests: Vec<Test>,
    pub monkeys: Vec<Monkey>,
    pub invariants: Vec<Invariant>,
}

impl<'a> Reader<'a> {
    pub fn new(paths: &'a [String]) -> Self {
        Reader { paths, tests: Vec::new(), monkeys: Vec::new(), invariants: Vec::new() }
    }
}

impl Dialect for Reader<'_> {
    fn table(&self) -> &'static Table {
        &Table::EMPTY
    }

    fn compile(&mut self, context: &mut Context) {
        context.mark_cases();
    }

    /// Tests come after the behaviours, because only those say which agents can be spawned.
    fn finish(&mut self, context: &mut Context) {
        let zone = context.program().timezone.as_ref().map(|(zone, _)| zone.as_str());
        let Ok(calendar) = Calendar::new(zone) else { return };
        let files = self.paths.iter().map(|path| (path, context.xml(path, ELEMENTS)));
        let files: Vec<(&String, Element)> = files.collect();
        let all = files.iter().flat_map(|(path, root)| {
            let listed = root.children_named("tests").flat_map(|tests| &tests.children);
            listed.chain(&root.children).map(move |element| (*path, element))
        });
        let (functions, others): (Vec<_>, Vec<_>) = all.partition(|it| it.1.name == "function");
        functions.into_iter().for_each(|(_, function)| context.function(function));
        let has_invariants = others.iter().any(|(_, element)| element.name == "invariant");
        let (errors, checkpoints) = Default::default();
        let mut reading = Reading { context, calendar: &calendar, errors, checks: 0, checkpoints };
        for (path, element) in others {
            reading.checks = usize::from(has_invariants);
            match &*element.name {
                "test" => self.tests.push(reading.test(element, path)),
                "recording" => self.tests.extend(reading.recording(element, path)),
                "monkey" => self.monkeys.push(reading.monkey(element, path)),
                "invariant" => self.invariants.extend(reading.invariant(element)),
                _ => {}
            }
        }
    }
}

struct Reading<'r, 'c, 'a, 'f> {
    context: &'r mut Context<'c, 'a, 'f>,
    calendar: &'r Calendar,
    errors: Vec<Pattern>,
    checks: usize,
    checkpoints: BTreeMap<String, Span>,
}

fn name_of(element: &Element) -> String {
    element.get("name").map_or("", |name| name.trim()).to_owned()
}

impl Reading<'_, '_, '_, '_> {
    fn error<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.context.diagnostics().error(span, message);
        None
    }

    fn start_ms(&mut self, element: &Element) -> i64 {
        let start = element.get("start").and_then(|start| match self.calendar.instant(start) {
            Ok(instant) => Some(instant),
            Err(error) => self.error(start.span(), error.to_string()),
        });
        start.unwrap_or_else(|| self.calendar.default_start())
    }

    fn test(&mut self, element: &Element, path: &str) -> Test {
        let seed = element.get("seed").and_then(|seed| self.whole(seed)).unwrap_or(0);
        let start = Start::Rehearsed { seed, start_ms: self.start_ms(element) };
        let steps = self.steps(element);
        if self.checks == 0 {
            let warning = Diagnostic::warning(element.span, "this test has no <expect> or <never>");
            self.context.diagnostics().push(warning.hint("it can fail only by an exception"));
        }
        let (name, errors) = (name_of(element), std::mem::take(&mut self.errors));
        Test { name, file: path.to_owned(), span: element.span, start, steps, errors }
    }

    fn invariant(&mut self, element: &Element) -> Option<Invariant> {
        let (when, duty) = match &element.children[..] {
            [duty] if duty.name != "when" => (None, duty),
            [when, duty] if when.name == "when" && duty.name != "when" => (Some(when), duty),
            _ => {
                let message = "an invariant has one <expect> or <never>, after one <when> at most";
                return self.error(element.span, message);
            }
        };
        if let Some(step) = duty.children.first() {
            return self.error(step.span, "an invariant has no steps");
        } else if let Some(time) = duty.get("for").filter(|_| when.is_none()) {
            return self.error(time.span(), "for is counted from a <when>, and there is none");
        }
        let seconds = self.seconds(duty, "within").or(self.seconds(duty, "for")).unwrap_or(0.0);
        if duty.name == "expect" && when.is_none() && duty.get("that").is_none() && seconds == 0.0 {
            return self
                .error(duty.span, "say how often this must happen, with within=\"SECONDS\"");
        }
        let (when, check) = (when.map(|when| self.check(when)), self.check(duty)?);
        Some(Invariant {
            name: name_of(element),
            span: element.span,
            when: when.map_or(Some(None), |when| when.map(Some))?,
            duty: if duty.name == "never" { Duty::Never } else { Duty::Expect },
            check,
            seconds,
        })
    }

    fn checkpoint(&mut self, element: &Element) -> Option<Action> {
        let name = name_of(element);
        self.checks += 1;
        if name.bytes().all(|b| b.is_ascii_digit()) {
            return self
                .error(element.span, "a checkpoint needs a name that is not a tick's number");
        } else if let Some(earlier) = self.checkpoints.insert(name.clone(), element.span) {
            let error = Diagnostic::error(
                element.span,
                format!("there is already a checkpoint named {name}"),
            );
            self.context.diagnostics().push(error.related(earlier, "first declared here"));
        }
        Some(Action::Checkpoint(name))
    }

    fn play(&mut self, file: &Written) -> Option<Action> {
        let (path, bytes) =
            self.context.files(file, |files, path| (path.to_owned(), files.read(path)));
        let text = match bytes.map_err(|why| why.to_string()).and_then(|it| decode_table(&it)) {
            Ok((text, false)) => text,
            Ok((_, true)) => return self.error(file.span(), format!("{path} is not UTF-8")),
            Err(why) => return self.error(file.span(), format!("cannot read {path}: {why}")),
        };
        let source = self.context.source(&path, text.clone());
        let mut diagnostics: Diagnostics = std::mem::take(self.context.diagnostics());
        let program = self.context.program();
        let prompts = lines::read_lines(program, (source, &text), &mut diagnostics);
        let is_long = prompts.last().is_some_and(|it| it.0.0 as f64 / program.rate > LONGEST_TEST);
        *self.context.diagnostics() = diagnostics;
        match is_long {
            true => self
                .error(file.span(), format!("{path} is over the limit of {LONGEST_TEST} seconds")),
            false => Some(Action::Play(prompts)),
        }
    }

    fn whole(&mut self, written: &Written) -> Option<u64> {
        written
            .trim()
            .parse()
            .ok()
            .or_else(|| self.error(written.span(), "expected a whole number"))
    }

    fn seconds(&mut self, element: &Element, attribute: &str) -> Option<f64> {
        let written = element.get(attribute)?;
        let seconds = written.number(self.context.diagnostics())?;
        match (0.0..=LONGEST_TEST).contains(&seconds) {
            true => Some(seconds),
            false => self
                .error(written.span(), format!("a time must be from 0 to {LONGEST_TEST} seconds")),
        }
    }

    fn steps(&mut self, parent: &Element) -> Vec<Step> {
        parent
            .children
            .iter()
            .filter_map(|element| Some(Step { span: element.span, action: self.action(element)? }))
            .collect()
    }

    fn action(&mut self, element: &Element) -> Option<Action> {
        Some(match &*element.name {
            "together" => Action::Give(
                element.children.iter().filter_map(|input| self.input(input)).collect(),
            ),
            "wait" => match (element.get("time"), element.get("until")) {
                (Some(_), None) => Action::Wait(self.seconds(element, "time")?),
                (None, Some(until)) => {
                    let dated = if until.contains('-') {
                        until.to_string()
                    } else {
                        format!("2027-01-01T{}", until.trim())
                    };
                    if self.calendar.instant(&dated).is_err() {
                        return self.error(
                            until.span(),
                            "expected a time such as 10:00, or 2027-03-28T10:00",
                        );
                    }
                    Action::WaitUntil(until.trim().to_owned())
                }
                _ => return self.error(element.span, "<wait> needs either time or until"),
            },
            "expect" => {
                let after = self.seconds(element, "after").unwrap_or(0.0);
                let within = self.seconds(element, "within").unwrap_or(after + DEFAULT_WITHIN);
                if within < after {
                    return self.error(
                        element.span,
                        "within is counted from now, so it cannot be less than after",
                    );
                }
                Action::Expect { check: self.check(element)?, after, within }
            }
            "never" => {
                let mut during = self.steps(element);
                let wait = self.seconds(element, "for").map(Action::Wait);
                during.extend(wait.map(|action| Step { span: element.span, action }));
                Action::Never { check: self.check(element)?, during }
            }
            "repeat" => Action::Repeat(self.whole(element.get("times")?)?, self.steps(element)),
            "checkpoint" => self.checkpoint(element)?,
            "play" => self.play(element.get("file")?)?,
            "answer" => Action::Answer(self.answer(element)?),
            _ => Action::Give(vec![self.input(element)?]),
        })
    }

    fn input(&mut self, element: &Element) -> Option<Input> {
        let input = self.unchecked_input(element)?;
        self.checked(input, element.span)
    }

    fn checked(&mut self, input: Input, span: Span) -> Option<Input> {
        match crate::show::check_input(self.context.program(), &input) {
            Ok(()) => Some(input),
            Err(reason) => self.error(span, reason),
        }
    }

    fn unchecked_input(&mut self, element: &Element) -> Option<Input> {
        let text = |name| element.get(name).map(|value| value.trim().to_owned());
        Some(match &*element.name {
            "send" => {
                let signal = self.known_signal(element.get("signal")?)?;
                Input::Signal {
                    to: text("to"),
                    signal,
                    args: self.args(element).unwrap_or_default(),
                }
            }
            "set" => Input::Set {
                agent: text("agent")?,
                variable: text("variable")?,
                value: Value::from_attribute(element.get("value").map_or("", |value| value)),
            },
            "client" => Input::Presence {
                name: text("name")?,
                online: element.flag("online", self.context.diagnostics()),
            },
            "stop" => Input::Control(Control::Stop),
            _ => Input::Control(Control::Restart),
        })
    }

    fn known_signal(&mut self, written: &Written) -> Option<String> {
        let name = written.name(Form::Label, self.context.diagnostics())?;
        let signals = &self.context.program().signals;
        if signals.get(&name).is_none() {
            let warning =
                Diagnostic::warning(written.span(), format!("no action takes the signal {name}"));
            let from_engine = self.context.vocabulary().signals.iter().map(|it| it.name);
            let known = signals.iter().chain(from_engine.map(|name| -> &str { name }));
            let warning = warning.maybe_hint(did_you_mean(&name, known));
            self.context.diagnostics().push(warning);
        }
        Some(name)
    }

    fn args(&mut self, element: &Element) -> Option<Vec<Value>> {
        element.get("args").map(|args| self.context.constants(args))
    }

    fn check(&mut self, element: &Element) -> Option<Check> {
        self.checks += 1;
        let Some(that) = element.get("that") else {
            return self.pattern(element).map(Check::Happens);
        };
        if let Some(extra) = element
            .attributes
            .iter()
            .find(|given| !["that", "after", "within", "for"].contains(&&*given.name))
        {
            return self.error(extra.span, format!("{} does not go with that", extra.name));
        }
        let system = self.context.program().template_named(SYSTEM)?;
        let (code, readings) = (
            self.context.expression(system, that, Type::Bool),
            self.context.readings(system, that),
        );
        Some(Check::Holds { text: that.trim().to_owned(), code, readings })
    }

    fn pattern(&mut self, element: &Element) -> Option<Pattern> {
        let given: Vec<_> =
            SORTS.into_iter().filter_map(|sort| Some((sort, element.get(sort)?))).collect();
        let [(sort, written)] = given[..] else {
            let choices = if element.name == "answer" {
                "command and request"
            } else {
                "command, signal, log, error, record, request and that"
            };
            return self
                .error(element.span, format!("<{}> needs exactly one of {choices}", element.name));
        };
        // A misspelt name would make a <never> that cannot fail.
        if sort == "signal"
            && !written.contains('*')
            && !self.context.is_ever_sent(&normalized(written.trim()))
        {
            self.known_signal(written);
        }
        let from = element.get("from");
        if let Some(from) = from.filter(|from| {
            !from.contains('*') && !self.context.program().could_have_agent(from.trim())
        }) {
            let hint = did_you_mean(from.trim(), self.context.program().template_names.iter());
            self.context.diagnostics().push(
                Diagnostic::error(from.span(), format!("no agent named {}", from.trim()))
                    .maybe_hint(hint),
            );
        }
        let text = |name| element.get(name).map(|value| value.trim().to_owned());
        let pattern = Pattern {
            sort,
            text: WildMatch::new(&written.split_ascii_whitespace().collect::<Vec<_>>().join(" ")),
            from: from.map(|from| WildMatch::new(from.trim())),
            kind: text("kind"),
            to: text("to"),
            args: self.args(element),
        };
        self.errors.extend((sort == "error").then(|| pattern.clone()));
        Some(pattern)
    }

    fn answer(&mut self, element: &Element) -> Option<Answer> {
        let value = element.get("value");
        let outcome = match element.get("outcome").map(|outcome| (outcome.trim(), outcome.span())) {
            None | Some(("ok", _)) => Outcome::Ok(value.map(|value| Value::from_attribute(value))),
            Some(("failed", _)) => Outcome::Failed(value.map_or("", |reason| reason).to_owned()),
            Some(("timeout", _)) => Outcome::Timeout,
            Some((_, span)) => return self.error(span, "expected ok, failed or timeout"),
        };
        Some(Answer {
            to: self.pattern(element)?,
            seconds: self.seconds(element, "after").unwrap_or(0.0),
            outcome,
        })
    }
}
