//! A dynamic reference to another agent's numbers, read for all the lanes of a block at once.

use dramaturg_script::program::{AgentId, Code, FieldId, N, Op, Piece, Source};
use dramaturg_script::{Type, Value};

use super::Machine;
use crate::block::{Lanes, bits};

/// A longer name costs something to fill in, and only the interpreter keeps the budget.
const SHORT_NAME: usize = 16;

/// How each lane knows whom to read.
#[derive(Clone, Copy)]
enum Whom {
    /// By a name in a column of its own, as in `leader.location`.
    Named(u16),
    /// By the number in a register, as in `{@Fish{@i}.location}`.
    Numbered { index: N, cache: u32 },
}

/// Some instructions whose only lasting effect is to read one variable into registers.
pub(super) struct Gather {
    whom: Whom,
    d: N,
    field: FieldId,
    ty: Type,
    pub length: usize,
}

impl Gather {
    #[inline]
    pub fn at(code: &Code, pc: usize) -> Option<Gather> {
        match code.ops[pc..] {
            [Op::FieldNumbers { d, of: Source::Own(column), field, ty }, ..] => {
                Some(Gather { whom: Whom::Named(column), d, field, ty, length: 1 })
            }
            [
                Op::Box { d: boxed, a: index, ty: Type::Number },
                Op::Name { d: built, text, cache },
                Op::Lookup { d: found, name },
                Op::FieldNumbers { d, of, field, ty },
                ..,
            ] if (name, of) == (Source::Register(built), Source::Register(found)) => {
                let fill = Piece::Value(Source::Register(boxed));
                let is_filled_in = code.texts[usize::from(text)].contains(&fill);
                let whom = Whom::Numbered { index, cache };
                is_filled_in.then_some(Gather { whom, d, field, ty, length: 4 })
            }
            _ => None,
        }
    }
}

impl Machine<'_> {
    /// Where an agent has a variable, if it has it with just that type.
    #[inline]
    pub(super) fn column_of(&self, id: AgentId, field: FieldId, ty: Type) -> Option<u16> {
        let class = self.scene.program.class(self.scene.cast.agent(id).class);
        class.variable(field).filter(|it| it.slot.ty == ty).map(|it| it.slot.column)
    }

    /// Gives the lanes of `mask` that it has not been done for: those whose agent is not where it
    /// was last time, or is themselves.
    pub(super) fn gather(&mut self, gather: &Gather, registers: &mut [Lanes], mask: u64) -> u64 {
        let (cast, mut missed, mut last) = (self.scene.cast, 0, None);
        for lane in bits(mask) {
            let id = self.whom(gather.whom, registers, lane);
            let found = id.filter(|&id| id != self.block.agents[lane]).and_then(|id| {
                let agent = cast.agent(id);
                if last.is_none_or(|(class, _, _)| class != agent.class) {
                    let column = self.column_of(id, gather.field, gather.ty)?;
                    last = Some((agent.class, cast.seen(id).0, column));
                }
                Some((last?, agent.row as usize))
            });
            let Some(((_, seen, column), row)) = found else {
                missed |= 1 << lane;
                continue;
            };
            for i in 0..gather.ty.width() {
                registers[usize::from(gather.d + i)][lane] = seen.number(column + i, row);
            }
        }
        if matches!(gather.whom, Whom::Numbered { .. }) {
            self.vm.cache_counts.hits += u64::from((mask & !missed).count_ones());
        }
        missed
    }

    #[inline]
    fn whom(&self, whom: Whom, registers: &[Lanes], lane: usize) -> Option<AgentId> {
        let cast = self.scene.cast;
        match whom {
            Whom::Named(column) => match self.block.own.value(self.seen, column, lane) {
                Value::Text(name) => cast.find(self.scene.program, name),
                _ => None,
            },
            Whom::Numbered { index, cache } => {
                let name =
                    self.vm.caches[cache as usize].numbered(registers[usize::from(index)][lane])?;
                cast.by_hint(name)
                    .filter(|&id| name.len() < SHORT_NAME && cast.agent(id).namesake.is_none())
            }
        }
    }
}
