//! Machine exceptions, and the folding of their repeats.

use std::collections::BTreeMap;

use dramaturg_script::{Text, Type, Value};
use serde::{Deserialize, Serialize};

/// A machine exception. It ends the case that raised it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault(Box<(FaultCode, String)>);

/// The first argument of `ERROR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultCode {
    Reference,
    Type,
    Arguments,
    Arithmetic,
    Index,
    Budget,
    Limit,
}

impl FaultCode {
    pub fn name(self) -> &'static str {
        match self {
            FaultCode::Reference => "reference",
            FaultCode::Type => "type",
            FaultCode::Arguments => "arguments",
            FaultCode::Arithmetic => "arithmetic",
            FaultCode::Index => "index",
            FaultCode::Budget => "budget",
            FaultCode::Limit => "limit",
        }
    }
}

impl Fault {
    #[cold]
    pub fn new(code: FaultCode, message: impl Into<String>) -> Self {
        Fault(Box::new((code, message.into())))
    }

    /// A name that does not resolve. `what` is the kind of thing that it should have been.
    #[cold]
    pub fn unknown(what: &str, name: &str) -> Self {
        let shown: String =
            name.chars().take(80).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let name = if shown.is_empty() { "''" } else { &shown };
        Fault::new(FaultCode::Reference, format!("no {what} named {name}"))
    }

    #[cold]
    pub fn expected(what: impl std::fmt::Display, found: &Value) -> Self {
        Fault::new(FaultCode::Type, format!("expected {what}, found {}", found.described()))
    }

    pub fn code(&self) -> FaultCode {
        self.0.0
    }

    pub fn message(&self) -> &str {
        &self.0.1
    }
}

/// What a variable of type `ty` holds once `value` is assigned to it.
pub(crate) fn converted(value: &Value, ty: Type) -> Result<Value, Fault> {
    value.converted(ty).ok_or_else(|| Fault::expected(ty, value))
}

/// Where an exception was raised, which it was, and the template of the agent that raised it.
type Kind = (Text, FaultCode, Text);

/// When each kind of exception was last reported, and how often it has been raised since.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(Kind, (u64, u64))>", into = "Vec<(Kind, (u64, u64))>")]
pub(crate) struct Folds(BTreeMap<Kind, (u64, u64)>);

impl Folds {
    /// If this one is to be reported, how many like it went unreported before it.
    pub fn admit(&mut self, kind: Kind, tick: u64, window: u64) -> Option<u64> {
        match self.0.get_mut(&kind) {
            Some((reported, repeats)) if tick < reported.saturating_add(window) => {
                *repeats += 1;
                None
            }
            _ => Some(self.0.insert(kind, (tick, 0)).map_or(0, |(_, repeats)| repeats)),
        }
    }
}

impl From<Vec<(Kind, (u64, u64))>> for Folds {
    fn from(entries: Vec<(Kind, (u64, u64))>) -> Self {
        Folds(entries.into_iter().collect())
    }
}

impl From<Folds> for Vec<(Kind, (u64, u64))> {
    fn from(folds: Folds) -> Self {
        folds.0.into_iter().collect()
    }
}
