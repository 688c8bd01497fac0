//! Checks of names against the whole show: agents, clients, signals, states and keys.

use dramaturg_source::{Diagnostic, Span, did_you_mean};
use foldhash::HashSet;

use super::Compiler;
use super::body::{Body, Operand, Role};
use crate::names::normalized;
use crate::part::Claim;
use crate::program::{ClassId, NamePattern, Program, SignalId};
use crate::value::Text;

/// What has been seen so far, to be judged when all of the show has been.
#[derive(Default)]
pub(super) struct Facts {
    /// Unknown names, each with the error to give unless an agent could be spawned with it.
    unknown: Vec<(String, Diagnostic)>,
    signals: Vec<Sent>,
    /// Where the states that something enters are declared.
    entered: HashSet<Span>,
    keys_set: HashSet<Option<Text>>,
    keys_used: Vec<(String, Span)>,
    /// Places that have been reported for one agent, and need not be for those that are like it.
    reported: HashSet<Span>,
}

struct Sent {
    signal: String,
    span: Span,
    to: Recipient,
    /// How many arguments a script gave it.
    args: Option<usize>,
}

pub(super) enum Recipient {
    Class(ClassId),
    Named(Text),
    Anyone,
}

/// Which classes a signal may reach. It is worked out once, since each signal needs it.
struct Audiences {
    by_group: Vec<Vec<ClassId>>,
    of_templates: HashSet<ClassId>,
}

impl Audiences {
    fn of(program: &Program) -> Self {
        let mut by_group = vec![Vec::new(); program.groups.count()];
        for template in &program.templates {
            template.groups.iter().for_each(|group| by_group[group.index()].push(template.class));
        }
        by_group.iter_mut().for_each(Vec::dedup);
        let unmade = program.templates.iter().filter(|template| template.count == Some(0));
        Audiences { by_group, of_templates: unmade.map(|template| template.class).collect() }
    }
}

/// A name that is all filled in could be anything, and must not excuse every typo.
fn excuses(spawned: &[NamePattern], name: &str) -> bool {
    spawned.iter().any(|form| !form.is_open() && form.matches(name))
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Body<'_, '_> {
    /// Reports what names an agent, but only for the first of those that share the place.
    pub fn report_once(&mut self, diagnostic: Diagnostic) -> Operand {
        let is_new = self.trial.is_some() || self.cx.facts.reported.insert(diagnostic.span);
        if is_new { self.report(diagnostic) } else { Operand::BROKEN }
    }

    /// Whether a `spawn` that is compiled already excuses a name, which saves seeking a suggestion.
    pub fn is_spawned(&self, name: &str) -> bool {
        excuses(&self.cx.program.spawn_names, &normalized(name))
    }

    pub fn unless_spawned(&mut self, name: &str, error: Diagnostic) {
        let is_explained = error.is_absence && self.cx.sheets[self.class.index()].is_partial;
        if self.trial.is_none() && !is_explained {
            self.cx.facts.unknown.push((normalized(name).into_owned(), error));
        }
    }

    /// Checks the name of an agent, a group or `*`.
    pub fn check_address(&mut self, name: &str, span: Span) {
        if name != "*" && self.cx.program.groups.get(name).is_none() {
            self.check_name(name, span, "agent or group");
        }
    }

    pub fn check_agent(&mut self, name: &str, span: Span) {
        self.check_name(name, span, "agent");
    }

    fn check_name(&mut self, name: &str, span: Span, what: &str) {
        if self.cx.program.agent_names.get(name).is_some() || self.is_spawned(name) {
            return;
        }
        let is_value =
            self.local(name).is_some() || self.cx.program.variable(self.class, name).is_some();
        let hint = match is_value || name == "SENDER" {
            true => Some(format!("for the agent that {name} names, write {{@{name}}}")),
            false if name.contains([' ', ',']) => {
                Some("to reach several agents, put them in a group".into())
            }
            false => did_you_mean(name, self.cx.program.addresses()),
        };
        let name = if name.is_empty() { "''" } else { name };
        self.unless_spawned(
            name,
            Diagnostic::error(span, format!("no {what} named {name}")).absence(hint),
        );
    }

    /// A text that `param` is compared with, in case that is the name which the action's signal gives.
    pub fn check_compared(&mut self, param: &str, name: &str, span: Span) {
        let is_first = self.locals.iter().rposition(|(local, _)| local.name == param) == Some(0);
        let Some(kind) = self.first_param_names.filter(|_| is_first) else { return };
        // With none declared, the signal is the author's own: a keypad has an ENTER too.
        let Some(names) = self.cx.program.labels.get(kind) else { return };
        if names.get(name).is_none() {
            let warning = Diagnostic::warning(span, format!("no {kind} named {name}"));
            self.report(warning.absence(did_you_mean(name, names.iter())));
        }
    }

    pub fn check_client(&mut self, name: &str, kind: &str, span: Span) {
        let name = normalized(name);
        let clients = &self.cx.program.clients;
        let named: Vec<_> = clients
            .iter()
            .filter(|c| c.name == name || c.groups.iter().any(|g| *g == name))
            .collect();
        if name == "*"
            || named.iter().any(|c| c.kinds.is_empty() || c.kinds.iter().any(|k| k == kind))
        {
            return;
        }
        let warning = if named.is_empty() {
            let names =
                clients.iter().flat_map(|c| c.groups.iter().chain([&c.name])).map(String::as_str);
            let message = format!("no client or group of clients named {name} is declared");
            let warning = Diagnostic::warning(span, message).absence(did_you_mean(&name, names));
            let hint = format!("add <client name=\"{name}\" kind=\"{kind}\"/>");
            if warning.is_absence { warning.hint(hint) } else { warning }
        } else {
            Diagnostic::warning(span, format!("{name} is not declared to take {kind} commands"))
        };
        self.report(warning);
    }

    pub fn note_signal(&mut self, signal: &str, span: Span, to: Recipient, args: Option<usize>) {
        let to = if self.role == Role::Uncalled { Recipient::Anyone } else { to };
        self.cx.facts.signals.push(Sent { signal: signal.to_owned(), span, to, args });
    }

    /// A `<become>`; with no name, one that could be of any state.
    pub fn note_entered(&mut self, name: Option<&str>) {
        let states = &self.cx.sheets[self.class.index()].states;
        let entered =
            states.iter().filter(|(state, _)| name.is_none_or(|name| *state == normalized(name)));
        self.cx.facts.entered.extend(entered.map(|(_, span)| *span));
    }

    /// With no name, it could be any key.
    pub fn note_key_set(&mut self, key: Option<Text>) {
        self.cx.facts.keys_set.insert(key);
    }

    pub fn note_key_used(&mut self, key: &str, span: Span) {
        self.cx.facts.keys_used.push((key.to_owned(), span));
    }
}

impl Compiler<'_> {
    pub fn note_heard(&mut self, signal: &str) {
        let signal = normalized(signal);
        self.program.signals.intern(&signal);
        self.program.heard.intern(&signal);
    }

    pub fn is_sent(&self, signal: &str) -> bool {
        self.facts.signals.iter().any(|sent| sent.signal == signal)
    }

    pub fn note_sent(&mut self, to: &str, signal: &str, span: Span, args: Option<usize>) {
        let to = Recipient::Named(to.into());
        self.facts.signals.push(Sent { signal: signal.to_owned(), span, to, args });
    }

    /// The names that parts were given are checked as a script's would be.
    pub fn note_claims(&mut self, claims: Vec<Claim>) {
        for claim in claims {
            match claim {
                Claim::Agent(name, _) if self.program.could_address(&name) => {}
                Claim::Agent(name, span) => {
                    let hint = did_you_mean(&name, self.program.addresses());
                    let error = Diagnostic::error(span, format!("no agent or group named {name}"));
                    self.facts.unknown.push((name, error.absence(hint)));
                }
                Claim::Offer(signal) => _ = self.program.signals.intern(&signal),
                Claim::Signal(signal, span) => self.facts.signals.push(Sent {
                    signal,
                    span,
                    to: Recipient::Anyone,
                    args: None,
                }),
            }
        }
    }

    pub(super) fn lint(&mut self) {
        let facts = std::mem::take(&mut self.facts);
        let spawned = &self.program.spawn_names;
        for (name, error) in facts.unknown {
            if excuses(spawned, &name) {
                continue;
            }
            let whole_names = spawned.iter().filter_map(|form| match form {
                NamePattern::Exactly(name) => Some(name.as_str()),
                _ => None,
            });
            self.diagnostics.push(match did_you_mean(&name, whole_names) {
                Some(hint) if error.is_absence => {
                    Diagnostic::error(error.span, error.message).hint(hint)
                }
                _ => error,
            });
        }
        let (mut reported, audiences) = (HashSet::default(), Audiences::of(&self.program));
        let heard = &self.program.heard;
        for sent in facts.signals.iter().filter(|sent| heard.get(&sent.signal).is_none()) {
            if let Some(warning) =
                self.judge(sent, &audiences).filter(|_| reported.insert(sent.span))
            {
                self.diagnostics.push(warning);
            }
        }
        for (name, span) in self.sheets.iter().flat_map(|sheet| sheet.states.iter().skip(1)) {
            if !facts.entered.contains(span) {
                let warning =
                    Diagnostic::warning(*span, format!("nothing enters the state {name}"))
                        .absence(None);
                self.diagnostics
                    .push(warning.hint(format!("add <become state=\"{name}\"/> to a case")));
            }
        }
        for (key, span) in facts.keys_used.into_iter().filter(|_| !facts.keys_set.contains(&None)) {
            if !facts.keys_set.contains(&Some(key.as_str().into())) {
                let hint = did_you_mean(&key, facts.keys_set.iter().flatten().map(Text::as_str));
                let warning =
                    Diagnostic::warning(span, format!("no wait or communique has the key {key}"));
                self.diagnostics.push(warning.absence(hint));
            }
        }
    }

    /// A warning if nobody takes a signal, or nobody with so many arguments.
    fn judge(&self, sent: &Sent, audiences: &Audiences) -> Option<Diagnostic> {
        let program = &self.program;
        let name = &sent.signal;
        // A part tells of all that happens, and a show takes only what it needs.
        let is_wanted = program.sources.used_at(sent.span).is_none();
        let Some(signal) = program.signals.get(name).map(SignalId) else {
            let warning =
                Diagnostic::warning(sent.span, format!("no action takes the signal {name}"));
            return is_wanted.then(|| warning.absence(did_you_mean(name, program.signals.iter())));
        };
        let (whom, classes): (&str, Vec<ClassId>) = match &sent.to {
            Recipient::Anyone => return None,
            // Agents that are like a template may take what it sends to itself.
            Recipient::Class(class) if audiences.of_templates.contains(class) => return None,
            Recipient::Class(class) => (&self.sheets[class.index()].name, vec![*class]),
            Recipient::Named(to) => match program.groups.get(to) {
                Some(group) => (to, audiences.by_group[group as usize].clone()),
                None => (to, vec![program.class_of(to)?]),
            },
        };
        let mut actions =
            classes.iter().flat_map(|&class| program.class(class).actions_for(signal)).peekable();
        if actions.peek().is_none() {
            let message = format!("no action of {whom} takes the signal {name}");
            return is_wanted.then(|| Diagnostic::warning(sent.span, message).absence(None));
        }
        let args = sent.args?;
        let params = actions
            .map(|action| usize::from(action.params))
            .find(|&params| params != 0 && params != args)?;
        let message =
            format!("{whom} takes {name} with {}, not {args}", counted(params, "argument"));
        Some(Diagnostic::warning(sent.span, message))
    }
}
