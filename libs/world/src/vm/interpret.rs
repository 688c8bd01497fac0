//! The interpreter for one agent. It is the reference for what each instruction means.

use std::sync::atomic::Ordering;

use dramaturg_native::Frame;
use dramaturg_script::program::{CodeId, ContextWord, Op, STATE_COLUMN, V};
use dramaturg_script::value::List;
use dramaturg_script::{Type, Value};
use dramaturg_source::Span;

use super::{Emission, Machine, Registers, Stack, numeric, operators};
use crate::columns;
use crate::fault::converted;
use crate::limits::MAX_CALL_DEPTH;
use crate::{Fault, FaultCode, Schedule};

/// A frame that waits for a function to return.
#[derive(Debug)]
pub(super) struct Caller {
    pub code: CodeId,
    pub pc: usize,
    pub numbers: usize,
    pub values: usize,
    pub wants_value: bool,
}

/// With no loop or call, fewer instructions than this are not worth the way into machine code.
const LONG: usize = 24;

/// How a run of instructions ended.
enum Stop {
    /// A case did, and the next starts here.
    Case(usize),
    End {
        has_value: bool,
    },
}

/// An exception, where it was raised, and the behaviour's own instruction after it.
struct Raised(Fault, Span, usize);

pub(super) fn boxed(n: &Registers, first: u16, ty: Type) -> Value {
    columns::boxed(ty, |i| n[usize::from(first.wrapping_add(i))])
}

#[inline]
pub(super) fn unbox(n: &mut Registers, first: u16, value: &Value, ty: Type) -> Result<(), Fault> {
    let first = usize::from(first);
    let mismatch = || Fault::expected(ty, value);
    match (ty, value) {
        (Type::Number, Value::Number(x)) => n[first] = *x,
        (Type::Bool, Value::Bool(b)) => n[first] = (*b).into(),
        (Type::Number, _) => n[first] = value.to_number().ok_or_else(mismatch)?,
        (Type::Vector, _) => {
            n[first..first + 3].copy_from_slice(&value.to_vector().ok_or_else(mismatch)?)
        }
        _ => return Err(mismatch()),
    }
    Ok(())
}

impl Machine<'_> {
    /// Makes `code` the running frame, with its value registers at `base`.
    #[inline]
    pub(super) fn enter(&mut self, code: CodeId, base: usize) {
        (self.code, self.base) = (self.scene.program.code(code), base);
        let needed = base + usize::from(self.code.values);
        if self.vm.values.len() < needed {
            self.vm.values.resize(needed, Value::default());
        }
    }

    /// Runs a behaviour from an instruction to its end, or to the end of that case alone.
    pub(super) fn run(&mut self, stack: &mut Stack, code: CodeId, mut pc: usize, one_case: bool) {
        self.occasion.behaviour = Some(code);
        loop {
            pc = match self.budgeted(|machine| machine.execute(stack, code, pc)) {
                Ok(Stop::End { .. }) => return,
                Ok(Stop::Case(next)) => next,
                Err(Raised(fault, span, after)) => {
                    self.emit(Emission::Fault(fault), span);
                    end_of_case(&self.scene.program.code(code).ops, after)
                }
            };
            if one_case {
                return;
            }
        }
    }

    /// An expression's value. It has a budget of its own, so that how often it is worked out
    /// changes nothing else.
    pub fn value_of(&mut self, stack: &mut Stack, code: CodeId) -> Result<Value, (Fault, Span)> {
        self.budget = self.full_budget as i64;
        match self.execute(stack, code, 0) {
            Ok(Stop::End { has_value: true }) => Ok(std::mem::take(&mut self.vm.values[0])),
            Ok(_) => Ok(Value::default()),
            Err(Raised(fault, span, _)) => Err((fault, span)),
        }
    }

    /// Puts values where the code that is run next has its parameters.
    pub fn give_arguments(&mut self, code: CodeId, args: impl Iterator<Item = Value>) {
        self.enter(code, 0);
        self.vm.values.iter_mut().zip(args).for_each(|(register, arg)| *register = arg);
    }

    /// As `value_of`, but an exception is reported.
    pub fn evaluate(&mut self, stack: &mut Stack, code: CodeId) -> Option<Value> {
        self.value_of(stack, code)
            .map_err(|(fault, span)| self.emit(Emission::Fault(fault), span))
            .ok()
    }

    fn execute(
        &mut self,
        stack: &mut Stack,
        mut code: CodeId,
        mut pc: usize,
    ) -> Result<Stop, Raised> {
        self.enter(code, 0);
        let (mut ops, mut numbers) = (&self.code.ops[..], 0);
        let mut n = stack.frame(0);
        let mut may_hand_over = ops.len() - pc >= LONG || self.scene.schedule == Schedule::Eager;
        let fault = loop {
            if std::mem::take(&mut may_hand_over)
                && let Some(routine) = self.routine(code, pc)
            {
                let from = Frame { code, pc, numbers, values: self.base };
                Frame { code, pc, numbers, .. } = self.run_native(routine, stack, from);
                (ops, n) = (&self.code.ops, stack.frame(numbers));
                if let Some(fault) = self.vm.raised.take() {
                    pc += 1;
                    break fault;
                }
            }
            let op = &ops[pc];
            pc += 1;
            macro_rules! n {
                ($register:expr) => {
                    n[usize::from($register)]
                };
            }
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(fault) => break fault,
                    }
                };
            }
            macro_rules! finite {
                ($d:expr, $result:expr) => {{
                    let result: f64 = $result;
                    if !result.is_finite() {
                        break numeric::explain(op, n);
                    }
                    n!($d) = result;
                }};
            }
            macro_rules! jump {
                ($to:expr) => {{
                    if ($to as usize) < pc {
                        attempt!(self.spend(1));
                        may_hand_over = true;
                    }
                    pc = $to as usize;
                }};
            }
            match *op {
                Op::Constant { d, k } => n!(d) = k,
                Op::Copy { d, a } => n!(d) = n!(a),
                Op::Own { d, column } => n!(d) = self.own_number(column),
                Op::Add { d, a, b } => finite!(d, n!(a) + n!(b)),
                Op::Subtract { d, a, b } => finite!(d, n!(a) - n!(b)),
                Op::Multiply { d, a, b } => finite!(d, n!(a) * n!(b)),
                Op::Divide { d, a, b } => finite!(d, n!(a) / n!(b)),
                Op::AddK { d, a, k } => finite!(d, n!(a) + k),
                Op::MultiplyK { d, a, k } => finite!(d, n!(a) * k),
                Op::DivideK { d, a, k } => finite!(d, n!(a) / k),
                Op::Compare { test, d, a, b } => n!(d) = test.holds(n!(a), n!(b)).into(),
                Op::Jump { to } => jump!(to),
                Op::Branch { test, a, b, to } if test.holds(n!(a), n!(b)) => jump!(to),
                Op::BranchK { test, a, k, to } if test.holds(n!(a), k) => jump!(to),
                Op::Branch { .. } | Op::BranchK { .. } => {}
                Op::NextCase => return Ok(Stop::Case(pc)),
                Op::End => return Ok(Stop::End { has_value: false }),
                Op::Call { code: callee, numbers: first, values, wants_value } => {
                    attempt!(self.spend(1));
                    if self.vm.callers.len() >= MAX_CALL_DEPTH {
                        break Fault::new(
                            FaultCode::Limit,
                            format!("calls nest over the limit of {MAX_CALL_DEPTH} deep"),
                        );
                    }
                    self.vm.callers.push(Caller {
                        code,
                        pc,
                        numbers,
                        values: self.base,
                        wants_value,
                    });
                    self.enter(callee, self.base + usize::from(values));
                    (code, ops, pc, numbers) =
                        (callee, &self.code.ops, 0, numbers + usize::from(first));
                    (n, may_hand_over) = (stack.frame(numbers), true);
                }
                Op::Return { has_value } => {
                    let Some(caller) = self.vm.callers.pop() else {
                        return Ok(Stop::End { has_value });
                    };
                    (self.code, self.base) = (self.scene.program.code(caller.code), caller.values);
                    (code, ops, pc, numbers) =
                        (caller.code, &self.code.ops, caller.pc, caller.numbers);
                    n = stack.frame(numbers);
                    if caller.wants_value && !has_value {
                        break Fault::new(
                            FaultCode::Type,
                            "this function ended without returning a value",
                        );
                    }
                }
                Op::Wait { wait } => {
                    attempt!(self.wait(n, code, wait));
                    pc = end_of_case(ops, pc);
                }
                _ => attempt!(self.step(op, n, pc - 1)),
            }
        };
        let after = self.vm.callers.first().map_or(pc, |outermost| outermost.pc);
        self.vm.callers.clear();
        Err(Raised(fault, self.code.spans[pc - 1], after))
    }

    /// The instructions that do not change the flow, and are too large for the loop above.
    #[inline(never)]
    pub(super) fn step(&mut self, op: &Op, n: &mut Registers, pc: usize) -> Result<(), Fault> {
        let (code, lane) = (self.code, self.lane);
        let finite = |x: f64, n: &Registers| match x.is_finite() {
            true => Ok(x),
            false => Err(numeric::explain(op, n)),
        };
        match *op {
            Op::Pending { d, column } => {
                n[usize::from(d)] = self.block.next.number(self.patches, self.seen, column, lane)
            }
            Op::Store { column, a } | Op::Defer { column, a } => {
                if matches!(op, Op::Store { .. }) {
                    self.block.own.set_number(self.patches, column, lane, n[usize::from(a)]);
                }
                self.block.next.set_number(self.patches, column, lane, n[usize::from(a)]);
            }
            Op::Unary { f, d, a } => {
                n[usize::from(d)] = finite(numeric::unary(f, n[usize::from(a)]), n)?
            }
            Op::Binary { f, d, a, b } => {
                let result = numeric::binary(f, n[usize::from(a)], n[usize::from(b)]);
                n[usize::from(d)] = finite(result, n)?
            }
            Op::Clock { d, part } => n[usize::from(d)] = self.clock(part),
            Op::Random { d } => n[usize::from(d)] = self.random(),
            Op::Other { d, agent, slot, field } => self.read_fixed(n, d, agent, slot, field)?,
            Op::FieldNumbers { d, of, field, ty } => {
                self.read_numbers(n, d, self.get(of), field, ty)?
            }
            Op::Place { d, of } => {
                unbox(n, d, &Value::Vector(self.place(self.get(of))?), Type::Vector)?
            }
            Op::Unbox { d, a, ty } => unbox(n, d, self.get(a), ty)?,
            Op::Reach { case } => {
                self.scene.program.cases[case as usize].is_reached.store(true, Ordering::Relaxed)
            }
            Op::Change { change } => self.change(n, &code.changes[usize::from(change)])?,
            Op::Effect { effect } => {
                self.effect(n, &code.effects[usize::from(effect)], code.spans[pc])?
            }
            Op::CompareValues { test, d, a, b } => {
                self.spend(self.get(a).weight().min(self.get(b).weight()) - 1)?;
                n[usize::from(d)] = operators::compare(test, self.get(a), self.get(b))?.into();
            }
            _ => self.boxed_step(op, n)?,
        }
        Ok(())
    }

    /// The instructions whose result is a value.
    #[inline]
    fn boxed_step(&mut self, op: &Op, n: &Registers) -> Result<(), Fault> {
        let code = self.code;
        match *op {
            Op::Box { d, a, ty } => self.give(d, boxed(n, a, ty)),
            Op::Move { d, a, ty: Type::Any } => self.give(d, self.get(a).clone()),
            Op::Move { d, a, ty } => self.give(d, converted(self.get(a), ty)?),
            Op::Word { d, word } => self.give(d, self.word(word)),
            Op::Operate { f, d, a, b } => {
                let value = operators::operate(f, self.get(a), self.get(b))?;
                self.spend(value.weight() - 1)?;
                self.give(d, value)
            }
            Op::Index { d, list, index } => {
                let (value, cost) = operators::item(self.get(list), n[usize::from(index)])?;
                self.spend(cost)?;
                self.give(d, value)
            }
            Op::List { d, items } => {
                let items = &code.arguments[usize::from(items)];
                self.spend(items.len())?;
                let list = List::new(items.iter().map(|&item| self.get(item).clone()).collect());
                self.give(d, operators::fitting(list)?)
            }
            Op::Format { d, text } => {
                self.fill(&code.texts[usize::from(text)])?;
                self.give(d, Value::Text(self.vm.text.as_str().into()))
            }
            Op::Name { d, text, cache } => {
                let name = self.name(&code.texts[usize::from(text)], cache)?;
                self.give(d, Value::Text(name))
            }
            Op::Lookup { d, name } => self.lookup(name).and_then(|value| self.give(d, value)),
            Op::Field { d, of, name } => self.give(d, self.field(self.get(of), self.text(name)?)?),
            Op::Builtin { f, d, arguments } => {
                self.builtin(d, f, &code.arguments[usize::from(arguments)])
            }
            Op::Extension { extension, call, d, arguments } => {
                let arguments = &code.arguments[usize::from(arguments)];
                self.extension_call(extension, call, arguments).and_then(|it| self.give(d, it))
            }
            _ => unreachable!("{op:?} is in the interpreter's own loop"),
        }
    }

    /// Pays for a result and puts it in its register. A copy is only made when one of the two is
    /// changed, but by then it is too late to know, the same way in every run, who should pay.
    #[inline(always)]
    pub(super) fn give(&mut self, register: V, value: Value) -> Result<(), Fault> {
        self.spend(value.cost_of_copy())?;
        self.put(register, value);
        Ok(())
    }

    pub(super) fn word(&self, word: ContextWord) -> Value {
        let now = self.scene.clock.now;
        match word {
            ContextWord::Me => self.agent().name.clone().into(),
            ContextWord::Sender => self
                .occasion
                .sender
                .name(self.scene.cast)
                .unwrap_or(self.view().name(self.scene.system))
                .clone()
                .into(),
            ContextWord::State => {
                let state = self.class.states.get(self.own_number(STATE_COLUMN) as usize);
                state.map(|state| state.name.clone()).unwrap_or_default().into()
            }
            ContextWord::Date => format!("{:04}-{:02}-{:02}", now.year, now.month, now.day).into(),
            ContextWord::Time => format!("{:02}:{:02}", now.hour, now.minute).into(),
        }
    }
}

/// The instruction that ends the case that `pc` is in.
fn end_of_case(ops: &[Op], pc: usize) -> usize {
    pc + ops[pc..].iter().take_while(|op| !matches!(op, Op::NextCase | Op::End)).count()
}
