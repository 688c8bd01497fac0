use std::collections::BTreeMap;

use dramaturg_script::program::{AgentId, INDEX_COLUMN, StateId, Template};

use super::{Agenda, Arrival, Deferred, ExtensionState, Snapshot, Timer, Troupe, VERSION};
use crate::agenda;
use crate::world::World;

impl World {
    /// A copy of the state, which shares its texts and lists, and so is quick to make.
    pub fn snapshot(&self) -> Snapshot {
        let (program, view) = (&*self.program, self.view());
        let mut by_template = vec![Vec::new(); program.templates.len()];
        self.cast.living.iter().for_each(|&id| by_template[view.template(id).index()].push(id));
        let troupes =
            program.templates.iter().zip(by_template).filter(|(_, agents)| !agents.is_empty());
        let declared = &self.cast.agents[..program.agents.len()];
        let spawned = self.cast.living.iter().filter(|id| id.index() >= declared.len());
        let agendas = self
            .cast
            .living
            .iter()
            .filter_map(|&id| Some((self.stored_agenda(id)?, view.name(id).clone())));
        let extensions = self.extensions.iter().flatten().map(|extension| {
            (
                extension.name().into(),
                ExtensionState { version: extension.version(), state: extension.snapshot(view) },
            )
        });
        let mut post = self.post.clone();
        post.communiques.extend(self.letters.iter().map(|sent| sent.mail().spelled(view)));
        Snapshot {
            version: VERSION,
            clock: self.clock.clone(),
            phase: self.phase,
            debug: self.debug,
            online: self.online.clone(),
            troupes: troupes
                .map(|(template, agents)| (template.name.clone(), self.troupe(template, &agents)))
                .collect(),
            destroyed: declared
                .iter()
                .filter(|agent| !agent.alive)
                .map(|agent| agent.name.clone())
                .collect(),
            spawned: spawned.map(|&id| view.name(id).clone()).collect(),
            spawn_counts: self.spawn_counts.clone(),
            agendas: agendas.map(|(agenda, name)| (name, agenda)).collect(),
            post,
            requests: self.requests.clone(),
            kept: self.kept.clone(),
            shelf: self.shelf.clone(),
            folds: self.folds.clone(),
            extensions: extensions.filter(|(_, kept)| !kept.state.is_null()).collect(),
        }
    }

    fn agenda_of(&self, id: AgentId) -> &agenda::Agenda {
        let seat = self.cast.agent(id).seat;
        &self.blocks[seat.block() as usize].agendas[seat.lane()]
    }

    fn troupe(&self, template: &Template, agents: &[AgentId]) -> Troupe {
        let class = self.program.class(template.class);
        let rows = || agents.iter().map(|&id| self.cast.seen(id));
        let state = |&id: &AgentId| {
            Some(class.states[self.cast.state(&self.program, id)?.index()].name.clone())
        };
        let variables = class.variables.iter().map(|variable| {
            (
                variable.name.clone(),
                rows().map(|(columns, row)| columns.get(variable.slot, row)).collect(),
            )
        });
        let triggers = class.triggers.iter().enumerate().map(|(at, trigger)| {
            let key = self.program.code(trigger.behaviour.code).key.clone();
            (key, agents.iter().map(|&id| self.agenda_of(id).triggers[at]).collect())
        });
        Troupe {
            names: agents.iter().map(|&id| self.view().name(id).clone()).collect(),
            indexes: rows().map(|(columns, row)| columns.number(INDEX_COLUMN, row)).collect(),
            states: agents.iter().map(state).collect(),
            variables: variables.collect(),
            triggers: triggers.collect(),
        }
    }

    fn stored_agenda(&self, id: AgentId) -> Option<Agenda> {
        let agenda = self.agenda_of(id);
        if agenda.arrival.is_none() && agenda.timers.is_empty() {
            return None;
        }
        let states = &self.program.class(self.cast.agent(id).class).states;
        let named = |state: Option<StateId>| state.map(|state| states[state.index()].name.clone());
        let timers = agenda.timers.iter().map(|timer| Timer {
            due: timer.due,
            key: timer.key.clone(),
            state: named(timer.owner),
            what: match &timer.what {
                agenda::Deferred::Communique(message) => Deferred::Communique(message.clone()),
                agenda::Deferred::Wait(wait) => {
                    let code = self.program.code(wait.code);
                    let point = &code.waits[usize::from(wait.point)];
                    let names = point.locals.iter().map(|local| local.name.clone());
                    let locals: BTreeMap<_, _> = names.zip(wait.locals.iter().cloned()).collect();
                    let (behaviour, point) = (code.key.clone(), point.key.clone());
                    Deferred::Wait {
                        behaviour,
                        point,
                        locals,
                        sender: wait.sender.clone(),
                        cause: wait.cause,
                    }
                }
            },
        });
        let arrival = agenda.arrival.map(|agenda::Arrival { init, left, start, cause }| Arrival {
            init,
            left: named(left),
            start,
            cause,
        });
        Some(Agenda { arrival, timers: timers.collect() })
    }
}
