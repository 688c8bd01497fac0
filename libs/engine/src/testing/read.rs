//! Reads files of tests. It is a dialect, so that their expressions are compiled against the show.

use dramaturg_script::names::{Form, SYSTEM};
use dramaturg_script::vocabulary::{ElementSpec, Table};
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Dialect, Type, Value};
use dramaturg_source::{Diagnostic, Span, did_you_mean};
use dramaturg_world::{Control, Input, Outcome};
use wildmatch::WildMatch;

use super::happening::{Pattern, SORTS};
use super::{Action, Answer, Check, LONGEST_TEST, Step, Test};
use crate::Calendar;

const STEP: &[&str] = &["test", "repeat", "never"];
const INPUT: &[&str] = &["test", "repeat", "never", "together"];

#[rustfmt::skip]
const ELEMENTS: &[ElementSpec] = &[
    ElementSpec::new("tests", &[""], "", "A file of tests."),
    ElementSpec::new("function", &["", "tests"], "name params?", "ASL that conditions can call.").with_text(),
    ElementSpec::new("test", &["", "tests"], "name start? seed?", "One run of the show, from its start."),
    ElementSpec::new("send", INPUT, "to? signal args?", "Runs a tick with a signal."),
    ElementSpec::new("set", INPUT, "agent variable value", "Runs a tick with a variable set."),
    ElementSpec::new("client", INPUT, "name online", "Runs a tick in which a client comes or goes."),
    ElementSpec::new("stop", INPUT, "", "Runs a tick that stops the show."),
    ElementSpec::new("restart", INPUT, "", "Runs a tick that restarts the show."),
    ElementSpec::new("together", STEP, "", "Runs one tick with several inputs."),
    ElementSpec::new("wait", STEP, "time? until?", "Lets time pass."),
    ElementSpec::new("expect", STEP, "command? signal? log? error? record? request? that? kind? from? to? args? after? within?", "Runs until something happens."),
    ElementSpec::new("never", STEP, "command? signal? log? record? request? that? kind? from? to? args? for?", "Fails if something happens."),
    ElementSpec::new("repeat", STEP, "times", "Does its steps again and again."),
    ElementSpec::new("answer", STEP, "command? request? kind? from? to? args? after? outcome? value?", "Says how commands end, or what a service answers."),
];

/// How long an expectation waits unless it says.
const DEFAULT_WITHIN: f64 = 1.0;

pub(super) struct Reader<'a> {
    pub paths: &'a [String],
    pub tests: Vec<Test>,
}

impl Dialect for Reader<'_> {
    fn table(&self) -> &'static Table {
        &Table::EMPTY
    }

    fn compile(&mut self, _: &mut Context) {}

    /// Tests come after the behaviours, because only those say which agents can be spawned.
    fn finish(&mut self, context: &mut Context) {
        let zone = context.program().timezone.as_ref().map(|(zone, _)| zone.as_str());
        let Ok(calendar) = Calendar::new(zone) else { return };
        for path in self.paths {
            let root = context.xml(path, ELEMENTS);
            let listed = root.children_named("tests").flat_map(|tests| &tests.children);
            let (functions, tests): (Vec<_>, Vec<_>) =
                listed.chain(&root.children).partition(|element| element.name == "function");
            functions.into_iter().for_each(|function| context.function(function));
            for element in tests.into_iter().filter(|element| element.name == "test") {
                let mut reading =
                    Reading { context, calendar: &calendar, errors: Vec::new(), checks: 0 };
                self.tests.push(reading.test(element, path));
            }
        }
    }
}

struct Reading<'r, 'c, 'a, 'f> {
    context: &'r mut Context<'c, 'a, 'f>,
    calendar: &'r Calendar,
    errors: Vec<Pattern>,
    checks: usize,
}

impl Reading<'_, '_, '_, '_> {
    fn error<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.context.diagnostics().error(span, message);
        None
    }

    fn test(&mut self, element: &Element, path: &str) -> Test {
        let start = element.get("start").and_then(|start| match self.calendar.instant(start) {
            Ok(instant) => Some(instant),
            Err(error) => self.error(start.span(), error.to_string()),
        });
        let steps = self.steps(element);
        if self.checks == 0 {
            let warning = Diagnostic::warning(element.span, "this test has no <expect> or <never>");
            self.context.diagnostics().push(warning.hint("it can fail only by an exception"));
        }
        Test {
            name: element.get("name").map_or("", |name| name.trim()).to_owned(),
            file: path.to_owned(),
            span: element.span,
            seed: element.get("seed").and_then(|seed| self.whole(seed)).unwrap_or(0),
            start_ms: start.unwrap_or_else(|| self.calendar.default_start()),
            steps,
            errors: std::mem::take(&mut self.errors),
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
            "answer" => Action::Answer(self.answer(element)?),
            _ => Action::Give(vec![self.input(element)?]),
        })
    }

    fn input(&mut self, element: &Element) -> Option<Input> {
        let text = |name| element.get(name).map(|value| value.trim().to_owned());
        let input = match &*element.name {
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
                value: Value::from_attribute(element.get("value")?),
            },
            "client" => Input::Presence {
                name: text("name")?,
                online: element.flag("online", self.context.diagnostics()),
            },
            "stop" => Input::Control(Control::Stop),
            _ => Input::Control(Control::Restart),
        };
        match crate::show::check_input(self.context.program(), &input) {
            Ok(()) => Some(input),
            Err(reason) => self.error(element.span, reason),
        }
    }

    fn known_signal(&mut self, written: &Written) -> Option<String> {
        let name = written.name(Form::Label, self.context.diagnostics())?;
        let signals = &self.context.program().signals;
        if signals.get(&name).is_none() {
            let warning =
                Diagnostic::warning(written.span(), format!("no action takes the signal {name}"));
            let warning = warning.maybe_hint(did_you_mean(&name, signals.iter()));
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
                "command, signal, log, record, request and that"
            };
            return self
                .error(element.span, format!("<{}> needs exactly one of {choices}", element.name));
        };
        // A misspelt name would make a <never> that cannot fail.
        if sort == "signal" && !written.contains('*') {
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
