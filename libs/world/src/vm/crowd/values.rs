//! Value registers, for as long as they hold numbers or agents' names. An instruction on numbers in
//! them is done as the numeric one that it comes to.

use dramaturg_script::program::{Arithmetic, Binary, N, Op, Source, V};
use dramaturg_script::{Type, Value};

use super::{Crowd, Outcome, unless};
use crate::block::LANES;
use crate::seating::Seat;

#[derive(Debug)]
pub(super) struct Values {
    /// The lanes in which it is a number, and those in which it is the plain name of an agent.
    pub numbers: u64,
    pub agents: u64,
    pub seats: [Seat; LANES],
}

impl Default for Values {
    fn default() -> Self {
        Values { numbers: 0, agents: 0, seats: [Seat::NONE; LANES] }
    }
}

impl Crowd<'_, '_> {
    /// Where a value register's numbers are.
    pub(super) fn numbers_of(&self, register: V) -> N {
        self.code.numbers + register
    }

    /// The register that has an instruction's first or second operand, which must be a number.
    #[inline]
    pub(super) fn number(&mut self, source: Source, nth: u16) -> Outcome<N> {
        match source {
            Source::Register(at) => {
                let others = self.mask & !self.registers.values[usize::from(at)].numbers;
                unless(others).map(|()| self.numbers_of(at))
            }
            Source::Constant(at) if let Value::Number(k) = self.code.constants[usize::from(at)] => {
                let d = self.numbers_of(self.code.values + nth);
                self.compute(&Op::Constant { d, k }).map(|()| d)
            }
            _ => Err(self.mask),
        }
    }

    #[inline]
    pub(super) fn on_numbers(&mut self, op: &Op) -> Outcome {
        let (value, numeric) = match *op {
            Op::Unbox { d, a, ty: Type::Number } => (None, Op::Copy { d, a: self.number(a, 0)? }),
            Op::CompareValues { test, d, a, b } => {
                (None, Op::Compare { test, d, a: self.number(a, 0)?, b: self.number(b, 1)? })
            }
            Op::Box { d, a, ty: Type::Number } => (Some(d), Op::Copy { d: self.numbers_of(d), a }),
            Op::Move { d, a, ty: Type::Any } => {
                (Some(d), Op::Copy { d: self.numbers_of(d), a: self.number(a, 0)? })
            }
            Op::Operate { f, d: value, a, b } => {
                let (d, a, b) = (self.numbers_of(value), self.number(a, 0)?, self.number(b, 1)?);
                let numeric = match f {
                    Arithmetic::Add => Op::Add { d, a, b },
                    Arithmetic::Subtract => Op::Subtract { d, a, b },
                    Arithmetic::Multiply => Op::Multiply { d, a, b },
                    Arithmetic::Divide => Op::Divide { d, a, b },
                    Arithmetic::Modulo => Op::Binary { f: Binary::Modulo, d, a, b },
                };
                (Some(value), numeric)
            }
            _ => return Err(self.mask),
        };
        self.compute(&numeric)?;
        if let Some(value) = value {
            let value = &mut self.registers.values[usize::from(value)];
            (value.numbers, value.agents) = (value.numbers | self.mask, value.agents & !self.mask);
        }
        Ok(())
    }
}
