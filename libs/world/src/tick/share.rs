//! Operate on several cores. The blocks are dealt out into shares, each with working space of its
//! own, and Merge sorts what they emit. So the outcome is the same however many cores there are.

use std::sync::{Mutex, PoisonError};

use dramaturg_script::program::AgentId;

use crate::block::Block;
use crate::mail::Delivered;
use crate::overlay::Patches;
use crate::vm::{Machine, Scene, Vm};
use crate::world::{Schedule, World};

/// Block `n` is in share `n % SHARES`. There are enough to keep a few cores evenly busy.
pub(crate) const SHARES: usize = 8;

/// With less than this in the last tick, about a fifth of a ms, waking a thread would gain nothing.
const WORTH_SHARING: u64 = 30_000;

struct Share<'w> {
    vm: &'w mut Vm,
    patches: &'w mut Patches,
    blocks: Vec<&'w mut Block>,
    /// The agents to visit, and those that join the list as they run.
    visited: Vec<AgentId>,
    listed: Vec<AgentId>,
}

impl World {
    pub(super) fn is_worth_sharing(&mut self) -> bool {
        let work = std::mem::take(&mut self.vm.out.work);
        match self.schedule {
            Schedule::Usual => work > WORTH_SHARING && rayon_core::current_num_threads() > 1,
            Schedule::Eager => true,
            Schedule::Shuffled(_) => false,
        }
    }

    pub(super) fn operate_in_shares(&mut self, delivered: &Delivered, inputs: usize) {
        self.spare_vms.resize_with(SHARES, || Vm::new(&self.program));
        let scene = scene!(self);
        let spaces = self.spare_vms.iter_mut().zip(&mut self.patches);
        let mut shares: Vec<Share> = spaces
            .map(|(vm, patches)| Share {
                vm,
                patches,
                blocks: vec![],
                visited: vec![],
                listed: vec![],
            })
            .collect();
        self.blocks.iter_mut().enumerate().for_each(|(at, it)| shares[at % SHARES].blocks.push(it));
        for &id in &self.listed {
            shares[self.cast.agent(id).block as usize % SHARES].visited.push(id);
        }

        let left = Mutex::new(shares.iter_mut());
        let next = || left.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || std::iter::from_fn(next).for_each(|it| it.operate(scene, delivered, inputs));
        rayon_core::in_place_scope(|scope| {
            (1..rayon_core::current_num_threads().min(SHARES))
                .for_each(|_| scope.spawn(|_| work()));
            work();
        });

        for share in shares {
            self.listed.extend(share.listed);
            self.vm.take_over(share.vm);
        }
        for at in 0..self.blocks.len() {
            if self.blocks[at].is_written() {
                self.wake(at as u32);
            }
        }
    }
}

impl Share<'_> {
    fn operate(&mut self, scene: Scene, delivered: &Delivered, inputs: usize) {
        let mut stack = std::mem::take(&mut self.vm.stack);
        for &id in &self.visited {
            let agent = scene.cast.agent(id);
            let block = &mut *self.blocks[agent.block as usize / SHARES];
            let mut machine = Machine::new(scene, self.vm, self.patches, block, &mut self.listed);
            machine.select(agent.lane.into());
            machine.visit(&mut stack, delivered, inputs);
        }
        let has_reflexes =
            |block: &&mut &mut Block| !scene.program.class(block.class).reflexes.is_empty();
        for block in self.blocks.iter_mut().filter(has_reflexes) {
            Machine::new(scene, self.vm, self.patches, block, &mut self.listed)
                .all_reflexes(&mut stack);
        }
        self.vm.stack = stack;
    }
}
