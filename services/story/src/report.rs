//! What the service has to say. It prints nothing itself.

use std::fmt::Display;
use std::sync::Arc;

use dramaturg_engine::Output;

use crate::recent::Recent;

pub enum Report {
    /// A tick, once it is committed.
    Output(Output),
    Info(String),
    Warning(String),
}

/// Takes reports, from any thread.
#[derive(Clone)]
pub struct Reporter(Arc<dyn Fn(Report) + Send + Sync>, Arc<Recent>);

impl Reporter {
    /// `take` is called between ticks, so it must never wait.
    pub fn new(take: impl Fn(Report) + Send + Sync + 'static) -> Self {
        let recent = Arc::<Recent>::default();
        let noting = recent.clone();
        let take = move |report| {
            noting.note(&report);
            take(report);
        };
        Reporter(Arc::new(take), recent)
    }

    pub(crate) fn recent(&self) -> &Recent {
        &self.1
    }

    pub(crate) fn output(&self, output: Output) {
        self.0(Report::Output(output));
    }

    pub fn info(&self, text: impl Display) {
        self.0(Report::Info(text.to_string()));
    }

    pub fn warn(&self, text: impl Display) {
        self.0(Report::Warning(text.to_string()));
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
