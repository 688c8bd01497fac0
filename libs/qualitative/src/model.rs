//! A show's processes, views and landmarks, compiled. They never change while it runs.

use dramaturg_script::program::{AgentId, STATE_COLUMN, Slot, TemplateId};
use dramaturg_script::{Text, Type, Value};
use dramaturg_source::Span;
use dramaturg_world::View;
use foldhash::HashMap;

use crate::term::Term;

/// How many times faster than its influences say an instant process may run.
pub(crate) const INSTANT: f64 = 1e6;

/// A variable's name, whichever agent has it: its place in [`Model::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VariableId(pub u32);

#[derive(Debug, Default)]
pub(crate) struct Model {
    /// The processes and views, in the order of their labels, and then the landmarks.
    pub rules: Vec<Rule>,
    /// A part of a vector has a name of its own, such as `location.x`.
    pub variables: Vec<String>,
    pub quantities: HashMap<(TemplateId, VariableId), Quantity>,
    /// For each template whose agents can have a part, their variables that relations decide.
    pub cast: HashMap<TemplateId, Vec<VariableId>>,
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub name: Text,
    pub span: Span,
    pub kind: Kind,
    pub is_enabled: bool,
    /// Those that it declares, and then the agents that its expressions name.
    pub individuals: Vec<Individual>,
    pub declared: usize,
    /// The quantities that it uses.
    pub slots: Vec<Reference>,
    pub preconditions: Vec<Term>,
    pub conditions: Vec<Condition>,
    pub relations: Vec<Effect>,
    pub influences: Vec<Effect>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    Process {
        is_instant: bool,
    },
    View,
    /// Its one condition is that the quantity is at or above it.
    Landmark {
        rising: Option<Text>,
        falling: Option<Text>,
        pauses: bool,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Individual {
    pub name: String,
    pub members: Members,
    pub link: Link,
    pub starts: Option<Text>,
    pub stops: Option<Text>,
}

/// The agents that can take a part.
#[derive(Clone, Debug, Default)]
pub(crate) struct Members {
    /// In order.
    pub templates: Vec<TemplateId>,
    pub only: Option<Text>,
}

/// How an individual is found from those before it.
#[derive(Debug, Default)]
pub(crate) enum Link {
    #[default]
    None,
    /// One of these variables holds its name.
    Named(Vec<Reference>),
    Near {
        individual: usize,
        within: Reach,
    },
}

#[derive(Debug)]
pub(crate) enum Reach {
    Fixed(f64),
    Variable(Reference),
}

/// A variable of one of a rule's individuals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reference {
    pub individual: usize,
    pub variable: VariableId,
}

/// A quantity condition: `greater` is more than `lesser`, or equals it if that is allowed.
#[derive(Debug)]
pub(crate) struct Condition {
    pub greater: Term,
    pub lesser: Term,
    pub allows_equal: bool,
    /// The process fades out as the two meet, so the moment at which they do need not be found.
    pub is_gentle: bool,
}

/// A relation or an influence.
#[derive(Debug)]
pub(crate) struct Effect {
    pub slot: u32,
    pub term: Term,
    /// It adds to the quantity, and does not replace it.
    pub adds: bool,
    pub span: Span,
}

/// One variable of the agents of one template.
#[derive(Clone, Debug)]
pub(crate) struct Quantity {
    pub source: Source,
    /// What relations add to.
    pub first: f64,
    pub role: Role,
}

/// They are in the order in which they are worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// Influences change it.
    Direct,
    /// Relations decide it, from quantities of lower rank.
    Indirect { rank: u32 },
    /// No process changes it.
    Given,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Slot(Slot),
    State,
    Name,
    /// The agent has no such variable, and its group has this default.
    Default(Value),
}

impl Source {
    #[inline]
    pub fn read(&self, agent: AgentId, view: View) -> Value {
        match self {
            Source::Slot(slot) => view.read(agent, *slot),
            Source::State => {
                let at = view.read(agent, Slot { ty: Type::Number, column: STATE_COLUMN });
                let class = view.program.class(view.program.template(view.template(agent)).class);
                let state = at.to_number().and_then(|at| class.states.get(at as usize));
                state.map(|state| state.name.clone()).unwrap_or_default().into()
            }
            Source::Name => view.name(agent).clone().into(),
            Source::Default(value) => value.clone(),
        }
    }

    pub fn can_change(&self) -> bool {
        matches!(self, Source::Slot(_) | Source::State)
    }
}

impl Members {
    pub fn has(&self, agent: AgentId, view: View) -> bool {
        self.templates.binary_search(&view.template(agent)).is_ok()
            && self.only.as_ref().is_none_or(|only| only == view.name(agent))
    }
}

impl Rule {
    pub fn is_landmark(&self) -> bool {
        matches!(self.kind, Kind::Landmark { .. })
    }

    /// Whether quantities must be brought to the very moment at which one of its conditions changes.
    pub fn interrupts(&self) -> bool {
        !matches!(self.kind, Kind::Landmark { pauses: false, .. })
    }
}

impl Model {
    pub fn quantity(&self, agent: AgentId, variable: VariableId, view: View) -> &Quantity {
        &self.quantities[&(view.template(agent), variable)]
    }

    pub fn variable(&self, variable: VariableId) -> &str {
        &self.variables[variable.0 as usize]
    }
}
