//! Merge: the only place where anything shared changes, and all of it in agent order.

use dramaturg_script::program::{AgentId, CodeId, SignalId};
use dramaturg_script::{Text, Value};
use dramaturg_source::Span;

use crate::agenda::Deferred;
use crate::block::bits;
use crate::clock::ticks_in;
use crate::letter::Letter;
use crate::limits::{DONE_GRACE, FOLD_SECONDS, MAX_ERROR_SIGNALS, MAX_KEEPS};
use crate::mail::Message;
use crate::requests::{Asker, Row};
use crate::vm::{Emission, Emitted, Issued};
use crate::world::World;
use crate::{CommandId, Deed, Event, Fault, FaultCode, RequestId, Site};

impl World {
    pub(super) fn merge(&mut self) {
        let (mut casting, mut commands) = (Vec::new(), 0);
        self.carry_out_all(&mut casting, &mut commands);
        self.hooks(|extension, stage| extension.merge(stage));
        // An extension may have evaluated something that emitted in its turn.
        while !self.vm.out.emitted.is_empty() {
            self.carry_out_all(&mut casting, &mut commands);
        }

        let visited = self.listed.drain(..);
        let visited: Vec<(usize, u64)> = visited
            .map(|block| (block as usize, std::mem::take(&mut self.blocks[block as usize].listed)))
            .collect();
        self.commit(false);
        while let Some(block) = self.retimed.pop() {
            self.list_block(block);
        }
        self.recast(casting);
        for (block, lanes) in visited {
            bits(lanes & self.blocks[block].alive)
                .for_each(|lane| self.settle(self.blocks[block].agents[lane]));
        }

        // The two buffers take turns. `clear` would make a call for each letter.
        self.delivered.letters.drain(..).filter_map(|letter| letter.enclosed).for_each(drop);
        let spare = std::mem::take(&mut self.delivered.letters);
        self.letters = std::mem::replace(&mut self.vm.out.sent, spare);
        if !self.letters.is_sorted_by_key(|sent| sent.order) {
            self.letters.sort_by_key(|sent| sent.order);
        }
    }

    /// Carries out what has been emitted, but for the changes of cast, which have to come last.
    fn carry_out_all(&mut self, casting: &mut Vec<Emitted>, commands: &mut u32) {
        let mut emitted = std::mem::take(&mut self.vm.out.emitted);
        emitted.sort_by_key(|emitted| emitted.order);
        emitted.into_iter().for_each(|emitted| self.carry_out(emitted, casting, commands));
    }

    fn carry_out(&mut self, emitted: Emitted, casting: &mut Vec<Emitted>, commands: &mut u32) {
        let Emitted { agent: id, span, code, cause, .. } = emitted;
        let agent = self.view().name(id).clone();
        let site = |deed| Site { agent: agent.clone(), deed, span, behaviour: code, cause };
        let done = match emitted.what {
            Emission::Reset(_) | Emission::Destroy(_) | Emission::Spawn { .. } => {
                return casting.push(emitted);
            }
            Emission::Command(issued) => {
                let index = *commands;
                let done = self.command(*issued, commands);
                if self.observing && *commands > index {
                    self.output.sites.push(site(Deed::Command { index }));
                }
                done
            }
            Emission::Sending { to, signal } => {
                return self.output.sites.push(site(Deed::Communique { to, signal }));
            }
            Emission::Event(event) => return self.output.events.push(event),
            Emission::Fault(fault) => Err(fault),
            Emission::Request { service, reply, args, seconds, key } => {
                let (asker, deadline) =
                    (Asker::Agent { name: agent, reply, key }, self.clock.after(seconds));
                self.ask(Row { asker, service: Some(service), args, deadline, cause }).map(drop)
            }
            Emission::Cancel(key) => {
                return self.vm.out.busy |= self.requests.cancel(&(agent, key));
            }
            Emission::Debug(on) => return self.debug = on,
            Emission::Stop { restart } => return self.ask_to_stop(restart),
            Emission::Extension { extension, call, args } => self
                .hook(extension.into(), |extension, stage| {
                    stage.cause = cause;
                    extension.act(call, id, &args, stage)
                })
                .unwrap_or(Ok(())),
        };
        if let Err(fault) = done {
            self.report_at(id, span, code, &fault);
        }
    }

    fn command(
        &mut self,
        Issued { mut command, keep, done, key }: Issued,
        commands: &mut u32,
    ) -> Result<(), Fault> {
        let agent = command.agent.clone();
        let is_empty = command.text.is_empty();
        command.id = CommandId { tick: self.next_tick(), index: *commands };
        match keep {
            Some(key) if is_empty => {
                _ = self.kept.get_mut(&agent).map(|kept| kept.keeps.remove(&key))
            }
            Some(key) => {
                let keeps = &mut self.kept.entry(agent.clone()).or_default().keeps;
                if keeps.len() >= MAX_KEEPS && !keeps.contains_key(&key) {
                    let message =
                        format!("this agent is at the limit of {MAX_KEEPS} kept commands");
                    return Err(Fault::new(FaultCode::Limit, message));
                }
                keeps.insert(key, command.clone());
            }
            None if command.init && !is_empty => {
                self.kept.entry(agent.clone()).or_default().init.push(command.clone())
            }
            None => {}
        }
        if is_empty {
            return Ok(());
        }
        if let Some(reply) = done {
            let (asker, args) =
                (Asker::Agent { name: agent, reply, key }, vec![command.text.as_str().into()]);
            let deadline = self.clock.after(command.timeout + DONE_GRACE);
            command.done = Some(self.ask(Row {
                asker,
                service: None,
                args,
                deadline,
                cause: command.cause,
            })?);
        }
        *commands += 1;
        self.extensions.iter_mut().flatten().for_each(|extension| extension.commanded(&command));
        self.output.events.push(Event::Command(Box::new(command)));
        Ok(())
    }

    pub(crate) fn ask(&mut self, row: Row) -> Result<RequestId, Fault> {
        let id = self.requests.open(row.clone())?;
        self.output.requests.extend(row.request(id));
        Ok(id)
    }

    /// Reports an exception that was raised at `span`, in a run of the behaviour `code`.
    pub(crate) fn report_at(
        &mut self,
        id: AgentId,
        span: Span,
        code: Option<CodeId>,
        fault: &Fault,
    ) {
        let program = &self.program;
        let place =
            self.places.entry(span).or_insert_with(|| program.sources.place(span).into()).clone();
        let handlers = program.signals.get("ERROR").filter(|_| id == self.system);
        let handlers = handlers.map_or(&[][..], |error| {
            program.class(self.cast.agent(id).class).actions_for(SignalId(error))
        });
        self.report(
            id,
            place,
            fault,
            !handlers.iter().any(|handler| Some(handler.behaviour.code) == code),
        );
    }

    pub(super) fn report(&mut self, id: AgentId, place: Text, fault: &Fault, tells_system: bool) {
        let (agent, system) = (self.cast.agent(id), &self.cast.agent(self.system).name);
        let text = || format!("{place}: {}", fault.message());
        if tells_system && self.post.errors.len() < MAX_ERROR_SIGNALS {
            let args: Vec<Value> =
                vec![fault.code().name().into(), agent.name.clone().into(), text().into()];
            self.post.errors.push(Message::from_engine(system.clone(), "ERROR", args, None));
        }
        let kind =
            (place.clone(), fault.code(), self.program.template(agent.template).name.clone());
        if let Some(repeats) =
            self.folds.admit(kind, self.clock.tick, ticks_in(FOLD_SECONDS, self.clock.rate))
        {
            let text = if repeats == 0 {
                text()
            } else {
                format!("{} (and {repeats} more since the last report)", text())
            };
            self.output.events.push(Event::Error { agent: agent.name.clone(), text });
        }
    }

    /// Readies an agent that was visited, or whose agenda changed, for the ticks to come.
    fn settle(&mut self, id: AgentId) {
        if let Some((state, cause)) = self.agenda(id).becoming.take() {
            self.change_state(id, state, cause);
        }
        let (tick, order) = (self.clock.tick, self.cast.agent(id).order);
        while let Some(timer) =
            self.agenda(id).timers.pop_front_if(|timer| timer.attention() <= tick)
        {
            if let Deferred::Communique(message) = timer.what {
                self.vm.out.sent.push(Letter::full(order, true, message));
            }
        }
        let agenda = self.agenda(id);
        let next = agenda.next_alarm();
        let old = std::mem::replace(&mut agenda.alarm, next);
        if old != next {
            old.map(|old| self.alarms.remove(&(old, id)));
            self.alarms.extend(next.map(|next| (next, id)));
        }
    }
}
