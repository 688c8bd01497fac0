//! Runs a reflex or an action on all the agents of a block at once, an instruction at a time.
//!
//! Lanes that branch away wait at their target until the others get there. A lane that meets
//! anything but numbers, agents' names and brief communiques (a command, a loop, an exception)
//! leaves with its registers, and finishes in the interpreter from that instruction on. So this has
//! no semantics of its own.

mod arithmetic;
mod mail;
mod names;
mod values;

use dramaturg_script::Value;
use dramaturg_script::program::{Code, CodeId, Comparison, N, Op, STATE_COLUMN, StateId};

use self::arithmetic::{Numbers, compared};
use self::values::Values;
use super::{Machine, Occasion, Stack};
use crate::block::{LANES, bits};
use crate::inboxes::{Delivered, Link};

/// Code with more registers than this would not stay in the processor's cache.
const MOST_REGISTERS: usize = 256;

/// What an instruction on a whole block takes, in loop turns; and one that goes lane by lane.
const WORK_OF_A_COLUMN: u64 = 2;
const WORK_OF_THE_LANES: u64 = 32;

/// A frame for a whole block.
#[derive(Debug, Default)]
pub(super) struct Registers {
    /// The numeric registers, then the numbers in the value registers, then two for constants.
    numbers: Numbers,
    /// The value registers, and one for names that are in none.
    values: Vec<Values>,
    /// The lanes that wait at each instruction.
    parked: Vec<u64>,
}

/// The lanes that an instruction cannot be done for. It has then been done for none.
type Outcome<T = ()> = Result<T, u64>;

fn unless(lanes: u64) -> Outcome {
    if lanes == 0 { Ok(()) } else { Err(lanes) }
}

/// One behaviour's run.
struct Crowd<'m, 'a> {
    machine: &'m mut Machine<'a>,
    registers: &'m mut Registers,
    id: CodeId,
    code: &'a Code,
    /// In an action, the signal that each lane is taking.
    mail: Option<(&'m Delivered, &'m [Link; LANES])>,
    /// The lanes that are at this instruction, those that wait at later ones, and those whose case
    /// has spent something.
    mask: u64,
    waiting: u64,
    owing: u64,
}

impl<'a> Machine<'a> {
    /// Runs the reflexes of all the block's agents.
    pub fn all_reflexes(&mut self, stack: &mut Stack) {
        let alive = self.block.alive;
        if self.block.agents.len() < LANES {
            return bits(alive).for_each(|lane| {
                self.select(lane);
                self.reflexes(stack);
            });
        }
        for reflex in &self.class.reflexes {
            let lanes = alive & self.lanes_in(reflex.state);
            let unfit = self.as_crowd(reflex.code, None, lanes, |crowd| crowd.run(stack));
            for lane in bits(unfit) {
                self.select(lane);
                self.run(stack, reflex.code, 0, false);
            }
        }
    }

    /// The lanes of a full block that are in a state, if one is given.
    fn lanes_in(&self, state: Option<StateId>) -> u64 {
        state.map_or(u64::MAX, |state| {
            let states = self.seen.lanes(STATE_COLUMN, self.block.rows.start);
            compared(Comparison::EQ, states, &[state.0.into(); LANES])
        })
    }

    /// Gives the lanes back if the code is too large.
    #[inline]
    fn as_crowd(
        &mut self,
        id: CodeId,
        mail: Option<(&Delivered, &[Link; LANES])>,
        mask: u64,
        work: impl FnOnce(&mut Crowd<'_, 'a>),
    ) -> u64 {
        let code = self.scene.program.code(id);
        let (values, used) = (usize::from(code.values), usize::from(code.numbers));
        if mask == 0 || used + values > MOST_REGISTERS {
            return mask;
        }
        let mut all = self.vm.crowd.take().unwrap_or_default();
        all.numbers.reserve(used + values + 2);
        all.values.resize_with(all.values.len().max(values + 1), Values::default);
        all.values[..values].iter_mut().for_each(|it| (it.numbers, it.agents) = (0, 0));
        all.parked.resize(all.parked.len().max(code.ops.len()), 0);
        let registers = &mut *all;
        work(&mut Crowd { machine: self, registers, id, code, mail, mask, waiting: 0, owing: 0 });
        self.vm.crowd = Some(all);
        0
    }
}

impl Crowd<'_, '_> {
    fn run(&mut self, stack: &mut Stack) {
        for (pc, op) in self.code.ops.iter().enumerate() {
            if self.mask | self.waiting == 0 {
                break;
            }
            self.mask |= std::mem::take(&mut self.registers.parked[pc]);
            self.waiting &= !self.mask;
            self.machine.vm.out.work += WORK_OF_A_COLUMN;
            while self.mask != 0
                && let Err(leaving) = self.step(op, pc)
            {
                self.leave(stack, pc, leaving);
            }
        }
    }

    #[inline]
    fn step(&mut self, op: &Op, pc: usize) -> Outcome {
        let (mask, keep) = (self.mask, self.keep());
        let (machine, numbers) = (&mut *self.machine, &mut self.registers.numbers);
        let block = &mut *machine.block;
        match *op {
            Op::NextCase | Op::End => self.end_case(),
            Op::Jump { to } if to as usize > pc => self.park(mask, to),
            Op::Branch { test, a, b, to } if to as usize > pc => {
                let taken = compared(test, &numbers[a], &numbers[b]);
                self.park(mask & taken, to)
            }
            Op::BranchK { test, a, k, to } if to as usize > pc => {
                let taken = arithmetic::compared_with(test, &numbers[a], k);
                self.park(mask & taken, to)
            }
            Op::Own { d, column } | Op::Pending { d, column } => {
                let overlay = if matches!(op, Op::Own { .. }) { &block.own } else { &block.next };
                overlay.read_lanes(machine.patches, machine.seen, column, &mut numbers[d], keep);
            }
            Op::Store { column, a } | Op::Defer { column, a } => {
                if matches!(op, Op::Store { .. }) {
                    block.own.set_lanes(machine.patches, column, &numbers[a], mask);
                }
                block.next.set_lanes(machine.patches, column, &numbers[a], mask);
            }
            Op::Clock { d, part } => {
                let k = machine.clock(part);
                self.compute(&Op::Constant { d, k })?
            }
            Op::Random { d } => bits(mask).for_each(|lane| {
                machine.select(lane);
                numbers[d][lane] = machine.random();
            }),
            Op::Other { d, agent, slot, .. } if machine.scene.cast.agent(agent).alive => {
                // The agent itself must see what its own ASL has written.
                let lane = machine.scene.cast.agent(agent).seat.lane();
                unless(mask & u64::from(block.agents[lane] == agent) << lane)?;
                let (seen, row) = machine.scene.cast.seen(agent);
                for i in 0..slot.ty.width() {
                    self.compute(&Op::Constant { d: d + i, k: seen.number(slot.column + i, row) })?;
                }
            }
            Op::Box { .. }
            | Op::Unbox { .. }
            | Op::Move { .. }
            | Op::Operate { .. }
            | Op::CompareValues { .. } => self.on_numbers(op)?,
            Op::Word { .. }
            | Op::Name { .. }
            | Op::Lookup { .. }
            | Op::FieldNumbers { .. }
            | Op::Place { .. } => {
                machine.vm.out.work += WORK_OF_THE_LANES;
                self.on_names(op)?
            }
            Op::Effect { effect } => self.send(&self.code.effects[usize::from(effect)])?,
            _ => self.compute(op)?,
        }
        Ok(())
    }

    /// The lanes whose registers may be written. One that waits may have something in any register;
    /// one that is done has not.
    fn keep(&self) -> u64 {
        if self.waiting == 0 { u64::MAX } else { self.mask }
    }

    #[inline]
    fn compute(&mut self, op: &Op) -> Outcome {
        let keep = self.keep();
        unless(arithmetic::compute(op, &mut self.registers.numbers, self.mask, keep))
    }

    fn park(&mut self, lanes: u64, to: u32) {
        self.registers.parked[to as usize] |= lanes;
        self.waiting |= lanes;
        self.mask &= !lanes;
    }

    #[inline]
    fn end_case(&mut self) {
        for lane in bits(self.mask & self.owing) {
            let tally = &mut self.machine.block.tallies[lane];
            tally.spent += u64::from(std::mem::take(&mut tally.owed));
        }
        self.owing &= !self.mask;
    }

    #[inline(never)]
    fn leave(&mut self, stack: &mut Stack, pc: usize, lanes: u64) {
        let (machine, Registers { numbers, values, .. }) = (&mut *self.machine, &*self.registers);
        let used = self.code.numbers;
        for lane in bits(lanes) {
            machine.select(lane);
            machine.enter(self.id, 0);
            (0..used).zip(stack.frame(0)).for_each(|(at, own): (N, _)| *own = numbers[at][lane]);
            for (at, all) in (0..self.code.values).zip(values) {
                if all.numbers >> lane & 1 != 0 {
                    machine.put(at, Value::Number(numbers[used + at][lane]));
                } else if all.agents >> lane & 1 != 0 {
                    machine.put(at, machine.scene.cast.seated(all.seats[lane]).name.clone().into());
                }
            }
            if let Some((delivered, links)) = self.mail {
                machine.occasion = Occasion::of(delivered, links[lane].mail);
            }
            machine.run(stack, self.id, pc, false);
        }
        self.mask &= !lanes;
        self.owing &= !lanes;
    }
}
