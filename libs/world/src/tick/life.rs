//! Births, changes of state, resets, deaths and restarts.

use std::collections::BTreeSet;

use dramaturg_script::names::normalized;
use dramaturg_script::program::{AgentId, INDEX_COLUMN, STATE_COLUMN, Slot, StateId, TemplateId};
use dramaturg_script::{Text, Type, Value};

use crate::agenda::{Arrival, TriggerState};
use crate::clock::Clock;
use crate::limits::{MAX_SHELVED, MAX_SPAWNED};
use crate::requests::Asker;
use crate::vm::{Emission, Emitted};
use crate::world::World;
use crate::{CauseId, Fault, FaultCode, Persisted, View};

pub(crate) const INDEX: Slot = Slot { ty: Type::Number, column: INDEX_COLUMN };
pub(crate) const STATE: Slot = Slot { ty: Type::Number, column: STATE_COLUMN };

impl World {
    pub(crate) fn bear_declared(&mut self) {
        let program = self.program.clone();
        for (declared, at) in program.agents.iter().zip(0..) {
            self.bear(
                program.agent_names.name(at),
                declared.template,
                declared.index.into(),
                self.clock.tick,
            );
        }
    }

    /// Adds an agent whose first tick will be `first`.
    pub(crate) fn bear(
        &mut self,
        name: &Text,
        template: TemplateId,
        index: f64,
        first: u64,
    ) -> AgentId {
        let id = self.cast.add(&self.program, &mut self.blocks, name, template);
        self.write(id, INDEX, index.into());
        self.begin(id, first, Arrival { init: true, start: true, ..Arrival::default() });
        for (variable, value) in self.shelf.remove(name).unwrap_or_default() {
            self.write_persistent(id, &variable, &value);
        }
        id
    }

    /// Gives an agent its first values, but for persistent ones at a reset, and a fresh agenda.
    fn begin(&mut self, id: AgentId, first: u64, arrival: Arrival) {
        let program = self.program.clone();
        let template = program.template(self.cast.agent(id).template);
        let class = program.class(template.class);
        for (at, variable) in class.variables.iter().enumerate() {
            if arrival.init || !variable.persist {
                self.write(id, variable.slot, template.first.get(at).cloned().unwrap_or_default());
            }
        }
        self.write(id, STATE, Value::default());
        let agenda = self.agenda(id);
        (agenda.arrival, agenda.becoming) = (Some(arrival), None);
        agenda.timers.clear();
        agenda.triggers = vec![TriggerState::starting(first); class.triggers.len()].into();
        self.list(id);
    }

    /// A stored value that no longer fits its variable is ignored.
    fn write_persistent(&mut self, id: AgentId, variable: &str, value: &Value) {
        let found = self
            .program
            .variable(self.cast.agent(id).class, variable)
            .filter(|found| found.persist);
        if let Some((slot, value)) =
            found.and_then(|found| Some((found.slot, value.converted(found.slot.ty)?)))
        {
            self.write(id, slot, value);
            self.list(id);
        }
    }

    pub(super) fn recall(&mut self, Persisted { agent, variable, value }: &Persisted) {
        match self.cast.by_name(&self.program, agent) {
            Some(id) => self.write_persistent(id, variable, value),
            None => self.shelve(
                normalized(agent).as_ref().into(),
                variable.as_str().into(),
                value.clone(),
            ),
        }
    }

    fn shelve(&mut self, agent: Text, variable: Text, value: Value) {
        let is_declared = self.program.agent_names.get(&agent).is_some();
        if is_declared || self.shelf.len() < MAX_SHELVED && self.program.could_have_agent(&agent) {
            self.shelf.entry(agent).or_default().insert(variable, value);
        }
    }

    fn shelve_all_of(&mut self, id: AgentId) {
        let program = self.program.clone();
        for variable in program
            .class(self.cast.agent(id).class)
            .variables
            .iter()
            .filter(|variable| variable.persist)
        {
            let (columns, row) = self.cast.seen(id);
            self.shelve(
                self.view().name(id).clone(),
                variable.name.clone(),
                columns.get(variable.slot, row),
            );
        }
    }

    pub(super) fn change_state(&mut self, id: AgentId, state: StateId, cause: Option<CauseId>) {
        let left = self.cast.state(&self.program, id);
        if left == Some(state) {
            return;
        }
        let program = self.program.clone();
        let class = program.class(self.cast.agent(id).class);
        self.write(id, STATE, f64::from(state.0).into());
        for &column in &class.states[state.index()].edges {
            self.write(id, Slot { ty: Type::Bool, column }, Value::Bool(false));
        }
        let first = self.clock.tick + 1;
        let agenda = self.agenda(id);
        agenda.timers.retain(|timer| timer.owner != left);
        agenda.arrival = Some(Arrival { left, cause, ..Arrival::default() });
        for (trigger, _) in agenda
            .triggers
            .iter_mut()
            .zip(&class.triggers)
            .filter(|(_, t)| t.behaviour.state == Some(state))
        {
            *trigger = TriggerState::starting(first);
        }
        self.vm.out.busy = true;
        self.list(id);
    }

    /// Carries out a tick's resets, then its destroys, then its spawns.
    pub(super) fn recast(&mut self, casting: Vec<Emitted>) {
        if casting.is_empty() {
            return;
        }
        let (mut reset, mut dead, mut seen) =
            (BTreeSet::new(), Vec::new(), foldhash::HashSet::default());
        for Emitted { what, cause, .. } in &casting {
            let (Emission::Reset(whom) | Emission::Destroy(whom)) = what else { continue };
            let destroys = matches!(what, Emission::Destroy(_));
            let Some(address) =
                self.cast.address(&self.program, whom).filter(|&a| seen.insert((a, destroys)))
            else {
                continue;
            };
            for id in self.cast.members(&address).to_vec() {
                if destroys {
                    dead.extend((id != self.system).then_some(id));
                } else if reset.insert(self.view().name(id).clone()) {
                    self.reset(id, *cause);
                }
            }
        }
        dead.sort_by_key(|&id| self.cast.agent(id).order);
        dead.dedup();
        let names = dead.iter().map(|&id| self.view().name(id).clone());
        self.output.departed = names.collect();
        reset.extend(self.output.departed.iter().cloned());
        if !reset.is_empty() {
            self.requests.retain(
                |row| !matches!(&row.asker, Asker::Agent { name, .. } if reset.contains(name)),
            );
        }
        self.destroy(&dead);
        let is_dead: foldhash::HashSet<AgentId> = dead.into_iter().collect();

        for Emitted { what, agent, span, code, cause, .. } in casting {
            if let Emission::Spawn { template, name, values } = what
                && let Err(fault) = self.spawn(template, name, values, cause)
            {
                // An id that was freed in this tick may be a newborn's by now.
                let blamed = if is_dead.contains(&agent) { self.system } else { agent };
                self.report_at(blamed, span, code, &fault);
            }
        }
    }

    fn reset(&mut self, id: AgentId, cause: Option<CauseId>) {
        let left = self.cast.state(&self.program, id);
        self.begin(id, self.clock.tick + 1, Arrival { init: false, left, start: true, cause });
        if let Some(kept) = self.kept.get_mut(&self.cast.agent(id).name) {
            kept.keeps.clear();
        }
        self.extensions.iter_mut().flatten().for_each(|extension| extension.forget(id));
    }

    pub(crate) fn destroy(&mut self, dead: &[AgentId]) {
        if dead.is_empty() {
            return;
        }
        for &id in dead {
            self.shelve_all_of(id);
            if let Some(alarm) = self.agenda(id).alarm {
                self.alarms.remove(&(alarm, id));
            }
            self.kept.remove(&self.cast.agent(id).name);
            self.extensions.iter_mut().flatten().for_each(|extension| extension.forget(id));
            self.cast.remove(&mut self.blocks, id);
        }
        self.cast.sweep(&self.program, dead);
        let view = View { program: &self.program, cast: &self.cast };
        self.vm.out.sent.iter_mut().for_each(|sent| sent.outlive(view));
        self.spatial.invalidate();
    }

    fn spawn(
        &mut self,
        template: TemplateId,
        name: Option<Text>,
        values: Vec<(Slot, Value)>,
        cause: Option<CauseId>,
    ) -> Result<(), Fault> {
        if self.cast.spawned() >= MAX_SPAWNED {
            return Err(Fault::new(
                FaultCode::Limit,
                format!("the show is at the limit of {MAX_SPAWNED} spawned agents"),
            ));
        }
        let program = self.program.clone();
        let (stem, declared) =
            (&program.template(template).name, program.template(template).count.unwrap_or(0));
        let taken = |world: &World, name: &Text| world.cast.address(&program, name).is_some();
        let mut count = self.spawn_counts.get(stem).copied().unwrap_or(0) + 1;
        let name = name.unwrap_or_else(|| {
            loop {
                let name = format!("{stem}{}", u64::from(declared) + count).into();
                if !taken(self, &name) {
                    break name;
                }
                count += 1;
            }
        });
        if taken(self, &name) {
            return Err(Fault::new(
                FaultCode::Reference,
                format!("there is already an agent or group named {name}"),
            ));
        }
        self.spawn_counts.insert(stem.clone(), count);
        let id =
            self.bear(&name, template, (u64::from(declared) + count) as f64, self.clock.tick + 1);
        values.into_iter().for_each(|(slot, value)| self.write(id, slot, value));
        self.agenda(id).arrival.iter_mut().for_each(|arrival| arrival.cause = cause);
        Ok(())
    }

    /// A fresh start. Persistent variables, the time of day and who is connected carry over.
    pub(super) fn restart(&mut self) {
        self.cast.living.clone().into_iter().for_each(|id| self.shelve_all_of(id));
        self.requests.retain(|_| false);
        self.extensions.iter_mut().flatten().for_each(|extension| extension.restart());
        let clock = Clock { elapsed: 0, restarts: self.clock.restarts + 1, ..self.clock.clone() };
        let fresh = World::empty(self.program.clone(), std::mem::take(&mut self.extensions), clock);
        let old = std::mem::replace(self, fresh);
        (self.online, self.shelf, self.requests, self.output) =
            (old.online, old.shelf, old.requests, old.output);
        (self.schedule, self.observing) = (old.schedule, old.observing);
        self.bear_declared();
    }
}
