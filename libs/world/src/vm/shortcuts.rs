//! The usual cases of the instructions that machine code asks for, done with no ado.
//!
//! A shortcut either does just what the interpreter would, to the unit of budget, or does nothing.

use dramaturg_script::limits::MAX_TEXT_BYTES;
use dramaturg_script::program::{Arithmetic, Builtin, Change, How, Op, Root, Source, Step};
use dramaturg_script::value::{TEXT_UNIT, whole};
use dramaturg_script::{Type, Value};

use super::{Machine, Registers, operators};

impl Machine<'_> {
    /// Gives how many of the instructions it has done.
    #[inline(always)]
    pub(super) fn shortcut(&mut self, ops: &[Op], n: &mut Registers) -> usize {
        self.try_shortcut(ops, n).unwrap_or(0)
    }

    #[inline(always)]
    fn try_shortcut(&mut self, ops: &[Op], n: &mut Registers) -> Option<usize> {
        match ops[0] {
            Op::Own { d, column } => n[usize::from(d)] = self.own_number(column),
            Op::Box { d, a, ty: Type::Number } => self.put_number(d, n[usize::from(a)]),
            Op::Unbox { d, a, ty: Type::Number } => n[usize::from(d)] = self.plain_number(a)?,
            Op::Index { d, list, index } => {
                let at = whole(n[usize::from(index)])?;
                let Value::List(list) = self.get(list) else { return None };
                match *list.get(at)? {
                    Value::Number(x) => return Some(self.give_number(d, x, &ops[1..], n)),
                    ref item if item.cost_of_copy() == 0 => self.put(d, item.clone()),
                    _ => return None,
                }
            }
            Op::Unbox { d, a, ty: Type::Bool } if let Value::Bool(holds) = *self.get(a) => {
                n[usize::from(d)] = holds.into()
            }
            Op::Operate { f, d, a, b } => {
                let x = operators::quietly(f, self.plain_number(a)?, self.plain_number(b)?)?;
                return Some(self.give_number(d, x, &ops[1..], n));
            }
            Op::CompareValues { test, d, a, b } => {
                let holds = match (self.get(a), self.get(b)) {
                    (Value::Number(a), Value::Number(b)) => test.holds(*a, *b),
                    (Value::Text(a), Value::Text(b)) if a.len().min(b.len()) < TEXT_UNIT => {
                        test.accepts(a.bytes().cmp(b.bytes()))
                    }
                    _ => return None,
                };
                n[usize::from(d)] = holds.into();
            }
            Op::Builtin { f: Builtin::Length, d, arguments } if self.budget > 0 => {
                let list = self.get(self.code.arguments[usize::from(arguments)][0]);
                let Value::List(list) = list else { return None };
                let length = list.len() as f64;
                self.budget -= 1;
                return Some(self.give_number(d, length, &ops[1..], n));
            }
            Op::FieldNumbers { d, of, field, ty } => {
                let into = &mut n[usize::from(d)..][..usize::from(ty.width())];
                self.read_other(self.get(of), field, into)?
            }
            Op::Change { change } => {
                self.change_local(&self.code.changes[usize::from(change)], n)?
            }
            _ => return None,
        }
        Some(1)
    }

    #[inline(always)]
    fn plain_number(&self, source: Source) -> Option<f64> {
        if let Value::Number(x) = *self.get(source) { Some(x) } else { None }
    }

    #[inline(always)]
    fn put_number(&mut self, register: u16, x: f64) {
        match &mut self.vm.values[self.base + usize::from(register)] {
            Value::Number(old) => *old = x,
            other => *other = Value::Number(x),
        }
    }

    /// Puts a result in its register, and does the next instruction too if that only unboxes it.
    #[inline(always)]
    fn give_number(&mut self, register: u16, x: f64, next: &[Op], n: &mut Registers) -> usize {
        self.put_number(register, x);
        match next {
            &[Op::Unbox { d, a, ty: Type::Number }, ..] if a == Source::Register(register) => {
                n[usize::from(d)] = x;
                2
            }
            _ => 1,
        }
    }

    /// A number that goes into a local, or into a list that is one; or a text that is added to one.
    #[inline(always)]
    fn change_local(&mut self, change: &Change, n: &Registers) -> Option<()> {
        let (Root::Local(local) | Root::Untyped(local)) = change.root else { return None };
        let at = self.base + usize::from(local);
        let Some(x) = self.plain_number(change.value) else { return self.add_text(at, change) };
        let changed = |old: f64| match change.how {
            How::Set => Some(x),
            How::Operate(f) => operators::quietly(f, old, x),
            How::Append => None,
        };
        match (&mut self.vm.values[at], &change.path[..]) {
            (Value::List(list), &[Step::Index(index)]) => {
                let old = list.number_mut(whole(n[usize::from(index)])?)?;
                *old = changed(*old)?;
            }
            (Value::List(list), []) if change.how == How::Append => {
                list.has_room(&Value::Number(x), 1, 0).then(|| list.push(Value::Number(x)))?
            }
            (Value::Number(old), []) => *old = changed(*old)?,
            _ => return None,
        }
        Some(())
    }

    fn add_text(&mut self, at: usize, change: &Change) -> Option<()> {
        let more = self.get(change.value).clone();
        match (&mut self.vm.values[at], change.how, &more) {
            _ if !change.path.is_empty() => None,
            (Value::Text(text), How::Operate(Arithmetic::Add), Value::Text(more)) => {
                let is_usual = more.len() < TEXT_UNIT && text.len() + more.len() <= MAX_TEXT_BYTES;
                is_usual.then(|| text.push_str(more))
            }
            (Value::List(list), How::Append, Value::Text(_)) if more.cost_of_copy() == 0 => {
                list.has_room(&more, 1, 0).then(|| list.push(more))
            }
            _ => None,
        }
    }
}
