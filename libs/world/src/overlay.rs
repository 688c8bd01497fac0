//! What has been written over one block's variables in this tick. Where nothing has, the variables
//! show through, so a tick copies only what it changes.

use std::ops::Range;

use dramaturg_script::Value;
use dramaturg_script::program::{Class, Slot};
use smallvec::{SmallVec, smallvec};

use crate::block::{LANES, Lanes, bits, blend};
use crate::columns::{Columns, boxed};

/// A numeric column's bit in a mask of columns. The last bit stands for all the rest too.
#[inline]
pub(crate) fn column_bit(column: u16) -> u64 {
    1 << column.min(63)
}

/// What one block has written in one numeric column.
#[derive(Clone, Debug)]
struct Patch {
    written: u64,
    lanes: Lanes,
}

/// The patches of all blocks, given out in order and taken back at each commit. If each block had
/// its own, a few scattered writes would cost a large show a page of memory each.
#[derive(Debug)]
pub(crate) struct Patches {
    /// The first stays blank, and stands for every column that has not been written.
    all: Vec<Patch>,
    used: usize,
}

const BLANK: Patch = Patch { written: 0, lanes: [0.0; LANES] };

impl Default for Patches {
    fn default() -> Self {
        Patches { all: vec![BLANK], used: 1 }
    }
}

impl Patches {
    #[inline]
    fn take(&mut self) -> u32 {
        match self.all.get_mut(self.used) {
            Some(spare) => spare.written = 0,
            None => self.all.push(BLANK),
        }
        self.used += 1;
        self.used as u32 - 1
    }

    /// Every overlay has been applied or discarded.
    pub fn reclaim(&mut self) {
        self.used = 1;
    }
}

#[derive(Debug)]
pub(crate) struct Overlay {
    /// Its lanes' rows, in the columns under it.
    rows: Range<usize>,
    /// The numeric columns that a commit must look at.
    pub touched: u64,
    /// Each numeric column's patch.
    patches: SmallVec<[u32; 32]>,
    pub has_values: bool,
    /// For each column of texts or lists, the lanes that have been written.
    values_written: Vec<u64>,
    values: Vec<Value>,
}

impl Overlay {
    pub fn new(class: &Class, rows: Range<usize>) -> Self {
        Overlay {
            touched: 0,
            patches: smallvec![0; class.number_columns.into()],
            has_values: false,
            values_written: vec![0; class.value_columns.into()],
            values: vec![Value::default(); usize::from(class.value_columns) * rows.len()],
            rows,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.touched == 0 && !self.has_values
    }

    #[inline]
    fn patch<'p>(&self, patches: &'p Patches, column: u16) -> &'p Patch {
        &patches.all[if self.touched == 0 { 0 } else { self.patches[usize::from(column)] as usize }]
    }

    #[inline]
    fn patch_mut<'p>(&mut self, patches: &'p mut Patches, column: u16) -> &'p mut Patch {
        let patch = &mut self.patches[usize::from(column)];
        if *patch == 0 {
            *patch = patches.take();
            self.touched |= column_bit(column);
        }
        &mut patches.all[*patch as usize]
    }

    #[inline]
    pub fn number(&self, patches: &Patches, under: &Columns, column: u16, lane: usize) -> f64 {
        let patch = self.patch(patches, column);
        match patch.written >> lane & 1 {
            0 => under.number(column, self.rows.start + lane),
            _ => patch.lanes[lane],
        }
    }

    #[inline]
    pub fn value<'a>(&'a self, under: &'a Columns, column: u16, lane: usize) -> &'a Value {
        match self.has_values && self.values_written[usize::from(column)] >> lane & 1 != 0 {
            false => under.value(column, self.rows.start + lane),
            true => &self.values[usize::from(column) * self.rows.len() + lane],
        }
    }

    #[inline]
    pub fn get(&self, patches: &Patches, under: &Columns, slot: Slot, lane: usize) -> Value {
        match slot.ty.width() {
            0 => self.value(under, slot.column, lane).clone(),
            _ => boxed(slot.ty, |i| self.number(patches, under, slot.column + i, lane)),
        }
    }

    /// Copies the lanes of `mask` from a column of a full block.
    #[inline]
    pub fn read_lanes(
        &self,
        patches: &Patches,
        under: &Columns,
        column: u16,
        into: &mut Lanes,
        mask: u64,
    ) {
        let patch = self.patch(patches, column);
        blend(into, under.lanes(column, self.rows.start), mask);
        blend(into, &patch.lanes, mask & patch.written);
    }

    #[inline]
    pub fn set_number(&mut self, patches: &mut Patches, column: u16, lane: usize, n: f64) {
        let patch = self.patch_mut(patches, column);
        patch.lanes[lane] = n;
        patch.written |= 1 << lane;
    }

    pub fn unset_number(&mut self, patches: &mut Patches, column: u16, lane: usize) {
        self.patch_mut(patches, column).written &= !(1 << lane);
    }

    #[inline]
    pub fn set_lanes(&mut self, patches: &mut Patches, column: u16, from: &Lanes, mask: u64) {
        let patch = self.patch_mut(patches, column);
        blend(&mut patch.lanes, from, mask);
        patch.written |= mask;
    }

    /// `value` must have the slot's type.
    pub fn set(
        &mut self,
        patches: &mut Patches,
        Slot { column, .. }: Slot,
        lane: usize,
        value: Value,
    ) {
        match value {
            Value::Number(n) => self.set_number(patches, column, lane, n),
            Value::Bool(b) => self.set_number(patches, column, lane, b.into()),
            Value::Vector(v) => {
                (column..).zip(v).for_each(|(column, n)| self.set_number(patches, column, lane, n))
            }
            _ => {
                self.has_values = true;
                self.values_written[usize::from(column)] |= 1 << lane;
                self.values[usize::from(column) * self.rows.len() + lane] = value;
            }
        }
    }

    /// Lets go of a text or list that is about to be written again.
    pub fn release(&mut self, column: u16, lane: usize) {
        self.values[usize::from(column) * self.rows.len() + lane] = Value::default();
    }

    /// Takes out each numeric column that was written, with its patch.
    #[inline]
    fn drain_patches(&mut self) -> impl Iterator<Item = (u16, usize)> {
        let touched = std::mem::take(&mut self.touched);
        let past_the_bits = if touched >> 63 == 1 { 64..self.patches.len() } else { 0..0 };
        let columns = bits(touched).chain(past_the_bits);
        columns.map(|column| (column as u16, std::mem::take(&mut self.patches[column]) as usize))
    }

    /// Takes out each text and list that was written, with its column and row.
    #[inline]
    fn drain_values(&mut self, mut each: impl FnMut(u16, usize, Value)) {
        if !std::mem::take(&mut self.has_values) {
            return;
        }
        let columns = self.values_written.iter_mut().zip(self.values.chunks_mut(self.rows.len()));
        for ((written, values), column) in columns.zip(0..) {
            for lane in bits(std::mem::take(written)) {
                each(column, self.rows.start + lane, std::mem::take(&mut values[lane]));
            }
        }
    }

    pub fn discard(&mut self) {
        self.drain_patches().for_each(drop);
        self.drain_values(|_, _, _| {});
    }

    /// Writes it all into the columns under it, and says whether that changed any of them.
    pub fn apply(&mut self, patches: &Patches, under: &mut Columns) -> bool {
        let (rows, mut changed) = (self.rows.clone(), false);
        for (column, patch) in self.drain_patches() {
            let Patch { written, lanes: new } = &patches.all[patch];
            let old = &mut under.numbers[usize::from(column) * under.height..][rows.clone()];
            if *written == u64::MAX {
                changed = changed || old != new;
                old.copy_from_slice(new);
            } else {
                bits(*written).for_each(|lane| {
                    changed |= std::mem::replace(&mut old[lane], new[lane]) != new[lane]
                });
            }
        }
        self.drain_values(|column, row, new| {
            let at = under.at(column, row);
            changed = changed || under.values[at] != new;
            under.values[at] = new;
        });
        changed
    }
}
