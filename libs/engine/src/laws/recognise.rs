//! From an event to the context events that it completes.
//!
//! An event is looked at only by the `<when>`s that name it, and an earlier event is found by a name
//! that it shares with a later one. So the work does not grow with the number of objects.

use dramaturg_script::Value;
use dramaturg_world::{Stage, Tick, View, ticks_in};

use super::book::{Book, ContextKind, Listener, When, agent_named, all_hold};
use super::memory::{Key, Memory, Seen, Serial, key_of};

/// Earlier events that are tried for one context, when its last event comes.
const MAX_TRIES: usize = 1_000;

/// A context event.
pub(super) struct Recognised {
    pub context: usize,
    /// A value for each of its names.
    pub values: Vec<Value>,
    /// Its events: for each `<when>`, the last first.
    pub serials: Vec<Serial>,
}

/// What an event is to the contexts.
#[derive(Default)]
pub(super) struct Noticed {
    pub completed: Vec<Recognised>,
    /// The contexts that it may be an earlier part of.
    pub begun: Vec<usize>,
}

type Bound = Vec<Option<Value>>;

/// Whether each of an event's values can stand for its name, whatever the other names are.
fn suits(kind: &ContextKind, when: &When, values: &[Value], view: View) -> bool {
    let can_play = |(name, value): (&Option<usize>, &Value)| {
        let role = name.and_then(|name| kind.roles.get(name));
        role.is_none_or(|whom| agent_named(value, view).is_some_and(|agent| whom.has(agent, view)))
    };
    values.len() >= when.binds.len() && when.binds.iter().zip(values).all(can_play)
}

/// None if a name would have two values.
fn bind(mut bound: Bound, when: &When, values: &[Value]) -> Option<Bound> {
    for (name, value) in when.binds.iter().zip(values) {
        if name.is_some_and(|name| bound[name].get_or_insert_with(|| value.clone()) != value) {
            return None;
        }
    }
    Some(bound)
}

/// `values` are the event's agent and then its arguments.
pub(super) fn notice(
    book: &Book,
    memory: &mut Memory,
    listeners: &[Listener],
    (serial, values): (Serial, &[Value]),
    stage: &mut Stage,
) -> Noticed {
    let mut noticed = Noticed::default();
    for &listener in listeners {
        let (context, kind) = (listener.context, &book.contexts[listener.context]);
        let when = &kind.whens[listener.when];
        let is_used = noticed.completed.last().is_some_and(|it| it.context == context);
        if is_used || !suits(kind, when, values, stage.view()) {
            continue;
        }
        let Some(bound) = bind(vec![None; kind.names.len()], when, values) else { continue };
        if listener.when + 1 < kind.whens.len() {
            let until = Tick(stage.tick().0 + ticks_in(kind.within, stage.view().program.rate));
            memory.remember(listener, Seen { serial, until, values: values.to_vec() }, book);
            noticed.begun.push(context);
            continue;
        }
        let mut join = Join { kind, memory, stage, keys: Vec::new(), tries: 0 };
        if let Some(values) = join.back_from(listener, serial, bound) {
            let keys = join.keys;
            let serials = [serial].into_iter().chain(keys.iter().map(|key| key.2)).collect();
            keys.into_iter().for_each(|key| memory.take(key));
            noticed.completed.push(Recognised { context, values, serials });
        }
    }
    noticed
}

struct Join<'j, 's> {
    kind: &'j ContextKind,
    memory: &'j Memory,
    stage: &'j mut Stage<'s>,
    /// The earlier events that are being tried, the last first.
    keys: Vec<Key>,
    tries: usize,
}

impl Join<'_, '_> {
    /// Finds events for the `<when>`s before one that has been met, such that the guards hold.
    fn back_from(&mut self, met: Listener, serial: Serial, bound: Bound) -> Option<Vec<Value>> {
        let Some(earlier) = met.when.checked_sub(1) else {
            let values: Vec<Value> = bound.into_iter().collect::<Option<_>>()?;
            return all_hold(&self.kind.guards, &values, self.stage).then_some(values);
        };
        let (listener, when) = (Listener { when: earlier, ..met }, &self.kind.whens[earlier]);
        let key = key_of(when.key.and_then(|name| bound[name].as_ref()));
        for (key, seen) in self.memory.before((listener, key, serial)) {
            self.tries += 1;
            if self.tries > MAX_TRIES {
                break;
            }
            let Some(bound) = bind(bound.clone(), when, &seen.values) else { continue };
            self.keys.push(key.clone());
            if let Some(values) = self.back_from(listener, seen.serial, bound) {
                return Some(values);
            }
            self.keys.pop();
        }
        None
    }
}
