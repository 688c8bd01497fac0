//! Update: inputs are applied, and it is settled who needs a visit.

use dramaturg_script::limits::value_refusal;
use dramaturg_script::names::normalized;
use dramaturg_script::program::{AgentId, POSE};
use dramaturg_script::{Text, Value};

use crate::fault::converted;
use crate::mail::{Message, Origin};
use crate::requests::{Asker, Row};
use crate::world::{Phase, World};
use crate::{CauseId, Control, Fault, FaultCode, Input, Outcome, Persisted, RequestId};

/// `STOP` is delivered in the first of these.
const STOPPING_TICKS: u8 = 5;

/// The signals that a tick's inputs give, by their place in an inbox.
#[derive(Default)]
pub(super) struct Arrived {
    pub lifecycle: Vec<Message>,
    pub replies: Vec<Message>,
    pub signals: Vec<Message>,
}

impl World {
    pub(super) fn update(&mut self, inputs: &[Input]) {
        let mut arrived = Arrived::default();
        for (input, index) in inputs.iter().zip(0..) {
            let admitted = (0..self.extensions.len()).all(|at| {
                self.hook(at, |extension, stage| extension.admit(input, stage)) != Some(false)
            });
            let id = CauseId { tick: self.next_tick(), index };
            if admitted && let Err(fault) = self.apply(input, id, &mut arrived) {
                self.report(self.system, "input".into(), &fault, true);
            }
        }
        while let Some((id, row)) = self.requests.close_overdue(self.clock.tick) {
            self.vm.out.busy = true;
            let cause = row.cause;
            self.answer(id, row, &Outcome::Timeout, cause, &mut arrived);
        }
        if let Phase::Asked { restart } = self.phase {
            self.phase = Phase::Stopping { ticks: STOPPING_TICKS, restart };
            arrived.lifecycle.insert(0, Message::from_engine("*".into(), "STOP", vec![], None));
        }
        self.hooks(|extension, stage| extension.update(stage));
        self.moved.clear();
        self.deliver(arrived, inputs.len());

        while let Some(&(_, id)) = self.alarms.first().filter(|(due, _)| *due <= self.clock.tick) {
            self.alarms.pop_first();
            self.agenda(id).alarm = None;
            self.list(id);
        }
        for at in 0..self.with_live_triggers.len() {
            let class = self.with_live_triggers[at].index();
            (0..self.cast.troupes[class].blocks.len())
                .for_each(|at| self.list_block(self.cast.troupes[class].blocks[at]));
        }
    }

    pub(crate) fn agenda(&mut self, id: AgentId) -> &mut crate::agenda::Agenda {
        let seat = self.cast.agent(id).seat;
        &mut self.blocks[seat.block() as usize].agendas[seat.lane()]
    }

    /// Has an agent visited in the tick that is beginning, or else in the next.
    pub(crate) fn list(&mut self, id: AgentId) {
        let seat = self.cast.agent(id).seat;
        self.blocks[seat.block() as usize].list(1 << seat.lane(), &mut self.listed);
    }

    pub(super) fn list_block(&mut self, block: u32) {
        let block = &mut self.blocks[block as usize];
        block.list(block.alive, &mut self.listed);
    }

    fn apply(&mut self, input: &Input, id: CauseId, arrived: &mut Arrived) -> Result<(), Fault> {
        let to_all = |signal, arg| Message::from_engine("*".into(), signal, vec![arg], Some(id));
        if !input.is_within_limits() {
            return Err(Fault::new(FaultCode::Limit, value_refusal()));
        }
        match input {
            Input::Signal { to, signal, args } => {
                let to =
                    to.as_deref().map_or_else(|| self.view().name(self.system).clone(), Text::from);
                if !self.program.could_address(&to) {
                    return Err(Fault::unknown("agent or group", &to));
                }
                let (signal, args) = (signal.as_str().into(), args.clone());
                arrived.signals.push(Message {
                    origin: Origin::Outside(id),
                    to,
                    signal,
                    args,
                    cause: None,
                    reason: None,
                });
            }
            Input::Set { agent, variable, value } => self.set(agent, variable, value)?,
            Input::Pose { agent, pose } => {
                for (variable, vector) in POSE.iter().zip(pose.vectors()) {
                    vector.map_or(Ok(()), |vector| {
                        self.set(agent, variable, &Value::Vector(vector))
                    })?;
                }
            }
            Input::Command { kind, to, text } => {
                self.with_agent(self.system, |machine, _| machine.pass_on(kind, to, text, id))?
            }
            Input::Persisted(stored) => self.recall(stored),
            Input::Reply { request, outcome } => {
                if let Some(row) = self.requests.close(*request) {
                    self.answer(*request, row, outcome, Some(id), arrived);
                }
            }
            Input::Presence { name, online } => {
                let name = normalized(name).into_owned();
                let is_news = if *online {
                    self.online.insert(name.clone())
                } else {
                    self.online.remove(&name)
                };
                let signal = if *online { "ONLINE" } else { "OFFLINE" };
                arrived.signals.extend(is_news.then(|| to_all(signal, name.as_str().into())));
            }
            Input::Time(now) => self.clock.now = *now,
            Input::Control(control) => self.ask_to_stop(*control == Control::Restart),
            Input::Resumed { seconds_down } => {
                arrived.lifecycle.push(to_all("RESUMED", (*seconds_down).into()))
            }
            // Whoever owns the world has replaced it by now.
            Input::Reload(_) => {}
            // An extension keeps these.
            Input::Services(_) => {}
        }
        Ok(())
    }

    fn set(&mut self, name: &str, variable: &str, value: &Value) -> Result<(), Fault> {
        let Some(id) = self.cast.by_name(&self.program, name) else {
            return if self.program.could_have_agent(name) {
                Ok(())
            } else {
                Err(Fault::unknown("agent", name))
            };
        };
        let found = self.program.variable(self.cast.agent(id).class, variable);
        let found =
            found.ok_or_else(|| Fault::unknown("variable", &format!("{name}.{variable}")))?;
        let (slot, value) = (found.slot, converted(value, found.slot.ty)?);
        if found.persist {
            let (agent, variable) = (self.view().name(id).to_string(), found.name.to_string());
            self.output.persisted.push(Persisted { agent, variable, value: value.clone() });
        }
        self.write(id, slot, value);
        self.list(id);
        Ok(())
    }

    fn answer(
        &mut self,
        id: RequestId,
        row: Row,
        outcome: &Outcome,
        cause: Option<CauseId>,
        arrived: &mut Arrived,
    ) {
        match row.asker {
            Asker::Agent { name, reply, .. } => {
                let value = match outcome {
                    Outcome::Ok(value) => value.clone().unwrap_or("".into()),
                    Outcome::Failed(reason) => reason.as_str().into(),
                    Outcome::Timeout => "".into(),
                };
                let args = std::iter::once(outcome.status().into())
                    .chain(row.service.map(|_| value))
                    .collect();
                arrived.replies.push(Message::from_engine(name, reply, args, cause));
            }
            Asker::Extension(name) => self.hooks(|extension, stage| {
                if extension.name() == name {
                    extension.replied(id, outcome, stage);
                }
            }),
        }
    }
}
