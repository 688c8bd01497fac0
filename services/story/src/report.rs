//! What the service has to say. It prints nothing itself.

use std::fmt::Display;
use std::sync::Arc;

use dramaturg_engine::{Event, Output};

use crate::alert::Outbox;
use crate::recent::Recent;

pub enum Report {
    /// A tick, once it is committed.
    Output(Output),
    Info(String),
    Warning(String),
}

/// Takes reports, from any thread.
#[derive(Clone)]
pub struct Reporter {
    take: Arc<dyn Fn(Report) + Send + Sync>,
    recent: Arc<Recent>,
    alerts: Option<Arc<Outbox>>,
}

impl Reporter {
    /// `take` is called between ticks, so it must never wait.
    pub fn new(take: impl Fn(Report) + Send + Sync + 'static) -> Self {
        let recent = Arc::<Recent>::default();
        let noting = recent.clone();
        let take = move |report| {
            noting.note(&report);
            take(report);
        };
        Reporter { take: Arc::new(take), recent, alerts: None }
    }

    /// The same, but warnings, incidents and scripts' errors also go to `alerts`.
    pub(crate) fn alerting(&self, alerts: Arc<Outbox>) -> Self {
        Reporter { alerts: Some(alerts), ..self.clone() }
    }

    pub(crate) fn recent(&self) -> &Recent {
        &self.recent
    }

    pub(crate) fn output(&self, output: Output) {
        if let Some(alerts) = &self.alerts {
            for event in &output.events {
                if let Event::Error { agent, text } = event {
                    alerts.add(format_args!("error in {agent}: {text}"));
                }
            }
        }
        (self.take)(Report::Output(output));
    }

    pub fn info(&self, text: impl Display) {
        (self.take)(Report::Info(text.to_string()));
    }

    pub fn warn(&self, text: impl Display) {
        self.alerts.iter().for_each(|alerts| alerts.add(&text));
        (self.take)(Report::Warning(text.to_string()));
    }

    /// Something went wrong and has been got over, which those who look after the show should know.
    pub(crate) fn incident(&self, text: impl Display) {
        self.alerts.iter().for_each(|alerts| alerts.add(&text));
        self.info(text);
    }

    /// For a chore that is done again and again: warns when it begins to fail, and not each time.
    pub(crate) fn watch(&self, chore: &'static str) -> Watch {
        Watch { reporter: self.clone(), chore, failing: false }
    }
}

pub(crate) struct Watch {
    reporter: Reporter,
    chore: &'static str,
    failing: bool,
}

impl Watch {
    pub fn check<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        match (&result, std::mem::replace(&mut self.failing, result.is_err())) {
            (Err(error), false) => self.reporter.warn(format!("cannot {}: {error}", self.chore)),
            (Ok(_), true) => self.reporter.info(format!("can {} again", self.chore)),
            _ => {}
        }
        result.ok()
    }
}
