//! The things that a test can look for in a tick's output.

use dramaturg_script::{Text, Value};
use dramaturg_world::{Event, Output, RequestId, Tick};
use wildmatch::WildMatch;

/// The sorts of thing, each named by the attribute that looks for it.
pub(super) const SORTS: [&str; 6] = ["command", "signal", "log", "error", "record", "request"];

/// So many characters of its arguments are shown.
const SHOWN: usize = 160;

#[derive(Clone)]
pub(super) struct Happening {
    pub tick: Tick,
    pub sort: &'static str,
    pub from: Text,
    /// A command's kind.
    pub kind: Option<Text>,
    pub to: Option<Text>,
    pub text: String,
    args: Vec<Value>,
    /// What is waiting for a reply, and the seconds after which a command times out.
    pub question: Option<(RequestId, f64)>,
}

#[derive(Clone)]
pub(super) struct Pattern {
    pub sort: &'static str,
    /// `*` stands for any text.
    pub text: WildMatch,
    pub from: Option<WildMatch>,
    pub kind: Option<String>,
    pub to: Option<String>,
    pub args: Option<Vec<Value>>,
}

/// A tick's signals and then what they led to.
pub(super) fn happenings(output: &Output) -> Vec<Happening> {
    let plain = |sort, from: &Text, text: &str| Happening {
        tick: output.tick,
        sort,
        from: from.clone(),
        kind: None,
        to: None,
        text: text.into(),
        args: vec![],
        question: None,
    };
    let signals = output.signals.iter().map(|signal| Happening {
        to: Some(signal.to.clone()),
        args: signal.args.clone(),
        ..plain("signal", &signal.sender, &signal.signal)
    });
    let events = output.events.iter().map(|event| match event {
        Event::Command(command) => Happening {
            kind: Some(command.kind.clone()),
            to: command.to.clone(),
            question: command.done.map(|request| (request, command.timeout)),
            ..plain("command", &command.agent, &command.text)
        },
        Event::Note { agent, kind, text } => plain(kind, agent, text),
        Event::Error { agent, text } => plain("error", agent, text),
        Event::Record { agent, table, values } => plain(
            "record",
            agent,
            [std::slice::from_ref(table), values].concat().join(" ").as_str(),
        ),
    });
    let requests = output.requests.iter().map(|request| Happening {
        args: request.args.clone(),
        question: Some((request.id, f64::INFINITY)),
        ..plain("request", &Text::default(), &request.service)
    });
    signals.chain(events).chain(requests).collect()
}

impl Happening {
    /// Whether it shows outside the engine, so that a recording must account for it.
    pub fn is_output(&self) -> bool {
        ["command", "log", "error", "record"].contains(&self.sort)
    }
}

impl Pattern {
    /// An exception that has been raised before ends with a count.
    pub fn or_repeated(self) -> Self {
        Pattern { text: WildMatch::new(&format!("{}*", self.text)), ..self }
    }

    pub fn matches(&self, happening: &Happening) -> bool {
        // A line of another kind than the log's, such as the mediator's, is asked for by its kind.
        let (sort, kind) = match (self.sort, self.kind.as_deref()) {
            ("log", Some(kind)) if !SORTS.contains(&kind) => (kind, None),
            both => both,
        };
        sort == happening.sort
            && self.text.matches(&happening.text)
            && self.from.as_ref().is_none_or(|from| from.matches(&happening.from))
            && kind.is_none_or(|kind| happening.kind.as_deref() == Some(kind))
            && self.to.as_ref().is_none_or(|to| happening.to.as_deref().unwrap_or("*") == to)
            && self.args.as_ref().is_none_or(|args| *args == happening.args)
    }
}

impl std::fmt::Display for Happening {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} {}",
            self.kind.as_deref().unwrap_or(self.sort),
            self.text.replace(char::is_control, " ")
        )?;
        if !self.args.is_empty() {
            let args = self.args.iter().cloned().collect::<Value>().to_string();
            let more = if args.chars().count() > SHOWN { "…" } else { "" };
            write!(f, " {args:.SHOWN$}{more}")?;
        }
        match (&*self.from, &self.to) {
            ("", _) => Ok(()),
            (from, Some(to)) => write!(f, "  (from {from} to {to})"),
            (from, None) => write!(f, "  (from {from})"),
        }
    }
}
