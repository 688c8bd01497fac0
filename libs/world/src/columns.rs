//! The variables of all the agents of one class, in typed columns.

use dramaturg_script::program::{Class, Slot};
use dramaturg_script::{Type, Value};

use crate::block::{LANES, Lanes};

/// A number, bool or vector, from the numbers that hold it.
#[inline]
pub(crate) fn boxed(ty: Type, number: impl Fn(u16) -> f64) -> Value {
    match ty {
        Type::Bool => Value::Bool(number(0) != 0.0),
        Type::Vector => Value::Vector([number(0), number(1), number(2)]),
        _ => Value::Number(number(0)),
    }
}

/// Each column is one run of memory, so a tick streams through just those that it uses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    /// The rows that there is room for.
    pub height: usize,
    pub numbers: Vec<f64>,
    pub values: Vec<Value>,
}

impl Columns {
    pub fn new(class: &Class, height: usize) -> Self {
        let numbers = vec![0.0; usize::from(class.number_columns) * height];
        Columns {
            height,
            numbers,
            values: vec![Value::default(); usize::from(class.value_columns) * height],
        }
    }

    /// Makes room for at least so many rows.
    pub fn reserve(&mut self, class: &Class, rows: usize) {
        if rows <= self.height {
            return;
        }
        // Columns that are a multiple of 4 KiB apart would compete for the same places in the cache.
        let height = rows.max(2 * self.height);
        let height = if height.is_multiple_of(512) { height + LANES } else { height };
        let mut old = std::mem::replace(self, Columns::new(class, height));
        fn carry<T>(from: &mut [T], old: usize, to: &mut [T], new: usize) {
            from.chunks_mut(old.max(1))
                .zip(to.chunks_mut(new))
                .for_each(|(from, to)| to[..old].swap_with_slice(from));
        }
        carry(&mut old.numbers, old.height, &mut self.numbers, height);
        carry(&mut old.values, old.height, &mut self.values, height);
    }

    #[inline]
    pub fn at(&self, column: u16, row: usize) -> usize {
        usize::from(column) * self.height + row
    }

    #[inline]
    pub fn number(&self, column: u16, row: usize) -> f64 {
        self.numbers[self.at(column, row)]
    }

    #[inline]
    pub fn vector(&self, column: u16, row: usize) -> [f64; 3] {
        [self.number(column, row), self.number(column + 1, row), self.number(column + 2, row)]
    }

    #[inline]
    pub fn value(&self, column: u16, row: usize) -> &Value {
        &self.values[self.at(column, row)]
    }

    #[inline]
    pub fn get(&self, Slot { ty, column }: Slot, row: usize) -> Value {
        match ty.width() {
            0 => self.value(column, row).clone(),
            _ => boxed(ty, |i| self.number(column + i, row)),
        }
    }

    #[inline]
    pub fn column(&self, column: u16) -> &[f64] {
        &self.numbers[self.at(column, 0)..][..self.height]
    }

    /// A full block's part of a column.
    #[inline]
    pub fn lanes(&self, column: u16, first: usize) -> &Lanes {
        self.numbers[self.at(column, first)..].first_chunk().expect("the block is a full one")
    }

    /// `value` must have the slot's type.
    pub fn set(&mut self, Slot { column, .. }: Slot, row: usize, value: Value) {
        let at = self.at(column, row);
        match value {
            Value::Number(n) => self.numbers[at] = n,
            Value::Bool(b) => self.numbers[at] = b.into(),
            Value::Vector(v) => (0..3).for_each(|i| self.numbers[at + i * self.height] = v[i]),
            _ => self.values[at] = value,
        }
    }

    pub fn clear_row(&mut self, row: usize) {
        self.numbers.iter_mut().skip(row).step_by(self.height).for_each(|n| *n = 0.0);
        self.values
            .iter_mut()
            .skip(row)
            .step_by(self.height)
            .for_each(|value| *value = Value::default());
    }
}
