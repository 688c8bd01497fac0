//! References that are resolved as the script runs.
//!
//! A cache remembers only which text a name comes to, as a [`Text`] whose hint says where to look.
//! The hint is checked at each use. A crowd has no time for that, so its seats are forgotten
//! whenever an agent is destroyed.

use dramaturg_script::names::{self, normalized};
use dramaturg_script::program::{
    AgentId, ClockPart, ContextWord, FieldId, Piece, STATE_COLUMN, Slot, Source, Variable,
    vector_part,
};
use dramaturg_script::value::{TEXT_UNIT, whole};
use dramaturg_script::{Text, Type, Value};

use super::interpret::unbox;
use super::{Machine, Registers, operators};
use crate::Fault;
use crate::seating::{Seat, Seating};
use crate::tick::INDEX;

/// Names with a number above this in them are cached only until the next is built.
const MOST_NUMBERED: usize = 1 << 18;

/// How often a name that is filled in was known without being built and hashed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheCounts {
    pub hits: u64,
    pub misses: u64,
}

/// For one place in a script that fills one value into a name.
#[derive(Clone, Debug, Default)]
pub(super) struct NameCache {
    by_number: Vec<Option<Text>>,
    last: Option<(Value, Text)>,
    /// The seats of those of the numbered names that are plain, since so many departures.
    seats: (u64, Vec<Seat>),
}

impl NameCache {
    /// The seat for each number, or else [`Seat::NONE`].
    #[inline]
    pub(super) fn seats(&mut self, seating: &Seating) -> impl FnMut(f64) -> Seat {
        let NameCache { by_number, seats: (departures, seats), .. } = self;
        if std::mem::replace(departures, seating.departures) != seating.departures {
            seats.clear();
        }
        seats.resize(by_number.len(), Seat::NONE);
        let (seats, names) = (&mut seats[..], &by_number[..]);
        move |n| {
            let Some(at) = whole(n).filter(|&at| at < seats.len()) else { return Seat::NONE };
            if seats[at] == Seat::NONE {
                seats[at] = plain_seat(names[at].as_ref(), seating).unwrap_or(Seat::NONE);
            }
            seats[at]
        }
    }
}

#[cold]
fn plain_seat(name: Option<&Text>, seating: &Seating) -> Option<Seat> {
    seating.by_hint(name?).map(|(_, seat)| seat).filter(|&seat| seating.is_plain(seat))
}

/// The value that is filled into a name, if there is just one.
pub(super) fn only_fill(pieces: &[Piece]) -> Option<Source> {
    let mut fills = pieces
        .iter()
        .filter_map(|piece| if let Piece::Value(source) = piece { Some(*source) } else { None });
    fills.next().filter(|_| fills.next().is_none())
}

/// What a bare name stands for.
pub(super) enum Target<'a> {
    Variable(&'a Variable),
    Agent(AgentId),
}

#[inline]
fn as_index(value: &Value) -> Option<usize> {
    match *value {
        Value::Number(n) => whole(n).filter(|&at| at < MOST_NUMBERED),
        _ => None,
    }
}

impl<'a> Machine<'a> {
    /// Fills in a text, and leaves it in `vm.text`.
    pub(super) fn fill(&mut self, pieces: &[Piece]) -> Result<(), Fault> {
        let mut text = std::mem::take(&mut self.vm.text);
        text.clear();
        let filled = pieces.iter().try_for_each(|piece| match piece {
            Piece::Literal(literal) => {
                text.push_str(literal);
                Ok(())
            }
            Piece::Value(source) => operators::append(&mut text, self.get(*source)),
            Piece::Space | Piece::Quote => Ok(()),
        });
        let length = text.len();
        self.vm.text = text;
        filled?;
        if length > dramaturg_script::limits::MAX_TEXT_BYTES {
            return Err(operators::text_too_long());
        }
        self.spend(length / TEXT_UNIT)
    }

    pub(super) fn name(&mut self, pieces: &[Piece], cache: u32) -> Result<Text, Fault> {
        let only_fill = only_fill(pieces);
        if let Some(fill) = only_fill {
            let (fill, cache) = (self.get(fill), &self.vm.caches[cache as usize]);
            let known = match (fill, as_index(fill)) {
                (Value::Text(name), _) if pieces.len() == 1 && name.hint().is_some() => Some(name),
                (_, Some(index)) => cache.by_number.get(index).and_then(Option::as_ref),
                _ => cache.last.as_ref().filter(|(key, _)| key == fill).map(|(_, name)| name),
            };
            if let Some(name) = known.filter(|name| self.is_current(name)).cloned() {
                self.vm.cache_counts.hits += 1;
                // It costs what building it would, or the cache would show.
                return self.spend(name.len() / TEXT_UNIT).map(|()| name);
            }
        }
        self.vm.cache_counts.misses += 1;
        self.fill(pieces)?;
        let built = self.vm.text.as_str();
        let agent =
            || self.scene.cast.by_name(self.scene.program, built).map(|id| self.view().name(id));
        let known = self
            .scene
            .program
            .fields
            .hinted(built)
            .or_else(agent)
            .filter(|known| known.as_str() == built);
        let Some(name) = known.cloned() else { return Ok(built.into()) };
        if let Some(fill) = only_fill.map(|fill| self.get(fill).clone()) {
            let cache = &mut self.vm.caches[cache as usize];
            match as_index(&fill) {
                Some(index) => {
                    cache.by_number.resize(cache.by_number.len().max(index + 1), None);
                    cache.by_number[index] = Some(name.clone());
                }
                None => cache.last = Some((fill, name.clone())),
            }
        }
        Ok(name)
    }

    #[inline]
    fn is_current(&self, name: &Text) -> bool {
        self.scene.cast.by_hint(name).is_some() || self.scene.program.fields.by_hint(name).is_some()
    }

    /// One of this agent's variables, or else an agent. Never a local.
    #[inline]
    pub(super) fn target(&self, name: &Text) -> Option<Target<'a>> {
        let (program, cast) = (self.scene.program, self.scene.cast);
        let agent = cast.by_hint(name);
        let field = match agent {
            Some(id) => cast.agent(id).namesake,
            None => program.fields.find(name).map(FieldId),
        };
        let variable = field.and_then(|field| self.class.variable(field)).map(Target::Variable);
        variable.or_else(|| agent.or_else(|| cast.by_name(program, name)).map(Target::Agent))
    }

    pub(super) fn lookup(&mut self, name: Source) -> Result<Value, Fault> {
        let name = self.text(name)?;
        Ok(match (self.target(name), name.as_str()) {
            (Some(Target::Variable(variable)), _) => self.own(variable.slot),
            (Some(Target::Agent(id)), _) => self.view().name(id).clone().into(),
            (None, "SELF") => self.word(ContextWord::Me),
            (None, "SENDER") => self.word(ContextWord::Sender),
            (None, "STATE") => self.word(ContextWord::State),
            (None, "INDEX") => self.own(INDEX),
            (None, "DT") => (1.0 / self.scene.clock.rate).into(),
            (None, "TICK") => self.clock(ClockPart::Tick).into(),
            (None, "CLOCK") => self.clock(ClockPart::Seconds).into(),
            (None, _) => return Err(Fault::unknown("variable", name)),
        })
    }

    /// An agent's variable as this agent sees it, which differs from the others only for its own.
    #[inline]
    fn slot_of(&self, id: AgentId, slot: Slot) -> Value {
        let (seen, row) = self.scene.cast.seen(id);
        if id == self.me { self.own(slot) } else { seen.get(slot, row) }
    }

    #[inline]
    fn number_of(&self, id: AgentId, column: u16) -> f64 {
        let (seen, row) = self.scene.cast.seen(id);
        if id == self.me { self.own_number(column) } else { seen.number(column, row) }
    }

    #[inline]
    fn agent_named(&self, of: &Value) -> Result<AgentId, Fault> {
        match of {
            Value::Text(name) => {
                self.view().find(name).ok_or_else(|| Fault::unknown("agent", name))
            }
            _ => Err(Fault::expected("an agent's name", of)),
        }
    }

    #[inline]
    fn variable_of(&self, id: AgentId, field: FieldId) -> Option<Value> {
        let class = self.scene.program.class(self.scene.cast.agent(id).class);
        match field {
            FieldId::INDEX => Some(self.slot_of(id, INDEX)),
            FieldId::STATE => {
                let state = class.states.get(self.number_of(id, STATE_COLUMN) as usize);
                Some(state.map(|state| state.name.clone()).unwrap_or_default().into())
            }
            _ => Some(self.slot_of(id, class.variable(field)?.slot)),
        }
    }

    #[cold]
    pub(super) fn no_variable(&self, id: AgentId, name: &str) -> Fault {
        Fault::unknown("variable", &format!("{}.{name}", self.view().name(id)))
    }

    pub(super) fn field(&self, of: &Value, name: &Text) -> Result<Value, Fault> {
        if let Some(vector) = of.to_vector() {
            return Ok(vector[part(name)?].into());
        }
        if of.ty() != Type::Text {
            return Err(Fault::expected(
                format_args!("a vector or an agent's name before .{name}"),
                of,
            ));
        }
        let id = self.agent_named(of)?;
        let field = self.scene.program.fields.find(name).map(FieldId);
        field
            .and_then(|field| self.variable_of(id, field))
            .ok_or_else(|| self.no_variable(id, name))
    }

    pub(super) fn read_numbers(
        &self,
        n: &mut Registers,
        d: u16,
        of: &Value,
        field: FieldId,
        ty: Type,
    ) -> Result<(), Fault> {
        let id = self.agent_named(of)?;
        let value = self
            .variable_of(id, field)
            .ok_or_else(|| self.no_variable(id, self.scene.program.fields.name(field.0)))?;
        unbox(n, d, &value, ty)
    }

    /// The same with no ado, if the name is a copy of another agent's own.
    #[inline(always)]
    pub(super) fn read_other(&self, of: &Value, field: FieldId, into: &mut [f64]) -> Option<()> {
        let (Value::Text(name), cast) = (of, self.scene.cast) else { return None };
        let (_, seat) = cast.seating.by_hint(name).filter(|&(id, _)| id != self.me)?;
        let (class, row) = cast.seating.row(seat);
        let column = self.scene.program.class(class).column(field, into.len())?;
        let seen = &cast.troupes[class.index()].seen;
        match into {
            [x] => *x = seen.number(column, row),
            [x, y, z] => [*x, *y, *z] = seen.vector(column, row),
            _ => return None,
        }
        Some(())
    }

    #[inline]
    pub(super) fn read_fixed(
        &self,
        n: &mut Registers,
        d: u16,
        id: AgentId,
        slot: Slot,
        field: FieldId,
    ) -> Result<(), Fault> {
        let agent = self.scene.cast.agent(id);
        if !agent.alive {
            return self.read_numbers(n, d, &agent.name.clone().into(), field, slot.ty);
        }
        (0..slot.ty.width())
            .for_each(|i| n[usize::from(d + i)] = self.number_of(id, slot.column + i));
        Ok(())
    }

    pub(super) fn place(&self, of: &Value) -> Result<[f64; 3], Fault> {
        if of.ty() != Type::Text {
            return of.to_vector().ok_or_else(|| Fault::expected("an agent or a vector", of));
        }
        let id = self.agent_named(of)?;
        Ok([0, 1, 2].map(|axis| self.number_of(id, axis)))
    }

    /// Whether there is such an agent, such a variable of this one's, or such an `Agent.variable`.
    pub(super) fn exists(&self, name: &Text) -> bool {
        let Some((agent, variable)) = name.split_once('.') else {
            return self.target(name).is_some();
        };
        self.field(&agent.into(), &variable.into()).is_ok()
    }
}

pub(super) fn part(name: &str) -> Result<usize, Fault> {
    vector_part(name).map(usize::from).ok_or_else(|| Fault::unknown("part of a vector", name))
}

/// A name for a new agent or table, as it is compared.
pub(super) fn checked_name(name: &str) -> Result<String, Fault> {
    let name = normalized(name);
    match names::Form::Agent.refusal(&name) {
        Some(reason) => Err(Fault::new(crate::FaultCode::Reference, reason)),
        None => Ok(name.into_owned()),
    }
}
