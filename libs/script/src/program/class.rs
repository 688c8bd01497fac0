//! The layout and the behaviours that agents of one kind share.

use super::{CodeId, FieldId, SignalId, StateId};
use crate::value::{Text, Type};

/// The six vectors that every agent has. They are its first variables, and its first 18 columns.
pub const POSE: [&str; 6] = [
    "location",
    "linearVelocity",
    "linearAcceleration",
    "orientation",
    "angularVelocity",
    "angularAcceleration",
];
pub const POSE_COLUMNS: u16 = 18;
pub const INDEX_COLUMN: u16 = 18;
/// Holds a [`StateId`].
pub const STATE_COLUMN: u16 = 19;

impl FieldId {
    pub const LOCATION: FieldId = FieldId(0);
    pub const INDEX: FieldId = FieldId(6);
    pub const STATE: FieldId = FieldId(7);
}

/// Which of a vector's three numbers a name stands for.
pub fn vector_part(name: &str) -> Option<u16> {
    match name {
        "x" | "yaw" => Some(0),
        "y" | "pitch" => Some(1),
        "z" | "roll" => Some(2),
        _ => None,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub variables: Vec<Variable>,
    /// Each variable's field and its place in `variables`, in the order of the fields.
    pub(crate) by_field: Vec<(FieldId, u16)>,
    /// Columns of numbers: one for a number or a bool, three for a vector.
    pub number_columns: u16,
    /// Columns of texts and lists.
    pub value_columns: u16,
    pub states: Vec<State>,
    pub init: Vec<CodeId>,
    /// In the order of their signals, and then as written.
    pub actions: Vec<Action>,
    pub triggers: Vec<Trigger>,
    pub reflexes: Vec<Behaviour>,
    /// Some request or `done=` of its has a key, which `<cancel>` must then look for.
    pub has_keyed_requests: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Text,
    pub slot: Slot,
    pub persist: bool,
    /// The compiler's own, such as whether an `edge="y"` case held. No script can name it.
    pub hidden: bool,
}

/// Where a variable is kept: in columns of numbers if its type has a width, else of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub ty: Type,
    pub column: u16,
}

#[derive(Clone, Debug)]
pub struct State {
    pub name: Text,
    pub enter: Vec<CodeId>,
    pub exit: Vec<CodeId>,
    /// The hidden columns of its `edge="y"` cases, which are cleared when it is entered.
    pub edges: Vec<u16>,
}

#[derive(Clone, Copy, Debug)]
pub struct Behaviour {
    pub code: CodeId,
    /// The state in which it works; any, if there is none.
    pub state: Option<StateId>,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub signal: SignalId,
    /// How many arguments it takes, in its first value registers.
    pub params: u16,
    pub behaviour: Behaviour,
}

#[derive(Clone, Debug)]
pub struct Trigger {
    pub time: Timing,
    /// The seconds until it first fires, if they are not `time`. They are worked out once.
    pub first: Option<CodeId>,
    pub repeat: bool,
    pub behaviour: Behaviour,
}

/// A trigger's time, by when it has to be worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    /// Never: it is this many seconds.
    Fixed(f64),
    /// Once for each period, because it is random.
    Drawn(CodeId),
    /// When the agent's variables change, because it reads nothing else.
    Own(CodeId),
    /// In every tick.
    Live(CodeId),
}

impl Class {
    #[inline]
    pub fn variable(&self, field: FieldId) -> Option<&Variable> {
        let found = self.by_field.binary_search_by_key(&field, |entry| entry.0).ok()?;
        Some(&self.variables[usize::from(self.by_field[found].1)])
    }

    /// The first column of a variable that is so many numbers.
    #[inline]
    pub fn column(&self, field: FieldId, width: usize) -> Option<u16> {
        match (field, width) {
            (FieldId(..6), 3) => Some(3 * field.0 as u16),
            (FieldId::INDEX, 1) => Some(INDEX_COLUMN),
            _ => {
                let Slot { ty, column } = self.variable(field)?.slot;
                (usize::from(ty.width()) == width).then_some(column)
            }
        }
    }

    /// The variables that scripts can name.
    pub fn visible(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| !variable.hidden)
    }

    pub fn actions_for(&self, signal: SignalId) -> &[Action] {
        let rest = &self.actions[self.actions.partition_point(|action| action.signal < signal)..];
        &rest[..rest.iter().take_while(|action| action.signal == signal).count()]
    }

    pub fn state_named(&self, name: &str) -> Option<StateId> {
        self.states.iter().position(|state| *state.name == *name).map(|at| StateId(at as u16))
    }

    /// Adds a variable in new columns. A hidden one has no field.
    pub(crate) fn add(
        &mut self,
        name: Text,
        field: Option<FieldId>,
        ty: Type,
        persist: bool,
    ) -> Slot {
        let columns =
            if ty.width() > 0 { &mut self.number_columns } else { &mut self.value_columns };
        let slot = Slot { ty, column: *columns };
        *columns = columns.saturating_add(ty.width().max(1));
        if let Some(field) = field {
            let at = self.by_field.partition_point(|entry| entry.0 < field);
            self.by_field.insert(at, (field, self.variables.len() as u16));
        }
        self.variables.push(Variable { name, slot, persist, hidden: field.is_none() });
        slot
    }
}
