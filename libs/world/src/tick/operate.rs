//! Operate. Agents cannot affect each other here, so each stage is done for all of them before the
//! next: the visits of those that have something to do, then the reflexes, then physics.

use dramaturg_script::Value;
use dramaturg_script::program::{AgentId, CodeId};

use super::SHARES;
use crate::inboxes::Delivered;
use crate::vm::{Machine, Scene, Stack, random};
use crate::world::{Schedule, World};

impl World {
    pub(super) fn operate(&mut self) {
        let delivered = std::mem::take(&mut self.delivered);
        if let Schedule::Shuffled(seed) = self.schedule {
            self.operate_shuffled(&delivered, seed ^ self.clock.tick);
        } else if self.is_worth_sharing() {
            self.operate_in_shares(&delivered);
        } else {
            self.operate_alone(&delivered);
        }
        self.delivered = delivered;
        self.hooks(|extension, stage| extension.operate(stage));
        self.commit(true);
        self.hooks(|extension, stage| extension.after_physics(stage));
    }

    fn operate_alone(&mut self, delivered: &Delivered) {
        // In this order, what they send is usually in agent order already.
        let mut blocks = [&self.listed[..], &delivered.inboxes.blocks].concat();
        blocks.sort_unstable();
        blocks.dedup();
        for block in blocks {
            self.with_block(block, |machine, stack| machine.visit_all(stack, delivered));
        }
        self.reflexes_by_block();
    }

    fn operate_shuffled(&mut self, delivered: &Delivered, seed: u64) {
        let mut agents = self.cast.living.clone();
        shuffle(&mut agents, seed);
        for &id in &agents {
            let seat = self.cast.agent(id).seat;
            if self.blocks[seat.block() as usize].listed >> seat.lane() & 1 != 0 {
                self.with_agent(id, |machine, stack| machine.visit(stack, delivered));
            }
        }
        shuffle(&mut agents, !seed);
        agents
            .into_iter()
            .for_each(|id| self.with_agent(id, |machine, stack| machine.reflexes(stack)));
    }

    pub(crate) fn with_agent<T>(
        &mut self,
        id: AgentId,
        work: impl FnOnce(&mut Machine, &mut Stack) -> T,
    ) -> T {
        let seat = self.cast.agent(id).seat;
        self.with_block(seat.block(), |machine, stack| {
            machine.select(seat.lane());
            work(machine, stack)
        })
    }

    pub(super) fn with_block<T>(
        &mut self,
        block: u32,
        work: impl FnOnce(&mut Machine, &mut Stack) -> T,
    ) -> T {
        let mut stack = std::mem::take(&mut self.vm.stack);
        let (patches, own) =
            (&mut self.patches[block as usize % SHARES], &mut self.blocks[block as usize]);
        let mut machine = Machine::new(scene!(self), &mut self.vm, patches, own, &mut self.listed);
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
                let block = self.cast.troupes[class.index()].blocks[at];
                self.with_block(block, |machine, stack| machine.all_reflexes(stack));
            }
        }
    }
}

fn shuffle(agents: &mut [AgentId], seed: u64) {
    agents.sort_by_key(|id| random::mix(seed, id.0.into()));
}
