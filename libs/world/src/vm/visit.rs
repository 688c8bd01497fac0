//! One agent's turn: a start or a change of state, its signals, its waits, its triggers, its reflexes.

use dramaturg_script::Value;
use dramaturg_script::names::SYSTEM;
use dramaturg_script::program::{Action, Behaviour, CodeId, STATE_COLUMN, StateId, Timing};

use super::interpret::unbox;
use super::{Emission, Machine, Occasion, Stack};
use crate::agenda::{Arrival, TriggerState, Wait};
use crate::block::bits;
use crate::clock::Ticks;
use crate::inboxes::{Delivered, Link};
use crate::letter::Sender;
use crate::{Event, Fault, FaultCode};

impl Occasion {
    /// That of an action.
    #[inline]
    pub fn of(delivered: &Delivered, at: u32) -> Self {
        let (sender, cause) = (delivered.mail(at).sender(), Some(delivered.id(at)));
        Occasion { sender, cause, ..Occasion::default() }
    }
}

impl Machine<'_> {
    /// All but the reflexes, for all the block's agents.
    pub fn visit_all(&mut self, stack: &mut Stack, delivered: &Delivered) {
        let listed = self.block.listed & self.block.alive;
        for lane in bits(listed) {
            self.select(lane);
            self.visit(stack, delivered);
        }
        // Nothing on the agendas of the others is due.
        self.receive_all(stack, delivered, delivered.inboxes.lanes(self.block.number) & !listed);
        self.occasion = Occasion::default();
    }

    /// All but the reflexes.
    pub fn visit(&mut self, stack: &mut Stack, delivered: &Delivered) {
        let tick = self.scene.clock.tick;
        if let Some(arrival) = self.agenda().arrival.take() {
            self.arrive(stack, arrival);
        }
        let first = delivered.inboxes.first(&self.scene.cast.seating, self.seat());
        self.receive_from(stack, delivered, first);
        while let Some(wait) = self.agenda().take_due_wait(tick) {
            self.resume(stack, wait);
        }
        self.occasion = Occasion::default();
        let due = (0..self.class.triggers.len()).filter_map(|at| self.trigger(stack, at)).min();
        self.agenda().next_trigger = due;
    }

    pub fn reflexes(&mut self, stack: &mut Stack) {
        for &reflex in &self.class.reflexes {
            if self.works(reflex) {
                self.run(stack, reflex.code, 0, false);
            }
        }
    }

    fn state(&self) -> StateId {
        StateId(self.own_number(STATE_COLUMN) as u16)
    }

    fn works(&self, behaviour: Behaviour) -> bool {
        behaviour.state.is_none_or(|state| state == self.state())
    }

    /// A line for `debug on`.
    fn trace(&mut self, code: Option<CodeId>, what: impl FnOnce() -> String) {
        if self.scene.debug {
            let program = self.scene.program;
            let span = code.map_or(program.template(self.agent().template).span, |code| {
                program.code(code).span
            });
            let text = format!("{}: {}", program.sources.locate(span), what());
            self.emit(
                Emission::Event(Event::Note {
                    agent: self.agent().name.clone(),
                    kind: "debug",
                    text,
                }),
                span,
            );
        }
    }

    fn run_all(&mut self, stack: &mut Stack, codes: &[CodeId]) {
        codes.iter().for_each(|&code| self.run(stack, code, 0, false));
    }

    fn arrive(&mut self, stack: &mut Stack, arrival: Arrival) {
        self.vm.out.busy = true;
        let class = self.class;
        self.occasion = Occasion { cause: arrival.cause, is_init: true, ..Occasion::default() };
        self.run_all(stack, if arrival.init { &class.init } else { &[] });
        self.occasion.is_init = false;
        let Some(entered) = class.states.get(self.state().index()) else { return };
        if let Some(left) = arrival.left {
            // While it leaves a state, an agent's own STATE is still that one.
            self.block.own.set_number(self.patches, STATE_COLUMN, self.lane, left.0.into());
            self.run_all(stack, &class.states[left.index()].exit);
            self.block.own.unset_number(self.patches, STATE_COLUMN, self.lane);
        }
        self.trace(None, || format!("enters {}", entered.name));
        self.run_all(stack, &entered.enter);
    }

    /// Takes one signal of its inbox, and all those after it.
    pub(super) fn receive_from(
        &mut self,
        stack: &mut Stack,
        delivered: &Delivered,
        first: Option<Link>,
    ) {
        for link in std::iter::successors(first, |&link| delivered.inboxes.after(link)) {
            for action in self.class.actions_for(link.signal) {
                if self.works(action.behaviour) {
                    self.act(stack, action, delivered, link.mail);
                }
            }
        }
    }

    pub(super) fn act(
        &mut self,
        stack: &mut Stack,
        action: &Action,
        delivered: &Delivered,
        at: u32,
    ) {
        let (program, mail) = (self.scene.program, delivered.mail(at));
        let (code, wanted) = (action.behaviour.code, usize::from(action.params));
        let view = self.view();
        let signal = || mail.spelled(view).signal;
        self.occasion = Occasion::of(delivered, at);
        if !mail.suits(wanted) {
            let (given, plural) = (mail.count(), if mail.count() == 1 { "" } else { "s" });
            let message = format!(
                "{} came with {given} argument{plural}, and this action takes {wanted}",
                signal()
            );
            self.occasion.behaviour = Some(code);
            let fault = Fault::new(FaultCode::Arguments, message);
            return self.emit(Emission::Fault(fault), program.code(code).span);
        }
        self.trace(Some(code), || {
            let (args, sender): (Value, _) = (mail.args().collect(), mail.sender());
            format!(
                "takes {} {args} from {}",
                signal(),
                sender.name(view.cast).map_or(SYSTEM, |it| it)
            )
        });
        self.give_arguments(code, mail.args().take(wanted));
        self.run(stack, code, 0, false);
    }

    fn resume(&mut self, stack: &mut Stack, Wait { code, point, locals, sender, cause }: Wait) {
        self.vm.out.busy = true;
        let sender = sender.map_or(Sender::Nobody, Sender::Named);
        self.occasion = Occasion { sender, cause, ..Occasion::default() };
        self.enter(code, 0);
        let point = &self.code.waits[usize::from(point)];
        for (local, value) in point.locals.iter().zip(locals) {
            match local.ty.width() {
                0 => self.put(local.register, value),
                // It was boxed from this type, or converted to it by a restore.
                _ => _ = unbox(stack.frame(0), local.register, &value, local.ty),
            }
        }
        self.trace(Some(code), || "goes on after a wait".into());
        self.run(stack, code, point.resume as usize, true);
    }

    /// Fires a trigger if it is due, and says in which tick to look at it next.
    fn trigger(&mut self, stack: &mut Stack, at: usize) -> Option<u64> {
        let (trigger, tick) = (&self.class.triggers[at], self.scene.clock.tick);
        if !self.works(trigger.behaviour) || self.agenda().triggers[at].spent {
            return None;
        }
        // A time that raises an exception is tried again, and raises again, in every tick.
        let Some(period) = self.period(stack, at) else { return Some(tick + 1) };
        let due = Ticks(self.agenda().triggers[at].since.0 + period.0);
        let now = Ticks::whole(tick);
        if due > now {
            return Some(due.ceil());
        }
        let missed = (now.0 - due.0)
            .checked_div(period.0)
            .map_or(now.0 - due.0, |periods| periods * period.0);
        self.agenda().triggers[at] = TriggerState {
            since: Ticks(due.0 + missed),
            drawn: None,
            spent: !trigger.repeat,
            past_first: trigger.first.is_some(),
        };
        self.vm.out.busy = true;
        self.trace(Some(trigger.behaviour.code), || "fires".into());
        self.run(stack, trigger.behaviour.code, 0, false);
        match trigger.time {
            _ if !trigger.repeat => None,
            Timing::Fixed(_) if trigger.first.is_none() => {
                Some(Ticks(due.0 + missed + period.0).ceil().max(tick + 1))
            }
            _ => Some(tick + 1),
        }
    }

    fn period(&mut self, stack: &mut Stack, at: usize) -> Option<Ticks> {
        let (trigger, state) = (&self.class.triggers[at], self.agenda().triggers[at]);
        let first = trigger.first.filter(|_| !state.past_first).map(Timing::Drawn);
        let seconds = match (first.unwrap_or(trigger.time), state.drawn) {
            (Timing::Fixed(seconds), _) | (Timing::Drawn(_), Some(seconds)) => seconds,
            (Timing::Drawn(code), None) => {
                let seconds = self.evaluate(stack, code)?.to_number()?;
                *self.agenda().triggers[at].drawn.insert(seconds)
            }
            (Timing::Own(code) | Timing::Live(code), _) => {
                self.evaluate(stack, code)?.to_number()?
            }
        };
        Some(Ticks::of(seconds, self.scene.clock.rate))
    }
}
