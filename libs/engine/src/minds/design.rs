//! A show's minds, as they are compiled.

use dramaturg_minds::genetic::Genetic;
use dramaturg_minds::{Memories, Refusal};
use dramaturg_script::program::{AgentId, CodeId, Slot};
use dramaturg_script::{Text, Value};
use dramaturg_source::Span;
use dramaturg_world::{Fault, FaultCode, View};

use super::table::Call;

#[derive(Default)]
pub(crate) struct Designs {
    pub(super) all: Vec<Design>,
    /// By template.
    pub(super) wirings: Vec<Vec<Wiring>>,
}

/// One `<mind>` element.
pub(super) struct Design {
    pub name: Text,
    /// What its memories are stored under: its agent's name, its own, and its kind.
    pub key: String,
    /// The name of its algorithm's element.
    pub kind: String,
    pub span: Span,
    pub is_shared: bool,
    /// In ticks.
    pub every: Option<u64>,
    pub done: Option<Text>,
    pub inputs: usize,
    pub outputs: usize,
    /// How many of the outputs a correction gives.
    pub taught: usize,
    pub works: Works,
    /// The genes that are drawn at the start.
    pub scatter: Option<Genetic>,
}

pub(super) enum Works {
    Here(Box<dyn Memories>),
    Breeding(Breeding),
    Service(Service),
}

pub(super) struct Breeding {
    pub genetic: Genetic,
    /// Of the population, that makes way in each generation.
    pub share: f64,
    pub size: Option<usize>,
}

pub(super) struct Service {
    pub name: String,
    pub args: Vec<Value>,
    pub timeout: f64,
    pub failed: Option<Text>,
}

/// How a mind is joined to the agents of one template.
pub(super) struct Wiring {
    pub design: usize,
    pub inputs: Vec<CodeId>,
    pub outputs: Vec<Slot>,
    pub guard: Option<CodeId>,
    /// What a child has from its first parent, besides its genes.
    pub inherited: Vec<Slot>,
}

impl Designs {
    pub(super) fn of(&self, agent: AgentId, view: View) -> &[Wiring] {
        self.wirings.get(view.template(agent).index()).map_or(&[], Vec::as_slice)
    }

    /// An agent's mind, by its name.
    pub(super) fn named(&self, agent: AgentId, name: &Value, view: View) -> Result<&Wiring, Fault> {
        let is_it =
            |it: &&Wiring| matches!(name, Value::Text(name) if self.all[it.design].name == *name);
        let found = self.of(agent, view).iter().find(is_it);
        found.ok_or_else(|| Fault::unknown("mind of this agent's", &name.to_string()))
    }

    /// The living agents that have a mind, in agent order.
    pub(super) fn having(&self, design: usize, view: View) -> Vec<(AgentId, &Wiring)> {
        let wired =
            |&agent| Some((agent, self.of(agent, view).iter().find(|it| it.design == design)?));
        view.living().iter().filter_map(wired).collect()
    }
}

impl Design {
    /// Why a call with so many inputs or outputs cannot be made, if it cannot.
    pub fn refusal(&self, call: Call, given: usize) -> Option<String> {
        let able: &[&str] = match call {
            Call::Teach | Call::Correct => &["network", "categories", "service"],
            Call::Reward => &["ants", "categories", "service"],
            Call::Ask => &["fuzzy", "network", "ants", "categories"],
            Call::Think | Call::Forget => &[&self.kind],
        };
        let (name, kind) = (&self.name, &self.kind);
        if !able.contains(&&**kind) {
            return Some(format!("%{} is not for {name}, which is a <{kind}> mind", call.name()));
        }
        let (wanted, what) = match (call, &self.works) {
            (Call::Think, _) if given == 0 => return None,
            (Call::Think, Works::Breeding(_)) => (0, "input"),
            (Call::Think | Call::Ask, _) => (self.inputs, "input"),
            (Call::Teach | Call::Correct, _) => (self.taught, "output"),
            (Call::Reward | Call::Forget, _) => return None,
        };
        let plural = if wanted == 1 { "" } else { "s" };
        (given != wanted).then(|| format!("{name} takes {wanted} {what}{plural}, not {given}"))
    }

    pub fn fault(&self, refusal: Refusal) -> Fault {
        let (code, why) = match refusal {
            Refusal::Expected(what, found) => {
                (FaultCode::Type, format!("expected {what}, found {}", found.described()))
            }
            Refusal::Senseless(why) => (FaultCode::Arguments, why),
            Refusal::Limit(why) => (FaultCode::Limit, why),
        };
        Fault::new(code, format!("the mind {}: {why}", self.name))
    }

    /// The name that what an agent learns is kept under. No agent is named as the shared one is.
    pub fn owner(&self, agent: &Text) -> Text {
        if self.is_shared { SHARED.into() } else { agent.clone() }
    }
}

pub(super) const SHARED: &str = "*";

impl Wiring {
    /// What the outputs' variables hold.
    pub fn present(&self, agent: AgentId, view: View) -> Vec<Value> {
        self.outputs.iter().map(|&slot| view.read(agent, slot)).collect()
    }
}
