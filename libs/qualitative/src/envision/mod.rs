//! An envisionment: the qualitative states that a scene can reach from where it is.
//!
//! A state says how each pair of compared quantities stands, and how each bool in a precondition
//! does. The reasoning is on signs and bounds, and not on the quantities' values, so it finds what
//! could happen with other amounts too.

mod explore;
mod part;
mod range;
mod reason;
mod show;

use dramaturg_script::Text;
use dramaturg_source::did_you_mean;
use dramaturg_world::View;
use indexmap::IndexSet;
use serde::Serialize;

use self::part::Part;
use crate::island::Laws;
use crate::limits::{DEFAULT_SITUATIONS, MAX_ENVISIONED, MAX_INSTANCES, MAX_SITUATIONS};
use crate::matching::Census;
use crate::{Processes, network};

/// What to envision.
#[derive(Clone, Debug, Default)]
pub struct Supposition {
    /// Only the parts of the scene that this agent has a quantity in.
    pub agent: Option<String>,
    /// Processes and views that are taken to be enabled, whatever the show says.
    pub enable: Vec<String>,
    pub disable: Vec<String>,
    /// The most states to list for each part.
    pub limit: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unenvisionable {
    #[error("no {kind} named {name}{}", hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default())]
    Unknown { kind: &'static str, name: String, hint: Option<String> },
    #[error("{0} takes the show over the limit of {MAX_INSTANCES} instances")]
    TooManyInstances(Text),
}

/// Parts of a scene that cannot affect each other are envisioned apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Envisionment {
    pub parts: Vec<Outlook>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Outlook {
    pub agents: Vec<String>,
    /// Each process that has its individuals, active or not.
    pub potential: Vec<String>,
    /// They are numbered from 1, which is the present. A part that is too large has none.
    pub states: Vec<Situation>,
    /// No limit cut the list short.
    #[serde(rename = "complete")]
    pub is_complete: bool,
}

/// A qualitative state.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Situation {
    pub facts: Vec<String>,
    pub active: Vec<String>,
    pub changes: Vec<String>,
    /// It is over as soon as it has begun.
    #[serde(rename = "momentary")]
    pub is_momentary: bool,
    pub next: Vec<Transition>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Transition {
    pub to: usize,
    /// The facts that become so.
    pub when: Vec<String>,
}

impl Processes {
    /// Envisions the scene as it stands. Once `is_abandoned`, it finds no more states.
    pub fn envision(
        &self,
        view: View,
        supposition: &Supposition,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<Envisionment, Unenvisionable> {
        let (model, enabled) = (&*self.model, self.supposed(supposition, view)?);
        let laws = Laws { rules: &model.rules, enabled: &enabled };
        let agent = supposition.agent.as_deref().map(|name| {
            view.find(&name.into())
                .ok_or_else(|| unknown("agent", name, view.program.agent_names.iter()))
        });
        let (agent, census) = (agent.transpose()?, Census::take(model, view));
        if let Some(rule) = census.excessive {
            return Err(Unenvisionable::TooManyInstances(model.rules[rule as usize].name.clone()));
        }
        let (mut parts, mut left) = (Vec::new(), MAX_SITUATIONS);
        for mut island in network::islands(model, &census, 0.., view) {
            let agents: IndexSet<_> = island.cells.iter().map(|cell| cell.agent).collect();
            let potential = island.members.iter().filter(|it| {
                enabled[it.rule as usize] && !model.rules[it.rule as usize].influences.is_empty()
            });
            let mut outlook = Outlook {
                agents: agents.iter().map(|&it| view.name(it).to_string()).collect(),
                potential: potential.map(|it| census.instance(it.id, model).to_string()).collect(),
                ..Outlook::default()
            };
            if outlook.potential.is_empty() || agent.is_some_and(|agent| !agents.contains(&agent)) {
                continue;
            }
            if island.members.len() <= MAX_ENVISIONED && left > 0 {
                island.derive_afresh(laws);
                let part = Part::new(&island, model, laws, &census, view);
                let limit = supposition.limit.unwrap_or(DEFAULT_SITUATIONS).min(left);
                (outlook.states, outlook.is_complete) =
                    explore::explore(&part, limit, is_abandoned);
                left -= outlook.states.len();
            }
            parts.push(outlook);
        }
        Ok(Envisionment { parts })
    }

    fn supposed(&self, supposition: &Supposition, view: View) -> Result<Vec<bool>, Unenvisionable> {
        let mut enabled = self.enabled();
        for (names, is_enabled) in [(&supposition.enable, true), (&supposition.disable, false)] {
            for name in names {
                let known =
                    self.model.rules.iter().filter(|it| !it.is_landmark()).map(|it| &*it.name);
                let at = self.rule_named(&name.as_str().into(), view);
                enabled[at.ok_or_else(|| unknown("process", name, known))?] = is_enabled;
            }
        }
        Ok(enabled)
    }
}

fn unknown<'a>(
    kind: &'static str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Unenvisionable {
    Unenvisionable::Unknown { kind, name: name.into(), hint: did_you_mean(name, known) }
}
