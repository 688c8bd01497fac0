//! What has been written over one block's variables in this tick. Where nothing has, the variables
//! show through, so a tick copies only what it changes.

use std::ops::Range;

use dramaturg_script::Value;
use dramaturg_script::program::{Class, Slot};

use crate::block::{Lanes, bits, blend};
use crate::columns::{Columns, boxed};

/// A numeric column's bit in a mask of columns. The last bit stands for all the rest too.
#[inline]
pub(crate) fn column_bit(column: u16) -> u64 {
    1 << column.min(63)
}

#[derive(Debug)]
pub(crate) struct Overlay {
    /// The row of its first lane, in the columns under it.
    first: usize,
    /// The numeric columns in which anything has been written, and whether any text or list has.
    /// With these, a read of what is untouched looks at nothing else here.
    pub touched: u64,
    pub has_values: bool,
    /// For each column, the lanes that have been written.
    numbers_written: Vec<u64>,
    values_written: Vec<u64>,
    columns: Columns,
}

impl Overlay {
    pub fn new(class: &Class, rows: Range<usize>) -> Self {
        let [numbers_written, values_written] =
            [class.number_columns, class.value_columns].map(|n| vec![0; n.into()]);
        let columns = Columns::new(class, rows.len());
        Overlay {
            first: rows.start,
            touched: 0,
            has_values: false,
            numbers_written,
            values_written,
            columns,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.touched == 0 && !self.has_values
    }

    #[inline]
    fn written(&self, column: u16) -> u64 {
        if self.touched & column_bit(column) == 0 {
            0
        } else {
            self.numbers_written[usize::from(column)]
        }
    }

    #[inline]
    pub fn number(&self, under: &Columns, column: u16, lane: usize) -> f64 {
        match self.written(column) >> lane & 1 {
            0 => under.number(column, self.first + lane),
            _ => self.columns.number(column, lane),
        }
    }

    #[inline]
    pub fn value<'a>(&'a self, under: &'a Columns, column: u16, lane: usize) -> &'a Value {
        match self.has_values && self.values_written[usize::from(column)] >> lane & 1 != 0 {
            false => under.value(column, self.first + lane),
            true => self.columns.value(column, lane),
        }
    }

    #[inline]
    pub fn get(&self, under: &Columns, Slot { ty, column }: Slot, lane: usize) -> Value {
        match ty.width() {
            0 => self.value(under, column, lane).clone(),
            _ => boxed(ty, |i| self.number(under, column + i, lane)),
        }
    }

    /// Copies the lanes of `mask` from a column of a full block.
    #[inline]
    pub fn read_lanes(&self, under: &Columns, column: u16, into: &mut Lanes, mask: u64) {
        blend(into, under.lanes(column, self.first), mask);
        blend(into, self.columns.lanes(column, 0), mask & self.written(column));
    }

    #[inline]
    fn mark(&mut self, column: u16, lanes: u64) {
        self.touched |= column_bit(column);
        self.numbers_written[usize::from(column)] |= lanes;
    }

    #[inline]
    pub fn set_number(&mut self, column: u16, lane: usize, n: f64) {
        let at = self.columns.at(column, lane);
        self.columns.numbers[at] = n;
        self.mark(column, 1 << lane);
    }

    pub fn unset_number(&mut self, column: u16, lane: usize) {
        self.numbers_written[usize::from(column)] &= !(1 << lane);
    }

    #[inline]
    pub fn set_lanes(&mut self, column: u16, from: &Lanes, mask: u64) {
        blend(&mut self.columns.numbers.as_chunks_mut().0[usize::from(column)], from, mask);
        self.mark(column, mask);
    }

    pub fn set(&mut self, slot: Slot, lane: usize, value: Value) {
        self.columns.set(slot, lane, value);
        (0..slot.ty.width()).for_each(|i| self.mark(slot.column + i, 1 << lane));
        if slot.ty.width() == 0 {
            self.has_values = true;
            self.values_written[usize::from(slot.column)] |= 1 << lane;
        }
    }

    /// Lets go of a text or list that is about to be written again.
    pub fn release(&mut self, column: u16, lane: usize) {
        let at = self.columns.at(column, lane);
        self.columns.values[at] = Value::default();
    }

    /// Hands over what has been written, and forgets it: each numeric column with its written
    /// lanes, and each text or list with its column and lane.
    #[inline]
    fn drain<T>(
        &mut self,
        to: &mut T,
        numbers: impl Fn(&mut T, usize, &[f64], u64),
        value: impl Fn(&mut T, usize, usize, Value),
    ) {
        let (touched, lanes) = (std::mem::take(&mut self.touched), self.columns.height);
        let past_the_bits = if touched >> 63 == 1 { 64..self.numbers_written.len() } else { 0..0 };
        for column in bits(touched).chain(past_the_bits) {
            numbers(
                to,
                column,
                &self.columns.numbers[column * lanes..][..lanes],
                std::mem::take(&mut self.numbers_written[column]),
            );
        }
        if std::mem::take(&mut self.has_values) {
            for (column, written) in self.values_written.iter_mut().enumerate() {
                for lane in bits(std::mem::take(written)) {
                    value(
                        to,
                        column,
                        lane,
                        std::mem::take(&mut self.columns.values[column * lanes + lane]),
                    );
                }
            }
        }
    }

    pub fn discard(&mut self) {
        self.drain(&mut (), |_, _, _, _| {}, |_, _, _, _| {});
    }

    /// Writes it all into the columns under it, and says whether that changed any of them.
    pub fn apply(&mut self, under: &mut Columns) -> bool {
        let (first, height, mut state) = (self.first, under.height, (under, false));
        self.drain(
            &mut state,
            |(under, changed), column, new, written| {
                let old = &mut under.numbers[column * height + first..][..new.len()];
                if written == u64::MAX {
                    *changed = *changed || old != new;
                    return old.copy_from_slice(new);
                }
                bits(written).for_each(|lane| {
                    *changed |= std::mem::replace(&mut old[lane], new[lane]) != new[lane]
                });
            },
            |(under, changed), column, lane, new| {
                let old = &mut under.values[column * height + first + lane];
                *changed = *changed || *old != new;
                *old = new;
            },
        );
        state.1
    }
}
