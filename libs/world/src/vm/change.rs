//! Assignments to texts, lists, items and names that are filled in.
//!
//! Each is worked out in full before anything is written, so an exception changes nothing. Then the
//! value is taken out of all its places, so that a list or text can be changed without a copy.

use dramaturg_script::limits::{MAX_LIST_ITEMS, MAX_TEXT_BYTES};
use dramaturg_script::program::{Arithmetic, Change, FieldId, How, Root, Slot, Step};
use dramaturg_script::value::TEXT_UNIT;
use dramaturg_script::{Type, Value};

use super::references::{Target, part};
use super::{Machine, Registers, operators};
use crate::fault::converted;
use crate::limits::SHARED_WEIGHT;
use crate::{Fault, FaultCode};

#[derive(Clone, Copy)]
enum Home {
    Register { at: usize, keeps_type: bool },
    Variable(Slot),
}

/// What to do at the end of the path.
enum Edit {
    Set(Value),
    SetPart(usize, f64),
    Push(Value),
    Join(String),
}

impl Machine<'_> {
    pub(super) fn change(&mut self, n: &Registers, change: &Change) -> Result<(), Fault> {
        let (home, path) = self.home(change)?;
        let (indexes, edit) = match home {
            Home::Register { at, keeps_type } => {
                self.plan_edit(n, &self.vm.values[at], path, change, keeps_type)?
            }
            Home::Variable(slot) => {
                let overlay = if change.deferred { &self.block.next } else { &self.block.own };
                let root = overlay.get(self.patches, self.seen, slot, self.lane);
                let (indexes, edit) = self.plan_edit(n, &root, path, change, true)?;
                self.check_weight(
                    if path.is_empty() && matches!(edit, Edit::Set(_)) { 0 } else { root.weight() },
                    &edit,
                )?;
                (indexes, edit)
            }
        };
        self.commit_edit(home, change, &indexes, edit)
    }

    /// Refuses a variable that would be more than one agent of a crowd may keep.
    fn check_weight(&self, kept: usize, edit: &Edit) -> Result<(), Fault> {
        let added = match edit {
            Edit::Set(value) | Edit::Push(value) => value.weight(),
            Edit::Join(more) => more.len() / TEXT_UNIT,
            _ => 0,
        };
        let most = SHARED_WEIGHT.of(MAX_LIST_ITEMS as u64, self.population) as usize;
        if most < MAX_LIST_ITEMS && kept + added > most + 1 {
            let message = format!(
                "in a crowd of {}, a variable is at the limit of {most} items, or {} bytes of text",
                self.population,
                most * TEXT_UNIT
            );
            return Err(Fault::new(FaultCode::Limit, message));
        }
        Ok(())
    }

    /// Where the change is, and the steps that are left from there.
    fn home<'c>(&self, change: &'c Change) -> Result<(Home, &'c [Step]), Fault> {
        let register = |register: u16, keeps_type| Home::Register {
            at: self.base + usize::from(register),
            keeps_type,
        };
        let name = match change.root {
            Root::Local(local) => return Ok((register(local, true), &change.path)),
            Root::Untyped(local) => return Ok((register(local, false), &change.path)),
            Root::Own(slot) => return Ok((Home::Variable(slot), &change.path)),
            Root::Named(name) => self.text(name)?,
        };
        match (self.target(name), &change.path[..]) {
            (Some(Target::Variable(variable)), path) => Ok((Home::Variable(variable.slot), path)),
            (Some(Target::Agent(id)), [Step::Field(field), path @ ..]) if id == self.me => {
                let field = self.text(*field)?;
                let variable = self
                    .scene
                    .program
                    .fields
                    .find(field)
                    .and_then(|field| self.class.variable(FieldId(field)));
                Ok((
                    Home::Variable(variable.ok_or_else(|| self.no_variable(id, field))?.slot),
                    path,
                ))
            }
            (Some(Target::Agent(_)), [Step::Field(_), ..]) => Err(Fault::new(
                FaultCode::Reference,
                format!("no script can write another agent's variables, and this is {name}'s"),
            )),
            _ => Err(Fault::unknown("variable", name)),
        }
    }

    /// The items to go down through, and the edit at the bottom.
    fn plan_edit(
        &self,
        n: &Registers,
        root: &Value,
        path: &[Step],
        change: &Change,
        keeps_type: bool,
    ) -> Result<(Path, Edit), Fault> {
        let value = self.get(change.value);
        let (mut old, mut indexes) = (root, Path::default());
        for (i, step) in path.iter().enumerate() {
            match (step, old) {
                (Step::Index(index), Value::List(list)) => {
                    let at = operators::position(n[usize::from(*index)], list.len())?;
                    indexes.push(at);
                    old = &list[at];
                }
                (Step::Index(_), _) => return Err(Fault::expected(Type::List, old)),
                (Step::Field(name), Value::Vector(vector)) if i + 1 == path.len() => {
                    let part = part(self.text(*name)?)?;
                    let new = combined(change.how, &vector[part].into(), value)?;
                    return Ok((indexes, Edit::SetPart(part, operators::number(&new)?)));
                }
                (Step::Field(_), _) => return Err(Fault::expected(Type::Vector, old)),
            }
        }
        let edit = match (change.how, old) {
            (How::Append, Value::List(_)) => Edit::Push(value.clone()),
            (How::Append, _) => return Err(Fault::expected(Type::List, old)),
            (How::Operate(Arithmetic::Add), Value::Text(text)) if path.is_empty() => {
                let more = operators::shown(value)?;
                if text.len() + more.len() > MAX_TEXT_BYTES {
                    return Err(operators::text_too_long());
                }
                Edit::Join(more)
            }
            // A variable keeps its type, but an item of a list has none to keep.
            (how, _) if keeps_type && path.is_empty() => {
                Edit::Set(converted(&combined(how, old, value)?, old.ty())?)
            }
            (how, _) => Edit::Set(combined(how, old, value)?),
        };
        let has_room = match (&edit, root) {
            (Edit::Push(item), Value::List(list)) => list.has_room(item, path.len() + 1, 0),
            (Edit::Set(new), Value::List(list)) if !path.is_empty() => {
                list.has_room(new, path.len(), old.weight())
            }
            _ => true,
        };
        if has_room { Ok((indexes, edit)) } else { Err(operators::list_too_large()) }
    }

    fn commit_edit(
        &mut self,
        home: Home,
        change: &Change,
        indexes: &Path,
        edit: Edit,
    ) -> Result<(), Fault> {
        let Change { how, deferred, .. } = *change;
        self.spend(match &edit {
            Edit::Set(new) if how != How::Set => new.weight() - 1,
            Edit::Set(value) | Edit::Push(value) => value.cost_of_copy(),
            Edit::Join(more) => more.len() / TEXT_UNIT,
            Edit::SetPart(..) => 0,
        })?;
        let slot = match home {
            Home::Register { at, .. } => {
                apply(&mut self.vm.values[at], indexes.as_slice(), edit);
                return Ok(());
            }
            Home::Variable(slot) => slot,
        };
        // The other parts of a vector keep their pending values.
        let (slot, edit) = match edit {
            Edit::SetPart(part, new) if slot.ty == Type::Vector => (
                Slot { ty: Type::Number, column: slot.column + part as u16 },
                Edit::Set(new.into()),
            ),
            edit => (slot, edit),
        };
        let (block, lane) = (&mut *self.block, self.lane);
        let mut value = if deferred { &block.next } else { &block.own }.get(
            self.patches,
            self.seen,
            slot,
            lane,
        );
        if slot.ty.width() == 0 {
            block.next.release(slot.column, lane);
            if !deferred {
                block.own.release(slot.column, lane);
            }
        }
        apply(&mut value, indexes.as_slice(), edit);
        if !deferred {
            block.own.set(self.patches, slot, lane, value.clone());
        }
        block.next.set(self.patches, slot, lane, value);
        Ok(())
    }
}

/// Indexes into lists inside lists, which cannot be more than lists can nest.
#[derive(Default)]
struct Path {
    indexes: [u32; dramaturg_script::limits::MAX_LIST_DEPTH],
    length: usize,
}

impl Path {
    fn push(&mut self, index: usize) {
        self.indexes[self.length] = index as u32;
        self.length += 1;
    }

    fn as_slice(&self) -> &[u32] {
        &self.indexes[..self.length]
    }
}

fn combined(how: How, old: &Value, value: &Value) -> Result<Value, Fault> {
    match (how, old) {
        // `+=` on a number adds, and never joins.
        (How::Operate(f @ Arithmetic::Add), Value::Number(_) | Value::Vector(_)) => {
            operators::operate(f, old, &converted(value, old.ty())?)
        }
        (How::Operate(f), _) => operators::operate(f, old, value),
        (How::Set | How::Append, _) => Ok(value.clone()),
    }
}

fn apply(target: &mut Value, indexes: &[u32], edit: Edit) {
    match (indexes, target, edit) {
        ([first, rest @ ..], Value::List(list), edit) => {
            list.update(*first as usize, |item| apply(item, rest, edit))
        }
        (_, target, Edit::Set(new)) => *target = new,
        (_, Value::Vector(vector), Edit::SetPart(part, new)) => vector[part] = new,
        (_, Value::List(list), Edit::Push(item)) => list.push(item),
        (_, Value::Text(text), Edit::Join(more)) => text.push_str(&more),
        _ => unreachable!("the edit was planned for this value"),
    }
}
