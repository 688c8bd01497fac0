//! Making the pending values current, and moving the agents on.

use dramaturg_script::Value;
use dramaturg_script::program::{AgentId, POSE_COLUMNS, Variable};

use super::SHARES;
use crate::block::{Block, bits};
use crate::overlay::Patches;
use crate::physics::{self, LOCATION_COLUMNS, TRAVEL_COLUMNS};
use crate::world::World;
use crate::{Fault, FaultCode, Persisted};

impl World {
    /// A tick does this with physics, and then once without, for what extensions have written since.
    pub(super) fn commit(&mut self, with_physics: bool) {
        if !std::mem::take(&mut self.has_writes) && !with_physics {
            return;
        }
        let mut awake = std::mem::take(&mut self.awake);
        let persists = |&at: &u32| self.traits[self.blocks[at as usize].class.index()].persists;
        let before: Vec<(u32, Vec<Value>)> = awake
            .iter()
            .copied()
            .filter(persists)
            .map(|at| (at, self.persistent(at).map(|(.., value)| value).collect()))
            .collect();
        awake.retain(|&at| self.commit_block(at));
        self.patches.iter_mut().for_each(Patches::reclaim);
        if with_physics {
            self.move_on(&awake);
        }
        self.awake = awake;

        let mut changes = Vec::new();
        for (at, old) in before {
            let changed = self.persistent(at).zip(old).filter(|((.., value), old)| value != old);
            changes.extend(changed.map(|((id, variable, value), _)| {
                let (agent, variable) =
                    (self.view().name(id).to_string(), variable.name.to_string());
                (self.view().order(id), Persisted { agent, variable, value })
            }));
        }
        changes.sort_by_key(|(order, _)| *order);
        self.output.persisted.extend(changes.into_iter().map(|(_, stored)| stored));
    }

    fn persistent(&self, at: u32) -> impl Iterator<Item = (AgentId, &Variable, Value)> {
        let block = &self.blocks[at as usize];
        let seen = &self.cast.troupes[block.class.index()].seen;
        let variables =
            self.program.class(block.class).variables.iter().filter(|variable| variable.persist);
        variables.flat_map(move |variable| {
            bits(block.alive).map(move |lane| {
                (block.agents[lane], variable, seen.get(variable.slot, block.rows.start + lane))
            })
        })
    }

    /// Says whether anything in the block is moving, which keeps it awake.
    #[inline]
    fn commit_block(&mut self, at: u32) -> bool {
        let block = &mut self.blocks[at as usize];
        if block.is_written() {
            let (seen, written) =
                (&mut self.cast.troupes[block.class.index()].seen, block.next.touched);
            if self.traits[block.class.index()].has_own_triggers
                && (written >> POSE_COLUMNS != 0 || block.next.has_values)
            {
                self.retimed.add(at);
            }
            if written & LOCATION_COLUMNS != 0 {
                self.moved.add(at);
                self.spatial.invalidate();
            }
            self.vm.out.busy |= block.commit(&self.patches[at as usize % SHARES], seen);
            block.motion = physics::motion(block.motion, written, seen, &block.rows);
        }
        block.awake = block.motion != 0;
        block.awake
    }

    /// Physics, on as many neighbouring blocks at once as move in the same ways.
    fn move_on(&mut self, mut moving: &[u32]) {
        while let Some(&first) = moving.first() {
            let &Block { class, mut motion, ref rows, .. } = &self.blocks[first as usize];
            let mut rows = rows.start..rows.start;
            let follows = |&&at: &&u32| {
                let block = &self.blocks[at as usize];
                let follows =
                    (block.class, block.motion, block.rows.start) == (class, motion, rows.end);
                follows.then(|| rows.end = block.rows.end).is_some()
            };
            let run;
            (run, moving) = moving.split_at(moving.iter().take_while(follows).count());
            let seen = &mut self.cast.troupes[class.index()].seen;
            let runaways = physics::step(seen, &rows, &mut motion, 1.0 / self.clock.rate);
            self.vm.out.busy = true;
            for &at in run {
                self.blocks[at as usize].motion = motion;
                if motion & TRAVEL_COLUMNS != 0 {
                    self.moved.add(at);
                    self.spatial.invalidate();
                }
            }
            for row in runaways {
                let at = run[run.partition_point(|&at| self.blocks[at as usize].rows.end <= row)];
                let message = "its motion is no longer finite, so it has been stopped";
                self.with_block(at, |machine, _| {
                    machine.select(row - machine.block.rows.start);
                    machine.raise_at_declaration(Fault::new(FaultCode::Arithmetic, message));
                });
            }
        }
    }
}
