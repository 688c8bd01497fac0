//! Operate on several cores. The blocks are dealt out into shares, each core has working space of
//! its own, and Merge sorts what they emit. So the outcome is the same however many cores there are.

use std::sync::{Mutex, PoisonError};
use std::vec::Drain;

use crate::block::Block;
use crate::inboxes::Delivered;
use crate::letter::Letter;
use crate::overlay::Patches;
use crate::vm::{Machine, Scene, Vm};
use crate::world::{Schedule, World};

/// Block `n` is in share `n % SHARES`. There are enough to keep a few cores evenly busy.
pub(crate) const SHARES: usize = 8;

/// With less than this in the last tick, about a fifth of a ms, waking a thread would gain nothing.
const WORTH_SHARING: u64 = 30_000;

struct Share<'w> {
    patches: &'w mut Patches,
    sent: &'w mut Vec<Letter>,
    blocks: Vec<&'w mut Block>,
    /// The blocks that join the world's list as they run.
    listed: Vec<u32>,
}

impl World {
    pub(super) fn is_worth_sharing(&mut self) -> bool {
        let work = std::mem::take(&mut self.vm.out.work);
        self.schedule == Schedule::Eager
            || work > WORTH_SHARING && rayon_core::current_num_threads() > 1
    }

    pub(super) fn operate_in_shares(&mut self, delivered: &Delivered) {
        let others = rayon_core::current_num_threads().min(SHARES) - 1;
        self.spare_vms.resize_with(others, || Vm::new(&self.program));
        let scene = scene!(self);
        let spaces = self.patches.iter_mut().zip(&mut self.outgoing);
        let mut shares: Vec<Share> = spaces
            .map(|(patches, sent)| Share { patches, sent, blocks: vec![], listed: vec![] })
            .collect();
        self.blocks.iter_mut().enumerate().for_each(|(at, it)| shares[at % SHARES].blocks.push(it));

        let left = Mutex::new(shares.iter_mut());
        let next = || left.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work =
            |vm: &mut Vm| std::iter::from_fn(next).for_each(|it| it.operate(scene, vm, delivered));
        rayon_core::in_place_scope(|scope| {
            self.spare_vms.iter_mut().for_each(|vm| scope.spawn(|_| work(vm)));
            work(&mut self.vm);
        });

        shares.into_iter().for_each(|share| self.listed.extend(share.listed));
        self.spare_vms.iter_mut().for_each(|vm| self.vm.take_over(vm));
        interleave(&mut self.outgoing, &mut self.vm.out.sent);
        for at in 0..self.blocks.len() {
            if self.blocks[at].is_written() {
                self.wake(at as u32);
            }
        }
    }
}

impl Share<'_> {
    fn operate(&mut self, scene: Scene, vm: &mut Vm, delivered: &Delivered) {
        let mut stack = std::mem::take(&mut vm.stack);
        std::mem::swap(self.sent, &mut vm.out.sent);
        for block in &mut self.blocks {
            let has_reflexes = !scene.program.class(block.class).reflexes.is_empty();
            if has_reflexes || block.listed | delivered.inboxes.lanes(block.number) != 0 {
                let mut machine = Machine::new(scene, vm, self.patches, block, &mut self.listed);
                machine.visit_all(&mut stack, delivered);
                machine.all_reflexes(&mut stack);
            }
        }
        std::mem::swap(self.sent, &mut vm.out.sent);
        self.sent.sort_by_key(|sent| sent.order);
        vm.stack = stack;
    }
}

/// Merges what is sorted, a run at a time. A run is usually all that a block has sent.
fn interleave(shares: &mut [Vec<Letter>], into: &mut Vec<Letter>) {
    let mut rests: Vec<_> = shares.iter_mut().map(|share| share.drain(..)).collect();
    let head = |rest: &Drain<Letter>| rest.as_slice().first().map_or(u64::MAX, |sent| sent.order);
    loop {
        rests.sort_by_key(head);
        let limit = head(&rests[1]);
        match rests[0].as_slice().iter().take_while(|sent| sent.order <= limit).count() {
            0 => return,
            run => into.extend(rests[0].by_ref().take(run)),
        }
    }
}
