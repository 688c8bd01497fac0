//! One tick's signals, on their way through the contexts and the laws.

use std::collections::BTreeMap;

use dramaturg_causality::EventId;
use dramaturg_script::Text;
use dramaturg_script::program::AgentId;
use dramaturg_world::{CauseId, Fault, FaultCode, Message, Stage, Tick, ticks_in};

use super::Laws;
use super::batch::{Batch, Effects, Passing, Standing, State, note};
use super::book::Book;

/// Effects that are waiting for their time. Beyond it, one happens at once.
const MAX_WAITING: usize = 100_000;

/// Effects of one tick that can lead to more. A chain that branches gets here long before its end.
const MAX_CHAINED: usize = 100_000;

/// Seconds for which a script's answer to a law's effect counts as part of the same chain.
const CHAIN_MEMORY: f64 = 2.0;

pub(super) struct Flow<'f, 's> {
    pub laws: &'f mut Laws,
    pub book: &'f Book,
    pub stage: &'f mut Stage<'s>,
    /// What will be delivered, and the id of the first of that.
    pub out: &'f mut Vec<Message>,
    pub first: CauseId,
    /// What this tick's effects have made possible and impossible, which no variable shows yet.
    pub changes: BTreeMap<(AgentId, EventId), bool>,
    pub chained: usize,
}

impl Flow<'_, '_> {
    /// What was frozen or put off comes before what has just arrived.
    pub fn run(mut self, arrived: Vec<Message>) {
        let (now, rate) = (self.stage.tick(), self.stage.view().program.rate);
        self.laws.memory.expire(now);
        let oldest = Tick(now.0.saturating_sub(ticks_in(CHAIN_MEMORY, rate)));
        while self.laws.depths.first_key_value().is_some_and(|(id, _)| id.tick < oldest) {
            self.laws.depths.pop_first();
        }

        while let Some(due) = self.laws.waiting.first_entry().filter(|due| *due.key() <= now) {
            let due = due.remove();
            self.laws.waiting_count -= due.len();
            self.pass(due.into_iter().map(|(_, passing)| (0.0, passing)).collect());
        }
        self.release(|batch, _| matches!(batch.state, State::Answered(_)));
        for message in arrived {
            if !self.book.event_ids.get(&message.signal).is_some_and(|&event| self.is_heard(event))
            {
                self.out.push(message);
                continue;
            }
            let depth = message.cause.and_then(|cause| self.laws.depths.get(&cause).copied());
            let (depth, standing) = (depth.unwrap_or(0), Standing::Raised);
            self.pass(vec![(0.0, Passing { message, depth, standing, is_lawful: false })]);
        }
        let book = self.book;
        let surprise = self.laws.surprise.unwrap_or(book.settings.surprise);
        self.release(|batch, stage| batch.advance(book, surprise, stage));
    }

    fn release(&mut self, mut is_ready: impl FnMut(&mut Batch, &mut Stage) -> bool) {
        let ready = self.laws.batches.extract_if(.., |batch| is_ready(batch, self.stage));
        for batch in ready.collect::<Vec<_>>() {
            let effects = batch.release(self.stage);
            self.pass(effects);
        }
    }

    fn is_heard(&self, event: EventId) -> bool {
        !self.book.listeners[event.0 as usize].is_empty()
    }

    /// Each effect is followed at once by those that it leads to.
    fn pass(&mut self, mut todo: Effects) {
        todo.reverse();
        while let Some((seconds, passing)) = todo.pop() {
            let Some(passing) = self.put_off(seconds, passing) else { continue };
            let Some(&event) = self.book.event_ids.get(&passing.message.signal) else {
                self.deliver(passing);
                continue;
            };
            let Some(agent) = self.stage.view().find(&passing.message.to) else {
                todo.extend(self.for_each_member(passing).into_iter().rev());
                continue;
            };
            if !self.can_happen((agent, event), &passing) {
                continue;
            }
            let is_new = matches!(passing.standing, Standing::Raised | Standing::Effect);
            if is_new && self.is_heard(event) && self.goes_on(event, &passing) {
                let effects = self.laws.meet(self.book, (agent, event), passing, self.stage);
                todo.extend(effects.into_iter().rev());
            } else {
                self.deliver(passing);
            }
        }
    }

    /// Gives it back if it is due.
    fn put_off(&mut self, seconds: f64, passing: Passing) -> Option<Passing> {
        if seconds == 0.0 {
            return Some(passing);
        }
        if self.laws.waiting_count >= MAX_WAITING {
            let message = format!("the show is at the limit of {MAX_WAITING} delayed effects");
            self.stop(None, message);
            return Some(passing);
        }
        let view = self.stage.view();
        let due = Tick(self.stage.tick().0 + ticks_in(seconds, view.program.rate).max(1));
        self.laws.wait(due, view.find(&passing.message.to), passing);
        None
    }

    /// Whether an effect's precondition holds. What no law has touched has happened already.
    fn can_happen(&mut self, (agent, event): (AgentId, EventId), passing: &Passing) -> bool {
        let Passing { message, standing, .. } = passing;
        if matches!(standing, Standing::Raised | Standing::Released) {
            return true;
        }
        let kind = &self.book.events[event.0 as usize];
        let can = self.changes.get(&(agent, event)).copied().unwrap_or_else(|| {
            kind.needs.is_none_or(|needs| self.book.has_trait(agent, needs, self.stage))
        });
        if can {
            self.changes.extend(kind.is_once.then_some(((agent, event), false)));
            self.changes.extend(kind.opposite.map(|opposite| ((agent, opposite), true)));
        } else if passing.is_lawful {
            let text = format!("{} cannot happen to it now, and is dropped", message.signal);
            note(self.stage, &message.to, text);
        }
        can
    }

    /// Whether contexts may still be recognised from an event, however it came about.
    fn goes_on(&mut self, event: EventId, Passing { message, depth, .. }: &Passing) -> bool {
        self.chained += usize::from(*depth > 0);
        let limit = match self.book.settings.chain {
            chain if *depth >= chain => format!("{chain} context events in a chain"),
            _ if *depth > 0 && self.chained > MAX_CHAINED => {
                format!("{MAX_CHAINED} effects in a tick")
            }
            _ => return true,
        };
        let signal = &message.signal;
        self.stop(
            Some(event),
            format!("at the limit of {limit}, nothing follows from this {signal}"),
        );
        false
    }

    fn stop(&mut self, event: Option<EventId>, message: String) {
        let listener = event.and_then(|event| self.book.listeners[event.0 as usize].first());
        if let Some(kind) = self.book.contexts.get(listener.map_or(0, |it| it.context)) {
            self.stage.report(
                self.stage.system(),
                kind.span,
                &Fault::new(FaultCode::Limit, message),
            );
        }
    }

    /// An event for a group is one for each of its members, but for its sender. One for the dead is none.
    fn for_each_member(&self, passing: Passing) -> Effects {
        let view = self.stage.view();
        let names = view.members(&passing.message.to).into_iter().flatten().map(|it| view.name(it));
        let one = |name: &Text| {
            let mut passing = passing.clone();
            passing.message.to.clone_from(name);
            (0.0, passing)
        };
        names.filter(|&name| Some(name) != passing.message.sender()).map(one).collect()
    }

    fn deliver(&mut self, passing: Passing) {
        if passing.is_lawful {
            let id = CauseId { index: self.first.index + self.out.len() as u32, ..self.first };
            self.laws.depths.insert(id, passing.depth);
        }
        self.out.push(passing.message);
    }
}
