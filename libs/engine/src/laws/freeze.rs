//! Deciding what is frozen, and writing context events down as the service wants them.

use std::collections::BTreeMap;
use std::fmt::Write;

use dramaturg_causality::{
    Application, Cue, EventId, MAX_OCCURRENCES, Occurrence, Role, Sample, Term,
};
use dramaturg_script::program::AgentId;
use dramaturg_script::{Formula, Text, Value};
use dramaturg_world::{Message, Stage, Tick, ticks_in};

use super::Laws;
use super::batch::{Batch, Effects, Held, Passing, Standing, State};
use super::book::{Book, Given, When, all_hold};
use super::memory::Serial;
use super::recognise::{Recognised, notice};
use crate::scene;

/// Events and context events that are frozen at once. Beyond it, they pass as with no law.
const MAX_FROZEN: usize = 100_000;

/// Characters of an event's own reason that are repeated in its effects'.
const MAX_REASON_CHARS: usize = 500;

impl Laws {
    /// Shows an event to the contexts. Gives what is not frozen: the event, and its ordinary effects.
    pub(super) fn meet(
        &mut self,
        book: &Book,
        (agent, event): (AgentId, EventId),
        passing: Passing,
        stage: &mut Stage,
    ) -> Effects {
        let (name, args) = (stage.view().name(agent).clone(), passing.message.args.iter().cloned());
        let values: Vec<Value> = [name.into()].into_iter().chain(args).collect();
        let (serial, listeners) = (self.serial, &book.listeners[event.0 as usize]);
        let noticed = notice(book, &mut self.memory, listeners, (serial, &values), stage);
        self.serial.0 += u64::from(!noticed.completed.is_empty() || !noticed.begun.is_empty());

        let frozen = self.batches.iter().map(|it| it.held.len() + it.loose.len()).sum::<usize>();
        let can_freeze = frozen < MAX_FROZEN && book.settings.intercept.has(agent, stage.view());
        let in_force = |context: usize| {
            book.contexts[context]
                .laws
                .iter()
                .copied()
                .filter(|&law| can_freeze && self.in_force[law])
        };
        let mut completed = Vec::new();
        for recognised in noticed.completed {
            let applies =
                |&law: &usize| all_hold(&book.rules[law].guards, &recognised.values, stage);
            let laws: Vec<usize> = in_force(recognised.context).filter(applies).collect();
            let held = held(book, &recognised, &passing, stage.tick());
            completed.push((recognised, laws, held));
        }
        // It must not overtake the events that it completes something with.
        let is_behind = |it: &Recognised| {
            let loose = self.gathering(stage.tick()).map(|batch| &batch.loose);
            loose.is_some_and(|loose| it.serials.iter().any(|serial| loose.contains_key(&serial.0)))
        };
        let freezes = noticed.begun.iter().any(|&context| in_force(context).next().is_some())
            || completed.iter().any(|(it, laws, _)| !laws.is_empty() || is_behind(it));

        if !freezes {
            let mut effects = vec![(0.0, Passing { standing: Standing::Released, ..passing })];
            for (recognised, _, held) in completed {
                let ordinary = occurrence(book, recognised, &[], stage).ordinary_effects();
                effects.extend(held.release(ordinary, &book.events, None));
            }
            return effects;
        }
        let batch = self.open_batch(book, completed.len(), stage);
        batch.loose.insert(serial.0, passing);
        for (recognised, laws, held) in completed {
            batch.add(book, recognised, &laws, held, stage);
        }
        Vec::new()
    }

    fn gathering(&self, now: Tick) -> Option<&Batch> {
        self.batches.last().filter(|batch| batch.state == State::Gathering && now <= batch.closes)
    }

    /// The batch of this period, with room for so many more context events.
    fn open_batch(&mut self, book: &Book, room: usize, stage: &Stage) -> &mut Batch {
        let now = stage.tick();
        if self.gathering(now).is_none_or(|batch| batch.held.len() + room > MAX_OCCURRENCES) {
            let period = ticks_in(1.0 / book.settings.rate, stage.view().program.rate).max(1);
            let (events, laws) = (book.events.clone(), book.laws.clone());
            self.batches.push(Batch {
                opened: now,
                closes: Tick(now.0.next_multiple_of(period)),
                sample: Sample { events, laws, ..Sample::default() },
                held: Vec::new(),
                loose: BTreeMap::new(),
                rays: BTreeMap::new(),
                state: State::Gathering,
            });
        }
        self.batches.last_mut().expect("there is one by now")
    }
}

fn held(book: &Book, recognised: &Recognised, last: &Passing, now: Tick) -> Held {
    let kind = &book.contexts[recognised.context];
    let mut title = format!("{}(", kind.name);
    for (at, player) in recognised.values[..kind.roles.len()].iter().enumerate() {
        _ = write!(title, "{}{player}", if at == 0 { "" } else { ", " });
    }
    title.push(')');
    let Message { to, signal, reason, .. } = &last.message;
    let mut occasion = format!("{signal} to {to} in tick {now}");
    if let Some(reason) = reason {
        let end = reason.char_indices().nth(MAX_REASON_CHARS).map_or(reason.len(), |(at, _)| at);
        _ = write!(
            occasion,
            ", from {}{}",
            &reason[..end],
            if end < reason.len() { "…" } else { "" }
        );
    }
    let (serial, depth, cause) = (recognised.serials[0], last.depth, last.message.source());
    Held { serial, depth, cause, agent: to.clone(), title, occasion, causes: Vec::new() }
}

/// A formula that raises an exception gives what is neither a name nor a time, so that nothing
/// which needs it happens.
fn worked_out(formula: &Formula, values: &[Value], stage: &mut Stage) -> Value {
    stage.evaluate_with(formula, values).unwrap_or(Value::Bool(false))
}

/// Its ordinary effects are the frozen events that it has claimed, and then its `<then>`s.
fn occurrence(
    book: &Book,
    Recognised { context, values, .. }: Recognised,
    claimed: &[(&When, Passing)],
    stage: &mut Stage,
) -> Occurrence {
    let kind = &book.contexts[context];
    let mut given: Vec<Value> =
        kind.given.iter().map(|it| worked_out(it, &values, stage)).collect();
    let mut effects = Vec::new();
    for (when, Passing { message, .. }) in claimed {
        let to = Value::from(message.to.clone());
        let mut terms = [&to].into_iter().chain(&message.args).enumerate().map(|(at, value)| {
            match when.binds.get(at).copied().flatten() {
                Some(name) => Term::Role(Role(name as u32)),
                None => {
                    given.push(value.clone());
                    Term::Given(given.len() as u32 - 1)
                }
            }
        });
        let to = terms.next().expect("the agent comes first");
        effects.push(Cue { event: when.event, to, args: terms.collect(), after: None });
    }
    effects.extend_from_slice(&kind.thens);
    Occurrence { roles: values, effects, given, ..Occurrence::default() }
}

impl Batch {
    fn add(
        &mut self,
        book: &Book,
        recognised: Recognised,
        laws: &[usize],
        held: Held,
        stage: &mut Stage,
    ) {
        let kind = &book.contexts[recognised.context];
        let parts = kind.whens.iter().zip(recognised.serials.iter().rev());
        let claim = |(when, Serial(serial)): (_, &Serial)| Some((when, self.loose.remove(serial)?));
        let claimed: Vec<_> = parts.filter(|_| !laws.is_empty()).filter_map(claim).collect();
        let mut occurrence = occurrence(book, recognised, &claimed, stage);
        occurrence.at = (stage.tick().0 - self.opened.0) as f64 / stage.view().program.rate;

        stage.cause = held.cause;
        for (nth, &law) in laws.iter().enumerate() {
            let values = &occurrence.roles;
            let given = book.rules[law].given.iter().enumerate().map(|(at, given)| match given {
                Given::Value(formula) => worked_out(formula, values, stage),
                Given::Ray { from, along, mirror } => {
                    let players = &values[..kind.roles.len()];
                    let ray = ray([from, along], mirror.as_ref(), values, stage);
                    let asked = ray.and_then(|(from, along)| {
                        scene::cast(from, along, players, book.settings.timeout, stage)
                    });
                    self.rays.extend(asked.map(|it| (it.number, [self.held.len(), nth, at])));
                    Text::from("").into()
                }
            });
            let application = Application { law: law as u32, given: given.collect() };
            occurrence.laws.push(application);
        }
        self.sample.occurrences.push(occurrence);
        self.held.push(Held { causes: claimed.into_iter().map(|(_, it)| it).collect(), ..held });
    }
}

/// Where it starts, and its direction once it has been reflected.
fn ray(
    [from, along]: [&Formula; 2],
    mirror: Option<&Formula>,
    values: &[Value],
    stage: &mut Stage,
) -> Option<([f64; 3], [f64; 3])> {
    let mut vector = |formula| stage.evaluate_with(formula, values)?.to_vector();
    let (from, along) = (vector(from)?, vector(along)?);
    let Some(mirror) = mirror else { return Some((from, along)) };
    let normal = vector(mirror)?;
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let share = 2.0 * dot(along, normal) / dot(normal, normal);
    Some((from, std::array::from_fn(|axis| along[axis] - share * normal[axis])))
}
