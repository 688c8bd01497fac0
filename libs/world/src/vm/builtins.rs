//! The system calls that work on values. Each pays for the elements that it touches.

use dramaturg_script::limits::MAX_TEXT_BYTES;
use dramaturg_script::names::normalized;
use dramaturg_script::program::{AgentId, Binary, Builtin, Source, Unary, V};
use dramaturg_script::value::{List, PlainJson, written_decimal};
use dramaturg_script::{Text, Type, Value};

use super::operators::{self, number, shown, text};
use super::{Machine, format, numeric};
use crate::cast::Address;
use crate::{Caller, Fault, FaultCode};

/// The most parameters that an extension's call can have.
const MOST_PARAMS: usize = 12;

fn list(value: &Value) -> Result<&List, Fault> {
    if let Value::List(list) = value { Ok(list) } else { Err(Fault::expected(Type::List, value)) }
}

fn vector(value: &Value) -> Result<[f64; 3], Fault> {
    value.to_vector().ok_or_else(|| Fault::expected(Type::Vector, value))
}

impl Machine<'_> {
    pub(super) fn builtin(&mut self, d: V, f: Builtin, args: &[Source]) -> Result<(), Fault> {
        let first = self.get(args[0]);
        let read = match (f, first) {
            (Builtin::Length | Builtin::Type | Builtin::Slice, Value::List(_)) => 0,
            (Builtin::Sort, _) => first.weight() * first.weight().ilog2() as usize / 2,
            _ => first.weight() - 1,
        };
        self.spend(1 + read)?;
        self.vm.out.read_clock |= f == Builtin::TimeLeft;
        let result = self.work_out(f, args)?;
        match &result {
            Value::Text(text) if text.len() > MAX_TEXT_BYTES => {
                return Err(operators::text_too_long());
            }
            Value::List(list) if !list.fits() => return Err(operators::list_too_large()),
            _ => self.spend((result.weight() - 1).saturating_sub(read))?,
        }
        self.give(d, result)
    }

    #[inline(always)]
    fn work_out(&self, f: Builtin, args: &[Source]) -> Result<Value, Fault> {
        let optional = |at: usize| args.get(at).map(|&arg| self.get(arg));
        let (a, rest) = (self.get(args[0]), || args[1..].iter().map(|&arg| self.get(arg)));
        let b = optional(1).unwrap_or(a);
        Ok(match f {
            Builtin::Min => extreme(Binary::Min, a)?.into(),
            Builtin::Max => extreme(Binary::Max, a)?.into(),
            Builtin::Length => length(a)?.into(),
            Builtin::Forward => Value::Vector(forward(vector(a)?)),
            Builtin::Facing => Value::Vector(facing(vector(a)?)),
            Builtin::Text => shown(a)?.into(),
            Builtin::Number => {
                let read = match a {
                    Value::Text(text) => written_decimal(text),
                    Value::Bool(b) => Some((*b).into()),
                    _ => a.to_number(),
                };
                read.map_or_else(|| number(b), Ok)?.into()
            }
            Builtin::Type => a.ty().name().into(),
            Builtin::Format => format::format(text(a)?, rest())?.into(),
            Builtin::Json => serde_json::to_string(&PlainJson(a)).unwrap_or_default().into(),
            Builtin::Upper => text(a)?.to_uppercase().into(),
            Builtin::Lower => text(a)?.to_lowercase().into(),
            Builtin::Trim => text(a)?.trim().into(),
            Builtin::Replace => replace(text(a)?, text(b)?, text(self.get(args[2]))?)?.into(),
            Builtin::Split => split(text(a)?, optional(1).map(text).transpose()?),
            Builtin::Join => join(list(a)?, optional(1).unwrap_or(&" ".into()))?.into(),
            Builtin::Slice => slice(a, number(b)?, optional(2).map(number).transpose()?)?,
            Builtin::Contains => Value::Bool(match (a, b) {
                (Value::Text(text), Value::Text(part)) => text.contains(part.as_str()),
                _ => find(a, b)?.is_some(),
            }),
            Builtin::Find => find(a, b)?.map_or(-1.0, |at| at as f64).into(),
            Builtin::Append => list(a)?.iter().chain(rest()).cloned().collect(),
            Builtin::Remove => {
                let mut items = list(a)?.to_vec();
                items.remove(operators::position(number(b)?, items.len())?);
                items.into_iter().collect()
            }
            Builtin::Sort => {
                let mut items = list(a)?.to_vec();
                items.sort_by(operators::order);
                items.into_iter().collect()
            }
            Builtin::Reverse => list(a)?.iter().rev().cloned().collect(),
            Builtin::Near => {
                let (centre, radius) =
                    (std::array::from_fn(|axis| self.own_number(axis as u16)), number(b)?);
                let among = self.address(text(a)?)?;
                let mut near = among.map_or_else(Vec::new, |among| {
                    self.scene.spatial.near(self.scene.cast, among, centre, radius)
                });
                near.retain(|&id| id != self.me);
                self.names(&near)
            }
            Builtin::Members => {
                let among = self.address(text(a)?)?;
                self.names(among.as_ref().map_or(&[], |among| self.scene.cast.members(among)))
            }
            Builtin::Exists => Value::Bool(self.exists(text(a)?)),
            Builtin::Online => Value::Bool(self.scene.online.contains(&*normalized(text(a)?))),
            Builtin::TimeLeft => {
                let (key, clock) = (text(a)?, self.scene.clock);
                let timers = self.block.agendas[self.lane]
                    .timers
                    .iter()
                    .filter(|timer| timer.key.as_ref() == Some(key));
                let due = timers.map(|timer| timer.due).min().unwrap_or(0);
                (due.saturating_sub(clock.tick) as f64 / clock.rate).into()
            }
        })
    }

    fn names(&self, agents: &[AgentId]) -> Value {
        agents.iter().map(|&id| Value::Text(self.view().name(id).clone())).collect()
    }

    /// Whom a name stands for now. It may be nobody, if it is of an agent that could be alive.
    pub(super) fn address(&self, name: &Text) -> Result<Option<Address>, Fault> {
        let address = self.scene.cast.address(self.scene.program, name);
        if address.is_none() && !self.scene.program.could_have_agent(name) {
            return Err(Fault::unknown("agent or group", name));
        }
        Ok(address)
    }

    pub(super) fn extension_call(
        &mut self,
        extension: u8,
        call: u8,
        args: &[Source],
    ) -> Result<Value, Fault> {
        self.spend(1)?;
        let Some(extension) = &self.scene.extensions[usize::from(extension)] else {
            return Err(Fault::new(
                FaultCode::Reference,
                "this call cannot be made from its own extension's expression",
            ));
        };
        let mut values = [&Value::Bool(false); MOST_PARAMS];
        values.iter_mut().zip(args).for_each(|(value, &arg)| *value = self.get(arg));
        let mut caller = Caller { agent: self.me, seed: self.scene.clock.dice(), cost: 0 };
        let result = extension.call_by(&mut caller, call, &values[..args.len()], self.view());
        self.spend(caller.cost).and(result)
    }
}

fn extreme(f: Binary, of: &Value) -> Result<f64, Fault> {
    let Value::List(items) = of else { return number(of) };
    let first = items
        .first()
        .ok_or_else(|| Fault::new(FaultCode::Index, "an empty list has no least or greatest"))?;
    items.iter().try_fold(number(first)?, |best, item| Ok(numeric::binary(f, best, number(item)?)))
}

fn length(of: &Value) -> Result<f64, Fault> {
    match of {
        Value::List(list) => Ok(list.len() as f64),
        Value::Text(text) if text.is_ascii() => Ok(text.len() as f64),
        Value::Text(text) => Ok(text.chars().count() as f64),
        Value::Vector([x, y, z]) => Some((x * x + y * y + z * z).sqrt())
            .filter(|n| n.is_finite())
            .ok_or_else(numeric::not_finite),
        _ => Err(Fault::expected("a vector, a list or a text", of)),
    }
}

/// Where +Z points after a yaw about Y and then a pitch about X, which dips it.
fn forward([yaw, pitch, _]: [f64; 3]) -> [f64; 3] {
    let (sin, cos) = (|x| numeric::unary(Unary::Sin, x), |x| numeric::unary(Unary::Cos, x));
    [sin(yaw) * cos(pitch), -sin(pitch), cos(yaw) * cos(pitch)]
}

fn facing([x, y, z]: [f64; 3]) -> [f64; 3] {
    [
        numeric::binary(Binary::Atan2, x, z),
        numeric::binary(Binary::Atan2, -y, libm::hypot(x, z)),
        0.0,
    ]
}

fn replace(text: &str, old: &str, new: &str) -> Result<String, Fault> {
    match old {
        "" => Ok(text.to_owned()),
        _ if text.matches(old).count() * new.len() > MAX_TEXT_BYTES => {
            Err(operators::text_too_long())
        }
        _ => Ok(text.replace(old, new)),
    }
}

fn split(text: &str, separator: Option<&Text>) -> Value {
    match separator.map(Text::as_str) {
        None => text.split_whitespace().map(Value::from).collect(),
        Some("") => text.chars().map(|c| Value::Text(c.into())).collect(),
        Some(_) if text.is_empty() => Value::List(List::default()),
        Some(separator) if let &[byte] = separator.as_bytes() => {
            text.split(char::from(byte)).map(Value::from).collect()
        }
        Some(separator) => text.split(separator).map(Value::from).collect(),
    }
}

fn join(items: &List, separator: &Value) -> Result<String, Fault> {
    let mut joined = String::new();
    let parts = items.iter().flat_map(|item| [separator, item]).skip(1);
    parts.into_iter().try_for_each(|part| operators::append(&mut joined, part)).map(|()| joined)
}

/// Ends that are out of range are brought into it, and those below zero count from the end.
#[inline(always)]
fn slice(of: &Value, start: f64, end: Option<f64>) -> Result<Value, Fault> {
    let range = |length: usize| {
        let place = |n: f64| {
            if n < 0.0 { length.saturating_sub(-n as usize) } else { length.min(n as usize) }
        };
        place(start)..end.map_or(length, place).max(place(start))
    };
    match of {
        Value::List(list) => Ok(list[range(list.len())].iter().cloned().collect()),
        Value::Text(text) if text.is_ascii() => Ok(Value::Text(text[range(text.len())].into())),
        Value::Text(text) => {
            let range = range(text.chars().count());
            Ok(text.chars().skip(range.start).take(range.len()).collect::<String>().into())
        }
        _ => Err(Fault::expected("a list or a text", of)),
    }
}

fn find(within: &Value, item: &Value) -> Result<Option<usize>, Fault> {
    match within {
        Value::List(list) => Ok(list.iter().position(|other| operators::equal(other, item))),
        Value::Text(text) => Ok(text.find(&shown(item)?).map(|at| text[..at].chars().count())),
        _ => Err(Fault::expected("a list or a text", within)),
    }
}
