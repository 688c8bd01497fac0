//! Why an agent got a signal: the chain of signals that led to it, with the laws and the processes
//! that had a hand in them.

use std::collections::BTreeMap;
use std::fmt;

use dramaturg_script::names::normalized;
use dramaturg_script::value::PlainJson;
use dramaturg_script::{Text, Value};
use dramaturg_world::{CauseId, Event, Output, Signal, Tick};
use serde_json::json;

use crate::laws::NOTE;

/// The latest signals, which are those that a chain can be followed through.
const MAX_REMEMBERED: usize = 200_000;

/// Signals in one chain.
const MAX_LINKS: usize = 32;

/// The latest things that laws did about the agent.
const MAX_NOTES: usize = 10;

/// Watches the ticks of an engine whose signals are being observed.
pub struct Inquiry {
    agent: Text,
    signal: Text,
    signals: BTreeMap<CauseId, (Tick, Signal)>,
    notes: Vec<(Tick, String)>,
}

/// A signal and its causes, the nearest first, each with the tick that acted on it.
pub struct Chain(Vec<(Tick, Signal)>);

impl Inquiry {
    /// `agent` is whom the signal was addressed to, or `*` for anyone.
    pub fn new(agent: &str, signal: &str) -> Self {
        let [agent, signal] = [agent, signal].map(|name| Text::from(&*normalized(name)));
        Inquiry { agent, signal, signals: BTreeMap::new(), notes: Vec::new() }
    }

    /// A chain for each time that it happened in a tick.
    pub fn see(&mut self, output: &Output) -> Vec<Chain> {
        let is_meant = |name: &Text| *name == self.agent || *self.agent == *"*";
        for event in &output.events {
            if let Event::Note { agent, kind: NOTE, text } = event
                && is_meant(agent)
            {
                self.notes.push((output.tick, text.clone()));
            }
        }
        self.notes.drain(..self.notes.len().saturating_sub(MAX_NOTES));

        let mut chains = Vec::new();
        for signal in &output.signals {
            let link = (output.tick, signal.clone());
            if signal.signal == self.signal && (is_meant(&signal.to) || *signal.to == *"*") {
                let cause =
                    |(_, signal): &(Tick, Signal)| self.signals.get(&signal.cause?).cloned();
                let links = std::iter::successors(Some(link.clone()), cause);
                chains.push(Chain(links.take(MAX_LINKS).collect()));
            }
            self.signals.insert(signal.id, link);
            if self.signals.len() > MAX_REMEMBERED {
                self.signals.pop_first();
            }
        }
        chains
    }

    /// What laws have lately made of the agent's events: where to look if the signal never came.
    pub fn notes(&self) -> &[(Tick, String)] {
        &self.notes
    }
}

impl Chain {
    pub fn to_json(&self) -> serde_json::Value {
        let link = |(tick, Signal { sender, to, signal, args, reason, .. }): &(Tick, Signal)| {
            let args: Vec<_> = args.iter().map(PlainJson).collect();
            json!({"tick": tick, "to": to, "signal": signal, "args": args, "sender": sender, "reason": reason})
        };
        self.0.iter().map(link).collect()
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, (tick, Signal { sender, to, signal, args, reason, .. })) in
            self.0.iter().enumerate()
        {
            write!(f, "{}tick {tick}: {to} got {signal}", if at == 0 { "" } else { "\n  after " })?;
            if !args.is_empty() {
                write!(f, " {}", args.iter().cloned().collect::<Value>())?;
            }
            match reason {
                Some(reason) => write!(f, "\n    because of {reason}")?,
                None => write!(f, " from {sender}")?,
            }
        }
        Ok(())
    }
}
