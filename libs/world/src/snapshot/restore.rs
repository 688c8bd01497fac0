//! From a snapshot to a world, for the same show or an edited one.
//!
//! What is in both keeps its state, and what is new starts as at tick 0. What is gone is dropped,
//! and so is a value that no longer converts to its variable's type.

use std::sync::Arc;

use dramaturg_script::program::{AgentId, Class, CodeId, Program};
use dramaturg_script::{Text, Value};
use foldhash::HashMap;

use super::{Agenda, Deferred, Snapshot, SnapshotError, Timer, Troupe, check_version};
use crate::agenda::{self, TriggerState, Wait};
use crate::clock::{Clock, Ticks};
use crate::requests::Asker;
use crate::tick::STATE;
use crate::world::World;
use crate::{Event, Extension};

impl World {
    /// There is an extension for each dialect that the program was compiled with, in the same order.
    pub fn restore(
        program: Arc<Program>,
        extensions: Vec<Box<dyn Extension>>,
        snapshot: &Snapshot,
    ) -> Result<World, SnapshotError> {
        check_version(snapshot.version)?;
        // At another rate, times keep their length in seconds.
        let scale = program.rate / snapshot.clock.rate;
        let elapsed = (snapshot.clock.elapsed as f64 * scale).ceil() as u64;
        let clock = Clock { rate: program.rate, elapsed, ..snapshot.clock.clone() };
        let mut world =
            World::empty(program.clone(), extensions.into_iter().map(Some).collect(), clock);
        let rows = snapshot.troupes.iter().flat_map(|(template, troupe)| {
            troupe.names.iter().enumerate().map(move |(row, name)| (name, (template, troupe, row)))
        });
        let rows: HashMap<&Text, (&Text, &Troupe, usize)> = rows.collect();

        world.bear_declared();
        let destroyed: Vec<AgentId> = snapshot
            .destroyed
            .iter()
            .filter_map(|name| world.view().find(name))
            .filter(|&id| id != world.system)
            .collect();
        world.destroy(&destroyed);
        for name in &snapshot.spawned {
            let &(template, troupe, row) = rows
                .get(name)
                .ok_or_else(|| SnapshotError::Damaged(format!("{name} has no variables")))?;
            if let (Some(template), None) =
                (program.template_named(template), world.cast.address(&program, name))
            {
                world.bear(
                    name,
                    template,
                    troupe.indexes.row(row).copied().unwrap_or(0.0),
                    world.clock.tick,
                );
            }
        }
        for id in world.cast.living.clone() {
            let name = world.view().name(id).clone();
            if let Some(&(_, troupe, row)) = rows.get(&name) {
                world.restore_agent(id, (troupe, row), snapshot.agendas.get(&name), scale);
            }
        }

        (world.phase, world.debug, world.online) =
            (snapshot.phase, snapshot.debug, snapshot.online.clone());
        (world.post, world.folds) = (snapshot.post.clone(), snapshot.folds.clone());
        (world.shelf, world.spawn_counts) = (snapshot.shelf.clone(), snapshot.spawn_counts.clone());
        let (cast, tick) = (&world.cast, world.clock.tick);
        let lives = |name: &Text| cast.find(&program, name).is_some();
        world.kept = snapshot
            .kept
            .iter()
            .filter(|(name, _)| lives(name))
            .map(|(name, kept)| (name.clone(), kept.clone()))
            .collect();
        world.output.departed = snapshot
            .troupes
            .values()
            .flat_map(|troupe| &troupe.names)
            .filter(|name| !lives(name))
            .cloned()
            .collect();
        world.requests = snapshot.requests.clone();
        world.requests.retain(|row| {
            row.deadline = rescaled(row.deadline, tick, scale);
            !matches!(&row.asker, Asker::Agent { name, .. } if !lives(name))
        });
        for at in 0..world.extensions.len() {
            let restored = world.hook(at, |extension, stage| {
                let Some(stored) = snapshot.extensions.get(extension.name()) else { return Ok(()) };
                let restored = match stored.version <= extension.version() {
                    true => extension.restore(stage.view(), stored.version, &stored.state),
                    false => {
                        Err(format!("its version, {}, is from a later release", stored.version))
                    }
                };
                restored.map_err(|reason| SnapshotError::Extension {
                    name: extension.name().into(),
                    reason,
                })
            });
            restored.transpose()?;
        }
        Ok(world)
    }

    /// Goes on as an edited show. If that cannot be done, nothing changes.
    pub fn reload(
        &mut self,
        program: Arc<Program>,
        extensions: Vec<Box<dyn Extension>>,
    ) -> Result<(), SnapshotError> {
        let edited = World::restore(program, extensions, &self.snapshot())?;
        let old = std::mem::replace(self, edited);
        (self.schedule, self.observing) = (old.schedule, old.observing);
        Ok(())
    }

    fn restore_agent(
        &mut self,
        id: AgentId,
        (troupe, row): (&Troupe, usize),
        stored: Option<&Agenda>,
        scale: f64,
    ) {
        let (program, tick) = (self.program.clone(), self.clock.tick);
        let class = program.class(self.cast.agent(id).class);
        for variable in &class.variables {
            let value = troupe.variables.get(&variable.name).and_then(|column| column.row(row));
            if let Some(value) = value
                .filter(|value| value.is_within_limits())
                .and_then(|value| value.converted(variable.slot.ty))
            {
                self.write(id, variable.slot, value);
            }
        }
        let state = troupe
            .states
            .row(row)
            .and_then(Option::as_ref)
            .and_then(|name| class.state_named(name));
        self.write(id, STATE, Value::Number(state.map_or(0, |state| state.0).into()));

        let arrival =
            stored.and_then(|stored| stored.arrival.as_ref()).map(|arrival| agenda::Arrival {
                init: arrival.init,
                left: arrival.left.as_ref().and_then(|name| class.state_named(name)),
                start: arrival.start,
                cause: arrival.cause,
            });
        // An agent whose state is gone, or that had none, enters its first.
        let enters = state.is_none() && !class.states.is_empty();
        let agenda = self.agenda(id);
        agenda.arrival = arrival.or(enters.then(agenda::Arrival::default));
        for (own, trigger) in agenda.triggers.iter_mut().zip(&class.triggers) {
            let stored = troupe
                .triggers
                .get(&program.code(trigger.behaviour.code).key)
                .and_then(|column| column.row(row));
            if let Some(&stored) = stored {
                let (now, ago) = (Ticks::whole(tick).0, Ticks::whole(tick).0 - stored.since.0);
                let since = if scale == 1.0 {
                    stored.since
                } else {
                    Ticks(now - (ago as f64 * scale) as i128)
                };
                *own = TriggerState { since, ..stored };
            }
        }
        for timer in stored.into_iter().flat_map(|stored| &stored.timers) {
            match restored_timer(&program, class, timer) {
                Some(restored) => self
                    .agenda(id)
                    .add(agenda::Timer { due: rescaled(timer.due, tick, scale), ..restored }),
                None => {
                    let text = "the edit dropped a wait or delayed communique whose place in the script is gone".into();
                    self.output.events.push(Event::Note {
                        agent: self.view().name(id).clone(),
                        kind: "log",
                        text,
                    });
                }
            }
        }
    }
}

fn rescaled(due: u64, now: u64, scale: f64) -> u64 {
    now + (due.saturating_sub(now) as f64 * scale).ceil() as u64
}

fn restored_timer(program: &Program, class: &Class, timer: &Timer) -> Option<agenda::Timer> {
    let owner = match &timer.state {
        Some(name) => Some(class.state_named(name)?),
        None => None,
    };
    let what = match &timer.what {
        Deferred::Communique(message) => agenda::Deferred::Communique(message.clone()),
        Deferred::Wait { behaviour, point, locals, sender, cause } => {
            let code = behaviours(class).find(|&code| program.code(code).key == *behaviour)?;
            let (point, at) =
                program.code(code).waits.iter().zip(0..).find(|(wait, _)| wait.key == *point)?;
            let locals = point.locals.iter().map(|local| {
                let value = locals.get(&local.name)?;
                if local.ty.width() == 0 { Some(value.clone()) } else { value.converted(local.ty) }
            });
            let locals = locals.collect::<Option<_>>()?;
            agenda::Deferred::Wait(Wait {
                code,
                point: at,
                locals,
                sender: sender.clone(),
                cause: *cause,
            })
        }
    };
    Some(agenda::Timer { due: timer.due, key: timer.key.clone(), owner, what })
}

/// Each of a class's behaviours that can wait.
fn behaviours(class: &Class) -> impl Iterator<Item = CodeId> {
    let actions = class.actions.iter().map(|action| &action.behaviour);
    let triggers = class.triggers.iter().map(|trigger| &trigger.behaviour);
    let in_states =
        class.states.iter().flat_map(|state| state.enter.iter().chain(&state.exit)).copied();
    actions.chain(triggers).chain(&class.reflexes).map(|behaviour| behaviour.code).chain(in_states)
}
