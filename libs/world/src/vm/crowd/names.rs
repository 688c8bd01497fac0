//! Names of agents, each held as its agent's seat, and the variables that are read through them.

use dramaturg_script::Value;
use dramaturg_script::program::{ContextWord, FieldId, N, Op, Source, V};

use super::{Crowd, Outcome, Registers, unless};
use crate::block::{LANES, bits, blend, each_lane};
use crate::cast::Cast;
use crate::letter::Sender;
use crate::seating::Seat;
use crate::vm::Scene;
use crate::vm::references::only_fill;

#[inline(always)]
pub(super) fn seat_named(scene: &Scene, name: &Value) -> Option<Seat> {
    if let Value::Text(name) = name { scene.cast.seat_named(scene.program, name) } else { None }
}

#[inline(always)]
pub(super) fn plain(cast: &Cast, seat: Option<Seat>) -> Seat {
    seat.filter(|&seat| cast.seating.is_plain(seat)).unwrap_or(Seat::NONE)
}

/// Fails for the lanes that are given [`Seat::NONE`].
#[inline(always)]
fn find(seats: &mut [Seat; LANES], mask: u64, mut seat: impl FnMut(usize) -> Seat) -> Outcome {
    let mut failed = 0;
    each_lane(
        mask,
        #[inline(always)]
        |lane| match seat(lane) {
            Seat::NONE => failed |= 1 << lane,
            found => seats[lane] = found,
        },
    );
    unless(failed)
}

impl Crowd<'_, '_> {
    #[inline(never)]
    pub(super) fn on_names(&mut self, op: &Op) -> Outcome {
        let (scene, mask, block) = (self.machine.scene, self.mask, self.machine.block.number);
        let d = match *op {
            Op::Word { d, word: ContextWord::Me } => {
                let me = |lane| plain(scene.cast, Some(Seat::new(block, lane)));
                find(&mut self.registers.values[usize::from(d)].seats, mask, me).map(|()| d)?
            }
            Op::Word { d, word: ContextWord::Sender } if let Some((all, links)) = self.mail => {
                let sender = |lane: usize| match all.mail(links[lane].mail).sender() {
                    Sender::Seated(seat) => plain(scene.cast, Some(seat)),
                    Sender::Named(name) => plain(scene.cast, seat_named(&scene, &name.into())),
                    Sender::Nobody => Seat::NONE,
                };
                find(&mut self.registers.values[usize::from(d)].seats, mask, sender).map(|()| d)?
            }
            Op::Name { d, text, cache } => self.fill_in(d, text, cache).map(|()| d)?,
            Op::Lookup { d, name: Source::Register(name) } => self.copy(d, name).map(|()| d)?,
            Op::FieldNumbers { d, of, field, ty } => return self.gather(d, of, field, ty.width()),
            Op::Place { d, of } => return self.gather(d, of, FieldId::LOCATION, 3),
            _ => return Err(mask),
        };
        let value = &mut self.registers.values[usize::from(d)];
        (value.numbers, value.agents) = (value.numbers & !mask, value.agents | mask);
        Ok(())
    }

    fn copy(&mut self, d: V, from: V) -> Outcome {
        let (from, keep) = (self.seats(Source::Register(from))?, self.keep());
        if let Ok([from, into]) = self.registers.values.get_disjoint_mut([from, d.into()]) {
            blend(&mut into.seats, &from.seats, keep);
        }
        Ok(())
    }

    /// The value register that has the agents that an operand names.
    #[inline]
    pub(super) fn seats(&mut self, source: Source) -> Outcome<usize> {
        let (machine, spare) = (&*self.machine, usize::from(self.code.values));
        let (values, scene) = (&mut self.registers.values, &machine.scene);
        match source {
            Source::Register(at) => {
                return unless(self.mask & !values[usize::from(at)].agents).map(|()| at.into());
            }
            Source::Own(column) => find(
                &mut values[spare].seats,
                self.mask,
                #[inline(always)]
                |lane| {
                    let name = machine.block.own.value(machine.seen, column, lane);
                    seat_named(scene, name).unwrap_or(Seat::NONE)
                },
            )?,
            Source::Constant(at) => {
                let seat = seat_named(scene, &self.code.constants[usize::from(at)]);
                values[spare].seats.fill(seat.ok_or(self.mask)?)
            }
        }
        Ok(spare)
    }

    fn fill_in(&mut self, d: V, text: u16, cache: u32) -> Outcome {
        let (pieces, scene) = (&self.code.texts[usize::from(text)], self.machine.scene);
        match only_fill(pieces) {
            Some(Source::Register(name)) if pieces.len() == 1 => self.copy(d, name)?,
            Some(Source::Own(column)) if pieces.len() == 1 => {
                let (own, seen) = (&self.machine.block.own, self.machine.seen);
                find(
                    &mut self.registers.values[usize::from(d)].seats,
                    self.mask,
                    #[inline(always)]
                    |lane| plain(scene.cast, seat_named(&scene, own.value(seen, column, lane))),
                )?
            }
            Some(fill @ Source::Register(_)) => {
                let numbers = self.number(fill, 0)?;
                let Registers { numbers: all, values, .. } = &mut *self.registers;
                let (numbers, seats) = (&all[numbers], &mut values[usize::from(d)].seats);
                let mut seat = self.machine.vm.caches[cache as usize].seats(&scene.cast.seating);
                find(seats, self.mask, |lane| seat(numbers[lane]))?
            }
            _ => return Err(self.mask),
        }
        self.machine.vm.cache_counts.hits += u64::from(self.mask.count_ones());
        Ok(())
    }

    /// Reads a variable of the agents that are named, for those of one class at a time. What it has
    /// read before it fails is in registers that held nothing.
    fn gather(&mut self, d: N, of: Source, field: FieldId, width: u16) -> Outcome {
        let (seats, machine) = (self.seats(of)?, &*self.machine);
        let seats = &self.registers.values[seats].seats;
        let (cast, block, mut left) = (machine.scene.cast, &*machine.block, self.mask);
        while let Some(first) = bits(left).next() {
            let class = cast.seating.row(seats[first]).0;
            let (seen, mut others) = (&cast.troupes[class.index()].seen, 0);
            let column = machine.scene.program.class(class).column(field, width.into());
            for (column, d) in (column.ok_or(left)?..).zip(d..d + width) {
                let (from, into) = (seen.column(column), &mut self.registers.numbers[d]);
                let row = cast.seating.rows();
                each_lane(left, |lane| match row(seats[lane]) {
                    (its_class, _) if its_class != class => others |= 1 << lane,
                    _ if seats[lane] == Seat::new(block.number, lane) => {
                        into[lane] = block.own.number(machine.patches, seen, column, lane)
                    }
                    (_, row) => into[lane] = from[row],
                });
            }
            left = others;
        }
        Ok(())
    }
}
