//! Instances that share changing quantities, and so move on together.
//!
//! `settle` works out from the values alone which instances are active. `rates` resolves their
//! influences. `step` moves the quantities on while those instances stay active, and `limit` cuts
//! a step short at the first limit point. There `land` takes out the rounding, and the island is
//! settled again.

mod land;
mod limit;
mod parts;
mod rates;
mod settle;
mod step;

use dramaturg_script::Value;
use dramaturg_script::program::AgentId;
use dramaturg_world::{Stage, View};
use serde::{Deserialize, Serialize};

pub(crate) use self::parts::Parts;
pub(crate) use self::settle::Laws;
pub(crate) use self::step::{Pace, Trouble};
use crate::model::{Condition, Quantity, Role, Rule, Source, VariableId};
use crate::term::{Frame, number_for};

/// Two numbers are equal if they differ by no more than this share of the greater, or of 1.
pub(crate) const EQUAL: f64 = 1e-9;

/// Two that were announced as equal must differ by this share to be announced as apart again.
const APART: f64 = 1e-6;

/// Where one number is beside another.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Side {
    Below = -1,
    #[default]
    At = 0,
    Above = 1,
}

impl Side {
    /// Of zero, with some room on either side of it.
    pub fn of(n: f64, room: f64) -> Side {
        match n {
            _ if n > room => Side::Above,
            _ if n >= -room => Side::At,
            _ => Side::Below,
        }
    }

    pub fn opposite(self) -> Side {
        Side::of(-self.sign(), 0.0)
    }

    fn sign(self) -> f64 {
        f64::from(self as i8)
    }
}

/// How far a condition's greater side is above its lesser.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gap {
    by: f64,
    /// What that is small or large beside.
    scale: f64,
}

impl Gap {
    #[inline]
    pub fn of(condition: &Condition, frame: &Frame) -> Gap {
        let (greater, lesser) = (condition.greater.value(frame), condition.lesser.value(frame));
        Gap { by: greater - lesser, scale: greater.abs().max(lesser.abs()).max(1.0) }
    }

    pub fn side(self, tolerance: f64) -> Side {
        Side::of(self.by, tolerance * self.scale)
    }
}

/// A quantity of one agent.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub agent: AgentId,
    pub variable: VariableId,
    pub quantity: Quantity,
}

/// A cell that something other than a process can change. A tick reads these, and not the cells.
#[derive(Clone, Debug)]
struct Variable {
    cell: u32,
    agent: AgentId,
    source: Source,
    /// What it held when it was last looked at.
    stored: f64,
}

/// An instance, and how it stands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Member {
    /// Its place in the census.
    pub id: u32,
    pub rule: u32,
    /// Where its part of the island's `slots` starts.
    slots: u32,
    /// The same for `tests`.
    tests: u32,
    mode: Mode,
    /// How far its relations hold, from 0 to 1.
    hold: f64,
    /// Its hold is what keeps one of its conditions on the edge.
    is_balanced: bool,
    /// The share of its full pace at which it runs, from 0 to 1.
    pace: f64,
    /// What has been announced: of a landmark, the side that it is on, and else `Above` for active.
    pub announced: Option<Side>,
    /// A landmark's gap, when it was last looked at.
    last_gap: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Off,
    On,
    /// The two sides of a condition are equal, and whether they part is yet to be seen.
    Edge,
}

/// One condition of one instance.
#[derive(Clone, Copy, Debug, Default)]
struct Test {
    /// When the step began.
    gap: Gap,
    /// Where it is in this step. One that is leaving the edge counts as gone from it.
    side: Side,
    /// On the edge: how fast its gap grows.
    drift: f64,
    /// Its crossing is looked out for.
    is_watched: bool,
}

/// One relation of one instance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Derivation {
    pub cell: u32,
    pub member: u32,
    pub relation: u32,
}

/// Something to announce, at so many seconds into the tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub time: f64,
    pub id: u32,
    pub from: Option<Side>,
    pub to: Side,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Island {
    /// In the order of their roles.
    pub cells: Vec<Cell>,
    pub values: Vec<f64>,
    variables: Vec<Variable>,
    /// What relations add to, for each indirect cell.
    firsts: Vec<f64>,
    /// How many cells are influenced directly.
    pub direct: usize,
    /// How many are influenced at all.
    pub changing: usize,
    pub members: Vec<Member>,
    /// Those of them that could change a rate, when it was last settled.
    running: Vec<u32>,
    slots: Vec<u32>,
    tests: Vec<Test>,
    /// In the order of their cells. Of one cell's, those that add come last.
    pub derivations: Vec<Derivation>,
    /// Those of the direct cells, when it was last settled.
    rates: Vec<f64>,
    is_settled: bool,
    is_at_rest: bool,
}

/// Working space, which islands use in turn.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    flows: rates::Flows,
    stages: step::Stages,
    watched: Vec<limit::Watch>,
}

impl Island {
    /// Each instance is its id, its rule and the cell for each of its slots.
    pub fn new(
        cells: Vec<Cell>,
        instances: impl Iterator<Item = (u32, u32, impl Iterator<Item = u32>)>,
        rules: &[Rule],
        view: View,
    ) -> Self {
        let read = |cell: &Cell| number_for(&cell.quantity.source.read(cell.agent, view));
        let values: Vec<f64> = cells.iter().map(read).collect();
        let direct = cells.partition_point(|cell| cell.quantity.role == Role::Direct);
        let changing = cells.partition_point(|cell| cell.quantity.role != Role::Given);
        let variables = cells.iter().zip(0..).filter(|(it, _)| it.quantity.source.can_change());
        let variable = |(it, cell): (&Cell, u32)| {
            let (source, stored) = (it.quantity.source.clone(), values[cell as usize]);
            Variable { cell, agent: it.agent, source, stored }
        };
        let mut island = Island {
            variables: variables.map(variable).collect(),
            firsts: cells[direct..changing].iter().map(|cell| cell.quantity.first).collect(),
            values,
            direct,
            changing,
            cells,
            ..Island::default()
        };
        for ((id, rule, cells), member) in instances.zip(0..) {
            let (slots, tests) = (island.slots.len() as u32, island.tests.len() as u32);
            island.members.push(Member { id, rule, slots, tests, ..Member::default() });
            island.slots.extend(cells);
            let Rule { conditions, relations, .. } = &rules[rule as usize];
            island.tests.extend(conditions.iter().map(|_| Test::default()));
            island.derivations.extend(relations.iter().zip(0..).map(|(effect, relation)| {
                Derivation { cell: island.slots[(slots + effect.slot) as usize], member, relation }
            }));
        }
        island.derivations.sort_by_key(|it| {
            let rule = &rules[island.members[it.member as usize].rule as usize];
            (it.cell, rule.relations[it.relation as usize].adds)
        });
        island
    }

    #[inline]
    pub fn frame(&self, member: &Member) -> Frame<'_> {
        Frame { values: &self.values, cells: &self.slots[member.slots as usize..] }
    }

    pub fn derivations_of(&self, cell: u32) -> impl DoubleEndedIterator<Item = &Derivation> {
        let rest = &self.derivations[self.derivations.partition_point(|it| it.cell < cell)..];
        rest[..rest.partition_point(|it| it.cell == cell)].iter()
    }

    /// Takes on what scripts, inputs and physics have done to its variables.
    pub fn load(&mut self, view: View) {
        for it in &mut self.variables {
            let stored = number_for(&it.source.read(it.agent, view));
            if stored != it.stored {
                (it.stored, self.values[it.cell as usize], self.is_settled) =
                    (stored, stored, false);
            }
        }
    }

    pub fn store(&mut self, stage: &mut Stage) {
        for it in self.variables.iter_mut().take_while(|it| (it.cell as usize) < self.changing) {
            let value = self.values[it.cell as usize];
            if let Source::Slot(slot) = it.source
                && value != it.stored
                && value.is_finite()
            {
                it.stored = value;
                stage.write(it.agent, slot, Value::Number(value));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && self.cells.is_empty()
    }

    pub fn unsettle(&mut self) {
        self.is_settled = false;
    }

    pub fn is_at_rest(&self) -> bool {
        self.is_settled && self.is_at_rest
    }
}
