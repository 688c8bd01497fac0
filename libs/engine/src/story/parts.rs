//! Reads `<step>`, `<act>` and `<failure>`: who does each action, and by which signal.

use std::collections::BTreeSet;

use dramaturg_mediation::{Failure, Fallback, Performance, Role, Story, Visit};
use dramaturg_planning::model::{Action, ActionId, Condition, PredicateId};
use dramaturg_script::names::Form;
use dramaturg_script::program::SignalId;
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Text};
use dramaturg_source::{Diagnostic, Span, did_you_mean};
use dramaturg_world::ticks_in;

use super::dialect::{Reader, bare, same};
use super::senses::Binding;

/// In seconds: for a step that does not say, and for a visitor who is waited for.
const TIMEOUT: f64 = 60.0;
const WAIT: f64 = 60.0;

/// The agent of an action.
#[derive(Clone, PartialEq)]
pub(super) enum Who {
    Parameter(usize),
    Agent(String),
}

/// The signals of one action. Each has the action's arguments, less the one that is its agent.
#[derive(Clone, Default)]
pub(super) struct Signals {
    pub who: Option<Who>,
    pub start: Option<Text>,
    pub act: Option<Text>,
    pub hint: Option<Text>,
    pub fallback: Option<Text>,
    /// One for each failure mode.
    pub failures: Vec<(ActionId, Text)>,
}

pub(super) struct Parts {
    pub roles: Vec<Role>,
    pub signals: Vec<Signals>,
    /// For each action: where its agent is named, and the signals that it will be sent.
    demands: Vec<(Span, Vec<(String, Span)>)>,
}

/// An agent that the story will send a signal.
pub(super) struct Expected {
    agent: String,
    signal: String,
    arguments: usize,
    span: Span,
}

impl Expected {
    pub fn check(&self, context: &mut Context) {
        let (Expected { agent, signal, arguments, span }, program) = (self, context.program());
        let Some(class) = program.class_of(agent).map(|class| program.class(class)) else { return };
        let actions =
            program.signals.get(signal).map_or(&[][..], |it| class.actions_for(SignalId(it)));
        let message = match actions.iter().map(|action| usize::from(action.params)).max() {
            None => format!("{agent} has no action for {signal}"),
            Some(params) if params > *arguments => {
                format!(
                    "{agent}'s action for {signal} takes {params} arguments, and the story gives {arguments}"
                )
            }
            Some(_) => return,
        };
        context.diagnostics().error(*span, message);
    }
}

pub(super) fn read(story: &Element, bindings: &[Binding], reader: &mut Reader) -> Parts {
    let (model, count) = (reader.model, reader.model.actions.len());
    let (roles, signals) = (vec![Role::default(); count], vec![Signals::default(); count]);
    let mut parts = Parts { roles, signals, demands: vec![(story.span, Vec::new()); count] };
    for element in story.children.iter().filter(|child| ["step", "act"].contains(&&*child.name)) {
        let Some(number) = action(element, reader) else { continue };
        let role = &parts.roles[number];
        if if element.name == "step" { role.step.is_some() } else { role.visit.is_some() } {
            let message =
                format!("{} has a <{}> already", model.actions[number].name, element.name);
            reader.context.diagnostics().error(element.span, message);
        } else if element.name == "step" {
            parts.step(number, element, bindings, reader);
        } else {
            parts.act(number, element, reader);
        }
    }
    let failures: BTreeSet<_> =
        parts.signals.iter().flat_map(|it| &it.failures).map(|(it, _)| it.index()).collect();
    for (number, (role, action)) in parts.roles.iter().zip(&model.actions).enumerate() {
        if role.step.is_none() && role.visit.is_none() && !failures.contains(&number) {
            let error =
                Diagnostic::error(story.span, format!("nobody does the action {}", action.name));
            let hint =
                format!("add a <step>, an <act> or a <failure> with action=\"{}\"", action.name);
            reader.context.diagnostics().push(error.hint(hint));
        }
    }
    parts
}

fn action(element: &Element, reader: &mut Reader) -> Option<usize> {
    let (written, model) = (element.get("action")?, reader.model);
    reader.find("action", written.trim(), written, model.actions.iter().map(|action| &*action.name))
}

fn mentions(condition: &Condition, predicate: PredicateId) -> bool {
    match condition {
        Condition::Atom(atom) => atom.predicate == predicate,
        Condition::Equal(..) | Condition::OfType(..) => false,
        Condition::Not(inner) | Condition::Forall(_, inner) | Condition::Exists(_, inner) => {
            mentions(inner, predicate)
        }
        Condition::And(parts) | Condition::Or(parts) => {
            parts.iter().any(|part| mentions(part, predicate))
        }
        Condition::Imply(given, then) => mentions(given, predicate) || mentions(then, predicate),
    }
}

impl Parts {
    fn who(&mut self, number: usize, written: &Written, reader: &mut Reader) {
        let (action, name) = (&reader.model.actions[number], written.trim());
        let parameter =
            action.parameters.iter().position(|it| same(bare(it), name.trim_start_matches('?')));
        let is_agent = reader.context.program().agent_names.get(name).is_some();
        let who = match parameter {
            Some(at) if !is_agent || bare(&action.parameters[at]) == name => Who::Parameter(at),
            _ if is_agent => Who::Agent(name.into()),
            _ => {
                let names = action
                    .parameters
                    .iter()
                    .map(bare)
                    .chain(reader.context.program().agent_names.iter());
                let message =
                    format!("{name} is neither an agent nor a parameter of {}", action.name);
                let error = Diagnostic::error(written.span(), message)
                    .maybe_hint(did_you_mean(name, names));
                return reader.context.diagnostics().push(error);
            }
        };
        if self.signals[number].who.replace(who.clone()).is_some_and(|other| other != who) {
            reader.error(written, "an action's <step> and <act> must name the same agent".into());
        }
        self.demands[number].0 = written.span();
    }

    /// A signal that the action's agent must have an action for.
    fn sent(
        &mut self,
        number: usize,
        written: Option<&Written>,
        reader: &mut Reader,
    ) -> Option<Text> {
        let name = written?.name(Form::Label, reader.context.diagnostics())?;
        self.demands[number].1.push((name.clone(), written?.span()));
        Some(name.into())
    }

    fn step(
        &mut self,
        number: usize,
        element: &Element,
        bindings: &[Binding],
        reader: &mut Reader,
    ) {
        let (model, by) = (reader.model, element.get("by"));
        let action: &Action = &model.actions[number];
        by.inspect(|by| self.who(number, by, reader));
        self.signals[number].start = self.sent(number, element.get("signal"), reader);
        let [time, timeout] =
            ["time", "timeout"].map(|name| element.get(name).map(|it| reader.ticks(it)));
        if by.is_some() != element.get("signal").is_some()
            || timeout.is_some() && (time.is_some() || by.is_none())
        {
            let error = Diagnostic::error(element.span, "this step does not say how it is done");
            let hint = "give by and signal, with a time or a timeout; or neither, to change the world directly";
            reader.context.diagnostics().push(error.hint(hint));
        }
        let unwritable =
            |predicate| bindings.iter().any(|it| it.predicate == predicate && !it.is_written());
        if by.is_none()
            && let Some(effect) = action.effects.iter().find(|it| unwritable(it.atom.predicate))
        {
            let name = &model.predicates[effect.atom.predicate.index()].name;
            let error = Diagnostic::error(
                element.span,
                format!("with no agent, this step cannot change {name}"),
            );
            reader
                .context
                .diagnostics()
                .push(error.hint("only a fact that is a variable can be set directly"));
        }
        let mut persistent = Vec::new();
        for (written, name) in element
            .get("while")
            .into_iter()
            .flat_map(|it| it.split_whitespace().map(move |name| (it, name)))
        {
            let found = reader.find(
                "predicate",
                name,
                written,
                model.predicates.iter().map(|it| &*it.name),
            );
            let found = found.map(PredicateId::new);
            if found.is_some_and(|predicate| !mentions(&action.precondition, predicate)) {
                reader.error(
                    written,
                    format!("{name} is not in the precondition of {}", action.name),
                );
            }
            persistent.extend(found);
        }
        let is_timed = time.is_some() || by.is_none();
        let usual =
            if is_timed { 1 } else { ticks_in(TIMEOUT, reader.context.program().rate).max(1) };
        self.roles[number].step =
            Some(Performance { persistent, time: time.or(timeout).unwrap_or(usual), is_timed });
    }

    fn act(&mut self, number: usize, element: &Element, reader: &mut Reader) {
        element.get("to").inspect(|to| self.who(number, to, reader));
        let act =
            element.get("signal").and_then(|it| it.name(Form::Label, reader.context.diagnostics()));
        act.iter().for_each(|signal| reader.context.hears(signal));
        let [hint, fallback] =
            ["hint", "fallback"].map(|name| self.sent(number, element.get(name), reader));
        let [every, after] =
            ["every", "after"].map(|name| element.get(name).map(|it| reader.ticks(it)));
        if fallback.is_none() && (hint.is_some() || after.is_some())
            || hint.is_none() && every.is_some()
        {
            let message = "after and hint go with a fallback, and every goes with a hint";
            reader.context.diagnostics().error(element.span, message);
        }
        let after = after.unwrap_or(ticks_in(WAIT, reader.context.program().rate));
        let hint_every = hint.as_ref().map(|_| every.unwrap_or(after / 3).max(1));
        let is_real = element.flag("real", reader.context.diagnostics());
        let mut failures = Vec::new();
        for child in element.children_named("failure") {
            if is_real {
                reader
                    .context
                    .diagnostics()
                    .error(child.span, "an act in the real room cannot be made to fail");
            }
            let Some(failure) = failure(number, child, reader) else { continue };
            let signal = self.sent(number, child.get("signal"), reader).unwrap_or_default();
            self.signals[number].failures.push((failure.action, signal));
            failures.push(failure);
        }
        let waited_for = fallback.as_ref().map(|_| Fallback { hint_every, after });
        self.roles[number].visit = Some(Visit { is_real, failures, fallback: waited_for });
        let signals = &mut self.signals[number];
        (signals.act, signals.hint, signals.fallback) = (act.map(Into::into), hint, fallback);
    }

    /// The agent of each of a story's acts. Each must be there, and is to take the action's signals.
    pub fn agents(
        &self,
        story: &Story,
        reader: &mut Reader,
        expected: &mut Vec<Expected>,
    ) -> Vec<Option<String>> {
        let mut checked = BTreeSet::new();
        let agent = |act| {
            let (step, number) = (story.step(act), story.step(act).action.index());
            let (agent, arguments) = match self.signals[number].who.as_ref()? {
                Who::Parameter(at) => (
                    reader.names[step.arguments[*at].index()].to_string(),
                    step.arguments.len() - 1,
                ),
                Who::Agent(name) => (name.clone(), step.arguments.len()),
            };
            if checked.insert((number, agent.clone())) {
                let (span, signals) = &self.demands[number];
                if !reader.context.program().could_have_agent(&agent) {
                    let message = format!(
                        "the object {agent} has no agent of its name, and {} needs one",
                        story.say_act(act)
                    );
                    reader.context.diagnostics().error(*span, message);
                }
                let is_hint = |signal: &str| self.signals[number].hint.as_deref() == Some(signal);
                expected.extend(signals.iter().map(|(signal, span)| {
                    let arguments = arguments + usize::from(is_hint(signal));
                    Expected {
                        agent: agent.clone(),
                        signal: signal.clone(),
                        arguments,
                        span: *span,
                    }
                }));
            }
            Some(agent)
        };
        story.acts().map(agent).collect()
    }
}

/// A failure mode takes its arguments from the act's parameters of the same names.
fn failure(act: usize, element: &Element, reader: &mut Reader) -> Option<Failure> {
    let (number, actions) = (action(element, reader)?, &reader.model.actions);
    let mut arguments = Vec::new();
    for parameter in &actions[number].parameters {
        let found = actions[act].parameters.iter().position(|own| same(&own.name, &parameter.name));
        if found.is_none() {
            let message = format!(
                "{} has a parameter {}, and {} has none of that name",
                actions[number].name, parameter.name, actions[act].name
            );
            reader.context.diagnostics().error(element.span, message);
        }
        arguments.push(found?);
    }
    if number == act {
        reader.context.diagnostics().error(element.span, "an action is not a failure of itself");
    }
    Some(Failure { action: ActionId::new(number), arguments })
}
