//! The instructions on values that are usually numbers, lists or agents' names, in a frame's own
//! registers. Each checks all that it relies on before it changes anything, and else asks the host.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, SigRef, Value};
use dramaturg_script::Type;
use dramaturg_script::program::{
    Arithmetic, Builtin, Change, Code, How, Op, Root, Source, Step, V,
};

use crate::lists::{self, Helper};
use crate::routine::Gate;
use crate::translate::{BUDGET, Writer};

/// A value is a tag of eight bytes and then its contents. A number's tag is the first, and none of
/// the first three kinds owns any memory.
const SIZE: i64 = size_of::<dramaturg_script::Value>() as i64;
const CONTENTS: i32 = 8;
const NUMBER: i64 = 0;
const LAST_PLAIN: i64 = 2;

fn is_plain(f: Arithmetic) -> bool {
    matches!(f, Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply)
}

pub(crate) fn is_boxed(op: &Op, code: &Code) -> bool {
    let may_be_number = |source: Source| match source {
        Source::Register(_) => true,
        Source::Constant(at) => code.constants[usize::from(at)].ty() == Type::Number,
        Source::Own(_) => false,
    };
    match *op {
        Op::Box { ty: Type::Number, .. } | Op::FieldNumbers { of: Source::Register(_), .. } => true,
        Op::Index { d, list: Source::Register(list), .. } => d != list,
        Op::Unbox { a, ty: Type::Number, .. } | Op::Move { a, ty: Type::Any, .. } => {
            may_be_number(a)
        }
        Op::Operate { f, a, b, .. } => is_plain(f) && may_be_number(a) && may_be_number(b),
        Op::CompareValues { a: Source::Register(_), b: Source::Constant(_), .. } => true,
        Op::CompareValues { a, b, .. } => may_be_number(a) && may_be_number(b),
        Op::Builtin { f: Builtin::Length, arguments, .. } => {
            matches!(code.arguments[usize::from(arguments)][..], [Source::Register(_)])
        }
        Op::Change { change } => {
            let Change { root, path, how, value, .. } = &code.changes[usize::from(change)];
            let is_known = match (&path[..], *how) {
                ([], How::Operate(f)) => is_plain(f),
                ([], _) | ([Step::Index(_)], How::Set) => true,
                _ => false,
            };
            is_known && matches!(root, Root::Local(_) | Root::Untyped(_)) && may_be_number(*value)
        }
        _ => false,
    }
}

/// One instruction as it is written, with where to go if it is the host's after all.
struct Attempt<'w, 'a> {
    writer: &'w mut Writer<'a>,
    code: &'w Code,
    unusual: Block,
}

impl Writer<'_> {
    pub fn boxed(&mut self, op: &Op, code: &Code, pc: usize) {
        self.or_else_host(pc, |writer, unusual| Attempt { writer, code, unusual }.write(op));
    }
}

impl Attempt<'_, '_> {
    fn write(&mut self, op: &Op) {
        let zero = self.writer.out.ins().f64const(0.0);
        let (d, x) = match *op {
            Op::Box { d, a, .. } => (d, self.writer.read(a)),
            Op::Move { d, a, .. } => (d, self.number(a)),
            Op::Operate { f, d, a, b } => {
                let (a, b) = (self.number(a), self.number(b));
                (d, self.operate(f, a, b))
            }
            Op::Index { d, list: Source::Register(list), index } => {
                let args = [self.address(list), self.address(d), self.writer.read(index)];
                self.call(self.writer.copier, lists::item as *const (), args);
                return;
            }
            Op::FieldNumbers { d, of: Source::Register(of), field, ty } => {
                let is_read = self.writer.read_other(d..d + ty.width(), of, field);
                return self.go_on_if(is_read);
            }
            Op::Unbox { d, a, .. } => {
                let x = self.number(a);
                return self.writer.write(d, x);
            }
            Op::CompareValues { test, d, a, b } => {
                let (a, b) = match (a, b) {
                    (Source::Register(a), Source::Constant(b))
                        if self.code.constants[usize::from(b)].ty() != Type::Number =>
                    {
                        let args = [self.address(a), self.writer.constant(b), zero];
                        (self.call(self.writer.copier, lists::order as *const (), args), zero)
                    }
                    _ => (self.number(a), self.number(b)),
                };
                let holds = self.writer.compare_values(test, a, b);
                let one = self.writer.out.ins().f64const(1.0);
                let result = self.writer.out.ins().select(holds, one, zero);
                return self.writer.write(d, result);
            }
            Op::Builtin { d, arguments, .. } => {
                let Source::Register(list) = self.code.arguments[usize::from(arguments)][0] else {
                    unreachable!("it is boxed")
                };
                let budget = self.writer.gauge(BUDGET);
                self.require(IntCC::SignedGreaterThan, budget, 0);
                let length = self.help(lists::length, list, [zero; 2]);
                self.put(d, length);
                return self.writer.set_gauge(BUDGET, budget, -1);
            }
            Op::Change { change } => return self.change(&self.code.changes[usize::from(change)]),
            _ => unreachable!("{op:?} is not boxed"),
        };
        self.put(d, x);
    }

    fn change(&mut self, change: &Change) {
        let (Root::Local(local) | Root::Untyped(local)) = change.root else {
            unreachable!("it is boxed")
        };
        let x = self.number(change.value);
        match (&change.path[..], change.how) {
            (&[Step::Index(index)], _) => {
                let index = self.writer.read(index);
                self.help(lists::set_item, local, [index, x]);
            }
            (_, How::Append) => _ = self.help(lists::append, local, [x; 2]),
            (_, how) => {
                let old = self.number(Source::Register(local));
                let new = if let How::Operate(f) = how { self.operate(f, old, x) } else { x };
                self.put(local, new);
            }
        }
    }

    fn go_on_if(&mut self, condition: Value) {
        self.writer.go_on_if(condition, self.unusual);
    }

    fn require(&mut self, test: IntCC, value: Value, bound: i64) {
        let bound = self.writer.out.ins().iconst(I64, bound);
        let holds = self.writer.out.ins().icmp(test, value, bound);
        self.go_on_if(holds);
    }

    /// The host makes a frame's registers when it first does something in it.
    fn address(&mut self, register: V) -> Value {
        let writer = &mut *self.writer;
        let count = writer.gauge(offset_of!(Gate, value_count) as i32);
        let first = writer.gauge(offset_of!(Gate, values) as i32);
        let [register, size] = [register.into(), SIZE].map(|n| writer.out.ins().iconst(I64, n));
        let at = writer.out.ins().iadd(writer.values, register);
        let exists = writer.out.ins().icmp(IntCC::UnsignedLessThan, at, count);
        self.go_on_if(exists);
        let offset = self.writer.out.ins().imul(at, size);
        self.writer.out.ins().iadd(first, offset)
    }

    fn number(&mut self, source: Source) -> Value {
        let address = match source {
            Source::Register(register) => self.address(register),
            Source::Constant(at) => {
                let constant = self.code.constants[usize::from(at)].to_number();
                return self.writer.out.ins().f64const(constant.expect("it is boxed"));
            }
            Source::Own(_) => unreachable!("it is boxed"),
        };
        let tag = self.writer.out.ins().load(I64, MemFlagsData::trusted(), address, 0);
        self.require(IntCC::Equal, tag, NUMBER);
        self.writer.out.ins().load(F64, MemFlagsData::trusted(), address, CONTENTS)
    }

    fn put(&mut self, register: V, x: Value) {
        let address = self.address(register);
        let tag = self.writer.out.ins().load(I64, MemFlagsData::trusted(), address, 0);
        let (last, out) = (self.writer.out.ins().iconst(I64, LAST_PLAIN), &mut self.writer.out);
        let (owner, plain) = (out.create_block(), out.create_block());
        let is_plain = out.ins().icmp(IntCC::UnsignedLessThanOrEqual, tag, last);
        out.ins().brif(is_plain, plain, &[], owner, &[]);
        out.set_cold_block(owner);
        out.switch_to_block(owner);
        self.call(self.writer.helper, lists::clear as *const (), [address, x, x]);
        self.writer.out.ins().jump(plain, &[]);
        self.writer.out.switch_to_block(plain);
        let tag = self.writer.out.ins().iconst(I64, NUMBER);
        self.writer.out.ins().store(MemFlagsData::trusted(), tag, address, 0);
        self.writer.out.ins().store(MemFlagsData::trusted(), x, address, CONTENTS);
    }

    fn operate(&mut self, f: Arithmetic, a: Value, b: Value) -> Value {
        let result = match f {
            Arithmetic::Add => self.writer.out.ins().fadd(a, b),
            Arithmetic::Subtract => self.writer.out.ins().fsub(a, b),
            _ => self.writer.out.ins().fmul(a, b),
        };
        let is_finite = self.writer.is_finite(result);
        self.go_on_if(is_finite);
        result
    }

    fn help(&mut self, helper: Helper, list: V, [index, x]: [Value; 2]) -> Value {
        let list = self.address(list);
        self.call(self.writer.helper, helper as *const (), [list, index, x])
    }

    fn call(&mut self, signature: SigRef, helper: *const (), args: [Value; 3]) -> Value {
        let out = &mut self.writer.out;
        let helper = out.ins().iconst(I64, helper as usize as i64);
        let call = out.ins().call_indirect(signature, helper, &args);
        let result = out.inst_results(call)[0];
        let is_number = out.ins().fcmp(FloatCC::Ordered, result, result);
        self.go_on_if(is_number);
        result
    }
}
