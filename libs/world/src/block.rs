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

/// A column of a full block.
pub(crate) type Lanes = [f64; LANES];

#[inline]
pub(crate) fn blend(into: &mut Lanes, from: &Lanes, mask: u64) {
    if mask == u64::MAX {
        *into = *from;
    } else {
        bits(mask).for_each(|lane| into[lane] = from[lane]);
    }
}

/// A number, bool or vector, from the numbers that hold it.
#[inline]
pub(crate) fn boxed(ty: Type, number: impl Fn(u16) -> f64) -> Value {
    match ty {
        Type::Bool => Value::Bool(number(0) != 0.0),
        Type::Vector => Value::Vector([0, 1, 2].map(number)),
        _ => Value::Number(number(0)),
    }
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
        match ty.width() {
            0 => self.values[self.at(column, lane)].clone(),
            _ => boxed(ty, |i| self.number(column + i, lane)),
        }
    }

    /// A whole column of a full block.
    #[inline]
    pub fn lanes(&self, column: u16) -> &Lanes {
        &self.numbers.as_chunks().0[usize::from(column)]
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

/// What has been written over a block's variables in this tick. Where nothing has, the variables
/// show through, so a tick copies only what it changes.
#[derive(Debug)]
pub(crate) struct Overlay {
    columns: Columns,
    /// For each column, the lanes that have been written.
    numbers_written: Vec<u64>,
    values_written: Vec<u64>,
}

impl Overlay {
    fn new(class: &Class, width: usize) -> Self {
        let [numbers_written, values_written] =
            [class.number_columns, class.value_columns].map(|n| vec![0; n.into()]);
        Overlay { columns: Columns::new(class, width), numbers_written, values_written }
    }

    #[inline]
    pub fn number(&self, under: &Columns, column: u16, lane: usize) -> f64 {
        let is_written = self.numbers_written[usize::from(column)] >> lane & 1 != 0;
        if is_written { &self.columns } else { under }.number(column, lane)
    }

    #[inline]
    pub fn value<'a>(&'a self, under: &'a Columns, column: u16, lane: usize) -> &'a Value {
        let is_written = self.values_written[usize::from(column)] >> lane & 1 != 0;
        &if is_written { &self.columns } else { under }.values[under.at(column, lane)]
    }

    #[inline]
    pub fn get(&self, under: &Columns, Slot { ty, column }: Slot, lane: usize) -> Value {
        match ty.width() {
            0 => self.value(under, column, lane).clone(),
            _ => boxed(ty, |i| self.number(under, column + i, lane)),
        }
    }

    /// A whole column of a full block, if none of it has been written.
    #[inline]
    pub fn untouched<'a>(&self, under: &'a Columns, column: u16) -> Option<&'a Lanes> {
        (self.numbers_written[usize::from(column)] == 0).then(|| under.lanes(column))
    }

    /// A whole column of a full block.
    pub fn lanes(&self, under: &Columns, column: u16) -> Lanes {
        let mut lanes = *under.lanes(column);
        blend(&mut lanes, self.columns.lanes(column), self.numbers_written[usize::from(column)]);
        lanes
    }

    #[inline]
    pub fn set_number(&mut self, column: u16, lane: usize, n: f64) {
        let at = self.columns.at(column, lane);
        self.columns.numbers[at] = n;
        self.numbers_written[usize::from(column)] |= 1 << lane;
    }

    pub fn unset_number(&mut self, column: u16, lane: usize) {
        self.numbers_written[usize::from(column)] &= !(1 << lane);
    }

    #[inline]
    pub fn set_lanes(&mut self, column: u16, from: &Lanes, mask: u64) {
        blend(&mut self.columns.numbers.as_chunks_mut().0[usize::from(column)], from, mask);
        self.numbers_written[usize::from(column)] |= mask;
    }

    pub fn set(&mut self, slot: Slot, lane: usize, value: Value) {
        self.columns.set(slot, lane, value);
        let written =
            if slot.ty.width() == 0 { &mut self.values_written } else { &mut self.numbers_written };
        written[usize::from(slot.column)..][..slot.ty.width().max(1).into()]
            .iter_mut()
            .for_each(|lanes| *lanes |= 1 << lane);
    }

    /// Lets go of a text or list that is about to be written again.
    pub fn release(&mut self, column: u16, lane: usize) {
        let at = self.columns.at(column, lane);
        self.columns.values[at] = Value::default();
    }
}

/// What its agents alone may touch while they operate. Their variables as they were when the tick
/// began are the cast's, and anyone may read those.
#[derive(Debug)]
pub(crate) struct Block {
    pub class: ClassId,
    pub alive: u64,
    pub agents: Vec<AgentId>,
    pub agendas: Vec<Agenda>,
    /// What each agent's ASL has written, which it sees at once.
    pub own: Overlay,
    /// The pending values. All that is in `own` is here too, unless a result has overwritten it.
    pub next: Overlay,
    /// The numeric columns that have pending values; the last bit stands for all after it.
    pub dirty_columns: u64,
    pub has_dirty_values: bool,
    /// Which of the columns of velocity and acceleration may have anything but zeros.
    pub motion: u64,
    /// It is on the world's list of blocks that need physics or a commit.
    pub awake: bool,
}

#[inline]
pub(crate) fn column_bit(column: u16) -> u64 {
    1 << column.min(63)
}

impl Block {
    pub fn new(id: ClassId, class: &Class, width: usize) -> Self {
        Block {
            class: id,
            alive: 0,
            agents: vec![AgentId::default(); width],
            agendas: std::iter::repeat_with(Agenda::default).take(width).collect(),
            own: Overlay::new(class, width),
            next: Overlay::new(class, width),
            dirty_columns: 0,
            has_dirty_values: false,
            motion: 0,
            awake: false,
        }
    }

    pub fn is_dirty(&self) -> bool {
        self.dirty_columns != 0 || self.has_dirty_values
    }

    pub fn mark(&mut self, slot: Slot) {
        self.has_dirty_values |= slot.ty.width() == 0;
        (0..slot.ty.width()).for_each(|i| self.dirty_columns |= column_bit(slot.column + i));
    }

    /// Makes the pending values current, and says whether any was different.
    pub fn commit(&mut self, seen: &mut Columns) -> bool {
        let (dirty, width) = (std::mem::take(&mut self.dirty_columns), seen.width);
        let past_the_bits =
            if dirty >> 63 == 1 { 64..self.next.numbers_written.len() } else { 0..0 };
        let mut changed = false;
        for column in bits(dirty).chain(past_the_bits) {
            self.own.numbers_written[column] = 0;
            let (old, new) = (
                &mut seen.numbers[column * width..][..width],
                &self.next.columns.numbers[column * width..][..width],
            );
            match std::mem::take(&mut self.next.numbers_written[column]) {
                u64::MAX => {
                    changed = changed || old != new;
                    old.copy_from_slice(new);
                }
                lanes => bits(lanes).for_each(|lane| {
                    changed |= std::mem::replace(&mut old[lane], new[lane]) != new[lane]
                }),
            }
        }
        let value_columns = if std::mem::take(&mut self.has_dirty_values) {
            self.next.values_written.len()
        } else {
            0
        };
        for column in 0..value_columns {
            self.own.values_written[column] = 0;
            for at in bits(std::mem::take(&mut self.next.values_written[column]))
                .map(|lane| column * width + lane)
            {
                let new = std::mem::take(&mut self.next.columns.values[at]);
                changed = changed || new != seen.values[at];
                (seen.values[at], self.own.columns.values[at]) = (new, Value::default());
            }
        }
        changed
    }
}
