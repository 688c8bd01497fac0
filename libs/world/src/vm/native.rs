//! Handing a run over to machine code, and doing for it what it cannot.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use dramaturg_native::{Frame, Gauges, Host, Routine};
use dramaturg_script::Value;
use dramaturg_script::program::{CodeId, FieldId, Op, Program};

use super::interpret::Caller;
use super::{Machine, Registers, Stack};
use crate::limits::MAX_CALL_DEPTH;
use crate::world::Schedule;

/// After so many loop turns, calls and cases in the interpreter, the code that it is in is compiled.
/// So what is compiled is what takes time, and compiling takes about as long as those did.
const HOT: u32 = 20_000;

/// Each takes some tens of kB.
const MAX_ROUTINES: usize = 1_000;

/// The machine code of a program, as far as it has been made.
pub(crate) struct Routines {
    all: Vec<OnceLock<Option<Box<Routine>>>>,
    count: AtomicUsize,
}

impl Routines {
    pub fn new(program: &Program) -> Self {
        Routines { all: program.codes.iter().map(|_| OnceLock::new()).collect(), count: 0.into() }
    }

    pub fn count(&self) -> usize {
        self.all.iter().filter(|it| it.get().is_some_and(Option::is_some)).count()
    }

    #[cold]
    fn compile(&self, program: &Program, code: CodeId) -> &Option<Box<Routine>> {
        self.all[code.index()].get_or_init(|| {
            let has_room = self.count.fetch_add(1, Ordering::Relaxed) < MAX_ROUTINES;
            has_room.then(|| Routine::compile(program, code)).flatten().map(Box::new)
        })
    }
}

impl<'a> Machine<'a> {
    /// The machine code that could go on from an instruction.
    #[inline]
    pub(super) fn routine(&mut self, code: CodeId, pc: usize) -> Option<&'a Routine> {
        let routines = self.scene.routines;
        let made = match routines.all[code.index()].get() {
            Some(made) => made,
            None => {
                self.vm.heat += 1;
                match self.scene.schedule {
                    Schedule::Usual if self.vm.heat >= HOT => self.vm.heat = 0,
                    Schedule::Eager => self.vm.heat = 0,
                    Schedule::Usual => return None,
                    Schedule::Shuffled(_) => {
                        self.vm.heat = 0;
                        return None;
                    }
                }
                routines.compile(self.scene.program, code)
            }
        };
        made.as_deref().filter(|routine| routine.can_start_at(pc))
    }

    /// Gives the frame that the interpreter goes on in, whose callers are as if it had called them.
    /// If that instruction has raised an exception already, `vm.raised` has it.
    #[inline(never)]
    pub(super) fn run_native(
        &mut self,
        routine: &Routine,
        stack: &mut Stack,
        from: Frame,
    ) -> Frame {
        let calls = (MAX_CALL_DEPTH - self.vm.callers.len()) as i64;
        let (gauges, mut frames) =
            (Gauges { budget: self.budget, calls }, std::mem::take(&mut self.vm.frames));
        self.budget = routine.run(from, (self, &mut stack.0), gauges, &mut frames).budget;
        for &Frame { code, pc, numbers, values } in frames[1..].iter().rev() {
            self.enter(code, values);
            let wants_value = matches!(self.code.ops[pc], Op::Call { wants_value: true, .. });
            self.vm.callers.push(Caller { code, pc: pc + 1, numbers, values, wants_value });
        }
        let innermost = frames[0];
        self.vm.frames = frames;
        self.enter(innermost.code, innermost.values);
        innermost
    }
}

impl Host for Machine<'_> {
    #[inline]
    fn values(&mut self) -> &mut [Value] {
        &mut self.vm.values
    }

    #[inline]
    fn read_other(&self, name: usize, field: FieldId, into: &mut [f64]) -> bool {
        self.vm.values.get(name).and_then(|name| self.read_other(name, field, into)).is_some()
    }

    #[inline]
    fn steps(
        &mut self,
        code: CodeId,
        (first, values): (usize, usize),
        end: usize,
        n: &mut Registers,
        budget: &mut i64,
    ) -> usize {
        self.enter(code, values);
        self.budget = *budget;
        let (ops, mut pc) = (&self.code.ops[..end], first);
        while pc < end {
            let done = self.shortcut(&ops[pc..], n);
            if done == 0 && !self.step_or_raise(&ops[pc], n, pc) {
                break;
            }
            pc += done.max(1);
        }
        *budget = self.budget;
        pc
    }
}

impl Machine<'_> {
    #[inline(never)]
    fn step_or_raise(&mut self, op: &Op, n: &mut Registers, pc: usize) -> bool {
        self.step(op, n, pc).map_err(|fault| self.vm.raised = Some(fault)).is_ok()
    }
}
