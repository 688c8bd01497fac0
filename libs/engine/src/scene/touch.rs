//! What touches what, and the signals `TOUCH`, `BUMP` and `UNTOUCH`.

use std::collections::BTreeMap;

use dramaturg_dynamics::{Contact, Impact};
use dramaturg_script::program::AgentId;
use dramaturg_script::{Text, Value};
use dramaturg_world::Stage;
use serde::{Deserialize, Serialize};

/// An agent, and another or an object of the scene; and whether that is an agent.
type Pair = ([Text; 2], bool);

pub(super) struct Met {
    pub names: [Text; 2],
    pub is_with_agent: bool,
    pub contact: Contact,
}

/// Each with whether it had an impact in the last tick. One blow can last for two.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(Pair, bool)>", into = "Vec<(Pair, bool)>")]
pub(super) struct Touches(BTreeMap<Pair, bool>);

/// Signals each side that is an agent, and that `hears`, with the other's name first.
fn tell(
    ([one, other], is_with_agent): &Pair,
    (signal, impact): (&str, Option<Impact>),
    hears: impl Fn(AgentId) -> bool,
    stage: &mut Stage,
) {
    let sides = [(one, other, 1.0), (other, one, -1.0)];
    for (own, other, sign) in sides.into_iter().take(1 + usize::from(*is_with_agent)) {
        let Some(agent) = stage.view().find(own).filter(|&agent| hears(agent)) else { continue };
        let mut args = vec![Value::from(other.clone())];
        if let Some(Impact { point, normal, velocity }) = impact {
            let turned = [normal, velocity].map(|it| it.map(|n| n * sign + 0.0));
            args.extend([point, turned[0], turned[1]].map(Value::Vector));
        }
        stage.signal_because(agent, signal.into(), args, "the motion of bodies".into());
    }
}

impl Touches {
    /// An agent that has been reset touches things afresh. Says whether any touch ended.
    pub fn end_those_of(&mut self, is_new: impl Fn(AgentId) -> bool, stage: &mut Stage) -> bool {
        let view = stage.view();
        let has_new = |([one, other], is_with_agent): &Pair| {
            let is_new = |name| view.find(name).is_some_and(&is_new);
            is_new(one) || *is_with_agent && is_new(other)
        };
        let ended: Vec<_> = self.0.extract_if(.., |pair, _| has_new(pair)).collect();
        ended.iter().for_each(|(pair, _)| tell(pair, ("UNTOUCH", None), |it| !is_new(it), stage));
        !ended.is_empty()
    }

    /// Takes on the contacts of a step. Says whether anything changed.
    pub fn update(&mut self, met: Vec<Met>, stage: &mut Stage) -> bool {
        let (before, mut parted) = (std::mem::take(&mut self.0), Vec::new());
        for Met { names, is_with_agent, contact } in met {
            let pair = (names, is_with_agent);
            let struck = before.get(&pair).copied();
            if struck.is_none() && !contact.has_touched {
                continue;
            }
            if struck.is_none() {
                tell(&pair, ("TOUCH", None), |_| true, stage);
            }
            if contact.impact.is_some() && struck != Some(true) {
                tell(&pair, ("BUMP", contact.impact), |_| true, stage);
            }
            match contact.lasts {
                true => _ = self.0.insert(pair, contact.impact.is_some()),
                false => parted.extend(struck.is_none().then_some(pair)),
            }
        }
        let ended = before.keys().filter(|pair| !self.0.contains_key(pair));
        ended.chain(&parted).for_each(|pair| tell(pair, ("UNTOUCH", None), |_| true, stage));
        !parted.is_empty() || before != self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Vec<(Pair, bool)>> for Touches {
    fn from(pairs: Vec<(Pair, bool)>) -> Self {
        Touches(pairs.into_iter().collect())
    }
}

impl From<Touches> for Vec<(Pair, bool)> {
    fn from(touches: Touches) -> Self {
        touches.0.into_iter().collect()
    }
}
