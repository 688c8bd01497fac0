//! Operate. Agents cannot affect each other here, so each stage is done for all of them before the
//! next: the visits of those that have something to do, then the reflexes, then physics.

use dramaturg_script::Value;
use dramaturg_script::program::{AgentId, CodeId, STATE_COLUMN};

use crate::block::{LANES, bits};
use crate::vm::{Machine, Scene, Stack, random};
use crate::world::{Schedule, World};

impl World {
    pub(super) fn operate(&mut self, inputs: usize) {
        if let Schedule::Shuffled(seed) = self.schedule {
            shuffle(&mut self.listed, seed ^ self.clock.tick);
        }
        let delivered = std::mem::take(&mut self.delivered);
        let tick = self.clock.tick;
        for at in 0..self.listed.len() {
            self.with_agent(self.listed[at], |machine, stack| {
                let inbox = std::mem::take(&mut machine.agenda().inbox);
                let messages = delivered.read(inbox).map(|at| (&delivered.messages[at], at));
                machine.visit(
                    stack,
                    messages.map(|(message, at)| (message, message.id(tick, inputs, at))),
                );
            });
        }
        self.delivered = delivered;

        match self.schedule {
            Schedule::Columns => self.reflexes_by_block(),
            Schedule::Shuffled(seed) => {
                let mut agents = self.cast.living.clone();
                shuffle(&mut agents, !seed ^ tick);
                agents
                    .into_iter()
                    .for_each(|id| self.with_agent(id, |machine, stack| machine.reflexes(stack)));
            }
        }
        self.hooks(|extension, stage| extension.operate(stage));
        self.commit(true);
        self.hooks(|extension, stage| extension.after_physics(stage));
    }

    pub(crate) fn with_agent<T>(
        &mut self,
        id: AgentId,
        work: impl FnOnce(&mut Machine, &mut Stack) -> T,
    ) -> T {
        let agent = self.cast.agent(id);
        let (block, lane) = (agent.block, agent.lane.into());
        self.with_block(block, |machine, stack| {
            machine.select(lane);
            work(machine, stack)
        })
    }

    pub(super) fn with_block<T>(
        &mut self,
        block: u32,
        work: impl FnOnce(&mut Machine, &mut Stack) -> T,
    ) -> T {
        let mut stack = std::mem::take(&mut self.vm.stack);
        let World { program, cast, clock, online, spatial, extensions, system, debug, .. } = self;
        let scene = Scene {
            program,
            cast,
            clock,
            online,
            spatial,
            extensions,
            system: *system,
            debug: *debug,
            observing: self.observing,
        };
        let mut machine =
            Machine::new(scene, &mut self.vm, &mut self.blocks[block as usize], &mut self.listed);
        let result = work(&mut machine, &mut stack);
        self.vm.stack = stack;
        if self.blocks[block as usize].is_written() {
            self.wake(block);
        }
        result
    }

    pub(crate) fn evaluate(
        &mut self,
        id: AgentId,
        code: CodeId,
        args: impl Iterator<Item = Value>,
    ) -> Option<Value> {
        self.with_agent(id, |machine, stack| {
            machine.give_arguments(code, args);
            machine.evaluate(stack, code)
        })
    }

    fn reflexes_by_block(&mut self) {
        for at in 0..self.with_reflexes.len() {
            let class = self.with_reflexes[at];
            for at in 0..self.cast.troupes[class.index()].blocks.len() {
                self.with_block(self.cast.troupes[class.index()].blocks[at], |machine, stack| {
                    let alive = machine.block.alive;
                    if machine.block.agents.len() < LANES {
                        return bits(alive).for_each(|lane| {
                            machine.select(lane);
                            machine.reflexes(stack);
                        });
                    }
                    for reflex in &machine.scene.program.class(class).reflexes {
                        let in_state = reflex.state.map_or(u64::MAX, |state| {
                            machine.lanes_with(STATE_COLUMN, state.0.into())
                        });
                        machine.run_columns(stack, reflex.code, alive & in_state);
                    }
                });
            }
        }
    }
}

fn shuffle(agents: &mut [AgentId], seed: u64) {
    agents.sort_by_key(|id| random::mix(seed, id.0.into()));
}
