//! The variables of up to 64 agents of one class, in typed columns.

use dramaturg_script::program::{AgentId, Class, ClassId, Slot};
use dramaturg_script::{Type, Value};

use crate::agenda::Agenda;

/// Agents in a full block: one bit of a `u64` for each.
pub(crate) const LANES: usize = 64;

/// The positions of a mask's set bits.
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// One copy of a block's variables.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    pub width: usize,
    pub numbers: Vec<f64>,
    pub values: Vec<Value>,
}

impl Columns {
    pub fn new(class: &Class, width: usize) -> Self {
        let numbers = vec![0.0; usize::from(class.number_columns) * width];
        Columns {
            width,
            numbers,
            values: vec![Value::default(); usize::from(class.value_columns) * width],
        }
    }

    #[inline]
    pub fn at(&self, column: u16, lane: usize) -> usize {
        usize::from(column) * self.width + lane
    }

    #[inline]
    pub fn number(&self, column: u16, lane: usize) -> f64 {
        self.numbers[self.at(column, lane)]
    }

    #[inline]
    pub fn vector(&self, column: u16, lane: usize) -> [f64; 3] {
        [0, 1, 2].map(|i| self.number(column + i, lane))
    }

    #[inline]
    pub fn get(&self, Slot { ty, column }: Slot, lane: usize) -> Value {
        match ty {
            Type::Number => Value::Number(self.number(column, lane)),
            Type::Bool => Value::Bool(self.number(column, lane) != 0.0),
            Type::Vector => Value::Vector(self.vector(column, lane)),
            _ => self.values[self.at(column, lane)].clone(),
        }
    }

    /// `value` must have the slot's type.
    pub fn set(&mut self, Slot { column, .. }: Slot, lane: usize, value: Value) {
        let at = self.at(column, lane);
        match value {
            Value::Number(n) => self.numbers[at] = n,
            Value::Bool(b) => self.numbers[at] = b.into(),
            Value::Vector(v) => (0..3).for_each(|i| self.numbers[at + i * self.width] = v[i]),
            _ => self.values[at] = value,
        }
    }

    pub fn clear_lane(&mut self, lane: usize) {
        self.numbers.iter_mut().skip(lane).step_by(self.width).for_each(|n| *n = 0.0);
        self.values
            .iter_mut()
            .skip(lane)
            .step_by(self.width)
            .for_each(|value| *value = Value::default());
    }
}

/// What its agents alone may touch while they operate. The copy of their variables that other
/// agents read is the cast's.
#[derive(Debug)]
pub(crate) struct Block {
    pub class: ClassId,
    pub alive: u64,
    pub agents: Vec<AgentId>,
    pub agendas: Vec<Agenda>,
    /// The variables as each agent sees its own: with what its ASL has written in this tick.
    pub own: Columns,
    /// The pending values.
    pub next: Columns,
    /// The numeric columns that were written in this tick; the last bit stands for all after it.
    pub dirty_columns: u64,
    /// The lanes in which a text or a list was written in this tick.
    pub dirty_lanes: u64,
    /// Which of the columns of velocity and acceleration have anything but zeros.
    pub motion: u64,
    /// It is on the world's list of blocks that need physics or a commit.
    pub awake: bool,
}

#[inline]
pub(crate) fn column_bit(column: u16) -> u64 {
    1 << column.min(63)
}

impl Block {
    pub fn new(class: ClassId, columns: &Columns) -> Self {
        Block {
            class,
            alive: 0,
            agents: vec![AgentId::default(); columns.width],
            agendas: std::iter::repeat_with(Agenda::default).take(columns.width).collect(),
            own: columns.clone(),
            next: columns.clone(),
            dirty_columns: 0,
            dirty_lanes: 0,
            motion: 0,
            awake: false,
        }
    }

    pub fn is_dirty(&self) -> bool {
        self.dirty_columns | self.dirty_lanes != 0
    }

    pub fn mark(&mut self, slot: Slot, lane: usize) {
        match slot.ty.width() {
            0 => self.dirty_lanes |= 1 << lane,
            width => (0..width).for_each(|i| self.dirty_columns |= column_bit(slot.column + i)),
        }
    }

    /// Makes the pending values current. `changed` is set if any was different, unless it is already.
    pub fn commit(&mut self, seen: &mut Columns, changed: &mut bool) {
        let width = seen.width;
        let mut dirty = std::mem::take(&mut self.dirty_columns);
        while dirty != 0 {
            let first = dirty.trailing_zeros() as usize;
            let past = first + (dirty >> first).trailing_ones() as usize;
            dirty &= u64::MAX.unbounded_shl(past as u32);
            let run = first * width..if past == 64 { seen.numbers.len() } else { past * width };
            let next = &self.next.numbers[run.clone()];
            *changed = *changed || *next != seen.numbers[run.clone()];
            self.own.numbers[run.clone()].copy_from_slice(next);
            seen.numbers[run].copy_from_slice(next);
        }
        for lane in bits(std::mem::take(&mut self.dirty_lanes)) {
            for at in (lane..seen.values.len()).step_by(width) {
                let next = &self.next.values[at];
                *changed = *changed || *next != seen.values[at];
                self.own.values[at].clone_from(next);
                seen.values[at].clone_from(next);
            }
        }
    }
}
